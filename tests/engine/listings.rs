//! The two programs that the API was designed from, letter for letter. They must always compile.
#![allow(dead_code)]

use multiplane::prelude::*;

fn main() -> GameResult {
    App::new("Title screen").size((320.0, 480.0)).run(title)
}

fn title(cx: &mut Context) -> GameResult {          // `()` is a Screen with no logic
    let size = cx.scene.size();
    let sky = cx.assets.sprite("title_bg.png")?;
    let logo = cx.assets.sprite("title_logo.png")?;
    let step = sky.size() / 16.0;

    let planes = cx.scene.add(Parallax::new());
    cx.scene.add_child(planes, sky.at(size / 2.0));
    cx.scene.add_child(planes, logo.at(size * vec2(0.5, 0.75)).z(2).with(Plane::ratio(2.0, 2.0)));

    let shrink = ScaleBy::new(1.0, 0.75);
    let (up, right) = (MoveBy::new(1.0, (0.0, step.y)), MoveBy::new(1.0, (step.x, 0.0)));
    let legs = [up, right, up.reverse(), right.reverse()]
        .map(|go| Sequence::new((shrink, shrink.reverse(), go)));
    cx.scene.run(planes, RepeatForever::new(Sequence::new(legs)));
    Ok(())
}

const BEE: Group = Group::new(0);
const PALM: Group = Group::new(1);

struct Boss { arm: NodeId, bee: NodeId, lives: u32 }
struct Velocity(Vec2);
impl Part for Velocity {}

impl Boss {
    fn new(cx: &mut Context) -> GameResult<Self> {
        // The palm is a child of the arm, so it follows with no per-frame code.
        let palm = Collider::circle(30.0).group(PALM).hits(BEE).at((45.1, -256.1));
        let arm = cx.scene.add(cx.assets.sprite("bear_arm.png")?.anchor((0.5, 0.8)).child(palm));
        let bee = cx.scene.add(Collider::circle(8.0).group(BEE).at(cx.scene.size() / 2.0));
        Ok(Self { arm, bee, lives: 3 })
    }

    fn punch(&mut self, cx: &mut Context, body: NodeId) {
        let rest = cx.scene[self.arm].position;
        let swing = Spawn::new((RotateBy::new(1.0, -105.0), MoveBy::new(1.0, (100.0, 200.0))));
        let reset = CallBlock::new(move |cx, arm| {
            cx.scene[arm].position = rest;
            cx.scene[arm].rotation = 0.0;
        });
        let punch = Sequence::new((EaseIn::new(swing, 4.0), MoveBy::new(0.4, (0.0, 200.0)), reset));
        let turn = (Target::new(self.arm, punch), Delay::new(0.2), CallBlock::on(Self::shoot));
        cx.scene.run(body, Sequence::new(turn));
    }

    fn shoot(&mut self, cx: &mut Context, body: NodeId) -> GameResult {
        let honey = cx.assets.sprite("honey.png")?.at(cx.scene.world_position(body));
        cx.scene.add(honey.with(Velocity(vec2(0.0, -90.0))));
        Ok(())
    }
}

impl Screen for Boss {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        cx.scene[self.bee].position += cx.input.direction() * 200.0 * dt;
        for (_, node, velocity) in cx.scene.each_mut::<Velocity>() {   // a game's own Part
            node.position += velocity.0 * dt;
        }
        Ok(())
    }

    fn contact(&mut self, _: &mut Context, contact: &Contact) -> GameResult {
        if let Some((_bee, _palm)) = contact.between(BEE, PALM) { self.lives -= 1; }
        Ok(())
    }
}

#[test]
fn the_bee_starts_unhurt() -> GameResult {          // no window; no GPU until a picture is asked for
    let mut game = App::new("Bear boss").size((320.0, 480.0)).headless(Boss::new)?;
    game.step(1.0 / 60.0)?;
    assert_eq!(game.screen::<Boss>().unwrap().lives, 3);
    assert_eq!(game.context().scene.size(), vec2(320.0, 480.0));
    Ok(())
}
