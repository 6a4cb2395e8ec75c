//! Rules that move bones after the animations have.

use super::Row;

pub struct Constraint {
    pub name: String,
    /// At least one.
    pub bones: Vec<usize>,
    pub rule: Rule,
    /// Its columns are the rule's.
    pub setup: Row,
    pub switch: u32,
    /// Whether it is off unless a skin lists it.
    pub needs_skin: bool,
}

pub enum Rule {
    Ik(Ik),
    Transform(TransformRule),
    Path(PathRule),
}

impl Rule {
    /// How many of the first columns are mixes.
    pub fn mixes(&self) -> usize {
        match self {
            Self::Ik(_) => 1,
            Self::Transform(_) => Quantity::ALL.len(),
            Self::Path(_) => PathRule::POSITION,
        }
    }
}

/// Of one bone, or of a bone and its child. Its switch is a [`Bend`].
pub struct Ik {
    pub target: usize,
    /// DragonBones solves in the rig's space, and Spine in that of the first bone's parent.
    pub is_in_world: bool,
    /// Whether one bone that stretches does so on both axes.
    pub is_uniform: bool,
    /// Whether a chain that may stretch puts its elbow on the first bone's axis.
    pub stretches_straight: bool,
}

impl Ik {
    pub const MIX: usize = 0;
    pub const SOFTNESS: usize = 1;

    /// The row of one.
    pub fn row(mix: f32, softness: f32) -> Row {
        [mix, softness, 0.0, 0.0, 0.0, 0.0, 0.0]
    }

    pub(crate) fn check_chain(bones: &[usize], all: &[super::Bone]) -> crate::formats::Parsed<()> {
        match *bones {
            [_] => Ok(()),
            [first, second] if all[second].parent == Some(first) => Ok(()),
            _ => Err("IK needs one bone, or a bone and its child".into()),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Bend {
    /// Whether the second bone turns anticlockwise from the first.
    pub is_positive: bool,
    pub compresses: bool,
    pub stretches: bool,
}

impl Bend {
    pub fn switch(self) -> u32 {
        u32::from(self.is_positive) | u32::from(self.compresses) << 1 | u32::from(self.stretches) << 2
    }

    pub fn of_switch(switch: u32) -> Self {
        Self { is_positive: switch & 1 != 0, compresses: switch & 2 != 0, stretches: switch & 4 != 0 }
    }
}

/// What a transform constraint reads or writes. Each is also the column of the mix that it is written with.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Rotation,
    X,
    Y,
    ScaleX,
    ScaleY,
    ShearY,
}

impl Quantity {
    pub const ALL: [Self; 6] = [Self::Rotation, Self::X, Self::Y, Self::ScaleX, Self::ScaleY, Self::ShearY];
}

#[derive(Default)]
pub struct TransformRule {
    pub source: usize,
    /// Added to each quantity as it is read.
    pub offsets: [f32; 6],
    pub mappings: Vec<Mapping>,
    pub reads_local: bool,
    pub writes_local: bool,
    pub is_additive: bool,
    /// Whether a mirrored source negates the offset of the shear, as it does that of the rotation.
    pub mirrors_shear: bool,
    /// Whether a shear that is added in the world is first brought within a half turn.
    pub wraps_added_shear: bool,
    /// Whether local angles go the short way.
    pub wraps_local: bool,
}

/// The goal of `to` is `to_offset + (from - from_offset) * scale`.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub from: Quantity,
    pub to: Quantity,
    pub from_offset: f32,
    pub to_offset: f32,
    pub scale: f32,
    /// The goal stays between `to_offset` and this.
    pub limit: Option<f32>,
}

impl Mapping {
    pub fn copy(quantity: Quantity) -> Self {
        Self { from: quantity, to: quantity, from_offset: 0.0, to_offset: 0.0, scale: 1.0, limit: None }
    }
}

pub struct PathRule {
    pub slot: usize,
    /// Whether the position is a share of the path, and not a length.
    pub is_by_share: bool,
    pub spacing: Spacing,
    pub turning: Turning,
    pub rotation: f32,
}

impl PathRule {
    /// The first three columns are the mixes of the rotation, x and y.
    pub const POSITION: usize = 3;
    pub const SPACING: usize = 4;
}

/// How far each bone's mark is from the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// The bone's length and the spacing.
    Length,
    Fixed,
    /// The spacing is a share of the path.
    Share,
    /// The same for all the bones together, divided by their lengths.
    Proportional,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Turning {
    Tangent,
    /// Each bone points at the next mark.
    Chain,
    /// It also stretches to reach it.
    StretchedChain,
}
