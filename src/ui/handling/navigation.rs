//! Where the focus goes.

use std::cmp::Ordering;

use glam::Vec2;

use super::Handling;
use super::intent::{WidgetChange, Wish};
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::ui::boxes::area;
use crate::ui::parts::{Axis, Gesture, Interactive, Rows, ScrollView, Widget, WidgetKind};
use crate::ui::scrolling::{is_within_a_page, nudge, towards, views_hiding, views_round};
use crate::ui::state::{State, focus_candidates, is_plain_widget, is_reachable, is_within, middle};

/// The order of reading. All that is in a scroll view counts as where that is, and among themselves go by the tree.
fn reading_order(scene: &Scene, a: NodeId, b: NodeId) -> Ordering {
    let [first, second] = [a, b].map(|id| views_round(scene, id).last().unwrap_or(id));
    if first == second {
        return scene.tree.order(a.index, b.index);
    }
    let places = [first, second].map(|id| middle(scene, id));
    places[1].y.total_cmp(&places[0].y).then(places[0].x.total_cmp(&places[1].x)).then(first.cmp(&second))
}

fn is_in_view(scene: &Scene, id: NodeId) -> bool {
    views_hiding(scene, id).next().is_none()
}

/// If nothing has the focus, gives it to the node in view that is nearest to where it was, or else to the highest.
pub(in crate::ui) fn choose_focus(scene: &Scene, state: &mut State) {
    if state.focus.is_none() {
        let distance = |id| state.last_place.map_or(0.0, |place| middle(scene, id).distance(place));
        let seen = focus_candidates(scene).filter(|&id| is_in_view(scene, id));
        state.focus =
            seen.min_by(|&a, &b| distance(a).total_cmp(&distance(b)).then_with(|| reading_order(scene, a, b)));
    }
    state.last_place = state
        .focus
        .filter(|&id| !is_plain_widget(scene, id) && !scene.has::<ScrollView>(id.index))
        .map(|id| middle(scene, id));
}

/// When a view has come to rest with the focus out of sight, gives that to the nearest node that can be seen there.
pub(super) fn keep_focus_in_view(handling: &mut Handling) {
    let (scene, state) = (&*handling.scene, &mut *handling.state);
    let Some(focus) = state.focus.filter(|_| state.to_reveal.is_none() && state.editing.is_none()) else { return };
    let is_moving = |id| scene.part::<ScrollView>(id).is_some_and(ScrollView::is_moving);
    if let Some(view) = views_hiding(scene, focus).last().filter(|_| !views_round(scene, focus).any(is_moving)) {
        state.focus = Some(nearest_in_view(scene, view, focus).unwrap_or(focus));
    }
}

