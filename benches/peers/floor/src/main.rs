//! The practical limit: flat arrays, one thread, safe Rust, no abstraction, default target CPU.
//! "floor" calls the standard `sin_cos`; "floor-poly" uses a polynomial that the compiler vectorises.

use peers_common::*;
use std::hint::black_box;

/// Taylor series after reduction to a half turn; meant for angles of at most a few dozen turns.
#[inline(always)]
fn poly_sin_cos(x: f32) -> (f32, f32) {
    // Adding 1.5 * 2^23 rounds to the nearest whole number of half turns and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let biased = x * std::f32::consts::FRAC_1_PI + ROUND;
    let (k, flip) = (biased - ROUND, biased.to_bits() << 31);
    let r = (x - k * 3.140625) - k * 9.676536e-4;
    let q = r * r;
    let s = r
        * (1.0 + q * (-1.0 / 6.0 + q * (1.0 / 120.0 + q * (-1.0 / 5040.0 + q * (1.0 / 362_880.0 - q / 39_916_800.0)))));
    let c = 1.0 + q * (-0.5 + q * (1.0 / 24.0 + q * (-1.0 / 720.0 + q * (1.0 / 40_320.0 - q / 3_628_800.0))));
    (f32::from_bits(s.to_bits() ^ flip), f32::from_bits(c.to_bits() ^ flip))
}

#[inline(always)]
fn sin_cos<const POLY: bool>(x: f32) -> (f32, f32) {
    if POLY { poly_sin_cos(x) } else { x.sin_cos() }
}

fn engine<const POLY: bool>() -> &'static str {
    if POLY { "floor-poly" } else { "floor" }
}

/// A full 2x3 affine: x axis (a, b), y axis (c, d), translation (x, y).
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Affine {
    a: f32,
    b: f32,
    c: f32,
    d: f32,
    x: f32,
    y: f32,
}

impl Affine {
    #[inline(always)]
    fn new(x: f32, y: f32, (sin, cos): (f32, f32), [sx, sy]: [f32; 2]) -> Affine {
        Affine { a: cos * sx, b: sin * sx, c: -sin * sy, d: cos * sy, x, y }
    }

    fn of(p: Pose) -> Affine {
        Affine::new(p.x, p.y, p.rot.sin_cos(), [1.0; 2])
    }

    #[inline(always)]
    fn mul(&self, o: &Affine) -> Affine {
        Affine {
            a: self.a * o.a + self.c * o.b,
            b: self.b * o.a + self.d * o.b,
            c: self.a * o.c + self.c * o.d,
            d: self.b * o.c + self.d * o.d,
            x: self.a * o.x + self.c * o.y + self.x,
            y: self.b * o.x + self.d * o.y + self.y,
        }
    }

    fn term(&self) -> f64 {
        term(self.x, self.y, self.a, self.b)
    }
}

/// Local transforms. Scale is always 1 but is stored and applied, as an engine would have to.
struct Locals {
    x: Vec<f32>,
    y: Vec<f32>,
    rot: Vec<f32>,
    scale: Vec<[f32; 2]>,
}

impl Locals {
    fn new(poses: impl Iterator<Item = Pose> + Clone) -> Locals {
        black_box(Locals {
            x: poses.clone().map(|p| p.x).collect(),
            y: poses.clone().map(|p| p.y).collect(),
            rot: poses.clone().map(|p| p.rot).collect(),
            scale: poses.map(|_| [1.0; 2]).collect(),
        })
    }

    #[inline(always)]
    fn set(&mut self, i: usize, p: Pose) {
        (self.x[i], self.y[i], self.rot[i]) = (p.x, p.y, p.rot);
    }

    #[inline(always)]
    fn set_all(&mut self, movers: &[Mover], pose: impl Fn(&Mover) -> Pose) {
        for (((x, y), rot), m) in self.x.iter_mut().zip(&mut self.y).zip(&mut self.rot).zip(movers) {
            Pose { x: *x, y: *y, rot: *rot } = pose(m);
        }
    }

    /// Calls `each` with the index and local matrix of nodes `from..to`.
    #[inline(always)]
    fn matrices<const POLY: bool>(&self, from: usize, to: usize, mut each: impl FnMut(usize, Affine)) {
        const BLOCK: usize = 256;
        let (mut sin, mut cos) = ([0.0; BLOCK], [0.0; BLOCK]);
        for lo in (from..to).step_by(BLOCK) {
            let hi = to.min(lo + BLOCK);
            for ((s, c), &rot) in sin.iter_mut().zip(&mut cos).zip(&self.rot[lo..hi]) {
                (*s, *c) = sin_cos::<POLY>(rot);
            }
            let (x, y, scale) = (&self.x[lo..hi], &self.y[lo..hi], &self.scale[lo..hi]);
            for k in 0..hi - lo {
                each(lo + k, Affine::new(x[k], y[k], (sin[k], cos[k]), scale[k]));
            }
        }
    }
}

