//! Plays the mix through the system's default device, and finds another whenever that is lost or changed.
//!
//! kira's own back end gives up on a device that fails, or that is missing at the start, and takes only `f32`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample};
use kira::backend::cpal::cpal;
use kira::backend::{Backend, Renderer};

use super::sink::Sink;

/// Until a device says otherwise.
const USUAL_RATE: u32 = 48_000;
const BLOCK_FRAMES: usize = 512;

/// What the game's thread, the device's and the one that watches it all share.
#[derive(Default)]
struct Shared {
    renderer: Mutex<Option<Renderer>>,
    is_connected: AtomicBool,
    /// Why the last try at a device failed.
    failure: Mutex<Option<String>>,
    /// Whether the device has asked for sound since the last look, and whether it has reported a fault.
    has_played: AtomicBool,
    has_failed: AtomicBool,
    #[cfg(not(target_arch = "wasm32"))]
    watcher: std::sync::OnceLock<std::thread::Thread>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Speakers {
    shared: Arc<Shared>,
    #[cfg(target_arch = "wasm32")]
    connection: Option<Connection>,
}

impl Backend for Speakers {
    type Settings = ();
    type Error = std::convert::Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        let speakers = Self {
            shared: Arc::default(),
            #[cfg(target_arch = "wasm32")]
            connection: None,
        };
        Ok((speakers, USUAL_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        *lock(&self.shared.renderer) = Some(renderer);
        #[cfg(not(target_arch = "wasm32"))]
        watching::start(&self.shared);
        Ok(())
    }
}

impl Sink for Speakers {
    fn is_connected(&self) -> bool {
        self.shared.is_connected.load(Ordering::Relaxed)
    }

    fn failure(&self) -> Option<String> {
        lock(&self.shared.failure).clone()
    }

    fn mix_unheard(&mut self) {
        if let Some(renderer) = &mut *lock(&self.shared.renderer) {
            renderer.on_start_processing();
            renderer.process(&mut [0.0; 2 * BLOCK_FRAMES], 2);
        }
    }

    #[cfg(target_arch = "wasm32")]
    fn note_gesture(&mut self) {
        match &self.connection {
            Some(connection) => _ = connection.stream.play(),
            None => self.connection = Connection::open(&self.shared),
        }
    }
}

struct Connection {
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "it plays until it is dropped"))]
    stream: cpal::Stream,
    #[cfg(not(target_arch = "wasm32"))]
    device: Option<cpal::DeviceId>,
}

impl Connection {
    fn open(shared: &Arc<Shared>) -> Option<Self> {
        // ALSA would print several lines on each try.
        #[cfg(target_os = "linux")]
        let _ = alsa_lib::Output::local_error_handler();
        shared.has_failed.store(false, Ordering::Relaxed);
        let opened = Self::open_default(shared);
        *lock(&shared.failure) = opened.as_ref().err().map(ToString::to_string);
        shared.is_connected.store(opened.is_ok(), Ordering::Relaxed);
        opened.ok()
    }

    fn open_default(shared: &Arc<Shared>) -> Result<Self, cpal::Error> {
        let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
        let config = device.default_output_config()?;
        let open = match config.sample_format() {
            SampleFormat::F32 => open_stream::<f32>,
            SampleFormat::F64 => open_stream::<f64>,
            SampleFormat::I8 => open_stream::<i8>,
            SampleFormat::I16 => open_stream::<i16>,
            SampleFormat::I24 => open_stream::<cpal::I24>,
            SampleFormat::I32 => open_stream::<i32>,
            SampleFormat::U8 => open_stream::<u8>,
            SampleFormat::U16 => open_stream::<u16>,
            SampleFormat::U24 => open_stream::<cpal::U24>,
            SampleFormat::U32 => open_stream::<u32>,
            _ => return Err(ErrorKind::UnsupportedConfig.into()),
        };
        lock(&shared.renderer).iter_mut().for_each(|renderer| renderer.on_change_sample_rate(config.sample_rate()));
        let stream = open(&device, config.config(), shared)?;
        stream.play()?;
        Ok(Self {
            stream,
            #[cfg(not(target_arch = "wasm32"))]
            device: device.id().ok(),
        })
    }
}

