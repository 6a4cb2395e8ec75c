//! The pool of textures that offscreen passes draw on.

use glam::UVec2;

use super::{FORMAT, Gpu, LIGHT_FORMAT, Pipelines, extent, texture};
use crate::draw::{DrawList, TargetId, TextureSpec};

/// A texture is freed once it has not been used for this many frames.
const KEEP_FRAMES: u32 = 60;

pub(super) struct PooledTarget {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// For a run that reads it.
    pub bindings: wgpu::BindGroup,
    pub spec: TextureSpec,
    idle_frames: u32,
}

impl PooledTarget {
    fn new(spec: TextureSpec, gpu: &Gpu, pipelines: &Pipelines) -> Self {
        use wgpu::TextureUsages as Usages;
        let usage = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST;
        let format = if spec.is_light { LIGHT_FORMAT } else { FORMAT };
        let texture =
            gpu.device.create_texture(&wgpu::TextureDescriptor { format, ..texture("target", spec.size, usage) });
        let view = texture.create_view(&Default::default());
        Self { bindings: pipelines.bind_source(&view), texture, view, spec, idle_frames: 0 }
    }
}

pub(super) struct TargetPool {
    /// Those of the list's plan, in its order, and then those that are idle.
    targets: Vec<PooledTarget>,
    /// Bound where a shader could read a target, and its run reads none. It is a light map that changes nothing.
    blank: PooledTarget,
}

impl TargetPool {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let blank = PooledTarget::new(TextureSpec { size: UVec2::ONE, is_light: true }, gpu, pipelines);
        let unit: u32 = 255 | 255 << 10 | 255 << 20;
        gpu.queue.write_texture(
            blank.texture.as_image_copy(),
            &unit.to_le_bytes(),
            Default::default(),
            extent(UVec2::ONE),
        );
        Self { targets: Vec::new(), blank }
    }

    /// Finds the textures that a list's plan calls for.
    pub fn serve(&mut self, list: &DrawList, gpu: &Gpu, pipelines: &Pipelines) {
        self.targets.retain_mut(|target| {
            target.idle_frames += 1;
            target.idle_frames <= KEEP_FRAMES
        });
        for (place, &spec) in list.plan.textures.iter().enumerate() {
            let found =
                (place..self.targets.len()).find(|&other| self.targets[other].spec == spec).unwrap_or_else(|| {
                    self.targets.push(PooledTarget::new(spec, gpu, pipelines));
                    self.targets.len() - 1
                });
            self.targets.swap(place, found);
            self.targets[place].idle_frames = 0;
        }
        // While sizes keep changing, the idle must not pile up.
        self.targets.truncate(2 * list.plan.textures.len() + 8);
    }

    pub fn get(&self, list: &DrawList, id: Option<TargetId>) -> &PooledTarget {
        id.and_then(|id| self.targets.get(list.plan.texture_of(id))).unwrap_or(&self.blank)
    }
}
