//! Poses, fades, layers and events, played as a game would play them.

use std::cell::RefCell;
use std::rc::Rc;

use multiplane::glam::Affine2;
use multiplane::internals::atlas::{Contents, Frame, Sheet, Turn, parse};
use multiplane::internals::{SlotReport, slots};
use multiplane::*;
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{entries, items, same, within};

struct Subject<'a> {
    expected: &'a Value,
    rig: Rig,
    atlas: Atlas,
    sheet: Sheet,
    /// DragonBones has y down.
    mirror: Vec2,
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap_or(0.0) as f32
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn check(sample: &Sample) -> GameResult {
    let expected = &sample.expected;
    if expected["format"] == "spine-binary" {
        let refusal = sample.assets(|assets, name| assets.rig(name))?.err().ok_or("it loaded")?.to_string();
        let is_helpful = refusal.contains(text(&expected["version"])) && refusal.contains("export it as JSON");
        return if is_helpful { Ok(()) } else { Err(refusal.into()) };
    }
    let atlas_path = sample.path.with_file_name(text(&expected["atlas"]));
    let Contents::Sheet(sheet) = parse(&std::fs::read(&atlas_path)?)? else { return Err("not a sheet".into()) };
    let (rig, atlas) = sample.assets(|assets, name| -> GameResult<_> {
        let page = sample.path.with_file_name(sheet.pages[0].image.as_deref().unwrap_or_default());
        if !page.exists() {
            assert!(matches!(assets.rig(name), Err(Error::NotFound { .. })), "it loaded without its image");
            assets.mount_files([(page.to_string_lossy(), crate::blank_png(2048, 2048)?)]);
        }
        Ok((assets.rig(name)?, assets.atlas(&atlas_path.to_string_lossy())?))
    })??;
    let mirror = vec2(1.0, if expected["format"] == "dragonbones-json" { -1.0 } else { 1.0 });
    let subject = Subject { expected, rig, atlas, sheet: *sheet, mirror };
    subject.check_names()?;
    for (kind, cases) in ["poses", "fades", "layers"].map(|kind| (kind, &expected[kind])) {
        for (index, case) in items(cases).enumerate() {
            subject.check_pose(kind, case).map_err(|error| format!("{kind}[{index}]: {error}"))?;
        }
    }
    items(&expected["events"]).try_for_each(|case| subject.check_events(case))
}

