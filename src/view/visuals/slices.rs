//! Draws the visuals that are made of parts of one picture: panels and progress.

use glam::{DVec2, Vec2, Vec4};

use super::{Painter, Quad};
use crate::base::geometry::sin_cos;
use crate::draw::SeamlessQuad;
use crate::scene::visual::{Panel, Progress, Wipe};

pub(super) fn panel(panel: &Panel, quad: Quad, tint: Vec4, painter: &mut Painter) {
    let (sprite, [left, right, top, bottom]) = (&panel.sprite, panel.borders.map(|border| f64::from(border.max(0.0))));
    if !painter.sees(quad) {
        return;
    }
    let (pixels, style) = (sprite.pixels(painter.builtin), sprite.style(tint));
    let tile = SeamlessQuad::of(quad).flipped([sprite.flip_x, sprite.flip_y]);
    // The four lines that cut an area each way, as shares of it. `middle` is the least that lies between the borders.
    let cuts = |size: DVec2, middle: f64| {
        let (near, far) = (DVec2::new(left, top), DVec2::new(right, bottom));
        let size = size.max(near + far + middle);
        [DVec2::ZERO, near / size, 1.0 - far / size, DVec2::ONE]
    };
    let natural = sprite.image.as_ref().map_or(sprite.size, |image| image.size());
    let (source, target) = (cuts(natural.as_dvec2(), 0.01), cuts(panel.size.abs().as_dvec2(), 0.0));
    for (column, row) in (0..9).map(|at| (at % 3, at / 3)) {
        let corners = |cuts: [DVec2; 4]| [0, 1].map(|next| DVec2::new(cuts[column + next].x, cuts[row + next].y));
        let [from, to] = corners(target);
        if from.cmplt(to).all() {
            painter.crop(tile.between(from, to), pixels, corners(source), style);
        }
    }
}

pub(super) fn progress(progress: &Progress, quad: Quad, tint: Vec4, painter: &mut Painter) {
    let (sprite, value) = (&progress.sprite, progress.value);
    if value >= 1.0 {
        return sprite.paint(quad, tint, painter);
    } else if !(value > 0.0 && painter.sees(quad)) {
        return;
    }
    let (pixels, style) = (sprite.pixels(painter.builtin), sprite.style(tint));
    let (quad, share) = (quad.flipped([sprite.flip_x, sprite.flip_y]), f64::from(value));
    let part = match progress.wipe {
        Wipe::Right => [DVec2::ZERO, DVec2::new(share, 1.0)],
        Wipe::Left => [DVec2::new(1.0 - share, 0.0), DVec2::ONE],
        Wipe::Down => [DVec2::ZERO, DVec2::new(1.0, share)],
        Wipe::Up => [DVec2::new(0.0, 1.0 - share), DVec2::ONE],
        Wipe::Clockwise | Wipe::Anticlockwise => {
            let mirror = Vec2::new(if progress.wipe == Wipe::Clockwise { 1.0 } else { -1.0 }, 1.0);
            return sector(value, |corners, halved| {
                painter.piece(quad, pixels, corners.map(|corner| 0.5 + corner * mirror / 2.0), halved, style);
            });
        }
    };
    painter.crop(SeamlessQuad::of(quad).between(part[0], part[1]), pixels, part, style);
}

/// Covers a share of the square from -1 to 1, clockwise from the top with y down. An instance can only be an upright
/// rectangle of its picture or half of one, so those are the pieces: each two opposite corners, and whether it is only
/// the half at the first.
fn sector(share: f32, mut piece: impl FnMut([Vec2; 2], bool)) {
    let mut start = Vec2::NEG_Y;
    for quarter in 0..(share * 4.0).ceil() as u32 {
        let (degrees, end) = (share * 360.0 - quarter as f32 * 90.0, start.perp());
        let (sin, cos) = sin_cos(degrees);
        // The place on the edge of the square that the sector has reached.
        let (along, aside) = (start * (cos / sin).clamp(0.0, 1.0), end * (sin / cos).clamp(0.0, 1.0));
        if degrees >= 90.0 {
            piece([Vec2::ZERO, start + end], false);
        } else if degrees <= 45.0 {
            piece([start, aside], true);
        } else {
            piece([along, start + end], false);
            piece([along, end], true);
        }
        start = end;
    }
}
