//! What a desktop does to a window, and what a game asks of one.

use std::path::PathBuf;
use std::process::Command;

use multiplane::prelude::*;
use x11rb::connection::Connection;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::pictures::{BLUE, RED};
use crate::x11::{Window, eventually, xdotool};

crate::cases![
    a_game_is_told_as_it_is_covered_left_and_closed_and_so_is_its_replay,
    a_game_outlasts_a_lost_surface_no_size_and_a_driver_that_is_slow_to_come_back,
    a_change_of_scale_factor_keeps_the_picture_and_the_pointer_right,
    the_title_icon_class_least_size_cursor_language_and_links_reach_the_system,
    frames_keep_to_the_display_and_to_a_cap,
    a_design_that_is_taller_than_the_screen_opens_within_it,
];

/// The game of `tests/fixtures/probe.rs`, with what it prints.
pub struct Probe {
    pub window: Window,
    folder: tempfile::TempDir,
    /// How many of its lines have been waited for, or passed over.
    read: usize,
}

impl Probe {
    pub fn open(role: &str, prepare: impl FnOnce(&mut Command) -> &mut Command) -> GameResult<Self> {
        let (folder, mut command) = (tempfile::tempdir()?, crate::copy(role));
        let printed = std::fs::File::create(folder.path().join("printed"))?;
        command.current_dir(&folder).env("XDG_DATA_HOME", folder.path()).stdout(printed);
        Ok(Self { window: Window::of(prepare(&mut command))?, folder, read: 0 })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Waits for a line that starts so, and returns the rest of it.
    pub fn says(&mut self, start: &str) -> GameResult<String> {
        let (place, rest) = eventually(start, || {
            let printed = std::fs::read_to_string(self.path("printed"))?;
            let mut lines = printed.split_inclusive('\n').enumerate().skip(self.read);
            let found =
                lines.find_map(|(at, line)| Some((at, line.strip_prefix(start)?.strip_suffix('\n')?.to_owned())));
            Ok(found.ok_or(format!("it has printed only {printed:?}"))?)
        })?;
        self.read = place + 1;
        Ok(rest)
    }

    /// Waits for a line that has the game's frames and seconds so far.
    pub fn clock(&mut self, what: &str) -> GameResult<Vec2> {
        let rest = self.says(&format!("{what} at "))?;
        let (frames, seconds) = rest.split_once(' ').ok_or("there are not two numbers")?;
        Ok(vec2(frames.parse()?, seconds.parse()?))
    }

    /// Frames in a second of the game's time. A slow machine can only lower it.
    fn frame_rate(&mut self) -> GameResult<f32> {
        xdotool(&["sleep", "0.3", "key", "n", "sleep", "1", "key", "n"])?;
        let passed = -self.clock("now")? + self.clock("now")?;
        Ok(passed.x / passed.y)
    }

    fn property(&self, name: &str) -> GameResult<Vec<u8>> {
        let (server, _) = x11rb::connect(None)?;
        let atom = server.intern_atom(false, name.as_bytes())?.reply()?.atom;
        Ok(server.get_property(false, self.window.id.parse()?, atom, AtomEnum::ANY, 0, 1 << 20)?.reply()?.value)
    }

    /// As its button does.
    fn close(&mut self) -> GameResult {
        let ((server, _), id) = (x11rb::connect(None)?, self.window.id.parse()?);
        let [protocols, delete] =
            ["WM_PROTOCOLS", "WM_DELETE_WINDOW"].map(|name| server.intern_atom(false, name.as_bytes()));
        let message = ClientMessageEvent::new(32, id, protocols?.reply()?.atom, [delete?.reply()?.atom, 0, 0, 0, 0]);
        server.send_event(false, id, EventMask::NO_EVENT, message)?.check()?;
        let status = eventually("closing", || Ok(self.window.game.try_wait()?.ok_or("it is still running")?))?;
        assert!(status.success());
        Ok(())
    }
}

/// Puts a window that has the focus over the whole screen, for some seconds.
fn cover(seconds: &str) -> GameResult {
    let (server, screen) = x11rb::connect(None)?;
    let (id, root) = (server.generate_id()?, server.setup().roots[screen].root);
    server.create_window(0, id, root, 0, 0, 4000, 4000, 0, WindowClass::INPUT_OUTPUT, 0, &CreateWindowAux::new())?;
    server.map_window(id)?.check()?;
    xdotool(&["windowfocus", "--sync", &id.to_string(), "sleep", seconds]).map(drop)
}

fn a_game_is_told_as_it_is_covered_left_and_closed_and_so_is_its_replay() -> GameResult {
    let mut probe = Probe::open("probe", |command| command.args(["--record", "a.rec"]))?;
    probe.window.shows(&[(100, 50, RED)])?;
    cover("1")?;
    let hidden = -probe.clock("Hidden")? + probe.clock("Shown")?;
    assert!(hidden.x >= 2.0 && hidden.x / hidden.y < 20.0, "{hidden} frames and seconds");
    probe.window.shows(&[(100, 50, RED)])?;
    xdotool(&["windowfocus", "--sync", &probe.window.id, "key", "a", "n"])?;
    probe.clock("now")?;
    cover("0.5")?;
    let left = probe.clock("Hidden")?;
    xdotool(&["sleep", "0.3", "windowfocus", "--sync", &probe.window.id])?;
    assert_eq!(probe.clock("FocusGained")?, left, "it has paused");
    probe.window.click("30", "60")?;
    probe.window.shows(&[(30, 60, RED)])?;
    probe.close()?;
    probe.clock("Closing")?;
    probe.says("exit")?;

    let replayed =
        crate::copy("probe").current_dir(&probe.folder).args(["--headless", "--replay", "a.rec"]).output()?;
    assert_eq!(String::from_utf8(replayed.stdout)?, std::fs::read_to_string(probe.path("printed"))?);
    Ok(())
}

fn a_game_outlasts_a_lost_surface_no_size_and_a_driver_that_is_slow_to_come_back() -> GameResult {
    let mut probe = Probe::open("probe", |command| command)?;
    probe.window.shows(&[(100, 50, RED)])?;
    for (key, x) in [("l", 30), ("d", 60), ("l", 140)] {
        xdotool(&["key", key, "n"])?;
        probe.clock("now")?;
        probe.window.click(&x.to_string(), "60")?;
        probe.window.shows(&[(x, 60, RED), (100, 50, BLUE)])?;
    }
    xdotool(&["key", "z"])?;
    probe.clock("Hidden")?;
    xdotool(&["key", "z"])?;
    probe.clock("Shown")?;
    probe.window.click("170", "60")?;
    probe.window.shows(&[(170, 60, RED)])
}

/// Sets the desktop's dots to an inch, until it is dropped.
struct Density;

impl Density {
    fn set(resources: &str) -> GameResult<Self> {
        let (server, screen) = x11rb::connect(None)?;
        let (root, name) = (server.setup().roots[screen].root, AtomEnum::RESOURCE_MANAGER);
        server.change_property8(PropMode::REPLACE, root, name, AtomEnum::STRING, resources.as_bytes())?.check()?;
        Ok(Self)
    }
}

impl Drop for Density {
    fn drop(&mut self) {
        std::mem::forget(Self::set(""));
    }
}

fn a_change_of_scale_factor_keeps_the_picture_and_the_pointer_right() -> GameResult {
    let _first = Density::set("Xft.dpi: 96\n")?;
    let mut probe = Probe::open("probe", |command| command.env_remove("WINIT_X11_SCALE_FACTOR"))?;
    probe.says("pixels [200, 100]")?;
    let _second = Density::set("Xft.dpi: 192\n")?;
    // winit looks again when a settings daemon changes a property, and there is none here.
    let ((server, _), name) = (x11rb::connect(None)?, AtomEnum::RESOURCE_MANAGER);
    server.change_property8(PropMode::REPLACE, probe.window.id.parse()?, name, AtomEnum::STRING, b"")?.check()?;
    probe.says("pixels [400, 200]")?;
    probe.window.shows(&[(181, 81, RED), (179, 81, BLUE)])?;
    probe.window.click("300", "140")?;
    probe.window.shows(&[(282, 122, RED), (318, 158, RED), (322, 140, BLUE)])
}

fn the_title_icon_class_least_size_cursor_language_and_links_reach_the_system() -> GameResult {
    // A stand-in for the desktop's opener, which is all that the game finds.
    let (tools, script) = (tempfile::tempdir()?, "#!/bin/sh\necho \"opened $1\" >>printed\n");
    std::fs::write(tools.path().join("xdg-open"), script)?;
    std::fs::set_permissions(tools.path().join("xdg-open"), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    let mut probe = Probe::open("probe", |command| command.env("LANGUAGE", "pt_BR").env("PATH", tools.path()))?;
    assert_eq!(probe.says("language ")?, "pt-BR");
    probe.window.shows(&[(100, 50, RED)])?;
    assert_eq!(probe.property("WM_CLASS")?, b"org.example.Probe\0org.example.Probe\0");
    assert_eq!(probe.property("_NET_WM_ICON")?[..12], [16, 0, 0, 0, 16, 0, 0, 0, 0, 255, 0, 255]);

    let (server, _) = x11rb::connect(None)?;
    server.xfixes_query_version(4, 0)?.reply()?;
    let cursor_is = |what: &str, is_right: fn(&[u32], (u16, u16)) -> bool| {
        eventually(what, || {
            let cursor = server.xfixes_get_cursor_image()?.reply()?;
            Ok(is_right(&cursor.cursor_image, (cursor.xhot, cursor.yhot)).then_some(()).ok_or("it is another")?)
        })
    };
    xdotool(&["mousemove", "--window", &probe.window.id, "50", "50", "key", "m", "c"])?;
    cursor_is("the image", |pixels, hotspot| pixels == [0xffff_00ff; 64] && hotspot == (4, 0))?;
    xdotool(&["key", "h", "u"])?;
    cursor_is("no cursor", |pixels, _| pixels.iter().all(|pixel| pixel >> 24 == 0))?;
    assert_eq!(probe.says("opened ")?, "https://example.org/?a=1&b=2");
    assert_eq!(probe.property("_NET_WM_NAME")?, "Zoë s game".as_bytes());
    assert_eq!(probe.property("WM_NORMAL_HINTS")?[20..28], [150, 0, 0, 0, 80, 0, 0, 0]);
    Ok(())
}

/// Xvfb has no vsync, and does not give its rate.
fn frames_keep_to_the_display_and_to_a_cap() -> GameResult {
    let mut probe = Probe::open("probe", |command| command)?;
    probe.window.shows(&[(100, 50, RED)])?;
    let with_vsync = probe.frame_rate()?;
    xdotool(&["key", "v", "k"])?;
    let capped = probe.frame_rate()?;
    assert!(with_vsync < 65.0 && capped < 21.5, "{with_vsync} and {capped}");
    probe.window.click("30", "60")?;
    probe.window.shows(&[(30, 60, RED)])
}

fn a_design_that_is_taller_than_the_screen_opens_within_it() -> GameResult {
    let screen = xdotool(&["getdisplaygeometry"])?;
    let height = (0.85 * screen.split(' ').nth(1).ok_or("there is no height")?.parse::<f32>()?).round();
    let mut probe = Probe::open("tall", |command| command.env("WINIT_X11_SCALE_FACTOR", "2"))?;
    let size = probe.says("pixels [")?;
    let numbers: Vec<f32> = size.split([',', ' ', ']']).filter_map(|word| word.parse().ok()).collect();
    assert!(vec2(numbers[0], numbers[1]).abs_diff_eq(vec2(height * 9.0 / 16.0, height), 2.0), "{size}");
    Ok(())
}
