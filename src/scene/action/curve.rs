//! Easing curves.

use std::f64::consts::{FRAC_PI_2, LN_2, PI, TAU};
use std::fmt;
use std::rc::Rc;

/// The shape of an ease: what share of an action is done at each share of its time.
///
/// `In` starts slowly, `Out` ends slowly, and `InOut` does both. The `actions` example draws them all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Curve {
    /// No easing.
    Linear,
    /// `t` to a power.
    In(f32),
    /// `t` to the reciprocal of a power. As in cocos2d, this is not the mirror image of `In`.
    Out(f32),
    /// `In` for the first half, and its mirror image for the second.
    InOut(f32),
    /// A quarter of a cosine wave.
    SineIn,
    /// `SineIn`, mirrored.
    SineOut,
    /// Half of a cosine wave.
    SineInOut,
    /// `t²`.
    QuadraticIn,
    /// `QuadraticIn`, mirrored.
    QuadraticOut,
    /// `QuadraticIn`, then `QuadraticOut`.
    QuadraticInOut,
    /// `t³`.
    CubicIn,
    /// `CubicIn`, mirrored.
    CubicOut,
    /// `CubicIn`, then `CubicOut`.
    CubicInOut,
    /// `t⁴`.
    QuarticIn,
    /// `QuarticIn`, mirrored.
    QuarticOut,
    /// `QuarticIn`, then `QuarticOut`.
    QuarticInOut,
    /// `t⁵`.
    QuinticIn,
    /// `QuinticIn`, mirrored.
    QuinticOut,
    /// `QuinticIn`, then `QuinticOut`.
    QuinticInOut,
    /// Doubles ten times.
    ExponentialIn,
    /// `ExponentialIn`, mirrored.
    ExponentialOut,
    /// `ExponentialIn`, then `ExponentialOut`.
    ExponentialInOut,
    /// A quarter of a circle.
    CircleIn,
    /// `CircleIn`, mirrored.
    CircleOut,
    /// `CircleIn`, then `CircleOut`.
    CircleInOut,
    /// Draws back by a tenth before it goes.
    BackIn,
    /// Overshoots by a tenth and returns.
    BackOut,
    /// Draws back, and overshoots.
    BackInOut,
    /// Winds up like a spring. The number is the period as a share of the duration, usually 0.3.
    ElasticIn(f32),
    /// Rings out like a spring, with a period as for `ElasticIn`.
    ElasticOut(f32),
    /// `ElasticIn`, then `ElasticOut`.
    ElasticInOut(f32),
    /// `BounceOut`, mirrored.
    BounceIn,
    /// Lands and bounces three times.
    BounceOut,
    /// `BounceIn`, then `BounceOut`.
    BounceInOut,
    /// cocos2d's `EaseBezierAction`: the cubic in `t` with these four control values. Most games want `CubicBezier`.
    Bernstein(f32, f32, f32, f32),
    /// CSS's `cubic-bezier(x1, y1, x2, y2)`. Both `x` must be from 0 to 1.
    CubicBezier(f32, f32, f32, f32),
    /// Made by [`Curve::custom`].
    Custom(CustomCurve),
}

/// The function inside [`Curve::Custom`].
#[derive(Clone)]
pub struct CustomCurve(Rc<dyn Fn(f32) -> f32>);

impl fmt::Debug for CustomCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// A curve that comes as `In`, `Out` and `InOut`, given by its `In` form.
#[derive(Clone, Copy)]
enum CurveFamily {
    Power(f64),
    Sine,
    Exponential,
    Circle,
    Back(f64),
    Elastic(f64),
    Bounce,
}

enum Form<'a> {
    In(CurveFamily),
    Out(CurveFamily),
    InOut(CurveFamily),
    Cubic([f64; 4]),
    Css { x: [f64; 4], y: [f64; 4] },
    Custom(&'a dyn Fn(f32) -> f32),
}

/// How close to an end a curve is taken to be past the step that it may have there.
const EDGE: f64 = 1e-12;

impl Curve {
    /// Any function of a time between 0 and 1. It may leave 0..1, and must always give the same value for a time.
    pub fn custom(curve: impl Fn(f32) -> f32 + 'static) -> Self {
        Self::Custom(CustomCurve(Rc::new(curve)))
    }

    /// The curve's value: 0 for a time of 0 or less, and 1 for a time of 1 or more.
    pub fn at(&self, time: f32) -> f32 {
        self.value(time.into()) as f32
    }

