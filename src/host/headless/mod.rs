//! The host with no window.

mod capture;
#[cfg(feature = "internals")]
pub mod internals;
mod screenshot;

use std::cell::OnceCell;

use glam::{UVec2, Vec2};

pub(crate) use capture::Capture;
pub use screenshot::Screenshot;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use screenshot::save_wanted;

use crate::base::error::{Error, GameResult};
use crate::draw::DrawStats;
use crate::game::director::Director;
use crate::game::{Context, Screen};
use crate::gpu::Renderer;
use crate::input::{Button, Event, Lifecycle, Pad, Pointer, Presence};
#[cfg(feature = "text")]
use crate::scene::tree::NodeId;

/// A game that is stepped by hand, for tests and tools. It needs no display, and no GPU until a picture is asked for.
///
/// ```
/// # use multiplane::prelude::*;
/// struct Ship(NodeId);
/// impl Screen for Ship {
///     fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
///         cx.scene[self.0].position += cx.input.direction() * 100.0 * dt;
///         Ok(())
///     }
/// }
///
/// let mut game = App::new("Test").headless(|cx| Ok(Ship(cx.scene.add(Node::new()))))?;
/// game.press(Key::Right);
/// game.step(0.5)?;
/// let ship = game.screen::<Ship>().unwrap().0;
/// assert_eq!(game.context().scene[ship].position, vec2(50.0, 0.0));
/// # Ok::<(), GameError>(())
/// ```
pub struct Headless {
    pub(crate) director: Director,
    renderer: Option<Renderer>,
    /// Gathered when they are asked for, and forgotten by whatever may add to them.
    warnings: OnceCell<Vec<String>>,
}

impl Headless {
    pub(crate) fn new(director: Director) -> Self {
        Self { director, renderer: None, warnings: OnceCell::new() }
    }

    /// Runs one frame of `dt` seconds.
    ///
    /// # Errors
    /// The first error of the game's code or of a command; the frame is completed all the same. A `dt` that is
    /// negative, NaN or infinite is an error that changes nothing.
    pub fn step(&mut self, dt: f32) -> GameResult {
        self.warnings.take();
        if dt >= 0.0 && dt.is_finite() {
            self.director.take_one_load();
        }
        let result = self.director.frame(dt);
        let edits = if result.is_ok() { self.director.step_inspector(dt)? } else { Vec::new() };
        edits.into_iter().for_each(|edit| self.director.apply(Event::Edit(edit)));
        self.save_screenshots();
        result
    }

    /// Saves those that the game has asked for.
    pub(crate) fn save_screenshots(&mut self) {
        let size = self.director.cx.display.pixels;
        screenshot::save_wanted(&mut self.director, |director| {
            Screenshot::take(director, renderer(&mut self.renderer)?, size)
        });
    }

