use multiplane::prelude::*;
use multiplane::{Flex, FlexAlign, FlexItem, Justify, ScrollView};

use super::{Player, showing};
use crate::support::*;

fn block(name: &str, width: f32, height: f32) -> NodeBuilder {
    Sprite::solid((width, height)).name(name)
}

fn plate(name: &str, width: f32, height: f32) -> NodeBuilder {
    Shape::rect((width, height)).name(name)
}

/// With its top-left corner at the origin.
fn cornered(layout: impl Into<NodeBuilder>) -> NodeBuilder {
    layout.anchor((0.0, 1.0)).name("layout")
}

#[test]
fn a_row_has_padding_and_gaps_and_shares_what_is_left() {
    let row = Flex::row().width(200.0).padding(10.0).gap(5.0).with(Shape::rect((1.0, 1.0))).children([
        block("a", 20.0, 40.0).anchor((0.0, 0.0)),
        plate("b", 10.0, 10.0).with(FlexItem::new().grow(1.0)),
        block("hidden", 99.0, 99.0).visible(false),
        plate("c", 20.0, 10.0).with(FlexItem::new().grow(2.0).align(FlexAlign::Stretch)),
        block("badge", 8.0, 8.0).with(FlexItem::new().absolute(true)).at((3.0, 4.0)),
    ]);
    let (game, id, _) = &mut showing(|_| cornered(row));
    assert_eq!(game.scene().bounds(*id), Rect::new((0.0, 0.0), (200.0, -60.0)));
    assert_eq!([game.size_of("b"), game.size_of("c")], [vec2(50.0, 10.0), vec2(100.0, 40.0)]);
    let places = ["a", "b", "c", "badge"].map(|name| game.place(name).to_array());
    assert_eq!(places, [[10.0, -50.0], [60.0, -30.0], [140.0, -30.0], [3.0, 4.0]]);
}

#[test]
fn a_stretched_picture_goes_back_to_its_own_size() {
    let (game, id, _) = &mut showing(|_| Flex::column().width(200.0).child(plate("a", 10.0, 10.0)));
    assert_eq!(game.size_of("a").x, 200.0);
    game.scene().change(*id, |flex: &mut Flex| flex.width = None);
    game.frames(1);
    assert_eq!(game.size_of("a").x, 10.0);
    game.scene().change(*id, |flex: &mut Flex| flex.width = Some(90.0));
    game.frames(1);
    game.scene().remove_part::<Flex>(*id);
    game.frames(1);
    assert_eq!((game.size_of("a").x, game.place("a")), (10.0, Vec2::ZERO));
}

#[test]
fn rows_wrap_and_grids_have_equal_columns() {
    let blocks = || ["a", "b", "c"].map(|name| block(name, 40.0, 20.0));
    let (game, ..) = &mut showing(|_| cornered(Flex::row().width(100.0).gap(10.0).wraps(true).children(blocks())));
    assert_eq!(
        [game.place("b"), game.place("c"), game.size_of("layout")],
        [vec2(70.0, -10.0), vec2(20.0, -40.0), vec2(100.0, 50.0)]
    );

    let wide = plate("wide", 1.0, 6.0).with(FlexItem::new().span(9));
    let grid = Flex::grid(2).gap(4.0).child(block("small", 10.0, 10.0)).child(block("large", 40.0, 20.0)).child(wide);
    let (game, ..) = &mut showing(|_| cornered(grid));
    assert_eq!([game.place("small"), game.place("large")], [vec2(20.0, -10.0), vec2(64.0, -10.0)]);
    assert_eq!(game.size_of("wide"), vec2(84.0, 6.0));
}

#[test]
fn a_layout_may_fill_the_window_and_spread_its_children() {
    let row = Flex::row()
        .fills_screen(true)
        .justify(Justify::Between)
        .children([block("a", 20.0, 20.0), block("b", 20.0, 20.0)]);
    let (game, ..) = &mut showing(|_| row.with(Pinned::new((0.5, 0.5), 0.0)));
    game.context().display.fit = multiplane::Fit::Expand;
    game.resize(640, 480);
    assert_eq!([game.place("a"), game.place("b")], [vec2(-150.0, 240.0), vec2(470.0, 240.0)]);
}

#[test]
fn groups_and_buttons_are_measured_by_what_is_in_them() {
    let group = Node::new()
        .name("group")
        .child(block("x", 10.0, 10.0).at((100.0, 0.0)))
        .child(block("y", 10.0, 10.0).scale(3.0));
    let (game, _, log) = &mut showing(|log| {
        let icon = log
            .button("")
            .with(Flex::row().padding(5.0).gap(2.0))
            .children([block("icon", 16.0, 16.0), block("more", 30.0, 8.0)]);
        let buttons = [log.button("One\nTwo\nThree").name("tall"), log.button("OK").name("short"), icon.name("iconic")];
        cornered(Flex::column().align(FlexAlign::Start).child(group).children(buttons)).at((0.0, 400.0))
    });
    assert_eq!((game.size_of("group"), game.place("y")), (vec2(120.0, 30.0), vec2(15.0, 385.0)));
    let line = Label::new("x").font_size(18.0).size().y;
    assert_near(game.size_of("tall") * Vec2::Y, (0.0, 40.0 + 2.0 * line), 0.01);
    assert!(game.size_of("short").x < 60.0 && game.size_of("iconic") == vec2(58.0, 26.0));
    let top = game.place("tall") + vec2(0.0, 40.0);
    game.click_at(top);
    assert_eq!(log.take(), "One\nTwo\nThree");
}

