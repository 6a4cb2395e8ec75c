//! Switching a node's animation only when it is another.

use super::Scene;
use crate::scene::action::{Action, ActionId};
use crate::scene::tree::NodeId;
use crate::scene::visual::Skeleton;

/// # Animations
impl Scene {
    /// Runs an action that plays an animation, of frames or of a skeleton, unless the node is playing the same already.
    /// So a game can say on every frame what should be playing.
    ///
    /// The action that was showing frames on the node is stopped, and a skeleton's layer is taken over as usual. Speeds
    /// and fades do not make two actions differ. One that has ended starts again.
    ///
    /// ```
    /// # use multiplane::*;
    /// fn animate(cx: &mut Context, hero: NodeId, atlas: &Atlas, speed: f32) -> GameResult {
    ///     let name = if speed == 0.0 { "idle" } else { "walk" };
    ///     cx.scene.play(hero, Animate::new(&atlas.animation(name)?).forever());
    ///     Ok(())
    /// }
    /// ```
    pub fn play(&mut self, id: NodeId, action: impl Into<Action>) -> ActionId {
        self.switch_to(id, action.into(), false)
    }

    /// The same, but a new animation starts as far through its pass as the old one was, so that feet keep their step.
    pub fn play_in_phase(&mut self, id: NodeId, action: impl Into<Action>) -> ActionId {
        self.switch_to(id, action.into(), true)
    }

    fn switch_to(&mut self, id: NodeId, action: Action, keeps_phase: bool) -> ActionId {
        let running = self.actions(id).filter_map(|other| Some((other, self.actions.status(other, &self.tree)?)));
        let rival = running.filter(|(_, (other, _))| other.shares_channel_with(&action)).last();
        let Some((old, (playing, elapsed))) = rival else { return self.run(id, action) };
        if playing.animates_as(&action) && !self.actions.is_muted(old, &self.tree) {
            return old;
        }
        let time = (elapsed / playing.pass()).fract() * action.pass();
        if action.skeleton_layer().is_none() {
            self.stop(old);
        }
        let new = self.run(id, action);
        if keeps_phase && time.is_finite() {
            self.seek(new, time as f32);
            self.change(id, |skeleton: &mut Skeleton| skeleton.tracks_mut().restart_fades(new.driver()));
        }
        new
    }
}
