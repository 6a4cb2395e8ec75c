//! Files that come from the page, and go to it.

use wasm_bindgen::{JsCast, JsValue};

use super::{call, global};
use crate::game::Context;

/// The page has fetched the game's files before the game starts, so loading them takes no waiting; but for those that it
/// lists as fetched on demand.
pub(super) fn mount(cx: &mut Context) {
    if let Ok(files) = global("multiplaneFiles").dyn_into::<js_sys::Map>() {
        files.for_each(&mut |bytes, name| {
            cx.assets.mount_files(name.as_string().map(|name| (name, js_sys::Uint8Array::new(&bytes).to_vec())));
        });
        files.clear();
    }
    if let Ok(names) = global("multiplaneOnDemand").dyn_into::<js_sys::Array>() {
        names.iter().filter_map(|name| name.as_string()).for_each(|name| cx.assets.remote().list(name));
    }
}

/// Starts to fetch the files that background loads are waiting for.
pub(super) fn fetch_wanted(cx: &Context) {
    for name in cx.assets.remote().take_wanted() {
        let remote = cx.assets.remote().clone();
        wasm_bindgen_futures::spawn_local(async move {
            let fetched = async {
                let promise = call("multiplaneFetch", &[name.as_str().into()])?;
                wasm_bindgen_futures::JsFuture::from(js_sys::Promise::resolve(&promise)).await
            };
            let cause = |error: JsValue| {
                error.dyn_ref::<js_sys::Error>().map_or(format!("{error:?}"), |error| error.message().into())
            };
            remote.deliver(&name, fetched.await.map(|bytes| js_sys::Uint8Array::new(&bytes).to_vec()).map_err(cause));
        });
    }
}

/// Offers what has just been drawn as a file, for each screenshot that the game has asked for.
pub(in crate::host) fn download_screenshots(cx: &mut Context, window: &winit::window::Window) {
    for path in std::mem::take(&mut cx.screenshots) {
        let download = || -> Result<(), JsValue> {
            let canvas = winit::platform::web::WindowExtWebSys::canvas(window).ok_or("there is no canvas")?;
            let link = canvas.owner_document().ok_or("there is no page")?.create_element("a")?;
            link.set_attribute("href", &canvas.to_data_url()?)?;
            link.set_attribute("download", &path.file_name().unwrap_or_default().to_string_lossy())?;
            link.unchecked_ref::<web_sys::HtmlElement>().click();
            Ok(())
        };
        if let Err(error) = download() {
            cx.assets.warnings.add_or_repeat(format!("the screenshot {} was not saved: {error:?}", path.display()));
        }
    }
}
