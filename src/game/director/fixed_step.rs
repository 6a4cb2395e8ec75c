//! The fixed update.

use super::Director;
use crate::game::Stage;
use crate::scene::Tick;

/// The most seconds that one frame catches up on.
const CATCH_UP: f64 = 0.1;

impl Director {
    /// `dt` is the game's own time.
    pub(super) fn step_fixed(&mut self, dt: f32, paused: bool) {
        let Some(step) = self.fixed_step.filter(|_| !paused) else { return self.cx.input.drop_backlog() };
        let length = f64::from(step);
        self.stack.top.owed += f64::from(dt).min((CATCH_UP / length).round().max(1.0) * length);
        // Frames that add up to a step may fall a hair short of it.
        while self.stack.top.owed >= length * (1.0 - 1e-5) {
            self.stack.top.owed -= length;
            self.cx.scene.each_camera(|camera, _| camera.begin_fixed_step());
            self.cx.scene.tree.begin_fixed_step();
            self.cx.input.begin_fixed_step();
            let updated = self.running.screen.fixed_update(&mut self.cx, step);
            self.keep(updated);
            self.run_systems(Stage::Fixed, step);
            self.cx.scene.carry_movers(Tick::FixedStep, step);
            self.cx.scene.tree.end_fixed_step();
            self.cx.scene.each_camera(|camera, _| camera.end_fixed_step());
            self.step_contacts(step);
            self.cx.input.end_fixed_step();
        }
        let lag = (1.0 - self.stack.top.owed / length).clamp(0.0, 1.0) as f32;
        self.cx.scene.tree.set_lag(lag);
        self.cx.scene.each_camera(|camera, _| camera.set_lag(lag));
    }
}
