//! What a press does to a widget or a text field.

use std::rc::Rc;

use glam::Vec2;

use super::{Grip, Press, scrolls};
use crate::ui::field_text;
use crate::ui::handling::intent::{WidgetChange, Wish};
use crate::ui::handling::{Handling, target};
use crate::ui::parts::{TextField, Widget, WidgetKind};
use crate::ui::state::takes_focus;

pub(super) fn advance(handling: &mut Handling, press: &mut Press) {
    let node = press.owner.node;
    // In a scroll view, a press that would act at once must first show that it is not a scroll.
    let is_decided = press.is_drag || press.touch.ended || !scrolls::is_in_view(handling.scene, node);
    let is_field = handling.scene.has::<TextField>(node.index);
    if (press.touch.began || !press.is_muted) && takes_focus(handling.scene, node) && handling.state.editing.is_none() {
        handling.state.focus = Some(node);
    }
    press.is_down = !press.is_drag && !is_field;
    if is_field && (is_decided || press.is_mouse()) && !press.is_muted {
        place_caret(handling, press);
    } else if handling.scene.has::<Widget>(node.index) {
        work_widget(handling, press, is_decided);
    }
}

fn work_widget(handling: &mut Handling, press: &mut Press, is_decided: bool) -> Option<()> {
    let (node, touch) = (press.owner.node, press.touch);
    let is_over = target::owner_at(handling.scene, touch.position).is_some_and(|over| over.node == node);
    let [start, x] = [touch.start, touch.position].map(|point| handling.scene.screen_to_local(press.owner, point).x);
    let widget = handling.scene.part::<Widget>(node)?;
    // One that has taken the place of the widget that was pressed has not been.
    if let Grip::Engaged(engagement) = &mut press.grip
        && !Rc::ptr_eq(engagement.widget.get_or_insert_with(|| widget.callback.clone()), &widget.callback)
    {
        (press.is_muted, press.is_down) = (true, false);
        return None;
    }
    let middle = (0.5 - handling.scene[node].anchor.x) * widget.shown_size.x;
    let [from, to] = widget.track().map(|end| middle + end);
    let text_end = from - widget.gauge / 2.0;
    press.is_down = is_over && widget.kind != WidgetKind::Slider;
    let change = match widget.kind {
        // A press on a slider's text only gives it the focus.
        WidgetKind::Slider if touch.began && start < text_end => {
            (press.is_muted, press.is_down) = (true, false);
            return None;
        }
        _ if press.is_muted => return None,
        WidgetKind::Slider => Some(WidgetChange::Set((x - from) / (to - from))).filter(|_| is_decided)?,
        _ if !(is_over && touch.ended) => return None,
        WidgetKind::Choice if (text_end..(from + to) / 2.0).contains(&x) => WidgetChange::Nudge(-1.0),
        _ => WidgetChange::Press,
    };
    handling.wish(node, Wish::Widget(change));
    Some(())
}

fn place_caret(handling: &mut Handling, press: &mut Press) -> Option<()> {
    let Grip::Engaged(engagement) = &mut press.grip else { return None };
    let (node, scene) = (press.owner.node, &mut *handling.scene);
    let label = press.owner.at(field_text::label_node(scene, node)?);
    let mut move_to = |point: Vec2, selects| {
        let local = scene.screen_to_local(label, point) * Vec2::new(1.0, -1.0);
        field_text::move_caret_near(scene, node, local, selects)
    };
    if !std::mem::replace(&mut engagement.has_placed_caret, true) {
        move_to(press.touch.start, handling.input.modifiers().shift && handling.state.editing == Some(node));
    }
    if press.is_drag {
        move_to(press.touch.position, true);
    }
    handling.state.edit(scene, Some(node));
    Some(())
}
