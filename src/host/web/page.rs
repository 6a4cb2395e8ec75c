//! The game's canvas, and the page's doings around it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{KeyboardEvent, WebGl2RenderingContext};
use winit::platform::web::WindowExtWebSys;
use winit::window::Window;

use super::{call, files, global, property, shortcuts};
use crate::game::{Context, ScreenOrientation};
use crate::input::KeySet;

pub(in crate::host) struct Page {
    shared: Rc<Shared>,
    webgl: Option<WebGl2RenderingContext>,
    /// What the screen has been locked to.
    orientation: ScreenOrientation,
}

/// What the listeners need.
#[derive(Default)]
struct Shared {
    window: RefCell<Weak<Window>>,
    keys_in_use: Cell<KeySet>,
}

impl Page {
    pub fn new() -> Self {
        let shared = Rc::<Shared>::default();
        // winit keeps every key from the browser, or none. So that is switched as a key goes down to the canvas, and back as it
        // comes up again.
        for is_going_down in [true, false] {
            let shared = shared.clone();
            let listener = Closure::<dyn Fn(KeyboardEvent)>::new(move |event: KeyboardEvent| {
                let is_let_through = is_going_down && shortcuts::is_the_browsers(&event, shared.keys_in_use.get());
                shared.window.borrow().upgrade().iter().for_each(|window| window.set_prevent_default(!is_let_through));
            });
            let (listener, page) =
                (listener.into_js_value(), js_sys::global().unchecked_into::<web_sys::EventTarget>());
            _ = page.add_event_listener_with_callback_and_bool("keydown", listener.unchecked_ref(), is_going_down);
        }
        Self { shared, webgl: None, orientation: ScreenOrientation::Any }
    }

    pub fn attach(&mut self, window: &Arc<Window>) {
        self.shared.window.replace(Arc::downgrade(window));
    }

    pub fn remove_canvas(&mut self) {
        self.webgl = None;
        self.shared
            .window
            .take()
            .upgrade()
            .and_then(|window| window.canvas())
            .iter()
            .for_each(|canvas| canvas.remove());
    }

    /// Call after each frame.
    pub fn follow(&mut self, cx: &Context, window: &Window) {
        files::fetch_wanted(cx);
        self.shared.keys_in_use.set(cx.input.keys_in_use());
        let wanted = if window.fullscreen().is_some() { cx.window.orientation } else { ScreenOrientation::Any };
        if std::mem::replace(&mut self.orientation, wanted) != wanted {
            let name = match wanted {
                ScreenOrientation::Any => "any",
                ScreenOrientation::Portrait => "portrait",
                ScreenOrientation::Landscape => "landscape",
            };
            _ = call("multiplaneOrientation", &[name.into()]);
        }
    }

    /// wgpu does not look. Call only if the canvas is being drawn on with WebGL, since asking would give it a context.
    pub fn has_lost_webgl(&mut self) -> bool {
        if self.webgl.is_none() {
            let canvas = self.shared.window.borrow().upgrade().and_then(|window| window.canvas());
            self.webgl = canvas.and_then(|canvas| canvas.get_context("webgl2").ok()?).map(JsCast::unchecked_into);
        }
        self.webgl.as_ref().is_none_or(WebGl2RenderingContext::is_context_lost)
    }
}

/// A browser that is emulating a device tells winit the canvas's size in real pixels, and pointers in emulated ones.
pub(in crate::host) fn canvas_pixels(window: &Window, told: UVec2) -> UVec2 {
    let (Some(canvas), scale) = (window.canvas(), window.scale_factor() as f32) else { return told };
    let expected = Vec2::new(canvas.client_width() as f32, canvas.client_height() as f32) * scale;
    if expected.abs_diff_eq(told.as_vec2(), scale + 1.0) { told } else { expected.round().as_uvec2() }
}

/// In pixels of the canvas: the top-left and bottom-right corners of what neither a notch nor a keyboard covers.
pub(in crate::host) fn safe_area(window: &Window) -> Option<[Vec2; 2]> {
    let corner = |object: &JsValue, x, y| {
        Some(Vec2::new(property(object, x).as_f64()? as f32, property(object, y).as_f64()? as f32))
    };
    let (safe, canvas) = (call("multiplaneSafeArea", &[]).ok()?, window.canvas()?.get_bounding_client_rect());
    let (min, mut max) = (corner(&safe, "left", "top")?, corner(&safe, "right", "bottom")?);
    // A keyboard leaves the page its size, and shrinks what is seen of it. So does a pinch, which is no reason to move anything.
    let seen = global("visualViewport");
    if property(&seen, "scale").as_f64().is_some_and(|scale| scale < 1.01) {
        let (top, height) = corner(&seen, "offsetTop", "height")?.into();
        max.y = max.y.min((top + height).ceil());
    }
    let origin = corner(&canvas, "left", "top")?;
    Some([min, max].map(|corner| (corner - origin) * window.scale_factor() as f32))
}
