//! Whole frames on the CPU, from game code to the finished draw list.

use std::process::ExitCode;
use std::time::Instant;

use multiplane::*;

pub const VIEW: Vec2 = vec2(1280.0, 720.0);

/// A row's two times are taken so many times in turn, and the middle ratio counts.
const ROUNDS: usize = 5;

pub fn game() -> Headless {
    App::new("Cliffs").size(VIEW).headless(|_| Ok(())).unwrap()
}

pub fn image(shade: u8, side: u32) -> Image {
    Image::from_rgba(side, side, [shade, 255, 255, 255].repeat((side * side) as usize)).unwrap()
}

/// A place in a square that holds `count` things about 40 points apart.
pub fn spot(random: &mut Random, count: usize) -> Vec2 {
    random.point(Rect::new(Vec2::ZERO, Vec2::splat((count as f32).sqrt() * 40.0)))
}

/// Milliseconds of each frame after the first two, shortest first.
pub fn frames(game: &mut Headless, count: usize, mut each: impl FnMut(&mut Context)) -> Vec<f64> {
    let frame = |_| {
        let start = Instant::now();
        each(game.context());
        game.step_frames(1).unwrap();
        game.draw_stats().unwrap();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..count + 2).map(frame).skip(2).collect();
    times.sort_by(f64::total_cmp);
    times
}

pub fn median(game: &mut Headless, count: usize, each: impl FnMut(&mut Context)) -> f64 {
    frames(game, count, each)[count / 2]
}

pub struct Report {
    wanted: Vec<String>,
    rows: usize,
    missed: Vec<String>,
}

impl Report {
    pub fn new() -> Self {
        // `cargo bench` adds `--bench`.
        Self {
            wanted: std::env::args().skip(1).filter(|word| word != "--bench").collect(),
            rows: 0,
            missed: Vec::new(),
        }
    }

    /// `measure` gives a time, and the time that it is held against.
    pub fn row(&mut self, name: &str, goal: f64, measure: impl Fn() -> (f64, f64)) {
        if !(self.wanted.is_empty() || self.wanted.iter().any(|wanted| name.starts_with(wanted))) {
            return;
        }
        let mut rounds = [(); ROUNDS].map(|()| measure());
        rounds.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let (time, base) = rounds[ROUNDS / 2];
        let is_missed = time / base > goal;
        let verdict = if is_missed { ", missed" } else { "" };
        println!("{name:32} {time:9.3} ms / {base:7.3} ms = {:6.2} (goal {goal}{verdict})", time / base);
        self.rows += 1;
        self.missed.extend(is_missed.then(|| name.into()));
    }

    /// Ten times as many may cost twenty times as much.
    pub fn growth(&mut self, name: &str, count: usize, cost: impl Fn(usize) -> f64) {
        self.row(name, 20.0, || (cost(10 * count), cost(count)));
    }

    pub fn finish(self) -> ExitCode {
        println!("{} of {} rows miss their goal: {}", self.missed.len(), self.rows, self.missed.join(", "));
        if self.missed.is_empty() && self.rows > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
