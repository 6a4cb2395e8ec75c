//! What a label has beyond plain text: markup, a typewriter, a box to fit, and a text field's marks.
//!
//! A label that has any of these is laid out in cells and lines. A plain one is laid out by its font alone.

use std::cell::{Ref, RefCell};
use std::ops::Range;

use glam::Vec2;

use super::cells::{Cells, Source};
use super::lines::{Frame, Lines, Overflow};
use super::{Font, Label, Markup};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::state_hash::StateHash;

#[derive(Clone, Debug, Default)]
pub(super) struct Rich {
    /// It counts for as long as the label has its text.
    markup: Markup,
    /// Whether any of that waves or shakes.
    moves: bool,
    overflow: Overflow,
    max_height: Option<f32>,
    /// The width that a [`Flex`](crate::Flex) has given the label.
    given_width: Option<f32>,
    typewriter: Option<Typewriter>,
    /// Seconds, for what waves and shakes.
    pub clock: f64,
    pub marks: Marks,
    cache: RefCell<Typeset>,
}

#[derive(Clone, Debug)]
struct Typewriter {
    /// Graphemes a second.
    speed: f32,
    /// What it has been typing, and for how long.
    text: String,
    seconds: f64,
}

/// What a text field shows among its graphemes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    pub selected: Range<usize>,
    pub selection_color: Color,
    pub underlined: Range<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Typeset {
    /// The text, font and size that the cells are of, and the frame that the lines are.
    shaped: Option<(String, Font, f32)>,
    fitted: Option<Frame>,
    /// A hash of all in the cells that a size depends on.
    fingerprint: u64,
    pub text: Cells,
    pub lines: Lines,
}

/// It is only a cache, so none of it may show in the scene's hash.
impl std::fmt::Debug for Typeset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Typeset")
    }
}

/// # Rich text
impl Label {
    /// A label of text with tags. Changing its [`text`](#structfield.text) makes it plain.
    pub fn rich(markup: Markup) -> Self {
        let mut label = Self::new("");
        label.set_markup(markup);
        label
    }

    /// Shows other text with tags. A typewriter starts again.
    pub fn set_markup(&mut self, markup: Markup) {
        self.text.clone_from(&markup.text);
        let rich = self.rich.get_or_insert_default();
        (rich.moves, rich.markup) = (markup.moves(), markup);
        rich.cache.get_mut().shaped = None;
        if let Some(typewriter) = &mut rich.typewriter {
            typewriter.seconds = 0.0;
        }
    }

    /// Reveals the text at so many graphemes a second, in the node's own time, and again whenever it changes. All of it
    /// is laid out from the start, so no word jumps to the next line.
    #[must_use]
    pub fn typewriter(mut self, speed: f32) -> Self {
        self.rich.get_or_insert_default().typewriter = Some(Typewriter { speed, text: String::new(), seconds: 0.0 });
        self
    }

    /// How many graphemes a typewriter has revealed; or without one, how many there are.
    pub fn revealed(&self) -> usize {
        let Some((rich, typeset)) = self.rich.as_ref().zip(self.typeset()) else {
            return unicode_segmentation::UnicodeSegmentation::graphemes(&*self.text, true).count();
        };
        let cells = &typeset.text.cells;
        let Some(typewriter) = rich.typewriter.as_ref().filter(|typewriter| typewriter.speed > 0.0) else {
            return cells.len();
        };
        let seconds = if typewriter.text == self.text { typewriter.seconds } else { 0.0 };
        let source = self.source();
        let due = |at: usize| {
            let paused = source.span(&cells[at]).map_or(0.0, |span| span.paused);
            (at + 1) as f64 / f64::from(typewriter.speed) + f64::from(paused)
        };
        // A sum of frames is a little short of the time that they stand for.
        (0..cells.len()).take_while(|&at| due(at) <= seconds + 1e-5).count()
    }

    /// Whether a typewriter has more to reveal.
    pub fn is_typing(&self) -> bool {
        let has_typewriter = self.rich.as_ref().is_some_and(|rich| rich.typewriter.is_some());
        has_typewriter && self.typeset().map(|typeset| typeset.text.cells.len()) > Some(self.revealed())
    }

