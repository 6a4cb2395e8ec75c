//! Sine and cosine of degrees, the same to the last bit on every platform and in every SIMD lane.

/// Below this, taking whole quarter turns off an angle is exact in `f32`.
const EXACT_DEGREES: f32 = 16_000_000.0;

/// Sine and cosine, within 2e-7 for any finite angle and exact at multiples of 90°.
#[inline]
pub(crate) fn sin_cos(degrees: f32) -> (f32, f32) {
    polynomial(if degrees.abs() < EXACT_DEGREES { degrees } else { degrees % 360.0 })
}

/// [`sin_cos`] of each angle, in a loop that the compiler vectorises.
#[inline]
pub(crate) fn sin_cos_each(degrees: &[f32], sin: &mut [f32], cos: &mut [f32]) {
    let mut huge = false;
    for ((&angle, sin), cos) in degrees.iter().zip(&mut *sin).zip(&mut *cos) {
        (*sin, *cos) = polynomial(angle);
        huge |= angle.abs() >= EXACT_DEGREES;
    }
    if huge {
        for ((&angle, sin), cos) in degrees.iter().zip(sin).zip(cos) {
            (*sin, *cos) = sin_cos(angle);
        }
    }
}

/// Polynomials of least greatest error on ±45°, with the quadrant applied by bit operations so that there is no branch.
#[inline(always)]
fn polynomial(degrees: f32) -> (f32, f32) {
    // Floats around 1.5 * 2^23 are whole numbers, so this sum holds the count of quarter turns in its low bits.
    const WHOLE: f32 = 12_582_912.0;
    const SIN: [f32; 3] = [-0.16666651, 0.0083319675, -0.00019494264];
    const COS: [f32; 3] = [-0.49999893, 0.04165621, -0.0013596668];
    let shifted = degrees * (1.0 / 90.0) + WHOLE;
    let quarters = shifted.to_bits();
    let x = (degrees - (shifted - WHOLE) * 90.0).to_radians();
    let xx = x * x;
    let sin = x + x * xx * (SIN[0] + xx * SIN[1] + xx * xx * SIN[2]);
    let cos = 1.0 + xx * (COS[0] + xx * COS[1] + xx * xx * COS[2]);
    let swap = (sin.to_bits() ^ cos.to_bits()) & (quarters & 1).wrapping_neg();
    let sign = |quarters: u32| (quarters & 2) << 30;
    (
        f32::from_bits(sin.to_bits() ^ swap ^ sign(quarters)),
        f32::from_bits(cos.to_bits() ^ swap ^ sign(quarters.wrapping_add(1))),
    )
}

/// The turn of at most 180° either way that ends up facing as `turn` does. Exactly ±180 keeps its sign.
#[inline]
pub(crate) fn shortest_turn(turn: f64) -> f64 {
    // `%` is a call.
    let turn = if turn.abs() < 360.0 { turn } else { turn % 360.0 };
    if turn.abs() > 180.0 { turn - 360f64.copysign(turn) } else { turn }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn angles() -> Vec<f32> {
        (-4000..4000).map(|i| i as f32 * 0.37).chain([1e6, -7_654_321.5, 15_999_999.0, 1.7e7, 1e9, -3e38]).collect()
    }

    #[test]
    fn agrees_with_double_precision() {
        for angle in angles() {
            let (sin, cos) = (f64::from(angle) % 360.0).to_radians().sin_cos();
            let got = sin_cos(angle);
            assert!((f64::from(got.0) - sin).abs() < 2e-7 && (f64::from(got.1) - cos).abs() < 2e-7, "{angle}");
        }
    }

    #[test]
    fn quarter_turns_are_exact() {
        let got = [0.0, 90.0, 180.0, -90.0, 450.0].map(sin_cos);
        assert_eq!(got, [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (1.0, 0.0)]);
    }

    #[test]
    fn lanes_equal_the_scalar_form() {
        for angles in angles().chunks(61) {
            let (mut sin, mut cos) = (vec![0.0; angles.len()], vec![0.0; angles.len()]);
            sin_cos_each(angles, &mut sin, &mut cos);
            assert!(angles.iter().enumerate().all(|(i, &angle)| sin_cos(angle) == (sin[i], cos[i])));
        }
    }
}
