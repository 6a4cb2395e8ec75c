//! Materials, effects, masks, views, canvases, meshes and light, by their pixels.

use multiplane::internals;
use multiplane::prelude::*;
use multiplane::{Canvas, Effect, Effects, Flash, Gradient, Headless, Light, Lighting, Material, Screenshot, Trail};

use crate::pictures::*;

#[path = "../fixtures/promises.rs"]
mod scenes;

crate::cases!(
    each_scene_has_its_colours_before_and_after_a_lost_device,
    a_blur_is_the_same_at_any_density_and_zoom,
    a_stamp_is_drawn_once_whatever_becomes_of_the_frame,
    a_canvas_that_has_been_read_back_outlives_the_device,
    a_stamp_shows_a_canvas_as_it_was_then,
    a_trail_is_as_long_at_any_frame_rate,
    a_reused_list_goes_on_with_the_time_of_each_root,
    a_reloaded_material_keeps_its_values_and_a_broken_one_its_shader,
    normal_maps_are_cut_as_their_images_are,
    pixel_art_leaves_light_and_smooth_sprites_alone_unless_asked,
    a_fading_label_keeps_its_gradient_flash_and_light,
    each_shader_transition_goes_from_one_screen_to_the_other,
    a_game_saves_a_screenshot_and_outlives_a_failure_to,
);

fn each_scene_has_its_colours_before_and_after_a_lost_device() -> GameResult {
    let mut faults = Vec::new();
    for &(name, set_up) in scenes::SCENES {
        let mut probes = Vec::new();
        let mut game = App::new(name).size(scenes::SIZE).headless(|cx| set_up(cx).map(|found| probes = found))?;
        game.screenshot()?;
        game.step_frames((scenes::SETTLING * 60.0) as u32)?;
        let picture = game.screenshot()?;
        for scenes::Probe { at: [x, y], color, slack } in probes {
            let found = at(&picture, x, y);
            if found[3] != 255 || found.iter().zip(color).any(|(found, wanted)| found.abs_diff(wanted) > slack) {
                faults.push(format!("{name}: ({x}, {y}) is {found:?}, not {color:?}"));
            }
        }
        internals::lose_device(&mut game);
        if difference(&picture, &game.screenshot()?) > 1 {
            faults.push(format!("{name} differs on a new device"));
        }
        assert_eq!(game.warnings().len(), usize::from(name == "effects_without_end"), "{name}: {:?}", game.warnings());
    }
    assert!(faults.is_empty(), "{:#?}", &faults[..faults.len().min(60)]);
    Ok(())
}

fn a_blur_is_the_same_at_any_density_and_zoom() -> GameResult {
    for (density, zoom) in [(1, 1), (2, 1), (3, 1), (1, 5), (4, 2), (7, 3)] {
        // The edge is in view, and then just out of it.
        for edge in [10, -1] {
            let mut game = stage();
            game.resize(100 * density, 100 * density);
            let scene = &mut game.context().scene;
            scene.camera.zoom = zoom as f32;
            scene.camera.position = vec2(50.0 / zoom as f32, 0.0);
            let block = Sprite::solid((500.0, 500.0)).anchor((1.0, 0.5)).at((edge as f32, 0.0));
            scene.add(block.with(Effects::new([Effect::blur(4.0)])));
            let (picture, x) = (game.screenshot()?, (edge + 4) as u32 * density * zoom);
            let level = [x - 1, x].map(|x| u32::from(picture.pixel(x, 50)[0])).iter().sum::<u32>() / 2;
            assert!(level.abs_diff(40) <= 3, "{level} at density {density}, zoom {zoom} and edge {edge}");
        }
    }
    Ok(())
}

/// It has half of white in its bottom-left quarter.
fn stamped(game: &mut Headless) -> GameResult<Canvas> {
    let canvas = Canvas::new((100.0, 100.0))?;
    game.context().scene.add(Sprite::new(canvas.image()).anchor((0.0, 0.0)));
    canvas.stamp(Sprite::solid((100.0, 100.0)).opacity(0.5));
    Ok(canvas)
}

#[track_caller]
fn assert_stamped(picture: &Screenshot, level: u8) {
    assert_color(at(picture, 10, 10), [level; 3], 1);
    assert_color(at(picture, 10, 90), [0; 3], 0);
}

