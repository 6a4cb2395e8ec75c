//! Loads sounds.

use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::audio::Sound;
use crate::base::error::Error;
use crate::formats::File;
use crate::formats::sound::{self, Samples};

impl Assets {
    /// A WAV or Ogg Vorbis file. It is decoded whole, to about 22 MB a minute.
    pub fn sound(&mut self, name: &str) -> Result<Sound, Error> {
        self.load(SoundLoader, name)
    }
}

#[derive(Clone)]
struct SoundLoader;

impl Loader for SoundLoader {
    type Decoded = Sound;
    type Asset = Sound;

    fn decode(&self, mut file: File, files: &mut Files) -> Result<Sound, Error> {
        let Samples { rate, frames, skipped } =
            sound::decode(std::mem::take(&mut file.bytes)).map_err(|cause| file.fault(cause))?;
        files.report(&file.path, &skipped);
        Sound::from_samples(rate, frames)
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
