//! A top-down action game in a dark hive, for one player or two. Sting out three nests of mites, and then the bear.
//!
//! WASD or the arrows fly, space or Enter stings, E opens the satchel, and Escape pauses. Gamepads and fingers work too.

pub mod bear;
pub mod bee;
#[path = "../skeleton/bruin.rs"]
mod bruin;
pub mod controls;
pub mod dialogue;
pub mod game;
mod hud;
pub mod menus;
pub mod mites;
mod props;
pub mod satchel;
pub mod slots;

use multiplane::*;

pub const SIZE: Vec2 = vec2(960.0, 540.0);
pub const INK: Color = Color::hex(0x1a1016);
pub const WAX: Color = Color::hex(0x3a2622);
pub const HONEY: Color = Color::hex(0xffc933);
pub const CREAM: Color = Color::hex(0xfff3d6);

pub const WALL: Group = Group::new(0);
pub const CRATE: Group = Group::new(1);
pub const BEE: Group = Group::new(2);
pub const FOE: Group = Group::new(3);
pub const STINGER: Group = Group::new(4);
pub const PALM: Group = Group::new(5);
pub const ITEM: Group = Group::new(6);
pub const QUEEN: Group = Group::new(7);

fn main() -> GameResult {
    app().flags().run(Loader::new)
}

pub fn app() -> App {
    App::new("Hive").size(SIZE).fixed_step(1.0 / 60.0)
}

pub struct Loader {
    loading: Loading,
    bar: NodeId,
}

impl Loader {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        cx.assets.set_normal_map_suffix("_n");
        cx.theme.fill = WAX;
        cx.theme.size = vec2(280.0, 42.0);
        cx.window.icon = Some(cx.assets.image("bee.png")?);
        controls::load(cx);
        menus::load_volumes(cx);

        let effects =
            ["boom", "coin", "crackle", "gift", "hurt", "lose", "pop", "roar", "sting", "swarm", "thud", "win"];
        let list = LoadList::new()
            .maps(["comb/level.tmx"])
            .atlases(["hive.json", "boss.json", "bruin.json"])
            .images(["comb/crate.png", "comb/nest.png"])
            .sounds(effects.map(|name| format!("sounds/{name}.wav")))
            .sounds(["sounds/hive.ogg"]);
        cx.scene.background = INK;
        cx.scene.add(Sprite::solid((308.0, 16.0)).color(WAX).at(SIZE / 2.0));
        let bar = cx.scene.add(Progress::new(Sprite::solid((300.0, 8.0)), Wipe::Right).color(HONEY).at(SIZE / 2.0));
        Ok(Self { loading: cx.assets.preload(list), bar })
    }
}

impl Screen for Loader {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        cx.scene.change(self.bar, |bar: &mut Progress| bar.value = self.loading.progress());
        if let Some(error) = self.loading.errors().pop() {
            return Err(error.into());
        }
        if self.loading.is_done() {
            // While it is kept, so is all that it has loaded.
            cx.shared.insert(self.loading.clone());
            cx.transition(Transition::fade(0.4)).replace(menus::Title::new);
        }
        Ok(())
    }
}

pub fn text(words: impl Into<String>, size: f32) -> Label {
    Label::new(words).font_size(size).fill(CREAM).outline(size / 9.0, INK).align(Align::Center)
}

/// A background, which grows with the layout on its node.
pub fn board() -> Shape {
    Shape::rounded_rect((28.0, 28.0), 14.0).fill(INK.with_alpha(0.92)).stroke(2.0, HONEY)
}

pub fn sound(cx: &mut Context, name: &str) -> GameResult<Sound> {
    Ok(cx.assets.sound(&format!("sounds/{name}.wav"))?.max_voices(4).range(700.0))
}
