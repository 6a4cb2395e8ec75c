//! Reads the traces' notation for actions.

use multiplane::prelude::*;
use serde_json::Value;

use crate::case::{Stage, color, list, number, point};

/// `origin` is what to take off an absolute position, since cocos2d measures it from the parent's corner.
pub fn read(action: &Value, origin: Vec2) -> GameResult<Action> {
    let parts = list(action);
    let n = |at: usize| number(&parts[at]);
    let count = |at: usize| n(at) as u32;
    let v = |at: usize| point(&parts[at]);
    let points = |origin: Vec2| list(&parts[2]).iter().map(|p| point(p) - origin).collect::<Vec<_>>();
    let three = |origin: Vec2| [0, 1, 2].map(|at| points(origin)[at]);
    let inner = || read(&parts[parts.len() - 1], origin);
    let all = || parts[1..].iter().map(|part| read(part, origin)).collect::<GameResult<Vec<_>>>();
    Ok(match parts[0].as_str().unwrap_or_default() {
        "MoveBy" => MoveBy::new(n(1), v(2)).into(),
        "MoveTo" => MoveTo::new(n(1), v(2) - origin).into(),
        "ScaleBy" => ScaleBy::xy(n(1), v(2)).into(),
        "ScaleTo" => ScaleTo::xy(n(1), v(2)).into(),
        "RotateBy" => RotateBy::new(n(1), n(2)).into(),
        "RotateTo" => RotateTo::new(n(1), n(2)).into(),
        "SkewBy" => SkewBy::new(n(1), v(2)).into(),
        "SkewTo" => SkewTo::new(n(1), v(2)).into(),
        "JumpBy" => JumpBy::new(n(1), v(2), n(3), count(4)).into(),
        "JumpTo" => JumpTo::new(n(1), v(2) - origin, n(3), count(4)).into(),
        "BezierBy" => BezierBy::new(n(1), three(Vec2::ZERO)).into(),
        "BezierTo" => BezierTo::new(n(1), three(origin)).into(),
        "CatmullRomBy" => CatmullRomBy::new(n(1), points(Vec2::ZERO)).into(),
        "CatmullRomTo" => CatmullRomTo::new(n(1), points(origin)).into(),
        "CardinalSplineBy" => CardinalSplineBy::new(n(1), points(Vec2::ZERO), n(3)).into(),
        "CardinalSplineTo" => CardinalSplineTo::new(n(1), points(origin), n(3)).into(),
        "FadeIn" => FadeIn::new(n(1)).into(),
        "FadeOut" => FadeOut::new(n(1)).into(),
        "FadeTo" => FadeTo::new(n(1), n(2) / 255.0).into(),
        "TintBy" => TintBy::new(n(1), color(&parts[2]).r, color(&parts[2]).g, color(&parts[2]).b).into(),
        "TintTo" => TintTo::new(n(1), color(&parts[2])).into(),
        "Blink" => Blink::new(n(1), count(2)).into(),
        "DelayTime" => Delay::new(n(1)).into(),
        "Place" => Place::new(v(1) - origin).into(),
        "Show" => Show.into(),
        "Hide" => Hide.into(),
        "ToggleVisibility" => ToggleVisibility.into(),
        "FlipX" => FlipX::new(parts[1] == true).into(),
        "FlipY" => FlipY::new(parts[1] == true).into(),
        "RemoveSelf" => RemoveSelf.into(),
        "CallFunc" => {
            let (label, properties) = (parts[1].clone(), parts.get(2).cloned().unwrap_or_default());
            CallBlock::on(move |stage: &mut Stage, cx, node| stage.call(&mut cx.scene, node, &label, &properties))
                .into()
        }
        "Sequence" => Sequence::new(all()?).into(),
        "Spawn" => Spawn::new(all()?).into(),
        "Repeat" => Repeat::new(inner()?, count(1)).into(),
        "RepeatForever" => RepeatForever::new(inner()?).into(),
        "Speed" => Speed::new(inner()?, n(1)).into(),
        "Reverse" => inner()?.reverse()?,
        "Ease" => Ease::new(inner()?, curve(list(&parts[1]))?).into(),
        other => return Err(format!("unknown action {other:?}").into()),
    })
}

fn curve(parts: &[Value]) -> GameResult<Curve> {
    let n = |at: usize| parts.get(at).map_or(0.3, number);
    macro_rules! by_name {
        ($($name:ident $(($($at:literal),*))?)*) => {
            match parts[0].as_str().unwrap_or_default() {
                $(stringify!($name) => Ok(Curve::$name $(($(n($at)),*))?),)*
                "Bezier" => Ok(Curve::Bernstein(n(1), n(2), n(3), n(4))),
                other => Err(format!("unknown curve {other:?}").into()),
            }
        };
    }
    by_name! {
        In(1) Out(1) InOut(1) ElasticIn(1) ElasticOut(1) ElasticInOut(1)
        SineIn SineOut SineInOut QuadraticIn QuadraticOut QuadraticInOut CubicIn CubicOut CubicInOut
        QuarticIn QuarticOut QuarticInOut QuinticIn QuinticOut QuinticInOut CircleIn CircleOut CircleInOut
        ExponentialIn ExponentialOut ExponentialInOut BackIn BackOut BackInOut BounceIn BounceOut BounceInOut
    }
}
