//! Frames and animations by name.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec2;

use super::atlas_contents::{Contents, Frame};
use super::cache::Asset;
use crate::base::asset_name::fold;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::properties::Properties;
use crate::draw::Image;
use crate::scene::visual::{Animation, AnimationFrame, Panel, Sprite};

/// The frames and animations of a sprite sheet. Cheap to clone.
/// [`Assets::atlas`](crate::Assets::atlas) and [`Assets::grid`](crate::Assets::grid) load one.
///
/// An Aseprite slice is a frame too. A name may be given in any case, and without its extension. A wrong one is an [`Error::NoSuchName`], which
/// suggests the nearest.
#[derive(Clone)]
pub struct Atlas(Rc<RefCell<Contents<Image>>>);

impl Atlas {
    pub(super) fn new(contents: Contents<Image>) -> Self {
        Self(Rc::new(RefCell::new(contents)))
    }

    /// Gives another atlas one of its frames, unless that has one of the name. Returns whether that has one now.
    pub(super) fn lend_frame(&self, name: &str, to: &mut Contents<Image>) -> bool {
        let own = self.0.borrow();
        if let (None, Some(at)) = (to.find(name), own.find(name)) {
            to.push(own.frames[at].clone(), &[name.into()]);
        }
        to.find(name).is_some()
    }

    /// Unlike [`image`](Self::image), it spends no time on a name that is wrong.
    pub(super) fn find_image(&self, name: &str) -> Option<Image> {
        let contents = self.0.borrow();
        Some(contents.frames[contents.find(name)?].image.clone())
    }

    pub(super) fn packed_scale(&self) -> f32 {
        self.0.borrow().packed_scale
    }

    fn frame<T>(&self, name: &str, read: impl FnOnce(&Frame<Image>) -> T) -> Result<T, Error> {
        let contents = self.0.borrow();
        Ok(read(&contents.frames[contents.index(name)?]))
    }

    /// A sprite that shows a frame.
    pub fn sprite(&self, name: &str) -> Result<Sprite, Error> {
        self.image(name).map(Sprite::new)
    }

    /// A frame, upright and at the size that it had before it was trimmed.
    pub fn image(&self, name: &str) -> Result<Image, Error> {
        self.frame(name, |frame| frame.image.clone())
    }

    /// A frame's pivot, as a value for [`Node::anchor`](crate::Node::anchor). Without one it is the middle.
    /// [`Animate`](crate::Animate) keeps the pivots of its frames in one place.
    pub fn anchor(&self, name: &str) -> Result<Vec2, Error> {
        self.frame(name, |frame| frame.image.pivot().unwrap_or(Vec2::splat(0.5)))
    }

    /// A nine-slice panel of some size, with the borders that the file gives the frame, or else a third of it each.
    pub fn panel(&self, name: &str, size: impl Into<Vec2>) -> Result<Panel, Error> {
        self.frame(name, |frame| {
            let third = frame.image.size() / 3.0;
            Panel::new(Sprite::new(frame.image.clone()), 0.0, size)
                .borders(frame.borders.unwrap_or([third.x, third.x, third.y, third.y]))
        })
    }

    /// How far in from its left, right, top and bottom the content of a [`panel`](Self::panel) goes, if the file says.
    pub fn padding(&self, name: &str) -> Result<Option<[f32; 4]>, Error> {
        self.frame(name, |frame| frame.padding)
    }

    /// Where an Aseprite slice is on the frame of some number, in points from the frame's bottom-left corner. It is `None`
    /// on a frame that the slice is not on, as a hitbox is not between blows.
    pub fn slice(&self, name: &str, frame: usize) -> Result<Option<Rect>, Error> {
        let contents = self.0.borrow();
        let keys = contents
            .slices
            .get(name)
            .ok_or_else(|| contents.lacks("slice", name, contents.slices.keys().map(String::as_str)))?;
        let key = keys[..keys.partition_point(|&(first, _)| first <= frame)].last();
        Ok(key.map(|&(_, area)| area).filter(|area| area.size().min_element() > 0.0))
    }

