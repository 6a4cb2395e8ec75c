//! The functions that materials, effects, views and light were designed from, letter for letter. They must always compile.

use multiplane::glam::Affine2;
use multiplane::prelude::*;
use multiplane::{Canvas, Drawing, Effect, Effects, Flash, Gradient, Layers, Light, Lighting, Mask, Material, Mesh};
use multiplane::{Stage, Trail, Vertex, View};

use crate::made::{WHITE, png};
use crate::support::*;

const WALL: Group = Group::new(0);

struct Skeleton { slots: Vec<Slot> }
struct Slot { mesh: Mesh, transform: Affine2, tint: Color }
impl Part for Skeleton {}

fn burn(cx: &mut Context, bear: NodeId) -> GameResult {
    let dissolve = cx.assets.material("dissolve.wgsl")?.param("noise", cx.assets.image("noise.png")?)?;
    cx.scene.insert_part(bear, dissolve.param("edge", Color::RED)?);
    cx.scene.run(bear, Tween::flash(0.1, Color::WHITE).then(Tween::param(0.6, "amount", 0.0, 1.0)));
    Ok(())
}
fn cave(cx: &mut Context, level: NodeId, hero: NodeId) -> GameResult {
    cx.scene.insert_part(level, Lighting::ambient(Color::hex(0x202840)));
    cx.scene.add_child(hero, Light::point(200.0).shadows(WALL).color(Color::hex(0xffc933)));
    cx.scene.add_child(hero, Trail::new(0.3, 12.0).blend(Blend::Additive));
    cx.scene.insert_part(cx.scene.root(), Effects::new([Effect::bloom(0.8, 12.0)]));
    cx.effects.push(Effect::material(cx.assets.material("crt.wgsl")?));         // every screen, HUD and all
    cx.scene.add(Label::new("Cave").with(Gradient::linear((0.0, 9.0), (0.0, -9.0), [Color::WHITE, Color::RED])));
    cx.scene.add_child(hero, Shape::circle(40.0).with(Layers::new(1)));         // only the minimap shows this
    let map = View::new((64.0, 64.0)).follow(hero).zoom(0.1).layers(Layers::new(1));
    cx.scene.add_child(cx.scene.hud(), Shape::circle(32.0).at((280.0, 140.0)).with(Mask::new()).child(map));
    let stains = Canvas::new((1024.0, 512.0))?;
    cx.scene.add(Sprite::new(stains.image()).anchor((0.0, 0.0)));
    stains.stamp(cx.assets.sprite("splat.png")?.at((40.0, 60.0)).rotation(30.0));
    Ok(())
}
pub fn install(cx: &mut Context) {                      // another crate, whose own part is `Skeleton`
    cx.add_system("skeletons", Stage::Visuals, |cx, _dt| {
        for (_, _, skeleton, drawing) in cx.scene.each_pair_mut::<Skeleton, Drawing>() {
            drawing.clear();
            skeleton.slots.iter().for_each(|slot| drawing.mesh(&slot.mesh, slot.transform, slot.tint));
        }
    });
}

fn game_with_art() -> multiplane::Headless {
    let mut game = with_fixtures("material");
    let crt = b"fn fragment(in: Fragment) -> vec4f { return in.color * (0.9 + 0.1 * sin(in.screen.y)); }".to_vec();
    let picture = png(8, 8, |_, _| WHITE);
    game.context().assets.mount_files([("noise.png", picture.clone()), ("splat.png", picture), ("crt.wgsl", crt)]);
    game
}

#[test]
fn the_bear_flashes_and_then_burns() -> GameResult {
    let mut game = game_with_art();
    let bear = game.scene().add(Sprite::solid((20.0, 20.0)));
    burn(game.context(), bear)?;
    game.step(0.05)?;
    assert_eq!(game.scene().part::<Flash>(bear), Some(&Flash::new(Color::WHITE.with_alpha(0.5))));
    game.step(0.35)?;
    assert_eq!(game.scene().part::<Flash>(bear), None);
    assert!((game.scene().part::<Material>(bear).unwrap().get::<f32>("amount")? - 0.5).abs() < 1e-4);
    Ok(())
}

#[test]
fn the_cave_is_drawn_without_a_warning() -> GameResult {
    let mut game = game_with_art();
    let level = game.scene().add(Sprite::solid((600.0, 600.0)));
    let hero = game.scene().add_child(level, Sprite::solid((10.0, 10.0)).at((100.0, 100.0)));
    cave(game.context(), level, hero)?;
    game.step(0.1)?;
    assert!(game.draw_stats()?.passes > 8);
    assert_eq!(game.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn another_crate_draws_its_own_part() -> GameResult {
    let mut game = game();
    install(game.context());
    let mesh = Mesh::new([(0.0, 0.0), (20.0, 0.0), (0.0, 20.0)].map(Vertex::new), [[0, 1, 2]])?;
    let slot = |x| Slot { mesh: mesh.clone(), transform: Affine2::from_translation(vec2(x, 0.0)), tint: Color::RED };
    let node = game.scene().add(Drawing::new().at((100.0, 100.0)).with(Skeleton { slots: vec![slot(0.0), slot(50.0)] }));
    game.steps(2, 0.1);
    let stats = game.draw_stats()?;
    assert_eq!((stats.quads, stats.draw_calls), (2, 1));
    assert_eq!([155.0, 168.0].map(|x| game.scene().pick((x, 105.0))), [Some(node), None]);
    Ok(())
}
