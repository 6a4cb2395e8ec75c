//! Starting a game: its settings, its command line, and its window.

mod flags;
mod window;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use glam::{UVec2, Vec2};

use crate::assets::Assets;
use crate::director::Director;
use crate::error::{Error, GameResult};
use crate::game::{Context, Running, Screen};
use crate::headless::{Capture, Headless};
use crate::scene::Scene;
use flags::Flags;

/// The length of a frame when frames are counted or captured.
const FRAME: f32 = 1.0 / 60.0;

type SetUp<'a> = Box<dyn FnOnce(&mut Context) -> GameResult<Running> + 'a>;

/// A game's settings, and the way to start it.
///
/// ```no_run
/// use multiplane::prelude::*;
///
/// fn main() -> GameResult {
///     App::new("Hello").size((320.0, 480.0)).flags().run(|cx| {
///         let square = cx.scene.add(Sprite::solid((80.0, 80.0)).at(cx.scene.size() / 2.0));
///         cx.scene.run(square, RotateBy::new(2.0, 360.0).forever());
///         Ok(())
///     })
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "an app does nothing until it is run"]
pub struct App {
    title: String,
    size: Vec2,
    window_size: Option<Vec2>,
    assets: PathBuf,
    seed: Option<u64>,
    flags: Vec<OsString>,
}

impl App {
    /// A game with a title for its window, and a design size of 960x540.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: Vec2::new(960.0, 540.0),
            window_size: None,
            assets: "assets".into(),
            seed: None,
            flags: Vec::new(),
        }
    }

    /// Sets the design size: the area, in points, that is scaled to fit the window, with black bars where it must.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Sets the size that the window opens at, in the desktop's logical pixels. The default is the design size.
    pub fn window_size(self, size: impl Into<Vec2>) -> Self {
        Self { window_size: Some(size.into()), ..self }
    }

    /// Sets the folder of the game's files, in place of `assets`. A relative one is looked for as [`Assets`] says.
    pub fn assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: folder.into(), ..self }
    }

    /// Sets the seed of [`Context::random`].
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Makes [`run`](Self::run) read the command line, for `--headless`, `--frames N`, `--capture FILE` and the rest
    /// that `--help` lists. Arguments after `--` are left to the game.
    pub fn flags(self) -> Self {
        self.flags_from(std::env::args_os().skip(1))
    }

    /// Like [`flags`](Self::flags), for a game that has taken its own arguments out of the command line.
    pub fn flags_from(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { flags: arguments.into_iter().map(Into::into).collect(), ..self }
    }

    /// Calls `set_up` to build the first screen, and then runs the game in a window until it is closed or quits.
    ///
    /// # Errors
    /// Whatever the game's code returns; [`Error::NoDisplay`]; [`Error::NoAdapter`]; or a bad flag.
    pub fn run<S: Screen>(self, set_up: impl FnOnce(&mut Context) -> GameResult<S>) -> GameResult {
        self.run_boxed(Box::new(|cx| set_up(cx).map(Running::new)))
    }

    /// Calls `set_up` to build the first screen, and returns the game to be stepped by hand.
    ///
    /// # Errors
    /// Whatever `set_up` returns, or a design size that is not above 0.
    pub fn headless<S: Screen>(self, set_up: impl FnOnce(&mut Context) -> GameResult<S>) -> GameResult<Headless> {
        let director = self.start(self.seed.unwrap_or(0), |cx| set_up(cx).map(Running::new))?;
        Ok(Headless::new(director, self.pixels()))
    }

    fn pixels(&self) -> UVec2 {
        self.size.round().as_uvec2().max(UVec2::ONE)
    }

    fn start(&self, seed: u64, set_up: impl FnOnce(&mut Context) -> GameResult<Running>) -> GameResult<Director> {
        for (what, size) in [("App::size", self.size), ("App::window_size", self.window_size.unwrap_or(self.size))] {
            if !(size.is_finite() && size.min_element() > 0.0) {
                return Err(Error::bad_value(what, format!("it is {size}, but both sides must be above 0")).into());
            }
        }
        Director::new(Context::new(Scene::new(self.size), Assets::new(&self.assets), seed), set_up)
    }

    /// Not generic, so that it is compiled once, in this crate.
    fn run_boxed(self, set_up: SetUp<'_>) -> GameResult {
        let flags = Flags::parse(self.flags.clone())?;
        if flags.help {
            print!("{}\n\n{}", self.title, flags::HELP);
            return Ok(());
        }
        let pixels = flags.size.unwrap_or(self.pixels());
        let mut capture = flags.capture.as_deref().map(|path| Capture::new(path, pixels)).transpose()?;
        let seed =
            flags.seed.or(self.seed).unwrap_or_else(|| if flags.headless { 0 } else { RandomState::new().hash_one(0) });
        let mut director = self.start(seed, set_up)?;
        director.cx.debugger.enabled |= flags.debug;
        if !flags.headless {
            director.cx.assets.watch_if_developing();
            let size = flags.size.map(|size| size.as_vec2()).or(self.window_size).unwrap_or(self.size);
            let settings = window::Settings { title: self.title, size, frames: flags.frames, capture_size: pixels };
            return window::run(director, settings, capture);
        }

        let mut game = Headless::new(director, pixels);
        for _ in 0..flags.frames.unwrap_or(flags::HEADLESS_FRAMES) {
            game.step(FRAME)?;
            if let Some(capture) = &mut capture {
                capture.frame(|| game.screenshot())?;
            }
            if game.has_quit() {
                break;
            }
        }
        Ok(capture.map_or(Ok(()), |capture| capture.finish(|| game.screenshot()))?)
    }
}
