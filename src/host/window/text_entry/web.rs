//! Text entry through an unseen element of the page. A canvas gets no input method, no soft keyboard and no paste.
//!
//! While a field has the keyboard, the element has the page's focus, and what it hears is passed on as the canvas's own.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    ClipboardEvent, CompositionEvent, EventTarget, HtmlCanvasElement, HtmlInputElement, InputEvent, KeyboardEvent,
};
use winit::platform::web::WindowExtWebSys;
use winit::window::Window;

use crate::input::typing::Typing;
use crate::input::{Event, Key, Lifecycle, with_keys};
use crate::view::Viewport;

/// The element always holds this, since a phone's keyboard says nothing of a Backspace that has nothing to delete.
const FILLER: &str = " ";
/// A smaller font would make Safari zoom in on the element.
const STYLE: &str = "position:fixed;width:1px;opacity:0;pointer-events:none;border:0;padding:0;font-size:16px";

#[derive(Default)]
pub(in crate::host::window) struct TextEntry {
    /// Made when a field first has the keyboard.
    page: Option<Rc<Page>>,
}

struct Page {
    canvas: HtmlCanvasElement,
    element: HtmlInputElement,
    events: RefCell<VecDeque<Event>>,
    is_wanted: Cell<bool>,
    selection: RefCell<String>,
    /// The element's style.
    placed: RefCell<String>,
}

impl TextEntry {
    /// Call after each frame.
    pub fn follow(&mut self, window: &Window, typing: &mut Typing, viewport: &Viewport) {
        // The browser has taken it already, from `selection`.
        typing.copied = None;
        if self.page.is_none() && typing.request.is_some() {
            self.page = window.canvas().and_then(|canvas| Page::open(canvas).ok());
        }
        let Some(page) = &self.page else { return };
        let was_wanted = page.is_wanted.replace(typing.request.is_some());
        let Some(request) = &typing.request else {
            if was_wanted && page.has_focus(&page.element) {
                _ = page.canvas.focus();
            }
            return;
        };
        page.selection.borrow_mut().clone_from(&request.selection);
        let kind = if request.is_masked { "password" } else { "text" };
        if page.element.type_() != kind {
            page.element.set_type(kind);
        }
        let (caret, canvas) =
            (request.caret.transformed(&viewport.to_pixels()), page.canvas.get_bounding_client_rect());
        let (corner, height) =
            (caret.min.as_dvec2() / window.scale_factor(), f64::from(caret.size().y) / window.scale_factor());
        let style =
            format!("{STYLE};left:{}px;top:{}px;height:{height}px", canvas.left() + corner.x, canvas.top() + corner.y);
        if *page.placed.borrow() != style {
            _ = page.element.set_attribute("style", &style);
            page.placed.replace(style);
        }
        if !was_wanted || page.has_focus(&page.canvas) {
            page.take_focus();
        }
    }

    /// Call after each of the window's events, and before each frame. Returns the next event of its own.
    pub fn next_event(&mut self, _: &mut Typing) -> Option<Event> {
        self.page.as_ref()?.events.borrow_mut().pop_front()
    }

    /// For when the canvas goes.
    pub fn close(&mut self) {
        self.page.take().iter().for_each(|page| page.element.remove());
    }

    /// Whether the window has lost the keyboard only to this.
    pub fn has_keyboard(&self) -> bool {
        self.page.as_ref().is_some_and(|page| page.is_wanted.get())
    }
}

impl Page {
    fn open(canvas: HtmlCanvasElement) -> Result<Rc<Self>, JsValue> {
        let document = canvas.owner_document().ok_or("there is no page")?;
        let element: HtmlInputElement = document.create_element("input")?.dyn_into()?;
        for (name, value) in
            [("autocomplete", "off"), ("autocorrect", "off"), ("autocapitalize", "off"), ("spellcheck", "false")]
        {
            element.set_attribute(name, value)?;
        }
        element.set_tab_index(-1);
        canvas.after_with_node_1(&element)?;
        let (events, is_wanted, selection, placed) = Default::default();
        let page = Rc::new(Self { canvas, element, events, is_wanted, selection, placed });

        let element = &page.element;
        page.listen(element, "keydown", |page, event: KeyboardEvent| page.key_down(&event))?;
        page.listen(element, "keyup", |page, event: KeyboardEvent| {
            page.send(key(&event).map(|key| Event::button(key, false)))
        })?;
        page.listen(element, "input", |page, event: InputEvent| page.input(&event))?;
        page.listen(element, "compositionupdate", |page, event: CompositionEvent| page.compose(event.data()))?;
        page.listen(element, "compositionend", |page, event: CompositionEvent| {
            page.compose(None);
            page.type_text(event.data());
        })?;
        page.listen(element, "paste", |page, event: ClipboardEvent| {
            event.prevent_default();
            page.send(
                event
                    .clipboard_data()
                    .and_then(|data| data.get_data("text/plain").ok())
                    .map(|text| Event::paste(&text)),
            );
        })?;
        for name in ["copy", "cut"] {
            page.listen(element, name, |page, event: ClipboardEvent| page.copy(&event))?;
        }
        page.listen(element, "blur", |page, event: web_sys::FocusEvent| {
            let is_to_canvas =
                event.related_target().is_some_and(|target| target == *page.canvas.unchecked_ref::<EventTarget>());
            page.send((!is_to_canvas).then_some(Event::Lifecycle(Lifecycle::FocusLost)));
        })?;
        page.listen(element, "focus", |page, _: web_sys::Event| page.send([Event::Lifecycle(Lifecycle::FocusGained)]))?;
        // A phone shows its keyboard only for a focus that is given while it handles a tap.
        page.listen(&page.canvas, "touchend", |page, _: web_sys::Event| {
            if page.is_wanted.get() {
                _ = page.canvas.focus();
                page.take_focus();
            }
        })?;
        Ok(page)
    }

