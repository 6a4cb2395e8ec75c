//! What an atlas holds. Its pictures are plain data while it is decoded, and images once it is finished.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::base::asset_name::{fold, nearest, split_extension};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::properties::Properties;
use crate::draw::{Image, ImageData};
use crate::formats::{Skipped, atlas};

#[derive(Clone)]
pub(super) struct Frame<P> {
    pub name: String,
    pub image: P,
    pub seconds: f32,
    /// In points: left, right, top and bottom.
    pub borders: Option<[f32; 4]>,
    pub padding: Option<[f32; 4]>,
    /// Whether it is a part of another frame.
    pub is_slice: bool,
    /// The user data of its cels.
    pub note: Option<Properties>,
}

/// An animation, with its frames by index so that it outlasts a reload.
pub(super) struct AnimationDef {
    pub steps: Vec<StepDef>,
    pub loops: u32,
    pub restore: bool,
}

pub(super) struct StepDef {
    pub frame: usize,
    /// Unless it is the frame's own.
    pub seconds: Option<f32>,
    pub note: Option<Properties>,
}

impl AnimationDef {
    pub fn of(frames: impl IntoIterator<Item = usize>) -> Self {
        let steps = frames.into_iter().map(|frame| StepDef { frame, seconds: None, note: None });
        Self { steps: steps.collect(), loops: 1, restore: false }
    }
}

pub(super) struct Contents<P> {
    pub path: PathBuf,
    pub frames: Vec<Frame<P>>,
    /// Names and aliases as they are written, and the same folded and without extensions.
    pub exact: HashMap<String, usize>,
    loose: HashMap<String, usize>,
    /// Why each frame that was passed over is not there, by the same forms of its name as in `loose`.
    lost: HashMap<String, Error>,
    /// Tools leave animations whose frames have since been taken out. Only asking for such a one is an error.
    pub animations: BTreeMap<String, Result<AnimationDef, Error>>,
    /// As [`Sheet::packed_scale`](crate::formats::atlas::Sheet::packed_scale).
    pub packed_scale: f32,
    /// By slice: each frame at which it changes, and its rectangle from then on, in points from the frame's bottom-left.
    pub slices: BTreeMap<String, Vec<(usize, Rect)>>,
    /// Of slices, tags and layers. Of two with one name, the first that has any keeps it.
    pub user_data: BTreeMap<String, Properties>,
}

fn loose_forms(name: &str) -> [String; 2] {
    [name, split_extension(name).0].map(fold)
}

impl<P> Contents<P> {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            frames: Vec::new(),
            exact: HashMap::new(),
            loose: HashMap::new(),
            lost: HashMap::new(),
            animations: BTreeMap::new(),
            packed_scale: 1.0,
            slices: BTreeMap::new(),
            user_data: BTreeMap::new(),
        }
    }

    /// Returns its index. Of frames with one name, the first keeps it.
    pub fn push(&mut self, frame: Frame<P>, aliases: &[String]) -> usize {
        let index = self.frames.len();
        for name in std::iter::once(&frame.name).chain(aliases) {
            self.exact.entry(name.clone()).or_insert(index);
            for form in loose_forms(name) {
                self.loose.entry(form).or_insert(index);
            }
        }
        self.frames.push(frame);
        index
    }

    /// Keeps the error to give whoever asks for a frame that has been passed over.
    pub fn lose(&mut self, name: &str, error: &Error) {
        self.lost.extend(loose_forms(name).map(|form| (form, error.clone())));
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.loose.get(&fold(name))).copied()
    }

    pub fn index(&self, name: &str) -> Result<usize, Error> {
        self.index_or_bare_error(name).map_err(|error| self.with_suggestion(error))
    }

    /// Its error suggests no other name, since to find one takes a look at every frame.
    pub fn index_or_bare_error(&self, name: &str) -> Result<usize, Error> {
        self.find(name).ok_or_else(|| match self.lost.get(&fold(name)) {
            Some(error) => error.clone(),
            None => self.lacks("frame", name, std::iter::empty()),
        })
    }

    pub fn with_suggestion(&self, error: Error) -> Error {
        match error {
            Error::NoSuchName { name, what: "frame", .. } => {
                self.lacks("frame", &name, self.frames.iter().map(|frame| &*frame.name))
            }
            error => error,
        }
    }

    pub fn lacks<'a>(&self, what: &'static str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
        Error::NoSuchName { path: self.path.clone(), what, name: name.into(), nearest: nearest(name, names) }
    }

    pub fn add_animation(&mut self, name: String, animation: Result<AnimationDef, Error>, skipped: &mut Skipped) {
        if let Err(Error::NoSuchName { name: frame, .. }) = &animation {
            skipped.note(|| format!("the animation {name:?} shows the frame {frame:?}, which is not there"));
        }
        self.animations.insert(name, animation);
    }

    pub fn add_slices(&mut self, slices: Vec<atlas::Slice>, frames: &[atlas::Frame], density: f32) {
        for atlas::Slice { name, keys, user_data } in slices {
            let upright = |key: atlas::SliceKey| {
                let height = frames.get(key.frame)?.full.y;
                let [a, b] = [key.bounds.min, key.bounds.max].map(|corner| corner.with_y(height - corner.y) / density);
                Some((key.frame, Rect::new(a, b)))
            };
            self.slices.entry(name.clone()).or_insert_with(|| keys.into_iter().filter_map(upright).collect());
            self.add_user_data(name, user_data);
        }
    }

    pub fn add_user_data(&mut self, name: String, user_data: Properties) {
        let known = self.user_data.entry(name).or_default();
        if *known == Properties::default() {
            *known = user_data;
        }
    }

    /// If the file lists no animations, frames whose names differ only in a number at the end make one.
    pub fn infer_animations(&mut self) {
        if !self.animations.is_empty() {
            return;
        }
        let mut groups = BTreeMap::<&str, Vec<(u64, usize)>>::new();
        for (index, frame) in self.frames.iter().enumerate().filter(|(_, frame)| !frame.is_slice) {
            if let Some((stem, number)) = split_number(&frame.name) {
                groups.entry(stem).or_default().push((number, index));
            }
        }
        for (name, mut frames) in groups.into_iter().filter(|(_, frames)| frames.len() > 1) {
            frames.sort_unstable();
            self.animations.insert(name.into(), Ok(AnimationDef::of(frames.into_iter().map(|(_, index)| index))));
        }
    }
}

/// `walk` and 2, for `walk_2.png` or `walk (2)`.
fn split_number(name: &str) -> Option<(&str, u64)> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_numbered = name.trim_end_matches(')').ends_with(is_digit);
    let name = if is_numbered { name } else { split_extension(name).0 }.trim_end_matches(')');
    let stem = name.trim_end_matches(is_digit);
    Some((stem.trim_end_matches([' ', '_', '-', '/', '#', '.', '(']), name[stem.len()..].parse().ok()?))
}

impl Contents<ImageData> {
    pub fn into_images(self) -> Contents<Image> {
        let Self { path, frames, exact, loose, lost, animations, packed_scale, slices, user_data } = self;
        let frames = frames.into_iter().map(|frame| {
            let Frame { name, image, seconds, borders, padding, is_slice, note } = frame;
            Frame { name, image: image.into_image(), seconds, borders, padding, is_slice, note }
        });
        Contents { path, frames: frames.collect(), exact, loose, lost, animations, packed_scale, slices, user_data }
    }
}
