//! A skeleton: the arrow keys walk, space swipes, and S changes the scarf. The bear watches the pointer.
//! Left alone, it goes after the hives by itself. Try `--debug`, to see the palm's collider ride its bone.

mod bruin;

use multiplane::*;

const PALM: Group = Group::new(0);
const HIVE: Group = Group::new(1);
const GROUND: f32 = 50.0;

pub fn app() -> App {
    App::new("Skeleton").size((480.0, 300.0))
}

fn main() -> GameResult {
    app().flags().run(Meadow::new)
}

pub struct Meadow {
    pub bear: NodeId,
    pub hits: u32,
    rig: Rig,
    palm: NodeId,
    swipe: Option<ActionId>,
    is_blue: bool,
    is_left_alone: bool,
}

impl Meadow {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        let (scene, art) = (&mut cx.scene, cx.assets.atlas("bruin.json")?);
        scene.background = Color::hex(0xbfe3f0);
        scene.add(Sprite::solid((480.0, GROUND + 8.0)).anchor((0.0, 0.0)).color(Color::hex(0x6aa84f)));
        for x in [50.0, 430.0] {
            let hive = art.sprite("hive")?.at((0.0, -135.0)).with(Collider::circle(20.0).group(HIVE));
            let rope = Sprite::solid((2.0, 112.0)).anchor((0.5, 1.0)).color(Color::hex(0x2b1b24));
            scene.add(Node::new().at((x, 300.0)).child(rope).child(hive));
        }

        let rig = bruin::rig(&art)?;
        let bear =
            scene.add(Skeleton::new(&rig).at((240.0, GROUND)).running(rig.animation("blink")?.layer(2).forever()));
        let palm = scene.ride(bear, "near palm", Collider::circle(14.0).group(PALM).hits(HIVE).enabled(false))?;
        scene.add_child(scene.hud(), TouchControl::stick(30.0).with(Pinned::new((0.0, 0.0), 8.0)));
        let hint = Label::new("Arrows walk, space swipes, S changes the scarf").font_size(13.0);
        scene.add_child(scene.hud(), hint.at((240.0, 18.0)));
        Ok(Self { bear, hits: 0, rig, palm, swipe: None, is_blue: false, is_left_alone: true })
    }

    fn on_event(&mut self, cx: &mut Context, bear: NodeId, event: &RigEvent) -> GameResult {
        match &*event.name {
            "step" => {
                let dust = Emitter::burst(6).life(0.3).color(Color::hex(0xd9e8b0));
                cx.scene.add(dust.at(cx.scene[bear].position).scale(0.5));
            }
            name => cx.scene.change(self.palm, |palm: &mut Collider| palm.enabled = name == "strike"),
        }
        Ok(())
    }

    fn is_swiping(&self, scene: &Scene) -> bool {
        self.swipe.is_some_and(|swipe| scene.is_running(swipe))
    }

    /// Which way to walk, and whether to swipe.
    fn autopilot(&self, scene: &Scene) -> (f32, bool) {
        if self.is_swiping(scene) {
            return (0.0, false);
        }
        let way = if self.hits.is_multiple_of(2) { 1.0 } else { -1.0 };
        let is_there = (scene[self.bear].position.x - 240.0) * way > 125.0;
        (if is_there { 0.0 } else { way }, is_there)
    }
}

impl Screen for Meadow {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.is_left_alone &= !cx.input.any_pressed();
        let asked = (cx.input.direction().x, cx.input.pressed(Key::Space) || cx.input.pressed(Pointer::Primary));
        let (way, swipes) = if self.is_left_alone { self.autopilot(&cx.scene) } else { asked };
        let bear = &mut cx.scene[self.bear];
        bear.position.x = (bear.position.x + way * 125.0 * dt).clamp(30.0, 450.0);
        if way != 0.0 {
            bear.scale.x = way.signum();
        }

        let gait = self.rig.animation(if way == 0.0 { "idle" } else { "walk" })?;
        cx.scene.play(self.bear, gait.fade(0.15).at_event_on(Self::on_event).forever());
        if swipes && !self.is_swiping(&cx.scene) {
            let swipe = self.rig.animation("swipe")?.layer(1).fade(0.08).fade_out(0.2).at_event_on(Self::on_event);
            self.swipe = Some(cx.scene.run(self.bear, swipe));
        }
        match cx.input.pointer().filter(|&pointer| cx.scene.to_local(self.bear, pointer).x > 40.0) {
            Some(pointer) => cx.scene.aim_bone(self.bear, "head", pointer)?,
            None => cx.scene.release_bone(self.bear, "head")?,
        }
        self.is_blue ^= cx.input.pressed(Key::S);
        if let Some(skeleton) = cx.scene.part_mut::<Skeleton>(self.bear).filter(|_| cx.input.pressed(Key::S)) {
            skeleton.set_skins(self.is_blue.then_some("blue"))?;
        }
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        let Some((hive, pivot)) =
            contact.between(HIVE, PALM).and_then(|(hive, _)| Some((hive, cx.scene.parent(hive)?)))
        else {
            return Ok(());
        };
        self.hits += 1;
        let push = RotateTo::new(0.25, -20.0 * cx.scene[self.bear].scale.x).ease(Curve::SineOut);
        cx.scene.stop_all(pivot);
        cx.scene.run(pivot, push.then(RotateTo::new(2.0, 0.0).ease(Curve::ElasticOut(0.45))));
        cx.scene.run(hive, Tween::flash(0.2, Color::WHITE));
        let pop = cx.assets.sound("sounds/pop.wav")?;
        cx.play_from(hive, pop);
        Ok(())
    }
}
