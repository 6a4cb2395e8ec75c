//! Atlases, animation files and emitters with stale entries, and in the spellings of other tools and versions.

use multiplane::prelude::*;
use multiplane::{Atlas, Headless};

use crate::made::*;

/// A game with some text files and `s.png`, which is 16x16.
fn with(texts: &[(&str, &str)]) -> Headless {
    let texts = texts.iter().map(|&(name, text)| (name, text.into()));
    game_with((8.0, 8.0), texts.chain([("s.png", png(16, 16, |_, _| RED))]).collect())
}

fn load(text: &str) -> GameResult<Atlas> {
    Ok(with(&[("sheet.txt", text)]).context().assets.atlas("sheet.txt")?)
}

/// How many warnings name a file.
fn reports(game: &mut Headless, name: &str) -> usize {
    game.step_frames(1).unwrap();
    game.warnings().iter().filter(|warning| warning.contains(name)).count()
}

/// Loads a file with one bad entry, which must be reported once.
fn load_stale(text: &str) -> GameResult<Atlas> {
    let mut game = with(&[("sheet.txt", text)]);
    let atlas = game.context().assets.atlas("sheet.txt")?;
    assert_eq!(reports(&mut game, "sheet.txt"), 1);
    Ok(atlas)
}

fn durations(atlas: &Atlas, name: &str) -> GameResult<Vec<f32>> {
    Ok(atlas.animation(name)?.frames().iter().map(|frame| frame.duration).collect())
}

