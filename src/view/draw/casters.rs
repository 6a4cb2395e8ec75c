//! The outlines of the colliders that cast shadows.
//!
//! They come from the colliders' parts and shown poses, and not from the collision index: drawing sees poses between two
//! fixed steps, and must leave no trace.

use std::ops::Range;

use glam::Vec2;

use crate::base::geometry::Rect;
use crate::base::geometry::contour::rounded_corners;
use crate::scene::Scene;
use crate::scene::collision::{Collider, Convex, Figure, Group, Hitbox};
use crate::view::{SceneView, Walker};

/// All in pixels.
#[derive(Default)]
pub(super) struct Casters {
    edges: Vec<[Vec2; 2]>,
    all: Vec<Caster>,
    /// The buffer of `add_convex`.
    points: Vec<Vec2>,
}

struct Caster {
    bounds: Rect,
    group: Group,
    edges: Range<usize>,
}

impl Casters {
    /// Finds those of some groups that are in some pixels. Of a tile layer it takes only what is near the `seen` pixels,
    /// since a sun's area has no end.
    pub fn gather(&mut self, scene: &Scene, walker: Walker, view: &SceneView, groups: Group, [area, seen]: [Rect; 2]) {
        self.edges.clear();
        self.all.clear();
        if groups == Group::NONE {
            return;
        }
        for (id, _, collider) in scene.each::<Collider>().filter(|(.., it)| it.enabled && it.group.intersects(groups)) {
            let Some(eye) = walker.eye_of(view, id.index) else { continue };
            let to_pixels = view.project(walker.shown.world(id.index), eye);
            let Some(figure) = Figure::of(&scene.tree, id.index, collider.hitbox, to_pixels.as_daffine2()) else {
                continue;
            };
            let bounds = figure.convex().map_or_else(|| figure.bounds().rect(), |shape| shape.bounds(0.0));
            if !(to_pixels.is_finite() && bounds.intersects(area)) {
                continue;
            }
            let first = self.edges.len();
            match figure {
                Figure::Convex(shape) => self.add_convex(&shape),
                Figure::Outline(outline) => {
                    let near =
                        if collider.hitbox == Hitbox::Tiles { seen.grow(seen.size().max_element()) } else { bounds };
                    let wanted = Rect { min: area.min.max(near.min), max: area.max.min(near.max) };
                    outline.each_edge(wanted.into(), |ends, _| self.edges.push(ends.map(|end| end.as_vec2())));
                }
            }
            self.all.push(Caster { bounds, group: collider.group, edges: first..self.edges.len() });
        }
    }

    fn add_convex(&mut self, shape: &Convex) {
        let (center, [a, b], radius) =
            (shape.center.as_vec2(), shape.axes.map(|axis| axis.as_vec2()), shape.radius as f32);
        self.points.clear();
        if radius == 0.0 {
            let b = if a.perp_dot(b) < 0.0 { -b } else { b };
            self.points.extend([a - b, a + b, b - a, -a - b].map(|corner| center + corner));
        } else {
            // A shadow's edge need not be as fine as a picture's.
            self.points
                .extend(rounded_corners([a, b], radius / 4.0).map(|(corner, out)| center + corner + out * radius));
        }
        let following = self.points.iter().cycle().skip(1);
        self.edges.extend(self.points.iter().zip(following).map(|(&from, &to)| [from, to]));
    }

    /// Gives the edges of each caster, with its inside on their left.
    pub fn each(&self, groups: Group, area: Rect, visit: &mut dyn FnMut(&[[Vec2; 2]])) {
        for caster in self.all.iter().filter(|caster| caster.bounds.intersects(area) && caster.group.intersects(groups))
        {
            visit(&self.edges[caster.edges.clone()]);
        }
    }
}
