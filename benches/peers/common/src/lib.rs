//! Scene generation, timing and output shared by every engine under test.
//! WORKLOADS.md is the prose form of this file; keep the two in step.

pub mod games;

use std::f32::consts::{PI, TAU};
use std::time::Instant;

pub const DT: f32 = 1.0 / 60.0;
pub const GROUP: usize = 1000;
pub const SCREEN: [f32; 2] = [1280.0, 720.0];

/// Seconds elapsed at (1-based) frame `f`.
pub fn time_at(f: usize) -> f32 {
    f as f32 * DT
}

/// SplitMix64.
pub struct Rng(pub u64);

impl Rng {
    pub fn range(&mut self, lo: f32, hi: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^= z >> 31;
        lo + (hi - lo) * ((z >> 40) as f32 / 16_777_216.0)
    }

    pub fn sym(&mut self, m: f32) -> f32 {
        self.range(-m, m)
    }

    pub fn pose(&mut self, mx: f32, my: f32) -> Pose {
        Pose { x: self.sym(mx), y: self.sym(my), rot: self.range(0.0, TAU) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub x: f32,
    pub y: f32,
    pub rot: f32,
}

/// A pose and its constant rate of change.
#[derive(Clone, Copy)]
pub struct Mover {
    pub start: Pose,
    pub rate: Pose,
}

impl Mover {
    fn new(r: &mut Rng, mx: f32, my: f32, speed: f32) -> Self {
        let start = r.pose(mx, my);
        Mover { start, rate: Pose { x: r.sym(speed), y: r.sym(speed), rot: r.sym(3.0) } }
    }

    #[inline]
    pub fn at(&self, t: f32) -> Pose {
        Pose {
            x: self.start.x + self.rate.x * t,
            y: self.start.y + self.rate.y * t,
            rot: self.start.rot + self.rate.rot * t,
        }
    }

    /// As `at`, wrapped so that the centre stays on the screen.
    #[inline]
    pub fn on_screen_at(&self, t: f32) -> Pose {
        let p = self.at(t);
        let wrap = |v: f32, half: f32| (v + half).rem_euclid(2.0 * half) - half;
        Pose { x: wrap(p.x, 632.0), y: wrap(p.y, 352.0), rot: p.rot }
    }
}

/// transform-all, -sparse and -idle: the groups, then the children. Child `i` is in group `i / GROUP`.
pub fn group_scene(n: usize) -> (Vec<Pose>, Vec<Mover>) {
    let mut r = Rng(1);
    let groups = (0..n.div_ceil(GROUP)).map(|_| r.pose(500.0, 500.0)).collect();
    (groups, (0..n).map(|_| Mover::new(&mut r, 100.0, 100.0, 50.0)).collect())
}

/// transform-deep: the parent of node `i > 0` is `(i - 1) / 4`.
pub fn deep_scene(n: usize) -> Vec<Pose> {
    let mut r = Rng(2);
    (0..n).map(|_| r.pose(20.0, 20.0)).collect()
}

#[derive(Clone, Copy)]
pub struct Action {
    pub start: Pose,
    pub d1: f32,
    pub angle: f32,
    pub m1: [f32; 2],
    pub d2: f32,
    pub m2: [f32; 2],
}

pub fn action_scene(n: usize) -> Vec<Action> {
    let mut r = Rng(3);
    (0..n)
        .map(|_| Action {
            start: r.pose(500.0, 500.0),
            d1: r.range(0.5, 1.5),
            angle: r.sym(PI),
            m1: [r.sym(100.0), r.sym(100.0)],
            d2: r.range(0.25, 0.75),
            m2: [r.sym(100.0), r.sym(100.0)],
        })
        .collect()
}

/// batch-1tex, batch-8tex and churn.
pub fn sprite_scene(n: usize) -> Vec<Mover> {
    let mut r = Rng(4);
    (0..n).map(|_| Mover::new(&mut r, 632.0, 352.0, 100.0)).collect()
}

/// batch-static: every tenth sprite is on the screen, the rest are well clear of it.
pub fn static_scene(n: usize) -> Vec<Pose> {
    let mut r = Rng(5);
    (0..n)
        .map(|i| {
            if i % 10 == 0 {
                return r.pose(632.0, 352.0);
            }
            loop {
                let p = r.pose(2024.0, 1138.0);
                if p.x.abs() > 672.0 || p.y.abs() > 392.0 {
                    return p;
                }
            }
        })
        .collect()
}

/// RGBA8 pixels of 16x16 texture `k` (0..8): opaque, one colour, never black.
pub fn texture(k: usize) -> Vec<u8> {
    let level = |bit: usize| if k >> bit & 1 == 0 { 255 } else { 96 };
    [level(0), level(1), level(2), 255].repeat(256)
}

#[derive(Clone, Copy, Default)]
pub struct Circle {
    pub x: f32,
    pub y: f32,
    pub r: f32,
}

impl Circle {
    #[inline]
    pub fn overlaps(&self, o: &Circle) -> bool {
        let (dx, dy, r) = (self.x - o.x, self.y - o.y, self.r + o.r);
        dx * dx + dy * dy < r * r
    }
}

/// Runs the collide workload. `find` gets the circles and the side of the square they live in,
/// and pushes each overlapping pair once.
pub fn collide(args: &Args, engine: &str, name: &str, mut find: impl FnMut(&[Circle], f32, &mut Vec<(u32, u32)>)) {
    let side = (209.44 * args.n as f32).sqrt();
    let mut r = Rng(6);
    let (mut circles, mut velocities): (Vec<_>, Vec<_>) = (0..args.n)
        .map(|_| {
            let c = Circle { x: r.range(0.0, side), y: r.range(0.0, side), r: r.range(2.0, 6.0) };
            (c, [r.sym(60.0), r.sym(60.0)])
        })
        .unzip();
    let (mut pairs, mut sum, mut s) = (Vec::new(), 0u32, Samples::new(args.warmup));
    for _ in args.all_frames() {
        for (c, v) in circles.iter_mut().zip(&mut velocities) {
            for (p, v) in [&mut c.x, &mut c.y].into_iter().zip(v) {
                let next = *p + *v * DT;
                if (0.0..=side).contains(&next) { *p = next } else { *v = -*v }
            }
        }
        pairs.clear();
        s.time(|| find(&circles, side, &mut pairs));
        sum = pairs.iter().fold(sum, |s, &(a, b)| s.wrapping_add((a + 1).wrapping_mul(b + 1)));
    }
    s.report(engine, name, args.n, sum as f64, &format!(r#","pairs":{}"#, pairs.len()));
}

/// One node's term of the checksum: its translation and the image `(a, b)` of its unit x axis.
#[inline]
pub fn term(x: f32, y: f32, a: f32, b: f32) -> f64 {
    x as f64 + 2.0 * y as f64 + 30.0 * a as f64 + 50.0 * b as f64
}

pub struct Args {
    pub n: usize,
    pub warmup: usize,
    pub frames: usize,
    /// Timed frames of the `*-frame` workloads, which rasterise in software and are slow.
    pub raster_frames: usize,
    workloads: Vec<String>,
}

impl Args {
    pub fn parse(known: &[&str]) -> Args {
        let usage = || -> ! {
            eprintln!("usage: [--n N] [--warmup W] [--frames F] [--raster-frames R] [WORKLOAD...]");
            eprintln!("workloads: {}", known.join(" "));
            std::process::exit(2)
        };
        let mut a = Args { n: 100_000, warmup: 10, frames: 120, raster_frames: 10, workloads: vec![] };
        // `cargo bench` adds `--bench`.
        let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
        while let Some(word) = words.next() {
            let slot = match word.as_str() {
                "--n" => &mut a.n,
                "--warmup" => &mut a.warmup,
                "--frames" => &mut a.frames,
                "--raster-frames" => &mut a.raster_frames,
                w if known.contains(&w) => {
                    a.workloads.push(word);
                    continue;
                }
                _ => usage(),
            };
            *slot = words.next().and_then(|v| v.parse().ok()).filter(|&v| v > 0).unwrap_or_else(|| usage());
        }
        a
    }

    pub fn wants(&self, workload: &str) -> bool {
        self.workloads.is_empty() || self.workloads.iter().any(|w| w == workload)
    }

    pub fn all_frames(&self) -> std::ops::RangeInclusive<usize> {
        1..=self.warmup + self.frames
    }
}

/// CPU milliseconds used so far by all threads of this process (64-bit Linux only; 0 elsewhere).
fn process_cpu_ms() -> f64 {
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    {
        unsafe extern "C" {
            fn clock_gettime(clock: i32, out: *mut [i64; 2]) -> i32;
        }
        const CLOCK_PROCESS_CPUTIME_ID: i32 = 2;
        let mut ts = [0i64; 2];
        // SAFETY: on these targets a timespec is two i64s.
        unsafe { clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &mut ts) };
        ts[0] as f64 * 1e3 + ts[1] as f64 * 1e-6
    }
    #[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
    0.0
}

#[derive(Clone, Copy)]
pub struct Stamp {
    wall: Instant,
    cpu: f64,
}

impl Stamp {
    pub fn now() -> Stamp {
        Stamp { cpu: process_cpu_ms(), wall: Instant::now() }
    }
}

/// Per-frame timings; the first `skip` are thrown away as warm-up.
pub struct Samples {
    skip: usize,
    wall: Vec<f64>,
    cpu: Vec<f64>,
}

impl Samples {
    pub fn new(skip: usize) -> Samples {
        Samples { skip, wall: vec![], cpu: vec![] }
    }

    pub fn add(&mut self, from: Stamp, to: Stamp) {
        if self.skip > 0 {
            self.skip -= 1;
            return;
        }
        self.wall.push((to.wall - from.wall).as_secs_f64() * 1e3);
        self.cpu.push(to.cpu - from.cpu);
    }

    pub fn time(&mut self, work: impl FnOnce()) {
        let from = Stamp::now();
        work();
        self.add(from, Stamp::now());
    }

    /// Minimum and median of wall time, and median of CPU time.
    pub fn stats(&mut self) -> (f64, f64, f64) {
        self.wall.sort_by(f64::total_cmp);
        self.cpu.sort_by(f64::total_cmp);
        (self.wall[0], self.wall[self.wall.len() / 2], self.cpu[self.cpu.len() / 2])
    }

    /// Prints one JSON line. `extra` is empty or further members, each with a leading comma.
    pub fn report(&mut self, engine: &str, workload: &str, n: usize, checksum: f64, extra: &str) {
        let (min, median, cpu) = self.stats();
        let p99 = self.wall[self.wall.len() * 99 / 100];
        println!(
            r#"{{"engine":"{engine}","workload":"{workload}","n":{n},"min_ms":{min:.4},"median_ms":{median:.4},"p99_ms":{p99:.4},"checksum":{checksum:.1},"cpu_median_ms":{cpu:.4},"frames":{}{extra}}}"#,
            self.wall.len()
        );
    }
}
