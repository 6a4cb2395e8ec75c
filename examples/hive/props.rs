//! The comb, and the things that stand in it.

use multiplane::*;

use super::hud::{MAP, marker};
use super::satchel::Item;
use super::{BEE, CRATE, HONEY, ITEM, QUEEN, WALL, bee, sound};

/// The map is drawn at two pixels to a point.
const MAP_SCALE: f32 = 0.5;

pub struct Cave {
    pub floor: NodeId,
    pub walls: NodeId,
    pub bounds: Rect,
    /// The map's objects, with their positions in the world.
    pub things: Vec<MapObject>,
}

/// Adds the level with its light, and all that no rule changes.
pub fn cave(cx: &mut Context) -> GameResult<Cave> {
    let map = cx.assets.map("comb/level.tmx")?;
    let scene = &mut cx.scene;
    scene.background = map.background().unwrap_or_default();
    scene.physics.gravity = Vec2::ZERO;
    scene.insert_part(scene.root(), Lighting::ambient(Color::hex(0x221e3c)));
    scene.add(NodeBuilder::from(&map).scale(MAP_SCALE));
    let floor = scene.find("floor").ok_or("the map has no floor")?;
    let walls = scene.find("walls").ok_or("the map has no walls")?;
    scene[floor].color = Color::hex(0xb8b0b8);
    scene.insert_part(floor, Layers::new(0) | MAP);
    scene.insert_part(walls, Collider::tiles().group(WALL));
    scene.insert_part(walls, Body::fixed());
    scene.insert_part(walls, NavGrid::tiles().ground(floor));

    let mut things: Vec<_> = map.objects().cloned().collect();
    for thing in &mut things {
        thing.position *= MAP_SCALE;
        let prop = match &*thing.class {
            "torch" => torch(cx)?,
            "crate" => wooden_crate(cx)?.rotation(cx.random.range(-20.0..20.0)),
            "queen" => {
                let solid = Collider::circle(26.0).group(QUEEN).hits(BEE).with(Body::fixed());
                solid.child(queen(cx)?).child(marker(45.0, HONEY)).z(4)
            }
            _ => continue,
        };
        cx.scene.add(prop.at(thing.position));
    }
    Ok(Cave { floor, walls, bounds: Rect::centered(map.size() * MAP_SCALE / 2.0, map.size() * MAP_SCALE), things })
}

fn torch(cx: &mut Context) -> GameResult<NodeBuilder> {
    let fire = Color::hex(0xff8838);
    let beat = cx.random.range(0.09..0.16);
    let flicker = FadeTo::new(beat, 0.84).then(FadeTo::new(0.6 * beat, 1.0)).forever();
    let light = Light::point(270.0).intensity(1.0).height(55.0).shadows(WALL | CRATE).softness(5.0).color(fire);
    let flame = Emitter::stream(50.0).life(0.3..0.7).speed(4.0..26.0).start_size(20.0).end_size(2.0);
    let flame = flame.start_color(fire).end_color(fire.with_alpha(0.0)).blend(Blend::Additive);
    let crackle = PlaySound::from_node(sound(cx, "crackle")?.looping(true).range(260.0));
    let bowl = cx.assets.atlas("hive.json")?.sprite("torch")?;
    Ok(bowl.z(1).running(crackle).child(light.running(flicker)).child(flame))
}

fn wooden_crate(cx: &mut Context) -> GameResult<NodeBuilder> {
    let solid = Collider::rect((40.0, 40.0)).group(CRATE).hits(WALL | CRATE | BEE);
    let body = Body::dynamic().mass(1.5).damping(5.0).spin_damping(5.0);
    Ok(cx.assets.sprite("comb/crate.png")?.with(solid).with(body).z(3))
}

pub fn queen(cx: &mut Context) -> GameResult<NodeBuilder> {
    let crown = cx.assets.atlas("hive.json")?.sprite("crown")?.scale(0.75).at((0.0, 18.0));
    Ok(Node::new().child(bee::figure(cx)?.child(crown).scale(1.5)))
}

pub fn item(cx: &mut Context, item: Item) -> GameResult<NodeBuilder> {
    let bob = ScaleBy::new(0.6, 1.15).ease(Curve::SineInOut).ping_pong().forever();
    let picture = cx.assets.atlas("hive.json")?.sprite(item.name())?.with(Unlit).running(bob);
    let glow = Light::point(70.0).intensity(0.4).color(Color::hex(0xfff0b0));
    Ok(item.with(Collider::circle(16.0).group(ITEM).hits(BEE)).z(1).child(picture).child(glow))
}

/// Sparks that light up what is around them for a moment.
pub fn burst(count: u32, color: Color, place: Vec2) -> NodeBuilder {
    let reach = 4.0 * count as f32 + 50.0;
    let sparks = Emitter::burst(count).life(0.2..0.6).speed(20.0..reach).start_size(6.0..16.0).end_size(2.0);
    let flash = Light::point(reach).intensity(count.min(40) as f32 / 60.0).color(color).running(FadeOut::new(0.3));
    sparks.start_color(color).blend(Blend::Additive).at(place).z(7).child(flash)
}

pub fn damage_number(damage: i32, color: Color, place: Vec2) -> NodeBuilder {
    let rise = MoveBy::new(0.6, (0.0, 30.0)).ease(Curve::CubicOut).and(ScaleTo::new(0.12, 1.0));
    let number = super::text(damage.to_string(), 13.0 + damage.min(12) as f32 / 2.0).fill(color);
    number.with(Unlit).at(place).scale(0.4).z(9).running(rise.then(FadeOut::new(0.15)).then(RemoveSelf))
}
