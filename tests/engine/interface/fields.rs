use multiplane::prelude::*;
use multiplane::{Headless, Random, TextField};

use super::{Log, Player, showing};
use crate::support::*;

/// A field from (50, 380) to (270, 420) that has the keyboard, over a button. Its text starts at x = 64.
fn editing(field: TextField) -> (Headless, NodeId, Log) {
    let (mut game, id, log) = showing(|log| {
        let log = log.clone();
        field.submitted(move |_, _, text| log.push(format!("submit:{text}"))).name("field").at((160.0, 400.0))
    });
    game.add(log.button("OK").name("OK").at((160.0, 200.0)));
    game.scene().set_focus(id);
    game.frames(1);
    (game, id, log)
}

/// With brackets round the selection.
fn text(game: &mut Headless, id: NodeId) -> String {
    game.frames(1);
    let field = game.scene().part::<TextField>(id).unwrap();
    let (text, selection) = (&field.text, field.selection());
    format!("{}[{}]{}", &text[..selection.start], &text[selection.clone()], &text[selection.end..])
}

fn shown(game: &mut Headless) -> Vec<String> {
    game.frames(1);
    game.scene().each::<Label>().map(|(.., label)| label.text.clone()).filter(|text| text != "OK").collect()
}

#[test]
fn a_field_keeps_its_keys_from_the_game_and_the_other_widgets() {
    let (game, id, log) = &mut editing(TextField::new(""));
    game.type_text("Ann");
    game.tap(Key::Space);
    game.type_text(" Lee");
    game.press(Key::W);
    assert_eq!((text(game, *id), log.take()), ("Ann Lee[]".into(), "".into()));
    assert_eq!(game.context().input.direction(), Vec2::ZERO);
    game.keys([Key::F3, Key::Enter]);
    assert_eq!((log.take(), game.scene().editing()), ("game:F3 submit:Ann Lee".into(), None));
    game.keys([Key::Escape, Key::Down, Key::Space]);
    assert_eq!(log.take(), "game:Escape OK");
}

#[test]
fn editing_starts_and_ends_in_each_way() {
    let (game, id, log) = &mut editing(TextField::new("ab"));
    type Step = (fn(&mut Headless), bool);
    let steps: [Step; 11] = [
        (|game| game.tap(Key::Escape), false),
        (|game| game.type_text("c"), true),
        (|game| game.move_pointer((160.0, 201.0)), true),
        (|game| game.move_pointer((160.0, 200.0)), true),
        (|game| game.tap(Key::Down), false),
        (|game| game.tap(Key::Up), false),
        (|game| game.tap(Pad::South), true),
        (|game| game.tap(Pad::East), false),
        (|game| game.click((250.0, 400.0)), true),
        (|game| game.tap(Key::Tab), false),
        (|game| game.tap(Key::Tab), true),
    ];
    for (number, (step, is_editing)) in steps.into_iter().enumerate() {
        step(game);
        game.frames(1);
        assert_eq!(game.scene().editing().is_some(), is_editing, "step {number}");
    }
    assert_eq!((text(game, *id), log.take()), ("[abc]".into(), "".into()));
    game.scene()[*id].visible = false;
    game.keys([Key::A]);
    assert_eq!(log.take(), "game:A");
}

#[test]
fn what_is_typed_in_one_frame_keeps_its_order_with_clicks_and_keys() {
    let (game, id, log) = &mut editing(TextField::new(""));
    let other = game.add(TextField::new("").at((160.0, 300.0)));
    game.type_text("ac");
    game.tap(Key::Left);
    game.type_text("b");
    game.click((160.0, 300.0));
    game.type_text("x y");
    assert_eq!([text(game, *id), text(game, other)], ["ab[]c", "x y[]"]);
    game.type_text("z");
    game.tap(Key::Space);
    game.click((160.0, 200.0));
    assert_eq!((text(game, other), log.take()), ("x yz[]".into(), "OK".into()));
}

#[test]
fn it_edits_by_grapheme_and_by_word() {
    let (game, id, _) = &mut editing(TextField::new("one e\u{301}🇻🇳👩‍👩‍👧"));
    game.keys([Key::Backspace, Key::Left, Key::Left, Key::Delete]);
    assert_eq!(text(game, *id), "one []🇻🇳");
    game.type_text("two ");
    game.chord(Key::ControlLeft, Key::Backspace);
    game.chord(Key::ShiftLeft, Key::Home);
    assert_eq!(text(game, *id), "[one ]🇻🇳");
    game.keys([Key::Right]);
    assert_eq!(text(game, *id), "one []🇻🇳");
}

