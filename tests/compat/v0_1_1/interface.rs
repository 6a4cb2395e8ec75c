//! Layouts, scroll views, fields, gestures and dialogs.

use multiplane::*;

use super::{app, assert_near, dot, note, notes, stage};

fn on_hud(game: &mut Headless, node: impl Into<NodeBuilder>) -> GameResult<NodeId> {
    let scene = &mut game.context().scene;
    let node = scene.add_child(scene.hud(), node);
    game.step_frames(1).map(|()| node)
}

fn find(game: &mut Headless, name: &str) -> NodeId {
    game.context().scene.find(name).unwrap()
}

#[test]
fn a_flex_places_its_children_and_leaves_their_positions_alone() -> GameResult {
    let mut game = stage();
    let block = |name: &str| Sprite::solid((20.0, 20.0)).name(name);
    let row = Flex::row().width(200.0).height(60.0).padding(10.0).gap(5.0).wraps(false).align(FlexAlign::End).justify(Justify::Start);
    let children = [
        block("last").with(FlexItem::new().order(1).margin(2.0).align(FlexAlign::Start)),
        block("first"),
        FlexItem::new().grow(1.0).into(),
        Flex::grid(2).padding_xy((0.0, 0.0)).with(FlexItem::new().absolute(true).span(1)),
    ];
    let row = on_hud(&mut game, row.children(children).at((200.0, 150.0)))?;
    let [first, last] = ["first", "last"].map(|name| find(&mut game, name));
    game.context().lay_out();
    let scene = &game.context().scene;
    assert_eq!((scene.layout_size(row), scene[first].position), (vec2(200.0, 60.0), Vec2::ZERO));
    assert_near(scene.world_position(first), (120.0, 140.0), 1e-3);
    assert_near(scene.world_position(last), (278.0, 158.0), 1e-3);
    Ok(())
}

struct Shop {
    sold: u32,
}

impl Screen for Shop {}

#[test]
fn widgets_call_back_by_pointer_and_by_key() -> GameResult {
    let mut game = app().headless(|_| Ok(Shop { sold: 0 }))?;
    let skin = Skin::new(Shape::rect((120.0, 30.0))).hovered(Sprite::new(dot())).held(Panel::new(Sprite::new(dot()), 2.0, (9.0, 9.0)));
    game.context().theme.skin = Some(skin.focused(Shape::circle(9.0)).selected(Shape::circle(9.0)).disabled(Shape::circle(9.0)));
    game.context().theme.focus_ring = FocusRing::AfterKey;
    let widgets = [
        Widget::button_on("Buy", |shop: &mut Shop, _, _| shop.sold += 1).with(Tooltip::new("Costs 3").delay(0.2)).name("buy"),
        Widget::choice("Size", ["Small", "Large"], 0, |cx, _, chosen| note(cx, chosen)).into(),
        Widget::tab("Sell", false, |cx, _| note(cx, "sell")).name("sell"),
        Widget::toggle_on("Wrap", false, |_: &mut Shop, cx, _, on| note(cx, on)).into(),
        Widget::slider_on("Tip", 0.0, |_: &mut Shop, _, _, _| ()).focusable(false).into(),
    ];
    on_hud(&mut game, Flex::column().fills_screen(true).children(widgets))?;
    let [buy, sell] = ["buy", "sell"].map(|name| find(&mut game, name));
    game.click_on(buy)?;
    game.step_frames(1)?;
    game.leave_window();
    // The first only shows the ring.
    for key in [Key::Down, Key::Down, Key::Right, Key::Down, Key::Enter, Key::Down, Key::Space] {
        game.tap(key);
        game.step_frames(2)?;
    }
    assert_eq!((game.screen::<Shop>().unwrap().sold, notes(&mut game)), (1, "1 sell true".into()));
    assert_eq!(game.context().scene.widget_state(sell), WidgetState::Selected);
    Ok(())
}

#[test]
fn a_field_is_typed_into() -> GameResult {
    let mut game = stage();
    let field = TextField::new("").placeholder("Name").max_length(4).lines(1).masked(false);
    let field = field.changed(|cx, _, text| note(cx, text)).submitted(|cx, _, text| note(cx, format!("{text}!")));
    let field = on_hud(&mut game, field.at((200.0, 150.0)))?;
    game.click_on(field)?;
    game.step_frames(1)?;
    assert_eq!(game.context().scene.editing(), Some(field));
    game.type_text("é");
    game.step_frames(1)?;
    game.paste("toile");
    game.step_frames(1)?;
    game.tap(Key::Enter);
    game.step_frames(1)?;
    assert_eq!((notes(&mut game), game.context().scene.editing()), ("é étoi étoi!".into(), None));
    Ok(())
}

