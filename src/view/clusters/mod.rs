//! Draws clusters: small subtrees that have no modifier but paint. They are most of a large scene, and need little of what
//! the walk does.

mod painted;
mod sprites;

use std::ops::Range;

use glam::{Affine2, Vec4};

use self::sprites::Projection;
use super::families::{Kind, Kinds};
use super::{Inherited, SceneView};
use crate::base::fast_paths::FastPath;
use crate::draw::{Blend, DrawStyle, Painter, Spaces};
use crate::scene::tree::{Arrays, NONE, Node, Paints, Placement, Shown, Store};
use crate::scene::visual::Sprite;

/// What stays the same through one family.
pub(super) struct Clusters<'a> {
    pub shown: Shown<'a>,
    nodes: Arrays<'a>,
    sprites: &'a Store<Sprite>,
    /// The sets of the nodes that have children, and of those that have a modifier.
    branches: &'a [u64],
    modified: &'a [u64],
    paints: &'a Paints<'a>,
    view: &'a SceneView,
    spaces: Spaces,
    /// What the family's parent hands down.
    tint: Tint,
    projection: Projection,
}

/// What a node hands down. Most nodes are white, and hand down what they were given.
#[derive(Clone, Copy)]
struct Tint {
    /// With straight alpha.
    color: Vec4,
    /// As an instance that is blended normally has it.
    levels: [u8; 4],
}

impl Tint {
    #[inline(always)]
    fn new(color: Vec4) -> Self {
        Self { color, levels: DrawStyle::new(color, Blend::Normal).color }
    }

    /// That of a child, unless that is hidden.
    #[inline(always)]
    fn within(&self, node: &Node) -> Option<Self> {
        if node.visible & (node.opacity == 1.0) & node.color.to_vec4().cmpeq(Vec4::ONE).all() {
            return Some(*self);
        }
        let color = self.color * node.tint();
        (node.visible && color.w > 0.0 && !color.is_nan()).then(|| Self::new(color))
    }
}

#[inline(always)]
fn has(set: &[u64], index: u32) -> bool {
    set[index as usize / 64] >> (index % 64) & 1 != 0
}

impl<'a> Clusters<'a> {
    pub fn new(
        shown: Shown<'a>,
        (sprites, paints): (&'a Store<Sprite>, &'a Paints<'a>),
        (view, spaces): (&'a SceneView, Spaces),
        parent: &Inherited,
        painter: &Painter,
    ) -> Self {
        let [branches, modified] = shown.branches_and_modified();
        let projection = Projection::new(view, parent.eye, painter.view());
        Self {
            shown,
            nodes: shown.arrays(),
            sprites,
            branches,
            modified,
            paints,
            view,
            spaces,
            tint: Tint::new(parent.tint),
            projection,
        }
    }

    /// Draws siblings until one is not the top of a cluster, and returns how many it dealt with. `drawn` is told of each: its
    /// instances, and whether they are [plain](Painter::is_plain_since).
    #[inline(never)]
    pub fn draw(
        &self,
        siblings: &[u32],
        kinds: &mut Kinds,
        painter: &mut Painter,
        mut drawn: impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        let (mut done, mut fetched) = (0, usize::MAX);
        while let Some(&index) = siblings.get(done) {
            if index == NONE {
                done += 1;
                continue;
            }
            if self.is_bare(index) && self.sprites.get(index).is_some() {
                let count = self.draw_sprites(&siblings[done..], painter, &mut drawn);
                done += count;
                if count > 0 {
                    continue;
                }
            } else if !self.is_bare(index) && kinds.of(index, self.shown) != Kind::Cluster {
                break;
            }
            let at = index as usize / 64;
            if std::mem::replace(&mut fetched, at) != at
                && siblings.get(done + 2).is_some_and(|next| next.wrapping_sub(index) < 32)
            {
                self.shown.fetch_visuals(at);
            }
            let mark = painter.mark();
            self.draw_node(index, &self.tint, painter);
            drawn(index, mark.instance..painter.mark().instance, painter.is_plain_since(mark));
            painter.send_if_many();
            done += 1;
        }
        painter.end_short_ways();
        self.shown.fast_paths().count(FastPath::Clusters, done > 0);
        done
    }

    /// Whether a node has neither children nor a modifier.
    #[inline(always)]
    fn is_bare(&self, index: u32) -> bool {
        !(has(self.branches, index) | has(self.modified, index))
    }

    #[inline(always)]
    fn draw_node(&self, index: u32, inherited: &Tint, painter: &mut Painter) {
        let (node, world) = self.nodes.get(index);
        let Some(tint) = inherited.within(node) else { return };
        if has(self.modified, index) {
            return self.draw_painted(index, &tint, painter);
        }
        painter.end_short_ways();
        if has(self.branches, index) {
            self.draw_branch(index, &tint, painter, |painter| self.draw_visual(index, node, world, &tint, painter));
        } else {
            self.draw_visual(index, node, world, &tint, painter);
        }
    }

    /// `draw_own` draws the node's visual.
    #[inline(never)]
    fn draw_branch(&self, index: u32, tint: &Tint, painter: &mut Painter, draw_own: impl FnOnce(&mut Painter)) {
        // A NaN in a leaf's anchor shows in its corners, and is culled there.
        if self.nodes.get(index).0.anchor.is_nan() {
            return;
        }
        let (children, behind) = self.shown.children(index);
        let (behind, in_front) = children.split_at(behind as usize);
        for &child in behind.iter().filter(|&&child| child != NONE) {
            self.draw_node(child, tint, painter);
        }
        painter.end_short_ways();
        draw_own(painter);
        for &child in in_front.iter().filter(|&&child| child != NONE) {
            self.draw_node(child, tint, painter);
        }
    }

    #[inline(always)]
    fn draw_visual(&self, index: u32, node: &Node, world: &Affine2, tint: &Tint, painter: &mut Painter) {
        if let Some(sprite) = self.sprites.get(index) {
            self.projection.draw(node, world, sprite, tint, painter);
        } else if let Some(at) = self.place(node, world, tint.color).filter(|_| !painter.is_full()) {
            self.shown.draw(index, &at, painter);
        }
    }

    #[inline(always)]
    fn place(&self, node: &Node, world: &Affine2, tint: Vec4) -> Option<Placement> {
        let to_pixels = self.projection.to_pixels(node, world)?;
        Some(Placement { anchor: node.anchor, to_pixels, world_to_pixels: self.spaces.world_to_pixels, tint })
    }
}
