//! WAV, Ogg Vorbis and MP3 files.

mod mp3;
mod reader;
mod speakers;
mod wav;

use std::sync::Arc;

pub use self::reader::Reader;
use super::{Parsed, Skipped};

/// The most frames in a sound that is decoded whole: 23 minutes at 48 kHz, which is 512 MiB.
const MAX_FRAMES: usize = 1 << 26;
/// A sound that is longer is decoded as it plays.
const LONGEST_DECODED_SECONDS: u64 = 30;
const CONVERT: &str = "convert it to Ogg Vorbis, or to WAV or MP3";

pub struct Samples {
    /// Frames a second.
    pub rate: u32,
    pub frames: Frames,
    pub skipped: Skipped,
}

pub enum Frames {
    /// Each a left and a right.
    Decoded(Vec<[f32; 2]>),
    /// With their count.
    Encoded(Encoded, u64),
}

/// A file, as the decoders take it. A clone shares the bytes.
#[derive(Clone)]
pub struct Encoded {
    kind: Kind,
    pub bytes: Arc<Vec<u8>>,
    /// How many frames are the file's own, if its header does not say.
    frames: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Wav,
    Ogg,
    Mp3,
}

impl Kind {
    fn damaged(self, cause: impl std::fmt::Display) -> String {
        format!("damaged or unsupported {} file: {cause}", ["WAV", "Ogg", "MP3"][self as usize])
    }
}

pub fn decode(bytes: Vec<u8>) -> Parsed<Samples> {
    let mut skipped = Skipped::default();
    let encoded = unwrap(bytes, &mut skipped)?;
    let mut reader = Reader::new(&encoded)?;
    reader.skipped = skipped;
    let (rate, mut frames) = (reader.rate(), Vec::new());
    let is_long = |&count: &u64| count > LONGEST_DECODED_SECONDS * u64::from(rate) && !is_chained(&encoded);
    let streamed = reader.listed_frames().filter(is_long);
    // The first second of a long sound shows whether it can be played at all.
    while reader.read(&mut frames)? {
        if frames.len() > MAX_FRAMES {
            return Err(encoded.kind.damaged(format_args!("it has more than {MAX_FRAMES} frames")));
        } else if let Some(count) = streamed.filter(|_| frames.len() >= rate as usize) {
            return Ok(Samples { rate, frames: Frames::Encoded(encoded, count), skipped: reader.skipped });
        }
    }
    if frames.is_empty() {
        return Err(encoded.kind.damaged("it has no samples"));
    }
    Ok(Samples { rate, frames: Frames::Decoded(frames), skipped: reader.skipped })
}

fn unwrap(mut bytes: Vec<u8>, skipped: &mut Skipped) -> Parsed<Encoded> {
    super::refuse_stand_ins(&bytes)?;
    let mut start = 0;
    while let length @ 1.. = id3_length(&bytes[start..]) {
        start = (start + length).min(bytes.len());
        start += bytes[start..].iter().take_while(|&&byte| byte == 0).count();
    }
    bytes.drain(..start);
    let is_wav = [b"RIFF", b"RF64", b"BW64"].iter().any(|mark| bytes.starts_with(*mark));
    let is_ogg = bytes.starts_with(b"OggS");
    let name = unsupported_name(&bytes);
    // The end of a packet that was cut may look like the start of another kind.
    if !is_wav
        && !is_ogg
        && (name.is_none() || bytes[0] == 0xff)
        && let Some(stream) = mp3::find(&bytes)
    {
        return measured_mp3(bytes, &stream, skipped);
    } else if let Some(name) = name {
        return Err(format!("it is {name}, which is not supported; {CONVERT}"));
    }
    let (kind, frames) = match bytes[..] {
        _ if is_wav => match wav::rewrite(&bytes, skipped).map_err(|cause| Kind::Wav.damaged(cause))? {
            wav::Contents::Wav(rewritten, frames) => {
                bytes = rewritten;
                (Kind::Wav, frames)
            }
            wav::Contents::Mp3(packets) => {
                let stream = mp3::find(packets).ok_or_else(|| Kind::Wav.damaged("it has no samples"))?;
                return measured_mp3(packets.into(), &stream, skipped);
            }
        },
        _ if is_ogg => (Kind::Ogg, None),
        // Too short to be sure of.
        [0xff, 0xe0..=0xff, ..] => (Kind::Mp3, None),
        _ => return Err("it is not a WAV, Ogg Vorbis or MP3 file".into()),
    };
    Ok(Encoded { kind, bytes: bytes.into(), frames })
}

