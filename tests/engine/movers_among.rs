//! `move_among`: slopes, steps, lifts and belts.

use multiplane::prelude::*;
use multiplane::{Headless, Polygon, Surface};

use crate::support::*;

const WALL: Group = Group::new(0);
const STEP: f32 = 1.0 / 60.0;

/// A hero under gravity, who walks at some speed.
pub struct Walker {
    pub hero: NodeId,
    pub speed: f32,
    pub is_fixed: bool,
    /// What each move came to.
    pub moves: Vec<Mover>,
}

impl Walker {
    fn walk(&mut self, scene: &mut Scene, dt: f32) {
        scene.change(self.hero, |mover: &mut Mover| mover.velocity = vec2(self.speed, mover.velocity.y - 1000.0 * dt));
        self.moves.push(scene.move_among(self.hero, WALL, dt).unwrap());
    }
}

impl Screen for Walker {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        if !self.is_fixed {
            self.walk(&mut cx.scene, dt);
        }
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.walk(&mut cx.scene, dt);
        Ok(())
    }
}

pub struct Level {
    pub game: Headless,
    pub hero: NodeId,
}

impl Level {
    /// The hero is 10 by 20, and is all that is drawn unless the ground has a picture.
    pub fn new(is_fixed: bool, at: (f32, f32), ground: impl IntoIterator<Item = NodeBuilder>) -> Self {
        let app = App::new("Test").size((320.0, 480.0));
        let set_up = |cx: &mut Context| {
            let hero =
                cx.scene.add(Sprite::solid((10.0, 20.0)).anchor((0.5, 0.0)).with(Mover::new((10.0, 20.0))).at(at));
            Ok(Walker { hero, speed: 0.0, is_fixed, moves: Vec::new() })
        };
        let mut game = if is_fixed { app.fixed_step(STEP) } else { app }.headless(set_up).unwrap();
        ground.into_iter().for_each(|node| _ = game.scene().add(node));
        Self { hero: game.screen_mut::<Walker>().unwrap().hero, game }
    }

    pub fn walk(&mut self, speed: f32, frames: u32, dt: f32) -> Vec<Mover> {
        self.game.screen_mut::<Walker>().unwrap().speed = speed;
        self.game.steps(frames, dt);
        std::mem::take(&mut self.game.screen_mut::<Walker>().unwrap().moves)
    }

    pub fn at(&mut self) -> Vec2 {
        self.game.context().scene.world_position(self.hero)
    }

    fn change(&mut self, change: impl FnOnce(&mut Mover)) {
        self.game.context().scene.change(self.hero, change);
    }
}

fn polygon(points: &[(f32, f32)]) -> NodeBuilder {
    Collider::polygon().group(WALL).with(Polygon::new(points.iter().copied()).unwrap())
}

/// Flat at y = 0 up to x = 0, then a slope for 500 points across, then flat again.
fn hill(degrees: f32) -> NodeBuilder {
    let top = 500.0 * degrees.to_radians().tan();
    polygon(&[(-900.0, -50.0), (900.0, -50.0), (900.0, top), (500.0, top), (0.0, 0.0), (-900.0, 0.0)])
}

/// Its top is at its node's y + 8.
fn slab(width: f32) -> Collider {
    Collider::rect((width, 16.0)).group(WALL)
}

#[test]
fn a_mover_keeps_its_speed_up_a_slope_stays_on_it_down_and_does_not_creep() {
    let mut level = Level::new(true, (100.0, 70.0), [hill(30.0)]);
    level.walk(0.0, 30, STEP);
    let start = level.at();
    assert_eq!(start.x, 100.0);
    level.walk(0.0, 600, STEP);
    assert_near(level.at(), start, 1e-4);

    let moves = level.walk(100.0, 60, STEP);
    assert_near(level.at() - start, (100.0, 57.74), 0.02);
    assert!(moves.iter().all(|mover| mover.on_floor && !mover.on_wall));
    assert_near(moves[59].floor_normal, (-0.5, 0.866), 1e-3);
    for speed in [300.0, -300.0, -300.0] {
        assert!(level.walk(speed, 80, STEP).iter().all(|mover| mover.on_floor && !mover.on_wall));
    }
    assert_near(level.at(), (-200.0, 0.0), 0.02);
}

