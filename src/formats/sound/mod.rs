//! WAV and Ogg Vorbis files.

mod wav;

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::{Parsed, Skipped};

/// The most frames in a sound: 23 minutes at 48 kHz, which is 512 MiB.
const MAX_FRAMES: usize = 1 << 26;

#[derive(Default)]
pub struct Samples {
    /// Frames a second.
    pub rate: u32,
    /// Each a left and a right.
    pub frames: Vec<[f32; 2]>,
    pub skipped: Skipped,
}

pub fn decode(mut bytes: Vec<u8>) -> Parsed<Samples> {
    super::refuse_stand_ins(&bytes)?;
    bytes.drain(..id3_length(&bytes).min(bytes.len()));
    let mut skipped = Skipped::default();
    let (kind, bytes, frames) = match bytes.first_chunk() {
        Some(b"RIFF" | b"RF64" | b"BW64") => {
            let wav = wav::rewrite(&bytes, &mut skipped)
                .map_err(|cause| format!("damaged or unsupported WAV file: {cause}"))?;
            ("WAV", wav.bytes, wav.frames)
        }
        Some(b"OggS") => ("Ogg", bytes, None),
        _ => return Err("it is not a WAV or Ogg Vorbis file".into()),
    };
    // The decoders trust some of a file's numbers.
    let result = std::panic::catch_unwind(|| read(bytes, skipped));
    let result = result.unwrap_or(Err(Error::DecodeError("its header makes no sense")));
    let mut samples = result.map_err(|error| format!("damaged or unsupported {kind} file: {error}"))?;
    samples.frames.truncate(frames.unwrap_or(usize::MAX));
    Ok(samples)
}

/// The length of the tag that some editors put before any sound file.
fn id3_length(bytes: &[u8]) -> usize {
    let [b'I', b'D', b'3', _, _, flags, a, b, c, d, ..] = *bytes else { return 0 };
    let footer = if flags & 0x10 != 0 { 10 } else { 0 };
    10 + footer + [a, b, c, d].iter().fold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f))
}

struct Track {
    id: u32,
    rate: u32,
    decoder: Box<dyn AudioDecoder>,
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
        Ok(Self { id: track.id, rate, decoder })
    }
}

fn read(bytes: Vec<u8>, mut skipped: Skipped) -> Result<Samples, Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default())?;
    let mut track = Track::first_of(&*reader)?;
    let rate = track.rate;
    let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // An Ogg file may hold one stream after another.
            Err(Error::ResetRequired) => {
                track = Track::first_of(&*reader)?;
                if track.rate == rate {
                    continue;
                }
                skipped.note(|| format!("a later stream is at {} Hz, and the first at {rate}", track.rate));
                break;
            }
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && !frames.is_empty() => {
                skipped.note(|| "the end of the sound is missing, or is not marked".into());
                break;
            }
            Err(error) => return Err(error),
        };
        let decoded = track.decoder.decode(&packet)?;
        let weights = stereo_weights(decoded.spec().channels().count())?;
        if frames.len() + decoded.frames() > MAX_FRAMES {
            return Err(Error::LimitError("it has more than 67108864 frames"));
        }
        decoded.copy_to_vec_interleaved(&mut samples);
        frames.extend(samples.chunks_exact(weights.len()).map(|frame| mix_down(frame, weights)));
    }
    if frames.is_empty() { Err(Error::DecodeError("it has no samples")) } else { Ok(Samples { rate, frames, skipped }) }
}

/// How much of each channel goes left and right, for the usual layout of so many speakers.
fn stereo_weights(channels: usize) -> Result<&'static [[f32; 2]], Error> {
    const HALF_POWER: f32 = std::f32::consts::FRAC_1_SQRT_2;
    const L: [f32; 2] = [1.0, 0.0];
    const R: [f32; 2] = [0.0, 1.0];
    const MIDDLE: [f32; 2] = [HALF_POWER; 2];
    const BASS: [f32; 2] = [0.0; 2];
    const SIDE_L: [f32; 2] = [HALF_POWER, 0.0];
    const SIDE_R: [f32; 2] = [0.0, HALF_POWER];
    Ok(match channels {
        1 => &[[1.0; 2]],
        2 => &[L, R],
        3 => &[L, R, MIDDLE],
        4 => &[L, R, SIDE_L, SIDE_R],
        5 => &[L, R, MIDDLE, SIDE_L, SIDE_R],
        6 => &[L, R, MIDDLE, BASS, SIDE_L, SIDE_R],
        7 => &[L, R, MIDDLE, BASS, MIDDLE, SIDE_L, SIDE_R],
        8 => &[L, R, MIDDLE, BASS, SIDE_L, SIDE_R, SIDE_L, SIDE_R],
        _ => return Err(Error::Unsupported("only 1 to 8 channels are")),
    })
}

fn mix_down(frame: &[f32], weights: &[[f32; 2]]) -> [f32; 2] {
    let finite = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
    match *frame {
        [only] => [finite(only); 2],
        [left, right] => [finite(left), finite(right)],
        _ => [0, 1].map(|side| {
            let sum: f32 = frame.iter().zip(weights).map(|(&sample, weight)| finite(sample) * weight[side]).sum();
            sum / weights.iter().map(|weight| weight[side]).sum::<f32>()
        }),
    }
}
