//! Finds the copies of the planes that repeat.
//!
//! The plane's contents are measured in its own space, where `f32` is enough. Its offset, which may be huge, is taken
//! in `f64` and reduced by whole periods before anything is narrowed.

mod lattice;
mod props;

use std::collections::HashMap;

use glam::{Affine2, DMat2, DVec2};

use self::lattice::Lattice;
use self::props::Contents;
pub(super) use self::props::{PlaneLook, PropCoat, RepeatBuffers};
use super::SceneView;
use super::scene_view::snapped;
use crate::base::geometry::Rect;
use crate::base::report::Warnings;
use crate::draw::SeamlessQuad;
use crate::scene::tree::{NodeId, Period, Placement, Plane, Shown, Store, Tree, Visual};

/// One copy of one visual of a plane.
pub(crate) struct Repetition<'a> {
    pub index: u32,
    pub visual: &'a dyn Visual,
    pub at: Placement,
    /// Its bounds, fitted to its neighbours.
    pub seamless: SeamlessQuad,
    pub coat: PropCoat,
}

/// A plane's default period. While the plane holds the same visuals this only grows, so that a prop which sways at the
/// edge does not shake all the other copies.
#[derive(Clone, Copy, Default)]
struct PlaneExtent {
    contents: u64,
    size: DVec2,
    /// Which copy was in the middle of the view, and the shift that has kept it there when the size changed.
    copy: DVec2,
    phase: DVec2,
}

impl PlaneExtent {
    fn holding(self, contents: &Contents) -> Self {
        let least = if self.contents == contents.hash { self.size } else { DVec2::ZERO };
        let size = contents.bounds.size().as_dvec2().max(least);
        Self { contents: contents.hash, size, copy: self.copy, phase: self.phase + self.copy * (self.size - size) }
    }
}

/// The extent of each plane in each view, as of the last frame. Unlike a cache, this is part of the scene's state.
#[derive(Default)]
pub(super) struct PlaneExtents {
    /// By the view's owner, and the plane.
    all: HashMap<(NodeId, NodeId), PlaneExtent>,
    /// The tree's version and the views at the last update.
    version: u64,
    views: Vec<SceneView>,
}

impl PlaneExtents {
    fn get(&self, plane: &SeenPlane, shown: Shown) -> PlaneExtent {
        self.all.get(&(plane.view.owner, shown.id(plane.index))).copied().unwrap_or_default()
    }

    pub fn update(
        &mut self,
        tree: &Tree,
        shown: Shown,
        views: &[SceneView],
        buffers: &mut RepeatBuffers,
        warnings: &mut Warnings,
    ) {
        if self.version == tree.version && self.views == views {
            return;
        }
        self.version = tree.version;
        views.clone_into(&mut self.views);
        self.all.retain(|&(owner, plane), _| tree.index(owner).is_some() && tree.index(plane).is_some());
        for (index, plane) in tree.parts.store::<Plane>().into_iter().flat_map(Store::iter) {
            for period in plane.repeat {
                if let (Period::Fixed(length), None) = (period, period.length()) {
                    let message = || format!("{length} is not above 0, so the plane's spread is used instead");
                    warnings.once("plane period", message);
                }
            }
            if plane.repeat.iter().any(|period| *period != Period::Never && period.length().is_none()) {
                buffers.lineage.clear();
                buffers.lineage.extend(tree.lineage(index));
                views.iter().for_each(|view| self.update_one(plane, view, shown, buffers));
            }
        }
    }

    /// For the plane whose lineage is in the buffers, if the view shows it.
    fn update_one(&mut self, plane: &Plane, view: &SceneView, shown: Shown, buffers: &mut RepeatBuffers) {
        let index = buffers.lineage[0];
        let root = buffers.lineage[buffers.lineage.len() - 1];

        let repeats = |&index: &u32| shown.modifier(index).is_some_and(Plane::repeats);
        if root != view.root || !shown.is_visible(index) || buffers.lineage[1..].iter().any(repeats) {
            return;
        }
        let eye = view.eye_along(buffers.lineage.iter().rev().copied(), shown);
        let seen = SeenPlane { index, plane, view, eye, area: Rect::centered(view.viewport.center, glam::Vec2::ONE) };
        // With a tint of nothing, the props are measured and not listed.
        let Some(contents) = buffers.gather(index, PlaneLook::default(), view, shown) else { return };
        let mut extent = self.get(&seen, shown).holding(&contents);
        if let Some(tiling) = seen.tiling(&extent, shown) {
            let is_spread = plane.repeat.map(|period| period == Period::Spread);
            extent.copy = DVec2::select(is_spread.into(), tiling.middle_copy, DVec2::ZERO);
        }
        self.all.insert((view.owner, shown.id(index)), extent);
    }
}

