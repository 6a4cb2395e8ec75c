//! A sound, with the way that it is to be played.

use std::sync::Arc;

use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};

use super::{Bus, decibels, fade, panning, rate};
use crate::base::error::Error;

/// Samples, and how to play them. Cheap to clone. [`Assets::sound`](crate::Assets::sound) loads one.
#[derive(Clone)]
#[non_exhaustive]
pub struct Sound {
    rate: u32,
    frames: Arc<[kira::Frame]>,
    /// Multiplies the samples. Default 1.
    pub volume: f32,
    /// Multiplies the speed, so 2 is an octave up. Default 1.
    pub pitch: f32,
    /// From -1, left, to 1, right.
    pub pan: f32,
    /// Whether it goes round until it is stopped.
    pub looping: bool,
    /// The seconds that it takes to come up to its volume.
    pub fade_in: f32,
    /// The bus whose volume it has as well. Default [`Bus::EFFECTS`].
    pub bus: Bus,
}

impl Sound {
    /// A sound of so many frames a second, each a left and a right from -1 to 1.
    ///
    /// # Errors
    /// If there are no frames, or the rate is not from 1,000 to 768,000.
    pub fn from_samples(rate: u32, frames: impl IntoIterator<Item = [f32; 2]>) -> Result<Self, Error> {
        let frames: Arc<[_]> = frames.into_iter().map(|[left, right]| kira::Frame::new(left, right)).collect();
        if frames.is_empty() || !(1000..=768_000).contains(&rate) {
            return Err(Error::bad_value(
                format!("sound of {} frames at {rate} Hz", frames.len()),
                "it needs frames, at 1,000 to 768,000 Hz",
            ));
        }
        Ok(Self { rate, frames, volume: 1.0, pitch: 1.0, pan: 0.0, looping: false, fade_in: 0.0, bus: Bus::EFFECTS })
    }

    setters!(volume: f32, pitch: f32, pan: f32, looping: bool, fade_in: f32, bus: Bus);

    /// Seconds, at a pitch of 1.
    pub fn duration(&self) -> f32 {
        self.frames.len() as f32 / self.rate as f32
    }

    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.frames) > 1
    }

    pub(super) fn has_the_samples_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frames, &other.frames)
    }

    pub(super) fn data(&self) -> StaticSoundData {
        let settings = StaticSoundSettings::new()
            .volume(decibels(self.volume))
            .playback_rate(rate(self.pitch))
            .panning(panning(self.pan));
        let settings = settings.fade_in_tween((self.fade_in > 0.0).then(|| fade(self.fade_in, true)));
        let settings = if self.looping { settings.loop_region(..) } else { settings };
        StaticSoundData { sample_rate: self.rate, frames: self.frames.clone(), settings, slice: None }
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Sound({} s)", self.duration())
    }
}
