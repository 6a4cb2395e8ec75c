use multiplane::prelude::*;

use crate::made::{game_with, png};
use crate::support::*;

#[test]
fn a_missing_image_lists_the_paths_tried() {
    let message = game().context().assets.sprite("art/wasp.png").unwrap_err().to_string();
    let expected = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join("art/wasp.png");
    assert!(message.contains(&*expected.to_string_lossy()) && message.lines().count() > 2, "{message}");
}

#[test]
fn a_damaged_image_is_named_with_the_cause() {
    let (folder, bee) = (tempfile::tempdir().unwrap(), include_bytes!("../../assets/cub@2x.png"));
    let mut game = game();
    game.context().assets.mount(folder.path());
    for (bytes, cause) in
        [(&bee[..bee.len() / 2], "damaged PNG"), (b"", "empty"), (b"version https://git-lfs", "git lfs pull")]
    {
        std::fs::write(folder.path().join("bad.png"), bytes).unwrap();
        let message = game.context().assets.sprite("bad.png").unwrap_err().to_string();
        assert!(
            message.starts_with(&*folder.path().join("bad.png").to_string_lossy()) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn art_at_twice_the_resolution_keeps_its_size_in_points() {
    let mut game = game();
    let assets = &mut game.context().assets;
    assert_eq!(assets.sprite("title_bg.png").unwrap().size(), vec2(544.0, 808.0));
    assert_eq!(assets.image("title_bg.png").unwrap(), assets.image("title_bg.png").unwrap());
}

#[test]
fn a_name_is_found_in_any_case_slash_or_encoding_of_its_accents() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), game());
    std::fs::create_dir(folder.path().join("Art")).unwrap();
    std::fs::copy(fixture("atlas/loose.png"), folder.path().join("Art/E\u{301}te\u{301}.PNG")).unwrap();
    game.context().assets.mount(folder.path());
    assert_eq!(game.context().assets.image("art\\été.png").unwrap().size(), vec2(6.0, 10.0));
}

#[test]
fn embedded_files_load_with_the_files_that_they_name() {
    let mut game = game();
    game.context().assets.mount_files(multiplane::embed!("$CARGO_MANIFEST_DIR/tests/fixtures"));
    assert_eq!(game.context().assets.map("map/level.tmx").unwrap().size(), vec2(24.0, 16.0));
    assert_eq!(game.context().assets.atlas("atlas/dance1.plist").unwrap().frames().count(), 2);
}

#[test]
fn an_image_that_nothing_uses_is_freed_with_its_page() {
    let mut game = game();
    let [kept, dropped] = ["cub.png", "title_bg.png"].map(|name| game.context().assets.image(name).unwrap());
    let big = multiplane::Image::from_rgba(2000, 2000, vec![255; 16_000_000]).unwrap();
    game.scene().add(Sprite::new(kept.clone()));
    let top = game.scene().add(Sprite::new(dropped).child(Sprite::new(big)));
    assert_eq!(game.draw_stats().unwrap().pages, 2);
    game.scene().remove(top);
    // A file that is in the way shows whether the image is read again.
    game.context().assets.mount_files(["cub.png", "title_bg.png"].map(|name| (name, b"junk".as_slice())));
    game.steps(9, 1.0);
    assert!(game.context().assets.image("title_bg.png").is_ok());
    game.steps(11, 1.0);
    assert!(game.context().assets.image("title_bg.png").is_err());
    assert_eq!(game.context().assets.image("cub.png").unwrap(), kept);
    assert_eq!((0..100).map(|_| game.draw_stats().unwrap().pages).last(), Some(1));
}

#[test]
fn a_changed_file_reloads_and_a_half_written_one_leaves_the_old_art() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), game());
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let read = |name: &str| std::fs::read(fixture(name)).unwrap();
    let sheet =
        |width: &str| format!(r#"{{"frames": {{"a": {{"frame": {{"x": 0, "y": 0, "w": {width}, "h": 1}}}}}}}}"#);
    write("art.png", &read("atlas/loose.png"));
    write("art.json", sheet("1").as_bytes());
    let cx = game.context();
    cx.assets.mount(folder.path());
    cx.assets.watch(true);
    let sprites = [cx.assets.sprite("art.png").unwrap(), cx.assets.atlas("art.json").unwrap().sprite("a").unwrap()];
    let nodes = sprites.map(|sprite| cx.scene.add(sprite));
    let mut widths = || {
        game.steps(3, 0.25);
        nodes.map(|node| game.scene().bounds(node).size().x)
    };
    let jpeg = read("image/turned.jpg");
    write("art.png", &jpeg[..jpeg.len() - 10]);
    write("art.json", &sheet("2").as_bytes()[..30]);
    assert_eq!(widths(), [6.0, 1.0]);
    write("art.png", &jpeg);
    write("art.json", sheet("2").as_bytes());
    assert_eq!(widths(), [16.0, 2.0]);
    write("art.json", sheet("13").as_bytes());
    assert_eq!(widths(), [16.0, 13.0]);
}

#[test]
fn a_node_shows_one_thing() {
    let mut scene = Scene::new((9.0, 9.0));
    let node = scene.add(Label::new("a").with(Sprite::solid(Vec2::ONE)));
    assert!(scene.part::<Label>(node).is_none() && scene.part::<Sprite>(node).is_some());
    scene.insert_part(node, Shape::circle(4.0));
    assert!(scene.part::<Sprite>(node).is_none());
    assert_eq!(scene.bounds(node).size(), vec2(8.0, 8.0));
}

#[test]
fn one_file_is_one_image_however_its_name_is_spelled() -> GameResult {
    let mut game = game_with((8.0, 8.0), vec![("art/x.png", png(2, 2, |_, _| [255; 4]))]);
    let assets = &mut game.context().assets;
    let first = assets.image("art/x.png")?;
    assert!(first == assets.image("Art/X.png")? && first == assets.image("art\\x.png")?);
    Ok(())
}

#[test]
fn one_file_on_disk_is_one_image_by_any_name_that_finds_it() -> GameResult {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("Bee@2x.png"), png(2, 2, |_, _| [255; 4]))?;
    let mut game = game();
    let assets = &mut game.context().assets;
    assets.mount(folder.path());
    let first = assets.image("Bee@2x.png")?;
    for name in ["bee.png", "BEE@2X.PNG", "./art/../bee@2x.png"] {
        assert_eq!(assets.image(name)?, first, "{name}");
    }
    Ok(())
}

#[test]
fn a_file_that_goes_and_comes_back_is_still_watched() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), game());
    let [plain, dense] = ["art.png", "art@2x.png"].map(|name| folder.path().join(name));
    let draw = |path: &std::path::Path, width| image::RgbaImage::new(width, 2).save(path).unwrap();
    draw(&plain, 3);
    draw(&dense, 8);
    let cx = game.context();
    cx.assets.mount(folder.path());
    cx.assets.watch(true);
    let art = cx.assets.image("art.png").unwrap();
    assert_eq!(art.size().x, 4.0);
    std::fs::remove_file(&dense).unwrap();
    game.steps(3, 0.25);
    assert_eq!(art.size().x, 3.0);
    draw(&dense, 10);
    game.steps(3, 0.25);
    assert_eq!(art.size().x, 5.0);
}
