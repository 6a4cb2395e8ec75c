//! Small scenes and every example, against the pictures in `tests/pictures`.
//!
//! A released game must go on looking the same, so a stored picture changes only when what it showed was a fault.

mod examples;
mod interface;
mod scenes;

use multiplane::Headless;
use multiplane::prelude::*;

pub const CASES: [&[crate::Case]; 3] = [scenes::CASES, interface::CASES, examples::CASES];

fn compare(game: &mut Headless, name: &str) -> GameResult {
    Ok(game.screenshot()?.compare(format!("{}/tests/pictures/{name}.png", env!("CARGO_MANIFEST_DIR")))?)
}
