//! The switches of the debug overlay.

use crate::scene::collision::Group;

/// Shows colliders, their paths, contacts, anchors and bounds over the game, and controls its time.
///
/// Turn it on with `--debug`, or with `cx.debugger.enabled = true`. While it is on, these keys work:
///
/// | Key | Does |
/// | --- | --- |
/// | F5 | Pause or resume |
/// | F6 | Step one frame |
/// | F7 | Slow motion: 1/4, 1/16, and back to normal |
/// | F8 | Pause on any contact, or stop doing so |
/// | F9 | Print [`Scene::dump`](crate::Scene::dump) |
/// | F10 | Open or close the inspector, with the feature `inspector` |
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Debugger {
    /// Whether the overlay shows. While this is false, the other fields do nothing.
    pub enabled: bool,
    /// Holds the whole game still, `update` included. Unlike [`Scene::pause`](crate::Scene::pause), the game
    /// cannot tell.
    pub paused: bool,
    /// Multiplies the length of every frame. Default 1.
    pub speed: f32,
    /// Pauses after a frame in which a collider of these groups begins a contact, and highlights the pair where they
    /// met. Default [`Group::NONE`].
    pub pause_on_contact: Group,
    pub(crate) stepping: bool,
}

impl Debugger {
    pub(crate) fn new() -> Self {
        Self { enabled: false, paused: false, speed: 1.0, pause_on_contact: Group::NONE, stepping: false }
    }

    /// Lets one more frame run, and then pauses.
    pub fn step(&mut self) {
        (self.paused, self.stepping) = (true, true);
    }
}
