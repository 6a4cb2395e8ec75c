//! The camera, the display, the order of drawing, and picking.

use multiplane::prelude::*;
use multiplane::{Clip, Fit, YSort};

use crate::support::*;

fn square() -> Sprite {
    Sprite::solid((10.0, 10.0))
}

#[test]
fn the_camera_follows_with_a_dead_zone_smoothing_and_bounds() {
    for steps in [1, 50] {
        let mut game = game();
        let hero = game.scene().add(Node::new().at((1000.0, 0.0)));
        let camera = &mut game.scene().camera;
        (camera.follow, camera.dead_zone, camera.smoothing) = (Some(hero), vec2(100.0, 100.0), 0.5);
        camera.bounds = Some(Rect::new((0.0, 0.0), (2000.0, 100.0)));
        game.step(0.1).unwrap();
        game.scene()[hero].position.x = 1040.0;
        game.step(0.1).unwrap();
        assert_eq!(game.scene().camera.position, vec2(1000.0, 50.0));
        game.scene()[hero].position.x = 1450.0;
        game.steps(steps, 1.0 / steps as f32);
        assert_near(game.scene().camera.position, (1300.0, 50.0), 0.01);
        game.scene()[hero].position.x = 9000.0;
        game.scene().camera.zoom = 2.0;
        game.step(9.0).unwrap();
        assert_eq!(game.scene().camera.view().max.x, 2000.0);
    }
}

#[test]
fn a_shake_moves_the_world_but_not_the_hud_and_dies_away() {
    let mut game = game();
    let (hud, place) = (game.scene().hud(), vec2(100.0, 100.0));
    game.scene().add(square().at(place));
    game.scene().add_child(hud, square().at(place));
    game.scene().camera.shake(10.0, 1.0);
    game.step(0.1).unwrap();
    let shown = drawn(&mut game);
    assert!((1.0..=9.01).contains(&shown[0].distance(place)) && shown[1] == place, "{shown:?}");
    assert_near(game.scene().camera.to_screen(place), shown[0], 1e-3);
    game.step(1.0).unwrap();
    assert_eq!(drawn(&mut game), [place; 2]);
}

#[test]
fn each_fit_scales_the_picture_and_moves_what_is_pinned() {
    for (fit, visible, scale) in [
        (Fit::Letterbox, (100.0, 100.0), (2.5, 2.5)),
        (Fit::Crop, (100.0, 50.0), (5.0, 5.0)),
        (Fit::Expand, (200.0, 100.0), (2.5, 2.5)),
        (Fit::Stretch, (100.0, 100.0), (5.0, 2.5)),
        (Fit::Integer, (100.0, 100.0), (2.0, 2.0)),
    ] {
        let mut game = App::new("Fit").size((100.0, 100.0)).fit(fit).headless(|_| Ok(())).unwrap();
        let hud = game.scene().hud();
        game.scene().add_child(hud, square().with(Pinned::new((0.0, 1.0), 4.0)));
        game.resize(500, 250);
        assert_eq!(game.scene().screen_bounds(), Rect::centered((50.0, 50.0), visible));
        game.draw_stats().unwrap();
        let [corner, across, down] = multiplane::internals::quads(&game).next().unwrap();
        assert_eq!(across + down, Vec2::from(scale) * 10.0, "{fit:?}");
        assert_eq!(corner, vec2(250.0, 125.0) + (4.0 - Vec2::from(visible) / 2.0) * Vec2::from(scale), "{fit:?}");
    }
}

