//! Effects on subtrees, each in a mask. Space or a click shows the next kind of transition.

use multiplane::*;

const CARD: Vec2 = vec2(200.0, 140.0);
const INK: Color = Color::hex(0x1b1426);

fn main() -> GameResult {
    App::new("Effects").size((880.0, 560.0)).flags().run(|cx| Gallery::new(cx, 0))
}

pub struct Gallery {
    turn: usize,
}

/// Makes the first of a node's effects come and go.
fn pulse() -> impl Into<Action> {
    let set = |cx: &mut Context, node, amount| cx.scene.change(node, |all: &mut Effects| all.list[0].amount = amount);
    Tween::new(2.0, 0.0, 1.0, set).ease(Curve::SineInOut).ping_pong().forever()
}

impl Gallery {
    pub fn new(cx: &mut Context, turn: usize) -> GameResult<Self> {
        let art = cx.assets.atlas("boss.json")?;
        let (sky, bear) = (art.sprite("sky")?, art.sprite("bear")?);
        let (sky, bear) = (|| sky.clone().scale(0.78), || bear.clone().scale(0.5).at((0.0, -20.0)));
        let whole = |effect| Effects::new([effect]).children([sky(), bear()]);
        let in_front = |effects: Effects| Node::new().children([sky(), bear().with(effects)]);
        let night = Sprite::solid(CARD).color(INK);
        let sign = Label::new("Honey").font_size(44.0).color(Color::hex(0xffd966));
        let ring = Shape::rounded_rect((164.0, 84.0), 20.0).fill(Color::CLEAR).stroke(4.0, Color::hex(0xff66b0));
        let sticker = [Effect::outline(10.0, Color::WHITE), Effect::shadow((6.0, -8.0), 8.0, INK.with_alpha(0.7))];
        let paw = art.sprite("bear_arm")?.scale(0.3).at((-52.0, -45.0)).rotation(195.0);
        let bite = [(100.0, 14.0), (66.0, 38.0), (44.0, 70.0), (96.0, 60.0)];
        let bite = bite.map(|place| Shape::circle(30.0).blend(Blend::Erase).at(place));
        let cards = [
            ("blur", Node::new().children([sky().with(Effects::new([Effect::blur(5.0)])).running(pulse()), bear()])),
            ("bloom", Effects::new([Effect::bloom(0.3, 7.0).amount(2.5)]).children([night, sign, ring.into()])),
            ("outline and shadow", in_front(Effects::new(sticker))),
            ("saturate", whole(Effect::saturate(0.0)).running(pulse())),
            ("waves", whole(Effect::waves(3.0, 50.0, 0.7))),
            ("ripple", whole(Effect::ripple((0.0, 0.0), 3.0, 22.0, 1.2))),
            ("twirl", whole(Effect::twirl((0.0, 0.0), 80.0, 220.0)).running(pulse())),
            ("lens", whole(Effect::lens((0.0, 0.0), 66.0, 2.0)).running(pulse())),
            ("material", whole(Effect::material(cx.assets.material("materials/crt.wgsl")?))),
            ("group opacity", Node::new().child(sky()).child(Effects::new([]).opacity(0.5).children([bear(), paw]))),
            ("mask", Label::new("BEAR").font_size(72.0).outline(2.5, INK).with(Mask::new()).child(sky())),
            ("erase", Effects::new([]).children([sky(), bear(), Node::new().children(bite)])),
        ];

        let glow = Color::hex([0x4a3868, 0x1f5a66][turn % 2]);
        let dusk = Gradient::radial((0.0, 0.0), 620.0, [glow, INK]);
        cx.scene.add(Sprite::solid(cx.scene.size()).at(cx.scene.size() / 2.0).with(dusk));
        for (number, (name, card)) in cards.into_iter().enumerate() {
            let number = (number + 5 * turn) % 12;
            let place = vec2(116.0 + 216.0 * (number % 4) as f32, 472.0 - 178.0 * (number / 4) as f32);
            cx.scene.add(Shape::rounded_rect(CARD, 14.0).at(place).with(Mask::new()).child(card));
            cx.scene.add(Label::new(name).font_size(14.0).at(place - vec2(0.0, 85.0)).color(Color::hex(0xe6def5)));
        }
        Ok(Self { turn })
    }
}

impl Screen for Gallery {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        if (cx.input.pressed(Key::Space) || cx.input.pressed(Pointer::Primary)) && !cx.is_in_transition() {
            let wipe = |seconds| Transition::wipe(seconds, (1.0, -0.4));
            let kinds = [Transition::page_turn, Transition::flip, Transition::dissolve, Transition::iris, wipe];
            let turn = self.turn + 1;
            cx.transition(kinds[self.turn % kinds.len()](1.2)).replace(move |cx| Self::new(cx, turn));
        }
        Ok(())
    }
}