    /// Has a typewriter reveal the rest at once.
    pub fn finish_typing(&mut self) {
        if let Some(typewriter) = self.rich.as_mut().and_then(|rich| rich.typewriter.as_mut()) {
            typewriter.text.clone_from(&self.text);
            typewriter.seconds = f64::INFINITY;
        }
    }

    /// Makes the text smaller, down to a tenth, until it fits its width with no word broken. That is its
    /// [`wrap`](#structfield.wrap), or what a [`Flex`](crate::Flex) gives it. It wraps only if it has a
    /// [`max_height`](Self::max_height).
    #[must_use]
    pub fn shrink_to_fit(mut self) -> Self {
        self.rich.get_or_insert_default().overflow = Overflow::Shrink;
        self
    }

    /// Like [`shrink_to_fit`](Self::shrink_to_fit), but ends what does not fit with "…".
    #[must_use]
    pub fn ellipsis(mut self) -> Self {
        self.rich.get_or_insert_default().overflow = Overflow::Ellipsis;
        self
    }

    /// Sets the points of height that text which [shrinks](Self::shrink_to_fit) or has an [ellipsis](Self::ellipsis)
    /// may wrap into.
    #[must_use]
    pub fn max_height(mut self, height: f32) -> Self {
        self.rich.get_or_insert_default().max_height = Some(height).filter(|height| height.is_finite());
        self
    }
}

impl Label {
    pub(super) fn source(&self) -> Source<'_> {
        let markup = self.rich.as_ref().map(|rich| &rich.markup).filter(|markup| markup.text == self.text);
        let size = self.setting().size;
        let is_sound = super::FONT_SIZES.contains(&size);
        Source {
            text: if is_sound { &self.text } else { "" },
            spans: markup.map_or(&[], |markup| &markup.spans),
            font: &self.font,
            size: if is_sound { size } else { 0.0 },
        }
    }

    fn frame(&self, rich: &Rich, given_width: Option<f32>) -> Frame {
        let setting = self.setting();
        let spacing = if setting.spacing.is_nan() { 1.0 } else { setting.spacing };
        let width = setting.wrap.or(given_width);
        Frame { width, height: rich.max_height, overflow: rich.overflow, align: self.align, spacing }
    }

    /// The cells and lines, brought up to date, unless the label is plain.
    pub(super) fn typeset(&self) -> Option<Ref<'_, Typeset>> {
        let rich = self.rich.as_ref()?;
        let (source, frame) = (self.source(), self.frame(rich, rich.given_width));
        let is_shaped = |cache: &Typeset| {
            let shaped = cache.shaped.as_ref().map(|(text, font, size)| (&**text, font, *size));
            shaped == Some((source.text, source.font, source.size))
                && (frame.overflow != Overflow::Ellipsis
                    || cache.fitted.is_some_and(|it| it.overflow == frame.overflow))
        };
        if !is_shaped(&rich.cache.borrow()) {
            let text = Cells::shape(source, frame.overflow == Overflow::Ellipsis);
            let mut hash = StateHash::default();
            hash.numbers(&text.reach);
            for cell in &text.cells {
                hash.numbers(&[
                    cell.width,
                    cell.reach[0],
                    cell.reach[1],
                    cell.may_break.into(),
                    (cell.kind as u8).into(),
                ]);
            }
            let cache = &mut *rich.cache.borrow_mut();
            cache.shaped = Some((source.text.into(), source.font.clone(), source.size));
            (cache.fitted, cache.fingerprint, cache.text) = (None, hash.finish(), text);
        }
        if rich.cache.borrow().fitted != Some(frame) {
            let cache = &mut *rich.cache.borrow_mut();
            cache.lines.fit(&cache.text, frame);
            cache.fitted = Some(frame);
        }
        Some(rich.cache.borrow())
    }

    /// Whether time changes how it looks.
    pub(crate) fn is_moving(&self) -> bool {
        self.rich.as_ref().is_some_and(|rich| {
            let is_unfinished = |it: &Typewriter| it.seconds.is_finite() || it.text != self.text;
            (rich.moves && rich.markup.text == self.text) || rich.typewriter.as_ref().is_some_and(is_unfinished)
        })
    }

    /// Returns whether it looks different.
    pub(crate) fn step(&mut self, seconds: f64) -> bool {
        let before = self.revealed();
        let Some(rich) = &mut self.rich else { return false };
        rich.clock += seconds;
        if let Some(typewriter) = &mut rich.typewriter {
            if typewriter.text != self.text {
                typewriter.text.clone_from(&self.text);
                typewriter.seconds = 0.0;
            }
            typewriter.seconds += seconds;
        }
        let moves = rich.moves;
        if !self.is_typing() {
            self.finish_typing();
        }
        moves || self.revealed() != before
    }

    /// The id of the link that has been revealed at a point of the node's space.
    pub(crate) fn link_at(&self, anchor: Vec2, point: Vec2) -> Option<&str> {
        let Typeset { text, lines, .. } = &*self.typeset()?;
        let point = (point - (Vec2::Y - anchor) * lines.size) * Vec2::new(1.0, -1.0);
        let (line, revealed) = (lines.line_at(point.y), self.revealed());
        let cell = line.cells.clone().find(|&cell| cell < revealed && lines.area(text, line, cell).contains(point))?;
        self.source().span(&text.cells[cell])?.style.link.as_deref()
    }
}

