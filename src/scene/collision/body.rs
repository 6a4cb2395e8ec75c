//! What a game attaches to a node to make it a rigid body.

use glam::{DVec2, Vec2};

use crate::scene::tree::{Hooks, Part, Tree};

/// What moves a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity, forces, joints and other solids. It lives in the world, so its parent does not carry it. Its node's
    /// position and rotation are written after each step, and any other write to them is a jump that keeps its velocity.
    Dynamic,
    /// Its node, however that is moved. It carries and shoves dynamic bodies, and nothing stops it.
    Kinematic,
    /// Nothing. If its node is moved, that is a jump.
    Fixed,
}

/// Makes the colliders of its node and of the descendants solid, but for sensors and those under another body. Solids
/// push each other if one is dynamic and either [`hits`](crate::Collider::hits) the other. It needs the feature `physics`.
///
/// A body is held still while its node is paused. It is out of the simulation while a field is NaN or past 10¹², and so
/// is a dynamic one whose mass is not above 0; either is reported once.
///
/// ```
/// # use multiplane::{Body, prelude::*};
/// # let mut scene = Scene::new((320.0, 480.0));
/// scene.add(Body::fixed().with(Collider::rect((320.0, 20.0))).at((160.0, 10.0)));
/// let ball = scene.add(Body::dynamic().mass(2.0).with(Collider::circle(8.0)).at((160.0, 400.0)));
/// scene.change(ball, |body: &mut Body| body.push((100.0, 0.0)));
/// assert_eq!(scene.part::<Body>(ball).unwrap().velocity.x, 50.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// Of its centre of mass, in points a second in the world, up to 100,000. A kinematic body's only tells how it moved.
    pub velocity: Vec2,
    /// Degrees a second, clockwise.
    pub spin: f32,
    /// It is spread over the area of the body's solid colliders. Default 1.
    pub mass: f32,
    /// What gravity is multiplied by. Default 1.
    pub gravity_scale: f32,
    /// How quickly it slows down: at 1, it loses about 63% of its speed each second. Default 0.
    pub damping: f32,
    /// How quickly it stops spinning, as `damping` does for its speed. Default 0.
    pub spin_damping: f32,
    /// Whether nothing turns it. Default false.
    pub upright: bool,
    /// Whether it cannot pass through a dynamic body, however fast it is, unless that is a bullet too. No dynamic body
    /// passes through the other kinds. Default false.
    pub bullet: bool,
    /// Mass × points a second², at its centre of mass. It lasts until it is changed.
    pub force: Vec2,
    /// Force × points, clockwise. It lasts until it is changed.
    pub torque: f32,
    pub(crate) twist: Twist,
    pub(crate) is_asleep: bool,
}

/// The calls of [`Body::push_at`] since the last step. Only the solver knows the centre of mass, and so their effect on
/// the spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Twist {
    pub impulse: DVec2,
    /// Anticlockwise, about the world's origin.
    pub moment: f64,
}

impl Body {
    const fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            velocity: Vec2::ZERO,
            spin: 0.0,
            mass: 1.0,
            gravity_scale: 1.0,
            damping: 0.0,
            spin_damping: 0.0,
            upright: false,
            bullet: false,
            force: Vec2::ZERO,
            torque: 0.0,
            twist: Twist { impulse: DVec2::ZERO, moment: 0.0 },
            is_asleep: false,
        }
    }

    /// One that falls, and is pushed about: [`BodyKind::Dynamic`].
    pub const fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// One that follows its node, such as a lift: [`BodyKind::Kinematic`].
    pub const fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// One that stays where it is, such as the ground: [`BodyKind::Fixed`].
    pub const fn fixed() -> Self {
        Self::new(BodyKind::Fixed)
    }

    setters!(velocity: impl Into<Vec2>, spin: f32, mass: f32, gravity_scale: f32, damping: f32, spin_damping: f32);
    setters!(upright: bool, bullet: bool, force: impl Into<Vec2>, torque: f32);

    /// Gives a dynamic body an impulse, in mass × points a second, at its centre of mass.
    pub fn push(&mut self, impulse: impl Into<Vec2>) {
        if self.kind == BodyKind::Dynamic && self.mass > 0.0 {
            self.velocity += impulse.into() / self.mass;
        }
    }

    /// Gives a dynamic body an impulse at a point of the world. Its velocity changes now, and its spin at the next step.
    pub fn push_at(&mut self, impulse: impl Into<Vec2>, point: impl Into<Vec2>) {
        let (impulse, point) = (impulse.into(), point.into());
        self.push(impulse);
        if self.kind == BodyKind::Dynamic && (impulse + point).is_finite() {
            self.twist.impulse += impulse.as_dvec2();
            self.twist.moment += point.as_dvec2().perp_dot(impulse.as_dvec2());
        }
    }

    /// Whether it has been at rest for long enough to be left out of the steps. Any change to it, or a touch, wakes it.
    pub fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    /// The slot of the nearest body at or above a node, and that body.
    #[inline]
    pub(crate) fn owner(tree: &Tree, index: u32) -> Option<(u32, &Self)> {
        tree.nearest_with(index)
    }
}

impl Part for Body {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data()
            .describe(|body| format!("Body({:?}{})", body.kind, if body.is_asleep { ", asleep" } else { "" }))
            .on_presence_changed(|tree, index, is_present| {
                if is_present {
                    tree.watch(index);
                }
            })
    }
}
