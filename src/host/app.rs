//! Starting a game: its settings, and the choice of a host.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;
use std::path::PathBuf;

use glam::{UVec2, Vec2};

use super::flags::{self, Flags};
use super::live::{self, Live};
use super::run::{FRAME, Playthrough};
use super::window;
use crate::assets::Assets;
use crate::base::error::{Error, GameResult};
use crate::game::director::Director;
use crate::game::{Context, Display, RunningScreen, Screen, SetUp};
use crate::host::headless::{Capture, Headless};
use crate::input::replay::{Player, Recorder, Start, USUAL_LANGUAGE};
use crate::saves::{Shadow, Storage};
use crate::view::Fit;

#[cfg(feature = "language")]
fn system_language() -> Option<String> {
    // "C" and "POSIX" are the names of no language.
    sys_locale::get_locale().filter(|tag| !["", "C", "POSIX"].contains(&&**tag))
}

#[cfg(not(feature = "language"))]
fn system_language() -> Option<String> {
    None
}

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
    saves: Option<PathBuf>,
    display: Display,
    fixed_step: Option<f32>,
    seed: Option<u64>,
    flags: Vec<OsString>,
    app_id: Option<String>,
    language: Option<String>,
    pauses_when_away: bool,
    /// Leaves room for settings that are closures.
    stays_on_its_thread: PhantomData<*const ()>,
}

