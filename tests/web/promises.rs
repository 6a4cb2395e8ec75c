//! Shows one of the scenes of `tests/fixtures/promises.rs` in a browser, for `run.mjs` to check. S saves a screenshot.
//! Numbers from 1000 give a loading screen, the game of `tests/fixtures/probe.rs`, and one that reads 3,000 files.

use multiplane::Stage;
use multiplane::prelude::*;

#[path = "../fixtures/probe.rs"]
mod probe;
#[path = "../fixtures/promises.rs"]
mod scenes;

/// Loads files that are fetched on demand, reports on each frame, and shows a rig once it has come.
fn on_demand(cx: &mut Context) -> GameResult {
    let list = multiplane::LoadList::new().sounds(["sound/click.mp3"]).rigs(["rig/imp_ske.json"]);
    let (loading, mut frames, mut is_shown) = (cx.assets.preload(list), 0, false);
    cx.scene.background = Color::BLACK;
    cx.add_system("report", Stage::Late, move |cx, _| -> GameResult {
        frames += 1;
        let errors = Vec::from_iter(loading.errors().iter().map(ToString::to_string));
        page::tell(&format!(r#"{{"frames": {frames}, "progress": {}, "errors": {errors:?}}}"#, loading.progress()));
        if loading.is_done() && !std::mem::replace(&mut is_shown, true) {
            cx.scene.add(multiplane::Skeleton::new(&cx.assets.rig("rig/imp_ske.json")?).at((160.0, 60.0)));
        }
        Ok(())
    });
    Ok(())
}

/// Each holds its own name.
fn many_files(cx: &mut Context) -> GameResult {
    let names = (0..3000).map(|number| format!("folder {}/é #{number}.txt", number % 7));
    let right = names.filter(|name| cx.assets.bytes(name).is_ok_and(|bytes| bytes == name.as_bytes())).count();
    page::say(&format!("{right} files"));
    Ok(())
}

fn main() -> GameResult {
    match page::scene_number() {
        1001 => return probe::app().run(|cx| probe::Probe::new(cx, page::say)),
        1002 => return App::new("Files").run(many_files),
        _ => {}
    }
    App::new("Promises").size(scenes::SIZE).run(|cx| {
        let Some(&(name, set_up)) = scenes::SCENES.get(page::scene_number()) else { return on_demand(cx) };
        let as_json = |scenes::Probe { at, color, slack }| format!("[{at:?}, {color:?}, {slack}]");
        let probes = set_up(cx)?.into_iter().map(as_json).collect::<Vec<_>>().join(", ");
        let mut report =
            Some(format!(r#"{{"name": "{name}", "count": {}, "probes": [{probes}]}}"#, scenes::SCENES.len()));
        let mut seconds = 0.0;
        cx.add_system("report", Stage::Late, move |cx, dt| {
            seconds += dt;
            if let Some(report) = report.take_if(|_| seconds > scenes::SETTLING) {
                page::tell(&report);
            }
            if cx.input.pressed(Key::S) {
                cx.save_screenshot("shots/promise.png");
            }
        });
        Ok(())
    })
}

#[cfg(target_arch = "wasm32")]
mod page {
    pub fn scene_number() -> usize {
        let number = js_sys::Reflect::get(&js_sys::global(), &"sceneNumber".into());
        number.ok().and_then(|number| number.as_f64()).unwrap_or_default() as usize
    }

    pub fn tell(report: &str) {
        js_sys::Reflect::set(&js_sys::global(), &"report".into(), &report.into()).unwrap();
    }

    pub fn say(line: &str) {
        web_sys::console::info_1(&line.into());
    }
}

/// On the desktop, `cargo run --example promises NUMBER` shows a scene in a window.
#[cfg(not(target_arch = "wasm32"))]
mod page {
    pub fn scene_number() -> usize {
        std::env::args().nth(1).and_then(|word| word.parse().ok()).unwrap_or_default()
    }

    pub fn tell(report: &str) {
        println!("{report}");
    }

    pub use self::tell as say;
}
