//! Slides a mover along the tiles of one layer, each taken as a square.

use glam::{BVec2, Vec2};

use super::Mover;
use crate::base::error::Error;
use crate::base::geometry::{Orientation, Rect};
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::scene::visual::{Tile, TileLayer};

impl Scene {
    /// Moves a node by the velocity of its [`Mover`], sliding along the tiles of an orthogonal [`TileLayer`]. It cannot
    /// pass through one at any speed. Returns the mover as it then is, unless either node or either part is missing.
    ///
    /// Every tile is a solid square, unless its tileset gives it the property `solid` as false, or `one_way` as true.
    /// A one-way tile stops only what comes down on it from above.
    ///
    /// A box that starts partly inside a solid tile goes no deeper, and is free to slide along it or to leave. One that
    /// is wholly inside is let out in any direction.
    pub fn move_and_slide(&mut self, id: NodeId, layer: NodeId, dt: f32) -> Option<Mover> {
        let mut mover = *self.part::<Mover>(id)?;
        let tiles = self.part::<TileLayer>(layer)?;
        let mut at = self.to_local(layer, self.world_position(id));
        let motion = mover.velocity * dt;
        let fault = match tiles.grid.orientation {
            Orientation::Orthogonal { .. } if (at + motion + mover.area.size()).is_finite() => None,
            Orientation::Orthogonal { .. } => Some(format!("the motion from {at} by {motion} is not finite")),
            _ => Some("the layer is not orthogonal".into()),
        };
        if let Some(cause) = fault {
            self.fail(Error::bad_value("move_and_slide", cause));
            return None;
        }
        let terrain = Terrain { tiles, drops_through: mover.drops_through };
        // Short steps keep the path straight. Each one looks at every cell that it sweeps, so none can tunnel.
        let steps = ((motion / tiles.cell_size()).abs().max_element() * 2.0).ceil().clamp(1.0, 256.0);
        let step = motion / steps;
        let mut area = terrain.free_part(mover.area, at);
        let mut stopped = [false; 2];
        for axis in (0..2 * steps as usize).map(|turn| turn % 2) {
            if stopped[axis] || motion[axis] == 0.0 {
                continue;
            }
            let stop = terrain.obstacle(area, at, axis, step[axis]);
            at[axis] = stop.unwrap_or(at[axis] + step[axis]);
            stopped[axis] = stop.is_some();
            if area != mover.area {
                area = terrain.free_part(mover.area, at);
            }
        }
        mover.leave_floor();
        mover.on_wall = stopped[0];
        mover.on_ceiling = stopped[1] && motion.y > 0.0;
        mover.on_floor = motion.y <= 0.0 && terrain.obstacle(area, at, 1, -0.0).is_some();
        mover.velocity = Vec2::select(BVec2::from(stopped), Vec2::ZERO, mover.velocity);
        self.set_world_position(id, self.to_world(layer, at));
        self.change(id, |own| *own = mover);
        Some(mover)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Solidity {
    Open,
    OneWay,
    Solid,
}

/// A tile layer, as one mover meets it.
struct Terrain<'a> {
    tiles: &'a TileLayer,
    drops_through: bool,
}

impl Terrain<'_> {
    fn solidity(&self, tile: Tile) -> Solidity {
        match self.tiles.palette.get(tile.id).map(|info| &info.properties) {
            Some(properties) if properties.get_bool("one_way") == Some(true) => Solidity::OneWay,
            Some(properties) if properties.get_bool("solid") != Some(false) => Solidity::Solid,
            _ => Solidity::Open,
        }
    }

    fn is_solid_at(&self, point: Vec2) -> bool {
        self.tiles_between(point, point).any(|(_, solidity)| solidity == Solidity::Solid)
    }

    /// The square and the solidity of each tile in the rectangle with two opposite corners.
    fn tiles_between(&self, a: Vec2, b: Vec2) -> impl Iterator<Item = (Rect, Solidity)> {
        let [a, b] = [a, b].map(|corner| self.tiles.cell_at(corner));
        let square = |cell| Rect::centered(self.tiles.cell_center(cell), self.tiles.cell_size());
        self.tiles.within([a.min(b), a.max(b)]).map(move |(cell, tile)| (square(cell), self.solidity(tile)))
    }

    /// How far inside what it touches rounding may leave a box.
    fn skin(&self, at: Vec2) -> f32 {
        (self.tiles.cell_size().min_element() * 1e-3).max(at.abs().max_element() * 1e-6)
    }

    /// A mover's area without the edges that are inside solid tiles. Moving that instead keeps the overlap from growing.
    fn free_part(&self, mut area: Rect, at: Vec2) -> Rect {
        let skin = self.skin(at);
        // Each round frees one side. The shallowest goes first, since that is the way by which the box came in.
        for _ in 0..8 {
            let bounds = Rect { min: at + area.min, max: at + area.max };
            let solid =
                self.tiles_between(bounds.min + skin, bounds.max - skin).filter(|tile| tile.1 == Solidity::Solid);
            let overlaps = solid.flat_map(|(square, _)| self.overlaps(bounds, square));
            let cuts = overlaps.filter(|overlap| overlap.depth < area.size()[overlap.axis] - 2.0 * skin);
            let Some(cut) = cuts.min_by(|a, b| a.depth.total_cmp(&b.depth)) else { break };
            if cut.sign > 0.0 {
                area.min[cut.axis] += cut.depth;
            } else {
                area.max[cut.axis] -= cut.depth;
            }
        }
        area
    }

    /// How deep a box is behind each face of a tile that has no solid neighbour.
    fn overlaps(&self, bounds: Rect, square: Rect) -> impl Iterator<Item = Overlap> {
        [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].into_iter().filter_map(move |(axis, sign)| {
            let neighbour = square.center() + Vec2::AXES[axis] * square.size() * sign;
            let depth = if sign > 0.0 { square.max - bounds.min } else { bounds.max - square.min }[axis];
            (!self.is_solid_at(neighbour)).then_some(Overlap { axis, sign, depth })
        })
    }

    /// Where on an axis a mover with some area has to stop, if it cannot go a distance along it.
    fn obstacle(&self, area: Rect, at: Vec2, axis: usize, distance: f32) -> Option<f32> {
        let sign = distance.signum();
        let skin = self.skin(at);
        let edge = if sign > 0.0 { area.max } else { area.min }[axis];
        let [mut near, mut far] = [at + area.min + skin, at + area.max - skin];
        near[axis] = at[axis] + edge;
        far[axis] = near[axis] + distance + sign * skin;
        let lands = axis == 1 && sign < 0.0 && !self.drops_through;
        let stops = self.tiles_between(near, far).filter_map(|(square, solidity)| {
            let blocks = solidity == Solidity::Solid || (solidity == Solidity::OneWay && lands);
            let face = if sign > 0.0 { square.min } else { square.max }[axis];
            // A tile that the box is already in lets it out.
            let allowance = if solidity == Solidity::OneWay { skin.max(ONE_WAY_ALLOWANCE) } else { skin };
            (blocks && (face - near[axis]) * sign >= -allowance).then_some(face - edge)
        });
        stops.min_by(|a, b| (a * sign).total_cmp(&(b * sign)))
    }
}

/// How many points a mover may have been put into the top of a one-way tile, and still stand on it.
const ONE_WAY_ALLOWANCE: f32 = 0.1;

/// A box behind one face of a tile.
struct Overlap {
    axis: usize,
    /// Which way the face looks along the axis.
    sign: f32,
    depth: f32,
}
