//! When frames start, and how long each counts as.

use std::time::Duration;

use super::Instant;

/// A longer frame counts as this long, so that a stall does not fast-forward the game.
const LONGEST_FRAME: f32 = 0.1;
/// The period of a game that is not seen. It is under the longest frame, so the game's time keeps up with the clock.
pub(super) const UNSEEN_PERIOD: f32 = 0.08;
/// How many frames the usual length is taken from.
const RECENT: usize = 32;

/// Spaces frames out, where the display does not.
#[derive(Default)]
pub(super) struct Pacer {
    next_frame: Option<Instant>,
}

impl Pacer {
    /// When the next frame may start, unless that is now.
    pub fn wait_until(&self, now: Instant) -> Option<Instant> {
        self.next_frame.filter(|&due| due > now)
    }

    /// Call after each frame, with the least seconds from it to the next. One that starts a little late does not put the
    /// next one back.
    pub fn schedule(&mut self, started: Instant, period: Option<f32>) {
        self.next_frame = period
            .map(Duration::from_secs_f32)
            .map(|period| self.next_frame.filter(|&due| due + period > started).unwrap_or(started) + period);
    }
}

/// Turns the time between the starts of frames into their lengths.
///
/// Frames are shown at a steady rate, but start whenever the system wakes the game, and motion that followed those starts
/// would judder. So a time that is near a whole number of periods counts as just that, and the difference is carried over.
#[derive(Default)]
pub(super) struct Smoother {
    recent: [f32; RECENT],
    count: usize,
    /// How far the game's time is behind the clock.
    owed: f32,
}

impl Smoother {
    pub fn length(&mut self, elapsed: f32, display_period: Option<f32>) -> f32 {
        let elapsed = elapsed.min(LONGEST_FRAME);
        self.recent[self.count % RECENT] = elapsed;
        self.count += 1;
        self.owed += elapsed;
        let steady = self.period(display_period).and_then(|period| {
            let whole = (self.owed / period).round().max(1.0) * period;
            let rest = self.owed - whole;
            // What builds up is paid back a little at a time.
            let excess = rest - rest.clamp(-0.25 * period, 0.25 * period);
            (rest.abs() < 0.5 * period).then_some(whole + excess / 16.0)
        });
        let length = steady.unwrap_or(self.owed).clamp(0.0, LONGEST_FRAME);
        self.owed -= length;
        length
    }

    /// The display's, if frames keep to it; and else their own mean, without those that are far off it.
    fn period(&self, display_period: Option<f32>) -> Option<f32> {
        let mut sorted = Some(self.recent).filter(|_| self.count >= RECENT)?;
        sorted.sort_unstable_by(f32::total_cmp);
        let median = sorted[RECENT / 2];
        let usual = sorted.iter().filter(|&&length| (length - median).abs() < 0.5 * median);
        let mean = usual.clone().sum::<f32>() / usual.count() as f32;
        let period = display_period.filter(|period| (mean / period - 1.0).abs() < 0.015).unwrap_or(mean);
        (period > 0.0).then_some(period)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    /// The lengths of frames that are shown at some moments, and start up to 1.5 ms either side of those.
    fn lengths(moments: impl Iterator<Item = f64>, display_period: Option<f32>) -> (Vec<f32>, f64) {
        let (mut smoother, mut random, mut last) = (Smoother::default(), Random::new(1), 0.0);
        let length = |moment: f64| {
            let start = moment + f64::from(random.range(-0.0015..0.0015));
            smoother.length((start - std::mem::replace(&mut last, start)) as f32, display_period)
        };
        (moments.map(length).collect(), last)
    }

    #[test]
    fn jitter_about_the_period_is_taken_out_and_a_dropped_frame_counts_as_two() {
        let period = 1.0 / 60.0;
        let shown = (1..600).filter(|&frame| frame != 300).map(|frame| f64::from(frame) / 60.0);
        let (lengths, _) = lengths(shown, Some(period));
        let uneven: Vec<_> = lengths[RECENT..].iter().filter(|&&length| length != period).collect();
        assert_eq!(uneven, [&(2.0 * period)]);
    }

    #[test]
    fn no_time_is_lost_whatever_the_rate() {
        for (rate, told) in [(59.94, Some(60.0)), (61.2, Some(60.0)), (47.0, Some(60.0)), (60.0, None), (144.0, None)] {
            let shown = (1..20_000).map(|frame| f64::from(frame) / rate);
            let (lengths, clock) = lengths(shown, told.map(f32::recip));
            assert!((lengths.iter().copied().map(f64::from).sum::<f64>() - clock).abs() < 0.01, "{rate}");
            let is_even = |&&length: &&f32| (f64::from(length) * rate - 1.0).abs() < 0.04;
            assert!(lengths.iter().filter(is_even).count() > 19_800, "{rate}");
        }
    }

    #[test]
    fn a_stall_is_let_go_and_no_frame_is_negative() {
        let mut smoother = Smoother::default();
        let times = [[0.016; 40], [0.0; 40], [9.0; 40], [0.001; 40]];
        let lengths: Vec<_> = times.as_flattened().iter().map(|&time| smoother.length(time, Some(0.016))).collect();
        assert!(lengths.iter().all(|length| (0.0..=LONGEST_FRAME).contains(length)));
        assert!((lengths.iter().sum::<f32>() - 40.0 * (0.016 + LONGEST_FRAME + 0.001)).abs() < 0.02);
    }

    #[test]
    fn a_cap_keeps_its_rate_though_each_frame_starts_late() {
        let (mut pacer, start) = (Pacer::default(), Instant::now());
        let mut now = start;
        for _ in 0..100 {
            pacer.schedule(now, Some(0.02));
            now = pacer.wait_until(now).unwrap() + Duration::from_millis(3);
        }
        assert_eq!((now - start).as_secs_f32().mul_add(1000.0, 0.5) as u32, 2003);
    }
}