fn a_stamp_is_drawn_once_whatever_becomes_of_the_frame() -> GameResult {
    let mut game = stage();
    let _canvas = stamped(&mut game)?;
    // A list that no GPU is given.
    assert_eq!(game.draw_stats()?.passes, 2);
    for _ in 0..100 {
        game.step_frames(1)?;
        assert_stamped(&game.screenshot()?, 128);
    }
    assert_eq!(game.draw_stats()?.passes, 1);
    let large = (0..3).map(|_| Sprite::new(image(1500, 1500, |_, _| [0; 4])));
    assert_stamped(&shoot(&mut game, large)?, 128);
    assert!(game.draw_stats()?.pages >= 3);
    for _ in 0..130 {
        game.draw_stats()?;
    }
    assert_eq!(game.draw_stats()?.pages, 1);
    assert_stamped(&game.screenshot()?, 128);
    internals::lose_device(&mut game);
    assert_stamped(&game.screenshot()?, 128);
    Ok(())
}

fn a_canvas_that_has_been_read_back_outlives_the_device() -> GameResult {
    let mut game = stage();
    let canvas = stamped(&mut game)?;
    // This one is in two pieces in the atlas.
    let wide = Canvas::new((3000.0, 10.0))?;
    wide.stamp(Sprite::new(image(1500, 1500, |_, _| GREEN)).at((2500.0, 0.0)));
    game.context().scene.add(Sprite::new(wide.image()).anchor((0.0, 0.0)).at((-2000.0, 60.0)));
    let has_copies = || [&canvas, &wide].map(internals::waiting_stamps) == [0, 0];
    for _ in 0..500 {
        game.screenshot()?;
        if !has_copies() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
    assert!(has_copies());
    canvas.stamp(Sprite::solid((100.0, 100.0)).opacity(0.5));
    for _ in 0..2 {
        let picture = game.screenshot()?;
        assert_stamped(&picture, 192);
        assert_eq!([at(&picture, 20, 65), at(&picture, 80, 65)], [GREEN; 2]);
        internals::lose_device(&mut game);
    }
    Ok(())
}

fn a_stamp_shows_a_canvas_as_it_was_then() -> GameResult {
    let mut game = stage();
    let (brush, sheet) = (Canvas::new((10.0, 10.0))?, Canvas::new((100.0, 100.0))?);
    game.context().scene.add(Sprite::new(brush.image()).at((95.0, 95.0)));
    let copy = Material::from_wgsl(
        "copy",
        "struct Params { it: Picture } fn fragment(in: Fragment, p: Params) -> vec4f { return sample(p.it, in.uv); }",
    )?;
    brush.fill(Color::RED);
    sheet.stamp(Sprite::new(brush.image()).at((5.0, 5.0)));
    brush.stamp(Sprite::solid((30.0, 30.0)).color(Color::GREEN));
    sheet.stamp(Node::new().child(Sprite::solid((10.0, 10.0)).at((15.0, 5.0)).with(copy.param("it", brush.image())?)));
    brush.clear();
    brush.fill(Color::BLUE);
    // The brush is drawn on while nothing shows the sheet.
    assert_eq!(at(&game.screenshot()?, 95, 95), BLUE);
    for y in [10.0, 20.0] {
        sheet.stamp(Sprite::new(sheet.image()).anchor((0.0, 0.0)).at((0.0, y)));
    }
    (0..1000).for_each(|_| sheet.stamp(Sprite::new(brush.image()).at((25.0, 5.0))));
    game.context().scene.add(Sprite::new(sheet.image()).anchor((0.0, 0.0)));
    assert!(game.draw_stats()?.passes <= 4);
    let picture = game.screenshot()?;
    assert_eq!([5, 15, 25].map(|x| at(&picture, x, 5)), [RED, GREEN, BLUE]);
    assert_eq!([5, 15, 25].map(|x| at(&picture, x, 35)), [RED, GREEN, BLACK]);
    Ok(())
}

fn a_trail_is_as_long_at_any_frame_rate() -> GameResult {
    // A material shows all of it, however faint.
    let solid = Material::from_wgsl("solid", "fn fragment(in: Fragment) -> vec4f { return vec4f(1.0); }")?;
    for rate in [15, 240] {
        let mut game = game_with((400.0, 40.0), vec![]);
        let trail = Trail::new(0.5, 10.0).at((0.0, 20.0)).with(solid.clone()).running(MoveBy::new(2.0, (600.0, 0.0)));
        let node = game.context().scene.add(trail);
        (0..rate).try_for_each(|_| game.step(1.0 / rate as f32))?;
        let [left, _, right, _] = extent(&game.screenshot()?, |pixel| pixel == WHITE);
        assert!(left.abs_diff(150) <= 1 && right.abs_diff(300) <= 1, "from {left} to {right} at {rate} fps");

        game.context().scene.stop_all(node);
        game.context().scene.teleport(node, (390.0, 20.0));
        (0..rate / 5).try_for_each(|_| game.step(1.0 / rate as f32))?;
        let [left, _, right, _] = extent(&game.screenshot()?, |pixel| pixel == WHITE);
        assert!(left.abs_diff(210) <= 1 && right.abs_diff(300) <= 1, "cut, it is from {left} to {right} at {rate} fps");
        game.step(0.4)?;
        assert_eq!(game.draw_stats()?.quads, 0);
    }
    Ok(())
}

fn a_reused_list_goes_on_with_the_time_of_each_root() -> GameResult {
    let clock = Material::from_wgsl("clock", "fn fragment(in: Fragment) -> vec4f { return vec4f(in.time / 255.0); }")?;
    let mut game = stage();
    let scene = &mut game.context().scene;
    for (parent, x) in [(scene.root(), 20.0), (scene.hud(), 60.0)] {
        scene.add_child(parent, Sprite::solid((10.0, 10.0)).at((x, 50.0)).with(clock.clone()));
    }
    let times = |game: &mut Headless, dt: f32| -> GameResult<[u8; 2]> {
        game.step(dt)?;
        let picture = game.screenshot()?;
        Ok([20, 60].map(|x| at(&picture, x, 50)[0]))
    };
    assert_eq!(times(&mut game, 10.0)?, [10, 10]);
    assert_eq!(times(&mut game, 3620.0)?, [30, 30]);
    assert_eq!(internals::fast_path_uses(&game.context().scene, internals::FastPath::ReusedDrawList), 1);
    let scene = &mut game.context().scene;
    scene.pause(scene.root());
    assert_eq!(times(&mut game, 5.0)?, [30, 35]);
    game.context().overlay(|_| Ok(()));
    game.step(0.0)?;
    assert_eq!(times(&mut game, 50.0)?, [30, 35]);
    Ok(())
}

fn a_reloaded_material_keeps_its_values_and_a_broken_one_its_shader() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, stage());
    let write = |params: &str, rest: &str| {
        let text = format!(
            "struct Params {{ {params} }}\n{rest}\nfn fragment(in: Fragment, p: Params) -> vec4f {{ return color(p); }}"
        );
        std::fs::write(folder.path().join("m.wgsl"), text)
    };
    write("a: f32, b: f32", "fn color(p: Params) -> vec4f { return vec4f(p.a, p.b, 0.0, 1.0); }")?;
    let cx = game.context();
    cx.assets.mount(folder.path());
    cx.assets.watch(true);
    let material = cx.assets.material("m.wgsl")?.param("a", 0.2)?.param("b", 0.4)?;
    let node = cx.scene.add(Sprite::solid((100.0, 100.0)).with(material));
    assert_color(at(&game.screenshot()?, 10, 10), [51, 102, 0], 1);

    let changed = "const defaults = Params(0.6, vec2f(0.0), 1.0); fn color(p: Params) -> vec4f { return vec4f(p.c, p.b.x, p.a, 1.0); }";
    write("c: f32, b: vec2f, a: f32", changed)?;
    game.step_frames(60)?;
    assert_color(at(&game.screenshot()?, 10, 10), [153, 0, 51], 1);

    write("a: f32", "fn color(p: Params) -> vec4f { return oops; }")?;
    game.step_frames(60)?;
    assert_color(at(&game.screenshot()?, 10, 10), [153, 0, 51], 1);
    assert!(
        matches!(game.warnings(), [warning] if warning.contains("m.wgsl") && warning.contains("line 2")),
        "{:?}",
        game.warnings()
    );

    // What passes every check here may still be too much for a driver.
    let material = game.context().scene.part::<Material>(node).unwrap().clone();
    internals::reload_unchecked(&material, "this is no shader");
    game.step_frames(1)?;
    game.context().scene[node].rotation = 0.0;
    game.screenshot()?;
    assert_color(at(&game.screenshot()?, 10, 10), [153, 0, 51], 1);
    Ok(())
}

