//! The rectangles that an image is cut into, and their pixels.

use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;

use crate::draw::{Instance, MAX_PATCH, PAGE_SIDE, Pixels, Region};

/// A rectangle of an image, and where it lies in the atlas.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    /// The top-left pixel of the image that it shows.
    pub source: UVec2,
    pub size: UVec2,
    /// The pixels around it that filtering may read: 1, or 0 if the shader has to keep inside it.
    pub border: u32,
    pub page: u32,
    /// The top-left pixel of the page that it takes, with its border.
    pub corner: UVec2,
}

impl Patch {
    /// The patches of an image, not yet on any page.
    pub(super) fn cut(image: &Pixels) -> Vec<Self> {
        let size = image.size();
        if image.is_borderless() {
            return vec![Self { size, ..Self::default() }];
        }
        let mut patches = Vec::new();
        for (source, cell) in cells(size, MAX_PATCH) {
            // A thin strip across a page, and another down one, could not share it.
            let is_strip = size.min_element() > MAX_PATCH && cell.min_element() < PAGE_SIDE / 4;
            let longest = if is_strip { PAGE_SIDE / 2 - 2 } else { MAX_PATCH };
            let patch = |(at, size)| Self { source: source + at, size, border: 1, ..Self::default() };
            patches.extend(cells(cell, longest).map(patch));
        }
        patches
    }

    pub fn bordered_size(&self) -> UVec2 {
        self.size + 2 * self.border
    }

    /// For [`Instance::page`].
    pub fn page_bits(&self) -> u32 {
        self.page | if self.border == 0 { Instance::CLAMPED } else { 0 }
    }

    /// The area between two points of the patch, for [`Instance::area`].
    pub fn fine_area(&self, from: Vec2, to: Vec2) -> [u16; 4] {
        let corner = (self.corner + self.border).as_vec2();
        let [from, to] = [from, to].map(|point| ((corner + point) * 32.0 + 0.5).as_u16vec2());
        [from.x, from.y, to.x, to.y]
    }

    /// The rectangle of the image that it shows, with the pixel of its page at which that starts.
    pub fn inside(&self) -> (Region, UVec2) {
        (Region { corner: self.source.as_ivec2(), size: self.size }, self.corner + self.border)
    }

    /// The same for that and for the eight pieces of its border, in an image of some size.
    pub fn with_border(&self, image: UVec2) -> impl Iterator<Item = (Region, UVec2)> {
        let last = image - 1;
        // For the border before, the inside, and the border after: where it is from, how large it is, and where it goes.
        let from = [self.source.saturating_sub(UVec2::ONE), self.source, (self.source + self.size).min(last)];
        let size = [UVec2::ONE, self.size, UVec2::ONE];
        let to = [self.corner, self.corner + 1, self.corner + 1 + self.size];
        (0..9).map(move |piece| {
            let pick = |of: [UVec2; 3]| UVec2::new(of[piece % 3].x, of[piece / 3].y);
            (Region { corner: pick(from).as_ivec2(), size: pick(size) }, pick(to))
        })
    }

    /// The patch's pixels with their border: the image's own neighbours where it goes on, else its edge repeated.
    pub(super) fn pixels<'a>(&self, image: &'a RgbaImage, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        if self.border == 0 {
            return image;
        }
        let size = self.size.as_ivec2();
        let last = UVec2::from(image.dimensions()).as_ivec2() - 1;
        let offset = |x: i32, y: i32| {
            let at = (self.source.as_ivec2() + IVec2::new(x, y)).clamp(IVec2::ZERO, last);
            4 * (at.y as usize * image.width() as usize + at.x as usize)
        };
        buffer.clear();
        for y in -1..=size.y {
            for (x, length) in [(-1, 1), (0, size.x as usize), (size.x, 1)] {
                buffer.extend_from_slice(&image.as_raw()[offset(x, y)..][..4 * length]);
            }
        }
        buffer
    }
}

/// The corner and size of each cell of a grid over an area, row by row.
fn cells(area: UVec2, side: u32) -> impl Iterator<Item = (UVec2, UVec2)> {
    let starts = move |length: u32| (0..length).step_by(side as usize);
    let corners = starts(area.y).flat_map(move |y| starts(area.x).map(move |x| UVec2::new(x, y)));
    corners.map(move |corner| (corner, (area - corner).min(UVec2::splat(side))))
}
