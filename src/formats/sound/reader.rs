//! Decodes a sound packet by packet.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::speakers::{mix_down, stereo_weights};
use super::{Encoded, Kind};
use crate::formats::{Parsed, Skipped};

/// An MP3 file with more frames in a row than this that cannot be decoded is damaged.
const MOST_BAD_PACKETS: u32 = 64;

pub struct Reader {
    encoded: Encoded,
    format: Box<dyn FormatReader>,
    track: Track,
    /// How many frames it has given since the start.
    position: usize,
    interleaved: Vec<f32>,
    pub skipped: Skipped,
}

struct Track {
    id: u32,
    rate: u32,
    /// By its header.
    frames: Option<u64>,
    decoder: Box<dyn AudioDecoder>,
}

struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Track {
    fn first_of(reader: &dyn FormatReader) -> Result<Self, Error> {
        let track = reader.default_track(TrackType::Audio).ok_or(Error::Unsupported("it has no sound"))?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(Error::Unsupported("it has no sound"));
        };
        let rate = parameters.sample_rate.filter(|rate| (1000..=768_000).contains(rate));
        let rate = rate.ok_or(Error::Unsupported("its rate is not from 1 to 768 kHz"))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
        Ok(Self { id: track.id, rate, frames: track.num_frames, decoder })
    }
}

fn open_format(encoded: &Encoded) -> Result<Box<dyn FormatReader>, Error> {
    let bytes = Cursor::new(Shared(encoded.bytes.clone()));
    // If it can seek in an MP3 file, the decoder guesses the length from the first packets, and stops there.
    let source: Box<dyn MediaSource> =
        if encoded.kind == Kind::Mp3 { Box::new(ReadOnlySource::new(bytes)) } else { Box::new(bytes) };
    let stream = MediaSourceStream::new(source, Default::default());
    symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default())
}

/// The decoders trust some of a file's numbers.
fn guarded<T>(kind: Kind, work: impl FnOnce() -> Result<T, Error>) -> Parsed<T> {
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    result.unwrap_or(Err(Error::DecodeError("its header makes no sense"))).map_err(|error| kind.damaged(error))
}

impl Reader {
    pub fn new(encoded: &Encoded) -> Parsed<Self> {
        guarded(encoded.kind, || {
            let format = open_format(encoded)?;
            let (track, encoded) = (Track::first_of(&*format)?, encoded.clone());
            Ok(Self { encoded, format, track, position: 0, interleaved: Vec::new(), skipped: Skipped::default() })
        })
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.track.rate
    }

    /// How many frames its header says that it has.
    pub(super) fn listed_frames(&self) -> Option<u64> {
        self.encoded.frames.map(|frames| frames as u64).or(self.track.frames)
    }

    /// Goes back to the start of a sound that is one stream.
    pub fn rewind(&mut self) -> Parsed<()> {
        self.format = guarded(self.encoded.kind, || open_format(&self.encoded))?;
        self.track.decoder.reset();
        self.position = 0;
        Ok(())
    }

    /// Adds the frames of the next packet, which may be none. Returns false at the end.
    pub fn read(&mut self, frames: &mut Vec<[f32; 2]>) -> Parsed<bool> {
        let before = frames.len();
        let goes_on = guarded(self.encoded.kind, || self.read_packet(frames))?;
        let left = self.encoded.frames.map_or(usize::MAX, |own| own - self.position);
        frames.truncate(before.saturating_add(left));
        self.position += frames.len() - before;
        Ok(goes_on && left > 0)
    }

    fn read_packet(&mut self, frames: &mut Vec<[f32; 2]>) -> Result<bool, Error> {
        let mut bad_packets = 0;
        loop {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track.id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(false),
                // An Ogg file may hold one stream after another.
                Err(Error::ResetRequired) => {
                    let (next, rate) = (Track::first_of(&*self.format)?, self.track.rate);
                    if next.rate != rate {
                        self.skipped.note(|| format!("a later stream is at {} Hz, and the first at {rate}", next.rate));
                        return Ok(false);
                    }
                    self.track = next;
                    continue;
                }
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && self.position > 0 => {
                    self.skipped.note(|| "the end of the sound is missing, or is not marked".into());
                    return Ok(false);
                }
                Err(error) => return Err(error),
            };
            match self.track.decoder.decode(&packet) {
                // An MP3 file that has been cut out of another starts with frames that lean on what is gone.
                Err(Error::DecodeError(_)) if self.encoded.kind == Kind::Mp3 && bad_packets < MOST_BAD_PACKETS => {
                    bad_packets += 1
                }
                decoded => {
                    let decoded = decoded?;
                    let weights = stereo_weights(decoded.spec().channels().count())?;
                    decoded.copy_to_vec_interleaved(&mut self.interleaved);
                    frames.extend(self.interleaved.chunks_exact(weights.len()).map(|frame| mix_down(frame, weights)));
                    return Ok(true);
                }
            }
        }
    }
}
