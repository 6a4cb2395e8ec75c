//! A game's side of `cargo multiplane live`. The tests play the tool's part.

use std::fs;

use multiplane::prelude::*;

use crate::pictures::{BLUE, RED};
use crate::x11::{Window, eventually, xdotool};

crate::cases![
    a_new_run_takes_up_where_the_last_was_killed_and_writes_no_save_twice,
    a_rewound_game_steps_as_recorded_and_then_plays_on,
    a_failed_game_comes_back_paused_and_goes_past_the_failure_once_mended,
    a_marked_stretch_loops_and_a_key_starts_afresh,
    the_first_frame_that_differs_with_the_same_code_is_named,
    an_edit_in_the_inspector_is_replayed_and_one_in_the_past_ends_the_recording,
];

const RUN_AGAIN: Option<i32> = Some(75);

struct Session {
    window: Window,
    folder: tempfile::TempDir,
}

impl Session {
    fn new() -> GameResult<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self { window: Self::open(&folder, &[])?, folder })
    }

    fn open(folder: &tempfile::TempDir, variables: &[(&str, &str)]) -> GameResult<Window> {
        let (path, mut command) = (|name| folder.path().join(name), crate::copy("live"));
        _ = fs::remove_file(path("ready"));
        command.current_dir(folder).args(["--live", "."]).envs(variables.iter().copied());
        let window =
            Window::of(command.stdout(fs::File::create(path("frames"))?).stderr(fs::File::create(path("said"))?))?;
        eventually("the first picture", || Ok(fs::metadata(path("ready"))?))?;
        Ok(window)
    }

    fn read(&self, name: &str) -> GameResult<String> {
        Ok(fs::read_to_string(self.folder.path().join(name))?)
    }

    /// A line for each frame of this run.
    fn frames(&self) -> GameResult<Vec<String>> {
        Ok(self.read("frames")?.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(String::from).collect())
    }

    /// Waits until the latest frame has some words, and returns how many frames there have been.
    fn reaches(&self, words: &str) -> GameResult<usize> {
        eventually(words, || {
            let frames = self.frames()?;
            let last = frames.last().ok_or("there is no frame")?;
            if last.contains(words) { Ok(frames.len()) } else { Err(last.clone().into()) }
        })
    }

    /// Stops this run, starts the next, and returns the frames of the first.
    fn restart(&mut self, variables: &[(&str, &str)]) -> GameResult<Vec<String>> {
        self.window.game.kill()?;
        self.window.game.wait()?;
        let frames = self.frames()?;
        self.window = Self::open(&self.folder, variables)?;
        Ok(frames)
    }

    fn ends(&mut self) -> GameResult<Option<i32>> {
        eventually("the end", || Ok(self.window.game.try_wait()?.ok_or("it is still running")?.code()))
    }

    fn press_and_run_again(&mut self, key: &str) -> GameResult<Vec<String>> {
        xdotool(&["key", key])?;
        assert_eq!(self.ends()?, RUN_AGAIN, "{}", self.read("said")?);
        self.restart(&[])
    }

    fn assert_paused_after(&self, frames: &[String]) -> GameResult {
        xdotool(&["sleep", "0.3"])?;
        assert_eq!(self.frames()?, frames);
        Ok(())
    }
}

fn a_new_run_takes_up_where_the_last_was_killed_and_writes_no_save_twice() -> GameResult {
    let mut session = Session::new()?;
    let id = session.window.id.clone();
    xdotool(&["windowmove", "--sync", &id, "210", "130", "key", "Right"])?;
    session.reaches("x 10 saved 1")?;
    xdotool(&["key", "Right", "keydown", "Up"])?;
    session.reaches("x 20 saved 2")?;
    let save = session.folder.path().join("saves/steps.save");
    let written = save.metadata()?.modified()?;

    let earlier = session.restart(&[])?;
    xdotool(&["keyup", "Up"])?;
    assert_eq!(session.frames()?[..earlier.len()], earlier);
    assert_eq!(save.metadata()?.modified()?, written);
    assert!(xdotool(&["getwindowgeometry", &session.window.id])?.contains("Position: 210,130"));
    session.window.shows(&[(20, 150, RED), (10, 150, BLUE)])?;
    xdotool(&["key", "Right"])?;
    session.reaches("x 30 saved 3")?;
    assert_ne!(save.metadata()?.modified()?, written);
    assert!(!session.read("said")?.contains("deterministic"));

    xdotool(&["key", "q"])?;
    assert_eq!(session.ends()?, Some(0));
    let replay =
        crate::copy("live").current_dir(&session.folder).args(["--headless", "--replay", "recording"]).output()?;
    assert_eq!(String::from_utf8(replay.stdout)?, session.read("frames")?);
    Ok(())
}

