use multiplane::internals::atlas::{Contents, Frame, Tag, Turn, parse};
use multiplane::prelude::*;
use multiplane::{Error, Headless, Image, Property};
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{centroid, entries, same, within};

/// Room around a frame as it is drawn, for what reaches past its untrimmed size.
const MARGIN: f32 = 4.0;

fn describe(frame: &Frame) -> Value {
    json!({
        "page": frame.page,
        "rect": [frame.corner.x, frame.corner.y, frame.size.x, frame.size.y],
        "rotation": match frame.turn { Turn::None => "none", Turn::Clockwise => "cw", Turn::Anticlockwise => "ccw", Turn::Half => "half" },
        "offset": frame.offset.to_array(),
        "source_size": frame.full.to_array(),
        "aliases": frame.aliases,
        "duration_ms": frame.seconds.map(|seconds| seconds * 1000.0),
        "pivot": frame.pivot.map(|pivot| pivot.to_array()),
        "split": frame.split,
        "polygon": { "triangles": frame.triangles.len() },
    })
}

pub fn describe_tag(tag: &Tag) -> Value {
    let direction = ["forward", "reverse", "pingpong", "pingpong_reverse"]
        [usize::from(tag.reverse) + 2 * usize::from(tag.ping_pong)];
    json!({ "name": tag.name, "from": tag.frames.start, "to": tag.frames.end - 1, "direction": direction })
}

pub fn check(sample: &Sample) -> GameResult {
    let (Contents::Sheet(sheet), expected) = (parse(&sample.bytes)?, &sample.expected) else {
        return Err("not a sheet".into());
    };
    let tags = sheet.tags.iter().map(describe_tag);
    let got = json!({
        "format": sheet.format,
        "pages": Value::from_iter(sheet.pages.iter().map(|page| json!({ "named": page.image }))),
        "frame_count": sheet.frames.len(),
        "tags": Value::from_iter(tags),
        "related": sheet.related,
    });
    same(got, expected)?;
    for (name, frames) in entries(&expected["animations"]) {
        same(
            json!(sheet.animations.iter().find(|animation| animation.0 == *name).map(|animation| &animation.1)),
            frames,
        )?;
    }
    for (name, expected) in entries(&expected["frames"]) {
        let frame = sheet.frames.iter().find(|frame| frame.name == *name).ok_or(format!("no frame {name}"))?;
        within(0.01, &describe(frame), expected, name)?;
    }

    let loaded = sample.assets(|assets, name| assets.atlas(name))?;
    if !sample.has_images(&loaded)? {
        return Ok(());
    }
    let (atlas, largest) = (loaded?, sheet.frames.iter().fold(Vec2::ZERO, |largest, frame| largest.max(frame.full)));
    let mut game = App::new("Frames").size((largest.ceil() + 2.0 * MARGIN) * vec2(2.0, 1.0)).headless(|_| Ok(()))?;
    for frame in sheet.frames.iter().filter(|frame| !expected["frames"][&frame.name]["alpha_sum"].is_null()) {
        let (mut drawn, expected) = (
            measure(&mut game, atlas.image(&frame.name)?, frame, sheet.pages[frame.page].premultiplied)?,
            &expected["frames"][&frame.name],
        );
        // What is expected of a polygon is of its whole rectangle, neighbours and all.
        let sums = [&drawn["alpha_sum"].take(), &expected["alpha_sum"]].map(|sum| sum.as_f64().unwrap_or(0.0));
        if !frame.triangles.is_empty() && sums[0] < sums[1] {
            continue;
        }
        let on_pixels = frame.offset.fract() == Vec2::ZERO;
        within(if on_pixels { 0.0 } else { 0.01 * sums[1] }, &json!(sums[0]), &json!(sums[1]), &frame.name)?;
        // Colours are premultiplied in eight bits, which moves the luma of a faint frame a little.
        within(0.1, &drawn["luma_centroid"].take(), &expected["luma_centroid"], &frame.name)?;
        within(if on_pixels { 0.01 } else { 0.05 }, &drawn["centroid"], &expected["centroid"], &frame.name)?;
    }
    Ok(())
}

