//! A picture in memory.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::rc::Rc;

use glam::{UVec2, Vec2, Vec4};
use image::RgbaImage;
use image::imageops::{FilterType, replace, resize};

use super::halving::{Half, framed};
use super::simd::{is_shrunk, shrunk_below};
use super::vector::{Redraw, Vector};
use super::{CanvasState, MAX_PATCH, PAGE_SIDE};
use crate::base::error::Error;

/// The longest side of an image, in pixels.
pub(crate) const MAX_IMAGE_SIDE: u32 = 32_768;
/// The most pixels in an image, or in all the frames of an atlas: 16,384 squared, which is 1 GiB.
pub(crate) const MAX_PIXELS: u64 = 1 << 28;

/// A picture that sprites can show. A clone shares the pixels, and they are freed with the last one.
///
/// Load one with [`Assets::image`](crate::Assets::image). It goes to the GPU when it is first drawn.
#[derive(Clone)]
pub struct Image {
    pub(crate) pixels: Rc<Pixels>,
}

pub(crate) struct Pixels {
    /// Premultiplied, top row first. A canvas's is clear, and only gives its size.
    pub rgba: image::RgbaImage,
    /// The size of the picture, and where in it `rgba` starts. The rest, if there is any, is clear.
    pub full: Vec2,
    pub offset: Vec2,
    /// Pixels to a point: 2 for `@2x` art.
    pub density: f32,
    /// The point that its file says it stands on, as an anchor.
    pivot: Option<Vec2>,
    /// Where the atlas that last drew this keeps its entry. A hint only: the atlas checks it.
    pub(super) entry: Cell<u32>,
    half: OnceCell<Rc<Pixels>>,
    untrimmed: OnceCell<Rc<Pixels>>,
    bordered: OnceCell<Rc<Pixels>>,
    /// Whether it is some other's [`bordered`](Self::bordered).
    keeps_border: bool,
    checksum: OnceCell<u32>,
    /// What the file holds now, if it has been loaded again.
    successor: RefCell<Option<Rc<Pixels>>>,
    /// Its normal map, of the same size and trim, and with the same alpha.
    pub normals: Option<Rc<Pixels>>,
    pub canvas: Option<Box<CanvasState>>,
    pub vector: Option<Box<Vector<Rc<Pixels>>>>,
}

impl Image {
    /// An image from red, green, blue and straight alpha bytes, top row first, at one pixel to a point.
    ///
    /// # Errors
    /// If a side is 0 or above 32,768, there are more than 268,435,456 pixels, or there are not `4 * width * height`
    /// bytes.
    pub fn from_rgba(width: u32, height: u32, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let refuse = |cause: String| Error::bad_value(format!("image of {width}x{height}"), cause);
        if ![width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)) {
            return Err(refuse(format!("each side must be from 1 to {MAX_IMAGE_SIDE}")));
        }
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(refuse(format!("it must have at most {MAX_PIXELS} pixels")));
        }
        let (found, expected) = (bytes.len() as u64, 4 * u64::from(width) * u64::from(height));
        let rgba = image::RgbaImage::from_raw(width, height, bytes).filter(|_| found == expected);
        let rgba = rgba.ok_or_else(|| refuse(format!("needs {expected} bytes, but has {found}")))?;
        Ok(ImageData::from_straight(rgba, 1.0).into_image())
    }

    /// The point that its file says it stands on, as an anchor.
    #[inline]
    pub(crate) fn pivot(&self) -> Option<Vec2> {
        self.pixels.successor.borrow().as_ref().unwrap_or(&self.pixels).pivot
    }

    /// Width and height in points.
    #[inline]
    pub fn size(&self) -> Vec2 {
        let successor = self.pixels.successor.borrow();
        let pixels = successor.as_ref().unwrap_or(&self.pixels);
        pixels.full / pixels.density
    }

    /// Its pixels with straight alpha, for the system to show: so many to a point, or its own if that is infinite, but with no side
    /// longer than some limit.
    pub(crate) fn resampled(&self, density: f32, longest: f32) -> RgbaImage {
        let current = self.current();
        let whole = current.untrimmed();
        let wanted = if density.is_finite() { self.size() * density } else { whole.full };
        let size = (wanted * (longest / wanted.max_element()).min(1.0)).round().as_uvec2().max(UVec2::ONE);
        let is_whole_multiple = size % whole.size().max(UVec2::ONE) == UVec2::ZERO;
        let filter = if is_whole_multiple { FilterType::Nearest } else { FilterType::Triangle };
        let mut rgba = resize(&whole.rgba, size.x, size.y, filter);
        rgba.pixels_mut().for_each(|pixel| pixel.0 = straight(pixel.0));
        rgba
    }

    /// What it shows now.
    pub(super) fn current(&self) -> Rc<Pixels> {
        self.pixels.successor().unwrap_or_else(|| self.pixels.clone())
    }

    pub(crate) fn of_canvas(size: UVec2, density: f32, state: CanvasState) -> Self {
        let blank = Pixels::new(RgbaImage::new(size.x, size.y), density);
        Self { pixels: Rc::new(Pixels { keeps_border: true, canvas: Some(Box::new(state)), ..blank }) }
    }

    /// Makes every handle of this image show another.
    pub(crate) fn replace_with(&self, other: Self) {
        // The atlas no longer knows the image by its hint, so drawing takes the path that looks for a successor.
        self.pixels.entry.set(u32::MAX);
        self.pixels.successor.replace(Some(other.pixels));
    }

    /// Of its pixels, for the scene's hash.
    pub(crate) fn checksum(&self) -> u32 {
        if self.pixels.canvas.is_some() {
            return 0;
        }
        *self.pixels.checksum.get_or_init(|| crc32fast::hash(&self.pixels.rgba))
    }

    pub(crate) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.pixels) > 1
    }
}

