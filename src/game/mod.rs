//! What a game is given, what it implements, and the actions that call back into it.

mod actions;
mod awaited;
pub(crate) mod debug;
pub(crate) mod director;
mod display;
#[cfg(feature = "text")]
mod interface;
mod lifecycle;
#[cfg(feature = "audio")]
mod node_sounds;
mod screens;
mod shared;
mod systems;
mod transitions;
#[cfg(feature = "text")]
mod widgets;
mod window;

use std::any::Any;

#[cfg(feature = "audio")]
pub use actions::PlaySound;
pub use actions::{Animate, AnimateRig};
pub use actions::{CallBlock, Outcome, WaitUntil};
pub(crate) use actions::{Callback, RunningScreen};
pub use actions::{Lerp, Tween};
pub use debug::Debugger;
pub use display::Display;
#[cfg(feature = "internals")]
pub use display::Faults;
pub(crate) use screens::{ScreenChange, SetUp};
pub use shared::Shared;
pub use systems::Stage;
pub use transitions::Transition;
pub(crate) use transitions::{PendingTransition, TransitionKind};
pub use window::{Cursor, ScreenOrientation, Window};

use crate::assets::Assets;
use crate::base::error::GameResult;
use crate::base::random::Random;
use crate::draw::Effect;
use crate::input::Input;
use crate::scene::Scene;
use crate::scene::collision::Contact;

/// The engine, as a game sees it. The fields are public so that several can be borrowed at once.
#[non_exhaustive]
pub struct Context {
    /// The nodes of the running screen.
    pub scene: Scene,
    /// The game's files.
    pub assets: Assets,
    /// The keyboard, mouse, fingers and gamepads.
    pub input: Input,
    /// Sound and music.
    #[cfg(feature = "audio")]
    pub audio: crate::audio::Audio,
    /// What is kept from one run to the next.
    #[cfg(feature = "save")]
    pub saves: crate::saves::Saves,
    /// The game's own values that outlast a screen.
    pub shared: Shared,
    /// How the design size is shown.
    pub display: Display,
    /// The title, the icon, the cursor and the pace of frames.
    pub window: Window,
    /// What [`Widget`](crate::Widget)s look like.
    #[cfg(feature = "text")]
    pub theme: crate::ui::parts::Theme,
    /// Random numbers: different on each run in a window, and the same on each headless run, unless
    /// [`App::seed`](crate::App::seed) says otherwise.
    pub random: Random,
    /// The debug overlay.
    pub debugger: Debugger,
    /// What is done to the whole picture, on every screen, HUD and all. Lengths are points of the screen.
    pub effects: Vec<Effect>,
    systems: systems::Systems,
    listeners: Vec<lifecycle::Listener>,
    pub(crate) language: String,
    /// For the host to open.
    #[cfg(feature = "links")]
    pub(crate) urls: Vec<String>,
    #[cfg(feature = "audio")]
    pub(crate) node_sounds: node_sounds::NodeSounds,
    pub(crate) frame_time: f32,
    /// Where the next picture is to be saved.
    pub(crate) screenshots: Vec<std::path::PathBuf>,
    pub(crate) is_transition_running: bool,
    pub(crate) quitting: bool,
    /// What is to happen to the screens at the end of the frame.
    pub(crate) changes: Vec<ScreenChange>,
    pub(crate) transition: Option<PendingTransition>,
}

impl Context {
    #[cfg_attr(not(feature = "save"), allow(unused_variables))]
    pub(crate) fn new(
        size: glam::Vec2,
        assets: Assets,
        seed: u64,
        display: Display,
        storage: crate::saves::Storage,
    ) -> Self {
        Self {
            scene: Scene::new(size),
            assets,
            input: Input::new(),
            #[cfg(feature = "audio")]
            audio: crate::audio::Audio::new(),
            #[cfg(feature = "save")]
            saves: crate::saves::Saves::new(storage),
            shared: Shared::new(),
            display,
            window: Window::new(),
            #[cfg(feature = "text")]
            theme: crate::ui::parts::Theme::default(),
            random: Random::new(seed),
            debugger: Debugger::new(),
            effects: Vec::new(),
            systems: systems::Systems::default(),
            listeners: Vec::new(),
            language: String::new(),
            #[cfg(feature = "links")]
            urls: Vec::new(),
            #[cfg(feature = "audio")]
            node_sounds: Default::default(),
            frame_time: 0.0,
            screenshots: Vec::new(),
            is_transition_running: false,
            quitting: false,
            changes: Vec::new(),
            transition: None,
        }
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        #[cfg(feature = "save")]
        let of_saves = self.saves.warnings.all();
        #[cfg(not(feature = "save"))]
        let of_saves = &[];
        [self.scene.warnings.all(), self.assets.warnings.all(), of_saves].concat()
    }

    /// Has the picture at the end of this frame saved as a PNG file, in a folder that is made if need be. A browser offers
    /// it as a download, by the last part of the path. A failure is reported as a warning, and the game goes on.
    pub fn save_screenshot(&mut self, path: impl Into<std::path::PathBuf>) {
        self.screenshots.push(path.into());
    }

    /// Lays the scene's interface out now, as the end of the frame would, so that
    /// [`Scene::layout_size`] and [`Scene::world_position`] can be asked of what has just been added.
    pub fn lay_out(&mut self) {
        self.scene.camera.visible = self.display.viewport(self.scene.size(), self.display.pixels).visible();
        self.scene.safe_area = self.display.safe_area(self.scene.size());
        #[cfg(feature = "text")]
        crate::ui::lay_out(&mut self.scene, &self.theme, self.input.is_steering);
        #[cfg(not(feature = "text"))]
        crate::ui::lay_out_plainly(&mut self.scene);
    }

    /// Ends the game when this frame is over.
    pub fn quit(&mut self) {
        self.quitting = true;
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("scene", &self.scene).finish_non_exhaustive()
    }
}

/// A game's own state and rules. `()` is a screen that has none.
///
/// Each frame has the widgets' callbacks, any fixed steps, [`update`](Self::update), the actions, and then the contacts.
/// An error from any of them ends the game, once that frame is complete.
#[allow(unused_variables)]
pub trait Screen: Any {
    /// Called once, after the screen has been set up.
    fn enter(&mut self, cx: &mut Context) -> GameResult {
        Ok(())
    }

    /// Called when the screen above this one has been popped.
    fn resume(&mut self, cx: &mut Context) -> GameResult {
        Ok(())
    }

    /// Called once, when the screen is popped or replaced, the game quits, or its window or tab is closed.
    fn exit(&mut self, cx: &mut Context) -> GameResult {
        Ok(())
    }

    /// Called at a steady rate, if [`App::fixed_step`](crate::App::fixed_step) has set one, with the contacts after
    /// each call. What it moves, turns or scales is drawn between its last two poses, so that it looks smooth.
    fn fixed_update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        Ok(())
    }

    /// Called once a frame, with the seconds since the last. Colliders that it moves are swept along the way.
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        Ok(())
    }

    /// Called when two colliders begin to touch, in order of time. Both nodes are there, and still enabled.
    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        Ok(())
    }

    /// Called once for each [`contact`](Self::contact), when the two part. Removing or disabling a collider ends its
    /// contacts in the next frame, so either node may be gone.
    fn contact_ended(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        Ok(())
    }
}

impl Screen for () {}
