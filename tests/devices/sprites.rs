//! What sprites look like. Every expected value is worked out from the geometry.

use multiplane::internals::{self, FastPath};
use multiplane::prelude::*;

use crate::pictures::*;

crate::cases![
    draw_order_survives_interleaved_images,
    the_anchor_lies_at_the_position,
    rotation_is_clockwise_and_a_negative_scale_mirrors,
    blend_modes_work_in_gamma_space,
    tint_and_opacity_are_inherited,
    nearest_is_hard_and_linear_is_a_ramp,
    edges_have_no_fringe_and_no_bleeding,
    art_drawn_small_is_averaged,
    an_image_larger_than_a_page_has_no_seam,
    many_pages_are_one_draw_call,
    a_long_list_is_drawn_alike_whichever_way_it_reaches_the_gpu,
    retained_instances_outlive_a_lost_device,
    endless_tiles_leave_no_gap_and_no_overlap,
    the_design_size_is_letterboxed,
    the_overlay_shows_colliders_paths_and_the_pair_that_paused,
];

const MIDDLE: Vec2 = vec2(50.0, 50.0);

fn draw_order_survives_interleaved_images() -> GameResult {
    let mut game = stage();
    let bar = |color, width| Sprite::new(image(width, 10, |_, _| color)).anchor((0.0, 0.0));
    let parent = bar(GREEN, 30).child(bar(BLUE, 20)).child(bar(RED, 40).z(-1));
    let picture = shoot(&mut game, [bar(WHITE, 10).z(1), parent, bar(BLUE, 50).z(-1)])?;
    assert_eq!([5, 15, 25, 35, 45, 55].map(|x| at(&picture, x, 5)), [WHITE, BLUE, GREEN, RED, BLUE, BLACK]);
    Ok(())
}

fn the_anchor_lies_at_the_position() -> GameResult {
    let picture = shoot(&mut stage(), [Sprite::solid((40.0, 20.0)).anchor((0.25, 1.0)).at(MIDDLE)])?;
    for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x, y))) {
        assert_eq!(at(&picture, x, y) == WHITE, (40..80).contains(&x) && (30..50).contains(&y), "({x}, {y})");
    }
    Ok(())
}

fn rotation_is_clockwise_and_a_negative_scale_mirrors() -> GameResult {
    let (mut game, mut flipped) = (stage(), quarters());
    flipped.flip_y = true;
    for (node, expected) in [
        (quarters().z(0), [RED, GREEN, BLUE, WHITE]),
        (quarters().rotation(90.0), [BLUE, RED, WHITE, GREEN]),
        (quarters().scale_xy((-1.0, 1.0)), [GREEN, RED, WHITE, BLUE]),
        (Node::new().scale_xy((-1.0, 1.0)).child(quarters().rotation(90.0)), [RED, BLUE, GREEN, WHITE]),
        (flipped.z(0), [BLUE, WHITE, RED, GREEN]),
    ] {
        assert_eq!(around(&shoot(&mut game, [node.at(MIDDLE)])?, 50, 50), expected);
    }
    Ok(())
}

fn blend_modes_work_in_gamma_space() -> GameResult {
    let (mut game, square) = (stage(), || Sprite::solid((200.0, 200.0)));
    assert_color(at(&shoot(&mut game, [square().opacity(0.5)])?, 9, 9), [128; 3], 1);
    assert_color(at(&shoot(&mut game, [Sprite::new(image(40, 40, |_, _| [255, 255, 255, 128]))])?, 9, 9), [128; 3], 1);
    // (100, 200, 0) at half opacity, over (200, 100, 50).
    for (blend, expected) in [
        (Blend::Normal, [150, 150, 25]),
        (Blend::Additive, [250, 200, 50]),
        (Blend::Multiply, [139, 89, 25]),
        (Blend::Screen, [211, 161, 50]),
    ] {
        let top = square().blend(blend).color(Color::hex(0x64c800)).opacity(0.5);
        assert_color(at(&shoot(&mut game, [square().color(Color::hex(0xc86432)), top])?, 9, 9), expected, 2);
    }
    Ok(())
}

fn tint_and_opacity_are_inherited() -> GameResult {
    let child = Sprite::solid((40.0, 40.0)).color(Color::rgb(1.0, 0.5, 1.0)).opacity(0.5);
    let picture = shoot(&mut stage(), [Node::new().color(Color::rgb(1.0, 1.0, 0.0)).opacity(0.8).child(child)])?;
    assert_color(at(&picture, 9, 9), [102, 51, 0], 1);
    Ok(())
}

