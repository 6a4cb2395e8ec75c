//! The promises of `docs/collision.md`.

use multiplane::Headless;
use multiplane::prelude::*;

use crate::support::{Shorthand, assert_near, game};

const A: Group = Group::new(0);
const B: Group = Group::new(1);

/// Whether the bear's punch hits a still bee. The right arm's bee is mirrored with it.
fn punch_hits(bee: Vec2, side: f32, fps: u32, pull: bool) -> bool {
    let mut game = game();
    let (scene, rest) = (game.scene(), vec2(160.0 - 280.0 * side, 290.0));
    let palm = Collider::circle(30.0).group(A).hits(B).at((45.1, -256.1));
    let arm = scene.add(Node::new().at(rest).scale_xy((side, 1.0)).child(palm));
    scene.add(Collider::circle(8.0).group(B).at((160.0 + (bee.x - 160.0) * side, bee.y)));
    let swing = Spawn::new((RotateBy::new(1.0, -105.0 * side), MoveBy::new(1.0, (100.0 * side, 200.0))));
    let reset = CallBlock::new(move |cx, arm| (cx.scene[arm].position, cx.scene[arm].rotation) = (rest, 0.0));
    let pull = if pull { MoveBy::new(0.4, (0.0, 200.0)).into() } else { Action::from(Show) };
    scene.run(arm, Sequence::new((EaseIn::new(swing, 4.0), pull, reset)));
    game.steps(2 * fps, 1.0 / fps as f32);
    game.events(0.0).iter().any(|(began, _)| *began)
}

#[test]
fn the_palm_hits_exactly_the_bees_on_its_arc() {
    for side in [1.0, -1.0] {
        for fps in [15, 20, 30, 60] {
            assert!(punch_hits(vec2(238.0, 400.0), side, fps, true), "between frames, at {fps}");
            assert!(!punch_hits(vec2(258.0, 460.0), side, fps, true), "just outside the arc, at {fps}");
            assert!(!punch_hits(vec2(50.0, 364.0), side, fps, true), "on the line of the reset, at {fps}");
        }
        assert!(punch_hits(vec2(255.0, 460.0), side, 15, true), "on the arc but off its chord");
        assert!(punch_hits(vec2(216.0, 560.0), side, 15, false), "in the frame of the reset");
    }
}

/// A ball at the origin and a thin wall at x = 100, both settled.
fn range() -> (Headless, NodeId, NodeId) {
    let mut game = game();
    let (ball, wall) =
        (game.scene().add(Collider::circle(5.0)), game.scene().add(Collider::rect((2.0, 80.0)).at((100.0, 0.0))));
    assert_eq!(game.events(0.1), []);
    (game, ball, wall)
}

#[test]
fn a_contact_has_its_point_normal_depth_and_time_and_then_its_end() {
    let (mut game, ball, wall) = range();
    game.scene()[ball].position.x = 200.0;
    let [(true, began), (false, ended)] = game.events(2.0)[..] else { panic!("it did not pass through") };
    assert_eq!([began.a.min(began.b), began.a.max(began.b)], [ball, wall]);
    assert_near(began.point, (99.0, 0.0), 0.02);
    assert_near(began.normal_towards(ball), (-1.0, 0.0), 1e-5);
    assert_near(vec2(began.time, ended.time), (0.94, 1.06), 0.001);
    assert_near(vec2(began.depth, ended.depth), (106.0, 0.0), 0.001);
}

#[test]
fn jumps_hit_nothing_on_the_way() {
    const FAR: Vec2 = vec2(200.0, 0.0);
    let jumps: [fn(&mut Scene, NodeId); 7] = [
        |scene, ball| scene.teleport(ball, FAR),
        |scene, ball| _ = scene.run(ball, Place::new(FAR)),
        |scene, ball| _ = scene.run(ball, CallBlock::new(|cx, ball| cx.scene[ball].position = FAR)),
        |scene, ball| _ = scene.run(ball, CatmullRomTo::new(1.0, [FAR, FAR + 1.0])),
        |scene, ball| {
            let action = scene.run(ball, MoveBy::new(100.0, 2.0 * FAR));
            scene.seek(action, 50.0);
        },
        |scene, ball| {
            let parent = scene.add(Node::new().at(FAR));
            scene.reparent(ball, parent).unwrap();
        },
        |scene, ball| {
            scene.part_mut::<Collider>(ball).unwrap().swept = false;
            scene[ball].position = FAR;
        },
    ];
    for (at, jump) in jumps.into_iter().enumerate() {
        let (mut game, ball, _) = range();
        jump(game.scene(), ball);
        assert_eq!(game.events(0.1), [], "jump {at}");
        assert!(game.scene().world_position(ball).x >= 200.0, "jump {at}");
    }
}

