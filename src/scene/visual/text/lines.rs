//! Breaks cells into lines, fits them to a box, and says where each is.
//!
//! Places are in points from the top-left of the box, with y down.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::BidiInfo;

use super::Align;
use super::cells::{Cell, CellKind, Cells};
use crate::base::geometry::Rect;

/// Text that is given exactly its own width must not wrap for a rounding error.
const SLACK: f32 = 0.01;
/// Text shrinks to no less than this share of its size.
const SMALLEST: f32 = 0.1;

/// What becomes of text that is too much for its box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Overflow {
    #[default]
    Visible,
    Shrink,
    Ellipsis,
}

/// What lines are fitted to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Frame {
    pub width: Option<f32>,
    /// Without one, text that shrinks or is cut short does not wrap.
    pub height: Option<f32>,
    pub overflow: Overflow,
    pub align: Align,
    pub spacing: f32,
}

#[derive(Clone)]
pub(super) struct Line {
    /// Those that show, with the spaces and the line end that follow them.
    pub cells: Range<usize>,
    /// Where those spaces start.
    pub ink_end: usize,
    width: f32,
    pub top: f32,
    pub height: f32,
    pub baseline: f32,
    /// Where reading starts.
    start: f32,
    /// The left edge of its ellipsis, if it has been cut short.
    pub ellipsis: Option<f32>,
}

#[derive(Clone, Default)]
pub(super) struct Lines {
    /// There is at least one.
    pub lines: Vec<Line>,
    /// The left edge of each cell that is on a line.
    pub lefts: Vec<f32>,
    /// What the text has been shrunk by. The lengths here are after that, and those of the cells before.
    pub scale: f32,
    pub size: Vec2,
    /// Whether a word has had to be broken.
    has_split_word: bool,
}

impl Lines {
    pub fn fit(&mut self, text: &Cells, frame: Frame) {
        self.wrap(text, frame, 1.0);
        match frame.overflow {
            Overflow::Shrink if !self.fits(frame) => self.shrink(text, frame),
            Overflow::Ellipsis => self.cut_short(text, frame),
            _ => {}
        }
        self.size.x = frame.width.unwrap_or(self.size.x);
        self.lefts.clear();
        self.lefts.resize(text.cells.len(), 0.0);
        for at in 0..self.lines.len() {
            self.place(at, text, frame.align);
        }
    }

    /// The size that text needs in a frame, without placing it.
    pub fn measure(text: &Cells, frame: Frame) -> Vec2 {
        let mut lines = Self::default();
        lines.wrap(text, frame, 1.0);
        if frame.overflow == Overflow::Visible {
            return lines.size;
        }
        lines.size.min(Vec2::new(frame.width.unwrap_or(f32::INFINITY), frame.height.unwrap_or(f32::INFINITY)))
    }

    /// The width of the longest stretch in which no line may break.
    pub fn longest_word(text: &Cells) -> f32 {
        let words = text.cells.chunk_by(|_, next| !next.may_break);
        words.map(|word| width_of(&word[..ink_end(word)])).fold(0.0, f32::max)
    }

    fn fits(&self, frame: Frame) -> bool {
        let is_within = |length: f32, most: Option<f32>| most.is_none_or(|most| length <= most + SLACK);
        !self.has_split_word && is_within(self.size.x, frame.width) && is_within(self.size.y, frame.height)
    }

    fn shrink(&mut self, text: &Cells, frame: Frame) {
        let (mut small, mut large) = (SMALLEST, 1.0);
        for _ in 0..10 {
            let scale = (small + large) / 2.0;
            self.wrap(text, frame, scale);
            *if self.fits(frame) { &mut small } else { &mut large } = scale;
        }
        self.wrap(text, frame, small);
    }

    /// Ends each line at the last place that fits where Unicode allows a break, or else in the middle of the word.
    fn wrap(&mut self, text: &Cells, frame: Frame, scale: f32) {
        self.lines.clear();
        (self.scale, self.size, self.has_split_word) = (scale, Vec2::ZERO, false);
        let wraps = frame.overflow == Overflow::Visible || frame.height.is_some();
        let room = frame.width.filter(|_| wraps).map_or(f32::INFINITY, |width| (width + SLACK) / scale);
        let cells = &text.cells;
        let (mut first, mut last_break, mut width) = (0, 0, 0.0);
        for (at, cell) in cells.iter().enumerate() {
            last_break = if cell.may_break { at } else { last_break };
            while cell.kind == CellKind::Ink && at > first && width + cell.width > room {
                self.has_split_word |= last_break <= first;
                let end = if last_break > first { last_break } else { at };
                self.add_line(text, first..end, first + ink_end(&cells[first..end]), frame.spacing);
                (first, width) = (end, width_of(&cells[end..at]));
            }
            width += cell.width;
            if cell.kind == CellKind::LineEnd {
                self.add_line(text, first..at + 1, first + ink_end(&cells[first..at]), frame.spacing);
                (first, width) = (at + 1, 0.0);
            }
        }
        self.add_line(text, first..cells.len(), first + ink_end(&cells[first..]), frame.spacing);
    }