#[test]
fn a_long_list_makes_only_the_rows_in_view() -> GameResult {
    let mut game = stage();
    let rows = Rows::new(1_000_000, 20.0, |_, row| Ok(Label::new(row.to_string())));
    let list = on_hud(&mut game, ScrollView::vertical((100.0, 100.0)).bounces(false).bars(true).with(rows).at((100.0, 150.0)))?;
    game.context().scene.change(list, |view: &mut ScrollView| view.set_offset((0.0, 2000.0)));
    game.step_frames(2)?;
    let rows: &Rows = game.context().scene.part(list).unwrap();
    assert_eq!([0, 100, 104, 200].map(|row| rows.node(row).is_some()), [false, true, true, false]);

    let pages = [(); 3].map(|()| Sprite::solid((100.0, 100.0)));
    let pager = on_hud(&mut game, ScrollView::horizontal((100.0, 100.0)).paging(true).children(pages).at((300.0, 150.0)))?;
    game.context().scene.change(pager, |view: &mut ScrollView| view.scroll_to_page(2));
    game.step_frames(120)?;
    let view: &ScrollView = game.context().scene.part(pager).unwrap();
    assert_eq!((view.page(), view.page_count(), view.offset(), view.is_moving()), (2, 3, view.max_offset(), false));
    Ok(())
}

#[test]
fn a_card_is_dragged_onto_a_pile() -> GameResult {
    let tell = || {
        Interactive::new(|cx, _, gesture| match gesture {
            Gesture::Press(_) => note(cx, "press"),
            Gesture::DragStart(_) => note(cx, "start"),
            Gesture::DragEnter(_) => note(cx, "enter"),
            Gesture::DropOn(_) => note(cx, "drop"),
            Gesture::Receive(_) => note(cx, "receive"),
            Gesture::Tap(_) | Gesture::Drag { delta: Vec2::ZERO, .. } | Gesture::Pinch { factor: 0.0, .. } => note(cx, "wrong"),
            _ => {}
        })
    };
    let mut game = stage();
    on_hud(&mut game, Sprite::solid((60.0, 60.0)).with(tell().takes_drops(true)).at((300.0, 150.0)))?;
    on_hud(&mut game, Sprite::solid((40.0, 40.0)).with(tell().draggable(true).returns(true)).at((100.0, 150.0)))?;
    for x in [100.0, 200.0, 300.0] {
        game.touch(1, (x, 150.0));
        game.step_frames(2)?;
    }
    game.lift(1);
    game.step_frames(2)?;
    assert_eq!(notes(&mut game), "press start enter drop receive");
    Ok(())
}

#[test]
fn a_modal_and_a_shield_keep_the_pointer_out() -> GameResult {
    let mut game = stage();
    on_hud(&mut game, Widget::button("Go", |cx, _| note(cx, "go")).at((100.0, 50.0)))?;
    let shield = on_hud(&mut game, Sprite::solid((400.0, 100.0)).with(Shield::new()).at((200.0, 50.0)))?;
    let click = |game: &mut Headless| {
        game.click((100.0, 50.0));
        game.step_frames(2).map(|()| notes(game))
    };
    assert_eq!(click(&mut game)?, "");
    game.context().scene.remove(shield);
    let close = Interactive::new(|cx, dialog, gesture| gesture == Gesture::Dismiss && cx.scene.remove(dialog));
    let dialog = Sprite::solid((50.0, 50.0)).with(Modal::new().backdrop(Color::BLACK)).with(close);
    let dialog = on_hud(&mut game, dialog.at((300.0, 250.0)))?;
    assert_eq!(game.context().scene.modal(), Some(dialog));
    assert_eq!([click(&mut game)?, click(&mut game)?], ["", "go"]);
    Ok(())
}

#[test]
fn controls_on_the_screen_act_as_a_gamepad() -> GameResult {
    let mut game = stage();
    on_hud(&mut game, TouchControl::stick(40.0).base(Sprite::new(dot())).knob(Sprite::new(dot())).always(true).at((50.0, 50.0)))?;
    on_hud(&mut game, TouchControl::button(Pad::South, 30.0).label("A").always(true).at((350.0, 50.0)))?;
    game.touch(1, (50.0, 50.0));
    game.touch(2, (350.0, 50.0));
    game.step_frames(1)?;
    game.touch(1, (150.0, 50.0));
    game.set_insets([10, 20, 30, 40]);
    game.step_frames(1)?;
    let cx = game.context();
    assert!(cx.input.direction() == Vec2::X && cx.input.held(Pad::South) && cx.input.uses_touch());
    assert_eq!(cx.scene.safe_bounds(), Rect::new((10.0, 40.0), (380.0, 270.0)));
    Ok(())
}
