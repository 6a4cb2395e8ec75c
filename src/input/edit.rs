//! What a developer does to a running game, as plain data that a recording can hold.

/// A node of the running screen, by its slot and generation.
pub(crate) type NodeKey = [u32; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edit {
    /// Turns the debugger on or off.
    Overlay(bool),
    /// Ends the debugger's pause.
    Resume,
    Set(NodeKey, Field, f64),
    /// Pauses one of a node's actions, given by its place among them, and takes it to a time.
    Seek(NodeKey, usize, f32),
    /// Pauses one, or lets it go on.
    Pause(NodeKey, usize, bool),
}

/// One number of a node. `Visible` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Field {
    X,
    Y,
    Rotation,
    ScaleX,
    ScaleY,
    SkewX,
    SkewY,
    AnchorX,
    AnchorY,
    Red,
    Green,
    Blue,
    Alpha,
    Opacity,
    Z,
    Visible,
}

impl Field {
    /// As a recording has them.
    const NAMES: [(Self, &str); 16] = [
        (Self::X, "x"),
        (Self::Y, "y"),
        (Self::Rotation, "rotation"),
        (Self::ScaleX, "scale-x"),
        (Self::ScaleY, "scale-y"),
        (Self::SkewX, "skew-x"),
        (Self::SkewY, "skew-y"),
        (Self::AnchorX, "anchor-x"),
        (Self::AnchorY, "anchor-y"),
        (Self::Red, "red"),
        (Self::Green, "green"),
        (Self::Blue, "blue"),
        (Self::Alpha, "alpha"),
        (Self::Opacity, "opacity"),
        (Self::Z, "z"),
        (Self::Visible, "visible"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|pair| pair.1 == name).map(|pair| pair.0)
    }
}
