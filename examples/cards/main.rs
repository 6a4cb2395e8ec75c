//! A small card game, to show the interface. All of it works by mouse, by finger, and by keyboard or gamepad alone.
//!
//! Type a name, swipe to a foe, and drag cards onto it. It has no art files.

pub mod card;
pub mod dialog;
pub mod menu;
pub mod options;
pub mod table;

use multiplane::*;

pub const FELT: Color = Color::hex(0x17342c);
pub const WOOD: Color = Color::hex(0x3d2b33);
pub const GOLD: Color = Color::hex(0xffc933);

pub fn app() -> App {
    App::new("Cards").size((360.0, 560.0))
}

pub fn start(cx: &mut Context) -> GameResult<menu::Menu> {
    cx.theme.focus_ring = FocusRing::AfterKey;
    options::load(cx);
    menu::Menu::new(cx)
}

/// Adds a column that fills the screen.
pub fn page(cx: &mut Context, children: impl IntoIterator<Item = NodeBuilder>) -> NodeId {
    cx.scene.background = FELT;
    let column = Flex::column().fills_screen(true).padding(16.0).gap(12.0);
    cx.scene.add_child(cx.scene.hud(), column.with(Pinned::new((0.5, 0.5), 0.0)).children(children))
}

pub fn heading(text: &str) -> NodeBuilder {
    Label::new(text).font_size(32.0).fill(GOLD).align(Align::Center).into()
}

/// A background, which grows with the layout on its node.
pub fn board(color: Color) -> Shape {
    Shape::rounded_rect((24.0, 24.0), 12.0).fill(color)
}

fn main() -> GameResult {
    app().flags().run(start)
}
