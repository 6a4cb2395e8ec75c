//! Movers, crowds and paths on tiles.

use multiplane::glam::{IVec2, ivec2};
use multiplane::prelude::*;
use multiplane::{Agent, FlowField, Headless, Image, NavGrid, Random, Tile};
use peers_common::{Args, DT, Samples};

use crate::ENGINE;

const WALL: Group = Group::new(0);
const ACTOR: Group = Group::new(1);

/// A square of cells with a wall round it.
fn walled(side: i32, mut is_wall: impl FnMut(IVec2) -> bool) -> GameResult<TileLayer> {
    let mut layer = TileLayer::new([Image::from_rgba(1, 1, [255; 4])?], (16.0, 16.0), IVec2::splat(side).as_uvec2());
    for cell in (0..side * side).map(|at| ivec2(at % side, at / side)) {
        if cell.min_element() == 0 || cell.max_element() == side - 1 || is_wall(cell) {
            layer.set(cell, Some(Tile::new(1)))?;
        }
    }
    Ok(layer)
}

/// Rooms of 15 by 15 cells, with a door of 4 in each wall.
fn is_wall_of_room(cell: IVec2) -> bool {
    let within = cell % 16;
    within.min_element() == 0 && !(6..10).contains(&within.max_element())
}

/// A hundredth of `n` movers that run and jump on floors with bumps; once bare, and once with a collider each. Timed: the
/// whole frame. The checksum is how many moves ended on a floor.
pub fn movers(args: &Args, name: &str) -> GameResult {
    for (suffix, has_colliders) in [("", false), ("-with-colliders", true)] {
        let (mut game, mut random) = (App::new(name).headless(|_| Ok(()))?, Random::new(1));
        let layer = walled(300, |cell| cell.y % 6 == 5 || (cell.y % 6 == 4 && cell.x % 23 == 0))?;
        let mut runner = || {
            let node = Mover::new((10.0, 20.0))
                .velocity((100.0, 0.0))
                .at(layer.cell_center((random.int(2..298), 6 * random.int(1..49) + 3)));
            if has_colliders { node.with(Collider::circle(6.0).group(ACTOR)) } else { node }
        };
        let runners: Vec<_> = (0..args.n / 100).map(|_| game.context().scene.add(runner())).collect();
        game.context().scene.add(layer.with(Collider::tiles().group(WALL)));
        let (mut samples, mut floors) = (Samples::new(args.warmup), 0);
        for frame in args.all_frames() {
            samples.time(|| {
                for (number, &id) in runners.iter().enumerate() {
                    let scene = &mut game.context().scene;
                    scene.change(id, |mover: &mut Mover| {
                        let jumps = mover.on_floor && (mover.on_wall || (number + frame) % 120 == 0);
                        mover.velocity = vec2(100.0, if jumps { 260.0 } else { mover.velocity.y - 1000.0 * DT });
                    });
                    floors += usize::from(scene.move_among(id, WALL, DT).is_some_and(|mover| mover.on_floor));
                }
                game.step(DT).expect("a step");
            });
        }
        samples.report(ENGINE, &format!("{name}{suffix}"), runners.len(), floors as f64, "");
    }
    Ok(())
}

/// Chasers that follow one flow field through rooms, keep apart, and slide along the walls. The hero runs, so the field is
/// made again every few frames, and the map grows with the crowd.
struct Chase {
    game: Headless,
    hero: NodeId,
    middle: Vec2,
    frames: u32,
}

impl Chase {
    fn new(count: usize) -> GameResult<Self> {
        let (mut game, mut random) = (App::new("Chase").headless(|_| Ok(()))?, Random::new(1));
        let side = 16 * ((count as f32).sqrt() / 8.0).round().max(1.0) as i32 + 1;
        let layer = walled(side, is_wall_of_room)?;
        let middle = layer.cell_center(IVec2::splat(side / 32 * 16 + 8));
        let anywhere = std::iter::repeat_with(|| random.point(Rect::new(Vec2::ZERO, Vec2::splat(16.0 * side as f32))));
        let places: Vec<_> = anywhere.filter(|&at| layer.get(layer.cell_at(at)).is_none()).take(count).collect();
        let scene = &mut game.context().scene;
        let walls = scene.add(layer.with(Collider::tiles().group(WALL)));
        let hero = scene.add(FlowField::new(walls).at(middle));
        places.into_iter().for_each(|at| _ = scene.add(Agent::new(5.0).chase(hero, 60.0).at(at)));
        Ok(Self { game, hero, middle, frames: 0 })
    }

