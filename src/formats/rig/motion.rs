//! One animation of a rig.

use super::{Polyline, ROW};

#[derive(Default)]
pub struct Motion {
    pub name: String,
    pub duration: f32,
    /// Whether it starts again when it plays inside another rig.
    pub loops: bool,
    /// Each is the place of a number among all the rows', and what it is set to.
    pub numbers: Vec<(u32, Polyline)>,
    /// Each is a row, and what its switch is set to.
    pub switches: Vec<(usize, Steps<u32>)>,
    pub deforms: Vec<Deform>,
    /// Each is a slot, an attachment, and which of its images shows.
    pub sequences: Vec<(usize, u32, Steps<SequenceKey>)>,
    /// Each is a slot, and the name of the animation that the rig in it plays.
    pub nested: Vec<(usize, Steps<String>)>,
    /// In order of time.
    pub cues: Vec<Cue>,
}

/// An event, and when it comes.
pub type Cue = (f32, RigEvent);

/// Something that an animation tells the game of, such as a footstep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigEvent {
    /// What the animator called it.
    pub name: String,
    /// A whole number that it carries, or 0.
    pub int: i64,
    /// A number that it carries, or 0.
    pub float: f32,
    /// Text that it carries, or none.
    pub text: String,
    /// The sound that the file names for it, which the engine does not play.
    pub sound: Option<String>,
    /// Of that sound. Default 1.
    pub volume: f32,
    /// Of that sound, from -1 for left to 1 for right.
    pub pan: f32,
}

impl Default for RigEvent {
    fn default() -> Self {
        Self::new("")
    }
}

impl RigEvent {
    /// One that carries nothing.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), int: 0, float: 0.0, text: String::new(), sound: None, volume: 1.0, pan: 0.0 }
    }
}

impl Motion {
    pub(crate) fn set(&mut self, row: usize, column: usize, line: Polyline) {
        if !line.0.is_empty() {
            self.numbers.push(((row * ROW + column) as u32, line));
        }
    }

    /// Call when it has all its keys.
    pub(crate) fn finish(&mut self) {
        self.cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.duration = self.cues.last().map_or(self.duration, |(time, _)| self.duration.max(*time));
    }
}

/// Values that each hold from their time on.
pub struct Steps<T>(Vec<(f32, T)>);

impl<T> Steps<T> {
    /// The value in force, after the time at which it began.
    #[inline]
    pub fn at(&self, time: f32) -> Option<&(f32, T)> {
        self.0.get(self.place(time)?)
    }

    #[inline]
    fn place(&self, time: f32) -> Option<usize> {
        self.0.partition_point(|(start, _)| *start <= time).checked_sub(1)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, value)| value)
    }
}

/// One that is out of order takes the time of the one before, as in a [`Polyline`].
impl<T> FromIterator<(f32, T)> for Steps<T> {
    fn from_iter<I: IntoIterator<Item = (f32, T)>>(steps: I) -> Self {
        let mut latest = 0f32;
        let in_order = |(time, value)| {
            latest = latest.max(time);
            (latest, value)
        };
        Self(steps.into_iter().map(in_order).collect())
    }
}

/// Moves the vertices of one attachment.
pub struct Deform {
    pub slot: usize,
    pub attachment: u32,
    pub keys: Steps<DeformKey>,
    /// How far it is from each key to the next.
    pub shares: Polyline,
}

/// What is added to the x and y of each influence, from some number on.
pub struct DeformKey {
    pub first: usize,
    pub numbers: Vec<f32>,
}

impl Deform {
    /// The keys that count at some time, each with its weight.
    pub fn at(&self, time: f32) -> Option<[(&DeformKey, f32); 2]> {
        let place = self.keys.place(time)?;
        let from = &self.keys.0[place].1;
        let (to, share) = match self.keys.0.get(place + 1) {
            Some((_, to)) => (to, self.shares.at(time).unwrap_or(0.0)),
            None => (from, 0.0),
        };
        Some([(from, 1.0 - share), (to, share)])
    }
}

#[derive(Clone, Copy)]
pub struct SequenceKey {
    pub playback: Playback,
    pub is_reversed: bool,
    pub first: u32,
    /// Seconds to an image.
    pub delay: f32,
}

#[derive(Clone, Copy)]
pub enum Playback {
    Hold,
    Once,
    Loop,
    PingPong,
}

impl SequenceKey {
    /// Which of so many images shows, some seconds after the key.
    pub fn frame(&self, seconds: f32, count: u32) -> u32 {
        // A time that is a multiple of the delay may round to just under it.
        let passed = if self.delay > 0.0 { (seconds / self.delay + 1e-4) as u32 } else { 0 };
        let (last, frame) = (count - 1, self.first.saturating_add(passed));
        let frame = match self.playback {
            Playback::Hold => self.first.min(last),
            Playback::Once => frame.min(last),
            Playback::Loop => frame % count,
            Playback::PingPong => last - (frame % (2 * last).max(1)).abs_diff(last),
        };
        if self.is_reversed { last - frame } else { frame }
    }
}
