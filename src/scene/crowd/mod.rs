//! Crowds that keep apart, and out of walls.

mod spacing;

use glam::{DVec2, Vec2};

use self::spacing::{Member, Spacing};
use crate::base::error::Error;
use crate::scene::Scene;
use crate::scene::collision::Group;
use crate::scene::nav::FlowField;
use crate::scene::tree::{Hooks, NONE, NodeId, Part};

/// One of the crowd that [`Scene::move_crowd`] moves, as seen from above. Its lengths are in world space.
///
/// It is a circle around its node to other agents, and the square around that circle to walls.
///
/// ```
/// # use multiplane::{Agent, FlowField, prelude::*};
/// # const WALL: Group = Group::new(0);
/// fn set_up(scene: &mut Scene, walls: NodeId, hero: NodeId) {
///     scene.insert_part(hero, FlowField::new(walls));
///     for at in 0..500 {
///         scene.add(Agent::new(6.0).chase(hero, 70.0).at((40.0 + at as f32, 40.0)));
///     }
/// }
///
/// fn fixed_update(scene: &mut Scene, dt: f32) {
///     scene.move_crowd(WALL, dt);
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// In points.
    pub radius: f32,
    /// Points a second at which it wants to go. While it has a target, that sets this on each move.
    pub velocity: Vec2,
    /// The node that it heads for: along that node's [`FlowField`], or with none, straight. Where the field has no way,
    /// and once the node is gone, it stands still.
    pub target: Option<NodeId>,
    /// Points a second at which it heads for its target.
    pub speed: f32,
    /// The lighter of two gives way more. Nothing moves or holds up one whose mass is infinite. Default 1.
    pub mass: f32,
    /// Points a second at which it did go, on its last move.
    pub actual_velocity: Vec2,
}

impl Agent {
    /// One that stands still.
    pub const fn new(radius: f32) -> Self {
        Self { radius, velocity: Vec2::ZERO, target: None, speed: 0.0, mass: 1.0, actual_velocity: Vec2::ZERO }
    }

    /// Sets [`target`](#structfield.target) and [`speed`](#structfield.speed) to start with.
    #[must_use]
    pub const fn chase(self, target: NodeId, speed: f32) -> Self {
        Self { target: Some(target), speed, ..self }
    }

    setters!(velocity: impl Into<Vec2>, speed: f32, mass: f32);
}

impl Part for Agent {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

/// The buffers of [`Scene::move_crowd`].
#[derive(Default)]
struct Crowd {
    /// Each with its slot and where it is, in order of slot.
    agents: Vec<(u32, Agent, DVec2)>,
    /// The targets of those that have one, each with the agent's place in `agents`.
    chasers: Vec<(NodeId, usize)>,
    members: Vec<Member>,
    spacing: Spacing,
}

impl Scene {
    /// Moves every [`Agent`], keeping them apart, and sliding them along the colliders of some groups. However they press
    /// on each other, none is pushed through one. Its time grows in step with their number.
    ///
    /// An agent whose node is paused stands where it is. One with a NaN, a negative radius or no mass is left out, and that
    /// is reported once.
    pub fn move_crowd(&mut self, walls: Group, dt: f32) {
        if !(dt >= 0.0 && dt.is_finite()) {
            return self.fail(Error::bad_value("move_crowd", format!("dt is {dt}, but must be 0 or more seconds")));
        } else if dt == 0.0 {
            return;
        }
        let (mut crowd, seconds) = (self.state.take::<Crowd>(), f64::from(dt));
        self.list_agents(&mut crowd);
        self.steer(&mut crowd, seconds);
        crowd.members.clear();
        crowd.members.extend((0..).zip(&crowd.agents).map(|(number, &(index, agent, at))| {
            let is_free = f64::from(u8::from(self.actions.node_rate(index, &self.tree) != 0.0));
            let (way, drift) =
                (agent.velocity.as_dvec2() * seconds * is_free, agent.actual_velocity.as_dvec2() * seconds * is_free);
            Member { number, at, way, drift, radius: agent.radius.into(), lightness: is_free / f64::from(agent.mass) }
        }));
        crowd.spacing.apply(&mut crowd.members);

        // No node is written until all have their way, so that the walls need be brought up to date only once.
        for member in &mut crowd.members {
            let (index, ..) = crowd.agents[member.number as usize];
            if walls != Group::NONE && self.actions.node_rate(index, &self.tree) != 0.0 {
                member.way =
                    self.slide_square(index, member.radius, walls, [member.at, member.way], seconds) - member.at;
            }
        }
        for member in &crowd.members {
            let (index, agent, _) = crowd.agents[member.number as usize];
            self.tree
                .parts
                .store_mut()
                .insert(index, Agent { actual_velocity: (member.way / seconds).as_vec2(), ..agent });
            let parent = self.tree.link(index).parent;
            let way = if parent == NONE {
                member.way
            } else {
                self.tree.cached_world(parent).matrix2.as_dmat2().inverse() * member.way
            };
            if way != DVec2::ZERO && way.is_finite() {
                let node = self.tree.node_mut(index);
                node.position = (node.position.as_dvec2() + way).as_vec2();
            }
        }
        self.state.put(crowd);
    }

    fn list_agents(&mut self, crowd: &mut Crowd) {
        self.tree.update_transforms();
        crowd.agents.clear();
        for (index, agent) in self.tree.parts.store::<Agent>().into_iter().flat_map(|agents| agents.iter()) {
            let at = self.tree.cached_world(index).translation;
            let sum = at.abs() + agent.velocity.abs() + agent.actual_velocity.abs() + agent.radius + agent.speed.abs();
            if sum.cmplt(Vec2::splat(1e18)).all() && agent.radius >= 0.0 && agent.mass > 0.0 {
                crowd.agents.push((index, *agent, at.as_dvec2()));
            } else {
                self.warnings.once("agent out of range", || {
                    format!("{:?} at {at} is left out of the crowd: {agent:?}", self.tree.id(index))
                });
            }
        }
    }

    /// Sets the velocities of the agents that have targets.
    fn steer(&mut self, crowd: &mut Crowd, seconds: f64) {
        let Crowd { agents, chasers, .. } = crowd;
        chasers.clear();
        chasers.extend(agents.iter().enumerate().filter_map(|(place, (_, agent, _))| Some((agent.target?, place))));
        chasers.sort_unstable();
        chasers.iter().for_each(|&(_, place)| agents[place].1.velocity = Vec2::ZERO);
        for pack in chasers.chunk_by(|a, b| a.0 == b.0) {
            let target = pack[0].0;
            let Some(goal) = self.tree.index(target).map(|index| self.tree.cached_world(index).translation.as_dvec2())
            else {
                continue;
            };
            let mut head = |direction: &mut dyn FnMut(DVec2) -> Vec2| {
                for &(_, place) in pack {
                    let (_, agent, at) = &mut agents[place];
                    // It slows for the last step, so as not to tremble on the spot.
                    agent.velocity = direction(*at) * agent.speed.min((goal.distance(*at) / seconds) as f32);
                }
            };
            if self.part::<FlowField>(target).is_none() {
                head(&mut |at| (goal - at).normalize_or_zero().as_vec2());
                continue;
            }
            self.read_flow(target, |reader| {
                head(&mut |at| reader.at(at).map_or(Vec2::ZERO, |flow| flow.direction));
                Some(())
            });
        }
    }
}
