//! The boss: a skeleton, with a collider that rides the bone of its palm.

use multiplane::*;

use super::game::{Foe, Hive};
use super::hud::marker;
use super::{BEE, FOE, PALM, bruin, mites, sound};

pub const HEALTH: i32 = 2400;
const SPEED: f32 = 125.0;

pub struct Bear {
    /// At his chest. It is the agent, and the foe.
    pub node: NodeId,
    pub is_awake: bool,
    skeleton: NodeId,
    palm: NodeId,
    rig: Rig,
    swipe: Option<ActionId>,
}

impl Bear {
    pub fn new(cx: &mut Context, place: Vec2) -> GameResult<Self> {
        let rig = bruin::rig(&cx.assets.atlas("bruin.json")?)?;
        let scene = &mut cx.scene;
        let agent = Agent::new(17.0).mass(60.0);
        let bulk = Collider::capsule((0.0, -30.0), (0.0, 40.0), 32.0).group(FOE);
        let aura = Light::point(240.0).intensity(0.6).height(110.0).color(Color::hex(0xff6050));
        let node = Foe::new(HEALTH).with(agent).with(bulk).children([aura, marker(85.0, Color::RED)]);
        let node = scene.add(node.at(place).z(6));
        let blink = rig.animation("blink")?.layer(2).forever();
        let skeleton = scene.add_child(node, Skeleton::new(&rig).scale(0.85).at((0.0, -72.0)).running(blink));
        let palm = scene.ride(skeleton, "near palm", Collider::circle(26.0).group(PALM).hits(BEE).enabled(false))?;
        Ok(Self { node, is_awake: false, skeleton, palm, rig, swipe: None })
    }
}

impl Hive {
    pub fn move_bear(&mut self, cx: &mut Context) -> GameResult {
        let Some(place) = cx.scene.get(self.bear.node).map(|node| node.position) else { return Ok(()) };
        let Some(bee) = self.nearest_bee(&cx.scene, place) else { return Ok(()) };
        let to_bee = cx.scene[bee].position - place;
        let bear = &mut self.bear;
        // The scent has no way through the seal.
        let has_scent = cx.scene.flow(bee, place).is_some();
        if has_scent && !std::mem::replace(&mut bear.is_awake, true) {
            cx.scene.run(bear.node, CallBlock::on(Self::roar).then(Delay::new(7.0)).forever());
        }

        let is_swiping = bear.swipe.is_some_and(|swipe| cx.scene.is_running(swipe));
        let walks = has_scent && !is_swiping;
        cx.scene.change(bear.node, |agent: &mut Agent| agent.speed = if walks { SPEED } else { 0.0 });
        let gait = bear.rig.animation(if walks { "walk" } else { "idle" })?;
        cx.scene.play(bear.skeleton, gait.fade(0.15).at_event_on(Self::on_bear_event).forever());
        if walks {
            let scale = &mut cx.scene[bear.skeleton].scale;
            scale.x = scale.y.copysign(to_bee.x);
        }
        if walks && to_bee.length() < 95.0 {
            let swipe = bear.rig.animation("swipe")?.layer(1).fade(0.08).fade_out(0.2);
            bear.swipe = Some(cx.scene.run(bear.skeleton, swipe.at_event_on(Self::on_bear_event)));
        }
        Ok(())
    }

    fn on_bear_event(&mut self, cx: &mut Context, _: NodeId, event: &RigEvent) -> GameResult {
        match &*event.name {
            "step" => {
                let thud = sound(cx, "thud")?;
                cx.play_from(self.bear.node, thud);
            }
            name => cx.scene.change(self.bear.palm, |palm: &mut Collider| palm.enabled = name == "strike"),
        }
        Ok(())
    }

    /// Mites fall from his fur.
    fn roar(&mut self, cx: &mut Context, bear: NodeId) -> GameResult {
        let roar = sound(cx, "roar")?;
        cx.play_from(bear, roar);
        self.hud.shake(&mut cx.scene, 7.0, 0.7);
        for _ in 0..14 {
            let place = cx.scene[bear].position + cx.random.direction() * 8.0;
            mites::hatch(cx, place)?;
        }
        Ok(())
    }
}
