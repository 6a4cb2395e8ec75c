//! A window that the GPU draws on itself.

use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture as Acquired;

use super::{Gpu, Renderer};
use crate::base::error::Error;
use crate::draw::DrawList;
use crate::draw::Pages;

pub(super) struct Swapchain {
    instance: wgpu::Instance,
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    /// The size that it is configured for, if it is.
    size: Option<UVec2>,
    has_vsync: bool,
    /// Whether it must be made again before the next picture.
    pub is_lost: bool,
}

/// An sRGB format would blend in linear light, unlike the offscreen target and unlike art tools.
fn plain_format(surface: &wgpu::Surface, adapter: &wgpu::Adapter) -> Result<wgpu::TextureFormat, Error> {
    let formats = surface.get_capabilities(adapter).formats;
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgb10a2Unorm];
    let format = plain.into_iter().find(|format| formats.contains(format));
    format.ok_or_else(|| Error::graphics(format!("the window has no plain Unorm format, only {formats:?}")))
}

impl Swapchain {
    pub async fn open(
        descriptor: wgpu::InstanceDescriptor,
        window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    ) -> Result<(Gpu, Self), Error> {
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        // With no driver at all, this is the call that fails.
        let surface =
            instance.create_surface(window.clone()).map_err(|error| Error::NoAdapter { cause: error.to_string() })?;
        let gpu = Gpu::new(&instance, Some(&surface), |adapter| plain_format(&surface, adapter).map(drop)).await?;
        let format = plain_format(&surface, &gpu.adapter)?;
        Ok((gpu, Self { instance, window, surface, format, size: None, has_vsync: true, is_lost: false }))
    }

    pub fn set_vsync(&mut self, has_vsync: bool) {
        if std::mem::replace(&mut self.has_vsync, has_vsync) != has_vsync {
            self.size = None;
        }
    }

    pub fn present(
        &mut self,
        renderer: &mut Renderer,
        list: &DrawList,
        pages: &mut Pages,
        before: impl FnOnce(),
    ) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_lost) {
            // The new one is not configured until the old has let go of the window.
            self.surface = self.instance.create_surface(self.window.clone()).map_err(Error::graphics)?;
            self.size = None;
        }
        if self.size.replace(list.size) != Some(list.size) {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.format,
                color_space: Default::default(),
                width: list.size.x,
                height: list.size.y,
                present_mode: if self.has_vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync },
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::new(),
            };
            self.surface.configure(&renderer.gpu.device, &configuration);
            renderer.gpu.check()?;
        }
        let acquired = self.surface.get_current_texture();
        if matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated) {
            self.size = None;
        }
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => {
                let commands = renderer.record(list, pages, &frame.texture)?;
                renderer.submit(Some(commands))?;
                before();
                renderer.gpu.queue.present(frame);
                return Ok(true);
            }
            Acquired::Lost => self.is_lost = true,
            Acquired::Outdated | Acquired::Timeout | Acquired::Occluded | Acquired::Validation => {}
        }
        renderer.gpu.check().map(|()| false)
    }
}
