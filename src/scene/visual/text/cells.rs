//! Text of mixed fonts, sizes and directions, shaped into one cell for each grapheme. Nothing here depends on a width.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

use super::markup::Span;
use super::{Font, PlacedGlyph, ShapedGlyph, hangs};

/// A grapheme. Lengths are points.
#[derive(Clone)]
pub(super) struct Cell {
    /// Its first byte.
    pub start: usize,
    pub span: usize,
    pub width: f32,
    /// How far its line reaches above the baseline, and below it.
    pub reach: [f32; 2],
    /// Their pens are from the cell's left edge on the baseline. The first cell of a ligature has its glyph.
    pub glyphs: Range<usize>,
    pub level: Level,
    pub paragraph_level: Level,
    pub kind: CellKind,
    /// Whether a line may start with it.
    pub may_break: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellKind {
    Ink,
    /// It may stick out past the end of a line.
    Space,
    LineEnd,
}

/// What is to be shaped. Where a span says nothing, the font and the size are these.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub spans: &'a [Span],
    pub font: &'a Font,
    pub size: f32,
}

impl<'a> Source<'a> {
    pub fn span(&self, cell: &Cell) -> Option<&'a Span> {
        self.spans.get(cell.span)
    }

    pub fn font_and_size(&self, cell: &Cell) -> (&'a Font, f32) {
        let style = self.span(cell).map(|span| &span.style);
        let font = style.and_then(|style| style.font.as_ref()).unwrap_or(self.font);
        (font, style.and_then(|style| style.size).unwrap_or(self.size))
    }

    /// The width and height of a cell's icon, if it has one.
    pub fn icon_size(&self, cell: &Cell) -> Option<Vec2> {
        let size = self.span(cell)?.style.icon.as_ref()?.size();
        Some(size * self.font_and_size(cell).1 / size.y).filter(|size| size.is_finite())
    }
}

#[derive(Clone, Default)]
pub(super) struct Cells {
    pub cells: Vec<Cell>,
    pub glyphs: Vec<PlacedGlyph>,
    /// Of a line with no cells.
    pub reach: [f32; 2],
    /// In the label's own font and size, with its width.
    pub ellipsis: (Vec<PlacedGlyph>, f32),
}

impl Cells {
    pub fn shape(source: Source, needs_ellipsis: bool) -> Self {
        let mut cells = Self { cells: cut(source), reach: source.font.reach(source.size), ..Self::default() };
        // A colour or a link does not end a run, so letters join and kern across it.
        let is_alone = |cell: &Cell| cell.kind == CellKind::LineEnd || source.icon_size(cell).is_some();
        let (mut first, mut shaped) = (0, Vec::new());
        while let Some(cell) = cells.cells.get(first) {
            let is_like = |other: &&Cell| {
                !is_alone(other)
                    && other.level == cell.level
                    && source.font_and_size(other) == source.font_and_size(cell)
            };
            let count = cells.cells[first..].iter().take_while(is_like).count();
            if count > 0 {
                cells.shape_run(first..first + count, source, &mut shaped);
            }
            first += count.max(1);
        }
        if needs_ellipsis && !cells.cells.is_empty() {
            shaped.clear();
            let dots = if source.font.has('…') { "…" } else { "..." };
            source.font.shape(dots, source.size, false, &mut shaped);
            cells.ellipsis = (shaped.iter().map(|it| it.placed).collect(), shaped.iter().map(|it| it.width).sum());
        }
        cells
    }

    fn shape_run(&mut self, run: Range<usize>, source: Source, shaped: &mut Vec<ShapedGlyph>) {
        let end = self.cells.get(run.end).map_or(source.text.len(), |cell| cell.start);
        let cells = &mut self.cells[run];
        let (start, is_rtl) = (cells[0].start, cells[0].level.is_rtl());
        let (font, size) = source.font_and_size(&cells[0]);
        shaped.clear();
        font.shape(&source.text[start..end], size, is_rtl, shaped);
        shaped.sort_by_key(|glyph| glyph.bytes.start);

        let mut rest = &shaped[..];
        while let Some(glyph) = rest.first() {
            // The glyphs and the cells that share bytes: a letter with its marks, or the letters of a ligature.
            let cell_of = |byte: usize| cells.partition_point(|cell| cell.start <= start + byte).saturating_sub(1);
            let first = cell_of(glyph.bytes.start);
            let (mut last, mut count) = (first, 0);
            while let Some(glyph) = rest.get(count).filter(|glyph| cell_of(glyph.bytes.start) <= last) {
                last = last.max(cell_of(glyph.bytes.end.saturating_sub(1)));
                count += 1;
            }
            let cluster = rest.split_off(..count).unwrap_or_default();
            let width: f32 = cluster.iter().map(|glyph| glyph.width).sum();
            let share = width / (last + 1 - first) as f32;
            let left = cluster.iter().map(|glyph| glyph.left).fold(f32::INFINITY, f32::min);
            let origin = Vec2::X * if is_rtl { left + width - share } else { left };
            cells[first..=last].iter_mut().for_each(|cell| cell.width = share);
            cells[first].glyphs = self.glyphs.len()..self.glyphs.len() + count;
            self.glyphs.extend(cluster.iter().map(|it| PlacedGlyph { pen: it.placed.pen - origin, ..it.placed }));
        }
    }
}

/// Whether a character ends a line whatever the width.
pub(super) fn ends_line(letter: char) -> bool {
    matches!(letter, '\n'..='\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The cells of some text, with no glyphs yet.
fn cut(source: Source) -> Vec<Cell> {
    let text = source.text;
    let bidi = (!text.is_ascii()).then(|| BidiInfo::new(text, None));
    let mut breaks = unicode_linebreak::linebreaks(text).map(|(at, _)| at).peekable();
    let cell = |(start, grapheme): (usize, &str)| {
        let (level, paragraph_level) = bidi.as_ref().map_or((Level::ltr(), Level::ltr()), |bidi| {
            let paragraph = bidi.paragraphs.partition_point(|paragraph| paragraph.range.end <= start);
            (bidi.levels[start], bidi.paragraphs.get(paragraph).map_or(Level::ltr(), |paragraph| paragraph.level))
        });
        let kind = match grapheme {
            _ if grapheme.starts_with(ends_line) => CellKind::LineEnd,
            _ if grapheme.chars().all(hangs) => CellKind::Space,
            _ => CellKind::Ink,
        };
        let may_break = std::iter::from_fn(|| breaks.next_if(|&at| at <= start)).last() == Some(start);
        let span = source.spans.partition_point(|span| span.start <= start).saturating_sub(1);
        let mut cell =
            Cell { start, span, width: 0.0, reach: [0.0; 2], glyphs: 0..0, level, paragraph_level, kind, may_break };
        let (font, size) = source.font_and_size(&cell);
        cell.reach = font.reach(size);
        cell.width = source.icon_size(&cell).map_or(0.0, |size| size.x);
        cell
    };
    text.grapheme_indices(true).map(cell).collect()
}
