//! Finding the way: paths and flow fields.

use multiplane::glam::{IVec2, ivec2};
use multiplane::prelude::*;
use multiplane::{FlowField, NavGrid, Random, Tile};

use crate::drawn_colliders::{add_map, solid_layer};
use crate::support::*;

/// Costs in tenths, by row, where 0 is blocked.
struct Board {
    costs: Vec<Vec<u32>>,
    diagonals: bool,
}

impl Board {
    fn cost(&self, cell: IVec2) -> u32 {
        self.costs.get(cell.y as usize).and_then(|row| row.get(cell.x as usize)).copied().unwrap_or(0)
    }

    fn step_cost(&self, from: IVec2, to: IVec2) -> Option<f64> {
        let is_open = [to, ivec2(from.x, to.y), ivec2(to.x, from.y)].iter().all(|&cell| self.cost(cell) > 0);
        let is_step = (1..=1 + i32::from(self.diagonals)).contains(&from.distance_squared(to));
        (is_open && is_step).then(|| f64::from(self.cost(to)) / 10.0 * (to - from).as_dvec2().length())
    }

    fn dijkstra(&self, from: IVec2, to: IVec2) -> Option<f32> {
        let successors = |&cell: &IVec2| {
            let around = (0..9).map(move |at| cell + ivec2(at % 3, at / 3) - 1);
            around.filter_map(move |next| Some((next, (self.step_cost(cell, next)? * 1e6) as u64)))
        };
        pathfinding::prelude::dijkstra(&from, successors, |&cell| cell == to).map(|(_, cost)| cost as f32 / 1e6)
    }

    fn center(&self, cell: IVec2) -> Vec2 {
        vec2(cell.x as f32 + 0.5, self.costs.len() as f32 - cell.y as f32 - 0.5) * 10.0
    }

    fn cell_at(&self, point: Vec2) -> IVec2 {
        ivec2((point.x / 10.0).floor() as i32, self.costs.len() as i32 - 1 - (point.y / 10.0).floor() as i32)
    }
}

#[test]
fn paths_and_flows_match_plain_dijkstra_as_the_grid_changes() {
    let (mut found, mut missing) = (0, 0);
    for seed in seeds(60) {
        let (mut scene, mut random) = (Scene::new(Vec2::ONE), Random::new(seed));
        let size = ivec2(random.int(1..40), random.int(2..40));
        let mut board = Board { costs: vec![vec![10; size.x as usize]; size.y as usize], diagonals: seed % 2 == 0 };
        let grid =
            scene.add(NavGrid::new(size.as_uvec2(), (10.0, 10.0)).unwrap().diagonals(board.diagonals).radius(2.0));
        let goal = scene.add(FlowField::new(grid));
        let any_cell = |random: &mut Random| ivec2(random.int(0..size.x), random.int(0..size.y));
        for _ in 0..25 {
            for _ in 0..size.element_product() / 20 {
                let cost =
                    *random.choose(if seed % 3 == 0 { &[0, 10][..] } else { &[0, 0, 0, 5, 10, 10, 37] }).unwrap();
                let cell = any_cell(&mut random);
                board.costs[cell.y as usize][cell.x as usize] = cost;
                scene
                    .part_mut::<NavGrid>(grid)
                    .unwrap()
                    .set_cost(cell, (cost > 0).then_some(cost as f32 / 10.0))
                    .unwrap();
            }
            let to = any_cell(&mut random);
            scene[goal].position = board.center(to);
            for from in [(); 4].map(|()| any_cell(&mut random)).into_iter().filter(|&from| board.cost(from) > 0) {
                let mut nudge = || random.direction() * 2.9;
                let (path, expected) = (
                    scene.find_path(grid, board.center(from) + nudge(), board.center(to) + nudge()),
                    board.dijkstra(from, to),
                );
                let flow = scene.flow(goal, board.center(from));
                assert_eq!(path.is_some(), expected.is_some(), "seed {seed}");
                assert!(board.cost(to) == 0 || flow.is_some() == expected.is_some(), "seed {seed}");
                missing += usize::from(path.is_none());
                let (Some(path), Some(expected), Some(flow)) = (path, expected, flow) else { continue };
                found += 1;
                let walked: f64 = path.cells().windows(2).map(|two| board.step_cost(two[0], two[1]).unwrap()).sum();
                assert_eq!((path.cells()[0], *path.cells().last().unwrap()), (from, to));
                for cost in [path.cost(), flow.cost, walked as f32] {
                    assert!((cost - expected).abs() <= 1e-4 * expected, "seed {seed}: {cost} and {expected}");
                }

                let points: Vec<_> = path.route().points().collect();
                for point in
                    points.windows(2).flat_map(|two| (0..=200).map(|step| two[0].lerp(two[1], step as f32 / 200.0)))
                {
                    let is_clear = [(1.9, 0.0), (-1.9, 0.0), (0.0, 1.9), (0.0, -1.9)]
                        .map(|way| board.cost(board.cell_at(point + Vec2::from(way))) > 0);
                    assert_eq!(is_clear, [true; 4], "seed {seed}: {point}");
                }
                let mut walker = board.center(from);
                for _ in 0..(expected * 45.0) as u32 + 10 {
                    walker += scene.flow(goal, walker).unwrap().direction * 0.5;
                    assert!(board.cost(board.cell_at(walker)) > 0, "seed {seed}");
                }
                assert_near(walker, board.center(to), 0.5);
            }
        }
    }
    assert!(found > 1000 && missing > 1000, "{found} {missing}");
}

