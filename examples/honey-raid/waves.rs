//! The waves that come before the bear.

use multiplane::*;

use super::raid::{FOE, Foe, Gift, Raid};
use super::text;

/// Each starts and ends off the screen. Every other wave is mirrored.
const SWOOP: &[(f32, f32)] = &[(50.0, 520.0), (70.0, 330.0), (160.0, 250.0), (260.0, 320.0), (360.0, 440.0)];
const SNAKE: &[(f32, f32)] =
    &[(160.0, 520.0), (60.0, 410.0), (260.0, 300.0), (60.0, 190.0), (220.0, 80.0), (160.0, -40.0)];
const LOOP: &[(f32, f32)] =
    &[(-40.0, 420.0), (200.0, 400.0), (250.0, 290.0), (150.0, 230.0), (90.0, 320.0), (190.0, 350.0), (360.0, 160.0)];
const MARCH: &[(f32, f32)] = &[(-40.0, 430.0), (100.0, 370.0), (220.0, 400.0), (360.0, 350.0)];

/// The kind of foe, how many, their path, and what the first of them drops.
type Wave = (&'static str, u32, &'static [(f32, f32)], Option<Gift>);

const WAVES: [Wave; 8] = [
    ("wasp", 6, SWOOP, None),
    ("wasp", 6, SWOOP, Some(Gift::Flower)),
    ("wasp", 9, SNAKE, None),
    ("beetle", 3, MARCH, Some(Gift::Flower)),
    ("wasp", 9, LOOP, None),
    ("beetle", 4, MARCH, Some(Gift::Heart)),
    ("wasp", 12, SNAKE, Some(Gift::Flower)),
    ("beetle", 4, SWOOP, None),
];

/// Shows some words for a moment.
pub fn announce(words: String) -> CallBlock {
    CallBlock::new(move |cx, _| {
        let show = Sequence::new((
            ScaleTo::new(0.3, 1.0).ease(Curve::BackOut),
            Delay::new(0.8),
            FadeOut::new(0.3),
            RemoveSelf,
        ));
        cx.scene.add_child(cx.scene.hud(), text(&words, 28.0).at((160.0, 300.0)).scale(0.0).running(show))
    })
}

/// One action for all the waves, each waiting for the last to be gone.
pub fn script(cx: &mut Context) -> GameResult<Sequence> {
    let art = cx.assets.atlas("raid.json")?;
    let waves = WAVES.into_iter().enumerate().map(|(number, (kind, count, path, gift))| {
        let route = Route::smooth(path.iter().map(|&(x, y)| (if number % 2 == 0 { x } else { 320.0 - x }, y)));
        let (sprite, is_wasp) = (art.sprite(kind)?, kind == "wasp");
        let (health, speed, gap) = if is_wasp { (1, 150.0, 0.35) } else { (5, 60.0, 1.3) };
        let flight = FollowTo::new(route.length() / speed, route).facing(-90.0).then(RemoveSelf);
        let spit = Delay::new(if is_wasp { 2.2 } else { 1.5 })
            .then(CallBlock::on(move |raid: &mut Raid, cx, foe| raid.spit(cx, foe, if is_wasp { 1 } else { 3 })));
        let spawn = |gift| {
            let (sprite, life) = (sprite.clone(), flight.clone().and(spit.clone().forever()));
            CallBlock::new(move |cx, _| {
                let body = Collider::circle(sprite.size().x * 0.36).group(FOE);
                cx.scene.add(
                    sprite
                        .clone()
                        .at((0.0, 600.0))
                        .with(body)
                        .with(Foe { health, points: 100 * health, gift })
                        .running(life.clone()),
                )
            })
            .then(Delay::new(gap))
        };
        let cleared = WaitUntil::new(|cx, _| cx.scene.each::<Foe>().next().is_none());
        Ok(Sequence::new((
            announce(format!("Wave {}", number + 1)),
            Delay::new(1.0),
            spawn(gift),
            spawn(None).repeat(count - 1),
            cleared,
        )))
    });
    waves.collect()
}
