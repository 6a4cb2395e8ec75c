//! How a game is shown.

use glam::{UVec2, Vec2};

use crate::view::{Fit, Viewport};

/// How the design size is shown. The fields may be changed at any time, as from an options screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Display {
    /// What happens when the window has another shape.
    pub fit: Fit,
    /// Whether the window covers its monitor. A browser allows that only just after a key press or a click.
    pub fullscreen: bool,
    /// Draws every picture with hard pixels, and puts every node, the camera and the planes on whole pixels of the
    /// window, in such a way that nothing jitters. A picture with [`Filter::Smooth`](crate::Filter::Smooth) stays smooth,
    /// as do light and effects unless their own filter is `Nearest`.
    pub pixel_art: bool,
    pub(crate) pixels: UVec2,
    #[cfg(feature = "internals")]
    pub(crate) loses_device: bool,
}

impl Display {
    pub(crate) fn new() -> Self {
        Self {
            fit: Fit::Letterbox,
            fullscreen: false,
            pixel_art: false,
            pixels: UVec2::ONE,
            #[cfg(feature = "internals")]
            loses_device: false,
        }
    }

    /// The size of the window, in physical pixels.
    pub fn pixels(&self) -> UVec2 {
        self.pixels
    }

    pub(crate) fn viewport(&self, design: Vec2, target: UVec2) -> Viewport {
        Viewport::new(design, target, self.fit, self.pixel_art)
    }
}
