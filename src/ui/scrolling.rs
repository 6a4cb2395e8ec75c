//! Moves scroll views, and puts their children where that leaves them.

use glam::{DVec2, Vec2};

use super::boxes::{Laid, area, is_item};
use super::flex::flex_of;
use super::parts::{Destination, Rows, ScrollView, Slide};
use super::pieces::each_with;
use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::{Lifted, NodeId};

/// A key or a notch of the wheel scrolls by this share of the design size's shorter side.
const NOTCH: f32 = 1.0 / 6.0;

impl Scene {
    /// Writing through this leaves the draw list as it is. What shows of it is written by [`place_children`].
    pub(super) fn scroll_view_mut(&mut self, id: NodeId) -> Option<&mut ScrollView> {
        self.part::<ScrollView>(id)?;
        self.tree.parts.store_mut().get_mut(id.index)
    }

    pub(super) fn slide_mut(&mut self, id: NodeId, axis: usize) -> Option<&mut Slide> {
        Some(&mut self.scroll_view_mut(id)?.slides[axis])
    }
}

/// From a direction of a view's space to the way that it scrolls to see more there, which is right and down.
pub(super) fn towards(way: Vec2) -> DVec2 {
    DVec2::new(way.x.into(), (-way.y).into())
}

pub(super) fn step(scene: &mut Scene, dt: f32) {
    each_with::<ScrollView>(scene, |scene, id| {
        let Some(view) = scene.scroll_view_mut(id) else { return };
        view.slides.iter_mut().for_each(|slide| slide.step(dt.into(), view.bounces));
    });
}

/// The scroll views round a node, from the innermost.
pub(super) fn views_round(scene: &Scene, id: NodeId) -> impl Iterator<Item = NodeId> {
    let above = scene.tree.index(id).into_iter().flat_map(|index| scene.tree.lineage(index).skip(1));
    above.filter(|&index| scene.has::<ScrollView>(index)).map(|index| scene.tree.id(index))
}

/// Scrolls by some notches, or by as many pages. Returns whether there was more to see that way.
pub(super) fn nudge(scene: &mut Scene, id: NodeId, axis: usize, notches: f64) -> bool {
    let notch = f64::from(scene.size().min_element() * NOTCH);
    let Some(view) = scene.scroll_view_mut(id).filter(|view| view.slides[axis].can_go(notches)) else { return false };
    let slide = &mut view.slides[axis];
    slide.glide(match view.paging {
        true => slide.page_start(slide.page_at(slide.target()) + notches.trunc()),
        false => slide.target() + notches * notch.min(slide.length / 2.0),
    });
    true
}

/// What a node takes of the space of an ancestor.
fn area_in(scene: &Scene, id: NodeId, ancestor: NodeId) -> Rect {
    let between = scene.tree.lineage(id.index).take_while(|&index| index != ancestor.index);
    between.fold(area(scene, id.index).unwrap_or_default(), |area, index| {
        let mut local = scene.tree.node(index).transform();
        local.translation += scene.tree.offset(index);
        area.transformed(&local)
    })
}

/// The scroll views that have a node wholly out of view, from the innermost.
pub(super) fn views_hiding(scene: &Scene, id: NodeId) -> impl Iterator<Item = NodeId> {
    let is_carried = scene.contains(id) && scene.tree.lineage(id.index).any(|index| scene.has::<Lifted>(index));
    views_round(scene, id).take_while(move |_| !is_carried).filter(move |&view| {
        !area(scene, view.index).unwrap_or_default().grow(-0.5).intersects(area_in(scene, id, view))
    })
}

/// Where a node starts among all that a view has to show, right and down; and how large it is.
fn stretch_of(scene: &Scene, id: NodeId, view: NodeId) -> [DVec2; 2] {
    let (window, own) = (area(scene, view.index).unwrap_or_default(), area_in(scene, id, view));
    let scrolled = scene.part::<ScrollView>(view).map_or(DVec2::ZERO, ScrollView::position);
    let start = towards(Vec2::new(own.min.x - window.min.x, own.max.y - window.max.y)) + scrolled;
    // Rounding takes out what single precision has added while the view was moving.
    [start, own.size().as_dvec2()].map(|lengths| (lengths * 256.0).round() / 256.0)
}

/// Whether a node is on the page that a view is going to, or on one beside it. A view without pages has only one.
pub(super) fn is_within_a_page(scene: &Scene, id: NodeId, view: NodeId, axis: usize) -> bool {
    scene.part::<ScrollView>(view).filter(|view| view.paging).is_none_or(|pager| {
        let (slide, [start, size]) = (pager.slides[axis], stretch_of(scene, id, view));
        (slide.page_of(start[axis] + size[axis] / 2.0) - slide.page_at(slide.target())).abs() <= 1.0
    })
}

