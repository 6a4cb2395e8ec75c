//! The texture that holds a draw list's records. WebGL2 has no storage buffers.

use bytemuck::cast_slice;
use glam::UVec2;

use super::{Gpu, extent, texture};
use crate::draw::{DrawList, RECORDS_A_ROW, Record};

pub(super) struct RecordTexture {
    pub texture: wgpu::Texture,
    /// The frame of the list whose records it has.
    frame: u64,
}

impl RecordTexture {
    pub fn new(rows: u32, gpu: &Gpu) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let plain = texture("records", UVec2::new(RECORDS_A_ROW as u32, rows), usage);
        let descriptor = wgpu::TextureDescriptor { format: wgpu::TextureFormat::Rgba32Uint, ..plain };
        Self { texture: gpu.device.create_texture(&descriptor), frame: 0 }
    }

    pub fn update(&mut self, list: &DrawList, gpu: &Gpu) {
        let records = list.records.all();
        let rows = records.len().div_ceil(RECORDS_A_ROW) as u32;
        if rows > self.texture.height() {
            *self = Self::new(rows.next_power_of_two(), gpu);
        }
        if std::mem::replace(&mut self.frame, list.frame) != list.frame {
            let whole_rows = records.len() / RECORDS_A_ROW;
            let (first, rest) = records.split_at(whole_rows * RECORDS_A_ROW);
            self.write(first, 0, gpu);
            self.write(rest, whole_rows as u32, gpu);
        }
    }

    /// Whole rows, or the start of one.
    fn write(&self, records: &[Record], row: u32, gpu: &Gpu) {
        if records.is_empty() {
            return;
        }
        let width = records.len().min(RECORDS_A_ROW);
        let place = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: row, z: 0 },
            ..self.texture.as_image_copy()
        };
        let bytes_per_row = Some((width * size_of::<Record>()) as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        gpu.queue.write_texture(
            place,
            cast_slice(records),
            layout,
            extent(UVec2::new(width as u32, (records.len() / width) as u32)),
        );
    }
}
