//! Views, layers and masks as picking sees them; and cuts and shakes of a camera.

use multiplane::prelude::*;
use multiplane::{Canvas, Headless, Layers, Mask, Mesh, Rope, Vertex, View};

use crate::support::*;

fn wide() -> Headless {
    App::new("Views").size((320.0, 180.0)).headless(|_| Ok(())).unwrap()
}

fn square(x: f32, y: f32, side: f32) -> NodeBuilder {
    Sprite::solid((side, side)).at((x, y))
}

#[test]
fn each_half_of_a_split_screen_picks_a_plane_where_it_draws_it() {
    let mut game = wide();
    let scene = game.scene();
    scene.camera.layers = Layers::NONE;
    let plane = scene.add(square(160.0, 90.0, 2.0).with(Plane::ratio(0.5, 0.5)));
    let [left, right] = [(80.0, 260.0), (240.0, 60.0)].map(|(x, camera_x)| {
        let mut view = View::new((160.0, 180.0)).background(Color::CLEAR);
        view.camera.position.x = camera_x;
        scene.add_child(scene.hud(), view.at((x, 90.0)))
    });
    let picks = [30.0, 33.0, 159.0, 161.0, 287.0, 290.0].map(|x| scene.pick((x, 90.0)));
    assert_eq!(picks, [plane, left, left, right, right, plane].map(Some));
    assert_eq!(drawn(&mut game), [vec2(30.0, 90.0), vec2(290.0, 90.0)]);
}

#[test]
fn a_mask_by_a_view_that_shows_its_node_is_in_no_circle() {
    let mut game = wide();
    let scene = game.scene();
    let view = scene.add_child(scene.hud(), View::new((40.0, 40.0)).at((160.0, 90.0)).visible(false));
    let wall = scene.add(square(160.0, 90.0, 100.0).with(Mask::by(view)));
    assert_eq!([170.0, 190.0].map(|x| scene.pick((x, 90.0))), [Some(wall), None]);
    assert!(game.draw_stats().unwrap().quads > 0);
}

#[test]
fn what_is_not_drawn_of_a_rope_or_in_a_repeating_plane_is_not_picked() {
    let mut game = wide();
    let scene = game.scene();
    let rope = scene.add(Rope::new([(20.0, 20.0), (40.0, 20.0), (60.0, 20.0)], 10.0));
    assert_eq!([18.0, 22.0, 58.0, 62.0].map(|x| scene.pick((x, 20.0))), [None, Some(rope), Some(rope), None]);
    scene.add(Plane::ratio(1.0, 1.0).period_x(100.0).child(View::new((40.0, 40.0)).at((160.0, 90.0))));
    game.step_frames(1).unwrap();
    assert_eq!(game.scene().pick((160.0, 90.0)), None);
}

#[test]
fn a_point_goes_through_a_view_that_is_turned_scaled_and_in_the_world() -> GameResult {
    let mut game = wide();
    let scene = game.scene();
    let far = scene.add(square(1010.0, 500.0, 2.0));
    let mut view = View::new((60.0, 40.0)).zoom(2.0);
    view.camera.position = vec2(1000.0, 500.0);
    let view = scene.add(view.at((100.0, 100.0)).anchor((0.0, 0.0)).rotation(90.0).scale(0.5));
    scene.camera.position.x += 10.0;
    // It is 20 right of the view's middle, and the view's x runs down the screen.
    let seen = vec2(100.0 + 10.0 - 10.0, 100.0 - 25.0);
    assert_near(scene.world_through(view, seen), (1010.0, 500.0), 1e-2);
    assert_eq!(scene.pick(seen), Some(far));
    assert!(scene.world_through(far, seen).is_nan());
    assert_near(*drawn(&mut game).last().unwrap(), seen, 1e-2);
    Ok(())
}

#[test]
fn a_view_shows_no_views_and_one_onto_a_canvas_is_not_picked() -> GameResult {
    let mut game = wide();
    let view = game.scene().add(View::new((320.0, 180.0)).at((160.0, 90.0)));
    game.scene().add(View::onto(&Canvas::new((320.0, 180.0))?).background(Color::CLEAR).at((160.0, 90.0)));
    assert_eq!(game.draw_stats()?.quads, 1);
    assert_eq!(game.scene().pick((160.0, 90.0)), Some(view));
    Ok(())
}

