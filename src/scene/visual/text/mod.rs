//! Text: labels, and the two kinds of font that lay them out and draw their glyphs.

mod bitmap;
mod cells;
mod digits;
mod draw;
mod draw_rich;
mod font;
mod glyph;
mod glyph_cache;
mod lines;
mod markup;
mod outline;
mod rich;
mod zooming;

use std::cell::{Cell, Ref, RefCell};
use std::ops::Range;

pub use font::Font;
use glam::Vec2;
use glyph::{GlyphImage, Raster};
pub use markup::{Markup, TextStyles};
pub(crate) use rich::Marks;
use smallvec::SmallVec;

use super::Filter;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::{Image, Painter};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

/// Text of any other size is not laid out.
const FONT_SIZES: Range<f32> = 1e-3..1e6;

/// Shows text, sharp at any scale. It needs no set-up: the default font is part of the engine.
///
/// The node's anchor places the box around the text. It is laid out again only when a field that matters has changed.
///
/// ```
/// # use multiplane::prelude::*;
/// let title = Label::new("Honey\nRaid").font_size(40.0).align(Align::Center).outline(2.0, Color::BLACK);
/// assert!(title.size().y > 80.0);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// What it says. [`Scene::set_text`](crate::Scene::set_text) changes this in one line.
    pub text: String,
    /// Default [`Font::default`].
    pub font: Font,
    /// In points. Default `None`: 16, or the size that a bitmap font was made at.
    pub font_size: Option<f32>,
    /// The width of the box, in points, at which lines wrap. Default `None`: as wide as the longest line.
    pub wrap: Option<f32>,
    /// Where each line lies in the box.
    pub align: Align,
    /// Multiplies the distance between lines. Default 1.
    pub line_spacing: f32,
    /// The colour of the letters. Default white. The node's colour tints the outline and the shadow too.
    pub fill: Color,
    /// How far an outline reaches past the letters, in points. Default 0.
    pub outline_width: f32,
    /// Default black.
    pub outline_color: Color,
    /// Where the shadow is, in points from the text.
    pub shadow_offset: Vec2,
    /// Default clear.
    pub shadow_color: Color,
    /// How the glyphs are resampled. [`Filter::Nearest`] suits a bitmap font of pixel art.
    pub filter: Filter,
    layout: RefCell<TextLayout>,
    rich: Option<Box<rich::Rich>>,
}

/// Where the lines of a [`Label`] lie in its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// On the side that reading starts from: the right for Arabic and Hebrew, and otherwise the left.
    #[default]
    Start,
    /// Against the left edge.
    Left,
    /// In the middle.
    Center,
    /// Against the right edge.
    Right,
}

impl Align {
    /// How much of the room that a line leaves is to its left.
    fn share(self, reads_from_right: bool) -> f32 {
        match self {
            Self::Start => f32::from(reads_from_right),
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// Whether a character may stick out past the end of a line, unseen: any space at which a line may break.
fn hangs(letter: char) -> bool {
    letter.is_whitespace() && !matches!(letter, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

/// A soft hyphen, and the characters that only steer breaking and joining.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// All that a layout depends on, but the text and the font.
#[derive(Clone, Copy, Default, PartialEq)]
struct Setting {
    size: f32,
    wrap: Option<f32>,
    align: Align,
    spacing: f32,
}

/// A glyph of one of a font's faces, and where the pen is for it: in points from the top-left of the box, y down.
#[derive(Clone, Copy)]
pub(crate) struct PlacedGlyph {
    pub glyph: (u32, u32),
    pub pen: Vec2,
}

/// A glyph of a run of text, whose pen is from the start of that run's baseline.
struct ShapedGlyph {
    placed: PlacedGlyph,
    /// The text that it stands for, and the stretch of the baseline that it takes.
    bytes: Range<usize>,
    left: f32,
    width: f32,
}

#[derive(Clone, Default)]
pub(crate) struct TextLayout {
    /// It is apart, so that drawing thousands reads less.
    basis: Box<Basis>,
    font_size: f32,
    /// Whether it is known to be of the label as that is. Only drawing goes by this, and a scene keeps it true for that.
    is_current: Cell<bool>,
    /// Those of a number are here, and not a cache miss away.
    pub glyphs: SmallVec<[PlacedGlyph; 4]>,
    pub size: Vec2,
    /// It is here so that `Debug` leaves it out.
    zoom: zooming::ZoomWatch,
}

/// What a layout is of.
#[derive(Clone, Default)]
struct Basis {
    text: String,
    font: Option<Font>,
    setting: Setting,
    /// For each line: where its glyphs end, its width, and whether it reads from the right.
    lines: Vec<(usize, f32, bool)>,
}

/// It is only a cache, so none of it may show in the scene's hash.
impl std::fmt::Debug for TextLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("TextLayout")
    }
}

impl TextLayout {
    pub fn font_size(&self) -> f32 {
        self.font_size
    }

    fn end_line(&mut self, width: f32, height: f32, from_right: bool) {
        self.basis.lines.push((self.glyphs.len(), width, from_right));
        self.size = Vec2::new(self.size.x.max(width), self.size.y + height);
    }

    /// Moves each line from the left edge to its place.
    fn align(&mut self, setting: Setting) {
        self.size.x = setting.wrap.unwrap_or(self.size.x);
        let mut first = 0;
        for &(end, width, from_right) in &self.basis.lines {
            let share = setting.align.share(from_right);
            let line = &mut self.glyphs[std::mem::replace(&mut first, end)..end];
            line.iter_mut().for_each(|placed| placed.pen.x += (self.size.x - width) * share);
        }
    }
}

impl Part for Label {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::visual().hash(|label, hash| hash.debug(&(label, label.size())))
    }
}

impl Label {
    /// White text in the default font.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            font: Font::default(),
            font_size: None,
            wrap: None,
            align: Align::Start,
            line_spacing: 1.0,
            fill: Color::WHITE,
            outline_width: 0.0,
            outline_color: Color::BLACK,
            shadow_offset: Vec2::ZERO,
            shadow_color: Color::CLEAR,
            filter: Filter::Linear,
            layout: RefCell::default(),
            rich: None,
        }
    }

