//! Nodes, parts, what they show, and colliders.

use multiplane::glam::{Affine2, IVec2};
use multiplane::prelude::*;
use multiplane::{Font, Hit, Orbit, Space, Tile, Wipe, YSort};

use super::{assert_near, dot, stage};

struct Health(u32);

impl Part for Health {}

fn bee(health: u32) -> NodeBuilder {
    Sprite::new(dot()).blend(Blend::Additive).filter(Filter::Nearest).with(Health(health))
}

#[test]
fn a_tree_is_built_and_changed() -> GameResult {
    let mut scene = Scene::new((200.0, 100.0));
    let look = Node::new().anchor((0.0, 1.0)).color(Color::hex(0xffc933).with_alpha(0.5)).opacity(0.5).visible(true);
    let hive = scene.add(look.at((10.0, 0.0)).rotation(90.0).scale(2.0).children([bee(1), bee(2).z(-1).name("queen")]));
    let queen = scene.find_in(hive, "queen").unwrap();
    assert_eq!((scene.children(hive).next(), scene.z(queen), scene.name(queen)), (Some(queen), -1, Some("queen")));
    scene[queen].position.x = 3.0;
    let world: Affine2 = scene.world_transform(queen);
    assert_near(world.translation, (10.0, -6.0));
    assert_near(scene.to_local(hive, scene.to_world(queen, (0.0, 0.0))), (3.0, 0.0));
    assert_near(scene[hive].forward(), (0.0, -1.0));
    assert!(matches!(scene.reparent(hive, queen), Err(multiplane::Error::Cycle)));
    scene.reparent(queen, scene.hud())?;
    scene.set_world_position(queen, (5.0, 5.0));
    scene[queen].look_at((5.0, 0.0));
    scene[queen].rotate_around((0.0, 5.0), 90.0);
    assert_near(scene.world_position(queen), (0.0, 0.0));

    scene.each_mut::<Health>().for_each(|(_, _, health)| health.0 -= 1);
    scene.retain::<Health>(|_, _, health| health.0 > 0);
    scene.change(queen, |health: &mut Health| health.0 += 1);
    scene.part_mut::<Health>(queen).unwrap().0 += 1;
    scene.node_and_part_mut::<Health>(queen).unwrap().1.0 += 1;
    assert_eq!((scene.ids::<Health>(), scene.part::<Health>(queen).unwrap().0), (vec![queen], 4));
    assert!(scene.insert_part(hive, YSort::new()).is_none() && scene.remove_part::<Health>(queen).is_some());
    assert!(scene.remove(queen) && scene.get(queen).is_none() && scene.each::<Health>().count() == 0);
    scene.clear();
    assert!(scene.is_empty());
    Ok(())
}

#[test]
fn planes_move_by_their_ratios() {
    let mut scene = Scene::new((200.0, 100.0));
    let planes = scene.add(Parallax::new().velocity((0.0, 0.0)).at((10.0, 0.0)));
    let hill = scene.add_child(planes, Sprite::solid((4.0, 4.0)).with(Plane::ratio(0.5, 1.0)));
    scene.add_child(planes, Plane::ratio(2.0, 2.0).repeat_x().period_y(50.0));
    scene.part_mut::<Parallax>(planes).unwrap().scroll_by((4.0, 0.0));
    assert_near(scene.world_position(hill), (7.0, 0.0));
    (scene.camera.zoom, scene.camera.position) = (2.0, Vec2::ZERO);
    assert_near(scene.camera.to_world(scene.camera.to_screen((1.0, 0.0)) + vec2(2.0, 0.0)), (2.0, 0.0));
}

