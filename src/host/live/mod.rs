//! A game's side of `cargo multiplane live`.
//!
//! A game can be set up only once, so going to an earlier moment is a new run, which replays the recording up to there. The
//! rest of the recording is then its **future**. That is played frame by frame, or in a loop, until the player **takes over**.

mod commands;
mod folder;
mod hashes;
mod plan;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::commands::Command;
pub(super) use self::folder::Folder;
use self::folder::Progress;
use self::hashes::Hashes;
pub(super) use self::plan::Place;
use self::plan::Plan;
use crate::base::error::{Error, GameResult};
use crate::game::Context;
use crate::game::director::Director;
use crate::input::edit::Edit;
use crate::input::replay::{Player, Recorder, Start};
use crate::input::{Event, Presence};

/// The exit status with which a game asks the tool to run it again.
const RUN_AGAIN: i32 = 75;
const LOOK_FOR_NOTICE_EVERY: Duration = Duration::from_millis(200);
/// Elsewhere a new window takes the focus, so a loop would snatch it from the editor on each lap.
const OPENS_WINDOWS_QUIETLY: bool = cfg!(any(windows, target_os = "macos"));

/// Ends a run, for the tool to start the next.
#[derive(Debug)]
struct RunAgain;

impl std::fmt::Display for RunAgain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the game is to be run again")
    }
}

impl std::error::Error for RunAgain {}

/// Runs a game, and leaves word of how it failed for the next run to show.
pub(super) fn supervised(folder: PathBuf, play: impl FnOnce(Folder) -> GameResult) -> GameResult {
    let folder = Folder(folder);
    let earlier_hook = std::panic::take_hook();
    let for_hook = folder.clone();
    let thread = std::thread::current().id();
    std::panic::set_hook(Box::new(move |panic| {
        earlier_hook(panic);
        if std::thread::current().id() == thread {
            _ = for_hook.write("cause", &panic.to_string());
        }
    }));
    play(folder.clone()).inspect_err(|error| match error.downcast_ref() {
        Some(RunAgain) => std::process::exit(RUN_AGAIN),
        None => _ = folder.write("cause", &format!("{error:?}")),
    })
}

pub(super) struct Live {
    folder: Folder,
    plan: Plan,
    /// As the folder has it.
    written_plan: Plan,
    future: Option<Player>,
    /// A new recording's, until the director has it.
    recorder: Option<Recorder>,
    /// The seconds from the start to the end of each frame so far.
    clock: Vec<f64>,
    progress: Progress,
    hashes: Hashes,
    is_paused: bool,
    commands: Vec<Command>,
    /// Of the real window.
    presence: Presence,
    /// What this run has to tell, and what the tool has, with when that was read.
    own_notice: String,
    tools_notice: (String, Instant),
    has_drawn: bool,
}

fn say(message: impl std::fmt::Display) {
    eprintln!("multiplane: {message}");
}

fn silence(_cx: &mut Context, _is_silent: bool) {
    #[cfg(feature = "audio")]
    _cx.audio.set_silenced(_is_silent);
}

fn write_saves_through(_cx: &mut Context) {
    #[cfg(feature = "save")]
    _cx.saves.write_through();
}

impl Live {
    /// Takes the start from the session's recording, or else begins a recording with it.
    pub fn open(folder: Folder, title: &str, start: &mut Start) -> Result<Self, Error> {
        let path = folder.path("recording");
        let written_plan = Plan::parse(&folder.read("plan"));
        let opened = path.exists().then(|| Player::open(&path, title));
        let (future, recorder, plan) = match opened.transpose() {
            Ok(Some((recorded, player))) => {
                *start = recorded;
                (Some(player), None, written_plan.clone())
            }
            missing => {
                if let Err(error) = missing {
                    say(format_args!("starting afresh: {error}"));
                }
                folder.remove("hashes");
                folder.remove("failure");
                (None, Some(Recorder::create(&path, title, start)?), written_plan.afresh())
            }
        };
        Ok(Self {
            progress: Progress::new(&folder),
            hashes: Hashes::open(folder.path("hashes")),
            tools_notice: (folder.read("notice"), Instant::now()),
            folder,
            plan,
            written_plan,
            future,
            recorder,
            clock: Vec::new(),
            is_paused: false,
            commands: Vec::new(),
            presence: Presence::HERE,
            own_notice: String::new(),
            has_drawn: false,
        })
    }

