//! Text entry through winit's input method, and arboard's clipboard.

use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{ImePurpose, Window};

use crate::base::geometry::Rect;
use crate::input::Event;
use crate::input::typing::Typing;
use crate::view::Viewport;

#[derive(Default)]
pub(in crate::host::window) struct TextEntry {
    /// What the window was last told: the caret's pixels, and whether the text is masked.
    told: Option<(Rect, bool)>,
    clipboard: Clipboard,
}

impl TextEntry {
    /// Call after each frame.
    pub fn follow(&mut self, window: &Window, typing: &mut Typing, viewport: &Viewport) {
        if let Some(text) = typing.copied.take() {
            self.clipboard.write(text);
        }
        let wanted = typing.request.as_ref().map(|it| (it.caret.transformed(&viewport.to_pixels()), it.is_masked));
        let before = std::mem::replace(&mut self.told, wanted);
        if before.is_some() != wanted.is_some() {
            // On a phone this is also what shows the keyboard.
            window.set_ime_allowed(wanted.is_some());
        }
        if let Some((caret, is_masked)) = wanted.filter(|_| before != wanted) {
            window.set_ime_purpose(if is_masked { ImePurpose::Password } else { ImePurpose::Normal });
            let (corner, size) = (caret.min.to_array(), caret.size().to_array());
            window.set_ime_cursor_area(PhysicalPosition::<f32>::from(corner), PhysicalSize::<f32>::from(size));
        }
    }

    /// Call after each of the window's events, and before each frame. Returns the next event of its own.
    pub fn next_event(&mut self, typing: &mut Typing) -> Option<Event> {
        typing.take_paste_request().then(|| self.clipboard.read())?.map(|text| Event::paste(&text))
    }

    /// Whether the window has lost the keyboard only to this.
    pub fn has_keyboard(&self) -> bool {
        false
    }
}

/// It is opened when it is first needed, and then kept: under X11, what was copied goes with it.
#[cfg(all(feature = "text", not(any(target_os = "android", target_os = "ios"))))]
#[derive(Default)]
struct Clipboard(Option<arboard::Clipboard>);

#[cfg(all(feature = "text", not(any(target_os = "android", target_os = "ios"))))]
impl Clipboard {
    fn with<T>(&mut self, work: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>) -> Option<T> {
        let opened = self.0.take().map_or_else(arboard::Clipboard::new, Ok);
        match opened.and_then(|clipboard| work(self.0.insert(clipboard))) {
            Ok(result) => return Some(result),
            Err(arboard::Error::ContentNotAvailable) => {}
            Err(error) => crate::base::report::report(format_args!("the clipboard cannot be used: {error}")),
        }
        None
    }

    fn read(&mut self) -> Option<String> {
        self.with(arboard::Clipboard::get_text)
    }

    fn write(&mut self, text: String) {
        self.with(|clipboard| clipboard.set_text(text));
    }
}

/// arboard has none for phones, so there it is the game's own.
#[cfg(not(all(feature = "text", not(any(target_os = "android", target_os = "ios")))))]
#[derive(Default)]
struct Clipboard(Option<String>);

#[cfg(not(all(feature = "text", not(any(target_os = "android", target_os = "ios")))))]
impl Clipboard {
    fn read(&mut self) -> Option<String> {
        self.0.clone()
    }

    fn write(&mut self, text: String) {
        self.0 = Some(text);
    }
}
