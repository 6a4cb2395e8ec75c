//! Nodes of a game's own that the player can point at, and what they are told.

use glam::Vec2;

use super::Axis;
use crate::base::color::Color;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{Hooks, NodeId, Part};

/// Makes a widget of any node: its function is told each [`Gesture`] on the node or its descendants. The presses that it
/// takes do not reach the game, or whatever is beneath.
///
/// ```
/// # use multiplane::{Gesture, Interactive, prelude::*};
/// let card = Interactive::new(|cx, card, gesture| match gesture {
///     Gesture::HoverStart | Gesture::FocusStart => _ = cx.scene.run(card, ScaleTo::new(0.1, 1.2)),
///     Gesture::HoverEnd | Gesture::FocusEnd => _ = cx.scene.run(card, ScaleTo::new(0.1, 1.0)),
///     Gesture::DropOn(pile) => _ = cx.scene.reparent(card, pile),
///     _ => {}
/// });
/// let card = Sprite::solid((60.0, 90.0)).with(card.draggable(true).focusable(true));
/// ```
///
/// **On the scene's [`root`](crate::Scene::root), it is for the whole screen.** It is told of the presses that nothing else
/// takes, and the game still sees those.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interactive {
    /// One that is not enabled is told nothing, and still covers what is beneath it. Default true.
    pub enabled: bool,
    /// Whether keys and gamepads reach it. Enter, Space and the south button are then a [`Gesture::Tap`]. Default false.
    pub focusable: bool,
    /// The directions that it is told of while it has the focus, as [`Gesture::Steer`]. Default `None`: they all move the
    /// focus.
    pub steers: Option<Axis>,
    /// Whether a drag picks it up. It is then drawn over the rest of its root, outside any clip, while its position stays
    /// as it was. In a scroll view a finger must first hold it, or go across the view's direction. Escape puts it
    /// back. Default false.
    pub draggable: bool,
    /// Whether it glides back when it is let go, to wherever the function has left it. If not, its position changes to
    /// where it is. Default true.
    pub returns: bool,
    /// Whether a draggable node can be dropped on it. Default false.
    pub takes_drops: bool,
    /// Whether it gets every drag that starts on it or its descendants, as a map or a drawing pad needs. Default false: a
    /// scroll view round it takes those that go its way.
    pub keeps_drags: bool,
    pub(in crate::ui) callback: OpaqueCallback,
    /// For each pair of gestures, how many starts it has been told of that have not ended.
    open: [u32; 5],
}

impl Part for Interactive {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data().describe(|_| "Interactive".into())
    }
}

impl Interactive {
    pub(crate) fn of(callback: OpaqueCallback) -> Self {
        Self {
            enabled: true,
            focusable: false,
            steers: None,
            draggable: false,
            returns: true,
            takes_drops: false,
            keeps_drags: false,
            callback,
            open: [0; 5],
        }
    }

    /// Returns false for the end of something whose start it was never told of.
    pub(in crate::ui) fn note_told(&mut self, gesture: Gesture) -> bool {
        let Some((pair, starts)) = gesture.pair() else { return true };
        let count = self.open[pair].checked_add_signed(if starts { 1 } else { -1 });
        self.open[pair] = count.unwrap_or(0);
        count.is_some()
    }

    setters!(enabled: bool, focusable: bool, steers: Axis, draggable: bool, returns: bool, takes_drops: bool, keeps_drags: bool);
}