#[test]
fn a_length_limit_counts_graphemes() {
    let (game, id, _) = &mut editing(TextField::new("").max_length(3));
    game.paste("👩‍👩‍👧aeiou");
    assert_eq!(text(game, *id), "👩‍👩‍👧ae[]");
    game.type_text("\u{301}");
    game.frames(1);
    game.type_text("x");
    assert_eq!(text(game, *id), "👩‍👩‍👧ae\u{301}[]");
    let (game, id, _) = &mut editing(TextField::new(""));
    game.paste(&"é".repeat(1 << 20));
    game.type_text("more");
    assert_eq!(text(game, *id).len(), (32 << 10) + 2);
}

#[test]
fn the_clipboard_and_undo_go_by_the_player_s_layout() {
    let (game, id, _) = &mut editing(TextField::new(""));
    for letter in "red fox".chars() {
        game.type_text(&letter.to_string());
        game.frames(1);
    }
    game.chord(Key::ControlLeft, Key::A);
    game.chord(Key::SuperLeft, Key::X);
    assert_eq!((text(game, *id), game.clipboard()), ("[]".into(), "red fox"));
    game.chord(Key::ControlLeft, Key::V);
    game.chord(Key::ShiftLeft, Key::Insert);
    assert_eq!(text(game, *id), "red foxred fox[]");
    // On a French keyboard the Z is where the W would be, and on a Russian one it is я.
    for (key, letter, expected) in [
        (Key::W, "z", "red fox[]"),
        (Key::Z, "я", "[]"),
        (Key::Z, "", "red fox[]"),
        (Key::Z, "w", "red fox[]"),
        (Key::Z, "z", "red []"),
    ] {
        game.press(Key::ControlLeft);
        game.tap(key);
        game.type_text(letter);
        game.release(Key::ControlLeft);
        assert_eq!(text(game, *id), expected, "{key:?} {letter}");
    }
    game.chord(Key::ControlLeft, Key::Y);
    game.paste("\u{feff}a\tb\r\nc\u{7}\r\n");
    assert_eq!(text(game, *id), "red foxa b c[]");
}

#[test]
fn an_input_method_shows_its_text_until_it_has_finished() {
    let (game, id, log) = &mut editing(TextField::new("ab"));
    game.keys([Key::Left]);
    game.compose("にほ");
    game.keys([Key::Backspace, Key::Enter]);
    assert_eq!((shown(game), text(game, *id), log.take()), (vec!["aにほb".into()], "a[]b".into(), "".into()));
    game.compose("");
    game.type_text("日本");
    assert_eq!((shown(game), text(game, *id)), (vec!["a日本b".into()], "a日本[]b".into()));
}

#[test]
fn a_masked_field_shows_and_gives_nothing_away() {
    let (game, id, _) = &mut editing(TextField::new("").masked(true).placeholder("Password"));
    assert_eq!(shown(game), ["Password"]);
    game.type_text("se\u{301}cret");
    game.chord(Key::ControlLeft, Key::A);
    game.chord(Key::ControlLeft, Key::X);
    assert_eq!((shown(game), game.clipboard()), (vec!["••••••".into()], ""));
    assert!(!game.scene().dump().contains("cret") && text(game, *id) == "[se\u{301}cret]");
}

#[test]
fn the_pointer_places_the_caret_and_selects() {
    let x = |text: &str| 64.0 + Label::new(text).font_size(18.0).size().x;
    let (game, id, _) = &mut editing(TextField::new("one two three"));
    game.click((x("on") + 1.0, 400.0));
    assert_eq!(text(game, *id), "on[]e two three");
    game.move_pointer((x("one t"), 400.0));
    game.press(Pointer::Primary);
    game.frames(1);
    game.move_pointer((319.0, 10.0));
    game.release(Pointer::Primary);
    assert_eq!(text(game, *id), "one t[wo three]");
    game.click_at((x("one t"), 400.0));
    game.click_at((x("one t"), 400.0));
    assert_eq!(text(game, *id), "one [two] three");
    // A long text moves along with its caret.
    game.keys([Key::End]);
    game.paste(" four five six seven eight");
    game.frames(30);
    game.click((256.0 - (x("eight") - 64.0), 400.0));
    assert!(text(game, *id).ends_with("seven []eight"));
}

#[test]
fn many_lines_wrap_and_the_caret_keeps_its_column() {
    let (game, id, log) = &mut editing(TextField::new("wwww wwww wwww wwww\r\ni\r\niiiiiiiiiiii").lines(3));
    game.keys([Key::Up]);
    assert_eq!(text(game, *id), "wwww wwww wwww wwww\ni[]\niiiiiiiiiiii");
    game.keys([Key::Up]);
    assert_eq!(text(game, *id), "wwww wwww wwww wwww[]\ni\niiiiiiiiiiii");
    game.keys([Key::Home, Key::Up, Key::End, Key::Enter]);
    assert_eq!(text(game, *id), "wwww wwww wwww\n[] wwww\ni\niiiiiiiiiiii");
    game.chord(Key::ControlLeft, Key::Enter);
    assert!(log.take().starts_with("submit:wwww"));
}

