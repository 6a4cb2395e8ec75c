//! Records the passes of a draw list.

use super::pipelines::{PipelineKey, Shader};
use super::upload::STRIDE;
use super::{AtlasTexture, Renderer, canvases};
use crate::base::error::Error;
use crate::draw::{Blend, DrawList, Pages, Pass, PassKind, Run, Target};

impl Renderer {
    /// Uploads what the frame needs, and records it. Follow it with [`submit`](Self::submit).
    pub(super) fn record(
        &mut self,
        list: &DrawList,
        pages: &mut Pages,
        screen: &wgpu::Texture,
    ) -> Result<wgpu::CommandBuffer, Error> {
        self.records.update(list, &self.gpu);
        let atlas = AtlasTexture::update(&mut self.atlas, pages, &self.gpu);
        let atlas_bindings = atlas.bindings(&self.records.texture, &self.pipelines);
        self.readback.step(list, pages, atlas, &self.gpu);
        self.targets.serve(list, &self.gpu, &self.pipelines);
        let texture_size = |pass: &Pass| match pass.target {
            Target::Screen => list.size,
            Target::Offscreen(id) => self.targets.get(list, Some(id)).spec.size,
        };
        self.uniforms.update(list, texture_size, &self.gpu, &self.pipelines);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.instances.stage(&self.gpu, list, &mut encoder)?;

        // A canvas is drawn on only once, so it waits until every shader is ready.
        let mut is_ready = true;
        for (place, pass) in list.passes.iter().enumerate() {
            let (texture, view) = match pass.target {
                Target::Screen => (screen, screen.create_view(&Default::default())),
                Target::Offscreen(id) => {
                    let target = self.targets.get(list, Some(id));
                    (&target.texture, target.view.clone())
                }
            };
            if let Some(job) = pass.canvas.as_ref().filter(|job| job.keeps_pixels) {
                canvases::load(job, pass.region, texture, atlas, pages, &mut encoder);
            }
            let mut commands = begin_pass(&mut encoder, &view, pass);
            commands.set_bind_group(0, &atlas_bindings, &[]);
            for run in &list.runs[pass.runs.clone()] {
                let scissor = pass.region.intersection(list.clips[run.clip as usize].region);
                if run.instances.is_empty() || scissor.is_empty() {
                    continue;
                }
                let shader = cheapest_shader(run, list, pages);
                let erases_to_black = run.blend == Blend::Erase && pass.kind == PassKind::Screen;
                let key = PipelineKey { format: texture.format(), blend: run.blend, erases_to_black, shader };
                let Some(pipeline) = self.pipelines.get(key, run.shading.program.as_ref()) else {
                    is_ready = false;
                    continue;
                };
                commands.set_pipeline(pipeline);
                commands.set_bind_group(1, &self.uniforms.bindings, &self.uniforms.offsets(place, run.clip));
                if shader != Shader::Plain {
                    commands.set_bind_group(2, &self.targets.get(list, run.reads).bindings, &[]);
                    commands.set_bind_group(3, &self.targets.get(list, run.second()).bindings, &[]);
                }
                let corner = (scissor.corner - pass.region.corner).as_uvec2();
                commands.set_scissor_rect(corner.x, corner.y, scissor.size.x, scissor.size.y);
                // WebGL2 has no base instance, so the buffer is offset instead.
                commands.set_vertex_buffer(0, self.instances.buffer.slice(u64::from(run.instances.start) * STRIDE..));
                commands.draw(0..4, 0..run.instances.len() as u32);
            }
            if pass.target == Target::Screen {
                // On WebGL2, wgpu shows the picture through whatever scissor the last pass has left.
                commands.set_scissor_rect(0, 0, list.size.x, list.size.y);
            }
            drop(commands);
            if let Some(job) = pass.canvas.as_ref().filter(|_| is_ready) {
                canvases::store(job, pass.region, texture, atlas, pages, &mut encoder);
                pages.note_drawn(&job.pixels, job.serial);
            }
        }
        Ok(encoder.finish())
    }
}

fn cheapest_shader(run: &Run, list: &DrawList, pages: &Pages) -> Shader {
    if run.shading.is_painted {
        Shader::Painted
    } else if list.clips[run.clip as usize].rotated_count > 0 || list.has_figures {
        Shader::Full
    } else if run.reads.is_some() || pages.has_borderless() {
        Shader::Rich
    } else {
        Shader::Plain
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    pass: &Pass,
) -> wgpu::RenderPass<'a> {
    let keeps_pixels = pass.canvas.as_ref().is_some_and(|job| job.keeps_pixels);
    let [r, g, b, a] = pass.clear.to_array().map(f64::from);
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: if keeps_pixels { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }) },
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    })
}
