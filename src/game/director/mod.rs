//! One frame of a game, in order. The hosts supply the time and the input, and take the draw list.

mod fixed_step;
mod stack;

use crate::base::error::{Error, GameError, GameResult};
use crate::game::debug::DebugSession;
use crate::game::{Callback, Context, RunningScreen};
use crate::input::Event;
use crate::input::replay::Recorder;
use crate::scene::action::{Request, RequestKind};
use crate::scene::tree::ROOT;
use crate::view::Batcher;
use stack::Stack;

pub(crate) struct Director {
    pub cx: Context,
    pub running: RunningScreen,
    pub batcher: Batcher,
    pub recorder: Option<Recorder>,
    /// The length of the last frame.
    pub last_dt: f32,
    /// Seconds, if the game has a fixed update.
    fixed_step: Option<f32>,
    stack: Stack,
    debug: DebugSession,
    /// The frame's first error. The frame is completed all the same, so that nothing is left half-stepped.
    error: Option<GameError>,
}

impl Director {
    pub fn new(
        cx: Context,
        fixed_step: Option<f32>,
        set_up: impl FnOnce(&mut Context) -> GameResult<RunningScreen>,
    ) -> GameResult<Self> {
        let (running, batcher, (stack, debug)) = (RunningScreen::new(()), Batcher::new(), Default::default());
        let mut director =
            Self { cx, running, batcher, recorder: None, last_dt: 0.0, fixed_step, stack, debug, error: None };
        director.enter(set_up)?;
        director.end_frame()?;
        Ok(director)
    }

    /// Takes in something that the player did.
    pub fn apply(&mut self, event: Event) {
        self.recorder.iter_mut().for_each(|recorder| recorder.event(event));
        if let Event::Resize(pixels) = event {
            self.cx.display.pixels = pixels.max(glam::UVec2::ONE);
            self.lay_out();
            for scene in self.stack.scenes() {
                scene.camera.visible = self.cx.scene.camera.visible;
                crate::ui::lay_out(scene);
            }
        }
        self.cx.input.apply(event);
    }

    pub fn frame(&mut self, dt: f32) -> GameResult {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(Error::bad_value("dt", format!("it is {dt}, but must be 0 or more seconds")).into());
        } else if self.stack.has_closed {
            return Ok(());
        }
        // Before the frame is run, so that one which crashes is on record.
        self.recorder.iter_mut().try_for_each(|recorder| recorder.frame(dt))?;
        if self.cx.assets.step(dt) {
            self.cx.scene.resize_sprites();
            self.stack.scenes().for_each(|scene| scene.resize_sprites());
        }
        self.last_dt = dt;
        self.debug.note_frame_time(dt);
        let Some(dt) = self.debug.begin_frame(&mut self.cx, dt) else {
            self.cx.input.end_frame();
            self.cx.input.drop_backlog();
            return Ok(());
        };
        self.stack.step(dt);
        #[cfg(feature = "text")]
        self.step_widgets(dt);
        let scene = &self.cx.scene;
        let scaled = (dt * scene.actions.node_rate(ROOT, &scene.tree)).min(f32::MAX);
        self.step_fixed(scaled, scaled == 0.0 && dt > 0.0);
        let updated = self.running.screen.update(&mut self.cx, scaled);
        self.keep(updated);
        self.step_actions(dt);
        self.cx.scene.step_visuals(dt);
        self.step_contacts(dt);
        self.deliver_requests();
        self.cx.scene.step_camera(scaled);
        self.cx.input.end_frame();
        self.end_frame()
    }

    fn end_frame(&mut self) -> GameResult {
        self.change_screens();
        self.lay_out();
        // Drawing settles the tree too, and whether a frame is drawn must make no difference to the game.
        self.cx.scene.tree.update_transforms();
        self.outcome()
    }

    /// Fits the running screen to the window, and puts its widgets in place.
    fn lay_out(&mut self) {
        let cx = &mut self.cx;
        cx.scene.camera.visible = cx.display.viewport(cx.scene.size(), cx.display.pixels).visible();
        #[cfg(feature = "text")]
        crate::ui::sync_visuals(&mut cx.scene, &cx.theme, false);
        crate::ui::lay_out(&mut cx.scene);
        #[cfg(feature = "text")]
        if cx.scene.focus().is_none() {
            crate::ui::sync_visuals(&mut cx.scene, &cx.theme, true);
        }
    }

    #[cfg(feature = "text")]
    fn step_widgets(&mut self, dt: f32) {
        for (node, callback, value) in crate::ui::step(&mut self.cx.scene, &mut self.cx.input, dt) {
            let result =
                as_teleports(&mut self.cx, |cx| Callback::call(&*callback, &mut self.running, cx, node, value));
            self.keep(result.map(drop));
        }
    }

    pub fn step_actions(&mut self, dt: f32) {
        self.cx.scene.actions.begin_frame(dt);
        self.deliver_requests();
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
            RequestKind::Call(callback) => _ = as_teleports(cx, |cx| call(cx, &**callback, 1.0))?,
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
        let scene = &mut self.cx.scene;
        scene.collisions.step(&mut scene.tree, dt, &mut scene.warnings);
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

    fn outcome(&mut self) -> GameResult {
        let fault = self.cx.scene.fault.take().map(GameError::from);
        self.error.take().or(fault).map_or(Ok(()), Err)
    }
}

/// Runs game code whose changes of pose are jumps for colliders, not motion.
fn as_teleports<R>(cx: &mut Context, code: impl FnOnce(&mut Context) -> R) -> R {
    let recording = cx.scene.tree.begin_teleports();
    let result = code(cx);
    cx.scene.tree.end_teleports(recording);
    result
}
