//! A gallery of the actions and the eases. Drag along the bar to scrub time, or press space to pause.

use multiplane::*;

const INK: Color = Color::hex(0x2b1b24);
const HONEY: Color = Color::hex(0xffc933);
/// The bar's width, and the seconds that it stands for.
const BAR: f32 = 900.0;
const LENGTH: f32 = 4.0;

fn main() -> GameResult {
    App::new("Actions").size((960.0, 640.0)).flags().run(Gallery::new)
}

pub struct Gallery {
    /// Everything is one action, so one seek takes it all to a time.
    pub show: ActionId,
    bar: NodeId,
    paused: bool,
}

fn actions() -> Vec<(&'static str, Action)> {
    let points = [(0.0, 0.0), (35.0, 20.0), (0.0, -20.0), (-35.0, 20.0), (0.0, 0.0)];
    let (go, turn) = (MoveBy::new(1.0, (35.0, 0.0)), RotateBy::new(1.0, 180.0));
    vec![
        ("MoveBy", MoveBy::new(2.0, (35.0, 15.0)).into()),
        ("JumpBy", JumpBy::new(2.0, (35.0, 0.0), 22.0, 3).into()),
        ("BezierBy", BezierBy::new(2.0, [(-70.0, 40.0), (70.0, 40.0), (30.0, -15.0)]).into()),
        ("CatmullRomBy", CatmullRomBy::new(2.0, points).into()),
        ("FollowBy, facing", FollowBy::new(2.0, Route::smooth(points)).facing(90.0).into()),
        ("Shake", Shake::new(2.0, (10.0, 10.0)).into()),
        ("RotateBy", RotateBy::new(2.0, 360.0).into()),
        ("ScaleTo", ScaleTo::xy(2.0, (2.0, -1.2)).into()),
        ("SkewBy", SkewBy::new(2.0, (45.0, 10.0)).into()),
        ("FadeOut", FadeOut::new(2.0).into()),
        ("TintTo", TintTo::new(2.0, Color::RED).into()),
        ("Blink", Blink::new(2.0, 4).into()),
        ("Sequence", go.then(turn).into()),
        ("Spawn", go.and(turn).speed(0.5).into()),
        (
            "Repeat, FlipY",
            Sequence::new((FlipY::new(true), Delay::new(0.5), FlipY::new(false), Delay::new(0.5))).repeat(2).into(),
        ),
        ("Tween", Tween::new(2.0, 0.5, 1.3, |cx, node, x| cx.scene[node].anchor.x = x).into()),
    ]
}

#[rustfmt::skip]
const CURVES: [Curve; 16] = [
    Curve::SineInOut, Curve::In(3.0), Curve::Out(3.0), Curve::InOut(3.0),
    Curve::ExponentialIn, Curve::ExponentialOut, Curve::CircleIn, Curve::CircleOut,
    Curve::BackIn, Curve::BackOut, Curve::BackInOut, Curve::BounceIn,
    Curve::BounceOut, Curve::ElasticIn(0.3), Curve::ElasticOut(0.3), Curve::ElasticInOut(0.45),
];

impl Gallery {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        let (scene, bee) = (&mut cx.scene, cx.assets.atlas("boss.json")?.sprite("bee")?);
        scene.background = INK;
        let mut cards = (0..).map(|at| vec2(74.0 + (at % 8) as f32 * 116.0, 565.0 - (at / 8) as f32 * 138.0));
        let mut card = |scene: &mut Scene, name: String| {
            let caption = Label::new(name).font_size(11.0).fill(INK).at((0.0, -52.0));
            scene.add(
                Shape::rounded_rect((108.0, 128.0), 10.0)
                    .fill(Color::hex(0xfff3d6))
                    .at(cards.next().unwrap_or_default())
                    .child(caption),
            )
        };
        let mut parts = Vec::new();
        for (name, action) in actions() {
            let card = card(scene, name.into());
            parts.push(Target::new(scene.add_child(card, bee.clone().at((0.0, 8.0))), action.ping_pong()));
        }
        for curve in CURVES {
            let card = card(scene, format!("{curve:?}"));
            let graph = (0..=80).map(|x| vec2(x as f32 - 40.0, 56.0 * curve.at(x as f32 / 80.0) - 20.0));
            scene.add_child(card, Shape::line(graph, 1.5).color(Color::hex(0x8a5533)));
            let dot = scene.add_child(card, Shape::circle(5.0).fill(HONEY).stroke(1.5, INK).at((-40.0, -20.0)));
            parts.push(Target::new(
                dot,
                MoveBy::new(2.0, (80.0, 0.0)).and(MoveBy::new(2.0, (0.0, 56.0)).ease(curve)).ping_pong(),
            ));
        }
        scene.add(Sprite::solid((BAR, 14.0)).color(Color::hex(0x5a4450)).at((480.0, 50.0)));
        scene.add(Label::new("Drag along the bar to scrub. Space pauses.").font_size(13.0).at((480.0, 22.0)));
        let bar = scene.add(Progress::new(Sprite::solid((BAR, 14.0)), Wipe::Right).color(HONEY).at((480.0, 50.0)));
        Ok(Self { show: scene.run(scene.root(), Spawn::new(parts).forever()), bar, paused: false })
    }
}

impl Screen for Gallery {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        let scrub = cx.input.pointer().filter(|pointer| cx.input.held(Pointer::Primary) && pointer.y < 80.0);
        if let Some(pointer) = scrub {
            cx.scene.seek(self.show, ((pointer.x - 30.0) / BAR).clamp(0.0, 0.999) * LENGTH);
        }
        self.paused ^= cx.input.pressed(Key::Space);
        cx.scene.set_speed(self.show, if self.paused || scrub.is_some() { 0.0 } else { 1.0 });
        let share = cx.scene.elapsed(self.show).unwrap_or(0.0) % LENGTH / LENGTH;
        cx.scene.change(self.bar, |bar: &mut Progress| bar.value = share);
        Ok(())
    }
}
