//! A sound, with the way that it is to be played.

use std::sync::Arc;

use super::Bus;
use super::source::{Cursor, Source};
use crate::base::error::Error;
use crate::formats::sound::Encoded;

/// Samples, and how to play them. Cheap to clone. [`Assets::sound`](crate::Assets::sound) loads one.
#[derive(Clone)]
#[non_exhaustive]
pub struct Sound {
    rate: u32,
    source: Source,
    /// How many frames it has.
    length: u64,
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
    /// How many of these samples may be heard at once. The furthest, or else the oldest, makes way for a new one. Of
    /// loops on nodes, the nearest are heard and the others play on unheard.
    pub max_voices: Option<u32>,
    /// The distance at which it is silent, if it is [on a node](crate::Context::play_from). Otherwise that is twice the longer
    /// side of the view.
    pub range: Option<f32>,
}

impl Sound {
    /// A sound of so many frames a second, each a left and a right from -1 to 1.
    ///
    /// # Errors
    /// If there are no frames, or the rate is not from 1,000 to 768,000.
    pub fn from_samples(rate: u32, frames: impl IntoIterator<Item = [f32; 2]>) -> Result<Self, Error> {
        let frames: Arc<[_]> = frames.into_iter().collect();
        if frames.is_empty() || !(1000..=768_000).contains(&rate) {
            return Err(Error::bad_value(
                format!("sound of {} frames at {rate} Hz", frames.len()),
                "it needs frames, at 1,000 to 768,000 Hz",
            ));
        }
        Ok(Self::new(rate, frames.len() as u64, Source::Decoded(frames)))
    }

    pub(crate) fn streamed(rate: u32, encoded: Encoded, length: u64) -> Self {
        Self::new(rate, length, Source::Encoded(encoded))
    }

    fn new(rate: u32, length: u64, source: Source) -> Self {
        let (looping, fade_in, bus) = (false, 0.0, Bus::EFFECTS);
        Self {
            rate,
            source,
            length,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            looping,
            fade_in,
            bus,
            max_voices: None,
            range: None,
        }
    }

    setters!(volume: f32, pitch: f32, pan: f32, looping: bool, fade_in: f32, bus: Bus, max_voices: u32, range: f32);

    /// Seconds, at a pitch of 1.
    pub fn duration(&self) -> f32 {
        self.length as f32 / self.rate as f32
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.source.is_shared()
    }

    pub(super) fn has_the_samples_of(&self, other: &Self) -> bool {
        self.samples_id() == other.samples_id()
    }

    pub(super) fn samples_id(&self) -> usize {
        self.source.address()
    }

    pub(super) fn cursor(&self) -> Cursor {
        Cursor::new(&self.source, self.rate, self.looping)
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Sound({} s)", self.duration())
    }
}
