//! What the things that are loaded from files look like.

use multiplane::Tile;
use multiplane::prelude::*;

use crate::pictures::*;

crate::cases![
    turned_and_trimmed_frames_draw_like_the_loose_original,
    images_of_every_encoding_are_upright,
    a_reloaded_image_is_what_is_drawn,
    tiles_flip_and_animate,
    tiles_have_no_seams_at_any_zoom,
    bitmap_glyphs_come_from_their_own_pages,
    a_distance_field_is_sharp_when_large,
];

const MIDDLE: Vec2 = vec2(50.0, 50.0);

fn turned_and_trimmed_frames_draw_like_the_loose_original() -> GameResult {
    let mut game = stage_with_fixtures();
    let loose = game.context().assets.sprite("atlas/loose.png")?;
    let files = "cocos0.plist cocos1.plist cocos2.plist cocos3.plist binary.plist polygon.plist hash.json textures.json \
                 aseprite.json old.atlas new.atlas starling.xml";
    for (scale, flip) in [(7.3, false), (2.0, true), (0.4, false)] {
        let pose = |mut sprite: Sprite| {
            sprite.flip_x = flip;
            [sprite.at(MIDDLE).anchor((0.3, 0.6)).rotation(20.0).scale(scale)]
        };
        let expected = shoot(&mut game, pose(loose.clone()))?;
        assert!(ink(&expected, 2) > 6.0 * scale * scale);
        for file in files.split_whitespace() {
            let frame = game.context().assets.atlas(&format!("atlas/{file}"))?.sprite("a")?;
            let apart = difference(&shoot(&mut game, pose(frame))?, &expected);
            assert!(apart <= 3, "{file} at {scale} is {apart} out");
        }
    }
    Ok(())
}

fn images_of_every_encoding_are_upright() -> GameResult {
    let mut game = stage_with_fixtures();
    let (side_by_side, stacked) = ([RED, BLUE, RED, BLUE], [RED, RED, BLUE, BLUE]);
    for (file, expected) in [
        ("palette.png", side_by_side),
        ("lossless.webp", side_by_side),
        ("turned.jpg", stacked),
        ("grey16.png", [[128; 4]; 4]),
    ] {
        let sprite = game.context().assets.sprite(&format!("image/{file}"))?;
        let picture = shoot(&mut game, [sprite.at(MIDDLE).scale(10.0)])?;
        around(&picture, 50, 50)
            .into_iter()
            .zip(expected)
            .for_each(|(got, [r, g, b, _])| assert_color(got, [r, g, b], 16));
    }
    Ok(())
}

fn a_reloaded_image_is_what_is_drawn() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, stage());
    let save = |game: &mut _, color| {
        shoot(game, [Sprite::solid((200.0, 200.0)).color(color)])?
            .save(folder.path().join("art.png"))
            .map_err(GameError::from)
    };
    save(&mut game, Color::RED)?;
    game.context().assets.mount(folder.path());
    game.context().assets.watch(true);
    let sprite = game.context().assets.sprite("art.png")?;
    for (color, expected) in [(Color::RED, RED), (Color::GREEN, GREEN), (Color::BLUE, BLUE)] {
        save(&mut game, color)?;
        // The clock of a file system may be too coarse to tell these writes apart.
        let file = std::fs::File::options().write(true).open(folder.path().join("art.png"))?;
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(u32::from_be_bytes(expected).into()))?;
        game.step_frames(60)?;
        assert_eq!(at(&shoot(&mut game, [sprite.clone()])?, 5, 5), expected);
    }
    Ok(())
}

fn layer(game: &mut multiplane::Headless) -> GameResult<TileLayer> {
    let mut scene = Scene::new(Vec2::ONE);
    scene.add(game.context().assets.map("map/level.tmx")?);
    Ok(scene.find("csv").and_then(|node| scene.remove_part(node)).ok_or("no layer")?)
}

fn tiles_flip_and_animate() -> GameResult {
    let mut game = stage_with_fixtures();
    let mut tiles = layer(&mut game)?;
    for ([x, y, diagonal], expected) in [
        ([false, false, false], [RED, GREEN, BLUE, WHITE]),
        ([true, false, false], [GREEN, RED, WHITE, BLUE]),
        ([false, false, true], [RED, BLUE, GREEN, WHITE]),
        ([true, false, true], [BLUE, RED, WHITE, GREEN]),
        ([false, true, true], [GREEN, WHITE, RED, BLUE]),
    ] {
        tiles.set((1, 1), Some(Tile::new(4).flip_x(x).flip_y(y).flip_diagonal(diagonal)))?;
        assert_eq!(around(&shoot(&mut game, [tiles.clone().scale(4.0)])?, 48, 16), expected);
    }
    game.context().scene.add(tiles);
    for (dt, expected) in [(0.125, BLUE), (0.125, GREEN), (0.375, GREEN), (0.125, BLUE)] {
        game.step(dt)?;
        assert_eq!(at(&game.screenshot()?, 4, 4), expected);
    }
    Ok(())
}

/// The tiles are half clear, so an overlap shows as well as a gap; and their sheet has magenta between them.
fn tiles_have_no_seams_at_any_zoom() -> GameResult {
    let mut game = stage_with_fixtures();
    let mut tiles = layer(&mut game)?;
    (0..40_000).try_for_each(|at| {
        tiles.set((at % 200 - 100, at / 200 - 100), Some(Tile::new(2).flip_diagonal(at % 3 == 0)))
    })?;
    let mut random = multiplane::Random::new(1);
    for trial in 0..24 {
        let camera = &mut game.context().scene.camera;
        (camera.zoom, camera.position) = (random.range(-3.0..3.0).exp2(), random.direction() * 30.0);
        camera.rotation = if trial % 3 == 0 { random.range(0.0..90.0) } else { 0.0 };
        let picture =
            shoot(&mut game, [tiles.clone().filter([Filter::Linear, Filter::Nearest][trial % 2]).opacity(0.5)])?;
        pixels(&picture).for_each(|pixel| assert_color(pixel, [0, 128, 0], 1));
    }
    Ok(())
}

fn bitmap_glyphs_come_from_their_own_pages() -> GameResult {
    let mut game = stage_with_fixtures();
    let label = Label::new("AV").font(game.context().assets.font("font/binary.fnt")?);
    let picture = shoot(&mut game, [label.clone().anchor((0.0, 0.0)).at((10.2, 10.0))])?;
    assert_eq!([9, 10, 13, 14, 15, 18, 19].map(|x| at(&picture, x, 14)), [BLACK, RED, RED, BLACK, GREEN, GREEN, BLACK]);
    let picture = shoot(&mut game, [label.outline(1.0, Color::BLUE).anchor((0.0, 0.0)).at((10.0, 10.0))])?;
    assert_eq!([8, 9, 10, 14].map(|x| at(&picture, x, 14)), [BLACK, BLUE, RED, BLUE]);
    Ok(())
}

fn a_distance_field_is_sharp_when_large() -> GameResult {
    let mut game = stage_with_fixtures();
    let label = Label::new("O").font(game.context().assets.font("font/field.fnt")?);
    let picture = shoot(&mut game, [label.at(MIDDLE).scale(8.0)])?;
    assert!((ink(&picture, 0) / (std::f32::consts::PI * 1600.0) - 1.0).abs() < 0.02);
    assert_eq!([88, 91].map(|x| at(&picture, x, 50)), [WHITE, BLACK]);
    Ok(())
}
