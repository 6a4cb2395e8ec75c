//! Where the mix goes.

use kira::backend::{Backend, Renderer};
use kira::effect::volume_control::{VolumeControlBuilder, VolumeControlHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings};

use super::limiter::Limiter;

/// With those that are out of range, and those that are making way.
const SOUNDS_A_BUS: usize = 1024;

const BUFFER_RATE: u32 = 48_000;

/// Mixes only when it is asked to.
pub(super) struct Buffer(Option<Renderer>);

impl Backend for Buffer {
    type Settings = ();
    type Error = std::convert::Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self(None), BUFFER_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer);
        Ok(())
    }
}

#[cfg(any(
    feature = "alsa",
    not(any(target_os = "linux", target_os = "dragonfly", target_os = "freebsd", target_os = "netbsd"))
))]
pub(super) fn speakers() -> Result<Box<dyn Output>, String> {
    Ok(Box::new(Mixer::<kira::DefaultBackend>::new().map_err(|error| error.to_string())?))
}

#[cfg(not(any(
    feature = "alsa",
    not(any(target_os = "linux", target_os = "dragonfly", target_os = "freebsd", target_os = "netbsd"))
)))]
pub(super) fn speakers() -> Result<Box<dyn Output>, String> {
    Err("on Linux, sound needs multiplane's feature `alsa`".into())
}

pub(super) fn buffer() -> Box<dyn Output> {
    let Ok(mixer) = Mixer::<Buffer>::new();
    Box::new(mixer)
}

struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    /// It comes before the limiter, where the main track's own volume would come after.
    volume: VolumeControlHandle,
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    fn new() -> Result<Self, B::Error> {
        let mut settings = AudioManagerSettings::<B>::default();
        let volume = settings.main_track_builder.add_effect(VolumeControlBuilder::default());
        settings.main_track_builder.add_built_effect(Box::new(Limiter::new()));
        Ok(Self { manager: AudioManager::new(settings)?, volume })
    }
}

/// A mixer, whatever its back end.
pub(super) trait Output {
    fn add_bus(&mut self, volume: kira::Decibels) -> Option<TrackHandle>;

    fn set_volume(&mut self, volume: kira::Decibels, tween: kira::Tween);

    /// Nothing, if it plays by itself.
    fn mix(&mut self, seconds: f32) -> Vec<[f32; 2]>;
}

impl<B: Backend + 'static> Output for Mixer<B> {
    fn add_bus(&mut self, volume: kira::Decibels) -> Option<TrackHandle> {
        self.manager.add_sub_track(TrackBuilder::new().volume(volume).sound_capacity(SOUNDS_A_BUS)).ok()
    }

    fn set_volume(&mut self, volume: kira::Decibels, tween: kira::Tween) {
        self.volume.set_volume(volume, tween);
    }

    fn mix(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let Some(Buffer(Some(renderer))) = (self.manager.backend_mut() as &mut dyn std::any::Any).downcast_mut() else {
            return Vec::new();
        };
        let mut frames = vec![[0.0; 2]; (seconds.min(3600.0) * BUFFER_RATE as f32).round() as usize];
        for block in frames.chunks_mut(512) {
            renderer.on_start_processing();
            renderer.process(block.as_flattened_mut(), 2);
        }
        frames
    }
}