/// Goes by the packets that are there, unless the header agrees with them. That also knows the encoder's padding.
fn measured_mp3(mut bytes: Vec<u8>, stream: &mp3::Stream, skipped: &mut Skipped) -> Parsed<Encoded> {
    /// The header's own packet, and the padding at both ends.
    const MOST_UNCOUNTED_PACKETS: u64 = 8;
    bytes.drain(..stream.start);
    let mut encoded = Encoded { kind: Kind::Mp3, bytes: bytes.into(), frames: None };
    let listed = Reader::new(&encoded)?.listed_frames();
    match listed {
        Some(listed) if listed > stream.frames => skipped.note(|| "the end of the sound is missing".into()),
        Some(listed) if listed + MOST_UNCOUNTED_PACKETS * stream.frames_a_packet >= stream.frames => {
            return Ok(encoded);
        }
        // Files have been joined, and the decoder would stop where the first one's header says.
        Some(_) => _ = Arc::make_mut(&mut encoded.bytes).drain(..stream.first_bytes),
        None => {}
    }
    Ok(Encoded { frames: usize::try_from(stream.frames).ok(), ..encoded })
}

/// What a file is, if it is of a kind that people may well have and that is not decoded.
fn unsupported_name(bytes: &[u8]) -> Option<&'static str> {
    const MARKS: [(usize, &[u8], &str); 13] = [
        (0, b"fLaC", "a FLAC file"),
        (28, b"\x7fFLAC", "an Ogg FLAC file"),
        (28, b"OpusHead", "an Opus file"),
        (28, b"Speex", "a Speex file"),
        (4, b"ftyp", "an M4A or MP4 file"),
        (8, b"AIF", "an AIFF file"),
        (0, b"caff", "a CAF file"),
        (0, b"\x30\x26\xb2\x75", "a WMA file"),
        (0, b"\x1a\x45\xdf\xa3", "a WebM or Matroska file"),
        (0, b"MThd", "a MIDI file"),
        (0, b"Extended Module", "a tracker's module"),
        (0, b"IMPM", "a tracker's module"),
        (44, b"SCRM", "a tracker's module"),
    ];
    let is_marked =
        |&&(at, mark, _): &&(usize, &[u8], &str)| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    match *bytes {
        [b'R', b'I', b'F', b'F', ..] => None,
        // The layer of an MPEG frame. MP3 is 1.
        [0xff, flags @ 0xe0..=0xff, ..] => {
            [Some("an AAC file"), None, Some("an MP2 file"), Some("an MP1 file")][usize::from(flags >> 1 & 3)]
        }
        _ => MARKS.iter().find(is_marked).map(|&(.., name)| name),
    }
}

/// Whether an Ogg file ends in another stream than it starts with. Its header then counts only the first.
fn is_chained(Encoded { kind, bytes, .. }: &Encoded) -> bool {
    let serial = |page: usize| bytes.get(page + 14..page + 18);
    *kind == Kind::Ogg && bytes.windows(5).rposition(|window| window == b"OggS\0").and_then(serial) != serial(0)
}

/// The length of the tag that some editors put before any sound file.
fn id3_length(bytes: &[u8]) -> usize {
    let [b'I', b'D', b'3', _, _, flags, a, b, c, d, ..] = *bytes else { return 0 };
    let footer = if flags & 0x10 != 0 { 10 } else { 0 };
    10 + footer + [a, b, c, d].iter().fold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f))
}
