//! The options, with rebinding, and their save.

use multiplane::*;

use super::{heading, page};

/// How fast a dialog types, in letters a second.
const SPEEDS: [(&str, f32); 3] = [("Slow", 15.0), ("Normal", 40.0), ("Fast", 120.0)];
const ACTIONS: [(&str, Key, Pad); 2] = [("Deck", Key::D, Pad::North), ("Give up", Key::Q, Pad::Select)];

#[derive(Default)]
struct TextSpeed(usize);

pub fn text_speed(cx: &mut Context) -> f32 {
    SPEEDS[cx.shared.or_default::<TextSpeed>().0 % SPEEDS.len()].1
}

fn bind_defaults(cx: &mut Context) {
    for (action, key, pad) in ACTIONS {
        cx.input.unbind(action).bind(action, key).bind(action, pad);
    }
}

/// A save that cannot be read leaves the defaults.
pub fn load(cx: &mut Context) {
    bind_defaults(cx);
    let (speed, bindings) = cx.saves.load("options", 1).ok().flatten().unwrap_or((1, Bindings::default()));
    cx.shared.insert(TextSpeed(speed));
    cx.input.restore_bindings(&bindings);
}

/// Where nothing can be stored, the options last until the game ends.
fn store(cx: &mut Context) {
    let options = (cx.shared.or_default::<TextSpeed>().0, cx.input.all_bindings());
    cx.saves.store("options", 1, &options).unwrap_or_else(|error| eprintln!("{error}"));
}

fn show_bindings(cx: &mut Context) {
    for (action, ..) in ACTIONS {
        let buttons: Vec<_> = cx.input.bindings(action).map(|button| button.to_string()).collect();
        if let Some(widget) = cx.scene.find(action).and_then(|id| cx.scene.part_mut::<Widget>(id)) {
            widget.text = buttons.join(", ");
        }
    }
}

/// A key takes the place of the action's key, and a gamepad's button of its button. Escape or a click leaves both.
fn rebind(cx: &mut Context, widget: NodeId, action: &'static str) {
    cx.scene.change(widget, |widget: &mut Widget| widget.text = "Press a button".into());
    cx.wait_for_button(move |cx, new| {
        let is_alike = |old: &_| std::mem::discriminant(old) == std::mem::discriminant(&new);
        let old = cx.input.bindings(action).find(is_alike);
        if let Some(old) = old.filter(|_| new != Key::Escape.into()) {
            cx.input.rebind(action, old, new);
        }
        show_bindings(cx);
        store(cx)
    });
}

pub fn screen(cx: &mut Context) -> GameResult {
    let chosen = cx.shared.or_default::<TextSpeed>().0;
    let speed = Widget::choice("Text speed", SPEEDS.map(|(name, _)| name), chosen, |cx, _, chosen| {
        cx.shared.insert(TextSpeed(chosen));
        store(cx)
    });
    let binding = |(action, ..): (&'static str, _, _)| {
        let button = Widget::button("", move |cx, widget| rebind(cx, widget, action));
        [
            Label::new(action).font_size(18.0).with(FlexItem::new().align(FlexAlign::Center)),
            button.name(action).with(FlexItem::new().span(2)),
        ]
    };
    let reset = Widget::button("Reset", |cx, _| {
        bind_defaults(cx);
        show_bindings(cx);
        store(cx)
    });
    // The system may refuse fullscreen, or leave it.
    cx.add_system("fullscreen", Stage::Update, |cx, _| {
        if let Some(switch) = cx.scene.find("fullscreen").and_then(|id| cx.scene.part_mut::<Widget>(id)) {
            switch.value = cx.display.fullscreen.into();
        }
    });
    let rows = [
        heading("Options"),
        speed.name("speed"),
        Widget::toggle("Fullscreen", cx.display.fullscreen, |cx, _, on| cx.display.fullscreen = on).name("fullscreen"),
        Flex::grid(3).gap(12.0).children(ACTIONS.into_iter().flat_map(binding)),
        reset.with(Tooltip::new("Puts every button back as it was at first.")).name("reset"),
        FlexItem::new().grow(1.0).into(),
        Widget::button("Back", |cx, _| cx.pop()).name("back"),
    ];
    page(cx, rows);
    show_bindings(cx);
    Ok(())
}