#[test]
fn motion_before_and_after_a_jump_is_swept() {
    let (mut game, ball, _) = range();
    let cross = MoveBy::new(0.25, (200.0, 0.0));
    game.scene().run(ball, Sequence::new((cross, Place::new(Vec2::ZERO), cross, Delay::new(0.5))));
    let began: Vec<_> = game.events(0.5).into_iter().filter(|event| event.0).map(|event| event.1.time).collect();
    assert_near(Vec2::from_slice(&began), (0.1175, 0.3675), 0.001);
}

#[test]
fn a_node_that_is_spawned_and_moved_in_one_frame_is_swept_from_where_it_was_spawned() {
    let (mut game, ..) = range();
    let bullet = game.scene().add(Collider::circle(1.0).at((300.0, 20.0)));
    game.scene().run(bullet, MoveBy::new(0.1, (-250.0, 0.0)));
    assert!(matches!(game.events(0.1)[..], [(true, _), (false, _)]));
}

#[test]
fn a_move_by_a_contact_handler_is_a_jump() {
    struct Portal(NodeId, u32);
    impl Screen for Portal {
        fn contact(&mut self, cx: &mut Context, _: &Contact) -> GameResult {
            (cx.scene[self.0].position.x, self.1) = (300.0, self.1 + 1);
            Ok(())
        }
    }
    let mut game = App::new("Portal")
        .headless(|cx| Ok(Portal([100.0, 0.0, 0.0].map(|x| cx.scene.add(Collider::circle(5.0).at((x, 0.0))))[2], 0)))
        .unwrap();
    game.steps(3, 0.1);
    assert_eq!(game.screen::<Portal>().unwrap().1, 1);
}

#[test]
fn of_two_bullets_only_the_first_hits_an_enemy_that_it_removes() {
    struct Hunt(Vec<NodeId>);
    impl Screen for Hunt {
        fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
            let (enemy, bullet) = contact.between(A, B).unwrap();
            cx.scene.remove(enemy);
            self.0.push(bullet);
            Ok(())
        }
    }
    let mut game = App::new("Hunt").headless(|_| Ok(Hunt(Vec::new()))).unwrap();
    let scene = game.scene();
    let [_late, early] = [-80.0, -40.0].map(|x| {
        let bullet = scene.add(Collider::circle(1.0).group(B).hits(A).at((x, 0.0)));
        scene.run(bullet, MoveBy::new(0.1, (100.0, 0.0)));
        bullet
    });
    scene.add(Collider::circle(5.0).group(A));
    game.steps(2, 0.1);
    assert_eq!(game.screen::<Hunt>().unwrap().0, [early]);
}

#[test]
fn a_contact_begins_once_and_ends_when_a_collider_is_disabled_or_removed() {
    let (mut game, ball, wall) = range();
    game.scene().teleport(ball, (97.0, 0.0));
    game.steps(100, 0.1);
    assert!(matches!(game.events(0.1)[..], [(true, _)]));
    assert_eq!(game.scene().touching(wall).collect::<Vec<_>>(), [ball]);
    for enabled in [false, true] {
        game.scene().part_mut::<Collider>(wall).unwrap().enabled = enabled;
        assert!(matches!(game.events(0.1)[..], [(began, _)] if began == enabled));
        assert_eq!(game.scene().touching(ball).count(), usize::from(enabled));
    }
    game.scene().remove(ball);
    assert!(matches!(game.events(0.1)[..], [(false, _)]));
}

#[test]
fn an_uneven_scale_grows_a_radius_by_the_larger_factor_and_stretches_a_rectangle() {
    let mut scene = Scene::new(Vec2::ONE);
    let circle = scene.add(Collider::circle(10.0).scale_xy((-3.0, 1.0)));
    let rect = scene.add(Collider::rect((20.0, 20.0)).scale_xy((-3.0, 1.0)));
    assert_eq!(scene.colliders_at((29.0, 0.0), Group::ALL), [circle, rect]);
    assert_eq!(scene.colliders_at((0.0, 29.0), Group::ALL), [circle]);
}

