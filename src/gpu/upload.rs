//! Gets a draw list's instances to the GPU.

use bytemuck::cast_slice;
use wgpu::util::StagingBelt;

use super::Gpu;
use crate::base::error::Error;
use crate::draw::{DrawList, Instance, MOST_QUADS};

pub(super) const STRIDE: u64 = size_of::<Instance>() as u64;
/// A shorter list stays in the cache, where one more copy costs little.
const WORTH_MAPPING: u32 = 4096;

/// A part of one of the belt's buffers.
struct Staging {
    buffer: wgpu::Buffer,
    range: std::ops::Range<u64>,
}

impl Staging {
    fn open(&self) -> Result<wgpu::BufferViewMut, Error> {
        self.buffer.get_mapped_range_mut(self.range.clone()).map_err(Error::graphics)
    }
}

pub(super) struct Instances {
    pub buffer: wgpu::Buffer,
    belt: StagingBelt,
    /// What the list's sink writes to.
    mapped: Option<Staging>,
    /// The frame of the list whose instances were last staged, and of that whose instances the GPU has.
    staged: u64,
    uploaded: u64,
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_room(gpu, 1024 * STRIDE)
    }

    fn with_room(gpu: &Gpu, bytes: u64) -> Self {
        let buffer = gpu.buffer("instances", bytes, wgpu::BufferUsages::VERTEX);
        Self { buffer, belt: StagingBelt::new(gpu.device.clone(), bytes), mapped: None, staged: 0, uploaded: 0 }
    }

    /// If the last list was long, maps staging memory for as many instances, and lends the list a sink that writes to it.
    ///
    /// Returns whether the last list could be drawn again. It cannot if it sent instances to memory that has gone.
    pub fn map_staging(&mut self, list: &mut DrawList) -> bool {
        let is_complete = list.instances.sent == 0 || self.mapped.is_some() || self.uploaded == list.frame;
        let room = u64::from(list.instances.len().min(MOST_QUADS as u32)) * STRIDE;
        // In a browser, mapped memory is a copy anyway.
        if self.mapped.is_none()
            && list.instances.len() >= WORTH_MAPPING
            && room <= self.buffer.size()
            && !cfg!(target_arch = "wasm32")
        {
            self.mapped = self.allocate(room);
        }
        if let Some(mut view) = self.mapped.as_ref().and_then(|staging| staging.open().ok()) {
            list.instances.sink = Some(Box::new(move |at, instances| {
                let (from, bytes) = (at as usize * STRIDE as usize, cast_slice::<_, u8>(instances));
                let fits = from + bytes.len() <= view.len();
                if fits {
                    view.slice(from..from + bytes.len()).copy_from_slice(bytes);
                }
                fits
            }));
        }
        is_complete
    }

    /// The belt's own `write_buffer` panics if the device is lost or out of memory.
    fn allocate(&mut self, bytes: u64) -> Option<Staging> {
        let slice = self.belt.allocate(wgpu::BufferSize::new(bytes)?, wgpu::BufferSize::MIN);
        Some(Staging { buffer: slice.buffer().clone(), range: slice.offset()..slice.offset() + bytes })
    }

    pub fn stage(&mut self, gpu: &Gpu, list: &DrawList, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        if self.uploaded != list.frame {
            let (mapped, [sent, all]) = (
                self.mapped.take(),
                [list.instances.sent, list.instances.len()].map(|count| u64::from(count) * STRIDE),
            );
            if all > self.buffer.size() {
                self.belt.finish();
                *self = Self::with_room(gpu, all.next_power_of_two().min(gpu.device.limits().max_buffer_size));
            }
            if let Some(staging) = mapped.filter(|_| sent > 0) {
                encoder.copy_buffer_to_buffer(&staging.buffer, staging.range.start, &self.buffer, 0, sent);
            }
            if let Some(staging) = self.allocate(all - sent) {
                staging.open()?.copy_from_slice(cast_slice(&list.instances.kept));
                encoder.copy_buffer_to_buffer(&staging.buffer, staging.range.start, &self.buffer, sent, all - sent);
            }
            self.belt.finish();
        }
        self.staged = list.frame;
        Ok(())
    }

    /// Call once what was staged has been submitted, or dropped.
    pub fn recall(&mut self, is_drawn: bool) {
        if is_drawn {
            self.uploaded = self.staged;
        }
        self.belt.recall();
    }
}
