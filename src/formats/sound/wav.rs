//! Rewrites a WAV file as just its format and its samples, with lengths that are true.
//!
//! The decoder holds a file to its header. Recorders and editors leave lengths unset or a little out, and chunks
//! unpadded, and players go by what is there.

use crate::formats::{Parsed, Skipped};

const PCM: u16 = 1;
const MICROSOFT_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

pub(super) enum Contents<'a> {
    /// With how many frames are the file's own, if its last block has been filled out.
    Wav(Vec<u8>, Option<usize>),
    Mp3(&'a [u8]),
}

pub(super) fn rewrite<'a>(file: &'a [u8], skipped: &mut Skipped) -> Parsed<Contents<'a>> {
    let (format, data) = format_and_data(file, skipped)?;
    if format.len() < 16 {
        return Err("its format is cut short".into());
    }
    let header = format;
    let word = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    let tag = if word(0) == EXTENSIBLE && format.len() >= 26 { word(24) } else { word(0) };
    match tag {
        PCM | FLOAT | A_LAW | MU_LAW | MICROSOFT_ADPCM | IMA_ADPCM => {}
        MP3 => return Ok(Contents::Mp3(data)),
        _ => return Err(format!("its codec is number {tag:#x}; convert it to PCM or to Ogg Vorbis")),
    }
    let (channels, mut block, bits) = (word(2), word(12), word(14));
    if !(1..=8).contains(&channels) {
        return Err(format!("it has {channels} channels; 1 to 8 are supported"));
    }
    let mut format = format.to_vec();
    if matches!(tag, PCM | FLOAT | A_LAW | MU_LAW) {
        // Samples that do not fill their bytes are at the top of them, so they are read as samples that do.
        let least = bits.div_ceil(8).min(8);
        let long = |at: usize| u64::from(word(at)) | u64::from(word(at + 2)) << 16;
        let (rate, bytes_a_second) = (long(4), long(8));
        let is_tightly_packed = bytes_a_second == rate * u64::from(least * channels);
        let is_padded = !is_tightly_packed && block % channels == 0 && (least..=4).contains(&(block / channels));
        let width = if is_padded { block / channels } else { least };
        block = width * channels;
        format.truncate(12);
        format.extend([block, 8 * width].iter().flat_map(|word| word.to_le_bytes()));
        if tag != PCM {
            format.extend([0; 2]);
        }
        format[..2].copy_from_slice(&tag.to_le_bytes());
    }
    let (channels, block) = (usize::from(channels), usize::from(block));
    if block == 0 {
        return Err("its samples have no size".into());
    }
    // Each block of ADPCM starts with some bytes for each channel, which give its first frames.
    let frames_in = |length: usize| match tag {
        IMA_ADPCM => length.checked_sub(4 * channels).map(|rest| 1 + rest / (4 * channels) * 8),
        MICROSOFT_ADPCM => length.checked_sub(7 * channels).map(|rest| 2 + rest * 2 / channels),
        _ => None,
    };
    let (whole, last) = (data.len() / block, frames_in(data.len() % block));
    let length = (whole + usize::from(last.is_some())) * block;
    let frames = last.zip(frames_in(block)).map(|(last, each)| whole * each + last);

    format.resize(format.len().next_multiple_of(2), 0);
    let size = |length: usize| (length as u32).to_le_bytes();
    let head = [b"RIFF", &size(20 + format.len() + length), b"WAVE", b"fmt ", &size(format.len())];
    let mut bytes = [head.map(|field| field.as_slice()).concat().as_slice(), &format, b"data", &size(length)].concat();
    let start = bytes.len();
    bytes.extend_from_slice(data);
    bytes.resize(start + length, 0);
    Ok(Contents::Wav(bytes, frames))
}

fn format_and_data<'a>(file: &'a [u8], skipped: &mut Skipped) -> Parsed<(&'a [u8], &'a [u8])> {
    if file.get(8..12) != Some(b"WAVE") {
        return Err("it is a RIFF file of another kind".into());
    }
    let (mut format, mut data) = (None, None);
    // An RF64 file gives the length of its samples in a chunk of its own.
    let mut long_length = None;
    let mut rest = &file[12..];
    while let Some((name, claimed, after)) = chunk_header(rest) {
        let claimed = match name {
            b"data" if claimed == u32::MAX as usize => long_length.unwrap_or(claimed),
            b"fmt " if claimed == 18 && after.get(16..).is_some_and(starts_with_chunk) => 16,
            _ => claimed,
        };
        let is_unset = claimed == u32::MAX as usize || (claimed == 0 && name == b"data" && !starts_with_chunk(after));
        let (body, after) = after.split_at(if is_unset { after.len() } else { claimed.min(after.len()) });
        if name == b"fmt " {
            format.get_or_insert(body);
        } else if name == b"ds64" {
            let length = body.get(8..).and_then(|rest| rest.first_chunk()).map(|bytes| u64::from_le_bytes(*bytes));
            long_length = length.and_then(|length| usize::try_from(length).ok()).filter(|&length| length > 0);
        } else if name == b"data" && data.is_none() {
            if !is_unset && claimed > body.len() {
                skipped.note(|| format!("the last {} bytes of the sound are missing", claimed - body.len()));
            }
            data = Some(body);
        }
        let is_padded = body.len() % 2 == 1 && after.first().is_some_and(|byte| !byte.is_ascii_alphabetic());
        rest = &after[usize::from(is_padded)..];
    }
    Ok((format.ok_or("it has no format")?, data.ok_or("it has no samples")?))
}

fn starts_with_chunk(bytes: &[u8]) -> bool {
    chunk_header(bytes).is_some_and(|(name, length, rest)| name[0].is_ascii_alphabetic() && length <= rest.len())
}

/// A chunk's name, the length that it claims, and all that follows.
fn chunk_header(bytes: &[u8]) -> Option<(&[u8; 4], usize, &[u8])> {
    let (name, after) = bytes.split_first_chunk()?;
    let (length, after) = after.split_first_chunk()?;
    Some((name, u32::from_le_bytes(*length) as usize, after))
}
