//! A picture at half the resolution.
//!
//! Each such copy is an image of its own, so it is padded in the atlas like any other, where a mipmap of a whole page would
//! mix neighbours.

use glam::{UVec2, Vec2, Vec4};
use image::RgbaImage;

/// A picture with more pixels than this is halved as it is made, and not by the frame that first wants that.
const MOST_PIXELS_IN_A_FRAME: u64 = 256;

/// The pixels that are kept of a picture, the size of the whole, and where in that they start.
pub(super) struct Half {
    pub rgba: RgbaImage,
    pub full: Vec2,
    pub offset: Vec2,
}

impl Half {
    pub fn of(rgba: &RgbaImage, full: Vec2, offset: Vec2) -> Self {
        let size = UVec2::from(rgba.dimensions());
        if full == size.as_vec2() && offset == Vec2::ZERO {
            let rgba = halve(rgba);
            return Self { full: UVec2::from(rgba.dimensions()).as_vec2(), rgba, offset };
        }
        // The filter needs room to spread into, and the same pairs of pixels as in the whole picture.
        let before = (offset.floor().rem_euclid(Vec2::splat(2.0)) + 2.0).min(offset.floor()).as_uvec2();
        let after = (full - offset - size.as_vec2()).min(Vec2::splat(3.0)).as_uvec2();
        let rgba = halve(&framed(rgba, before, (before + size + after + 1) / 2 * 2));
        Self { rgba, full: full / 2.0, offset: (offset - before.as_vec2()) / 2.0 }
    }

    /// The half of a picture, the half of that, and so on while they are large.
    pub fn series(rgba: &RgbaImage, full: Vec2, offset: Vec2) -> Vec<Self> {
        let next = |rgba: &RgbaImage, full, offset| {
            let pixels = UVec2::from(rgba.dimensions()).as_u64vec2().element_product();
            (pixels > MOST_PIXELS_IN_A_FRAME).then(|| Self::of(rgba, full, offset))
        };
        std::iter::successors(next(rgba, full, offset), |last| next(&last.rgba, last.full, last.offset)).collect()
    }
}

/// A picture at some place on a clear one.
pub(super) fn framed(rgba: &RgbaImage, at: UVec2, size: UVec2) -> RgbaImage {
    let mut frame = RgbaImage::new(size.x.max(1), size.y.max(1));
    image::imageops::replace(&mut frame, rgba, at.x.into(), at.y.into());
    frame
}

/// The four pixels of a line that one pixel of its half is made from, and their weights.
struct Taps {
    places: [usize; 4],
    weights: [f32; 4],
}

/// A triangle filter, which reaches as far each way as the new pixels are apart.
fn taps(length: u32) -> impl Iterator<Item = Taps> {
    let ratio = length as f32 / length.div_ceil(2) as f32;
    (0..length.div_ceil(2)).map(move |at| {
        let middle = (at as f32 + 0.5) * ratio - 0.5;
        let places = [-1.0, 0.0, 1.0, 2.0].map(|step| middle.floor() + step);
        let is_inside = |place: f32| (0.0..length as f32).contains(&place);
        let weights = places.map(|place| (1.0 - (place - middle).abs() / ratio).max(0.0) * f32::from(is_inside(place)));
        Taps {
            places: places.map(|place| (place as usize).min(length as usize - 1)),
            weights: weights.map(|weight| weight / weights.iter().sum::<f32>()),
        }
    })
}

/// What `imageops::resize` gives with `FilterType::Triangle`, in a tenth of the time and with no copy of the whole in floats.
fn halve(rgba: &RgbaImage) -> RgbaImage {
    let (width, height) = rgba.dimensions();
    let mut half = RgbaImage::new(width.div_ceil(2), height.div_ceil(2));
    let columns: Vec<Taps> = taps(width).collect();
    let mut line = vec![0.0; 4 * width as usize];
    for (Taps { places, weights }, row) in taps(height).zip(half.chunks_exact_mut(4 * columns.len())) {
        let [a, b, c, d] = places.map(|place| &rgba.as_raw()[place * line.len()..][..line.len()]);
        for (at, level) in line.iter_mut().enumerate() {
            *level = f32::from(a[at]) * weights[0]
                + f32::from(b[at]) * weights[1]
                + f32::from(c[at]) * weights[2]
                + f32::from(d[at]) * weights[3];
        }
        let pixels = line.as_chunks::<4>().0;
        for (Taps { places, weights }, pixel) in columns.iter().zip(row.as_chunks_mut::<4>().0) {
            let tap = |at: usize| Vec4::from(pixels[places[at]]) * weights[at];
            let color = tap(0) + tap(1) + tap(2) + tap(3) + 0.5;
            *pixel = [color.x as u8, color.y as u8, color.z as u8, color.w as u8];
        }
    }
    half
}

#[cfg(test)]
mod tests {
    use image::imageops::{FilterType, resize};

    use super::*;
    use crate::base::random::Random;

    #[test]
    fn agrees_with_the_image_crate() {
        let mut random = Random::new(1);
        for (width, height) in [(1, 2), (2, 1), (3, 3), (16, 16), (17, 40), (101, 7), (1, 33)] {
            let rgba = RgbaImage::from_fn(width, height, |_, _| image::Rgba((random.bits() as u32).to_le_bytes()));
            let expected = resize(&rgba, width.div_ceil(2), height.div_ceil(2), FilterType::Triangle);
            let half = halve(&rgba);
            assert_eq!(half.dimensions(), expected.dimensions());
            assert!(half.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{width}x{height}");
        }
    }
}