#[test]
fn a_steep_slope_is_a_wall_that_is_not_climbed_and_is_slid_down() {
    let mut level = Level::new(true, (-20.0, 0.0), [hill(60.0)]);
    let last = level.walk(100.0, 60, STEP)[59];
    assert!(last.on_wall && last.on_floor);
    assert_near(level.at(), (-5.0, 0.0), 0.01);
    let hero = level.hero;
    level.game.scene().teleport(hero, (50.0, 120.0));
    assert!(level.walk(100.0, 20, STEP).iter().all(|mover| !mover.on_floor));
    level.walk(100.0, 20, STEP);
    assert_near(level.at(), (-5.0, 0.0), 0.01);
    level.change(|mover| mover.max_slope = 60.0);
    level.walk(100.0, 6, STEP);
    assert_near(level.at(), (5.0, 17.32), 0.02);
}

#[test]
fn a_mover_that_is_wedged_between_a_steep_slope_and_a_wall_can_jump() {
    for left in [-50.0, 0.0] {
        let mut level = Level::new(
            true,
            (8.0, 90.0),
            [polygon(&[(left, 100.0), (0.0, 0.0), (50.0, 100.0), (50.0, -50.0), (-60.0, -50.0)])],
        );
        level.walk(0.0, 60, STEP);
        assert!(level.walk(0.0, 9, STEP).iter().all(|mover| mover.on_floor && mover.velocity == Vec2::ZERO));
    }
}

#[test]
fn a_mover_stays_on_a_plank_that_tilts() {
    for (is_fixed, fps, one_way) in [(true, 60, true), (true, 15, true), (false, 240, false)] {
        let plank = slab(300.0).one_way(one_way).running(RotateBy::new(0.5, 30.0).ping_pong().forever());
        let mut level = Level::new(is_fixed, (30.0, 8.0), [plank]);
        assert!(level.walk(0.0, 4 * fps, 1.0 / fps as f32).iter().all(|mover| mover.on_floor), "{fps} fps");
        assert_near(level.at(), (30.0, 8.0), 1.5);
    }
}

#[test]
fn a_mover_that_is_buried_in_tiles_is_put_out_at_the_nearest_face() {
    for depth in [9.0, 30.0] {
        let mut level =
            Level::new(true, (83.0, 160.0 - depth), [Collider::tiles().group(WALL).with(tiles(&["############"; 10]))]);
        assert!(!level.walk(0.0, 1, STEP)[0].crushed);
        assert_near(level.at(), (83.0, 160.0), 0.01);
    }
}

#[test]
fn at_a_low_frame_rate_a_ledge_is_still_fallen_from_and_stairs_slow_nothing() {
    let mut level = Level::new(false, (0.0, 8.0), [slab(100.0).into(), slab(900.0).at((0.0, -10.0))]);
    assert!(level.walk(500.0, 6, 1.0 / 30.0).iter().any(|mover| !mover.on_floor));

    let mut level =
        Level::new(false, (-104.0, 8.0), (0..200).map(|step| slab(200.0).at((6.0 * step as f32, 4.0 * step as f32))));
    level.change(|mover| mover.step_height = 4.0);
    level.walk(0.0, 2, 1.0 / 15.0);
    level.walk(300.0, 30, 1.0 / 15.0);
    assert_near(level.at(), (496.0, 408.0), 0.1);
}

#[test]
fn a_mover_on_another_is_carried_with_it_whichever_came_first() {
    let lift = slab(96.0).at((0.0, -8.0)).running(Delay::new(0.5).then(MoveBy::new(1.0, (120.0, 240.0))));
    let mut level = Level::new(true, (0.0, 16.0), [lift]);
    let under = level.game.scene().add(Mover::new((20.0, 16.0)).child(slab(20.0).at((0.0, 8.0))));
    level.game.scene().move_among(under, WALL, STEP);
    level.walk(0.0, 60, STEP);
    assert_near(level.game.scene()[under].position, (60.0, 120.0), 0.01);
    assert_near(level.at(), (60.0, 136.0), 0.01);
}

