//! Colliders from the shapes that are drawn in Tiled.

use multiplane::prelude::*;
use multiplane::{Headless, Surface};

use crate::made::*;
use crate::support::*;

pub const WALL: Group = Group::new(0);
const SQUARE: &str = r#"orientation="orthogonal" tilewidth="16" tileheight="16""#;

/// Tile 1 is plain, 2 a slope that rises to the right, 3 a one-way plank, 4 not solid, 5 solid, 6 ice, 7 a bow tie, and
/// 8 mud, which costs 5 to cross.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/>
<tile id="1"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
<tile id="2"><properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup></tile>
<tile id="3"><properties><property name="solid" type="bool" value="false"/></properties></tile>
<tile id="4"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="5"><properties><property name="friction" type="float" value="0"/></properties></tile>
<tile id="6"><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 16,16 16,0 0,16"/></object></objectgroup></tile>
<tile id="7"><properties><property name="cost" type="int" value="5"/></properties></tile>
</tileset>"#;

/// Adds a map with one layer, named "ground", and then more. Returns the map's node.
pub fn add_map(game: &mut Headless, grid: &str, rows: &[&[u32]], more: &str) -> NodeId {
    let cells: Vec<_> = rows.concat().iter().map(u32::to_string).collect();
    let size = format!(r#"width="{}" height="{}""#, rows[0].len(), rows.len());
    let layer = format!(r#"<layer name="ground" {size}><data encoding="csv">{}</data></layer>"#, cells.join(","));
    let text = format!("<map {} {size}>{TILESET}{layer}{more}</map>", if grid.is_empty() { SQUARE } else { grid });
    let files = vec![("level.tmx", text.into_bytes()), ("tiles.png", png(128, 16, |_, _| RED))];
    let map = game_with((8.0, 8.0), files).context().assets.map("level.tmx").unwrap();
    game.scene().add(map)
}

/// A game with one layer, whose tiles are all a collider.
pub fn solid_layer(grid: &str, rows: &[&[u32]]) -> (Headless, NodeId) {
    let mut game = game();
    add_map(&mut game, grid, rows, "");
    let ground = game.scene().find("ground").unwrap();
    game.scene().insert_part(ground, Collider::tiles().group(WALL));
    (game, ground)
}

fn is_solid(game: &mut Headless, point: (f32, f32)) -> bool {
    !game.scene().colliders_at(point, WALL).is_empty()
}

#[test]
fn the_shape_of_a_tile_is_flipped_as_its_picture_is() {
    // The slope's square corner, for each of flipped in x, in y and in the diagonal.
    let corners =
        [(14.0, 2.0), (14.0, 2.0), (14.0, 14.0), (14.0, 14.0), (2.0, 2.0), (2.0, 2.0), (2.0, 14.0), (2.0, 14.0)];
    for (flips, (x, y)) in (0..).zip(corners) {
        let (mut game, _) = solid_layer("", &[&[flips << 29 | 2]]);
        assert_eq!([(x, y), (16.0 - x, 16.0 - y)].map(|point| is_solid(&mut game, point)), [true, false], "{flips}");
    }
    // The plank is along the top, so the diagonal puts it on the left.
    for (flips, (x, y)) in [(0, (8.0, 14.0)), (1, (2.0, 8.0)), (5, (14.0, 8.0)), (2, (8.0, 2.0))] {
        let mut game = game();
        let object = format!(
            r#"<objectgroup><object id="1" gid="{}" x="32" y="16" width="16" height="16"/></objectgroup>"#,
            flips << 29 | 3u32
        );
        let map = add_map(&mut game, "", &[&[flips << 29 | 3]], &object);
        assert_eq!(game.scene().add_colliders(map, WALL).unwrap().len(), 2);
        for left in [0.0, 32.0] {
            assert_eq!(
                [(left + x, y), (left + 16.0 - x, 16.0 - y)].map(|point| is_solid(&mut game, point)),
                [true, false]
            );
        }
    }
}

#[test]
fn the_cells_of_every_kind_of_grid_are_solid_and_share_their_edges() {
    let grids = [
        r#"orientation="isometric" tilewidth="32" tileheight="16""#,
        r#"orientation="staggered" staggeraxis="y" staggerindex="odd" tilewidth="32" tileheight="16""#,
        r#"orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="8" tilewidth="16" tileheight="14""#,
        r#"orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="8" tilewidth="14" tileheight="16""#,
        r#"orientation="oblique" skewx="6" skewy="-2" tilewidth="16" tileheight="16""#,
    ];
    for grid in grids {
        let (mut game, ground) = solid_layer(grid, &[&[1, 0, 1, 1, 0], &[0, 1, 1, 0, 1], &[1, 1, 0, 1, 1]]);
        let (layer, mut random) = (game.scene().part::<TileLayer>(ground).unwrap().clone(), multiplane::Random::new(1));
        for _ in 0..2000 {
            let point = random.point(Rect::new((-20.0, -20.0), (180.0, 90.0)));
            assert_eq!(is_solid(&mut game, point.into()), layer.get(layer.cell_at(point)).is_some(), "{grid}: {point}");
        }
        let (mut game, _) = solid_layer(grid, &[&[1; 9][..]; 9]);
        let middle = game.scene().each::<TileLayer>().next().unwrap().2.cell_center((4, 4));
        assert!(game.scene().nearest(middle, WALL).unwrap().point.distance(middle) > 25.0, "{grid}");
    }
}

#[test]
fn a_mover_walks_over_slopes_of_tiles_without_a_catch() {
    const DOWN: u32 = 1 << 31 | 2;
    let rows: [&[u32]; 4] = [
        &[0, 0, 0, 0, 2, 1, DOWN, 0, 0, 0, 0],
        &[0, 0, 0, 2, 1, 1, 1, DOWN, 0, 0, 0],
        &[0, 4, 2, 1, 1, 1, 1, 1, DOWN, 0, 0],
        &[1; 11],
    ];
    for speed in [30.0, 60.0, 120.0, 133.0, 240.0] {
        let (mut game, _) = solid_layer("", &rows);
        let (scene, mut highest) = (game.scene(), 0f32);
        let hero = scene.add(Mover::new((8.0, 14.0)).at((8.0, 16.0)));
        while scene[hero].position.x < 160.0 {
            scene.change(hero, |mover: &mut Mover| mover.velocity = vec2(speed, mover.velocity.y - 16.0));
            let mover = scene.move_among(hero, WALL, 1.0 / 60.0).unwrap();
            assert!(mover.on_floor && !mover.on_wall, "{speed}: {}", scene[hero].position);
            highest = highest.max(scene[hero].position.y);
        }
        assert_eq!((highest, scene[hero].position.y), (64.0, 16.0));
    }
}

const OBJECTS: &str = r#"<objectgroup><properties><property name="bounce" type="float" value="0.5"/></properties>
<object id="1" name="box" x="100" y="0" width="20" height="10" rotation="90"/>
<object id="2" name="ball" x="200" y="0" width="20" height="20"><ellipse/></object>
<object id="3" name="egg" x="300" y="0" width="40" height="20"><ellipse/></object>
<object id="4" name="rail" x="400" y="0"><polyline points="0,0 20,20"/></object>
<object id="5" name="door" x="500" y="0" width="9" height="9"><properties><property name="sensor" type="bool" value="true"/></properties></object>
<object id="6" name="zone" x="600" y="0" width="9" height="9"><properties><property name="solid" type="bool" value="false"/></properties></object>
<object id="7" name="start" x="700" y="0"><point/></object>
<object id="8" name="bush" gid="1" x="800" y="16" width="16" height="16"/>
<object id="9" name="rock" gid="5" x="900" y="16" width="16" height="16"/>
</objectgroup>"#;

#[test]
fn one_call_makes_solid_what_the_artist_has_marked() {
    let mut game = game();
    let map = add_map(&mut game, "", &[&[1, 2, 4, 5, 7]], OBJECTS);
    let scene = game.scene();
    let added = scene.add_colliders(map, WALL).unwrap();
    let names: Vec<_> = added.iter().map(|&node| scene.name(node).unwrap()).collect();
    assert_eq!(names, ["ground", "box", "ball", "egg", "rail", "door", "rock"]);
    assert!(scene.part::<Collider>(added[5]).unwrap().sensor);
    assert_eq!(scene.part::<Surface>(added[1]), Some(&Surface::new().bounce(0.5)));
    assert_near(scene.cast_ray((410.0, 50.0), (410.0, -50.0), WALL).unwrap().point, (410.0, 6.0), 1e-3);
    // A tile's polygon that crosses itself is a line.
    assert_near(scene.cast_ray((68.0, 50.0), (68.0, -50.0), WALL).unwrap().point, (68.0, 12.0), 1e-3);
    assert!(scene.add_colliders(map, WALL).unwrap().is_empty());

    let inside = [(30.0, 2.0), (56.0, 8.0), (95.0, -2.0), (210.0, 15.5), (339.5, 6.0), (908.0, 8.0)];
    let outside = [(8.0, 8.0), (18.0, 14.0), (40.0, 8.0), (105.0, 10.0), (202.0, 14.0), (338.0, 12.0), (808.0, 8.0)];
    assert_eq!(inside.map(|point| is_solid(&mut game, point)), [true; 6]);
    assert_eq!(outside.map(|point| is_solid(&mut game, point)), [false; 7]);
}

#[test]
fn an_object_that_crosses_itself_is_named_and_nothing_is_added() {
    let mut game = game();
    let bow = r#"<objectgroup><object id="12" name="bow" x="0" y="0"><polygon points="0,0 8,8 8,0 0,8"/></object></objectgroup>"#;
    let map = add_map(&mut game, "", &[&[2]], bow);
    let error = game.scene().add_colliders(map, WALL).unwrap_err();
    assert_eq!(error.to_string(), r#"object 12 "bow": it crosses itself at (4, -4)"#);
    assert_eq!(game.scene().each::<Collider>().count(), 0);
}
