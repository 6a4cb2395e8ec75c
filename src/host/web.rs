//! What a game needs of the page that `./dev web` puts it in.

use wasm_bindgen::{JsCast, JsValue};

use crate::game::Context;

fn global(name: &str) -> JsValue {
    js_sys::Reflect::get(&js_sys::global(), &name.into()).unwrap_or_default()
}

/// The page has fetched the game's files before the game starts, so loading them takes no waiting; but for those that it
/// lists as fetched on demand.
pub(super) fn prepare(cx: &mut Context) {
    std::panic::set_hook(Box::new(|panic| show(&panic.to_string())));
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
                let promise = global("multiplaneFetch")
                    .dyn_into::<js_sys::Function>()?
                    .call1(&JsValue::NULL, &name.as_str().into())?;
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
pub(super) fn download_screenshots(cx: &mut Context, window: &winit::window::Window) {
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
