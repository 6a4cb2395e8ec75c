//! How a game is shown.

use glam::{UVec2, Vec2};

use crate::base::geometry::Rect;
use crate::view::{Fit, Viewport};

/// How the design size is shown. The fields may be changed at any time, as from an options screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Display {
    /// What happens when the window has another shape.
    pub fit: Fit,
    /// Whether the window covers its monitor. A browser allows that only just after a key press or a click. It is changed
    /// back if the system refuses, or the player leaves by the system's own way; but for X11, which does not tell.
    pub fullscreen: bool,
    /// Draws every picture with hard pixels, and puts every node, the camera and the planes on whole pixels of the
    /// window, in such a way that nothing jitters. A picture with [`Filter::Smooth`](crate::Filter::Smooth) stays smooth,
    /// as do light and effects unless their own filter is `Nearest`.
    pub pixel_art: bool,
    pub(crate) pixels: UVec2,
    /// As [`Event::Insets`](crate::input::Event::Insets) has them.
    pub(crate) insets: [u32; 4],
    #[cfg(feature = "internals")]
    pub(crate) faults: Faults,
}

/// What a test wants to go wrong with the window.
#[cfg(feature = "internals")]
#[derive(Clone, Debug, Default)]
pub struct Faults {
    /// Once, before the next picture. So many tries at another then fail.
    pub loses_device: Option<u32>,
    /// Once, before the next picture.
    pub loses_surface: bool,
    /// As a minimised one has on Windows.
    pub has_no_size: bool,
}

impl Display {
    pub(crate) fn new() -> Self {
        Self {
            fit: Fit::Letterbox,
            fullscreen: false,
            pixel_art: false,
            pixels: UVec2::ONE,
            insets: [0; 4],
            #[cfg(feature = "internals")]
            faults: Faults::default(),
        }
    }

    /// The size of the window, in physical pixels.
    pub fn pixels(&self) -> UVec2 {
        self.pixels
    }

    /// In points of the screen, unless all of the window is safe.
    pub(crate) fn safe_area(&self, design: Vec2) -> Option<Rect> {
        let [left, top, right, bottom] = Some(self.insets).filter(|&insets| insets != [0; 4])?.map(|it| it as f32);
        let (viewport, corner) = (self.viewport(design, self.pixels), Vec2::new(left, top));
        let opposite = (self.pixels.as_vec2() - Vec2::new(right, bottom)).max(corner);
        Some(Rect::new(viewport.to_points(corner), viewport.to_points(opposite)))
    }

    pub(crate) fn viewport(&self, design: Vec2, target: UVec2) -> Viewport {
        Viewport::new(design, target, self.fit, self.pixel_art)
    }
}
