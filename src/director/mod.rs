//! One frame of a game, in order. The hosts supply the time and the input, and take the draw list.

mod debugging;
mod overlay;

use glam::UVec2;

use crate::action::{Cue, CueKind};
use crate::batch::Batcher;
use crate::error::{Error, GameError, GameResult};
use crate::game::{Callback, Context, Running};
use crate::tree::ROOT;
use debugging::Debugging;

pub(crate) struct Director {
    pub cx: Context,
    pub running: Running,
    pub batcher: Batcher,
    debugging: Debugging,
    /// The frame's first error. The frame is completed all the same, so that nothing is left half-stepped.
    error: Option<GameError>,
}

impl Director {
    /// Sets a game up. Whatever `set_up` moves starts out there, rather than getting there during the first frame.
    pub fn new(mut cx: Context, set_up: impl FnOnce(&mut Context) -> GameResult<Running>) -> GameResult<Self> {
        let running = as_jumps(&mut cx, set_up)?;
        let mut director = Self { cx, running, batcher: Batcher::new(), debugging: Debugging::default(), error: None };
        director.outcome()?;
        Ok(director)
    }

    pub fn frame(&mut self, dt: f32) -> GameResult {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(Error::bad_value("dt", format!("it is {dt}, but must be 0 or more seconds")).into());
        }
        if self.cx.assets.step(dt) {
            self.cx.scene.resize_sprites();
        }
        self.debugging.note_frame_time(dt);
        let Some(dt) = self.debugging.begin_frame(&mut self.cx, dt) else {
            self.cx.input.end_frame();
            return Ok(());
        };
        let scene = &self.cx.scene;
        let scaled = (dt * scene.actions.node_rate(ROOT, &scene.tree)).min(f32::MAX);
        let updated = self.running.screen.update(&mut self.cx, scaled);
        self.keep(updated);
        self.step_actions(dt);
        self.cx.scene.step_visuals(dt);
        self.step_contacts(dt);
        self.deliver_cues();
        self.cx.input.end_frame();
        self.outcome()
    }

    pub fn step_actions(&mut self, dt: f32) {
        self.cx.scene.actions.begin_frame(dt);
        self.deliver_cues();
    }

    fn deliver_cues(&mut self) {
        loop {
            let scene = &mut self.cx.scene;
            let Some(cue) = scene.actions.next_cue(&mut scene.tree, &mut scene.warnings) else { return };
            if scene.contains(cue.node) {
                let result = self.deliver(&cue);
                self.keep(result);
            }
        }
    }

    fn deliver(&mut self, cue: &Cue) -> GameResult {
        let Self { cx, running, .. } = self;
        let mut call = |cx: &mut Context, payload: &dyn std::any::Any, progress: f32| {
            let callback: &Callback = payload.downcast_ref().expect("every payload is made by `Callback::payload`");
            (callback.0)(running, cx, cue.node, progress)
        };
        match &cue.kind {
            CueKind::Call(payload) => _ = as_jumps(cx, |cx| call(cx, &**payload, 1.0))?,
            CueKind::Tween(payload, progress) => _ = call(cx, &**payload, *progress)?,
            CueKind::Ask(payload) => {
                if call(cx, &**payload, 1.0)? {
                    cx.scene.actions.release(cue.action, &cx.scene.tree);
                }
            }
            CueKind::Remove => _ = cx.scene.remove(cue.node),
        }
        Ok(())
    }

    pub fn step_contacts(&mut self, dt: f32) {
        let scene = &mut self.cx.scene;
        scene.collisions.step(&mut scene.tree, dt, &mut scene.warnings);
        while let Some(event) = self.cx.scene.next_contact() {
            if self.cx.debugger.enabled && event.began {
                self.debugging.note(&mut self.cx, &event.contact);
            }
            let screen = &mut self.running.screen;
            let result = as_jumps(&mut self.cx, |cx| match event.began {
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

    /// Fills the batcher's draw list for a target of some size.
    pub fn draw(&mut self, target: UVec2) -> Result<(), Error> {
        self.batcher.build(&mut self.cx.scene, target, |scene, viewport, painter| {
            if self.cx.debugger.enabled {
                overlay::draw(&self.debugging, &self.cx.debugger, scene, viewport, painter);
            }
        })
    }
}

/// Runs game code whose changes of pose are jumps for colliders, not motion.
fn as_jumps<R>(cx: &mut Context, code: impl FnOnce(&mut Context) -> R) -> R {
    let recording = cx.scene.tree.begin_jumps();
    let result = code(cx);
    cx.scene.tree.end_jumps(recording);
    result
}