#[test]
fn a_smooth_route_is_straight_in_the_open_and_an_action_follows_it_in_the_world() {
    let mut game = game();
    let walls = game.scene().add(tiles(&["........", "...#....", "...#....", "...#...."]).at((100.0, 0.0)).scale(2.0));
    let path = game.scene().find_path(walls, (230.0, 3.0), (350.0, 120.0)).unwrap();
    assert_eq!(path.route().points().collect::<Vec<_>>(), [vec2(230.0, 3.0), vec2(350.0, 120.0)]);

    let path = game.scene().find_path(walls, (105.0, 5.0), (350.0, 5.0)).unwrap();
    assert_eq!(path.route().points().count(), 4);
    let orc = game.scene().add(Node::new().running(FollowTo::new(1.0, path.route())));
    game.scene().insert_part(walls, Collider::tiles());
    for _ in 0..100 {
        game.step(0.01).unwrap();
        let at = game.scene()[orc].position;
        assert!(game.scene().colliders_at(at, Group::ALL).is_empty());
    }
    assert_near(game.scene()[orc].position, (350.0, 5.0), 0.01);

    game.scene().change(walls, |grid: &mut NavGrid| (grid.smooth, grid.diagonals) = (false, false));
    let path = game.scene().find_path(walls, (105.0, 5.0), (350.0, 5.0)).unwrap();
    assert_eq!((path.cost(), path.cells().len(), path.route().points().count()), (13.0, 14, 14));
}

#[test]
fn paths_and_flows_follow_tiles_that_are_set_replaced_or_overruled() {
    let mut scene = Scene::new(Vec2::ONE);
    let walls = scene.add(tiles(&[".#.", ".#.", "..."]));
    let goal = scene.add(FlowField::new(walls).at((40.0, 40.0)));
    let cost = |scene: &mut Scene| {
        let cost = scene.find_path(walls, (8.0, 40.0), (40.0, 40.0)).map(|path| path.cost());
        assert_eq!(scene.flow(goal, (8.0, 40.0)).map(|flow| flow.cost), cost);
        cost
    };
    let set = |scene: &mut Scene, cell: (i32, i32), tile| {
        scene.part_mut::<TileLayer>(walls).unwrap().set(cell, tile).unwrap()
    };
    assert_eq!(cost(&mut scene), Some(6.0));
    let earlier = scene.part::<TileLayer>(walls).unwrap().clone();
    set(&mut scene, (1, 2), Some(Tile::new(1)));
    assert_eq!(cost(&mut scene), None);
    (0..5000).for_each(|_| set(&mut scene, (1, 0), None));
    assert_eq!(cost(&mut scene), Some(2.0));
    scene.insert_part(walls, earlier);
    assert_eq!(cost(&mut scene), Some(6.0));
    // The grid grows with the layer.
    set(&mut scene, (9, -1), Some(Tile::new(1)));
    assert_eq!(cost(&mut scene), Some(4.0));
    scene.part_mut::<NavGrid>(walls).unwrap().set_cost((1, 0), Some(1.5)).unwrap();
    assert_eq!(cost(&mut scene), Some(2.5));
    scene.part_mut::<NavGrid>(walls).unwrap().reset_cost((1, 0));
    assert_eq!(cost(&mut scene), Some(4.0));
    scene.change(goal, |field: &mut FlowField| field.range = 3.9);
    assert_eq!(scene.flow(goal, (8.0, 40.0)), None);
}

