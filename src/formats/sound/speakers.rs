//! Mixes any number of speakers down to two.

use symphonia::core::errors::Error;

/// How much of each channel goes left and right, for the usual layout of so many speakers.
pub(super) fn stereo_weights(channels: usize) -> Result<&'static [[f32; 2]], Error> {
    const HALF_POWER: f32 = std::f32::consts::FRAC_1_SQRT_2;
    const L: [f32; 2] = [1.0, 0.0];
    const R: [f32; 2] = [0.0, 1.0];
    const MIDDLE: [f32; 2] = [HALF_POWER; 2];
    const BASS: [f32; 2] = [0.0; 2];
    const SIDE_L: [f32; 2] = [HALF_POWER, 0.0];
    const SIDE_R: [f32; 2] = [0.0, HALF_POWER];
    Ok(match channels {
        1 => &[[1.0; 2]],
        2 => &[L, R],
        3 => &[L, R, MIDDLE],
        4 => &[L, R, SIDE_L, SIDE_R],
        5 => &[L, R, MIDDLE, SIDE_L, SIDE_R],
        6 => &[L, R, MIDDLE, BASS, SIDE_L, SIDE_R],
        7 => &[L, R, MIDDLE, BASS, MIDDLE, SIDE_L, SIDE_R],
        8 => &[L, R, MIDDLE, BASS, SIDE_L, SIDE_R, SIDE_L, SIDE_R],
        _ => return Err(Error::Unsupported("only 1 to 8 channels are")),
    })
}

pub(super) fn mix_down(frame: &[f32], weights: &[[f32; 2]]) -> [f32; 2] {
    let finite = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
    match *frame {
        [only] => [finite(only); 2],
        [left, right] => [finite(left), finite(right)],
        _ => [0, 1].map(|side| {
            let sum: f32 = frame.iter().zip(weights).map(|(&sample, weight)| finite(sample) * weight[side]).sum();
            sum / weights.iter().map(|weight| weight[side]).sum::<f32>()
        }),
    }
}