    /// Runs frames of 1/60 s, and stops early if the game quits.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_frames(&mut self, frames: u32) -> GameResult {
        (0..frames).try_for_each(|_| if self.has_quit() { Ok(()) } else { self.step(1.0 / 60.0) })
    }

    /// The engine's side of the game. Changes made here count as if made in the next `update`.
    pub fn context(&mut self) -> &mut Context {
        self.warnings.take();
        &mut self.director.cx
    }

    /// The running screen, if it is an `S`.
    pub fn screen<S: Screen>(&self) -> Option<&S> {
        self.director.running.downcast()
    }

    /// The running screen, if it is an `S`.
    pub fn screen_mut<S: Screen>(&mut self) -> Option<&mut S> {
        self.director.running.downcast_mut().ok()
    }

    /// Whether the game has called [`Context::quit`].
    pub fn has_quit(&self) -> bool {
        self.director.cx.quitting
    }

    /// What has been reported, each once: the budgets that the running scene has overrun, the entries of files that
    /// were passed over, and the damaged saves that were set aside. They also go to the `log` crate, or to standard
    /// error if the game has set no logger.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| self.director.cx.warnings())
    }

    /// Puts a button down, until it is released.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.director.send(Event::button(button, true));
        if self.director.typing().take_paste_request() {
            self.director.send(Event::paste(self.clipboard()));
        }
    }

    /// Lets a button up.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.director.send(Event::button(button, false));
    }

    /// Sets how far a trigger or a stick of some gamepad is pushed, from 0 to 1.
    pub fn set_pad(&mut self, gamepad: u8, button: Pad, value: f32) {
        self.director.send(Event::Button { button: button.into(), value, gamepad });
    }

    /// Plugs in the gamepad of some number.
    pub fn connect_pad(&mut self, gamepad: u8) {
        self.director.send(Event::Gamepad(gamepad, true));
    }

    /// Unplugs a gamepad that was [connected](Self::connect_pad).
    pub fn disconnect_pad(&mut self, gamepad: u8) {
        self.director.send(Event::Gamepad(gamepad, false));
    }

    /// Presses and releases a button, both before the next frame.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    /// Moves the pointer to a place in design points.
    pub fn move_pointer(&mut self, position: impl Into<Vec2>) {
        self.director.send(Event::PointerMove(position.into()));
    }

    /// Takes the mouse out of the window.
    pub fn leave_window(&mut self) {
        self.director.send(Event::PointerLeft);
    }

    /// Moves the pointer, and presses and releases its primary button there.
    pub fn click(&mut self, position: impl Into<Vec2>) {
        self.move_pointer(position);
        self.tap(Pointer::Primary);
    }

    /// Clicks the middle of a widget or any other node, where the scene's own camera shows it. Whatever is on top there gets the click.
    ///
    /// # Errors
    /// [`Error::BadValue`] if the node has been removed, or its place is not a finite number.
    #[cfg(feature = "text")]
    pub fn click_on(&mut self, node: NodeId) -> Result<(), Error> {
        let middle = self.director.cx.scene.middle_on_screen(node);
        self.click(middle.ok_or_else(|| Error::bad_value("click_on", "the node has no place on the screen"))?);
        Ok(())
    }

    /// Puts a finger down, or moves one that is down.
    pub fn touch(&mut self, id: u64, position: impl Into<Vec2>) {
        self.director.send(Event::Touch(id, Some(position.into())));
    }

    /// Lifts a finger.
    pub fn lift(&mut self, id: u64) {
        self.director.send(Event::Touch(id, None));
    }

    /// Takes a finger away, as a gesture of the system does.
    pub fn cancel_touch(&mut self, id: u64) {
        self.director.send(Event::CancelTouch(id));
    }

    /// Turns the wheel by some notches.
    pub fn turn_wheel(&mut self, notches: impl Into<Vec2>) {
        self.director.send(Event::Wheel(notches.into()));
    }

    /// Types text, without pressing any key.
    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.director.send(Event::Text(letter)));
    }

    /// Shows the unfinished text of an input method. To finish it, compose nothing and then [type](Self::type_text) the
    /// result.
    pub fn compose(&mut self, text: &str) {
        self.director.send(Event::Compose(text.into(), text.len()));
    }

    /// Puts text on the [`clipboard`](Self::clipboard), and pastes it.
    pub fn paste(&mut self, text: &str) {
        self.director.cx.input.typing.copied = Some(text.into());
        self.director.send(Event::paste(text));
    }

    /// What was last copied or pasted. This is not the system's clipboard, but Control and V paste from it.
    pub fn clipboard(&self) -> &str {
        self.director.cx.input.typing.copied.as_deref().unwrap_or_default()
    }

    /// Does what switching to another window does: everything that is down comes up.
    pub fn lose_focus(&mut self) {
        self.warnings.take();
        self.director.send(Event::Lifecycle(Lifecycle::FocusLost));
    }

    /// Takes the game through a change, as a system would: `Suspending` comes after `FocusLost` and `Hidden`, `Resumed`
    /// before `Shown` and `FocusGained`, and `Closing` ends the game. A step does nothing while it is suspended.
    ///
    /// # Errors
    /// The first error of the game's code.
    pub fn go_through(&mut self, change: Lifecycle) -> GameResult {
        self.warnings.take();
        let now = self.director.cx.window.presence;
        let next = match change {
            Lifecycle::Suspending => Presence::SUSPENDED,
            Lifecycle::Resumed => Presence::HERE,
            Lifecycle::Closing => {
                self.director.cx.quit();
                return self.director.close();
            }
            _ => now.after(change),
        };
        now.changes_to(next).for_each(|change| self.director.send(Event::Lifecycle(change)));
        self.director.outcome()
    }

    /// Sets how many pixels a notch, a system bar or a keyboard takes from the left, the right, the top and the bottom, for the
    /// [safe area](crate::Scene::safe_bounds).
    pub fn set_insets(&mut self, [left, right, top, bottom]: [u32; 4]) {
        self.director.send(Event::Insets([left, top, right, bottom]));
    }

    /// The links that the game has passed to [`Context::open_url`], in order. With no window, none is really opened.
    #[cfg(feature = "links")]
    pub fn requested_urls(&self) -> &[String] {
        &self.director.cx.urls
    }

    /// Sets the size of pictures in pixels, as resizing a window would. It starts as the design size.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.director.send(Event::Resize(UVec2::new(width, height)));
    }

    /// Mixes the next so many seconds of sound, as left and right at 48 kHz. The game's own time does not pass.
    ///
    /// There is no mixer until the first call, so effects from before that are not heard, and music starts then.
    #[cfg(feature = "audio")]
    pub fn listen(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        self.director.cx.audio.listen(seconds)
    }

    /// What drawing the game as it is would take. This needs no GPU.
    ///
    /// # Errors
    /// [`Error::Graphics`] if the images do not fit in the atlas.
    pub fn draw_stats(&mut self) -> Result<DrawStats, Error> {
        self.warnings.take();
        self.director.draw(self.director.cx.display.pixels, None)?;
        Ok(self.director.picture.frame.stats())
    }

    /// Draws the game as it is.
    ///
    /// # Errors
    /// [`Error::NoAdapter`] if there is no GPU, real or software; [`Error::Graphics`] if it refuses.
    pub fn screenshot(&mut self) -> Result<Screenshot, Error> {
        self.screenshot_at(self.director.cx.display.pixels)
    }

    pub(crate) fn screenshot_at(&mut self, size: UVec2) -> Result<Screenshot, Error> {
        self.warnings.take();
        let picture = Screenshot::take(&mut self.director, renderer(&mut self.renderer)?, size);
        if picture.is_err() && self.renderer.as_ref().is_some_and(Renderer::is_lost) {
            return Screenshot::take(&mut self.director, renderer(&mut self.renderer)?, size);
        }
        picture
    }

    /// The name and back end of the GPU that draws the screenshots, such as `"llvmpipe (vulkan)"`.
    ///
    /// # Errors
    /// [`Error::NoAdapter`] if there is none.
    pub fn adapter(&mut self) -> Result<String, Error> {
        Ok(renderer(&mut self.renderer)?.describe())
    }
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Headless").field("context", &self.director.cx).finish_non_exhaustive()
    }
}

fn renderer(slot: &mut Option<Renderer>) -> Result<&mut Renderer, Error> {
    slot.take_if(|renderer| renderer.is_lost());
    match slot {
        Some(renderer) => Ok(renderer),
        None => Ok(slot.insert(Renderer::offscreen()?)),
    }
}
