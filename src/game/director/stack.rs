//! The stack of screens: changing it, and drawing it.

use glam::{UVec2, Vec2, Vec4};

use super::{Director, as_teleports};
use crate::base::error::{Error, GameResult};
use crate::base::fast_paths::FastPath;
use crate::game::debug::overlay;
use crate::game::{Context, RunningScreen, Screen, ScreenChange, Transition, TransitionKind};
use crate::gpu::Renderer;
use crate::scene::Scene;
use crate::scene::action::Curve;
use crate::view::{FrameCacheKey, Viewport};

/// Screens that ask for others as they are set up could go on for ever. Past this many, changes wait for the next frame.
const MOST_CHANGES: usize = 100;

/// What the director keeps about a screen.
#[derive(Clone, Copy, Default)]
pub(super) struct ScreenState {
    serial: u64,
    is_overlay: bool,
    /// Seconds that no fixed step has covered yet.
    pub owed: f64,
}

#[derive(Default)]
pub(super) struct Stack {
    /// The top screen itself is the director's `running`, and its scene is the context's.
    pub top: ScreenState,
    beneath: Vec<(ScreenState, Scene, RunningScreen)>,
    /// The scenes of screens that have gone, while a transition still shows them.
    gone: Vec<(ScreenState, Scene)>,
    /// With its age, and what was in view when it began.
    transition: Option<(Transition, f32, Vec<ScreenState>)>,
    serials: u64,
    pub has_closed: bool,
}

impl Stack {
    pub fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.beneath.iter_mut().map(|(_, scene, _)| scene)
    }

    pub fn step(&mut self, dt: f32) {
        let is_over = |(transition, age, _): &mut (Transition, f32, _)| {
            *age += dt;
            *age >= transition.seconds * (1.0 - 1e-5)
        };
        if self.transition.take_if(is_over).is_some() {
            self.gone.clear();
        }
    }

    /// The index, counting the top screen as the last, of the lowest that shows.
    fn lowest_in_view(&self) -> usize {
        let covers = |level: &(ScreenState, _, _)| !level.0.is_overlay;
        if self.top.is_overlay { self.beneath.iter().rposition(covers).unwrap_or(0) } else { self.beneath.len() }
    }

    fn state(&self, level: usize) -> ScreenState {
        self.beneath.get(level).map_or(self.top, |level| level.0)
    }
}

impl Director {
    /// Sets a screen up in the context's scene. Whatever that moves starts out there, rather than getting there during
    /// the first frame.
    pub(super) fn enter(&mut self, set_up: impl FnOnce(&mut Context) -> GameResult<RunningScreen>) -> GameResult {
        self.lay_out();
        self.running = as_teleports(&mut self.cx, set_up)?;
        self.hook(Screen::enter);
        self.cx.scene.step_camera(0.0);
        Ok(())
    }

