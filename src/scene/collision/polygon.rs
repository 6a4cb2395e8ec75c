//! The part that gives a collider any outline.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use crate::base::error::Error;
use crate::base::geometry::Outline;
use crate::scene::tree::{Hooks, Part};

/// The shape of its node's [`Collider::polygon`](crate::Collider::polygon), in the node's space. A clone shares the
/// points.
///
/// ```
/// # use multiplane::{Polygon, prelude::*};
/// # let mut scene = Scene::new((320.0, 480.0));
/// let ramp = Polygon::new([(0.0, 0.0), (100.0, 0.0), (100.0, 50.0)])?;
/// let ramp = scene.add(Collider::polygon().with(ramp));
/// assert_eq!(scene.colliders_at((90.0, 10.0), Group::ALL), [ramp]);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
pub struct Polygon(pub(crate) Arc<Outline>);

impl Polygon {
    /// Everything inside points that go round either way. It need not be convex, and points may be repeated.
    ///
    /// # Errors
    /// If the outline crosses itself or has no area, if a point is not finite, or if there are over 20,000.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        Self::made(Outline::closed(points.into_iter().map(Into::into)), "Polygon::new")
    }

    /// An open line through points, with no thickness and no inside, as for the ground of a level. It may cross itself.
    ///
    /// # Errors
    /// If there are not two different points, if a point is not finite, or if there are over 20,000.
    pub fn line(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, Error> {
        Self::made(Outline::open(points.into_iter().map(Into::into)), "Polygon::line")
    }

    pub(crate) fn made(outline: Result<Outline, String>, what: &str) -> Result<Self, Error> {
        Ok(Self(Arc::new(outline.map_err(|cause| Error::bad_value(what, cause))?)))
    }

    /// Its points, without repeats. Those of a closed one go anticlockwise.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.0.contours.iter().flat_map(|contour| contour.points.iter().copied())
    }
}

impl PartialEq for Polygon {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.contours == other.0.contours
    }
}

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Polygon({} points)", self.points().count())
    }
}

impl Part for Polygon {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::opaque().describe(|polygon| format!("{polygon:?}")).hash(|polygon, hash| {
            for contour in &polygon.0.contours {
                hash.bits(contour.is_closed.into());
                hash.numbers(bytemuck::cast_slice(&contour.points));
            }
        })
    }
}
