//! The room that the nodes of an interface take.

use glam::Vec2;

use super::parts::{Flex, FlexItem, ScrollView, TextField, Widget};
use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::{NodeId, Part, Piece};
use crate::scene::visual::{Panel, Shape, anchored};
use crate::view::Seen;

/// Layouts, and groups that are measured, nest no deeper than this.
pub(super) const DEEPEST: usize = 48;

/// What a [`Flex`] or a [`ScrollView`] has made of a node: of itself, or of a child.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Laid {
    /// Where its position is from, in its parent's space, before any scrolling.
    pub place: Vec2,
    /// The size of its box, unless it keeps its own.
    pub size: Option<Vec2>,
    /// Its parent when it was first laid out, and its turn among that one's children.
    pub turn: Option<(NodeId, u64)>,
    /// Of a picture that has been stretched: the size that the game gave it, and the size that it has been given.
    pub picture: Option<[Vec2; 2]>,
    /// Its number, if it is one of some [`Rows`](crate::Rows).
    pub row: Option<usize>,
}

impl Part for Laid {}

impl Scene {
    pub(super) fn laid(&self, index: u32) -> Option<&Laid> {
        self.tree.parts.get(index)
    }

    pub(super) fn has<T: Part>(&self, index: u32) -> bool {
        self.tree.parts.get::<T>(index).is_some()
    }

    /// The width and height that a node takes in a layout, whatever its scale: the box that a [`Flex`] has given it, or
    /// else that of its widget, its picture, or all that its descendants show. It is as of the last frame's end, or of
    /// [`Context::lay_out`](crate::Context::lay_out). For a node that has been removed it is zero.
    pub fn layout_size(&self, id: NodeId) -> Vec2 {
        self.tree.index(id).and_then(|index| area(self, index)).unwrap_or_default().size()
    }

    /// Where the middle of the box that [`layout_size`](Self::layout_size) measures is shown, unless the node has no place.
    pub(crate) fn middle_on_screen(&mut self, id: NodeId) -> Option<Vec2> {
        let area = area(self, self.tree.index(id)?).unwrap_or_default();
        self.local_to_screen(Seen::directly(id), area).map(|area| area.center())
    }
}

pub(super) fn is_container(scene: &Scene, index: u32) -> bool {
    scene.has::<Flex>(index) || scene.has::<ScrollView>(index)
}

/// Whether its parent lays it out.
pub(super) fn is_item(scene: &Scene, index: u32) -> bool {
    is_container(scene, scene.tree.link(index).parent)
        && !scene.has::<Piece>(index)
        && !scene.has::<super::Pinned>(index)
        && !scene.tree.parts.get::<FlexItem>(index).is_some_and(|item| item.absolute)
}

/// The size of a node that is a box, whose anchor places it.
pub(super) fn box_size(scene: &Scene, index: u32) -> Option<Vec2> {
    let parts = &scene.tree.parts;
    let widget = || parts.get::<Widget>(index).map(|widget| widget.natural_size);
    let field = || parts.get::<TextField>(index).map(|field| field.natural_size);
    let lined_up = || parts.get::<super::Layout>(index).map(|layout| layout.size);
    scene.laid(index).and_then(|laid| laid.size).or_else(lined_up).or_else(widget).or_else(field)
}

/// What a node takes of its own space.
pub(super) fn area(scene: &Scene, index: u32) -> Option<Rect> {
    area_within(scene, index, DEEPEST)
}

fn area_within(scene: &Scene, index: u32, depth: usize) -> Option<Rect> {
    let boxed = box_size(scene, index).map(|size| anchored(size, scene.tree.node(index).anchor));
    boxed.or_else(|| scene.local_bounds(index)).or_else(|| {
        let shows = |&child: &u32| depth > 0 && scene.tree.node(child).visible && !scene.has::<Piece>(child);
        let placed =
            |child| Some(area_within(scene, child, depth - 1)?.transformed(&scene.tree.node(child).transform()));
        scene.tree.offspring(index).filter(shows).filter_map(placed).filter(|area| area.is_finite()).reduce(Rect::union)
    })
}

/// The size of a node's picture, if that is one that stretches.
pub(super) fn stretchy_size(scene: &Scene, index: u32) -> Option<Vec2> {
    let panel = scene.tree.parts.get::<Panel>(index).map(|panel| panel.size);
    panel.or_else(|| scene.tree.parts.get::<Shape>(index)?.rect_size())
}

/// The size of a node's own picture, as the game gave it.
pub(super) fn own_size(scene: &Scene, index: u32) -> Option<Vec2> {
    match (scene.laid(index).and_then(|laid| laid.picture), stretchy_size(scene, index)) {
        (Some([own, given]), Some(size)) if size == given => Some(own),
        (_, Some(size)) if is_item(scene, index) || is_container(scene, index) => Some(size),
        _ => scene.local_bounds(index).map(Rect::size),
    }
}

/// Does nothing to a picture that does not stretch.
pub(super) fn stretch(scene: &mut Scene, id: NodeId, size: Vec2) {
    if stretchy_size(scene, id.index).is_some_and(|old| old != size) {
        scene.change(id, |panel: &mut Panel| panel.size = size);
        scene.change(id, |shape: &mut Shape| shape.resize_rect(size));
    }
}
