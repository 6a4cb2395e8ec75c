//! Polygons, bodies, joints, movers, paths and crowds.

use multiplane::glam::ivec2;
use multiplane::*;

use super::{app, assert_near, dot, note, notes, stage};

const WALL: Group = Group::new(0);

fn ground() -> NodeBuilder {
    Collider::rect((2000.0, 20.0)).group(WALL).hits(Group::ALL).at((0.0, -10.0))
}

#[test]
fn polygons_and_tiles_are_found_by_queries() -> GameResult {
    let mut scene = Scene::new((400.0, 300.0));
    let ramp = scene.add(Collider::polygon().group(WALL).with(Polygon::new([(0.0, 0.0), (100.0, 0.0), (100.0, 100.0)])?));
    scene.add(Collider::polygon().sensor(true).one_way(true).with(Polygon::line([(0.0, 500.0), (9.0, 500.0)])?));
    let mut layer = TileLayer::new([dot()], (10.0, 10.0), (2, 2)).solid_by_default(true);
    layer.set((0, 1), Some(Tile::new(1)))?;
    let tiles = scene.add(layer.with(Collider::tiles().group(WALL)).at((200.0, 0.0)));

    let hit = scene.cast_shape(Hitbox::Circle(5.0), (205.0, 90.0), (205.0, 0.0), 0.0, WALL).unwrap();
    assert!(hit.node == tiles && (hit.distance - 75.0).abs() < 0.05);
    assert_eq!(scene.overlapping(Hitbox::Circle(5.0), (50.0, 55.0), 0.0, WALL), [ramp]);
    let ball = scene.add(Collider::circle(5.0).at((50.0, -3.0)));
    assert!((scene.contact_between(ramp, ball).unwrap().depth - 2.0).abs() < 1e-3);
    Ok(())
}

struct Yard;

impl Screen for Yard {
    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        note(cx, contact.impulse > 100.0);
        Ok(())
    }
}

#[test]
fn a_body_falls_lands_and_sleeps() -> GameResult {
    let mut game = app().headless(|_| Ok(Yard))?;
    let scene = &mut game.context().scene;
    assert_eq!((scene.physics.gravity, scene.physics.meter), (vec2(0.0, -1000.0), 50.0));
    let ground = scene.add(ground().with(Body::fixed()).with(Surface::new().friction(1.0).bounce(0.0).speed(0.0)));
    let body = Body::dynamic().mass(2.0).upright(true).bullet(false).damping(0.0).spin_damping(0.0).gravity_scale(1.0);
    let crate_ = scene.add(Collider::rect((20.0, 20.0)).with(body).at((0.0, 200.0)));
    game.step_frames(30)?;
    assert_near(game.context().scene.part::<Body>(crate_).unwrap().velocity, (0.0, -500.0), 20.0);
    game.step_frames(150)?;
    assert_eq!(notes(&mut game), "true");

    let scene = &mut game.context().scene;
    assert_near(scene[crate_].position, (0.0, 10.0), 0.5);
    assert!(scene.part::<Body>(crate_).unwrap().is_asleep() && scene.contacts(crate_).count() == 1);
    scene.remove(ground);
    scene.physics.gravity = Vec2::ZERO;
    scene.change(crate_, |body: &mut Body| body.push((120.0, 0.0)));
    game.step_frames(60)?;
    assert_near(game.context().scene[crate_].position, (60.0, 10.0), 2.0);
    Ok(())
}

