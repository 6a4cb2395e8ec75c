//! Keeps the solver's shapes in step with the colliders of bodies.

use std::collections::BTreeSet;

use glam::DVec2;
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, QueryFilter};

use super::bodies::Bodies;
use super::convert::{FASTEST, aabb, point};
use super::entry::BodyEntry;
use super::filters::Filters;
use super::pieces::{self, MOST_PIECES};
use super::sleepers::wake_area;
use super::solid::Solid;
use super::terrain::{BLOCK, Source, Terrain};
use crate::base::geometry::Bounds;
use crate::base::report::Warnings;
use crate::scene::collision::{Body, BodyKind, Figure, Group, OutlineSource, PlacedOutline};
use crate::scene::tree::{NodeId, Store, Tree};
use crate::scene::visual::{Finish, Revision, TileLayer};

enum Pieces {
    /// With the revision of its tiles, if it is a layer.
    One(Option<ColliderHandle>, Option<Revision>),
    Terrain(Box<Terrain>),
}

struct ShapeEntry {
    solid: Solid,
    pieces: Pieces,
}

#[derive(Default)]
pub(super) struct Shapes {
    all: Store<ShapeEntry>,
    /// The slots of those that are terrain.
    terrains: BTreeSet<u32>,
    /// The slots of those that are not fixed, by their group and what they hit.
    movable: Vec<([Group; 2], BTreeSet<u32>)>,
    pub filters: Filters,
    /// Colliders that have just ceased to be solids, or to be those of the same body.
    pub removed: Vec<NodeId>,
    /// The slots of the bodies that may be inside terrain, besides those that have just arrived.
    pub suspects: Vec<u32>,
}

impl Shapes {
    #[inline]
    pub fn solid(&self, index: u32) -> Option<&Solid> {
        Some(&self.all.get(index)?.solid)
    }

    /// The one piece of a solid that is not terrain.
    pub fn piece(&self, index: u32) -> Option<ColliderHandle> {
        if let Pieces::One(piece, _) = self.all.get(index)?.pieces { piece } else { None }
    }

    /// The slots of the solids that are not fixed and that one may meet, if there are no more than `most`.
    pub fn few_met_by(&self, index: u32, most: usize) -> Option<impl Iterator<Item = u32>> {
        let own = self.solid(index)?.collider;
        let met = self
            .movable
            .iter()
            .filter(move |([group, hits], _)| own.hits.intersects(*group) || hits.intersects(own.group));
        (met.clone().map(|(_, slots)| slots.len()).sum::<usize>() <= most)
            .then(|| met.flat_map(|(_, slots)| slots.iter().copied()))
    }

    fn movable_like(&mut self, solid: &Solid) -> &mut BTreeSet<u32> {
        let filter = [solid.collider.group, solid.collider.hits];
        let place = self.movable.iter().position(|(other, _)| *other == filter).unwrap_or_else(|| {
            self.movable.push((filter, BTreeSet::new()));
            self.movable.len() - 1
        });
        &mut self.movable[place].1
    }

    /// The slot of the collider that a piece is of.
    #[inline]
    pub fn slot_of(&self, piece: ColliderHandle) -> u32 {
        self.filters.slots[piece.into_raw_parts().0 as usize]
    }

    pub fn take_in(
        &mut self,
        changed: &[u32],
        tree: &Tree,
        bodies: &mut Bodies,
        world: &mut PhysicsWorld,
        warnings: &mut Warnings,
    ) {
        (self.filters.allowance, self.filters.seconds) =
            (world.integration_parameters.prediction_distance(), world.integration_parameters.dt);
        for &index in changed {
            let solid = Solid::of(tree, index, bodies);
            let revision = || tree.parts.get::<TileLayer>(index).map(TileLayer::revision);
            match (self.all.get(index), &solid) {
                (None, None) => {}
                (Some(ShapeEntry { solid: old, pieces }), Some(new)) if old == new => match pieces {
                    Pieces::Terrain(terrain) if Some(terrain.revision) != revision() => {
                        self.follow_edits(index, tree, bodies, world)
                    }
                    Pieces::One(_, old @ Some(_)) if *old != revision() => {
                        self.replace(index, solid, tree, bodies, world, warnings)
                    }
                    _ => {}
                },
                _ => self.replace(index, solid, tree, bodies, world, warnings),
            }
        }
    }

