//! Parts that draw a subtree apart, as one picture.

use crate::draw::{Blend, Effect, Filter};
use crate::scene::tree::{Hooks, NodeId, Part};

/// Draws a node and its descendants as one picture, applies a list of effects to that, and lays the result down with
/// the node's tint and opacity. With an empty list it is group opacity: overlapping parts fade as one.
///
/// On the root it takes in the background. Inside it, `Additive` still adds to what is behind the group, `Multiply`
/// darkens only the group, and `Erase` cuts a hole in it. Picking ignores it.
///
/// A frame has up to 16 levels of groups and masks, 1,024 passes, and 512 MiB of their pictures. The rest are drawn
/// plain, with a warning.
///
/// ```
/// # use multiplane::{Effect, Effects, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let world = scene.root();
/// scene.insert_part(world, Effects::new([Effect::blur(6.0), Effect::saturate(0.3)]));
/// scene.change(world, |effects: &mut Effects| effects.list[0].amount = 0.5);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Effects {
    /// In the order in which they are applied.
    pub list: Vec<Effect>,
    /// How the result combines with what is behind it.
    pub blend: Blend,
    /// With `Nearest` the result is in blocks of one point, to match pixel art. Otherwise it is smooth, even in
    /// pixel-art mode.
    pub filter: Filter,
}

impl Effects {
    /// They are applied in order.
    pub fn new(list: impl IntoIterator<Item = Effect>) -> Self {
        Self { list: list.into_iter().collect(), ..Self::default() }
    }

    setters!(blend: Blend, filter: Filter);
}

impl Part for Effects {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().describe(|effects| format!("Effects({})", effects.list.len()))
    }
}

/// Shows a subtree only as far as another picture is opaque. Masks nest, and come after their node's [`Effects`].
/// A node is picked only where both it and the mask would be.
///
/// For a rectangle, a [`Clip`](crate::Clip) is cheaper: a mask takes two passes.
///
/// ```
/// # use multiplane::{Mask, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let portrait = scene.add(Shape::circle(24.0).with(Mask::new()).child(Sprite::solid((64.0, 64.0))));
///
/// let torch = scene.add(Shape::circle(50.0).visible(false));
/// let darkness = scene.add(Sprite::solid((320.0, 180.0)).color(Color::BLACK).with(Mask::by(torch).inverted()));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mask {
    pub(crate) source: Option<NodeId>,
    pub(crate) is_inverted: bool,
}

impl Mask {
    /// Shows the node's descendants by the alpha of its own visual, which is not drawn. The node's tint and opacity
    /// apply to them, and not to that.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the node and its descendants by the alpha of another subtree, where that lies, whether or not its top is
    /// visible. One that is gone, or is in a circle of masks, is clear.
    pub fn by(source: NodeId) -> Self {
        Self { source: Some(source), is_inverted: false }
    }

    /// Swaps what is shown and what is hidden.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }
}

impl Part for Mask {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().describe(|mask| format!("{mask:?}"))
    }
}
