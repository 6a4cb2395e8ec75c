//! What a game asks of its window, and of the system around it.

use glam::Vec2;

use super::Context;
use crate::draw::Image;
use crate::input::Presence;

/// The game's window. The fields may be changed at any time, and those that are set while the first screen is set up are
/// there from the start. What a system does not have, as a phone has no cursor, it passes over.
///
/// ```
/// # use multiplane::*;
/// # fn set_up(cx: &mut Context) -> GameResult {
/// cx.window.icon = Some(cx.assets.image("bee.png")?);
/// cx.window.cursor = Cursor::Image(cx.assets.image("sights.png")?, vec2(0.5, 0.5));
/// cx.window.min_size = vec2(480.0, 270.0);
/// # Ok(()) }
/// ```
///
/// How the design size is fitted into it, and whether it is fullscreen, are the [`Display`](crate::Display)'s.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Window {
    /// At first, the title given to [`App::new`](crate::App::new). Changing it does not move the saves.
    pub title: String,
    /// For Windows, X11 and a browser's tab. macOS takes the bundle's, and Wayland that of the
    /// [app id](crate::App::app_id).
    pub icon: Option<Image>,
    /// The least that the player can make it, in the desktop's logical pixels. At first, zero.
    pub min_size: Vec2,
    /// Whether the player can change its size. At first, true.
    pub resizable: bool,
    /// What the mouse looks like over it.
    pub cursor: Cursor,
    /// Whether frames wait for the display. At first, true. A browser's always do.
    pub vsync: bool,
    /// The most frames in a second. Less than 10 counts as 10.
    pub max_fps: Option<u32>,
    /// The ways that a phone may turn the game. A browser obeys only in fullscreen, and Android takes its manifest's.
    pub orientation: ScreenOrientation,
    /// Whether the game and its sound stand still while the window is hidden or lacks the focus.
    /// [`App::pause_when_away`](crate::App::pause_when_away) turns it on.
    pub pauses_when_away: bool,
    pub(crate) presence: Presence,
}

/// What the mouse looks like. All but `Hidden` and `Image` are the system's own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cursor {
    /// The usual one.
    #[default]
    Arrow,
    /// None at all.
    Hidden,
    /// As over a link.
    Hand,
    /// As over text.
    Text,
    /// For aiming.
    Crosshair,
    /// An open hand.
    Grab,
    /// A closed hand.
    Grabbing,
    /// Arrows in four directions.
    Move,
    /// Arrows to the left and right.
    ResizeHorizontal,
    /// Arrows up and down.
    ResizeVertical,
    /// The game is busy.
    Wait,
    /// Nothing can be done here.
    NotAllowed,
    /// A picture, and the anchor in it that does the pointing: (0, 1) is its top-left corner. A point of it is a logical
    /// pixel of the desktop, and one with a side over 128 is made smaller.
    Image(Image, Vec2),
}

/// The ways that a phone may turn a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScreenOrientation {
    /// As the phone is held.
    #[default]
    Any,
    /// Taller than it is wide.
    Portrait,
    /// Wider than it is tall.
    Landscape,
}

impl Window {
    pub(super) fn new() -> Self {
        Self {
            title: String::new(),
            icon: None,
            min_size: Vec2::ZERO,
            resizable: true,
            cursor: Cursor::Arrow,
            vsync: true,
            max_fps: None,
            orientation: ScreenOrientation::Any,
            pauses_when_away: false,
            presence: Presence::HERE,
        }
    }

    /// Whether it has the keyboard.
    pub fn is_focused(&self) -> bool {
        self.presence.is_focused
    }

    /// Whether it is minimised or wholly covered.
    pub fn is_hidden(&self) -> bool {
        self.presence.is_hidden
    }

    /// Whether the game is to have no frames and no sound.
    pub(crate) fn holds_game(&self) -> bool {
        self.presence.is_suspended || (self.pauses_when_away && self.presence != Presence::HERE)
    }
}

/// # The system
impl Context {
    /// The player's language, as a BCP 47 tag such as `"pt-BR"`. With no window it is `"en"`, unless
    /// [`App::language`](crate::App::language) says otherwise. A replay has that of its recording.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// Has the player's browser or mail program open a link, once this frame is over. A replay opens nothing, and a
    /// browser allows it only just after a click or a key.
    ///
    /// # Errors
    /// [`Error::BadValue`](crate::Error::BadValue) unless it starts with `https://`, `http://` or `mailto:`, and has no spaces,
    /// quotes or control characters. Any other could start a program.
    #[cfg(feature = "links")]
    pub fn open_url(&mut self, url: &str) -> Result<(), crate::base::error::Error> {
        let starts_with =
            |scheme: &str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
        let cause = if !["https://", "http://", "mailto:"].into_iter().any(starts_with) {
            "it must start with https://, http:// or mailto:"
        } else if url.contains(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '"') {
            "spaces, quotes and control characters must be percent-encoded"
        } else {
            self.urls.push(url.into());
            return Ok(());
        };
        Err(crate::base::error::Error::bad_value(format!("the URL {url:?}"), cause))
    }
}
