//! Draws a label that is laid out in cells: its glyphs, icons, links and marks.

use glam::Vec2;

use super::cells::{Cell, Source};
use super::draw::{GlyphRun, TextBox, TextLayer};
use super::lines::Line;
use super::rich::{Rich, Typeset};
use super::{Label, PlacedGlyph};
use crate::base::geometry::{Rect, sin_cos};
use crate::base::random::Random;
use crate::draw::{Blend, DrawStyle, Painter};
use crate::scene::tree::Placement;

/// These are shares of the font's size: how far letters wave and shake, how far the middle of an icon is above the
/// baseline, and how far an underline is below it and how thick.
const WAVE: f32 = 0.15;
const SHAKE: f32 = 0.06;
const ICON_RISE: f32 = 0.36;
const UNDERLINE: [f32; 2] = [0.12, 0.06];
/// A wave's degrees a second, and from one letter to the next.
const WAVE_SPEED: f64 = 400.0;
const WAVE_LAG: f64 = 35.0;
const SHAKES_A_SECOND: f64 = 20.0;

pub(super) fn draw(label: &Label, rich: &Rich, typeset: &Typeset, at: &Placement, painter: &mut Painter) {
    let area = TextBox::new(typeset.lines.size, at, super::draw::is_draft(label, label.setting().size, at, painter));
    let text = RichText { label, rich, typeset, source: label.source(), revealed: label.revealed(), area };
    text.draw_selection(at, painter);
    let has_outline = label.outline_width > 0.0;
    super::draw::in_layers(label, has_outline, at, painter, |layer, at, painter| text.draw_layer(layer, at, painter));
}

struct RichText<'a> {
    label: &'a Label,
    rich: &'a Rich,
    typeset: &'a Typeset,
    source: Source<'a>,
    revealed: usize,
    area: TextBox,
}

impl RichText<'_> {
    fn draw_selection(&self, at: &Placement, painter: &mut Painter) {
        let (Typeset { text, lines, .. }, marks) = (self.typeset, &self.rich.marks);
        for line in &lines.lines {
            for cell in line.cells.start.max(marks.selected.start)..line.cells.end.min(marks.selected.end) {
                painter.fill(self.area.quad(lines.area(text, line, cell)), at.tinted(marks.selection_color));
            }
        }
    }

    fn draw_layer(&self, layer: &TextLayer, at: &Placement, painter: &mut Painter) {
        let Typeset { text, lines, .. } = self.typeset;
        let run_of = |(font, size)| GlyphRun::new(self.label, font, size * lines.scale, self.area, at);
        let own = (self.source.font, self.source.size);
        let (mut setting, mut run) = (own, run_of(own));
        for line in &lines.lines {
            for index in line.cells.start..line.cells.end.min(self.revealed) {
                let cell = &text.cells[index];
                if self.source.font_and_size(cell) != setting {
                    setting = self.source.font_and_size(cell);
                    run = run_of(setting);
                }
                self.draw_cell(index, line, &run, layer, at, painter);
            }
            if let Some(left) = line.ellipsis.filter(|_| self.revealed >= line.cells.end) {
                let glyphs = self.placed(&text.ellipsis.0, Vec2::new(left, line.baseline));
                run_of(own).draw(glyphs, layer, at, painter);
            }
        }
    }

    fn placed(&self, glyphs: &[PlacedGlyph], origin: Vec2) -> impl Iterator<Item = PlacedGlyph> {
        let scale = self.typeset.lines.scale;
        glyphs.iter().map(move |&placed| PlacedGlyph { pen: origin + placed.pen * scale, ..placed })
    }

    fn draw_cell(
        &self,
        index: usize,
        line: &Line,
        run: &GlyphRun,
        layer: &TextLayer,
        at: &Placement,
        painter: &mut Painter,
    ) {
        let Typeset { text, lines, .. } = self.typeset;
        let cell = &text.cells[index];
        let style = self.source.span(cell).map(|span| &span.style);
        let size = self.source.font_and_size(cell).1 * lines.scale;
        let origin = Vec2::new(lines.lefts[index], line.baseline) + self.motion(index, cell) * size;
        let color = style.and_then(|style| style.color).filter(|_| layer.is_fill).unwrap_or(layer.color);
        run.draw(self.placed(&text.glyphs[cell.glyphs.clone()], origin), &TextLayer { color, ..*layer }, at, painter);
        if !layer.is_fill {
            return;
        }
        let width = cell.width * lines.scale;
        if let Some(icon) = style.and_then(|style| style.icon.as_ref()) {
            let middle = origin + Vec2::new(width / 2.0, -ICON_RISE * size);
            let quad = self.area.quad(Rect::centered(middle, (width, size)));
            if painter.sees(quad) {
                painter.picture(quad, &icon.pixels, DrawStyle::new(at.tint, Blend::Normal).filter(self.label.filter));
            }
        }
        let is_link = index < line.ink_end && style.is_some_and(|style| style.link.is_some());
        if is_link || self.rich.marks.underlined.contains(&index) {
            let corner = Vec2::new(lines.lefts[index], line.baseline + UNDERLINE[0] * size);
            let thickness = (UNDERLINE[1] * size).max(1.0 / at.zoom());
            painter.fill(self.area.quad(Rect::new(corner, corner + Vec2::new(width, thickness))), at.tinted(color));
        }
    }

    /// How far a cell is from its place, as a share of its font's size.
    fn motion(&self, index: usize, cell: &Cell) -> Vec2 {
        let Some(style) = self.source.span(cell).map(|span| &span.style) else { return Vec2::ZERO };
        let clock = self.rich.clock;
        let (sin, _) = sin_cos(((clock * WAVE_SPEED - index as f64 * WAVE_LAG) % 360.0) as f32);
        let mut random = Random::new(((clock * SHAKES_A_SECOND) as u64) << 32 | index as u64);
        Vec2::Y * sin * WAVE * style.wave + random.point(Rect::new(-Vec2::ONE, Vec2::ONE)) * SHAKE * style.shake
    }
}
