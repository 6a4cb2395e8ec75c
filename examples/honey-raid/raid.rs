//! The rules: moving, stinging, being hurt, and scoring.

use multiplane::*;

use super::menus::{Paused, Verdict};
use super::{HONEY, bear, save_best, scenery, text, waves};

pub const BEE: Group = Group::new(0);
pub const STINGER: Group = Group::new(1);
pub const FOE: Group = Group::new(2);
pub const HARM: Group = Group::new(3);
pub const GIFT: Group = Group::new(4);

/// Flies straight, until it leaves the screen.
pub struct Velocity(pub Vec2);
impl Part for Velocity {}

pub struct Foe {
    pub health: u32,
    pub points: u32,
    pub gift: Option<Gift>,
}
impl Part for Foe {}

#[derive(Clone, Copy)]
pub enum Gift {
    /// One more stinger to a volley.
    Flower,
    Heart,
}
impl Part for Gift {}

pub struct Raid {
    pub bee: NodeId,
    pub score: u32,
    pub art: Atlas,
    pub bear: Option<bear::Bear>,
    stingers: u32,
    hearts: NodeId,
    score_label: NodeId,
    /// The blinking that follows a hit, during which the bee is safe.
    shield: Option<ActionId>,
    over: bool,
}

pub fn bee(cx: &mut Context) -> GameResult<NodeBuilder> {
    let art = cx.assets.atlas("boss.json")?;
    Ok(art
        .sprite("bee")?
        .child(art.sprite("bee_wings")?.z(-1).running(ScaleBy::xy(0.04, (0.6, 1.0)).ping_pong().forever())))
}

fn burst(count: u32, color: Color, place: Vec2) -> NodeBuilder {
    let sparks = Emitter::burst(count)
        .life(0.25..0.7)
        .speed(30.0..4.0 * count as f32 + 60.0)
        .start_size(8.0..20.0)
        .end_size(3.0);
    sparks.start_color(color..Color::WHITE).blend(Blend::Additive).at(place).z(5)
}

impl Raid {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        scenery(cx)?;
        cx.audio.play_music(cx.assets.sound("sounds/raid.ogg")?, 0.6);
        let pollen = Emitter::stream(25.0)
            .life(0.5)
            .direction(75.0..105.0)
            .speed(90.0)
            .start_color(HONEY)
            .at((0.0, -16.0))
            .z(-2);
        let bee = bee(cx)?
            .at((160.0, 70.0))
            .z(2)
            .child(pollen)
            .with(Collider::circle(6.0).group(BEE).hits(FOE | HARM | GIFT));
        let bee = cx.scene.add(bee.running(Delay::new(0.2).then(CallBlock::on(Self::sting)).forever()));

        let (hud, art) = (cx.scene.hud(), cx.assets.atlas("boss.json")?);
        let hearts = cx.scene.add_child(
            hud,
            Layout::row(2.0).with(Pinned::new((0.0, 1.0), 8.0)).children(vec![art.sprite("heart")?; 3]),
        );
        let score_label = cx.scene.add_child(hud, text("0", 20.0).with(Pinned::new((0.5, 1.0), 4.0)));
        let pause = Widget::button("II", |cx, _| cx.overlay(Paused::new)).size((30.0, 30.0)).focusable(false);
        cx.scene.add_child(hud, pause.with(Pinned::new((1.0, 1.0), 6.0)));

