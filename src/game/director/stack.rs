//! The stack of screens: changing it, and drawing it.

use super::transition::ActiveTransition;
use super::{Director, as_teleports};
use crate::base::error::GameResult;
use crate::game::{Context, RunningScreen, Screen, ScreenChange};
use crate::input::Lifecycle;
use crate::scene::{Scene, ScreenPlacement};

/// Screens that ask for others as they are set up could go on for ever. Past this many, changes wait for the next frame.
const MOST_CHANGES: usize = 100;

/// What the director keeps about a screen.
#[derive(Clone, Copy, Default)]
pub(super) struct ScreenState {
    /// Names it, for as long as the game runs.
    pub serial: u64,
    pub is_overlay: bool,
    /// Seconds that no fixed step has covered yet.
    pub owed: f64,
}

/// A screen that is not running.
struct HeldScreen {
    state: ScreenState,
    scene: Scene,
    running: RunningScreen,
}

#[derive(Default)]
pub(super) struct Stack {
    /// The top screen itself is the director's `running`, and its scene is the context's.
    pub top: ScreenState,
    beneath: Vec<HeldScreen>,
    /// The scenes of screens that have gone, while a transition still shows them.
    gone: Vec<(ScreenState, Scene)>,
    pub transition: Option<ActiveTransition>,
    serials: u64,
    pub has_closed: bool,
}

impl Stack {
    /// Every scene but the running one.
    pub fn held_scenes(&mut self) -> impl Iterator<Item = (ScreenState, &mut Scene)> {
        let beneath = self.beneath.iter_mut().map(|held| (held.state, &mut held.scene));
        beneath.chain(self.gone.iter_mut().map(|(state, scene)| (*state, scene)))
    }

    /// The held scenes that are drawn: under an overlay, or on their way out.
    pub fn held_scenes_in_view(&mut self) -> impl Iterator<Item = &mut Scene> {
        let lowest = self.lowest_in_view();
        let leaving = self.transition.as_ref().map_or(&[][..], |transition| &transition.old);
        let beneath = self.beneath.iter_mut().enumerate();
        let beneath = beneath.filter(move |(level, held)| *level >= lowest || leaving.contains(&held.state.serial));
        beneath.map(|(_, held)| &mut held.scene).chain(self.gone.iter_mut().map(|(_, scene)| scene))
    }

    /// The serials of the screens that show, from the lowest.
    pub fn in_view(&self) -> impl Iterator<Item = u64> {
        self.beneath[self.lowest_in_view()..].iter().map(|held| held.state.serial).chain([self.top.serial])
    }

    /// The level, counting the top screen as the last, of the lowest that shows.
    fn lowest_in_view(&self) -> usize {
        if self.top.is_overlay {
            self.beneath.iter().rposition(|held| !held.state.is_overlay).unwrap_or(0)
        } else {
            self.beneath.len()
        }
    }
}

impl Director {
    /// Sets a screen up in the context's scene. Whatever that moves starts out there, rather than getting there during
    /// the first frame.
    pub(super) fn enter(&mut self, set_up: impl FnOnce(&mut Context) -> GameResult<RunningScreen>) -> GameResult {
        self.cx.lay_out();
        self.running = as_teleports(&mut self.cx, set_up)?;
        self.hook(Screen::enter);
        self.cx.scene.step_cameras(0.0);
        Ok(())
    }

