//! What takes a mixer's samples: the speakers, or a buffer for a test.

use kira::backend::{Backend, Renderer};

const BUFFER_RATE: u32 = 48_000;

pub(super) trait Sink {
    fn is_connected(&self) -> bool {
        true
    }

    /// Why it is not connected, unless that is only because it has not tried yet.
    fn failure(&self) -> Option<String> {
        None
    }

    /// While it is not connected, this has the mixer take its commands and drop the voices that have ended.
    fn mix_unheard(&mut self) {}

    /// A browser lets sound start, or go on after a call has interrupted it, only while it handles a gesture.
    #[cfg(target_arch = "wasm32")]
    fn note_gesture(&mut self) {}

    /// Nothing, if it plays by itself.
    fn mix(&mut self, _seconds: f32) -> Vec<[f32; 2]> {
        Vec::new()
    }
}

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

impl Sink for Buffer {
    fn mix(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let Some(renderer) = &mut self.0 else { return Vec::new() };
        let mut frames = vec![[0.0; 2]; (seconds.min(3600.0) * BUFFER_RATE as f32).round() as usize];
        for block in frames.chunks_mut(512) {
            renderer.on_start_processing();
            renderer.process(block.as_flattened_mut(), 2);
        }
        frames
    }
}
