//! Pictures that are made or sent ahead of being drawn, and loads in a recording.

use multiplane::internals::{lose_device, uploaded_bytes};
use multiplane::*;

use crate::made::{game_with, png};
use crate::pictures::{BLUE, RED, at, difference, pixels};

crate::cases![
    loaded_images_go_to_the_gpu_a_few_a_frame_and_at_once_if_they_are_drawn,
    an_svg_has_an_edge_of_one_pixel_at_any_scale,
];

const IMAGE_BYTES: u64 = 500 * 500 * 4;

fn loaded_images_go_to_the_gpu_a_few_a_frame_and_at_once_if_they_are_drawn() -> GameResult {
    let names = Vec::from_iter((0..12).map(|number| format!("{number}.png")));
    let files = (0..).zip(&names).map(|(number, name)| (&**name, png(500, 500, |_, _| [number * 20, 0, 255, 255])));
    let mut game = game_with((120.0, 10.0), files.collect());
    let show = |game: &mut Headless, number: usize| -> GameResult<u8> {
        let sprite = game.context().assets.sprite(&names[number])?;
        game.context().scene.add(sprite.anchor((1.0, 0.5)).at((120.0 - 10.0 * number as f32, 5.0)));
        Ok(at(&game.screenshot()?, 115 - 10 * number as u32, 5)[0])
    };
    game.screenshot()?;
    let (loading, before) = (game.context().assets.preload(LoadList::new().images(&names)), uploaded_bytes(&game));
    let sent = |game: &Headless| (uploaded_bytes(game) - before) / IMAGE_BYTES;
    game.step_frames(12)?;
    game.screenshot()?;
    assert_eq!((loading.is_done(), sent(&game)), (true, 3));
    assert_eq!((show(&mut game, 11)?, sent(&game)), (220, 7));
    for expected in [10, 12, 12] {
        game.step_frames(1)?;
        game.screenshot()?;
        assert_eq!(sent(&game), expected);
    }
    assert_eq!((show(&mut game, 5)?, sent(&game)), (100, 12));
    lose_device(&mut game);
    assert_eq!(show(&mut game, 9)?, 180);
    Ok(())
}

fn an_svg_has_an_edge_of_one_pixel_at_any_scale() -> GameResult {
    let svg = br##"<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"><path d="M0 0H10V10H0z" fill="#00f"/>
        <circle cx="5" cy="5" r="4" fill="#f00"/></svg>"##;
    let mut game = game_with((400.0, 400.0), vec![("dot.svg", svg.into())]);
    let sprite = game.context().assets.sprite("dot.svg")?;
    let dot = game.context().scene.add(sprite.at((200.0, 200.0)));
    for scale in [1.0, 3.0, 40.0, 11.0] {
        game.context().scene[dot].scale = Vec2::splat(scale);
        let picture = game.screenshot()?;
        let mixed = pixels(&picture).filter(|pixel| pixel[0] > 25 && pixel[2] > 25).count() as f32;
        let around = std::f32::consts::TAU * 4.0 * scale;
        assert!((0.4..1.6).contains(&(mixed / around)), "{mixed} pixels of an edge of {around}");
        assert!(at(&picture, 200, 200) == RED && pixels(&picture).any(|pixel| pixel == BLUE));
        lose_device(&mut game);
        assert_eq!(difference(&picture, &game.screenshot()?), 0);
    }
    Ok(())
}

struct Nap;

impl FromFile for Nap {
    fn from_file(_: &[u8]) -> GameResult<Self> {
        std::thread::sleep(std::time::Duration::from_millis(if std::env::var_os("SLOW").is_some() { 300 } else { 0 }));
        Ok(Self)
    }
}

/// Prints the progress of a list on each frame, and quits when it is done.
pub fn game() -> GameResult {
    App::new("Loading").size((100.0, 50.0)).flags().run(|cx| {
        let list = LoadList::new().images(["bee.png", "gone.png"]).custom::<Nap>(["bee.png", "bruin@2x.json"]);
        let loading = cx.assets.preload(list.atlases(["bruin.json"]));
        cx.add_system("progress", Stage::Late, move |cx, _| {
            println!("{} {}", loading.progress(), loading.errors().len());
            if loading.is_done() {
                cx.quit();
            }
        });
        Ok(())
    })
}
