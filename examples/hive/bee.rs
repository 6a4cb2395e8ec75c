//! The players' bees, and their stingers.

use multiplane::*;

use super::game::Hive;
use super::hud::marker;
use super::props::{burst, damage_number};
use super::{BEE, CRATE, FOE, HONEY, STINGER, WALL, controls, sound};

pub const FULL_HEALTH: i32 = 100;
pub const COLORS: [Color; 2] = [HONEY, Color::hex(0x70d8ff)];
const SPEED: f32 = 200.0;
const REACH: f32 = 300.0;
const STINGER_SPEED: f32 = 620.0;
/// Seconds between two volleys, and between two wounds.
const RELOAD: f32 = 0.12;
const RESPITE: f32 = 0.5;

pub struct Bee {
    pub node: NodeId,
    /// With none, it has fallen: it flies on as a ghost, which cannot sting.
    pub health: i32,
    /// It turns, while the body stays upright.
    figure: NodeId,
    until_volley: f32,
    until_wound: f32,
}

/// It flies straight, and through so many more foes.
pub struct Stinger {
    pub velocity: Vec2,
    pub pierces: u32,
}
impl Part for Stinger {}

/// It faces up.
pub fn figure(cx: &mut Context) -> GameResult<NodeBuilder> {
    let art = cx.assets.atlas("boss.json")?;
    let wings = art.sprite("bee_wings")?.z(-1).running(ScaleBy::xy(0.04, (0.6, 1.0)).ping_pong().forever());
    Ok(art.sprite("bee")?.child(wings))
}

impl Bee {
    pub fn new(cx: &mut Context, player: usize, place: Vec2, walls: NodeId) -> GameResult<Self> {
        let lantern = Light::point(330.0).intensity(0.75).height(70.0).shadows(WALL | CRATE).softness(4.0);
        let node =
            Body::dynamic().upright(true).with(Collider::circle(13.0).group(BEE).hits(WALL | FOE | BEE)).children([
                lantern.color([Color::hex(0xffe8c0), Color::hex(0x6090c0)][player]),
                Trail::new(0.35, 9.0).blend(Blend::Additive).color(COLORS[player]),
                marker(55.0, COLORS[player]),
            ]);
        // Mites that are further than this from every bee stay asleep.
        let scent = FlowField::new(walls).range(12.0);
        let node = cx.scene.add(node.with(scent).with(Surface::new().friction(0.0)).at(place).z(5));
        let figure = figure(cx)?.rotation(90.0).color([Color::WHITE, Color::hex(0x90e0ff)][player]);
        let figure = cx.scene.add_child(node, Unlit.rotation(-90.0).child(figure));
        Ok(Self { node, figure, health: FULL_HEALTH, until_volley: 0.0, until_wound: 0.0 })
    }

    pub fn wound(&mut self, cx: &mut Context, damage: i32) -> GameResult {
        if self.until_wound > 0.0 || self.health == 0 {
            return Ok(());
        }
        self.until_wound = RESPITE;
        self.set_health(cx, self.health - damage);
        let place = cx.scene[self.node].position;
        cx.scene.add(damage_number(damage, Color::hex(0xff6058), place));
        cx.scene.run(self.figure, Tween::flash(0.3, Color::RED));
        if self.health == 0 {
            cx.scene.add(burst(50, HONEY, place));
        }
        let cry = sound(cx, "hurt")?;
        cx.play_from(self.node, cry.volume(0.5));
        Ok(())
    }

    pub fn set_health(&mut self, cx: &mut Context, health: i32) {
        self.health = health.clamp(0, FULL_HEALTH);
        cx.scene[self.figure].opacity = if self.health == 0 { 0.3 } else { 1.0 };
    }

    fn sting(&mut self, cx: &mut Context, count: u32) -> GameResult {
        self.until_volley = RELOAD;
        let from = cx.scene[self.node].position;
        let aim = cx.scene[self.figure].forward();
        let art = cx.assets.atlas("boss.json")?;
        for place_in_fan in (0..count).map(|at| at as f32 - (count - 1) as f32 / 2.0) {
            let way = Vec2::from_angle(0.16 * place_in_fan + cx.random.range(-0.07..0.07)).rotate(aim);
            let stinger = art.sprite("stinger")?.with(Unlit).at(from + way * 16.0).scale(0.8).z(6);
            let stinger = stinger.rotation(90.0 - way.to_angle().to_degrees());
            let stinger = stinger.with(Collider::circle(6.0).group(STINGER).hits(FOE | WALL));
            let stinger = stinger.child(Trail::new(0.09, 7.0).blend(Blend::Additive).color(HONEY).z(-1));
            let flight = Delay::new(REACH / STINGER_SPEED).then(RemoveSelf);
            cx.scene.add(stinger.with(Stinger { velocity: way * STINGER_SPEED, pierces: 1 }).running(flight));
        }
        let zip = sound(cx, "sting")?.pitch(cx.random.range(0.9..1.15));
        cx.play_from(self.node, zip.volume(0.6));
        Ok(())
    }
}

/// The nearest foe that is in reach and in sight.
fn quarry(scene: &mut Scene, from: Vec2) -> Option<Vec2> {
    let foe = scene.nearest(from, FOE)?.node;
    let place = scene.world_position(foe);
    (place.distance(from) < REACH && scene.cast_ray(from, place, WALL).is_none()).then_some(place)
}

impl Hive {
    pub fn fly_bees(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        for (player, bee) in (0..).zip(&mut self.bees) {
            let steering = controls::read(&cx.input, player, self.save.players == 1);
            let place = cx.scene[bee.node].position;
            let speed = if is_sticky(&cx.scene, self.cave.floor, place) { 0.5 * SPEED } else { SPEED };
            cx.scene.change(bee.node, |body: &mut Body| {
                body.velocity = body.velocity.move_towards(steering.direction * speed, 1500.0 * dt);
            });

            let stings = steering.stings && bee.health > 0;
            let quarry = if stings { quarry(&mut cx.scene, place) } else { None };
            let way = quarry.map_or(steering.direction, |quarry| quarry - place);
            if way != Vec2::ZERO {
                cx.scene[bee.figure].look_at(way);
            }
            bee.until_volley -= dt;
            bee.until_wound -= dt;
            if stings && bee.until_volley <= 0.0 {
                bee.sting(cx, self.save.stingers)?;
            }
        }
        for (_, node, stinger) in cx.scene.each_mut::<Stinger>() {
            node.position += stinger.velocity * dt;
        }
        Ok(())
    }

    /// Of those that have not fallen.
    pub fn nearest_bee(&self, scene: &Scene, place: Vec2) -> Option<NodeId> {
        let distance = |bee: &NodeId| scene[*bee].position.distance_squared(place);
        let standing = self.bees.iter().filter(|bee| bee.health > 0).map(|bee| bee.node);
        standing.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn is_sticky(scene: &Scene, floor: NodeId, place: Vec2) -> bool {
    let Some(tiles) = scene.part::<TileLayer>(floor) else { return false };
    tiles.info(tiles.cell_at(scene.to_local(floor, place))).is_some_and(|tile| tile.class == "pool")
}
