//! What is solid in a tile layer: the shapes of its tiles, and the edges of all of them together.

use std::cell::OnceCell;

use glam::{Affine2, DAffine2, DMat2, DVec2, IVec2};

use super::{Palette, Tile, TileInfo, TileLayer};
use crate::base::geometry::{Bounds, Grid, Orientation, Outline, Rect, sin_cos};
use crate::base::properties::Properties;

/// Edges that are this near to another solid, in points, are taken to be shared with it.
const SEAM: f64 = 0.01;

/// What an artist has said of a solid in its properties.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finish {
    pub one_way: bool,
    pub friction: Option<f32>,
    pub bounce: Option<f32>,
}

impl Finish {
    pub fn of(properties: &Properties) -> Self {
        let number = |name| properties.get_float(name).filter(|number| number.is_finite());
        Self {
            one_way: properties.get_bool("one_way") == Some(true),
            friction: number("friction"),
            bounce: number("bounce"),
        }
    }
}

/// What the properties `solid` and `one_way` say, if anything.
pub(crate) fn said_to_be_solid(properties: &Properties) -> Option<bool> {
    properties.get_bool("one_way").filter(|&one_way| one_way).or(properties.get_bool("solid"))
}

/// One shape of a tile.
#[derive(Debug)]
pub(crate) struct Solid {
    pub outline: Outline,
    pub finish: Finish,
    /// Whether the outline is the whole cell, from the cell's foot. Otherwise it is in the space of the tile's picture.
    pub is_cell: bool,
}

#[derive(Debug)]
struct TileSolids {
    solids: Vec<Solid>,
    /// Whether the tile has neither shapes nor a property that says if it is solid.
    is_unmarked: bool,
    /// To walk into it.
    cost: Option<f32>,
}

/// The solids of a palette's tiles, each worked out when it is first met.
#[derive(Debug)]
pub(super) struct PaletteSolids {
    /// In the palette's order.
    tiles: Vec<OnceCell<TileSolids>>,
    /// How far any solid may reach past its cell.
    overhang: f64,
}

impl PaletteSolids {
    fn new(palette: &Palette, grid: &Grid) -> Self {
        let cell = Bounds { min: DVec2::ZERO, max: grid.cell.as_dvec2() };
        let mut overhang = 0f64;
        for (id, info) in &palette.tiles {
            for shape in info.shapes.iter().map(|shape| Bounds::from(shape.bounds())) {
                for flips in 0..16 {
                    let placed = shape.transformed(&picture_to_cell(grid, info, Tile::from_bits(flips << 28 | id)));
                    overhang = overhang.max((cell.min - placed.min).max(placed.max - cell.max).max_element());
                }
            }
        }
        // Only an orthogonal cell is its box.
        if !matches!(grid.orientation, Orientation::Orthogonal { .. }) && palette.has_shapes() {
            overhang += f64::from((grid.cell + grid.skew().abs()).max_element());
        }
        Self { tiles: palette.tiles.iter().map(|_| OnceCell::new()).collect(), overhang }
    }
}

impl TileSolids {
    #[inline]
    fn solids(&self, solid_by_default: bool) -> &[Solid] {
        if self.is_unmarked && !solid_by_default { &[] } else { &self.solids }
    }

    fn new(info: &TileInfo, grid: &Grid) -> Self {
        let shapes = info.shapes.iter().filter_map(|shape| Some((shape, shape.outline_or_rim(Affine2::IDENTITY)?)));
        let shapes: Vec<_> =
            shapes.map(|(shape, outline)| (shape.properties.over(&info.properties), outline)).collect();
        let is_cell = shapes.is_empty();
        let cost = info.properties.get_float("cost").filter(|cost| !cost.is_nan());
        let is_unmarked = is_cell && said_to_be_solid(&info.properties).is_none();
        // What has a cost is meant to be walked on.
        let cell = Outline::closed(grid.cell_corners()).ok().filter(|_| is_cell && !(is_unmarked && cost.is_some()));
        let all = shapes.into_iter().chain(cell.map(|outline| (info.properties.clone(), outline)));
        let solids = all.filter(|(properties, _)| said_to_be_solid(properties) != Some(false));
        Self {
            solids: solids
                .map(|(properties, outline)| Solid { outline, finish: Finish::of(&properties), is_cell })
                .collect(),
            is_unmarked,
            cost,
        }
    }
}

