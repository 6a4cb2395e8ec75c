//! The pool of textures that offscreen passes draw on.

use glam::UVec2;

use super::{Gpu, Pipelines, texture};
use crate::draw::{DrawList, Target, TargetId};

/// Sides are rounded up to a multiple of this, so that a target which grows a little does not need a new texture.
const SIZE_STEP: u32 = 256;
/// A texture is freed once it has not been used for this many frames.
const KEEP_FRAMES: u32 = 60;

pub(super) struct PooledTarget {
    pub view: wgpu::TextureView,
    /// For a run that reads it.
    pub bindings: wgpu::BindGroup,
    pub size: UVec2,
    /// What it is in this frame.
    serves: Option<TargetId>,
    idle_frames: u32,
}

impl PooledTarget {
    fn new(size: UVec2, gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = gpu.device.create_texture(&texture("target", size, usage)).create_view(&Default::default());
        Self { bindings: pipelines.bind_source(&view), view, size, serves: None, idle_frames: 0 }
    }
}

pub(super) struct TargetPool {
    targets: Vec<PooledTarget>,
    /// Bound where a shader could read a target, and its run reads none.
    blank: PooledTarget,
}

impl TargetPool {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Self {
        Self { targets: Vec::new(), blank: PooledTarget::new(UVec2::ONE, gpu, pipelines) }
    }

    /// Finds a texture for each offscreen pass of a list.
    pub fn serve(&mut self, list: &DrawList, gpu: &Gpu, pipelines: &Pipelines) {
        self.targets.retain_mut(|target| {
            target.serves = None;
            target.idle_frames += 1;
            target.idle_frames <= KEEP_FRAMES
        });
        for pass in &list.passes {
            let Target::Offscreen(id) = pass.target else { continue };
            let size = pass.region.size.map(|side| side.max(1).next_multiple_of(SIZE_STEP).min(gpu.max_side()));
            let place = self.targets.iter().position(|target| target.serves.is_none() && target.size == size);
            let place = place.unwrap_or_else(|| {
                self.targets.push(PooledTarget::new(size, gpu, pipelines));
                self.targets.len() - 1
            });
            self.targets[place].serves = Some(id);
            self.targets[place].idle_frames = 0;
        }
    }

    pub fn get(&self, id: Option<TargetId>) -> &PooledTarget {
        self.targets.iter().find(|target| id.is_some() && target.serves == id).unwrap_or(&self.blank)
    }
}