#[test]
fn visuals_have_sizes_and_are_picked() -> GameResult {
    let mut game = stage();
    let scene = &mut game.context().scene;
    let visuals: [NodeBuilder; 5] = [
        Sprite::solid((8.0, 6.0)).into(),
        Shape::rounded_rect((8.0, 6.0), 1.0).fill(Color::RED).stroke(0.0, Color::BLACK).into(),
        Shape::polygon([(-4.0, -3.0), (4.0, -3.0), (0.0, 3.0)]).into(),
        Panel::new(Sprite::new(dot()), 0.5, (8.0, 6.0)).into(),
        Progress::new(Sprite::solid((8.0, 6.0)), Wipe::Clockwise).value(1.0).into(),
    ];
    for visual in visuals {
        let node = scene.add(visual.at((50.0, 50.0)).with(Clip::centered((4.0, 4.0))).with(Health(1)));
        assert_near(scene.bounds(node).size(), (8.0, 6.0));
        assert_eq!([scene.pick((51.0, 49.0)), scene.pick_with::<Health>((53.0, 49.0))], [Some(node), None]);
    }
    let text = Label::new("a").font(Font::default()).font_size(20.0).wrap(90.0).align(Align::Center);
    let label = scene.add(text.fill(Color::WHITE).outline(1.0, Color::BLACK).shadow((1.0, -1.0), Color::BLACK));
    scene.set_text(label, 120);
    assert!(scene.part::<Label>(label).is_some_and(|label| label.text == "120" && label.size().y >= 20.0));
    let sparks = Emitter::burst(7).life(1.0..2.0).speed(5.0).start_color(Color::RED..Color::BLUE).end_size(0.0);
    let sparks = scene.add(sparks.space(Space::Local).orbit(Orbit::new(1.0, 9.0, 90.0)).seed(1));
    game.step(0.1)?;
    assert_eq!(game.context().scene.part::<Emitter>(sparks).unwrap().count(), 7);
    Ok(())
}

const BEE: Group = Group::new(0);
const WALL: Group = Group::new(1);

#[derive(Default)]
struct Hits(Vec<(bool, Vec2)>);

impl Screen for Hits {
    fn contact(&mut self, _: &mut Context, contact: &Contact) -> GameResult {
        let (bee, _) = contact.between(BEE, WALL).ok_or("who else?")?;
        self.0.push((true, contact.normal_towards(bee)));
        Ok(())
    }

    fn contact_ended(&mut self, _: &mut Context, contact: &Contact) -> GameResult {
        self.0.push((false, contact.point));
        Ok(())
    }
}

#[test]
fn colliders_are_swept_and_queried() -> GameResult {
    let mut game = App::new("Compat").headless(|_| Ok(Hits::default()))?;
    let scene = &mut game.context().scene;
    let wall = scene.add(Collider::rect((2.0, 50.0)).group(WALL).swept(false).at((50.0, 0.0)));
    scene.add(Collider::capsule((0.0, 0.0), (9.0, 0.0), 1.0).enabled(false));
    let bee = scene.add(Collider::circle(1.0).group(BEE).hits(WALL | BEE));
    let hit: Hit = scene.cast_ray((0.0, 0.0), (99.0, 0.0), WALL).unwrap();
    assert_eq!((hit.node, hit.distance.round()), (wall, 49.0));
    assert_eq!(scene.cast_shape(Hitbox::Circle(2.0), (0.0, 0.0), (99.0, 0.0), 0.0, !BEE).unwrap().node, wall);
    assert_eq!(scene.overlapping(Hitbox::Rect(Vec2::ONE), (50.0, 0.0), 0.0, Group::ALL), [wall]);
    assert_eq!((scene.colliders_at((0.0, 0.0), Group::ALL), scene.nearest((0.0, 9.0), WALL).unwrap().node), (vec![bee], wall));
    game.step(0.1)?;
    game.context().scene[bee].position.x = 100.0;
    game.step(0.1)?;
    game.context().scene.teleport(bee, (0.0, 0.0));
    game.step(0.1)?;
    let [(true, normal), (false, _)] = game.screen::<Hits>().unwrap().0[..] else { panic!("it went through once") };
    assert_near(normal, (-1.0, 0.0));
    assert_eq!(game.context().scene.touching(bee).count(), 0);
    Ok(())
}

#[test]
fn a_mover_lands_on_tiles() -> GameResult {
    let mut layer = TileLayer::new([dot()], (10.0, 10.0), (3, 3));
    let cell: IVec2 = layer.cell_at((15.0, 5.0));
    layer.set(cell, Some(Tile::new(1).flip_x(true)))?;
    assert_eq!((layer.cell_center(cell), layer.get(cell).unwrap().id, layer.tiles().count()), (vec2(15.0, 5.0), 1, 1));
    let mut scene = Scene::new((30.0, 30.0));
    let layer = scene.add(layer);
    let cub = scene.add(Mover::new((4.0, 4.0)).velocity((0.0, -50.0)).at((15.0, 25.0)));
    assert!(scene.move_and_slide(cub, layer, 1.0).unwrap().on_floor);
    assert_eq!(scene[cub].position.round(), vec2(15.0, 10.0));
    Ok(())
}