    fn replace(
        &mut self,
        index: u32,
        new: Option<Solid>,
        tree: &Tree,
        bodies: &mut Bodies,
        world: &mut PhysicsWorld,
        warnings: &mut Warnings,
    ) {
        let mut terrain = None;
        if let Some(ShapeEntry { solid: old, pieces }) = self.all.remove(index) {
            let goes_on = new.as_ref().is_some_and(|new| (new.id, new.body, new.kind) == (old.id, old.body, old.kind));
            match pieces {
                Pieces::Terrain(kept) if goes_on && new.as_ref().is_some_and(Solid::is_terrain) => terrain = Some(kept),
                Pieces::Terrain(gone) => gone.pieces().for_each(|piece| _ = world.remove_collider(piece)),
                Pieces::One(piece, _) => _ = piece.map(|piece| world.remove_collider(piece)),
            }
            self.removed.extend((!goes_on).then_some(old.id));
            self.filters.traits.remove(index);
            self.terrains.remove(&index);
            self.movable_like(&old).remove(&index);
            bodies.to_weigh.push(old.owner);
        }
        let Some((solid, figure)) = new.and_then(|solid| solid.figure(tree).map(|figure| (solid, figure))) else {
            return;
        };
        self.filters.traits.insert(index, solid.traits());
        if solid.kind != BodyKind::Fixed {
            self.movable_like(&solid).insert(index);
        }
        if self.filters.admit(solid.collider.group) {
            world.colliders.iter_mut().for_each(|(_, piece)| self.filters.fit(piece));
        }
        let layer = if let Figure::Outline(PlacedOutline { source: OutlineSource::Tiles(layer), .. }) = figure {
            Some(layer)
        } else {
            None
        };
        let pieces = match layer {
            Some(layer) if solid.is_terrain() => {
                let mut terrain = terrain.unwrap_or_else(|| Box::new(Terrain::new(layer.revision())));
                terrain.rebuild(&mut Source { layer, solid: &solid, filters: &mut self.filters }, world);
                self.terrains.insert(index);
                Pieces::Terrain(terrain)
            }
            _ => Pieces::One(self.insert_whole(&solid, &figure, world, warnings), layer.map(TileLayer::revision)),
        };
        if let Some(body) = bodies.get(solid.owner) {
            self.disturb(figure.bounds().transformed(&body.frame.transform()), solid.is_terrain(), world);
        }
        if solid.kind == BodyKind::Dynamic {
            world.wake_up(solid.body, true);
            bodies.to_weigh.push(solid.owner);
            self.suspects.push(solid.owner);
        }
        self.all.insert(index, ShapeEntry { solid, pieces });
    }

    fn insert_whole(
        &mut self,
        solid: &Solid,
        figure: &Figure,
        world: &mut PhysicsWorld,
        warnings: &mut Warnings,
    ) -> Option<ColliderHandle> {
        let filled = |warnings: &mut Warnings| {
            pieces::filled(figure).unwrap_or_else(|()| {
                warnings.once("body too complex", || {
                    format!("{:?} has more than {MOST_PIECES} convex pieces, so it is not solid", solid.id)
                });
                None
            })
        };
        let piece = match figure {
            _ if solid.kind == BodyKind::Dynamic => filled(warnings),
            _ if solid.collider.one_way => pieces::top(figure, solid.up()),
            Figure::Outline(outline) => pieces::lines(outline).or_else(|| filled(warnings)),
            Figure::Convex(_) => filled(warnings),
        };
        Some(solid.insert(
            piece?,
            Finish { one_way: solid.collider.one_way, ..Finish::default() },
            &mut self.filters,
            world,
        ))
    }

    fn follow_edits(&mut self, index: u32, tree: &Tree, bodies: &Bodies, world: &mut PhysicsWorld) {
        let Some(ShapeEntry { solid, pieces: Pieces::Terrain(terrain) }) = self.all.get_mut(index) else { return };
        let Some((layer, body)) = tree.parts.get::<TileLayer>(index).zip(bodies.get(solid.owner)) else { return };
        let to_world = body.frame.transform() * solid.to_body;
        for area in terrain.follow_edits(&mut Source { layer, solid, filters: &mut self.filters }, world) {
            self.disturb(area.transformed(&to_world), true, world);
        }
    }

    /// Wakes what is in an area of the world, in which a solid has appeared or changed.
    fn disturb(&mut self, area: Bounds, is_terrain: bool, world: &mut PhysicsWorld) {
        wake_area(world, area);
        if is_terrain {
            let near = world.intersect_aabb_conservative(aabb(area), QueryFilter::only_dynamic());
            self.suspects
                .extend(near.filter_map(|(_, piece)| Some(world.bodies.get(piece.parent()?)?.user_data as u32)));
        }
    }