    fn hook(&mut self, hook: fn(&mut (dyn Screen + 'static), &mut Context) -> GameResult) {
        let result = as_teleports(&mut self.cx, |cx| hook(&mut *self.running.screen, cx));
        self.keep(result);
    }

    /// Takes the top screen's place for another, and returns it.
    fn swap_top(
        &mut self,
        (state, scene, running): (ScreenState, Scene, RunningScreen),
    ) -> (ScreenState, Scene, RunningScreen) {
        let fault = self.cx.scene.fault.take();
        self.keep(fault.map_or(Ok(()), |fault| Err(fault.into())));
        self.cx.input.drop_backlog();
        use std::mem::replace;
        (replace(&mut self.stack.top, state), replace(&mut self.cx.scene, scene), replace(&mut self.running, running))
    }

    /// Lets the top screen go, and makes the one beneath the top, unless there is none.
    fn leave(&mut self) -> bool {
        self.hook(Screen::exit);
        let Some(next) = self.stack.beneath.pop() else { return false };
        let (state, scene, _) = self.swap_top(next);
        self.stack.gone.push((state, scene));
        true
    }

    pub(super) fn change_screens(&mut self) {
        let in_view = (self.stack.lowest_in_view()..=self.stack.beneath.len()).map(|level| self.stack.state(level));
        let shown = (!self.cx.changes.is_empty()).then(|| in_view.collect());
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
        let transition = self.cx.transition.take().filter(|transition| transition.seconds > 0.0);
        if let Some(shown) = shown {
            self.stack.transition = transition.map(|transition| (transition, 0.0, shown));
        }
        if self.stack.transition.is_none() {
            self.stack.gone.clear();
        }
        if self.cx.quitting {
            let closed = self.close();
            self.keep(closed);
        }
    }

    fn change_screen(&mut self, change: ScreenChange) {
        let (is_overlay, stays) = (
            matches!(change, ScreenChange::Overlay(_)),
            matches!(change, ScreenChange::Push(_) | ScreenChange::Overlay(_)),
        );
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
        self.stack.serials += 1;
        let fresh = ScreenState { serial: self.stack.serials, is_overlay, owed: 0.0 };
        let old = self.swap_top((fresh, Scene::new(self.cx.scene.size()), RunningScreen::new(())));
        match self.enter(set_up) {
            Ok(()) if stays => self.stack.beneath.push(old),
            Ok(()) => self.stack.gone.push((old.0, old.1)),
            Err(error) => {
                // A screen that was to be replaced has had its exit, so only its scene comes back.
                self.swap_top((old.0, old.1, if stays { old.2 } else { RunningScreen::new(()) }));
                self.keep(Err(error));
            }
        }
    }

    /// Tells every screen, from the top down, that the game is over. The top one stays, to be looked at.
    pub fn close(&mut self) -> GameResult {
        if !std::mem::replace(&mut self.stack.has_closed, true) {
            self.hook(Screen::exit);
            let mut done = Vec::new();
            while let Some(next) = self.stack.beneath.pop() {
                let top = self.swap_top(next);
                self.hook(Screen::exit);
                done.push(self.swap_top(top));
            }
            self.stack.beneath.extend(done.into_iter().rev());
        }
        self.outcome()
    }

    /// Fills the batcher's draw list for a target of some size, with the help of the renderer that is to show it.
    pub fn draw(&mut self, target: UVec2, renderer: Option<&mut Renderer>) -> Result<(), Error> {
        if renderer.is_some_and(|renderer| !renderer.prepare(&mut self.batcher.list)) {
            self.batcher.cache_key = None;
        }
        let fast_paths = &self.cx.scene.tree.fast_paths;
        if !fast_paths.take(FastPath::UploadSink, self.batcher.list.sink.is_some()) {
            self.batcher.list.sink = None;
        }
        let result = self.fill_list(target);
        self.batcher.list.sink = None;
        result
    }

    fn fill_list(&mut self, target: UVec2) -> Result<(), Error> {
        let viewport = self.cx.display.viewport(self.cx.scene.size(), target);
        self.cx.scene.tree.update_transforms();
        let is_alone = self.stack.transition.is_none() && !self.stack.top.is_overlay && !self.cx.debugger.enabled;
        let cache_key =
            (is_alone && !self.cx.scene.tree.interpolates()).then(|| FrameCacheKey::of(&self.cx.scene, &viewport));
        let fast_paths = &self.cx.scene.tree.fast_paths;
        if !self.batcher.begin(target, cache_key.filter(|_| fast_paths.allows(FastPath::ReusedDrawList))) {
            fast_paths.count(FastPath::ReusedDrawList, true);
            return Ok(());
        }
        self.draw_anew(viewport).inspect_err(|_| self.batcher.cache_key = None)
    }

    fn draw_anew(&mut self, viewport: Viewport) -> Result<(), Error> {
        let Some((Transition { seconds, kind }, age, old)) = self.stack.transition.clone() else {
            self.draw_current(&viewport)?;
            let (cx, debug) = (&self.cx, &self.debug);
            return self.batcher.paint(&viewport, |painter| {
                if cx.debugger.enabled {
                    overlay::draw(debug, &cx.debugger, &cx.scene, &viewport, painter);
                }
            });
        };
        let (share, eased) = (age / seconds, Curve::SineInOut.at(age / seconds));
        let draw_old =
            |this: &mut Self, viewport: &Viewport| old.iter().try_for_each(|&state| this.draw_screen(state, viewport));
        match kind {
            TransitionKind::Fade(color) => {
                if share < 0.5 { draw_old(self, &viewport) } else { self.draw_current(&viewport) }?;
                self.batcher.cover(&viewport, color.to_vec4() * Vec4::ONE.with_w(1.0 - (2.0 * share - 1.0).abs()))
            }
            TransitionKind::CrossFade if share <= 0.0 => draw_old(self, &viewport),
            TransitionKind::CrossFade => {
                draw_old(self, &viewport)?;
                self.batcher.begin_layer();
                self.draw_current(&viewport)?;
                self.batcher.end_layer(&viewport, share)
            }
            TransitionKind::Slide(way) => {
                // Whole pixels, so that the two meet.
                let side = viewport.region.size.as_vec2().dot(way.abs());
                let moved = way * (eased * side).round() / side;
                draw_old(self, &viewport.moved(moved, 1.0))
                    .and_then(|()| self.draw_current(&viewport.moved(moved - way, 1.0)))
            }
            TransitionKind::Zoom => {
                draw_old(self, &viewport).and_then(|()| self.draw_current(&viewport.moved(Vec2::ZERO, eased)))
            }
        }
    }

    fn draw_current(&mut self, viewport: &Viewport) -> Result<(), Error> {
        (self.stack.lowest_in_view()..=self.stack.beneath.len())
            .try_for_each(|level| self.draw_screen(self.stack.state(level), viewport))
    }

    fn draw_screen(&mut self, state: ScreenState, viewport: &Viewport) -> Result<(), Error> {
        let stack = &mut self.stack;
        let others = stack
            .beneath
            .iter_mut()
            .map(|(state, scene, _)| (*state, scene))
            .chain(stack.gone.iter_mut().map(|(state, scene)| (*state, scene)));
        let found = others.chain([(stack.top, &mut self.cx.scene)]).find(|(other, _)| other.serial == state.serial);
        let Some((_, scene)) = found.filter(|_| viewport.region.size.min_element() > 0) else { return Ok(()) };
        if !state.is_overlay {
            self.batcher.cover(viewport, scene.background.to_vec4().with_w(1.0))?;
        }
        scene.tree.apply_interpolation();
        let result = self.batcher.add(scene, viewport);
        scene.tree.undo_interpolation();
        result
    }
}