fn normal_maps_are_cut_as_their_images_are() -> GameResult {
    // The left cell faces left, and the right one right.
    let normals = png(40, 20, |x, _| [if x < 20 { 38 } else { 218 }, 128, 218, 255]);
    let grey = png(40, 20, |_, _| [100, 100, 100, 255]);
    let files = vec![
        ("rock@2x.png", grey.clone()),
        ("rock_n@2x.png", normals),
        ("odd.png", grey),
        ("odd_n.png", png(3, 3, |_, _| BLUE)),
    ];
    let mut game = game_with((100.0, 100.0), files);
    let assets = &mut game.context().assets;
    let flat = assets.sprite("rock.png")?;
    assets.set_normal_map_suffix("_n");
    let error = assets.image("odd.png").unwrap_err().to_string();
    assert!(error.contains("odd_n.png") && error.contains("3x3") && error.contains("40x20"), "{error}");
    let (whole, cells) = (assets.image("rock.png")?, assets.grid("rock.png", (10, 10))?);
    let sprites = [flat, Sprite::new(whole.crop((20, 0), (20, 20))?), cells.sprite("0")?, cells.sprite("1")?];
    let row = sprites.into_iter().zip([15.0, 40.0, 60.0, 80.0]).map(|(sprite, x)| sprite.at((x, 50.0)));
    let picture = shoot(&mut game, [Lighting::ambient(Color::BLACK).child(Light::sun()).children(row)])?;
    for (x, level) in [(15, 100), (40, 29), (60, 129), (80, 29)] {
        assert_color(at(&picture, x, 50), [level; 3], 1);
    }
    Ok(())
}

