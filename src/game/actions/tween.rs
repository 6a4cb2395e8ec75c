//! An action for any value of a game's own.

use glam::{Vec2, Vec3, Vec4};

use super::callback::done;
use crate::base::color::Color;
use crate::base::error::{Error, GameResult};
use crate::draw::{Effect, Material, Param};
use crate::game::{Callback, Context, Outcome, Screen};
use crate::scene::action::vocabulary::action;
use crate::scene::action::{Action, Leaf, OpaqueCallback};
use crate::scene::tree::{Flash, NodeId};
use crate::scene::{Effects, Scene};

/// A value that a [`Tween`] can change smoothly.
pub trait Lerp: 'static {
    /// The value at a share of the way from one to another. An ease may take the share outside 0..1.
    fn between(from: &Self, to: &Self, share: f32) -> Self;
}

macro_rules! lerp {
    ($($type:ty),* => |$from:ident, $to:ident, $share:ident| $value:expr) => {$(
        impl Lerp for $type {
            fn between(&$from: &Self, &$to: &Self, $share: f32) -> Self {
                $value
            }
        }
    )*};
}
lerp!(f32, Vec2, Vec3, Vec4 => |from, to, share| if share == 1.0 { to } else { from + (to - from) * share });
lerp!(f64 => |from, to, share| if share == 1.0 { to } else { from + (to - from) * f64::from(share) });
lerp!(i32, u32, i64, u64, usize => |from, to, share| f64::between(&(from as f64), &(to as f64), share).round() as Self);
lerp!(Color => |from, to, share| Color::from_vec4(Vec4::between(&from.to_vec4(), &to.to_vec4(), share)));

/// Changes any value over time, by handing it to a function whenever the action moves on.
///
/// It eases, repeats, reverses and seeks like any other action, and always ends by handing over the last value.
///
/// ```
/// # use multiplane::prelude::*;
/// let zoom_in = Tween::new(0.5, 1.0, 2.0, |cx, _, zoom| cx.scene.camera.zoom = zoom).ease(Curve::SineInOut);
/// ```
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct Tween {
    duration: f32,
    callback: OpaqueCallback,
    backwards: bool,
}

impl Tween {
    /// Calls `set` with the action's node and a value on its way from `from` to `to`.
    pub fn new<T: Lerp, R: Outcome>(
        duration: f32,
        from: T,
        to: T,
        set: impl Fn(&mut Context, NodeId, T) -> R + 'static,
    ) -> Self {
        let callback = Callback::opaque(move |_, cx, node, share| done(set(cx, node, T::between(&from, &to, share))));
        Self { duration, callback, backwards: false }
    }

    /// The same with the running screen as well; compare [`CallBlock::on`](crate::CallBlock::on).
    pub fn on<S: Screen, T: Lerp, R: Outcome>(
        duration: f32,
        from: T,
        to: T,
        set: impl Fn(&mut S, &mut Context, NodeId, T) -> R + 'static,
    ) -> Self {
        let callback = Callback::opaque(move |running, cx, node, share| {
            done(set(running.downcast_mut()?, cx, node, T::between(&from, &to, share)))
        });
        Self { duration, callback, backwards: false }
    }

    /// Gives its node a [`Flash`] that fades out, and then takes that off.
    ///
    /// ```
    /// # use multiplane::prelude::*;
    /// # let mut scene = Scene::new((320.0, 180.0));
    /// # let enemy = scene.add(Node::new());
    /// scene.run(enemy, Tween::flash(0.15, Color::WHITE));
    /// ```
    pub fn flash(duration: f32, color: Color) -> Self {
        Self::new(duration, color.a, 0.0, move |cx, node, alpha| {
            if alpha > 0.0 {
                cx.scene.insert_part(node, Flash::new(color.with_alpha(alpha)));
            } else {
                cx.scene.remove_part::<Flash>(node);
            }
        })
    }

    /// Changes a parameter of its node's [`Material`]; or if that has none of the name, of each material among the node's
    /// [`Effects`] that has. If none has, or it is of another type, the frame ends with that error.
    pub fn param<T: Lerp + Param + Clone>(duration: f32, name: &str, from: T, to: T) -> Self {
        let name = name.to_owned();
        Self::new(duration, from, to, move |cx, node, value| -> GameResult {
            Ok(set_param(&mut cx.scene, node, &name, value)?)
        })
    }

    /// The tween from `to` to `from`.
    pub fn reverse(&self) -> Self {
        Self { backwards: !self.backwards, ..self.clone() }
    }
}

fn set_param<T: Param + Clone>(scene: &mut Scene, node: NodeId, name: &str, value: T) -> Result<(), Error> {
    let mut result = scene.part_mut::<Material>(node).map(|material| material.set(name, value.clone()));
    if !matches!(result, Some(Ok(())))
        && let Some(effects) = scene.part_mut::<Effects>(node)
    {
        for material in effects.list.iter_mut().filter_map(Effect::material_mut) {
            let set = material.set(name, value.clone());
            result = Some(result.map_or(set.clone(), |so_far| set.or(so_far)));
        }
    }
    result.unwrap_or_else(|| {
        Err(Error::bad_value(format!("Tween::param of {name:?}"), format!("{node:?} has no material")))
    })
}

action!(Tween, |this| Action::leaf(this.duration, Leaf::Tween { callback: this.callback, backwards: this.backwards }));
