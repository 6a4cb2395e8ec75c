//! The part that ties two bodies together.

use crate::scene::tree::{Hooks, NodeId, Part};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JointKind {
    Hinge,
    Slider,
    Wheel,
    Weld,
    Rope,
    Spring,
    Drag,
}

/// Ties two [bodies](crate::Body) together, which then do not collide. It needs the feature `physics`.
///
/// A joint is a node, and where that is at its first step is the anchor. Each of the two nodes that it is given stands
/// for the nearest body at or above it, or for the world if there is none. The joint's node is removed with either of
/// them or its body, and when the joint [breaks](#structfield.breaks_at). While a field is NaN it holds nothing.
///
/// ```
/// # use multiplane::{Body, Joint, prelude::*};
/// # let mut scene = Scene::new((320.0, 480.0));
/// let door = scene.add(Body::dynamic().with(Collider::rect((8.0, 60.0))).at((100.0, 30.0)));
/// scene.add_child(door, Joint::hinge(scene.root(), door).limits(-90.0, 90.0).at((0.0, 30.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    pub(super) kind: JointKind,
    pub(super) nodes: [NodeId; 2],
    /// The least and most that the second body may go from where it started, against the first: degrees clockwise for a
    /// hinge, where they must span less than a turn, and points forward for a slider or a wheel.
    pub limits: Option<(f32, f32)>,
    /// What the motor drives the second body at, against the first: degrees a second clockwise for a hinge or a wheel,
    /// and points a second forward for a slider. With a speed of 0 it is a brake.
    pub motor_speed: f32,
    /// The most torque, or for a slider force, that the motor has. At 0, the default, there is no motor. For a drag it is
    /// the most force that it pulls with, and 0 is no limit.
    pub motor_strength: f32,
    /// How many times a second a spring, a drag or a wheel's suspension would swing. Default 5.
    pub hertz: f32,
    /// From 0, at which it swings on and on, to 1, at which it just does not overshoot. Default 0.7.
    pub damping_ratio: f32,
    /// Of a rope, or of a spring at rest. By default it is the distance between its ends at its first step.
    pub length: Option<f32>,
    /// The force, in mass × points a second², at which it breaks. Default infinity.
    pub breaks_at: f32,
}

impl Joint {
    const fn new(kind: JointKind, first: NodeId, second: NodeId) -> Self {
        Self {
            kind,
            nodes: [first, second],
            limits: None,
            motor_speed: 0.0,
            motor_strength: 0.0,
            hertz: 5.0,
            damping_ratio: 0.7,
            length: None,
            breaks_at: f32::INFINITY,
        }
    }

    /// Lets the two turn about the anchor.
    pub const fn hinge(first: NodeId, second: NodeId) -> Self {
        Self::new(JointKind::Hinge, first, second)
    }

    /// Lets the second slide along the [`forward`](crate::Node::forward) of the joint's node, without turning.
    pub const fn slider(first: NodeId, second: NodeId) -> Self {
        Self::new(JointKind::Slider, first, second)
    }

    /// Lets the second turn about the anchor, and ride on a spring along the [`forward`](crate::Node::forward) of the
    /// joint's node. For a car, turn that node by 90°.
    pub const fn wheel(first: NodeId, second: NodeId) -> Self {
        Self::new(JointKind::Wheel, first, second)
    }

    /// Holds the two as they are.
    pub const fn weld(first: NodeId, second: NodeId) -> Self {
        Self::new(JointKind::Weld, first, second)
    }

    /// Keeps the second node within a [`length`](#structfield.length) of the anchor, which is on the first body.
    pub const fn rope(first: NodeId, second: NodeId) -> Self {
        Self::new(JointKind::Rope, first, second)
    }

    /// Draws the second node to a [`length`](#structfield.length) from the anchor, which is on the first body.
    pub const fn spring(first: NodeId, second: NodeId) -> Self {
        Self::new(JointKind::Spring, first, second)
    }

    /// Takes hold of a body at the anchor, and pulls it after the joint's node wherever that goes, as a pointer does.
    pub const fn drag(body: NodeId) -> Self {
        Self::new(JointKind::Drag, body, body)
    }

    setters!(hertz: f32, damping_ratio: f32, length: f32, breaks_at: f32);

    /// Sets [`limits`](#structfield.limits) to start with.
    #[must_use]
    pub const fn limits(self, least: f32, most: f32) -> Self {
        Self { limits: Some((least, most)), ..self }
    }

    /// Sets [`motor_speed`](#structfield.motor_speed) and [`motor_strength`](#structfield.motor_strength) to start with.
    #[must_use]
    pub const fn motor(self, speed: f32, strength: f32) -> Self {
        Self { motor_speed: speed, motor_strength: strength, ..self }
    }

    /// The two nodes that it was given. Those of a drag are the same.
    pub const fn nodes(&self) -> [NodeId; 2] {
        self.nodes
    }
}

impl Part for Joint {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data()
            .describe(|Self { kind, nodes: [first, second], .. }| format!("Joint({kind:?}, {first:?}, {second:?})"))
    }
}
