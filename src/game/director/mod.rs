//! One frame of a game, in order. The hosts supply the time and the input, and take the draw list.

mod fixed_step;
#[cfg_attr(not(feature = "inspector"), path = "no_inspector.rs")]
mod inspector;
#[cfg(feature = "text")]
mod interface;
mod lifecycle;
mod loads;
mod picture;
mod stack;
mod transition;

use crate::base::error::{Error, GameError, GameResult};
use crate::game::debug::{DebugSession, Supervision, edits};
use crate::game::{Callback, Context, RunningScreen, Stage};
use crate::input::Event;
use crate::input::replay::Recorder;
use crate::scene::action::{Request, RequestKind};
use crate::scene::tree::ROOT;
use crate::scene::{CLOCK_PERIOD, Tick};
use crate::{ui, view};
use picture::Picture;
use stack::Stack;

/// What a frame does, in order. Drawing is not among these: it comes after, or never, and changes nothing.
#[derive(Clone, Copy, PartialEq)]
enum FrameStage {
    Transition,
    /// They take their input before the game sees it.
    Widgets,
    /// `fixed_update` and the solver, as often as they are due, with the contacts after each. Where there are bodies, the
    /// actions are run up to the time of each step first.
    FixedSteps,
    Update,
    /// For what the fixed steps have left of the frame.
    Actions,
    /// Scrolling, particles, trails and animated tiles.
    Visuals,
    Contacts,
    Camera,
    /// The changes of screen that the frame has asked for.
    Screens,
    Layout,
    /// World transforms, the extents of endless planes, and where the sounds on nodes are heard from.
    Transforms,
}

impl FrameStage {
    const ALL: [Self; 11] = [
        Self::Transition,
        Self::Widgets,
        Self::FixedSteps,
        Self::Update,
        Self::Actions,
        Self::Visuals,
        Self::Contacts,
        Self::Camera,
        Self::Screens,
        Self::Layout,
        Self::Transforms,
    ];
}

pub(crate) struct Director {
    pub cx: Context,
    pub running: RunningScreen,
    pub picture: Picture,
    pub recorder: Option<Recorder>,
    /// The length of the last frame.
    pub last_dt: f32,
    pub supervision: Supervision,
    /// The size of the real window. During a replay, the game's is that of the recording.
    pub window_pixels: Option<glam::UVec2>,
    inspector: Option<Box<inspector::Inspector>>,
    /// Seconds, if the game has a fixed update.
    fixed_step: Option<f32>,
    stack: Stack,
    debug: DebugSession,
    touch_controls: ui::TouchControls,
    /// The frame's first error. The frame is completed all the same, so that nothing is left half-stepped.
    error: Option<GameError>,
}

impl Director {
    pub fn new(
        cx: Context,
        fixed_step: Option<f32>,
        set_up: impl FnOnce(&mut Context) -> GameResult<RunningScreen>,
    ) -> GameResult<Self> {
        let mut director = Self {
            cx,
            running: RunningScreen::new(()),
            picture: Picture::new(),
            recorder: None,
            last_dt: 0.0,
            supervision: Supervision::default(),
            window_pixels: None,
            inspector: None,
            fixed_step,
            stack: Stack::default(),
            debug: DebugSession::default(),
            touch_controls: Default::default(),
            error: None,
        };
        director.enter(set_up)?;
        director.run_stages(FrameStage::Screens, 0.0);
        director.outcome()?;
        Ok(director)
    }

    pub fn shows_overlay(&self) -> bool {
        self.cx.debugger.enabled || self.supervision.shows_overlay
    }

    /// Takes in something that the player did, unless the inspector does.
    pub fn send(&mut self, event: Event) {
        if let Some(event) = self.inspect(event) {
            self.apply(event);
        }
    }

    /// Gives the game and its recording an event.
    pub fn apply(&mut self, event: Event) {
        // A wheel turns over a window that lacks the focus, and all of that would come at once when the game goes on.
        if matches!(event, Event::Wheel(_)) && self.cx.window.holds_game() {
            return;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.event(event.clone());
        }
        match event {
            Event::Arrival => self.arrive(),
            Event::Resize(pixels) => {
                self.cx.display.pixels = pixels.max(glam::UVec2::ONE);
                self.lay_out();
            }
            Event::Insets(insets) => {
                self.cx.display.insets = insets;
                self.lay_out();
            }
            Event::Edit(edit) => _ = as_teleports(&mut self.cx, |cx| edits::carry_out(edit, cx)),
            Event::Fullscreen(is_on) => self.cx.display.fullscreen = is_on,
            Event::Lifecycle(change) => {
                self.cx.input.apply(event);
                self.change_presence(change);
            }
            _ => self.cx.input.apply(event),
        }
    }

