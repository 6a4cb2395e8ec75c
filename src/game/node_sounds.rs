//! Sounds that come from nodes.

use super::Context;
use crate::audio::{Audio, Placement, Sound, SoundId};
use crate::scene::Scene;
use crate::scene::tree::{NodeId, ROOT};

#[derive(Default)]
pub(crate) struct NodeSounds {
    /// Each with its range.
    playing: Vec<(SoundId, NodeId, Option<f32>)>,
    /// At most one for each screen.
    listeners: Vec<NodeId>,
}

/// # Sounds on nodes
impl Context {
    /// Starts a sound that comes from a node. It is quieter the further that is from the listener, and silent at its
    /// [`range`](Sound#structfield.range); and it is panned to the side of the screen that the node is on.
    ///
    /// It waits while the node is paused or its screen is beneath another, and ends when the node is removed.
    pub fn play_from(&mut self, node: NodeId, sound: Sound) -> SoundId {
        let (range, placement) = (sound.range, self.node_sounds.placement(&self.scene, node, sound.range));
        let id = self.audio.play_placed(sound, placement.unwrap_or(Placement::HELD));
        self.node_sounds.playing.push((id, node, range));
        id
    }

    /// Has the sounds on nodes heard from a node, such as the player's. With none, or once that has been removed, they
    /// are heard from the middle of the view.
    pub fn set_audio_listener(&mut self, node: Option<NodeId>) {
        self.node_sounds.listeners.retain(|&other| !self.scene.contains(other));
        self.node_sounds.listeners.extend(node);
    }
}

impl NodeSounds {
    /// Unless the node is not in the scene.
    fn placement(&self, scene: &Scene, node: NodeId, range: Option<f32>) -> Option<Placement> {
        let is_in_world = scene.tree.root_of(scene.tree.index(node)?) == ROOT;
        let (camera, screen, position) = (&scene.camera, scene.screen_bounds(), scene.world_position(node));
        let listener = self
            .listeners
            .iter()
            .find(|&&listener| scene.contains(listener))
            .map(|&listener| scene.world_position(listener));
        let listener = listener.unwrap_or_else(|| camera.to_world(screen.center()));
        // The HUD's space is the screen's.
        let seen = if is_in_world {
            camera.to_screen(position) - camera.to_screen(listener)
        } else {
            position - screen.center()
        };
        let nearness = match range {
            Some(range) if is_in_world => 1.0 - position.distance(listener) / range,
            _ => 1.0 - seen.length() / range.unwrap_or(2.0 * screen.size().max_element()),
        };
        Some(Placement {
            gain: nearness.clamp(0.0, 1.0).powi(2),
            pan: seen.x / screen.size().x,
            is_held: scene.rate(node) == 0.0,
            is_on_node: true,
        })
    }

    /// Call at the end of each frame. `is_held` tells whether a node is of a screen other than the running one.
    pub fn step(&mut self, audio: &mut Audio, scene: &Scene, mut is_held: impl FnMut(NodeId) -> bool) {
        let mut playing = std::mem::take(&mut self.playing);
        playing.retain(|&(id, node, range)| match self.placement(scene, node, range) {
            Some(placement) => audio.place(id, placement),
            None if is_held(node) => audio.place(id, Placement::HELD),
            None => {
                audio.stop(id, 0.02);
                false
            }
        });
        self.playing = playing;
        self.listeners.retain(|&node| scene.contains(node) || is_held(node));
        audio.rank_ambient();
    }
}
