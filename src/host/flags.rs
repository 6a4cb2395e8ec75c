//! The command line that any game can opt in to.

use std::ffi::OsString;
use std::path::PathBuf;

use glam::UVec2;

use crate::base::error::Error;

pub(super) const HEADLESS_FRAMES: u32 = 240;

pub(super) const HELP: &str = "\
Flags:
  --headless       Run without a window, as fast as possible, for 240 frames unless --frames says otherwise
  --frames N       Stop after N frames, each 1/60 s long
  --capture FILE   Save the last frame as FILE.png, or the whole run as FILE.gif
  --size WxH       The size of the window and of captures, in place of the design size
  --seed N         The seed of the game's random numbers
  --record FILE    Record the input, so that the run can be played again
  --replay FILE    Play a recording, and stop at its end
  --debug          Show colliders and contacts. F5 pauses, F6 steps, F7 slows, F8 pauses on contact, F9 prints the tree,
                   and F10 opens the inspector
  --live FOLDER    For `cargo multiplane live` to pass
  --help           Show this and stop
";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Flags {
    pub help: bool,
    pub headless: bool,
    pub debug: bool,
    pub frames: Option<u32>,
    pub capture: Option<PathBuf>,
    pub size: Option<UVec2>,
    pub seed: Option<u64>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub live: Option<PathBuf>,
}

impl Flags {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, Error> {
        let (mut flags, mut arguments) =
            (Self::default(), arguments.into_iter().take_while(|argument| argument != "--"));
        while let Some(argument) = arguments.next() {
            let argument = argument.to_string_lossy();
            let (flag, mut joined) =
                argument.split_once('=').map_or((&*argument, None), |(flag, value)| (flag, Some(value.into())));
            let mut value = |what: &str| {
                joined
                    .take()
                    .or_else(|| arguments.next())
                    .ok_or_else(|| Error::bad_value(flag, format!("it needs {what}")))
            };
            match flag {
                "--help" | "-h" => flags.help = true,
                "--headless" => flags.headless = true,
                "--debug" => flags.debug = true,
                "--capture" => flags.capture = Some(value("the name of a .png or .gif file")?.into()),
                "--record" => flags.record = Some(value("the name of a file")?.into()),
                "--replay" => flags.replay = Some(value("the name of a file")?.into()),
                "--live" => flags.live = Some(value("the name of a folder")?.into()),
                "--frames" => flags.frames = Some(read(flag, "a whole number", value, |text| text.parse().ok())?),
                "--seed" => flags.seed = Some(read(flag, "a whole number", value, |text| text.parse().ok())?),
                "--size" => flags.size = Some(read(flag, "a size such as 640x960", value, size)?),
                _ => return Err(Error::bad_value(&*argument, "there is no such flag; --help lists them")),
            }
            if joined.is_some() {
                return Err(Error::bad_value(flag, "it takes no value"));
            }
        }
        if flags.record.is_some() && flags.replay.is_some() {
            return Err(Error::bad_value("--record", "it cannot be used with --replay"));
        }
        let has_own_course = flags.record.is_some() || flags.replay.is_some() || flags.capture.is_some();
        if flags.live.is_some() && (has_own_course || flags.headless || flags.frames.is_some()) {
            let cause = "it cannot be used with --record, --replay, --capture, --headless or --frames";
            return Err(Error::bad_value("--live", cause));
        }
        Ok(flags)
    }
}

fn read<T>(
    flag: &str,
    what: &str,
    value: impl FnOnce(&str) -> Result<OsString, Error>,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, Error> {
    let value = value(what)?;
    value.to_str().and_then(parse).ok_or_else(|| Error::bad_value(flag, format!("it needs {what}, not {value:?}")))
}

fn size(text: &str) -> Option<UVec2> {
    let (width, height) = text.split_once(['x', 'X'])?;
    Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)).filter(|size| size.min_element() > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Flags, String> {
        Flags::parse(line.split(' ').map(OsString::from)).map_err(|error| error.to_string())
    }

    #[test]
    fn values_come_after_a_space_or_an_equals_sign() {
        let flags = parse("--headless --frames=3 --capture a=b.png --size 64x32 -- --mine").unwrap();
        let (capture, size) = (Some("a=b.png".into()), Some(UVec2::new(64, 32)));
        assert_eq!(flags, Flags { headless: true, frames: Some(3), capture, size, ..Flags::default() });
    }

    #[test]
    fn a_mistake_is_named() {
        assert_eq!(parse("--frames -1").unwrap_err(), "--frames: it needs a whole number, not \"-1\"");
        assert_eq!(parse("--frames").unwrap_err(), "--frames: it needs a whole number");
        assert_eq!(parse("--size 0x4").unwrap_err(), "--size: it needs a size such as 640x960, not \"0x4\"");
        assert_eq!(parse("--headless=no").unwrap_err(), "--headless: it takes no value");
        assert_eq!(parse("--fast").unwrap_err(), "--fast: there is no such flag; --help lists them");
    }
}
