//! Aseprite's own files, GIF, BMP, TGA and SVG.

use multiplane::*;

use crate::made::{BLUE, GREEN, RED};
use crate::support::*;

fn bytes(color: Option<Color>) -> [u8; 4] {
    color.map_or([0; 4], |it| [it.r, it.g, it.b, it.a].map(|level| (level * 255.0).round() as u8))
}

#[test]
fn each_kind_of_image_has_its_pixels() -> GameResult {
    let mut game = with_fixtures("image");
    for name in ["two.bmp", "two.tga", "two.gif", "two.svg"] {
        assert_eq!(game.context().assets.image(name)?.to_rgba()?, [RED, RED, BLUE, BLUE].repeat(2).concat(), "{name}");
    }
    let indexed_tiles = game.context().assets.image("tiles.aseprite")?;
    assert_eq!(indexed_tiles.to_rgba()?, [RED, BLUE, BLUE, RED].repeat(2).concat());
    Ok(())
}

#[test]
fn a_gif_is_an_animation_with_the_times_that_a_browser_gives_it() -> GameResult {
    let animation = with_fixtures("atlas").context().assets.atlas("blink.gif")?.animation("")?;
    let frames = animation.frames().iter().map(|frame| (bytes(frame.image.pixel(3, 1)), frame.duration));
    assert_eq!(Vec::from_iter(frames), [(RED, 0.05), (GREEN, 0.1), (BLUE, 0.2)]);
    Ok(())
}

#[test]
fn an_aseprite_file_has_its_frames_tags_slices_and_user_data() -> GameResult {
    let atlas = with_fixtures("atlas").context().assets.atlas("hero.aseprite")?;
    let [first, linked] = ["0", "2"].map(|name| atlas.image(name).unwrap());
    assert_eq!((first.size(), bytes(first.pixel(0, 5)), bytes(linked.pixel(0, 5))), (vec2(8.0, 6.0), RED, RED));
    // The group is flattened before it is faded, and the hidden layer is left out.
    assert_eq!([3, 4, 5].map(|x| bytes(first.pixel(x, 0))), [[0; 4], [0, 255, 0, 128], [255, 255, 255, 128]]);

    let (walk, hit) = (atlas.animation("walk")?, atlas.animation("hit")?);
    assert_eq!(Vec::from_iter(walk.frames().iter().map(|frame| frame.duration)), [0.1, 0.05, 0.2, 0.05]);
    assert_eq!((hit.loops, atlas.animation("")?.frames().len()), (2, 3));
    assert_eq!(hit.frames()[0].note.as_ref().and_then(|note| note.get_text("text")), Some("step"));

    let fist = [0, 1, 2].map(|frame| atlas.slice("fist", frame).unwrap());
    assert_eq!(fist, [None, Some(Rect::new((5.0, 3.0), (8.0, 5.0))), None]);
    assert_eq!(atlas.image("fist")?.to_rgba()?, BLUE.repeat(6));
    let data = |name| atlas.user_data(name).unwrap();
    assert_eq!((data("fist").get_int("damage"), data("walk").get_color("color")), (Some(7), Some(Color::GREEN)));
    assert_eq!(
        [data("hit"), data("body"), data("")].each_ref().map(|it| it.get_text("text")),
        ["ouch", "skin", "hero"].map(Some)
    );
    assert_eq!((data("").get_float("speed"), data("").get_list("tags").map(<[_]>::len)), (Some(2.5), Some(2)));
    assert!(atlas.slice("fits", 0).unwrap_err().to_string().contains(r#"the nearest is "fist""#));
    Ok(())
}

#[test]
fn an_aseprite_file_reloads_as_it_is_saved() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, game());
    let path = folder.path().join("hero.ase");
    std::fs::copy(fixture("atlas/hero.aseprite"), &path)?;
    game.context().assets.mount(folder.path());
    game.context().assets.watch(true);
    let (frame, image) =
        (game.context().assets.atlas("hero.ase")?.image("0")?, game.context().assets.image("hero.ase")?);
    std::fs::copy(fixture("image/tiles.aseprite"), &path)?;
    game.steps(4, 0.25);
    assert_eq!([frame, image].map(|it| (it.size(), bytes(it.pixel(1, 0)))), [(vec2(4.0, 2.0), BLUE); 2]);
    Ok(())
}

#[test]
fn files_that_claim_more_than_the_limits_are_refused_before_they_are_inflated() -> GameResult {
    let failure = |bytes: Vec<u8>| {
        let mut game = game();
        game.context().assets.mount_files([("given", bytes)]);
        game.context().assets.atlas("given").unwrap_err().to_string()
    };
    let hero = std::fs::read(fixture("atlas/hero.aseprite"))?;
    let with =
        |at: usize, numbers: [u16; 2]| [&hero[..at], &numbers.map(u16::to_le_bytes).concat(), &hero[at + 4..]].concat();
    assert!(failure(with(8, [30_000; 2])).contains("it is 30000x30000; the limits are"));
    let size_of_a_cel = 18 + hero.windows(2).position(|kind| kind == [0x05, 0x20]).ok_or("no cel")?;
    assert!(failure(with(size_of_a_cel, [60_000; 2])).contains("inflate to more than 1073741824 bytes"));
    assert!(
        failure(with(size_of_a_cel, [1, 1]))
            .contains(r#"frame 1: in layer "body": the data expands to more than 4 bytes"#)
    );

    let mut gif = std::fs::read(fixture("atlas/blink.gif"))?;
    gif[6..10].copy_from_slice(&[0, 0x30, 0, 0x30]);
    assert!(failure(gif).contains("3 frames of 12288x12288"));
    Ok(())
}

#[test]
fn a_gif_may_lack_its_last_byte_but_not_part_of_a_frame() -> GameResult {
    let (whole, mut game) = (std::fs::read(fixture("atlas/blink.gif"))?, game());
    let cut = |bytes: usize| whole[..whole.len() - bytes].to_vec();
    game.context().assets.mount_files([
        ("a.gif", cut(1)),
        ("b.gif", [cut(1), vec![0, b';']].concat()),
        ("c.gif", cut(8)),
    ]);
    let frames = ["a.gif", "b.gif", "c.gif"].map(|name| Some(game.context().assets.atlas(name).ok()?.frames().count()));
    assert_eq!(frames, [Some(3), Some(3), None]);
    Ok(())
}

#[test]
fn an_svg_whose_pattern_would_fill_the_memory_is_refused() {
    for (side, scale, loads) in [(500, 1, true), (300_000, 1, false), (500, 900, false)] {
        let (mut game, comment) = (game(), "licence ".repeat(1000));
        let svg = format!(
            r#"<!-- {comment} --><svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><pattern id="p" width="{side}"
            height="{side}" patternUnits="userSpaceOnUse"><path d="M0 0H9V9z"/></pattern><g transform="scale({scale})">
            <path d="M0 0H20V20z" fill="url(#p)"/></g></svg>"#
        );
        game.context().assets.mount_files([("a.svg", svg.into_bytes())]);
        let told = game.context().assets.image("a.svg").err().map(|error| error.to_string());
        assert!(told.as_ref().map_or(loads, |told| !loads && told.contains("a.svg: it has a pattern")), "{told:?}");
    }
}
