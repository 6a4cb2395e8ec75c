//! The grid on which the copies of a plane lie. Positions are pixels from the middle of the view.

use glam::{DMat2, DVec2};

pub(super) struct Lattice {
    pub basis: DMat2,
    pub repeats: [bool; 2],
    /// Half the size of the view.
    pub half: DVec2,
}

impl Lattice {
    /// An edge that is a period long but for rounding is made exactly so, since the next copy starts at its end.
    pub fn fitted(&self, edge: DVec2, axis: usize) -> DVec2 {
        let period = self.basis.col(axis) * self.basis.col(axis).dot(edge).signum();
        if self.repeats[axis] && edge.distance(period) < 1e-5 * period.length() { period } else { edge }
    }

    /// Gives `visit` the way, across and up, to every copy of a quad that comes within `margin` of the view. It goes
    /// row by row, for as long as `visit` returns true.
    pub fn each_copy(&self, corner: DVec2, edges: [DVec2; 2], margin: f64, mut visit: impl FnMut([DVec2; 2]) -> bool) {
        // A copy is in view when its middle is within this of the view's.
        let reach = self.half + margin + (edges[0].abs() + edges[1].abs()) / 2.0;
        let middle = corner + (edges[0] + edges[1]) / 2.0;
        let (across, up) = (self.basis.x_axis, self.basis.y_axis);
        let rows = match self.repeats {
            [_, false] => 0..=0,
            [false, true] => steps_within(middle, up, reach),
            [true, true] => {
                let dual = self.basis.inverse().row(1);
                let (row, spread) = (-dual.dot(middle), dual.abs().dot(reach));
                (row - spread).ceil() as i64..=(row + spread).floor() as i64
            }
        };
        // Copies that lie on top of each other are not bounded by the size of the view.
        for row in rows.take(1 << 16).map(|row| up * row as f64) {
            let columns = if self.repeats[0] { steps_within(middle + row, across, reach) } else { 0..=0 };
            if !columns.take(1 << 16).all(|column| visit([across * column as f64, row])) {
                return;
            }
        }
    }
}

/// The whole numbers of `step`s that take a point to within `reach` of the origin on both axes.
fn steps_within(point: DVec2, step: DVec2, reach: DVec2) -> std::ops::RangeInclusive<i64> {
    // Dividing by a zero component gives infinities of the right signs.
    let (a, b) = ((-reach - point) / step, (reach - point) / step);
    a.min(b).max_element().ceil() as i64..=a.max(b).min_element().floor() as i64
}
