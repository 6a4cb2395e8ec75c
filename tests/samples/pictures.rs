//! Images, and emitters with their textures.

use multiplane::internals::{image, particles};
use multiplane::prelude::*;
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{centroid, same, within};

pub fn check_image(sample: &Sample) -> GameResult {
    let (rgba, expected) = (image::decode(&sample.bytes)?, &sample.expected);
    let ((width, height), exact) = (rgba.dimensions(), !expected["rgba8_crc32"].is_null());
    sample.assets(|assets, name| assets.image(name))??;
    same(json!({ "size": [width, height], "rgba8_crc32": crc32fast::hash(&rgba) }), expected)?;
    let alpha: u64 = rgba.pixels().map(|pixel| u64::from(pixel[3])).sum();
    within(if exact { 0.0 } else { f64::from(width * height) }, &json!(alpha), &expected["alpha_sum"], "alpha_sum")?;
    for quadrant in 0..4 {
        let inside = || {
            rgba.enumerate_pixels()
                .filter(|&(x, y, _)| usize::from(x >= width / 2) + 2 * usize::from(y >= height / 2) == quadrant)
        };
        let mean = [0, 1, 2, 3].map(|channel| {
            let values = inside().map(|(.., pixel)| {
                f64::from(pixel[channel]) * if channel < 3 { f64::from(pixel[3]) / 255.0 } else { 1.0 }
            });
            values.sum::<f64>() / inside().count().max(1) as f64
        });
        within(if exact { 0.06 } else { 2.0 }, &json!(mean), &expected["quadrant_means"][quadrant], "quadrant_means")?;
    }
    Ok(())
}

pub fn check_particles(sample: &Sample) -> GameResult {
    let (design, expected) = (particles::parse(&sample.bytes)?, &sample.expected);
    let [[start, start_variance], [end, end_variance]] =
        design.color.map(|varied| varied.map(|color| color.to_array()));
    let embedded = match &design.texture {
        Some(Ok(rgba)) => {
            let alpha = || rgba.pixels().map(|pixel| f64::from(pixel[3]));
            json!({ "damaged": false, "size": [rgba.width(), rgba.height()], "alpha_sum": alpha().sum::<f64>(), "centroid": centroid(alpha(), rgba.width()) })
        }
        Some(Err(_)) => json!({ "damaged": true, "size": "none" }),
        None => Value::Null,
    };
    let got = json!({
        "max_particles": design.max_particles, "duration": design.duration, "life": design.life, "angle": design.angle,
        "position_variance": design.position_variance.to_array(), "blend": design.blend,
        "start_size": design.size[0], "end_size": design.size[1], "start_spin": design.spin[0], "end_spin": design.spin[1],
        "start_color": start, "start_color_variance": start_variance, "end_color": end, "end_color_variance": end_variance,
        "texture": { "named": design.texture_name.unwrap_or_default(), "embedded": embedded },
    });
    same(got, expected)?;
    let mode = match design.mode {
        particles::Mode::Gravity { gravity, speed, radial, tangential } => {
            json!({ "mode": "gravity", "gravity": gravity.to_array(), "speed": speed, "radial_accel": radial, "tangential_accel": tangential })
        }
        particles::Mode::Radius { radius, turn } => {
            json!({ "mode": "radius", "start_radius": radius[0], "end_radius": radius[1], "rotate_per_second": turn })
        }
    };
    same(mode, expected)?;
    let texture = &expected["texture"];
    let lacks_texture = texture["file"].is_null() && texture["embedded"]["size"].is_null();
    match sample.assets(|assets, name| assets.emitter(name))? {
        Ok(emitter) => same(json!({ "emission_rate": emitter.rate }), expected),
        Err(_)
            if lacks_texture
                && (texture["embedded"]["damaged"] == true
                    || texture["named"].as_str().is_some_and(|name| !name.is_empty())) =>
        {
            Ok(())
        }
        Err(error) => Err(error.into()),
    }
}
