//! The hash that tells whether two runs are in the same state.

use std::fmt::{self, Debug, Write};

use super::random::mix;

#[derive(Default)]
pub(crate) struct StateHash(u64);

impl StateHash {
    pub fn finish(&self) -> u64 {
        self.0
    }

    pub fn bits(&mut self, bits: u64) {
        self.0 = mix(self.0 ^ bits).wrapping_add(1);
    }

    pub fn numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.bits(number.to_bits().into()));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(7) {
            self.bits(word.iter().fold(1, |bits, &byte| bits << 8 | u64::from(byte)));
        }
    }

    /// Takes in what `Debug` prints, so that a new field of a struct cannot be forgotten.
    pub fn debug(&mut self, value: &impl Debug) {
        _ = write!(self, "{value:?}");
    }
}

impl Write for StateHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}
