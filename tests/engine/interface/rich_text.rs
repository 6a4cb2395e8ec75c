use multiplane::prelude::*;
use multiplane::{Headless, Image, Markup, Random, TextStyles};

use super::Player;
use crate::support::*;

const PROSE: &str = "The quick brown fox, which was très fatigué, jumps over the lazy dog.\n\nAVA finds it 12-fold.";

fn rich(template: &str) -> Label {
    Label::rich(Markup::new(template, &[]).unwrap())
}

fn styles() -> TextStyles {
    TextStyles::new().color("gold", Color::RED).icon("coin", Image::from_rgba(2, 1, [255; 8]).unwrap())
}

/// The middles of the quads that a label comes to, with its top-left corner at (10, 470).
fn quads(label: Label) -> Vec<Vec2> {
    drawn(&mut shown(label).0)
}

fn shown(label: Label) -> (Headless, NodeId) {
    let mut game = game();
    let id = game.scene().add(label.anchor((0.0, 1.0)).at((10.0, 470.0)));
    (game, id)
}

#[test]
fn spans_of_colour_move_no_letter_from_where_a_plain_label_has_it() {
    for align in [Align::Start, Align::Center, Align::Right] {
        for wrap in [90.0, 200.0, 300.0] {
            let coloured = rich(&PROSE.replace("AV", "A[color=#f00]V[/]").replace("ui", "[color=#0f0]ui[/]"));
            let [plain, coloured] =
                [Label::new(PROSE), coloured].map(|label| label.wrap(wrap).align(align).line_spacing(1.2));
            assert_near(coloured.size(), plain.size(), 0.01);
            let [plain, coloured] = [plain, coloured].map(quads);
            assert_eq!(plain.len(), coloured.len());
            plain.into_iter().zip(coloured).for_each(|(plain, coloured)| assert_near(coloured, plain, 1.01));
        }
    }
}

#[test]
fn sizes_fonts_and_icons_share_a_line() {
    let mut game = with_fixtures("font");
    let bitmap = game.context().assets.font("text.fnt").unwrap();
    let label = |template| Label::rich(styles().font("pixels", bitmap.clone()).markup(template, &[]).unwrap());
    let [a, large] = [16.0, 32.0].map(|size| Label::new("A").font_size(size).size());
    assert_near(label("A[size=32]A[/size][icon=coin]").size(), (a.x + large.x + 32.0, large.y), 0.01);
    let pixels = Label::new("AB").font(bitmap.clone()).font_size(16.0).size().x;
    assert_near(label("A[font=pixels]AB[/font]").size() * Vec2::X, (a.x + pixels, 0.0), 0.01);
}

#[test]
fn a_player_s_name_stays_text() {
    for name in ["[size=900]", "[/color]", "{name}", "[[", "[icon=coin]", "\u{fffc}"] {
        let markup = styles().markup("[color=gold]{name}[/color] [[{{{n}}]", &[("name", &name), ("n", &7)]).unwrap();
        assert_eq!(markup.text(), format!("{name} [{{7}}]"));
        assert_near(Label::rich(markup.clone()).size(), Label::new(markup.text()).size(), 0.01);
    }
    assert_eq!(Markup::new("{name} wins", &[("name", &"\u{202e}Eve")]).unwrap().text(), "Eve wins");
}

#[test]
fn bad_markup_is_an_error_that_names_the_place() {
    for (template, expected) in [
        ("é\néé [b]x", "line 2, column 4: there is no tag [b]; write [[ to show a bracket"),
        ("a [wave]b", "line 1, column 3: [wave] is not closed"),
        ("[wave][shake][/wave]", "column 14: [/wave] comes while [shake] is open"),
        ("[/]", "column 1: [/] closes nothing"),
        ("a [size", "column 3: this [ has no ]"),
        ("[size=big]", "[size] needs a number from 1 to 1000, not \"big\""),
        ("[size=NaN]", "[size] needs a number"),
        ("[color=#12]", "\"#12\" is not a colour"),
        ("[color=glod]", "there is no colour \"glod\"; the nearest is \"gold\""),
        ("[font=bold]", "there is no font \"bold\"; name it in a `TextStyles`"),
        ("Hi {nmae}", "column 4: there is no value for {nmae}"),
        ("[link={name}]", "a {key} cannot stand inside a tag"),
    ] {
        let message = styles().markup(template, &[("name", &"x")]).unwrap_err().to_string();
        assert!(message.contains(expected) && message.starts_with("markup \""), "{message}");
    }
}

#[test]
fn any_markup_is_refused_or_is_laid_out_and_drawn() {
    let pieces =
        ["[", "]", "{", "/", "[/]", "[/]", "[wave]", "[size=3]", "[link=a]", "[icon=coin]", "[pause=1]", "{v}"];
    let letters = [
        "é",
        "\u{301}",
        "fi",
        " ",
        "\n",
        "\r\n",
        "שלום",
        "(مرحبا)",
        "\u{202e}",
        "\u{2067}",
        "\u{200d}",
        "12",
        "\t",
        "\u{2029}",
    ];
    let mut read = 0;
    for seed in seeds(1500) {
        let random = &mut Random::new(seed);
        let piece = |_| if random.chance(0.15) { pieces[random.index(12)] } else { letters[random.index(14)] };
        let template: String = (0..14).map(piece).collect();
        let Ok(markup) = styles().markup(&template, &[("v", &"\u{301}x")]) else { continue };
        let label = Label::rich(markup).wrap(random.range(0.0..60.0)).max_height(random.range(0.0..60.0));
        let label = [label.clone().ellipsis(), label.clone().shrink_to_fit(), label][seed as usize % 3].clone();
        assert!(label.size().is_finite(), "{template:?}");
        quads(label);
        read += 1;
    }
    assert!(read > 200);
}

