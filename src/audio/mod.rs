//! The mixer. This is the only module that names kira.

mod output;
mod sound;

use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::TrackHandle;
use kira::{Decibels, Easing, Tween};
use output::Output;
pub use sound::Sound;

use crate::base::report::report;

/// The handle of a sound that was played. It stays safe to use after the sound has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SoundId(u64);

/// A group of sounds that share a volume. A game may have its own: `const VOICES: Bus = Bus::new("voices");`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bus(&'static str);

impl Bus {
    /// The bus that all others go through.
    pub const MASTER: Self = Self("master");
    /// The bus of [`Audio::play_music`].
    pub const MUSIC: Self = Self("music");
    /// The bus that sounds are on at first.
    pub const EFFECTS: Self = Self("effects");

    /// The bus of a name.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }
}

/// Plays sounds and music. With no device it does nothing, and the game runs all the same.
///
/// ```no_run
/// # use multiplane::{Bus, prelude::*};
/// # fn set_up(cx: &mut Context) -> GameResult {
/// cx.audio.play(cx.assets.sound("sting.wav")?.pitch(1.2));
/// cx.audio.play_music(cx.assets.sound("theme.ogg")?, 1.0);
/// cx.audio.set_bus_volume(Bus::MUSIC, 0.5);
/// # Ok(()) }
/// ```
///
/// Nothing here tells how far a sound has got, since a game that asked would not replay alike. Each bus plays up to
/// 128 sounds at once, and drops any more.
pub struct Audio {
    output: Option<Box<dyn Output>>,
    /// Why there is no output. It is reported when a sound is first missed.
    open_error: Option<String>,
    buses: Vec<(Bus, f32, Option<TrackHandle>)>,
    playing: Vec<(SoundId, StaticSoundHandle)>,
    /// Kept so that it can start when an output is opened.
    music: Option<(SoundId, Sound)>,
    played: u64,
}

impl Audio {
    pub(crate) fn new() -> Self {
        Self { output: None, open_error: None, buses: Vec::new(), playing: Vec::new(), music: None, played: 0 }
    }

    /// Starts a sound.
    pub fn play(&mut self, sound: Sound) -> SoundId {
        self.played += 1;
        self.start(SoundId(self.played), &sound);
        SoundId(self.played)
    }

    /// Loops a sound as the music, fading from the last over some seconds. If it is the music already, it plays on.
    pub fn play_music(&mut self, music: Sound, fade: f32) -> SoundId {
        if let Some((id, _)) = self.music.as_ref().filter(|(_, old)| old.has_the_samples_of(&music)) {
            return *id;
        }
        self.stop_music(fade);
        let music = music.looping(true).fade_in(fade).bus(Bus::MUSIC);
        let id = self.play(music.clone());
        self.music.insert((id, music)).0
    }

    /// Fades the music out over some seconds.
    pub fn stop_music(&mut self, fade: f32) {
        if let Some((id, _)) = self.music.take() {
            self.stop(id, fade);
        }
    }

    /// Fades a sound out over some seconds.
    pub fn stop(&mut self, id: SoundId, seconds: f32) {
        self.music.take_if(|(music, _)| *music == id);
        self.adjust(id, |handle| handle.stop(fade(seconds, false)));
    }

    /// Changes the [volume](Sound#structfield.volume) of a sound that is playing.
    pub fn set_volume(&mut self, id: SoundId, volume: f32) {
        self.adjust(id, |handle| handle.set_volume(decibels(volume), Tween::default()));
    }

    /// Changes the [pitch](Sound#structfield.pitch) of a sound that is playing.
    pub fn set_pitch(&mut self, id: SoundId, pitch: f32) {
        self.adjust(id, |handle| handle.set_playback_rate(rate(pitch), Tween::default()));
    }

    /// Changes the [pan](Sound#structfield.pan) of a sound that is playing.
    pub fn set_pan(&mut self, id: SoundId, pan: f32) {
        self.adjust(id, |handle| handle.set_panning(panning(pan), Tween::default()));
    }