    /// Call before the game is set up.
    pub fn prepare(&self, cx: &mut Context) {
        if self.has_future() { silence(cx, true) } else { write_saves_through(cx) }
    }

    /// Replays, as fast as it can, up to the moment that the last run left off at or asked for.
    pub fn catch_up(&mut self, director: &mut Director) -> GameResult {
        director.recorder = self.recorder.take();
        let failure = self.folder.read("failure").parse::<usize>().ok();
        let cause = self.folder.read("cause");
        self.folder.remove("failure");
        self.folder.remove("cause");
        let recorded = self.future.as_ref().map_or(0, Player::frames_left);
        let loop_start = self.plan.loop_end.and(self.plan.loop_start);
        let goal = failure.or(self.plan.stop).or(loop_start).unwrap_or(recorded).min(recorded);
        let mut told = Instant::now();
        while self.frames() < goal && self.play_recorded_frame(director)? {
            if self.frames().is_multiple_of(64) && told.elapsed() > Duration::from_secs(2) {
                say(format_args!("replayed {} of {goal} frames", self.frames()));
                told = Instant::now();
            }
        }
        self.is_paused = failure.or(self.plan.stop).is_some();
        if failure.is_some() {
            let message = format!("paused before frame {}, in which the game failed", goal + 1);
            say(&message);
            self.own_notice = format!("{message}\n{cause}").trim_end().into();
            self.plan.shows_overlay = true;
        } else if goal == recorded && loop_start.is_none() {
            // What the player did after the last frame is part of the present too.
            self.play_recorded_frame(director)?;
            self.take_over(director)?;
        }
        director.supervision.shows_overlay = self.plan.shows_overlay;
        if self.plan.inspected.is_some() && director.shows_overlay() {
            director.open_inspector(self.plan.inspected);
        }
        Ok(())
    }

    fn frames(&self) -> usize {
        self.clock.len()
    }

    fn seconds(&self) -> f64 {
        self.clock.last().copied().unwrap_or(0.0)
    }

    pub fn has_future(&self) -> bool {
        self.future.is_some()
    }

    fn is_looping(&self) -> bool {
        self.plan.loop_end.is_some()
    }

    /// Whether the game stands still: paused, or at the end of a lap.
    pub fn is_resting(&self) -> bool {
        self.is_paused || self.plan.loop_end.is_some_and(|end| self.frames() >= end)
    }

    /// Where the last run's window was.
    pub fn place(&self) -> Option<Place> {
        self.plan.place
    }

    pub fn note_place(&mut self, place: Place) {
        self.plan.place = Some(place);
    }

    pub fn note_presence(&mut self, presence: Presence) {
        self.presence = presence;
        if let Some(place) = &mut self.plan.place {
            place.is_focused = presence.is_focused;
        }
    }

