//! What must hold for any tree of actions.

use std::cell::RefCell;
use std::rc::Rc;

use multiplane::internals::{self, FastPath};
use multiplane::prelude::*;
use multiplane::{Headless, Random};

use crate::support::{Calls, Shorthand, game, playing, seeds};

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Any,
    /// Its reverse undoes it: relative actions, no two of which write a rotation, scale or skew at once.
    Reversible,
    /// Only what is played from a tape.
    Plain,
}

struct Maker {
    random: Random,
    sort: Sort,
    calls: Calls,
    /// How many times each callback is to fire.
    passes: Vec<u32>,
}

impl Maker {
    fn new(seed: u64, sort: Sort) -> Self {
        Self { random: Random::new(seed), sort, calls: Calls::default(), passes: Vec::new() }
    }

    /// Round durations make boundaries coincide, and others make them fall anywhere.
    fn duration(&mut self) -> f32 {
        if self.random.chance(0.5) { self.random.int(0..5) as f32 / 4.0 } else { self.random.range(0.01..1.0) }
    }

    fn point(&mut self) -> Vec2 {
        self.random.point(Rect::centered(Vec2::ZERO, (200.0, 200.0)))
    }

    fn curve(&mut self) -> Curve {
        use Curve::*;
        let curves = [In(4.0), Out(2.0), SineInOut, QuadraticOut, ExponentialIn, CircleInOut, BackIn, BackInOut];
        let wavy = [BounceOut, BounceInOut, ElasticOut(0.3), ElasticInOut(0.45), CubicBezier(0.3, -0.5, 0.6, 1.5)];
        self.random.choose(&[&curves[..], &wavy[..]].concat()).unwrap().clone()
    }

    fn leaf(&mut self, passes: u32, moves_only: bool) -> Action {
        let (d, p, q, x) = (self.duration(), self.point(), self.point(), self.random.range(0.5..1.5));
        let choices = match self.sort {
            Sort::Plain if x > 1.0 => return MoveBy::new(d + 0.1, p).into(),
            Sort::Plain => return RotateBy::new(d + 0.1, q.x).into(),
            Sort::Reversible => {
                if moves_only {
                    8
                } else {
                    11
                }
            }
            Sort::Any => 24,
        };
        match self.random.int(0..choices) {
            0 => Delay::new(d).into(),
            1 => {
                self.passes.push(passes);
                self.calls.call(self.passes.len() as u32 - 1).into()
            }
            2 => MoveBy::new(d, p).into(),
            3 => JumpBy::new(d, p, q.x, 2).into(),
            4 => BezierBy::new(d, [p, q, p + q]).into(),
            5 => CatmullRomBy::new(d, [Vec2::ZERO, p, q]).into(),
            6 => FollowBy::new(d, Route::smooth([Vec2::ZERO, p, q])).into(),
            7 => Shake::new(d, p / 20.0).frequency(4.0).into(),
            8 => RotateBy::new(d, p.x).into(),
            9 => ScaleBy::new(d, x).into(),
            10 => SkewBy::new(d, p / 20.0).into(),
            11 => MoveTo::new(d, p).into(),
            12 => JumpTo::new(d, p, q.x, 1).into(),
            13 => CardinalSplineTo::new(d, [p, q, -p], 0.2).into(),
            14 => RotateTo::new(d, p.x).into(),
            15 => ScaleTo::new(d, x).into(),
            16 => FadeTo::new(d, x - 0.5).into(),
            17 => FadeOut::new(d).into(),
            18 => TintTo::new(d, Color::rgb(x - 0.5, 0.5, 0.0)).into(),
            19 => Place::new(p).into(),
            20 => ToggleVisibility.into(),
            21 => Hide.into(),
            22 => FollowTo::new(d, Route::lines([p, q])).facing(0.0).into(),
            // A seek cannot know what a tween found, and hands it its first value.
            _ => Tween::new(d, Vec2::splat(0.5), q, |cx, node, anchor| cx.scene[node].anchor = anchor).into(),
        }
    }

