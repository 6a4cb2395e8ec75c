//! Where a sound's frames come from: memory, or a decoder that runs as it plays.

use std::sync::Arc;

use kira::Frame;

use crate::formats::sound::{Encoded, Reader};

/// A clone shares the frames.
#[derive(Clone)]
pub(super) enum Source {
    Decoded(Arc<[[f32; 2]]>),
    Encoded(Encoded),
}

impl Source {
    pub fn is_shared(&self) -> bool {
        match self {
            Self::Decoded(frames) => Arc::strong_count(frames) > 1,
            Self::Encoded(encoded) => Arc::strong_count(&encoded.bytes) > 1,
        }
    }

    /// The same for its clones, and for no other.
    pub fn address(&self) -> usize {
        match self {
            Self::Decoded(frames) => Arc::as_ptr(frames).addr(),
            Self::Encoded(encoded) => Arc::as_ptr(&encoded.bytes).addr(),
        }
    }
}

/// Gives the frames of a source in turn. A loop has no gap.
pub(super) struct Cursor {
    /// Frames a second.
    pub rate: u32,
    loops: bool,
    /// The place of the next frame among those that are at hand.
    place: usize,
    frames: AtHand,
}

enum AtHand {
    All(Arc<[[f32; 2]]>),
    /// One packet's. Once the sound is over there is no reader.
    Packet(Vec<[f32; 2]>, Option<Box<Reader>>),
}

impl Cursor {
    pub fn new(source: &Source, rate: u32, loops: bool) -> Self {
        let frames = match source {
            Source::Decoded(frames) => AtHand::All(frames.clone()),
            Source::Encoded(encoded) => AtHand::Packet(Vec::new(), Reader::new(encoded).ok().map(Box::new)),
        };
        Self { rate, loops, place: 0, frames }
    }

    fn at_hand(&self) -> &[[f32; 2]] {
        match &self.frames {
            AtHand::All(frames) => frames,
            AtHand::Packet(frames, _) => frames,
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<Frame> {
        if self.place == self.at_hand().len() {
            self.refill();
        }
        let [left, right] = *self.at_hand().get(self.place)?;
        self.place += 1;
        Some(Frame::new(left, right))
    }

    /// Damage ends a pass as the end of the file would.
    fn refill(&mut self) {
        let AtHand::Packet(frames, slot) = &mut self.frames else {
            self.place = if self.loops { 0 } else { self.place };
            return;
        };
        self.place = 0;
        frames.clear();
        let mut may_rewind = self.loops;
        while let Some(reader) = slot.as_mut().filter(|_| frames.is_empty()) {
            if reader.read(frames) != Ok(true) && !(std::mem::take(&mut may_rewind) && reader.rewind().is_ok()) {
                *slot = None;
            }
        }
    }
}
