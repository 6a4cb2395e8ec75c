//! GPU memory follows the art in use.

use multiplane::Image;
use multiplane::prelude::*;

/// Adds so many images of one size.
fn fill(cx: &mut Context, count: u32, width: u32, height: u32) -> GameResult {
    for _ in 0..count {
        let image = Image::from_rgba(width, height, vec![255; (4 * width * height) as usize])?;
        cx.scene.add(Sprite::new(image).at((480.0, 270.0)));
    }
    Ok(())
}

#[test]
fn the_pages_of_a_level_that_has_gone_are_freed() {
    let mut game = App::new("t").headless(|cx| fill(cx, 12, 1920, 1080)).unwrap();
    assert!(game.draw_stats().unwrap().pages >= 6);
    game.context().transition(Transition::cross_fade(0.5)).replace(|cx| fill(cx, 1, 1920, 1080));
    for _ in 0..3600 {
        game.step_frames(1).unwrap();
        game.draw_stats().unwrap();
    }
    assert_eq!(game.draw_stats().unwrap().pages, 1, "pages for one image, a minute later");
}

#[test]
fn power_of_two_art_packs_well() {
    let pages =
        |side, count| App::new("t").headless(|cx| fill(cx, count, side, side)).unwrap().draw_stats().unwrap().pages;
    let got = (pages(1024, 20), pages(2048, 1));
    assert!(got.0 <= 10 && got.1 <= 2, "pages for 20 of 1024x1024, and for one of 2048x2048: {got:?}");
}

#[test]
fn an_image_past_the_limit_of_pixels_is_refused() {
    assert!(Image::from_rgba(32768, 8193, vec![0; 32768 * 8193 * 4]).is_err());
}
