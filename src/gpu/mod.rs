//! Draw lists to pixels. This is the only module that names wgpu.

mod atlas;
mod canvases;
#[cfg(all(target_os = "linux", feature = "wayland-gl"))]
mod copied;
mod device;
mod offscreen;
mod passes;
mod pipelines;
mod records;
mod surface;
mod swapchain;
mod targets;
mod uniforms;
mod upload;

use glam::UVec2;

use crate::base::error::Error;
use crate::draw::{DrawList, Pages};
use atlas::AtlasTexture;
use canvases::Readback;
use device::Gpu;
#[cfg(feature = "internals")]
pub(crate) use offscreen::Recorded;
use pipelines::Pipelines;
use records::RecordTexture;
pub(crate) use surface::Surface;
use targets::TargetPool;
use uniforms::Uniforms;
use upload::Instances;

/// Of every picture but a window's and a light map. It is plain Unorm, so that blending is in gamma space.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgb10a2Unorm;

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    atlas: Option<AtlasTexture>,
    records: RecordTexture,
    readback: Readback,
    targets: TargetPool,
    uniforms: Uniforms,
    instances: Instances,
    /// Stands for the screen, when there is no window.
    offscreen: Option<wgpu::Texture>,
}

impl Renderer {
    /// A renderer with no window.
    pub fn offscreen() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(Gpu::new(&instance, None, |_| Ok(()))).map(Self::new)
    }

    fn new(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu.device);
        Self {
            atlas: None,
            records: RecordTexture::new(1, &gpu),
            readback: Readback::default(),
            targets: TargetPool::new(&gpu, &pipelines),
            uniforms: Uniforms::new(4, &gpu, &pipelines),
            instances: Instances::new(&gpu),
            offscreen: None,
            pipelines,
            gpu,
        }
    }

    /// Whether the device has gone, as when a driver is updated. If so, nothing here is of any more use. A new
    /// renderer is sent every image again.
    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    #[cfg(feature = "internals")]
    pub fn destroy_device(&self) {
        self.gpu.device.destroy();
    }

    pub fn is_software(&self) -> bool {
        device::is_software(&self.gpu.adapter)
    }

    #[cfg(target_arch = "wasm32")]
    pub fn is_opengl(&self) -> bool {
        self.gpu.adapter.get_info().backend == wgpu::Backend::Gl
    }

    /// The adapter's name and back end.
    pub fn describe(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Call before a list is made for this renderer: it may lend the list a sink. Returns whether this renderer could
    /// draw the list again as it is.
    ///
    /// Drop the list's sink before any other call: wgpu panics if it finds the device lost while one is open.
    pub fn prepare(&mut self, list: &mut DrawList, pages: &mut Pages) -> bool {
        if self.atlas.is_none() {
            pages.resend_all();
        }
        let fits = std::mem::replace(&mut list.max_side, self.gpu.max_side()) <= self.gpu.max_side();
        self.instances.map_staging(list) && fits
    }

    fn submit(&mut self, commands: Option<wgpu::CommandBuffer>) -> Result<(), Error> {
        let is_drawn = commands.is_some();
        self.gpu.queue.submit(commands);
        self.instances.recall(is_drawn);
        self.gpu.check()
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

fn texture(label: &'static str, size: UVec2, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