    fn hook(&mut self, hook: fn(&mut (dyn Screen + 'static), &mut Context) -> GameResult) {
        let result = as_teleports(&mut self.cx, |cx| hook(&mut *self.running.screen, cx));
        self.keep(result);
    }

    /// Takes the top screen's place for another, and returns it.
    fn swap_top(&mut self, next: HeldScreen) -> HeldScreen {
        let fault = self.cx.scene.fault.take();
        self.keep(fault.map_or(Ok(()), |fault| Err(fault.into())));
        self.cx.input.drop_backlog();
        HeldScreen {
            state: std::mem::replace(&mut self.stack.top, next.state),
            scene: std::mem::replace(&mut self.cx.scene, next.scene),
            running: std::mem::replace(&mut self.running, next.running),
        }
    }

    /// Lets the top screen go, and makes the one beneath the top. Returns false if there is none.
    fn leave(&mut self) -> bool {
        self.hook(Screen::exit);
        let Some(next) = self.stack.beneath.pop() else { return false };
        let HeldScreen { state, scene, .. } = self.swap_top(next);
        self.stack.gone.push((state, scene));
        true
    }

    pub(super) fn step_transition(&mut self, dt: f32) {
        self.stack.transition.take_if(|transition| transition.step(dt));
        self.follow_transition();
    }

    /// Tells the running scene where it is drawn, and lets go of those that no longer are.
    fn follow_transition(&mut self) {
        let transition = self.stack.transition.as_ref();
        let pixels = self.cx.display.viewport(self.cx.scene.size(), self.cx.display.pixels).region.size.as_vec2();
        self.cx.scene.in_transition = transition.map_or(ScreenPlacement::WHOLE, |it| it.picture(pixels).new);
        self.cx.is_transition_running = transition.is_some();
        if transition.is_none() {
            self.stack.gone.clear();
        }
    }

    pub(super) fn change_screens(&mut self) {
        let shown = (!self.cx.changes.is_empty()).then(|| self.stack.in_view().collect());
        if shown.is_some() {
            self.stack.gone.clear();
        }
        for _ in 0..MOST_CHANGES {
            if self.cx.changes.is_empty() || self.cx.quitting {
                break;
            }
            let change = self.cx.changes.remove(0);
            self.change_screen(change);
        }
        // A screen may have asked for it while being set up or resumed.
        let transition = self.cx.transition.take().filter(|pending| pending.transition.seconds > 0.0);
        if let Some(shown) = shown {
            self.stack.transition = transition.map(|transition| ActiveTransition::new(transition, shown));
        }
        self.follow_transition();
        if self.cx.quitting {
            let closed = self.close();
            self.keep(closed);
        }
    }

    fn change_screen(&mut self, change: ScreenChange) {
        let is_overlay = matches!(change, ScreenChange::Overlay(_));
        let stays = is_overlay || matches!(change, ScreenChange::Push(_));
        let set_up = match change {
            ScreenChange::Pop if self.stack.beneath.is_empty() => return self.cx.quit(),
            ScreenChange::Pop => {
                self.leave();
                return self.hook(Screen::resume);
            }
            ScreenChange::Push(set_up) | ScreenChange::Overlay(set_up) => set_up,
            ScreenChange::Replace(set_up) => {
                self.hook(Screen::exit);
                set_up
            }
            ScreenChange::ReplaceAll(set_up) => {
                while self.leave() {}
                set_up
            }
        };
        #[cfg(feature = "text")]
        if stays {
            self.suspend_interface();
        }
        self.stack.serials += 1;
        let fresh = ScreenState { serial: self.stack.serials, is_overlay, owed: 0.0 };
        let old = self.swap_top(HeldScreen {
            state: fresh,
            scene: Scene::new(self.cx.scene.size()),
            running: RunningScreen::new(()),
        });
        match self.enter(set_up) {
            Ok(()) if stays => self.stack.beneath.push(old),
            Ok(()) => self.stack.gone.push((old.state, old.scene)),
            Err(error) => {
                // A screen that was to be replaced has had its exit, so only its scene comes back.
                let running = if stays { old.running } else { RunningScreen::new(()) };
                self.swap_top(HeldScreen { running, ..old });
                self.keep(Err(error));
            }
        }
    }

    /// Tells every screen, from the top down, that the game is over. The top one stays, to be looked at.
    pub fn close(&mut self) -> GameResult {
        if !std::mem::replace(&mut self.stack.has_closed, true) {
            self.tell_listeners(Lifecycle::Closing);
            self.for_each_screen(|_| true, |director| director.hook(Screen::exit));
        }
        self.outcome()
    }

    /// Has each of some screens be the running one for a moment, from the top down.
    pub(super) fn for_each_screen(&mut self, is_wanted: fn(&RunningScreen) -> bool, mut visit: impl FnMut(&mut Self)) {
        if is_wanted(&self.running) {
            visit(self);
        }
        for level in (0..self.stack.beneath.len()).rev() {
            if is_wanted(&self.stack.beneath[level].running) {
                let held = self.stack.beneath.remove(level);
                let top = self.swap_top(held);
                visit(self);
                let held = self.swap_top(top);
                self.stack.beneath.insert(level, held);
            }
        }
    }
}
