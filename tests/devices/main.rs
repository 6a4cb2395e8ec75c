//! Tests that need a GPU, real or software, or a display.
//!
//! Where one is missing they show as ignored, unless `MULTIPLANE_REQUIRE_DEVICES` is set, and then they fail. The back
//! end is chosen by the environment, and an event loop needs a main thread, so this program starts copies of itself.

mod command_line;
#[cfg(target_os = "linux")]
mod desktop;
mod files;
mod formats;
mod hive_played;
#[path = "../fixtures/hive_player.rs"]
mod hive_player;
#[cfg(target_os = "linux")]
mod live;
#[path = "../fixtures/live_game.rs"]
mod live_game;
mod loading;
#[path = "../fixtures/made.rs"]
mod made;
mod pages;
mod picking;
mod pictures;
#[cfg(target_os = "linux")]
mod platforms;
#[path = "../fixtures/probe.rs"]
mod probe;
mod promises;
mod random_picks;
mod replay;
mod replayed_bodies;
mod screens;
#[path = "../fixtures/seeded.rs"]
mod seeded;
mod sprites;
mod stored;
mod text;
mod visuals;
mod window;
#[cfg(target_os = "linux")]
mod x11;

#[allow(dead_code)]
#[path = "../../examples/cards/main.rs"]
mod cards;
#[allow(dead_code, clippy::duplicate_mod)]
#[path = "../../examples/hive/main.rs"]
mod hive;
#[allow(dead_code)]
#[path = "../../examples/honey-raid/main.rs"]
mod honey_raid;
#[allow(dead_code)]
#[path = "../../examples/platformer/main.rs"]
mod platformer;

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use multiplane::prelude::*;

/// Names the one job that a copy is to do.
const ROLE: &str = "MULTIPLANE_TEST_ROLE";
const BACKENDS: &[&str] = if cfg!(target_os = "linux") { &["vulkan", "gl"] } else { &["vulkan,metal,dx12"] };

type Case = (&'static str, fn() -> GameResult);

/// A list of [`Case`]s from the names of functions.
macro_rules! cases {
    ($($name:ident),* $(,)?) => {
        pub const CASES: &[crate::Case] = &[$((stringify!($name), $name)),*];
    };
}
pub(crate) use cases;

fn copy(role: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(ROLE, role);
    command
}

fn succeed(command: &mut Command) -> Result<(), Failed> {
    let output = command.output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

fn drawing_cases() -> impl Iterator<Item = Case> {
    let lists = [
        sprites::CASES,
        visuals::CASES,
        screens::CASES,
        files::CASES,
        formats::CASES,
        hive_played::CASES,
        loading::CASES,
        pages::CASES,
        picking::CASES,
        random_picks::CASES,
        text::CASES,
        promises::CASES,
        command_line::DRAWING,
    ];
    lists.into_iter().chain(stored::CASES).flatten().copied()
}

fn window_cases() -> impl Iterator<Item = Case> {
    #[cfg(target_os = "linux")]
    let lists = [window::CASES, desktop::CASES, live::CASES, hive_played::in_a_window::CASES];
    #[cfg(not(target_os = "linux"))]
    let lists = [window::CASES];
    lists.into_iter().flatten().copied()
}

fn play(role: &str) -> GameResult {
    match role {
        "game" => window::game(),
        "probe" => probe::app().flags().run(|cx| probe::Probe::new(cx, |line| println!("{line}"))),
        "tall" => App::new("Tall").size((1080.0, 1920.0)).run(|cx| probe::Probe::new(cx, |line| println!("{line}"))),
        "typing" => window::typing_game(),
        "hive" => hive_played::game(),
        "live" => live_game::main(),
        "loading" => loading::game(),
        "replayed" => replay::game(),
        "yard" => replayed_bodies::game(),
        "cards" => cards::app().flags().run(cards::start),
        "honey-raid" => honey_raid::app().flags().run(honey_raid::start),
        "platformer" => platformer::app().flags().run(platformer::start),
        "adapter" => {
            let (adapter, wanted) =
                (App::new("Probe").headless(|_| Ok(()))?.adapter()?, std::env::var("WGPU_BACKEND")?);
            assert!(wanted.split(',').any(|backend| adapter.contains(backend)), "{adapter}");
            Ok(())
        }
        _ => drawing_cases().chain(window_cases()).find(|case| case.0 == role).ok_or("no such role")?.1(),
    }
}

fn main() -> GameResult<ExitCode> {
    if let Ok(role) = std::env::var(ROLE) {
        return play(&role).map(|()| ExitCode::SUCCESS);
    }
    // Windows would take the focus from each other.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let required = std::env::var_os("MULTIPLANE_REQUIRE_DEVICES").is_some();
    let plain = |&(name, case): &Case| Trial::test(name, move || Ok(case()?));
    let mut trials: Vec<_> =
        command_line::CASES.iter().chain(replay::CASES).chain(replayed_bodies::CASES).map(plain).collect();
    for &backend in BACKENDS {
        let run = move |role: &str| succeed(copy(role).env("WGPU_BACKEND", backend));
        let trial = |(name, _): Case, possible: bool| {
            Trial::test(format!("{backend}::{name}"), move || run(name)).with_ignored_flag(!possible && !required)
        };
        let draws = run("adapter").is_ok();
        trials.extend(drawing_cases().map(|case| trial(case, draws)));
        let shows = draws && succeed(Command::new("xdotool").arg("getdisplaygeometry")).is_ok();
        trials.extend(window_cases().map(|case| trial(case, shows)));
    }
    // They need a compositor, a window manager and a sound server, which `./dev test-platforms` installs.
    #[cfg(target_os = "linux")]
    trials.extend(
        platforms::CASES.iter().map(|&(name, case)| {
            Trial::test(format!("platforms::{name}"), move || Ok(case()?)).with_ignored_flag(true)
        }),
    );
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}
