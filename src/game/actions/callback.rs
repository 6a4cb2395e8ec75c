//! Actions that call game code.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::rc::Rc;

use crate::base::error::{Error, GameResult};
use crate::game::{Context, Screen};
use crate::scene::action::vocabulary::action;
use crate::scene::action::{Action, ActionId, ActionKind, Leaf, OpaqueCallback};
use crate::scene::tree::NodeId;

/// The screen that a scene belongs to.
pub(crate) struct RunningScreen {
    pub screen: Box<dyn Screen>,
    name: &'static str,
}

impl RunningScreen {
    pub fn new<S: Screen>(screen: S) -> Self {
        Self { screen: Box::new(screen), name: type_name::<S>() }
    }

    pub fn downcast<S: Screen>(&self) -> Option<&S> {
        (&*self.screen as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<S: Screen>(&mut self) -> Result<&mut S, Error> {
        let wrong = Error::WrongScreen { expected: type_name::<S>(), found: self.name };
        (&mut *self.screen as &mut dyn Any).downcast_mut().ok_or(wrong)
    }
}

type Function<T> = dyn Fn(&mut RunningScreen, &mut Context, NodeId, T) -> GameResult<bool>;

/// What every request and intent carries. The value is a tween's progress, or what has come of a widget. The result is a
/// wait's answer.
pub(crate) struct Callback<T = f32>(pub Box<Function<T>>);

impl<T: 'static> Callback<T> {
    pub fn call(
        callback: &dyn Any,
        running: &mut RunningScreen,
        cx: &mut Context,
        node: NodeId,
        value: T,
    ) -> GameResult<bool> {
        let callback: &Self = callback.downcast_ref().expect("every callback is made by `Callback::taking`");
        (callback.0)(running, cx, node, value)
    }

    pub fn taking(
        call: impl Fn(&mut RunningScreen, &mut Context, NodeId, T) -> GameResult<bool> + 'static,
    ) -> OpaqueCallback {
        Rc::new(Self(Box::new(call)))
    }
}

impl Callback {
    /// One that takes a number.
    pub fn opaque(
        call: impl Fn(&mut RunningScreen, &mut Context, NodeId, f32) -> GameResult<bool> + 'static,
    ) -> OpaqueCallback {
        Self::taking(call)
    }
}

pub(super) mod sealed {
    pub trait Sealed: Sized {
        fn into_result(self) -> super::GameResult {
            Ok(())
        }
    }
}

/// What a callback may return: `()`, `bool`, [`NodeId`], [`ActionId`] or [`GameResult`].
///
/// Only an error means anything: it ends the game. The rest let a closure end in a call without a semicolon.
pub trait Outcome: sealed::Sealed {}

impl<T: sealed::Sealed> Outcome for T {}
impl sealed::Sealed for () {}
impl sealed::Sealed for bool {}
impl sealed::Sealed for NodeId {}
impl sealed::Sealed for ActionId {}
impl sealed::Sealed for GameResult {
    fn into_result(self) -> GameResult {
        self
    }
}

pub(crate) fn done(outcome: impl Outcome) -> GameResult<bool> {
    outcome.into_result().map(|()| true)
}

/// Calls game code, once on each pass.
///
/// The action is suspended meanwhile, and the code may do anything: remove any node, or stop or start any action.
/// An action that it starts gets the rest of the frame. Colliders that it moves jump, and hit nothing on the way.
///
/// ```
/// # use multiplane::prelude::*;
/// struct Game { score: u32 }
/// impl Screen for Game {}
///
/// let reset = CallBlock::new(|cx, node| cx.scene[node].rotation = 0.0);
/// let reward = CallBlock::on(|game: &mut Game, _, _| game.score += 1);
/// ```
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct CallBlock(Action);

impl CallBlock {
    fn of(callback: OpaqueCallback) -> Self {
        Self(Action::leaf(0.0, Leaf::Call(callback)))
    }

    /// Calls a function with the action's node.
    pub fn new<R: Outcome>(call: impl Fn(&mut Context, NodeId) -> R + 'static) -> Self {
        Self::of(Callback::opaque(move |_, cx, node, _| done(call(cx, node))))
    }

    /// Calls a function that can be called only once. Later passes, and clones, do nothing.
    pub fn once<R: Outcome>(call: impl FnOnce(&mut Context, NodeId) -> R + 'static) -> Self {
        let call = Cell::new(Some(call));
        Self::of(Callback::opaque(move |_, cx, node, _| call.take().map_or(Ok(true), |call| done(call(cx, node)))))
    }

    /// Calls a method of the running screen. If that is not an `S`, the frame ends with [`Error::WrongScreen`].
    pub fn on<S: Screen, R: Outcome>(call: impl Fn(&mut S, &mut Context, NodeId) -> R + 'static) -> Self {
        Self::of(Callback::opaque(move |running, cx, node, _| done(call(running.downcast_mut()?, cx, node))))
    }

    /// The same call.
    pub fn reverse(&self) -> Self {
        self.clone()
    }
}

action!(CallBlock, |this| this.0);

/// Waits until a condition holds. It is tested when its turn comes, and then at the start of each frame's actions.
///
/// ```
/// # use multiplane::prelude::*;
/// let prompt = Sequence::new((WaitUntil::new(|cx, _| cx.input.any_pressed()), FadeOut::new(0.3), RemoveSelf));
/// ```
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct WaitUntil(Action);

impl WaitUntil {
    /// Waits for a function of the action's node to return true.
    pub fn new(condition: impl Fn(&Context, NodeId) -> bool + 'static) -> Self {
        Self(Action::of(ActionKind::Wait(Callback::opaque(move |_, cx, node, _| Ok(condition(cx, node))))))
    }

    /// Waits for a method of the running screen to return true; compare [`CallBlock::on`].
    pub fn on<S: Screen>(condition: impl Fn(&S, &Context, NodeId) -> bool + 'static) -> Self {
        let ask = Callback::opaque(move |running, cx, node, _| Ok(condition(running.downcast_mut()?, cx, node)));
        Self(Action::of(ActionKind::Wait(ask)))
    }

    /// The same wait.
    pub fn reverse(&self) -> Self {
        self.clone()
    }
}

action!(WaitUntil, |this| this.0);