#[test]
fn arrows_go_by_the_eye_in_text_that_reads_from_the_right() {
    let (game, id, _) = &mut editing(TextField::new("שלום"));
    game.keys([Key::Right]);
    assert_eq!(text(game, *id), "שלו[]ם");
    game.click((319.0 - 60.0, 400.0));
    assert_eq!(text(game, *id), "[]שלום");
}

#[test]
fn random_edits_are_undone_and_redone_exactly() {
    let pieces = ["a", " ", "\u{301}", "e\u{301}", "🇻", "\u{200d}", "👩", "\n", "two\nlines\n", "\r\n\n", "שלום", "fi"];
    let keys =
        [Key::Left, Key::Right, Key::Up, Key::Down, Key::Home, Key::End, Key::Backspace, Key::Delete, Key::X, Key::V];
    for seed in seeds(40) {
        let random = &mut Random::new(seed);
        let field = TextField::new("st\nart").lines(1 + seed as u32 % 2 * 2).masked(seed % 5 == 0).max_length(30);
        let (game, id, _) = &mut editing(field);
        game.keys([Key::End]);
        let plain = |game: &mut Headless| text(game, *id).replace(['[', ']'], "");
        let first = plain(game);
        for _ in 0..80 {
            game.scene().set_focus(*id);
            match random.index(6) {
                0 => game.type_text(random.choose(&pieces).unwrap()),
                1 => game.paste(random.choose(&pieces).unwrap()),
                2 => game.click(random.point(Rect::centered((160.0, 400.0), (200.0, 30.0)))),
                _ => game.chord(
                    *random.choose(&[Key::ShiftLeft, Key::ControlLeft, Key::F1]).unwrap(),
                    *random.choose(&keys).unwrap(),
                ),
            }
            game.frames(1);
        }
        game.scene().set_focus(*id);
        let last = plain(game);
        (0..100).for_each(|_| game.chord(Key::ControlLeft, Key::Z));
        assert_eq!(plain(game), first, "seed {seed}");
        (0..100).for_each(|_| game.chord(Key::ControlLeft, Key::Y));
        assert_eq!(plain(game), last, "seed {seed}");
    }
}

#[test]
fn a_game_may_filter_what_is_typed() {
    let filter = |cx: &mut Context, id, text: &str| {
        cx.scene.change(id, |field: &mut TextField| field.text = text.to_uppercase().replace('X', ""));
    };
    let (game, id, log) = &mut editing(TextField::new("AD").changed(filter));
    game.keys([Key::Left]);
    for letter in ["b", "x", "c"] {
        game.type_text(letter);
        game.frames(1);
    }
    assert_eq!(text(game, *id), "ABC[]D");
    game.type_text("x");
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "submit:ABCD");
}

#[test]
fn a_key_that_was_down_is_released_as_editing_starts() {
    #[derive(Default)]
    struct Releases(u32);
    let (game, id, _) = &mut showing(|_| TextField::new(""));
    game.context().add_system("count", multiplane::Stage::Update, |cx, _| {
        cx.shared.or_default::<Releases>().0 += u32::from(cx.input.released(Key::W));
    });
    game.press(Key::W);
    game.frames(1);
    game.scene().set_focus(*id);
    game.frames(3);
    game.release(Key::W);
    game.frames(3);
    assert_eq!(game.context().shared.or_default::<Releases>().0, 1);
}

#[test]
fn a_field_that_is_coming_in_gets_the_keyboard_but_not_a_double_enter() {
    for transition in [Transition::slide(1.0, Vec2::X), Transition::fade(1.0), Transition::fade(0.0)] {
        let (mut game, log) = (game(), Log::default());
        let (noted, behind) = (log.clone(), super::Behind(log.clone()));
        game.context().transition(transition).push(move |cx| {
            let field = TextField::new("").submitted(move |_, _, _| noted.push("submit"));
            let field = cx.scene.add(field.at((160.0, 240.0)).opacity(0.0).running(FadeIn::new(0.01)));
            cx.scene.set_focus(field);
            Ok(behind)
        });
        game.frames(4);
        let is_in_transition = game.context().is_in_transition();
        game.keys([Key::Enter]);
        assert_eq!(log.take(), if is_in_transition { "" } else { "submit" });
    }
}

#[test]
fn a_field_holds_no_more_than_two_thousand_lines() {
    let (game, id, _) = &mut editing(TextField::new("a\nb").lines(3));
    game.paste(&"\n".repeat(30_000));
    game.keys([Key::Enter]);
    assert_eq!(text(game, *id).lines().count(), 2000);
}
