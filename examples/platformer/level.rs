//! The level and its rules.

use multiplane::*;

use super::cub::{Cub, GRAVITY};
use super::{Verdict, text};

const CUB: Group = Group::new(0);
const COIN: Group = Group::new(1);
const BEETLE: Group = Group::new(2);
const HIVE: Group = Group::new(3);
pub const GROUND: Group = Group::new(4);

/// Walks until it meets a wall, and turns round.
pub struct Beetle;
impl Part for Beetle {}

pub struct Level {
    pub cub: Cub,
    pub coins: usize,
    all_coins: usize,
    lives: u32,
    ground: NodeId,
    tally: NodeId,
    /// Where the cub starts again after a fall.
    safe: Vec2,
    shield: Option<ActionId>,
}

pub fn scenery(cx: &mut Context) -> GameResult<Map> {
    let map = cx.assets.map("platformer/level.tmx")?;
    cx.scene.background = map.background().unwrap_or_default();
    cx.scene.camera.bounds = Some(map.bounds());
    cx.scene.add(&map);
    if let Some(ferry) = map.object("ferry")
        && let ObjectShape::Polyline(points) = &ferry.shape
    {
        let crossing = FollowBy::new(2.0, Route::lines(points.iter().copied())).ease(Curve::SineInOut);
        let deck =
            cx.assets.sprite("platformer/ferry.png")?.with(Collider::rect((48.0, 5.0)).group(GROUND).one_way(true));
        let timetable = Delay::new(0.3).then(crossing).then(Delay::new(0.3)).ping_pong().forever();
        cx.scene.add(deck.at(ferry.position - vec2(0.0, 2.5)).running(timetable));
    }
    cx.audio.play_music(cx.assets.sound("sounds/stroll.ogg")?.volume(0.6), 0.5);
    Ok(map)
}

impl Level {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        let (map, art) = (scenery(cx)?, cx.assets.atlas("platformer/actors.json")?);
        let actor = |name, place, group| -> GameResult<NodeBuilder> {
            let (animation, body) = (art.animation(name)?, Collider::capsule((0.0, 5.0), (0.0, 7.0), 5.0).group(group));
            Ok(animation
                .sprite()
                .anchor((0.5, 0.0))
                .at(place)
                .with(body.hits(CUB))
                .running(Animate::new(&animation).forever()))
        };
        for object in map.objects() {
            cx.scene.add(match &*object.class {
                "coin" => actor("coin", object.position, COIN)?,
                "hive" => actor("hive", object.position, HIVE)?.scale(2.0),
                "beetle" => actor("beetle", object.position, BEETLE)?.with(Beetle).with(Mover::new((12.0, 8.0))),
                _ => continue,
            });
        }
        let (hud, jump) = (cx.scene.hud(), TouchControl::button(Pad::South, 20.0).label("▲"));
        cx.scene.add_child(hud, TouchControl::stick(24.0).with(Pinned::new((0.0, 0.0), 10.0)));
        cx.scene.add_child(hud, jump.with(Pinned::new((1.0, 0.0), 12.0)));
        let ground = cx.scene.find("ground").ok_or("the level has no ground")?;
        cx.scene.insert_part(ground, Collider::tiles().group(GROUND));
        let safe = map.object("start").ok_or("the level has no start")?.position;
        let body = Collider::capsule((0.0, 5.0), (0.0, 10.0), 5.0).group(CUB);
        let cub =
            cx.scene.add(art.sprite("idle 0")?.anchor((0.5, 0.0)).at(safe).with(body).with(Mover::new((9.0, 14.0))));
        let camera = &mut cx.scene.camera;
        (camera.follow, camera.offset, camera.dead_zone, camera.smoothing) =
            (Some(cub), vec2(20.0, 20.0), vec2(24.0, 60.0), 0.08);
        Ok(Self {
            cub: Cub::new(cub, art),
            coins: 0,
            all_coins: map.objects().filter(|object| object.class == "coin").count(),
            lives: 3,
            ground,
            tally: cx.scene.add_child(cx.scene.hud(), text("", 10.0).with(Pinned::new((0.0, 1.0), 4.0))),
            safe,
            shield: None,
        })
    }

    fn hurt(&mut self, cx: &mut Context) -> GameResult {
        self.lives = self.lives.saturating_sub(1);
        self.shield = Some(cx.scene.run(self.cub.node, Blink::new(1.2, 8)));
        cx.scene.camera.shake(3.0, 0.3);
        cx.audio.play(cx.assets.sound("sounds/hurt.wav")?);
        if self.lives == 0 {
            self.end(cx, false);
        }
        Ok(())
    }

    fn end(&self, cx: &mut Context, won: bool) {
        let note = format!("{} of {} coins", self.coins, self.all_coins);
        cx.transition(Transition::cross_fade(0.3)).overlay(move |cx| Verdict::new(cx, won, &note));
    }

    fn sparkle(cx: &mut Context, node: NodeId, sound: &str) -> GameResult {
        let sparks = Emitter::burst(10).life(0.2..0.45).speed(30.0..80.0).gravity((0.0, -200.0)).start_size(4.0);
        cx.scene.add(sparks.start_color(Color::hex(0xffc933)).at(cx.scene.to_world(node, (0.0, 8.0))));
        cx.scene.remove(node);
        cx.audio.play(cx.assets.sound(sound)?);
        Ok(())
    }
}

impl Screen for Level {
    fn fixed_update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.cub.step(cx, GROUND, dt)?;
        for (_, node, mover) in cx.scene.each_mut::<Mover>().filter(|(id, ..)| *id != self.cub.node) {
            node.scale.x *= if mover.on_wall { -1.0 } else { 1.0 };
            mover.velocity = vec2(-25.0 * node.scale.x, mover.velocity.y - GRAVITY * dt);
        }
        for beetle in cx.scene.ids::<Beetle>() {
            cx.scene.move_among(beetle, GROUND, dt);
        }
        cx.scene.retain::<Beetle>(|_, node, _| node.position.y > -24.0);

        let place = cx.scene[self.cub.node].position;
        if cx.scene.part::<Mover>(self.cub.node).is_some_and(|mover| mover.floor == Some(self.ground)) {
            self.safe = place;
        } else if place.y < -24.0 && self.lives > 0 {
            cx.scene.teleport(self.cub.node, self.safe - vec2(12.0 * cx.scene[self.cub.node].scale.x, -16.0));
            cx.scene.change(self.cub.node, |mover: &mut Mover| mover.velocity = Vec2::ZERO);
            self.hurt(cx)?;
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        cx.scene.set_text(self.tally, format_args!("Lives {}    Coins {}/{}", self.lives, self.coins, self.all_coins));
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        if let Some((_, coin)) = contact.between(CUB, COIN) {
            self.coins += 1;
            Self::sparkle(cx, coin, "sounds/coin.wav")?;
        } else if let Some((cub, beetle)) = contact.between(CUB, BEETLE) {
            if contact.normal_towards(cub).y > 0.5 {
                cx.scene.change(cub, |mover: &mut Mover| mover.velocity.y = 240.0);
                Self::sparkle(cx, beetle, "sounds/pop.wav")?;
            } else if !self.shield.is_some_and(|blink| cx.scene.is_running(blink)) {
                self.hurt(cx)?;
            }
        } else {
            self.end(cx, true);
        }
        Ok(())
    }
}
