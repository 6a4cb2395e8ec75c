//! The time that each stage of the last frames took.

use std::collections::VecDeque;

use glam::{Affine2, Vec2};

use super::{FAINT, INSIDE, WELL, text};
use crate::base::color::Color;
use crate::scene::tree::{Node, NodeId};
use crate::scene::visual::{Drawing, Shape, Sprite};
use crate::scene::{Build, Scene};

/// In the order of `FrameStage`, and then the making of the draw list.
const STAGES: [(&str, u32); 12] = [
    ("transition", 0xb0b7c3),
    ("widgets", 0xc792ea),
    ("fixed steps", 0xff8f6b),
    ("update", 0xffc933),
    ("actions", 0x8fd460),
    ("visuals", 0x3fc9a7),
    ("contacts", 0xff6680),
    ("camera", 0xd9b38c),
    ("screens", 0xf5a3d7),
    ("layout", 0x8c9eff),
    ("transforms", 0x5ccfe6),
    ("draw list", 0xe8e6df),
];
pub(in super::super) const DRAWING: usize = STAGES.len() - 1;
/// In seconds.
pub(in super::super) type Timings = [f32; STAGES.len()];

const FRAMES: usize = 128;
const PLOT: Vec2 = Vec2::new(INSIDE, 44.0);
const KEY_LINE: f32 = 11.0;
pub(super) const HEIGHT: f32 = PLOT.y + 4.0 * KEY_LINE + 2.0;

pub(super) struct Graph {
    frames: VecDeque<Timings>,
    plot: NodeId,
    scale: NodeId,
    key: [NodeId; STAGES.len()],
}

impl Graph {
    pub fn new(ui: &mut Scene, parent: NodeId) -> Self {
        let blank = ui.add_child(parent, Shape::rect((INSIDE, HEIGHT)).fill(Color::CLEAR));
        let corner = ui.add_child(blank, Node::new().at((-INSIDE / 2.0, HEIGHT / 2.0 - PLOT.y)));
        ui.add_child(corner, Sprite::solid(PLOT).anchor(Vec2::ZERO).color(WELL));
        let plot = ui.add_child(corner, Drawing::new());
        let scale = ui.add_child(corner, text("", FAINT).font_size(9.0).anchor(Vec2::Y).at((2.0, PLOT.y)));
        let key = std::array::from_fn(|stage| {
            let place = Vec2::new((stage / 4) as f32 * INSIDE / 3.0, -1.0 - (stage % 4) as f32 * KEY_LINE);
            ui.add_child(corner, text("", Color::hex(STAGES[stage].1)).font_size(9.0).anchor(Vec2::Y).at(place))
        });
        Self { frames: VecDeque::new(), plot, scale, key }
    }

    /// While the game is held, the graph is too.
    pub fn note(&mut self, timings: Timings) {
        if timings[..DRAWING].iter().any(|&seconds| seconds > 0.0) {
            self.frames.drain(..usize::from(self.frames.len() == FRAMES));
            self.frames.push_back(timings);
        }
    }

    pub fn update(&self, ui: &mut Scene) {
        let longest = self.frames.iter().map(|frame| frame.iter().sum::<f32>()).fold(0.0, f32::max);
        let top_ms = (longest * 1000.0).max(0.25).log2().ceil().exp2();
        ui.set_text(self.scale, format_args!("{top_ms} ms"));
        for (stage, &label) in self.key.iter().enumerate() {
            let mean = self.frames.iter().map(|frame| frame[stage]).sum::<f32>() / self.frames.len().max(1) as f32;
            ui.set_text(label, format_args!("{} {:.2}", STAGES[stage].0, mean * 1000.0));
        }
        let Some(plot) = ui.part_mut::<Drawing>(self.plot) else { return };
        let (bar, width) = (Sprite::solid(Vec2::ONE), PLOT.x / FRAMES as f32);
        plot.clear();
        for (frame, timings) in self.frames.iter().enumerate() {
            let mut floor = Vec2::new((frame as f32 + 0.5) * width, 0.0);
            for (seconds, (_, color)) in timings.iter().zip(STAGES) {
                let size = Vec2::new(width, seconds * 1000.0 / top_ms * PLOT.y);
                let place = Affine2::from_scale_angle_translation(size, 0.0, floor + Vec2::Y * size.y / 2.0);
                plot.sprite(&bar, place, Color::hex(color));
                floor.y += size.y;
            }
        }
    }
}
