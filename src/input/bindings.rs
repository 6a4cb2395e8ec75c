//! Names for what the player can do, and the buttons that do it.

use super::{Button, Input, Key, Pad, Pointer};

#[derive(Debug)]
pub(super) struct Binding {
    name: String,
    button: Button,
    /// -1 for the negative end of an axis.
    weight: f32,
}

mod sealed {
    pub enum Which<'a> {
        /// On one gamepad, or on any.
        Button(super::Button, Option<u8>),
        Name(&'a str, Option<u8>),
    }

    pub trait Sealed: Copy {
        fn which(&self) -> Which<'_>;
    }
}
use sealed::{Sealed, Which};

/// What [`Input`] can be asked about: a [`Key`], [`Pointer`], [`Pad`] or [`Button`]; or a name given to
/// [`Input::bind`].
///
/// All gamepads count as one. For a game with several players, pair any of those with a gamepad's number, from 0 in
/// the order of connecting: `(Pad::South, 1)` or `("jump", 1)`. The keyboard and mouse go with number 0.
pub trait Control: Sealed {}

impl<T: Sealed> Control for T {}

macro_rules! buttons {
    ($($type:ty),*) => {$(
        impl Sealed for $type {
            fn which(&self) -> Which<'_> {
                Which::Button((*self).into(), None)
            }
        }
    )*};
}
buttons!(Key, Pointer, Pad, Button);

impl Sealed for &str {
    fn which(&self) -> Which<'_> {
        Which::Name(self, None)
    }
}

impl<T: Sealed> Sealed for (T, u8) {
    fn which(&self) -> Which<'_> {
        match self.0.which() {
            Which::Button(button, _) => Which::Button(button, Some(self.1)),
            Which::Name(name, _) => Which::Name(name, Some(self.1)),
        }
    }
}

/// # Bindings
impl Input {
    /// Adds a button to those that a name stands for. A name that has none is never held.
    pub fn bind(&mut self, name: &str, button: impl Into<Button>) -> &mut Self {
        self.add_binding(name, button.into(), 1.0)
    }

    /// Adds a pair of buttons that pull a name's [`value`](Self::value) to -1 and to 1.
    pub fn bind_axis(&mut self, name: &str, negative: impl Into<Button>, positive: impl Into<Button>) -> &mut Self {
        self.add_binding(name, negative.into(), -1.0).add_binding(name, positive.into(), 1.0)
    }

    /// Takes all of a name's buttons away.
    pub fn unbind(&mut self, name: &str) -> &mut Self {
        self.bindings.retain(|binding| binding.name != name);
        self
    }

    /// The buttons of a name, in the order of binding.
    pub fn bindings(&self, name: &str) -> impl Iterator<Item = Button> {
        self.bindings.iter().filter(move |binding| binding.name == name).map(|binding| binding.button)
    }

    fn add_binding(&mut self, name: &str, button: Button, weight: f32) -> &mut Self {
        match self.bindings.iter_mut().find(|binding| binding.name == name && binding.button == button) {
            Some(binding) => binding.weight = weight,
            None => self.bindings.push(Binding { name: name.into(), button, weight }),
        }
        self
    }

    /// How a button on some gamepad counts towards a control: 1, -1 or not at all.
    pub(super) fn weight(&self, control: impl Control, button: Button, pad: u8) -> f32 {
        match control.which() {
            Which::Button(_, Some(only)) | Which::Name(_, Some(only)) if only != pad => 0.0,
            Which::Button(wanted, _) => f32::from(wanted == button),
            Which::Name(name, _) => self
                .bindings
                .iter()
                .find(|binding| binding.button == button && binding.name == name)
                .map_or(0.0, |binding| binding.weight),
        }
    }

    pub(super) fn is(&self, control: impl Control, button: Button, pad: u8) -> bool {
        self.weight(control, button, pad) != 0.0
    }
}