#[test]
fn a_heap_that_does_not_hit_itself_costs_only_its_real_contacts() {
    let mut game = game();
    (0..10_000).for_each(|_| _ = game.scene().add(Collider::circle(3.0).group(B)));
    game.scene().add(Collider::circle(3.0).group(A).hits(B));
    assert_eq!((game.events(0.1).len(), game.warnings().len()), (10_000, 0));
}

#[test]
fn a_heap_that_hits_itself_is_capped_the_same_way_each_time() {
    let run = || {
        let mut game = game();
        (0..10_000).for_each(|_| _ = game.scene().add(Collider::circle(3.0).group(B).hits(B)));
        let [player, _] = [(); 2].map(|()| game.scene().add(Collider::circle(3.0).at((50.0, 0.0))));
        game.steps(2, 0.1);
        assert!(matches!(game.warnings(), [only] if only.starts_with("contact budget")));
        assert_eq!(game.scene().touching(player).count(), 1);
        game.events(0.1).iter().map(|(_, contact)| format!("{:?}{:?}", contact.a, contact.b)).collect::<Vec<_>>()
    };
    let first = run();
    assert!((10_000..400_000).contains(&first.len()) && first == run());
}

#[test]
fn tiny_and_huge_circles_and_a_huge_sweep_are_exact() {
    let mut game = game();
    let planet = game.scene().add(Collider::circle(1e6).at((0.0, -1e6)));
    let motes =
        [(0.0, -1.0), (5.0, 1.0), (9.0, 1.0), (9.0015, 1.0)].map(|at| game.scene().add(Collider::circle(0.001).at(at)));
    assert_eq!(game.events(0.1).len(), 2);
    assert!(game.scene().touching(planet).eq([motes[0]]) && game.scene().touching(motes[2]).eq([motes[3]]));
    let comet = game.scene().add(Collider::circle(1.0).at((5.0, 5e8)));
    game.scene().run(comet, MoveBy::new(0.1, (0.0, -1e9)));
    let hit = game.events(0.1).into_iter().filter(|event| event.0).map(|(_, contact)| contact.a.min(contact.b));
    let mut hit: Vec<_> = hit.collect();
    hit.sort();
    assert_eq!(hit, [planet, motes[1]]);
}

#[test]
fn a_spin_of_a_billion_degrees_takes_bounded_time() {
    let (mut game, ..) = range();
    let arm = game.scene().add(Node::new().child(Collider::circle(5.0).at((100.0, 0.0))));
    game.scene().run(arm, RotateBy::new(0.1, 1e9));
    assert!(game.events(0.1).iter().any(|event| event.0));
    assert!(matches!(game.warnings(), [only] if only.starts_with("sweep budget")));
}

#[derive(Default)]
struct BeganAndEnded(u32, u32);

impl Screen for BeganAndEnded {
    fn contact(&mut self, _: &mut Context, _: &Contact) -> GameResult {
        self.0 += 1;
        Ok(())
    }
    fn contact_ended(&mut self, _: &mut Context, _: &Contact) -> GameResult {
        self.1 += 1;
        Ok(())
    }
}

#[test]
fn a_jump_of_the_whole_world_changes_no_contact() {
    let mut game = App::new("t").headless(|_| Ok(BeganAndEnded::default())).unwrap();
    let scene = &mut game.context().scene;
    // A level that scrolls, and is put back every second. It has 500 touching pairs, each far from the others.
    let world =
        scene.add(Node::new().running(MoveBy::new(0.99, (-3000.0, -3000.0)).then(Place::new((0.0, 0.0))).forever()));
    for i in 0..1000 {
        let (cell, half) = (i / 2, (i % 2) as f32);
        scene.add_child(
            world,
            Collider::circle(6.0).at(((cell % 25) as f32 * 60.0 + half * 5.0, (cell / 25) as f32 * 60.0)),
        );
    }
    game.step_frames(70).unwrap();
    let BeganAndEnded(began, ended) = *game.screen::<BeganAndEnded>().unwrap();
    assert_eq!((began, ended, game.warnings()), (500, 0, &[][..]));
}