#[test]
fn the_costs_of_tiles_count_on_the_layer_and_on_its_ground_and_a_route_does_not_cut_across_them() {
    let (mut game, mud) = solid_layer("", &[&[0, 8, 0], &[0, 8, 0], &[4, 0, 3]]);
    let path = game.scene().find_path(mud, (8.0, 40.0), (40.0, 40.0)).unwrap();
    assert_eq!(path.cost(), 6.0);

    let mut game = crate::support::game();
    add_map(&mut game, "", &[&[1, 8, 1], &[1, 1, 1]], "");
    let scene = game.scene();
    let ground = scene.find("ground").unwrap();
    let walls = scene.add(tiles(&["...", "..."]).with(NavGrid::tiles().ground(ground)));
    let path = scene.find_path(walls, (8.0, 24.0), (40.0, 24.0)).unwrap();
    assert_eq!(path.route().points().collect::<Vec<_>>(), [vec2(8.0, 24.0), vec2(24.0, 8.0), vec2(40.0, 24.0)]);
    scene.part_mut::<TileLayer>(ground).unwrap().set((1, 1), Some(Tile::new(5))).unwrap();
    assert_eq!(scene.find_path(walls, (8.0, 24.0), (40.0, 24.0)).unwrap().cost(), 6.0);
}

