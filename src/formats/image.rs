//! Image files.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::Parsed;
use crate::draw::{MAX_IMAGE_SIDE as MAX_SIDE, MAX_PIXELS};

/// Decodes a file, whose kind is told by its content, to upright pixels with straight alpha.
pub fn decode(bytes: &[u8]) -> Parsed<RgbaImage> {
    super::refuse_stand_ins(bytes)?;
    let format = image::guess_format(bytes).map_err(|_| "it is not a PNG, JPEG or WebP image")?;
    let kind = format!("{format:?}").to_uppercase();
    match format {
        ImageFormat::Jpeg if !jpeg_is_complete(bytes) => return Err("damaged JPEG image: it is cut short".into()),
        _ if format.reading_enabled() => {}
        ImageFormat::Jpeg | ImageFormat::WebP => {
            return Err(format!("it is a {kind} image, which needs multiplane's feature `{}`", kind.to_lowercase()));
        }
        _ => return Err(format!("it is a {kind} image, but only PNG, JPEG and WebP are supported")),
    }
    let damaged = |error: image::ImageError| format!("damaged {kind} image: {error}");
    let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
    limits.max_alloc = Some(8 * MAX_PIXELS);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions())?;
    let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn check_size((width, height): (u32, u32)) -> Parsed<()> {
    if width.min(height) == 0 || width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(format!("the image is {width}x{height}; the limits are {MAX_SIDE} a side and {MAX_PIXELS} pixels"));
    }
    Ok(())
}

/// The decoder fills in whatever is missing, so a half-written file would load. A thumbnail has an end marker of its
/// own, so the search starts at the first scan of the picture itself.
fn jpeg_is_complete(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && marker != 0xda
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

/// The TIFF files that Particle Designer embeds.
#[cfg(feature = "particles")]
pub(super) fn decode_tiff(bytes: &[u8]) -> Parsed<RgbaImage> {
    use tiff::ColorType::{Gray, GrayA, Multiband, RGB, RGBA};
    use tiff::decoder::{Decoder, DecodingResult};

    let damaged = |error: tiff::TiffError| format!("damaged TIFF image: {error}");
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    check_size((width, height))?;
    let channels = match decoder.colortype().map_err(damaged)? {
        Gray(8 | 16) => 1,
        GrayA(8 | 16) | Multiband { bit_depth: 8 | 16, num_samples: 2 } => 2,
        RGB(8 | 16) => 3,
        RGBA(8 | 16) => 4,
        other => return Err(format!("a TIFF image in {other:?} is not supported")),
    };
    let premultiplied = decoder.get_tag_u16_vec(tiff::tags::Tag::ExtraSamples).is_ok_and(|extra| extra == [1]);
    let samples = match decoder.read_image().map_err(damaged)? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err("a TIFF image of signed or floating-point samples is not supported".into()),
    };
    let pixels = samples.chunks_exact(channels).flat_map(|pixel| {
        let alpha = if channels % 2 == 0 { pixel[channels - 1] } else { 255 };
        let [r, g, b] = if channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] }.map(|value| {
            if premultiplied { (u32::from(value) * 255 / u32::from(alpha.max(1))).min(255) as u8 } else { value }
        });
        [r, g, b, alpha]
    });
    let image = RgbaImage::from_raw(width, height, pixels.collect());
    image.ok_or_else(|| "damaged TIFF image: it has too few pixels".into())
}