/// A JSON frame of 8x8.
fn frame(name: &str, x: i32, more: &str) -> String {
    format!(r#""{name}":{{"frame":{{"x":{x},"y":0,"w":8,"h":8}}{more}}}"#)
}

fn json(frames: &[String], meta: &str) -> String {
    format!(r#"{{"frames":{{{}}},"meta":{{"image":"s.png"{meta}}}}}"#, frames.join(","))
}

/// Aseprite's frames `f0` and `f1`, which last a quarter and a half of a second.
fn aseprite(meta: &str) -> String {
    json(&[frame("f0", 0, r#","duration":250"#), frame("f1", 8, r#","duration":500"#)], meta)
}

fn starling(frames: &[&str]) -> String {
    let frames: String = frames.iter().map(|frame| format!("<SubTexture {frame}/>")).collect();
    format!(r#"<TextureAtlas imagePath="s.png">{frames}</TextureAtlas>"#)
}

fn dict(entries: &[(&str, &str)]) -> String {
    let entries: String = entries.iter().map(|(key, value)| format!("<key>{key}</key>{value}")).collect();
    format!("<dict>{entries}</dict>")
}

fn plist(entries: &[(&str, &str)]) -> String {
    format!(r#"<plist version="1.0">{}</plist>"#, dict(entries))
}

fn strings(items: &[&str]) -> String {
    format!("<array>{}</array>", items.iter().map(|item| format!("<string>{item}</string>")).collect::<String>())
}

/// A cocos2d sheet of format 2 with one frame, of 8x8 at (8, 8).
fn cocos(image: &str, name: &str, more: &[(&str, &str)]) -> String {
    let frame = dict(&[&[("frame", "<string>{{8,8},{8,8}}</string>")], more].concat());
    let image = format!("<string>{image}</string>");
    let metadata = dict(&[("format", "<integer>2</integer>"), ("textureFileName", &image)]);
    plist(&[("frames", &dict(&[(name, &frame)])), ("metadata", &metadata)])
}

/// An animation of format 1, with frames of a quarter of a second.
fn reel(frames: &[&str]) -> String {
    dict(&[("delay", "<real>0.25</real>"), ("frames", &strings(frames))])
}

fn animations(sheets: &[&str], reels: &[(&str, &str)]) -> String {
    let properties = dict(&[("format", "<integer>1</integer>"), ("spritesheets", &strings(sheets))]);
    plist(&[("animations", &dict(reels)), ("properties", &properties)])
}

fn emitter(more: &[(&str, &str)]) -> String {
    plist(&[&[("maxParticles", "<integer>10</integer>"), ("particleLifespan", "<real>1</real>")], more].concat())
}

#[test]
fn frame_off_its_page_spares_the_rest() -> GameResult {
    let atlas = load_stale(&json(&[frame("gone", 64, ""), frame("kept", 0, "")], ""))?;
    assert_eq!(atlas.image("kept")?.size(), vec2(8.0, 8.0));
    Ok(())
}

#[test]
fn frame_that_overhangs_its_page_keeps_its_size() -> GameResult {
    let atlas = load(&json(&[frame("right", 9, ""), frame("left", -1, "")], ""))?;
    assert_eq!([atlas.image("right")?.size(), atlas.image("left")?.size()], [vec2(8.0, 8.0); 2]);
    Ok(())
}

#[test]
fn frame_with_a_bad_mesh_is_its_rectangle() -> GameResult {
    let mesh = r#","verticesUV":[[0,0],[8,0],[0,8]],"triangles":[[0,1,7]]"#;
    load_stale(&json(&[frame("a", 0, mesh)], ""))?.image("a")?;
    Ok(())
}

#[test]
fn missing_file_of_a_multipack_spares_the_rest() -> GameResult {
    load_stale(&json(&[frame("kept", 0, "")], r#","related_multi_packs":["gone.json"]"#))?.image("kept")?;
    Ok(())
}

#[test]
fn missing_page_spares_the_frames_of_the_others() -> GameResult {
    load_stale("gone.png\nlost\nbounds:0,0,4,4\n\ns.png\nkept\nbounds:0,0,4,4\n")?.image("kept")?;
    Ok(())
}

#[test]
fn aseprite_tag_that_runs_past_the_end_keeps_the_frames_it_has() -> GameResult {
    let atlas = load_stale(&aseprite(r#","frameTags":[{"name":"hop","from":1,"to":4}]"#))?;
    assert_eq!(durations(&atlas, "hop")?, [0.5]);
    Ok(())
}

#[test]
fn aseprite_tag_with_no_frames_spares_the_rest() -> GameResult {
    let tags = r#","frameTags":[{"name":"blank","from":0,"to":-1},{"name":"sit","from":0,"to":1}]"#;
    assert_eq!(durations(&load_stale(&aseprite(tags))?, "sit")?, [0.25, 0.5]);
    Ok(())
}

#[test]
fn aseprite_tag_of_an_unknown_direction_plays_forward() -> GameResult {
    let atlas = load(&aseprite(r#","frameTags":[{"name":"sit","from":0,"to":1,"direction":""}]"#))?;
    assert_eq!(durations(&atlas, "sit")?, [0.25, 0.5]);
    Ok(())
}

#[test]
fn skipped_frame_does_not_shift_the_tags_after_it() -> GameResult {
    let frames = [(64, 100), (0, 250), (8, 500)].map(|(x, time)| (x, format!(r#","duration":{time}"#)));
    let frames = frames.map(|(x, time)| frame(&format!("at {x}"), x, &time));
    let atlas = load(&json(&frames, r#","frameTags":[{"name":"sit","from":1,"to":1}]"#))?;
    assert_eq!(durations(&atlas, "sit")?, [0.25]);
    Ok(())
}

#[test]
fn aseprite_slice_is_a_frame_with_a_centre_and_pivot_from_its_own_corner() -> GameResult {
    let key = r#""bounds":{"x":2,"y":4,"w":6,"h":4},"center":{"x":1,"y":1,"w":3,"h":3},"pivot":{"x":3,"y":1}"#;
    let atlas = load(&aseprite(&format!(r#","slices":[{{"name":"knob","keys":[{{"frame":0,{key}}}]}}]"#)))?;
    assert_eq!(atlas.image("knob")?.size(), vec2(6.0, 4.0));
    assert_eq!(atlas.panel("knob", (20.0, 20.0))?.borders, [1.0, 2.0, 1.0, 0.0]);
    assert_eq!(atlas.anchor("knob")?, vec2(0.5, 0.75));
    Ok(())
}

#[test]
fn aseprite_slice_pivot_holds_from_its_key_on() -> GameResult {
    let key = r#"{"frame":0,"bounds":{"x":1,"y":2,"w":4,"h":6},"pivot":{"x":1,"y":6}}"#;
    let atlas = load(&aseprite(&format!(r#","slices":[{{"name":"foot","keys":[{key}]}}]"#)))?;
    assert_eq!([atlas.anchor("f0")?, atlas.anchor("f1")?], [vec2(0.25, 0.0); 2]);
    Ok(())
}

#[test]
fn starling_pivot_carries_over_in_pixels_to_frames_of_the_same_stem() -> GameResult {
    let atlas = load(&starling(&[
        r#"name="run0000" x="0" y="0" width="8" height="8" pivotX="2" pivotY="8""#,
        r#"name="sit0000" x="0" y="0" width="8" height="8""#,
        r#"name="run0001" x="0" y="0" width="16" height="16""#,
    ]))?;
    assert_eq!(atlas.anchor("run0001")?, vec2(0.125, 0.5));
    assert_eq!(atlas.anchor("sit0000")?, vec2(0.5, 0.5));
    Ok(())
}

#[test]
fn sparrow_version_1_has_short_names_for_the_size() -> GameResult {
    assert_eq!(load(&starling(&[r#"name="a" x="0" y="0" w="8" h="4""#]))?.image("a")?.size(), vec2(8.0, 4.0));
    Ok(())
}

#[test]
fn starling_number_that_is_not_one_counts_as_zero() -> GameResult {
    let atlas = load(&starling(&[r#"name="a" x="0" y="0" width="8" height="4" pivotX="NaN" pivotY="2""#]))?;
    assert_eq!(atlas.anchor("a")?, vec2(0.0, 0.5));
    Ok(())
}

#[test]
fn generic_xml_of_texture_packer() -> GameResult {
    let sprite = r#"<sprite n="a" x="0" y="0" w="8" h="4" oX="1" oY="2" oW="12" oH="10"/>"#;
    let atlas = load(&format!(r#"<TextureAtlas imagePath="s.png">{sprite}</TextureAtlas>"#))?;
    assert_eq!(atlas.image("a")?.size(), vec2(12.0, 10.0));
    Ok(())
}

#[test]
fn libgdx_name_alone_means_the_lowest_index() -> GameResult {
    let atlas = load("s.png\nrun\nbounds:0,0,8,8\nindex:2\nrun\nbounds:0,0,4,4\nindex:1\n")?;
    assert_eq!(atlas.image("run")?.size(), vec2(4.0, 4.0));
    Ok(())
}

#[test]
fn cocos_offset_that_is_not_a_point_counts_as_zero() -> GameResult {
    load(&cocos("s.png", "a", &[("offset", "<string>{0}</string>")]))?.image("a")?;
    Ok(())
}

#[test]
fn cocos_animations_pass_over_a_missing_sheet() -> GameResult {
    let text = animations(&["gone.plist", "s.plist"], &[("run", &reel(&["a"]))]);
    let mut game = with(&[("moves.plist", &text), ("s.plist", &cocos("s.png", "a", &[]))]);
    game.context().assets.atlas("moves.plist")?.animation("run")?;
    assert_eq!(reports(&mut game, "moves.plist"), 1);
    Ok(())
}

#[test]
fn cocos_animation_without_frames_spares_the_rest() -> GameResult {
    let text = animations(&["s.plist"], &[("draft", "<dict/>"), ("run", &reel(&["a"]))]);
    let mut game = with(&[("moves.plist", &text), ("s.plist", &cocos("s.png", "a", &[]))]);
    game.context().assets.atlas("moves.plist")?.animation("run")?;
    assert_eq!(reports(&mut game, "moves.plist"), 1);
    Ok(())
}

#[test]
fn cocos_animation_takes_frames_from_loaded_sheets_that_it_does_not_name() -> GameResult {
    let text = animations(&["a.plist"], &[("run", &reel(&["a", "b"]))]);
    let [a, b] = ["a", "b"].map(|name| cocos("s.png", name, &[]));
    let mut game = with(&[("moves.plist", &text), ("a.plist", &a), ("b.plist", &b)]);
    let _loaded = game.context().assets.atlas("b.plist")?;
    assert_eq!(durations(&game.context().assets.atlas("moves.plist")?, "run")?.len(), 2);
    Ok(())
}

#[test]
fn sheet_with_a_suffix_means_the_image_with_that_suffix() -> GameResult {
    for suffix in ["-hd", "-ipad", "-ipadhd", "@2x"] {
        let [sheet, image] = ["plist", "png"].map(|extension| format!("x{suffix}.{extension}"));
        // The frame fits only in the larger image.
        let [small, large] = [8, 16].map(|side| png(side, side, |_, _| RED));
        let files = vec![(&*sheet, cocos("x.png", "a", &[]).into()), ("x.png", small), (&*image, large)];
        let mut game = game_with((8.0, 8.0), files);
        game.context().assets.atlas(&sheet)?.image("a")?;
        assert_eq!(reports(&mut game, &sheet), 0);
    }
    Ok(())
}

#[test]
fn animations_with_a_suffix_mean_the_sheets_with_that_suffix() -> GameResult {
    let text = animations(&["art/x.plist"], &[("run", &reel(&["a"]))]);
    let mut game = with(&[("moves-hd.plist", &text), ("art/x-hd.plist", &cocos("../s.png", "a", &[]))]);
    game.context().assets.atlas("moves-hd.plist")?.animation("run")?;
    Ok(())
}

#[test]
fn emitter_with_a_suffix_means_the_image_with_that_suffix() -> GameResult {
    let text = emitter(&[("textureFileName", "<string>dot.png</string>")]);
    let mut game = game_with((8.0, 8.0), vec![("fire-hd.plist", text.into()), ("dot-hd.png", png(4, 4, |_, _| RED))]);
    assert!(game.context().assets.emitter("fire-hd.plist")?.image.is_some());
    Ok(())
}

#[test]
fn aseprite_slice_gives_a_panel_its_borders() -> GameResult {
    let slices = r#"[{"name":"box","keys":[{"frame":0,"bounds":{"x":0,"y":0,"w":12,"h":12},"center":{"x":2,"y":2,"w":8,"h":8}}]}]"#;
    let json = format!(
        r#"{{"frames":{{"box":{{"frame":{{"x":0,"y":0,"w":12,"h":12}},"duration":100}}}},"meta":{{"image":"s.png","slices":{slices}}}}}"#
    );
    let mut game = game_with((8.0, 8.0), vec![("s.json", json.into()), ("s.png", png(12, 12, |_, _| RED))]);
    assert_eq!(game.context().assets.atlas("s.json")?.panel("box", (40.0, 40.0))?.borders, [2.0; 4]);
    Ok(())
}

#[test]
fn frame_that_was_passed_over_says_why_when_it_is_asked_for() -> GameResult {
    let atlas = load(&json(&[frame("gone", 64, ""), frame("kept", 0, "")], ""))?;
    assert!(atlas.image("gone").unwrap_err().to_string().contains("reaches to [72, 8], but its image is 16x16"));
    assert!(load(&json(&[frame("gone", 64, "")], "")).is_err(), "an atlas with nothing left is an error");
    Ok(())
}

#[test]
fn animation_that_lacks_a_frame_is_reported_and_fails_alone() -> GameResult {
    let rest = r#""animations":{"run":["a","gone"],"sit":["a"]},"meta":{"image":"s.png"}"#;
    let atlas = load_stale(&format!(r#"{{"frames":{{{}}},{rest}}}"#, frame("a", 0, "")))?;
    assert!(atlas.animation("run").is_err());
    assert_eq!(durations(&atlas, "sit")?.len(), 1);
    Ok(())
}

#[test]
fn stale_entries_are_reported_once_and_only_so_many_by_name() -> GameResult {
    let frames: Vec<_> = (0..5000).map(|number| frame(&format!("f{number}"), number * 64, "")).collect();
    let mut game = with(&[("sheet.txt", &json(&frames, ""))]);
    for _ in 0..2 {
        game.context().assets.atlas("sheet.txt")?;
        game.context().assets.free_unused();
        assert_eq!(game.warnings().len(), 21);
    }
    assert!(game.warnings()[20].contains("4979 more entries"));
    Ok(())
}

#[test]
fn slices_are_not_among_the_frames_of_an_atlas() -> GameResult {
    let atlas =
        load(&aseprite(r#","slices":[{"name":"f2","keys":[{"frame":0,"bounds":{"x":0,"y":0,"w":2,"h":2}}]}]"#))?;
    assert_eq!((atlas.frames().count(), durations(&atlas, "f")?.len()), (2, 2));
    assert_eq!(atlas.image("f2")?.size(), vec2(2.0, 2.0));
    Ok(())
}

#[test]
fn libgdx_pad_falls_back_on_the_split() -> GameResult {
    let atlas = load("s.png\nbox\nbounds:0,0,9,9\nsplit:1,2,3,4\npad:2,2,-1,-1\nplain\nbounds:0,0,9,9\n")?;
    assert_eq!((atlas.padding("box")?, atlas.padding("plain")?), (Some([2.0, 2.0, 3.0, 4.0]), None));
    Ok(())
}

/// Two frames of different sizes whose pivots differ, and two whose pivots are the same.
fn pivots() -> GameResult<Atlas> {
    load(&starling(&[
        r#"name="kick1" x="0" y="0" width="8" height="8" pivotX="2" pivotY="8""#,
        r#"name="kick2" x="0" y="0" width="16" height="8" pivotX="12" pivotY="4""#,
        r#"name="rest1" x="0" y="0" width="8" height="8" pivotX="0" pivotY="8""#,
        r#"name="rest2" x="0" y="0" width="16" height="16" pivotX="0" pivotY="16""#,
    ]))
}

#[test]
fn pivot_stays_put_with_any_anchor_and_flip_and_a_seek_gives_the_anchor_back() -> GameResult {
    let atlas = pivots()?;
    let kick = atlas.animation("kick")?;
    for (anchor, flip) in [atlas.anchor("kick1")?, vec2(0.5, 0.5)].into_iter().flat_map(|at| [(at, false), (at, true)])
    {
        let mut game = with(&[]);
        let mut sprite = kick.sprite();
        sprite.flip_x = flip;
        let node = game.context().scene.add(sprite.anchor(anchor));
        let action = game.context().scene.run(node, Animate::new(&kick).forever());
        let mut places = Vec::new();
        for step in 0..40 {
            game.step(if step == 0 { 0.05 } else { 0.1 })?;
            let (area, pivot) = (game.context().scene.bounds(node), atlas.anchor(["kick1", "kick2"][step % 2])?);
            places.push(area.min + area.size() * if flip { pivot.with_x(1.0 - pivot.x) } else { pivot });
        }
        assert!(places.iter().all(|place| place.abs_diff_eq(places[0], 1e-4)), "{anchor} {flip}: {places:?}");
        assert_ne!(game.context().scene[node].anchor, anchor);
        game.context().scene.seek(action, 0.0);
        assert_eq!(game.context().scene[node].anchor, anchor);
    }
    Ok(())
}

#[test]
fn animation_whose_pivots_agree_leaves_the_games_anchor_alone() -> GameResult {
    let (atlas, mut game) = (pivots()?, with(&[]));
    let rest = atlas.animation("rest")?;
    let centred = game.context().scene.add(rest.sprite().running(Animate::new(&rest)));
    let on_pivot = atlas.sprite("kick2")?.anchor(atlas.anchor("kick2")?).running(Animate::new(&rest));
    let on_pivot = game.context().scene.add(on_pivot);
    game.step(0.15)?;
    assert_eq!(game.context().scene[centred].anchor, vec2(0.5, 0.5));
    assert_eq!(game.context().scene[on_pivot].anchor, Vec2::ZERO, "an anchor that is on a pivot follows the pivots");
    Ok(())
}

#[test]
fn a_libgdx_frame_may_have_a_colon_in_its_name() -> GameResult {
    let atlas = load("s.png\nui:ok\nbounds:0,0,4,4\nui:no\nbounds:0,0,2,2\n")?;
    assert_eq!([atlas.image("ui:ok")?.size().x, atlas.image("ui:no")?.size().x], [4.0, 2.0]);
    let with_own_field = load("s.png\nok\nhits: 3\nbounds:0,0,4,4\n")?;
    assert_eq!(with_own_field.image("ok")?.size().x, 4.0);
    Ok(())
}
