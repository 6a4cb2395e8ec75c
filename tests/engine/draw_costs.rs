//! The draw calls and passes that each way of drawing takes, and the limits on them.

use multiplane::glam::Affine2;
use multiplane::prelude::*;
use multiplane::{
    Camera, Canvas, Display, Drawing, Effect, Effects, Flash, Gradient, Headless, Image, Layers, Light, Lighting, Mask,
    Mesh, Rope, Trail, Unlit, Vertex, View, internals,
};

use crate::support::*;

fn square() -> NodeBuilder {
    Sprite::solid((20.0, 20.0)).at((100.0, 100.0))
}

/// Draw calls and passes.
fn cost(game: &mut Headless) -> (usize, usize) {
    let stats = game.draw_stats().unwrap();
    (stats.draw_calls, stats.passes)
}

fn cost_of(nodes: impl IntoIterator<Item = NodeBuilder>) -> (usize, usize) {
    let mut game = game();
    game.scene().add(Node::new().children(nodes));
    game.steps(3, 0.05);
    cost(&mut game)
}

#[test]
fn a_thousand_sprites_with_their_own_values_and_palettes_are_one_draw_call() -> GameResult {
    let material = with_fixtures("material").context().assets.material("busy.wgsl")?;
    let own = |number: i32| -> GameResult<NodeBuilder> {
        let palette = Image::from_rgba(1, 1, [number as u8; 4])?;
        Ok(square().with(material.clone().param("count", number)?.param("palette", palette)?))
    };
    assert_eq!(cost_of((0..1000).map(own).collect::<GameResult<Vec<_>>>()?), (1, 1));
    assert_eq!(cost_of([own(0)?, square(), own(1)?]), (3, 1));
    Ok(())
}

#[test]
fn flashes_gradients_meshes_and_canvases_share_the_draw_call_of_sprites() -> GameResult {
    let mesh = Mesh::new([(0.0, 0.0), (20.0, 0.0), (0.0, 20.0)].map(Vertex::new), [[0, 1, 2]])?;
    let mut drawing = Drawing::new();
    drawing.mesh(&mesh, Affine2::IDENTITY, Color::RED);
    let nodes = [
        square(),
        square().with(Flash::new(Color::RED)).child(square()),
        Label::new("Hi").with(Gradient::radial((0.0, 0.0), 9.0, [Color::RED, Color::BLUE])),
        square(),
        mesh.into(),
        drawing.into(),
        Rope::new([(0.0, 0.0), (50.0, 50.0)], 4.0).into(),
        Trail::new(1.0, 4.0).blend(Blend::Additive).running(MoveBy::new(1.0, (90.0, 90.0))),
        Sprite::new(Canvas::new((50.0, 50.0))?.image()).into(),
        square(),
    ];
    assert_eq!(cost_of(nodes), (1, 1));
    Ok(())
}

#[test]
fn any_number_of_lights_is_one_more_pass_and_draw_call() -> GameResult {
    let lit = |sprite: NodeBuilder| {
        let lights = (0..1000).map(|_| Light::point(50.0).shadows(Group::ALL).at((130.0, 100.0)));
        Lighting::ambient(Color::BLACK)
            .children([sprite, square().with(Unlit), square().with(Collider::circle(4.0))])
            .children(lights)
    };
    assert_eq!(cost_of([square(), lit(square())]), (2, 2));
    let image = Image::from_rgba(1, 1, [255; 4])?;
    assert_eq!(cost_of([lit(Sprite::new(image.with_normals(&image)?).at((9.0, 9.0)))]), (3, 3));
    Ok(())
}

#[test]
fn two_views_are_one_pass_and_draw_what_each_sees() -> GameResult {
    let mut game = game();
    let scene = game.scene();
    scene.camera.layers = Layers::NONE;
    let row: Vec<_> = (0..1000).map(|x| scene.add(square().at((x as f32 * 40.0, 0.0)))).collect();
    let views = [(80.0, 100), (240.0, 900)]
        .map(|(x, at)| scene.add_child(scene.hud(), View::new((160.0, 480.0)).follow(row[at]).at((x, 240.0))));
    game.step(0.1)?;
    // Each has five squares and its background.
    assert_eq!((game.draw_stats()?.quads, cost(&mut game)), (12, (2, 1)));
    game.scene()[views[0]].opacity = 0.5;
    assert_eq!(cost(&mut game).1, 2);
    Ok(())
}

#[test]
fn an_effect_takes_no_pass_when_it_is_skipped_or_out_of_view_and_a_wide_blur_little_memory() -> GameResult {
    let blurred = |effect| square().with(Effects::new([effect]));
    assert_eq!(cost_of([blurred(Effect::blur(3.0))]).1, 4);
    assert_eq!(cost_of([blurred(Effect::blur(3.0).amount(0.0))]).1, 2);
    assert_eq!(cost_of([blurred(Effect::blur(3.0)).at((-100.0, 0.0))]).1, 1);
    assert_eq!(cost_of([square().with(Mask::new()).child(square().at((0.0, 0.0)))]).1, 3);

    let mut game = game();
    assert_eq!(game.draw_stats()?.target_bytes, 0);
    game.scene().add(blurred(Effect::blur(100.0)));
    let bytes = game.draw_stats()?.target_bytes;
    assert!(bytes > 0 && bytes < 100_000, "{bytes}");
    Ok(())
}

