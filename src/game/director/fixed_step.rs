//! The fixed update, and the steps of the bodies.

use super::Director;
use crate::game::Stage;
use crate::scene::Tick;

/// The most seconds that one frame catches up on.
const CATCH_UP: f64 = 0.1;
/// Seconds. Bodies take steps of this length in a game that has no fixed update.
const BODY_STEP: f32 = 1.0 / 60.0;

impl Director {
    /// Takes the steps that are due in a frame. Returns the share of it that the actions have had, if they have had any.
    pub(super) fn step_fixed(&mut self, dt: f32, game_dt: f32) -> Option<f64> {
        let is_paused = game_dt == 0.0 && dt > 0.0;
        if is_paused || self.fixed_step.is_none() {
            self.cx.input.drop_backlog();
        }
        let step =
            self.fixed_step.or_else(|| self.cx.scene.has_bodies().then_some(BODY_STEP)).filter(|_| !is_paused)?;
        let length = f64::from(step);
        let gained = f64::from(game_dt).min((CATCH_UP / length).round().max(1.0) * length);
        self.stack.top.owed += gained;
        let mut played = None;
        // Frames that add up to a step may fall a hair short of it.
        while self.stack.top.owed >= length * (1.0 - 1e-5) {
            self.stack.top.owed -= length;
            if self.cx.scene.has_bodies() {
                let share = (1.0 - self.stack.top.owed / gained).clamp(played.unwrap_or(0.0), 1.0);
                self.step_actions(dt, played.replace(share), share);
            }
            self.take_step(step);
        }
        let is_over = self.fixed_step.is_none() && !self.cx.scene.has_bodies();
        let lag = if is_over { 0.0 } else { (1.0 - self.stack.top.owed / length).clamp(0.0, 1.0) as f32 };
        self.cx.scene.tree.set_lag(lag);
        self.cx.scene.each_camera(|camera, _| camera.set_lag(lag));
        played
    }

    fn take_step(&mut self, step: f32) {
        let has_update = self.fixed_step.is_some();
        self.cx.scene.each_camera(|camera, _| camera.begin_fixed_step());
        self.cx.scene.tree.begin_fixed_step();
        if has_update {
            self.cx.input.begin_fixed_step();
            let updated = self.running.screen.fixed_update(&mut self.cx, step);
            self.keep(updated);
            self.run_systems(Stage::Fixed, step);
        }
        let scene = &mut self.cx.scene;
        scene.step_bodies(step);
        scene.carry_movers(Tick::FixedStep, step);
        scene.hold_bodies();
        scene.tree.end_fixed_step();
        scene.each_camera(|camera, _| camera.end_fixed_step());
        self.find_contacts(step);
        self.cx.scene.pass_over_solved();
        self.deliver_contacts();
        if has_update {
            self.cx.input.end_fixed_step();
        }
    }
}
