//! How a part tells the engine what it is.
//!
//! The tree, the frame and the fast paths ask a part's [`Hooks`], and never test for its type. So a new kind of part
//! needs no edit in any of them.

use std::fmt::Debug;

use glam::{Affine2, Vec2, Vec4};

use super::Tree;
use crate::base::geometry::Rect;
use crate::base::state_hash::StateHash;
use crate::draw::Image;
use crate::draw::{Painter, Quad};

/// A part that gives its node something to show. A node has at most one.
pub(crate) trait Visual {
    /// What it covers of its node's space, if that is anything definite.
    fn bounds(&self, anchor: Vec2) -> Option<Rect>;

    /// A rectangle of its node's space outside which it is neither picked nor drawn, but for a few pixels. It may change
    /// only when the node is touched. Without one, it is asked to draw wherever it is.
    fn reach(&self, _anchor: Vec2) -> Option<Rect> {
        None
    }

    /// Whether it is picked at a point within its bounds.
    fn covers(&self, _anchor: Vec2, _point: Vec2) -> bool {
        true
    }

    /// Whether it is picked at a point of its node's space.
    fn is_at(&self, anchor: Vec2, point: Vec2) -> bool {
        self.bounds(anchor).is_some_and(|bounds| bounds.contains(point)) && self.covers(anchor, point)
    }

    /// Gives each image of the game's that it may show. A canvas needs this of its stamps, to keep them in order.
    fn each_image(&self, _visit: &mut dyn FnMut(&Image)) {}

    /// Adds its instances. It may be called when it is out of view, and should cull as cheaply as it can. It may not be
    /// called again until its node is touched or [repainted](Tree::repaint).
    fn draw(&self, at: &Placement, painter: &mut Painter);
}

/// Where and how a [`Visual`] is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub anchor: Vec2,
    /// From the node's space to pixels. It is finite.
    pub to_pixels: Affine2,
    pub world_to_pixels: Affine2,
    /// The colours and opacities of the node and its ancestors, multiplied together, with straight alpha.
    pub tint: Vec4,
}

impl Placement {
    /// Where a picture of some size lies, by the node's anchor.
    #[inline]
    pub fn quad(&self, size: Vec2) -> Quad {
        Quad::of(size, self.anchor, self.to_pixels.matrix2, self.to_pixels.translation)
    }

    /// Pixels to a point, along the axis that has more.
    #[inline]
    pub fn zoom(&self) -> f32 {
        self.to_pixels.x_axis.length_squared().max(self.to_pixels.y_axis.length_squared()).sqrt()
    }

    #[inline]
    pub fn tinted(&self, color: crate::base::color::Color) -> Vec4 {
        color.to_vec4().clamp(Vec4::ZERO, Vec4::ONE) * self.tint
    }
}

/// A part that moves on by itself, once a frame, unless its node is paused.
pub(crate) trait Stepped {
    fn step(&mut self, step: &Step) -> StepResult;
}

pub(crate) struct Step {
    /// The node's own share of the frame. It is above 0.
    pub seconds: f64,
    pub world: Affine2,
    /// Where the node is seen in the world, which may be between two fixed steps.
    pub shown_position: Vec2,
    /// Differs from node to node, and is the same on every run.
    pub seed: u64,
}

pub(crate) enum StepResult {
    LooksTheSame,
    LooksDifferent,
    RemoveNode,
}

/// What the engine knows of one type of part. Games cannot name it, so their parts are all [`opaque`](Self::opaque).
pub struct Hooks<T> {
    pub(super) as_visual: Option<fn(&T) -> &dyn Visual>,
    pub(super) as_stepped: Option<fn(&mut T) -> &mut dyn Stepped>,
    #[cfg(feature = "inspector")]
    pub(super) as_debug: Option<fn(&T) -> &dyn Debug>,
    pub(super) is_modifier: bool,
    pub(super) is_paint: bool,
    pub(super) overhangs: fn(&T) -> bool,
    pub(super) hash: fn(&T, &mut StateHash),
    pub(super) describe: Option<fn(&T) -> String>,
    pub(super) presence_changed: fn(&mut Tree, u32, bool),
}

impl<T> Hooks<T> {
    /// A part of which the engine knows only that it is there.
    pub(crate) fn opaque() -> Self {
        Self {
            as_visual: None,
            as_stepped: None,
            #[cfg(feature = "inspector")]
            as_debug: None,
            is_modifier: false,
            is_paint: false,
            overhangs: |_| false,
            hash: |_, _| {},
            describe: None,
            presence_changed: |_, _, _| {},
        }
    }

    /// A part that drawing does not read. What `Debug` prints of it goes into the scene's hash.
    pub(crate) fn data() -> Self
    where
        T: Debug,
    {
        Self {
            #[cfg(feature = "inspector")]
            as_debug: Some(|part| part),
            hash: |part, hash| hash.debug(part),
            ..Self::opaque()
        }
    }

    /// A part that changes how its node or its subtree is drawn or picked. Only such a part can be read during a walk,
    /// and a node that has one leaves every fast path of drawing.
    pub(crate) fn modifier() -> Self
    where
        T: Debug,
    {
        Self { is_modifier: true, overhangs: |_| true, ..Self::data() }
    }

    /// A modifier that only changes the colours of what its node draws, and is among the [`Paints`](super::Paints). A
    /// node with no other kind may be in a cluster.
    pub(crate) fn paint() -> Self
    where
        T: Debug,
    {
        Self { is_paint: true, ..Self::modifier() }
    }

    pub(crate) fn visual() -> Self
    where
        T: Debug + Visual,
    {
        Self { as_visual: Some(|part| part), ..Self::data() }
    }

    /// A visual that the walk must look into.
    pub(crate) fn also_modifier(self) -> Self {
        Self { is_modifier: true, overhangs: |_| true, ..self }
    }

    /// For a modifier with which a subtree shows nothing outside the [reach](Visual::reach) of its visuals, so that it can be
    /// culled as a whole.
    pub(crate) fn within_reach(self) -> Self {
        self.overhangs_if(|_| false)
    }

    pub(crate) fn overhangs_if(self, overhangs: fn(&T) -> bool) -> Self {
        Self { overhangs, ..self }
    }

    pub(crate) fn stepped(self) -> Self
    where
        T: Stepped,
    {
        Self { as_stepped: Some(|part| part), ..self }
    }

    /// For a part whose `Debug` leaves some of its state out, or shows a cache.
    pub(crate) fn hash(self, hash: fn(&T, &mut StateHash)) -> Self {
        Self { hash, ..self }
    }

    /// What [`Scene::dump`](crate::Scene::dump) says of it.
    pub(crate) fn describe(self, describe: fn(&T) -> String) -> Self {
        Self { describe: Some(describe), ..self }
    }

    /// Called after a node, given by its slot, has got the part (true) or lost it (false). Not when the node is removed.
    pub(crate) fn on_presence_changed(self, presence_changed: fn(&mut Tree, u32, bool)) -> Self {
        Self { presence_changed, ..self }
    }
}
