use multiplane::glam::DVec2;
use multiplane::prelude::*;
use multiplane::{Headless, Random, internals};

use crate::support::{Shorthand, assert_near, game, seeds};

fn quads(game: &mut Headless) -> Vec<[Vec2; 3]> {
    game.draw_stats().unwrap();
    internals::quads(game).collect()
}

/// How many of the quads cover a pixel.
fn cover(quads: &[[Vec2; 3]], pixel: Vec2) -> usize {
    let inside = |[corner, across, down]: &&[Vec2; 3]| {
        let (from, across, down) = (pixel.as_dvec2() - corner.as_dvec2(), across.as_dvec2(), down.as_dvec2());
        let shares = DVec2::new(from.perp_dot(down), across.perp_dot(from)) / across.perp_dot(down);
        shares.min_element() >= 0.0 && shares.max_element() < 1.0
    };
    quads.iter().filter(inside).count()
}

#[test]
fn a_child_moves_at_its_ratio_and_keeps_its_own_position() {
    let mut game = game();
    let planes = game.scene().add(Parallax::new());
    let far = game.scene().add_child(planes, Plane::ratio(0.5, 2.0).at((10.0, 10.0)));
    game.scene().run(planes, MoveBy::new(1.0, (100.0, 100.0)));
    game.scene().run(far, MoveBy::new(1.0, (1.0, 0.0)));
    game.steps(1, 1.0);
    assert_eq!((game.scene()[far].position, game.scene().world_position(far)), (vec2(11.0, 10.0), vec2(61.0, 210.0)));
}

#[test]
fn planes_follow_the_camera_at_their_ratios_and_the_hud_does_not() {
    let (mut game, dot) = (game(), || Sprite::solid((2.0, 2.0)).at((101.0, 479.0)));
    let scene = game.scene();
    scene.add(Parallax::new().children([0.0, 0.5, 1.0].map(|x| dot().with(Plane::ratio(x, 1.0)))));
    scene.add_child(scene.hud(), dot());
    scene.camera.position.x += 40.0;
    assert_eq!(quads(&mut game).iter().map(|quad| quad[0].x).collect::<Vec<_>>(), [100.0, 80.0, 60.0, 100.0]);
}

#[test]
fn tiles_cover_every_pixel_once_at_any_offset_zoom_and_rotation() {
    for seed in seeds(60) {
        let (mut game, mut random) = (game(), Random::new(seed));
        let scene = game.scene();
        let tile = Sprite::solid((random.range(150.0..400.0), random.range(150.0..400.0)));
        let planes = scene.add(Parallax::new().child(tile.with(Plane::ratio(0.7, 1.0).repeat_x().repeat_y())));
        let reach = *random.choose(&[0.0, 1e3, 1e9]).unwrap();
        scene.part_mut::<Parallax>(planes).unwrap().scroll_by(random.direction() * reach);
        scene[planes].position = random.direction() * *random.choose(&[0.0, 1e9]).unwrap();
        scene.camera.position += random.direction() * reach;
        scene.camera.zoom = *random.choose(&[0.01, 0.3, 1.0, 7.7, 100.0]).unwrap();
        scene.camera.rotation = if seed % 2 == 0 { 0.0 } else { random.range(0.0..360.0) };
        let (quads, screen) = (quads(&mut game), Rect::new((0.001, 0.001), (319.999, 479.999)));
        for pixel in (0..60).map(|_| random.point(screen)).chain([screen.min, screen.max]) {
            assert_eq!(cover(&quads, pixel), 1, "seed {seed}, pixel {pixel}");
        }
    }
}

#[test]
fn every_copy_of_a_prop_that_meets_the_view_is_drawn() {
    for seed in seeds(100) {
        let (mut game, mut random) = (game(), Random::new(seed));
        // Some props are wider than the period, and some lie many periods from the origin.
        let (x, width, period) = (random.range(-3000.0..3000.0), random.range(5.0..400.0), random.range(40.0..900.0));
        let prop = Sprite::solid((width, 10.0)).anchor((0.0, 0.0)).at((x, 100.0));
        let planes = game.scene().add(Parallax::new().child(prop.with(Plane::ratio(0.5, 1.0).period_x(period))));
        let scroll = random.range(-1e9..1e9);
        game.scene().part_mut::<Parallax>(planes).unwrap().scroll_by((scroll, 0.0));
        let first = (f64::from(x) + f64::from(scroll) / 2.0).rem_euclid(period.into()) as f32;
        let expected = (-12..10).map(|copy| first + copy as f32 * period).filter(|&x| x + width > 0.0 && x < 320.0);
        let (expected, got): (Vec<_>, Vec<_>) = (expected.collect(), quads(&mut game).iter().map(|q| q[0].x).collect());
        assert_eq!(got.len(), expected.len(), "seed {seed}");
        assert!(got.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.01), "seed {seed}: {got:?}, {expected:?}");
    }
}

#[test]
fn the_default_period_is_the_spread_of_the_props() {
    let (mut game, prop) = (game(), |x| Sprite::solid((20.0, 20.0)).anchor((0.0, 0.0)).at((x, 0.0)));
    game.scene().add(Plane::ratio(1.0, 1.0).repeat_x().children([prop(0.0), prop(130.0)]));
    assert_eq!(quads(&mut game).iter().map(|quad| quad[0].x).collect::<Vec<_>>(), [0.0, 150.0, 300.0, 130.0, 280.0]);
}

#[test]
fn a_day_of_scrolling_ends_in_the_right_place_without_judder() {
    let mut game = game();
    let post =
        Sprite::solid((1.0, 1.0)).anchor((0.0, 0.0)).at((100.0, 0.0)).with(Plane::ratio(1.0, 1.0).period_x(320.0));
    let planes = game.scene().add(Parallax::new().velocity((100.0, 0.0)).child(post));
    game.steps(86_400 * 4, 0.25);
    assert_eq!(game.scene().part::<Parallax>(planes).unwrap().scroll().x, 8_640_000.0);
    for frame in 0..240 {
        assert_near(quads(&mut game)[0][0], (100.0 + frame as f32 * 100.0 / 240.0, 479.0), 0.005);
        game.steps(1, 1.0 / 240.0);
    }
}
