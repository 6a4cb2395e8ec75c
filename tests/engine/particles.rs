use multiplane::Space;
use multiplane::prelude::*;

use crate::support::*;

const MIDDLE: Vec2 = vec2(160.0, 240.0);

fn after(emitter: impl Build, steps: u32, dt: f32) -> Vec<Vec2> {
    let mut game = game();
    game.scene().add(emitter.at(MIDDLE));
    game.steps(steps, dt);
    drawn(&mut game).into_iter().map(|middle| middle - MIDDLE).collect()
}

#[test]
fn a_stream_follows_the_closed_form_at_any_frame_rate() {
    let fountain = Emitter::stream(4.0).life(9.0).direction(-90.0).speed(80.0).gravity((0.0, -64.0));
    for steps in [1, 8, 128] {
        let particles = after(fountain.clone(), steps, 1.0 / steps as f32);
        assert_eq!(particles.len(), 4);
        particles
            .iter()
            .zip([0.75, 0.5, 0.25, 0.0])
            .for_each(|(&at, age)| assert_near(at, (0.0, 80.0 * age - 32.0 * age * age), 0.01));
    }
}

#[test]
fn a_seed_decides_the_particles() {
    let cloud = |seed| after(Emitter::burst(20).seed(seed).speed(0.0..90.0), 5, 0.1);
    assert!(cloud(1) == cloud(1) && cloud(1) != cloud(2) && cloud(1).len() == 20);
}

#[test]
fn particles_stay_in_the_world_or_move_with_their_node() {
    for (space, x) in [(Space::World, 10.0), (Space::Local, 60.0)] {
        let mut game = game();
        let node = game.scene().add(Emitter::burst(1).speed(0.0).space(space).at((10.0, 10.0)));
        game.step(0.1).unwrap();
        game.scene()[node].position.x = 60.0;
        game.step(0.1).unwrap();
        assert_eq!(drawn(&mut game), [vec2(x, 10.0)]);
    }
}

#[test]
fn an_emitter_pauses_and_removes_itself_when_done() {
    let mut game = game();
    let [once, stream] =
        [Emitter::stream(50.0).duration(0.5), Emitter::stream(1e30).max(7)].map(|emitter| game.scene().add(emitter));
    game.steps(14, 0.1);
    game.scene().pause(once);
    game.step(1e9).unwrap();
    assert!(game.scene().contains(once));
    assert_eq!(game.scene().part::<Emitter>(stream).unwrap().count(), 7);
    game.scene().resume(once);
    game.scene().part_mut::<Emitter>(stream).unwrap().stop();
    game.steps(11, 0.1);
    assert!(game.scene().is_empty());
}

#[test]
fn designer_files_move_as_in_cocos2d() {
    let load = |name| with_fixtures("particles").context().assets.emitter(name).unwrap();
    // Five a second, so that after 1.2 s the oldest is 1 s old.
    let (gravity, radius) = (load("gravity.plist"), load("radius.plist"));
    assert_eq!((gravity.blend, radius.image.as_ref().unwrap().size()), (Blend::Additive, vec2(4.0, 4.0)));
    assert_near(after(gravity, 12, 0.1)[0], (2.0, 10.0), 0.01);
    assert_near(after(radius, 12, 0.1)[0], (20.0, 0.0), 0.01);
}

#[test]
fn a_teleport_leaves_no_trail() {
    let mut game = game();
    let node = game.scene().add(Node::new().at((10.0, 10.0)).child(Emitter::stream(100.0).speed(0.0)));
    game.step(0.1).unwrap();
    game.scene().teleport(node, (200.0, 10.0));
    game.step(0.1).unwrap();
    assert!(drawn(&mut game).iter().all(|middle| [10.0, 200.0].contains(&middle.x.round())));
}

#[test]
fn a_long_frame_leaves_the_particles_that_short_ones_do() {
    let stream = Emitter::stream(64.0).life(0.1..0.5).speed(10.0..90.0).seed(3).max(100_000);
    let [long, short] = [after(stream.clone(), 1, 64.0), after(stream, 256, 0.25)];
    assert!(long.len() > 10 && long.len() == short.len());
    long.into_iter().zip(short).for_each(|(long, short)| assert_near(long, short, 0.01));
}