/// A plane that repeats, in a view.
pub(super) struct SeenPlane<'a> {
    pub index: u32,
    pub plane: &'a Plane,
    pub view: &'a SceneView,
    pub eye: DVec2,
    /// The pixels that matter.
    pub area: Rect,
}

/// How a plane covers an area. Positions are pixels from the middle of that area.
struct Tiling {
    /// From distances in the plane's space to distances in pixels.
    matrix: DMat2,
    /// The copy that is nearest the middle: how many periods it is from the original, and where its origin is.
    middle_copy: DVec2,
    origin: DVec2,
    lattice: Lattice,
}

impl SeenPlane<'_> {
    /// Returns `None` if a period is nothing.
    fn tiling(&self, extent: &PlaneExtent, shown: Shown) -> Option<Tiling> {
        let to_pixels = self.view.matrix.as_dmat2();
        let world = shown.precise_world(self.index);
        let mut matrix = to_pixels * world.matrix2;
        let outer = to_pixels * shown.parent_world(self.index).matrix2.as_dmat2();
        let periods = [0, 1].map(|axis| match (self.plane.repeat[axis], self.plane.repeat[axis].length()) {
            (Period::Never, _) => None,
            (_, Some(length)) => Some(outer.col(axis) * f64::from(length)),
            (_, None) => Some(matrix.col(axis) * extent.size[axis]),
        });
        // An axis that does not repeat still needs a vector, to make a basis.
        let mut basis = match periods {
            [Some(x), Some(y)] => DMat2::from_cols(x, y),
            [Some(x), None] => DMat2::from_cols(x, x.perp()),
            [None, y] => DMat2::from_cols(y.unwrap_or_default().perp(), y.unwrap_or_default()),
        };
        let dual = Some(basis.inverse()).filter(DMat2::is_finite)?;
        let repeats = periods.map(|period| period.is_some());
        let where_it_repeats = |values: DVec2| DVec2::select(repeats.into(), values, DVec2::ZERO);

        let off_center = self.view.viewport.center.as_dvec2() - self.area.center().as_dvec2();
        let original = to_pixels * (world.translation - self.eye) + matrix * extent.phase + off_center;
        let middle_copy = where_it_repeats((dual * -original).round());
        let origin = original + basis * middle_copy;

        // Copies narrower than a pixel cannot be told apart, so a few wider ones stand in for them.
        let copies_a_pixel = DVec2::new(dual.row(0).length(), dual.row(1).length());
        let stretch = DMat2::from_diagonal(where_it_repeats(copies_a_pixel).ceil().max(DVec2::ONE));
        if stretch != DMat2::IDENTITY {
            matrix = basis * stretch * dual * matrix;
            basis *= stretch;
        }
        let lattice = Lattice { basis, repeats, half: self.area.size().as_dvec2() / 2.0 };
        Some(Tiling { matrix, middle_copy, origin, lattice })
    }

    /// Gives `visit` the copies that meet the area, from back to front. When it returns false, the rest of that visual's
    /// copies are passed over.
    pub fn each_repetition(
        &self,
        shown: Shown,
        look: PlaneLook,
        extents: Option<&PlaneExtents>,
        buffers: &mut RepeatBuffers,
        mut visit: impl FnMut(&Repetition) -> bool,
    ) {
        let Some(contents) = buffers.gather(self.index, look, self.view, shown) else { return };
        // The plane may have changed since the last frame ended.
        let extent = extents.map(|extents| extents.get(self, shown)).unwrap_or_default().holding(&contents);
        let Some(Tiling { matrix, mut origin, lattice, .. }) = self.tiling(&extent, shown) else { return };
        let center = self.area.center().as_dvec2();
        if self.view.viewport.pixel_art {
            origin = snapped((origin + center).as_vec2()).as_dvec2() - center;
        }
        let from_world = shown.world(self.index).inverse();
        for prop in &buffers.props {
            let Some(visual) = shown.visual(prop.index) else { continue };
            let [corner, across, down] =
                [prop.quad.corner, prop.quad.across, prop.quad.down].map(|v| matrix * v.as_dvec2());
            let corner = origin + corner;
            let edges = [lattice.fitted(across, 0), lattice.fitted(down, 1)];
            let margin = if prop.may_overhang { lattice.half.min_element() } else { 0.0 };
            lattice.each_copy(corner, edges, margin, |[across, up]| {
                let copy =
                    Affine2 { matrix2: matrix.as_mat2(), translation: (origin + center + across + up).as_vec2() };
                let at = Placement {
                    anchor: shown.node(prop.index).anchor,
                    to_pixels: copy * prop.transform,
                    world_to_pixels: copy * from_world,
                    tint: prop.tint,
                };
                let seamless = SeamlessQuad { along: [corner + center + across, up], edges };
                visit(&Repetition { index: prop.index, visual, at, seamless, coat: prop.coat })
            });
        }
    }
}
