//! A series of pictures.

use std::rc::Rc;

use super::Sprite;
use crate::base::properties::Properties;
use crate::draw::Image;

/// Pictures, each with its time, for [`Animate`](crate::Animate) to play. Cheap to clone.
///
/// Most come from [`Atlas::animation`](crate::Atlas::animation). One can also be collected from frames.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Animation {
    frames: Rc<[AnimationFrame]>,
    /// How many times it is played. Default 1.
    pub loops: u32,
    /// Whether the sprite gets its own image back at the end. Default false: the last frame stays.
    pub restore: bool,
}

/// One picture of an [`Animation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnimationFrame {
    /// What it shows.
    pub image: Image,
    /// For how many seconds.
    pub duration: f32,
    /// What [`Animate::noting`](crate::Animate::noting) is told as the frame appears.
    pub note: Option<Properties>,
}

impl AnimationFrame {
    /// A frame without a note.
    pub fn new(image: Image, duration: f32) -> Self {
        Self { image, duration, note: None }
    }

    setters!(note: Properties);
}

impl Animation {
    /// Images that each show for the same time.
    pub fn new(images: impl IntoIterator<Item = Image>, seconds: f32) -> Self {
        images.into_iter().map(|image| AnimationFrame::new(image, seconds)).collect()
    }

    setters!(loops: u32, restore: bool);

    /// The same frames, so many to the second.
    #[must_use]
    pub fn fps(self, fps: f32) -> Self {
        Self {
            frames: self.frames.iter().map(|frame| AnimationFrame { duration: 1.0 / fps, ..frame.clone() }).collect(),
            ..self
        }
    }

    /// The frames of one loop.
    pub fn frames(&self) -> &[AnimationFrame] {
        &self.frames
    }

    /// A sprite that shows the first frame, to play the animation on.
    pub fn sprite(&self) -> Sprite {
        self.frames.first().map_or_else(|| Sprite::solid((0.0, 0.0)), |frame| Sprite::new(frame.image.clone()))
    }
}

impl FromIterator<AnimationFrame> for Animation {
    fn from_iter<I: IntoIterator<Item = AnimationFrame>>(frames: I) -> Self {
        Self { frames: frames.into_iter().collect(), loops: 1, restore: false }
    }
}
