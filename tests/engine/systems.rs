//! What another crate extends the engine with.

use multiplane::Stage;
use multiplane::prelude::*;

use crate::support::*;

fn add(cx: &mut Context, calls: &Calls, name: &str, stage: Stage, number: u32) {
    let calls = calls.clone();
    cx.add_system(name, stage, move |_, _| calls.push(number));
}

struct Counting(Calls);

impl Screen for Counting {
    fn fixed_update(&mut self, _: &mut Context, _: f32) -> GameResult {
        self.0.push(0);
        Ok(())
    }

    fn update(&mut self, _: &mut Context, _: f32) -> GameResult {
        self.0.push(2);
        Ok(())
    }
}

#[test]
fn each_stage_has_its_place_in_the_frame_on_every_screen() -> GameResult {
    let calls = Calls::default();
    let mut game = App::new("Stages").fixed_step(0.04).headless(|_| Ok(Counting(calls.clone())))?;
    let cx = game.context();
    for (stage, number) in [(Stage::Late, 6), (Stage::Visuals, 5), (Stage::Update, 3), (Stage::Fixed, 1)] {
        add(cx, &calls, &format!("{stage:?}"), stage, number);
    }
    cx.scene.add(Node::new().running(calls.call(4)));
    cx.push(|_| Ok(()));
    game.step(0.09)?;
    assert_eq!(calls.take(), [0, 1, 0, 1, 2, 3, 4, 5, 6]);
    game.step(0.0)?;
    assert_eq!(calls.take(), [3, 5, 6]);
    Ok(())
}

#[test]
fn a_name_that_is_added_again_keeps_its_place() {
    let (mut game, calls) = (game(), Calls::default());
    for (name, number) in [("a", 1), ("b", 2), ("c", 3), ("a", 4)] {
        add(game.context(), &calls, name, Stage::Update, number);
    }
    assert!(game.context().remove_system("b") && !game.context().remove_system("b"));
    game.steps(1, 0.1);
    assert_eq!(calls.take(), [4, 3]);
}

#[test]
fn a_system_may_add_replace_and_remove_systems() {
    let (mut game, calls) = (game(), Calls::default());
    let inner = calls.clone();
    game.context().add_system("first", Stage::Update, move |cx, _| {
        inner.push(1);
        add(cx, &inner, "first", Stage::Update, 2);
        add(cx, &inner, "new", Stage::Update, 3);
        cx.remove_system("doomed");
    });
    add(game.context(), &calls, "doomed", Stage::Update, 9);
    game.steps(2, 0.1);
    assert_eq!(calls.take(), [1, 2, 3]);
}

#[test]
fn a_system_gets_the_dt_of_its_stage_and_its_error_ends_the_game() -> GameResult {
    let mut game = App::new("Times").fixed_step(0.04).headless(|_| Ok(()))?;
    let calls = Calls::default();
    for stage in [Stage::Fixed, Stage::Late] {
        let calls = calls.clone();
        game.context().add_system(&format!("{stage:?}"), stage, move |cx, dt| {
            [dt, cx.frame_time()].into_iter().for_each(|seconds| calls.push((seconds * 100.0).round() as u32));
        });
    }
    let root = game.scene().root();
    game.scene().set_speed(root, 0.5);
    game.step(0.1)?;
    assert_eq!(calls.take(), [4, 10, 5, 10]);
    game.context().add_system("bad", Stage::Visuals, |_, _| -> GameResult { Err("out of bones".into()) });
    assert!(game.failure().contains("out of bones"));
    Ok(())
}

#[test]
fn a_rate_has_the_speeds_and_pauses_of_all_ancestors() {
    let mut scene = Scene::new((100.0, 100.0));
    let parent = scene.add(Node::new());
    let child = scene.add_child(parent, Node::new());
    scene.set_speed(parent, 0.5);
    scene.set_speed(child, 3.0);
    assert_eq!([scene.root(), parent, child].map(|id| scene.rate(id)), [1.0, 0.5, 1.5]);
    scene.pause(parent);
    assert_eq!([scene.root(), parent, child].map(|id| scene.rate(id)), [1.0, 0.0, 0.0]);
    scene.resume(parent);
    scene.remove(child);
    assert_eq!([parent, child].map(|id| scene.rate(id)), [0.5, 0.0]);
}

struct Width(f32);
impl Part for Width {}

#[test]
fn a_loop_over_pairs_has_only_nodes_with_both_and_its_changes_are_seen() {
    let mut game = game();
    let scene = game.scene();
    assert_eq!(scene.each_pair_mut::<Width, Sprite>().count(), 0);
    let far_left = || Sprite::solid((2.0, 2.0)).at((-50.0, 50.0));
    (0..100).for_each(|_| _ = (scene.add(far_left()), scene.add(Width(1.0))));
    let both = scene.add(far_left().with(Width(200.0)));
    assert_eq!(drawn(&mut game), []);
    let mut visited = Vec::new();
    for (id, node, width, sprite) in game.scene().each_pair_mut::<Width, Sprite>() {
        (*sprite, node.position.y) = (Sprite::solid((width.0, 2.0)), 60.0);
        visited.push(id);
    }
    assert_eq!((visited, drawn(&mut game)), (vec![both], vec![vec2(-50.0, 60.0)]));
}