#[test]
fn on_every_kind_of_grid_a_step_goes_to_a_cell_that_shares_a_side() {
    let grids = [
        r#"orientation="isometric" tilewidth="32" tileheight="16""#.to_owned(),
        r#"orientation="oblique" skewx="6" skewy="-2" tilewidth="16" tileheight="16""#.to_owned(),
    ];
    let staggers = ["x", "y"].into_iter().flat_map(|axis| {
        ["odd", "even"]
            .map(|index| format!(r#"staggeraxis="{axis}" staggerindex="{index}" tilewidth="16" tileheight="16""#))
    });
    let staggered = staggers.flat_map(|rest| {
        [r#"orientation="staggered""#, r#"orientation="hexagonal" hexsidelength="8""#]
            .map(|kind| format!("{kind} {rest}"))
    });
    for grid in grids.into_iter().chain(staggered) {
        let mut random = Random::new(3);
        let rows: Vec<Vec<u32>> = (0..12).map(|_| (0..11).map(|_| random.chance(0.3).into()).collect()).collect();
        let (mut game, walls) = solid_layer(&grid, &rows.iter().map(|row| &row[..]).collect::<Vec<_>>());
        let (scene, mut found) = (game.scene(), 0);
        scene.insert_part(walls, NavGrid::tiles().diagonals(false));
        let layer = scene.part::<TileLayer>(walls).unwrap().clone();
        let is_open = |cell: IVec2| rows.get(cell.y as usize).and_then(|row| row.get(cell.x as usize)) == Some(&0);
        let shares_a_side = |a: IVec2, b: IVec2| {
            let middle = layer.cell_center(a).midpoint(layer.cell_center(b));
            (0..8).all(|at| [a, b].contains(&layer.cell_at(middle + Vec2::from_angle(at as f32 * 0.785 + 0.1))))
        };
        let neighbours = |&cell: &IVec2| {
            let near = (0..25).map(move |at| cell + ivec2(at % 5, at / 5) - 2);
            near.filter(move |&other| other != cell && is_open(other) && shares_a_side(cell, other))
        };
        for _ in 0..200 {
            let [from, to] = [(); 2].map(|()| ivec2(random.int(0..11), random.int(0..12)));
            if is_open(from) {
                let path = scene.find_path(walls, layer.cell_center(from), layer.cell_center(to));
                let expected = pathfinding::prelude::bfs(&from, neighbours, |&cell| cell == to);
                assert_eq!(
                    path.as_ref().map(|path| path.cells().len()),
                    expected.map(|cells| cells.len()),
                    "{grid}: {from} {to}"
                );
                let points: Vec<_> = path.iter().flat_map(|path| path.route().points().collect::<Vec<_>>()).collect();
                assert!(points.windows(2).all(|two| scene.cast_ray(two[0], two[1], Group::ALL).is_none()), "{grid}");
                found += usize::from(path.is_some());
            }
        }
        assert!(found > 15, "{grid}: {found}");
    }
}

#[test]
fn cells_and_points_of_the_world_convert_on_grids_and_on_tiles() -> GameResult {
    let mut scene = Scene::new((320.0, 480.0));
    let grids: [NodeBuilder; 2] =
        [NavGrid::new((4, 3), (10.0, 10.0))?.into(), TileLayer::new([], (10.0, 10.0), (4, 3)).into()];
    for grid in grids {
        let grid = scene.add(grid.at((100.0, 200.0)).rotation(90.0).scale(2.0));
        let corner = scene.cell_center(grid, (0, 0)).unwrap();
        assert_near(corner, (150.0, 190.0), 1e-3);
        assert_eq!(scene.cell_at(grid, (105.0, 125.0)), Some(ivec2(3, 2)));
        assert_eq!(scene.cell_at(grid, (165.0, 205.0)), Some(ivec2(-1, -1)));
        let cells = scene.find_path(grid, corner, (105.0, 125.0)).unwrap().cells().to_vec();
        assert_eq!([cells[0], cells[cells.len() - 1]], [ivec2(0, 0), ivec2(3, 2)]);

        assert_eq!(scene.cell_at(grid, Vec2::NAN), None);
        scene.remove(grid);
        assert_eq!((scene.cell_at(grid, corner), scene.cell_center(grid, (0, 0))), (None, None));
    }
    assert_eq!(scene.cell_at(scene.root(), Vec2::ZERO), None);
    Ok(())
}

#[test]
fn no_way_is_an_answer_and_no_grid_is_an_error() {
    let mut game = game();
    let walls = game.scene().add(tiles(&["..#."]));
    for (from, to) in
        [((8.0, 8.0), (56.0, 8.0)), ((8.0, 8.0), (40.0, 8.0)), ((-5.0, 8.0), (8.0, 8.0)), ((8.0, 8.0), (f32::NAN, 8.0))]
    {
        assert!(game.scene().find_path(walls, from, to).is_none());
    }
    assert_eq!(game.scene().find_path(walls, (35.0, 8.0), (8.0, 8.0)).unwrap().cells(), [ivec2(1, 0), ivec2(0, 0)]);
    assert_eq!(game.scene().find_path(walls, (8.0, 8.0), (8.0, 8.0)).unwrap().route().length(), 0.0);
    game.step(0.1).unwrap();

    let root = game.scene().root();
    assert!(game.scene().find_path(root, Vec2::ZERO, Vec2::ONE).is_none());
    assert!(game.failure().contains("neither a TileLayer nor a NavGrid"));
    game.scene().part_mut::<TileLayer>(walls).unwrap().set((900_000, 900_000), Some(Tile::new(1))).unwrap();
    assert!(game.scene().find_path(walls, (8.0, 8.0), (24.0, 8.0)).is_none());
    assert!(game.failure().contains("900001 by 900001 cells are too many"));

    for (count, side) in [((0, 4), 1.0), ((5000, 5000), 1.0), ((u32::MAX, 1), 1.0), ((4, 4), 0.0), ((4, 4), f32::NAN)] {
        assert!(NavGrid::new(count, Vec2::splat(side)).is_err());
    }
    let mut grid = NavGrid::new((2, 2), Vec2::ONE).unwrap();
    assert_eq!(
        grid.set_cost((0, 0), Some(f32::NAN)).unwrap_err().to_string(),
        "cell (0, 0): its cost is NaN, but must be from 0.1 to 1000"
    );
    assert!(grid.set_cost((2, 0), None).is_err());
}
