//! Aseprite's own files: what the parser finds, and what the atlas shows.

use multiplane::internals::aseprite::{LayerKind, parse};
use multiplane::*;
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{items, same};

const BLENDS: &str = "normal multiply screen overlay darken lighten color_dodge color_burn hard_light soft_light difference \
                      exclusion hue saturation color luminosity addition subtract divide";

fn rect(area: Rect, origin: Vec2) -> Value {
    json!([(area.min - origin).to_array(), area.size().to_array()].as_flattened())
}

pub fn check(sample: &Sample) -> GameResult {
    let (sprite, expected) = (parse(&sample.bytes)?, &sample.expected);
    let layers = sprite.layers.iter().map(|layer| {
        let kind = match layer.kind {
            LayerKind::Image => "image",
            LayerKind::Group => "group",
            LayerKind::Tilemap(_) => "tilemap",
        };
        json!({
            "name": layer.name, "type": kind, "parent": layer.parent, "visible": layer.is_visible,
            "background": layer.is_background, "blend": BLENDS.split(' ').nth(layer.blend.into()), "opacity": layer.opacity,
        })
    });
    let tags = sprite.tags.iter().map(|(tag, _)| {
        let mut described = crate::atlas::describe_tag(tag);
        described["repeat"] = json!(tag.repeat.unwrap_or(0));
        described
    });
    let slices = sprite.slices.iter().map(|slice| {
        let keys = slice.keys.iter().map(|key| {
            json!({
                "frame": key.frame, "rect": rect(key.bounds, Vec2::ZERO),
                "center": key.center.map(|center| rect(center, key.bounds.min)),
                "pivot": key.pivot.map(|pivot| (pivot - key.bounds.min).to_array()),
            })
        });
        json!({ "name": slice.name, "keys": Value::from_iter(keys) })
    });
    let cels = || sprite.frames.iter().flat_map(|frame| &frame.cels);
    let got = json!({
        "size": sprite.size.to_array(), "depth": sprite.depth, "transparent_index": sprite.transparent_index,
        "cel_count": cels().count(), "linked_cels": cels().filter(|cel| cel.is_link).count(),
        "layers": Value::from_iter(layers), "tags": Value::from_iter(tags), "slices": Value::from_iter(slices),
    });
    same(got, expected)?;

    let (atlas, first) = sample.assets(|assets, name| GameResult::Ok((assets.atlas(name)?, assets.image(name)?)))??;
    let animation = atlas.animation("")?;
    same(json!(animation.frames().len()), &json!(items(&expected["frames"]).count()))?;
    if first.to_rgba() != animation.frames()[0].image.to_rgba() {
        return Err("as an image it is not its first frame".into());
    }
    for ((frame, shown), expected) in sprite.frames.iter().zip(animation.frames()).zip(items(&expected["frames"])) {
        let (picture, mut canvas) = (sprite.flatten(frame)?, image::RgbaImage::new(sprite.size.x, sprite.size.y));
        image::imageops::replace(&mut canvas, &picture.rgba, picture.corner.x.into(), picture.corner.y.into());
        canvas.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
        if shown.image.to_rgba() != Image::from_rgba(sprite.size.x, sprite.size.y, canvas.to_vec())?.to_rgba() {
            return Err("the atlas does not show what the frame flattens to".into());
        }
        let alpha_sum: u64 = canvas.pixels().map(|pixel| u64::from(pixel[3])).sum();
        same(json!({ "duration_ms": shown.duration * 1000.0, "alpha_sum": alpha_sum }), expected)?;
        // In hue and saturation, the editor differs where two channels are equal.
        if let (Some(export), true) =
            (expected["image"].as_str(), sprite.layers.iter().any(|layer| [12, 13].contains(&layer.blend)))
        {
            let export = image::open(sample.path.with_file_name(export))?.into_rgba8();
            let differing = export.pixels().zip(canvas.pixels()).filter(|(a, b)| a != b && a[3] > 0).count();
            if differing * 100 > export.pixels().len() {
                return Err(format!("{differing} pixels differ from the export").into());
            }
        } else if Some(u64::from(crc32fast::hash(&canvas))) != expected["rgba8_crc32"].as_u64() {
            return Err("the pixels of a frame differ".into());
        }
    }
    Ok(())
}
