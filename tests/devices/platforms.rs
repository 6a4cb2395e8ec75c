//! Games under a Wayland compositor, under a window manager, and through a sound server. Each server is the test's own.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use multiplane::prelude::*;

use crate::desktop::Probe;
use crate::pictures::RED;
use crate::x11::{eventually, xdotool};

crate::cases![
    an_example_shows_under_wayland_on_vulkan,
    an_example_shows_under_wayland_with_only_opengl,
    a_minimised_game_rests_and_fullscreen_stays_in_step,
    a_game_is_heard_before_and_after_its_sound_server_restarts,
    a_sound_server_that_comes_late_and_takes_only_integers_is_used,
];

/// It is ended when it is dropped.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> GameResult<Self> {
        Ok(Self(command.spawn().map_err(|error| format!("{:?}: {error}", command.get_program()))?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Has a program find its servers and its settings in one folder alone.
fn within<'a>(folder: &Path, command: &'a mut Command) -> &'a mut Command {
    let command = command.current_dir(folder).env("HOME", folder).env("XDG_RUNTIME_DIR", folder);
    command.env_remove("PULSE_SERVER").env_remove("XDG_CONFIG_HOME").env("XDG_DATA_HOME", folder)
}

fn shows_under_wayland(backend: &str, settings: &[(&str, &str)]) -> GameResult {
    let folder = tempfile::tempdir()?;
    let client = |mut command: Command| {
        within(folder.path(), &mut command).env_remove("DISPLAY").env("WAYLAND_DISPLAY", "test");
        command
    };
    let mut weston = Command::new("weston");
    weston.args("--backend=headless-backend.so --use-pixman --width=1280 --height=720".split(' '));
    weston.args(["--socket=test", "--idle-time=0", "--debug"]).stderr(Stdio::null());
    let _weston = Process::start(within(folder.path(), &mut weston))?;
    eventually("the compositor", || Ok(std::fs::metadata(folder.path().join("test"))?))?;

    let mut game =
        Process::start(client(crate::copy("platformer")).env_remove("WGPU_BACKEND").envs(settings.to_vec()))?;
    let is_honey = |pixel: &&image::Rgb<u8>| pixel.0 == [255, 201, 51];
    eventually(&format!("the menu on {backend}"), || {
        assert_eq!(game.0.try_wait()?, None, "the game has ended");
        let shots = tempfile::tempdir()?;
        client(Command::new("weston-screenshooter"))
            .current_dir(&shots)
            .env("XDG_PICTURES_DIR", shots.path())
            .status()?;
        let shot = image::open(std::fs::read_dir(&shots)?.next().ok_or("there is no picture")??.path())?.to_rgb8();
        // The heading and the button that has the focus are honey, to the last bit, under a sky.
        let counts =
            [shot.pixels().filter(is_honey).count(), shot.pixels().filter(|it| it.0 == [110, 195, 232]).count()];
        Ok(counts
            .iter()
            .all(|&count| count > 5000)
            .then_some(())
            .ok_or(format!("{counts:?} pixels of honey and sky"))?)
    })
}

fn an_example_shows_under_wayland_on_vulkan() -> GameResult {
    shows_under_wayland("Vulkan", &[("WGPU_BACKEND", "vulkan")])
}

fn an_example_shows_under_wayland_with_only_opengl() -> GameResult {
    shows_under_wayland("OpenGL", &[("VK_ICD_FILENAMES", "none")])
}

/// The hundredths of a second that a process has spent on the CPU.
fn cpu_time(process: &Child) -> GameResult<u32> {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.id()))?;
    let fields: Vec<_> = stat.rsplit_once(") ").ok_or("it has no name")?.1.split(' ').collect();
    Ok(fields[11].parse::<u32>()? + fields[12].parse::<u32>()?)
}

/// Whether a process leaves nine tenths of a core idle. One that spins leaves none.
fn rests(process: &Child) -> GameResult<bool> {
    let before = cpu_time(process)?;
    std::thread::sleep(Duration::from_secs(2));
    Ok(cpu_time(process)? - before < 20)
}

