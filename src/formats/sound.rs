//! WAV and Ogg Vorbis files.

use std::io::Cursor;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::Parsed;

/// The most frames in a sound: 23 minutes at 48 kHz, which is 512 MiB.
const MAX_FRAMES: usize = 1 << 26;

/// The frames a second, and each frame's left and right.
pub fn decode(bytes: Vec<u8>) -> Parsed<(u32, Vec<[f32; 2]>)> {
    super::refuse_stand_ins(&bytes)?;
    let kind = match bytes.first_chunk() {
        Some(b"RIFF") => "WAV",
        Some(b"OggS") => "Ogg",
        _ => return Err("it is not a WAV or Ogg Vorbis file".into()),
    };
    // The decoders trust some of a file's numbers.
    let result =
        std::panic::catch_unwind(|| read(bytes)).unwrap_or(Err(Error::DecodeError("its header makes no sense")));
    result.map_err(|error| format!("damaged or unsupported {kind} file: {error}"))
}

fn read(bytes: Vec<u8>) -> Result<(u32, Vec<[f32; 2]>), Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default())?;
    let track = reader.default_track(TrackType::Audio).ok_or(Error::Unsupported("it has no sound"))?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
        return Err(Error::Unsupported("it has no sound"));
    };
    let rate = parameters.sample_rate.filter(|rate| (1000..=768_000).contains(rate));
    let (rate, id) = (rate.ok_or(Error::Unsupported("its rate is not from 1 to 768 kHz"))?, track.id);
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
    let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
    while let Some(packet) = reader.next_packet()? {
        if packet.track_id == id {
            let decoded = decoder.decode(&packet)?;
            let channels = decoded.spec().channels().count();
            if !(1..=2).contains(&channels) {
                return Err(Error::Unsupported("only mono and stereo are"));
            } else if frames.len() + decoded.frames() > MAX_FRAMES {
                return Err(Error::LimitError("it has more than 67108864 frames"));
            }
            decoded.copy_to_vec_interleaved(&mut samples);
            let sound = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
            frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]].map(sound)));
        }
    }
    if frames.is_empty() { Err(Error::DecodeError("it has no samples")) } else { Ok((rate, frames)) }
}