/// Has the scroll views round a node glide no further than brings it into view.
pub(super) fn reveal(scene: &mut Scene, id: NodeId) {
    // How far the views within will have moved it.
    let mut shift = DVec2::ZERO;
    for outer in views_round(scene, id).collect::<Vec<_>>() {
        let ([start, size], flex) = (stretch_of(scene, id, outer), flex_of(scene, outer.index));
        let Some(view) = scene.scroll_view_mut(outer) else { continue };
        for axis in 0..2 {
            let [before, after] = [0, 1].map(|side| f64::from(flex.gap[axis].max(flex.padding[2 * axis + side])));
            show_stretch(view, axis, start[axis] - shift[axis] - before, before + size[axis] + after);
            shift[axis] += view.slides[axis].target() - view.slides[axis].position;
        }
    }
}

/// Of one that is longer than the view, the start shows.
fn show_stretch(view: &mut ScrollView, axis: usize, start: f64, length: f64) {
    let slide = &mut view.slides[axis];
    let target = match view.paging {
        true => slide.page_start(slide.page_of(start + length / 2.0)),
        false => slide.target().max(start + length - slide.length).min(start),
    };
    if target != slide.target() {
        slide.glide(target);
    }
}

/// Where the first of a view's rows starts, and how far each is from the last.
pub(super) fn row_spacing(scene: &Scene, id: NodeId) -> Option<[f64; 2]> {
    let (rows, axis) = (scene.part::<Rows>(id)?, scene.part::<ScrollView>(id)?.main_axis());
    let flex = flex_of(scene, id.index);
    Some([flex.padding[2 * axis], rows.length() + flex.gap[axis]].map(f64::from))
}

/// Sends each view where the game has asked, now that it is known how far it can go.
pub(super) fn follow_destinations(scene: &mut Scene) {
    each_with::<ScrollView>(scene, |scene, id| {
        let row =
            scene.part::<Rows>(id).and_then(|rows| Some((rows.wanted?, rows.length()))).zip(row_spacing(scene, id));
        if row.is_some() {
            scene.change(id, |rows: &mut Rows| rows.wanted = None);
        }
        let Some(view) = scene.scroll_view_mut(id) else { return };
        let (main, destination) = (view.main_axis(), view.destination.take());
        for (axis, slide) in view.slides.iter_mut().enumerate() {
            match destination {
                Some(Destination::Jump(offset)) => slide.jump(offset[axis]),
                Some(Destination::Glide(offset)) => slide.glide(offset[axis]),
                Some(Destination::JumpToPage(page)) if axis == main => slide.jump(slide.page_start(page as f64)),
                Some(Destination::GlideToPage(page)) if axis == main => slide.glide(slide.page_start(page as f64)),
                _ => {}
            }
        }
        if let Some(((row, length), [first, pitch])) = row {
            show_stretch(view, main, first + row as f64 * pitch, length.into());
        }
    });
}

/// Where a node's position is from, by its layout and by the scrolling of its parent.
pub(super) fn place_of(scene: &Scene, index: u32) -> Vec2 {
    let Some(laid) = scene.laid(index).filter(|_| is_item(scene, index)) else { return Vec2::ZERO };
    let parent = scene.tree.id(scene.tree.link(index).parent);
    let Some(view) = scene.part::<ScrollView>(parent) else { return laid.place };
    let mut moved = -view.position();
    if let Some((row, [_, pitch])) = laid.row.and_then(|row| Some((row, row_spacing(scene, parent)?))) {
        moved[view.main_axis()] += row as f64 * pitch;
    }
    laid.place + moved.as_vec2() * Vec2::new(1.0, -1.0)
}

/// Gives each node that is laid out its offset, but for those that are being carried.
pub(super) fn place_children(scene: &mut Scene) {
    each_with::<Laid>(scene, |scene, id| {
        if !scene.has::<Lifted>(id.index) {
            let place = place_of(scene, id.index);
            scene.tree.set_offset(id.index, place);
        }
    });
}

/// The thumb of a scroll bar. Lengths are along the view, from its left or top.
pub(super) struct Bar {
    pub start: f64,
    pub length: f64,
    /// How far it moves from one end to the other.
    pub travel: f64,
}

impl Bar {
    /// Its least length, as a share of the design size's shorter side.
    const SHORTEST: f32 = 1.0 / 16.0;

    /// There is none while all of the children fit.
    pub fn of(scene: &Scene, id: NodeId, axis: usize) -> Option<Self> {
        let view = scene.part::<ScrollView>(id).filter(|view| view.has_bar(axis))?;
        let slide = Some(view.slides[axis]).filter(|slide| slide.limit > 0.0 && slide.length > 0.0)?;
        let shortest = f64::from(scene.size().min_element() * Self::SHORTEST).min(slide.length / 2.0);
        let length = (slide.length * slide.length / (slide.length + slide.limit)).max(shortest);
        let travel = slide.length - length;
        Some(Self { start: travel * (slide.position / slide.limit).clamp(0.0, 1.0), length, travel })
    }
}