fn nearest_in_view(scene: &Scene, view: NodeId, to: NodeId) -> Option<NodeId> {
    let seen = focus_candidates(scene).filter(|&id| is_within(scene, id, view) && is_in_view(scene, id));
    let distance = |&id: &NodeId| middle(scene, id).distance(middle(scene, to));
    seen.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The node that Tab goes to. A list of [`Rows`] is one stop, since it may have no end to speak of.
pub(super) fn next_in_order(scene: &Scene, from: NodeId, is_backward: bool) -> Option<NodeId> {
    let list_of = |id| views_round(scene, id).find(|view| scene.has::<Rows>(view.index));
    let is_stop =
        |&id: &NodeId| id != from && list_of(id).is_none_or(|it| Some(it) != list_of(from) && is_in_view(scene, id));
    let order =
        |&a: &NodeId, &b: &NodeId| if is_backward { reading_order(scene, b, a) } else { reading_order(scene, a, b) };
    let stops = || focus_candidates(scene).filter(is_stop);
    stops().filter(|id| order(&from, id).is_lt()).min_by(order).or_else(|| stops().min_by(order))
}

/// The nearest of some nodes ahead, or failing that the furthest behind; and whether it is ahead.
fn best(scene: &Scene, from: NodeId, way: Vec2, allowed: impl Fn(NodeId) -> bool) -> Option<(NodeId, bool)> {
    let extent = |id: NodeId| area(scene, id.index).unwrap_or_default().transformed(&scene.world_transform(id));
    let (start, own) = (middle(scene, from), extent(from));
    let cost = |id: NodeId| {
        let offset = middle(scene, id) - start;
        let (ahead, mut aside) = (offset.dot(way), offset.perp_dot(way).abs());
        // A layout makes widgets of any width, so there it is edges that count, and middles only break ties.
        if !is_plain_widget(scene, id) || !is_plain_widget(scene, from) {
            let gaps = offset.abs() - (own.size() + extent(id).size()) / 2.0;
            let (along, across) = (gaps.dot(way.abs()), gaps.dot(way.perp().abs()));
            if (across > -0.5 && along < -0.5) || is_within(scene, from, id) {
                return None;
            }
            aside = across.max(0.0) + 0.01 * aside;
        }
        (ahead.abs() > 0.5).then_some((ahead < 0.0, ahead + 2.0 * aside, id))
    };
    let costs = focus_candidates(scene).filter(|&id| allowed(id)).filter_map(cost);
    let least =
        costs.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then_with(|| reading_order(scene, a.2, b.2)));
    least.map(|(is_behind, _, id)| (id, !is_behind))
}

/// Moves a slider, a scroll view or the focus. Returns whether the direction meant anything.
pub(super) fn go(handling: &mut Handling, way: Vec2) -> bool {
    let Some(from) = handling.state.editing.or(handling.state.focus) else { return false };
    let kind = handling.scene.part::<Widget>(from).map(|widget| widget.kind);
    let steers = handling.scene.part::<Interactive>(from).is_some_and(|it| it.steers == Some(Axis::of(way)));
    if steers || (way.x != 0.0 && matches!(kind, Some(WidgetKind::Slider | WidgetKind::Choice))) {
        let wish = if steers { Wish::Gesture(Gesture::Steer(way)) } else { Wish::Widget(WidgetChange::Nudge(way.x)) };
        fire(handling, from, wish);
        return true;
    }
    let (scene, axis) = (&mut *handling.scene, usize::from(way.y != 0.0));
    // Those that are out of sight can be reached only along the views that the focus is in.
    let along: Vec<_> = ([from].into_iter().chain(views_round(scene, from)))
        .filter(|&id| scene.part::<ScrollView>(id).is_some_and(|view| view.axes[axis]) && is_reachable(scene, id))
        .collect();
    let can_reach = |scene: &Scene, id| views_hiding(scene, id).all(|view| along.contains(&view));
    for &view in &along {
        let is_next =
            |id| is_within(scene, id, view) && can_reach(scene, id) && is_within_a_page(scene, id, view, axis);
        if let Some((next, true)) = best(scene, from, way, is_next) {
            handling.state.steer_to(scene, next);
            return true;
        }
        // What is left there takes no focus, but is to be seen all the same.
        if nudge(scene, view, axis, towards(way)[axis]) {
            return true;
        }
    }
    let goes_round = |id| along.iter().all(|&view| !(scene.has::<Rows>(view.index) && is_within(scene, id, view)));
    let Some((next, _)) = best(scene, from, way, |id| can_reach(scene, id) && goes_round(id)) else { return false };
    handling.state.steer_to(scene, next);
    true
}

/// Scrolls a node into view, and returns whether the player can see it already. A key works nothing that they cannot.
pub(super) fn bring_into_view(handling: &mut Handling, id: NodeId) -> bool {
    handling.state.to_reveal = Some(id);
    let place = super::target::middle_on_screen(handling.scene, id);
    is_in_view(handling.scene, id) && !super::target::is_shielded_at(handling.scene, id, place)
}

/// Asks something of the node that has the focus.
pub(super) fn fire(handling: &mut Handling, id: NodeId, wish: Wish) {
    if bring_into_view(handling, id) {
        handling.wish(id, wish);
    }
}
