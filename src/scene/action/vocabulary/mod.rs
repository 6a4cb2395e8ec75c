//! The named actions. Each is a small value that turns into an [`Action`].

/// Makes a type an action, given how to convert it.
macro_rules! action {
    ($type:ty, |$this:pat_param| $convert:expr) => {
        impl From<$type> for $crate::scene::action::Action {
            fn from($this: $type) -> Self {
                $convert
            }
        }
        impl $crate::scene::action::vocabulary::sealed::Sealed for $type {}
        impl $crate::scene::action::vocabulary::Compose for $type {}
    };
}
pub(crate) use action;

mod groups;
mod instants;
mod looks;
mod motion;

pub use groups::*;
pub use instants::*;
pub use looks::*;
pub use motion::*;

use super::{Action, ActionKind, Curve};

pub(crate) mod sealed {
    pub trait Sealed {}

    pub trait List {
        fn into_list(self) -> std::rc::Rc<[super::Action]>;
    }
}

/// Shorthand for the composite actions, on every action.
///
/// ```
/// # use multiplane::prelude::*;
/// let bob = MoveBy::new(0.5, (0.0, 8.0)).ease(Curve::SineInOut).ping_pong().forever();
/// let vanish = Blink::new(0.6, 3).then(FadeOut::new(0.2)).then(RemoveSelf);
/// ```
pub trait Compose: Into<Action> + sealed::Sealed {
    /// This and then that: a [`Sequence`].
    fn then(self, next: impl Into<Action>) -> Sequence {
        // A chain stays flat, so that its length does not count as depth.
        const FLAT: usize = 1024;
        let first = self.into();
        match &first.kind {
            ActionKind::Sequence(steps) if steps.len() < FLAT => steps.iter().cloned().chain([next.into()]).collect(),
            _ => Sequence::new((first, next)),
        }
    }

    /// This and that together: a [`Spawn`].
    fn and(self, other: impl Into<Action>) -> Spawn {
        Spawn::new((self, other))
    }

    /// An [`Ease`].
    fn ease(self, curve: Curve) -> Ease {
        Ease::new(self, curve)
    }

    /// A [`Repeat`].
    fn repeat(self, times: u32) -> Repeat {
        Repeat::new(self, times)
    }

    /// A [`RepeatForever`].
    fn forever(self) -> RepeatForever {
        RepeatForever::new(self)
    }

    /// A [`Speed`].
    fn speed(self, factor: f32) -> Speed {
        Speed::new(self, factor)
    }

    /// A [`PingPong`].
    fn ping_pong(self) -> PingPong {
        PingPong::new(self)
    }
}

impl sealed::Sealed for Action {}
impl Compose for Action {}

/// Several actions: a tuple of up to 16 of any types, or an array or `Vec` of one type.
pub trait Actions: sealed::List {}

impl<T: sealed::List> Actions for T {}

impl<A: Into<Action>, const N: usize> sealed::List for [A; N] {
    fn into_list(self) -> std::rc::Rc<[Action]> {
        self.map(Into::into).into()
    }
}

impl<A: Into<Action>> sealed::List for Vec<A> {
    fn into_list(self) -> std::rc::Rc<[Action]> {
        self.into_iter().map(Into::into).collect()
    }
}

macro_rules! tuples {
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($item:ident)*) => {
        impl<$($item: Into<Action>),*> sealed::List for ($($item,)*) {
            #[allow(non_snake_case)]
            fn into_list(self) -> std::rc::Rc<[Action]> {
                let ($($item,)*) = self;
                [$($item.into()),*].into()
            }
        }
    };
}
tuples!(A B C D E F G H I J K L M N O P);