/// What an [`Image`] is made from. It may go between threads. The fields are those of [`Pixels`].
pub(crate) struct ImageData {
    rgba: RgbaImage,
    full: Vec2,
    offset: Vec2,
    density: f32,
    pub pivot: Option<Vec2>,
    halves: Vec<Half>,
    /// With its halves.
    normals: Option<(RgbaImage, Vec<Half>)>,
    redraw: Option<Redraw>,
}

impl ImageData {
    pub fn from_straight(mut rgba: RgbaImage, density: f32) -> Self {
        premultiply(&mut rgba);
        Self::from_premultiplied(rgba, density)
    }

    pub fn from_premultiplied(rgba: RgbaImage, density: f32) -> Self {
        Self::new(UVec2::from(rgba.dimensions()).as_vec2(), Vec2::ZERO, rgba, density)
    }

    fn new(full: Vec2, offset: Vec2, rgba: RgbaImage, density: f32) -> Self {
        let halves = Half::series(&rgba, full, offset);
        Self { rgba, full, offset, density, pivot: None, halves, normals: None, redraw: None }
    }

    /// A premultiplied picture of which only a part is kept. Each side that was cut gets a clear pixel back, for filtering to fade
    /// into as it would in the whole picture.
    pub fn trimmed(rgba: RgbaImage, offset: Vec2, full: Vec2, density: f32) -> Self {
        let size = UVec2::from(rgba.dimensions());
        let (before, after) =
            (UVec2::from(offset.cmpgt(Vec2::ZERO)), UVec2::from((offset + size.as_vec2()).cmplt(full)));
        let rgba = if before + after == UVec2::ZERO && size.min_element() > 0 {
            rgba
        } else {
            framed(&rgba, before, before + size + after)
        };
        Self::new(full, offset - before.as_vec2(), rgba, density)
    }

    /// A part of a picture, given in pixels of the untrimmed whole.
    pub(super) fn part_of(pixels: &Pixels, corner: UVec2, size: UVec2) -> Self {
        let cut = |pixels: &Pixels| {
            let mut rgba = RgbaImage::new(size.x, size.y);
            let at = (pixels.offset - corner.as_vec2()).as_i64vec2();
            replace(&mut rgba, &pixels.rgba, at.x, at.y);
            rgba
        };
        let part = Self::from_premultiplied(cut(pixels), pixels.density);
        match &pixels.normals {
            Some(normals) => part.with_own_normals(cut(normals)),
            None => part,
        }
    }

