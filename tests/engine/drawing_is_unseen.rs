//! Nothing that a game can observe depends on whether or when frames are drawn.

use multiplane::Random;
use multiplane::prelude::*;

use crate::random_game;
use crate::support::seeds;

struct Crowd(Vec<NodeId>);

impl Screen for Crowd {
    fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        for &id in self.0.iter().step_by(2) {
            if cx.random.chance(0.3) {
                cx.scene[id].position += cx.random.direction() * 8.0;
            }
        }
        Ok(())
    }
    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        cx.scene[contact.a].color.r = cx.random.range(0.0..1.0);
        Ok(())
    }
    fn contact_ended(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        cx.scene[contact.a].color.g = cx.random.range(0.0..1.0);
        Ok(())
    }
}

fn crowd(cx: &mut Context) -> GameResult<Crowd> {
    let one = |_| {
        let collider = Collider::circle(8.0).swept(cx.random.chance(0.6)); // some are swept, and some are not
        cx.scene
            .add(Sprite::solid((16.0, 16.0)).with(collider).at(cx.random.point(Rect::new((0.0, 0.0), (400.0, 400.0)))))
    };
    Ok(Crowd((0..200).map(one).collect()))
}

fn app() -> App {
    App::new("Crowd").size((400.0, 400.0)).fixed_step(1.0 / 60.0)
}

#[test]
fn drawing_does_not_change_the_simulation() {
    let mut split = Vec::new();
    for seed in 0..20 {
        let [mut drawn, mut undrawn] = [(); 2].map(|()| app().seed(seed).headless(crowd).unwrap());
        let differs = |_: &u32| {
            drawn.step_frames(1).unwrap();
            drawn.draw_stats().unwrap();
            undrawn.step_frames(1).unwrap();
            drawn.context().scene.state_hash() != undrawn.context().scene.state_hash()
        };
        split.extend((0..600).find(differs).map(|frame| (seed, frame)));
    }
    assert!(split.is_empty(), "{} of 20 seeds diverge; (seed, frame): {split:?}", split.len());
}

#[test]
fn the_state_hash_follows_parts_too() {
    let mut scene = Scene::new((100.0, 100.0));
    let planes = scene.add(Parallax::new().child(Sprite::solid((5.0, 5.0))));
    let before = scene.state_hash();
    scene.change(planes, |planes: &mut Parallax| planes.scroll_by((100.0, 0.0)));
    assert_ne!(scene.state_hash(), before);
}

#[test]
fn a_random_game_of_every_part_observes_the_same_however_often_it_is_drawn() {
    for seed in seeds(12) {
        let mut games = [(); 3].map(|()| (random_game::start(seed, 60, &[]), Random::new(seed)));
        let mut chance = Random::new(seed + 1000);
        for frame in 0..200 {
            let draws = [0, 1, chance.int(-3..3).max(0)];
            let [never, always, sometimes] = [0, 1, 2].map(|at| {
                let (game, player) = &mut games[at];
                let observed = random_game::play_frame(game, player);
                for _ in 0..draws[at] {
                    game.draw_stats().unwrap();
                }
                (observed, game.context().scene.state_hash())
            });
            assert_eq!(never, always, "seed {seed}, frame {frame}");
            assert_eq!(never, sometimes, "seed {seed}, frame {frame}");
        }
    }
}
