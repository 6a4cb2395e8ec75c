//! Scenes as games build them. All the art is one atlas, so that it is one batch.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite_render::{ExtractedSlices, ExtractedSpriteKind, ExtractedSprites};
use bevy::transform::systems::StaticTransformOptimizations;
use peers_common::games::{self, BAR, SHADOW, Unit, label_number};
use peers_common::{Args, texture, time_at};

use crate::sprites::Rig;
use crate::transforms::VARIANTS;

#[derive(Component)]
struct Soldier(Unit);

#[derive(Component)]
struct Walker;

/// Bevy orders sprites by z alone; its default 2D camera sees z from -1000 to 1000.
fn depth(y: f32) -> f32 {
    -y / 4.0
}

/// Of the atlas, which is a column of textures.
fn cell(k: usize) -> Option<Rect> {
    Some(Rect::new(0.0, 16.0 * k as f32, 16.0, 16.0 * (k + 1) as f32))
}

fn rig(has_static_opt: bool) -> Rig {
    let mut rig = Rig::new();
    if !has_static_opt {
        rig.app.insert_resource(StaticTransformOptimizations::Disabled);
    }
    rig
}

pub fn horde(args: &Args, name: &str) {
    let is_large = name == "large-world";
    for (engine, has_static_opt) in VARIANTS {
        let mut rig = rig(has_static_opt);
        let world = rig.app.world_mut();
        let size = Extent3d { width: 16, height: 16 * 5, depth_or_array_layers: 1 };
        let pixels = (0..5).flat_map(texture).collect();
        let atlas =
            Image::new(size, TextureDimension::D2, pixels, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all());
        let atlas = world.resource_mut::<Assets<Image>>().add(atlas);
        let sprite = |k| Sprite { rect: cell(k), ..Sprite::from_image(atlas.clone()) };
        for unit in games::horde(args.n, is_large) {
            let ([x, y], body) = (unit.start, Sprite { flip_x: unit.is_flipped, ..sprite(0) });
            let bar = Sprite { custom_size: Some(Vec2::new(8.0, 2.0)), ..sprite(0) };
            let mut entity = world.spawn((body, Transform::from_xyz(x, y, depth(y)), Soldier(unit)));
            entity.with_child((sprite(4), Transform::from_xyz(SHADOW[0], SHADOW[1], -1e-4)));
            entity.with_child((bar, Transform::from_xyz(BAR[0] - 4.0, BAR[1], 1e-4)));
            if unit.moves {
                entity.insert(Walker);
            }
        }
        let mut walkers = world.query_filtered::<(&mut Transform, &Soldier), With<Walker>>();
        let mut soldiers = world.query::<(&mut Sprite, &Soldier)>();
        let mut cameras = world.query_filtered::<&mut Transform, With<Camera2d>>();
        let mut times = rig.measure(args, 0, |world, f| {
            walkers.iter_mut(world).for_each(|(mut transform, Soldier(unit))| {
                let [x, y] = unit.at(time_at(f));
                transform.translation = Vec3::new(x, y, depth(y));
            });
            soldiers.iter_mut(world).for_each(|(mut sprite, Soldier(unit))| {
                let frame = cell(unit.frame(time_at(f)));
                if sprite.rect != frame {
                    sprite.rect = frame;
                }
            });
            cameras
                .iter_mut(world)
                .for_each(|mut it| it.translation = Vec2::from(games::camera(f, is_large)).extend(0.0));
        });

        let frames: f32 = soldiers.iter(rig.app.world()).map(|(sprite, _)| sprite.rect.unwrap().min.y / 16.0).sum();
        let eye = Vec2::from(games::camera(args.warmup + args.frames, is_large));
        let drawn = rig.app.sub_app(RenderApp).world().resource::<ExtractedSprites>().sprites.iter().map(|sprite| {
            let ExtractedSpriteKind::Single { custom_size, .. } = sprite.kind else { unreachable!("none is sliced") };
            let width = custom_size.map_or(16.0, |size| size.x) * if sprite.flip_x { -1.0 } else { 1.0 };
            games::picture_term((sprite.transform.translation().xy() - eye).into(), width)
        });
        times.report(engine, name, args.n, drawn.sum::<f64>() + f64::from(frames), &rig.drawn().1);
    }
}

pub fn labels(args: &Args, name: &str) {
    let mut rig = rig(true);
    let world = rig.app.world_mut();
    let label = |(i, [x, y]): (usize, [f32; 2])| {
        let text = Text2d::new(label_number(i, 0).to_string());
        world.spawn((text, TextFont::from_font_size(12.0), TextLayout::no_wrap(), Transform::from_xyz(x, y, 0.0))).id()
    };
    let nodes: Vec<Entity> = games::labels(args.n).into_iter().enumerate().map(label).collect();
    let mut times = rig.measure(args, 0, |world, f| {
        for i in (f % 10..nodes.len()).step_by(10) {
            world.get_mut::<Text2d>(nodes[i]).unwrap().0 = label_number(i, f).to_string();
        }
    });
    let glyphs = rig.app.sub_app(RenderApp).world().resource::<ExtractedSlices>().slices.len();
    let numbers: f64 =
        nodes.iter().map(|&node| rig.app.world().get::<Text2d>(node).unwrap().parse::<f64>().unwrap()).sum();
    times.report("bevy", name, args.n, numbers + 100.0 * glyphs as f64, &rig.drawn().1);
}