#[test]
fn pixel_art_moves_on_whole_pixels_and_never_back() {
    for (speed, side) in [(7.3, 100), (31.7, 300), (0.9, 200)] {
        let mut game = App::new("Snap").size((100.0, 100.0)).pixel_art().headless(|_| Ok(())).unwrap();
        game.resize(side, side);
        let scene = game.scene();
        let hero = scene.add(square().at((0.37, 50.0)).running(MoveBy::new(1.0, (speed, 0.0)).forever()));
        (scene.camera.follow, scene.camera.offset.x) = (Some(hero), 10.5);
        scene.add(Sprite::solid((900.0, 2.0)).at((0.3, 40.0)));
        scene.add(Sprite::solid((900.0, 2.0)).at((0.0, 40.0)).with(Plane::ratio(0.37, 1.0)));
        scene.add(Sprite::solid((900.0, 2.0)).at((0.0, 40.0)).with(Plane::ratio(0.61, 1.0).period_x(5000.0)));
        let frames: Vec<Vec<f32>> = (0..400)
            .map(|_| {
                game.step(1.0 / 144.0).unwrap();
                drawn(&mut game).iter().map(|middle| middle.x).collect()
            })
            .collect();
        for pair in frames.windows(2) {
            assert_eq!(pair[0][0], pair[1][0], "the hero trembles");
            assert!((1..4).all(|at| pair[1][at] <= pair[0][at] && pair[1][at].fract() == 0.0), "{pair:?}");
        }
        assert!((1..4).all(|at| frames[399][at] < frames[0][at]));
    }
}

#[test]
fn y_sorting_draws_the_highest_first_within_each_z() {
    let mut game = game();
    let children =
        [(1.0, 5.0, 0), (2.0, -3.0, 0), (3.0, 9.0, 1), (4.0, 5.0, 0), (5.0, -8.0, 0), (6.0, 0.0, 0), (7.0, -9.0, -1)];
    let parent =
        game.scene().add(YSort::new().at((0.0, 100.0)).children(children.map(|(x, y, z)| square().at((x, y)).z(z))));
    let order = |game: &mut _| drawn(game).iter().map(|middle| middle.x as u32).collect::<Vec<_>>();
    assert_eq!(order(&mut game), [7, 1, 4, 6, 2, 5, 3]);
    let first = game.scene().children(parent).nth(1).unwrap();
    game.scene()[first].position.y = -5.0;
    assert_eq!(order(&mut game), [7, 4, 6, 2, 1, 5, 3]);
    game.scene().remove_part::<YSort>(parent);
    assert_eq!(order(&mut game), [7, 1, 2, 4, 5, 6, 3]);
}

#[test]
fn picking_finds_what_is_drawn_through_camera_parallax_and_repeats() {
    let mut random = multiplane::Random::new(5);
    for trial in 0..60 {
        let mut game = game();
        let plane = Plane::ratio(random.range(0.0..1.5), 0.7);
        let node = Sprite::solid((30.0, 4.0)).rotation(random.range(0.0..360.0)).at((160.0, 240.0));
        let node = game.scene().add(node.with(if trial % 2 == 0 { plane } else { plane.period_x(90.0) }));
        let camera = &mut game.scene().camera;
        (camera.zoom, camera.rotation) = (random.range(0.5..1.5), random.range(0.0..360.0));
        camera.position += random.direction() * 60.0;
        game.draw_stats().unwrap();
        let quads: Vec<_> = multiplane::internals::quads(&game).collect();
        assert!(!quads.is_empty());
        for [corner, across, down] in quads {
            let mut pick = |x: f32, y: f32| {
                game.scene().pick((corner + across * x + down * y) * vec2(1.0, -1.0) + vec2(0.0, 480.0))
            };
            assert_eq!(
                [pick(0.03, 0.1), pick(0.97, 0.9), pick(0.5, 1.2), pick(-0.03, 0.5)],
                [Some(node), Some(node), None, None]
            );
        }
    }
}

#[test]
fn picking_takes_the_topmost_and_heeds_clips_and_outlines() {
    struct Card;
    impl Part for Card {}
    let mut scene = Scene::new((100.0, 100.0));
    let card = scene.add(Card.child(Sprite::solid((60.0, 60.0)).name("face")));
    let clipped = scene.add(Sprite::solid((40.0, 40.0)).with(Clip::centered((40.0, 4.0))).rotation(45.0));
    let disc = scene.add_child(scene.hud(), Shape::circle(5.0));
    scene.add(square().visible(false));
    let picked = [(3.0, -3.0), (4.0, -4.0), (4.0, 4.0), (50.0, 0.0)].map(|point| scene.pick(point));
    assert_eq!(picked, [Some(disc), Some(clipped), scene.find("face"), None]);
    assert_eq!(scene.pick_with::<Card>((0.0, 0.0)), Some(card));
}
