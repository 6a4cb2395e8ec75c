//! The mites and their nests.

use multiplane::*;

use super::game::{Foe, Hive};
use super::hud::marker;
use super::{CRATE, FOE, WALL, sound};

pub const VIOLET: Color = Color::hex(0xb060ff);
/// Around each nest, at the start.
const BROOD: u32 = 130;
const MOST_MITES: usize = 600;

pub struct Mite;
impl Part for Mite {}

pub struct Nest;
impl Part for Nest {}

pub fn hatch(cx: &mut Context, place: Vec2) -> GameResult {
    let walk = cx.assets.atlas("hive.json")?.animation_of(["mite_1", "mite_2"], cx.random.range(0.07..0.11))?;
    let agent = Agent::new(9.0).speed(cx.random.range(80.0..125.0));
    let mite = walk.sprite().running(Animate::new(&walk).forever()).rotation(cx.random.range(0.0..360.0));
    let mite = mite.with(Mite).with(Foe::new(9)).with(agent).with(Collider::circle(9.0).group(FOE).swept(false));
    cx.scene.add(mite.child(marker(14.0, VIOLET)).at(place).z(2));
    Ok(())
}

pub fn add_nest(cx: &mut Context, thing: &MapObject) -> GameResult {
    let throb = ScaleBy::new(0.7, 1.06).ease(Curve::SineInOut).ping_pong().forever();
    let eggs = cx.assets.sprite("comb/nest.png")?.running(throb);
    let glow = Light::point(330.0).intensity(0.9).height(90.0).shadows(WALL | CRATE).softness(6.0).color(VIOLET);
    let hum = PlaySound::from_node(sound(cx, "swarm")?.looping(true));
    let nest = Nest.with(Foe::new(260)).with(Collider::circle(36.0).group(FOE)).with(Body::fixed());
    let nest = nest.children([eggs, glow, marker(75.0, Color::hex(0xff60d0))]).name(&thing.name);
    let laying = Delay::new(0.45).then(CallBlock::on(Hive::lay)).forever();
    cx.scene.add(nest.at(thing.position).z(3).running(hum.and(laying)));

    for _ in 0..BROOD {
        let place = thing.position + cx.random.direction() * cx.random.range(45.0..230.0);
        let wall = cx.scene.cast_shape(Hitbox::Circle(14.0), thing.position, place, 0.0, WALL);
        hatch(cx, wall.map_or(place, |wall| thing.position.move_towards(place, wall.distance)))?;
    }
    Ok(())
}

impl Hive {
    /// A nest lays only while a bee is near.
    fn lay(&mut self, cx: &mut Context, nest: NodeId) -> GameResult {
        let place = cx.scene[nest].position;
        let is_roused = self.bees.iter().any(|bee| cx.scene[bee.node].position.distance(place) < 450.0);
        if is_roused && cx.scene.each::<Mite>().count() < MOST_MITES {
            let offset = cx.random.direction() * 40.0;
            hatch(cx, place + offset)?;
        }
        Ok(())
    }

    pub fn move_mites(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        for id in cx.scene.ids::<Agent>() {
            let target = self.nearest_bee(&cx.scene, cx.scene[id].position);
            cx.scene.change(id, |agent: &mut Agent| agent.target = target);
        }
        cx.scene.move_crowd(WALL | CRATE, dt);
        for (_, node, _, agent) in cx.scene.each_pair_mut::<Mite, Agent>() {
            if agent.velocity != Vec2::ZERO {
                let way = node.forward().rotate_towards(agent.velocity, 9.0 * dt);
                node.look_at(node.position + way);
            }
        }
        for bee in &mut self.bees {
            let biting = cx.scene.touching(bee.node).filter(|&other| cx.scene.part::<Mite>(other).is_some()).count();
            if biting > 0 {
                bee.wound(cx, 3 + 2 * biting.min(4) as i32)?;
            }
        }
        Ok(())
    }
}
