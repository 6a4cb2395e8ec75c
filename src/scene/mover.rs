//! A box that slides along the solid tiles of a layer.

use glam::{BVec2, IVec2, Vec2};

use super::Scene;
use crate::base::error::Error;
use crate::base::geometry::{Orientation, Rect};
use crate::scene::tree::{Hooks, NodeId, Part};
use crate::scene::visual::TileLayer;

/// An upright box around a node, for [`Scene::move_and_slide`]. Its lengths are those of the tile layer's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// From the node's position.
    pub area: Rect,
    /// Points a second. Whatever of it goes into a tile is taken off.
    pub velocity: Vec2,
    /// Whether it falls through one-way tiles.
    pub drops_through: bool,
    /// Whether it stood on a tile at the end of its last move.
    pub on_floor: bool,
    /// Whether its last move was stopped by a tile above it.
    pub on_ceiling: bool,
    /// Whether its last move was stopped by a tile beside it.
    pub on_wall: bool,
}

impl Part for Mover {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Mover {
    /// A box of some size, with the node at the middle of its bottom edge.
    pub fn new(size: impl Into<Vec2>) -> Self {
        let size = size.into();
        let area = Rect::centered((0.0, size.y / 2.0), size);
        Self { area, velocity: Vec2::ZERO, drops_through: false, on_floor: false, on_ceiling: false, on_wall: false }
    }

    setters!(velocity: impl Into<Vec2>);
}

impl Scene {
    /// Moves a node by the velocity of its [`Mover`], sliding along the tiles of an orthogonal [`TileLayer`]. It cannot
    /// pass through one at any speed. Returns the mover as it then is, unless either node or either part is missing.
    ///
    /// Every tile is a solid square, unless its tileset gives it the property `solid` as false, or `one_way` as true.
    /// A one-way tile stops only what comes down on it from above.
    pub fn move_and_slide(&mut self, id: NodeId, layer: NodeId, dt: f32) -> Option<Mover> {
        let (mut mover, tiles) = (*self.part::<Mover>(id)?, self.part::<TileLayer>(layer)?);
        let (start, motion) = (self.to_local(layer, self.world_position(id)), mover.velocity * dt);
        let fault = match tiles.grid.orientation {
            Orientation::Orthogonal { .. } if (start + motion + mover.area.size()).is_finite() => None,
            Orientation::Orthogonal { .. } => Some(format!("the motion from {start} by {motion} is not finite")),
            _ => Some("the layer is not orthogonal".into()),
        };
        if let Some(cause) = fault {
            self.fail(Error::bad_value("move_and_slide", cause));
            return None;
        }
        // Short steps keep the path straight. Each one looks at every cell that it sweeps, so none can tunnel.
        let (steps, mut at, mut stopped) =
            (((motion / tiles.cell_size()).abs().max_element() * 2.0).ceil().clamp(1.0, 256.0), start, [false; 2]);
        for axis in (0..2 * steps as usize).map(|step| step % 2) {
            if !stopped[axis] && motion[axis] != 0.0 {
                let stop = obstacle(tiles, &mover, at, axis, motion[axis] / steps);
                (at[axis], stopped[axis]) = (stop.unwrap_or(at[axis] + motion[axis] / steps), stop.is_some());
            }
        }
        (mover.on_wall, mover.on_ceiling) = (stopped[0], stopped[1] && motion.y > 0.0);
        mover.on_floor = motion.y <= 0.0 && obstacle(tiles, &mover, at, 1, -0.0).is_some();
        mover.velocity = Vec2::select(BVec2::from(stopped), Vec2::ZERO, mover.velocity);
        self.set_world_position(id, self.to_world(layer, at));
        self.change(id, |own| *own = mover);
        Some(mover)
    }
}

/// Where on an axis the mover has to stop, if it cannot go a distance along it.
fn obstacle(tiles: &TileLayer, mover: &Mover, at: Vec2, axis: usize, distance: f32) -> Option<f32> {
    let (cell, sign) = (tiles.cell_size(), distance.signum());
    // Rounding may leave a box this far inside what it touches.
    let skin = (cell.min_element() * 1e-3).max(at.abs().max_element() * 1e-6);
    let edge = if sign > 0.0 { mover.area.max } else { mover.area.min }[axis];
    let [mut near, mut far] = [at + mover.area.min + skin, at + mover.area.max - skin];
    (near[axis], far[axis]) = (at[axis] + edge, at[axis] + edge + distance + sign * skin);
    let corners = [near, far].map(|corner| tiles.cell_at(corner));
    let faces =
        tiles.within([corners[0].min(corners[1]), IVec2::max(corners[0], corners[1])]).filter_map(|(place, tile)| {
            let properties = &tiles.palette.get(tile.id)?.properties;
            let lands = axis == 1 && sign < 0.0 && !mover.drops_through;
            let blocks = if properties.get_bool("one_way") == Some(true) {
                lands
            } else {
                properties.get_bool("solid") != Some(false)
            };
            let face = tiles.cell_center(place)[axis] - sign * cell[axis] / 2.0;
            // A tile that the box is already in lets it out.
            (blocks && (face - near[axis]) * sign >= -skin).then_some(face - edge)
        });
    faces.min_by(|a, b| (a * sign).total_cmp(&(b * sign)))
}
