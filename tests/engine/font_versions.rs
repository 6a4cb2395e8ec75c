//! Bitmap fonts with stale entries, and in the spellings of other tools and versions.

use multiplane::Headless;
use multiplane::prelude::*;

use crate::made::*;

const HEAD: &str = "info size=8\ncommon lineHeight=8 base=8\n";

const PAGE: &str = "page id=0 file=\"page.png\"\n";

/// A glyph of 4x4 at the corner of page 0.
fn glyph(id: u32, advance: u32) -> String {
    format!("char id={id} x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance={advance} page=0\n")
}

/// A font in which `A` is 5 wide, and some more lines.
fn text(more: &str) -> String {
    format!("{HEAD}{PAGE}{}{more}\n", glyph(65, 5))
}

fn page() -> Vec<u8> {
    png(8, 8, |x, _| if x < 4 { WHITE } else { [0; 4] })
}

fn with(font: impl Into<Vec<u8>>) -> Headless {
    game_with((8.0, 8.0), vec![("type.fnt", font.into()), ("page.png", page())])
}

fn width(game: &mut Headless, words: &str) -> GameResult<f32> {
    Ok(Label::new(words).font(game.context().assets.font("type.fnt")?).size().x)
}

/// Checks that a font with one bad entry still has its `A`, and is reported once.
fn survives(font: impl Into<Vec<u8>>) -> GameResult {
    let mut game = with(font);
    assert_eq!(width(&mut game, "AA")?, 10.0);
    game.step_frames(1)?;
    assert_eq!(game.warnings().iter().filter(|warning| warning.contains("type.fnt")).count(), 1);
    Ok(())
}

