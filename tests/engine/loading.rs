//! Loading in the background, files that are fetched on demand, and a game's own kinds of file.

use multiplane::internals::Server;
use multiplane::*;

use crate::made::png;
use crate::support::*;

struct Number(u32);

impl FromFile for Number {
    fn from_file(bytes: &[u8]) -> GameResult<Self> {
        assert_ne!(bytes, b"panic");
        Ok(Self(std::str::from_utf8(bytes)?.parse()?))
    }
}

#[test]
fn a_list_arrives_a_file_a_frame_and_a_failure_spares_the_rest() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, with_fixtures(""));
    for (name, bytes) in [
        ("a.png", png(2, 2, |_, _| [9; 4])),
        ("cut.png", b"\x89PNG\r\n\x1a\n".into()),
        ("n.txt", "7".into()),
        ("p.txt", "panic".into()),
    ] {
        std::fs::write(folder.path().join(name), bytes)?;
    }
    game.context().assets.mount(folder.path());
    let list = LoadList::new().images(["gone.png", "cut.png", "a.png"]).custom::<Number>(["p.txt", "n.txt"]);
    let list = list.rigs(["rig/imp_ske.json"]).worlds(["world/caves.ldtk"]).sounds(["sound/click.mp3"]);
    let (loading, later) =
        (game.context().assets.preload(list), game.context().assets.preload(LoadList::new().maps(["map/level.tmx"])));
    for arrived in 0..8 {
        assert_eq!((loading.progress() * 8.0, loading.is_done(), later.is_done()), (arrived as f32, false, false));
        game.step(30.0)?;
    }
    let errors = Vec::from_iter(loading.errors().iter().map(Error::to_string));
    assert!(
        loading.is_done()
            && errors.len() == 3
            && errors.iter().zip(["gone.png", "cut.png", "p.txt"]).all(|(error, name)| error.contains(name)),
        "{errors:?}"
    );

    // They are kept while it is, so the files are not read again.
    folder.close()?;
    game.step(30.0)?;
    assert!(
        later.is_done()
            && game.context().assets.image("a.png").is_ok()
            && game.context().assets.custom::<Number>("n.txt")?.get().0 == 7
    );
    drop(loading);
    game.step(30.0)?;
    assert!(game.context().assets.image("a.png").is_err() && game.context().assets.preload(LoadList::new()).is_done());
    Ok(())
}

#[test]
fn a_file_that_is_asked_for_before_it_arrives_is_the_same_asset() -> GameResult {
    let mut game = with_fixtures("atlas");
    let loading = game.context().assets.preload(LoadList::new().images(["loose.png", "LOOSE.png"]));
    let early = game.context().assets.image("loose.png")?;
    game.step_frames(2)?;
    assert!(loading.is_done() && game.context().assets.image("LOOSE.png")? == early);
    Ok(())
}

#[test]
fn a_load_waits_for_each_file_that_it_needs_from_a_server() -> GameResult {
    let mut game = game();
    let server = Server::listing(
        &game.context().assets,
        &["rig/imp.json", "rig/imp.atlas", "rig/imp.png", "big.png", "other.png"],
    );
    let loading = game.context().assets.preload(LoadList::new().rigs(["rig/imp.json"]).images(["big.png"]));
    assert_eq!(server.take_wanted(), ["rig/imp.json", "big.png"]);
    server.deliver("big.png", Err("404".into()));
    for (name, next) in
        [("rig/imp.json", &["rig/imp.atlas"][..]), ("rig/imp.atlas", &["rig/imp.png"]), ("rig/imp.png", &[])]
    {
        game.step_frames(3)?;
        assert_eq!(loading.progress(), 0.0);
        server.deliver(name, Ok(std::fs::read(fixture(name))?));
        game.step_frames(2)?;
        assert_eq!(server.take_wanted(), next);
    }
    assert!(loading.is_done() && game.context().assets.rig("rig/imp.json").is_ok());
    assert!(
        matches!(&loading.errors()[..], [only] if only.to_string().ends_with("big.png: it could not be fetched: 404"))
    );
    assert!(game.context().assets.image("other.png").unwrap_err().to_string().contains("`Assets::preload`"));
    server.take_wanted();
    _ = game.context().assets.preload(LoadList::new().images(["big.png"]));
    assert_eq!(server.take_wanted(), ["big.png"], "a failure is tried again");
    Ok(())
}

#[test]
fn a_game_s_own_file_is_cached_and_reloads_unless_it_has_become_bad() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, game());
    let path = folder.path().join("lives.txt");
    std::fs::write(&path, "3")?;
    game.context().assets.mount(folder.path());
    game.context().assets.watch(true);
    let lives = game.context().assets.custom::<Number>("lives.txt")?;
    assert!(std::rc::Rc::ptr_eq(&lives.get(), &game.context().assets.custom::<Number>("./Lives.txt")?.get()));
    for (text, expected) in [("12", (12, 1)), ("many", (12, 1)), ("345", (345, 2))] {
        std::fs::write(&path, text)?;
        game.steps(4, 0.25);
        assert_eq!((lives.get().0, lives.reloads()), expected);
    }
    assert!(matches!(game.warnings(), [only] if only.contains("lives.txt: invalid digit")), "{:?}", game.warnings());
    Ok(())
}

#[test]
fn a_map_that_has_been_edited_is_read_again_when_it_is_next_asked_for() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, game());
    game.context().assets.mount(folder.path());
    game.context().assets.watch(true);
    for width in [3, 40] {
        let map = format!(r#"<map orientation="orthogonal" width="{width}" height="1" tilewidth="1" tileheight="1"/>"#);
        std::fs::write(folder.path().join("a.tmx"), map)?;
        game.steps(4, 0.25);
        assert_eq!(game.context().assets.map("a.tmx")?.size().x, width as f32);
    }
    Ok(())
}
