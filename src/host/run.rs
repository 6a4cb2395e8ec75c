//! What the two hosts share: stepping a game as its flags ask.

use glam::UVec2;

use super::headless::Capture;
use crate::base::error::GameResult;
use crate::game::director::Director;
use crate::input::replay::{Player, Recorder};

/// The length of a frame when frames are counted or captured.
pub(super) const FRAME: f32 = 1.0 / 60.0;

/// What the flags ask of a run, with a window or without.
pub(super) struct Playthrough {
    pub limit: Option<u32>,
    pub frames: u32,
    pub capture: Option<Capture>,
    pub capture_size: UVec2,
    pub player: Option<Player>,
    /// Whether loads come as they are ready, and not one before each frame.
    pub is_live: bool,
}

impl Playthrough {
    /// Runs a frame, unless the run is over. A recording supplies its own input and time.
    pub fn step(&mut self, director: &mut Director, dt: f32) -> GameResult<bool> {
        if director.cx.quitting || self.limit.is_some_and(|limit| self.frames >= limit) {
            return Ok(false);
        }
        match self.player {
            Some(_) => {}
            None if director.cx.window.holds_game() => return director.frame(dt).map(|()| true),
            None if self.is_live => director.take_ready_loads(),
            None => director.take_one_load(),
        }
        let dt = self.player.as_mut().map_or(Some(dt), |player| player.next_frame(|event| director.apply(event)));
        self.frames = self.frames.saturating_add(1);
        dt.map_or(Ok(false), |dt| director.frame(dt).map(|()| true))
    }

    pub fn finish(&mut self, director: &mut Director) -> GameResult {
        director.recorder.iter_mut().try_for_each(Recorder::flush)?;
        let hash = director.cx.scene.state_hash();
        director.close()?;
        if self.player.is_some() || director.recorder.is_some() {
            println!("state: {hash:016x}");
        }
        Ok(())
    }
}