impl App {
    /// A game with a title for its window, and a design size of 960x540.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: Vec2::new(960.0, 540.0),
            window_size: None,
            assets: "assets".into(),
            saves: None,
            display: Display::new(),
            fixed_step: None,
            seed: None,
            flags: Vec::new(),
            app_id: None,
            language: None,
            pauses_when_away: false,
            stays_on_its_thread: PhantomData,
        }
    }

    /// Sets the design size: the area, in points, that is scaled to fit the window, with black bars where it must.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Sets the size that the window opens at, in the desktop's logical pixels. The default is the design size.
    /// One that is larger than the screen is scaled down to suit it.
    pub fn window_size(self, size: impl Into<Vec2>) -> Self {
        Self { window_size: Some(size.into()), ..self }
    }

    /// Sets the folder of the game's files, in place of `assets`. A relative one is looked for as [`Assets`] says.
    pub fn assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: folder.into(), ..self }
    }

    /// Sets [`Display::fit`] to start with.
    pub fn fit(mut self, fit: Fit) -> Self {
        self.display.fit = fit;
        self
    }

    /// Starts with [`Display::pixel_art`] on, and [`Fit::Integer`].
    pub fn pixel_art(mut self) -> Self {
        self.display.pixel_art = true;
        self.fit(Fit::Integer)
    }

    /// Starts with [`Display::fullscreen`] on.
    pub fn fullscreen(mut self) -> Self {
        self.display.fullscreen = true;
        self
    }

    /// Has the game and its sound stand still while the window is hidden or lacks the focus. It starts
    /// [`Window::pauses_when_away`](crate::Window::pauses_when_away) on.
    pub fn pause_when_away(self) -> Self {
        Self { pauses_when_away: true, ..self }
    }

    /// Sets the name by which a Linux desktop matches the window to the game's `.desktop` file and its icon, such as
    /// `"org.example.HoneyRaid"`. The default is the executable's name.
    pub fn app_id(self, id: impl Into<String>) -> Self {
        Self { app_id: Some(id.into()), ..self }
    }

    /// Sets [`Context::language`], in place of the system's.
    pub fn language(self, tag: impl Into<String>) -> Self {
        Self { language: Some(tag.into()), ..self }
    }

    /// Has [`Screen::fixed_update`] called once for every so many seconds, such as `1.0 / 60.0`. A frame catches up on
    /// at most a tenth of a second, and lets the rest go.
    pub fn fixed_step(self, seconds: f32) -> Self {
        Self { fixed_step: Some(seconds), ..self }
    }

    /// Sets the folder for [`Context::saves`]. The default is one named after the title, in the platform's place for
    /// such data; and with no window, saves are kept only in memory.
    #[cfg(feature = "save")]
    pub fn saves(self, folder: impl Into<PathBuf>) -> Self {
        Self { saves: Some(folder.into()), ..self }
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
        #[cfg(windows)]
        let title = self.title.clone();
        #[cfg(windows)]
        super::message_box::show_panics(title.clone());
        let result = self.run_boxed(Box::new(|cx| set_up(cx).map(RunningScreen::new)));
        #[cfg(target_arch = "wasm32")]
        if let Err(error) = &result {
            super::web::fail(error);
        }
        #[cfg(windows)]
        if let Err(error) = &result {
            super::message_box::show(&title, format!("{error:?}"));
        }
        result
    }

    /// Calls `set_up` to build the first screen, and returns the game to be stepped by hand.
    ///
    /// # Errors
    /// Whatever `set_up` returns, or a design size that is not above 0.
    pub fn headless<S: Screen>(self, set_up: impl FnOnce(&mut Context) -> GameResult<S>) -> GameResult<Headless> {
        let (seed, language) = (self.seed.unwrap_or(0), self.language_for(false));
        let start = Start { seed, pixels: self.pixels(), debug: false, language, saves: Vec::new() };
        let cx = self.context(&start, self.storage(false))?;
        Ok(Headless::new(Director::new(cx, self.fixed_step, |cx| set_up(cx).map(RunningScreen::new))?))
    }

    fn pixels(&self) -> UVec2 {
        self.size.round().as_uvec2().max(UVec2::ONE)
    }

    fn language_for(&self, shown: bool) -> String {
        let of_system = || if shown { system_language() } else { None };
        self.language.clone().or_else(of_system).unwrap_or_else(|| USUAL_LANGUAGE.into())
    }

    fn storage(&self, shown: bool) -> Storage {
        #[cfg(target_os = "android")]
        if let Some(folder) = super::android::saves_folder().filter(|_| shown && self.saves.is_none()) {
            return Storage::Folder(folder);
        }
        self.saves.clone().map_or_else(
            || if shown { Storage::for_game(&self.title) } else { Storage::in_memory([]) },
            Storage::Folder,
        )
    }

    fn context(&self, start: &Start, storage: Storage) -> Result<Context, Error> {
        for (what, size) in [("App::size", self.size), ("App::window_size", self.window_size.unwrap_or(self.size))] {
            if !(size.is_finite() && size.min_element() > 0.0) {
                return Err(Error::bad_value(what, format!("it is {size}, but both sides must be above 0")));
            }
        }
        if let Some(id) = self.app_id.as_ref().filter(|id| id.contains(char::is_control)) {
            return Err(Error::bad_value("App::app_id", format!("{id:?} has a control character")));
        }
        if let Some(step) = self.fixed_step.filter(|step| !(1e-4..=1e4).contains(step)) {
            return Err(Error::bad_value(
                "App::fixed_step",
                format!("it is {step}, but must be from 0.0001 to 10000 seconds"),
            ));
        }
        let display = Display { pixels: start.pixels, ..self.display.clone() };
        let mut cx = Context::new(self.size, Assets::new(&self.assets), start.seed, display, storage);
        cx.debugger.enabled = start.debug;
        cx.language.clone_from(&start.language);
        (cx.window.title, cx.window.pauses_when_away) = (self.title.clone(), self.pauses_when_away);
        Ok(cx)
    }

    /// Not generic, so that it is compiled once, in this crate.
    fn run_boxed(self, set_up: SetUp<'_>) -> GameResult {
        let flags = Flags::parse(self.flags.clone())?;
        if flags.help {
            print!("{}\n\n{}", self.title, flags::HELP);
            return Ok(());
        }
        match flags.live.clone().filter(|_| !cfg!(target_arch = "wasm32")) {
            Some(folder) => live::supervised(folder, |folder| self.play(flags, Some(folder), set_up)),
            None => self.play(flags, None, set_up),
        }
    }

    fn play(self, flags: Flags, supervisor: Option<live::Folder>, set_up: SetUp<'_>) -> GameResult {
        let (pixels, shown) = (flags.size.unwrap_or(self.pixels()), !flags.headless);
        let capture = flags.capture.as_deref().map(|path| Capture::new(path, pixels)).transpose()?;
        let (mut storage, seed) =
            (self.storage(shown), flags.seed.or(self.seed).unwrap_or_else(|| if shown { any_seed() } else { 0 }));
        let language = self.language_for(shown);
        let (mut start, mut player) = (Start { seed, pixels, debug: flags.debug, language, saves: Vec::new() }, None);
        if let Some(path) = &flags.replay {
            (start, player) = Player::open(path, &self.title).map(|(start, player)| (start, Some(player)))?;
            storage = Storage::in_memory(std::mem::take(&mut start.saves));
        } else if flags.record.is_some() || supervisor.is_some() {
            start.saves = storage.snapshot()?;
        }
        let recorder = flags.record.as_deref().map(|path| Recorder::create(path, &self.title, &start)).transpose()?;
        let mut live = supervisor.map(|folder| Live::open(folder, &self.title, &mut start)).transpose()?;
        if live.is_some() {
            let seen = Storage::in_memory(std::mem::take(&mut start.saves));
            storage = Storage::Shadowed(Box::new(Shadow { seen, real: storage, writes_through: false }));
        }

        let mut cx = self.context(&start, storage)?;
        if shown {
            window::prepare(&mut cx)?;
        }
        if let Some(live) = &live {
            live.prepare(&mut cx);
        }
        let mut director = Director::new(cx, self.fixed_step, set_up)?;
        director.recorder = recorder;
        if let Some(live) = &mut live {
            live.catch_up(&mut director)?;
        }
        let place = live.as_ref().and_then(Live::place);
        let limit = flags.frames.or((!shown && player.is_none()).then_some(flags::HEADLESS_FRAMES));
        let mut run = Playthrough {
            limit,
            frames: 0,
            capture,
            capture_size: if player.is_some() && flags.size.is_none() { self.pixels() } else { pixels },
            player,
            is_shown: shown,
            live,
        };
        if shown {
            let size = flags.size.map(|size| size.as_vec2()).or(self.window_size).unwrap_or(self.size);
            let opening = window::Opening { size, is_exact: flags.size.is_some(), app_id: self.app_id, place };
            return window::run(director, opening, run);
        }
        let mut game = Headless::new(director);
        while run.step(&mut game.director, FRAME)? {
            game.save_screenshots();
            run.capture.iter_mut().try_for_each(|capture| capture.frame(|| game.screenshot_at(run.capture_size)))?;
        }
        run.capture.take().map_or(Ok(()), |capture| capture.finish(|| game.screenshot_at(run.capture_size)))?;
        run.finish(&mut game.director)
    }
}

fn any_seed() -> u64 {
    #[cfg(target_arch = "wasm32")]
    let noise = js_sys::Math::random().to_bits();
    #[cfg(not(target_arch = "wasm32"))]
    let noise = 0u64;
    RandomState::new().hash_one(noise)
}
