//! The device, and what goes wrong with it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::Error;

pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that wgpu has reported since the last check. Left to itself, it would panic.
    failure: Arc<Mutex<Option<String>>>,
    lost: Arc<AtomicBool>,
}

/// The one that wgpu would choose and then the others, but with every real GPU before any software renderer.
async fn adapters(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Vec<wgpu::Adapter>, Error> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        compatible_surface: surface,
        ..Default::default()
    };
    let chosen = instance.request_adapter(&options).await;
    let mut all = vec![chosen.map_err(|error| Error::NoAdapter { cause: error.to_string() })?];
    // A browser offers only one.
    if !cfg!(target_arch = "wasm32") {
        let (chosen, others) = (all[0].get_info(), instance.enumerate_adapters(wgpu::Backends::all()).await);
        let can_show = |adapter: &wgpu::Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
        all.extend(others.into_iter().filter(|other| other.get_info() != chosen && can_show(other)));
    }
    all.sort_by_key(is_software);
    Ok(all)
}

pub(super) fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

impl Gpu {
    /// On the first adapter that will do. `check` may turn one down.
    pub async fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        check: impl Fn(&wgpu::Adapter) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut first_error = None;
        for adapter in adapters(instance, surface).await? {
            let opened = match check(&adapter) {
                Ok(()) => Self::on(adapter).await,
                Err(error) => Err(error),
            };
            match opened {
                Ok(gpu) => return Ok(gpu),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or_else(|| Error::NoAdapter { cause: "none is left".into() }))
    }

    async fn on(adapter: wgpu::Adapter) -> Result<Self, Error> {
        // Everything keeps within WebGL2's limits, except that a window may be as large as the adapter allows.
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let request = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = request.await.map_err(Error::graphics)?;

        let failure = Arc::new(Mutex::new(None));
        let sink = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            sink.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        let lost = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&lost);
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Ok(Self { adapter, device, queue, failure, lost })
    }

    pub fn is_lost(&self) -> bool {
        // The callback comes only during a poll.
        _ = self.device.poll(wgpu::PollType::Poll);
        self.lost.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Error> {
        self.failure
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .map_or(Ok(()), |cause| Err(Error::graphics(cause)))
    }

    pub fn wait(&self) -> Result<(), Error> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(Error::graphics)?;
        self.check()
    }

    /// The longest side of a target.
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A buffer that can be copied into.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
