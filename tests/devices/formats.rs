//! Atlases, maps and fonts whose spellings and stale entries change what is drawn.

use multiplane::prelude::*;
use multiplane::{Headless, Screenshot};

use crate::pictures::*;

crate::cases![
    aseprite_tag_past_the_last_frame_spares_the_rest,
    animation_keeps_each_frames_pivot_in_place,
    libgdx_frame_turned_half_way,
    stale_animation_of_a_tile_that_the_map_never_uses,
    text_object_is_clipped_to_its_box,
    sparrow_frame_is_flipped_as_it_says,
    sparrow_flip_mirrors_the_trimmed_margins_too,
    aseprite_slice_is_cut_from_the_untrimmed_frame,
    font_with_a_suffix_prefers_the_page_with_that_suffix,
    font_whose_alpha_is_zero_has_its_glyphs_in_the_colours,
    packed_channel_that_holds_an_outline_shows_it_black,
];

fn json_frame(name: &str, x: u32, more: &str) -> String {
    format!(r#"{{"filename":"{name}","frame":{{"x":{x},"y":0,"w":4,"h":4}}{more}}}"#)
}

/// Four frames of 4x4: red, green, blue and white.
fn strip() -> Vec<u8> {
    png(16, 4, |x, _| [RED, GREEN, BLUE, WHITE][x as usize / 4])
}

/// The colour of each frame of an animation.
fn colors(game: &mut Headless, animation: &multiplane::Animation) -> Vec<[u8; 4]> {
    let color = |frame: &multiplane::AnimationFrame| {
        game.context().scene.add(Sprite::new(frame.image.clone()).scale(10.0));
        game.screenshot().unwrap().pixel(1, 6)
    };
    animation.frames().iter().map(color).collect()
}

fn aseprite_tag_past_the_last_frame_spares_the_rest() -> GameResult {
    // Only one tag's frames were exported, but the file lists every tag.
    let time = r#","duration":80"#;
    let tags = r#"[{"name":"sit","from":0,"to":1,"direction":"forward"},{"name":"hop","from":2,"to":5,"direction":"forward"}]"#;
    let json = format!(
        r#"{{"frames":[{},{}],"meta":{{"image":"s.png","frameTags":{tags}}}}}"#,
        json_frame("toad 0", 0, time),
        json_frame("toad 1", 4, time)
    );
    let mut game = game_with((8.0, 8.0), vec![("s.json", json.into()), ("s.png", strip())]);
    let sit = game.context().assets.atlas("s.json")?.animation("sit")?;
    assert_eq!(colors(&mut game, &sit), [RED, GREEN]);
    Ok(())
}

fn animation_keeps_each_frames_pivot_in_place() -> GameResult {
    // The red pixel is the foot in both frames, and both pivots are its bottom-left corner.
    let frames =
        [json_frame("kick_1", 0, r#","pivot":{"x":0,"y":1}"#), json_frame("kick_2", 4, r#","pivot":{"x":0.75,"y":1}"#)];
    let json = format!(r#"{{"frames":[{}],"meta":{{"image":"s.png"}}}}"#, frames.join(","));
    let sheet = png(8, 4, |x, y| if y == 3 && (x == 0 || x == 7) { RED } else { GREEN });
    let mut game = game_with((16.0, 16.0), vec![("s.json", json.into()), ("s.png", sheet)]);
    let atlas = game.context().assets.atlas("s.json")?;
    let kick = atlas.animation("kick")?;
    game.context().scene.add(kick.sprite().anchor(atlas.anchor("kick_1")?).at((8.0, 8.0)).running(Animate::new(&kick)));
    game.step(0.05)?;
    let first = extent(&game.screenshot()?, |pixel| pixel == RED);
    game.step(0.1)?;
    assert_eq!(extent(&game.screenshot()?, |pixel| pixel == RED), first);
    Ok(())
}

fn libgdx_frame_turned_half_way() -> GameResult {
    let text = "s.png\nsize:16,4\nflag\nbounds:0,0,8,4\nrotate:180\n";
    let mut game = game_with((8.0, 4.0), vec![("s.atlas", text.into()), ("s.png", strip())]);
    let sprite = game.context().assets.atlas("s.atlas")?.sprite("flag")?;
    game.context().scene.add(sprite.at((4.0, 2.0)));
    assert_eq!(game.screenshot()?.pixel(1, 1), GREEN);
    Ok(())
}

/// A map of one row of cells of 8x8.
fn tmx(tileset: &str, cells: &str) -> Vec<u8> {
    let width = cells.split(',').count();
    let layer =
        format!(r#"<layer name="ground" width="{width}" height="1"><data encoding="csv">{cells}</data></layer>"#);
    format!(r#"<map orientation="orthogonal" width="{width}" height="1" tilewidth="8" tileheight="8">{tileset}{layer}</map>"#).into()
}

fn tileset(inside: &str) -> String {
    format!(r#"<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="t.png"/>{inside}</tileset>"#)
}

/// A game that shows the map `m`, whose image has a red tile and a green one.
fn showing(map: Vec<u8>) -> GameResult<Headless> {
    let mut game = game_with((16.0, 8.0), vec![("m", map), ("t.png", png(16, 8, |x, _| [RED, GREEN][x as usize / 8]))]);
    let map = game.context().assets.map("m")?;
    game.context().scene.add(&map);
    Ok(game)
}

fn stale_animation_of_a_tile_that_the_map_never_uses() -> GameResult {
    // The image was once larger. Tiled keeps the animation, and opens the map.
    let stale = r#"<tile id="1"><animation><frame tileid="6" duration="100"/></animation></tile>"#;
    assert_eq!(showing(tmx(&tileset(stale), "1,1"))?.screenshot()?.pixel(4, 4), RED);
    Ok(())
}

fn text_object_is_clipped_to_its_box() -> GameResult {
    let map = r##"<map orientation="orthogonal" width="8" height="8" tilewidth="8" tileheight="8"><objectgroup>
        <object id="1" x="0" y="0" width="50" height="20"><text wrap="1" color="#ffffff">Keep out now</text></object></objectgroup></map>"##;
    let mut game = game_with((64.0, 64.0), vec![("m", map.into())]);
    let map = game.context().assets.map("m")?;
    game.context().scene.add(&map);
    let bottom = extent(&game.screenshot()?, |pixel| pixel != BLACK)[3];
    assert!(bottom <= 20, "the text reaches down to {bottom}, and its box to 20");
    Ok(())
}

/// The frame `a` of an atlas, filling a game of 8x8. The page is 8x8: red, green, and below them blue, white.
fn frame(atlas: &str) -> GameResult<Screenshot> {
    let page = png(8, 8, |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize / 4][x as usize / 4]);
    let mut game = game_with((8.0, 8.0), vec![("s.txt", atlas.into()), ("s.png", page)]);
    let sprite = game.context().assets.atlas("s.txt")?.sprite("a")?;
    game.context().scene.add(sprite.at((4.0, 4.0)));
    Ok(game.screenshot()?)
}

fn sparrow(attributes: &str) -> GameResult<Screenshot> {
    frame(&format!(r#"<TextureAtlas imagePath="s.png"><SubTexture name="a" x="0" y="0" {attributes}/></TextureAtlas>"#))
}

/// The middle pixel of a font's only glyph, over blue. The font names `f.png`.
fn glyph(name: &str, common: &str, channel: u32, pages: &[(&str, [u8; 4])]) -> GameResult<[u8; 4]> {
    let head = format!("info size=8\ncommon lineHeight=8 base=8 {common}\npage id=0 file=\"f.png\"\n");
    let text = format!("{head}char id=65 x=0 y=0 width=8 height=8 xadvance=8 page=0 chnl={channel}\n");
    let pages = pages.iter().map(|&(name, color)| (name, png(12, 8, |x, _| if x < 10 { color } else { [0; 4] })));
    let mut game = game_with((8.0, 8.0), pages.chain([(name, text.into())]).collect());
    let font = game.context().assets.font(name)?;
    game.context().scene.background = Color::rgb(0.0, 0.0, 1.0);
    game.context().scene.add(Label::new("A").font(font).at((4.0, 4.0)));
    Ok(game.screenshot()?.pixel(4, 4))
}

fn sparrow_frame_is_flipped_as_it_says() -> GameResult {
    assert_eq!(sparrow(r#"width="8" height="8" flipX="true""#)?.pixel(1, 1), GREEN);
    assert_eq!(sparrow(r#"width="8" height="8" flipY="true""#)?.pixel(1, 1), BLUE);
    Ok(())
}

fn sparrow_flip_mirrors_the_trimmed_margins_too() -> GameResult {
    let shot = sparrow(r#"width="4" height="4" frameX="0" frameY="0" frameWidth="8" frameHeight="8" flipX="true""#)?;
    assert_eq!(extent(&shot, |pixel| pixel == RED), [4, 0, 8, 4]);
    Ok(())
}

fn aseprite_slice_is_cut_from_the_untrimmed_frame() -> GameResult {
    // The page's pixels start at (10, 10) of the canvas, so the slice covers all of them.
    let trim = r#""trimmed":true,"spriteSourceSize":{"x":10,"y":10,"w":8,"h":8},"sourceSize":{"w":32,"h":32}"#;
    let frames = format!(r#"{{"f":{{"frame":{{"x":0,"y":0,"w":8,"h":8}},{trim},"duration":100}}}}"#);
    let slices = r#"[{"name":"a","keys":[{"frame":0,"bounds":{"x":10,"y":10,"w":8,"h":8}}]}]"#;
    let shot = frame(&format!(r#"{{"frames":{frames},"meta":{{"image":"s.png","slices":{slices}}}}}"#))?;
    assert_eq!(extent(&shot, |pixel| pixel == GREEN), [4, 0, 8, 4]);
    Ok(())
}

fn font_with_a_suffix_prefers_the_page_with_that_suffix() -> GameResult {
    assert_eq!(glyph("f-hd.fnt", "", 15, &[("f.png", RED), ("f-hd.png", GREEN)])?, GREEN);
    Ok(())
}

fn font_whose_alpha_is_zero_has_its_glyphs_in_the_colours() -> GameResult {
    let channels = "alphaChnl=3 redChnl=0 greenChnl=0 blueChnl=0";
    assert_eq!(glyph("f.fnt", channels, 15, &[("f.png", [255, 255, 255, 0])])?, WHITE);
    Ok(())
}

fn packed_channel_that_holds_an_outline_shows_it_black() -> GameResult {
    // Half way is all outline and no glyph.
    let [red, _, blue, _] = glyph("f.fnt", "packed=1 alphaChnl=2", 4, &[("f.png", [128, 0, 0, 255])])?;
    assert!(red < 16 && blue < 16, "red is {red} and blue is {blue}");
    Ok(())
}
