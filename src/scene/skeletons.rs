//! What a scene does for its skeletons: their fades, the nodes that ride their bones, and the bones that the game steers.

use glam::Vec2;

use super::{NodeBuilder, Scene};
use crate::base::error::Error;
use crate::base::geometry::{shortest_turn, sin_cos};
use crate::formats::rig::Local;
use crate::scene::action::ActionId;
use crate::scene::tree::{Hooks, Node, NodeId, Part, Tree, ones};
use crate::scene::visual::{Rig, Side, Skeleton, Steering};

/// A bone's node turns on past 360 degrees, so that its colliders go the short way. Past this it is wound back.
const MOST_DEGREES: f32 = 3600.0;

/// The nodes that follow a skeleton's bones, each after its parent. It is a part of its own, so that they outlast a
/// [`Skeleton`] that is replaced.
#[derive(Clone, Debug)]
struct Followers {
    rig: Rig,
    all: Vec<Follower>,
}

#[derive(Clone, Copy, Debug)]
struct Follower {
    bone: usize,
    /// Whether it is of the chain that is drawn behind the skeleton.
    is_behind: bool,
    node: NodeId,
}

impl Part for Followers {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Followers {
    /// Those whose bones another rig has too, under the same names all the way up.
    fn for_rig(&self, rig: &Rig) -> Self {
        fn lineage(rig: &Rig, bone: usize) -> impl Iterator<Item = &str> {
            let bones = &rig.data.bones;
            std::iter::successors(Some(&bones[bone]), |bone| Some(&bones[bone.parent?])).map(|bone| &*bone.name)
        }
        let kept = |follower: &Follower| {
            let bone = rig.bone_index(&self.rig.data.bones[follower.bone].name).ok()?;
            lineage(rig, bone).eq(lineage(&self.rig, follower.bone)).then_some(Follower { bone, ..*follower })
        };
        if self.rig == *rig {
            self.clone()
        } else {
            Self { rig: rig.clone(), all: self.all.iter().filter_map(kept).collect() }
        }
    }
}

/// Buffers that are kept from frame to frame.
#[derive(Default)]
struct Scratch {
    stops: Vec<(f32, bool)>,
    placed: Vec<(u32, Node)>,
    ousted: Vec<ActionId>,
}

/// # Skeletons
///
/// On a node that has been removed these do nothing.
///
/// # Errors
/// [`Error::NoSuchName`] for a bone that the rig lacks, and [`Error::BadValue`] if the node has no [`Skeleton`].
impl Scene {
    /// Adds a node that rides a bone, as its child would. A collider on it is swept along the bone's arc.
    ///
    /// It is drawn in front of the whole skeleton, or behind it if it is given with a `z` below 0. It stays on its bone
    /// when the [`Skeleton`] is replaced by one that has the same.
    pub fn ride(&mut self, skeleton: NodeId, bone: &str, node: impl Into<NodeBuilder>) -> Result<NodeId, Error> {
        let node = node.into();
        let bone = self.follower(skeleton, bone, node.z < 0)?;
        Ok(self.add_child(bone, node))
    }

    /// The node that follows a bone, to [`reparent`](Self::reparent) another to or to ask the place of. It is made when it
    /// is first asked for, under those of the bone's ancestors. The engine writes its pose.
    pub fn bone_node(&mut self, skeleton: NodeId, bone: &str) -> Result<NodeId, Error> {
        self.follower(skeleton, bone, false)
    }

    /// Keeps a bone pointing at a point of the world, whatever its animations say. The point then moves with the
    /// skeleton's node, so give it again on each frame to follow something.
    pub fn aim_bone(&mut self, skeleton: NodeId, bone: &str, point: impl Into<Vec2>) -> Result<(), Error> {
        self.steer_bone(skeleton, bone, point.into(), |steering, point| steering.aim = point.or(steering.aim))
    }

    /// Keeps a bone, such as the target of an IK constraint, at a point of the world; compare [`aim_bone`](Self::aim_bone).
    pub fn place_bone(&mut self, skeleton: NodeId, bone: &str, point: impl Into<Vec2>) -> Result<(), Error> {
        self.steer_bone(skeleton, bone, point.into(), |steering, point| steering.place = point.or(steering.place))
    }

    /// Gives a bone that was aimed or placed back to its animations.
    pub fn release_bone(&mut self, skeleton: NodeId, bone: &str) -> Result<(), Error> {
        self.steer_bone(skeleton, bone, Vec2::ZERO, |steering, _| *steering = Steering::default())
    }

