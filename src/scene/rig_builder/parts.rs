//! Bones, slots and constraints.

use glam::{Affine2, Vec2};

use super::assembly::{ANY_KIND, Assembly};
use super::attachment::Attachment;
use crate::base::color::Color;
use crate::draw::Blend;
use crate::formats::Parsed;
use crate::formats::rig::{self, Bend, EMPTY, Ik, Inherit, Local, Mapping, PathRule, Quantity, Rule, TransformRule};

/// A bone in the setup pose. It runs along its own x axis.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bone {
    pub(super) name: String,
    parent: Option<String>,
    setup: Local,
    length: f32,
}

impl Bone {
    /// One at the rig's origin.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), parent: None, setup: Local::IDENTITY, length: 0.0 }
    }

    /// Hangs it on another.
    pub fn parent(self, name: &str) -> Self {
        Self { parent: Some(name.into()), ..self }
    }

    /// Where it starts, in its parent's space.
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        Self { setup: Local { position: position.into(), ..self.setup }, ..self }
    }

    /// Degrees clockwise from its parent.
    pub fn rotation(self, degrees: f32) -> Self {
        Self { setup: Local { rotation: -degrees, ..self.setup }, ..self }
    }

    /// Along it and across it.
    pub fn scale(self, scale: impl Into<Vec2>) -> Self {
        Self { setup: Local { scale: scale.into(), ..self.setup }, ..self }
    }

    /// How far its tip is. Only IK and paths need it.
    pub fn length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    pub(super) fn add_to(&self, all: &mut Assembly) -> Parsed<()> {
        if all.names.has_bone(&self.name) {
            return Err("another has that name".into());
        }
        let parent = self.parent.as_ref().map(|name| all.names.bone(name)).transpose()?;
        all.worlds.push(parent.map_or(Affine2::IDENTITY, |parent| all.worlds[parent]) * self.setup.transform());
        let Self { name, setup, length, .. } = self.clone();
        all.names.add_bone(
            &mut all.rig,
            rig::Bone { name, parent, length, setup, inherit: Inherit::All, needs_skin: false },
        );
        Ok(())
    }
}

/// A place in the draw order, on a bone, which shows one attachment at a time.
#[derive(Clone, Debug)]
#[must_use]
pub struct Slot {
    pub(super) name: String,
    bone: String,
    pub(super) attachments: Vec<(String, Attachment)>,
    light: Color,
    dark: Color,
    blend: Blend,
}

impl Slot {
    /// An empty one.
    pub fn new(name: &str, bone: &str) -> Self {
        let (light, dark) = (Color::WHITE, Color::BLACK);
        Self { name: name.into(), bone: bone.into(), attachments: Vec::new(), light, dark, blend: Blend::Normal }
    }

    /// Adds one to the default skin. The slot shows the first in the setup pose.
    pub fn attachment(mut self, name: &str, attachment: Attachment) -> Self {
        self.attachments.push((name.into(), attachment));
        self
    }

    /// What the white of its images becomes.
    pub fn color(self, light: Color) -> Self {
        Self { light, ..self }
    }

    /// What their black becomes.
    pub fn dark(self, dark: Color) -> Self {
        Self { dark, ..self }
    }

    /// How it combines with what is behind it.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    pub(super) fn add_to(&self, all: &mut Assembly) -> Parsed<()> {
        let (Self { light, dark, .. }, index) = (self, all.rig.slots.len());
        let slot = rig::Slot {
            name: self.name.clone(),
            bone: all.names.bone(&self.bone)?,
            setup: [light.r, light.g, light.b, light.a, dark.r, dark.g, dark.b],
            choice: self.attachments.first().map_or(EMPTY, |(name, _)| all.names.choice(&mut all.rig, index, name)),
            blend: self.blend,
        };
        all.names.add_slot(&mut all.rig, slot);
        Ok(())
    }
}

/// A rule that moves bones after the animations have.
#[derive(Clone, Debug)]
#[must_use]
pub struct Constraint {
    pub(super) name: String,
    bones: Vec<String>,
    target: String,
    kind: Kind,
    mix: f32,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Ik,
    Transform,
    Path,
}

impl Constraint {
    fn new<'a>(name: &str, bones: impl IntoIterator<Item = &'a str>, target: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            bones: bones.into_iter().map(String::from).collect(),
            target: target.into(),
            kind,
            mix: 1.0,
        }
    }

    /// Turns a bone, or a bone and its child, so that the tip comes as near as it can to another bone. The child keeps
    /// to the side that it is bent to in the setup pose.
    pub fn ik<'a>(name: &str, bones: impl IntoIterator<Item = &'a str>, target: &str) -> Self {
        Self::new(name, bones, target, Kind::Ik)
    }

    /// Gives some bones the rotation, place and size that another has in the rig.
    pub fn transform<'a>(name: &str, bones: impl IntoIterator<Item = &'a str>, source: &str) -> Self {
        Self::new(name, bones, source, Kind::Transform)
    }

    /// Lays some bones end to end along the [path](Attachment::path) in a slot.
    pub fn path<'a>(name: &str, bones: impl IntoIterator<Item = &'a str>, slot: &str) -> Self {
        Self::new(name, bones, slot, Kind::Path)
    }

    /// How much of the way the bones go, from 0 to 1. Default 1.
    pub fn mix(self, mix: f32) -> Self {
        Self { mix, ..self }
    }

    pub(super) fn add_to(&self, all: &mut Assembly) -> Parsed<()> {
        let bones = self.bones.iter().map(|name| all.names.bone(name)).collect::<Parsed<Vec<_>>>()?;
        let last = *bones.last().ok_or("it has no bones")?;
        let rule = match self.kind {
            Kind::Ik => {
                Ik::check_chain(&bones, &all.rig.bones)?;
                let target = all.names.bone(&self.target)?;
                Rule::Ik(Ik { target, is_in_world: false, is_uniform: false, stretches_straight: false })
            }
            Kind::Transform => Rule::Transform(TransformRule {
                source: all.names.bone(&self.target)?,
                mappings: Quantity::ALL.map(Mapping::copy).into(),
                ..TransformRule::default()
            }),
            Kind::Path => Rule::Path(PathRule {
                slot: all.names.slot(&self.target)?,
                is_by_share: true,
                spacing: rig::Spacing::Length,
                turning: rig::Turning::Chain,
                rotation: 0.0,
            }),
        };
        let mut setup = [0.0; rig::ROW];
        setup[..rule.mixes()].fill(self.mix);
        let is_positive = all.rig.bones[last].setup.matrix().x_axis.y >= 0.0;
        let switch = Bend { is_positive, ..Bend::default() }.switch();
        let constraint = rig::Constraint { name: self.name.clone(), bones, rule, setup, switch, needs_skin: false };
        all.names.add_constraint(&mut all.rig, ANY_KIND, constraint);
        Ok(())
    }
}