    /// The listener lasts as long as the page.
    fn listen<E: JsCast + 'static>(
        self: &Rc<Self>,
        target: &EventTarget,
        name: &str,
        hear: fn(&Self, E),
    ) -> Result<(), JsValue> {
        let page = self.clone();
        let listener = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| hear(&page, event.unchecked_into()));
        target.add_event_listener_with_callback(name, listener.into_js_value().unchecked_ref())
    }

    fn send(&self, events: impl IntoIterator<Item = Event>) {
        self.events.borrow_mut().extend(events);
    }

    fn has_focus(&self, element: &web_sys::Element) -> bool {
        self.canvas.owner_document().and_then(|document| document.active_element()).as_ref() == Some(element)
    }

    fn take_focus(&self) {
        _ = self.element.focus();
        self.refill();
    }

    fn refill(&self) {
        self.element.set_value(FILLER);
        _ = self.element.set_selection_range(FILLER.len() as u32, FILLER.len() as u32);
    }

    fn key_down(&self, event: &KeyboardEvent) {
        // 229 is what a key is called while an input method has it.
        if event.is_composing() || event.key_code() == 229 {
            return;
        }
        let (name, key) = (event.key(), key(event));
        self.send(key.map(|key| if event.repeat() { Event::Repeat(key) } else { Event::button(key, true) }));
        let is_letter = name.chars().count() == 1;
        let is_shortcut = is_letter && (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        if is_shortcut {
            self.send(name.chars().map(Event::Text));
        }
        // What the field does by itself, the element must not do as well. Text and the clipboard come as their own events.
        let moves_or_deletes = key.is_some_and(|key| (Key::Left..=Key::PageDown).contains(&key) && key != Key::Space);
        let uses_clipboard = key == Some(Key::Insert) || (key == Some(Key::Delete) && event.shift_key());
        if (moves_or_deletes && !uses_clipboard) || (is_shortcut && "azy".contains(&name.to_lowercase())) {
            event.prevent_default();
        }
    }

    fn input(&self, event: &InputEvent) {
        match &*event.input_type() {
            _ if event.is_composing() => {}
            "insertText" | "insertReplacementText" => self.type_text(event.data()),
            "deleteContentBackward" => {
                self.send([true, false].map(|is_down| Event::button(Key::Backspace, is_down)));
                self.refill();
            }
            _ => {}
        }
    }

    fn compose(&self, text: Option<String>) {
        let text = text.unwrap_or_default();
        let caret = text.len();
        self.send([Event::Compose(text, caret)]);
    }

    fn type_text(&self, text: Option<String>) {
        self.send(text.unwrap_or_default().chars().map(Event::Text));
        self.refill();
    }

    fn copy(&self, event: &ClipboardEvent) {
        event.prevent_default();
        let selection = self.selection.borrow();
        if let Some(data) = event.clipboard_data().filter(|_| !selection.is_empty()) {
            _ = data.set_data("text/plain", &selection);
        }
    }
}

macro_rules! define_key_lookup {
    ($($key:ident=$code:ident,)*) => {
        /// A phone's keys have no places, so its Enter and Backspace are known only by their names.
        fn key(event: &KeyboardEvent) -> Option<Key> {
            let code = Some(event.code()).filter(|code| !code.is_empty()).unwrap_or_else(|| event.key());
            match &*code {
                $(stringify!($code) => Some(Key::$key),)*
                "MetaLeft" => Some(Key::SuperLeft),
                "MetaRight" => Some(Key::SuperRight),
                _ => None,
            }
        }
    };
}
with_keys!(define_key_lookup);
