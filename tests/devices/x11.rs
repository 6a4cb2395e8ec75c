//! A game's window, as seen and worked through the X server.

use std::process::{Child, Command};
use std::time::Duration;

use multiplane::prelude::*;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

pub struct Window {
    pub game: Child,
    pub id: String,
}

/// Asks again and again, for far longer than a slow machine needs.
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> GameResult<T>) -> GameResult<T> {
    for _ in 0..1500 {
        match ask() {
            Ok(answer) => return Ok(answer),
            Err(_) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    ask().map_err(|error| format!("{what}: {error}").into())
}

pub fn xdotool(arguments: &[&str]) -> GameResult<String> {
    let output = Command::new("xdotool").args(arguments).output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?.trim().into())
    } else {
        Err("xdotool failed".into())
    }
}

impl Window {
    pub fn open(scale: &str) -> GameResult<Self> {
        Self::of(crate::copy("game").env("WINIT_X11_SCALE_FACTOR", scale))
    }

    pub fn of(command: &mut Command) -> GameResult<Self> {
        let game = command.env_remove("WAYLAND_DISPLAY").spawn()?;
        let (process, mut window) = (game.id().to_string(), Self { game, id: String::new() });
        window.id = eventually("the window", || xdotool(&["search", "--onlyvisible", "--pid", &process]))?;
        xdotool(&["windowfocus", "--sync", &window.id])?;
        Ok(window)
    }

    pub fn click(&self, x: &str, y: &str) -> GameResult {
        xdotool(&["mousemove", "--window", &self.id, x, y, "click", "1"]).map(drop)
    }

    /// Waits until the window has these colours at these pixels.
    pub fn shows(&self, expected: &[(i16, i16, [u8; 4])]) -> GameResult {
        expected
            .iter()
            .try_for_each(|&(x, y, color)| eventually(&format!("pixel ({x}, {y})"), || self.has(x, y, color)))
    }

    pub fn has(&self, x: i16, y: i16, color: [u8; 4]) -> GameResult {
        let (server, _) = x11rb::connect(None)?;
        let bgr = server.get_image(ImageFormat::Z_PIXMAP, self.id.parse()?, x, y, 1, 1, !0)?.reply()?.data;
        let matches = (0..3).all(|at| bgr[2 - at].abs_diff(color[at]) <= 1);
        if matches { Ok(()) } else { Err(format!("BGR {bgr:?} is not RGB {color:?}").into()) }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let _ = (self.game.kill(), self.game.wait());
    }
}
