//! Characters of bones.
//!
//! A skeleton's state is small: which animations play, at what times, and what the game has set. Its [`Pose`] follows
//! from that alone, and is worked out when it is first read. So one that is out of view need not be posed at all.

mod bones;
mod clip;
mod constraints;
mod draw;
mod mixing;
mod outfit;
mod pieces;
mod pose;
mod reach;
mod rig;
mod tracks;

use std::cell::{Cell, Ref, RefCell};
use std::fmt;

use glam::{Affine2, Vec2};

pub(crate) use self::bones::Steering;
use self::outfit::Outfit;
#[cfg(feature = "internals")]
pub use self::pieces::SlotReport;
use self::pose::Pose;
pub use self::rig::Rig;
pub(crate) use self::tracks::{Driver, Moment, Side, Stretch, Track, Tracks};
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::Filter;
use crate::formats::rig::{EMPTY, Local};
use crate::scene::tree::{Hooks, Part};

/// Shows a [`Rig`] in some pose. [`Rig::animation`] gives the actions that move it.
///
/// It shares a draw call with sprites, and takes its node's material, flash and light. The rig's origin is at the node's
/// position, whatever its anchor. A clone keeps the pose, and none of the actions.
///
/// ```no_run
/// # use multiplane::*;
/// # fn set_up(cx: &mut Context) -> GameResult {
/// let rig = cx.assets.rig("bear_ske.json")?;
/// let bear = cx.scene.add(Skeleton::new(&rig).at((160.0, 40.0)).running(rig.animation("walk")?.forever()));
/// cx.scene.ride(bear, "palm", Collider::circle(30.0))?;
/// # Ok(()) }
/// ```
pub struct Skeleton {
    /// How its images are resampled.
    pub filter: Filter,
    rig: Rig,
    outfit: Outfit,
    tracks: Tracks,
    /// The bones that the game aims or places, in order.
    steered: Vec<(usize, Steering)>,
    pose: RefCell<Pose>,
    is_posed: Cell<bool>,
    /// Whether the nodes that follow its bones are where the pose has their bones.
    pub(crate) is_followed: bool,
}

impl Part for Skeleton {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual()
    }
}

impl Skeleton {
    /// A rig in its setup pose and its default skin.
    pub fn new(rig: &Rig) -> Self {
        Self {
            filter: Filter::Linear,
            outfit: Outfit::new(&rig.data),
            rig: rig.clone(),
            tracks: Tracks::default(),
            steered: Vec::new(),
            pose: RefCell::default(),
            is_posed: Cell::new(false),
            is_followed: false,
        }
    }

    setters!(filter: Filter);

    /// Wears a skin to start with; see [`set_skins`](Self::set_skins).
    pub fn skin(mut self, name: &str) -> Result<Self, Error> {
        self.set_skins([name]).map(|()| self)
    }

    /// What it shows.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Wears some skins over the default one, each over those before it.
    ///
    /// # Errors
    /// Here and below, a wrong name is an [`Error::NoSuchName`], which suggests the nearest. Nothing is changed then.
    pub fn set_skins(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        let skins = names.into_iter().map(|name| self.rig.skin_index(name.as_ref())).collect::<Result<_, _>>()?;
        self.outfit.wear(&self.rig.data, skins);
        self.note_change();
        Ok(())
    }

    /// Has a slot show one of its attachments, or nothing, wherever no animation says otherwise.
    pub fn set_attachment(&mut self, slot: &str, attachment: Option<&str>) -> Result<(), Error> {
        let slot = self.rig.slot_index(slot)?;
        let choice = attachment.map_or(Ok(EMPTY), |name| self.rig.choice(slot, name))?;
        self.outfit.choices.insert(slot, choice);
        self.note_change();
        Ok(())
    }

    /// Multiplies a colour into one slot, on top of its animations.
    pub fn set_slot_color(&mut self, slot: &str, color: Color) -> Result<(), Error> {
        self.outfit.colors.insert(self.rig.slot_index(slot)?, color);
        Ok(())
    }