/// What the player has done to an [`Interactive`]. Places are points of the screen, as for
/// [`Scene::pick`](crate::Scene::pick).
///
/// What starts also ends, even if the node has since been hidden or disabled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gesture {
    /// The mouse has come over it.
    HoverStart,
    /// The mouse has left it.
    HoverEnd,
    /// It has the focus, and that shows.
    FocusStart,
    /// That is no longer so.
    FocusEnd,
    /// The mouse's button, or the first finger, has gone down on it at a place.
    Press(Vec2),
    /// The last has come up, or has been taken by something else.
    Release,
    /// A press has been released at a place, with no drag, long press or second finger.
    Tap(Vec2),
    /// Follows a tap that came within 0.3 seconds of another.
    DoubleTap(Vec2),
    /// The mouse's secondary button has gone down on it at a place.
    RightClick(Vec2),
    /// A press has been held still for half a second.
    LongPress(Vec2),
    /// A press that began at a place has moved by more than 1/48 of the design size's shorter side.
    DragStart(Vec2),
    /// A drag has moved. The first of these has all the way from where the press began.
    #[non_exhaustive]
    Drag {
        /// Where the pointer is.
        position: Vec2,
        /// How far it has moved, in the space of the node's parent, so that adding it to the node's position follows the
        /// pointer. For the root it is points of the screen. Several fingers give their mean between them.
        delta: Vec2,
    },
    /// A drag is over, in whatever way.
    DragEnd,
    /// The player has ended a drag by letting go, at a place. It does not come for one that is cancelled, as when the window loses
    /// the focus, so this is the moment to take a shot.
    LetGo(Vec2),
    /// A drag was quick as it ended. This is the nearest of the four directions of the screen, such as `Vec2::NEG_X`.
    Swipe(Vec2),
    /// Two fingers have moved apart or together.
    #[non_exhaustive]
    Pinch {
        /// The place between them.
        center: Vec2,
        /// What their distance has been multiplied by.
        factor: f32,
    },
    /// Two fingers have turned.
    #[non_exhaustive]
    Twist {
        /// The place between them.
        center: Vec2,
        /// Clockwise.
        degrees: f32,
    },
    /// This draggable node has been dropped on one that takes drops.
    DropOn(NodeId),
    /// A draggable node has been brought over this one, which takes drops.
    DragEnter(NodeId),
    /// It has been taken away again, or let go.
    DragLeave(NodeId),
    /// It has been dropped on this one.
    Receive(NodeId),
    /// A direction that it [steers](Interactive#structfield.steers) by, such as `Vec2::X`.
    Steer(Vec2),
    /// On a [`Modal`]: Escape, the east button, or a tap outside it.
    Dismiss,
}

impl Gesture {
    /// For one that comes in a pair: which pair, and whether it is the start of that.
    fn pair(self) -> Option<(usize, bool)> {
        Some(match self {
            Self::HoverStart | Self::HoverEnd => (0, self == Self::HoverStart),
            Self::FocusStart | Self::FocusEnd => (1, self == Self::FocusStart),
            Self::Press(_) | Self::Release => (2, self != Self::Release),
            Self::DragStart(_) | Self::DragEnd => (3, self != Self::DragEnd),
            Self::DragEnter(_) | Self::DragLeave(_) => (4, matches!(self, Self::DragEnter(_))),
            _ => return None,
        })
    }

    /// Whether it only tells of what is already so, and is nothing for a game to act on.
    pub(in crate::ui) fn is_news(self) -> bool {
        matches!(self, Self::HoverStart | Self::FocusStart) || self.pair().is_some_and(|(_, starts)| !starts)
    }
}

/// Makes a dialog of a node. While it shows, the pointer and the focus reach nothing outside it, and the game sees no
/// clicks. When it is removed or hidden, the focus goes back to where it was. Of several, the topmost counts.
///
/// An [`Interactive`] on the same node is told of a [`Gesture::Dismiss`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modal {
    /// What the screen behind it is covered with. Default black, half clear.
    pub backdrop: Color,
}

impl Part for Modal {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data().describe(|_| "Modal".into())
    }
}

impl Default for Modal {
    fn default() -> Self {
        Self::new()
    }
}

impl Modal {
    /// One that dims the screen.
    pub const fn new() -> Self {
        Self { backdrop: Color::BLACK.with_alpha(0.5) }
    }

    setters!(backdrop: Color);
}

/// Text that shows by a node when the mouse, a finger or the focus of keys has rested on it. It takes no presses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tooltip {
    /// What it says.
    pub text: String,
    /// Seconds. Default 0.5.
    pub delay: f32,
}

impl Part for Tooltip {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Tooltip {
    /// One in the [`Theme`](crate::Theme)'s look.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), delay: 0.5 }
    }

    setters!(delay: f32);
}
