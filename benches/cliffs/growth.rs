//! Scenes that are hard on one part of the engine, at one size and at ten times that.

use multiplane::*;

use crate::timing::{Report, game, median, spot};

const FRIEND: Group = Group::new(0);
const FOE: Group = Group::new(1);

fn army(scene: &mut Scene, count: usize, group: Group, corner: Vec2) -> Vec<NodeId> {
    let random = &mut Random::new(1);
    (0..count).map(|_| scene.add(Collider::circle(6.0).group(group).at(spot(random, count) + corner))).collect()
}

/// With `marches`, both armies move between one search and the next.
fn nearest_in_a_far_army(count: usize, marches: bool) -> f64 {
    let mut game = game();
    let scene = &mut game.context().scene;
    let friends = army(scene, count, FRIEND, Vec2::ZERO);
    let foes = army(scene, count, FOE, vec2((count as f32).sqrt() * 80.0, 0.0));
    median(&mut game, 5, |cx| {
        for (&friend, &foe) in friends.iter().zip(&foes) {
            cx.scene.nearest(cx.scene[friend].position, FOE);
            if marches {
                [friend, foe].into_iter().for_each(|id| cx.scene[id].position.y += 0.5);
            }
        }
    })
}

fn teleports_among_emitters(count: usize) -> f64 {
    let mut game = game();
    let scene = &mut game.context().scene;
    (0..count).for_each(|_| _ = scene.add(Node::new().child(Emitter::stream(1.0))));
    let bullets: Vec<_> = (0..count / 10).map(|_| scene.add(Node::new())).collect();
    median(&mut game, 5, |cx| bullets.iter().for_each(|&id| cx.scene.teleport(id, (5.0, 5.0))))
}

fn look_and_then_move(count: usize) -> f64 {
    let mut game = game();
    let units = army(&mut game.context().scene, count, FOE, Vec2::ZERO);
    median(&mut game, 5, |cx| {
        for &id in &units {
            let at = cx.scene[id].position;
            cx.scene.cast_ray(at + vec2(10.0, 0.0), at + vec2(60.0, 0.0), FOE);
            cx.scene[id].position.x += 0.5;
        }
    })
}

fn layouts_that_change(count: usize) -> f64 {
    let (mut game, mut width) = (game(), 4.0);
    let scene = &mut game.context().scene;
    let bar = |_| {
        let row = scene.add(Layout::row(2.0).child(Sprite::solid((4.0, 4.0))));
        scene.add_child(row, Node::new())
    };
    let bars: Vec<_> = (0..count).map(bar).collect();
    median(&mut game, 5, |cx| {
        width += 1.0;
        bars.iter().for_each(|&id| _ = cx.scene.insert_part(id, Sprite::solid((width, 4.0))));
    })
}

fn staggered_wave(count: usize, action: impl Into<Action>) -> f64 {
    let mut game = game();
    let scene = &mut game.context().scene;
    let tiles: Vec<_> = (0..count).map(|_| scene.add(Sprite::solid((4.0, 4.0)))).collect();
    scene.run(scene.root(), Stagger::new(0.5 / count as f32, tiles, action));
    median(&mut game, 55, |_| ())
}

pub fn run(report: &mut Report) {
    report.growth("nearest", 200, |count| nearest_in_a_far_army(count, false));
    report.growth("nearest-on-the-march", 1000, |count| nearest_in_a_far_army(count, true));
    report.growth("look-and-move", 1000, look_and_then_move);
    report.growth("look-and-move-among-many", 5000, look_and_then_move);
    report.growth("teleports", 1000, teleports_among_emitters);
    report.growth("layouts", 3000, layouts_that_change);
    report.growth("stagger", 250, |count| staggered_wave(count, FadeOut::new(0.5)));
    report.growth("stagger-and-remove", 250, |count| staggered_wave(count, FadeOut::new(0.5).then(RemoveSelf)));
}
