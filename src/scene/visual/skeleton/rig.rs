//! The handle of a rig, with its images.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;

use crate::base::asset_name::nearest;
use crate::base::error::Error;
use crate::draw::Image;
use crate::formats::rig::RigData;

/// A character's bones, slots, skins and animations, which any number of [`Skeleton`](crate::Skeleton)s share. Cheap to
/// clone.
///
/// [`Assets::rig`](crate::Assets::rig) loads one, and a [`RigBuilder`](crate::rig::RigBuilder) makes one in code.
#[derive(Clone)]
pub struct Rig {
    pub(crate) data: Arc<RigData>,
    file: Rc<File>,
    /// Its place in the file.
    index: usize,
}

/// What the rigs of one file share.
struct File {
    path: PathBuf,
    /// Each with its reach, once that is known.
    rigs: Vec<(Arc<RigData>, Cell<Option<f32>>)>,
    /// One that its atlas lacks is not drawn.
    images: Vec<Option<Image>>,
    /// The size that an image was packed at, as a share of the size that it is drawn at.
    image_scale: f32,
}

impl Rig {
    /// The first of some rigs.
    pub(crate) fn new(path: PathBuf, rigs: Vec<Arc<RigData>>, images: Vec<Option<Image>>, image_scale: f32) -> Self {
        let data = rigs[0].clone();
        let rigs = rigs.into_iter().map(|rig| (rig, Cell::new(None))).collect();
        Self { data, file: Rc::new(File { path, rigs, images, image_scale }), index: 0 }
    }

    /// Another armature of the same DragonBones file.
    pub fn armature(&self, name: &str) -> Result<Self, Error> {
        let index = self.find("armature", name, self.file.rigs.iter().map(|(rig, _)| &*rig.name))?;
        Ok(Self { data: self.file.rigs[index].0.clone(), file: self.file.clone(), index })
    }

    /// Each comes after its parent.
    pub fn bone_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.data.bones.iter().map(|bone| &*bone.name)
    }

    /// From back to front, in the setup pose.
    pub fn slot_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.data.slots.iter().map(|slot| &*slot.name)
    }

    /// In the order of the file.
    pub fn skin_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.data.skins.iter().map(|skin| &*skin.name)
    }

    /// In the order of the file.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.data.motions.iter().map(|motion| &*motion.name)
    }

    fn find<'a>(
        &self,
        what: &'static str,
        name: &str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, Error> {
        let lacks = || Error::NoSuchName {
            path: self.file.path.clone(),
            what,
            name: name.into(),
            nearest: nearest(name, names.clone()),
        };
        names.clone().position(|other| other == name).ok_or_else(lacks)
    }

    pub(crate) fn bone_index(&self, name: &str) -> Result<usize, Error> {
        self.find("bone", name, self.bone_names())
    }

    pub(super) fn slot_index(&self, name: &str) -> Result<usize, Error> {
        self.find("slot", name, self.slot_names())
    }

    pub(super) fn skin_index(&self, name: &str) -> Result<usize, Error> {
        self.find("skin", name, self.skin_names())
    }

    pub(crate) fn motion_index(&self, name: &str) -> Result<usize, Error> {
        self.find("animation", name, self.animation_names())
    }

    pub(super) fn choice(&self, slot: usize, name: &str) -> Result<u32, Error> {
        let mut own = (0..).zip(&self.data.choices).filter(|(_, (other, _))| *other == slot);
        let place = self.find("attachment", name, own.clone().map(|(_, (_, name))| &**name))?;
        Ok(own.nth(place).map_or(0, |(choice, _)| choice))
    }

    pub(super) fn image(&self, region: u32) -> Option<&Image> {
        self.file.images[region as usize].as_ref()
    }

    pub(super) fn images(&self) -> impl Iterator<Item = &Image> {
        self.file.images.iter().flatten()
    }

    /// The size of an image whose attachment gives none.
    pub(super) fn size_of(&self, image: &Image) -> Vec2 {
        image.size() / self.file.image_scale
    }

    /// How far from its origin it can ever draw, if that is known. It is forgotten when images are loaded again.
    pub(crate) fn known_reach(&self) -> &Cell<Option<f32>> {
        &self.file.rigs[self.index].1
    }

    pub(crate) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.file) > 1
    }
}

/// Two handles are equal when they are of the same rig.
impl PartialEq for Rig {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
    }
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rig({:?}, {} bones)", self.data.name, self.data.bones.len())
    }
}
