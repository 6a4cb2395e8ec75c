#![no_main]

#[path = "../../tests/fixtures/exercise.rs"]
mod exercise;

// The engine catches the font libraries' panics, but libFuzzer's hook would abort first. One that escapes still aborts.
libfuzzer_sys::fuzz_target!(
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| drop(exercise::exercise("font", bytes))
);