fn grouped<const POLY: bool>(args: &Args, name: &str) {
    let n = args.n;
    let (groups, movers) = group_scene(n);
    let groups: Vec<Affine> = groups.into_iter().map(Affine::of).collect();
    let mut locals = Locals::new(movers.iter().map(|m| m.start));
    let mut world: Vec<Affine> = (0..n).map(|i| groups[i / GROUP].mul(&Affine::of(movers[i].start))).collect();
    let mut s = Samples::new(args.warmup);
    for f in args.all_frames() {
        let t = time_at(f);
        s.time(|| {
            if name == "transform-all" {
                locals.set_all(&movers, |m| m.at(t));
                for (g, parent) in groups.iter().enumerate() {
                    locals.matrices::<POLY>(g * GROUP, n.min((g + 1) * GROUP), |i, m| world[i] = parent.mul(&m));
                }
            } else {
                for i in (f % 100..n).step_by(100) {
                    let p = movers[i].at(t);
                    locals.set(i, p);
                    world[i] = groups[i / GROUP].mul(&Affine::new(p.x, p.y, sin_cos::<POLY>(p.rot), locals.scale[i]));
                }
            }
            black_box((&mut world, &mut locals));
        });
    }
    s.report(engine::<POLY>(), name, n, world.iter().map(Affine::term).sum(), "");
}

/// Local matrices are cached, and parents come before their children.
fn deep(args: &Args, name: &str) {
    let poses = deep_scene(args.n);
    let local: Vec<Affine> = poses.iter().copied().map(Affine::of).collect();
    let parent: Vec<u32> = black_box((0..args.n as u32).map(|i| i.saturating_sub(1) / 4).collect());
    let mut world = local.clone();
    let mut s = Samples::new(args.warmup);
    for f in args.all_frames() {
        s.time(|| {
            world[0] = Affine::of(Pose { rot: time_at(f), ..poses[0] });
            for i in 1..args.n {
                world[i] = world[parent[i] as usize].mul(&local[i]);
            }
            black_box(&mut world);
        });
    }
    s.report("floor", name, args.n, world.iter().map(Affine::term).sum(), "");
}

