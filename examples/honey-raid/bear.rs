//! The boss.

use multiplane::*;

use super::raid::{FOE, Foe, HARM, Raid};
use super::{INK, waves};

const HEALTH: u32 = 120;

pub struct Bear {
    pub head: NodeId,
    bar: NodeId,
}

impl Bear {
    pub fn show_health(&self, cx: &mut Context, health: u32) {
        cx.scene.change(self.bar, |bar: &mut Progress| bar.value = health as f32 / HEALTH as f32);
    }
}

pub fn arrive(raid: &mut Raid, cx: &mut Context, _: NodeId) -> GameResult {
    let head =
        raid.art.sprite("bear")?.anchor((0.5, 0.6)).at((110.0, 620.0)).z(1).with(Collider::circle(58.0).group(FOE));
    let head = cx.scene.add(head.with(Foe { health: HEALTH, points: 5000, gift: None }));
    let frame =
        Shape::rounded_rect((206.0, 14.0), 6.0).fill(INK).stroke(1.5, Color::WHITE).with(Pinned::new((0.5, 0.0), 8.0));
    let frame = cx.scene.add_child(cx.scene.hud(), frame);
    let bar = cx.scene.add_child(frame, Progress::new(raid.art.sprite("health_bar")?, Wipe::Right).at((0.0, 7.0)));
    raid.bear = Some(Bear { head, bar });

    let volleys = CallBlock::on(|raid: &mut Raid, cx, head| raid.spit(cx, head, 5)).then(Delay::new(0.8)).repeat(3);
    let [left, right] = [1.0, -1.0].map(|side| punch(raid, cx, side));
    let fight = Sequence::new((left?, volleys.clone(), right?, volleys)).forever();
    let sway = MoveBy::new(2.5, (100.0, 0.0)).ease(Curve::SineInOut).ping_pong().forever();
    let entry = MoveBy::new(1.5, (0.0, -230.0)).ease(Curve::BackOut);
    cx.scene.run(head, Sequence::new((waves::announce("The bear!".into()), entry, fight.and(sway))));
    Ok(())
}

/// Adds an arm beside the screen, and returns its swing. The palm is its child, so it follows with no more code.
fn punch(raid: &Raid, cx: &mut Context, side: f32) -> GameResult<Sequence> {
    let rest = vec2(160.0 - 280.0 * side, 290.0);
    let palm = Collider::circle(30.0).group(HARM).at((45.1, -256.1));
    let arm =
        cx.scene.add(raid.art.sprite("bear_arm")?.anchor((0.5, 0.8)).at(rest).scale_xy((side, 1.0)).z(4).child(palm));
    let warning = cx.scene.add(raid.art.sprite("warning")?.at((160.0 - 135.0 * side, 200.0)).visible(false));
    let swing = EaseIn::new(RotateBy::new(1.0, -105.0 * side).and(MoveBy::new(1.0, (100.0 * side, 200.0))), 4.0);
    let swing = Sequence::new((swing, MoveBy::new(0.4, (0.0, 200.0)), Place::new(rest), RotateTo::new(0.0, 0.0)));
    // The swing belongs to the arm, so that it is finished even if the bear falls meanwhile.
    let start = CallBlock::new(move |cx, _| cx.scene.run(arm, swing.clone()));
    Ok(Sequence::new((Target::new(warning, Blink::new(0.7, 3)), start, Delay::new(1.6))))
}
