//! A picture for each state of a widget.

use std::rc::Rc;

use glam::Vec2;

use crate::scene::tree::{Hooks, Part, Visual};
use crate::scene::visual::{Panel, Shape, Sprite};

/// What the player is doing to a widget. Where several hold, it is the last of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WidgetState {
    /// Nothing.
    Normal,
    /// It has the focus, and that shows.
    Focused,
    /// The mouse is over it.
    Hovered,
    /// It is a toggle that is on, or the tab that is selected.
    Selected,
    /// It is being pressed.
    Held,
    /// It is not enabled.
    Disabled,
}

/// One picture of a [`Skin`]: a [`Sprite`], a [`Panel`] or a [`Shape`]. Panels and rectangles stretch to fit.
#[derive(Clone, Debug)]
pub struct SkinPicture(pub(in crate::ui) Rc<Kind>);

#[derive(Debug)]
pub(in crate::ui) enum Kind {
    Sprite(Sprite),
    Panel(Panel),
    Shape(Shape),
}

macro_rules! pictures {
    ($($type:ident),*) => {$(
        impl From<$type> for SkinPicture {
            fn from(picture: $type) -> Self {
                Self(Rc::new(Kind::$type(picture)))
            }
        }
    )*};
}
pictures!(Sprite, Panel, Shape);

impl SkinPicture {
    pub(in crate::ui) fn size(&self) -> Vec2 {
        match &*self.0 {
            Kind::Sprite(sprite) => sprite.size(),
            Kind::Panel(panel) => panel.size,
            Kind::Shape(shape) => shape.rect_size().unwrap_or(shape.bounds(Vec2::ZERO).unwrap_or_default().size()),
        }
    }
}

/// Pictures for the states of a [`Widget`](crate::Widget), a [`TextField`](crate::TextField) or an
/// [`Interactive`](crate::Interactive). Put it on the node, or in the [`Theme`](crate::Theme) for all widgets.
///
/// A state that has no picture takes the normal one. Without one for the focus, a ring shows that; and without one for
/// being disabled, the widget is dimmed.
///
/// ```
/// # use multiplane::{Skin, prelude::*};
/// fn play_button(cx: &mut Context) -> GameResult<NodeBuilder> {
///     let mut panel = |name| cx.assets.sprite(name).map(|sprite| Panel::new(sprite, 8.0, (160.0, 40.0)));
///     let skin = Skin::new(panel("up.png")?).hovered(panel("lit.png")?).held(panel("down.png")?);
///     Ok(Widget::button("Play", |_, _| ()).with(skin))
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Skin {
    normal: SkinPicture,
    /// By [`WidgetState`].
    others: [Option<SkinPicture>; 6],
}

impl Part for Skin {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

macro_rules! states {
    ($($method:ident: $state:ident),*) => {$(
        #[doc = concat!("Sets the picture for [`WidgetState::", stringify!($state), "`].")]
        #[must_use]
        pub fn $method(mut self, picture: impl Into<SkinPicture>) -> Self {
            self.others[WidgetState::$state as usize] = Some(picture.into());
            self
        }
    )*};
}

impl Skin {
    /// One picture for every state. Its size is the widget's, unless that has another.
    pub fn new(normal: impl Into<SkinPicture>) -> Self {
        Self { normal: normal.into(), others: Default::default() }
    }

    states!(hovered: Hovered, held: Held, selected: Selected, focused: Focused, disabled: Disabled);

    pub(in crate::ui) fn has(&self, state: WidgetState) -> bool {
        self.others[state as usize].is_some()
    }

    pub(in crate::ui) fn picture(&self, state: WidgetState) -> &SkinPicture {
        self.others[state as usize].as_ref().unwrap_or(&self.normal)
    }
}
