//! What the player has asked of a node.

use crate::scene::Scene;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::NodeId;
use crate::ui::parts::{Gesture, Interactive, TextField, Widget, WidgetKind};
use crate::ui::state::is_live;

/// What a key moves a slider by.
const NOTCH: f32 = 0.1;

/// It is carried out later, when those before it have had their callbacks.
pub(crate) struct Intent {
    pub node: NodeId,
    pub(super) wish: Wish,
}

pub(super) enum Wish {
    Widget(WidgetChange),
    Gesture(Gesture),
    /// Of a text field, with its text at the time.
    Changed(String),
    Submitted(String),
}

#[derive(Clone, Copy)]
pub(super) enum WidgetChange {
    Press,
    /// Of a slider, to a value.
    Set(f32),
    /// Of a slider or a choice, by some notches.
    Nudge(f32),
}

/// A callback, with what it is to be given.
pub(crate) enum Call {
    Value(OpaqueCallback, f32),
    Gesture(OpaqueCallback, Gesture),
    Text(OpaqueCallback, String),
}

impl Intent {
    /// Whether it only tells of what is already so. The game must hear of that, whatever has happened since.
    pub fn is_news(&self) -> bool {
        match self.wish {
            Wish::Gesture(gesture) => gesture.is_ending(),
            Wish::Changed(_) => true,
            Wish::Widget(_) | Wish::Submitted(_) => false,
        }
    }

    /// Changes the widget, and returns the call to make; unless that leaves it as it was, or an earlier callback has
    /// removed, hidden, disabled or covered it.
    pub fn carry_out(self, scene: &mut Scene) -> Option<Call> {
        let node = Some(self.node).filter(|&node| self.is_news() || is_live(scene, node))?;
        match self.wish {
            Wish::Widget(change) => change_widget(scene, node, change),
            Wish::Gesture(gesture) => Some(Call::Gesture(scene.part::<Interactive>(node)?.callback.clone(), gesture)),
            Wish::Changed(text) => Some(Call::Text(scene.part::<TextField>(node)?.on_change.clone()?, text)),
            Wish::Submitted(text) => Some(Call::Text(scene.part::<TextField>(node)?.on_submit.clone()?, text)),
        }
    }
}

fn change_widget(scene: &mut Scene, id: NodeId, change: WidgetChange) -> Option<Call> {
    let widget = scene.part::<Widget>(id)?;
    let callback = widget.callback.clone();
    let option_after = |steps: f32| (widget.chosen() as f32 + steps).rem_euclid(widget.options.len() as f32);
    let value = match (widget.kind, change) {
        (WidgetKind::Button, _) => return Some(Call::Value(callback, 1.0)),
        (WidgetKind::Choice, WidgetChange::Nudge(steps)) => option_after(steps),
        (WidgetKind::Choice, _) => option_after(1.0),
        (_, WidgetChange::Press) => f32::from(widget.value < 0.5),
        (_, WidgetChange::Set(value)) => value.clamp(0.0, 1.0),
        (_, WidgetChange::Nudge(notches)) => ((widget.value / NOTCH + notches).round() * NOTCH).clamp(0.0, 1.0),
    };
    if value == widget.value || value.is_nan() {
        return None;
    }
    scene.change(id, |widget: &mut Widget| widget.value = value);
    Some(Call::Value(callback, value))
}
