//! Records the passes of a draw list.

use super::pipelines::{PipelineKey, Shader};
use super::upload::STRIDE;
use super::{AtlasTexture, Renderer};
use crate::base::error::Error;
use crate::draw::{DrawList, Pages, Pass, Run, Target};

impl Renderer {
    /// Uploads what the frame needs, and records it. Follow it with [`submit`](Self::submit).
    pub(super) fn record(
        &mut self,
        list: &DrawList,
        pages: &mut Pages,
        screen: &wgpu::Texture,
    ) -> Result<wgpu::CommandBuffer, Error> {
        let atlas = AtlasTexture::update(&mut self.atlas, pages, &self.gpu, &self.pipelines).bindings.clone();
        self.targets.serve(list, &self.gpu, &self.pipelines);
        let texture_size = |pass: &Pass| match pass.target {
            Target::Screen => list.size,
            Target::Offscreen(id) => self.targets.get(Some(id)).size,
        };
        self.uniforms.update(list, texture_size, &self.gpu, &self.pipelines);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.instances.stage(&self.gpu, list, &mut encoder)?;

        for (place, pass) in list.passes.iter().enumerate() {
            let (view, format) = match pass.target {
                Target::Screen => (screen.create_view(&Default::default()), screen.format()),
                Target::Offscreen(id) => (self.targets.get(Some(id)).view.clone(), super::FORMAT),
            };
            let mut commands = begin_pass(&mut encoder, &view, pass);
            commands.set_bind_group(0, &atlas, &[]);
            for run in list.runs[pass.runs.clone()].iter().filter(|run| !run.instances.is_empty()) {
                let shader = cheapest_shader(run, list, pages);
                commands.set_pipeline(self.pipelines.get(PipelineKey { format, blend: run.blend, shader }));
                commands.set_bind_group(1, &self.uniforms.bindings, &self.uniforms.offsets(place, run.clip));
                if shader != Shader::Plain {
                    commands.set_bind_group(2, &self.targets.get(run.reads).bindings, &[]);
                }
                let scissor = pass.region.intersection(list.clips[run.clip as usize].region);
                let corner = (scissor.corner - pass.region.corner).as_uvec2();
                commands.set_scissor_rect(corner.x, corner.y, scissor.size.x, scissor.size.y);
                // WebGL2 has no base instance, so the buffer is offset instead.
                commands.set_vertex_buffer(0, self.instances.buffer.slice(u64::from(run.instances.start) * STRIDE..));
                commands.draw(0..4, 0..run.instances.len() as u32);
            }
        }
        Ok(encoder.finish())
    }
}

fn cheapest_shader(run: &Run, list: &DrawList, pages: &Pages) -> Shader {
    if list.clips[run.clip as usize].rotated_count > 0 {
        Shader::RichClipped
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
    let [r, g, b, a] = pass.clear.to_array().map(f64::from);
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    })
}
