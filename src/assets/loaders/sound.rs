//! Loads sounds.

use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::audio::Sound;
use crate::base::error::Error;
use crate::formats::File;
use crate::formats::sound::{self, Frames, Samples};

impl Assets {
    /// A WAV, Ogg Vorbis or MP3 file. One of up to 30 seconds is decoded now, and a longer one as it plays.
    pub fn sound(&mut self, name: &str) -> Result<Sound, Error> {
        self.load(SoundLoader, name)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct SoundLoader;

impl Loader for SoundLoader {
    type Decoded = Sound;
    type Asset = Sound;

    fn decode(&self, mut file: File, files: &mut Files) -> Result<Sound, Error> {
        let Samples { rate, frames, skipped } =
            sound::decode(std::mem::take(&mut file.bytes)).map_err(|cause| file.fault(cause))?;
        files.report(&file.path, &skipped);
        match frames {
            Frames::Decoded(frames) => Sound::from_samples(rate, frames),
            Frames::Encoded(encoded, count) => Ok(Sound::streamed(rate, encoded, count)),
        }
    }

    fn finish(&self, sound: Sound, _: &mut Assets) -> Result<Sound, Error> {
        Ok(sound)
    }
}

impl Asset for Sound {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }
}