    setters!(font: Font, font_size: f32, wrap: f32, align: Align, line_spacing: f32, fill: Color, filter: Filter);

    /// Sets the outline to start with.
    #[must_use]
    pub fn outline(self, width: f32, color: Color) -> Self {
        Self { outline_width: width, outline_color: color, ..self }
    }

    /// Sets the shadow to start with.
    #[must_use]
    pub fn shadow(self, offset: impl Into<Vec2>, color: Color) -> Self {
        Self { shadow_offset: offset.into(), shadow_color: color, ..self }
    }

    /// The width and height of the box around the text, in points, leaving out the outline and the shadow.
    pub fn size(&self) -> Vec2 {
        self.typeset().map_or_else(|| self.layout().size, |typeset| typeset.lines.size)
    }

    #[inline]
    fn setting(&self) -> Setting {
        Setting {
            size: self.font_size.unwrap_or_else(|| self.font.natural_size()),
            wrap: self.wrap.filter(|width| width.is_finite()).map(|width| width.max(0.0)),
            align: self.align,
            spacing: self.line_spacing.clamp(0.01, 100.0),
        }
    }

    #[inline]
    fn layout(&self) -> Ref<'_, TextLayout> {
        let (setting, layout) = (self.setting(), self.layout.borrow());
        if (layout.basis.setting, layout.basis.font.as_ref(), &layout.basis.text)
            == (setting, Some(&self.font), &self.text)
        {
            return layout;
        }
        drop(layout);
        self.lay_out(setting);
        self.layout.borrow()
    }

    /// For a label of a scene, which [doubts](Self::doubt_layout) that of any that may have changed.
    #[inline]
    fn layout_to_draw(&self) -> Ref<'_, TextLayout> {
        if !self.layout.borrow().is_current.get() {
            self.layout().is_current.set(true);
        }
        self.layout.borrow()
    }

    pub(crate) fn doubt_layout(&self) {
        self.layout.borrow().is_current.set(false);
    }

    #[cold]
    fn lay_out(&self, setting: Setting) {
        let layout = &mut *self.layout.borrow_mut();
        layout.basis.text.clone_from(&self.text);
        (layout.basis.font, layout.basis.setting) = (Some(self.font.clone()), setting);
        (layout.font_size, layout.size) = (setting.size, Vec2::ZERO);
        layout.glyphs.clear();
        layout.basis.lines.clear();
        if FONT_SIZES.contains(&setting.size) && !setting.spacing.is_nan() {
            self.font.lay_out(&self.text, setting, layout);
            layout.align(setting);
        }
    }
}

impl Visual for Label {
    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(super::anchored(self.size(), anchor))
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        let layout = self.rich.is_none().then(|| self.layout())?;
        let area = super::anchored(layout.size, anchor);
        let top_left = (Vec2::Y - anchor) * layout.size;
        let pens = layout.glyphs.iter().map(|placed| top_left + placed.pen * Vec2::new(1.0, -1.0));
        let pens = super::around(pens).map_or(area, |pens| pens.union(area));
        Some(pens.grow(draw::OVERHANG * layout.font_size() + self.shadow_offset.abs().max_element()))
    }

    #[inline]
    fn draw(&self, at: &Placement, painter: &mut Painter) {
        match self.rich.as_ref().and_then(|rich| Some((rich, self.typeset()?))) {
            Some((rich, typeset)) => draw_rich::draw(self, rich, &typeset, at, painter),
            None => draw::draw(self, at, painter),
        }
    }

    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.source().spans.iter().filter_map(|span| span.style.icon.as_ref()).for_each(visit);
    }
}
