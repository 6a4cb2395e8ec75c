//! Rows, columns, and the edges of the screen.

use glam::Vec2;

use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::{Hooks, Part, Piece};

/// Lines a node's children up, at the end of each frame. The node's anchor places the box around them, and also lines
/// them up across it: at 0.5 they are centred.
///
/// A child takes the room of its own picture, widget or layout, whatever its scale. A hidden one takes none. This
/// writes the children's positions; a [`Flex`](crate::Flex) does not, and has padding, growing, wrapping and grids.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// Points between one child and the next.
    pub gap: f32,
    /// Right or down.
    way: Vec2,
    pub(super) size: Vec2,
}

impl Part for Layout {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Layout {
    /// From left to right.
    pub fn row(gap: f32) -> Self {
        Self { gap, way: Vec2::X, size: Vec2::ZERO }
    }

    /// From top to bottom.
    pub fn column(gap: f32) -> Self {
        Self { gap, way: Vec2::NEG_Y, size: Vec2::ZERO }
    }
}

/// Keeps a child of the HUD at an edge, a corner or the middle of what the window shows, by setting its position and
/// its anchor at the end of each frame. It keeps to the [safe area](Scene::safe_bounds).
///
/// ```
/// # use multiplane::prelude::*;
/// # let mut scene = Scene::new((320.0, 480.0));
/// scene.add_child(scene.hud(), Sprite::solid((80.0, 8.0)).with(Pinned::new((1.0, 1.0), 10.0))); // top right
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pinned {
    /// From (0, 0) at the bottom-left to (1, 1) at the top-right.
    pub place: Vec2,
    /// Points that are kept clear along the edges.
    pub margin: f32,
}

impl Part for Pinned {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Pinned {
    /// Pins a node to a place, inside a margin.
    pub fn new(place: impl Into<Vec2>, margin: f32) -> Self {
        Self { place: place.into(), margin }
    }
}

/// The buffers of `from_the_deepest`: layouts, and the same with their depths.
#[derive(Default)]
struct LayoutOrder(Vec<u32>, Vec<(usize, u32)>);

/// The size of a node that is a box, whose anchor places it.
type BoxSize = fn(&Scene, u32) -> Option<Vec2>;

pub(super) fn pin(scene: &mut Scene) {
    let visible = scene.safe_bounds();
    let pose = |pin: &Pinned| (pin.place, visible.min + pin.margin + pin.place * (visible.size() - 2.0 * pin.margin));
    if scene.each::<Pinned>().any(|(_, node, pin)| (node.anchor, node.position) != pose(pin)) {
        scene.each_mut::<Pinned>().for_each(|(_, node, pin)| (node.anchor, node.position) = pose(pin));
    }
}

/// Works on each [`Layout`], and on the other nodes that a function lists. The deepest go first, so that each knows its
/// size by the time its parent asks.
pub(super) fn from_the_deepest(
    scene: &mut Scene,
    list_others: impl FnOnce(&Scene, &mut Vec<u32>),
    mut work: impl FnMut(&mut Scene, u32),
) {
    let mut buffers = scene.state.take::<LayoutOrder>();
    let LayoutOrder(all, order) = &mut *buffers;
    all.extend(scene.each::<Layout>().map(|(id, ..)| id.index));
    list_others(scene, all);
    order.extend(all.drain(..).map(|index| (scene.tree.depth(index), index)));
    order.sort_unstable();
    while let Some((_, index)) = order.pop() {
        work(scene, index);
    }
    scene.state.put(buffers);
}

/// What a node takes up, around its position.
fn room(scene: &Scene, index: u32, box_size: BoxSize) -> Option<Rect> {
    let is_piece = scene.tree.parts.get::<Piece>(index).is_some();
    let node = Some(scene.tree.node(index)).filter(|node| node.visible && !is_piece)?;
    let size = box_size(scene, index).or(scene.tree.parts.get::<Layout>(index).map(|layout| layout.size));
    let boxed = size.map(|size| Rect::new(-node.anchor * size, (1.0 - node.anchor) * size));
    Some(boxed.or_else(|| scene.local_bounds(index)).unwrap_or_default())
}

pub(super) fn line_up(scene: &mut Scene, index: u32, box_size: BoxSize) {
    let Some(&Layout { gap, way, .. }) = scene.tree.parts.get(index) else { return };
    let (along, anchor) = (way.abs(), scene.tree.node(index).anchor);
    scene.tree.sort_children();
    let sizes = scene
        .tree
        .offspring(index)
        .filter_map(|child| room(scene, child, box_size))
        .map(|room| room.size() + along * gap);
    let size = (sizes.fold(Vec2::ZERO, |all, size| (all + size * along).max(size)) - along * gap).max(Vec2::ZERO);
    scene.tree.parts.store_mut().insert(index, Layout { gap, way, size });
    // The edge that the next child starts at, level with the anchor.
    let mut edge = ((0.5 - anchor) * size - way * size / 2.0) * along;
    let child = |scene: &Scene, place: usize| scene.tree.family(scene.tree.link(index))?.children.get(place).copied();
    for place in 0.. {
        let Some(child) = child(scene, place) else { break };
        let Some(room) = Some(child)
            .filter(|&child| child != crate::scene::tree::NONE)
            .and_then(|child| room(scene, child, box_size))
        else {
            continue;
        };
        let position = edge + (way / 2.0 + (0.5 - anchor) * (1.0 - along)) * room.size() - room.center();
        if scene.tree.node(child).position != position {
            scene.tree.node_mut(child).position = position;
        }
        edge += way * (room.size() + gap);
    }
}