    fn add_line(&mut self, text: &Cells, cells: Range<usize>, ink_end: usize, spacing: f32) {
        let reaches = text.cells[cells.clone()].iter().map(|cell| Vec2::from(cell.reach));
        let reach = reaches.reduce(Vec2::max).unwrap_or(text.reach.into()) * self.scale;
        let (top, height) = (self.size.y, reach.element_sum() * spacing);
        let baseline = top + (height - reach.element_sum()) / 2.0 + reach.x;
        let width = width_of(&text.cells[cells.start..ink_end]) * self.scale;
        self.lines.push(Line { cells, ink_end, width, top, height, baseline, start: 0.0, ellipsis: None });
        self.size = Vec2::new(self.size.x.max(width), top + height);
    }

    /// Drops the lines below the frame, and ends the last, and any that is too wide, with an ellipsis.
    fn cut_short(&mut self, text: &Cells, frame: Frame) {
        let bottom = frame.height.map_or(f32::INFINITY, |height| height + SLACK);
        let kept = self.lines.partition_point(|line| line.top + line.height <= bottom).max(1);
        let has_lost_text = self.lines.drain(kept..).any(|line| line.ink_end > line.cells.start);
        let room = frame.width.map_or(f32::INFINITY, |width| width + SLACK);
        self.size = Vec2::ZERO;
        for (at, line) in self.lines.iter_mut().enumerate() {
            if line.width > room || (has_lost_text && at + 1 == kept) {
                let cells = &text.cells[line.cells.start..line.ink_end];
                let widths = cells.iter().scan(text.ellipsis.1, |width, cell| {
                    *width += cell.width;
                    Some(*width)
                });
                let count = widths.take_while(|&width| width <= room).count();
                let count = ink_end(&cells[..count]);
                line.width = width_of(&cells[..count]) + text.ellipsis.1;
                line.ink_end = line.cells.start + count;
                line.cells.end = line.ink_end;
                line.ellipsis = Some(0.0);
            }
            self.size = Vec2::new(self.size.x.max(line.width), line.top + line.height);
        }
    }

    /// Puts the cells of a line in the order of the eye.
    fn place(&mut self, at: usize, text: &Cells, align: Align) {
        let line = &mut self.lines[at];
        let (first, cells) = (line.cells.start, &text.cells);
        let is_rtl = cells.get(first).is_some_and(|cell| cell.paragraph_level.is_rtl());
        let left = (self.size.x - line.width) * align.share(is_rtl);
        let right = left + line.width;
        line.start = if is_rtl { right } else { left };

        let ink = &cells[first..line.ink_end];
        let mut x = if is_rtl && line.ellipsis.is_some() { left + text.ellipsis.1 } else { left };
        let mut put = |place: usize| {
            self.lefts[first + place] = x;
            x += ink[place].width * self.scale;
        };
        if ink.iter().all(|cell| cell.level.is_ltr()) {
            (0..ink.len()).for_each(put);
        } else {
            for place in BidiInfo::reorder_visual(&ink.iter().map(|cell| cell.level).collect::<Vec<_>>()) {
                put(place);
            }
        }
        line.ellipsis = line.ellipsis.map(|_| if is_rtl { left } else { x });

        let mut past = 0.0;
        for (at, cell) in cells.iter().enumerate().take(line.cells.end).skip(line.ink_end) {
            let width = cell.width * self.scale;
            self.lefts[at] = if is_rtl { left - past - width } else { right + past };
            past += width;
        }
    }

    /// What a cell covers of its line.
    pub fn area(&self, text: &Cells, line: &Line, cell: usize) -> Rect {
        let left = self.lefts[cell];
        Rect::new((left, line.top), (left + text.cells[cell].width * self.scale, line.top + line.height))
    }

    /// The line at some height, or the nearest.
    pub fn line_at(&self, y: f32) -> &Line {
        &self.lines[self.lines.partition_point(|line| line.top <= y).saturating_sub(1)]
    }

    /// The upright line at which a caret stands when so many cells are before it.
    pub fn caret(&self, text: &Cells, before: usize) -> Rect {
        let line = &self.lines[self.lines.partition_point(|line| line.cells.start <= before).saturating_sub(1)];
        let x = self.caret_x(text, line, before.min(line.cells.end));
        Rect::new((x, line.top), (x, line.top + line.height))
    }

    /// It stands after the cell before it, so that it follows what is typed in either direction.
    fn caret_x(&self, text: &Cells, line: &Line, before: usize) -> f32 {
        if before == line.cells.start {
            return line.start;
        }
        let (cell, area) = (&text.cells[before - 1], self.area(text, line, before - 1));
        let level = if before > line.ink_end { cell.paragraph_level } else { cell.level };
        if level.is_rtl() { area.min.x } else { area.max.x }
    }

    /// How many cells are before the caret that is nearest to a point.
    pub fn caret_near(&self, text: &Cells, point: Vec2) -> usize {
        let line = self.line_at(point.y);
        // After the last cell of any other line is the start of the next.
        let is_last = self.lines.last().is_some_and(|last| last.cells == line.cells);
        let places = line.cells.start..line.cells.end + usize::from(is_last);
        let x = point.x.clamp(-1e6, 1e6);
        let distance = |&before: &usize| (self.caret_x(text, line, before) - x).abs();
        places.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(line.cells.start)
    }
}

fn width_of(cells: &[Cell]) -> f32 {
    cells.iter().map(|cell| cell.width).sum()
}

/// How many cells there are, leaving out the spaces and line ends at the end.
fn ink_end(cells: &[Cell]) -> usize {
    cells.iter().rposition(|cell| cell.kind == CellKind::Ink).map_or(0, |last| last + 1)
}
