//! The things that can be pressed.

use std::fmt;

use crate::base::error::Error;

/// Calls a macro with every key as `OurName=W3cCodeName`, so that the enum and the window host share one list.
macro_rules! with_keys {
    ($then:ident) => {
        $then! {
            A=KeyA, B=KeyB, C=KeyC, D=KeyD, E=KeyE, F=KeyF, G=KeyG, H=KeyH, I=KeyI, J=KeyJ, K=KeyK, L=KeyL,
            M=KeyM, N=KeyN, O=KeyO, P=KeyP, Q=KeyQ, R=KeyR, S=KeyS, T=KeyT, U=KeyU, V=KeyV, W=KeyW, X=KeyX,
            Y=KeyY, Z=KeyZ, Digit0=Digit0, Digit1=Digit1, Digit2=Digit2, Digit3=Digit3, Digit4=Digit4,
            Digit5=Digit5, Digit6=Digit6, Digit7=Digit7, Digit8=Digit8, Digit9=Digit9, F1=F1, F2=F2, F3=F3,
            F4=F4, F5=F5, F6=F6, F7=F7, F8=F8, F9=F9, F10=F10, F11=F11, F12=F12, Left=ArrowLeft,
            Right=ArrowRight, Up=ArrowUp, Down=ArrowDown, Space=Space, Enter=Enter, Escape=Escape, Tab=Tab,
            Backspace=Backspace, Delete=Delete, Insert=Insert, Home=Home, End=End, PageUp=PageUp,
            PageDown=PageDown, ShiftLeft=ShiftLeft, ShiftRight=ShiftRight, ControlLeft=ControlLeft,
            ControlRight=ControlRight, AltLeft=AltLeft, AltRight=AltRight, SuperLeft=SuperLeft,
            SuperRight=SuperRight, CapsLock=CapsLock, Pause=Pause, Minus=Minus, Equal=Equal,
            BracketLeft=BracketLeft, BracketRight=BracketRight, Backslash=Backslash, Semicolon=Semicolon,
            Quote=Quote, Backquote=Backquote, Comma=Comma, Period=Period, Slash=Slash, Numpad0=Numpad0,
            Numpad1=Numpad1, Numpad2=Numpad2, Numpad3=Numpad3, Numpad4=Numpad4, Numpad5=Numpad5,
            Numpad6=Numpad6, Numpad7=Numpad7, Numpad8=Numpad8, Numpad9=Numpad9, NumpadAdd=NumpadAdd,
            NumpadSubtract=NumpadSubtract, NumpadMultiply=NumpadMultiply, NumpadDivide=NumpadDivide,
            NumpadDecimal=NumpadDecimal, NumpadEnter=NumpadEnter,
        }
    };
}
pub(crate) use with_keys;

macro_rules! define_key {
    ($($key:ident=$code:ident,)*) => {
        /// A key by its place, named as on a US keyboard: `W` is above `S` in every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The key that the web calls `", stringify!($code), "`.")] $key,)*
        }

        const KEYS: &[Key] = &[$(Key::$key),*];
    };
}
with_keys!(define_key);

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Pointer {
    /// Usually the left button.
    Primary,
    /// Usually the right button.
    Secondary,
    /// The wheel, pressed.
    Middle,
}

macro_rules! define_pad {
    ($($name:ident: $doc:literal,)*) => {
        /// A button of a gamepad, or one direction of a stick. Gamepads need the feature `gamepad`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Pad { $(#[doc = $doc] $name,)* }

        const PADS: &[Pad] = &[$(Pad::$name),*];
    };
}
define_pad! {
    South: "The lowest of the four face buttons: A on an Xbox pad, and the cross on a PlayStation's.",
    East: "The right face button.",
    West: "The left face button.",
    North: "The top face button.",
    Up: "On the D-pad.",
    Down: "On the D-pad.",
    Left: "On the D-pad.",
    Right: "On the D-pad.",
    LeftBumper: "The upper shoulder button.",
    RightBumper: "The upper shoulder button.",
    LeftTrigger: "The lower shoulder button, which has a value.",
    RightTrigger: "The lower shoulder button, which has a value.",
    Select: "Or Back, or Share.",
    Start: "Or Menu, or Options.",
    LeftStick: "The stick, pressed in.",
    RightStick: "The stick, pressed in.",
    LeftStickUp: "The stick, pushed.",
    LeftStickDown: "The stick, pushed.",
    LeftStickLeft: "The stick, pushed.",
    LeftStickRight: "The stick, pushed.",
    RightStickUp: "The stick, pushed.",
    RightStickDown: "The stick, pushed.",
    RightStickLeft: "The stick, pushed.",
    RightStickRight: "The stick, pushed.",
}

/// Anything that is either up or down. Where one is asked for, pass a [`Key`], a [`Pointer`] or a [`Pad`].
///
/// It prints as, parses from and is saved as a name that does not change, such as `Space`, `PointerPrimary` or
/// `PadSouth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Button {
    /// On the keyboard.
    Key(Key),
    /// On the mouse.
    Pointer(Pointer),
    /// On a gamepad.
    Pad(Pad),
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Pointer(button) => write!(f, "Pointer{button:?}"),
            Self::Pad(button) => write!(f, "Pad{button:?}"),
        }
    }
}

impl std::str::FromStr for Button {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let pointers = [Pointer::Primary, Pointer::Secondary, Pointer::Middle].map(Self::Pointer);
        let mut all = KEYS.iter().copied().map(Self::Key).chain(pointers).chain(PADS.iter().copied().map(Self::Pad));
        all.find(|button| button.to_string() == name)
            .ok_or_else(|| Error::bad_value(format!("{name:?}"), "no button has that name"))
    }
}

#[cfg(feature = "save")]
impl serde::Serialize for Button {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

#[cfg(feature = "save")]
impl<'de> serde::Deserialize<'de> for Button {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl From<Pad> for Button {
    fn from(button: Pad) -> Self {
        Self::Pad(button)
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Pointer> for Button {
    fn from(button: Pointer) -> Self {
        Self::Pointer(button)
    }
}
