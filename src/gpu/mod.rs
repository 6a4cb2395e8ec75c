//! Draw lists to pixels. This is the only module that names wgpu.

mod device;
mod offscreen;
mod pipelines;
mod surface;
mod upload;

use std::ops::Range;

use bytemuck::cast_slice;
use glam::UVec2;

use crate::base::error::Error;
use crate::draw::DrawList;
use crate::draw::{PAGE_SIDE, Pages};
use device::Gpu;
#[cfg(feature = "internals")]
pub(crate) use offscreen::Recorded;
use pipelines::{CLIP_STRIDE, Pipelines};
pub(crate) use surface::Surface;
use upload::{Instances, STRIDE};

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    /// The atlas pages, with the bind group that shows them.
    atlas: Option<(wgpu::Texture, wgpu::BindGroup)>,
    to_clip: wgpu::Buffer,
    /// The size of target that `to_clip` is filled in for.
    target: UVec2,
    instances: Instances,
    offscreen: Option<wgpu::Texture>,
    /// Kept only while frames have a layer.
    layer: Option<(wgpu::Texture, wgpu::BindGroup)>,
    rotated_clips: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl Renderer {
    /// A renderer with no window.
    pub fn offscreen() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(Gpu::new(&instance, None)).map(Self::new)
    }

    fn new(gpu: Gpu) -> Self {
        Self {
            pipelines: Pipelines::new(&gpu.device),
            atlas: None,
            to_clip: gpu.buffer("to clip", 16, wgpu::BufferUsages::UNIFORM),
            target: UVec2::ZERO,
            instances: Instances::new(&gpu),
            offscreen: None,
            layer: None,
            rotated_clips: None,
            gpu,
        }
    }

    /// Whether the device has gone, as when a driver is updated. If so, nothing here is of any more use. A new
    /// renderer is sent every image again.
    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    #[cfg(feature = "internals")]
    pub fn destroy_device(&self) {
        self.gpu.device.destroy();
    }

    /// The adapter's name and back end.
    pub fn describe(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Call before a list is made for this renderer. Returns whether what is in it now could be drawn again.
    ///
    /// Drop the list's sink before any other call: wgpu panics if it finds the device lost while one is open.
    pub fn prepare(&mut self, list: &mut DrawList) -> bool {
        self.instances.map_staging(list)
    }

    fn upload_pages(&mut self, pages: &mut Pages) {
        let layers = self.atlas.as_ref().map_or(0, |(texture, _)| texture.depth_or_array_layers());
        let needed = pages.count().max(1);
        if layers < needed || layers >= 2 * needed {
            let roomy = if layers < needed { needed.max(layers + layers / 2) } else { needed };
            let layers = roomy.min(self.gpu.device.limits().max_texture_array_layers);
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture =
                self.gpu.device.create_texture(&array(texture("atlas pages", UVec2::splat(PAGE_SIDE), usage), layers));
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
    fn record(
        &mut self,
        list: &DrawList,
        pages: &mut Pages,
        target: &wgpu::Texture,
    ) -> Result<wgpu::CommandBuffer, Error> {
        self.upload_pages(pages);
        if std::mem::replace(&mut self.target, list.target) != list.target {
            let to_clip = [2.0 / list.target.x as f32, -2.0 / list.target.y as f32, -1.0, 1.0];
            self.gpu.queue.write_buffer(&self.to_clip, 0, cast_slice(&to_clip));
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.instances.stage(&self.gpu, list, &mut encoder)?;
        self.upload_rotated_clips(list);
        self.layer.take_if(|(layer, _)| list.layer.is_none() || layer.size() != target.size());
        let all = 0..list.len();
        let Some(first) = list.layer.filter(|first| all.contains(first)) else {
            self.pass(&mut encoder, target, list, all, None);
            return Ok(encoder.finish());
        };
        let (layer, bindings) = self.layer.take().unwrap_or_else(|| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let layer = self.gpu.device.create_texture(&array(texture("layer", list.target, usage), 1));
            (layer.clone(), self.pipelines.bind(&self.gpu.device, &self.to_clip, &layer))
        });
        self.pass(&mut encoder, &layer, list, first..all.end - 1, None);
        self.pass(&mut encoder, target, list, 0..first, Some(&bindings));
        self.layer = Some((layer, bindings));
        Ok(encoder.finish())
    }

    fn upload_rotated_clips(&mut self, list: &DrawList) {
        let Some(last) = list.clips.iter().rposition(|clip| clip.rotated_count > 0) else { return };
        let size = ((last as u64 + 1) * CLIP_STRIDE).next_power_of_two();
        self.rotated_clips.take_if(|(buffer, _)| buffer.size() < size);
        let (buffer, _) = self.rotated_clips.get_or_insert_with(|| {
            let buffer = self.gpu.buffer("rotated clips", size, wgpu::BufferUsages::UNIFORM);
            (buffer.clone(), self.pipelines.bind_rotated_clips(&self.gpu.device, &buffer))
        });
        for (at, clip) in (0..).zip(&list.clips).filter(|(_, clip)| clip.rotated_count > 0) {
            self.gpu.queue.write_buffer(buffer, at * CLIP_STRIDE, cast_slice(&clip.rotated_clips));
        }
    }

    /// Clears a target and draws some of the instances. With a layer, the list's last instance then lays that on top.
    fn pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        list: &DrawList,
        part: Range<u32>,
        layer: Option<&wgpu::BindGroup>,
    ) {
        let [r, g, b] = list.clear.map(f64::from);
        let view =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2), ..Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&view),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_bind_group(0, self.atlas.as_ref().map(|(_, bindings)| bindings), &[]);
        let own = list.calls().map(|(run, range)| (run, range.start.max(part.start)..range.end.min(part.end), None));
        let last = layer.and_then(|_| list.calls().last()).map(|(run, range)| (run, range.end - 1..range.end, layer));
        for (run, range, layer) in own.chain(last).filter(|(_, range, _)| !range.is_empty()) {
            let (clip, mut shader) = (&list.clips[run.clip as usize], "plain");
            if layer.is_some() {
                shader = "layer";
                pass.set_bind_group(0, layer, &[]);
            } else if clip.rotated_count > 0 {
                shader = "slanted";
                pass.set_bind_group(
                    1,
                    self.rotated_clips.as_ref().map(|(_, bindings)| bindings),
                    &[run.clip * CLIP_STRIDE as u32],
                );
            }
            pass.set_scissor_rect(clip.region.corner.x, clip.region.corner.y, clip.region.size.x, clip.region.size.y);
            pass.set_pipeline(self.pipelines.get(&self.gpu.device, (target.format(), run.blend, shader)));
            // WebGL2 has no base instance, so the buffer is offset instead.
            pass.set_vertex_buffer(0, self.instances.buffer.slice(u64::from(range.start) * STRIDE..));
            pass.draw(0..4, 0..range.len() as u32);
        }
    }

    fn submit(&mut self, commands: Option<wgpu::CommandBuffer>) -> Result<(), Error> {
        let is_drawn = commands.is_some();
        self.gpu.queue.submit(commands);
        self.instances.recall(is_drawn);
        self.gpu.check()
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// GL needs to be told that a texture of one layer is an array.
fn array(mut texture: wgpu::TextureDescriptor<'static>, layers: u32) -> wgpu::TextureDescriptor<'static> {
    (texture.size.depth_or_array_layers, texture.texture_binding_view_dimension) =
        (layers, Some(wgpu::TextureViewDimension::D2Array));
    texture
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
