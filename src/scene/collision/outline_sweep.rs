//! Follows a pair of colliders through a frame when one is a polygon or a tile layer.
//!
//! It halves stretches as `sweep` does. Over a straight one, each pair of convex pieces is near for one span of time,
//! and a contact lasts for as long as those spans join up. So floor and wall are one contact, and seams end none.

use glam::DVec2;

use super::convex::MinkowskiSum;
use super::figure::{Figure, OutlinePair, PlacedOutline};
use super::paths::{PathPiece, Paths};
use super::proxy::Proxy;
use super::sweep::{MOST_HALVINGS, MOST_WORK, SLACK, SweepEvent, TOLERANCE, each_stretch};

/// How many times as long a stretch takes as one between two convex shapes.
const STRETCH_COST: i64 = 6;

/// When two pieces are near each other, in shares of a stretch.
#[derive(Clone, Copy)]
pub(super) struct Span {
    enter: f64,
    exit: f64,
    /// When they come to overlap for certain, or infinity.
    deep: f64,
}

pub(super) struct OutlineSweep<'a, F> {
    pub paths: &'a Paths,
    /// At the end of the frame.
    pub figures: [Figure<'a>; 2],
    pub touching: bool,
    /// As that of a [`Sweep`](super::sweep::Sweep).
    pub budget: i64,
    pub spans: &'a mut Vec<Span>,
    pub report: F,
}

impl<'a, F: FnMut(SweepEvent)> OutlineSweep<'a, F> {
    /// Reports what happens before the very end of the frame. Returns whether the budget sufficed.
    pub fn run(&mut self, a: &Proxy, b: &Proxy) -> bool {
        let reserve = (self.budget - MOST_WORK).max(0);
        self.budget -= reserve;
        each_stretch(self.paths, a, b, |pieces, time, offsets| self.stretch(pieces, time, offsets, 0));
        let sufficed = self.budget >= 0;
        self.budget += reserve;
        sufficed
    }

    fn figures_at(&self, pieces: [&PathPiece; 2], time: f64) -> [Figure<'a>; 2] {
        [0, 1].map(|side| match self.figures[side] {
            Figure::Convex(_) => Figure::Convex(self.paths.shape_at(pieces[side], time)),
            Figure::Outline(still) => Figure::Outline(
                self.paths
                    .transform_at(pieces[side], time)
                    .map_or(still, |moved| PlacedOutline::new(still.source, moved)),
            ),
        })
    }

    fn stretch(&mut self, pieces: [&PathPiece; 2], time: [f64; 2], offsets: [DVec2; 2], halvings: u32) {
        let (middle, length) = ((time[0] + time[1]) / 2.0, time[1] - time[0]);
        let Some(pair) = OutlinePair::new(self.figures_at(pieces, middle)) else { return };
        let halfway = self.paths.shape_at(pieces[1], middle).center - self.paths.shape_at(pieces[0], middle).center;
        // How the visitor moves against the host, with both as they are halfway.
        let [from, to] = offsets.map(|offset| if pair.host_is_first { offset - halfway } else { halfway - offset });
        let error = pieces[0].error(length) + pieces[1].error(length);
        if error > TOLERANCE {
            self.budget -= STRETCH_COST * (Paths::cost(pieces[0]) + Paths::cost(pieces[1]));
            if self.is_uneventful(&pair, [from, to], error) {
                return;
            } else if self.budget >= 0 && halvings < MOST_HALVINGS {
                self.stretch(pieces, [time[0], middle], [offsets[0], halfway], halvings + 1);
                return self.stretch(pieces, [middle, time[1]], [halfway, offsets[1]], halvings + 1);
            }
        }
        self.find_spans(&pair, [from, to], error.min(TOLERANCE) + SLACK);
        if self.touching && self.spans.first().is_none_or(|span| span.enter > 0.0) {
            self.flip(pieces, time[0]);
        }
        // At absurd sizes, rounding must not put a later event before an earlier.
        let mut passed = 0f64;
        let mut time_at = |share: f64| {
            passed = passed.max(share);
            (time[0] + length * passed).min(time[1])
        };
        for at in 0..self.spans.len() {
            let Span { exit, deep, .. } = self.spans[at];
            if !self.touching && deep < 1.0 {
                self.flip(pieces, time_at(deep));
            }
            if self.touching && exit < 1.0 {
                self.flip(pieces, time_at(exit));
            }
        }
    }