/// For layouts and text fields. Each makes a plain label rich, or needs one that is.
impl Label {
    pub(crate) fn is_rich(&self) -> bool {
        self.rich.is_some()
    }

    pub(crate) fn given_width(&self) -> Option<f32> {
        self.rich.as_ref()?.given_width
    }

    pub(crate) fn give_width(&mut self, width: Option<f32>) {
        self.rich.get_or_insert_default().given_width = width;
    }

    /// Differs whenever [`measure`](Self::measure) may.
    pub(crate) fn fingerprint(&self) -> u64 {
        let Some((rich, typeset)) = self.rich.as_ref().zip(self.typeset()) else { return 0 };
        let (frame, mut hash) = (self.frame(rich, None), StateHash::default());
        hash.bits(typeset.fingerprint);
        hash.numbers(&[frame.width.unwrap_or(-1.0), frame.height.unwrap_or(-1.0), frame.spacing]);
        hash.bits(frame.overflow as u64);
        hash.finish()
    }

    /// The size that it would need if it were given some width, or all that it wants.
    pub(crate) fn measure(&self, width: Option<f32>) -> Vec2 {
        let Some((rich, typeset)) = self.rich.as_ref().zip(self.typeset()) else { return self.size() };
        let size = Lines::measure(&typeset.text, self.frame(rich, width));
        size.with_x(self.setting().wrap.unwrap_or(size.x))
    }

    /// Whether it shrinks or has an ellipsis.
    pub(crate) fn fits_itself(&self) -> bool {
        self.rich.as_ref().is_some_and(|rich| rich.overflow != Overflow::Visible)
    }

    /// The least width that it can be given with no word broken.
    pub(crate) fn least_width(&self) -> f32 {
        self.typeset().filter(|_| !self.fits_itself()).map_or(0.0, |typeset| Lines::longest_word(&typeset.text))
    }

    /// Whether its first paragraph does.
    pub(crate) fn reads_from_right(&self) -> bool {
        self.typeset().is_some_and(|it| it.text.cells.first().is_some_and(|cell| cell.paragraph_level.is_rtl()))
    }

    pub(crate) fn marks(&self) -> Option<&Marks> {
        Some(&self.rich.as_ref()?.marks)
    }

    pub(crate) fn set_marks(&mut self, marks: Marks) {
        self.rich.get_or_insert_default().marks = marks;
    }

    /// Where a caret stands after so many graphemes: in points from the top-left of the box, with y down.
    pub(crate) fn caret(&self, before: usize) -> Rect {
        self.typeset().map_or_else(Rect::default, |typeset| typeset.lines.caret(&typeset.text, before))
    }

    /// How many graphemes are before the caret that is nearest to such a point.
    pub(crate) fn caret_near(&self, point: Vec2) -> usize {
        self.typeset().map_or(0, |typeset| typeset.lines.caret_near(&typeset.text, point))
    }
}
