//! A boss fight. The arrow keys move the bee and space stings, or hold the pointer down to do both.
//! C makes the whole of each arm hurt, not just the palm. Left alone, the game plays itself.

use multiplane::*;

const BEE: Group = Group::new(0);
const STINGER: Group = Group::new(1);
const BEAR: Group = Group::new(2);
const HARM: Group = Group::new(3);

const INK: Color = Color::hex(0x2b1b24);
const HEALTH: u32 = 60;
/// 260 points from the arm's pivot, 10° inward.
const PALM: Vec2 = vec2(45.1, -256.1);

fn main() -> GameResult {
    App::new("Bear boss").size((320.0, 480.0)).flags().run(Boss::new)
}

struct Velocity(Vec2);
impl Part for Velocity {}

/// Marks the collider along an arm.
struct Forearm;
impl Part for Forearm {}

pub struct Boss {
    pub bee: NodeId,
    pub health: u32,
    pub hearts: Vec<NodeId>,
    art: Atlas,
    bear: NodeId,
    arms: [NodeId; 2],
    bar: NodeId,
    punches: usize,
    reload: f32,
    /// Seconds since the player last did anything.
    idle: f32,
}

impl Boss {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        let (scene, art) = (&mut cx.scene, cx.assets.atlas("boss.json")?);
        let center = scene.size() / 2.0;
        scene.add(art.sprite("sky")?.at((160.0, 380.0)));
        let head = Collider::circle(62.0).group(BEAR).hits(STINGER).at((0.0, 25.0));
        let bear = scene.add(art.sprite("bear")?.at((120.0, 355.0)).child(head));
        scene.run(bear, MoveBy::new(2.5, (80.0, 0.0)).ease(Curve::SineInOut).ping_pong().forever());
        scene.run(bear, Delay::new(0.5).then(CallBlock::on(Self::punch)));
        scene.add(art.sprite("meadow")?.at((160.0, 165.0)));

        // The colliders are children of the arm, so they follow it, mirrored or not, with no code in `update`.
        let arm = art.sprite("bear_arm")?;
        let arms = [1.0, -1.0].map(|side| {
            let palm = Collider::circle(30.0).group(HARM).at(PALM);
            let forearm = Collider::capsule((0.0, 0.0), PALM, 30.0).group(HARM).enabled(false).with(Forearm);
            let arm = arm.clone().anchor((0.5, 0.8)).at(center + vec2(-280.0 * side, 50.0)).scale_xy((side, 1.0));
            scene.add(arm.z(2).child(palm).child(forearm))
        });

        let body = Collider::circle(8.0).group(BEE).hits(HARM);
        let bee = scene.add(art.sprite("bee")?.at((160.0, 80.0)).z(1).with(body));
        let wings = scene.add_child(bee, art.sprite("bee_wings")?.z(-1));
        scene.run(wings, ScaleBy::xy(0.04, (0.6, 1.0)).ping_pong().forever());

