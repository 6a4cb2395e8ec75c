//! Lays out whole numbers from a table. Scores and damage numbers change all the time, and shaping is most of their cost.

use cosmic_text::LayoutLine;
use glam::Vec2;

use super::{PlacedGlyph, TextLayout};

/// In the place of the next digit, where there is none.
const END: usize = 10;

/// A font's digits, if each has one glyph whose advance depends only on the next. Lengths are shares of the font's size.
pub(super) struct Digits {
    glyphs: [u16; 10],
    advances: [[f32; END + 1]; 10],
    ascent: f32,
    descent: f32,
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each digit of a number, with the next.
fn pairs(number: &str) -> impl Iterator<Item = (usize, usize)> {
    let digits = number.bytes().map(|byte| usize::from(byte - b'0'));
    digits.clone().zip(digits.skip(1).chain([END]))
}

impl Digits {
    /// Shapes each digit alone, and every three in a row. `shape` gives a line of the font's first face, at a size of 1.
    pub fn learn(mut shape: impl FnMut(&str) -> Option<LayoutLine>) -> Option<Self> {
        let mut numbers: Vec<_> = (0..10).map(|digit| digit.to_string()).collect();
        numbers.push((0..1000).map(|three| format!("{three:03}")).collect());
        let (mut glyphs, mut advances, mut reach) = ([None; 10], [[None; END + 1]; 10], None);
        for number in &numbers {
            let line = shape(number).filter(|line| line.glyphs.len() == number.len())?;
            for ((digit, next), glyph) in pairs(number).zip(&line.glyphs) {
                let is_regular = agrees(&mut glyphs[digit], glyph.glyph_id)
                    && agrees(&mut advances[digit][next], glyph.w)
                    && agrees(&mut reach, (line.max_ascent, line.max_descent))
                    && (glyph.x_offset, glyph.y_offset, glyph.y) == (0.0, 0.0, 0.0);
                if !is_regular {
                    return None;
                }
            }
        }
        let (ascent, descent) = reach?;
        let advances = advances.map(|row| row.map(Option::unwrap_or_default));
        let advance_forwards = advances.as_flattened().iter().all(|&advance| advance >= 0.0);
        advance_forwards.then(|| Self { glyphs: glyphs.map(Option::unwrap_or_default), advances, ascent, descent })
    }

    /// The arithmetic is the shaper's, in its order, so that the two agree to the bit.
    pub fn lay_out(&self, number: &str, size: f32, line_height: f32, layout: &mut TextLayout) {
        let (ascent, descent) = (size * self.ascent, size * self.descent);
        let mut pen = Vec2::new(0.0, (line_height - (ascent + descent)) / 2.0 + ascent);
        for (digit, next) in pairs(number) {
            layout.glyphs.push(PlacedGlyph { glyph: (0, self.glyphs[digit].into()), pen });
            pen.x += size * self.advances[digit][next];
        }
        layout.end_line(pen.x, line_height, false);
    }
}

/// Notes a value, and says whether it is the one that was noted before.
fn agrees<T: PartialEq + Copy>(known: &mut Option<T>, value: T) -> bool {
    *known.get_or_insert(value) == value
}
