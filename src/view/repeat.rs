//! Finds the copies of the planes that repeat.
//!
//! The plane's contents are measured in its own space, where `f32` is enough. Its offset, which may be huge, is taken
//! in `f64` and reduced by whole periods before anything is narrowed.

use std::collections::HashMap;

use glam::{Affine2, DMat2, DVec2, Vec2, Vec4};

use super::transform::{View, snapped};
use super::walk::{Level, Visitor, walk};
use crate::base::error::Warnings;
use crate::base::geometry::Rect;
use crate::base::random::mix;
use crate::draw::{Quad, SeamlessQuad};
use crate::scene::tree::{Link, NONE, NodeId, Period, Plane, Tree};
use crate::scene::visual::Visual;

#[derive(Default)]
pub(super) struct Repeater {
    props: Vec<Prop>,
    stack: Vec<Level<(Affine2, Vec4)>>,
    spreads: HashMap<NodeId, PlaneExtent>,
}

/// One copy of one thing that a plane shows.
pub(super) struct Repetition<'a> {
    pub index: u32,
    pub visual: Visual<'a>,
    pub tint: Vec4,
    /// From its node's space, and from the world, to pixels.
    pub places: [Affine2; 2],
    /// Its bounds, fitted to its neighbours.
    pub tile: SeamlessQuad,
}

/// Something that the plane shows, in the plane's space.
struct Prop {
    index: u32,
    transform: Affine2,
    quad: Quad,
    tint: Vec4,
}

/// A plane's default period. While the plane holds the same pictures this only grows, so that a prop which sways at
/// the edge does not shake all the other copies.
#[derive(Default)]
struct PlaneExtent {
    contents: u64,
    size: DVec2,
    /// Which copy was in the middle of the view, and the shift that has kept it there when the size changed.
    copy: DVec2,
    phase: DVec2,
}

struct Gather<'a> {
    tree: &'a Tree,
    top: u32,
    props: &'a mut Vec<Prop>,
    bounds: Rect,
    /// A hash of which pictures there are, and of their sizes.
    contents: u64,
}

impl Visitor for Gather<'_> {
    type State = (Affine2, Vec4);

    /// Hidden nodes are measured too, or one that blinks would change the period.
    fn enter(&mut self, index: u32, _: Link, (transform, tint): &Self::State) -> Option<Self::State> {
        let node = self.tree.node(index);
        let local = Affine2 { translation: self.tree.cached_position(index).as_vec2(), ..node.transform() };
        let transform = if index == self.top { *transform } else { *transform * local };
        let tint = if node.visible { *tint * node.tint() } else { Vec4::ZERO };
        (transform.is_finite() && !node.looks_nan()).then_some((transform, tint))
    }

    fn draw(&mut self, index: u32, &(transform, tint): &Self::State) {
        let Some(visual) = Visual::of(&self.tree.parts, index) else { return };
        let bounds = visual.bounds(self.tree.node(index).anchor).unwrap_or_default();
        self.bounds = self.bounds.union(bounds.transformed(&transform));
        let size = if let Visual::Sprite(sprite) = visual { sprite.size } else { bounds.size() };
        self.contents = self.contents.wrapping_add(mix(mix(bytemuck::cast(size)) ^ u64::from(index)));
        if tint.w > 0.0 {
            let quad = Quad::of(size, Vec2::ZERO, transform.matrix2, transform.transform_point2(bounds.min));
            self.props.push(Prop { index, transform, quad, tint });
        }
    }
}

impl Repeater {
    pub fn forget_removed(&mut self, tree: &Tree) {
        self.spreads.retain(|&id, _| tree.index(id).is_some());
    }