    pub(super) fn copy_of(pixels: &Pixels) -> Self {
        let Pixels { full, offset, density, pivot, .. } = *pixels;
        Self { pivot, ..Self::new(full, offset, pixels.rgba.clone(), density) }
    }

    /// Takes its normals from a picture of the same untrimmed size. Where that is clear, they are flat.
    pub fn with_normals(self, map: &Self) -> Self {
        let shift = (self.offset - map.offset).as_ivec2();
        let normal = |x: u32, y: u32| {
            let found = map.rgba.get_pixel_checked(x.wrapping_add_signed(shift.x), y.wrapping_add_signed(shift.y));
            let [r, g, b, _] =
                found.filter(|pixel| pixel[3] > 0).map_or([128, 128, 255, 255], |pixel| straight(pixel.0));
            image::Rgba([r, g, b, self.rgba[(x, y)][3]])
        };
        let mut normals = RgbaImage::from_fn(self.rgba.width(), self.rgba.height(), normal);
        premultiply(&mut normals);
        self.with_own_normals(normals)
    }

    fn with_own_normals(self, normals: RgbaImage) -> Self {
        let halves = Half::series(&normals, self.full, self.offset);
        Self { normals: Some((normals, halves)), ..self }
    }

    #[cfg_attr(not(feature = "svg"), allow(dead_code))]
    pub fn redrawn_by(self, redraw: Redraw) -> Self {
        Self { redraw: Some(redraw), ..self }
    }

    pub fn into_image(self) -> Image {
        let Self { rgba, full, offset, density, pivot, halves, normals, redraw } = self;
        let vector = redraw.map(|redraw| Box::new(Vector::new(redraw)));
        let pixels = |rgba, halves| Pixels { full, offset, ..Pixels::new(rgba, density) }.with_halves(halves);
        let normals = normals.map(|(rgba, halves)| Rc::new(pixels(rgba, halves)));
        Image { pixels: Rc::new(Pixels { pivot, normals, vector, ..pixels(rgba, halves) }) }
    }
}

pub(crate) fn premultiply(rgba: &mut RgbaImage) {
    for pixel in rgba.pixels_mut() {
        let alpha = u16::from(pixel[3]);
        for channel in &mut pixel.0[..3] {
            *channel = ((u16::from(*channel) * alpha + 127) / 255) as u8;
        }
    }
}