    fn form(&self) -> Form<'_> {
        use {CurveFamily::*, Form::*};
        const BACK: f64 = 1.70158;
        match *self {
            Self::Linear => In(Power(1.0)),
            Self::In(rate) => In(Power(rate.into())),
            Self::Out(rate) => In(Power(1.0 / f64::from(rate))),
            Self::InOut(rate) => InOut(Power(rate.into())),
            Self::SineIn => In(Sine),
            Self::SineOut => Out(Sine),
            Self::SineInOut => InOut(Sine),
            Self::QuadraticIn => In(Power(2.0)),
            Self::QuadraticOut => Out(Power(2.0)),
            Self::QuadraticInOut => InOut(Power(2.0)),
            Self::CubicIn => In(Power(3.0)),
            Self::CubicOut => Out(Power(3.0)),
            Self::CubicInOut => InOut(Power(3.0)),
            Self::QuarticIn => In(Power(4.0)),
            Self::QuarticOut => Out(Power(4.0)),
            Self::QuarticInOut => InOut(Power(4.0)),
            Self::QuinticIn => In(Power(5.0)),
            Self::QuinticOut => Out(Power(5.0)),
            Self::QuinticInOut => InOut(Power(5.0)),
            Self::ExponentialIn => In(Exponential),
            Self::ExponentialOut => Out(Exponential),
            Self::ExponentialInOut => InOut(Exponential),
            Self::CircleIn => In(Circle),
            Self::CircleOut => Out(Circle),
            Self::CircleInOut => InOut(Circle),
            Self::BackIn => In(Back(BACK)),
            Self::BackOut => Out(Back(BACK)),
            Self::BackInOut => InOut(Back(BACK * 1.525)),
            Self::ElasticIn(period) => In(Elastic(period.into())),
            Self::ElasticOut(period) => Out(Elastic(period.into())),
            Self::ElasticInOut(period) => InOut(Elastic(period.into())),
            Self::BounceIn => In(Bounce),
            Self::BounceOut => Out(Bounce),
            Self::BounceInOut => InOut(Bounce),
            Self::Bernstein(a, b, c, d) => Cubic([a, b, c, d].map(f64::from)),
            Self::CubicBezier(x1, y1, x2, y2) => {
                Css { x: [0.0, x1, x2, 1.0].map(f64::from), y: [0.0, y1, y2, 1.0].map(f64::from) }
            }
            Self::Custom(ref curve) => Custom(&*curve.0),
        }
    }

    pub(super) fn value(&self, t: f64) -> f64 {
        ends_pinned(t, |t| match self.form() {
            Form::In(family) => family.value(t),
            Form::Out(family) => 1.0 - family.value(1.0 - t),
            Form::InOut(family) if t < 0.5 => family.value(2.0 * t) / 2.0,
            Form::InOut(family) => 1.0 - family.value(2.0 - 2.0 * t) / 2.0,
            Form::Cubic(values) => cubic(values, t),
            Form::Css { x, y } => cubic(y, first_where(0.0, 1.0, |s| cubic(x, s) >= t)),
            Form::Custom(curve) => Some(f64::from(curve(t as f32))).filter(|value| value.is_finite()).unwrap_or(t),
        })
    }

    /// `Some(n)` if the curve is `t` to the power of `n`, from 1 to 4.
    pub(super) fn small_power(&self) -> Option<u8> {
        match self.form() {
            Form::In(CurveFamily::Power(power)) => (1..=4).find(|&n| f64::from(n) == power),
            _ => None,
        }
    }

    /// What is wrong with the curve's numbers, if anything.
    pub(super) fn fault(&self) -> Option<String> {
        let need = match self.form() {
            Form::In(family) | Form::Out(family) | Form::InOut(family) => match family {
                CurveFamily::Power(power) if !(power > 0.0 && power.is_finite()) => "a rate above 0",
                CurveFamily::Elastic(period) if !(period >= 0.001 && period.is_finite()) => {
                    "a period of at least 0.001"
                }
                _ => return None,
            },
            Form::Css { x, .. } if !x.iter().all(|x| (0.0..=1.0).contains(x)) => "both x from 0 to 1",
            Form::Cubic(y) | Form::Css { y, .. } if !y.iter().all(|y| y.is_finite()) => "finite numbers",
            _ => return None,
        };
        Some(format!("the curve {self:?} needs {need}"))
    }

    /// The times inside 0..1, ascending, that cut the curve into pieces that each only rise or only fall.
    pub(super) fn turns(&self) -> Vec<f64> {
        let mirrored = |family: CurveFamily| family.turns().into_iter().rev().map(|t| 1.0 - t);
        match self.form() {
            Form::In(family) => family.turns(),
            Form::Out(family) => mirrored(family).collect(),
            Form::InOut(family) => {
                family.turns().into_iter().chain(mirrored(family).map(|t| t + 1.0)).map(|t| t / 2.0).collect()
            }
            Form::Cubic(values) => [EDGE].into_iter().chain(cubic_turns(values)).chain([1.0 - EDGE]).collect(),
            Form::Css { x, y } => cubic_turns(y).map(|s| cubic(x, s)).collect(),
            Form::Custom(_) => self.sampled_turns(),
        }
    }

    fn sampled_turns(&self) -> Vec<f64> {
        const SAMPLES: u32 = 256;
        let (mut turns, mut rising, mut last) = (Vec::new(), true, 0.0);
        for sample in 1..=SAMPLES {
            let value = self.value(f64::from(sample) / f64::from(SAMPLES));
            if value != last && (value > last) != rising {
                turns.push((f64::from(sample - 1) / f64::from(SAMPLES)).max(EDGE));
                rising = !rising;
            }
            last = value;
        }
        turns
    }
}

