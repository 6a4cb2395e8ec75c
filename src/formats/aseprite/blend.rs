//! Aseprite's blend modes, to the bit: on levels of 8 bits with straight alpha.

use glam::DVec3;

const NORMAL: u16 = 0;

/// The product of two levels, rounded.
pub(super) fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

#[inline]
pub(super) fn blend(mode: u16, below: [u8; 4], above: [u8; 4], opacity: u8) -> [u8; 4] {
    let (b, s) = (below.map(i32::from), above.map(i32::from));
    let alpha = times(s[3], opacity.into());
    if alpha == 0 {
        return below;
    } else if b[3] == 0 || (alpha == 255 && mode == NORMAL) {
        return [above[0], above[1], above[2], alpha as u8];
    }
    let over = |color: [i32; 3]| {
        let total = alpha + b[3] - times(b[3], alpha);
        std::array::from_fn(|at| color.get(at).map_or(total, |level| b[at] + (level - b[at]) * alpha / total))
    };
    let mix =
        |from: [i32; 4], to: [i32; 4], share| std::array::from_fn(|at| from[at] + times(to[at] - from[at], share));
    let (below, above) = ([b[0], b[1], b[2]], [s[0], s[1], s[2]]);
    let mut result = over(above);
    if mode != NORMAL {
        let blended = over(mixed(mode, below, above));
        result = mix(mix(result, blended, b[3]), blended, times(b[3], alpha));
    }
    result.map(|level: i32| level as u8)
}

fn mixed(mode: u16, below: [i32; 3], above: [i32; 3]) -> [i32; 3] {
    let [b, s] = [below, above].map(|color| DVec3::from(color.map(f64::from)) / 255.0);
    let color = match mode {
        12 => with_luminosity(with_saturation(s, b), b),
        13 => with_luminosity(with_saturation(b, s), b),
        14 => with_luminosity(s, b),
        15 => with_luminosity(b, s),
        _ => return std::array::from_fn(|at| mixed_level(mode, below[at], above[at])),
    };
    (color * 255.0).as_ivec3().into()
}

fn mixed_level(mode: u16, b: i32, s: i32) -> i32 {
    let screen = |b, s| b + s - times(b, s);
    let hard_light = |b, s| if s < 128 { times(b, 2 * s) } else { screen(b, 2 * s - 255) };
    let divide = |b: i32, s: i32| match b {
        0 => 0,
        _ if b >= s => 255,
        _ => (255 * b + s / 2) / s,
    };
    match mode {
        1 => times(b, s),
        2 => screen(b, s),
        3 => hard_light(s, b),
        4 => b.min(s),
        5 => b.max(s),
        6 => divide(b, 255 - s),
        7 => 255 - divide(255 - b, s),
        8 => hard_light(b, s),
        9 => (soft_light(f64::from(b) / 255.0, f64::from(s) / 255.0) * 255.0).round() as i32,
        10 => (b - s).abs(),
        11 => b + s - 2 * times(b, s),
        16 => (b + s).min(255),
        17 => (b - s).max(0),
        18 => divide(b, s),
        _ => s,
    }
}

fn soft_light(b: f64, s: f64) -> f64 {
    let lightest = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    if s <= 0.5 { b - (1.0 - 2.0 * s) * b * (1.0 - b) } else { b + (2.0 * s - 1.0) * (lightest - b) }
}

fn with_saturation(color: DVec3, of: DVec3) -> DVec3 {
    let range = |color: DVec3| color.max_element() - color.min_element();
    if range(color) > 0.0 { (color - color.min_element()) * range(of) / range(color) } else { DVec3::ZERO }
}

fn with_luminosity(color: DVec3, of: DVec3) -> DVec3 {
    let luminosity = |color: DVec3| 0.3 * color.x + 0.59 * color.y + 0.11 * color.z;
    let mut color = color + (luminosity(of) - luminosity(color));
    let (middle, least, most) = (luminosity(color), color.min_element(), color.max_element());
    if least < 0.0 {
        color = middle + (color - middle) * middle / (middle - least);
    }
    if most > 1.0 {
        color = middle + (color - middle) * (1.0 - middle) / (most - middle);
    }
    color
}
