//! The mixer. This is the only module that names kira.

mod levels;
mod limiter;
mod output;
mod sink;
mod sound;
mod source;
#[cfg(any(
    feature = "alsa",
    not(any(target_os = "linux", target_os = "dragonfly", target_os = "freebsd", target_os = "netbsd"))
))]
mod speakers;
mod voice;

use kira::Tween;
use kira::track::TrackHandle;
use levels::decibels;
use output::Output;
pub use sound::Sound;
use voice::{Controls, Voice, VoiceHandle};

use crate::base::report::report;

/// How long a voice takes to make way for another of its sound.
const STEAL_SECONDS: f32 = 0.01;
const MOST_HEARD_ON_A_BUS: usize = 128;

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

/// Plays sounds and music. With no device the game runs all the same: loops and music wait for one to come, and other sounds
/// are dropped.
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
/// 128 sounds at once, and drops any more. Where the mix would clip, it is turned down.
pub struct Audio {
    output: Option<Box<dyn Output>>,
    /// Why there is no output.
    open_error: Option<String>,
    /// Whether the output had a device at the last look.
    is_connected: bool,
    /// Whether it has been reported that a sound was missed.
    has_reported: bool,
    buses: Vec<BusState>,
    /// In order of id.
    playing: Vec<Playing>,
    /// Kept so that it can start when an output is opened.
    music: Option<(SoundId, Sound)>,
    played: u64,
    /// A buffer: for some of `playing`, their samples, gain, place and cap.
    ranked: Vec<(usize, f32, usize, u32)>,
    is_suspended: bool,
    /// While it is, loops are held and other sounds are not started.
    is_silenced: bool,
}

struct BusState {
    bus: Bus,
    volume: f32,
    is_paused: bool,
    track: Option<TrackHandle>,
}

struct Playing {
    id: SoundId,
    /// With its volume, pitch and pan as they are now.
    sound: Sound,
    placement: Placement,
    stop: Option<f32>,
    /// Whether it is a loop on a node that nearer ones have left no voice for.
    is_outranked: bool,
    voice: VoiceHandle,
}

impl Playing {
    fn is_heard(&self) -> bool {
        self.placement.gain > 0.0 && !self.is_outranked && self.stop.is_none_or(|seconds| seconds > STEAL_SECONDS)
    }
}

/// Such a sound is never stopped to make way, since the listener may come to it.
fn is_ambient(sound: &Sound, placement: Placement) -> bool {
    sound.looping && placement.is_on_node
}

/// What the place of a sound's node does to it.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub gain: f32,
    pub pan: f32,
    pub is_held: bool,
    pub is_on_node: bool,
}

impl Placement {
    const NOWHERE: Self = Self { gain: 1.0, pan: 0.0, is_held: false, is_on_node: false };
    pub const HELD: Self = Self { gain: 0.0, pan: 0.0, is_held: true, is_on_node: true };
}

fn controls(sound: &Sound, placement: Placement, is_paused: bool, stop: Option<f32>) -> Controls {
    let (volume, pan) = (sound.volume * placement.gain, sound.pan + placement.pan);
    Controls { volume, pitch: sound.pitch, pan, is_paused: is_paused || placement.is_held, stop }
}

/// The sounds that must stop for a new one, unless there is no room for it.
fn make_way(playing: &[Playing], sound: &Sound, placement: Placement) -> Option<Vec<SoundId>> {
    let mut twins = Vec::new();
    if let Some(most) = sound.max_voices.filter(|_| !is_ambient(sound, placement)) {
        let is_twin =
            |other: &&Playing| other.sound.has_the_samples_of(sound) && !is_ambient(&other.sound, other.placement);
        twins.extend(playing.iter().rev().filter(|other| other.stop.is_none()).filter(is_twin));
        twins.sort_by(|a, b| b.placement.gain.total_cmp(&a.placement.gain));
        let kept = (most as usize).checked_sub(1)?;
        if twins.get(kept).is_some_and(|last| last.placement.gain > placement.gain) {
            return None;
        }
        twins.drain(..kept.min(twins.len()));
    }
    let heard = playing.iter().filter(|other| other.sound.bus == sound.bus && other.is_heard()).count();
    let has_room = heard < MOST_HEARD_ON_A_BUS + twins.len() || is_ambient(sound, placement);
    has_room.then(|| twins.iter().map(|twin| twin.id).collect())
}

impl Audio {
    pub(crate) fn new() -> Self {
        Self {
            output: None,
            open_error: None,
            is_connected: false,
            has_reported: false,
            buses: Vec::new(),
            playing: Vec::new(),
            music: None,
            played: 0,
            ranked: Vec::new(),
            is_suspended: false,
            is_silenced: false,
        }
    }

