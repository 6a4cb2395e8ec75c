mod actions;
mod game;
mod scene;
mod stored;

use multiplane::prelude::*;
use multiplane::{Headless, Image};

fn stage() -> Headless {
    App::new("Compat").size((200.0, 100.0)).headless(|_| Ok(())).unwrap()
}

fn dot() -> Image {
    Image::from_rgba(2, 2, [255; 16]).unwrap()
}

#[track_caller]
fn assert_near(got: Vec2, expected: (f32, f32)) {
    assert!(got.distance(expected.into()) < 1e-3, "{got} is not {expected:?}");
}