/// Hard-wired for the one action, without branches. Assumes a frame is shorter than a cycle.
fn actions(args: &Args, name: &str) {
    let scene = action_scene(args.n);
    let column = |get: fn(&Action) -> f32| scene.iter().map(get).collect::<Vec<f32>>();
    let fixed = [
        column(|a| a.d1),
        column(|a| a.d2),
        column(|a| a.angle),
        column(|a| a.m1[0]),
        column(|a| a.m1[1]),
        column(|a| a.m2[0]),
        column(|a| a.m2[1]),
    ];
    let mut nodes = Locals::new(scene.iter().map(|a| a.start));
    let mut elapsed = vec![0.0; args.n];

    // Separate `&mut` arguments tell the compiler that the columns do not alias.
    #[inline(never)]
    fn step(fixed: &[Vec<f32>; 7], elapsed: &mut [f32], x: &mut [f32], y: &mut [f32], rot: &mut [f32]) {
        let n = elapsed.len();
        let (x, y, rot) = (&mut x[..n], &mut y[..n], &mut rot[..n]);
        let (d1, d2, angle) = (&fixed[0][..n], &fixed[1][..n], &fixed[2][..n]);
        let (m1x, m1y, m2x, m2y) = (&fixed[3][..n], &fixed[4][..n], &fixed[5][..n], &fixed[6][..n]);
        for i in 0..n {
            let progress = |u: f32| {
                let (p, q) = (u / d1[i], (u - d1[i]) / d2[i]);
                let p = if p < 1.0 { p } else { 1.0 };
                ((p * p) * (p * p), if q > 0.0 { q } else { 0.0 })
            };
            let (cycle, next) = (d1[i] + d2[i], elapsed[i] + DT);
            let lap = if next >= cycle { 1.0 } else { 0.0 };
            let next = next - lap * cycle;
            let (old, new) = (progress(elapsed[i]), progress(next));
            let (first, second) = (new.0 - old.0 + lap, new.1 - old.1 + lap);
            elapsed[i] = next;
            x[i] += m1x[i] * first + m2x[i] * second;
            y[i] += m1y[i] * first + m2y[i] * second;
            rot[i] += angle[i] * first;
        }
    }

    let mut s = Samples::new(args.warmup);
    for _ in args.all_frames() {
        s.time(|| step(&fixed, &mut elapsed, &mut nodes.x, &mut nodes.y, &mut nodes.rot));
    }
    let mut sum = 0.0;
    nodes.matrices::<false>(0, args.n, |_, m| sum += m.term());
    s.report("floor", name, args.n, sum, "");
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Instance {
    matrix: Affine,
    look: Look,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Look {
    uv: [f32; 4],
    colour: u32,
    texture: u32,
}

const _: () = assert!(size_of::<Instance>() == 48);

fn batch<const POLY: bool>(args: &Args, name: &str) {
    let n = args.n;
    let movers = sprite_scene(n);
    let mut locals = Locals::new(movers.iter().map(|m| m.start));
    let still: Vec<Affine> = static_scene(n).into_iter().map(Affine::of).collect();
    let looks = black_box(vec![Look { uv: [0.0, 0.0, 1.0, 1.0], colour: !0, texture: 0 }; n]);
    let half = black_box(vec![[8.0f32; 2]; n]);
    let camera = black_box(Affine::of(Pose::default()));
    let mut out = vec![Instance { matrix: camera, look: looks[0] }; n];
    let (mut count, mut s) = (0, Samples::new(args.warmup));
    for f in args.all_frames() {
        let moving = name == "batch-1tex";
        if moving {
            locals.set_all(&movers, |m| m.on_screen_at(time_at(f)));
        }
        s.time(|| {
            let mut len = 0;
            let mut emit = |i: usize, m: Affine| {
                let [w, h] = half[i];
                let (ex, ey) = (m.a.abs() * w + m.c.abs() * h, m.b.abs() * w + m.d.abs() * h);
                if (m.x.abs() - ex < SCREEN[0] / 2.0) & (m.y.abs() - ey < SCREEN[1] / 2.0) {
                    out[len] = Instance { matrix: m, look: looks[i] };
                    len += 1;
                }
            };
            if moving {
                locals.matrices::<POLY>(0, n, |i, m| emit(i, camera.mul(&m)));
            } else {
                still.iter().enumerate().for_each(|(i, &m)| emit(i, m));
            }
            count = len;
            black_box(&mut out);
        });
    }
    let sum = out[..count].iter().map(|i| i.matrix.term()).sum();
    s.report(engine::<POLY>(), name, n, sum, &format!(r#","visible":{count}"#));
}

/// A uniform grid, rebuilt each frame by counting sort. Knows the world's size and the largest radius.
fn grid(args: &Args, name: &str) {
    const CELL: f32 = 12.0;
    let (mut start, mut cells) = (Vec::<u32>::new(), Vec::<u32>::new());
    let mut sorted = vec![(Circle::default(), 0u32); args.n];
    collide(args, "floor", name, |circles, side, pairs| {
        // An empty column on each side and an empty row below spare the loop any edge tests.
        let w = (side / CELL) as usize + 3;
        let cell = |c: &Circle| (c.y / CELL) as u32 * w as u32 + (c.x / CELL) as u32 + 1;
        start.clear();
        start.resize(w * w + 1, 0);
        cells.clear();
        cells.extend(circles.iter().map(cell));
        cells.iter().for_each(|&c| start[c as usize] += 1);
        let mut total = 0;
        for s in &mut start {
            total += *s;
            *s = total;
        }
        for (i, (&c, &circle)) in cells.iter().zip(circles).enumerate() {
            start[c as usize] -= 1;
            sorted[start[c as usize] as usize] = (circle, i as u32);
        }
        for (k, (a, id)) in sorted.iter().enumerate() {
            let c = cell(a) as usize;
            let beside = &sorted[k + 1..start[c + 2] as usize];
            let below = &sorted[start[c + w - 1] as usize..start[c + w + 2] as usize];
            for run in [beside, below] {
                for (b, other) in run {
                    if a.overlaps(b) {
                        pairs.push((*id, *other));
                    }
                }
            }
        }
    });
}

fn main() {
    let all: [(&str, &[fn(&Args, &str)]); 7] = [
        ("transform-all", &[grouped::<false>, grouped::<true>]),
        ("transform-sparse", &[grouped::<false>]),
        ("transform-deep", &[deep]),
        ("actions", &[actions]),
        ("batch-1tex", &[batch::<false>, batch::<true>]),
        ("batch-static", &[batch::<false>]),
        ("collide", &[grid]),
    ];
    let args = Args::parse(&all.map(|w| w.0));
    for (name, runs) in all {
        if args.wants(name) {
            runs.iter().for_each(|run| run(&args, name));
        }
    }
}
