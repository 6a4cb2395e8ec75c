//! Fitting the design size into a target.

use glam::{Affine2, Mat2, UVec2, Vec2};

use crate::base::geometry::Rect;
use crate::draw::Region;
use crate::scene::ScreenPlacement;

/// How the design size is fitted to a window of another shape. Its middle is always at the window's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// As large as fits, with black bars.
    #[default]
    Letterbox,
    /// Large enough to fill the window, so that some of it is cut off.
    Crop,
    /// As large as fits, with more of the world in place of the bars.
    Expand,
    /// Out of shape, to fill the window.
    Stretch,
    /// With a whole number of pixels to a point, and black bars. In a window that is too small, as `Letterbox`.
    Integer,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Viewport {
    /// The pixels that may be drawn on.
    pub region: Region,
    /// The pixel at the middle of the design size.
    pub center: Vec2,
    /// Pixels to a point.
    scale: Vec2,
    design: Vec2,
    pub pixel_art: bool,
}

impl Viewport {
    pub fn new(design: Vec2, target: UVec2, fit: Fit, pixel_art: bool) -> Self {
        let target = target.max(UVec2::ONE);
        let ratio = target.as_vec2() / design;
        let scale = match fit {
            Fit::Crop => Vec2::splat(ratio.max_element()),
            Fit::Stretch => ratio,
            Fit::Integer if ratio.min_element() >= 1.0 => Vec2::splat(ratio.min_element().floor()),
            _ => Vec2::splat(ratio.min_element()),
        };
        let has_bars = matches!(fit, Fit::Letterbox | Fit::Integer);
        let size = if has_bars { (design * scale).round().as_uvec2().clamp(UVec2::ONE, target) } else { target };
        let region = Region { corner: ((target - size) / 2).as_ivec2(), size };
        Self {
            region,
            center: region.center(),
            scale: if has_bars { size.as_vec2() / design } else { scale },
            design,
            pixel_art,
        }
    }

    /// One whose pixels are the points of the screen, with y turned down.
    pub fn in_points(design: Vec2) -> Self {
        Self {
            region: Region::default(),
            center: design * Vec2::new(0.5, -0.5),
            scale: Vec2::ONE,
            design,
            pixel_art: false,
        }
    }

    /// The same picture where a transition has it, to the nearest pixel, and cut off where this one ends.
    pub fn moved(&self, ScreenPlacement { shift, zoom }: ScreenPlacement) -> Self {
        let size = self.region.size.as_vec2();
        let center = self.center + (shift * size * Vec2::new(1.0, -1.0)).round();
        Self {
            region: self.region.within(Rect::centered(center, size * zoom)),
            center,
            scale: self.scale * zoom,
            ..*self
        }
    }

    pub fn design(&self) -> Vec2 {
        self.design
    }

    /// How many points show.
    pub fn visible(&self) -> Vec2 {
        let visible = self.region.size.as_vec2() / self.scale;
        Vec2::select((visible - self.design).abs().cmplt(self.design * 1e-6), self.design, visible)
    }

    /// From distances in points, y up, to distances in pixels, y down.
    pub fn matrix(&self) -> Mat2 {
        Mat2::from_diagonal(self.scale * Vec2::new(1.0, -1.0))
    }

    /// From points of the screen to pixels.
    pub fn to_pixels(self) -> Affine2 {
        Affine2 { matrix2: self.matrix(), translation: self.center - self.matrix() * self.design / 2.0 }
    }

    pub fn to_points(self, pixel: Vec2) -> Vec2 {
        (pixel - self.center) / self.scale * Vec2::new(1.0, -1.0) + self.design / 2.0
    }
}