    /// What the samples of a bus are multiplied by. At first, 1.
    pub fn bus_volume(&self, bus: Bus) -> f32 {
        self.buses.iter().find(|(name, ..)| *name == bus).map_or(1.0, |&(_, volume, _)| volume)
    }

    /// Sets the volume of a bus, for what is playing too.
    pub fn set_bus_volume(&mut self, bus: Bus, volume: f32) {
        let at = self.bus(bus);
        self.buses[at].1 = volume;
        match (&mut self.buses[at].2, &mut self.output) {
            (_, Some(output)) if bus == Bus::MASTER => output.set_volume(decibels(volume), Tween::default()),
            (Some(track), _) => track.set_volume(decibels(volume), Tween::default()),
            _ => {}
        }
    }

    fn bus(&mut self, bus: Bus) -> usize {
        self.buses.iter().position(|(name, ..)| *name == bus).unwrap_or_else(|| {
            self.buses.push((bus, 1.0, None));
            self.buses.len() - 1
        })
    }

    fn adjust(&mut self, id: SoundId, change: impl FnOnce(&mut StaticSoundHandle)) {
        self.playing.iter_mut().find(|(other, _)| *other == id).map(|(_, handle)| change(handle)).unwrap_or_default()
    }

    fn start(&mut self, id: SoundId, sound: &Sound) {
        let at = self.bus(sound.bus);
        let (Some(output), (_, volume, track)) = (&mut self.output, &mut self.buses[at]) else {
            if let Some(open_error) = self.open_error.take() {
                report(format_args!("the game is silent: {open_error}"));
            }
            return;
        };
        if track.is_none() {
            *track = output.add_bus(decibels(if sound.bus == Bus::MASTER { 1.0 } else { *volume }));
        }
        self.playing.retain(|(_, handle)| handle.state() != PlaybackState::Stopped);
        self.playing.extend(track.as_mut().and_then(|track| track.play(sound.data()).ok()).map(|handle| (id, handle)));
    }

    fn open(&mut self, mut output: Box<dyn Output>) {
        output.set_volume(decibels(self.bus_volume(Bus::MASTER)), fade(0.0, true));
        self.output = Some(output);
        if let Some((id, music)) = self.music.clone() {
            self.start(id, &music);
        }
    }

    pub(crate) fn open_speakers(&mut self) {
        match output::speakers() {
            Ok(output) => self.open(output),
            Err(open_error) => self.open_error = Some(open_error),
        }
    }

    /// Holds every sound where it is while the system has the game suspended.
    pub(crate) fn set_suspended(&mut self, suspended: bool) {
        for track in self.buses.iter_mut().filter_map(|(.., track)| track.as_mut()) {
            if suspended { track.pause(Tween::default()) } else { track.resume(Tween::default()) }
        }
    }

    pub(crate) fn listen(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        if self.output.is_none() {
            self.open(output::buffer());
        }
        self.output.as_mut().map(|output| output.mix(seconds)).unwrap_or_default()
    }
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Audio").field("open", &self.output.is_some()).finish_non_exhaustive()
    }
}

// One NaN would silence the mix for good, so every value is made safe on its way in.

fn decibels(volume: f32) -> Decibels {
    if volume > 0.001 { Decibels(20.0 * volume.min(100.0).log10()) } else { Decibels::SILENCE }
}

fn rate(pitch: f32) -> f64 {
    if pitch.is_nan() { 1.0 } else { pitch.clamp(0.01, 100.0).into() }
}

fn panning(pan: f32) -> f32 {
    if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) }
}

/// Fades go by decibels, in which a straight line is inaudible for half its length. These curves keep the level up
/// through a cross-fade.
fn fade(seconds: f32, rising: bool) -> Tween {
    let duration = Duration::try_from_secs_f32(seconds.min(3600.0)).unwrap_or_default();
    Tween { duration, easing: if rising { Easing::OutPowi(4) } else { Easing::InPowi(4) }, ..Tween::default() }
}