#[test]
fn text_that_reads_from_the_right_is_ordered_across_its_spans() {
    let (mut game, _) = shown(rich("[link=first]אבג[/] 12 [link=last]דהו[/]").wrap(200.0));
    let links: Vec<_> =
        (0..220).filter_map(|x| game.scene().link_at((x as f32, 460.0)).map(|link| (x, link))).collect();
    assert_eq!((&*links[0].1, links.last().unwrap()), ("last", &(210, "first".into())));
}

#[test]
fn a_typewriter_reveals_by_grapheme_and_no_word_jumps() {
    let whole = quads(Label::new(PROSE).wrap(120.0).typewriter(0.0));
    let (game, id) = &mut shown(Label::new(PROSE).wrap(120.0).typewriter(30.0));
    assert_eq!(drawn(game), []);
    for frame in 1..=100 {
        game.steps(1, 1.0 / 30.0);
        let label = game.scene().part::<Label>(*id).unwrap();
        assert_eq!((label.revealed(), label.is_typing()), (frame.min(92), frame < 92));
        let so_far = drawn(game);
        assert_eq!(so_far, whole[..so_far.len()]);
    }
    assert_eq!(drawn(game), whole);

    let markup = Markup::new("e\u{301}👩‍👩‍👧[pause=1]ab", &[]).unwrap();
    game.scene().change(*id, |label: &mut Label| label.set_markup(markup));
    let mut revealed_after = |seconds| {
        game.steps(1, seconds);
        game.scene().part::<Label>(*id).unwrap().revealed()
    };
    assert_eq!([0.0, 0.04, 1.0, 0.07].map(&mut revealed_after), [0, 1, 2, 3]);
    game.scene().set_text(*id, "again");
    game.scene().pause(*id);
    game.frames(60);
    assert_eq!(drawn(game), []);
    game.scene().change(*id, Label::finish_typing);
    assert_eq!(drawn(game).len(), 5);
}

#[test]
fn only_the_letters_that_wave_or_shake_move() {
    let (game, id) = &mut shown(rich("ab[wave]cd[/wave][shake]e[/shake]f").font_size(40.0));
    let (first, size) = (drawn(game), game.scene().bounds(*id));
    game.steps(1, 0.2);
    let moved: Vec<_> = first.into_iter().zip(drawn(game)).map(|(before, after)| before != after).collect();
    assert_eq!((moved, game.scene().bounds(*id)), (vec![false, false, true, true, true, false], size));
}

#[test]
fn a_link_is_picked_only_where_it_shows() {
    let (game, _) = &mut shown(rich("Go to [link=shop]the old shop[/link] now").wrap(90.0).typewriter(10.0));
    let mut links = |seconds| {
        game.steps(1, seconds);
        [(20.0, 460.0), (65.0, 460.0), (15.0, 440.0)].map(|point| game.scene().link_at(point).is_some())
    };
    assert_eq!([links(0.0), links(0.95), links(9.0)], [[false; 3], [false, true, false], [false, true, true]]);
}

#[test]
fn text_shrinks_or_is_cut_short_to_fit() {
    let label = || Label::new("A rather long name for a sword").font_size(20.0);
    let (natural, line) = (label().size().x, label().size().y);
    assert_near(label().wrap(100.0).shrink_to_fit().size(), (100.0, line * 100.0 / natural), 0.1);
    assert_near(label().wrap(900.0).shrink_to_fit().size(), (900.0, line), 0.01);
    let boxed = label().wrap(100.0).max_height(40.0).shrink_to_fit().size().y;
    assert!((30.0..=40.01).contains(&boxed), "{boxed}");

    let two_lines = label().max_height(2.5 * line);
    for (label, expected) in [(label(), "A rather…"), (two_lines, "A rather\nlong…")] {
        let [cut, expected] = [label.wrap(100.0), Label::new(expected).font_size(20.0)].map(|it| quads(it.ellipsis()));
        assert_eq!(cut.len(), expected.len());
        // An ellipsis that is added is not kerned.
        cut.into_iter().zip(expected).for_each(|(cut, expected)| assert_near(cut, expected, 3.0));
    }
}

#[test]
fn the_default_font_has_symbols_that_leave_its_baseline_alone() {
    let missing = Label::new("\u{e000}").size();
    for symbol in "←↑→↓♥♡★☆♠♣♦".chars() {
        let [with, without] = [format!("a{symbol}"), "a".into()].map(|text| quads(Label::new(text)));
        assert!(with.len() == 2 && with[0] == without[0], "{symbol}");
        assert_ne!(Label::new(symbol).size(), missing, "{symbol}");
    }
}