#[test]
fn seams_catch_nothing_on_floors_walls_or_ceilings() {
    let wide = "#".repeat(200);
    let gap = ".".repeat(200);
    for speed in [60.0, 97.0, 480.0] {
        let mut level =
            Level::new(true, (8.0, 16.0), [Collider::tiles().group(WALL).with(tiles(&[&wide, &gap, &wide]))]);
        level.change(|mover| mover.area.max.y = 16.0);
        assert!(level.walk(speed, 300, STEP).iter().all(|mover| mover.on_floor && !mover.on_wall));
        assert_near(level.at(), (8.0 + 5.0 * speed, 16.0), 0.05);
    }
    let mut level = Level::new(true, (21.0, 3000.0), [Collider::tiles().group(WALL).with(tiles(&["#"; 200]))]);
    assert!(level.walk(-100.0, 120, STEP).iter().all(|mover| mover.on_wall && !mover.on_floor));
    assert_near(level.at(), (21.0, 3000.0 - 2016.67), 0.1);
}

#[test]
fn steps_are_walked_up_and_down_to_their_height() {
    let stairs = || (0..5).map(|step| slab(100.0).at((20.0 * step as f32, 5.0 * step as f32 - 8.0)));
    let mut level = Level::new(true, (-45.0, 0.0), stairs());
    assert!(level.walk(100.0, 60, STEP)[59].on_wall);
    level.change(|mover| mover.step_height = 5.5);
    assert!(level.walk(100.0, 60, STEP).iter().all(|mover| mover.on_floor && !mover.on_wall));
    assert_near(level.at(), (65.0, 20.0), 0.02);
    assert!(level.walk(-100.0, 63, STEP).iter().all(|mover| mover.on_floor));
    assert_near(level.at(), (-40.0, 0.0), 0.02);
}

#[test]
fn what_is_one_way_is_jumped_through_stood_on_and_dropped_through() {
    let ground = [
        slab(100.0).at((0.0, -8.0)),
        slab(100.0).one_way(true).at((0.0, 22.0)),
        slab(100.0).sensor(true).at((0.0, 40.0)),
    ];
    let mut level = Level::new(true, (0.0, 0.0), ground);
    level.walk(0.0, 5, STEP);
    assert_eq!(level.at().y, 0.0);
    level.change(|mover| mover.velocity.y = 400.0);
    assert!(level.walk(0.0, 60, STEP).iter().all(|mover| !mover.on_ceiling));
    assert_eq!(level.at().y, 30.0);
    level.change(|mover| mover.drops_through = true);
    level.walk(0.0, 60, STEP);
    assert_eq!(level.at().y, 0.0);
}

/// The hero rides a lift that drops 400 a second, at any frame rate, and is drawn on it.
pub fn ride_a_dropping_lift(lift: impl Fn(NodeBuilder) -> NodeBuilder) {
    for (is_fixed, fps) in [(true, 15), (true, 240), (true, 50), (false, 15), (false, 240)] {
        let slab = lift(Sprite::solid((96.0, 16.0)).with(slab(96.0)).at((100.0, 452.0)).name("lift"));
        let mut level = Level::new(is_fixed, (100.0, 460.0), [slab]);
        level.walk(0.0, fps / 5, 1.0 / fps as f32);
        let lift = level.game.scene().find("lift").unwrap();
        level.game.scene().run(lift, MoveBy::new(1.0, (30.0, -400.0)));
        let mut last = None;
        for frame in 0..fps * 4 / 5 {
            let moves = level.walk(0.0, 1, 1.0 / fps as f32);
            assert!(moves.iter().all(|mover| mover.floor == Some(lift) && mover.on_floor), "{fps} fps, frame {frame}");
            let [hero, lift] = drawn(&mut level.game)[..] else { panic!() };
            assert!(
                (hero - lift).abs_diff_eq(vec2(0.0, 18.0), 0.02),
                "fixed: {is_fixed}, {fps} fps, frame {frame}: {}",
                hero - lift
            );
            last = moves.last().copied().or(last);
        }
        assert_near(last.unwrap().floor_velocity, (30.0, -400.0), 0.5);
    }
}