#[test]
fn a_camera_draws_and_picks_only_its_layers_and_a_child_may_show_without_its_parent() {
    let mut game = wide();
    let scene = game.scene();
    let parent = scene.add(square(50.0, 50.0, 10.0).with(Layers::new(3)));
    let heir = scene.add_child(parent, square(20.0, 0.0, 10.0));
    let own = scene.add_child(parent, square(40.0, 0.0, 10.0).with(Layers::new(0)));
    let on_hud = scene.add_child(scene.hud(), square(110.0, 50.0, 10.0).with(Layers::new(9)));
    for (layers, expected) in [
        (Layers::default(), [None, None, Some(own), Some(on_hud)]),
        (Layers::new(3), [Some(parent), Some(heir), None, Some(on_hud)]),
        (Layers::new(3) | Layers::new(0), [parent, heir, own, on_hud].map(Some)),
        (Layers::NONE, [None, None, None, Some(on_hud)]),
    ] {
        game.scene().camera.layers = layers;
        assert_eq!([50.0, 70.0, 90.0, 110.0].map(|x| game.scene().pick((x, 50.0))), expected, "{layers:?}");
        assert_eq!(drawn(&mut game).len(), expected.iter().flatten().count(), "{layers:?}");
    }
}

#[test]
fn picking_needs_both_a_node_and_its_mask_to_cover_the_point() {
    let mut scene = Scene::new((320.0, 180.0));
    let round = scene.add(Shape::circle(20.0).at((50.0, 50.0)).with(Mask::new()));
    let inside = scene.add_child(round, square(20.0, 0.0, 40.0));
    assert_eq!([(60.0, 50.0), (40.0, 50.0), (68.0, 68.0)].map(|point| scene.pick(point)), [Some(inside), None, None]);

    let hole = scene.add(square(150.0, 50.0, 10.0).visible(false));
    let wall = scene.add(square(150.0, 50.0, 40.0));
    for (mask, expected) in [
        (Mask::by(hole), [Some(wall), None]),
        (Mask::by(hole).inverted(), [None, Some(wall)]),
        (Mask::by(wall), [None; 2]),
    ] {
        scene.insert_part(wall, mask);
        assert_eq!([150.0, 160.0].map(|x| scene.pick((x, 50.0))), expected, "{mask:?}");
    }
    scene.insert_part(wall, Mask::by(hole));
    scene.remove(hole);
    assert_eq!(scene.pick((150.0, 50.0)), None);
}

#[test]
fn meshes_and_ropes_are_picked_within_their_outlines() -> GameResult {
    let mut scene = Scene::new((320.0, 180.0));
    let mesh = scene.add(Mesh::new([(0.0, 0.0), (0.0, 40.0), (40.0, 0.0)].map(Vertex::new), [[0, 1, 2]])?);
    let rope = scene.add(Rope::new([(100.0, 0.0), (100.0, 50.0), (150.0, 50.0)], 10.0));
    let picks = [(10.0, 10.0), (30.0, 30.0), (130.0, 54.0), (130.0, 44.0)].map(|point| scene.pick(point));
    assert_eq!(picks, [Some(mesh), None, Some(rope), None]);
    Ok(())
}

/// Its first fixed step moves the camera by 100.
struct Jump {
    is_cut: bool,
}

impl Screen for Jump {
    fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        cx.scene.camera.position.x = 260.0;
        if self.is_cut {
            cx.scene.camera.cut();
        }
        Ok(())
    }
}

#[test]
fn the_fixed_step_does_not_interpolate_a_cut() -> GameResult {
    for (is_cut, x) in [(false, 175.0), (true, 100.0)] {
        let mut game = App::new("Cut").size((320.0, 180.0)).fixed_step(0.04).headless(move |_| Ok(Jump { is_cut }))?;
        game.scene().add(square(200.0, 90.0, 2.0));
        game.step(0.05)?;
        assert_near(drawn(&mut game)[0], (x, 90.0), 1e-2);
    }
    Ok(())
}

#[test]
fn a_cut_jumps_to_the_node_that_is_followed() -> GameResult {
    let mut game = wide();
    let scene = game.scene();
    let hero = scene.add(Node::new());
    (scene.camera.follow, scene.camera.smoothing) = (Some(hero), 1.0);
    game.step(0.1)?;
    game.scene()[hero].position.x = 1000.0;
    game.step(0.1)?;
    assert!(game.scene().camera.position.x < 100.0);
    game.scene().camera.cut();
    game.step(0.1)?;
    assert_eq!(game.scene().camera.position.x, 1000.0);
    Ok(())
}

#[test]
fn a_shake_can_be_kept_in_bounds() {
    for is_kept in [false, true] {
        let mut game = wide();
        let camera = &mut game.scene().camera;
        (camera.bounds, camera.shakes_in_bounds) = (Some(Rect::new((0.0, 0.0), (1000.0, 1000.0))), is_kept);
        camera.shake(10.0, 9.0);
        let corner = |_| {
            game.step_frames(1).unwrap();
            game.scene().camera.to_world(Vec2::ZERO).x
        };
        let lefts: Vec<f32> = (0..60).map(corner).collect();
        assert!(lefts.iter().any(|&left| left > 1.0));
        assert_eq!(lefts.iter().all(|&left| left > -1e-3), is_kept);
    }
}
