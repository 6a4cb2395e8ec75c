//! One collider in world space, and the filters that proxies share.

use std::collections::HashMap;
use std::num::NonZeroU32;

use glam::Vec2;

use super::collider::{GroupFilter, Solidity};
use super::convex::stretch;
use super::figure::envelope;
use super::{Collider, Convex, Figure, Hitbox};
use crate::base::geometry::Rect;
use crate::scene::tree::Tree;

/// The share by which bounds are widened, to make up for rounding.
pub(super) const MARGIN: f32 = 3e-7;

/// A [`Convex`] in half the memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct WorldShape {
    pub center: Vec2,
    pub axes: [Vec2; 2],
    pub radius: f32,
}

impl WorldShape {
    /// Of a node's collider, or of the rectangle around its outline, unless the part that gives that is missing.
    #[inline(always)]
    pub fn of(tree: &Tree, index: u32, hitbox: Hitbox) -> Option<Self> {
        let world = tree.cached_world(index);
        let [a, b, c, d] = world.matrix2.to_cols_array();
        Some(match hitbox {
            Hitbox::Circle(radius) => {
                let stretch = if (a == d) & (b == -c) {
                    if b == 0.0 { a.abs() } else { (a * a + b * b).sqrt() }
                } else {
                    stretch(world.matrix2.as_dmat2()) as f32
                };
                Self { center: world.translation, axes: [Vec2::ZERO; 2], radius: radius.abs() * stretch }
            }
            _ => {
                let Convex { center, axes, radius } = envelope(tree, index, hitbox)?.transformed(&world.as_daffine2());
                Self { center: center.as_vec2(), axes: axes.map(|axis| axis.as_vec2()), radius: radius as f32 }
            }
        })
    }

    /// Whether it is finite, with room to spare for sums.
    #[inline(always)]
    pub fn is_in_range(&self) -> bool {
        (self.center.abs() + self.axes[0].abs() + self.axes[1].abs() + self.radius).cmplt(Vec2::splat(1e36)).all()
    }

    pub fn convex(&self) -> Convex {
        Convex {
            center: self.center.as_dvec2(),
            axes: self.axes.map(|axis| axis.as_dvec2()),
            radius: self.radius.into(),
        }
    }

    #[inline(always)]
    pub fn is_circle(&self) -> bool {
        bytemuck::cast::<_, [u64; 2]>(self.axes) == [0; 2]
    }

    /// Rounded outwards, with the shape at some centre.
    #[inline(always)]
    pub fn bounds_at(&self, center: Vec2) -> Rect {
        let reach = self.axes[0].abs() + self.axes[1].abs() + self.radius;
        let reach = reach + (reach + center.abs()) * MARGIN;
        Rect { min: center - reach, max: center + reach }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        if self.is_circle() & other.is_circle() {
            let reach = self.radius + other.radius;
            self.center.distance_squared(other.center) < reach * reach
        } else {
            self.convex().separation(&other.convex()).0 < 0.0
        }
    }
}

/// How a collider moved during a frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    /// Or not swept.
    Still,
    /// In a straight line from this centre, without turning or growing.
    Straight(Vec2),
    /// Along these of the frame's `pieces`.
    Curved(u32, u32),
}

/// One cache line, since pairs visit proxies at random.
#[repr(align(64))]
pub(super) struct Proxy {
    pub generation: NonZeroU32,
    pub shape: WorldShape,
    /// Its place among the `Filters`.
    pub filter: u32,
    /// The centre at the end of the last frame, if the proxy was there then and was swept; otherwise NaN.
    pub rest: Vec2,
    /// How it moved in frame `changed`.
    pub motion: Motion,
    pub changed: u32,
    /// Whether it has changed since the awake index was filled, and is on the list of those.
    pub unindexed: bool,
    /// Whether it is a polygon or a tile layer, and `shape` only the rectangle around that.
    pub is_outline: bool,
}

const _: () = assert!(size_of::<Option<Proxy>>() == 64);

/// Every filter that has been used, each once.
#[derive(Default)]
pub(super) struct Filters {
    pub list: Vec<GroupFilter>,
    places: HashMap<GroupFilter, u32>,
    /// What the broad phase goes by: the start of the list, and then one that stands for all the rest.
    pub classes: Vec<GroupFilter>,
    /// By place: whether it is of dynamic solids, and the sweep has nothing for them to meet.
    pub is_only_solved: Vec<bool>,
}

impl Filters {
    const LAST_CLASS: u32 = 127;

    #[cold]
    pub fn place(&mut self, filter: GroupFilter) -> u32 {
        *self.places.entry(filter).or_insert_with(|| {
            match self.classes.get_mut(Self::LAST_CLASS as usize) {
                Some(rest) => {
                    *rest = GroupFilter {
                        group: rest.group | filter.group,
                        hits: rest.hits | filter.hits,
                        solidity: Solidity::None,
                    };
                }
                None => self.classes.push(filter),
            }
            self.list.push(filter);
            self.is_only_solved
                .push(filter.solidity == Solidity::Dynamic && !self.list.iter().any(|other| other.meets(filter)));
            for (other, is_only_solved) in self.list.iter().zip(&mut self.is_only_solved) {
                *is_only_solved &= !other.meets(filter);
            }
            self.list.len() as u32 - 1
        })
    }
}

impl Proxy {
    pub fn class(&self) -> u8 {
        self.filter.min(Filters::LAST_CLASS) as u8
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        self.shape.bounds_at(self.shape.center)
    }

    /// The tree's transforms must be current.
    #[inline]
    pub fn figure<'a>(&self, tree: &'a Tree, index: u32) -> Option<Figure<'a>> {
        if !self.is_outline {
            return Some(Figure::Convex(self.shape.convex()));
        }
        Figure::of(tree, index, tree.parts.get::<Collider>(index)?.hitbox, tree.cached_world(index).as_daffine2())
    }
}