    /// Whether the two surely stay as they are, touching or apart, though their places are known only to within `error`.
    fn is_uneventful(&mut self, pair: &OutlinePair, [from, to]: [DVec2; 2], error: f64) -> bool {
        let (way, mut is_found) = (to - from, false);
        pair.visitor.any_hull(pair.host.bounds().shifted(-from).swept(-way).grow(error), |hull, _| {
            let hull = hull.shifted(from);
            let area = hull.bounds().grow(if self.touching { 0.0 } else { error });
            // A piece that is touched throughout is touched at the start.
            pair.host.each_hull_along(area, if self.touching { DVec2::ZERO } else { way }, |piece| {
                self.budget -= 1;
                let crossing = |margin| MinkowskiSum::of_hulls(piece, &hull).crossing(DVec2::ZERO, way, margin);
                is_found = match self.touching {
                    true => crossing(-error).is_some_and(|(enter, exit)| enter <= 0.0 && exit >= 1.0),
                    false => crossing(error).is_some(),
                };
                if is_found { -1.0 } else { 1.0 }
            });
            is_found
        });
        is_found == self.touching
    }

    /// Finds the spans in which any two pieces are within `margin`, in order, with those that overlap joined.
    fn find_spans(&mut self, pair: &OutlinePair, [from, to]: [DVec2; 2], margin: f64) {
        let way = to - from;
        self.spans.clear();
        pair.visitor.any_hull(pair.host.bounds().shifted(-from).swept(-way).grow(margin), |hull, _| {
            let hull = hull.shifted(from);
            pair.host.each_hull_along(hull.bounds().grow(margin), way, |piece| {
                if let Some((enter, exit)) = MinkowskiSum::of_hulls(piece, &hull).crossing(DVec2::ZERO, way, margin) {
                    let deep = pair.host.passage(piece, &hull, way, margin).map_or(f64::INFINITY, |(enter, _)| enter);
                    self.spans.push(Span { enter, exit, deep });
                }
                1.0
            });
            false
        });
        self.spans.sort_unstable_by(|a, b| a.enter.total_cmp(&b.enter));
        self.spans.dedup_by(|next, kept| {
            let joins = next.enter <= kept.exit;
            if joins {
                *kept = Span { enter: kept.enter, exit: kept.exit.max(next.exit), deep: kept.deep.min(next.deep) };
            }
            joins
        });
    }

    fn flip(&mut self, pieces: [&PathPiece; 2], time: f64) {
        self.touching = !self.touching;
        let figures = self.figures_at(pieces, time);
        let mut event = SweepEvent::of_figures(self.touching, time, figures);
        if self.touching {
            let later = self.figures_at(pieces, pieces[0].time[1].min(pieces[1].time[1]));
            let (point, normal) = (event.point.as_dvec2(), event.normal.as_dvec2());
            // An outline reaches as far as the place at which it was met, wherever that has got to.
            let reach = |side: usize, direction: DVec2| match (figures[side], later[side]) {
                (Figure::Outline(then), Figure::Outline(now)) => {
                    (now.to_world * then.to_local).transform_point2(point).dot(direction) + f64::from(event.depth) / 2.0
                }
                (_, now) => now.convex().map_or(0.0, |shape| shape.hull().support(direction)),
            };
            event.depth = (reach(0, normal) + reach(1, -normal)).max(0.0) as f32;
        }
        (self.report)(event);
    }
}
