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

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Talk {
    End,
    Line { replies: Vec<Talk> },
}

#[test]
fn what_store_accepts_load_gives_back_and_a_refusal_keeps_the_old_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game(folder.path());
    let saves = &mut game.context().saves;
    let talk = |lines| (0..lines).fold(Talk::End, |rest, _| Talk::Line { replies: vec![rest] });
    for lines in [0, 86, 166] {
        saves.store("talk", 1, &talk(lines)).unwrap();
        assert_eq!(saves.load("talk", 1), Ok(Some(talk(lines))));
    }
    let refusals = [
        (saves.store("talk", 1, &talk(167)), "nested more than 500 deep"),
        (saves.store("talk", 1, &[Some(Some(1)), Some(None)]), "`Some(None)` would be loaded as `None`"),
        (saves.store("talk", 1, &BTreeMap::from([(1, Some(()))])), "`Some(())`"),
    ];
    for (result, cause) in refusals {
        assert!(result.unwrap_err().to_string().contains(cause));
    }
    assert_eq!(saves.load("talk", 1), Ok(Some(talk(166))));

    let kept = (Some(Some(1)), None::<()>, Some(vec![None::<u8>]), std::path::PathBuf::from("x".repeat(9000)));
    saves.store("kept", 1, &kept).unwrap();
    assert_eq!(saves.load("kept", 1), Ok(Some(kept)));
}

fn file_names(folder: &Path) -> Vec<String> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn every_name_has_a_file_of_its_own_that_any_system_can_hold() {
    let folder = tempfile::tempdir().unwrap();
    let long = ["世".repeat(100), "世".repeat(99) + "界", "𐐀".repeat(100)];
    let short = ["slot", "Slot", "SLOT", "con", "CON", "nul ", "COM1", "lpt²", "नमस्ते", "σ", "ς"];
    let names: Vec<&str> = long.iter().map(String::as_str).chain(short).collect();
    for (number, name) in names.iter().enumerate() {
        game(folder.path()).context().saves.store(name, 1, &number).unwrap();
    }
    let files = file_names(folder.path());
    let folded: std::collections::BTreeSet<_> = files.iter().map(|file| file.to_uppercase()).collect();
    assert_eq!(folded.len(), names.len());
    assert!(["CON.SAVE", "NUL .SAVE", "COM1.SAVE", "LPT².SAVE"].iter().all(|device| !folded.contains(*device)));
    assert!(
        files.contains(&"Slot~6909545cf4757277b806e957113f71c9.save".to_owned()),
        "the hash never changes: {files:?}"
    );

    let mut game = game(folder.path());
    let saves = &mut game.context().saves;
    for (number, name) in names.iter().enumerate() {
        assert_eq!(saves.load(name, 1), Ok(Some(number)), "{name}");
        saves.remove(name).unwrap();
        assert_eq!(saves.load::<usize>(name, 1), Ok(None), "{name}");
    }
    assert!(saves.store(&"世".repeat(101), 1, &1).is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn saves_of_the_first_release_open_under_names_that_are_not_safe_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game(folder.path());
    let saves = &mut game.context().saves;
    let names = ["con", "slot", "Slot"];
    for (number, name) in names.iter().enumerate() {
        saves.store("new", 1, &number).unwrap();
        std::fs::rename(folder.path().join("new.save"), folder.path().join(format!("{name}.save"))).unwrap();
    }
    for (number, name) in names.iter().enumerate() {
        assert_eq!(saves.load(name, 1), Ok(Some(number)));
        saves.store(name, 1, &9).unwrap();
        assert_eq!(saves.load(name, 1), Ok(Some(9)));
    }
    assert_eq!(file_names(folder.path()).len(), 3);
}

#[test]
fn the_draft_of_a_killed_game_is_cleared_away_and_that_of_a_running_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("other.save.4000000.part"), "half of a save").unwrap();
    let running = std::fs::File::create(folder.path().join("p.save.4000001.part")).unwrap();
    running.lock().unwrap();
    game(folder.path()).context().saves.store("p", 1, &1).unwrap();
    let mut files = file_names(folder.path());
    files.sort();
    assert_eq!(files, ["p.save", "p.save.4000001.part"]);
}

#[test]
fn changes_by_several_copies_of_a_game_at_once_are_all_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut game = game(folder.path());
                (0..15)
                    .for_each(|_| _ = game.context().saves.change("count", 1, |count: &mut u32| *count += 1).unwrap());
            });
        }
    });
    assert_eq!(game(folder.path()).context().saves.load("count", 1), Ok(Some(45)));
}

#[test]
fn a_change_starts_afresh_after_damage_and_leaves_what_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game(folder.path());
    let saves = &mut game.context().saves;
    std::fs::write(folder.path().join("a.save"), "scraps").unwrap();
    assert_eq!(saves.change("a", 2, |count: &mut u32| *count += 1), Ok(1));
    assert_eq!(std::fs::read(folder.path().join("a.save.damaged-1")).unwrap(), b"scraps");
    assert!(
        saves.change("a", 1, |count: &mut u32| *count += 1).is_err() && saves.change("a", 2, String::clear).is_err()
    );
    assert_eq!(saves.load("a", 2), Ok(Some(1)));
}
