//! Draw lists to pixels. This is the only module that names wgpu.

mod gpu;
mod offscreen;
mod pipelines;
mod surface;

use bytemuck::cast_slice;
use glam::UVec2;
use wgpu::util::StagingBelt;

use crate::draw::{DrawList, Instance};
use crate::error::Error;
use crate::resource::{PAGE_SIDE, Pages};
use gpu::Gpu;
#[cfg(feature = "internals")]
pub(crate) use offscreen::Recorded;
use pipelines::Pipelines;
pub(crate) use surface::Surface;

const STRIDE: u64 = size_of::<Instance>() as u64;

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    /// The atlas pages, with the bind group that shows them.
    atlas: Option<(wgpu::Texture, wgpu::BindGroup)>,
    to_clip: wgpu::Buffer,
    /// The size of target that `to_clip` is filled in for.
    target: UVec2,
    instances: wgpu::Buffer,
    belt: StagingBelt,
    offscreen: Option<wgpu::Texture>,
}

impl Renderer {
    /// A renderer with no window.
    pub fn offscreen() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Gpu::new(&instance, None).map(Self::new)
    }

    fn new(gpu: Gpu) -> Self {
        let (instances, belt) = instance_buffers(&gpu, 1024 * STRIDE);
        Self {
            pipelines: Pipelines::new(&gpu.device),
            atlas: None,
            to_clip: gpu.buffer("to clip", 16, wgpu::BufferUsages::UNIFORM),
            target: UVec2::ZERO,
            instances,
            belt,
            offscreen: None,
            gpu,
        }
    }

    /// The adapter's name and back end.
    pub fn describe(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    fn upload_pages(&mut self, pages: &mut Pages) {
        let layers = self.atlas.as_ref().map_or(0, |(texture, _)| texture.depth_or_array_layers());
        let needed = pages.count().max(1);
        if layers < needed || layers >= 2 * needed {
            let roomy = if layers < needed { needed.max(layers + layers / 2) } else { needed };
            let layers = roomy.min(self.gpu.device.limits().max_texture_array_layers);
            let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
                size: wgpu::Extent3d { width: PAGE_SIDE, height: PAGE_SIDE, depth_or_array_layers: layers },
                texture_binding_view_dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..texture(
                    "atlas pages",
                    UVec2::ONE,
                    wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                )
            });
            let bindings = self.pipelines.bind(&self.gpu.device, &self.to_clip, &texture);
            self.atlas = Some((texture, bindings));
            pages.resend_all();
        }
        let Some((texture, _)) = &self.atlas else { return };
        pages.upload(|patch, bytes| {
            let size = patch.size() + 2;
            let origin = wgpu::Origin3d {
                x: u32::from(patch.area[0]) - 1,
                y: u32::from(patch.area[1]) - 1,
                z: patch.page.into(),
            };
            self.gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                bytes,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * size.x), rows_per_image: None },
                extent(size),
            );
        });
    }

    /// Stages the instances and records the frame. Follow it with [`submit`](Self::submit).
    fn record(&mut self, list: &DrawList, pages: &mut Pages, target: &wgpu::Texture) -> wgpu::CommandBuffer {
        self.upload_pages(pages);
        if std::mem::replace(&mut self.target, list.target) != list.target {
            let to_clip = [2.0 / list.target.x as f32, -2.0 / list.target.y as f32, -1.0, 1.0];
            self.gpu.queue.write_buffer(&self.to_clip, 0, cast_slice(&to_clip));
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let bytes: &[u8] = cast_slice(&list.instances);
        if let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) {
            if size.get() > self.instances.size() {
                let room = size.get().next_power_of_two().min(self.gpu.device.limits().max_buffer_size);
                (self.instances, self.belt) = instance_buffers(&self.gpu, room);
            }
            self.belt.write_buffer(&mut encoder, &self.instances, 0, size).copy_from_slice(bytes);
            self.belt.finish();
        }

        let [r, g, b] = list.clear.map(f64::from);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_scissor_rect(
            list.viewport.corner.x,
            list.viewport.corner.y,
            list.viewport.size.x,
            list.viewport.size.y,
        );
        pass.set_bind_group(0, self.atlas.as_ref().map(|(_, bindings)| bindings), &[]);
        for (run, range) in list.calls() {
            pass.set_pipeline(self.pipelines.get(&self.gpu.device, target.format(), run.blend));
            // WebGL2 has no base instance, so the buffer is offset instead.
            pass.set_vertex_buffer(0, self.instances.slice(u64::from(range.start) * STRIDE..));
            pass.draw(0..4, 0..range.len() as u32);
        }
        drop(pass);
        encoder.finish()
    }

    fn submit(&mut self, commands: Option<wgpu::CommandBuffer>) -> Result<(), Error> {
        self.gpu.queue.submit(commands);
        self.belt.recall();
        self.gpu.check()
    }
}

fn instance_buffers(gpu: &Gpu, size: u64) -> (wgpu::Buffer, StagingBelt) {
    (gpu.buffer("instances", size, wgpu::BufferUsages::VERTEX), StagingBelt::new(gpu.device.clone(), size))
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// Plain Unorm, so that blending is in gamma space.
fn texture(label: &'static str, size: UVec2, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
