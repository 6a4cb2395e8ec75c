//! Making a [`Rig`] in code.
//!
//! Everything goes by name. Lengths are points, y is up, and rotation is degrees clockwise, as for nodes.
//!
//! ```
//! use multiplane::rig::*;
//! use multiplane::*;
//!
//! # let image = Image::from_rgba(40, 8, vec![255; 1280])?;
//! let limb = || Attachment::image(image.clone()).anchor((0.0, 0.5));
//! let rig = RigBuilder::new()
//!     .bone(Bone::new("arm").length(40.0))
//!     .bone(Bone::new("hand").parent("arm").at((40.0, 0.0)).length(40.0))
//!     .slot(Slot::new("arm", "arm").attachment("sleeve", limb()))
//!     .slot(Slot::new("hand", "hand").attachment("glove", limb()))
//!     .animation("wave", [Keys::rotation("hand", [(0.0, 0.0), (0.3, -70.0), (0.6, 0.0)]).ease(Curve::SineInOut)])
//!     .build()?;
//! let waving = Skeleton::new(&rig).running(rig.animation("wave")?.forever());
//! # Ok::<(), GameError>(())
//! ```

mod assembly;
mod attachment;
mod keys;
mod parts;

use self::assembly::Assembly;
pub use self::attachment::Attachment;
pub use self::keys::Keys;
pub use self::parts::{Bone, Constraint, Slot};
use crate::base::error::Error;
use crate::formats::Parsed;
use crate::formats::rig::{Budget, Motion, Skin};
use crate::scene::visual::Rig;

/// A slot, the name of an attachment, and what a skin shows for it.
type SkinEntry = (String, String, Attachment);

/// The parts of a [`Rig`]. Their names are checked by [`build`](Self::build).
#[derive(Default)]
#[must_use]
pub struct RigBuilder {
    bones: Vec<Bone>,
    slots: Vec<Slot>,
    skins: Vec<(String, Vec<SkinEntry>)>,
    constraints: Vec<Constraint>,
    animations: Vec<(String, Vec<Keys>)>,
}

impl RigBuilder {
    /// One with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a bone, after its parent.
    pub fn bone(mut self, bone: Bone) -> Self {
        self.bones.push(bone);
        self
    }

    /// Adds a slot, in front of those before it.
    pub fn slot(mut self, slot: Slot) -> Self {
        self.slots.push(slot);
        self
    }

    /// Adds a skin. Each entry is a slot, the name of an attachment, and what the skin shows in place of that.
    pub fn skin<'a>(mut self, name: &str, entries: impl IntoIterator<Item = (&'a str, &'a str, Attachment)>) -> Self {
        let entries = entries.into_iter().map(|(slot, name, attachment)| (slot.into(), name.into(), attachment));
        self.skins.push((name.into(), entries.collect()));
        self
    }

    /// Adds a constraint, which is applied after those before it.
    pub fn constraint(mut self, constraint: Constraint) -> Self {
        self.constraints.push(constraint);
        self
    }

    /// Adds an animation. It lasts until its last key.
    pub fn animation(mut self, name: &str, keys: impl IntoIterator<Item = Keys>) -> Self {
        self.animations.push((name.into(), keys.into_iter().collect()));
        self
    }

    /// # Errors
    /// [`Error::BadValue`] names the part that is at fault, such as one that names a bone which is not there.
    pub fn build(self) -> Result<Rig, Error> {
        let blame = |what: &str, name: &str, result: Parsed<()>| {
            result.map_err(|cause| Error::bad_value(format!("{what} {name:?} of a rig"), cause))
        };
        let rows = Budget::check_rows(self.bones.len(), self.slots.len(), self.constraints.len());
        rows.map_err(|cause| Error::bad_value("rig", cause))?;
        let mut all = Assembly::default();
        all.rig.skins.push(Skin { name: "default".into(), ..Skin::default() });
        self.bones.iter().try_for_each(|bone| blame("bone", &bone.name, bone.add_to(&mut all)))?;
        self.slots.iter().try_for_each(|slot| blame("slot", &slot.name, slot.add_to(&mut all)))?;
        for (index, slot) in self.slots.iter().enumerate() {
            for (name, attachment) in &slot.attachments {
                blame("attachment", name, attachment.add_to(&mut all, 0, index, name))?;
            }
        }
        for (skin, entries) in self.skins {
            all.rig.skins.push(Skin { name: skin.clone(), ..Skin::default() });
            for (slot, name, attachment) in entries {
                let (index, slot) = (all.rig.skins.len() - 1, all.names.slot(&slot));
                blame("skin", &skin, slot.and_then(|slot| attachment.add_to(&mut all, index, slot, &name)))?;
            }
        }
        self.constraints.iter().try_for_each(|it| blame("constraint", &it.name, it.add_to(&mut all)))?;
        for (name, keys) in self.animations {
            let mut motion = Motion { name: name.clone(), ..Motion::default() };
            blame("animation", &name, keys.into_iter().try_for_each(|keys| keys.add_to(&mut all, &mut motion)))?;
            motion.finish();
            all.rig.motions.push(motion);
        }
        Ok(Rig::new("<built in code>".into(), vec![all.rig.into()], all.images, 1.0))
    }
}

impl std::fmt::Debug for RigBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "RigBuilder({} bones, {} slots)", self.bones.len(), self.slots.len())
    }
}