    pub fn note_drawn(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_drawn, true) { Ok(()) } else { self.folder.write("ready", "") }
    }

    /// Does what the keys have asked for, and runs a frame if the game is not resting.
    pub fn step(&mut self, director: &mut Director, dt: f32) -> GameResult {
        for command in std::mem::take(&mut self.commands) {
            self.obey(command, director)?;
        }
        if !self.has_future() {
            // The game has missed whatever the window went through while a recording was its input.
            let changes = director.cx.window.presence.changes_to(self.presence);
            changes.for_each(|change| director.apply(Event::Lifecycle(change)));
        }
        if !self.is_resting() {
            self.advance(director, dt)?;
        } else if !self.is_paused && (self.presence.is_focused || OPENS_WINDOWS_QUIETLY) {
            return self.run_again(director);
        }
        silence(&mut director.cx, self.is_resting());
        self.show_state(director);
        self.store(director)
    }

    /// Runs the next frame: a recorded one, if there is one.
    fn advance(&mut self, director: &mut Director, dt: f32) -> GameResult {
        if !self.play_recorded_frame(director)? {
            self.take_over(director)?;
            if director.cx.window.holds_game() {
                return director.frame(dt);
            } else if director.cx.debugger.enabled && director.cx.debugger.paused {
                director.apply(Event::Edit(Edit::Resume));
            }
            self.progress.note(self.frames())?;
            director.take_ready_loads();
            self.run_frame(director, dt)?;
        }
        // The debugger's own pause, as on a contact, becomes the session's, in which no frames are recorded.
        let has_paused_itself = director.cx.debugger.enabled && director.cx.debugger.paused;
        self.set_paused(self.is_paused || has_paused_itself);
        Ok(())
    }

    /// Returns false if none was left.
    fn play_recorded_frame(&mut self, director: &mut Director) -> GameResult<bool> {
        let Some(future) = &mut self.future else { return Ok(false) };
        self.progress.note(self.clock.len())?;
        let dt = future.next_frame(|event| director.apply(event));
        if let Some(dt) = dt {
            self.run_frame(director, dt)?;
        }
        // None of these is to be done a second time.
        director.cx.screenshots.clear();
        director.cx.input.typing.copied = None;
        #[cfg(feature = "links")]
        director.cx.urls.clear();
        if director.cx.quitting {
            return Err("the recorded input now makes the game quit".into());
        }
        Ok(dt.is_some())
    }

    fn run_frame(&mut self, director: &mut Director, dt: f32) -> GameResult {
        director.frame(dt)?;
        let differs = self.hashes.note(self.frames(), &director.cx)?;
        self.clock.push(self.seconds() + f64::from(dt));
        if differs {
            self.own_notice = format!(
                "the game is not deterministic: with the same code and input, frame {} is the first to differ. Take time from \
                 `dt` and chance from `cx.random`, and do not loop over a `HashMap`",
                self.frames()
            );
            say(&self.own_notice);
        }
        Ok(())
    }

    /// Drops the future, and records the player from here.
    fn take_over(&mut self, director: &mut Director) -> GameResult {
        let Some(future) = self.future.take() else { return Ok(()) };
        self.hashes.cut(self.frames())?;
        director.recorder = Some(Recorder::resume(&self.folder.path("recording"), &future)?);
        write_saves_through(&mut director.cx);
        for release in director.cx.input.releases() {
            director.apply(release);
        }
        if self.plan.shows_overlay && !director.cx.debugger.enabled {
            director.apply(Event::Edit(Edit::Overlay(true)));
        }
        let frames = self.frames();
        self.plan.loop_start.take_if(|start| *start > frames || self.plan.loop_end.is_some());
        self.plan.loop_end = None;
        self.set_paused(self.is_paused);
        Ok(())
    }

    /// Call before an edit of the inspector's, which the recorded future knows nothing of.
    pub fn before_edit(&mut self, director: &mut Director) -> GameResult {
        if self.has_future() {
            self.own_notice =
                format!("an edit has ended the recording at frame {}; it goes on from here", self.frames());
            say(&self.own_notice);
        }
        self.take_over(director)
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.plan.stop = is_paused.then_some(self.frames());
    }

    fn run_again(&mut self, director: &mut Director) -> GameResult {
        self.store(director)?;
        Err(RunAgain.into())
    }

    fn store(&mut self, director: &mut Director) -> GameResult {
        if let Some(recorder) = &mut director.recorder {
            recorder.flush()?;
        }
        self.hashes.flush()?;
        self.plan.inspected = director.inspected();
        if self.plan != self.written_plan {
            self.folder.write("plan", &self.plan.to_string())?;
            self.written_plan = self.plan.clone();
        }
        Ok(())
    }

    fn show_state(&mut self, director: &mut Director) {
        if self.tools_notice.1.elapsed() > LOOK_FOR_NOTICE_EVERY {
            self.tools_notice = (self.folder.read("notice"), Instant::now());
        }
        let notice = if self.tools_notice.0.is_empty() { &self.own_notice } else { &self.tools_notice.0 };
        director.supervision.notice.clone_from(notice);
        director.supervision.shows_overlay = self.plan.shows_overlay;
        if director.shows_overlay() {
            director.supervision.status = self.status();
        }
    }
}
