//! Image files.

use std::io::Cursor;

use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::{Parsed, needs_feature};
use crate::draw::{MAX_IMAGE_SIDE as MAX_SIDE, MAX_PIXELS};

/// What a file is, by its content.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Raster(ImageFormat),
    Aseprite,
    Svg,
}

const SUPPORTED: &str = "PNG, JPEG, WebP, GIF, BMP, TGA, SVG or Aseprite";

pub fn kind(bytes: &[u8]) -> Option<Kind> {
    let is_svg = || {
        let start = super::text(&bytes[..bytes.len().min(1 << 16)]);
        start.trim_start().starts_with('<') && start.contains("<svg")
    };
    match image::guess_format(bytes) {
        _ if bytes.get(4..6) == Some(&[0xe0, 0xa5]) => Some(Kind::Aseprite),
        Ok(format) => Some(Kind::Raster(format)),
        Err(_) => is_svg().then_some(Kind::Svg),
    }
}

/// Decodes a file to upright pixels with straight alpha. Of an animation, that is the first frame.
pub fn decode(bytes: &[u8]) -> Parsed<RgbaImage> {
    decode_named(bytes, "")
}

/// The same for a TGA file too, which has nothing but its name to be told by.
pub fn decode_named(bytes: &[u8], name: &str) -> Parsed<RgbaImage> {
    super::refuse_stand_ins(bytes)?;
    let is_tga = ImageFormat::from_path(name).is_ok_and(|format| format == ImageFormat::Tga);
    match kind(bytes).or(is_tga.then_some(Kind::Raster(ImageFormat::Tga))) {
        Some(Kind::Raster(format)) => decode_raster(bytes, format),
        Some(Kind::Aseprite) => decode_aseprite(bytes),
        Some(Kind::Svg) => decode_svg(bytes),
        None => Err(format!("it is not a {SUPPORTED} image")),
    }
}

#[cfg(feature = "aseprite")]
fn decode_aseprite(bytes: &[u8]) -> Parsed<RgbaImage> {
    let sprite = super::aseprite::parse(bytes)?;
    sprite.check_work(&sprite.frames[..1])?;
    let (picture, mut canvas) = (sprite.flatten(&sprite.frames[0])?, RgbaImage::new(sprite.size.x, sprite.size.y));
    image::imageops::replace(&mut canvas, &picture.rgba, picture.corner.x.into(), picture.corner.y.into());
    Ok(canvas)
}

#[cfg(not(feature = "aseprite"))]
fn decode_aseprite(_: &[u8]) -> Parsed<RgbaImage> {
    Err(needs_feature("an Aseprite file", "aseprite"))
}

#[cfg(feature = "svg")]
fn decode_svg(bytes: &[u8]) -> Parsed<RgbaImage> {
    let drawing = super::svg::parse(bytes)?;
    let mut rgba = drawing.draw(drawing.size);
    rgba.pixels_mut().for_each(|pixel| pixel.0 = crate::draw::straight(pixel.0));
    Ok(rgba)
}

#[cfg(not(feature = "svg"))]
fn decode_svg(_: &[u8]) -> Parsed<RgbaImage> {
    Err(needs_feature("an SVG image", "svg"))
}

/// Each is the whole picture, with its seconds.
pub fn gif_frames(bytes: &[u8]) -> Parsed<impl Iterator<Item = Parsed<(RgbaImage, f32)>>> {
    let damaged = |error: &dyn std::fmt::Display| format!("damaged GIF image: {error}");
    let mut decoder = image::codecs::gif::GifDecoder::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let (width, height) = decoder.dimensions();
    check_size((width, height))?;
    decoder.set_limits(limits()).map_err(|error| damaged(&error))?;

    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let (mut listed, mut count) = (options.read_info(bytes).map_err(|error| damaged(&error))?, 0);
    // Browsers play the frames before a missing or stray last byte. A frame that is cut short fails when it is decoded.
    while let Some(frame) = listed.next_frame_info().transpose() {
        match frame {
            Ok(_) => count += 1,
            Err(error) if count == 0 => return Err(damaged(&error)),
            Err(_) => break,
        }
    }
    if count == 0 || count * u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(format!(
            "it has {count} frames of {width}x{height}, but must have from 1 to {MAX_PIXELS} pixels in all"
        ));
    }
    Ok(decoder.into_frames().take(count as usize).map(move |frame| {
        let frame = frame.map_err(|error| damaged(&error))?;
        let seconds = std::time::Duration::from(frame.delay()).as_secs_f32();
        // Browsers show a frame of 0.01 s or less for 0.1 s, and files are made to suit them.
        Ok((frame.into_buffer(), if seconds < 0.015 { 0.1 } else { seconds }))
    }))
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * MAX_PIXELS);
    limits
}

fn decode_raster(bytes: &[u8], format: ImageFormat) -> Parsed<RgbaImage> {
    let kind = format!("{format:?}").to_uppercase();
    match format {
        ImageFormat::Jpeg if !jpeg_is_complete(bytes) => return Err("damaged JPEG image: it is cut short".into()),
        _ if format.reading_enabled() => {}
        ImageFormat::Jpeg | ImageFormat::WebP => {
            return Err(needs_feature(&format!("a {kind} image"), &kind.to_lowercase()));
        }
        _ => return Err(format!("it is a {kind} image; convert it to PNG")),
    }
    let damaged = |error: image::ImageError| format!("damaged {kind} image: {error}");
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits());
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