/// Draws a frame as a shadow on white, which gives its alpha, and beside that on black, which gives its colour.
fn measure(game: &mut Headless, image: Image, frame: &Frame, premultiplied: bool) -> GameResult<Value> {
    let scene = &mut game.context().scene;
    let half = scene.size() * vec2(0.5, 1.0);
    let place = |left: f32| {
        Sprite::new(image.clone())
            .anchor((0.0, 1.0))
            .scale_xy(frame.full / image.size())
            .at((left + MARGIN, half.y - MARGIN))
    };
    scene.clear();
    scene.add(Sprite::solid(half).anchor((0.0, 0.0)).child(place(0.0).color(Color::BLACK)).child(place(half.x)));
    let (picture, width) = (game.screenshot()?, half.x as u32);
    let pixels = || (0..width * picture.height()).map(|at| (at % width, at / width));
    let alpha = |(x, y)| f64::from(255 - picture.pixel(x, y)[0]);
    let light = |(x, y)| picture.pixel(x + width, y)[..3].iter().map(|&value| f64::from(value)).sum::<f64>();
    let luma = |at| light(at) * if premultiplied { alpha(at) } else { 1.0 };
    let [centroid, luma] = [centroid(pixels().map(alpha), width), centroid(pixels().map(luma), width)]
        .map(|at| at.map(|at| at - f64::from(MARGIN)));
    Ok(json!({ "alpha_sum": pixels().map(alpha).sum::<f64>(), "centroid": centroid, "luma_centroid": luma }))
}

pub fn check_animations(sample: &Sample) -> GameResult {
    let Contents::Animations(file) = parse(&sample.bytes)? else { return Err("not an animation file".into()) };
    same(
        json!({ "format": format!("cocos-animation-{}", file.format), "spritesheets": file.sheets }),
        &sample.expected,
    )?;
    let atlas = sample.assets(|assets, name| assets.atlas(name))?;
    same(json!(file.animations.len()), &json!(entries(&sample.expected["animations"]).count()))?;
    for animation in &file.animations {
        let (name, expected) = (&animation.name, &sample.expected["animations"][&animation.name]);
        let frames = animation.frames.iter().map(|frame| {
            json!({ "frame": frame.name, "seconds": frame.seconds, "notification": frame.note.clone().map(|note| plain(&Property::Class(note))) })
        });
        let got = json!({ "loops": animation.loops, "restore_original_frame": animation.restore, "frames": Value::from_iter(frames) });
        within(0.01, &got, expected, name)?;
        match atlas.clone().and_then(|atlas| atlas.animation(name)) {
            Ok(loaded) => {
                same(json!(Action::from(Animate::new(&loaded.loops(1))).duration()), &expected["seconds_per_loop"])?
            }
            Err(Error::NoSuchName { name, .. }) if !is_in_a_sheet_beside(sample, &name)? => {}
            Err(Error::NotFound { .. })
                if file.sheets.iter().any(|sheet| !sample.path.with_file_name(sheet).exists()) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

fn is_in_a_sheet_beside(sample: &Sample, frame: &str) -> GameResult<bool> {
    let files =
        std::fs::read_dir(sample.path.with_file_name("."))?.filter_map(|entry| std::fs::read(entry.ok()?.path()).ok());
    Ok(files
        .filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok())
        .any(|other| other["frames"][frame].is_object()))
}

fn plain(property: &Property) -> Value {
    match property {
        Property::Bool(flag) => json!(flag),
        Property::Int(number) => json!(number),
        Property::Float(number) => json!(number),
        Property::Text(text) => json!(text),
        Property::List(items) => items.iter().map(plain).collect(),
        Property::Class(members) => members.iter().map(|(key, value)| (key, plain(value))).collect(),
        _ => Value::Null,
    }
}
