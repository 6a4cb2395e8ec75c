//! Making the parts of an interface that call game code.

use super::actions::done;
use super::{Callback, Context, Outcome, RunningScreen, Screen};
use crate::base::error::GameResult;
use crate::scene::NodeBuilder;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::NodeId;
use crate::ui::parts::{Gesture, Interactive, Rows, TextField};

impl Interactive {
    /// Calls a function with its node and each gesture.
    pub fn new<R: Outcome>(call: impl Fn(&mut Context, NodeId, Gesture) -> R + 'static) -> Self {
        Self::of(Callback::taking(move |_, cx, node, gesture| done(call(cx, node, gesture))))
    }

    /// Calls a method of the running screen; compare [`CallBlock::on`](crate::CallBlock::on).
    pub fn on<S: Screen, R: Outcome>(call: impl Fn(&mut S, &mut Context, NodeId, Gesture) -> R + 'static) -> Self {
        Self::of(Callback::taking(move |running, cx, node, gesture| {
            done(call(running.downcast_mut()?, cx, node, gesture))
        }))
    }
}

fn with_text<R: Outcome>(call: impl Fn(&mut Context, NodeId, &str) -> R + 'static) -> Option<OpaqueCallback> {
    Some(Callback::taking(move |_, cx, node, text: String| done(call(cx, node, &text))))
}

fn with_screen_and_text<S: Screen, R: Outcome>(
    call: impl Fn(&mut S, &mut Context, NodeId, &str) -> R + 'static,
) -> Option<OpaqueCallback> {
    Some(Callback::taking(move |running, cx, node, text: String| done(call(running.downcast_mut()?, cx, node, &text))))
}

/// The forms that end in `_on` also get the running screen; compare [`CallBlock::on`](crate::CallBlock::on).
impl TextField {
    /// Calls a function with its node and its text whenever the player has changed that.
    #[must_use]
    pub fn changed<R: Outcome>(mut self, call: impl Fn(&mut Context, NodeId, &str) -> R + 'static) -> Self {
        self.on_change = with_text(call);
        self
    }

    /// Calls a method of the running screen whenever the player has changed its text.
    #[must_use]
    pub fn changed_on<S: Screen, R: Outcome>(
        mut self,
        call: impl Fn(&mut S, &mut Context, NodeId, &str) -> R + 'static,
    ) -> Self {
        self.on_change = with_screen_and_text(call);
        self
    }

    /// Calls a function with its node and its text when Enter or the south button ends the editing.
    #[must_use]
    pub fn submitted<R: Outcome>(mut self, call: impl Fn(&mut Context, NodeId, &str) -> R + 'static) -> Self {
        self.on_submit = with_text(call);
        self
    }

    /// Calls a method of the running screen when Enter or the south button ends the editing.
    #[must_use]
    pub fn submitted_on<S: Screen, R: Outcome>(
        mut self,
        call: impl Fn(&mut S, &mut Context, NodeId, &str) -> R + 'static,
    ) -> Self {
        self.on_submit = with_screen_and_text(call);
        self
    }
}

pub(super) type MakeRow = Box<dyn Fn(&mut RunningScreen, &mut Context, usize) -> GameResult<NodeBuilder>>;

impl Rows {
    /// So many rows of some height, each made by a function of its number, from 0. An error ends the game.
    pub fn new<N: Into<NodeBuilder>>(
        count: usize,
        height: f32,
        make: impl Fn(&mut Context, usize) -> GameResult<N> + 'static,
    ) -> Self {
        let make: MakeRow = Box::new(move |_, cx, row| make(cx, row).map(Into::into));
        Self::of(count, height, std::rc::Rc::new(make))
    }

    /// Rows that a method of the running screen makes; compare [`CallBlock::on`](crate::CallBlock::on).
    pub fn on<S: Screen, N: Into<NodeBuilder>>(
        count: usize,
        height: f32,
        make: impl Fn(&mut S, &mut Context, usize) -> GameResult<N> + 'static,
    ) -> Self {
        let make: MakeRow = Box::new(move |running, cx, row| make(running.downcast_mut()?, cx, row).map(Into::into));
        Self::of(count, height, std::rc::Rc::new(make))
    }
}