fn a_rewound_game_steps_as_recorded_and_then_plays_on() -> GameResult {
    let mut session = Session::new()?;
    xdotool(&["key", "F1", "sleep", "1.2", "key", "Right"])?;
    session.reaches("x 10")?;
    let whole = session.press_and_run_again("F4")?;
    session.assert_paused_after(&whole[..whole.len() - 1])?;

    session.press_and_run_again("F3")?;
    let count = session.frames()?.len();
    assert!(count < whole.len() - 2);
    session.assert_paused_after(&whole[..count])?;
    xdotool(&["key", "F6"])?;
    session.reaches(&whole[count])?;
    session.assert_paused_after(&whole[..=count])?;

    session.press_and_run_again("F2")?;
    assert!(session.frames()?.len() < count);
    xdotool(&["key", "F5", "sleep", "2"])?;
    session.reaches("x 0 saved 0")?;
    xdotool(&["key", "Right"])?;
    session.reaches("x 10 saved 1")?;
    let second_try = session.restart(&[])?;
    assert_eq!(session.frames()?[..second_try.len()], second_try);
    Ok(())
}

fn a_failed_game_comes_back_paused_and_goes_past_the_failure_once_mended() -> GameResult {
    for (key, cause) in [("p", "the bear got in"), ("e", "the honey has run out")] {
        let mut session = Session::new()?;
        xdotool(&["key", "Right"])?;
        session.reaches("x 10")?;
        xdotool(&["key", key])?;
        assert!(![Some(0), RUN_AGAIN].contains(&session.ends()?));
        assert!(session.read("cause")?.contains(cause));
        fs::rename(session.folder.path().join("progress"), session.folder.path().join("failure"))?;
        let before = session.restart(&[])?;
        session.assert_paused_after(&before)?;
        assert!(session.read("said")?.contains(&format!("paused before frame {}", before.len() + 1)));

        session.restart(&[("MENDED", "1")])?;
        xdotool(&["key", "Right"])?;
        session.reaches("x 20 saved 2")?;
    }
    Ok(())
}

fn a_marked_stretch_loops_and_a_key_starts_afresh() -> GameResult {
    let mut session = Session::new()?;
    xdotool(&["key", "F1", "sleep", "0.2", "key", "F11", "sleep", "1", "key", "Right", "sleep", "1"])?;
    let marked = session.press_and_run_again("F11")?;
    assert!(session.frames()?.last().is_some_and(|line| line.contains("x 0")));
    assert_eq!(session.ends()?, RUN_AGAIN);
    assert_eq!(session.restart(&[])?, marked);

    session.press_and_run_again("F11")?;
    assert_eq!(session.frames()?[..marked.len()], marked);
    xdotool(&["key", "Right"])?;
    session.reaches("x 20 saved 2")?;
    session.press_and_run_again("F12")?;
    session.reaches("x 0 saved 2").map(drop)
}

fn the_first_frame_that_differs_with_the_same_code_is_named() -> GameResult {
    let mut session = Session::new()?;
    xdotool(&["sleep", "0.2", "key", "n", "Right"])?;
    session.reaches("x 10")?;
    xdotool(&["sleep", "0.2"])?;
    let earlier = session.restart(&[])?;
    let first =
        1 + std::iter::zip(earlier, session.frames()?).position(|(old, new)| old != new).ok_or("none differs")?;
    assert!(session.read("said")?.contains(&format!("frame {first} is the first to differ")));
    Ok(())
}

fn an_edit_in_the_inspector_is_replayed_and_one_in_the_past_ends_the_recording() -> GameResult {
    let mut session = Session::new()?;
    let click = |session: &Session, x: &str, y: &str| {
        xdotool(&["sleep", "0.5", "mousemove", "--window", &session.window.id, x, y, "click", "1", "sleep", "0.5"])
    };
    let set_x = |session: &Session, number: &str| {
        click(session, "1110", "310")?;
        xdotool(&["key", "ctrl+a", "type", &format!("{number}\r")])
    };
    xdotool(&["windowsize", "--sync", &session.window.id, "1280", "720", "sleep", "0.5", "key", "F1"])?;
    xdotool(&["sleep", "0.5", "key", "F10"])?;
    // The square is the second row of the tree.
    click(&session, "1140", "76")?;
    set_x(&session, "250")?;
    session.reaches("x 250")?;
    xdotool(&["sleep", "0.3"])?;
    let earlier = session.restart(&[])?;
    assert_eq!(session.frames()?[..earlier.len()], earlier);

    session.press_and_run_again("F4")?;
    set_x(&session, "70")?;
    xdotool(&["sleep", "0.5", "key", "F6"])?;
    session.reaches("x 70")?;
    assert!(session.read("said")?.contains("an edit has ended the recording"));
    Ok(())
}
