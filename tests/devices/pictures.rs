//! Making small pictures, and checking pixels.

use multiplane::prelude::*;
use multiplane::{Headless, Image, Screenshot};

pub use crate::made::*;

pub fn image(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let bytes: Vec<u8> = (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    Image::from_rgba(width, height, bytes).unwrap()
}

/// 20 points square: red and green above blue and white.
pub fn quarters() -> Sprite {
    Sprite::new(image(20, 20, |x, y| [RED, GREEN, BLUE, WHITE][(x / 10 + y / 10 * 2) as usize]))
}

/// An empty game of 100x100.
pub fn stage() -> Headless {
    App::new("Pixels").size((100.0, 100.0)).headless(|_| Ok(())).unwrap()
}

/// Draws some nodes by themselves.
pub fn shoot(game: &mut Headless, nodes: impl IntoIterator<Item = impl Into<NodeBuilder>>) -> GameResult<Screenshot> {
    let top = game.context().scene.add(Node::new().children(nodes));
    let picture = game.screenshot()?;
    game.context().scene.remove(top);
    Ok(picture)
}

/// The pixel whose bottom-left corner is at a point, with y up.
pub fn at(picture: &Screenshot, x: u32, y: u32) -> [u8; 4] {
    picture.pixel(x, picture.height() - 1 - y)
}

/// The four pixels at 5 points from a centre, in the order of [`quarters`].
pub fn around(picture: &Screenshot, x: u32, y: u32) -> [[u8; 4]; 4] {
    [(x - 5, y + 5), (x + 5, y + 5), (x - 5, y - 5), (x + 5, y - 5)].map(|(x, y)| at(picture, x, y))
}

pub fn pixels(picture: &Screenshot) -> impl Iterator<Item = [u8; 4]> {
    picture.rgba().as_chunks().0.iter().copied()
}

#[track_caller]
pub fn assert_color(got: [u8; 4], expected: [u8; 3], slack: u8) {
    assert!(
        got.iter().zip(expected).all(|(got, expected)| got.abs_diff(expected) <= slack),
        "{got:?}, not {expected:?}"
    );
}

/// A [`stage`] whose assets are `tests/fixtures`.
pub fn stage_with_fixtures() -> Headless {
    let mut game = stage();
    game.context().assets.mount(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    game
}

/// How many pixels' worth of one channel there is.
pub fn ink(picture: &Screenshot, channel: usize) -> f32 {
    pixels(picture).map(|pixel| f32::from(pixel[channel]) / 255.0).sum()
}

/// The most that two pictures differ by in any channel.
pub fn difference(a: &Screenshot, b: &Screenshot) -> u8 {
    a.rgba().iter().zip(b.rgba()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}
