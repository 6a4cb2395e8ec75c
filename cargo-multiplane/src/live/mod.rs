//! `cargo multiplane live`: builds the game when a file is saved, and runs it again and again.
//!
//! Recording, replaying and rewinding are the game's own work, in the engine's `host/live`.

mod session;
mod watch;

use std::ffi::OsString;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use cargo_metadata::Target;

use self::session::{RUN_AGAIN, Session};
use self::watch::{Change, Watch};
use crate::console;
use crate::project::{self, BuildErrors, Built, PackageOptions, ProgramOptions, Project};

const POLL: Duration = Duration::from_millis(10);
/// An editor may take several steps to save a file, or save several files.
const DEBOUNCE: Duration = Duration::from_millis(40);
/// A game that has its flags starts its recording before it loads anything.
const RECORDING_DEADLINE: Duration = Duration::from_secs(10);
const ERRORS_SHOWN: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    /// Build with the release profile
    #[arg(short, long)]
    release: bool,
    /// Flags for the game, such as `--seed 7`
    #[arg(last = true)]
    flags: Vec<OsString>,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    package: PackageOptions,
}

enum Event {
    Changed(notify::Event),
    Built(Result<Result<Built, BuildErrors>>),
    Interrupted,
}

struct Supervisor<'a> {
    options: &'a Options,
    project: &'a Project,
    program: &'a Target,
    events: Sender<Event>,
    watch: Watch,
    session: Session,
    /// When a file was last saved that no build has been started for.
    unbuilt_change: Option<Instant>,
    /// When the file was saved that the running build is for.
    building: Option<Instant>,
    /// Whether the game is to be run again after the next good build, though cargo may find nothing to do.
    needs_restart: bool,
    /// When the file was saved and how long the build took, until the game shows.
    reload: Option<(Instant, Duration)>,
    has_warned_of_flags: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let project = Project::open(&options.package, &project::host_triple()?)?;
    project.engine()?;
    let program = project.program(&options.program)?;
    let (events, inbox) = mpsc::channel();
    let (changes, interrupts) = (events.clone(), events.clone());
    ctrlc::set_handler(move || _ = interrupts.send(Event::Interrupted))?;
    let mut supervisor = Supervisor {
        options,
        project: &project,
        program,
        events,
        watch: Watch::new(&project, program, move |event| _ = changes.send(Event::Changed(event)))?,
        session: Session::open(&project, &program.name, &options.flags)?,
        unbuilt_change: Some(Instant::now()),
        building: None,
        needs_restart: true,
        reload: None,
        has_warned_of_flags: false,
    };
    loop {
        match inbox.recv_timeout(POLL) {
            Ok(Event::Changed(event)) => supervisor.note_change(&event),
            Ok(Event::Built(result)) => supervisor.take_build(result?)?,
            Ok(Event::Interrupted) => break,
            Err(_) => {}
        }
        supervisor.build_if_due()?;
        supervisor.report_progress();
        match supervisor.session.poll()? {
            Some(status) if status.success() => break,
            Some(status) if status.code() == Some(RUN_AGAIN) => supervisor.session.start()?,
            Some(status) => supervisor.recover(status)?,
            None => {}
        }
    }
    if let Some(recording) = supervisor.session.recording() {
        console::status("Recorded", format_args!("{}, which the game's flag --replay plays", recording.display()));
    }
    Ok(())
}

impl Supervisor<'_> {
    fn note_change(&mut self, event: &notify::Event) {
        for change in self.watch.changes(event) {
            if change != Change::Source {
                self.session.note_changed_assets();
            }
            // A game that has stopped may have lacked that very file.
            let restarts = change == Change::Asset || !self.session.is_running();
            self.needs_restart |= restarts;
            if restarts || change == Change::Source {
                self.unbuilt_change = Some(Instant::now());
            }
        }
    }

    fn build_if_due(&mut self) -> Result<()> {
        if self.building.is_some() || self.unbuilt_change.is_none_or(|saved| saved.elapsed() < DEBOUNCE) {
            return Ok(());
        }
        self.building = self.unbuilt_change.take();
        let (mut command, events) = (self.project.build_command(self.program), self.events.clone());
        command.args(self.options.release.then_some("--release"));
        std::thread::spawn(move || _ = events.send(Event::Built(project::build(command))));
        self.session.show("building…")
    }

    fn take_build(&mut self, result: Result<Built, BuildErrors>) -> Result<()> {
        let saved = self.building.take().unwrap_or_else(Instant::now);
        let built = match result {
            Ok(built) => built,
            Err(BuildErrors(errors)) => {
                let meanwhile = if self.session.is_running() { "; the old game is still running" } else { "" };
                console::status("Waiting", format_args!("for a change: the build has failed{meanwhile}"));
                return self.session.show(&failure_notice(&errors));
            }
        };
        self.needs_restart |= !built.was_fresh;
        self.watch.add_sources_of(&built.executable)?;
        if self.unbuilt_change.is_some() {
            return Ok(());
        }
        self.session.show("")?;
        if std::mem::take(&mut self.needs_restart) {
            self.reload = Some((saved, saved.elapsed()));
            self.session.replace_game(&built.executable)?;
        }
        Ok(())
    }

    fn recover(&mut self, status: ExitStatus) -> Result<()> {
        self.reload = None;
        if self.session.start_before_failure()? {
            console::status("Rewinding", format_args!("to the frame before the game failed ({status})"));
        } else {
            console::status("Waiting", format_args!("for a change: the game has failed as it started ({status})"));
        }
        Ok(())
    }

    fn report_progress(&mut self) {
        let Some((saved, building)) = self.reload else { return };
        if self.session.has_drawn() {
            let (whole, building) = (saved.elapsed().as_secs_f32(), building.as_secs_f32());
            let times = format!("after {whole:.2} s, of which the build took {building:.2} s");
            console::status("Playing", format_args!("{times}. F1 shows the overlay"));
            self.reload = None;
        } else if saved.elapsed() - building > RECORDING_DEADLINE && self.session.recording().is_none() {
            if !std::mem::replace(&mut self.has_warned_of_flags, true) {
                console::warning("the game is not recording, so each change starts it afresh. Call `App::flags` in it");
            }
            self.reload = None;
        }
    }
}

fn failure_notice(errors: &[String]) -> String {
    let mut lines = vec!["the build has failed, so this is the old game"];
    lines.extend(errors.iter().take(ERRORS_SHOWN).map(String::as_str));
    if errors.is_empty() || errors.len() > ERRORS_SHOWN {
        lines.push("the terminal has the rest");
    }
    lines.join("\n")
}
