//! Line breaks, and text that is not opaque.

use multiplane::Headless;
use multiplane::prelude::*;

use crate::pictures::*;

crate::cases![
    bitmap_font_keeps_a_full_stop_off_the_start_of_a_line,
    outline_does_not_show_through_fading_letters,
    a_label_with_an_outline_and_a_shadow_fades_as_one_picture,
    a_label_that_is_zooming_looks_much_as_it_does_at_rest,
];

/// A bitmap font in which every glyph is a block of 8x8. `。` is red and the rest are white.
fn blocks(game: &mut Headless, letters: &str) -> multiplane::Font {
    let mut text = "info face=\"a\" size=8\ncommon lineHeight=8 base=8 pages=1\npage id=0 file=\"f.png\"\n".to_owned();
    for letter in letters.chars() {
        let (id, x, side) = (letter as u32, 8 * u32::from(letter == '。'), if letter == ' ' { 0 } else { 8 });
        text += &format!("char id={id} x={x} y=0 width={side} height={side} xoffset=0 yoffset=0 xadvance=8 page=0\n");
    }
    let page = png(20, 8, |x, _| [WHITE, RED, [0; 4]][x as usize / 8]);
    game.context().assets.mount_files([("f.fnt", text.into_bytes()), ("f.png", page)]);
    game.context().assets.font("f.fnt").unwrap()
}

fn bitmap_font_keeps_a_full_stop_off_the_start_of_a_line() -> GameResult {
    let mut game = game_with((32.0, 16.0), vec![]);
    let font = blocks(&mut game, "山。");
    game.context().scene.add(Label::new("山山山山。山").font(font).wrap(32.0).at((16.0, 8.0)));
    assert_ne!(extent(&game.screenshot()?, |pixel| pixel == RED)[0], 0, "the full stop starts the second line");
    Ok(())
}

fn outline_does_not_show_through_fading_letters() -> GameResult {
    // White letters over white stay white at any opacity.
    let mut game = game_with((64.0, 96.0), vec![]);
    game.context().scene.background = Color::WHITE;
    let label = game.context().scene.add(Label::new("l").font_size(64.0).outline(4.0, Color::BLACK).at((32.0, 48.0)));
    assert_eq!(game.screenshot()?.pixel(32, 48), WHITE);
    game.context().scene[label].opacity = 0.5;
    assert_eq!(game.screenshot()?.pixel(32, 48), WHITE);
    Ok(())
}

fn a_label_with_an_outline_and_a_shadow_fades_as_one_picture() -> GameResult {
    // The larger is more than the screen, and there are many of the smaller.
    for (size, count) in [(40.0, 1), (700.0, 1), (14.0, 60)] {
        let shots = [1.0, 0.0, 0.4].map(|opacity| {
            let mut game = game_with((400.0, 300.0), vec![]);
            game.context().scene.background = Color::rgb(0.2, 0.6, 0.4);
            for number in 0..count {
                let label =
                    Label::new("Wg").font_size(size).outline(size / 10.0, Color::RED).shadow((3.0, -3.0), Color::BLUE);
                let place = if count == 1 {
                    vec2(200.0, 150.0)
                } else {
                    vec2((number % 8) as f32, (number / 8) as f32) * vec2(48.0, 36.0) + 20.0
                };
                game.context().scene.add(label.opacity(opacity).at(place));
            }
            game.screenshot().unwrap()
        });
        assert!(difference(&shots[0], &shots[1]) > 100);
        for ((solid, clear), faded) in pixels(&shots[0]).zip(pixels(&shots[1])).zip(pixels(&shots[2])) {
            let mixed = [0, 1, 2].map(|at| (0.4 * f32::from(solid[at]) + 0.6 * f32::from(clear[at])).round() as u8);
            assert_color(faded, mixed, 3);
        }
    }
    Ok(())
}

fn a_label_that_is_zooming_looks_much_as_it_does_at_rest() -> GameResult {
    let mut game = game_with((900.0, 600.0), vec![]);
    let label = game.context().scene.add(Label::new("Wg").font_size(20.0).at((450.0, 300.0)));
    for scale in [1.3, 4.1, 11.0, 27.0] {
        for share in [0.97, 0.98, 0.99, 1.0] {
            game.context().scene[label].scale = Vec2::splat(scale * share);
            game.draw_stats()?;
        }
        let (draft, exact) = (multiplane::internals::screenshot_with_drafts(&mut game)?, game.screenshot()?);
        let blurred = |picture| pixels(picture).filter(|pixel| (16..240).contains(&pixel[0])).count();
        let edges = [&draft, &exact].map(|picture| extent(picture, |pixel| pixel[0] > 100));
        assert!(draft != exact && (ink(&draft, 0) / ink(&exact, 0) - 1.0).abs() < 0.03, "{scale}");
        assert!(2 * blurred(&draft) < 3 * blurred(&exact), "{scale}: {} and {}", blurred(&draft), blurred(&exact));
        assert!(edges[0].iter().zip(edges[1]).all(|(draft, exact)| draft.abs_diff(exact) <= 1), "{scale}: {edges:?}");
    }
    Ok(())
}
