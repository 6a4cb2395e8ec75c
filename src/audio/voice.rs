//! One sound while it plays, on the mixer's thread; and its handle, on the game's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::{Decibels, Frame, Panning, Parameter, Tween, Tweenable, Value};

use super::levels::{decibels, fade, panning, rate};
use super::source::Cursor;

/// All that the game says of a voice. Only the latest counts, so no order of commands can be lost.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Controls {
    pub volume: f32,
    pub pitch: f32,
    pub pan: f32,
    pub is_paused: bool,
    /// The seconds that it is to fade out in.
    pub stop: Option<f32>,
}

pub(super) struct VoiceHandle {
    controls: CommandWriter<Controls>,
    last: Controls,
    has_ended: Arc<AtomicBool>,
}

impl VoiceHandle {
    pub fn set(&mut self, controls: Controls) {
        if std::mem::replace(&mut self.last, controls) != controls {
            self.controls.write(controls);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
    }
}

pub(super) struct Voice {
    cursor: Cursor,
    /// The frame before the present one, that one, and the two after it. Past the end there are none.
    window: [Option<Frame>; 4],
    /// How far it is from the present frame to the next.
    share: f64,
    reader: CommandReader<Controls>,
    controls: Controls,
    volume: Parameter<Decibels>,
    rate: Parameter<f64>,
    pan: Parameter<Panning>,
    /// Of starting and stopping, and of pausing.
    fade: Parameter<Decibels>,
    gate: Parameter<Decibels>,
    has_started: bool,
    has_ended: Arc<AtomicBool>,
}

fn parameter<T: Tweenable>(value: T) -> Parameter<T> {
    Parameter::new(Value::Fixed(value), value)
}

fn gate(is_paused: bool) -> Decibels {
    if is_paused { Decibels::SILENCE } else { Decibels::IDENTITY }
}

impl Voice {
    pub fn new(mut cursor: Cursor, controls: Controls, fade_in: f32) -> (Self, VoiceHandle) {
        let ((writer, reader), has_ended) = (command_writer_and_reader(), Arc::<AtomicBool>::default());
        let mut voice = Self {
            window: [None, cursor.next(), cursor.next(), cursor.next()],
            cursor,
            share: 0.0,
            reader,
            controls,
            volume: parameter(decibels(controls.volume)),
            rate: parameter(rate(controls.pitch)),
            pan: parameter(panning(controls.pan)),
            fade: parameter(gate(fade_in > 0.0)),
            gate: parameter(gate(controls.is_paused)),
            has_started: false,
            has_ended: has_ended.clone(),
        };
        if fade_in > 0.0 {
            voice.fade.set(Value::Fixed(Decibels::IDENTITY), fade(fade_in, true));
        }
        (voice, VoiceHandle { controls: writer, last: controls, has_ended })
    }

    #[inline]
    fn advance(&mut self, frames: f64) {
        self.share += frames;
        while self.share >= 1.0 {
            self.share -= 1.0;
            self.window = [self.window[1], self.window[2], self.window[3], self.cursor.next()];
        }
        if self.window.iter().all(Option::is_none) {
            self.end();
        }
    }

    fn end(&self) {
        self.has_ended.store(true, Ordering::Relaxed);
    }
}

impl kira::sound::Sound for Voice {
    fn on_start_processing(&mut self) {
        let Some(new) = self.reader.read() else { return };
        let old = std::mem::replace(&mut self.controls, new);
        self.volume.set(Value::Fixed(decibels(new.volume)), Tween::default());
        self.rate.set(Value::Fixed(rate(new.pitch)), Tween::default());
        self.pan.set(Value::Fixed(panning(new.pan)), Tween::default());
        if !self.has_started {
            self.gate = parameter(gate(new.is_paused));
        } else if new.is_paused != old.is_paused {
            self.gate.set(Value::Fixed(gate(new.is_paused)), Tween::default());
        }
        match new.stop.filter(|_| new.stop != old.stop) {
            Some(seconds) if !self.has_started && seconds <= super::STEAL_SECONDS => self.end(),
            Some(seconds) => self.fade.set(Value::Fixed(Decibels::SILENCE), fade(seconds, false)),
            None => {}
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        let seconds = dt * out.len() as f64;
        self.volume.update(seconds, info);
        self.rate.update(seconds, info);
        self.pan.update(seconds, info);
        self.gate.update(seconds, info);
        let is_held = self.controls.is_paused && self.gate.previous_value() == Decibels::SILENCE;
        let has_faded = !is_held && self.fade.update(seconds, info);
        if self.controls.stop.is_some() && (has_faded || is_held) {
            self.end();
        }
        if is_held || self.finished() {
            return out.fill(Frame::ZERO);
        }
        self.has_started = true;
        let (count, frames_a_step) = (out.len() as f64, f64::from(self.cursor.rate) * dt);
        if [self.volume.previous_value(), self.volume.value()] == [Decibels::SILENCE; 2] {
            out.fill(Frame::ZERO);
            return self.advance(count * frames_a_step * self.rate.value());
        }
        for (at, frame) in (1..).zip(out) {
            let along = f64::from(at) / count;
            let [volume, fade, gate] =
                [&self.volume, &self.fade, &self.gate].map(|it| it.interpolated_value(along).as_amplitude());
            let [a, b, c, d] = self.window.map(Option::unwrap_or_default);
            *frame = (kira::interpolate_frame(a, b, c, d, self.share as f32) * (fade * gate) * volume)
                .panned(self.pan.interpolated_value(along));
            self.advance(frames_a_step * self.rate.interpolated_value(along));
        }
    }

    fn finished(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
    }
}

impl kira::sound::SoundData for Voice {
    type Error = std::convert::Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), Self::Error> {
        Ok((Box::new(self), ()))
    }
}
