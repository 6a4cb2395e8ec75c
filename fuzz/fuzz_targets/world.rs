#![no_main]

#[path = "../../tests/fixtures/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(exercise::exercise("world", bytes)));