    fn tree(&mut self, depth: u32, passes: u32, moves_only: bool) -> Action {
        let count = self.random.int(1..4) as u32;
        let inner = |this: &mut Self, passes, moves_only| this.tree(depth - 1, passes, moves_only);
        match if depth == 0 { 0 } else { self.random.int(0..9) } {
            1..=3 => (0..count).map(|_| inner(self, passes, moves_only)).collect::<Sequence>().into(),
            4 => inner(self, passes * count, moves_only).repeat(count).into(),
            5 => inner(self, passes, moves_only).ping_pong().into(),
            6 if self.sort == Sort::Plain => self.leaf(passes, false).ease(self.curve()).into(),
            _ if self.sort == Sort::Plain => self.leaf(passes, false),
            6 => inner(self, passes, moves_only).ease(self.curve()).into(),
            7 => (0..=count).map(|at| inner(self, passes, moves_only || at > 0)).collect::<Spawn>().into(),
            8 => inner(self, passes, moves_only).speed(self.random.range(0.5..3.0)).into(),
            _ => self.leaf(passes, moves_only),
        }
    }

    /// Steps through a time in random slices. They are whole 1024ths, so that their sum is exact.
    fn slice(&mut self, game: &mut Headless, time: f32) {
        let mut left = (time * 1024.0) as i32;
        while left > 0 {
            let most = *self.random.choose(&[2, 30, 300]).unwrap();
            let step = self.random.int(0..most).min(left);
            game.steps(1, step as f32 / 1024.0);
            left -= step;
        }
    }

    /// A time within an action, in whole 1024ths, or a little past its end.
    fn moment(&mut self, action: &Action) -> f32 {
        (self.random.range(0.0..1.1) * action.duration().unwrap() * 1024.0).ceil().max(1.0) / 1024.0
    }
}

#[track_caller]
fn assert_alike(a: Node, b: Node, seed: u64, action: &Action) {
    let numbers = |n: Node| {
        let Color { r, g, b, a, .. } = n.color;
        [n.position, n.scale, n.skew, n.anchor, vec2(n.rotation, n.opacity), vec2(r, g), vec2(b, a)]
    };
    let near = |(a, b): (Vec2, Vec2)| (a - b).abs().cmple(0.001 + 0.0001 * b.abs()).all();
    assert!(
        numbers(a).into_iter().zip(numbers(b)).all(near) && a.visible == b.visible,
        "seed {seed}: {action:?}\n{a:?}\n{b:?}"
    );
}

#[test]
fn slicing_does_not_matter() {
    for seed in seeds(4000) {
        let mut maker = Maker::new(seed, Sort::Any);
        let action = maker.tree(4, 1, false);
        let time = maker.moment(&action);
        let ((mut whole, a, _), (mut sliced, b, _)) = (playing(action.clone()), playing(action.clone()));
        whole.steps(1, time);
        let calls = maker.calls.take();
        maker.slice(&mut sliced, time);
        assert_alike(whole.scene()[a], sliced.scene()[b], seed, &action);
        assert_eq!(maker.calls.take(), calls, "seed {seed}: {action:?}");
    }
}

#[test]
fn an_action_and_then_its_reverse_return_to_the_start() {
    for seed in seeds(4000) {
        let mut maker = Maker::new(seed, Sort::Reversible);
        let action = maker.tree(4, 1, false);
        let (mut game, node, id) = playing(Sequence::new((action.clone(), action.reverse().unwrap())));
        maker.slice(&mut game, 2.0 * action.duration().unwrap() + 0.01);
        assert!(!game.scene().is_running(id), "seed {seed}: {action:?}");
        assert_alike(game.scene()[node], Node::new(), seed, &action);
    }
}

#[test]
fn seeking_agrees_with_playing() {
    for seed in seeds(4000) {
        let mut maker = Maker::new(seed, if seed % 4 == 0 { Sort::Plain } else { Sort::Any });
        let action = maker.tree(4, 1, false);
        let (before, time, after) = (maker.moment(&action), maker.moment(&action), maker.moment(&action));
        // The delay keeps the action from ending before it is sought.
        let action = Action::from(action.then(Delay::new(1e4)));
        let ((mut played, a, _), (mut sought, b, id)) = (playing(action.clone()), playing(action.clone()));
        played.steps(1, time);
        maker.slice(&mut sought, before);
        maker.calls.take();
        sought.scene().seek(id, time);
        sought.steps(1, 0.0);
        assert_alike(sought.scene()[b], played.scene()[a], seed, &action);
        assert_eq!(maker.calls.take(), [0u32; 0], "seed {seed}: {action:?}");
        let [later, again] = [&mut played, &mut sought].map(|game| {
            game.steps(1, after);
            maker.calls.take()
        });
        assert_alike(sought.scene()[b], played.scene()[a], seed, &action);
        assert_eq!(later, again, "seed {seed}: {action:?}");
    }
}

