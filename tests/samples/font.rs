use multiplane::internals::bmfont::parse;
use multiplane::prelude::*;
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{entries, items, same, within};

pub fn check(sample: &Sample) -> GameResult {
    let (font, expected) = (parse(&sample.bytes)?, &sample.expected);
    let got = json!({
        "format": font.format,
        "face": font.face,
        "size": font.size,
        "line_height": font.line_height,
        "pages": Value::from_iter(font.pages.iter().map(|page| json!({ "named": page }))),
        "glyph_count": font.glyphs.len(),
        "kerning_count": font.kerning.len(),
        "advance_sum": font.glyphs.iter().map(|glyph| glyph.advance).sum::<f32>(),
        "kerning_sum": font.kerning.values().sum::<f32>(),
    });
    same(got, expected)?;
    same(json!(font.field.is_some()), &json!(expected["distance_field"].is_object()))?;
    for (id, expected) in entries(&expected["glyphs"]) {
        let glyph =
            font.glyphs.iter().rfind(|glyph| (glyph.id as i32).to_string() == *id).ok_or(format!("no glyph {id}"))?;
        let rect = [glyph.corner.x, glyph.corner.y, glyph.size.x, glyph.size.y];
        within(
            0.01,
            &json!({ "page": glyph.page, "rect": rect, "offset": glyph.offset.to_array(), "advance": glyph.advance }),
            expected,
            id,
        )?;
    }
    for pair in items(&expected["kernings"]) {
        let [first, second] = [0, 1].map(|at| pair[at].as_i64().unwrap_or(0) as u32);
        same(json!(font.kerning.get(&(first, second))), &pair[2])?;
    }

    let loaded = sample.assets(|assets, name| assets.font(name))?;
    if !sample.has_images(&loaded)? {
        return Ok(());
    }
    let (loaded, mut game) = (loaded?, App::new("Glyphs").size((512.0, 512.0)).headless(|_| Ok(()))?);
    let label = |text: &str| Label::new(text).font(loaded.clone()).font_size(font.size.abs());
    same(json!({ "advance": label(expected["line"]["text"].as_str().unwrap_or("")).size().x }), &expected["line"])?;
    // The alpha of a page is not the coverage if it is opaque, packed, or holds distances.
    for (id, expected) in entries(&expected["glyphs"]).filter(|_| font.field.is_none() && !font.packed) {
        let area = expected["rect"][2].as_f64().unwrap_or(0.0) * expected["rect"][3].as_f64().unwrap_or(0.0);
        let Some(letter) = id.parse().ok().and_then(char::from_u32).filter(|letter| !letter.is_control()) else {
            continue;
        };
        if expected["alpha_sum"].as_f64().is_some_and(|sum| sum < 255.0 * area) {
            let scene = &mut game.context().scene;
            scene.clear();
            scene.background = Color::WHITE;
            scene.add(label(&letter.to_string()).color(Color::BLACK).at((256.0, 256.0)));
            let sum: u32 = game.screenshot()?.rgba().iter().step_by(4).map(|&red| 255 - u32::from(red)).sum();
            within(0.0, &json!(sum), &expected["alpha_sum"], id)?;
        }
    }
    Ok(())
}
