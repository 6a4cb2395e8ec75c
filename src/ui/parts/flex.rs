//! What a game says of a flexible layout.

use glam::Vec2;

use crate::scene::tree::{Hooks, Part};

/// Lays a node's children out in a row, a column or a grid, as CSS's flexbox and grid do, at the end of each frame.
///
/// ```
/// # use multiplane::{Flex, FlexItem, prelude::*};
/// # let mut scene = Scene::new((320.0, 480.0));
/// let buttons = ["Keep", "Delete"].map(|text| Widget::button(text, |_, _| ()).with(FlexItem::new().grow(1.0)));
/// let dialog = Flex::column().width(260.0).padding(16.0).gap(12.0)
///     .with(Shape::rounded_rect((24.0, 24.0), 12.0).fill(Color::hex(0x3a2a40)))
///     .child(Label::new("Delete this save? It cannot be brought back."))
///     .child(Flex::row().gap(8.0).children(buttons));
/// scene.add_child(scene.hud(), dialog.at((160.0, 240.0)));
/// ```
///
/// **A child's [`position`](crate::Node::position) is from its place,** and the layout never writes it. So a child that
/// starts `.at((-300.0, 0.0))` and runs a `MoveTo` to zero slides in, while the others keep still.
///
/// | A child that has | Takes the room of | And when given more or less |
/// | --- | --- | --- |
/// | A label, or a button | Its text | Wraps |
/// | Another widget, a text field, a panel or a rectangle | Itself | Stretches |
/// | Any other picture | That, whatever its scale | Stays in the middle |
/// | Only children | All that they show | Stays in the middle |
///
/// A hidden child takes no room. The node's anchor places the whole box, and a panel or rectangle on the node itself
/// grows to fill it. Children keep the order in which they were first laid out, whatever becomes of their `z`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flex {
    /// Points between one child and the next, across and down.
    pub gap: Vec2,
    /// Points between the edges and the children: left, right, top and bottom.
    pub padding: [f32; 4],
    /// Default `None`: what the children need, or what a layout round this one gives it.
    pub width: Option<f32>,
    /// Likewise.
    pub height: Option<f32>,
    /// Whether it is as large as what the window shows, unless it is in another layout or has a width or a height.
    pub fills_screen: bool,
    /// Whether children that do not fit start another row or column.
    pub wraps: bool,
    /// Where children lie across the row or column, or in their cells. Rows centre them, and the others stretch them.
    pub align: FlexAlign,
    /// What becomes of the room that is left along a row or column. Default [`Justify::Start`].
    pub justify: Justify,
    pub(in crate::ui) flow: Flow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) enum Flow {
    Row,
    Column,
    /// Of so many columns.
    Grid(u16),
}

/// Where a child of a [`Flex`] lies across it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlexAlign {
    /// At the left or the top.
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// All the way across, unless it has a size of its own.
    Stretch,
}

/// Where the children of a [`Flex`] lie along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Justify {
    /// At the left or the top.
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// Spread from one edge to the other.
    Between,
    /// Spread, with as much room at the edges as between them.
    Evenly,
}

impl Part for Flex {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data().describe(|flex| format!("Flex({:?})", flex.flow))
    }
}

impl Flex {
    /// The most columns of a grid, and the most that a child may span.
    pub(in crate::ui) const MOST_COLUMNS: u32 = 1000;

    fn of(flow: Flow, align: FlexAlign) -> Self {
        Self {
            gap: Vec2::ZERO,
            padding: [0.0; 4],
            width: None,
            height: None,
            fills_screen: false,
            wraps: false,
            align,
            justify: Justify::Start,
            flow,
        }
    }

    /// From left to right.
    pub fn row() -> Self {
        Self::of(Flow::Row, FlexAlign::Center)
    }

    /// From top to bottom.
    pub fn column() -> Self {
        Self::of(Flow::Column, FlexAlign::Stretch)
    }

    /// In rows of 1 to 1,000 columns. Those are equally wide, but for one whose children need more than its share.
    pub fn grid(columns: u32) -> Self {
        Self::of(Flow::Grid(columns.clamp(1, Self::MOST_COLUMNS) as u16), FlexAlign::Stretch)
    }

    setters!(width: f32, height: f32, fills_screen: bool, wraps: bool, align: FlexAlign, justify: Justify);

    /// Sets the [`gap`](#structfield.gap), the same both ways.
    #[must_use]
    pub fn gap(self, gap: f32) -> Self {
        Self { gap: Vec2::splat(gap), ..self }
    }

    /// Sets the [`padding`](#structfield.padding), the same on every side.
    #[must_use]
    pub fn padding(self, padding: f32) -> Self {
        self.padding_xy((padding, padding))
    }

    /// Sets the [`padding`](#structfield.padding) at the sides, and at the top and bottom.
    #[must_use]
    pub fn padding_xy(self, padding: impl Into<Vec2>) -> Self {
        let Vec2 { x, y } = padding.into();
        Self { padding: [x, x, y, y], ..self }
    }
}

/// How one child of a [`Flex`] or a [`ScrollView`](crate::ScrollView) is laid out. Alone, one that grows is a spacer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlexItem {
    /// Its share of the room that is left along the row or column. Default 0.
    pub grow: f32,
    /// Default `None`: what it needs.
    pub width: Option<f32>,
    /// Likewise.
    pub height: Option<f32>,
    /// Points that are kept clear round it: left, right, top and bottom. They may be negative, to overlap.
    pub margin: [f32; 4],
    /// Default `None`: the layout's.
    pub align: Option<FlexAlign>,
    /// How many columns of a grid it takes. Default 1.
    pub span: u32,
    /// Children are laid out from the lowest of these. Default 0.
    pub order: i32,
    /// Whether the layout passes over it, as for a badge. Its position is then from the parent's anchor, as usual.
    pub absolute: bool,
}

impl Part for FlexItem {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Default for FlexItem {
    fn default() -> Self {
        Self::new()
    }
}

impl FlexItem {
    /// One that changes nothing yet.
    pub const fn new() -> Self {
        Self { grow: 0.0, width: None, height: None, margin: [0.0; 4], align: None, span: 1, order: 0, absolute: false }
    }

    setters!(grow: f32, width: f32, height: f32, align: FlexAlign, span: u32, order: i32, absolute: bool);

    /// Sets the [`margin`](#structfield.margin), the same on every side.
    #[must_use]
    pub fn margin(self, margin: f32) -> Self {
        self.margin_xy((margin, margin))
    }

    /// Sets the [`margin`](#structfield.margin) at the sides, and at the top and bottom.
    #[must_use]
    pub fn margin_xy(self, margin: impl Into<Vec2>) -> Self {
        let Vec2 { x, y } = margin.into();
        Self { margin: [x, x, y, y], ..self }
    }
}
