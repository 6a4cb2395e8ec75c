//! The same imp, as each reader gives it.

use super::*;

const FILES: [&str; 4] = ["imp_ske.json", "imp-3.8.json", "imp.json", "imp-4.3.json"];

fn load(name: &str, bytes: Vec<u8>) -> (Headless, Result<Rig, Error>) {
    let mut game = with_fixtures("rig");
    game.context().assets.mount_files([(name.to_owned(), bytes)]);
    let rig = game.context().assets.rig(name);
    (game, rig)
}

fn failure(name: &str, from: &str, to: &str) -> String {
    let text = fixture_text(&format!("rig/{name}"));
    assert!(text.contains(from), "{from}");
    load(name, text.replacen(from, to, 1).into()).1.unwrap_err().to_string()
}

#[test]
fn every_format_gives_the_same_pose_and_event_however_it_is_saved() -> GameResult {
    for name in FILES {
        let text = fixture_text(&format!("rig/{name}"));
        let utf16 =
            [0xfeff].into_iter().chain(text.replace('\n', "\r\n").encode_utf16()).flat_map(u16::to_le_bytes).collect();
        for bytes in [text.clone().into(), format!("\u{feff}{}", text.replace("10,", "10.0,")).into(), utf16] {
            let ((mut game, rig), calls) = (load(name, bytes), Calls::default());
            let (rig, heard) = (rig?, calls.clone());
            let wave = rig
                .animation("wave")?
                .at_event(move |_, _, event| heard.push(event.int as u32 + event.text.len() as u32));
            let node = game.scene().add(Skeleton::new(&rig).running(wave));
            game.step(1.0)?;
            assert_eq!((calls.take(), skeleton(&mut game, node).attachment("arm")?), (vec![8], Some("f2")), "{name}");
            assert_near(skeleton(&mut game, node).bone_transform("hand")?.translation, (0.0, 15.0), 1e-3);
            let (points, slots) =
                (skeleton(&mut game, node).points("skin")?, internals::slots(skeleton(&mut game, node)));
            assert_near(points[0], (0.0, if name == FILES[0] { -6.0 } else { -2.0 }), 1e-3);
            assert_near(points[2], (4.5, 8.5), 1e-3);
            assert_near(points[3], (9.0, 13.0), 1e-3);
            let arm = slots.iter().position(|slot| slot.colors.0.y == 0.0).ok_or("the arm has not changed colour")?;
            assert_eq!(slots[arm].slot + 1, arm, "it has come forward");

            game.scene().run(node, rig.animation("reach")?);
            game.step(0.0)?;
            let hand = skeleton(&mut game, node).bone_transform("hand")?;
            assert_near(hand.transform_point2(vec2(10.0, 0.0)), (15.0, 5.0), 1e-2);
            assert!(hand.translation.y > 5.0, "{name} bends the wrong way");
        }
    }
    Ok(())
}

#[test]
fn dragonbones_has_pivots_a_packed_scale_and_armatures_inside_each_other() -> GameResult {
    let mut game = with_fixtures("rig");
    let rig = game.context().assets.rig("imp_ske.json")?;
    let node = game.scene().add(Skeleton::new(&rig).at((100.0, 100.0)).running(rig.animation("wave")?));
    assert_eq!(
        skeleton(&mut game, node).points("arm")?,
        [(0.0, -3.0), (0.0, 13.0), (16.0, 13.0), (16.0, -3.0)].map(Vec2::from)
    );
    game.step(0.4)?;
    assert_near(*drawn(&mut game).last().ok_or("nothing is drawn")?, (80.0, 104.0), 1e-3);
    assert_eq!(Vec::from_iter(rig.armature("spark")?.animation_names()), ["rise"]);
    Ok(())
}

#[test]
fn what_is_not_supported_or_is_stale_is_reported_once() {
    for (name, from, to, expected) in [
        ("imp.json", "", "", "physics constraints are not supported"),
        ("imp-4.3.json", "", "", "slider constraints are not supported"),
        ("imp-3.8.json", r#""f2": {"#, r#""f2": {"path": "gone", "#, r#"the image "gone" is not in its atlas"#),
        ("imp_ske.json", r#"{"name": "arm", "rotate"#, r#"{"name": "wing", "rotate"#, r#"there is no bone "wing""#),
    ] {
        let (mut game, rig) = load(name, fixture_text(&format!("rig/{name}")).replacen(from, to, 1).into());
        assert!(rig.is_ok() && game.context().assets.rig(name).is_ok());
        assert!(
            matches!(game.warnings(), [only] if only.contains(name) && only.contains(expected)),
            "{:?}",
            game.warnings()
        );
    }
}

#[test]
fn an_error_has_the_file_the_place_and_the_cause() {
    let bones = format!(r#""bones": [{}"#, r#"{"name": "b"},"#.repeat(4096));
    for (name, from, to, expected) in [
        ("imp.json", "4.2.1", "3.6.53", "imp.json: it is from Spine 3.6.53, but only 3.8 to 4.3"),
        (
            "imp.json",
            r#""parent": "arm""#,
            r#""parent": "ram""#,
            r#"at bones[2] "hand"/parent: there is no bone "ram"; the nearest is "arm""#,
        ),
        ("imp.json", "[1, 0, 0, -4", "[1, 77, 0, -4", "a vertex is on bone 77"),
        ("imp.json", "[0, 1, 2, 2", "[0, 1, 9, 2", "a triangle has vertex 9"),
        ("imp.json", r#""count": 2"#, r#""count": 4000000000"#, "more than 262144 images"),
        ("imp.json", r#""bones": ["#, &bones, "more than 4096 bones"),
        (
            "imp_ske.json",
            r#"{"name": "root"}, {"name": "arm""#,
            r#"{"name": "root", "parent": "hand"}, {"name": "arm""#,
            "its own ancestor",
        ),
        ("imp_ske.json", r#"[{"name": "f1"}]"#, r#"[{"name": "imp", "type": "armature"}]"#, "nested in itself"),
    ] {
        let message = failure(name, from, to);
        assert!(message.contains(expected), "{message}");
    }
    let binary =
        load("imp.skel", b"\xb2\xf8\x9d\x79\xb3\xea\xa9\xe8\x074.1.24\xc3\x18".into()).1.unwrap_err().to_string();
    assert!(binary.contains("Spine 4.1.24") && binary.contains("export it as JSON"), "{binary}");
    let lonely = load("far/ogre_ske.json", fixture_text("rig/imp_ske.json").into()).1.unwrap_err().to_string();
    assert!(lonely.contains(r#"cannot find "far/ogre_tex.json", which is needed by "far/ogre_ske.json""#), "{lonely}");
}

#[test]
fn keys_that_stand_for_far_more_than_the_file_holds_are_refused() {
    let slots: String = (0..4000).map(|slot| format!(r#"{{"name": "s{slot}", "bone": "root"}},"#)).collect();
    let keys = r#"{"offsets": [{"slot": "arm", "offset": 1}]},"#.repeat(5000);
    let text = fixture_text("rig/imp.json").replacen(r#""slots": ["#, &format!(r#""slots": [{slots}"#), 1);
    let text = text.replacen(r#""drawOrder": ["#, &format!(r#""drawOrder": [{keys}"#), 1);
    assert!(load("imp.json", text.into()).1.unwrap_err().to_string().contains("more than 16777216 keys"));
}