    /// Starts a sound.
    pub fn play(&mut self, sound: Sound) -> SoundId {
        self.play_placed(sound, Placement::NOWHERE)
    }

    pub(crate) fn play_placed(&mut self, sound: Sound, placement: Placement) -> SoundId {
        self.played += 1;
        self.start(SoundId(self.played), sound, placement);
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
        self.adjust(id, |playing| playing.stop = Some(seconds.max(0.0)));
    }

    /// Changes the [volume](Sound#structfield.volume) of a sound that is playing.
    pub fn set_volume(&mut self, id: SoundId, volume: f32) {
        self.adjust(id, |playing| playing.sound.volume = volume);
    }

    /// Changes the [pitch](Sound#structfield.pitch) of a sound that is playing.
    pub fn set_pitch(&mut self, id: SoundId, pitch: f32) {
        self.adjust(id, |playing| playing.sound.pitch = pitch);
    }

    /// Changes the [pan](Sound#structfield.pan) of a sound that is playing.
    pub fn set_pan(&mut self, id: SoundId, pan: f32) {
        self.adjust(id, |playing| playing.sound.pan = pan);
    }

    /// What the samples of a bus are multiplied by. At first, 1.
    pub fn bus_volume(&self, bus: Bus) -> f32 {
        self.buses.iter().find(|state| state.bus == bus).map_or(1.0, |state| state.volume)
    }

    /// Sets the volume of a bus, for what is playing too.
    pub fn set_bus_volume(&mut self, bus: Bus, volume: f32) {
        let at = self.bus(bus);
        self.buses[at].volume = volume;
        match (&mut self.buses[at].track, &mut self.output) {
            (_, Some(output)) if bus == Bus::MASTER => output.set_volume(decibels(volume), Tween::default()),
            (Some(track), _) => track.set_volume(decibels(volume), Tween::default()),
            _ => {}
        }
    }

    /// Holds the sounds of a bus where they are, and those that are played on it meanwhile. [`Bus::MASTER`] holds all.
    pub fn pause_bus(&mut self, bus: Bus) {
        self.set_paused(bus, true);
    }

    /// Undoes [`pause_bus`](Self::pause_bus) on the same bus.
    pub fn resume_bus(&mut self, bus: Bus) {
        self.set_paused(bus, false);
    }

    /// Whether this very bus has been paused.
    pub fn is_bus_paused(&self, bus: Bus) -> bool {
        self.buses.iter().any(|state| state.bus == bus && state.is_paused)
    }

    /// Fades out all the sounds of a bus, over some seconds. [`Bus::MASTER`] stops all.
    pub fn stop_bus(&mut self, bus: Bus, seconds: f32) {
        let is_on_bus = |sound: &Sound| bus == Bus::MASTER || sound.bus == bus;
        self.music.take_if(|(_, music)| is_on_bus(music));
        for playing in self.playing.iter_mut().filter(|playing| is_on_bus(&playing.sound)) {
            playing.stop = Some(playing.stop.unwrap_or(f32::INFINITY).min(seconds.max(0.0)));
        }
        self.send_all();
    }

    fn set_paused(&mut self, bus: Bus, is_paused: bool) {
        let at = self.bus(bus);
        self.buses[at].is_paused = is_paused;
        self.send_all();
    }

    fn is_held(&self, bus: Bus) -> bool {
        self.is_suspended
            || self.is_silenced
            || !self.is_connected
            || self.is_bus_paused(bus)
            || self.is_bus_paused(Bus::MASTER)
    }

    fn bus(&mut self, bus: Bus) -> usize {
        self.buses.iter().position(|state| state.bus == bus).unwrap_or_else(|| {
            self.buses.push(BusState { bus, volume: 1.0, is_paused: false, track: None });
            self.buses.len() - 1
        })
    }

    /// Returns whether the sound is still playing.
    fn adjust(&mut self, id: SoundId, change: impl FnOnce(&mut Playing)) -> bool {
        let Ok(at) = self.playing.binary_search_by_key(&id, |playing| playing.id) else { return false };
        change(&mut self.playing[at]);
        self.send(at);
        !self.playing[at].voice.has_ended()
    }

    /// Returns whether the sound is still playing.
    pub(crate) fn place(&mut self, id: SoundId, placement: Placement) -> bool {
        self.adjust(id, |playing| playing.placement = placement)
    }