fn nearest_is_hard_and_linear_is_a_ramp() -> GameResult {
    let two = Sprite::new(image(2, 1, |x, _| [BLACK, WHITE][x as usize]));
    let rows = [(Filter::Nearest, 25.0), (Filter::Linear, 75.0)];
    let picture = shoot(&mut stage(), rows.map(|(filter, y)| two.clone().filter(filter).scale(50.0).at((50.0, y))))?;
    for x in 0..100 {
        assert_eq!(at(&picture, x, 25), if x < 50 { BLACK } else { WHITE });
        assert_color(at(&picture, x, 75), [((x as f32 + 0.5 - 25.0) / 50.0 * 255.0).round() as u8; 3], 2);
    }
    Ok(())
}

fn edges_have_no_fringe_and_no_bleeding() -> GameResult {
    let mut game = stage();
    game.context().scene.background = Color::WHITE;
    // These are packed side by side. The clear pixels of the disc hide black, and the rest is white on white.
    let red = || Sprite::new(image(8, 8, |_, _| RED));
    let disc = Sprite::new(image(8, 8, |x, y| if x.abs_diff(4) + y.abs_diff(4) < 3 { WHITE } else { [0; 4] }));
    let (neighbours, square) = ([red(), red(), red()], Sprite::new(image(8, 8, |_, _| WHITE)));
    shoot(&mut game, [&neighbours[0], &disc, &neighbours[1], &square, &neighbours[2]].map(Sprite::clone))?;
    for scale in [0.3, 1.0, 7.3] {
        let picture =
            shoot(&mut game, [&disc, &square].map(|s| s.clone().at(MIDDLE + 0.37).scale(scale).rotation(31.0)))?;
        pixels(&picture).for_each(|pixel| assert_color(pixel, [255; 3], 1));
    }
    Ok(())
}

fn art_drawn_small_is_averaged() -> GameResult {
    let (mut game, checks) =
        (stage(), Sprite::new(image(1024, 1024, |x, y| [BLACK, WHITE][(x / 2 + y / 2) as usize % 2])));
    for shift in [0.0, 0.3, 0.6] {
        let picture = shoot(&mut game, [checks.clone().scale(0.107).at(MIDDLE + shift)])?;
        pixels(&picture).for_each(|pixel| assert_color(pixel, [128; 3], 4));
    }
    Ok(())
}

fn an_image_larger_than_a_page_has_no_seam() -> GameResult {
    let value = |x: u32| (x % 200) as u8;
    let (mut game, large) = (stage(), Sprite::new(image(4200, 2100, |x, y| [value(x), value(y), 200, 255])));
    // The middle of the view is where four pieces meet, 2046 pixels from the top and from the left.
    let placed = large.anchor((2046.0 / 4200.0, 54.0 / 2100.0)).at(MIDDLE).scale(4.0);
    let picture = shoot(&mut game, [placed])?;
    for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x, y))) {
        let expected = |pixel: u32| (45.5 + (pixel as f32 - 49.5) / 4.0).round() as u8;
        assert_color(picture.pixel(x, y), [expected(x), expected(y), 200], 1);
    }
    Ok(())
}

fn many_pages_are_one_draw_call() -> GameResult {
    let mut game = stage();
    for (count, color) in [RED, GREEN, BLUE, WHITE].into_iter().enumerate() {
        let large = Sprite::new(image(1500, 1500, |_, _| color));
        game.context().scene.add(large.anchor((0.0, 0.0)).at((20.0 * count as f32, 0.0)));
        let picture = game.screenshot()?;
        assert_eq!([at(&picture, 10, 9), at(&picture, 90, 9)], [RED, color]);
    }
    assert_eq!(game.draw_stats()?.draw_calls, 1);
    Ok(())
}

fn endless_tiles_leave_no_gap_and_no_overlap() -> GameResult {
    let mut game = stage();
    let tile = Sprite::new(image(13, 7, |_, _| WHITE)).opacity(0.5).with(Plane::ratio(0.7, 0.3).repeat_x().repeat_y());
    game.context().scene.add(Parallax::new().velocity((1e9, -3.3e8)).child(tile));
    for (zoom, rotation) in [(1.0, 0.0), (0.01, 0.0), (0.37, 0.0), (1.5, 30.0), (0.2, 77.0), (100.0, 45.0)] {
        let camera = &mut game.context().scene.camera;
        (camera.zoom, camera.rotation) = (zoom, rotation);
        game.step(0.377)?;
        pixels(&game.screenshot()?).for_each(|pixel| assert_color(pixel, [128; 3], 1));
    }
    Ok(())
}