fn open_stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    shared: &Arc<Shared>,
) -> Result<cpal::Stream, cpal::Error> {
    let (playing, failing, channels) = (shared.clone(), shared.clone(), config.channels.max(1));
    let mut mixed = vec![0.0; BLOCK_FRAMES * usize::from(channels)];
    let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
        playing.has_played.store(true, Ordering::Relaxed);
        // No other thread takes this while there is a device.
        let Some(renderer) = &mut *lock(&playing.renderer) else { return };
        renderer.on_start_processing();
        for block in samples.chunks_mut(mixed.len()) {
            renderer.process(&mut mixed[..block.len()], channels);
            // A whole 1 does not fit in 24 bits.
            block.iter_mut().zip(&mixed).for_each(|(sample, level)| *sample = T::from_sample(level.min(0.999_999)));
        }
    };
    let fail = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            failing.has_failed.store(true, Ordering::Relaxed);
            #[cfg(not(target_arch = "wasm32"))]
            failing.watcher.get().into_iter().for_each(std::thread::Thread::unpark);
        }
    };
    device.build_output_stream(config, fill, fail, None)
}

/// A thread that owns the connection. It goes on while the game has no frames, and a slow device holds no frame up.
#[cfg(not(target_arch = "wasm32"))]
mod watching {
    use std::sync::atomic::Ordering;
    use std::sync::{Arc, Weak};
    use std::time::{Duration, Instant};

    use super::cpal::traits::{DeviceTrait, HostTrait};
    use super::{Connection, Shared, Speakers, cpal};

    const LOOK_EVERY: Duration = Duration::from_millis(500);
    /// A device that has asked for nothing in so long has gone without a word. One over Bluetooth may take seconds to wake.
    const LONGEST_SILENCE: Duration = Duration::from_secs(5);

    /// The first try is made at once, so that what a game plays as it is set up is heard.
    pub fn start(shared: &Arc<Shared>) {
        let (connection, weak) = (Connection::open(shared), Arc::downgrade(shared));
        match std::thread::Builder::new().name("multiplane speakers".into()).spawn(move || watch(connection, &weak)) {
            Ok(watcher) => _ = shared.watcher.set(watcher.thread().clone()),
            Err(error) => {
                shared.is_connected.store(false, Ordering::Relaxed);
                *super::lock(&shared.failure) = Some(error.to_string());
            }
        }
    }

    fn watch(mut connection: Option<Connection>, shared: &Weak<Shared>) {
        let mut last_played = Instant::now();
        loop {
            std::thread::park_timeout(LOOK_EVERY);
            let Some(shared) = shared.upgrade().filter(|shared| super::lock(&shared.renderer).is_some()) else {
                return;
            };
            if connection.is_none() || shared.has_played.swap(false, Ordering::Relaxed) {
                last_played = Instant::now();
            }
            let has_failed = shared.has_failed.load(Ordering::Relaxed) || last_played.elapsed() > LONGEST_SILENCE;
            if connection.take_if(|open| has_failed || !is_default(open)).is_some() {
                shared.is_connected.store(false, Ordering::Relaxed);
                // A device that fails as soon as it is opened must not keep this thread busy.
                std::thread::sleep(LOOK_EVERY / 5);
                last_played = Instant::now();
            }
            connection = connection.or_else(|| Connection::open(&shared));
        }
    }

    fn is_default(connection: &Connection) -> bool {
        let default = || cpal::default_host().default_output_device().and_then(|device| device.id().ok());
        // Apple's systems move a stream to the new default themselves, and asking them makes it crackle.
        cfg!(target_vendor = "apple") || default() == connection.device
    }

    impl Drop for Speakers {
        fn drop(&mut self) {
            *super::lock(&self.shared.renderer) = None;
            self.shared.watcher.get().into_iter().for_each(std::thread::Thread::unpark);
        }
    }
}
