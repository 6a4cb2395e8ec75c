//! The pictures of the manual's pages on text, layout and widgets.

use multiplane::prelude::*;
use multiplane::{Flex, FlexAlign, FlexItem, Justify, Markup, ScrollView, Skin, TextField, TextStyles};

use super::compare;
use crate::pictures::{image, stage_with_fixtures};

crate::cases![stored_rich_text, stored_layouts, stored_controls];

const GOLD: Color = Color::hex(0xffc933);

fn sheet(
    size: Vec2,
    layout: Flex,
    children: impl IntoIterator<Item = NodeBuilder>,
) -> GameResult<multiplane::Headless> {
    App::new("Interface").size(size).headless(|cx| {
        cx.scene.background = Color::hex(0x22303c);
        cx.scene.add(layout.fills_screen(true).padding(12.0).gap(10.0).children(children).at(size / 2.0));
        Ok(())
    })
}

fn boxed(child: impl Into<NodeBuilder>) -> NodeBuilder {
    Flex::column().padding(6.0).with(Shape::rounded_rect((8.0, 8.0), 4.0).fill(Color::hex(0x34485a))).child(child)
}

fn stored_rich_text() -> GameResult {
    let mut fonts = stage_with_fixtures();
    let arabic = multiplane::Font::default().fallback(&fonts.context().assets.font("font/arabic.ttf")?);
    let coin = image(32, 32, |x, y| match vec2(x as f32, y as f32).distance(Vec2::splat(15.5)) {
        ..9.0 => [255, 226, 130, 255],
        ..15.0 => [230, 160, 30, 255],
        _ => [0; 4],
    });
    let styles = TextStyles::new().color("gold", GOLD).icon("coin", coin).font("arabic", arabic);
    let rich =
        |template| styles.markup(template, &[("name", &"[size=90]Eve")]).map(|it| Label::rich(it).font_size(18.0));
    let long = || Label::new("The Everburning Sword of the Old King").font_size(18.0);
    let rows = [
        rich("Pay [size=28][color=gold]120[/color][/size] [icon=coin] at [link=shop]the shop[/link], {name}.")?.into(),
        rich("[wave]Letters that wave[/wave], and [color=#ff6a5a][shake]that shake[/shake][/color].")?
            .outline(2.0, Color::BLACK)
            .into(),
        rich("[font=arabic]س[color=gold]لا[/color]م (12) سلام[/font]")?.into(),
        Label::rich(Markup::new("←↑→↓ ♥♡ ★☆ ♠♣♦ ✓✗ ▲▶▼◀ ●○", &[])?).font_size(18.0).into(),
        Flex::grid(2).gap(10.0).children([long().shrink_to_fit(), long().ellipsis()].map(boxed)),
        long().typewriter(40.0).into(),
    ];
    let mut game = sheet(vec2(420.0, 248.0), Flex::column(), rows)?;
    game.step_frames(30)?;
    compare(&mut game, "rich-text")
}

fn stored_layouts() -> GameResult {
    let tag = |text: &str| boxed(Label::new(text).align(Align::Center));
    let grow = |share| FlexItem::new().grow(share);
    let words = "a row that wraps starts another line when it runs out of room".split(' ');
    let cells = (1..=5).map(|cell| tag(&cell.to_string()).with(FlexItem::new().span(if cell == 4 { 2 } else { 1 })));
    let rows = [
        Flex::row().gap(6.0).children([tag("its own"), tag("grow 1").with(grow(1.0)), tag("grow 2").with(grow(2.0))]),
        Flex::row().justify(Justify::Between).children(["spread", "between", "the edges"].map(tag)),
        Flex::row().gap(6.0).wraps(true).children(words.map(tag)),
        Flex::grid(3).gap(6.0).children(cells),
        ScrollView::horizontal((0.0, 46.0))
            .focusable(false)
            .with(Flex::row().gap(6.0).align(FlexAlign::Start))
            .children((1..20).map(|number| tag(&format!("scroll {number}")))),
    ];
    compare(&mut sheet(vec2(420.0, 336.0), Flex::column(), rows)?, "layouts")
}

fn stored_controls() -> GameResult {
    let plate = |color| Shape::rounded_rect((40.0, 40.0), 8.0).fill(Color::hex(color)).stroke(2.0, Color::BLACK);
    let skin = || Skin::new(plate(0x3f7d4e)).hovered(plate(0x58a86b)).held(plate(0x27502f)).disabled(plate(0x555555));
    let button = |text| Widget::button(text, |_, _| ());
    let skinned = [button("Focused"), button("Hovered"), button("Held"), button("Disabled").enabled(false)];
    let cells = skinned.map(|button| button.with(skin())).into_iter().chain([
        Widget::choice("Level", ["Easy", "Nightmarish"], 1, |_, _, _| ()).into(),
        button("A button whose text needs two lines").into(),
        TextField::new("").placeholder("A placeholder").into(),
        TextField::new("masked").masked(true).into(),
        TextField::new("A field of several lines wraps its text, and scrolls to keep its caret in view.")
            .lines(2)
            .with(FlexItem::new().span(2)),
    ]);
    let mut game = sheet(vec2(480.0, 314.0), Flex::grid(2), cells)?;
    let focused = game.context().scene.focus().ok_or("nothing has the focus")?;
    game.touch(1, (100.0, 232.0));
    game.step_frames(1)?;
    game.move_pointer((350.0, 282.0));
    game.step_frames(1)?;
    game.context().scene.set_focus(focused);
    game.context().lay_out();
    compare(&mut game, "controls")
}
