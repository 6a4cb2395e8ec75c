//! What a game needs of the page that `./dev web` puts it in.

use wasm_bindgen::{JsCast, JsValue};

use crate::game::Context;

fn global(name: &str) -> JsValue {
    js_sys::Reflect::get(&js_sys::global(), &name.into()).unwrap_or_default()
}

/// The page has fetched the game's files before the game starts, so loading them takes no waiting.
pub(super) fn prepare(cx: &mut Context) {
    std::panic::set_hook(Box::new(|panic| show(&panic.to_string())));
    if let Ok(files) = global("multiplaneFiles").dyn_into::<js_sys::Map>() {
        files.for_each(&mut |bytes, name| {
            cx.assets.mount_files(name.as_string().map(|name| (name, js_sys::Uint8Array::new(&bytes).to_vec())));
        });
        files.clear();
    }
}

/// A page has no standard error, and nothing looks at what its `main` returns.
pub(super) fn fail(error: &crate::base::error::GameError) {
    show(&format!("{error:?}"));
}

fn show(message: &str) {
    web_sys::console::error_1(&message.into());
    if let Ok(show) = global("multiplaneFailed").dyn_into::<js_sys::Function>() {
        _ = show.call1(&JsValue::NULL, &message.into());
    }
}