/// From the bottom-left corner of a tile's picture to the foot of its cell, as the tile is drawn.
fn picture_to_cell(grid: &Grid, info: &TileInfo, tile: Tile) -> DAffine2 {
    let turns = matches!(grid.orientation, Orientation::Staggered { hexagonal: true, .. });
    info.picture_to_area(tile, info.area, info.is_centered, turns)
}

impl TileInfo {
    /// From the bottom-left corner of its picture to where that is drawn in an area, with a tile's flips. A picture that is
    /// flipped in its diagonal keeps its middle if it `is_centered`, and otherwise its bottom-left corner. On hexagons,
    /// which is what `turns` means, that flip is a turn instead.
    pub(crate) fn picture_to_area(&self, tile: Tile, area: Rect, is_centered: bool, turns: bool) -> DAffine2 {
        let (picture, area) = (self.image.size().as_dvec2(), Bounds::from(area));
        let mut matrix = DMat2::from_diagonal(area.size() / picture);
        let mut middle = area.center();
        if tile.flip_diagonal && !turns {
            matrix = DMat2::from_cols(DVec2::NEG_Y, DVec2::NEG_X) * matrix;
            if !is_centered {
                middle = area.min + DVec2::new(area.size().y, area.size().x) / 2.0;
            }
        }
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        matrix = DMat2::from_diagonal(DVec2::new(sign(tile.flip_x), sign(tile.flip_y))) * matrix;
        if turns {
            let (sin, cos) = sin_cos(60.0 * f32::from(tile.flip_diagonal) + 120.0 * f32::from(tile.turned));
            matrix = DMat2::from_cols_array(&[cos, -sin, sin, cos].map(f64::from)) * matrix;
        }
        DAffine2::from_mat2_translation(matrix, middle - matrix * picture / 2.0)
    }
}

impl Palette {
    fn has_shapes(&self) -> bool {
        self.tiles.iter().any(|(_, info)| !info.shapes.is_empty())
    }

    /// Whether any tile has shapes, or a property that says that it is solid.
    pub(crate) fn has_marked_solids(&self) -> bool {
        self.has_shapes() || self.tiles.iter().any(|(_, info)| said_to_be_solid(&info.properties) == Some(true))
    }
}

impl TileLayer {
    fn palette_solids(&self) -> &PaletteSolids {
        self.palette.solids.get_or_init(|| PaletteSolids::new(&self.palette, &self.grid))
    }

    #[inline]
    fn tile_solids(&self, tile: Tile) -> Option<(&TileSolids, &TileInfo)> {
        let place = self.palette.place(tile.id)?;
        let info = &self.palette.tiles[place].1;
        Some((self.palette_solids().tiles[place].get_or_init(|| TileSolids::new(info, &self.grid)), info))
    }

    /// The solids of a tile, and what its tileset says of it.
    #[inline]
    fn solids_of(&self, tile: Tile) -> Option<(&[Solid], &TileInfo)> {
        let (made, info) = self.tile_solids(tile)?;
        Some((made.solids(self.solid_by_default), info))
    }

    /// Whether anything of a tile is solid, and its property `cost`.
    #[inline]
    pub(crate) fn passability(&self, tile: Tile, solid_by_default: bool) -> Option<(bool, Option<f32>)> {
        let (made, _) = self.tile_solids(tile)?;
        Some((!made.solids(solid_by_default).is_empty(), made.cost))
    }

    /// How far a solid may reach past its cell.
    pub(crate) fn solid_overhang(&self) -> f64 {
        self.palette_solids().overhang
    }

    /// A rectangle around everything that is solid.
    pub(crate) fn solid_bounds(&self) -> Bounds {
        Bounds::from(self.area().grow(self.grid.skew().abs().max_element() + 1.0)).grow(self.solid_overhang())
    }

    /// A rectangle around whatever may be solid in one cell.
    pub(crate) fn solid_bounds_of(&self, cell: IVec2) -> Bounds {
        let foot = self.grid.foot(cell);
        let skew = f64::from(self.grid.skew().abs().max_element());
        Bounds { min: foot, max: foot + self.grid.cell.as_dvec2() }.grow(self.solid_overhang() + skew)
    }

