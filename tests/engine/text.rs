use multiplane::Font;
use multiplane::prelude::*;

use crate::support::*;

fn font(name: &str) -> Font {
    with_fixtures("font").context().assets.font(name).unwrap()
}

/// Where the glyphs are, from the top-left corner of the label.
fn glyphs(label: Label) -> Vec<Vec2> {
    let mut game = game();
    game.scene().add(label.anchor((0.0, 1.0)).at((10.0, 400.0)));
    drawn(&mut game).into_iter().map(|middle| middle - vec2(10.0, 400.0)).collect()
}

#[test]
fn every_bmfont_encoding_kerns_wraps_and_aligns() {
    for file in ["text.fnt", "xml.fnt", "binary.fnt"] {
        let label = |text: &str| Label::new(text).font(font(file));
        assert_eq!([label("AV").size(), label("VA\r\n").size()], [vec2(10.0, 10.0), vec2(11.0, 20.0)], "{file}");
        assert_eq!(label("AV").font_size(25.0).size(), vec2(25.0, 25.0));
        assert_eq!(glyphs(label("AV")), [vec2(2.0, -5.0), vec2(7.0, -5.0)]);
        assert_eq!(
            glyphs(label("A AA").wrap(15.0).align(Align::Right)),
            [vec2(12.0, -5.0), vec2(7.0, -15.0), vec2(12.0, -15.0)]
        );
        assert_eq!(label("AAAAA").wrap(11.0).size(), vec2(11.0, 30.0));
    }
}

#[test]
fn an_opentype_font_measures_wraps_and_aligns() {
    let label = |text: &str| Label::new(text).font(font("blocks.otf")).font_size(20.0);
    assert_eq!(label("A日\nA").size(), vec2(30.0, 40.0));
    assert_eq!(label("日日日").wrap(45.0).line_spacing(2.0).size(), vec2(45.0, 80.0));
    assert_eq!(glyphs(label("日日\nA").align(Align::Center))[2], vec2(20.0, -31.0));
    assert_eq!(label("A\u{2029}A").size(), label("A\nA").size());
    assert_eq!(label("A").font_size(f32::NAN).size(), Vec2::ZERO);
}

#[test]
fn fallbacks_are_tried_in_order_and_end_with_the_default() {
    let width = |text: &str, font: &Font| Label::new(text).font(font.clone()).font_size(100.0).size().x;
    let (blocks, plain) = (font("blocks.otf"), Font::default());
    assert_eq!(width("b", &blocks), width("b", &plain));
    assert_eq!(width("日", &plain.fallback(&blocks)), 100.0);
    assert_eq!(width("A", &plain.fallback(&blocks)), width("A", &plain));
    assert_eq!(width("A", &font("arabic.ttf").fallback(&blocks)), 50.0);
}

#[test]
fn vietnamese_is_the_same_composed_or_not() {
    assert_eq!(glyphs(Label::new("Việt")), glyphs(Label::new("Vie\u{323}\u{302}t")));
}

#[test]
fn arabic_is_joined_and_starts_at_the_right() {
    let label = |text: &str| Label::new(text).font(font("arabic.ttf")).font_size(40.0);
    let apart: f32 = "سلام".chars().map(|letter| label(&letter.to_string()).size().x).sum();
    assert!(label("سلام").size().x < 0.85 * apart);
    assert!(glyphs(label("سلام").wrap(300.0)).iter().all(|glyph| glyph.x > 200.0));
    assert!(glyphs(label("سلام").wrap(300.0).align(Align::Left)).iter().all(|glyph| (0.0..100.0).contains(&glyph.x)));
}

#[test]
fn labels_that_keep_scaling_stop_making_glyphs_and_are_exact_once_they_rest() -> GameResult {
    let start = |allows_drafts| {
        let mut game = game();
        multiplane::internals::allow_drafts(&mut game, allows_drafts);
        let label = game.scene().add(Label::new("1280").outline(1.0, Color::BLACK).at((160.0, 240.0)));
        (game, label)
    };
    let [drafted, exact] = [true, false].map(|allows_drafts| {
        let (mut game, label) = start(allows_drafts);
        let mut pictures = std::collections::HashSet::new();
        let mut zoom = |scales: &mut dyn Iterator<Item = f32>| {
            for scale in scales {
                game.scene()[label].scale = Vec2::splat(scale);
                game.step_frames(1).unwrap();
                assert_eq!(game.draw_stats().unwrap().quads, 8);
                pictures.extend(multiplane::internals::instances(&game).iter().map(|glyph| glyph.look));
            }
            pictures.len()
        };
        let first = zoom(&mut (0..30).map(|step| 1.0 + step as f32 / 10.0));
        let second = zoom(&mut (0..290).rev().map(|step| 1.003 + step as f32 / 100.0));
        zoom(&mut std::iter::repeat_n(2.2, 12));
        (second - first, multiplane::internals::instances(&game))
    });
    assert!(drafted.0 == 0 && exact.0 > 100, "{} and {} new pictures", drafted.0, exact.0);
    assert_eq!(drafted.1, exact.1);
    Ok(())
}