#[test]
fn each_callback_fires_once_a_pass() {
    for seed in seeds(4000) {
        let mut maker = Maker::new(seed, Sort::Reversible);
        let action = maker.tree(5, 1, false);
        maker.slice(&mut playing(action.clone()).0, action.duration().unwrap() + 0.01);
        let mut fired = vec![0; maker.passes.len()];
        maker.calls.take().into_iter().for_each(|number| fired[number as usize] += 1);
        assert_eq!(fired, maker.passes, "seed {seed}: {action:?}");
    }
}

#[test]
fn the_fast_path_for_plain_motion_agrees_with_the_general_one() {
    for seed in seeds(2000) {
        let mut maker = Maker::new(seed, Sort::Plain);
        let action = maker.tree(3, 1, false);
        let time = 3.0 * maker.moment(&action);
        let [a, b] = [true, false].map(|is_fast| {
            let mut game = game();
            FastPath::ALL.iter().for_each(|&path| internals::allow_fast_path(game.scene(), path, is_fast));
            let node = game.scene().add(Sprite::solid(Vec2::ONE).running(action.clone().forever()));
            maker.slice(&mut game, time);
            game.scene()[node]
        });
        assert_alike(a, b, seed, &action);
    }
}

/// Everything that callbacks have made, dead or alive.
#[derive(Default)]
struct Made {
    nodes: Vec<NodeId>,
    actions: Vec<ActionId>,
}

fn meddle(made: &Rc<RefCell<Made>>, cx: &mut Context) {
    let (scene, random, mut all) = (&mut cx.scene, &mut cx.random, made.borrow_mut());
    let [node, other] = [(); 2].map(|()| random.choose(&all.nodes).copied().unwrap_or(scene.root()));
    let action = random.choose(&all.actions[all.actions.len().saturating_sub(20)..]).copied();
    match (random.int(0..16), action) {
        (0, _) => drop(scene.remove(node)),
        (1, _) => scene.stop_all(node),
        (2, _) => drop(scene.reparent(node, other)),
        (3, _) => scene.set_speed(node, random.int(0..3) as f32),
        (4, Some(action)) => scene.stop(action),
        (5, Some(action)) => scene.finish(action),
        (6, Some(action)) => scene.seek(action, random.range(0.0..2.0)),
        (7, Some(action)) => scene.pause(action),
        (8, Some(action)) => scene.resume(action),
        (9, Some(action)) => scene.set_speed(action, random.range(0.0..3.0)),
        (10 | 11, _) => {
            let parent = if scene.contains(node) { node } else { scene.root() };
            all.nodes.push(scene.add_child(parent, Collider::circle(20.0)));
        }
        _ => {
            let (made, mut maker) = (made.clone(), Maker::new(random.bits(), Sort::Any));
            let call = CallBlock::new(move |cx, node| {
                assert!(cx.scene.contains(node));
                meddle(&made, cx);
            });
            let aside = Target::new(other, maker.tree(1, 1, false).then(call.clone()));
            let action = Sequence::new((Delay::new(0.05), call.clone(), maker.tree(2, 1, false).and(aside), call));
            all.actions.push(scene.run(node, action));
        }
    }
}

#[test]
fn callbacks_that_meddle_at_random_never_corrupt_the_scene() {
    for seed in seeds(150) {
        let (mut game, made) = (game(), Rc::new(RefCell::new(Made::default())));
        game.context().random = Random::new(seed);
        let hud = game.scene().hud();
        let bystander = game.scene().add_child(hud, Node::new());
        game.scene().run(bystander, MoveBy::new(100.0, (100.0, 0.0)));
        for frame in 1..=100 {
            (0..4).for_each(|_| meddle(&made, game.context()));
            game.steps(1, 0.125);
            let (scene, made) = (&game.context().scene, made.borrow());
            assert_eq!(scene[bystander].position.x, frame as f32 * 0.125, "seed {seed}");
            let mut reached = vec![scene.root()];
            let mut next = 0;
            while let Some(&node) = reached.get(next) {
                assert!(scene.children(node).all(|child| scene.parent(child) == Some(node)), "seed {seed}");
                assert!(scene.world_position(node).is_finite(), "seed {seed}");
                reached.extend(scene.children(node));
                next += 1;
            }
            let mut listed: Vec<_> = reached.iter().flat_map(|&node| scene.actions(node)).collect();
            let mut running: Vec<_> = made.actions.iter().copied().filter(|&id| scene.is_running(id)).collect();
            [&mut listed, &mut running].into_iter().for_each(|actions| actions.sort());
            assert_eq!((reached.len(), listed), (scene.len(), running), "seed {seed}");
        }
    }
}
