//! Drawing to a window.

use std::fmt::Debug;
use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture as Acquired;

use super::{Gpu, Renderer};
use crate::base::error::Error;
use crate::draw::DrawList;
use crate::draw::Pages;

pub(crate) struct Surface {
    instance: wgpu::Instance,
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    /// The size that it is configured for, if it is.
    size: Option<UVec2>,
}

impl Renderer {
    /// A renderer that can draw to a window.
    pub async fn for_window(
        display: impl wgpu::rwh::HasDisplayHandle + Debug + Send + Sync + 'static,
        window: Arc<impl wgpu::DisplayAndWindowHandle + 'static>,
    ) -> Result<(Self, Surface), Error> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        // With no driver at all, this is the call that fails.
        let surface =
            instance.create_surface(window.clone()).map_err(|error| Error::NoAdapter { cause: error.to_string() })?;
        let gpu = Gpu::new(&instance, Some(&surface)).await?;
        // An sRGB format would blend in linear light, unlike the offscreen target and unlike art tools.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain =
            [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgb10a2Unorm];
        let format = plain.into_iter().find(|format| formats.contains(format));
        let format =
            format.ok_or_else(|| Error::graphics(format!("the window has no plain Unorm format, only {formats:?}")))?;
        Ok((Self::new(gpu), Surface { instance, window, surface, format, size: None }))
    }

    /// The size to draw a window at: its own, unless that is more than the GPU allows.
    pub fn drawable(&self, window: UVec2) -> UVec2 {
        window.min(UVec2::splat(self.gpu.max_side()))
    }

    /// Shows a frame, calling `before` just before it goes. Returns false if the window could not take one now.
    pub fn present(
        &mut self,
        surface: &mut Surface,
        list: &DrawList,
        pages: &mut Pages,
        before: impl FnOnce(),
    ) -> Result<bool, Error> {
        if surface.size.replace(list.size) != Some(list.size) {
            let configuration = wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: surface.format,
                color_space: Default::default(),
                width: list.size.x,
                height: list.size.y,
                present_mode: wgpu::PresentMode::Fifo,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::new(),
            };
            surface.surface.configure(&self.gpu.device, &configuration);
            self.gpu.check()?;
        }
        let acquired = surface.surface.get_current_texture();
        if matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated | Acquired::Lost) {
            surface.size = None;
        }
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => {
                let commands = self.record(list, pages, &frame.texture)?;
                self.submit(Some(commands))?;
                before();
                self.gpu.queue.present(frame);
                return Ok(true);
            }
            Acquired::Lost => {
                surface.surface = surface.instance.create_surface(surface.window.clone()).map_err(Error::graphics)?
            }
            Acquired::Outdated | Acquired::Timeout | Acquired::Occluded | Acquired::Validation => {}
        }
        self.gpu.check().map(|()| false)
    }
}
