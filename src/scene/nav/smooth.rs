//! Straightens a way from cell to cell, wherever there is a line of sight.

use glam::{DVec2, IVec2};

use super::sites::{BLOCKED, Sites};

/// Keeps the ends of `points`, and those between that cannot be passed over. Each has the cost of its cell beside it. A
/// short cut never enters a cell that costs more than the cheapest of those that it replaces.
pub(super) fn straighten(points: &[(DVec2, u16)], sites: &Sites, radius: f64) -> Vec<DVec2> {
    let to_sites = &sites.lattice.to_sites;
    let across = DVec2::new(to_sites.matrix2.row(0).length(), to_sites.matrix2.row(1).length());
    // With no radius, a line through the very corner of a wall still cuts it.
    let margin = (across * radius).min(DVec2::splat(0.499)).max(DVec2::splat(1e-4));
    let sees = |from: usize, to: usize| {
        let dearest = points[from + 1..=to].iter().map(|&(_, cost)| cost).min().unwrap_or(BLOCKED);
        is_clear([from, to].map(|at| to_sites.transform_point2(points[at].0)), margin, dearest, sites)
    };
    let (mut kept, mut at, last) = (vec![points[0].0], 0, points.len() - 1);
    while at < last {
        // The stride doubles while there is a line of sight, and is then halved.
        let (mut seen, mut stride) = (at + 1, 1);
        while seen < last && sees(at, (seen + stride).min(last)) {
            (seen, stride) = ((seen + stride).min(last), 2 * stride);
        }
        while seen < last && stride > 1 {
            stride /= 2;
            if seen + stride < last && sees(at, seen + stride) {
                seen += stride;
            }
        }
        kept.push(points[seen].0);
        at = seen;
    }
    kept
}

/// Whether every cell within `margin` of a line is open, and costs at most `dearest`. The cell that the line starts in is
/// not entered, so it may cost more.
fn is_clear([from, to]: [DVec2; 2], margin: DVec2, dearest: u16, sites: &Sites) -> bool {
    let (reach, way, start) = (margin + 0.5, to - from, from.round().as_ivec2());
    let between = |low: f64, high: f64, axis: usize| {
        ((low - reach[axis]).ceil() as i32).max(0)
            ..=((high + reach[axis]).floor() as i32).min(sites.lattice.size[axis] - 1)
    };
    between(from.y.min(to.y), from.y.max(to.y), 1).all(|y| {
        let shares = if way.y == 0.0 {
            [0.0, 1.0]
        } else {
            [-reach.y, reach.y].map(|side| (f64::from(y) + side - from.y) / way.y)
        };
        let [a, b] = shares.map(|share| from.x + way.x * share.clamp(0.0, 1.0));
        between(a.min(b), a.max(b), 0).all(|x| {
            let cost = sites.costs[sites.lattice.offset(IVec2::new(x, y)) as usize];
            cost != BLOCKED && (cost <= dearest || IVec2::new(x, y) == start)
        })
    })
}
