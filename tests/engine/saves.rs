use std::collections::BTreeMap;
use std::path::Path;

use multiplane::prelude::*;
use multiplane::{Button, Headless};

fn game(folder: &Path) -> Headless {
    App::new("Saves").saves(folder).headless(|_| Ok(())).unwrap()
}

#[test]
fn any_serde_value_comes_back_in_a_later_run() {
    type Value = (BTreeMap<(i32, i32), String>, f32, u128, Vec<Button>);
    let folder = tempfile::tempdir().unwrap();
    let value: Value =
        ([((1, -2), "é".into())].into(), f32::INFINITY, u128::MAX, vec![Key::Q.into(), Pad::Start.into()]);
    assert_eq!(game(folder.path()).context().saves.load::<Value>("slot 1", 1), Ok(None));
    game(folder.path()).context().saves.store("slot 1", 1, &value).unwrap();
    assert_eq!(game(folder.path()).context().saves.load("slot 1", 1), Ok(Some(value)));
    game(folder.path()).context().saves.remove("slot 1").unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert!(game(folder.path()).context().saves.store("../up", 1, &0).unwrap_err().to_string().contains("a name is"));
}

#[test]
fn a_later_version_is_neither_read_nor_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game(folder.path());
    let saves = &mut game.context().saves;
    saves.store("best", 2, &7).unwrap();
    assert!(
        saves
            .load::<u32>("best", 1)
            .unwrap_err()
            .to_string()
            .ends_with("it is of version 2, and this game knows only up to 1")
    );
    assert!(saves.store("best", 1, &0).is_err() && saves.load::<String>("best", 2).is_err());
    assert_eq!((saves.version("best"), saves.load("best", 3)), (Ok(Some(2)), Ok(Some(7))));
}

#[test]
fn any_damage_is_reported_and_the_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut game) = (folder.path().join("best.save"), game(folder.path()));
    let saves = &mut game.context().saves;
    saves.store("best", 1, "some words").unwrap();
    let whole = std::fs::read(&path).unwrap();
    let flipped =
        (0..whole.len()).map(|at| (0..).zip(&whole).map(|(place, byte)| byte ^ u8::from(place == at)).collect());
    for (number, damaged) in (1..).zip((0..whole.len()).map(|length| whole[..length].to_vec()).chain(flipped)) {
        std::fs::write(&path, &damaged).unwrap();
        assert!(saves.load::<String>("best", 1).unwrap_err().to_string().contains("best.save: the save is damaged"));
        saves.store("best", 1, "new").unwrap();
        assert_eq!(std::fs::read(path.with_added_extension(format!("damaged-{number}"))).unwrap(), damaged);
    }
}

/// A copy of this program stores ever higher numbers until it is killed.
#[test]
fn a_kill_in_the_middle_of_a_write_loses_nothing() {
    if let Some(folder) = std::env::var_os("MULTIPLANE_TEST_SAVES") {
        let mut game = game(folder.as_ref());
        return (0..100_000u32)
            .for_each(|number| game.context().saves.store("big", 1, &number.to_string().repeat(200_000)).unwrap());
    }
    for delay in 0..8 {
        let (folder, mut copy) =
            (tempfile::tempdir().unwrap(), std::process::Command::new(std::env::current_exe().unwrap()));
        copy.arg("a_kill_in_the_middle")
            .env("MULTIPLANE_TEST_SAVES", folder.path())
            .stdout(std::process::Stdio::null());
        let mut copy = copy.spawn().unwrap();
        while !folder.path().join("big.save").exists() && copy.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_micros(700 * delay));
        copy.kill().and_then(|()| copy.wait()).unwrap();
        assert!(game(folder.path()).context().saves.load::<String>("big", 1).unwrap().unwrap().len() >= 200_000);
    }
}
