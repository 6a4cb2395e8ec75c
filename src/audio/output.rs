//! Where the mix goes.

use kira::backend::{Backend, Renderer};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings};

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
    let manager = AudioManager::<kira::DefaultBackend>::new(AudioManagerSettings::default());
    Ok(Box::new(manager.map_err(|error| error.to_string())?))
}

#[cfg(not(any(
    feature = "alsa",
    not(any(target_os = "linux", target_os = "dragonfly", target_os = "freebsd", target_os = "netbsd"))
)))]
pub(super) fn speakers() -> Result<Box<dyn Output>, String> {
    Err("on Linux, sound needs multiplane's feature `alsa`".into())
}

pub(super) fn buffer() -> Box<dyn Output> {
    let Ok(manager) = AudioManager::<Buffer>::new(AudioManagerSettings::default());
    Box::new(manager)
}

/// A mixer, whatever its back end.
pub(super) trait Output {
    fn add_bus(&mut self, volume: kira::Decibels) -> Option<TrackHandle>;

    fn set_volume(&mut self, volume: kira::Decibels, tween: kira::Tween);

    /// Nothing, if it plays by itself.
    fn mix(&mut self, seconds: f32) -> Vec<[f32; 2]>;
}

impl<B: Backend + 'static> Output for AudioManager<B> {
    fn add_bus(&mut self, volume: kira::Decibels) -> Option<TrackHandle> {
        self.add_sub_track(TrackBuilder::new().volume(volume)).ok()
    }

    fn set_volume(&mut self, volume: kira::Decibels, tween: kira::Tween) {
        self.main_track().set_volume(volume, tween);
    }

    fn mix(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let Some(Buffer(Some(renderer))) = (self.backend_mut() as &mut dyn std::any::Any).downcast_mut() else {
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
