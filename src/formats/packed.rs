//! Bytes that are compressed, and written as text.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::Parsed;

pub(super) fn base64(text: &str) -> Parsed<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, config);
    engine.decode(digits).map_err(|error| format!("damaged base64: {error}"))
}

/// Undoes a compression, given by name, and stops as soon as there are more than `most` bytes.
pub(super) fn expand(bytes: &[u8], method: &str, most: u64) -> Parsed<Vec<u8>> {
    let damaged = |error: &dyn std::fmt::Display| format!("damaged {method} data: {error}");
    let reader: Box<dyn Read> = match method {
        "" => Box::new(bytes),
        "gzip" => Box::new(flate2::read::GzDecoder::new(bytes)),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(bytes)),
        #[cfg(feature = "tiled")]
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(|error| damaged(&error))?),
        _ => return Err(format!("the compression {method:?} is not supported; gzip, zlib and zstd are")),
    };
    let mut expanded = Vec::new();
    reader.take(most + 1).read_to_end(&mut expanded).map_err(|error| damaged(&error))?;
    if expanded.len() as u64 > most { Err(format!("the data expands to more than {most} bytes")) } else { Ok(expanded) }
}
