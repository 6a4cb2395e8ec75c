//! Which keys a game has a use for. A browser keeps its own shortcuts, but for those.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Key;

#[cfg(any(target_arch = "wasm32", test))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct KeySet(u128);

#[cfg(any(target_arch = "wasm32", test))]
impl KeySet {
    pub fn with(self, key: Key) -> Self {
        Self(self.0 | 1 << key as u8)
    }

    pub fn has(self, key: Key) -> bool {
        self.with(key) == self
    }
}

/// The keys that have ever been asked about. Asking takes `&self`.
#[derive(Debug, Default)]
pub(super) struct AskedKeys([AtomicU64; 2]);

impl AskedKeys {
    pub fn note(&self, key: Key) {
        let word = &self.0[key as usize / 64];
        word.store(word.load(Ordering::Relaxed) | 1 << (key as u8 % 64), Ordering::Relaxed);
    }

    #[cfg(any(target_arch = "wasm32", test))]
    pub fn all(&self) -> KeySet {
        let [low, high] = self.0.each_ref().map(|word| u128::from(word.load(Ordering::Relaxed)));
        KeySet(high << 64 | low)
    }
}

#[cfg(test)]
mod tests {
    use crate::input::{Input, Key};

    #[test]
    fn a_key_is_in_use_once_it_is_bound_or_asked_about() {
        let mut input = Input::new();
        input.bind("save", Key::F5);
        assert!(!input.pressed(Key::NumpadEnter) && !input.held((Key::R, 0)));
        let keys = [Key::F5, Key::NumpadEnter, Key::R, Key::F12];
        assert_eq!(keys.map(|key| input.keys_in_use().has(key)), [true, true, true, false]);
    }
}
