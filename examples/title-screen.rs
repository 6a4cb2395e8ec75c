//! Three parallax planes in one container, which shrinks, grows and drifts for ever.

use multiplane::*;

fn main() -> GameResult {
    App::new("Title screen").size((320.0, 480.0)).flags().run(title)
}

pub fn title(cx: &mut Context) -> GameResult {
    let size = cx.scene.size();
    let sky = cx.assets.sprite("title_bg.png")?;
    let logo = cx.assets.sprite("title_logo.png")?;
    let copyright = cx.assets.sprite("title_copyright.png")?;
    let step = sky.size() / 16.0;

    let planes = cx.scene.add(Parallax::new());
    cx.scene.add_child(planes, sky.at(size / 2.0));
    cx.scene.add_child(planes, logo.at(size * vec2(0.5, 0.75)).with(Plane::ratio(2.0, 2.0)));
    cx.scene.add_child(planes, copyright.at(size * vec2(0.5, 0.25)).with(Plane::ratio(1.5, 1.5)));

    let shrink = ScaleBy::new(1.0, 0.75);
    let (up, right) = (MoveBy::new(1.0, (0.0, step.y)), MoveBy::new(1.0, (step.x, 0.0)));
    let legs = [up, right, up.reverse(), right.reverse()].map(|go| Sequence::new((shrink, shrink.reverse(), go)));
    cx.scene.run(planes, RepeatForever::new(Sequence::new(legs)));
    Ok(())
}
