//! A tile layer in the solver: its outlines, kept by block, and made only near what is awake.

use std::collections::BTreeMap;

use glam::IVec2;
use rapier2d::prelude::{ColliderHandle, PhysicsWorld};

use super::filters::Filters;
use super::pieces::{Edge, chains};
use super::solid::Solid;
use crate::base::geometry::Bounds;
use crate::scene::visual::{Finish, Revision, TileLayer};

/// Cells along the side of a block.
pub(super) const BLOCK: i32 = 16;
/// The most blocks that are made for one body in one step.
const MOST_BLOCKS: usize = 4096;

struct Block {
    /// One for each finish among its tiles.
    pieces: Vec<ColliderHandle>,
    /// Whether something awake has been near since blocks were last dropped.
    is_wanted: bool,
}

pub(super) struct Terrain {
    pub revision: Revision,
    blocks: BTreeMap<[i32; 2], Block>,
    /// How many blocks there were when the unwanted were last dropped.
    kept: usize,
}

/// What a block is made from.
pub(super) struct Source<'a> {
    pub layer: &'a TileLayer,
    pub solid: &'a Solid,
    pub filters: &'a mut Filters,
}

fn blocks_of([first, last]: [IVec2; 2]) -> impl Iterator<Item = [i32; 2]> {
    let [first, last] = [first, last].map(|cell| cell.div_euclid(IVec2::splat(BLOCK)));
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| [x, y])).take(MOST_BLOCKS)
}

impl Terrain {
    pub fn new(revision: Revision) -> Self {
        Self { revision, blocks: BTreeMap::new(), kept: 0 }
    }

    pub fn pieces(&self) -> impl Iterator<Item = ColliderHandle> {
        self.blocks.values().flat_map(|block| block.pieces.iter().copied())
    }

    /// Makes the blocks that are missing from an area of the layer.
    #[inline]
    pub fn cover(&mut self, area: Bounds, source: &mut Source, world: &mut PhysicsWorld) {
        let (near, filled) = (source.layer.cells_near(area), source.layer.extent());
        let [first, last] = [near[0].max(filled[0]), near[1].min(filled[1])];
        for place in blocks_of([first, last]).filter(|_| first.cmple(last).all()) {
            let block = self
                .blocks
                .entry(place)
                .or_insert_with(|| Block { pieces: source.build(place, world), is_wanted: true });
            block.is_wanted = true;
        }
    }

    /// Makes again every block that there is. They cannot wait to be wanted: what sleeps on one wakes within the step.
    pub fn rebuild(&mut self, source: &mut Source, world: &mut PhysicsWorld) {
        self.revision = source.layer.revision();
        self.blocks.iter_mut().for_each(|(&place, block)| block.rebuild(place, source, world));
    }

    /// Takes in the cells that have been set. Returns the areas of the layer that may have changed.
    pub fn follow_edits(&mut self, source: &mut Source, world: &mut PhysicsWorld) -> Vec<Bounds> {
        let Some(cells) = source.layer.changes_since(self.revision) else {
            self.rebuild(source, world);
            return vec![source.layer.solid_bounds()];
        };
        self.revision = source.layer.revision();
        let areas: Vec<_> = cells.map(|cell| source.layer.solid_bounds_of(cell)).collect();
        // A cell hides or bares the edges of its neighbours.
        let mut places: Vec<_> =
            areas.iter().flat_map(|area| blocks_of(source.layer.cells_near(area.grow(1.0)))).collect();
        places.sort_unstable();
        places.dedup();
        for place in places {
            if let Some(block) = self.blocks.get_mut(&place) {
                block.rebuild(place, source, world);
            }
        }
        areas
    }

    /// Once the blocks have grown by half, drops those that nothing is near.
    pub fn trim(&mut self, world: &mut PhysicsWorld) {
        if self.blocks.len() <= self.kept + self.kept / 2 + 256 {
            return;
        }
        self.blocks.retain(|_, block| {
            let is_in_use = |&piece: &ColliderHandle| world.narrow_phase.contact_pairs_with(piece).next().is_some();
            let stays = std::mem::take(&mut block.is_wanted) || block.pieces.iter().any(is_in_use);
            if !stays {
                block.pieces.drain(..).for_each(|piece| _ = world.remove_collider(piece));
            }
            stays
        });
        self.kept = self.blocks.len();
    }
}

impl Block {
    fn rebuild(&mut self, place: [i32; 2], source: &mut Source, world: &mut PhysicsWorld) {
        self.pieces.drain(..).for_each(|piece| _ = world.remove_collider(piece));
        self.pieces = source.build(place, world);
    }
}

impl Source<'_> {
    fn build(&mut self, place: [i32; 2], world: &mut PhysicsWorld) -> Vec<ColliderHandle> {
        let (first, to_body) = (IVec2::from(place) * BLOCK, self.solid.to_body);
        let is_mirrored = to_body.matrix2.determinant() < 0.0;
        let mut by_finish: Vec<(Finish, Vec<Edge>)> = Vec::new();
        self.layer.each_exposed_edge([first, first + BLOCK - 1], |[from, to], mut finish, cell| {
            let ends = if is_mirrored { [to, from] } else { [from, to] }.map(|end| to_body.transform_point2(end));
            let edge = Edge { ends, cell };
            finish.one_way |= self.solid.collider.one_way;
            if finish.one_way && !edge.faces(self.solid.up()) {
                return;
            }
            match by_finish.iter_mut().find(|(other, _)| *other == finish) {
                Some((_, edges)) => edges.push(edge),
                None => by_finish.push((finish, vec![edge])),
            }
        });
        let pieces = by_finish.iter().filter_map(|(finish, edges)| Some((chains(edges)?, *finish)));
        pieces.map(|(piece, finish)| self.solid.insert(piece, finish, self.filters, world)).collect()
    }
}
