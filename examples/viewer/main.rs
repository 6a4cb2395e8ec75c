//! Shows any file that the engine loads, and prints a summary of it: `viewer FILE [FLAGS]`.
//! Drag or use the arrow keys to pan, and the wheel or `-` and `=` to zoom. For a skeleton, S and A go through its skins and
//! animations.

mod exhibit;
pub mod format;

use std::ffi::OsString;

use multiplane::*;

use self::exhibit::Showing;

const SIZE: Vec2 = vec2(960.0, 640.0);

fn main() -> GameResult {
    let mut flags: Vec<_> = std::env::args_os().skip(1).collect();
    // It is the one argument that is neither a flag nor a flag's value.
    let takes_value = |at: usize| {
        ["--capture", "--frames", "--seed", "--size", "--record", "--replay"].iter().any(|flag| flags[at] == *flag)
    };
    let file =
        (0..flags.len()).find(|&at| !flags[at].to_string_lossy().starts_with('-') && (at == 0 || !takes_value(at - 1)));
    // A page has no command line.
    let sample = cfg!(target_arch = "wasm32").then(|| "platformer/level.tmx".into());
    show(file.map(|at| flags.remove(at)).or(sample), flags)
}

pub fn show(file: Option<OsString>, flags: Vec<OsString>) -> GameResult {
    App::new("Viewer: viewer FILE [FLAGS]").size(SIZE).flags_from(flags).run(|cx| Viewer::new(cx, file))
}

pub struct Viewer {
    dragged_from: Option<Vec2>,
    footer: NodeId,
}

impl Viewer {
    pub fn new(cx: &mut Context, file: Option<OsString>) -> GameResult<Self> {
        let file = file.ok_or("name a file to show: viewer FILE")?;
        let path = if cfg!(target_arch = "wasm32") { file.into() } else { std::path::absolute(file)? };
        let name = &*path.to_string_lossy();
        let (node, area, summary) = exhibit::load(&mut cx.assets, name)?;
        println!("{summary}");
        cx.scene.background = Color::hex(0x3a3f4b);
        cx.scene.add(node);
        cx.scene.camera.position = area.center();
        cx.scene.camera.zoom = (0.92 * SIZE / area.size()).min_element().min(8.0);
        let caption = Label::new(summary.lines().next().unwrap_or("")).outline(2.0, Color::BLACK);
        cx.scene.add_child(cx.scene.hud(), caption.anchor((0.0, 1.0)).at((8.0, SIZE.y - 4.0)));
        let footer = cx
            .scene
            .add_child(cx.scene.hud(), Label::new("").outline(2.0, Color::BLACK).anchor((0.0, 0.0)).at((8.0, 4.0)));
        Ok(Self { dragged_from: None, footer })
    }
}

impl Screen for Viewer {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let (camera, pointer) = (&mut cx.scene.camera, cx.input.pointer().filter(|_| cx.input.held(Pointer::Primary)));
        let drag =
            std::mem::replace(&mut self.dragged_from, pointer).zip(pointer).map_or(Vec2::ZERO, |(from, to)| from - to);
        camera.position += (drag + cx.input.direction() * 500.0 * dt) / camera.zoom;
        let keys = f32::from(cx.input.held(Key::Equal)) - f32::from(cx.input.held(Key::Minus));
        camera.zoom *= (2.0 * keys * dt + cx.input.wheel().y / 8.0).exp2();
        browse_skeleton(cx, self.footer)
    }
}

fn browse_skeleton(cx: &mut Context, caption: NodeId) -> GameResult {
    let Some((node, _, skeleton, Showing(places))) = cx.scene.each_pair_mut::<Skeleton, Showing>().next() else {
        return Ok(());
    };
    let rig = skeleton.rig().clone();
    let mut next = |place: usize, key, names: Vec<&str>| {
        places[place] = (places[place] + usize::from(cx.input.pressed(key))) % names.len().max(1);
        names.get(places[place]).map(|name| name.to_string())
    };
    let (skin, animation) =
        (next(0, Key::S, rig.skin_names().collect()), next(1, Key::A, rig.animation_names().collect()));
    skeleton.set_skins(&skin)?;
    if let Some(name) = &animation {
        cx.scene.play(node, rig.animation(name)?.fade(0.2).forever());
    }
    cx.scene.set_text(
        caption,
        format_args!("Skin (S): {}    Animation (A): {}", skin.unwrap_or_default(), animation.unwrap_or_default()),
    );
    Ok(())
}
