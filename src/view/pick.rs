//! Finds what is drawn at a point of the screen.

use glam::{Affine2, Vec2, Vec4};

use super::repeat::Repeater;
use super::walk::{Visitor, walk};
use super::{ViewTransform, Viewport};
use crate::base::error::Warnings;
use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::{Clip, Link, NodeId, Part, Plane, Tree};
use crate::scene::visual::Visual;

/// # Picking
///
/// These take a point of the screen, such as [`Input::pointer`](crate::Input::pointer), and see through the camera,
/// parallax, endless planes and clips. A picture counts all over its rectangle, a shape within its outline, and a tile
/// layer where it has a tile. Hidden nodes, and those with an opacity of 0, do not count.
impl Scene {
    /// The topmost node that is drawn at a point.
    pub fn pick(&mut self, point: impl Into<Vec2>) -> Option<NodeId> {
        self.topmost(point.into(), &|_, index| Some(index))
    }

    /// The topmost node with a part of one type that is drawn at a point, itself or through a descendant.
    pub fn pick_with<T: Part>(&mut self, point: impl Into<Vec2>) -> Option<NodeId> {
        self.topmost(point.into(), &|tree, index| {
            tree.lineage(index).find(|&index| tree.parts.get::<T>(index).is_some())
        })
    }

    fn topmost(&mut self, point: Vec2, owner: &dyn Fn(&Tree, u32) -> Option<u32>) -> Option<NodeId> {
        self.tree.prepare_to_draw();
        let mut found = None;
        for view_transform in ViewTransform::both(self, &Viewport::in_points(self.size())) {
            let mut picker = Picker {
                tree: &self.tree,
                view_transform,
                point: point * Vec2::new(1.0, -1.0),
                owner,
                found: &mut found,
                warnings: &mut self.warnings,
            };
            walk(&self.tree, view_transform.root, &view_transform.eye, &mut Vec::new(), &mut picker);
        }
        found.map(|index| self.tree.id(index))
    }

    /// Where a point of the screen is in a node's space, as that node is seen.
    pub(crate) fn screen_to_local(&self, index: u32, point: Vec2) -> Vec2 {
        let lineage: Vec<u32> = self.tree.lineage(index).collect();
        let view_transform =
            ViewTransform::both(self, &Viewport::in_points(self.size()))[lineage[lineage.len() - 1] as usize];
        let eye = lineage.iter().rev().fold(view_transform.eye, |eye, &index| {
            let plane = self.tree.parts.get::<Plane>(index);
            plane.map_or(eye, |plane| {
                view_transform.eye_for(plane, self.tree.link(index).parent, eye, &self.tree).as_vec2()
            })
        });
        view_transform.place(&self.tree.world(index), eye).inverse().transform_point2(point * Vec2::new(1.0, -1.0))
    }
}

struct Picker<'a> {
    tree: &'a Tree,
    view_transform: ViewTransform,
    point: Vec2,
    owner: &'a dyn Fn(&Tree, u32) -> Option<u32>,
    found: &'a mut Option<u32>,
    warnings: &'a mut Warnings,
}

impl Visitor for Picker<'_> {
    /// The eye.
    type State = Vec2;

    fn enter(&mut self, index: u32, link: Link, &eye: &Vec2) -> Option<Vec2> {
        let (tree, node, point) = (self.tree, self.tree.node(index), self.point);
        (node.visible && node.tint().w > 0.0 && !node.looks_nan()).then_some(())?;
        if !tree.has_plane_or_clip.has(index) {
            return Some(eye);
        }
        let plane = tree.parts.get::<Plane>(index);
        let eye = plane.map_or(eye.as_dvec2(), |plane| self.view_transform.eye_for(plane, link.parent, eye, tree));
        let local =
            self.view_transform.place(tree.cached_world(index), eye.as_vec2()).inverse().transform_point2(point);
        tree.parts.get::<Clip>(index).is_none_or(|clip| clip.area.contains(local)).then_some(())?;
        let Some(plane) = plane.filter(|plane| plane.repeats()) else { return Some(eye.as_vec2()) };
        let view = self.view_transform.view_for(eye, Vec4::ONE, Rect::centered(point, Vec2::ONE));
        Repeater::default().each_copy(index, plane, tree, view, self.warnings, |copy| {
            if covers(tree, copy.index, &copy.places[0], point) {
                *self.found = (self.owner)(tree, copy.index).or(*self.found);
            }
            true
        });
        None
    }

    fn draw(&mut self, index: u32, &eye: &Vec2) {
        if covers(self.tree, index, &self.view_transform.place(self.tree.cached_world(index), eye), self.point) {
            *self.found = (self.owner)(self.tree, index).or(*self.found);
        }
    }
}

fn covers(tree: &Tree, index: u32, place: &Affine2, point: Vec2) -> bool {
    Visual::of(&tree.parts, index)
        .is_some_and(|visual| visual.covers(tree.node(index).anchor, place.inverse().transform_point2(point)))
}
