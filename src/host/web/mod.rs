//! What a game needs of the page that `web/bundle` puts it in. The page gives it functions whose names start with
//! `multiplane`, and a page of a game's own may lack any of them.

mod files;
mod page;
mod shortcuts;

use wasm_bindgen::{JsCast, JsValue};

pub(super) use self::files::download_screenshots;
pub(super) use self::page::{Page, canvas_pixels, safe_area};
use crate::base::error::{Error, GameError};
use crate::game::Context;

fn property(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

fn global(name: &str) -> JsValue {
    property(&js_sys::global(), name)
}

/// Calls a function of the page.
fn call(name: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    global(name).dyn_into::<js_sys::Function>()?.apply(&JsValue::NULL, &arguments.iter().collect())
}

fn document() -> Option<web_sys::Document> {
    web_sys::window()?.document()
}

pub(super) fn prepare(cx: &mut Context) {
    std::panic::set_hook(Box::new(|panic| show_error(&panic.to_string())));
    files::mount(cx);
}

pub(super) fn is_tab_hidden() -> bool {
    document().is_some_and(|document| property(&document, "visibilityState") == "hidden")
}

/// Escape and Shift, for two, do not count. A browser that does not say is given the benefit of the doubt.
#[cfg(feature = "audio")]
pub(super) fn has_had_gesture() -> bool {
    property(&property(&global("navigator"), "userActivation"), "hasBeenActive") != JsValue::FALSE
}

pub(super) fn set_title(title: &str) {
    document().into_iter().for_each(|document| document.set_title(title));
}

pub(super) fn set_icon(rgba: Option<&image::RgbaImage>) {
    let mut png = std::io::Cursor::new(Vec::new());
    rgba.into_iter().for_each(|rgba| _ = rgba.write_to(&mut png, image::ImageFormat::Png));
    _ = call("multiplaneIcon", &[js_sys::Uint8Array::from(&png.get_ref()[..]).into()]);
}

#[cfg(feature = "links")]
pub(super) fn open_url(url: &str) -> Result<(), &'static str> {
    let window = web_sys::window().ok_or("there is no page")?;
    window.open_with_url_and_target_and_features(url, "_blank", "noopener").map(drop).map_err(|_| "the browser refused")
}

pub(super) fn show_end() {
    _ = call("multiplaneEnded", &[]);
}

/// A page has no standard error, and nothing looks at what its `main` returns.
pub(super) fn fail(error: &GameError) {
    if let Some(Error::NoAdapter { cause }) = error.downcast_ref()
        && call("multiplaneCannotDraw", &[]).is_ok()
    {
        return web_sys::console::error_1(&cause.into());
    }
    show_error(&format!("{error:?}"));
}

fn show_error(message: &str) {
    web_sys::console::error_1(&message.into());
    _ = call("multiplaneFailed", &[message.into()]);
}
