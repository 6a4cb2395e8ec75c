//! Shows frames in a Wayland window that the GPU cannot draw on, by copying each from an offscreen picture.
//!
//! wgpu's OpenGL back end needs a pixel-buffer configuration, which Mesa offers with no window system but not always under
//! Wayland. So without this, a machine that has no Vulkan could not start there.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::Renderer;
use crate::base::error::Error;
use crate::draw::{DrawList, Pages};

type Window = Arc<dyn wgpu::DisplayAndWindowHandle>;

pub(super) struct CopiedSurface(softbuffer::Surface<Window, Window>);

impl CopiedSurface {
    /// Unless the window is not Wayland's.
    pub fn new(window: Window) -> Option<Self> {
        softbuffer::Surface::new(&softbuffer::Context::new(window.clone()).ok()?, window).ok().map(Self)
    }

    pub fn present(
        &mut self,
        renderer: &mut Renderer,
        list: &DrawList,
        pages: &mut Pages,
        before: impl FnOnce(),
    ) -> Result<bool, Error> {
        let [Some(width), Some(height)] = list.size.to_array().map(NonZeroU32::new) else { return Ok(false) };
        let rgba = renderer.capture(list, pages)?;
        self.0.resize(width, height).map_err(Error::graphics)?;
        let mut buffer = self.0.buffer_mut().map_err(Error::graphics)?;
        for (pixel, &[red, green, blue, _]) in buffer.iter_mut().zip(rgba.as_chunks().0) {
            // The first byte should be unused, but Weston's software renderer carries it over as alpha.
            *pixel = u32::from_be_bytes([255, red, green, blue]);
        }
        before();
        buffer.present().map_err(Error::graphics).map(|()| true)
    }
}