    pub fn frame(&mut self, dt: f32) -> GameResult {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(Error::bad_value("dt", format!("it is {dt}, but must be 0 or more seconds")).into());
        } else if self.stack.has_closed {
            return self.outcome();
        }
        self.follow_presence();
        if self.cx.window.holds_game() {
            return self.outcome();
        }
        // Before the frame is run, so that one which crashes is on record.
        if let Some(recorder) = &mut self.recorder {
            recorder.frame(dt)?;
        }
        if self.cx.assets.step(dt) {
            self.cx.scene.follow_reloads();
            self.stack.held_scenes().for_each(|(_, scene)| scene.follow_reloads());
        }
        self.last_dt = dt;
        self.debug.note_frame_time(dt);
        let Some(dt) = self.debug.begin_frame(&mut self.cx, dt) else {
            self.cx.input.end_frame();
            self.cx.input.drop_backlog();
            return Ok(());
        };
        self.cx.frame_time = dt;
        self.picture.clock = (self.picture.clock + f64::from(dt)) % CLOCK_PERIOD;
        self.run_stages(FrameStage::Transition, dt);
        self.outcome()
    }

    /// Runs the stages from one to the last.
    fn run_stages(&mut self, first: FrameStage, dt: f32) {
        // The root's speed and pause apply to the game's own time. They are read once the widgets have had their say.
        let mut game_dt = 0.0;
        // The share of the frame that the actions have had, if they have had a turn.
        let mut played = None;
        for stage in FrameStage::ALL.into_iter().skip_while(|&stage| stage != first) {
            self.time_stage(Some(stage));
            match stage {
                FrameStage::Transition => self.step_transition(dt),
                FrameStage::Widgets => {
                    let awaited = as_teleports(&mut self.cx, |cx| cx.deliver_awaited_button(&mut self.running));
                    self.keep(awaited);
                    #[cfg(feature = "text")]
                    self.step_interface(dt);
                    self.touch_controls.step(&mut self.cx.scene, &mut self.cx.input);
                }
                FrameStage::FixedSteps => {
                    game_dt = (dt * self.cx.scene.actions.node_rate(ROOT, &self.cx.scene.tree)).min(f32::MAX);
                    played = self.step_fixed(dt, game_dt);
                }
                FrameStage::Update => {
                    let updated = self.running.screen.update(&mut self.cx, game_dt);
                    self.keep(updated);
                    self.run_systems(Stage::Update, game_dt);
                    self.cx.scene.follow_bodies(game_dt);
                }
                FrameStage::Actions => {
                    self.step_actions(dt, played, 1.0);
                    if !self.cx.scene.has_bodies() {
                        self.cx.scene.carry_movers(Tick::Frame, game_dt);
                    }
                }
                FrameStage::Visuals => {
                    self.run_systems(Stage::Visuals, game_dt);
                    self.cx.scene.follow_bodies(0.0);
                    self.cx.scene.step_visuals(dt);
                }
                FrameStage::Contacts => {
                    self.step_contacts(dt);
                    self.deliver_requests();
                }
                FrameStage::Camera => {
                    self.cx.scene.step_cameras(game_dt);
                    self.run_systems(Stage::Late, game_dt);
                    self.cx.input.end_frame();
                }
                FrameStage::Screens => self.change_screens(),
                FrameStage::Layout => {
                    self.lay_out();
                    #[cfg(feature = "text")]
                    self.finish_interface();
                }
                FrameStage::Transforms => {
                    for scene in self.stack.held_scenes_in_view().chain([&mut self.cx.scene]) {
                        scene.step_skeletons(0.0);
                        if !scene.tree.is_unchanged() {
                            scene.follow_bodies(0.0);
                        }
                        scene.tree.update_transforms();
                        view::measure_planes(scene);
                    }
                    #[cfg(feature = "audio")]
                    self.cx.node_sounds.step(&mut self.cx.audio, &self.cx.scene, |node| {
                        self.stack.held_scenes().any(|(_, scene)| scene.contains(node))
                    });
                }
            }
        }
        self.time_stage(None);
    }

    fn run_systems(&mut self, stage: Stage, dt: f32) {
        let result = self.cx.run_systems(stage, dt);
        self.keep(result);
    }

    /// Fits every scene to the window, and puts the widgets of those that are drawn in place.
    fn lay_out(&mut self) {
        self.cx.lay_out();
        let visible = self.cx.scene.camera.visible;
        for (_, scene) in self.stack.held_scenes() {
            scene.safe_area = self.cx.scene.safe_area;
            if scene.camera.visible != visible {
                scene.camera.refit(visible);
            }
        }
        for scene in self.stack.held_scenes_in_view() {
            #[cfg(feature = "text")]
            ui::lay_out(scene, &self.cx.theme, self.cx.input.is_steering);
            #[cfg(not(feature = "text"))]
            ui::lay_out_plainly(scene);
        }
    }

    /// Runs the actions from one share of a frame, or from its start, to another.
    pub fn step_actions(&mut self, dt: f32, from: Option<f64>, to: f64) {
        if from.is_none() {
            self.cx.scene.actions.begin_frame();
        }
        let seconds = f64::from(dt) * (to - from.unwrap_or(0.0));
        self.cx.scene.actions.begin_slice(seconds);
        self.deliver_requests();
        self.cx.scene.step_skeletons(seconds);
    }

    fn deliver_requests(&mut self) {
        loop {
            let scene = &mut self.cx.scene;
            let Some(request) = scene.actions.next_request(&mut scene.tree, &mut scene.warnings) else { return };
            if scene.contains(request.node) {
                let result = self.deliver(&request);
                self.keep(result);
            }
        }
    }

    fn deliver(&mut self, request: &Request) -> GameResult {
        let Self { cx, running, .. } = self;
        let mut call =
            |cx: &mut Context, callback, progress| Callback::call(callback, running, cx, request.node, progress);
        match &request.kind {
            RequestKind::Call(callback) => {
                cx.scene.follow_bones_so_far(request.node);
                as_teleports(cx, |cx| call(cx, &**callback, 1.0))?;
            }
            &RequestKind::Oust { action, layer, fades } => cx.scene.oust(action, request.node, layer, fades),
            RequestKind::Fail(error) => {
                cx.scene.stop(request.action);
                return Err((**error).clone().into());
            }
            RequestKind::Tween(callback, progress) => _ = call(cx, &**callback, *progress)?,
            RequestKind::Ask(callback) => {
                if call(cx, &**callback, 1.0)? {
                    cx.scene.actions.release(request.action, &cx.scene.tree);
                }
            }
            RequestKind::Remove => _ = cx.scene.remove(request.node),
        }
        Ok(())
    }

    pub fn step_contacts(&mut self, dt: f32) {
        self.find_contacts(dt);
        self.deliver_contacts();
    }

    fn find_contacts(&mut self, dt: f32) {
        let scene = &mut self.cx.scene;
        scene.collisions.step(&mut scene.tree, dt, &mut scene.warnings);
    }

    fn deliver_contacts(&mut self) {
        while let Some(event) = self.cx.scene.next_contact() {
            if self.cx.debugger.enabled && event.began {
                self.debug.note(&mut self.cx, &event.contact);
            }
            let screen = &mut self.running.screen;
            let result = as_teleports(&mut self.cx, |cx| match event.began {
                true => screen.contact(cx, &event.contact),
                false => screen.contact_ended(cx, &event.contact),
            });
            self.keep(result);
        }
    }

    fn keep(&mut self, result: GameResult) {
        if let (Err(error), None) = (result, &self.error) {
            self.error = Some(error);
        }
    }

    pub fn outcome(&mut self) -> GameResult {
        let fault = self.cx.scene.fault.take().map(GameError::from);
        self.error.take().or(fault).map_or(Ok(()), Err)
    }
}

/// Runs game code whose changes of pose are teleports for colliders, not motion.
fn as_teleports<R>(cx: &mut Context, code: impl FnOnce(&mut Context) -> R) -> R {
    let recording = cx.scene.tree.begin_teleports();
    let result = code(cx);
    cx.scene.tree.end_teleports(recording);
    result
}
