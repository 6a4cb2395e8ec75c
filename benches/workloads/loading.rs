//! What loading costs the frames that it happens in.

use std::time::{Duration, Instant};

use multiplane::*;
use peers_common::{Args, DT, SCREEN, Samples, Stamp};

use crate::ENGINE;

fn noisy_png(side: u32, seed: u64) -> GameResult<Vec<u8>> {
    let (mut random, mut file) = (Random::new(seed), std::io::Cursor::new(Vec::new()));
    let pixel = |x: u32, y: u32| image::Rgba([x as u8, y as u8, random.index(16) as u8, 255]);
    image::RgbaImage::from_fn(side, side, pixel).write_to(&mut file, image::ImageFormat::Png)?;
    Ok(file.into_inner())
}

/// Steps, uploads and draws, as a window does.
fn frame(game: &mut Headless) -> GameResult {
    internals::step_live(game, DT)?;
    let commands = internals::record(game)?;
    Ok(internals::complete(game, Some(commands))?)
}

/// A loading screen at 60 frames a second, for 256 MiB of pixels. The size is the side of each image, and `at_once_ms` is
/// the one frame that loads and draws them all with no list.
pub fn images(_: &Args, name: &str) -> GameResult {
    for (side, count) in [(256, 1024), (2040, 16)] {
        let files = (0..count).map(|number| Ok((format!("{number}.png"), noisy_png(side, number)?)));
        let files = files.collect::<GameResult<Vec<_>>>()?;
        let names = files.iter().map(|(name, _)| name);
        let start = || -> GameResult<(Headless, NodeId)> {
            let mut game = App::new(name).size((320.0, 180.0)).headless(|_| Ok(()))?;
            game.context().assets.mount_files(files.clone());
            let bar = game.context().scene.add(Sprite::solid((200.0, 8.0)).at((160.0, 90.0)));
            frame(&mut game).map(|()| (game, bar))
        };
        let show_all = |game: &mut Headless| -> GameResult<f64> {
            let (cx, before) = (game.context(), Instant::now());
            for name in names.clone() {
                cx.scene.add(cx.assets.sprite(name)?.at((-0.499 * side as f32, 90.0)));
            }
            frame(game).map(|()| before.elapsed().as_secs_f64() * 1e3)
        };
        let at_once = show_all(&mut start()?.0)?;

        let (mut game, bar) = start()?;
        let loading = game.context().assets.preload(LoadList::new().images(names.clone()));
        let (mut samples, mut longest, mut frames, mut late) = (Samples::new(0), Duration::ZERO, 0, 0);
        while !loading.is_done() {
            let (before, stamp) = (Instant::now(), Stamp::now());
            game.context().scene[bar].scale.x = loading.progress();
            frame(&mut game)?;
            samples.add(stamp, Stamp::now());
            (longest, frames) = (longest.max(before.elapsed()), frames + 1);
            late += u32::from(before.elapsed().as_secs_f32() > DT);
            std::thread::sleep(Duration::from_secs_f32(DT).saturating_sub(before.elapsed()));
        }
        let (longest, after) = (longest.as_secs_f64() * 1e3, show_all(&mut game)?);
        let extra = format!(
            r#","late_frames":{late},"longest_ms":{longest:.1},"first_use_ms":{after:.1},"at_once_ms":{at_once:.0}"#
        );
        samples.report(ENGINE, name, side as usize, f64::from(frames), &extra);
    }
    Ok(())
}

/// Loading and starting the piece that `MULTIPLANE_MUSIC` names. The size is its length in seconds.
pub fn music(args: &Args, name: &str) -> GameResult {
    let path = std::env::var("MULTIPLANE_MUSIC");
    let path = std::path::Path::new(
        path.as_deref().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/music/long.ogg")),
    );
    let file = path.file_name().ok_or("MULTIPLANE_MUSIC names no file")?.to_string_lossy();
    let (mut samples, mut seconds) = (Samples::new(args.warmup), 0.0);
    for _ in args.all_frames() {
        let mut game = App::new(name).size(SCREEN).headless(|_| Ok(()))?;
        game.context().assets.mount(path.with_file_name(""));
        let (cx, before) = (game.context(), Stamp::now());
        let piece = cx.assets.sound(&file)?;
        seconds = piece.duration();
        cx.audio.play_music(piece, 0.0);
        game.step(DT)?;
        samples.add(before, Stamp::now());
    }
    samples.report(ENGINE, name, seconds as usize, 0.0, "");
    Ok(())
}
