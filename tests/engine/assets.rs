use multiplane::prelude::*;

use crate::support::game;

#[test]
fn a_missing_image_lists_the_paths_tried() {
    let message = game().context().assets.sprite("art/wasp.png").unwrap_err().to_string();
    let expected = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join("art/wasp.png");
    assert!(message.contains(&*expected.to_string_lossy()) && message.lines().count() > 2, "{message}");
}

#[test]
fn a_damaged_image_is_named_with_the_cause() {
    let (folder, bee) = (tempfile::tempdir().unwrap(), include_bytes!("../../assets/bee@2x.png"));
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