impl CurveFamily {
    fn value(self, t: f64) -> f64 {
        ends_pinned(t, |t| match self {
            Self::Power(power) if power == f64::from(power as u8) => t.powi(power as i32),
            Self::Power(power) => t.powf(power),
            Self::Sine => 1.0 - (t * FRAC_PI_2).cos(),
            Self::Exponential => (10.0 * (t - 1.0)).exp2(),
            Self::Circle => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back(pull) => t * t * ((pull + 1.0) * t - pull),
            Self::Elastic(period) => (10.0 * (t - 1.0)).exp2() * (TAU * (t - 1.0) / period).cos(),
            Self::Bounce => {
                let x = 2.75 * (1.0 - t);
                let (middle, half_width) = BOUNCES.into_iter().find(|(m, half)| x < m + half).unwrap_or(BOUNCES[3]);
                half_width * half_width - (x - middle) * (x - middle)
            }
        })
    }

    fn turns(self) -> Vec<f64> {
        let mut turns = match self {
            Self::Back(pull) => return vec![2.0 * pull / (3.0 * (pull + 1.0))],
            Self::Bounce => {
                let landings_and_peaks = BOUNCES[1..].iter().flat_map(|(middle, half)| [middle - half, *middle]);
                landings_and_peaks.map(|x| 1.0 - x / 2.75).collect::<Vec<_>>()
            }
            // e^(kx) cos(wx) is level where tan(wx) = k / w.
            Self::Elastic(period) => {
                let phase = (10.0 * LN_2 * period / TAU).atan();
                let levels = (1..).map(|n| 1.0 + (phase - PI * f64::from(n)) * period / TAU);
                levels.take_while(|&t| t > EDGE).chain([EDGE]).collect()
            }
            _ => return Vec::new(),
        };
        turns.reverse();
        turns
    }
}

/// The middle and half-width of each parabola of a bounce, on a time axis of length 2.75.
const BOUNCES: [(f64, f64); 4] = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];

fn ends_pinned(t: f64, between: impl FnOnce(f64) -> f64) -> f64 {
    if t > 0.0 && t < 1.0 { between(t) } else { t.clamp(0.0, 1.0) }
}

fn cubic([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    let u = 1.0 - t;
    u * u * (u * a + 3.0 * t * b) + t * t * (3.0 * u * c + t * d)
}

/// Where inside 0..1 the cubic's slope is zero, ascending.
fn cubic_turns([a, b, c, d]: [f64; 4]) -> impl Iterator<Item = f64> {
    let (square, half_linear, constant) = (d - a + 3.0 * (b - c), a - 2.0 * b + c, b - a);
    // This form of the roots also holds when there is no square term. Roots that do not exist come out NaN or infinite.
    let q = -(half_linear + (half_linear * half_linear - square * constant).sqrt().copysign(half_linear));
    let mut roots = [q / square, constant / q];
    roots.sort_by(f64::total_cmp);
    roots.into_iter().filter(|&t| t > EDGE && t < 1.0 - EDGE)
}

/// The first place on the way from `from` to `to`, which may be the lower, at which a test that holds at `to` holds.
pub(super) fn first_where(mut from: f64, mut to: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = (from + to) / 2.0;
        if holds(middle) { to = middle } else { from = middle }
    }
    to
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_goes_one_way_between_its_turns() {
        use Curve::*;
        let wavy = [BackIn, BackOut, BackInOut, BounceIn, BounceOut, BounceInOut, ElasticIn(0.3), ElasticOut(0.07)];
        let others =
            [ElasticInOut(0.45), ElasticIn(5.0), Bernstein(0.3, 2.0, -1.0, 1.2), CubicBezier(0.3, -0.8, 0.6, 1.9)];
        for curve in wavy.into_iter().chain(others).chain([Bernstein(0.0, 1.0, 4.0 / 3.0, 1.0), ExponentialInOut]) {
            let knots: Vec<f64> = [0.0].into_iter().chain(curve.turns()).chain([1.0]).collect();
            for piece in knots.windows(2) {
                assert!(piece[0] <= piece[1], "{curve:?}");
                let value = |i: i32| curve.value(piece[0] + (piece[1] - piece[0]) * f64::from(i) / 50.0);
                let way = (value(50) - value(0)).signum();
                assert!((0..50).all(|i| (value(i + 1) - value(i)) * way > -1e-9), "{curve:?} on {piece:?}");
            }
        }
    }

    #[test]
    fn cubic_bezier_is_css_s() {
        // At parameter 1/2 the CSS curve `ease` is at x = 0.3125, y = 0.5375.
        assert!((Curve::CubicBezier(0.25, 0.1, 0.25, 1.0).at(0.3125) - 0.5375).abs() < 1e-6);
        assert!((Curve::CubicBezier(0.0, 0.0, 1.0, 1.0).at(0.2) - 0.2).abs() < 1e-6);
    }
}
