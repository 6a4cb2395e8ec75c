//! These programs take every name from `use multiplane::*`, as this release's manual does.

mod files;
mod game;
mod interface;
mod looks;
mod motion;
mod skeletons;
mod stored;

use multiplane::*;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compat/v0_1_1");

fn app() -> App {
    App::new("Compat").size((400.0, 300.0)).assets(format!("{HERE}/files"))
}

fn stage() -> Headless {
    app().headless(|_| Ok(())).unwrap()
}

fn dot() -> Image {
    Image::from_rgba(8, 8, [255; 256]).unwrap()
}

fn note(cx: &mut Context, what: impl ToString) {
    cx.shared.or_default::<Vec<String>>().push(what.to_string());
}

/// All that has been noted since this was last called.
fn notes(game: &mut Headless) -> String {
    game.context().shared.remove::<Vec<String>>().unwrap_or_default().join(" ")
}

#[track_caller]
fn assert_near(got: Vec2, expected: (f32, f32), slack: f32) {
    assert!(got.distance(expected.into()) <= slack, "{got} is not {expected:?}");
}
