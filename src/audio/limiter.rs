//! Turns the mix down where it would clip. A mix that would not is left as it is, and nothing is delayed.

use kira::Frame;
use kira::info::Info;

/// What a peak is brought down to.
const CEILING: f32 = 0.98;
/// The gain stays down for longer than a cycle of the lowest note, so that it does not follow the wave.
const HOLD_SECONDS: f32 = 0.05;
const RELEASE_SECONDS: f32 = 0.15;

pub(super) struct Limiter {
    gain: f32,
    /// Seconds until the gain may rise.
    hold: f32,
}

impl Limiter {
    pub fn new() -> Self {
        Self { gain: 1.0, hold: 0.0 }
    }
}

impl kira::effect::Effect for Limiter {
    fn process(&mut self, block: &mut [Frame], dt: f64, _: &Info) {
        let level = |frame: &Frame| frame.left.abs().max(frame.right.abs());
        let (peak, seconds) = (block.iter().map(level).fold(0.0, f32::max), dt as f32 * block.len() as f32);
        if self.gain == 1.0 && peak <= 1.0 {
            return;
        }
        self.hold -= seconds;
        let released = if self.hold > 0.0 {
            self.gain
        } else {
            self.gain + (1.001 - self.gain) * (seconds / RELEASE_SECONDS).min(1.0)
        };
        let goal = released.min(if peak > 1.0 { CEILING / peak } else { 1.0 });
        if peak * self.gain > 0.9 * CEILING && goal <= self.gain {
            self.hold = HOLD_SECONDS;
        }
        // The gain slides to its goal, and is there by the first frame that needs it to be.
        let arrival = block.iter().position(|frame| level(frame) * self.gain > CEILING).unwrap_or(block.len());
        for (at, frame) in block.iter_mut().enumerate() {
            *frame *= if at < arrival { self.gain + (goal - self.gain) * at as f32 / arrival as f32 } else { goal };
        }
        self.gain = goal;
    }
}