        let (hud, heart) = (scene.hud(), art.sprite("heart")?);
        let hint = Label::new("Arrows move, space stings, C arms").font_size(12.0).outline(1.5, INK);
        scene.add_child(hud, hint.at((160.0, 12.0)));
        scene.add_child(
            hud,
            Shape::rounded_rect((206.0, 14.0), 6.0).fill(INK).stroke(1.5, Color::WHITE).at((208.0, 468.0)),
        );
        let bar = scene.add_child(hud, Progress::new(art.sprite("health_bar")?, Wipe::Right).at((208.0, 468.0)));
        let hearts = [18.0, 42.0, 66.0].map(|x| scene.add_child(hud, heart.clone().at((x, 467.0)))).into();
        Ok(Self { bee, health: HEALTH, hearts, art, bear, arms, bar, punches: 0, reload: 0.0, idle: f32::INFINITY })
    }

    fn punch(&mut self, cx: &mut Context, bear: NodeId) -> GameResult {
        let arm = self.arms[self.punches % 2];
        self.punches += 1;
        let (rest, side) = (cx.scene[arm].position, cx.scene[arm].scale.x);
        let warning = cx.scene.add(self.art.sprite("warning")?.at((160.0 - 135.0 * side, 220.0)));
        cx.scene.run(warning, Blink::new(0.7, 3).then(RemoveSelf));

        let swing = Spawn::new((RotateBy::new(1.0, -105.0 * side), MoveBy::new(1.0, (100.0 * side, 200.0))));
        let reset = CallBlock::new(move |cx, arm| {
            cx.scene[arm].position = rest;
            cx.scene[arm].rotation = 0.0;
        });
        let punch = Sequence::new((EaseIn::new(swing, 4.0), MoveBy::new(0.4, (0.0, 200.0)), reset));
        let volleys = CallBlock::on(Self::shoot).then(Delay::new(0.5)).repeat(3);
        cx.scene
            .run(bear, Sequence::new((Target::new(arm, punch), Delay::new(0.2), volleys, CallBlock::on(Self::punch))));
        Ok(())
    }

    fn shoot(&mut self, cx: &mut Context, bear: NodeId) -> GameResult {
        let mouth = cx.scene.to_world(bear, (0.0, -20.0));
        let aim = (cx.scene[self.bee].position - mouth).normalize_or(Vec2::NEG_Y);
        for spread in [-0.5, 0.0, 0.5] {
            let velocity = Velocity(Vec2::from_angle(spread).rotate(aim) * 130.0);
            cx.scene.add(self.art.sprite("honey")?.at(mouth).with(Collider::circle(7.0).group(HARM)).with(velocity));
        }
        Ok(())
    }

    /// Keeps under the bear, and sidesteps the honey.
    fn autopilot(&self, scene: &Scene) -> Vec2 {
        let bee = scene[self.bee].position;
        let mut steer = (vec2(scene[self.bear].position.x, 110.0) - bee) / 90.0;
        for (_, honey, velocity) in scene.each::<Velocity>().filter(|(_, _, velocity)| velocity.0.y < 0.0) {
            let (away, aside) = (bee - honey.position, velocity.0.perp().normalize());
            if away.length() < 80.0 && away.dot(aside).abs() < 26.0 {
                steer += aside * away.dot(aside).signum() * 2.0;
            }
        }
        steer.clamp_length_max(1.0)
    }

    pub fn is_over(&self) -> bool {
        self.health == 0 || self.hearts.is_empty()
    }

    fn end(&mut self, cx: &mut Context, loser: NodeId, verdict: &str) {
        cx.scene.stop_all(self.bear);
        cx.scene.run(loser, MoveBy::new(1.0, (0.0, -150.0)).and(FadeOut::new(1.0)).ease(Curve::BackIn));
        cx.scene.retain::<Velocity>(|_, _, _| false);
        self.arms.into_iter().for_each(|arm| _ = cx.scene.run(arm, FadeOut::new(0.3)));
        let banner =
            Label::new(format!("{verdict}\nPress space")).font_size(32.0).align(Align::Center).outline(4.0, INK);
        let banner = cx.scene.add_child(cx.scene.hud(), banner.at((160.0, 240.0)).scale(0.0));
        let asked = WaitUntil::new(|cx, _| cx.input.pressed(Key::Space) || cx.input.pressed(Pointer::Primary));
        let restart = CallBlock::on(Self::restart);
        cx.scene.run(banner, ScaleTo::new(0.6, 1.0).ease(Curve::BackOut).then(asked).then(restart.clone()));
        cx.scene.run(banner, Delay::new(3.0).then(WaitUntil::on(|boss: &Self, _, _| boss.idle > 8.0)).then(restart));
    }

    fn restart(&mut self, cx: &mut Context, _: NodeId) -> GameResult {
        cx.scene.clear();
        *self = Self { idle: self.idle, ..Self::new(cx)? };
        Ok(())
    }
}

impl Screen for Boss {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let (bee, screen) = (cx.scene[self.bee].position, Rect::new((0.0, 0.0), cx.scene.size()));
        let pointer = cx.input.pointer().filter(|_| cx.input.held(Pointer::Primary));
        let mut steer = pointer.map_or(cx.input.direction(), |to| ((to - bee) / 15.0).clamp_length_max(1.0));
        let mut sting = pointer.is_some() || cx.input.held(Key::Space);
        self.idle = if sting || steer != Vec2::ZERO || cx.input.any_pressed() { 0.0 } else { self.idle + dt };
        if self.is_over() {
            return Ok(());
        } else if self.idle > 8.0 {
            (steer, sting) = (self.autopilot(&cx.scene), true);
        }
        cx.scene[self.bee].position = (bee + steer * 200.0 * dt).clamp(screen.min + 16.0, screen.max - 16.0);

        self.reload -= dt;
        if sting && self.reload <= 0.0 {
            self.reload = 0.25;
            let stinger = self.art.sprite("stinger")?.at(bee).with(Collider::circle(4.0).group(STINGER));
            cx.scene.add(stinger.with(Velocity(vec2(0.0, 420.0))));
        }
        cx.scene.retain::<Velocity>(|_, node, velocity| {
            node.position += velocity.0 * dt;
            screen.grow(20.0).contains(node.position)
        });
        if cx.input.pressed(Key::C) {
            for forearm in cx.scene.ids::<Forearm>() {
                cx.scene.change(forearm, |collider: &mut Collider| collider.enabled ^= true);
            }
        }
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        if self.is_over() {
            return Ok(());
        }
        let spark = cx.scene.add(self.art.sprite("spark")?.blend(Blend::Additive).at(contact.point).z(3));
        cx.scene.run(spark, ScaleBy::new(0.25, 2.0).and(FadeOut::new(0.25)).then(RemoveSelf));

        if let Some((_, stinger)) = contact.between(BEAR, STINGER) {
            cx.scene.remove(stinger);
            self.health -= 1;
            cx.scene.change(self.bar, |bar: &mut Progress| bar.value = self.health as f32 / HEALTH as f32);
            cx.scene.run(self.bear, Tween::flash(0.15, Color::WHITE.with_alpha(0.6)));
            if self.health == 0 {
                self.end(cx, self.bear, "You win!");
            }
        } else if cx.scene.actions(self.bee).count() == 0 {
            // While it blinks, the bee cannot be hurt again.
            cx.scene.run(self.bee, Blink::new(1.5, 8));
            self.hearts.pop().map(|heart| cx.scene.run(heart, ScaleTo::new(0.3, 0.0).ease(Curve::BackIn)));
            if self.hearts.is_empty() {
                self.end(cx, self.bee, "Swatted!");
            }
        }
        Ok(())
    }
}