    fn send(&mut self, at: usize) {
        let is_paused = self.is_held(self.playing[at].sound.bus);
        let Playing { sound, placement, stop, is_outranked, voice, .. } = &mut self.playing[at];
        let gain = if *is_outranked { 0.0 } else { placement.gain };
        voice.set(controls(sound, Placement { gain, ..*placement }, is_paused, *stop));
    }

    /// Gives the voices of each capped loop on nodes to those that are nearest. Call once they have all been placed.
    pub(crate) fn rank_ambient(&mut self) {
        let mut ranked = std::mem::take(&mut self.ranked);
        ranked.clear();
        ranked.extend(self.playing.iter().enumerate().filter_map(|(at, Playing { sound, placement, stop, .. })| {
            let is_ranked = is_ambient(sound, *placement) && stop.is_none();
            Some((sound.samples_id(), placement.gain, at, sound.max_voices.filter(|_| is_ranked)?))
        }));
        ranked.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        for (rank, &(_, _, at, most)) in ranked.chunk_by(|a, b| a.0 == b.0).flat_map(|twins| (0..).zip(twins)) {
            self.playing[at].is_outranked = rank >= most;
            self.send(at);
        }
        self.ranked = ranked;
    }

    fn send_all(&mut self) {
        (0..self.playing.len()).for_each(|at| self.send(at));
    }

    fn start(&mut self, id: SoundId, sound: Sound, placement: Placement) {
        let (at, is_paused) = (self.bus(sound.bus), self.is_held(sound.bus));
        if !self.is_connected && !self.has_reported {
            let failure = self.output.as_mut().and_then(|output| output.sink().failure()).or(self.open_error.take());
            self.has_reported = failure.inspect(|cause| report(format_args!("the game is silent: {cause}"))).is_some();
        }
        // One that would be heard late, when a device has come, is better not heard.
        let output = self.output.as_mut().filter(|_| (self.is_connected && !self.is_silenced) || sound.looping);
        let (Some(output), BusState { volume, track, .. }) = (output, &mut self.buses[at]) else { return };
        if track.is_none() {
            *track = output.add_bus(decibels(if sound.bus == Bus::MASTER { 1.0 } else { *volume }));
        }
        self.playing.retain(|playing| !playing.voice.has_ended());
        let Some((track, stolen)) = track.as_mut().zip(make_way(&self.playing, &sound, placement)) else { return };
        let (voice, handle) = Voice::new(sound.cursor(), controls(&sound, placement, is_paused, None), sound.fade_in);
        if track.play(voice).is_ok() {
            self.playing.push(Playing { id, sound, placement, stop: None, is_outranked: false, voice: handle });
            stolen.into_iter().for_each(|id| self.stop(id, STEAL_SECONDS));
        }
    }

    fn open(&mut self, mut output: Box<dyn Output>) {
        output.set_volume(decibels(self.bus_volume(Bus::MASTER)), levels::fade(0.0, true));
        self.is_connected = output.sink().is_connected();
        self.output = Some(output);
        if let Some((id, music)) = self.music.clone() {
            self.start(id, music, Placement::NOWHERE);
        }
    }

    pub(crate) fn open_speakers(&mut self) {
        match output::speakers() {
            Ok(output) => self.open(output),
            Err(open_error) => self.open_error = Some(open_error),
        }
    }

    /// Holds every sound where it is, or lets them go on.
    pub(crate) fn set_suspended(&mut self, is_suspended: bool) {
        if std::mem::replace(&mut self.is_suspended, is_suspended) != is_suspended {
            self.send_all();
        }
    }

    /// For a game that is being replayed at speed, or is held by its developer.
    pub(crate) fn set_silenced(&mut self, is_silenced: bool) {
        if std::mem::replace(&mut self.is_silenced, is_silenced) != is_silenced {
            self.send_all();
        }
    }

    /// Call on each frame. It holds the sounds while there is no device, and lets them go on when there is one.
    pub(crate) fn follow_device(&mut self) {
        let Some(sink) = self.output.as_mut().map(|output| output.sink()) else { return };
        let is_connected = sink.is_connected();
        if !is_connected {
            sink.mix_unheard();
        }
        if std::mem::replace(&mut self.is_connected, is_connected) != is_connected {
            self.send_all();
        }
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn note_gesture(&mut self) {
        self.output.iter_mut().for_each(|output| output.sink().note_gesture());
        self.follow_device();
    }

    pub(crate) fn listen(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        if self.output.is_none() {
            self.open(output::buffer());
        }
        self.output.as_mut().map(|output| output.sink().mix(seconds)).unwrap_or_default()
    }
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Audio").field("open", &self.output.is_some()).finish_non_exhaustive()
    }
}