    /// A terrain where it is in the world.
    fn placed<'a>(&self, index: u32, tree: &'a Tree, bodies: &Bodies) -> Option<(&Solid, PlacedOutline<'a>)> {
        let solid = self.solid(index)?;
        let to_world = bodies.get(solid.owner)?.frame.transform() * solid.to_body;
        Some((solid, PlacedOutline::new(OutlineSource::Tiles(tree.parts.get(index)?), to_world)))
    }

    /// Puts the dynamic bodies that are inside solid tiles out at the nearest face. The solver has only the outlines.
    pub fn evict(&mut self, tree: &mut Tree, bodies: &mut Bodies, world: &mut PhysicsWorld) {
        let mut suspects = std::mem::take(&mut self.suspects);
        if bodies.arrivals.iter().any(|&arrival| {
            self.terrains.iter().any(|&index| self.solid(index).is_some_and(|solid| solid.owner == arrival))
        }) {
            suspects.extend(bodies.iter().map(|body| body.id.index));
        }
        suspects.append(&mut bodies.arrivals);
        suspects.sort_unstable();
        suspects.dedup();
        for index in suspects.drain(..) {
            for &terrain in &self.terrains {
                let body = bodies.get(index).filter(|body| body.is_dynamic() && !body.is_out);
                if let Some(way) = body.and_then(|body| self.way_out(body, terrain, tree, bodies, world)) {
                    bodies.shift(index, way, tree, world);
                }
            }
        }
        self.suspects = suspects;
    }

    fn way_out(
        &self,
        body: &BodyEntry,
        terrain: u32,
        tree: &Tree,
        bodies: &Bodies,
        world: &PhysicsWorld,
    ) -> Option<DVec2> {
        let (ground, outline) = self.placed(terrain, tree, bodies).filter(|(ground, _)| !ground.collider.one_way)?;
        let solids = world.bodies[body.handle]
            .colliders()
            .iter()
            .filter_map(|&piece| self.solid(world.colliders[piece].user_data as u32));
        let ways = solids.filter(|solid| solid.collider.meets(&ground.collider)).filter_map(|solid| {
            let figure = solid.figure_in_world(tree, bodies)?;
            let is_buried = |middle| {
                outline
                    .any_hull(Bounds::around([middle]), |tile, finish| !finish.one_way && tile.contains(middle, 1e-9))
            };
            figure.any_hull(figure.bounds(), |hull, _| is_buried(hull.middle())).then_some(())?;
            Figure::Outline(outline).meeting(&figure, 0.0).map(|meeting| meeting.normal * -meeting.gap)
        });
        ways.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// Makes the blocks of terrain that a body may reach in this step.
    pub fn build_terrain(&mut self, tree: &Tree, bodies: &Bodies, world: &mut PhysicsWorld) {
        if self.terrains.is_empty() {
            return;
        }
        let (seconds, gravity) = (f64::from(world.integration_parameters.dt), point(world.gravity).length());
        let travel = |body: &BodyEntry| {
            let Body { velocity, gravity_scale, force, mass, .. } = body.known;
            let acceleration = gravity * f64::from(gravity_scale.abs()) + f64::from(force.length() / mass);
            (f64::from(velocity.length()) + acceleration * seconds).min(FASTEST.into()) * seconds
        };
        let awake = || bodies.awake.iter().filter_map(|&index| bodies.get(index));
        // A body that is struck may leave at twice the speed of what struck it.
        let struck = 2.0 * awake().map(travel).fold(0.0, f64::max);
        for index in self.terrains.iter().copied() {
            let Some((_, outline)) =
                self.placed(index, tree, bodies).filter(|(_, outline)| outline.to_local.is_finite())
            else {
                continue;
            };
            let (OutlineSource::Tiles(layer), Some(ShapeEntry { solid, pieces: Pieces::Terrain(terrain) })) =
                (outline.source, self.all.get_mut(index))
            else {
                continue;
            };
            let (mut source, cell) = (Source { layer, solid, filters: &mut self.filters }, outline.grain());
            let margin = 4.0 * cell + struck.min(f64::from(BLOCK) * cell);
            let mut cover = |body: &BodyEntry| {
                if body.is_dynamic() && !body.is_out {
                    let area = Bounds::around([body.frame.position]).grow(body.reach + travel(body) + margin);
                    terrain.cover(area.transformed(&outline.to_local), &mut source, world);
                }
            };
            // Terrain that moves may come to a body that sleeps.
            if bodies.awake.contains(&solid.owner) {
                bodies.iter().for_each(&mut cover)
            } else {
                awake().for_each(&mut cover)
            }
            terrain.trim(world);
        }
    }
}
