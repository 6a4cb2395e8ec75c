//! What the shaders are told about each pass, and about each clip that is rotated.

use bytemuck::cast_slice;
use glam::{UVec2, Vec2};

use super::{Gpu, Pipelines};
use crate::draw::{DrawList, Pass};

/// 256 bytes, an alignment that every GPU allows.
type Slot = [[f32; 4]; 16];

/// One buffer, with a slot of zeros for upright clips, one for each pass of a list, and one for each rotated clip.
pub(super) struct Uniforms {
    buffer: wgpu::Buffer,
    pub bindings: wgpu::BindGroup,
    /// What the buffer holds, and what it is to hold next.
    written: Vec<Slot>,
    wanted: Vec<Slot>,
    /// By the list's clips: the slot of each.
    clip_slots: Vec<usize>,
}

impl Uniforms {
    pub fn new(slots: usize, gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let buffer = gpu.buffer("uniforms", (slots * size_of::<Slot>()) as u64, wgpu::BufferUsages::UNIFORM);
        let bindings = pipelines.bind_uniforms(&buffer);
        Self { buffer, bindings, written: Vec::new(), wanted: Vec::new(), clip_slots: Vec::new() }
    }

    /// `texture_size` gives the size of what a pass draws on, which may be more than its region.
    pub fn update(&mut self, list: &DrawList, texture_size: impl Fn(&Pass) -> UVec2, gpu: &Gpu, pipelines: &Pipelines) {
        let count = 1 + list.passes.len() + list.clips.iter().filter(|clip| clip.rotated_count > 0).count();
        if (count * size_of::<Slot>()) as u64 > self.buffer.size() {
            *self = Self::new(count.next_power_of_two(), gpu, pipelines);
        }
        self.wanted.clear();
        self.wanted.push(Slot::default());
        let [root, hud, game] = list.clocks;
        let has_time = list.runs.iter().any(|run| run.shading.program.is_some());
        let clocks = if has_time { [root, hud, game, 0.0] } else { [0.0; 4] };
        for pass in &list.passes {
            let origin = pass.region.corner.as_vec2();
            let scale = Vec2::new(2.0, -2.0) / texture_size(pass).as_vec2();
            let offset = Vec2::new(-1.0, 1.0) - origin * scale;
            self.wanted.push(slot(&[[scale.x, scale.y, offset.x, offset.y], [origin.x, origin.y, 0.0, 0.0], clocks]));
        }
        self.clip_slots.clear();
        for clip in &list.clips {
            self.clip_slots.push(if clip.rotated_count > 0 { self.wanted.len() } else { 0 });
            if clip.rotated_count > 0 {
                self.wanted.push(slot(clip.rotated_clips.as_flattened()));
            }
        }
        if self.wanted != self.written {
            gpu.queue.write_buffer(&self.buffer, 0, cast_slice(&self.wanted));
            self.written.clone_from(&self.wanted);
        }
    }

    /// The offsets to bind with, for a pass and a clip by their places in the list.
    pub fn offsets(&self, pass: usize, clip: u32) -> [u32; 2] {
        [1 + pass, self.clip_slots[clip as usize]].map(|slot| (slot * size_of::<Slot>()) as u32)
    }
}

fn slot(rows: &[[f32; 4]]) -> Slot {
    let mut slot = Slot::default();
    slot[..rows.len()].copy_from_slice(rows);
    slot
}
