//! The pages of the atlas on the GPU, as they grow and shrink.

use multiplane::Headless;
use multiplane::internals::uploaded_bytes;
use multiplane::prelude::*;

use crate::pictures::*;

crate::cases![
    growing_the_atlas_uploads_only_what_is_new,
    art_that_stays_looks_the_same_once_the_pages_around_it_have_gone,
];

/// Every pixel of it depends on its number.
fn art(number: u32, side: u32) -> Sprite {
    Sprite::new(image(side, side, |x, y| [(number * 20) as u8, (x * 255 / side) as u8, (y * 255 / side) as u8, 255]))
}

fn place(game: &mut Headless, number: u32, side: u32) -> NodeId {
    let at = vec2((number % 4) as f32, (number / 4) as f32) * 25.0 + 12.5;
    let sprite = art(number, side).filter(Filter::Nearest).scale(24.0 / side as f32).at(at);
    game.context().scene.add(sprite)
}

fn growing_the_atlas_uploads_only_what_is_new() -> GameResult {
    let (mut game, mut at_once) = (stage(), stage());
    for number in 0..9 {
        place(&mut game, number, 1200);
        place(&mut at_once, number, 1200);
        game.screenshot()?;
    }
    assert_eq!(difference(&game.screenshot()?, &at_once.screenshot()?), 0);
    assert_eq!(game.draw_stats()?.pages, 9);
    assert_eq!(uploaded_bytes(&game), uploaded_bytes(&at_once));
    Ok(())
}

fn art_that_stays_looks_the_same_once_the_pages_around_it_have_gone() -> GameResult {
    let (mut game, mut fresh) = (stage(), stage());
    let nodes: Vec<NodeId> = (0..16).map(|number| place(&mut game, number, 900)).collect();
    game.screenshot()?;
    assert_eq!(game.draw_stats()?.pages, 4);
    for (number, node) in (0..).zip(nodes) {
        if number % 5 == 0 && number > 0 {
            place(&mut fresh, number, 900);
        } else {
            game.context().scene.remove(node);
        }
    }
    for _ in 0..1200 {
        game.step_frames(1)?;
        game.screenshot()?;
    }
    assert_eq!(game.draw_stats()?.pages, 1);
    assert_eq!(difference(&game.screenshot()?, &fresh.screenshot()?), 0);
    Ok(())
}
