//! What a game attaches to a node to make it collide.

use std::fmt;
use std::ops::{BitOr, Not};

use glam::Vec2;

use crate::scene::tree::{Hooks, NodeId, Part, Tree, ones};

/// What is one-way stops things only where its normal has more than this along its up.
pub(crate) const LEAST_TOP: f64 = 0.25;

/// A kind of collider, such as bullets, or several kinds joined with `|`.
///
/// ```
/// # use multiplane::prelude::*;
/// const PLAYER: Group = Group::new(0);
/// const ENEMY: Group = Group::new(1);
/// const WALL: Group = Group::new(2);
/// let player = Collider::circle(8.0).group(PLAYER).hits(ENEMY | WALL);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group(u64);

impl Group {
    /// Every collider, with a group or without.
    pub const ALL: Self = Self(u64::MAX);
    /// No collider.
    pub const NONE: Self = Self(0);
    const UNGROUPED: Self = Self(1 << 63);

    /// The group of a number from 0 to 62.
    ///
    /// # Panics
    /// For a higher number. In a `const`, that is a compile error.
    pub const fn new(number: u32) -> Self {
        assert!(number < 63, "a Group's number must be from 0 to 62");
        Self(1 << number)
    }

    /// `self | other`, for use in a `const`.
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two have a group in common.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Each of the groups that it is made of.
    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        ones(0, self.0).map(|number| Self(1 << number))
    }
}

impl BitOr for Group {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl Not for Group {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ALL => f.write_str("Group::ALL"),
            _ => write!(f, "Group{:?}", (0..63).filter(|number| self.0 >> number & 1 != 0).collect::<Vec<_>>()),
        }
    }
}

/// The shape of a collider, in its node's space.
///
/// It follows the node's world transform exactly, except that round parts stay round: under a scale that differs
/// between the axes, or a skew, a radius grows by the largest stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hitbox {
    /// A circle of this radius around the node's position.
    Circle(f32),
    /// Everything within a radius of the line between two points.
    Capsule(Vec2, Vec2, f32),
    /// A rectangle of this size around the node's position.
    Rect(Vec2),
    /// The node's [`Polygon`](crate::Polygon). It cannot be the shape of a query.
    Polygon,
    /// What is solid in the node's [`TileLayer`](crate::TileLayer). It cannot be the shape of a query.
    Tiles,
}

/// Makes a node collide, whether or not it is visible. Contacts arrive at [`Screen::contact`](crate::Screen::contact).
///
/// Two colliders meet if either [`hits`](Self::hits) the other's group. Those that are given no group hit each other.
/// To put a collider off a node's centre, or several on one node, put them on children.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The shape.
    pub hitbox: Hitbox,
    /// What the collider is.
    pub group: Group,
    /// What it meets.
    pub hits: Group,
    /// While false, it meets nothing and queries do not find it. Default true.
    pub enabled: bool,
    /// Whether it meets things all along its path, or only where it is at the end of each frame. Default true.
    pub swept: bool,
    /// Whether it only reports contacts, and never stops a body or a [`Mover`](crate::Mover). Default false.
    pub sensor: bool,
    /// Whether it stops bodies and movers only when they come from its node's up. Contacts with no body in them, and
    /// queries, find it from every side. Default false.
    pub one_way: bool,
}

const _: () = assert!(size_of::<Collider>() == 48);

impl Part for Collider {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
            .describe(|&Self { hitbox, group, hits, enabled, sensor, one_way, .. }| {
                let notes = [(sensor, ", sensor"), (one_way, ", one-way"), (!enabled, ", disabled")];
                let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
                format!("Collider({hitbox:?}, {group:?}, hits {hits:?}{notes})")
            })
            .on_presence_changed(|tree, index, is_present| {
                if is_present {
                    tree.watch(index);
                }
            })
    }
}

impl Collider {
    /// A collider of any shape.
    pub const fn new(hitbox: Hitbox) -> Self {
        let (group, hits) = (Group::UNGROUPED, Group::UNGROUPED);
        Self { hitbox, group, hits, enabled: true, swept: true, sensor: false, one_way: false }
    }

    /// A circle around the node's position.
    pub const fn circle(radius: f32) -> Self {
        Self::new(Hitbox::Circle(radius))
    }

    /// A line between two points of the node's space, thickened by a radius. The shape for limbs and beams.
    pub fn capsule(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Hitbox::Capsule(from.into(), to.into(), radius))
    }

    /// A rectangle around the node's position, which turns with the node.
    pub fn rect(size: impl Into<Vec2>) -> Self {
        Self::new(Hitbox::Rect(size.into()))
    }

    /// The shape of the node's [`Polygon`](crate::Polygon).
    pub const fn polygon() -> Self {
        Self::new(Hitbox::Polygon)
    }

    /// All the tiles of the node's [`TileLayer`](crate::TileLayer), as one collider that follows changes to them.
    ///
    /// A tile is the shapes that were drawn on it in Tiled, or else its cell. It or a shape may have the properties
    /// `solid`, `one_way`, `friction` and `bounce`. Two tile layers never meet each other.
    pub const fn tiles() -> Self {
        Self::new(Hitbox::Tiles)
    }

    /// Says what the collider is. It then meets only what it hits, and what hits it.
    #[must_use]
    pub const fn group(self, group: Group) -> Self {
        let hits = if self.hits.0 == Group::UNGROUPED.0 { Group::NONE } else { self.hits };
        Self { group, hits, ..self }
    }

    /// Says what the collider meets.
    #[must_use]
    pub const fn hits(self, hits: Group) -> Self {
        Self { hits, ..self }
    }

    /// Sets whether it starts enabled.
    #[must_use]
    pub const fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// Sets whether it is swept. Turning this off is cheaper, and enough for what moves less than its size a frame.
    #[must_use]
    pub const fn swept(self, swept: bool) -> Self {
        Self { swept, ..self }
    }

    /// Sets whether it is a [`sensor`](#structfield.sensor).
    #[must_use]
    pub const fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Sets whether it is [`one_way`](#structfield.one_way).
    #[must_use]
    pub const fn one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// Whether a node is still there, with a collider that is enabled.
    pub(crate) fn is_active(tree: &Tree, id: NodeId) -> bool {
        tree.index(id).and_then(|index| tree.parts.get::<Self>(index)).is_some_and(|collider| collider.enabled)
    }

    /// Whether either hits the other.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.hits.intersects(other.group) || other.hits.intersects(self.group)
    }
}

/// What a collider is to the solver of bodies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Solidity {
    /// A sensor, or a collider with no body.
    None,
    /// A solid of a fixed or kinematic body.
    Unyielding,
    Dynamic,
}

/// A group with what it hits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GroupFilter {
    pub group: Group,
    pub hits: Group,
    pub solidity: Solidity,
}

impl GroupFilter {
    /// Whether the sweep is to find their contacts. Those of two solids of which one is dynamic are the solver's.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        use Solidity::{Dynamic, Unyielding};
        let is_solved =
            matches!((self.solidity, other.solidity), (Dynamic, Dynamic | Unyielding) | (Unyielding, Dynamic));
        (self.hits.intersects(other.group) | other.hits.intersects(self.group)) & !is_solved
    }
}