#[test]
fn text_wraps_to_the_room_that_it_is_given() {
    const WORDS: &str = "one two three four five six seven eight nine ten";
    let row = Flex::row().child(block("icon", 40.0, 10.0)).child(Label::new(WORDS).name("text"));
    let column = Flex::column().width(160.0).child(row).child(Widget::button(WORDS, |_, _| ()).name("button"));
    let (game, ..) = &mut showing(|_| cornered(column));
    assert_near(game.size_of("text"), Label::new(WORDS).wrap(120.0).size(), 0.01);
    assert!(game.size_of("button").x == 160.0 && game.size_of("button").y > 80.0);
    assert_near(game.size_of("layout"), (160.0, game.size_of("text").y + game.size_of("button").y), 0.01);
}

#[test]
fn an_item_slides_in_under_an_action_while_it_keeps_its_place() {
    let sliding = block("a", 20.0, 20.0).at((-300.0, 0.0)).running(MoveTo::new(1.0, Vec2::ZERO));
    let (game, id, _) = &mut showing(|_| cornered(Flex::column().child(sliding).child(block("b", 20.0, 20.0))));
    game.frames(29);
    assert_near(game.place("a"), (-140.0, -10.0), 0.01);
    // Neither a new place on the way nor a new z upsets it.
    let a = game.named("a");
    game.scene().set_z(a, 5);
    game.scene().add_child(*id, block("first", 20.0, 50.0).with(FlexItem::new().order(-1)));
    game.frames(40);
    assert_eq!([game.place("a"), game.place("b")], [vec2(10.0, -60.0), vec2(10.0, -80.0)]);
}

#[test]
fn a_size_can_be_asked_for_at_once_and_the_two_kinds_of_layout_nest() {
    let mut game = game();
    let inner =
        Flex::row().padding(3.0).child(Layout::row(2.0).children([block("a", 10.0, 4.0), block("b", 20.0, 8.0)]));
    let id = game.scene().add(cornered(Layout::column(1.0).child(inner).child(block("c", 6.0, 6.0))));
    game.context().lay_out();
    assert_eq!((game.scene().layout_size(id), game.place("b")), (vec2(38.0, 21.0), vec2(25.0, -7.0)));
}

#[test]
fn colliders_and_parallax_follow_a_layout() {
    let mut game = game();
    let ball = |name: &str| block(name, 20.0, 20.0).with(Collider::circle(4.0));
    game.scene().add(cornered(Flex::row().with(Parallax::new()).children([ball("a"), ball("b")])));
    game.frames(1);
    game.events(0.01);
    game.scene().add(Collider::circle(1.0).at((30.0, -10.0)));
    let (b, events) = (game.named("b"), game.events(0.01));
    assert!(events.iter().any(|(began, contact)| *began && (contact.a == b || contact.b == b)), "{events:?}");
    multiplane::internals::validate(game.scene()).unwrap();
}

#[test]
fn no_number_or_depth_brings_a_layout_down() {
    for bad in [f32::NAN, f32::INFINITY, -1e30, 1e30] {
        let item = FlexItem::new().grow(bad).width(bad).margin(bad).span(u32::MAX);
        let view = ScrollView::both((bad, bad)).child(Label::new("text").font_size(bad).wrap(bad));
        let flex = Flex::grid(u32::MAX).gap(bad).padding(bad).height(bad);
        let (game, ..) = &mut showing(|_| flex.child(block("a", bad, bad).with(item)).child(view));
        game.click_at((0.0, 0.0));
        game.draw_stats().unwrap();
    }
    let deep = (0..2000).fold(block("a", 5.0, 5.0), |inner, _| Flex::column().child(inner));
    let (game, ..) = &mut showing(|_| deep);
    assert!(game.warnings()[0].contains("nested more than 48 deep"));
    let (game, ..) = &mut showing(|_| Flex::grid(1).children((0..40_000).map(|_| Sprite::solid((1.0, 1.0)))));
    assert!(game.warnings()[0].contains("more than 10000 rows"));
}

#[test]
fn a_small_button_keeps_its_word_whole_and_a_name_gives_way_to_a_price() {
    let name = Label::new("Greater potion of everlasting health").ellipsis().with(FlexItem::new().grow(1.0));
    let small = Widget::button("Bag", |_, _| ()).size((44.0, 44.0));
    let (game, ..) = &mut showing(|_| Flex::row().width(240.0).child(name).child(Label::new("125 g")).child(small));
    assert!(game.scene().each::<Label>().all(|(.., label)| label.size().y < 30.0));
}
