//! Damaged and hostile files give an error that says where and why, and never a panic.

use multiplane::Random;

use crate::support::*;

#[path = "../fixtures/exercise.rs"]
mod exercise;

fn failure(kind: &str, bytes: impl Into<Vec<u8>>) -> String {
    exercise::exercise(kind, &bytes.into()).unwrap_err().to_string()
}

#[test]
fn an_error_has_the_path_the_place_and_the_cause() {
    for (file, from, to, expected) in [
        (
            "atlas/hash.json",
            r#""w": 3"#,
            r#""w": "wide""#,
            r#"given: at frames/a.png/frame/w: expected a number, not "wide""#,
        ),
        (
            "atlas/hash.json",
            r#""x": 1"#,
            r#""x": 99"#,
            r#"given: frame "a.png" reaches to [104, 4], but its image is 20x8"#,
        ),
        ("atlas/hash.json", "}}\n", "", "given: damaged JSON: EOF while parsing an object at line 1"),
        ("atlas/hash.json", "sheet.png", "gone.png", r#"cannot find "gone.png", which is needed by "atlas/given""#),
        ("atlas/cocos2.plist", "<integer>2", "<integer>4", "at metadata: format 4 is not supported"),
        ("atlas/old.atlas", "xy: 7, 1", "xy: 7", r#"at line 9: xy needs 2 numbers, not "7""#),
        ("font/field.fnt", "msdf", "xsdf", r#"a distance field of type "xsdf" is not supported"#),
        ("particles/gravity.plist", "H4sI", "H4sIAAAB", "at textureImageData: damaged gzip data"),
        ("particles/gravity.plist", "10.0", "1e12", "at maxParticles: 1000000000000 is not from 0 to"),
        ("map/level.tmx", "\n1,0,", "\n1,", r#"at map/layer[0] "csv"/data: there are 5 cells, not 3x2"#),
        ("map/level.tmx", "</group>", "</grape>", "damaged XML at line 22"),
        ("map/level.tmx", "tiles.tsx", "given", "given: it is not a Tiled tileset"),
        ("map/level.tmx", "orthogonal", "round", r#"the orientation "round" is not supported"#),
        (
            "map/level.tmx",
            r#"csv" width="3" height="2""#,
            r#"csv" width="99999" height="99999""#,
            "more than 67108864 cells",
        ),
        ("map/level.tmx", r#"gzip" width="3""#, r#"gzip" width="1""#, "the data expands to more than 8 bytes"),
    ] {
        let message = failure(file.split('/').next().unwrap(), fixture_text(file).replacen(from, to, 1));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_report_of_a_stale_entry_has_the_path_the_place_and_the_cause() {
    for (file, from, to, expected) in [
        ("atlas/aseprite.json", r#""to": 2"#, r#""to": 3"#, r#"frameTags[0] "bounce": the tag covers frames 0..=3"#),
        ("font/text.fnt", "page=1", "page=5", "is on a page that the font does not list"),
        ("map/level.tmx", "\n1,0,", "\n77,0,", r#"at layer "csv": cell (0, 0): tile 77 is in no tileset"#),
    ] {
        let mut game = with_fixtures("");
        let assets = &mut game.context().assets;
        assets.mount_files([(file, fixture_text(file).replacen(from, to, 1).into_bytes())]);
        match file.split('/').next().unwrap() {
            "atlas" => assets.atlas(file).map(drop).unwrap(),
            "font" => assets.font(file).map(drop).unwrap(),
            _ => assets.map(file).map(drop).unwrap(),
        }
        let warnings = game.warnings();
        assert!(warnings.iter().any(|told| told.contains(file) && told.contains(expected)), "{warnings:?}");
    }
}

#[test]
fn bombs_are_refused() {
    assert!(failure("atlas", "[".repeat(1 << 20)).contains("nested more than 100 deep"));
    assert!(failure("map", "<map>".repeat(1 << 20)).contains("nested more than 100 deep"));
    assert!(failure("atlas", format!("<plist>{}", "<array>".repeat(1 << 20))).contains("nested more than 100 deep"));
    assert!(failure("map", r#"<!DOCTYPE map [<!ENTITY a "&a;&a;">]><map>&a;</map>"#).contains("entity"));

    // Each of 60 lists holds the next one twice.
    let mut plist = b"bplist00".to_vec();
    plist.extend((1..=60).flat_map(|next| [0xa2, next, next]).chain([0x09]));
    let table = plist.len() as u64;
    plist.extend((0..=60).map(|at| 8 + 3 * at).chain([0, 0, 0, 0, 0, 0, 1, 1]));
    plist.extend([61, 0, table].into_iter().flat_map(u64::to_be_bytes));
    assert!(failure("atlas", plist).contains("more than 2097152 values"));

    let mut png = std::fs::read(fixture("atlas/loose.png")).unwrap();
    png[16..24].copy_from_slice(&[0, 0, 0x7f, 0, 0, 0, 0x7f, 0]);
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert!(failure("image", png).contains("the image is 32512x32512"));
}

#[test]
fn files_that_name_each_other_are_read_once_or_refused() {
    let load = |tile: &str, object: &str| {
        let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="a.tsx"/><layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
        let tileset = format!(
            r#"<tileset tilewidth="8" tileheight="8" {tile}><tile id="0"><objectgroup><object template="a.tx"/></objectgroup></tile></tileset>"#
        );
        let template = format!(r#"<template><tileset firstgid="1" source="a.tsx"/><object {object}/></template>"#);
        let mut game = game();
        game.context().assets.mount_files([
            ("a.tmx", map.into()),
            ("a.tsx", tileset.into_bytes()),
            ("a.tx", template.into_bytes()),
        ]);
        game.context().assets.map("a.tmx").map_err(|error| error.to_string())
    };
    assert!(load("", r#"gid="1""#).is_ok());
    assert!(
        load(r#"source="a.tsx""#, "").unwrap_err().contains("a.tsx: at tileset: a tileset's file cannot name another")
    );
    assert!(load("", r#"template="a.tx""#).unwrap_err().contains("a.tx: at template/object: a template cannot have"));
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    const NUMBERS: [&str; 12] =
        ["0", "-1", "0.5", "1e30", "-1e30", "4294967295", "2147483647", "-2147483648", "65536", "NaN", "", "1e-40"];
    let at = random.int(0..bytes.len() as i32) as usize;
    let end = (at + random.int(1..40) as usize).min(bytes.len());
    match random.int(0..8) {
        _ if bytes.is_empty() => {}
        0 => bytes.truncate(at),
        1 => _ = bytes.drain(at..end),
        2 => _ = bytes.splice(at..at, bytes[at..end].to_vec()),
        3 => bytes[at] = *random.choose(&[0, 0x7f, 0x80, 0xff]).unwrap(),
        4 => bytes[at] ^= 1 << random.int(0..8),
        _ => {
            let start = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..start + length, random.choose(&NUMBERS).unwrap().bytes());
        }
    }
}

#[test]
fn no_mutation_of_a_fixture_panics() {
    for kind in ["atlas", "font", "image", "map", "material", "particles", "rig", "sound", "world"] {
        let (mut loaded, mut refused) = (0, 0);
        for path in std::fs::read_dir(fixture(kind)).unwrap().map(|entry| entry.unwrap().path()) {
            let original = std::fs::read(&path).unwrap();
            for seed in seeds(150) {
                let (mut bytes, mut random) = (original.clone(), Random::new(seed));
                (0..=seed % 3).for_each(|_| mutate(&mut bytes, &mut random));
                match std::panic::catch_unwind(|| exercise::exercise(kind, &bytes).is_ok()) {
                    Ok(true) => loaded += 1,
                    Ok(false) => refused += 1,
                    Err(_) => panic!("{} with seed {seed}", path.display()),
                }
            }
        }
        assert!(loaded > 10 && refused > 10, "{kind}: {loaded} loaded, {refused} refused");
    }
}