    /// Gives `visit` every copy that meets the view, from back to front, for as long as it returns true.
    pub fn each_copy(
        &mut self,
        index: u32,
        plane: &Plane,
        tree: &Tree,
        view: View,
        warnings: &mut Warnings,
        mut visit: impl FnMut(Repetition) -> bool,
    ) {
        self.props.clear();
        let mut gather = Gather { tree, top: index, props: &mut self.props, bounds: Rect::EMPTY, contents: 0 };
        walk(tree, index, &(Affine2::IDENTITY, view.tint), &mut self.stack, &mut gather);
        if !gather.bounds.is_finite() {
            return;
        }
        let spread = self.spreads.entry(tree.id(index)).or_default();
        let least = if spread.contents == gather.contents { spread.size } else { DVec2::ZERO };
        let size = gather.bounds.size().as_dvec2().max(least);
        (spread.phase, spread.size, spread.contents) =
            (spread.phase + spread.copy * (spread.size - size), size, gather.contents);

        let (world, parent) = (tree.precise_world(index), tree.link(index).parent);
        let mut matrix = view.matrix * world.matrix2;
        let outer =
            view.matrix * if parent == NONE { DMat2::IDENTITY } else { tree.cached_world(parent).matrix2.as_dmat2() };
        let periods = [0, 1].map(|axis| match plane.repeat[axis] {
            Period::Never => None,
            Period::Fixed(period) if period > 0.0 && period.is_finite() => Some(outer.col(axis) * f64::from(period)),
            Period::Fixed(period) => {
                warnings
                    .once("plane period", || format!("{period} is not above 0, so the plane's spread is used instead"));
                Some(matrix.col(axis) * size[axis])
            }
            Period::Spread => Some(matrix.col(axis) * size[axis]),
        });
        // An axis that does not repeat still needs a vector, to make a basis.
        let mut basis = match periods {
            [Some(x), Some(y)] => DMat2::from_cols(x, y),
            [Some(x), None] => DMat2::from_cols(x, x.perp()),
            [None, y] => DMat2::from_cols(y.unwrap_or_default().perp(), y.unwrap_or_default()),
        };
        let (dual, repeats) =
            (basis.inverse(), DVec2::from(periods.map(|period| f64::from(u8::from(period.is_some())))));
        if !dual.is_finite() {
            return;
        }

        // From here on, positions are pixels from the middle of the view.
        let center = view.area.center().as_dvec2();
        let mut origin =
            view.matrix * (world.translation - view.eye) + matrix * spread.phase + (view.center.as_dvec2() - center);
        let copy = (dual * -origin).round() * repeats;
        origin += basis * copy;
        spread.copy = DVec2::select(plane.repeat.map(|period| period == Period::Spread).into(), copy, DVec2::ZERO);

        // Copies narrower than a pixel cannot be told apart, so a few wider ones stand in for them.
        let widths = DVec2::new(dual.row(0).length(), dual.row(1).length()).recip();
        let stretch = DMat2::from_diagonal((repeats / widths).ceil().max(DVec2::ONE));
        if stretch != DMat2::IDENTITY {
            (matrix, basis) = (basis * stretch * dual * matrix, basis * stretch);
        }
        let lattice =
            Lattice { basis, repeats: periods.map(|period| period.is_some()), half: view.area.size().as_dvec2() / 2.0 };
        if view.snaps {
            origin = snapped((origin + center).as_vec2()).as_dvec2() - center;
        }
        let from_world = tree.cached_world(index).inverse();
        for prop in &self.props {
            let Some(visual) = Visual::of(&tree.parts, prop.index) else { continue };
            let place = |v: Vec2| matrix * v.as_dvec2();
            let edges = [lattice.fitted(place(prop.quad.across), 0), lattice.fitted(place(prop.quad.down), 1)];
            let corner = origin + place(prop.quad.corner);
            // Particles and outlines reach past the bounds.
            let margin = if let Visual::Sprite(_) = visual { 0.0 } else { lattice.half.min_element() };
            lattice.each_copy(corner, edges, margin, |[across, up]| {
                let copy =
                    Affine2 { matrix2: matrix.as_mat2(), translation: (origin + center + across + up).as_vec2() };
                let (places, tile) = (
                    [copy * prop.transform, copy * from_world],
                    SeamlessQuad { along: [corner + center + across, up], edges },
                );
                visit(Repetition { index: prop.index, visual, tint: prop.tint, places, tile })
            });
        }
    }
}

struct Lattice {
    basis: DMat2,
    repeats: [bool; 2],
    /// Half the size of the view.
    half: DVec2,
}

impl Lattice {
    /// An edge that is a period long but for rounding is made exactly so, since the next copy starts at its end.
    fn fitted(&self, edge: DVec2, axis: usize) -> DVec2 {
        let period = self.basis.col(axis) * self.basis.col(axis).dot(edge).signum();
        if self.repeats[axis] && edge.distance(period) < 1e-5 * period.length() { period } else { edge }
    }

    /// Gives `visit` the way, across and up, to every copy of a quad that comes within `margin` of the view. It goes
    /// row by row, for as long as `visit` returns true.
    fn each_copy(&self, corner: DVec2, edges: [DVec2; 2], margin: f64, mut visit: impl FnMut([DVec2; 2]) -> bool) {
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
