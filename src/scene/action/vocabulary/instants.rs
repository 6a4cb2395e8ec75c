//! Actions that take no time.

use glam::Vec2;

use crate::scene::action::{Action, Leaf};

/// Sets the position. Colliders jump there, and hit nothing on the way.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct Place {
    position: Vec2,
}

impl Place {
    /// `position` is in the parent's space.
    pub fn new(position: impl Into<Vec2>) -> Self {
        Self { position: position.into() }
    }

    /// The same action.
    pub fn reverse(&self) -> Self {
        *self
    }
}

action!(Place, |this| Action::leaf(0.0, Leaf::Place(this.position)));

/// Sets whether the node's sprite is mirrored left to right.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FlipX {
    flip: bool,
}

impl FlipX {
    /// Writes [`Sprite::flip_x`](crate::Sprite::flip_x).
    pub fn new(flip: bool) -> Self {
        Self { flip }
    }

    /// The opposite flip.
    pub fn reverse(&self) -> Self {
        Self { flip: !self.flip }
    }
}

action!(FlipX, |this| Action::leaf(0.0, Leaf::FlipX(this.flip)));

/// Sets whether the node's sprite is mirrored top to bottom.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FlipY {
    flip: bool,
}

impl FlipY {
    /// Writes [`Sprite::flip_y`](crate::Sprite::flip_y).
    pub fn new(flip: bool) -> Self {
        Self { flip }
    }

    /// The opposite flip.
    pub fn reverse(&self) -> Self {
        Self { flip: !self.flip }
    }
}

action!(FlipY, |this| Action::leaf(0.0, Leaf::FlipY(this.flip)));

macro_rules! without_arguments {
    ($($(#[$doc:meta])* $name:ident, reversed by $reverse:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl $name {
            #[doc = concat!("A [`", stringify!($reverse), "`].")]
            pub fn reverse(&self) -> $reverse {
                $reverse
            }
        }

        action!($name, |_| Action::leaf(0.0, Leaf::$name));
    )*};
}

without_arguments! {
    /// Makes the node visible.
    Show, reversed by Hide;
    /// Makes the node invisible.
    Hide, reversed by Show;
    /// Shows the node if it is hidden, and hides it if it is shown.
    ToggleVisibility, reversed by ToggleVisibility;
    /// Removes the node with its descendants, which stops their actions.
    RemoveSelf, reversed by RemoveSelf;
}
