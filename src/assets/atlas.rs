//! Frames and animations by name.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::Vec2;

use super::Asset;
use crate::base::asset_name::{fold, nearest, split_extension};
use crate::base::error::Error;
use crate::draw::Image;
use crate::formats::Parsed;
use crate::formats::atlas::{self, MAX_FRAMES};
use crate::scene::visual::{Animation, AnimationFrame, Panel, Sprite};

/// For a frame whose file gives it no time.
const SECONDS: f32 = 0.1;

/// The frames and animations of a sprite sheet. Cheap to clone.
/// [`Assets::atlas`](crate::Assets::atlas) and [`Assets::grid`](crate::Assets::grid) load one.
///
/// A name may be given in any case, and without its extension. A wrong one is an [`Error::NoSuchName`], which
/// suggests the nearest.
#[derive(Clone)]
pub struct Atlas(Rc<RefCell<Contents>>);

#[derive(Clone)]
struct Frame {
    name: String,
    image: Image,
    seconds: f32,
    anchor: Vec2,
    borders: Option<[f32; 4]>,
}

/// An animation, with its frames by index so that it outlasts a reload.
#[derive(Clone, Default)]
pub(super) struct AnimationDef {
    /// Each with its time, unless that is the frame's own, and its note.
    pub steps: Vec<(usize, Option<f32>, Option<crate::base::properties::Properties>)>,
    pub loops: u32,
    pub restore: bool,
}

impl AnimationDef {
    pub fn of(frames: impl IntoIterator<Item = usize>) -> Self {
        Self { steps: frames.into_iter().map(|frame| (frame, None, None)).collect(), loops: 1, restore: false }
    }
}

#[derive(Clone, Default)]
pub(super) struct Contents {
    path: PathBuf,
    frames: Vec<Frame>,
    /// Names and aliases as they are written, and the same folded and without extensions.
    exact: HashMap<String, usize>,
    loose: HashMap<String, usize>,
    /// Tools leave animations whose frames have since been taken out. Only asking for such a one is an error.
    pub animations: BTreeMap<String, Result<AnimationDef, Error>>,
}

impl Contents {
    pub fn len(&self) -> usize {
        self.frames.len()
    }

    pub fn add(&mut self, frames: &[atlas::Frame], images: Vec<Image>) -> Parsed<()> {
        for (frame, image) in frames.iter().zip(images) {
            let anchor = frame.pivot.map_or(Vec2::splat(0.5), |pivot| Vec2::new(pivot.x, 1.0 - pivot.y));
            let borders = frame.split.map(|split| split.map(|border| border / image.pixels.density));
            self.push(
                Frame { name: frame.name.clone(), image, seconds: frame.seconds.unwrap_or(SECONDS), anchor, borders },
                &frame.aliases,
            );
        }
        if self.len() > MAX_FRAMES { Err(format!("the atlas has more than {MAX_FRAMES} frames")) } else { Ok(()) }
    }

    /// Of frames with one name, the first keeps it.
    fn push(&mut self, frame: Frame, aliases: &[String]) {
        for name in std::iter::once(&frame.name).chain(aliases) {
            self.exact.entry(name.clone()).or_insert(self.frames.len());
            for form in [name, split_extension(name).0] {
                self.loose.entry(fold(form)).or_insert(self.frames.len());
            }
        }
        self.frames.push(frame);
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.loose.get(&fold(name))).copied()
    }

    pub fn index(&self, name: &str) -> Result<usize, Error> {
        self.find(name).ok_or_else(|| self.lacks("frame", name, self.frames.iter().map(|frame| &*frame.name)))
    }

    fn lacks<'a>(&self, what: &'static str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
        Error::NoSuchName { path: self.path.clone(), what, name: name.into(), nearest: nearest(name, names) }
    }

    /// Takes a frame of another atlas, unless there is one of that name. Returns whether there is one now.
    pub fn borrow_frame(&mut self, name: &str, from: &Atlas) -> bool {
        let from = from.0.borrow();
        if let (None, Some(at)) = (self.find(name), from.find(name)) {
            self.push(from.frames[at].clone(), &[name.into()]);
        }
        self.find(name).is_some()
    }

    /// If the file lists no animations, frames whose names differ only in a number at the end make one.
    pub fn finish(mut self) -> Atlas {
        let mut groups = BTreeMap::<&str, Vec<(u64, usize)>>::new();
        for (at, Frame { name, .. }) in self.frames.iter().enumerate().filter(|_| self.animations.is_empty()) {
            let numbered = |name: &str| name.trim_end_matches(')').ends_with(|c: char| c.is_ascii_digit());
            let name = if numbered(name) { name } else { split_extension(name).0 }.trim_end_matches(')');
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            if let Ok(number) = name[stem.len()..].parse() {
                groups
                    .entry(stem.trim_end_matches([' ', '_', '-', '/', '#', '.', '(']))
                    .or_default()
                    .push((number, at));
            }
        }
        for (name, mut frames) in groups.into_iter().filter(|(_, frames)| frames.len() > 1) {
            frames.sort_unstable();
            self.animations.insert(name.into(), Ok(AnimationDef::of(frames.into_iter().map(|(_, at)| at))));
        }
        Atlas(Rc::new(RefCell::new(self)))
    }
}

impl Atlas {
    pub(super) fn empty(path: &Path) -> Contents {
        Contents { path: path.to_owned(), ..Contents::default() }
    }

    fn frame<T>(&self, name: &str, read: impl FnOnce(&Frame) -> T) -> Result<T, Error> {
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
    pub fn anchor(&self, name: &str) -> Result<Vec2, Error> {
        self.frame(name, |frame| frame.anchor)
    }

    /// A nine-slice panel of some size, with the borders that the file gives the frame, or else a third of it each.
    pub fn panel(&self, name: &str, size: impl Into<Vec2>) -> Result<Panel, Error> {
        self.frame(name, |frame| {
            let third = frame.image.size() / 3.0;
            Panel::new(Sprite::new(frame.image.clone()), 0.0, size)
                .borders(frame.borders.unwrap_or([third.x, third.x, third.y, third.y]))
        })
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
        let definition = definition.as_ref().map_err(Error::clone)?;
        let frames = definition.steps.iter().map(|(at, seconds, note)| {
            let frame = &contents.frames[*at];
            AnimationFrame {
                image: frame.image.clone(),
                duration: seconds.unwrap_or(frame.seconds),
                note: note.clone(),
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

    /// Every frame with its name, in the order of the file.
    pub fn frames(&self) -> impl Iterator<Item = (String, Image)> + use<> {
        self.0
            .borrow()
            .frames
            .iter()
            .map(|frame| (frame.name.clone(), frame.image.clone()))
            .collect::<Vec<_>>()
            .into_iter()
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

    fn reloads(&self) -> bool {
        true
    }

    /// Frames keep the handles that they had, and those that have gone stay, since the game may yet ask for them.
    fn absorb(&self, fresh: Rc<dyn Any>) {
        let Some(mut fresh) = fresh.downcast_ref::<Self>().map(|fresh| fresh.0.take()) else { return };
        for old in self.0.take().frames {
            match fresh.exact.get(&old.name).map(|&at| &mut fresh.frames[at].image) {
                None => fresh.push(old, &[]),
                Some(image) if *image == old.image => {}
                Some(image) => old.image.replace_with(std::mem::replace(image, old.image.clone())),
            }
        }
        self.0.replace(fresh);
    }
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Atlas({:?}, {} frames)", self.0.borrow().path, self.0.borrow().len())
    }
}
