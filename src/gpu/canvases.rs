//! Moves the pixels of canvases: between the atlas and the target that they are drawn on, and back to the CPU.

use std::rc::{Rc, Weak};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant;

use glam::UVec2;
#[cfg(target_arch = "wasm32")]
use web_time::Instant;

use super::{AtlasTexture, Gpu, extent};
use crate::draw::{CanvasJob, DrawList, Pages, Pixels, Region};

/// The least time from one copy to the next, since a copy may make the CPU wait for the GPU.
const BETWEEN_COPIES: Duration = Duration::from_secs(1);

/// The part of a piece of a canvas that is in a pass's region: where it is on the target and on the page, and its size.
fn overlap((piece, on_page): (Region, UVec2), region: Region) -> Option<[UVec2; 3]> {
    let shared = piece.intersection(region);
    let from = |other: Region| (shared.corner - other.corner).as_uvec2();
    (!shared.is_empty()).then(|| [from(region), on_page + from(piece), shared.size])
}

fn at(texture: &wgpu::Texture, UVec2 { x, y }: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() }
}

/// Copies a region of a canvas out of the atlas.
pub(super) fn load(
    job: &CanvasJob,
    region: Region,
    target: &wgpu::Texture,
    atlas: &AtlasTexture,
    pages: &Pages,
    encoder: &mut wgpu::CommandEncoder,
) {
    for patch in pages.patches_of(&job.pixels) {
        if let Some([on_target, on_page, size]) = overlap(patch.inside(), region) {
            encoder.copy_texture_to_texture(atlas.at(on_page, patch.page), at(target, on_target), extent(size));
        }
    }
}

/// Copies it back, and into the borders of its patches.
pub(super) fn store(
    job: &CanvasJob,
    region: Region,
    target: &wgpu::Texture,
    atlas: &AtlasTexture,
    pages: &Pages,
    encoder: &mut wgpu::CommandEncoder,
) {
    for patch in pages.patches_of(&job.pixels) {
        for [on_target, on_page, size] in
            patch.with_border(job.pixels.size()).filter_map(|piece| overlap(piece, region))
        {
            encoder.copy_texture_to_texture(at(target, on_target), atlas.at(on_page, patch.page), extent(size));
        }
    }
}

/// Brings back a copy of one canvas at a time, so that it can let go of its stamps and outlive the device.
#[derive(Default)]
pub(super) struct Readback {
    under_way: Option<Transfer>,
    last_started: Option<Instant>,
}

struct Transfer {
    canvas: Weak<Pixels>,
    serial: u64,
    buffer: wgpu::Buffer,
    /// Set once the buffer has been mapped, or has failed to be.
    is_done: Arc<OnceLock<()>>,
}

fn row_bytes(canvas: &Pixels) -> u32 {
    (4 * canvas.size().x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    /// Call when the atlas has all that its pages say, before a list is recorded.
    pub fn step(&mut self, list: &DrawList, pages: &Pages, atlas: &AtlasTexture, gpu: &Gpu) {
        if let Some(copy) = self.under_way.take_if(|copy| copy.is_done.get().is_some()) {
            copy.finish();
        }
        if self.under_way.is_some()
            || pages.canvases().next().is_none()
            || self.last_started.is_some_and(|last| last.elapsed() < BETWEEN_COPIES)
        {
            return;
        }
        let is_redrawn = |canvas: &Rc<Pixels>| {
            list.passes.iter().filter_map(|pass| pass.canvas.as_ref()).any(|job| Rc::ptr_eq(&job.pixels, canvas))
        };
        // One that a view draws on every frame needs no copy, unless it has stamps to let go of.
        let wanting = pages.canvases().filter_map(|(canvas, drawn)| {
            let (copied, latest) = canvas.canvas.as_ref().map(|state| (state.copied.get(), state.latest.get()))?;
            (drawn > copied && (latest > copied || !is_redrawn(&canvas))).then_some((copied, drawn, canvas))
        });
        if let Some((_, serial, canvas)) = wanting.min_by_key(|&(copied, ..)| copied) {
            self.under_way = Some(Transfer::start(&canvas, serial, pages, atlas, gpu));
            self.last_started = Some(Instant::now());
        }
    }
}

impl Transfer {
    fn start(canvas: &Rc<Pixels>, serial: u64, pages: &Pages, atlas: &AtlasTexture, gpu: &Gpu) -> Self {
        let row = row_bytes(canvas);
        let buffer = gpu.buffer("canvas", u64::from(row * canvas.size().y), wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for patch in pages.patches_of(canvas) {
            let offset = u64::from(patch.source.y * row + 4 * patch.source.x);
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row), rows_per_image: None };
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(atlas.at(patch.inside().1, patch.page), to, extent(patch.size));
        }
        gpu.queue.submit([encoder.finish()]);
        let is_done = Arc::new(OnceLock::new());
        let signal = is_done.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Self { canvas: Rc::downgrade(canvas), serial, buffer, is_done }
    }

    fn finish(self) -> Option<()> {
        let (canvas, mapped) = (self.canvas.upgrade()?, self.buffer.get_mapped_range(..).ok()?);
        let size = canvas.size();
        let mut bytes = Vec::with_capacity(4 * size.element_product() as usize);
        mapped.chunks(row_bytes(&canvas) as usize).for_each(|row| bytes.extend_from_slice(&row[..4 * size.x as usize]));
        canvas.canvas.as_ref()?.accept_copy(image::RgbaImage::from_raw(size.x, size.y, bytes)?, self.serial);
        Some(())
    }
}