/// A binary font in which `A` is 5 wide, and 1 less before a `V`, which is as wide.
fn binary(version: u8) -> Vec<u8> {
    let id = |letter: u8| if version < 3 { vec![letter, 0] } else { vec![letter, 0, 0, 0] };
    let words = |words: &[i16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let info = [words(&[8]), vec![0; if version < 2 { 11 } else { 12 }], b"a\0".into()].concat();
    let common = [words(&[8, 8, 8, 8, 1]), vec![0; if version < 3 { 1 } else { 5 }]].concat();
    let glyphs = b"AV".map(|letter| [id(letter), words(&[0, 0, 4, 4, 0, 0, 5]), vec![0, 15]].concat()).concat();
    let kerning = [id(b'A'), id(b'V'), words(&[-1])].concat();
    let mut file = vec![b'B', b'M', b'F', version];
    for (kind, block) in (1..).zip([info, common, b"page.png\0".into(), glyphs, kerning]) {
        // Before version 3, a block's length counts its own four bytes.
        let length = block.len() as u32 + if version < 3 { 4 } else { 0 };
        file.extend([[kind].as_slice(), &length.to_le_bytes(), &block].concat());
    }
    file
}

#[test]
fn glyph_on_a_page_that_is_not_listed_spares_the_rest() -> GameResult {
    survives(text(&glyph(66, 5).replace("page=0", "page=3")))
}

#[test]
fn glyph_beyond_its_page_spares_the_rest() -> GameResult {
    survives(text(&glyph(66, 5).replace("x=0", "x=40")))
}

#[test]
fn glyph_that_starts_before_its_page_keeps_its_advance() -> GameResult {
    assert_eq!(width(&mut with(text(&glyph(66, 7).replace("x=0", "x=-1"))), "AB")?, 12.0);
    Ok(())
}

#[test]
fn bad_kerning_line_spares_the_rest() -> GameResult {
    survives(text("kerning first=65 second=66"))
}

#[test]
fn missing_page_that_no_glyph_uses_spares_the_font() -> GameResult {
    survives(text("page id=1 file=\"gone.png\""))
}

#[test]
fn font_that_lists_no_page_uses_the_image_of_its_own_name() -> GameResult {
    let font = format!("{HEAD}{}", glyph(65, 5));
    assert_eq!(width(&mut game_with((8.0, 8.0), vec![("type.fnt", font.into()), ("type.png", page())]), "A")?, 5.0);
    Ok(())
}

#[test]
fn glyph_whose_page_is_not_a_number_is_on_the_first() -> GameResult {
    assert_eq!(width(&mut with(text(&glyph(66, 7).replace("page=0", "page=none"))), "B")?, 7.0);
    Ok(())
}

#[test]
fn ids_of_a_font_that_is_not_unicode_are_in_its_charset() -> GameResult {
    let font = text(&glyph(128, 7)).replace("size=8", "size=8 charset=\"ANSI\" unicode=0");
    assert_eq!(width(&mut with(font), "€")?, 7.0);
    Ok(())
}

#[test]
fn xml_font_with_a_bare_quote_for_a_letter() -> GameResult {
    let place = r#"x="0" y="0" width="4" height="4" xadvance="5""#;
    let glyphs = format!(r#"<char id="34" {place} letter="""/>{}<char id="65" {place} letter="A"/>"#, '\n');
    let head = r#"<info size="8"/><common lineHeight="8"/><pages><page id="0" file="page.png"/></pages>"#;
    assert_eq!(width(&mut with(format!("<font>{head}<chars>{glyphs}</chars></font>")), "\"A")?, 10.0);
    Ok(())
}

#[test]
fn binary_font_of_every_version() -> GameResult {
    for version in [3, 2, 1] {
        assert_eq!(width(&mut with(binary(version)), "AV")?, 9.0, "version {version}");
    }
    Ok(())
}

#[test]
fn binary_font_passes_over_a_block_of_an_unknown_kind() -> GameResult {
    assert_eq!(width(&mut with([binary(3), vec![9, 2, 0, 0, 0, 7, 7]].concat()), "AV")?, 9.0);
    Ok(())
}

#[test]
fn font_with_a_suffix_means_the_pages_with_that_suffix() -> GameResult {
    for suffix in ["-hd", "-ipad", "-ipadhd", "@2x"] {
        let font = format!("type{suffix}.fnt");
        let image = format!("page{suffix}.png");
        let mut game = game_with((8.0, 8.0), vec![(&font, text("").into()), (&image, page())]);
        game.context().assets.font(&font)?;
        game.step_frames(1)?;
        assert!(game.warnings().is_empty());
    }
    Ok(())
}

#[test]
fn lines_break_by_the_rules_of_unicode() -> GameResult {
    let letters: String = "ab -/山「」。".chars().map(|letter| glyph(letter.into(), 10)).collect();
    let font = with(text(&letters)).context().assets.font("type.fnt")?;
    for (words, lines) in [
        ("aa-bbb", ["aa-", "bbb"].as_slice()),
        ("aa/bbb", &["aa/", "bbb"]),
        ("a b\u{a0}ab", &["a", "b ab"]),
        ("aa\u{200b}bbb", &["aa", "bbb"]),
        ("山山山「山」", &["山山山", "「山」"]),
        ("山山山山。", &["山山山", "山。"]),
        ("a\u{2028}b\rab\r\nb", &["a", "b", "ab", "b"]),
        ("aaaaaa", &["aaaa", "aa"]),
        ("aaaa   b", &["aaaa", "b"]),
    ] {
        let places = |label: Label| -> GameResult<Vec<Vec2>> {
            let mut game = with("");
            game.context().scene.add(label.font(font.clone()).anchor((0.0, 1.0)).scale(0.1).at((1.0, 7.0)));
            Ok(crate::support::drawn(&mut game))
        };
        assert_eq!(places(Label::new(words).wrap(40.0))?, places(Label::new(lines.join("\n")))?, "{words:?}");
    }
    Ok(())
}

#[test]
fn unreadable_page_that_no_glyph_uses_spares_the_font() -> GameResult {
    survives(text("page id=1 file=\"type.fnt\""))
}
