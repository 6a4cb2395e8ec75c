//! An action for any value of a game's own.

use glam::{Vec2, Vec3, Vec4};

use super::callback::done;
use crate::base::color::Color;
use crate::game::{Callback, Context, Outcome, Screen};
use crate::scene::action::vocabulary::action;
use crate::scene::action::{Action, Leaf, OpaqueCallback};
use crate::scene::tree::NodeId;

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

    /// The tween from `to` to `from`.
    pub fn reverse(&self) -> Self {
        Self { backwards: !self.backwards, ..self.clone() }
    }
}

action!(Tween, |this| Action::leaf(this.duration, Leaf::Tween { callback: this.callback, backwards: this.backwards }));
