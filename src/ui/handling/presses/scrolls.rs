//! What a press does to a scroll view, or to its bar.

use glam::{DVec2, Vec2};

use super::{FLICK, Grip, Press, Presses, slop};
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::ui::boxes::area;
use crate::ui::handling::track::Track;
use crate::ui::handling::{Handling, target};
use crate::ui::parts::ScrollView;
use crate::ui::scrolling::{Bar, towards, views_round};
use crate::ui::state::is_reachable;
use crate::view::Seen;

/// A press that stops a fling of more than so many slops a second does nothing else.
const CATCH: f32 = 8.0;
/// Something that is carried within this share of a view from its end scrolls it, at up to so many views a second.
const EDGE: f64 = 0.15;
const EDGE_SPEED: f64 = 1.5;

pub(super) enum Scroll {
    /// From a place on the screen.
    Content(Vec2),
    /// Along an axis, by so far into its thumb.
    Bar(usize, f64),
}

pub(super) fn is_in_view(scene: &Scene, id: NodeId) -> bool {
    views_round(scene, id).next().is_some()
}

/// Stops the flings of the views at and round a node. Returns whether any was fast.
pub(super) fn catch_flings(scene: &mut Scene, id: NodeId) -> bool {
    let views: Vec<_> = target::lineage(scene, id).filter(|id| scene.has::<ScrollView>(id.index)).collect();
    let mut fastest: f64 = 0.0;
    for id in views {
        for slide in scene.scroll_view_mut(id).into_iter().flat_map(|view| &mut view.slides) {
            fastest = fastest.max(slide.coasting_speed());
            slide.stop_coasting();
        }
    }
    fastest > f64::from(CATCH * slop(scene))
}

/// How far a view must scroll to follow a pointer from one place to another.
fn pull(scene: &mut Scene, view: Seen, [from, to]: [Vec2; 2]) -> DVec2 {
    towards(scene.screen_to_local(view, from) - scene.screen_to_local(view, to))
}

/// Whether a node has more to show in the direction of a drag, if it scrolls along that axis at all.
pub(super) fn has_more(scene: &mut Scene, press: &Press, id: NodeId) -> Option<bool> {
    scene.part::<ScrollView>(id).filter(|_| is_reachable(scene, id))?;
    let pull = pull(scene, press.owner.at(id), [press.touch.start, press.touch.position]);
    let axis = usize::from(pull.y.abs() >= pull.x.abs());
    let slide = scene.part::<ScrollView>(id)?.slides[axis];
    (slide.limit > 0.0).then(|| slide.can_go(pull[axis]))
}

/// Scrolls the innermost view at or round a node whose end something is being carried near.
pub(super) fn scroll_at_edges(handling: &mut Handling, beneath: Seen, point: Vec2) -> Option<()> {
    let scene = &mut *handling.scene;
    let id =
        target::lineage(scene, beneath.node).find(|&id| scene.part::<ScrollView>(id).is_some_and(|it| !it.paging))?;
    let within = from_top_left(scene, beneath.at(id), point)?;
    for (slide, within) in scene.scroll_view_mut(id)?.slides.iter_mut().zip(within.to_array()) {
        let share = within / slide.length;
        let urge = (share - share.clamp(EDGE, 1.0 - EDGE)) / EDGE;
        if slide.can_go(urge) {
            slide.jump(slide.position + urge * EDGE_SPEED * slide.length * f64::from(handling.dt));
        }
    }
    Some(())
}

/// How far a point of the screen is right of and below the top-left corner of a view.
fn from_top_left(scene: &mut Scene, view: Seen, point: Vec2) -> Option<DVec2> {
    let (local, window) = (scene.screen_to_local(view, point), area(scene, view.node.index)?);
    Some(towards(local - Vec2::new(window.min.x, window.max.y))).filter(|within| within.is_finite())
}

/// How far a point of the screen is along a view's bar, and that bar.
fn along_bar(scene: &mut Scene, view: Seen, axis: usize, point: Vec2) -> Option<(f64, Bar)> {
    Some((from_top_left(scene, view, point)?[axis], Bar::of(scene, view.node, axis)?))
}

impl Presses {
    /// A view has only the last press.
    fn take(&mut self, handling: &mut Handling, press: &mut Press, view: NodeId, scroll: Scroll) {
        self.let_go(handling, press);
        self.spend_others(handling, |other| other.owner.node == view && matches!(other.grip, Grip::Scroll(_)));
        (press.owner, press.grip) = (press.owner.at(view), Grip::Scroll(scroll));
    }

    pub(super) fn take_view(&mut self, handling: &mut Handling, press: &mut Press, view: NodeId) {
        self.take(handling, press, view, Scroll::Content(press.touch.start));
        let slides = handling.scene.scroll_view_mut(view).into_iter().flat_map(|view| &mut view.slides);
        slides.filter(|slide| slide.limit > 0.0).for_each(|slide| slide.hold());
    }

    /// A press beside the thumb brings the middle of that to the pointer.
    pub(super) fn take_bar(&mut self, handling: &mut Handling, press: &mut Press, axis: usize) {
        if let Some((along, bar)) = along_bar(handling.scene, press.owner, axis, press.touch.start) {
            let into = Some(along - bar.start).filter(|into| (0.0..=bar.length).contains(into));
            self.take(handling, press, press.owner.node, Scroll::Bar(axis, into.unwrap_or(bar.length / 2.0)));
        }
    }
}

impl Scroll {
    pub fn follow(&self, scene: &mut Scene, view: Seen, position: Vec2) {
        match *self {
            Self::Content(start) => {
                let pull = pull(scene, view, [start, position]);
                let Some(view) = scene.scroll_view_mut(view.node) else { return };
                view.slides.iter_mut().zip(pull.to_array()).for_each(|(slide, pull)| slide.drag(pull, view.bounces));
            }
            Self::Bar(axis, into) => {
                let Some((along, bar)) = along_bar(scene, view, axis, position) else { return };
                let Some(slide) = scene.slide_mut(view.node, axis) else { return };
                slide.jump((along - into) / bar.travel * slide.limit);
            }
        }
    }

    pub fn release(&self, scene: &mut Scene, view: Seen, track: &Track) {
        let (position, velocity) = (track.position(), track.velocity());
        let is_flick = velocity.length() >= FLICK * slop(scene);
        let velocity = pull(scene, view, [position, position + velocity]);
        let Some(view) = scene.scroll_view_mut(view.node) else { return };
        for (slide, velocity) in view.slides.iter_mut().zip(velocity.to_array()) {
            slide.release(velocity, is_flick, view.paging);
        }
    }
}
