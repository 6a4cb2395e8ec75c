//! A strip through where a node has been.

use glam::Vec2;

use super::rope::draw_strip;
use crate::base::geometry::Rect;
use crate::draw::{Blend, Filter, Image, Painter, Skin, StripPoint};
use crate::scene::tree::{Hooks, Part, Placement, Step, StepResult, Stepped, Visual};

const MOST_MARKS: usize = 4096;

/// Shows a strip through where its node has been in the world, which narrows and fades with age. Its length depends on
/// time, and not on the frame rate. [`Scene::teleport`](crate::Scene::teleport) cuts it.
///
/// It takes its colour from its node, shares a draw call with sprites, and is not picked.
///
/// ```
/// # use multiplane::{Trail, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// # let sword = scene.add(Node::new());
/// scene.add_child(sword, Trail::new(0.3, 12.0).blend(Blend::Additive).at((30.0, 0.0)).color(Color::hex(0x80d0ff)));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trail {
    /// How long each part of it lasts. It keeps the node's place in at most 4,096 frames.
    pub seconds: f32,
    /// In points of the node's space, where it is newest.
    pub width: f32,
    /// It is scaled to be as high as the trail is wide, and repeated along it from the node.
    pub image: Option<Image>,
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// How the image is resampled.
    pub filter: Filter,
    /// The oldest first.
    marks: Vec<Mark>,
    now: f64,
    /// Tells the marks since the last cut from those before.
    stretch: u32,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    position: Vec2,
    time: f64,
    stretch: u32,
}

impl Part for Trail {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual().stepped()
    }
}

impl Trail {
    /// One that starts where its node is at the end of this frame.
    pub fn new(seconds: f32, width: f32) -> Self {
        Self {
            seconds,
            width,
            image: None,
            blend: Blend::Normal,
            filter: Filter::Linear,
            marks: Vec::new(),
            now: 0.0,
            stretch: 0,
        }
    }

    setters!(image: Image, blend: Blend, filter: Filter);

    /// Takes away what there is of it.
    pub fn clear(&mut self) {
        self.marks.clear();
    }

    /// Leaves what there is to fade, and starts anew.
    pub(crate) fn cut(&mut self) {
        self.stretch = self.stretch.wrapping_add(1);
    }

    fn has_length(&self) -> bool {
        self.marks.windows(2).any(|pair| pair[0].position != pair[1].position)
    }
}

impl Stepped for Trail {
    fn step(&mut self, step: &Step) -> StepResult {
        let had_length = self.has_length();
        self.now += step.seconds;
        self.marks.push(Mark { position: step.shown_position, time: self.now, stretch: self.stretch });
        // The last mark that is too old is moved up to where the node was when the trail now ends.
        let end = self.now - f64::from(self.seconds.max(0.0));
        let too_old = self.marks.partition_point(|mark| mark.time < end);
        self.marks.drain(..too_old.saturating_sub(1).max(self.marks.len().saturating_sub(MOST_MARKS)));
        if let [oldest, next, ..] = &mut self.marks[..]
            && oldest.time < end
        {
            let share = (end - oldest.time) / (next.time - oldest.time);
            if oldest.stretch == next.stretch {
                oldest.position += (next.position - oldest.position) * share as f32;
            }
            oldest.time = end;
        }
        if had_length || self.has_length() { StepResult::LooksDifferent } else { StepResult::LooksTheSame }
    }
}

impl Visual for Trail {
    fn bounds(&self, _: Vec2) -> Option<Rect> {
        None
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let skin = Skin { image: self.image.as_ref(), blend: self.blend, filter: self.filter, tint: at.tint };
        let width =
            self.width * (at.to_pixels.matrix2.determinant() / at.world_to_pixels.matrix2.determinant()).abs().sqrt();
        let point = |mark: &Mark| {
            let left = (1.0 - (self.now - mark.time) as f32 / self.seconds).max(0.0);
            StripPoint { position: mark.position, width: width * left, opacity: left }
        };
        for stretch in self.marks.chunk_by(|a, b| a.stretch == b.stretch) {
            draw_strip(stretch.iter().rev().map(point), width, &at.world_to_pixels, skin, painter);
        }
    }
}
