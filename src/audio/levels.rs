//! A game's numbers as the mixer takes them. One NaN would silence the mix for good, so each is made safe on its way in.

use std::time::Duration;

use kira::{Decibels, Easing, Panning, Tween};

pub(super) fn decibels(volume: f32) -> Decibels {
    if volume > 0.001 { Decibels(20.0 * volume.min(100.0).log10()) } else { Decibels::SILENCE }
}

pub(super) fn rate(pitch: f32) -> f64 {
    if pitch.is_nan() { 1.0 } else { pitch.clamp(0.01, 100.0).into() }
}

pub(super) fn panning(pan: f32) -> Panning {
    Panning(if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) })
}

/// Fades go by decibels, in which a straight line is inaudible for half its length. These curves keep the level up
/// through a cross-fade.
pub(super) fn fade(seconds: f32, rising: bool) -> Tween {
    let duration = Duration::try_from_secs_f32(seconds.min(3600.0)).unwrap_or_default();
    Tween { duration, easing: if rising { Easing::OutPowi(4) } else { Easing::InPowi(4) }, ..Tween::default() }
}
