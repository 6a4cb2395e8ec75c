//! Names for what the player can do, and the buttons that do it.

use std::collections::BTreeMap;

use super::{Button, Input, Key, Pad, Pointer};

/// Every name and its buttons, axes included, to [save](crate::Saves) or to go back to. [`Input::all_bindings`] gives
/// them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings(BTreeMap<String, Vec<Binding>>);

/// A button, and its weight: -1 for the negative end of an axis, and otherwise 1. It is saved as this pair.
type Binding = (Button, i8);

#[cfg(feature = "save")]
impl serde::Serialize for Bindings {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

#[cfg(feature = "save")]
impl<'de> serde::Deserialize<'de> for Bindings {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self)
    }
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
        self.add_binding(name, button.into(), 1)
    }

    /// Adds a pair of buttons that pull a name's [`value`](Self::value) to -1 and to 1.
    pub fn bind_axis(&mut self, name: &str, negative: impl Into<Button>, positive: impl Into<Button>) -> &mut Self {
        self.add_binding(name, negative.into(), -1).add_binding(name, positive.into(), 1)
    }

    /// Takes all of a name's buttons away.
    pub fn unbind(&mut self, name: &str) -> &mut Self {
        if let Some(buttons) = self.bindings.0.get_mut(name) {
            buttons.clear();
        }
        self
    }

    /// Takes one of a name's buttons away.
    pub fn unbind_button(&mut self, name: &str, button: impl Into<Button>) -> &mut Self {
        let button = button.into();
        if let Some(buttons) = self.bindings.0.get_mut(name) {
            buttons.retain(|&(other, _)| other != button);
        }
        self
    }

    /// Puts a button in the place of one of a name's, and at the same end of an axis. If the name has the new one too,
    /// the two change places. If it lacks the old one, the new one is added.
    pub fn rebind(&mut self, name: &str, old: impl Into<Button>, new: impl Into<Button>) -> &mut Self {
        let (old, new) = (old.into(), new.into());
        if !self.bindings(name).any(|button| button == old) {
            return if self.bindings(name).any(|button| button == new) { self } else { self.bind(name, new) };
        }
        for (button, _) in self.bindings.0.get_mut(name).into_iter().flatten() {
            if *button == old {
                *button = new;
            } else if *button == new {
                *button = old;
            }
        }
        self
    }

    /// The buttons of a name, in the order of binding.
    pub fn bindings(&self, name: &str) -> impl Iterator<Item = Button> {
        self.bindings.0.get(name).into_iter().flatten().map(|&(button, _)| button)
    }

    /// A copy of every name's buttons.
    pub fn all_bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    /// Gives each name in a copy the buttons that it had then. Other names keep theirs, so one that a later version of a
    /// game has added outlasts an older save.
    pub fn restore_bindings(&mut self, bindings: &Bindings) -> &mut Self {
        self.bindings.0.extend(bindings.0.clone());
        self
    }

    fn add_binding(&mut self, name: &str, button: Button, weight: i8) -> &mut Self {
        let Some(buttons) = self.bindings.0.get_mut(name) else {
            self.bindings.0.insert(name.into(), vec![(button, weight)]);
            return self;
        };
        match buttons.iter_mut().find(|(other, _)| *other == button) {
            Some((_, known)) => *known = weight,
            None => buttons.push((button, weight)),
        }
        self
    }

    pub(super) fn note_asked(&self, control: impl Control) {
        if let Which::Button(Button::Key(key), _) = control.which() {
            self.asked.note(key);
        }
    }

    /// Those that are bound, or have been asked about.
    #[cfg(any(target_arch = "wasm32", test))]
    pub(crate) fn keys_in_use(&self) -> super::KeySet {
        let bound = self.bindings.0.values().flatten();
        bound
            .fold(self.asked.all(), |all, &(button, _)| if let Button::Key(key) = button { all.with(key) } else { all })
    }

    /// How a button on some gamepad counts towards a control: 1, -1 or not at all.
    pub(super) fn weight(&self, control: impl Control, button: Button, pad: u8) -> f32 {
        match control.which() {
            Which::Button(_, Some(only)) | Which::Name(_, Some(only)) if only != pad => 0.0,
            Which::Button(wanted, _) => f32::from(wanted == button),
            Which::Name(name, _) => {
                let found = self.bindings.0.get(name).into_iter().flatten().find(|(other, _)| *other == button);
                found.map_or(0.0, |&(_, weight)| weight.signum().into())
            }
        }
    }

    pub(super) fn is(&self, control: impl Control, button: Button, pad: u8) -> bool {
        self.weight(control, button, pad) != 0.0
    }
}
