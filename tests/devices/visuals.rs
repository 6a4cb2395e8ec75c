//! What shapes, panels, progress, labels and particles look like.

use std::f32::consts::PI;

use multiplane::prelude::*;
use multiplane::{Flash, Light, Lighting, Material, Wipe};

use crate::pictures::*;

crate::cases![
    shapes_cover_their_area_once_with_smooth_edges,
    a_rounded_shape_is_a_quad_or_two_that_look_like_its_triangles,
    a_panel_keeps_its_corners,
    progress_shows_its_share_unsqueezed,
    text_is_sharp_at_any_scale,
    a_label_has_its_outline_and_shadow,
    particles_change_size_and_colour_as_they_age,
    any_visual_repeats_on_an_endless_plane,
];

const MIDDLE: Vec2 = vec2(50.0, 50.0);

fn shapes_cover_their_area_once_with_smooth_edges() -> GameResult {
    let mut game = stage();
    let hollow = |shape: Shape, width| shape.fill(Color::CLEAR).stroke(width, Color::WHITE);
    let corner = [(0.0, 0.0), (30.0, 0.0), (30.0, 10.0), (10.0, 10.0), (10.0, 30.0), (0.0, 30.0)];
    for (shape, area) in [
        (Shape::rect((40.0, 20.0)), 800.0),
        (Shape::circle(20.0), 400.0 * PI),
        (Shape::ellipse((60.0, 20.0)), 300.0 * PI),
        (Shape::rounded_rect((40.0, 30.0), 10.0), 800.0 + 100.0 * PI),
        (Shape::polygon(corner), 500.0),
        (Shape::line([(-20.0, 0.0), (20.0, 0.0)], 6.0), 240.0 + 9.0 * PI),
        (Shape::line([(-20.0, 0.0), (20.0, 0.0)], 0.4), 16.2),
        (hollow(Shape::circle(20.0), 4.0), 160.0 * PI),
        (hollow(Shape::rect((40.0, 20.0)), 4.0), 480.0),
        (hollow(Shape::rounded_rect((40.0, 30.0), 10.0), 2.0), 120.0 + 40.0 * PI),
        (hollow(Shape::polygon(corner), 2.0), 240.0),
    ] {
        for scale in [vec2(1.0, 1.0), vec2(-1.1, 1.1)] {
            let picture = shoot(&mut game, [shape.clone().at(MIDDLE).rotation(25.0).scale_xy(scale).opacity(0.5)])?;
            let covered = ink(&picture, 0) * 2.0 / (scale.y * scale.y);
            assert!((covered / area - 1.0).abs() < 0.03, "{shape:?} covers {covered}, not {area}");
            assert!(pixels(&picture).all(|pixel| pixel[0] <= 129), "{shape:?} overlaps itself");
            assert!(pixels(&picture).filter(|pixel| (10..118).contains(&pixel[0])).count() > 30, "{shape:?} is jagged");
        }
    }
    Ok(())
}

fn a_rounded_shape_is_a_quad_or_two_that_look_like_its_triangles() -> GameResult {
    let material = Material::from_wgsl(
        "ramp",
        "fn fragment(in: Fragment) -> vec4f { return in.color * vec4f(in.uv, 1.0, 1.0); }",
    )?;
    let settings: [&dyn Fn(NodeBuilder) -> NodeBuilder; 7] = [
        &|shape| shape,
        &|shape| shape.rotation(25.0).opacity(0.5),
        &|shape| shape.scale_xy((-1.3, 1.3)),
        &|shape| shape.with(Flash::new(Color::GREEN.with_alpha(0.5))),
        &|shape| shape.with(material.clone()),
        &|shape| Clip::centered((30.0, 50.0)).rotation(30.0).child(shape),
        &|shape| Lighting::ambient(Color::BLUE).children([shape, Light::point(40.0).into()]),
    ];
    let (mut game, folder) = (stage(), tempfile::tempdir()?);
    for (shape, quads) in [
        (Shape::circle(20.3), 1),
        (Shape::circle(2.0), 1),
        (Shape::ellipse((60.0, 21.0)), 1),
        (Shape::rect((40.5, 20.0)), 1),
        (Shape::rounded_rect((40.0, 30.0), 10.0), 1),
        (Shape::line([(-20.0, 0.0), (20.0, 9.0)], 6.0), 1),
        (Shape::circle(20.0).stroke(4.0, Color::RED), 2),
        (Shape::rounded_rect((40.0, 30.0), 9.0).stroke(2.0, Color::RED), 2),
    ] {
        for (number, setting) in settings.iter().enumerate() {
            // A skew that is too slight to see still has a shape cut into triangles.
            let [plain, skewed] = [0.0, 0.01].map(|skew| {
                let top = Node::new().at(MIDDLE + 0.2).child(setting(shape.clone().skew((skew, 0.0))));
                let top = game.context().scene.add(top);
                let drawn = (game.screenshot().unwrap(), game.draw_stats().unwrap().quads);
                game.context().scene.remove(top);
                drawn
            });
            assert!(number > 0 || (plain.1 == quads && skewed.1 > 4), "{shape:?}: {} and {}", plain.1, skewed.1);
            assert!(ink(&plain.0, 2) > 3.0, "{shape:?}, setting {number}");
            let path = folder.path().join("triangles.png");
            skewed.0.save(&path)?;
            plain.0.compare(&path).map_err(|error| format!("{shape:?}, setting {number}: {error}"))?;
        }
    }
    Ok(())
}

