//! `--record` and `--replay`, on a game whose state depends on everything that is recorded.

use std::path::Path;

use multiplane::prelude::*;

crate::cases![
    a_replay_has_the_same_state_on_each_of_ten_thousand_frames,
    a_recording_survives_a_crash,
    a_cut_damaged_or_foreign_recording_is_refused,
];

struct Game {
    ball: NodeId,
    log: NodeId,
    frames: u32,
}

impl Screen for Game {
    fn fixed_update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        cx.scene[self.ball].position +=
            (cx.input.direction() * 50.0 + cx.random.direction() * 90.0 + cx.input.wheel()) * dt;
        Ok(())
    }

    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.frames += 1;
        if let Some(pointer) = cx.input.pointer().filter(|_| cx.input.pressed(Pointer::Primary)) {
            cx.scene.run(self.ball, MoveTo::new(0.3, pointer).ease(Curve::BackOut));
        }
        cx.scene.change(self.log, |log: &mut Label| log.text += cx.input.text());
        println!("frame {}: {:x}", self.frames, cx.scene.state_hash());
        if cx.input.pressed(Key::Escape) {
            cx.quit();
        } else if std::env::var("CRASH_AT").is_ok_and(|frame| frame == self.frames.to_string()) {
            std::process::abort();
        }
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        cx.scene.add(Emitter::burst(5).at(contact.point));
        Ok(())
    }
}

/// It counts its runs in a save, in the current folder.
pub fn game() -> GameResult {
    App::new("Replayed").size((200.0, 100.0)).fit(multiplane::Fit::Expand).fixed_step(0.013).saves("saves").flags().run(
        |cx| {
            let runs: u32 = cx.saves.load("runs", 1)?.unwrap_or(0);
            cx.saves.store("runs", 1, &(runs + 1))?;
            cx.scene.background = Color::BLUE;
            cx.scene.add(Collider::rect((90.0, 2.0)).at((100.0, 50.0)).running(RotateBy::new(1.0, 200.0).forever()));
            let ball = cx.scene.add(Shape::circle(3.0).with(Collider::circle(3.0)).at((100.0, 50.0)));
            let log =
                cx.scene.add_child(cx.scene.hud(), Label::new(runs.to_string()).with(Pinned::new((1.0, 1.0), 0.0)));
            Ok(Game { ball, log, frames: 0 })
        },
    )
}

/// Whether it succeeded, and all that it printed.
pub fn run(folder: &Path, flags: &str, crash_at: &str) -> GameResult<(bool, String)> {
    let output = crate::copy("replayed")
        .current_dir(folder)
        .arg("--headless")
        .args(flags.split(' '))
        .env("CRASH_AT", crash_at)
        .output()?;
    Ok((output.status.success(), String::from_utf8([output.stdout, output.stderr].concat())?))
}

fn a_replay_has_the_same_state_on_each_of_ten_thousand_frames() -> GameResult {
    let folder = tempfile::tempdir()?;
    let first = run(folder.path(), "--frames 10000 --seed 5", "")?;
    let recorded = run(folder.path(), "--frames 10000 --seed 5 --record a.rec", "")?;
    assert!(recorded.0 && recorded.1.lines().last().is_some_and(|line| line.starts_with("state: ")));
    assert!(recorded.1.lines().count() == 10_001 && !recorded.1.starts_with(&first.1), "the save makes a difference");
    let save = std::fs::read(folder.path().join("saves/runs.save"))?;
    assert!(run(folder.path(), "--replay a.rec", "")? == recorded);
    assert_eq!(std::fs::read(folder.path().join("saves/runs.save"))?, save);
    Ok(())
}

fn a_recording_survives_a_crash() -> GameResult {
    let folder = tempfile::tempdir()?;
    let (crashed, replayed) = (run(folder.path(), "--record a.rec", "77")?, run(folder.path(), "--replay a.rec", "")?);
    assert!(!crashed.0 && replayed.0 && replayed.1.starts_with(&crashed.1) && replayed.1.lines().count() == 78);
    Ok(())
}

fn a_cut_damaged_or_foreign_recording_is_refused() -> GameResult {
    let folder = tempfile::tempdir()?;
    run(folder.path(), "--frames 3 --record a.rec", "")?;
    crate::copy("game").current_dir(&folder).args(["--headless", "--record", "other.rec"]).output()?;
    let (whole, other) = (
        std::fs::read_to_string(folder.path().join("a.rec"))?,
        std::fs::read_to_string(folder.path().join("other.rec"))?,
    );
    let cuts = (20..whole.len())
        .step_by(7)
        .chain(whole.rfind("frame"))
        .map(|length| (whole[..length].to_owned(), "is cut short"));
    let others = [
        (whole.replace("frame 0.01", "frame 0.02"), "is damaged"),
        (whole.replacen(" 2 ", " 3 ", 1), "is in format 3, from a later version"),
        ("Dear diary".into(), "is not a multiplane recording"),
        (other, "not of \"Replayed\""),
    ];
    for (text, cause) in cuts.chain(others) {
        std::fs::write(folder.path().join("bad.rec"), text)?;
        let (succeeded, printed) = run(folder.path(), "--replay bad.rec", "")?;
        assert!(!succeeded && printed.contains("bad.rec: ") && printed.contains(cause), "{printed}");
    }
    Ok(())
}