fn a_minimised_game_rests_and_fullscreen_stays_in_step() -> GameResult {
    let folder = tempfile::tempdir()?;
    let _manager = Process::start(within(folder.path(), &mut Command::new("openbox")).stderr(Stdio::null()))?;
    eventually("the window manager", || xdotool(&["get_desktop"]))?;
    let mut probe = Probe::open("probe", |command| command)?;
    probe.window.shows(&[(100, 50, RED)])?;
    xdotool(&["key", "f"])?;
    probe.says("pixels [1600, 1200] fullscreen true")?;
    xdotool(&["windowminimize", "--sync", &probe.window.id])?;
    probe.clock("Hidden")?;
    assert!(rests(&probe.window.game)?);
    xdotool(&["windowactivate", "--sync", &probe.window.id])?;
    probe.clock("Shown")?;
    xdotool(&["key", "f"])?;
    probe.says("pixels [200, 100] fullscreen false")?;
    probe.window.shows(&[(100, 50, RED)])
}

struct SoundServer<'a>(&'a Path, #[expect(dead_code, reason = "it runs until it is dropped")] Process);

impl<'a> SoundServer<'a> {
    fn start(folder: &'a Path) -> GameResult<Self> {
        let mut command = Command::new("pulseaudio");
        command.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
        command.args(["-L", "module-native-protocol-unix", "-L", "module-null-sink sink_name=out"]);
        let server = Self(folder, Process::start(within(folder, &mut command).stderr(Stdio::null()))?);
        eventually("the sound server", || server.level()).map(|_| server)
    }

    /// The loudest sample of a fifth of a second.
    fn level(&self) -> GameResult<f32> {
        let (mut command, mut bytes) = (Command::new("parec"), vec![0; 44_100 / 5 * 4]);
        command.args(["-d", "out.monitor", "--latency-msec=50", "--format=s16le"]).stderr(Stdio::null());
        let mut recorder = Process::start(within(self.0, &mut command).stdout(Stdio::piped()))?;
        recorder.0.stdout.take().ok_or("there is no pipe")?.read_exact(&mut bytes)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .map(|&sample| f32::from(i16::from_le_bytes(sample)) / 32_768.0)
            .fold(0.0, f32::max))
    }

    fn hears(&self, level: f32) -> GameResult {
        for _ in 0..100 {
            if (self.level()? - level).abs() < 0.02 {
                return Ok(());
            }
        }
        Err(format!("the level is {}, not {level}", self.level()?).into())
    }
}

fn humming_game(folder: &Path, device: &str) -> GameResult<Probe> {
    std::fs::write(folder.join(".asoundrc"), format!("pcm.!default {{ {device} }}\n"))?;
    std::fs::create_dir_all(folder.join(".config/pulse"))?;
    std::fs::write(folder.join(".config/pulse/client.conf"), "autospawn = no\n")?;
    let probe = Probe::open("probe", |command| command.env("HOME", folder).env("XDG_RUNTIME_DIR", folder))?;
    probe.window.shows(&[(100, 50, RED)])?;
    // Few frames, so that what it spends is the sound's.
    xdotool(&["key", "k"]).map(|_| probe)
}

fn a_game_is_heard_before_and_after_its_sound_server_restarts() -> GameResult {
    let folder = tempfile::tempdir()?;
    let server = SoundServer::start(folder.path())?;
    server.hears(0.0)?;
    let probe = humming_game(folder.path(), "type pulse")?;
    server.hears(0.4)?;
    drop(server);
    assert!(rests(&probe.window.game)?);
    let server = SoundServer::start(folder.path())?;
    server.hears(0.4)?;
    xdotool(&["key", "a", "sleep", "0.3", "windowunmap", &probe.window.id])?;
    server.hears(0.0)
}

fn a_sound_server_that_comes_late_and_takes_only_integers_is_used() -> GameResult {
    let folder = tempfile::tempdir()?;
    let device = "type linear slave { format S16_LE pcm { type mmap_emul slave.pcm { type pulse } } }";
    let _probe = humming_game(folder.path(), device)?;
    SoundServer::start(folder.path())?.hears(0.4)
}
