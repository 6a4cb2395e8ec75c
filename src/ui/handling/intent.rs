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
    /// Of a text field.
    Changed,
    Submitted,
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
            Wish::Gesture(gesture) => gesture.is_news(),
            Wish::Changed => true,
            Wish::Widget(_) | Wish::Submitted => false,
        }
    }

    /// Changes the widget, and returns the call to make; unless that leaves it as it was, or an earlier callback has
    /// removed, hidden, disabled or covered it.
    pub fn carry_out(self, scene: &mut Scene) -> Option<Call> {
        let node = Some(self.node).filter(|&node| self.is_news() || is_live(scene, node))?;
        match self.wish {
            Wish::Widget(change) => change_widget(scene, node, change),
            Wish::Gesture(gesture) => {
                scene.part::<Interactive>(node)?;
                let interactive = scene.tree.parts.store_mut::<Interactive>().get_mut(node.index)?;
                interactive.note_told(gesture).then(|| Call::Gesture(interactive.callback.clone(), gesture))
            }
            Wish::Changed | Wish::Submitted => {
                let field = scene.part::<TextField>(node)?;
                let callback = if matches!(self.wish, Wish::Changed) { &field.on_change } else { &field.on_submit };
                Some(Call::Text(callback.clone()?, field.text.clone()))
            }
        }
    }
}

fn change_widget(scene: &mut Scene, id: NodeId, change: WidgetChange) -> Option<Call> {
    let widget = scene.part::<Widget>(id)?;
    let callback = widget.callback.clone();
    let option_after = |steps: f32| (widget.chosen() as f32 + steps).rem_euclid(widget.options.len() as f32);
    let value = match (widget.kind, change) {
        (WidgetKind::Button, _) if widget.is_tab => 1.0,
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
    if widget.is_tab {
        for sibling in scene.parent(id).iter().flat_map(|&parent| scene.children(parent)).collect::<Vec<_>>() {
            if let Some(tab) = scene.part_mut::<Widget>(sibling).filter(|widget| widget.is_tab) {
                tab.value = 0.0;
            }
        }
    }
    scene.change(id, |widget: &mut Widget| widget.value = value);
    Some(Call::Value(callback, value))
}
