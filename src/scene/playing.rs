//! Switching a node's animation only when it is another.

use super::Scene;
use crate::scene::action::{Action, ActionId, Runner};
use crate::scene::tree::NodeId;
use crate::scene::visual::Skeleton;

/// # Animations
impl Scene {
    /// Runs an action that plays an animation, of frames or of a skeleton, unless the node is playing the same already.
    /// So a game can say on every frame what should be playing.
    ///
    /// The action that was showing frames on the node is stopped, and a skeleton's layer is taken over as usual. Speeds
    /// and fades do not make two actions differ, so change the pace with [`set_speed`](Self::set_speed). One that has ended starts again.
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
        let tracks = self.part::<Skeleton>(id).map(Skeleton::tracks).zip(action.first_stretch());
        let Some((old, (playing, elapsed))) = rival else {
            // A single pose ends at once, and starting it again would start its fade again.
            let is_held = action.pass() == 0.0 && tracks.is_some_and(|(tracks, stretch)| tracks.holds(stretch));
            return if is_held { Runner::nothing(&self.tree) } else { self.run(id, action) };
        };
        if playing.animates_as(&action) && !self.actions.is_muted(old, &self.tree) {
            return old;
        }
        let time = playing.phase(elapsed) * action.pass();
        if !tracks.is_some_and(|(tracks, stretch)| tracks.is_driven_by(old.driver(), stretch.layer)) {
            self.stop(old);
        }
        let new = self.run(id, action);
        if keeps_phase && time > 1e-6 && time.is_finite() {
            self.seek(new, time as f32);
            self.change(id, |skeleton: &mut Skeleton| skeleton.tracks_mut().restart_fades(new.driver()));
        }
        new
    }
}
