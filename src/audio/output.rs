//! Where the mix goes.

use kira::backend::Backend;
use kira::effect::volume_control::{VolumeControlBuilder, VolumeControlHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings};

use super::limiter::Limiter;
use super::sink::{Buffer, Sink};

/// With those that are out of range, and those that are making way.
const SOUNDS_A_BUS: usize = 1024;

#[cfg(any(
    feature = "alsa",
    not(any(target_os = "linux", target_os = "dragonfly", target_os = "freebsd", target_os = "netbsd"))
))]
pub(super) fn speakers() -> Result<Box<dyn Output>, String> {
    let Ok(mixer) = Mixer::<super::speakers::Speakers>::new();
    Ok(Box::new(mixer))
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

    fn sink(&mut self) -> &mut dyn Sink;
}

impl<B: Backend + Sink> Output for Mixer<B> {
    fn add_bus(&mut self, volume: kira::Decibels) -> Option<TrackHandle> {
        self.manager.add_sub_track(TrackBuilder::new().volume(volume).sound_capacity(SOUNDS_A_BUS)).ok()
    }

    fn set_volume(&mut self, volume: kira::Decibels, tween: kira::Tween) {
        self.volume.set_volume(volume, tween);
    }

    fn sink(&mut self) -> &mut dyn Sink {
        self.manager.backend_mut()
    }
}
