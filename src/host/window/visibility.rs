//! Whether a window can be seen. No one event says so on every system.

use std::time::Duration;

use winit::window::Window;

use super::Instant;

/// How often the system is asked what no event tells.
const ASK_EVERY: Duration = Duration::from_millis(250);
/// Wayland says nothing of a hidden window, nor winit of an Android activity that is paused. Both stop asking for frames.
const LONGEST_WAIT_FOR_A_FRAME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Visibility {
    pub is_covered: bool,
    pub is_empty: bool,
    is_minimised: bool,
    /// On those two, when a frame was asked for that has not come yet.
    pub frame_asked: Option<Instant>,
    last_asked: Option<Instant>,
    /// The seconds of a refresh of the monitor that it is on, if the system says.
    pub display_period: Option<f32>,
}

impl Visibility {
    pub fn is_hidden(&self, now: Instant) -> bool {
        self.is_covered || self.is_empty || self.is_minimised || self.is_starved(now)
    }

    pub fn is_starved(&self, now: Instant) -> bool {
        self.deadline().is_some_and(|deadline| now >= deadline)
    }

    /// When it will count as hidden, unless a frame comes first.
    pub fn deadline(&self) -> Option<Instant> {
        self.frame_asked.map(|asked| asked + LONGEST_WAIT_FOR_A_FRAME)
    }

    /// Has the next look ask the system, however soon it comes.
    pub fn doubt(&mut self) {
        self.last_asked = None;
    }

    pub fn look(&mut self, window: &Window, now: Instant) {
        if self.last_asked.is_none_or(|last| now >= last + ASK_EVERY) {
            self.last_asked = Some(now);
            self.is_minimised = window.is_minimized() == Some(true);
            let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            self.display_period = rate.filter(|&rate| rate >= 10_000).map(|rate| 1000.0 / rate as f32);
        }
    }
}