#[test]
fn a_mover_on_a_dropping_lift_is_always_on_it_and_is_drawn_so() {
    ride_a_dropping_lift(|lift| lift);
}

#[test]
fn a_fast_rising_lift_catches_a_falling_mover_at_any_frame_rate() {
    for (fps, one_way) in [(15, true), (15, false), (60, true), (240, true)] {
        let lift = slab(96.0).one_way(one_way).running(MoveBy::new(1.0, (0.0, 300.0)));
        let mut level = Level::new(true, (0.0, 200.0), [lift]);
        level.walk(0.0, fps * 6 / 5, 1.0 / fps as f32);
        assert_near(level.at(), (0.0, 308.0), 0.01);
    }
}

#[test]
fn a_wall_that_moves_pushes_a_mover_and_crushes_it_against_another() {
    let block = || Collider::rect((20.0, 100.0)).group(WALL);
    let ground = [
        slab(900.0).at((0.0, -8.0)),
        block().at((100.0, 50.0)),
        block().at((-40.0, 50.0)).running(MoveBy::new(1.0, (114.0, 0.0))),
    ];
    let mut level = Level::new(true, (0.0, 0.0), ground);
    assert!(level.walk(0.0, 55, STEP).iter().all(|mover| !mover.crushed));
    assert!(level.at().x > 70.0);
    assert!(level.walk(0.0, 10, STEP)[9].crushed);
    assert_near(level.at(), (85.0, 0.0), 0.01);
}

#[test]
fn a_belt_carries_a_mover_but_a_floor_that_jumps_or_shares_its_parent_does_not() {
    let mut level = Level::new(true, (0.0, 8.0), [slab(900.0).with(Surface::new().speed(60.0)).name("floor")]);
    assert_near(level.walk(0.0, 61, STEP)[60].floor_velocity, (60.0, 0.0), 1e-3);
    assert_near(level.at(), (60.0, 8.0), 0.01);

    let scene = level.game.scene();
    let floor = scene.find("floor").unwrap();
    scene.remove_part::<Surface>(floor);
    scene.run(floor, Place::new((100.0, 0.0)));
    level.walk(0.0, 5, STEP);
    assert_near(level.at(), (60.0, 8.0), 0.01);

    let root = level.game.scene().root();
    level.game.scene().run(root, MoveBy::new(0.5, (50.0, 50.0)));
    level.walk(0.0, 60, STEP);
    assert_near(level.at(), (110.0, 58.0), 0.01);
}

#[test]
fn a_mover_seen_from_above_slides_round_a_pillar_and_ignores_its_own_collider() {
    let mut scene = Scene::new(Vec2::ONE);
    scene.add(Collider::circle(20.0).group(WALL).at((50.0, 18.0)));
    let hero = scene.add(Mover::new((8.0, 8.0)).top_down(true).child(Collider::circle(6.0).group(WALL)));
    let mut touches = 0;
    for _ in 0..90 {
        scene.change(hero, |mover: &mut Mover| mover.velocity = vec2(100.0, 0.0));
        let mover = scene.move_among(hero, WALL, STEP).unwrap();
        assert!(!mover.on_floor && !mover.on_ceiling);
        touches += usize::from(mover.on_wall);
    }
    assert!(touches > 5 && scene[hero].position.x > 120.0);
    assert!((-10.5..-9.9).contains(&scene[hero].position.y), "{}", scene[hero].position);
}

#[test]
fn a_mover_crosses_empty_space_at_any_speed_and_bad_numbers_are_refused() {
    let mut game = game();
    game.scene().add(slab(10.0).at((1e6, 5.0)));
    let hero = game.scene().add(Mover::new((10.0, 10.0)).velocity((1e9, 0.0)));
    assert!(game.scene().move_among(hero, WALL, 1.0).unwrap().on_wall);
    assert_near(game.scene()[hero].position, (1e6 - 10.0, 0.0), 1.0);
    game.scene().change(hero, |mover: &mut Mover| mover.velocity.y = f32::NAN);
    assert_eq!(game.scene().move_among(hero, WALL, 1.0), None);
    assert!(game.failure().contains("a velocity of [0, NaN]"));
}
