//! The action that plays an animation of a rig.

use std::rc::Rc;

use super::callback::done;
use crate::base::error::Error;
use crate::formats::rig::RigEvent;
use crate::game::{Callback, Context, Outcome, Screen};
use crate::scene::action::vocabulary::action;
use crate::scene::action::{Action, ActionKind, OpaqueCallback};
use crate::scene::tree::NodeId;
use crate::scene::visual::{Rig, Stretch};

/// Plays one animation of a [`Rig`] on the node's [`Skeleton`](crate::Skeleton), once. Its last pose stays.
///
/// It eases, repeats, reverses and seeks like any other action. A layer plays one animation at a time. An action that is
/// in the middle of one there is stopped: at once, or after the [fade](Self::fade), during which it calls nothing.
///
/// ```no_run
/// # use multiplane::*;
/// # fn attack(cx: &mut Context, hero: NodeId, rig: &Rig) -> GameResult {
/// let slash = rig.animation("slash")?.fade(0.1).at_event(|cx, _, event| println!("{}", event.name));
/// cx.scene.run(hero, slash.then(rig.animation("idle")?.fade(0.2).forever()));
/// cx.scene.run(hero, rig.animation("blink")?.layer(1).fade_out(0.1));
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use = "an action does nothing until it is run"]
pub struct AnimateRig {
    stretch: Stretch,
    fade_out: Option<f32>,
    /// Each makes the callback for an event.
    listeners: Vec<Rc<dyn Fn(RigEvent) -> OpaqueCallback>>,
    is_reversed: bool,
}

impl Rig {
    /// The action that plays an animation.
    ///
    /// # Errors
    /// [`Error::NoSuchName`], which suggests the nearest.
    pub fn animation(&self, name: &str) -> Result<AnimateRig, Error> {
        let motion = self.motion_index(name)?;
        let rest = self.rest();
        let stretch = Stretch { motion: Some(motion), span: [0.0, self.data.motions[motion].duration], ..rest.stretch };
        Ok(AnimateRig { stretch, ..rest })
    }

    /// The action that empties a layer, and takes no time. What shows then is the layers below, or the setup pose.
    pub fn rest(&self) -> AnimateRig {
        let stretch = Stretch { rig: self.clone(), motion: None, span: [0.0; 2], layer: 0, weight: 1.0, fade: 0.0 };
        AnimateRig { stretch, fade_out: None, listeners: Vec::new(), is_reversed: false }
    }
}

impl AnimateRig {
    /// Blends from what the layer was playing, over some seconds. Going round a loop does not fade again, and neither
    /// does a skeleton's first animation, on layer 0.
    pub fn fade(mut self, seconds: f32) -> Self {
        self.stretch.fade = seconds;
        self
    }

    /// Empties the layer as it ends, with a fade of some seconds, which the action does not wait for.
    pub fn fade_out(self, seconds: f32) -> Self {
        Self { fade_out: Some(seconds), ..self }
    }

    /// Plays over the layers of lower numbers, on only what it has keys for. Default 0.
    pub fn layer(mut self, layer: u8) -> Self {
        self.stretch.layer = layer;
        self
    }

    /// How far it takes over from the layers below, from 0 to 1. Default 1.
    pub fn weight(mut self, weight: f32) -> Self {
        self.stretch.weight = weight;
        self
    }

    /// Calls a function for each event, once on each pass. The skeleton and what rides it are then posed for that moment.
    pub fn at_event<R: Outcome>(mut self, call: impl Fn(&mut Context, NodeId, &RigEvent) -> R + 'static) -> Self {
        let call = Rc::new(call);
        self.listeners.push(Rc::new(move |event| {
            let call = call.clone();
            Callback::opaque(move |_, cx, node, _| done(call(cx, node, &event)))
        }));
        self
    }

    /// The same with the running screen as well; compare [`CallBlock::on`](crate::CallBlock::on).
    pub fn at_event_on<S: Screen, R: Outcome>(
        mut self,
        call: impl Fn(&mut S, &mut Context, NodeId, &RigEvent) -> R + 'static,
    ) -> Self {
        let call = Rc::new(call);
        self.listeners.push(Rc::new(move |event| {
            let call = call.clone();
            Callback::opaque(move |running, cx, node, _| done(call(running.downcast_mut()?, cx, node, &event)))
        }));
        self
    }

    /// The same from its end to its start, events and all.
    pub fn reverse(&self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self.clone() }
    }

    /// How many seconds it takes.
    pub fn duration(&self) -> f32 {
        self.stretch.span[1]
    }

    fn into_action(self) -> Action {
        let Self { stretch, fade_out, listeners, is_reversed } = self;
        let cues = stretch.motion.iter().flat_map(|&motion| &stretch.rig.data.motions[motion].cues);
        let calls = cues.flat_map(|(time, event)| listeners.iter().map(|listener| (*time, listener(event.clone()))));
        let forward = Action::of_skeleton(stretch.clone(), calls);
        let action = if is_reversed { forward.reverse().unwrap_or(forward) } else { forward };
        let Some(fade) = fade_out else { return action };
        let rest = Action::of_skeleton(Stretch { motion: None, span: [0.0; 2], fade, ..stretch }, []);
        Action::of(ActionKind::Sequence([action, rest].into()))
    }
}

impl std::fmt::Debug for AnimateRig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Stretch { rig, motion, layer, .. } = &self.stretch;
        write!(f, "AnimateRig({:?} on layer {layer})", motion.map(|motion| &rig.data.motions[motion].name))
    }
}

action!(AnimateRig, |this| this.into_action());
