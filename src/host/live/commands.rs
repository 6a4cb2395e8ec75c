//! The keys of a live session. Neither the game nor its recording hears of them.

use super::{Live, say};
use crate::base::error::GameResult;
use crate::game::director::Director;
use crate::input::edit::Edit;
use crate::input::{Button, Event, Key};

/// The seconds of a frame that is stepped by hand.
const STEP: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Overlay,
    /// By at least a frame, and at least so many seconds.
    Back(f64),
    Pause,
    Step,
    MarkLoop,
    Afresh,
}

impl Command {
    fn of(key: Key) -> Option<Self> {
        Some(match key {
            Key::F1 => Self::Overlay,
            Key::F2 => Self::Back(10.0),
            Key::F3 => Self::Back(1.0),
            Key::F4 => Self::Back(0.0),
            Key::F5 => Self::Pause,
            Key::F6 => Self::Step,
            Key::F11 => Self::MarkLoop,
            Key::F12 => Self::Afresh,
            _ => return None,
        })
    }
}

impl Live {
    /// Returns whether an event is the session's. Without the overlay, only F1 is.
    pub fn takes(&mut self, event: &Event, director: &Director) -> bool {
        let (key, is_repeat) = match *event {
            Event::Button { button: Button::Key(key), value, .. } if value > 0.0 => (key, false),
            Event::Repeat(key) => (key, true),
            _ => return false,
        };
        let has_overlay = director.shows_overlay() || self.commands.contains(&Command::Overlay);
        // Alt with F4 closes the window.
        let is_ours =
            |command: &Command| (has_overlay || *command == Command::Overlay) && !director.cx.input.modifiers().alt;
        let Some(command) = Command::of(key).filter(is_ours) else { return false };
        if !is_repeat || command == Command::Step {
            self.commands.push(command);
        }
        true
    }

    pub(super) fn obey(&mut self, command: Command, director: &mut Director) -> GameResult {
        match command {
            Command::Overlay => {
                self.plan.shows_overlay = !director.shows_overlay();
                director.supervision.shows_overlay = self.plan.shows_overlay;
                self.own_notice.clear();
                if !self.has_future() {
                    director.apply(Event::Edit(Edit::Overlay(self.plan.shows_overlay)));
                }
            }
            Command::Back(seconds) => {
                let ended_by_then = self.clock.partition_point(|&end| end <= self.seconds() - seconds);
                self.plan.stop = Some(ended_by_then.min(self.frames().saturating_sub(1)));
                self.plan.shows_overlay = true;
                return self.run_again(director);
            }
            Command::Pause => {
                self.set_paused(!self.is_paused);
                if !self.is_paused && !self.is_looping() {
                    self.own_notice.clear();
                    self.take_over(director)?;
                }
            }
            Command::Step => {
                self.set_paused(true);
                self.advance(director, STEP)?;
            }
            Command::MarkLoop => return self.mark_loop(director),
            Command::Afresh => {
                director.recorder = None;
                self.folder.remove("recording");
                return self.run_again(director);
            }
        }
        Ok(())
    }

    /// The first press marks one end, the second marks the other and starts the loop, and the third goes back to the present.
    fn mark_loop(&mut self, director: &mut Director) -> GameResult {
        let now = self.frames();
        let plan = &mut self.plan;
        (plan.loop_start, plan.loop_end) = match (plan.loop_start, plan.loop_end) {
            (Some(_), Some(_)) => (None, None),
            (Some(first), None) if first != now => {
                say(format_args!("looping from frame {} to frame {}", first.min(now), first.max(now)));
                (Some(first.min(now)), Some(first.max(now)))
            }
            _ => {
                plan.loop_start = Some(now);
                return Ok(());
            }
        };
        plan.stop = None;
        self.run_again(director)
    }

    /// The session's lines of the overlay.
    pub(super) fn status(&self) -> String {
        let state = match (self.is_paused, self.has_future()) {
            (true, true) => "   rewound: F6 steps as recorded, F5 plays on",
            (true, false) => "   paused",
            (false, _) => "",
        };
        let (stretch, next_mark) = match (self.plan.loop_start, self.plan.loop_end) {
            (Some(start), Some(end)) => (format!("   looping {start} to {end}"), "stop looping"),
            (Some(start), None) => (format!("   loop from {start}"), "mark its end"),
            _ => (String::new(), "mark a loop"),
        };
        format!(
            "\nF1 hide   F2 back 10 s   F3 back 1 s   F4 back a frame   F11 {next_mark}   F12 start afresh\nframe {}   {:.2} s{stretch}{state}",
            self.frames(),
            self.seconds()
        )
    }
}
