//! Actions made of other actions.

use std::rc::Rc;

use super::{Actions, Delay};
use crate::base::error::Error;
use crate::scene::action::{Action, ActionKind, Curve, Leaf};
use crate::scene::tree::NodeId;

macro_rules! composites {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use = "an action does nothing until it is run"]
        pub struct $name(Action);

        impl $name {
            /// The action that retraces this one.
            ///
            /// # Errors
            /// If some part has no reverse. See [`Action::reverse`].
            pub fn reverse(&self) -> Result<Action, Error> {
                self.0.reverse()
            }
        }

        action!($name, |this| this.0);
    )*};
}

composites! {
    /// One action after another. Time left over from one goes to the next, and each reads its starting values when
    /// its turn comes.
    Sequence;
    /// Several actions at once, for as long as the longest.
    Spawn;
    /// An action a number of times.
    Repeat;
    /// An action again and again, until it is stopped. One of no duration runs once a frame.
    RepeatForever;
    /// An action with its time multiplied by a factor of 0 or more.
    Speed;
    /// An action with its time bent by a [`Curve`].
    ///
    /// Easing a group moves the boundaries and callbacks inside it. If the action never ends or waits for a
    /// condition, each part of it that has a duration is eased instead.
    Ease;
    /// An action that starts slowly: [`Ease`] with [`Curve::In`].
    EaseIn;
    /// An action that ends slowly: [`Ease`] with [`Curve::Out`].
    EaseOut;
    /// An action that starts and ends slowly: [`Ease`] with [`Curve::InOut`].
    EaseInOut;
    /// An action, and then the same played backwards. This works for `To` actions too, which have no reverse.
    ///
    /// Instant actions are undone on the way back. Callbacks fire on the way out only.
    PingPong;
    /// An action on another node than the one that runs it. If that node is gone, the action keeps its duration and
    /// does nothing.
    Target;
    /// One action on many nodes, each starting a little after the last. It ends when they all have.
    Stagger;
}

impl Sequence {
    /// Takes a tuple, an array or a `Vec`. A sequence can also be collected from an iterator.
    pub fn new(actions: impl Actions) -> Self {
        Self(Action::of(ActionKind::Sequence(actions.into_list())))
    }
}

impl<A: Into<Action>> FromIterator<A> for Sequence {
    fn from_iter<I: IntoIterator<Item = A>>(actions: I) -> Self {
        Self(Action::of(ActionKind::Sequence(actions.into_iter().map(Into::into).collect())))
    }
}

impl Spawn {
    /// Takes a tuple, an array or a `Vec`. A spawn can also be collected from an iterator.
    pub fn new(actions: impl Actions) -> Self {
        Self(Action::of(ActionKind::Spawn(actions.into_list())))
    }
}

impl<A: Into<Action>> FromIterator<A> for Spawn {
    fn from_iter<I: IntoIterator<Item = A>>(actions: I) -> Self {
        Self(Action::of(ActionKind::Spawn(actions.into_iter().map(Into::into).collect())))
    }
}

impl Repeat {
    /// Runs `action` exactly `times` times.
    pub fn new(action: impl Into<Action>, times: u32) -> Self {
        Self(Action::of(ActionKind::Repeat(Rc::new(action.into()), times)))
    }
}

impl RepeatForever {
    /// Loops `action`.
    pub fn new(action: impl Into<Action>) -> Self {
        Self(Action::of(ActionKind::Forever(Rc::new(action.into()))))
    }
}

impl Speed {
    /// A `factor` of 2 takes half the time. To change speed while running, see
    /// [`Scene::set_speed`](crate::Scene::set_speed).
    pub fn new(action: impl Into<Action>, factor: f32) -> Self {
        Self(Action::of(ActionKind::Speed(Rc::new(action.into()), factor)))
    }
}

impl Ease {
    /// Eases `action`, which keeps its duration.
    pub fn new(action: impl Into<Action>, curve: Curve) -> Self {
        Self(action.into().eased(curve))
    }
}

impl EaseIn {
    /// The higher the `rate`, the later the motion comes. 1 changes nothing.
    pub fn new(action: impl Into<Action>, rate: f32) -> Self {
        Self(action.into().eased(Curve::In(rate)))
    }
}

impl EaseOut {
    /// The higher the `rate`, the earlier the motion comes. 1 changes nothing.
    pub fn new(action: impl Into<Action>, rate: f32) -> Self {
        Self(action.into().eased(Curve::Out(rate)))
    }
}

impl EaseInOut {
    /// The higher the `rate`, the more of the motion comes in the middle. 1 changes nothing.
    pub fn new(action: impl Into<Action>, rate: f32) -> Self {
        Self(action.into().eased(Curve::InOut(rate)))
    }
}

impl PingPong {
    /// Takes twice as long as `action`.
    pub fn new(action: impl Into<Action>) -> Self {
        Self(action.into().there_and_back())
    }
}

impl Target {
    /// Runs `action` on `node`. It is still paused, sped up and stopped with the node that runs the whole.
    pub fn new(node: NodeId, action: impl Into<Action>) -> Self {
        Self(Action::of(ActionKind::Target(Rc::new(action.into()), node)))
    }
}

impl Stagger {
    /// Starts `action` on the first node at once, and on each of the others `gap` seconds after the one before.
    pub fn new(gap: f32, nodes: impl IntoIterator<Item = NodeId>, action: impl Into<Action>) -> Self {
        // Nodes go in squads, so that a squad that is waiting or done is passed over as one.
        const SQUAD: usize = 32;
        if let Some(Error::BadAction { cause, .. }) = Action::from(Delay::new(gap)).refusal() {
            return Self(Action::refuse("Stagger", cause));
        }
        let (action, nodes) = (Rc::new(action.into()), nodes.into_iter().collect::<Vec<_>>());
        let after = |turn: usize, action: Action| match turn {
            0 => action,
            _ => Sequence::new((Action::leaf(f64::from(gap) * turn as f64, Leaf::Delay), action)).0,
        };
        let squad = |nodes: &[NodeId]| {
            let each = nodes.iter().map(|&node| Action::of(ActionKind::Target(action.clone(), node)));
            each.enumerate().map(|(turn, action)| after(turn, action)).collect::<Spawn>().0
        };
        Self(nodes.chunks(SQUAD).enumerate().map(|(at, nodes)| after(at * SQUAD, squad(nodes))).collect::<Spawn>().0)
    }
}
