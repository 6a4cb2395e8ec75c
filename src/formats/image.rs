//! Image files.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader, Limits, RgbaImage};

use crate::resource::MAX_IMAGE_SIDE as MAX_SIDE;

/// The most pixels in an image: 16,384 squared, which is 1 GiB.
const MAX_PIXELS: u64 = 1 << 28;

/// Decodes a file, whose kind is told by its content, to straight-alpha pixels.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let kind = match reader.format() {
        Some(format) if format.reading_enabled() => format!("{format:?}").to_uppercase(),
        Some(format) => {
            return Err(format!("it is a {} image, but only PNG is supported", format!("{format:?}").to_uppercase()));
        }
        None if bytes.is_empty() => return Err("the file is empty".into()),
        None if bytes.starts_with(b"version https://git-lfs") => {
            return Err("it is a Git LFS pointer, not the image; run `git lfs pull`".into());
        }
        None => return Err("it is not a PNG image".into()),
    };
    let damaged = |error: image::ImageError| format!("damaged {kind} image: {error}");
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * MAX_PIXELS);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 || width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(format!("the image is {width}x{height}; the limits are {MAX_SIDE} a side and {MAX_PIXELS} pixels"));
    }
    Ok(DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8())
}
