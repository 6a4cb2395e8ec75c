use multiplane::prelude::*;
use multiplane::{Flex, FocusRing, Headless, Skin, WidgetState};

use super::{Player, showing};
use crate::support::*;

/// The picture for each state has its number as its border.
fn skin() -> Skin {
    let panel = |border| Panel::new(Sprite::solid((16.0, 16.0)), border, (100.0, 30.0));
    Skin::new(panel(0.0)).focused(panel(1.0)).hovered(panel(2.0)).held(panel(3.0)).disabled(panel(4.0))
}

fn worn(game: &mut Headless) -> (f32, Vec2) {
    game.frames(1);
    game.scene().each::<Panel>().map(|(.., panel)| (panel.borders[0], panel.size)).next().unwrap()
}

#[test]
fn a_skin_has_a_picture_for_each_state_of_any_kind_of_widget() {
    for kind in 0..3 {
        let (game, _, log) = &mut showing(|log| {
            let widget = match kind {
                0 => log.button("").with(skin()),
                1 => log.listener("").focusable(true).with(skin()),
                _ => log.button("").into(),
            };
            Flex::column().width(150.0).child(widget.name("it")).at((160.0, 240.0))
        });
        game.context().theme.focus_ring = FocusRing::AfterKey;
        game.context().theme.skin = Some(skin()).filter(|_| kind == 2);
        let (id, size) = (game.named("it"), vec2(150.0, [40.0, 30.0, 40.0][kind]));
        type Step = (fn(&mut Headless), f32);
        let steps: [Step; 7] = [
            (|_| (), 0.0),
            (|game| game.tap(Key::Down), 1.0),
            (|game| game.press(Key::Enter), 3.0),
            (|game| game.release(Key::Enter), 1.0),
            (|game| game.move_pointer((230.0, 240.0)), 2.0),
            (|game| game.press(Pointer::Primary), 3.0),
            (|game| game.lose_focus(), 2.0),
        ];
        for (step, state) in steps {
            step(game);
            assert_eq!(worn(game), (state, size), "kind {kind}: {}", log.take());
        }
        game.scene().change(id, |widget: &mut Widget| widget.enabled = false);
        game.scene().change(id, |it: &mut multiplane::Interactive| it.enabled = false);
        assert_eq!((worn(game).0, game.scene().widget_state(id)), (4.0, WidgetState::Disabled));
    }
}

#[test]
fn a_ring_that_waits_takes_the_first_key_and_stays_for_the_next_screen() {
    let (game, id, log) = &mut showing(|log| log.button("go").at((160.0, 240.0)));
    game.context().theme.focus_ring = FocusRing::AfterKey;
    game.keys([Key::Enter]);
    assert_eq!((log.take(), game.scene().widget_state(*id)), ("".into(), WidgetState::Focused));
    game.keys([Key::Enter]);
    let next = log.button("next");
    game.context().push(|cx| {
        cx.scene.add(next.name("next"));
        Ok(())
    });
    game.frames(1);
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "go next");
    game.click_at((300.0, 400.0));
    let next = game.named("next");
    assert_eq!(game.scene().widget_state(next), WidgetState::Normal);
}

#[test]
fn a_choice_goes_round_its_options() {
    let (game, id, log) = &mut showing(|log| {
        let log = log.clone();
        Widget::choice("Level", ["Easy", "Fair", "Hard"], 1, move |_, _, chosen| log.push(chosen)).at((160.0, 240.0))
    });
    game.keys([Key::Right, Key::Enter, Key::Left]);
    [160.0, 250.0, 70.0].into_iter().for_each(|x| game.click_at((x, 240.0)));
    assert_eq!(log.take(), "2 0 2 1 2 0");
    assert!(game.scene().each::<Label>().any(|(.., label)| label.text == "Easy"));
    game.scene().change(*id, |widget: &mut Widget| widget.options.clear());
    game.keys([Key::Right]);
    assert_eq!((log.take(), game.scene().each::<Label>().count()), ("".into(), 1));
}

#[test]
fn one_tab_among_its_siblings_is_selected() {
    let (game, id, log) = &mut showing(|log| {
        let tab = |name: &'static str| {
            let log = log.clone();
            Widget::tab(name, name == "Bag", move |_, _| log.push(name))
        };
        Flex::row().children(["Bag", "Map", "Log"].map(tab)).at((160.0, 240.0))
    });
    game.keys([Key::Enter, Key::Right, Key::Enter, Key::Enter, Key::Right]);
    let scene = game.scene();
    let states: Vec<_> = scene.children(*id).map(|tab| scene.widget_state(tab)).collect();
    assert_eq!(
        (log.take(), states),
        ("Map".into(), vec![WidgetState::Normal, WidgetState::Selected, WidgetState::Focused])
    );
}