    fn frame(&mut self) {
        self.frames += 1;
        let scene = &mut self.game.context().scene;
        scene[self.hero].position = self.middle + Vec2::from_angle(self.frames as f32 * DT) * 100.0;
        scene.move_crowd(WALL, DT);
        self.game.step(DT).expect("a step");
    }
}

/// Three sizes of [`Chase`] take turns, ten frames at a time. Timed: the whole frame, from the fifth second on. The checksum
/// is the chasers' mean speed.
pub fn chasers(args: &Args, name: &str) -> GameResult {
    let mut crowds = Vec::new();
    for count in [args.n / 200, args.n / 20, args.n / 2] {
        let mut chase = Chase::new(count)?;
        (0..240).for_each(|_| chase.frame());
        crowds.push((count, chase, Samples::new(args.warmup)));
    }
    for _ in args.all_frames().step_by(10) {
        for (_, chase, samples) in &mut crowds {
            (0..10).for_each(|_| samples.time(|| chase.frame()));
        }
    }
    let mut first = None;
    for (count, mut chase, mut samples) in crowds {
        let each = samples.stats().1 / count as f64;
        let speeds =
            chase.game.context().scene.each::<Agent>().map(|(.., agent)| f64::from(agent.actual_velocity.length()));
        let extra = format!(r#","each_of_first":{:.2}"#, each / *first.get_or_insert(each));
        samples.report(ENGINE, name, count, speeds.sum::<f64>() / count as f64, &extra);
    }
    Ok(())
}

/// From corner to corner of 2,000 by 2,000 cells, beside A* of the crate `pathfinding` over a flat array. The checksum is
/// the cost, or -1 for no way. A wall is set before each search, so that nothing is known from the last.
pub fn paths(_: &Args, _: &str) -> GameResult {
    const SIDE: i32 = 2000;
    type Layout = fn(IVec2) -> bool;
    let layouts: [(&str, Layout); 3] = [
        ("path-open", |_| false),
        ("path-rooms", is_wall_of_room),
        ("path-no-way", |cell| is_wall_of_room(cell) || cell.x == SIDE / 2),
    ];
    for (name, is_wall) in layouts {
        let (layer, mut scene) = (walled(SIDE, is_wall)?, Scene::new(Vec2::ONE));
        let (from, to) = (ivec2(3, 5), ivec2(SIDE - 4, SIDE - 300 + 1));
        let ends = [from, to].map(|cell| layer.cell_center(cell));
        let open: Vec<_> = (0..SIDE * SIDE).map(|at| layer.get((at % SIDE, at / SIDE)).is_none()).collect();
        let walls = scene.add(layer.with(NavGrid::tiles()));
        let is_open = |cell: IVec2| open[(cell.y * SIDE + cell.x) as usize];
        let successors = |&cell: &IVec2| {
            let steps = (0..9).filter(|&at| at != 4).map(|at| ivec2(at % 3, at / 3) - 1);
            let steps = steps
                .filter(move |&step| [step, step.with_x(0), step.with_y(0)].iter().all(|&step| is_open(cell + step)));
            steps.map(move |step| (cell + step, if step.length_squared() == 1 { 70 } else { 99 }))
        };
        let estimate = |cell: &IVec2| 70 * (to - cell).abs().max_element() + 29 * (to - cell).abs().min_element();
        let (mut ours, mut theirs, mut costs) = (Samples::new(1), Samples::new(1), [0.0; 2]);
        for round in 0..6 {
            scene
                .part_mut::<TileLayer>(walls)
                .ok_or("no layer")?
                .set((5, SIDE - 5), (round % 2 == 0).then_some(Tile::new(1)))?;
            ours.time(|| costs[0] = scene.find_path(walls, ends[0], ends[1]).map_or(-1.0, |path| path.cost().into()));
            let search = || pathfinding::prelude::astar(&from, successors, estimate, |&cell| cell == to);
            theirs.time(|| costs[1] = search().map_or(-1.0, |(_, cost)| f64::from(cost) / 70.0));
        }
        let extra = format!(r#","of_pathfinding":{:.4}"#, ours.stats().1 / theirs.stats().1);
        ours.report(ENGINE, name, open.len(), costs[0], &extra);
        theirs.report("pathfinding", name, open.len(), costs[1], "");
    }
    Ok(())
}
