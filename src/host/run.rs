//! What the two hosts share: stepping a game as its flags ask.

use glam::UVec2;

use super::headless::Capture;
use super::live::Live;
use crate::base::error::GameResult;
use crate::base::report::report;
use crate::game::director::Director;
use crate::input::Event;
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
    pub is_shown: bool,
    pub live: Option<Live>,
}

impl Playthrough {
    /// While a recording plays, it is the game's only input, and the game is not to reach outside its window.
    pub fn is_replaying(&self) -> bool {
        self.player.is_some() || self.live.as_ref().is_some_and(Live::has_future)
    }

    /// Whether frames are to take as long as they did in a recording.
    pub fn keeps_recorded_pace(&self) -> bool {
        self.is_replaying() && !self.live.as_ref().is_some_and(Live::is_resting)
    }

    /// Takes in something that the player did.
    pub fn send(&mut self, director: &mut Director, event: Event) {
        if self.live.as_mut().is_some_and(|live| live.takes(&event, director)) {
            return;
        }
        if let Some(event) = director.inspect(event).filter(|_| !self.is_replaying()) {
            director.apply(event);
        }
    }

    /// Runs a frame of the game and one of the inspector, unless the run is over.
    pub fn step(&mut self, director: &mut Director, dt: f32) -> GameResult<bool> {
        let goes_on = match &mut self.live {
            Some(live) => live.step(director, dt).map(|()| true)?,
            None => self.step_game(director, dt)?,
        };
        for edit in director.step_inspector(dt)? {
            if let Some(live) = &mut self.live {
                live.before_edit(director)?;
            } else if self.player.take().is_some() {
                report("an edit has ended the replay");
                for release in director.cx.input.releases() {
                    director.apply(release);
                }
            }
            director.apply(Event::Edit(edit));
        }
        Ok(goes_on)
    }

    /// A recording supplies its own input and time.
    fn step_game(&mut self, director: &mut Director, dt: f32) -> GameResult<bool> {
        if director.cx.quitting || self.limit.is_some_and(|limit| self.frames >= limit) {
            return Ok(false);
        }
        match self.player {
            Some(_) => {}
            None if director.cx.window.holds_game() => return director.frame(dt).map(|()| true),
            None if self.is_shown => director.take_ready_loads(),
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