fn a_panel_keeps_its_corners() -> GameResult {
    let frame = image(12, 12, |x, y| [RED, GREEN, BLUE][[x, y].iter().filter(|at| (4..8).contains(*at)).count()]);
    let picture =
        shoot(&mut stage(), [Panel::new(Sprite::new(frame).filter(Filter::Nearest), 4.0, (80.0, 40.0)).at(MIDDLE)])?;
    assert_eq!([0, 1, 2].map(|channel| ink(&picture, channel)), [64.0, 8.0 * (72.0 + 32.0), 72.0 * 32.0]);
    assert_eq!([(10, 30), (14, 30), (14, 34), (89, 69)].map(|(x, y)| at(&picture, x, y)), [RED, GREEN, BLUE, RED]);
    Ok(())
}

fn progress_shows_its_share_unsqueezed() -> GameResult {
    let mut game = stage();
    let mut show = |sprite: Sprite, wipe, value| {
        shoot(&mut game, [Progress::new(sprite, wipe).value(value).at(MIDDLE).scale(4.0)])
    };
    for (wipe, value, expected) in [
        (Wipe::Right, 0.5, [RED, BLACK, BLUE, BLACK]),
        (Wipe::Left, 0.6, [RED, GREEN, BLUE, WHITE]),
        (Wipe::Up, 0.5, [BLACK, BLACK, BLUE, WHITE]),
        (Wipe::Down, 0.5, [RED, GREEN, BLACK, BLACK]),
        (Wipe::Clockwise, 0.45, [BLACK, GREEN, BLACK, WHITE]),
        (Wipe::Anticlockwise, 0.7, [RED, BLACK, BLUE, WHITE]),
    ] {
        assert_eq!(around(&show(quarters(), wipe, value)?, 50, 50), expected, "{wipe:?}");
    }
    for value in (0..=20).map(|step| step as f32 / 20.0) {
        let picture = show(Sprite::solid((20.0, 20.0)), Wipe::Clockwise, value)?;
        for (x, y) in (0..400).map(|at| (11 + at % 20 * 4, 11 + at / 20 * 4)) {
            let turn = ((x as f32 - 49.5).atan2(y as f32 - 49.5) / (2.0 * PI)).rem_euclid(1.0);
            assert!(
                (turn - value).abs() < 0.003 || (at(&picture, x, y) == WHITE) == (turn < value),
                "{value} at {x}, {y}"
            );
        }
    }
    Ok(())
}

fn block(game: &mut multiplane::Headless) -> GameResult<Label> {
    Ok(Label::new("A").font(game.context().assets.font("font/blocks.otf")?).font_size(40.0))
}

fn text_is_sharp_at_any_scale() -> GameResult {
    let mut game = stage_with_fixtures();
    let label = block(&mut game)?;
    for side in [100, 250, 830] {
        game.resize(side, side);
        let (picture, width) = (shoot(&mut game, [label.clone().at(MIDDLE)])?, side as f32 / 5.0);
        let blurred = pixels(&picture).filter(|pixel| (8..248).contains(&pixel[0])).count();
        assert!(
            (ink(&picture, 0) / (width * width) - 1.0).abs() < 0.02 && blurred as f32 <= 6.0 * width,
            "{side}: {blurred}"
        );
    }
    Ok(())
}

fn a_label_has_its_outline_and_shadow() -> GameResult {
    let mut game = stage_with_fixtures();
    let label = block(&mut game)?.fill(Color::RED).outline(3.0, Color::GREEN).shadow((10.0, -2.0), Color::BLUE);
    let picture = shoot(&mut game, [label.at(MIDDLE)])?;
    assert_eq!(
        [36, 37, 39, 40, 59, 62, 63, 72, 73].map(|x| at(&picture, x, 48)),
        [BLACK, GREEN, GREEN, RED, RED, GREEN, BLUE, BLUE, BLACK]
    );
    Ok(())
}

fn particles_change_size_and_colour_as_they_age() -> GameResult {
    let mut game = stage();
    let one = Emitter::burst(1).image(image(1, 1, |_, _| WHITE)).speed(0.0).start_size(10.0).end_size(30.0);
    game.context().scene.add(one.start_color(Color::RED).end_color(Color::BLUE).at(MIDDLE));
    (0..2).try_for_each(|_| game.step(0.5))?;
    let picture = game.screenshot()?;
    assert_color(at(&picture, 40, 59), [128, 0, 128], 1);
    assert_eq!(pixels(&picture).filter(|&pixel| pixel != BLACK).count(), 400);
    Ok(())
}

fn any_visual_repeats_on_an_endless_plane() -> GameResult {
    let picture =
        shoot(&mut stage(), [Shape::circle(5.0).at((1e6, 50.0)).with(Plane::ratio(1.0, 1.0).period_x(25.0))])?;
    assert_eq!([0, 12, 25, 50, 62, 99].map(|x| at(&picture, x, 50)), [WHITE, BLACK, WHITE, WHITE, BLACK, WHITE]);
    Ok(())
}