        let script = waves::script(cx)?.then(CallBlock::on(bear::arrive));
        cx.scene.run(cx.scene.root(), script);
        Ok(Self { bee, score: 0, art, bear: None, stingers: 1, hearts, score_label, shield: None, over: false })
    }

    fn sting(&mut self, cx: &mut Context, bee: NodeId) -> GameResult {
        let from = cx.scene[bee].position + vec2(0.0, 16.0);
        for angle in (0..self.stingers).map(|at| 9.0 * (at as f32 - (self.stingers - 1) as f32 / 2.0)) {
            let stinger = self
                .art
                .sprite("stinger")?
                .at(from)
                .rotation(angle)
                .with(Collider::circle(5.0).group(STINGER).hits(FOE));
            cx.scene.add(stinger.with(Velocity(Vec2::from_angle(-angle.to_radians()).perp() * 480.0)));
        }
        cx.audio.play(cx.assets.sound("sounds/sting.wav")?.pitch(cx.random.range(0.9..1.1)).pan(from.x / 320.0 - 0.5));
        Ok(())
    }

    /// Throws drops of honey from a foe, fanned out around the way to the bee.
    pub fn spit(&self, cx: &mut Context, foe: NodeId, count: u32) -> GameResult {
        let from = cx.scene.world_position(foe);
        let aim = (cx.scene[self.bee].position - from).normalize_or(Vec2::NEG_Y);
        for spread in (0..count).map(|at| 0.45 * (at as f32 - (count - 1) as f32 / 2.0)) {
            let drop = self.art.sprite("honey")?.at(from).z(3).with(Collider::circle(6.0).group(HARM));
            cx.scene.add(drop.with(Velocity(Vec2::from_angle(spread).rotate(aim) * 125.0)));
        }
        Ok(())
    }

    fn hit(&mut self, cx: &mut Context, id: NodeId) -> GameResult {
        let (place, Some(foe)) = (cx.scene.world_position(id), cx.scene.part_mut::<Foe>(id)) else { return Ok(()) };
        foe.health -= 1;
        let Foe { health, points, gift } = *foe;
        cx.scene.run(id, Tween::flash(0.12, Color::WHITE.with_alpha(0.7)));
        if let Some(bear) = self.bear.as_ref().filter(|bear| bear.head == id) {
            bear.show_health(cx, health);
            if health == 0 {
                self.score += 1000 * cx.scene.children(self.hearts).count() as u32;
                self.end(cx, true, place)?;
            }
        }
        if health == 0 {
            self.score += points;
            cx.scene.remove(id);
            cx.scene.add(burst(16, HONEY, place));
            cx.audio.play(cx.assets.sound("sounds/pop.wav")?);
        }
        if let Some(gift) = gift.filter(|_| health == 0) {
            let sprite = if let Gift::Heart = gift {
                self.art.sprite("heart")
            } else {
                cx.assets.atlas("raid.json")?.sprite("flower")
            }?;
            let node =
                sprite.at(place).with(gift).with(Velocity(vec2(0.0, -80.0))).with(Collider::circle(18.0).group(GIFT));
            cx.scene.add(node.running(ScaleBy::new(0.3, 1.25).ping_pong().forever()));
        }
        Ok(())
    }

    fn hurt(&mut self, cx: &mut Context) -> GameResult {
        let place = cx.scene[self.bee].position;
        self.shield = Some(cx.scene.run(self.bee, Blink::new(1.6, 9)));
        self.stingers = (self.stingers - 1).max(1);
        cx.scene.camera.shake(7.0, 0.4);
        cx.scene.add(burst(24, Color::RED, place));
        cx.audio.play(cx.assets.sound("sounds/hurt.wav")?);
        cx.scene.children(self.hearts).last().map(|heart| cx.scene.remove(heart));
        if cx.scene.children(self.hearts).next().is_none() {
            cx.scene.stop_all(self.bee);
            cx.scene[self.bee].visible = false;
            self.end(cx, false, place)?;
        }
        Ok(())
    }

    fn end(&mut self, cx: &mut Context, won: bool, place: Vec2) -> GameResult {
        self.over = true;
        cx.scene.camera.shake(9.0, 1.0);
        cx.scene.add(burst(90, HONEY, place));
        cx.audio.play(cx.assets.sound("sounds/boom.wav")?);
        let verdict = CallBlock::on(move |raid: &mut Self, cx, _| {
            let score = raid.score;
            cx.transition(Transition::cross_fade(0.4)).overlay(move |cx| Verdict::new(cx, won, score));
        });
        cx.scene.run(cx.scene.root(), Delay::new(1.3).then(verdict));
        Ok(())
    }

    pub fn on_lifecycle(&mut self, cx: &mut Context, change: Lifecycle) {
        if change == Lifecycle::Suspending {
            save_best(cx, self.score);
        }
    }
}

impl Screen for Raid {
    /// However the raid ends: by a verdict, by Pause and then Title, or with its window.
    fn exit(&mut self, cx: &mut Context) -> GameResult {
        save_best(cx, self.score);
        Ok(())
    }

    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let (bee, screen) = (cx.scene[self.bee].position, cx.scene.screen_bounds());
        // The bee flies a little above a finger, so that it can be seen.
        let pointer = cx.input.pointer().filter(|_| cx.input.held(Pointer::Primary));
        let steer =
            pointer.map_or(cx.input.direction(), |to| ((to + vec2(0.0, 30.0) - bee) / 12.0).clamp_length_max(1.0));
        cx.scene[self.bee].position = screen.grow(-14.0).clamp(bee + steer * 230.0 * dt);
        cx.scene[self.bee].rotation = steer.x * 12.0;
        cx.scene.retain::<Velocity>(|_, node, velocity| {
            node.position += velocity.0 * dt;
            screen.grow(15.0).contains(node.position)
        });
        cx.scene.set_text(self.score_label, self.score);
        if cx.input.pressed("pause") {
            cx.overlay(Paused::new);
        }
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        if self.over {
            return Ok(());
        } else if let Some((stinger, foe)) = contact.between(STINGER, FOE) {
            cx.scene.remove(stinger);
            self.hit(cx, foe)?;
        } else if let Some((_, gift)) = contact.between(BEE, GIFT) {
            match cx.scene.part::<Gift>(gift) {
                Some(Gift::Heart) => _ = cx.scene.add_child(self.hearts, self.art.sprite("heart")?),
                _ => self.stingers = (self.stingers + 1).min(3),
            }
            self.score += 250;
            cx.scene.remove(gift);
            cx.audio.play(cx.assets.sound("sounds/gift.wav")?);
        } else if !self.shield.is_some_and(|blink| cx.scene.is_running(blink)) {
            self.hurt(cx)?;
        }
        Ok(())
    }
}
