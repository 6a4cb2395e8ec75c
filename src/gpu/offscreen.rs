//! Drawing to a texture, and reading it back.

use super::{Renderer, extent, texture};
use crate::base::error::Error;
use crate::draw::DrawList;
use crate::draw::Pages;

/// A frame that is ready to submit.
pub(crate) struct Recorded(wgpu::CommandBuffer);

impl Renderer {
    fn offscreen_target(&mut self, list: &DrawList) -> Result<wgpu::Texture, Error> {
        let (size, most) = (list.size, self.gpu.max_side());
        if size.max_element() > most {
            return Err(Error::graphics(format!(
                "cannot draw {}x{} pixels: this GPU allows {most} a side",
                size.x, size.y
            )));
        }
        self.offscreen.take_if(|target| target.size() != extent(size));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Ok(self
            .offscreen
            .get_or_insert_with(|| self.gpu.device.create_texture(&texture("offscreen", size, usage)))
            .clone())
    }

    pub fn record_offscreen(&mut self, list: &DrawList, pages: &mut Pages) -> Result<Recorded, Error> {
        let target = self.offscreen_target(list)?;
        self.record(list, pages, &target).map(Recorded)
    }

    /// Draws a recorded frame, if there is one, and waits until the GPU is idle.
    #[cfg(feature = "internals")]
    pub fn complete(&mut self, frame: Option<Recorded>) -> Result<(), Error> {
        self.submit(frame.map(|frame| frame.0))?;
        self.gpu.wait()
    }

    /// Draws a frame, and returns its RGBA rows from the top.
    pub fn capture(&mut self, list: &DrawList, pages: &mut Pages) -> Result<Vec<u8>, Error> {
        if 4 * u64::from(list.size.x).next_multiple_of(64) * u64::from(list.size.y)
            > self.gpu.device.limits().max_buffer_size
        {
            return Err(Error::graphics(format!(
                "a picture of {}x{} pixels is too large to read back",
                list.size.x, list.size.y
            )));
        }
        let (frame, target) = (self.record_offscreen(list, pages)?, self.offscreen_target(list)?);
        self.submit(Some(frame.0))?;
        let row = 4 * list.size.x;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.gpu.buffer("capture", u64::from(padded) * u64::from(list.size.y), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded), rows_per_image: None };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            target.size(),
        );
        self.submit(Some(encoder.finish()))?;
        // A failure to map shows as an error from `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.gpu.wait()?;
        let mapped = buffer.get_mapped_range(..).map_err(Error::graphics)?;
        let mut rgba = Vec::with_capacity(row as usize * list.size.y as usize);
        mapped.chunks(padded as usize).for_each(|line| rgba.extend_from_slice(&line[..row as usize]));
        Ok(rgba)
    }
}