fn the_design_size_is_letterboxed() -> GameResult {
    let mut game = stage();
    game.context().scene.background = Color::BLUE;
    game.resize(300, 200);
    let picture = shoot(&mut game, [Sprite::solid((1000.0, 100.0))])?;
    assert_eq!([49, 50, 249, 250].map(|x| at(&picture, x, 99)), [BLACK, WHITE, WHITE, BLACK]);
    assert_eq!([49, 50, 249, 250].map(|x| at(&picture, x, 100)), [BLACK, BLUE, BLUE, BLACK]);
    Ok(())
}

fn the_overlay_shows_colliders_paths_and_the_pair_that_paused() -> GameResult {
    let mut game = App::new("Overlay").size((400.0, 400.0)).headless(|_| Ok(()))?;
    let cx = game.context();
    (cx.debugger.enabled, cx.debugger.pause_on_contact) = (true, Group::ALL);
    let ball = cx.scene.add(Collider::circle(20.0).at((50.0, 100.0)));
    cx.scene.add(Collider::rect((10.0, 80.0)).at((200.0, 100.0)));
    cx.scene.run(ball, MoveBy::new(1.0, (300.0, 0.0)));
    game.step(1.0)?;
    let picture = game.screenshot()?;
    // The path, the ball where it ended, the ball where it met the wall, and the contact.
    let lit = |x, y| at(&picture, x, y).map(|channel| channel > 150)[..3].to_vec();
    assert_eq!(lit(110, 100), [false, true, true]);
    assert_eq!(lit(350, 120), [false, true, false]);
    assert_eq!(lit(175, 120), [true, false, true]);
    assert_eq!(lit(195, 100), [true, true, false]);
    game.context().debugger.enabled = false;
    assert!(pixels(&game.screenshot()?).all(|pixel| pixel == BLACK));
    Ok(())
}

/// A game that has drawn before sends most of a long list ahead. The other has every fast path off.
fn a_long_list_is_drawn_alike_whichever_way_it_reaches_the_gpu() -> GameResult {
    let fill = |game: &mut multiplane::Headless, count: u64, is_fast: bool| {
        let (scene, mut random) = (&mut game.context().scene, multiplane::Random::new(count));
        scene.clear();
        FastPath::ALL.iter().for_each(|&path| internals::allow_fast_path(scene, path, is_fast));
        for at in 0..count {
            let sprite = Sprite::solid((2.0, 2.0)).blend(if at % 700 == 0 { Blend::Multiply } else { Blend::Normal });
            let place = random.point(Rect::new((0.0, 0.0), (100.0, 100.0))).round();
            let sprite = sprite.at(place).color(Color::hex(random.bits() as u32 >> 8));
            scene.add(sprite.opacity(if at % 5 == 0 { 0.5 } else { 1.0 }).z(random.int(0..1 + count as i32 % 2 * 50)));
        }
    };
    let mut veteran = stage();
    for count in [5000, 5001, 4500, 30_000, 10, 6000] {
        let mut newcomer = stage();
        fill(&mut veteran, count, true);
        fill(&mut newcomer, count, false);
        let expected = newcomer.screenshot()?;
        assert!(veteran.screenshot()? == expected && veteran.screenshot()? == expected, "{count}");
        assert_eq!(veteran.draw_stats()?, newcomer.draw_stats()?);
        let sink_uses = internals::fast_path_uses(&veteran.context().scene, FastPath::UploadSink);
        assert!(sink_uses > 0 || count != 5001, "the sink was not used");
        if count == 4500 {
            internals::lose_device(&mut veteran);
            assert!(veteran.screenshot()? == expected);
        }
    }
    Ok(())
}

fn retained_instances_outlive_a_lost_device() -> GameResult {
    let mut games = [true, false].map(|is_fast| {
        let mut game = stage();
        let cx = game.context();
        FastPath::ALL.iter().for_each(|&path| internals::allow_fast_path(&mut cx.scene, path, is_fast));
        let (mut random, picture) = (multiplane::Random::new(1), quarters());
        let mut place = || random.point(Rect::centered(MIDDLE, (600.0, 600.0))).round();
        let units = (0..3000).map(|_| picture.clone().at(place()).child(Shape::circle(3.0)));
        let field = cx.scene.add(multiplane::YSort::new().children(units));
        cx.scene.add_child(field, picture.running(MoveBy::new(1.0, (60.0, 60.0))));
        game
    });
    for frame in 0..40 {
        if frame == 30 {
            internals::lose_device(&mut games[0]);
        }
        let [fast, general] = games.each_mut().map(|game| game.step_frames(1).and_then(|()| Ok(game.screenshot()?)));
        assert!(difference(&fast?, &general?) <= 1, "frame {frame}");
    }
    assert!(internals::fast_path_uses(&games[0].context().scene, FastPath::RetainedClusters) > 20);
    Ok(())
}