    /// `change` gets the point in the node's space. Under a scale of zero there is none.
    fn steer_bone(
        &mut self,
        id: NodeId,
        bone: &str,
        point: Vec2,
        change: fn(&mut Steering, Option<Vec2>),
    ) -> Result<(), Error> {
        let Some(bone) = self.bone_index(id, bone)? else { return Ok(()) };
        let point = Some(self.to_local(id, point)).filter(|point| point.is_finite());
        self.change(id, |skeleton: &mut Skeleton| skeleton.steer(bone, |steering| change(steering, point)));
        Ok(())
    }

    fn bone_index(&self, id: NodeId, name: &str) -> Result<Option<usize>, Error> {
        match self.part::<Skeleton>(id) {
            Some(skeleton) => skeleton.rig().bone_index(name).map(Some),
            None if self.contains(id) => {
                Err(Error::bad_value(format!("bone {name:?}"), format!("{id:?} has no Skeleton")))
            }
            None => Ok(None),
        }
    }

    fn follower(&mut self, id: NodeId, name: &str, is_behind: bool) -> Result<NodeId, Error> {
        let Some((bone, skeleton)) = self.bone_index(id, name)?.zip(self.part::<Skeleton>(id)) else { return Ok(id) };
        let rig = skeleton.rig().clone();
        let mut followers = self.part::<Followers>(id).map_or(Vec::new(), |known| known.for_rig(&rig).all);
        followers.retain(|follower| self.contains(follower.node));
        skeleton.pose_at(None);
        let lineage = std::iter::successors(Some(bone), |&bone| rig.data.bones[bone].parent);
        let lineage: Vec<_> = lineage.map(|bone| (bone, skeleton.followed(bone))).collect();
        let mut parent = id;
        for (bone, followed) in lineage.into_iter().rev() {
            let known = followers.iter().find(|known| (known.bone, known.is_behind) == (bone, is_behind));
            parent = known.map(|known| known.node).unwrap_or_else(|| {
                let index = self.tree.add(parent.index, placed(Node::new(), followed), -i32::from(is_behind));
                followers.push(Follower { bone, is_behind, node: self.tree.id(index) });
                self.tree.id(index)
            });
        }
        self.insert_part(id, Followers { rig, all: followers });
        self.change(id, |skeleton: &mut Skeleton| skeleton.tracks_mut().trace());
        Ok(parent)
    }

    /// Call after each slice of the actions, with its seconds; and with 0 after the game may have changed a skeleton.
    pub(crate) fn step_skeletons(&mut self, seconds: f64) {
        if self.tree.parts.store::<Skeleton>().is_none() {
            return;
        }
        let (mut scratch, mut next) = (self.state.take::<Scratch>(), 0);
        while let Some((at, word)) = self.tree.parts.store::<Skeleton>().and_then(|all| all.word_from(next)) {
            ones(at, word).for_each(|index| self.step_skeleton(index, seconds, &mut scratch));
            next = at + 1;
        }
        scratch.ousted.drain(..).for_each(|action| self.actions.stop_if_muted(action, &mut self.tree));
        self.state.put(scratch);
    }

    fn step_skeleton(&mut self, index: u32, seconds: f64, scratch: &mut Scratch) {
        let id = self.tree.id(index);
        let is_fading =
            self.tree.parts.get::<Skeleton>(index).is_some_and(|it| it.tracks().is_fading()) && seconds > 0.0;
        if is_fading {
            let seconds = seconds * f64::from(self.actions.node_rate(index, &self.tree));
            let elapsed = |driver| self.actions.elapsed(driver);
            skeleton_mut(&mut self.tree, index, |skeleton| skeleton.tracks_mut().fade(seconds, elapsed));
            self.tree.repaint(index);
        }
        let is_ridden = follow(&mut self.tree, index, 1.0, scratch);
        skeleton_mut(&mut self.tree, index, |skeleton| {
            skeleton.end_slice(is_ridden, |driver| scratch.ousted.push(ActionId::of_driver(driver, id)));
        });
    }

    /// Takes the fades of an action that has been sought to its new time.
    pub(super) fn seek_fades(&mut self, action: ActionId) {
        let (Some(index), Some(time)) =
            (self.actions.node_index(action, &self.tree), self.actions.elapsed(action.driver()))
        else {
            return;
        };
        if self.tree.parts.get::<Skeleton>(index).is_some() {
            skeleton_mut(&mut self.tree, index, |skeleton| skeleton.tracks_mut().seek_fades(action.driver(), time));
        }
    }

