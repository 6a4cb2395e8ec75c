//! The look that widgets share.

use glam::Vec2;

use super::Skin;
use crate::base::color::Color;
use crate::scene::visual::Font;

/// What all [`Widget`](crate::Widget)s, text fields, scroll bars and tooltips look like. Changes show at once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theme {
    /// Of the text.
    pub font: Font,
    /// In points. Default 18.
    pub font_size: f32,
    /// Of a widget that has no size of its own. Default 220x40.
    pub size: Vec2,
    /// Of the background's corners. Default 8.
    pub radius: f32,
    /// The colour of the text and the knobs.
    pub text: Color,
    /// The colour of the background.
    pub fill: Color,
    /// The colour of the outline that shows the focus, and of a toggle that is on.
    pub accent: Color,
    /// Pictures in the place of the background, for each widget that has no skin or picture of its own. Default `None`.
    pub skin: Option<Skin>,
    /// When the focus shows. Default [`FocusRing::Always`].
    pub focus_ring: FocusRing,
}

/// When the outline that shows the focus is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FocusRing {
    /// From the start.
    #[default]
    Always,
    /// From when the player uses a key or a gamepad on the interface, until they next use a pointer. The key that brings
    /// it up does nothing else. Meanwhile a widget lights up under the mouse.
    AfterKey,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            font: Font::default(),
            font_size: 18.0,
            size: Vec2::new(220.0, 40.0),
            radius: 8.0,
            text: Color::hex(0xfff3d6),
            fill: Color::hex(0x2b1b24).with_alpha(0.9),
            accent: Color::hex(0xffc933),
            skin: None,
            focus_ring: FocusRing::Always,
        }
    }
}

impl Theme {
    pub(in crate::ui) fn line_height(&self) -> f32 {
        self.font.reach(self.font_size).into_iter().sum()
    }

    /// Between the edges of a widget and text that starts at its side.
    pub(in crate::ui) fn padding(&self) -> Vec2 {
        Vec2::new(0.35 * self.size.y, (self.size.y - self.line_height()).max(0.0) / 2.0)
    }
}