impl Subject<'_> {
    fn check_names(&self) -> GameResult {
        let Self { rig, expected, .. } = self;
        let got = json!({ "slots": Vec::from_iter(rig.slot_names()), "skins": Vec::from_iter(rig.skin_names()) });
        same(got, expected)?;
        let counts = [rig.bone_names().count(), rig.animation_names().count()];
        same(json!(counts), &json!([items(&expected["bones"]).count(), entries(&expected["animations"]).count()]))?;
        entries(&expected["animations"])
            .try_for_each(|(name, seconds)| within(0.001, &json!(rig.animation(name)?.duration()), seconds, name))
    }

    fn start(&self, skin: &Value) -> GameResult<(Headless, NodeId)> {
        let mut skeleton = Skeleton::new(&self.rig);
        skeleton.set_skins(skin.as_str())?;
        let mut game = App::new("Skeleton").headless(|_| Ok(()))?;
        let node = game.context().scene.add(skeleton);
        Ok((game, node))
    }

    fn check_pose(&self, kind: &str, case: &Value) -> GameResult {
        let (mut game, node) = self.start(&case["skin"])?;
        let animation = |key: &str| self.rig.animation(text(&case[key]));
        let mut play = |action: AnimateRig, seconds: &str| {
            let id = game.context().scene.run(node, action);
            game.step(number(&case[seconds]))?;
            // A layer is stepped alone.
            if kind == "layers" {
                game.context().scene.pause(id);
            }
            GameResult::Ok(())
        };
        match kind {
            "fades" => {
                play(animation("from")?, "from_time")?;
                play(animation("to")?.fade(number(&case["duration"])), "elapsed")?;
            }
            "layers" => {
                play(animation("base")?, "base_time")?;
                play(animation("over")?.layer(1).weight(number(&case["alpha"])), "over_time")?;
            }
            _ if case["animation"].is_null() => {}
            _ => play(animation("animation")?, "time")?,
        }
        let skeleton: &Skeleton = game.context().scene.part(node).ok_or("no skeleton")?;
        for (name, expected) in items(&self.expected["bones"]).zip(items(&case["bones"])) {
            self.check_matrix(skeleton.bone_transform(text(name))?, expected, text(name))?;
        }
        let (reports, names) = (slots(skeleton), Vec::from_iter(self.rig.slot_names()));
        let order = case.get("order").cloned().unwrap_or_else(|| json!(Vec::from_iter(0..names.len())));
        within(0.0, &json!(Vec::from_iter(reports.iter().map(|report| report.slot))), &order, "order")?;
        reports.iter().try_for_each(|report| {
            self.check_slot(skeleton, names[report.slot], report, &case["slots"][names[report.slot]])
        })
    }

    fn check_matrix(&self, got: Affine2, expected: &Value, place: &str) -> GameResult {
        let Some(expected) = expected.as_array() else { return Ok(()) };
        let got = Affine2::from_scale(self.mirror) * got * Affine2::from_scale(self.mirror);
        within(0.002, &json!(got.matrix2.transpose().to_cols_array()), &json!(expected[..4]), place)?;
        within(0.1, &json!(got.translation.to_array()), &json!(expected[4..]), place)
    }

    fn check_slot(&self, skeleton: &Skeleton, name: &str, report: &SlotReport, expected: &Value) -> GameResult {
        if !expected["child"].is_null() {
            return self.check_matrix(report.nested.ok_or(format!("{name} has no rig"))?, &expected["child"], name);
        }
        let attachment = expected.is_object().then(|| expected["attachment"].as_str().unwrap_or(name));
        if skeleton.attachment(name)? != attachment {
            return Err(format!("{name} shows {:?}, not {attachment:?}", skeleton.attachment(name)?).into());
        }
        let Some(attachment) = attachment else { return Ok(()) };
        let colors = json!({ "color": report.colors.0.to_array(), "dark": report.colors.1.to_array() });
        within(
            0.005,
            &colors,
            &json!({ "color": expected.get("color").unwrap_or(&json!([1, 1, 1, 1])), "dark": expected["dark"] }),
            name,
        )?;

        let (mut points, mut uvs) = (skeleton.points(name)?, report.uvs.clone());
        let mut got = json!({});
        if let Some(image) = &report.image {
            let region = expected["region"].as_str().unwrap_or(attachment);
            if *image != self.atlas.image(region)? {
                return Err(format!("{name} does not show the region {region}").into());
            }
            let frame = self.sheet.frames.iter().find(|frame| frame.name == region).ok_or("no such region")?;
            if uvs.is_empty() {
                uvs = trimmed_corners(frame).into();
                let (corner, across, up) = (points[0], points[3] - points[0], points[1] - points[0]);
                points = uvs.iter().map(|uv| corner + across * uv.x + up * uv.y).collect();
            }
            got["uv"] = json!(Vec::from_iter(uvs.iter().take(4).flat_map(|&uv| on_page(frame, uv).to_array())));
        }
        points.iter_mut().for_each(|point| *point *= self.mirror);
        let [min, max] = [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        got["vertices"] = json!(Vec::from_iter(points.iter().flat_map(Vec2::to_array)));
        got["count"] = json!(points.len());
        got["centroid"] = json!((points.iter().sum::<Vec2>() / points.len() as f32).to_array());
        got["bounds"] = json!([min.x, min.y, max.x, max.y]);
        within(0.1, &got, expected, name)?;
        // What is clear is not drawn, and an image is drawn with what its atlas has trimmed off.
        let area = &expected["clipped_area"];
        let is_comparable =
            report.colors.0.w > 0.0 && (!report.uvs.is_empty() || uvs == trimmed_corners(&Frame::default()));
        within(
            f64::from(0.01 * number(area)) + 0.1,
            &json!(report.area),
            if is_comparable { area } else { &Value::Null },
            name,
        )
    }

    fn check_events(&self, case: &Value) -> GameResult {
        let (mut game, node) = self.start(&Value::Null)?;
        let heard = Rc::new(RefCell::new(Vec::new()));
        let notes = heard.clone();
        let action = self.rig.animation(text(&case["animation"]))?.at_event(move |cx, node, event| {
            let time = cx.scene.part::<Skeleton>(node).and_then(|skeleton| skeleton.playing(0)).map(|(_, time)| time);
            notes.borrow_mut().push(vec![
                json!(event.name),
                json!(time),
                json!(event.int),
                json!(event.float),
                json!(event.text),
            ]);
        });
        game.context().scene.run(node, action.forever());
        let (mut fired, width) = (Vec::new(), items(&case["fired"][0]).count());
        for step in 1..=number(&case["steps"]) as u32 {
            game.step(number(&case["dt"]))?;
            fired.extend(
                heard
                    .take()
                    .into_iter()
                    .map(|event| Value::from_iter([json!(step)].into_iter().chain(event).take(width))),
            );
        }
        within(0.001, &json!(fired), &case["fired"], "events")
    }
}

fn upright_size(frame: &Frame) -> Vec2 {
    let size = frame.size.as_vec2();
    if matches!(frame.turn, Turn::None | Turn::Half) { size } else { vec2(size.y, size.x) }
}

/// As shares of the untrimmed image: bottom-left, top-left, top-right and bottom-right.
fn trimmed_corners(frame: &Frame) -> [Vec2; 4] {
    let trimmed = |corner: Vec2| (frame.offset + corner * upright_size(frame)) / frame.full;
    let share = |corner: Vec2| if frame.full == Vec2::ZERO { corner } else { trimmed(corner) };
    [Vec2::Y, Vec2::ZERO, Vec2::X, Vec2::ONE].map(share).map(|share| vec2(share.x, 1.0 - share.y))
}

/// The pixel of the page that a share of the untrimmed image was cut from.
fn on_page(frame: &Frame, uv: Vec2) -> Vec2 {
    let (point, size) = (vec2(uv.x, 1.0 - uv.y) * frame.full - frame.offset, upright_size(frame));
    frame.corner.as_vec2()
        + match frame.turn {
            Turn::None => point,
            Turn::Anticlockwise => vec2(point.y, size.x - point.x),
            Turn::Half => size - point,
            Turn::Clockwise => vec2(size.y - point.y, point.x),
        }
}