#[test]
fn joints_hold_turn_and_break() -> GameResult {
    let mut game = stage();
    let scene = &mut game.context().scene;
    let world = scene.root();
    let [wheel, hung, welded, weak, dragged, sprung, slid, rolled] = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|number| scene.add(Collider::circle(10.0).with(Body::dynamic()).at((number as f32 * 100.0, 0.0))));
    scene.add(Joint::hinge(world, wheel).motor(90.0, 1e7));
    scene.add(Joint::rope(world, hung).length(80.0).at((100.0, 50.0)));
    scene.add(Joint::weld(world, welded).at((200.0, 0.0)));
    let thread = scene.add(Joint::weld(world, weak).breaks_at(10.0).at((300.0, 0.0)));
    scene.add(Joint::drag(dragged).hertz(20.0).damping_ratio(1.0).at((400.0, 0.0)));
    scene.add(Joint::spring(world, sprung).hertz(20.0).damping_ratio(1.0).at((500.0, 50.0)));
    scene.add(Joint::slider(world, slid).limits(-5.0, 30.0).rotation(90.0).at((600.0, 0.0)));
    scene.add(Joint::wheel(world, rolled).at((700.0, 0.0)));
    game.step_frames(120)?;

    let scene = &game.context().scene;
    assert!((scene[wheel].rotation - 180.0).abs() < 5.0 && scene.get(thread).is_none() && scene[weak].position.y < -1000.0);
    for (node, fall) in [(hung, 30.0), (welded, 0.0), (dragged, 0.0), (sprung, 0.0), (slid, 30.0), (rolled, 0.0)] {
        assert!((scene[node].position.y + fall).abs() < 1.0, "{node:?} is at {}", scene[node].position);
    }
    Ok(())
}

#[test]
fn a_mover_climbs_a_step_and_stops_at_a_wall() {
    let mut scene = Scene::new((400.0, 300.0));
    scene.add(ground());
    let step = scene.add(Collider::rect((100.0, 6.0)).group(WALL).at((100.0, 3.0)));
    scene.add(Collider::rect((20.0, 200.0)).group(WALL).at((130.0, 100.0)));
    let hero = scene.add(Mover::new((20.0, 20.0)).step_height(8.0).max_slope(46.0).top_down(false).at((0.0, 15.0)));
    for _ in 0..120 {
        scene.change(hero, |mover: &mut Mover| mover.velocity = vec2(100.0, -50.0));
        scene.move_among(hero, WALL, 1.0 / 60.0);
    }
    let mover: Mover = *scene.part(hero).unwrap();
    assert!(mover.on_floor && mover.on_wall && !mover.crushed && mover.floor == Some(step));
    assert_near(mover.floor_normal + mover.floor_velocity, (0.0, 1.0), 1e-3);
    assert_near(scene[hero].position, (110.0, 6.0), 0.1);
}

#[test]
fn a_way_is_found_round_a_wall_and_a_crowd_takes_it() -> GameResult {
    let mut grid = NavGrid::new((3, 3), (20.0, 20.0))?.diagonals(false).smooth(false).radius(0.0);
    grid.set_cost((1, 1), None)?;
    grid.set_cost((1, 2), Some(5.0))?;
    let mut game = stage();
    let scene = &mut game.context().scene;
    let grid = scene.add(grid);
    let path: NavPath = scene.find_path(grid, (10.0, 30.0), (50.0, 30.0)).unwrap();
    assert_eq!((path.cost(), path.cells()[2], path.route().length()), (4.0, ivec2(1, 0), 80.0));
    assert_eq!((scene.cell_at(grid, (30.0, 50.0)), scene.cell_center(grid, (1, 0))), (Some(ivec2(1, 0)), Some(vec2(30.0, 50.0))));

    let goal = scene.add(FlowField::new(grid).range(1000.0).at((50.0, 30.0)));
    let flow: Flow = scene.flow(goal, (10.0, 30.0)).unwrap();
    assert!(flow.cost == 4.0 && flow.direction.y > 0.7);
    let chaser = scene.add(Agent::new(4.0).chase(goal, 60.0).mass(2.0).at((10.0, 30.0)));
    (0..20).for_each(|_| scene.move_crowd(WALL, 1.0 / 60.0));
    assert!((scene.part::<Agent>(chaser).unwrap().actual_velocity.length() - 60.0).abs() < 1.0);
    (0..120).for_each(|_| scene.move_crowd(WALL, 1.0 / 60.0));
    assert_near(scene[chaser].position, (50.0, 30.0), 5.0);
    Ok(())
}