    /// What an artist has attached in Aseprite to a slice, a tag or a layer; or to the sprite, whose name is `""`. Its text
    /// and colour are the properties `text` and `color`. That of a cel is its frame's [`note`](AnimationFrame::note).
    pub fn user_data(&self, name: &str) -> Result<Properties, Error> {
        let contents = self.0.borrow();
        let lacks = || contents.lacks("slice, tag or layer", name, contents.user_data.keys().map(String::as_str));
        contents.user_data.get(name).cloned().ok_or_else(lacks)
    }

    /// An animation that the file has: an Aseprite tag, or one that is listed by name. If it has none, frames such as
    /// `walk_1.png` and `walk_2.png` make the animation `walk`. Frames that have no time of their own get 0.1 s.
    pub fn animation(&self, name: &str) -> Result<Animation, Error> {
        let contents = self.0.borrow();
        let loosely = || {
            contents.animations.iter().find(|(other, _)| fold(other) == fold(name)).map(|(_, definition)| definition)
        };
        let definition = contents.animations.get(name).or_else(loosely);
        let definition = definition
            .ok_or_else(|| contents.lacks("animation", name, contents.animations.keys().map(String::as_str)))?;
        let definition = definition.as_ref().map_err(|error| contents.with_suggestion(error.clone()))?;
        let frames = definition.steps.iter().map(|step| {
            let frame = &contents.frames[step.frame];
            AnimationFrame {
                image: frame.image.clone(),
                duration: step.seconds.unwrap_or(frame.seconds),
                note: step.note.clone().or_else(|| frame.note.clone()),
            }
        });
        Ok(frames.collect::<Animation>().loops(definition.loops).restore(definition.restore))
    }

    /// An animation of the frames of some names, each for the same time. For a grid, the names may be a range.
    pub fn animation_of(
        &self,
        names: impl IntoIterator<Item = impl ToString>,
        seconds: f32,
    ) -> Result<Animation, Error> {
        names.into_iter().map(|name| Ok(AnimationFrame::new(self.image(&name.to_string())?, seconds))).collect()
    }

    /// Every frame with its name, in the order of the file. Slices are left out.
    pub fn frames(&self) -> impl Iterator<Item = (String, Image)> + use<> {
        let contents = self.0.borrow();
        let whole = contents.frames.iter().filter(|frame| !frame.is_slice);
        whole.map(|frame| (frame.name.clone(), frame.image.clone())).collect::<Vec<_>>().into_iter()
    }

    /// The names of the animations that have all their frames, in order.
    pub fn animation_names(&self) -> impl Iterator<Item = String> + use<> {
        self.0
            .borrow()
            .animations
            .iter()
            .filter(|(_, definition)| definition.is_ok())
            .map(|(name, _)| name.clone())
            .collect::<Vec<_>>()
            .into_iter()
    }
}

impl Asset for Atlas {
    fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1 || self.0.borrow().frames.iter().any(|frame| frame.image.is_shared())
    }

    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.0.borrow().frames.iter().for_each(|frame| visit(&frame.image));
    }

    fn reloads(&self) -> bool {
        true
    }

    /// Frames keep the handles that they had, and those that have gone stay, since the game may yet ask for them.
    fn absorb(&self, fresh: Rc<dyn Any>) {
        let Some(fresh) = fresh.downcast_ref::<Self>() else { return };
        self.0.swap(&fresh.0);
        let mut now = self.0.borrow_mut();
        for old in fresh.0.borrow_mut().frames.drain(..) {
            match now.exact.get(&old.name).copied().map(|at| &mut now.frames[at].image) {
                None => _ = now.push(old, &[]),
                Some(image) if *image == old.image => {}
                Some(image) => old.image.replace_with(std::mem::replace(image, old.image.clone())),
            }
        }
    }
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Atlas({:?}, {} frames)", self.0.borrow().path, self.0.borrow().frames.len())
    }
}