#[test]
fn past_the_limits_groups_are_drawn_plain_with_one_warning() -> GameResult {
    let deep = |scene: &mut Scene| {
        let deepest = (0..10_000).fold(scene.root(), |parent, _| scene.add_child(parent, Effects::new([])));
        scene.add_child(deepest, square());
    };
    let wide =
        |scene: &mut Scene| (0..10_000).for_each(|_| _ = scene.add(square().with(Effects::new([Effect::blur(3.0)]))));
    let lit = |scene: &mut Scene| (0..10_000).for_each(|_| _ = scene.add(square().with(Lighting::ambient(Color::RED))));
    let long = |scene: &mut Scene| _ = scene.add(square().with(Effects::new(vec![Effect::blur(1e9); 10_000])));
    let unsound = |scene: &mut Scene| _ = scene.add(square().with(Effects::new([Effect::blur(f32::NAN)])));
    type Case = (fn(&mut Scene), usize, usize);
    let cases: [Case; 5] = [(deep, 17, 1), (wide, 1024, 10_000), (lit, 1024, 10_000), (long, 1024, 1), (unsound, 2, 1)];
    for (build, most_passes, least_quads) in cases {
        let mut game = game();
        build(game.scene());
        for x in 0..3 {
            game.scene().camera.position.x += x as f32;
            let stats = game.draw_stats()?;
            assert!(
                stats.passes <= most_passes && stats.quads >= least_quads && stats.target_bytes < 600 << 20,
                "{stats:?}"
            );
        }
        assert!(matches!(game.warnings(), [warning] if warning.contains("16 levels")), "{:?}", game.warnings());
    }
    Ok(())
}

#[test]
fn a_still_scene_with_a_material_effects_lights_and_a_view_reuses_its_list() -> GameResult {
    let mut game = with_fixtures("material");
    let cx = game.context();
    let material = cx.assets.material("busy.wgsl")?;
    cx.effects.push(Effect::waves(2.0, 50.0, 1.0));
    let level = Lighting::ambient(Color::BLACK).with(Effects::new([Effect::bloom(0.5, 6.0)]));
    let sprite = cx.scene.add(level.child(Light::point(90.0)).child(square().with(material)));
    let view = cx.scene.add_child(cx.scene.hud(), View::new((50.0, 50.0)).follow(sprite));
    cx.scene.add(Trail::new(0.1, 5.0));
    let reuses_after = |game: &mut Headless| {
        game.step(0.1).unwrap();
        let before = internals::fast_path_uses(game.scene(), internals::FastPath::ReusedDrawList);
        game.draw_stats().unwrap();
        internals::fast_path_uses(game.scene(), internals::FastPath::ReusedDrawList) > before
    };
    assert_eq!([(); 3].map(|()| reuses_after(&mut game)), [false, true, true]);
    game.context().effects[0].amount = 0.5;
    assert_eq!([(); 2].map(|()| reuses_after(&mut game)), [false, true]);
    game.scene().change(view, |view: &mut View| view.camera.shake(3.0, 9.0));
    assert_eq!([(); 2].map(|()| reuses_after(&mut game)), [false, false]);
    Ok(())
}

#[test]
fn a_plane_that_repeats_warns_of_what_it_cannot_carry() -> GameResult {
    let mut game = game();
    let plane = game.scene().add(Plane::ratio(1.0, 1.0).period_x(100.0).child(square().with(Flash::new(Color::RED))));
    game.step(0.1)?;
    assert_eq!((game.draw_stats()?.quads, game.warnings().len()), (4, 0));
    game.scene().add_child(plane, square().with(Effects::new([Effect::blur(2.0)])));
    game.step(0.1)?;
    assert_eq!(game.draw_stats()?.quads, 8);
    assert!(matches!(game.warnings(), [warning] if warning.contains("a plane that repeats")), "{:?}", game.warnings());
    Ok(())
}

#[test]
fn bad_sizes_and_triangles_are_refused_by_value() {
    for size in [0.0, -1.0, f32::NAN, 4097.0, 1e30] {
        assert!(Canvas::new((10.0, size)).unwrap_err().to_string().contains("between 1 and 4096 pixels"));
    }
    assert_eq!(Canvas::with_density((10.25, 3.0), 2.0).unwrap().size(), vec2(10.5, 3.0));
    let error = Mesh::new([Vertex::new(Vec2::ZERO)], [[0, 0, 0], [0, 1, 0]]).unwrap_err().to_string();
    assert!(error.contains("triangle 1") && error.contains("1 vertices"), "{error}");
}

/// Games of the first release may have sent these between threads.
const _: fn() = || {
    fn is_send<T: Send + Sync>() {}
    is_send::<(Camera, Display, Transition)>();
};
