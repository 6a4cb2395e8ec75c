//! Drawing to a window.

use std::fmt::Debug;
use std::sync::Arc;

use glam::UVec2;

use super::Renderer;
use super::swapchain::Swapchain;
use crate::base::error::Error;
use crate::draw::{DrawList, Pages};

pub(crate) struct Surface(Kind);

enum Kind {
    Swapchain(Swapchain),
    #[cfg(all(target_os = "linux", feature = "wayland-gl"))]
    Copied(super::copied::CopiedSurface),
}

impl Surface {
    fn swapchain(&mut self) -> Option<&mut Swapchain> {
        match &mut self.0 {
            Kind::Swapchain(swapchain) => Some(swapchain),
            #[cfg(all(target_os = "linux", feature = "wayland-gl"))]
            Kind::Copied(_) => None,
        }
    }

    pub fn set_vsync(&mut self, has_vsync: bool) {
        self.swapchain().into_iter().for_each(|swapchain| swapchain.set_vsync(has_vsync));
    }

    #[cfg(feature = "internals")]
    pub fn lose(&mut self) {
        self.swapchain().into_iter().for_each(|swapchain| swapchain.is_lost = true);
    }
}

impl Renderer {
    /// A renderer that can draw to a window.
    pub async fn for_window(
        display: impl wgpu::rwh::HasDisplayHandle + Debug + Send + Sync + 'static,
        window: Arc<impl wgpu::DisplayAndWindowHandle + 'static>,
    ) -> Result<(Self, Surface), Error> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
        let opened = Swapchain::open(descriptor, window.clone()).await;
        #[cfg(all(target_os = "linux", feature = "wayland-gl"))]
        if opened.is_err()
            && let Some(copied) = super::copied::CopiedSurface::new(window)
        {
            return Ok((Self::offscreen()?, Surface(Kind::Copied(copied))));
        }
        opened.map(|(gpu, swapchain)| (Self::new(gpu), Surface(Kind::Swapchain(swapchain))))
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
        match &mut surface.0 {
            Kind::Swapchain(swapchain) => swapchain.present(self, list, pages, before),
            #[cfg(all(target_os = "linux", feature = "wayland-gl"))]
            Kind::Copied(copied) => copied.present(self, list, pages, before),
        }
    }
}