/// Undoes [`premultiply`], as far as rounding allows.
pub(crate) fn straight([r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    let restore =
        |level: u8| ((u32::from(level) * 255 + u32::from(alpha / 2)) / u32::from(alpha.max(1))).min(255) as u8;
    [restore(r), restore(g), restore(b), alpha]
}

impl Pixels {
    pub fn new(rgba: RgbaImage, density: f32) -> Self {
        Self {
            full: UVec2::from(rgba.dimensions()).as_vec2(),
            rgba,
            offset: Vec2::ZERO,
            density,
            pivot: None,
            entry: Cell::new(u32::MAX),
            half: OnceCell::new(),
            untrimmed: OnceCell::new(),
            bordered: OnceCell::new(),
            keeps_border: false,
            checksum: OnceCell::new(),
            successor: RefCell::new(None),
            normals: None,
            canvas: None,
            vector: None,
        }
    }

    #[inline]
    pub fn size(&self) -> UVec2 {
        self.rgba.dimensions().into()
    }

    pub(super) fn is_trimmed(&self) -> bool {
        self.full != self.size().as_vec2() || self.offset != Vec2::ZERO
    }

    /// Whether it is packed with no border, since with one, fewer of its size would fit on a page. That is so for large
    /// art whose sides are powers of two: a border would leave room for one of 1024x1024 in place of four.
    pub(super) fn is_borderless(&self) -> bool {
        let size = self.size();
        let loses_room = |side: u32| side >= PAGE_SIDE / 4 && PAGE_SIDE / side > PAGE_SIDE / (side + 2);
        let is_large = size.min_element() >= 64 && size.max_element() <= PAGE_SIDE;
        is_large && (loses_room(size.x) || loses_room(size.y)) && !self.keeps_border
    }

    /// The same picture with a border in the atlas, so that any part of it can be drawn.
    pub fn bordered(self: &Rc<Self>) -> &Rc<Self> {
        if !self.is_borderless() {
            return self;
        }
        self.bordered.get_or_init(|| {
            let copy = Self::new(self.rgba.clone(), self.density);
            Rc::new(Self { full: self.full, offset: self.offset, keeps_border: true, ..copy })
        })
    }

    /// Whether it is a canvas that takes more than one patch. A shader can be given only one.
    pub fn is_canvas_in_pieces(&self) -> bool {
        self.canvas.is_some() && self.size().max_element() > MAX_PATCH
    }

    #[inline]
    pub fn successor(&self) -> Option<Rc<Self>> {
        self.successor.borrow().clone()
    }

    /// The same picture at half the resolution. That of a game's image has been made already, unless it is tiny.
    #[inline]
    pub fn half(&self) -> &Rc<Self> {
        self.half
            .get_or_init(|| Rc::new(Self::of_half(Half::of(&self.rgba, self.full, self.offset), self.density / 2.0)))
    }

    /// The picture at the lowest resolution that still has a pixel for each of those along a top and a left edge.
    #[inline]
    pub(super) fn reduced(self: &Rc<Self>, filter: Filter, edges: Vec4) -> &Rc<Self> {
        let mut pixels = self;
        while filter != Filter::Nearest
            && pixels.canvas.is_none()
            && pixels.full.max_element() > 1.0
            && is_shrunk(shrunk_below(pixels.full), edges)
        {
            pixels = pixels.half();
        }
        pixels
    }

    fn of_half(Half { rgba, full, offset }: Half, density: f32) -> Self {
        Self { full, offset, ..Self::new(rgba, density) }
    }

    /// Takes its half, the half of that, and so on.
    fn with_halves(self, halves: Vec<Half>) -> Self {
        let mut last = &self;
        for half in halves {
            last = last.half.get_or_init(|| Rc::new(Self::of_half(half, last.density / 2.0)));
        }
        self
    }

    /// The same picture with nothing trimmed, and small enough for one page, so that any triangle of it can be drawn.
    pub fn untrimmed(self: &Rc<Self>) -> &Rc<Self> {
        if self.full.max_element() > MAX_PATCH as f32 && self.canvas.is_none() {
            self.half().untrimmed()
        } else if self.is_trimmed() {
            self.untrimmed.get_or_init(|| {
                let mut rgba = RgbaImage::new(self.full.x.max(1.0) as u32, self.full.y.max(1.0) as u32);
                replace(&mut rgba, &self.rgba, self.offset.x as i64, self.offset.y as i64);
                Rc::new(Self::new(rgba, self.density))
            })
        } else {
            self
        }
    }
}

/// Two handles are equal when they share their pixels.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.pixels, &other.pixels)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.pixels.size();
        write!(f, "Image({}x{})", size.x, size.y)
    }
}

/// How a picture is resampled when its pixels do not fall on the screen's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly, for painted art. A picture drawn at under half its resolution comes from a reduced copy, so that
    /// it does not shimmer.
    #[default]
    Linear,
    /// With hard edges, for pixel art.
    Nearest,
    /// As `Linear`, even while [`Display::pixel_art`](crate::Display::pixel_art) gives all else hard edges.
    Smooth,
}

/// A picture at the lowest resolution that has a pixel for each of those along two edges, if it can be redrawn.
pub(super) fn sharpened(pixels: &Rc<Pixels>, across: Vec2, down: Vec2) -> &Rc<Pixels> {
    let Some(vector) = &pixels.vector else { return pixels };
    let magnification = (Vec2::new(across.length(), down.length()) / pixels.full).max_element();
    let wrap = |rgba, times| Rc::new(Pixels::new(rgba, pixels.density * times));
    vector.copy(pixels.size(), magnification, wrap).unwrap_or(pixels)
}