    /// The name of what a slot shows now.
    pub fn attachment(&self, slot: &str) -> Result<Option<&str>, Error> {
        let shown = self.pose().shown[self.rig.slot_index(slot)?];
        Ok(self.rig.data.attachments.get(shown as usize).map(|attachment| &*attachment.name))
    }

    /// The vertices, in the node's space, of what a slot shows now: a point, a bounding box, a mesh, or an image's corners.
    pub fn points(&self, slot: &str) -> Result<Vec<Vec2>, Error> {
        let mut points = Vec::new();
        self.pose().vertices(&self.rig, &self.rig.data, self.rig.slot_index(slot)?, &mut points);
        Ok(points)
    }

    /// From a bone's space to the node's. Its x axis runs along the bone.
    pub fn bone_transform(&self, bone: &str) -> Result<Affine2, Error> {
        Ok(self.pose().worlds[self.rig.bone_index(bone)?])
    }

    /// The name of the animation that a layer was last given, and how many seconds into it the layer is.
    pub fn playing(&self, layer: u8) -> Option<(&str, f32)> {
        let track = self.tracks.leader(layer)?;
        Some((&self.rig.data.motions[track.motion?].name, track.time))
    }

    fn note_change(&mut self) {
        self.is_posed.set(false);
        self.is_followed = false;
    }

    pub(crate) fn tracks(&self) -> &Tracks {
        &self.tracks
    }

    pub(crate) fn tracks_mut(&mut self) -> &mut Tracks {
        self.note_change();
        &mut self.tracks
    }

    /// Drops what has faded out, which leaves the pose as it is, and gives the actions that were playing that.
    pub(crate) fn end_slice(&mut self, is_ridden: bool, ousted: impl FnMut(Driver)) {
        self.tracks.drop_faded(ousted);
        self.tracks.end_slice(is_ridden);
    }

    pub(crate) fn note_followed(&mut self, share: f32) {
        self.tracks.note_followed(share);
        self.is_followed = share == 1.0;
    }

    pub(crate) fn steer(&mut self, bone: usize, change: impl FnOnce(&mut Steering)) {
        let place = self.steered.partition_point(|&(other, _)| other < bone);
        if self.steered.get(place).is_none_or(|&(other, _)| other != bone) {
            self.steered.insert(place, (bone, Steering::default()));
        }
        change(&mut self.steered[place].1);
        self.steered.retain(|(_, steering)| *steering != Steering::default());
        self.note_change();
    }

    fn pose(&self) -> Ref<'_, Pose> {
        if !self.is_posed.replace(true) {
            self.pose.borrow_mut().take(&self.rig.data, &self.outfit, self.tracks.mix(None), &self.steered);
        }
        self.pose.borrow()
    }

    /// Poses it as it was within the actions' present slice, or as it is now, for [`followed`](Self::followed) to read.
    pub(crate) fn pose_at(&self, when: Option<(f32, Side)>) {
        if when.is_some() {
            self.is_posed.set(false);
            self.pose.borrow_mut().take(&self.rig.data, &self.outfit, self.tracks.mix(when), &self.steered);
        } else {
            self.pose();
        }
    }

    /// A bone as a plain child of its parent, and whether it is on.
    pub(crate) fn followed(&self, bone: usize) -> (Local, bool) {
        (self.pose.borrow().plain_local(&self.rig.data, bone), !self.outfit.is_off[bone])
    }
}

impl Clone for Skeleton {
    fn clone(&self) -> Self {
        let (outfit, steered) = (self.outfit.clone(), self.steered.clone());
        Self { filter: self.filter, outfit, steered, tracks: self.tracks.frozen(), ..Self::new(&self.rig) }
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outfit { skins, choices, colors, .. } = &self.outfit;
        f.debug_struct("Skeleton")
            .field("rig", &self.rig)
            .field("tracks", &self.tracks.mix(None).collect::<Vec<_>>())
            .field("skins", skins)
            .field("attachments", choices)
            .field("colors", colors)
            .field("steered", &self.steered)
            .field("filter", &self.filter)
            .finish()
    }
}
