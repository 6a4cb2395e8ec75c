//! Recordings of a run: all that a game's simulation depends on, as lines of text.
//!
//! The first line is `multiplane-recording 2 LENGTH CHECKSUM`, with the count and the CRC-32 of the bytes that follow
//! it. It is written again after each frame's lines, so a file that is shorter has been cut, and whatever is past that
//! length was being written when the game was killed. Numbers are written so that they read back to the same bits.
//!
//! Format 1 is the same without the lines `leave`, `paste`, `compose`, `gamepad`, `arrive`, `language`, `insets`,
//! `fullscreen`, `focus`, `hide`, `show`, `suspend`, `resume` and `close`, and without the edits: `overlay`, `unpause`, `set`,
//! `seek` and `pause`.

mod lines;

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;
use lines::Line;

use crate::base::error::Error;
use crate::input::Event;

const MARK: &str = "multiplane-recording";
const FORMAT: u32 = 2;
/// Where no system is asked, and none was recorded.
pub(crate) const USUAL_LANGUAGE: &str = "en";

/// What a run starts from.
pub(crate) struct Start {
    pub seed: u64,
    pub pixels: UVec2,
    pub debug: bool,
    pub language: String,
    /// The files of the game's saves.
    pub saves: Vec<(String, Vec<u8>)>,
}

/// Not by `Debug`, whose escapes change with the version of Rust.
fn quoted(title: &str) -> String {
    format!("\"{}\"", title.replace(['\n', '\r'], " "))
}

pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    pending: String,
    length: u64,
    checksum: crc32fast::Hasher,
}

impl Recorder {
    pub fn create(path: &Path, title: &str, start: &Start) -> Result<Self, Error> {
        let file = File::create(path).map_err(|error| Error::io(path, error))?;
        let mut recorder =
            Self { path: path.to_owned(), file, pending: String::new(), length: 0, checksum: Default::default() };
        recorder.add(&Line::Start(start.seed, start.pixels, start.debug, quoted(title)));
        recorder.add(&Line::Language(start.language.clone()));
        start.saves.iter().for_each(|(name, bytes)| recorder.add(&Line::Save(name.clone(), bytes.clone())));
        recorder.flush().map(|()| recorder)
    }

    /// Goes on with a recording from where a player of it has got to. What came later is lost.
    pub fn resume(path: &Path, player: &Player) -> Result<Self, Error> {
        let failed = |error| Error::io(path, error);
        let bytes = std::fs::read(path).map_err(failed)?;
        let kept = bytes.split_inclusive(|&byte| byte == b'\n').skip(1).take(player.played_lines());
        let file = File::options().write(true).open(path).map_err(failed)?;
        let mut recorder =
            Self { path: path.to_owned(), file, pending: String::new(), length: 0, checksum: Default::default() };
        for line in kept {
            recorder.checksum.update(line);
            recorder.length += line.len() as u64;
        }
        recorder.write_pending().map(|()| recorder)
    }

    fn add(&mut self, line: &Line) {
        _ = std::fmt::Write::write_fmt(&mut self.pending, format_args!("{line}\n"));
    }

    pub fn event(&mut self, event: Event) {
        self.add(&Line::Event(event));
    }

    pub fn frame(&mut self, dt: f32) -> Result<(), Error> {
        self.add(&Line::Frame(dt));
        self.flush()
    }

    /// Hands everything to the system, where it outlasts the game.
    pub fn flush(&mut self) -> Result<(), Error> {
        if self.pending.is_empty() { Ok(()) } else { self.write_pending() }
    }

    fn write_pending(&mut self) -> Result<(), Error> {
        self.checksum.update(self.pending.as_bytes());
        let header = format!(
            "{MARK} {FORMAT} {:016} {:08x}\n",
            self.length + self.pending.len() as u64,
            self.checksum.clone().finalize()
        );
        for (at, text) in [(header.len() as u64 + self.length, &self.pending), (0, &header)] {
            let written = self.file.seek(SeekFrom::Start(at)).and_then(|_| self.file.write_all(text.as_bytes()));
            written.map_err(|error| Error::io(&self.path, error))?;
        }
        self.length += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }
}

pub(crate) struct Player {
    left: std::vec::IntoIter<Line>,
    /// How many lines there are, the header apart.
    count: usize,
}

impl Player {
    /// Reads and checks the whole of a recording of the game that has some title.
    pub fn open(path: &Path, title: &str) -> Result<(Start, Self), Error> {
        let bytes = std::fs::read(path).map_err(|error| Error::io(path, error))?;
        Self::read(&bytes, title).map_err(|cause| Error::bad_file(path, cause))
    }

    fn read(bytes: &[u8], title: &str) -> Result<(Start, Self), String> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let (header, rest) =
            (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next().unwrap_or_default());
        let body = match header.split(' ').collect::<Vec<_>>()[..] {
            [MARK, "1" | "2", length, checksum] => {
                let body =
                    length.parse().ok().and_then(|length| rest.get(..length)).ok_or("the recording is cut short")?;
                Some(body)
                    .filter(|body| format!("{:08x}", crc32fast::hash(body)) == checksum)
                    .ok_or("the recording is damaged")?
            }
            [MARK] | [MARK, "" | "1" | "2", ..] => return Err("the recording is cut short".into()),
            [MARK, format, ..] => {
                return Err(format!("the recording is in format {format:.20}, from a later version of the engine"));
            }
            _ => return Err("it is not a multiplane recording".into()),
        };
        let text = String::from_utf8_lossy(body);
        let lines = (2..)
            .zip(text.lines())
            .map(|(number, line)| Line::parse(line).ok_or(format!("line {number} cannot be read")));
        let mut lines = lines.collect::<Result<Vec<_>, _>>()?.into_iter();
        let count = lines.len();
        let Some(Line::Start(seed, pixels, debug, recorded)) = lines.next() else {
            return Err("the recording has no start".into());
        };
        if recorded != quoted(title) {
            return Err(format!("it is a recording of {recorded}, not of {}", quoted(title)));
        }
        let saves = lines.as_slice().iter().filter_map(|line| {
            if let Line::Save(name, bytes) = line { Some((name.clone(), bytes.clone())) } else { None }
        });
        let language =
            lines.as_slice().iter().find_map(|line| if let Line::Language(tag) = line { Some(&**tag) } else { None });
        let language = language.unwrap_or(USUAL_LANGUAGE).into();
        let start = Start { seed, pixels, debug, language, saves: saves.collect() };
        while matches!(lines.as_slice().first(), Some(Line::Language(_) | Line::Save(..))) {
            lines.next();
        }
        Ok((start, Self { left: lines, count }))
    }

    fn played_lines(&self) -> usize {
        self.count - self.left.len()
    }

    pub fn frames_left(&self) -> usize {
        self.left.as_slice().iter().filter(|line| matches!(line, Line::Frame(_))).count()
    }

    /// Hands over the events before the next frame, and returns its length, unless the recording is over.
    pub fn next_frame(&mut self, mut apply: impl FnMut(Event)) -> Option<f32> {
        loop {
            match self.left.next()? {
                Line::Frame(dt) => return Some(dt),
                Line::Event(event) => apply(event),
                Line::Start(..) | Line::Save(..) | Line::Language(_) => {}
            }
        }
    }
}