    /// Brings the nodes on a skeleton's bones up to the present moment of the actions, for a callback to see.
    pub(crate) fn follow_bones_so_far(&mut self, id: NodeId) {
        if self.part::<Followers>(id).is_some() {
            let (mut scratch, share) = (self.state.take::<Scratch>(), self.tree.change_log.clock.unwrap_or(0.0));
            follow(&mut self.tree, id.index, share, &mut scratch);
            self.state.put(scratch);
        }
    }

    /// Takes a layer of a skeleton from the action that had it. If that is still playing there, it stops: at once, or
    /// after a fade in which it calls nothing.
    pub(crate) fn oust(&mut self, action: ActionId, id: NodeId, layer: u8, fades: bool) {
        if !self.actions.plays_layer(action, id, layer, &mut self.tree) {
            skeleton_mut(&mut self.tree, id.index, |skeleton| skeleton.tracks_mut().release(action.driver(), layer));
        } else if fades {
            self.actions.mute(action, &self.tree);
        } else {
            self.stop(action);
        }
    }
}

/// Unlike [`Scene::change`], it leaves the node's transform clean.
fn skeleton_mut(tree: &mut Tree, index: u32, change: impl FnOnce(&mut Skeleton)) {
    tree.parts.store_mut().get_mut(index).map(change);
}

/// Moves the nodes on a skeleton's bones up to some share of the actions' slice, by way of the poses between.
/// Returns whether there are any.
fn follow(tree: &mut Tree, index: u32, until: f32, scratch: &mut Scratch) -> bool {
    let Some((followers, skeleton)) = tree.parts.get::<Followers>(index).zip(tree.parts.get::<Skeleton>(index)) else {
        return false;
    };
    if skeleton.is_followed {
        return true;
    } else if followers.rig != *skeleton.rig() {
        let followers = followers.for_rig(skeleton.rig());
        tree.parts.store_mut().insert(index, followers);
        return follow(tree, index, until, scratch);
    }
    let is_watched =
        |follower: &Follower| tree.index(follower.node).is_some_and(|node| tree.change_log.watched.has(node));
    let (since, clock) = (skeleton.tracks().followed, tree.change_log.clock);
    let mut stops = std::mem::take(&mut scratch.stops);
    skeleton.tracks().stops(until.max(since), followers.all.iter().any(is_watched), &mut stops);
    for &(share, jumps) in &stops {
        tree.change_log.clock = Some(share);
        let when = |side| (share < 1.0 || side == Side::Before).then_some((share, side));
        if jumps {
            if share > since {
                place(tree, index, when(Side::Before), &mut scratch.placed);
            }
            tree.teleporting(|tree| place(tree, index, when(Side::After), &mut scratch.placed));
        } else {
            place(tree, index, when(Side::After), &mut scratch.placed);
        }
        if share < 1.0 {
            scratch.placed.iter().for_each(|&(node, _)| tree.add_waypoint(node, share));
        }
    }
    (scratch.stops, tree.change_log.clock) = (stops, clock);
    skeleton_mut(tree, index, |skeleton| skeleton.note_followed(until.max(since)));
    true
}

fn place(tree: &mut Tree, index: u32, when: Option<(f32, Side)>, nodes: &mut Vec<(u32, Node)>) {
    let Some((followers, skeleton)) = tree.parts.get::<Followers>(index).zip(tree.parts.get::<Skeleton>(index)) else {
        return;
    };
    skeleton.pose_at(when);
    let living = followers.all.iter().filter_map(|follower| Some((tree.index(follower.node)?, follower.bone)));
    nodes.clear();
    nodes.extend(living.map(|(node, bone)| (node, placed(*tree.node(node), skeleton.followed(bone)))));
    for &(index, node) in &*nodes {
        if *tree.node(index) != node {
            *tree.node_mut(index) = node;
        }
        if node.rotation.abs() > MOST_DEGREES {
            tree.teleporting(|tree| tree.node_mut(index).rotation %= 360.0);
        }
    }
}

/// A node in the pose of a bone, having turned the short way to it.
fn placed(node: Node, (local, is_on): (Local, bool)) -> Node {
    let from = if node.rotation.is_finite() { f64::from(node.rotation) } else { 0.0 };
    let rotation = (from + shortest_turn(f64::from(-local.rotation - local.shear.x) - from)) as f32;
    // A node's y axis leans by a share of its x axis, where a bone's turns.
    let (sin, cos) = sin_cos(local.shear.y - local.shear.x);
    let lean = -local.scale.y * sin / local.scale.x;
    let skew = if sin == 0.0 || !lean.is_finite() { 0.0 } else { lean.atan().to_degrees() };
    let scale = local.scale * Vec2::new(1.0, cos);
    Node { position: local.position, rotation, scale, skew: Vec2::new(skew, 0.0), visible: is_on, ..node }
}