fn pixel_art_leaves_light_and_smooth_sprites_alone_unless_asked() -> GameResult {
    let mut game = stage();
    game.resize(400, 400);
    game.context().display.pixel_art = true;
    let ramp = |filter| {
        Sprite::new(image(2, 1, |x, _| [BLACK, WHITE][x as usize])).filter(filter).scale(40.0).at((50.0, 50.0))
    };
    let lit = |filter| {
        Lighting::ambient(Color::BLACK)
            .filter(filter)
            .child(Sprite::solid((400.0, 400.0)))
            .child(Light::point(30.0).at((40.0, 50.0)))
    };
    let blurred = |filter| Sprite::solid((100.0, 400.0)).with(Effects::new([Effect::blur(4.0)]).filter(filter));
    let cases = [
        (ramp(Filter::Linear), true),
        (ramp(Filter::Smooth), false),
        (lit(Filter::Linear), false),
        (lit(Filter::Nearest), true),
        (blurred(Filter::Linear), false),
        (blurred(Filter::Nearest), true),
    ];
    for (number, (node, is_hard)) in cases.into_iter().enumerate() {
        let picture = shoot(&mut game, [node])?;
        let level = |x| picture.pixel(x, 200)[0];
        assert_eq!(level(200) == level(203), is_hard, "case {number}");
        assert_ne!(level(199), level(203), "case {number}");
    }
    Ok(())
}

fn a_fading_label_keeps_its_gradient_flash_and_light() -> GameResult {
    let mut game = stage();
    let label = |opacity| {
        let gradient = Gradient::linear((0.0, 20.0), (0.0, -20.0), [Color::WHITE, Color::RED]);
        let label = Label::new("Hi").font_size(50.0).outline(2.0, Color::BLUE).at((50.0, 50.0)).opacity(opacity);
        // Light above 1 is cut off in each layer of a label that is not fading.
        Lighting::ambient(Color::rgb(0.0, 0.3, 0.0))
            .child(Light::point(60.0).intensity(0.7).at((30.0, 30.0)))
            .child(label.with(gradient).with(Flash::new(Color::RED.with_alpha(0.2))))
    };
    let [whole, fading] = [shoot(&mut game, [label(1.0)])?, shoot(&mut game, [label(0.995)])?];
    assert!(ink(&whole, 1) > 100.0 && difference(&whole, &fading) <= 4, "{}", difference(&whole, &fading));
    Ok(())
}

fn each_shader_transition_goes_from_one_screen_to_the_other() -> GameResult {
    let kinds: [fn(f32) -> Transition; 5] = [
        |seconds| Transition::wipe(seconds, Vec2::X),
        Transition::iris,
        Transition::dissolve,
        Transition::flip,
        Transition::page_turn,
    ];
    for kind in kinds {
        let mut game = stage();
        let cx = game.context();
        cx.scene.background = Color::RED;
        cx.transition(kind(1.0)).replace(|cx| {
            cx.scene.background = Color::BLUE;
            Ok(())
        });
        game.step(0.0)?;
        let mut shares = Vec::new();
        for dt in [0.0, 0.4, 0.2, 0.3999] {
            game.step(dt)?;
            assert!(game.context().is_in_transition());
            let picture = game.screenshot()?;
            shares.push(ink(&picture, 2) / (ink(&picture, 0) + ink(&picture, 2)));
        }
        assert!(shares[0] < 0.001 && shares[1] + 0.1 < shares[2] && shares[3] > 0.995, "{:?}: {shares:?}", kind(1.0));
        game.step(0.1)?;
        assert!(!game.context().is_in_transition());
    }
    Ok(())
}

fn a_game_saves_a_screenshot_and_outlives_a_failure_to() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, stage());
    let cx = game.context();
    cx.scene.add(quarters().at((50.0, 50.0)));
    cx.save_screenshot(folder.path().join("shot.png"));
    cx.save_screenshot(folder.path().join("shot.png/under a file.png"));
    game.step_frames(2)?;
    assert_eq!(image::open(folder.path().join("shot.png"))?.to_rgba8().as_raw(), game.screenshot()?.rgba());
    assert!(matches!(game.warnings(), [warning] if warning.contains("under a file.png")), "{:?}", game.warnings());
    Ok(())
}
