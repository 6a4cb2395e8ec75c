//! Loads sounds.

use super::{Asset, Assets};
use crate::audio::Sound;
use crate::base::error::Error;
use crate::formats::sound;

impl Assets {
    /// A WAV or Ogg Vorbis file. It is decoded whole, to about 22 MB a minute.
    pub fn sound(&mut self, name: &str) -> Result<Sound, Error> {
        self.cached(name, |assets, name| {
            let mut file = assets.read(name)?;
            let (rate, frames) = sound::decode(std::mem::take(&mut file.bytes)).map_err(|cause| file.fault(cause))?;
            Sound::from_samples(rate, frames)
        })
    }
}

impl Asset for Sound {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }
}
