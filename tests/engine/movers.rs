use multiplane::prelude::*;
use multiplane::{Image, Tile};

use crate::support::*;

/// Ground whose top is at y = 32, with a block from x = 336 to 352, and a plank at y = 80 from x = 272 to 320.
fn level(at: (f32, f32)) -> (Scene, NodeId, NodeId) {
    let mut scene = Scene::new(Vec2::ONE);
    scene.add(game().context().assets.map("platformer/level.tmx").unwrap());
    let (ground, hero) = (scene.find("ground").unwrap(), scene.add(Mover::new((10.0, 14.0)).at(at)));
    (scene, hero, ground)
}

fn go((scene, hero, ground): &mut (Scene, NodeId, NodeId), velocity: (f32, f32)) -> (Vec2, [bool; 3]) {
    scene.change(*hero, |mover: &mut Mover| mover.velocity = velocity.into());
    let mover = scene.move_and_slide(*hero, *ground, 1.0).unwrap();
    (scene[*hero].position.round(), [mover.on_floor, mover.on_wall, mover.on_ceiling])
}

#[test]
fn a_box_slides_along_the_floor_past_flowers_and_stops_at_a_wall_at_any_speed() {
    let level = &mut level((20.0, 60.0));
    assert_eq!(go(level, (100.0, -100.0)), (vec2(120.0, 32.0), [true, false, false]));
    assert_eq!(go(level, (1e9, -1.0)), (vec2(331.0, 32.0), [true, true, false]));
    assert_eq!(level.0.part::<Mover>(level.1).unwrap().velocity, Vec2::ZERO);
    assert_eq!(go(level, (0.0, 0.0)).1, [true, false, false]);
    assert_eq!(go(level, (3.0, 10.0)), (vec2(331.0, 42.0), [false, true, false]));
}

#[test]
fn a_ceiling_stops_a_box_and_a_plank_only_catches_it() {
    assert_eq!(go(&mut level((20.0, -50.0)), (0.0, 500.0)), (vec2(20.0, -14.0), [false, false, true]));
    let level = &mut level((300.0, 32.0));
    assert_eq!(go(level, (0.0, 40.0)).0.y, 72.0);
    assert_eq!(go(level, (0.0, -5.0)).0.y, 67.0);
    assert_eq!(go(level, (0.0, 40.0)).0.y, 107.0);
    assert_eq!(go(level, (0.0, -1e6)), (vec2(300.0, 80.0), [true, false, false]));
    level.0.change(level.1, |mover: &mut Mover| mover.drops_through = true);
    assert_eq!(go(level, (0.0, -100.0)).0.y, 32.0);
}

#[test]
fn no_motion_ends_inside_a_solid_tile() {
    let (level, mut random) = (&mut level((700.0, 120.0)), multiplane::Random::new(2));
    for _ in 0..20_000 {
        let home = (vec2(700.0, 40.0) - level.0[level.1].position) * 0.1;
        go(level, (random.direction() * random.range(0.0..40.0) + home).into());
        let (tiles, at) = (level.0.part::<TileLayer>(level.2).unwrap(), level.0[level.1].position);
        for corner in [vec2(-4.95, 0.05), vec2(4.95, 0.05), vec2(-4.95, 13.95), vec2(4.95, 13.95)] {
            assert!(tiles.get(tiles.cell_at(at + corner)).is_none_or(|tile| tile.id > 8), "{at}");
        }
    }
}

/// A wall from x = 80 to 96.
fn wall() -> GameResult<TileLayer> {
    let mut wall = TileLayer::new([Image::from_rgba(1, 1, [255; 4])?], (16.0, 16.0), (10, 10));
    (0..10).try_for_each(|row| wall.set((5, row), Some(Tile::new(1))))?;
    Ok(wall)
}

#[test]
fn a_mover_that_overlaps_a_wall_goes_no_deeper() -> GameResult {
    for inside in [0.0, 0.01, 0.05, 0.5, 2.0] {
        let mut scene = Scene::new((320.0, 180.0));
        let wall = scene.add(wall()?);
        let hero = scene.add(Mover::new((8.0, 6.0)).at((76.0 + inside, 50.0)));
        for _ in 0..120 {
            scene.change(hero, |mover: &mut Mover| mover.velocity.x = 60.0);
            scene.move_and_slide(hero, wall, 1.0 / 60.0);
        }
        let x = scene[hero].position.x;
        assert!(x <= 76.01 + inside, "from {inside} inside, it reached x = {x}");
    }
    Ok(())
}

#[test]
fn a_mover_that_is_sunk_in_any_side_slides_along_it_and_can_leave() -> GameResult {
    // A square room from 16 to 144.
    let mut room = TileLayer::new([Image::from_rgba(1, 1, [255; 4])?], (16.0, 16.0), (10, 10));
    for cell in (0..10).flat_map(|along| [(along, 0), (along, 9), (0, along), (9, along)]) {
        room.set(cell, Some(Tile::new(1)))?;
    }
    for (out, depth) in
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(|out| [(out, 0.1), (out, 5.0)])
    {
        let mut scene = Scene::new(Vec2::ONE);
        let start = vec2(80.0, 76.0) + out * (60.0 + depth);
        let (walls, hero) = (scene.add(room.clone()), scene.add(Mover::new((8.0, 8.0)).at(start)));
        let level = &mut (scene, hero, walls);
        let (_, [on_floor, ..]) = go(level, (out * 500.0 + out.perp() * 40.0).into());
        assert_near(level.0[hero].position, start + out.perp() * 40.0, 0.02);
        assert_eq!(on_floor, out == Vec2::NEG_Y);
        go(level, (out * -20.0).into());
        go(level, (out * 500.0).into());
        assert_near(level.0[hero].position, start + out.perp() * 40.0 - out * depth, 0.02);
    }
    Ok(())
}

#[test]
fn a_box_put_a_hair_into_a_plank_stands_on_it() {
    assert_eq!(go(&mut level((300.0, 79.95)), (0.0, -20.0)), (vec2(300.0, 80.0), [true, false, false]));
}