    /// The first and last of the cells whose solids may be in an area.
    #[inline]
    pub(crate) fn cells_near(&self, area: Bounds) -> [IVec2; 2] {
        // Finding a cell goes by way of `f32`, and from the top of the grid.
        self.grid.cells_around(area.grow(self.solid_overhang() + 2e-7 * f64::from(self.grid.size().y)).rect())
    }

    /// Whether `test` is true of a solid in a rectangle of cells. It is given the solid's cell, and the transform from
    /// the solid's outline to the layer.
    #[inline]
    pub(crate) fn any_solid(&self, cells: [IVec2; 2], mut test: impl FnMut(&Solid, IVec2, &DAffine2) -> bool) -> bool {
        self.within(cells).any(|(cell, tile)| {
            let Some((solids, info)) = self.solids_of(tile) else { return false };
            solids.iter().any(|solid| {
                let mut to_layer =
                    if solid.is_cell { DAffine2::IDENTITY } else { picture_to_cell(&self.grid, info, tile) };
                to_layer.translation += self.grid.foot(cell);
                test(solid, cell, &to_layer)
            })
        })
    }

    /// Gives the edges of the solids in a rectangle of cells, with the outside on the right, but for the stretches that
    /// lie against or inside another solid. A one-way solid hides only the edges of others that are one-way.
    pub(crate) fn each_exposed_edge(&self, cells: [IVec2; 2], mut visit: impl FnMut([DVec2; 2], Finish, IVec2)) {
        let is_orthogonal = matches!(self.grid.orientation, Orientation::Orthogonal { .. });
        let may_overhang = self.solid_overhang() > SEAM;
        self.any_solid(cells, |solid, cell, to_layer| {
            let hides = |other: &Solid| solid.finish.one_way || !other.finish.one_way;
            let is_mirrored = to_layer.matrix2.determinant() < 0.0;
            for ends in solid.outline.edges.items() {
                let [from, to] =
                    if is_mirrored { [ends[1], ends[0]] } else { *ends }.map(|end| to_layer.transform_point2(end));
                let outwards = -(to - from).perp().normalize_or_zero();
                if solid.is_cell && is_orthogonal {
                    let neighbour = self.get(cell + IVec2::new(outwards.x.round() as i32, -outwards.y.round() as i32));
                    match neighbour.and_then(|tile| self.solids_of(tile)).map_or(&[][..], |(solids, _)| solids) {
                        [other] if other.is_cell && hides(other) => continue,
                        [] if !may_overhang => {
                            visit([from, to], solid.finish, cell);
                            continue;
                        }
                        _ => {}
                    }
                }
                self.each_uncovered([from, to].map(|end| end + outwards * SEAM), hides, |shares| {
                    visit(shares.map(|share| from.lerp(to, share)), solid.finish, cell);
                });
            }
            false
        });
    }

    /// Gives the stretches of a line, as shares of it, that are in none of the solids that `hides` is true of.
    fn each_uncovered(&self, line: [DVec2; 2], hides: impl Fn(&Solid) -> bool, mut visit: impl FnMut([f64; 2])) {
        let cells = self.cells_near(Bounds::around(line));
        // The line is beside its edge, so it dips into whatever meets that at a corner. So short a stretch counts for nothing.
        let least = (4.0 * SEAM / line[0].distance(line[1])).min(0.25);
        let mut from = 0.0;
        while from < 1.0 - least {
            let (mut covered_to, mut next) = (from, 1f64);
            self.any_solid(cells, |solid, _, to_layer| {
                let hulls = solid.outline.hulls.items().filter(|_| hides(solid));
                for [enter, exit] in hulls.filter_map(|hull| hull.transformed(to_layer).clip(line)) {
                    if exit - enter > least && enter <= from + least {
                        covered_to = covered_to.max(exit);
                    } else if exit - enter > least {
                        next = next.min(enter);
                    }
                }
                false
            });
            if covered_to > from {
                from = covered_to;
            } else {
                visit([from, next]);
                from = next;
            }
        }
    }
}
