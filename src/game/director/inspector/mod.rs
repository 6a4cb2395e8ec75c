//! The inspector: a game of its own, made of the engine's widgets, which is drawn beside the one that it looks at.
//!
//! It takes its input before the game and the recorder do. It only reads the game, and asks for [`Edit`]s, which are events.

mod panel;

use std::path::Path;
#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant;

use glam::UVec2;
#[cfg(target_arch = "wasm32")]
use web_time::Instant;

use self::panel::{Browsing, DRAWING, Panel, Timings, WIDTH};
use super::{Director, FrameStage};
use crate::assets::Assets;
use crate::base::error::{Error, GameResult};
use crate::base::report::report;
use crate::game::debug::edits::{key_of, node_of};
use crate::game::{Context, Display, RunningScreen};
use crate::input::edit::{Edit, NodeKey};
use crate::input::typing::Typing;
use crate::input::{Button, Event, Key, Lifecycle};
use crate::saves::Storage;
use crate::view::Viewport;

pub(super) struct Inspector {
    /// Its screen is a [`Panel`], and its design size has the window's shape.
    ui: Director,
    is_pointer_over_game: bool,
    /// Of the frame so far.
    timings: Timings,
    stage: Option<(FrameStage, Instant)>,
}

impl Inspector {
    fn new(pixels: UVec2, browsing: Browsing) -> GameResult<Self> {
        let pixels = pixels.max(UVec2::ONE);
        // It grows on a large display, and shrinks only to leave some room for the game.
        let scale = (pixels.y as f32 / 720.0).max(1.0).min(pixels.x as f32 / (1.5 * WIDTH));
        let display = Display { pixels, ..Display::new() };
        let assets = Assets::new(Path::new(""));
        let cx = Context::new(pixels.as_vec2() / scale, assets, 0, display, Storage::in_memory([]));
        let ui = Director::new(cx, None, |cx| Ok(RunningScreen::new(Panel::new(cx, browsing))))?;
        Ok(Self { ui, is_pointer_over_game: false, timings: Timings::default(), stage: None })
    }

    fn panel(&mut self) -> &mut Panel {
        self.ui.running.downcast_mut().expect("its only screen is the panel")
    }

    fn viewport(&self, pixels: UVec2) -> Viewport {
        self.ui.cx.display.viewport(self.ui.cx.scene.size(), pixels)
    }

    /// The game is fitted into what the panel leaves.
    fn viewport_of_game(&self, game: &Context, pixels: UVec2) -> Viewport {
        let share = 1.0 - WIDTH / self.ui.cx.scene.size().x;
        game.display.viewport(game.scene.size(), UVec2::new((pixels.x as f32 * share) as u32, pixels.y))
    }

    /// Gives the panel its share of an event, and returns the game's.
    fn share(&mut self, event: Event, game: &Context, pixels: UVec2) -> Option<Event> {
        let to_pixels = game.display.viewport(game.scene.size(), pixels).to_pixels();
        let own = self.viewport(pixels);
        let of_game = self.viewport_of_game(game, pixels);
        let at = |viewport: Viewport| match event {
            Event::PointerMove(point) => Event::PointerMove(viewport.to_points(to_pixels.transform_point2(point))),
            Event::Touch(id, Some(point)) => {
                Event::Touch(id, Some(viewport.to_points(to_pixels.transform_point2(point))))
            }
            _ => event.clone(),
        };
        if let Event::PointerMove(point) | Event::Touch(_, Some(point)) = at(own) {
            self.is_pointer_over_game = point.x < self.ui.cx.scene.size().x - WIDTH;
        }
        let has_pointer = !self.is_pointer_over_game || self.panel().browsing.selects;
        let has_keyboard = self.ui.cx.scene.editing().is_some();
        let (is_for_panel, is_for_game) = match event {
            Event::Button { button: Button::Pad(_), .. } => (false, true),
            Event::Button { button, value: 0.0, .. } => (true, game.input.is_down(button) || !has_pointer),
            Event::Button { button: Button::Pointer(_), .. } | Event::PointerMove(_) | Event::Wheel(_) => {
                (true, !has_pointer)
            }
            Event::Touch(_, Some(_)) => (true, !has_pointer),
            Event::Button { button: Button::Key(key), .. } if (Key::F1..=Key::F12).contains(&key) => (false, true),
            Event::Button { button: Button::Key(_), .. } | Event::Repeat(_) => (has_keyboard, !has_keyboard),
            Event::Text(_) | Event::Paste(_) | Event::Compose(..) => (has_keyboard, !has_keyboard),
            Event::Touch(_, None) | Event::CancelTouch(_) | Event::PointerLeft => (true, true),
            Event::Lifecycle(Lifecycle::FocusLost) => (true, true),
            _ => (false, true),
        };
        if is_for_panel {
            self.ui.apply(at(own));
        }
        is_for_game.then(|| at(of_game))
    }

