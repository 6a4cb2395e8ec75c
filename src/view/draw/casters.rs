//! The outlines of the colliders that cast shadows.
//!
//! They come from the colliders' parts and shown poses, and not from the collision index: drawing sees poses between two
//! fixed steps, and must leave no trace.

use std::ops::Range;

use glam::Vec2;

use crate::base::geometry::Rect;
use crate::base::geometry::contour::rounded_corners;
use crate::scene::Scene;
use crate::scene::collision::{Collider, Convex, Group};
use crate::view::{SceneView, Walker};

/// All in pixels.
#[derive(Default)]
pub(super) struct Casters {
    points: Vec<Vec2>,
    all: Vec<Caster>,
}

struct Caster {
    bounds: Rect,
    group: Group,
    points: Range<usize>,
}

impl Casters {
    /// Finds those of some groups that are in some pixels.
    pub fn gather(&mut self, scene: &Scene, walker: Walker, view: &SceneView, groups: Group, area: Rect) {
        self.points.clear();
        self.all.clear();
        if groups == Group::NONE {
            return;
        }
        for (id, _, collider) in scene.each::<Collider>().filter(|(.., it)| it.enabled && it.group.intersects(groups)) {
            let Some(eye) = walker.eye_of(view, id.index) else { continue };
            let to_pixels = view.project(walker.shown.world(id.index), eye);
            let shape = Convex::local(collider.hitbox).transformed(&to_pixels.as_daffine2());
            let bounds = shape.bounds(0.0);
            if to_pixels.is_finite() && bounds.intersects(area) {
                let first = self.points.len();
                self.add_outline(&shape);
                self.all.push(Caster { bounds, group: collider.group, points: first..self.points.len() });
            }
        }
    }

    fn add_outline(&mut self, shape: &Convex) {
        let (center, [a, b], radius) =
            (shape.center.as_vec2(), shape.axes.map(|axis| axis.as_vec2()), shape.radius as f32);
        if radius == 0.0 {
            self.points.extend([a - b, a + b, b - a, -a - b].map(|corner| center + corner));
        } else {
            // A shadow's edge need not be as fine as a picture's.
            self.points
                .extend(rounded_corners([a, b], radius / 4.0).map(|(corner, out)| center + corner + out * radius));
        }
    }

    pub fn each(&self, groups: Group, area: Rect, visit: &mut dyn FnMut(&[Vec2])) {
        for caster in self.all.iter().filter(|caster| caster.bounds.intersects(area) && caster.group.intersects(groups))
        {
            visit(&self.points[caster.points.clone()]);
        }
    }
}
