//! A window on more than fits.

use glam::{DVec2, Vec2};

use super::slide::Slide;
use crate::scene::tree::{Clip, Hooks, Part};

/// One of the two directions of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axis {
    /// Left and right.
    Horizontal,
    /// Up and down.
    Vertical,
}

impl Axis {
    /// The one that a direction is nearer to.
    pub(in crate::ui) fn of(way: Vec2) -> Self {
        if way.x.abs() > way.y.abs() { Self::Horizontal } else { Self::Vertical }
    }
}

/// Shows as much of a node's children as fits, and scrolls by finger, mouse, wheel, bar, keys and gamepad. It lines them
/// up along its direction, or as a [`Flex`](crate::Flex) on the same node says, and keeps the node's [`Clip`].
///
/// ```
/// # use multiplane::{Flex, ScrollView, prelude::*};
/// # let mut scene = Scene::new((320.0, 480.0));
/// let levels = (1..=50).map(|level| Widget::button(format!("Level {level}"), |_, _| ()));
/// scene.add(ScrollView::vertical((240.0, 300.0)).with(Flex::column().gap(4.0)).children(levels).at((160.0, 240.0)));
/// ```
///
/// A press that turns into a drag scrolls, and whatever it began on does not fire. The focus is scrolled into view. For
/// very many children there is [`Rows`](crate::Rows).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScrollView {
    /// Width and height, placed by the node's anchor. A side of 0 is left to the layout round it, or fits the children.
    pub size: Vec2,
    /// Whether each child is at least as large as the view, and it comes to rest only on a whole page. Default false.
    pub paging: bool,
    /// Whether it gives way past its ends, and springs back. Default true.
    pub bounces: bool,
    /// Whether it has a bar while there is more than fits. One with pages has none. The room for it is kept
    /// clear, as padding. Default true.
    pub bars: bool,
    /// Whether, while it rests at its end, it stays there as children are added, as a log does. Default false.
    pub follows_end: bool,
    /// Whether it takes the focus when it has nothing in it that does, so that keys can scroll it. Default true. Turn it
    /// off for one that shows during play.
    pub focusable: bool,
    /// Across and down: whether it scrolls that way, and how.
    pub(in crate::ui) axes: [bool; 2],
    pub(in crate::ui) slides: [Slide; 2],
    /// Where the game has sent it since it was last laid out. Only then is it known how far it can go.
    pub(in crate::ui) destination: Option<Destination>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) enum Destination {
    Jump(DVec2),
    Glide(DVec2),
    JumpToPage(usize),
    GlideToPage(usize),
}

impl Part for ScrollView {
    fn __hooks() -> Hooks<Self> {
        let hooks = Hooks::<Self>::data().describe(|view| format!("ScrollView(at {})", view.offset()));
        hooks.on_presence_changed(|tree, index, is_present| {
            if !is_present {
                tree.remove_part::<Clip>(index);
            }
        })
    }
}

impl ScrollView {
    /// The room for a bar, as a share of the design size's shorter side.
    pub(in crate::ui) const GUTTER: f32 = 1.0 / 32.0;

    fn of(size: Vec2, axes: [bool; 2]) -> Self {
        let slides = Default::default();
        Self {
            size,
            paging: false,
            bounces: true,
            bars: true,
            follows_end: false,
            focusable: true,
            axes,
            slides,
            destination: None,
        }
    }

    /// One that scrolls up and down.
    pub fn vertical(size: impl Into<Vec2>) -> Self {
        Self::of(size.into(), [false, true])
    }

    /// One that scrolls left and right.
    pub fn horizontal(size: impl Into<Vec2>) -> Self {
        Self::of(size.into(), [true, false])
    }

    /// One that scrolls every way.
    pub fn both(size: impl Into<Vec2>) -> Self {
        Self::of(size.into(), [true, true])
    }

    setters!(paging: bool, bounces: bool, bars: bool, follows_end: bool, focusable: bool);

    /// How far it has scrolled, in points **right and down** from the top-left of its children.
    pub fn offset(&self) -> Vec2 {
        self.position().as_vec2()
    }

    /// The most that [`offset`](Self::offset) can be at rest, as of the last layout.
    pub fn max_offset(&self) -> Vec2 {
        DVec2::from(self.slides.map(|slide| slide.limit)).as_vec2()
    }

    /// Jumps to an offset, or as near as it can, when it is next laid out. `Vec2::INFINITY` is the end.
    pub fn set_offset(&mut self, offset: impl Into<Vec2>) {
        self.destination = Some(Destination::Jump(offset.into().as_dvec2()));
    }

    /// Like [`set_offset`](Self::set_offset), but glides.
    pub fn scroll_to(&mut self, offset: impl Into<Vec2>) {
        self.destination = Some(Destination::Glide(offset.into().as_dvec2()));
    }

    /// The page that it is on or is going to, from 0.
    pub fn page(&self) -> usize {
        let slide = &self.slides[self.main_axis()];
        match self.destination {
            Some(Destination::JumpToPage(page) | Destination::GlideToPage(page)) => page,
            _ => slide.page_at(slide.target()) as usize,
        }
    }

    /// How many pages there are, as of the last layout.
    pub fn page_count(&self) -> usize {
        self.slides[self.main_axis()].last_page() as usize + 1
    }

    /// Jumps to a page, or to the last, when it is next laid out.
    pub fn set_page(&mut self, page: usize) {
        self.destination = Some(Destination::JumpToPage(page));
    }

    /// Like [`set_page`](Self::set_page), but glides.
    pub fn scroll_to_page(&mut self, page: usize) {
        self.destination = Some(Destination::GlideToPage(page));
    }

    /// Whether it is held, or on its way anywhere.
    pub fn is_moving(&self) -> bool {
        self.destination.is_some() || !self.slides.iter().all(Slide::is_still)
    }

    pub(in crate::ui) fn has_bar(&self, axis: usize) -> bool {
        self.bars && !self.paging && self.axes[axis]
    }

    pub(in crate::ui) fn position(&self) -> DVec2 {
        self.slides.map(|slide| slide.position).into()
    }

    /// That of its pages and rows: 0 for across, and 1 for down.
    pub(in crate::ui) fn main_axis(&self) -> usize {
        self.axes[1].into()
    }
}