    /// Runs the panel's frame, for which it is lent the game's scene.
    fn step(&mut self, game: &mut Context, pixels: UVec2, dt: f32) -> GameResult<Vec<Edit>> {
        if pixels != self.ui.cx.display.pixels && pixels.min_element() > 0 {
            *self = Self::new(pixels, std::mem::take(&mut self.panel().browsing))?;
        }
        let to_game = self.viewport_of_game(game, pixels).to_pixels().inverse() * self.viewport(pixels).to_pixels();
        let timings = std::mem::take(&mut self.timings);
        self.panel().begin_frame(to_game, timings);
        std::mem::swap(&mut self.panel().scene, &mut game.scene);
        let result = self.ui.frame(dt);
        std::mem::swap(&mut self.panel().scene, &mut game.scene);
        result.map(|()| std::mem::take(&mut self.panel().edits))
    }
}

impl Director {
    fn pixels_of_window(&self) -> UVec2 {
        self.window_pixels.unwrap_or(self.cx.display.pixels)
    }

    /// Shows the inspector something that the player did. Returns what is left of that for the game.
    pub fn inspect(&mut self, event: Event) -> Option<Event> {
        if event == Event::button(Key::F10, true) && self.inspector.take().is_none() && self.shows_overlay() {
            self.open_inspector(None);
        }
        let pixels = self.pixels_of_window();
        match &mut self.inspector {
            Some(inspector) => inspector.share(event, &self.cx, pixels),
            None => Some(event),
        }
    }

    pub fn open_inspector(&mut self, selected: Option<NodeKey>) {
        let selected = selected.and_then(|key| node_of(&self.cx.scene, key));
        match Inspector::new(self.pixels_of_window(), Browsing::new(&self.cx.scene, selected)) {
            Ok(inspector) => self.inspector = Some(Box::new(inspector)),
            Err(error) => report(format_args!("the inspector cannot be opened: {error}")),
        }
    }

    /// Call after each frame, and while none is run. It is for the host to [`apply`](Self::apply) the edits.
    pub fn step_inspector(&mut self, dt: f32) -> GameResult<Vec<Edit>> {
        if !self.shows_overlay() {
            self.inspector = None;
        }
        let pixels = self.pixels_of_window();
        self.inspector.as_mut().map_or(Ok(Vec::new()), |inspector| inspector.step(&mut self.cx, pixels, dt))
    }

    /// While the inspector is open: the node that is selected, or else the root.
    pub fn inspected(&self) -> Option<NodeKey> {
        let panel: &Panel = self.inspector.as_ref()?.ui.running.downcast()?;
        Some(key_of(panel.browsing.selected.unwrap_or(self.cx.scene.root())))
    }

    /// That of whichever has the keyboard, for the clipboard and the input method.
    pub fn typing(&mut self) -> &mut Typing {
        match self.inspector.as_mut().filter(|inspector| inspector.ui.cx.scene.editing().is_some()) {
            Some(inspector) => &mut inspector.ui.cx.input.typing,
            None => &mut self.cx.input.typing,
        }
    }

    /// Call as each stage begins, and with none after the last.
    #[inline]
    pub(super) fn time_stage(&mut self, next: Option<FrameStage>) {
        let Some(inspector) = &mut self.inspector else { return };
        let now = Instant::now();
        if let Some((stage, start)) = std::mem::replace(&mut inspector.stage, next.map(|next| (next, now))) {
            inspector.timings[stage as usize] += (now - start).as_secs_f32();
        }
    }

    /// Makes the draw list, if the inspector is open.
    pub(super) fn draw_inspected(&mut self, size: UVec2) -> Option<Result<(), Error>> {
        let mut inspector = self.inspector.take()?;
        let start = Instant::now();
        let own = inspector.viewport(size);
        let of_game = inspector.viewport_of_game(&self.cx, size);
        inspector.panel().browsing.swap_cameras(&mut self.cx.scene);
        let result = self.draw_anew(size, &of_game, Some((&mut inspector.ui.cx.scene, &own)));
        inspector.panel().browsing.swap_cameras(&mut self.cx.scene);
        inspector.timings[DRAWING] = start.elapsed().as_secs_f32();
        self.inspector = Some(inspector);
        self.picture.cache_key = None;
        Some(result)
    }
}
