//! The scenes of the workloads that are built as games build them.

use crate::{Rng, SCREEN, term};

/// The seconds of each of the four frames of the walk, at a speed of 1.
pub const FRAME: f32 = 0.1;
/// The middles of a unit's shadow and of its whole bar.
pub const SHADOW: [f32; 2] = [0.0, -6.0];
pub const BAR: [f32; 2] = [0.0, 10.0];
pub const RADIUS: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Unit {
    pub start: [f32; 2],
    pub velocity: [f32; 2],
    pub speed: f32,
    pub is_flipped: bool,
    pub moves: bool,
}

impl Unit {
    fn new(r: &mut Rng, [mx, my]: [f32; 2], moves: bool) -> Self {
        let (start, velocity) = ([r.sym(mx), r.sym(my)], [r.sym(60.0), r.sym(60.0)]);
        Self { start, velocity, speed: r.range(0.8, 1.2), is_flipped: r.sym(1.0) < 0.0, moves }
    }

    #[inline]
    pub fn at(&self, t: f32) -> [f32; 2] {
        [self.start[0] + self.velocity[0] * t, self.start[1] + self.velocity[1] * t]
    }

    #[inline]
    pub fn frame(&self, t: f32) -> usize {
        (t * self.speed / FRAME) as usize % 4
    }
}

/// horde, or large-world.
pub fn horde(n: usize, is_large: bool) -> Vec<Unit> {
    let (mut r, reach) = (Rng(7), if is_large { [6400.0, 3600.0] } else { [500.0, 210.0] });
    (0..n * 33 / 100).map(|i| Unit::new(&mut r, reach, !is_large || i % 100 == 0)).collect()
}

pub fn camera(f: usize, is_large: bool) -> [f32; 2] {
    [if is_large { 3.0 * f as f32 } else { 0.0 }; 2]
}

/// One picture's term of the checksum, given its middle from that of the screen, and its width with the sign of its flip.
pub fn picture_term([x, y]: [f32; 2], width: f32) -> f64 {
    if x.abs() < SCREEN[0] / 2.0 && y.abs() < SCREEN[1] / 2.0 { term(x, y, width / 16.0, 0.0) } else { 0.0 }
}

pub fn labels(n: usize) -> Vec<[f32; 2]> {
    let mut r = Rng(8);
    (0..n / 10).map(|_| [r.sym(600.0), r.sym(340.0)]).collect()
}

/// What label `i` is set to in frame `f`.
pub fn label_number(i: usize, f: usize) -> usize {
    10_000 + (i * 7919 + f * 104_729) % 90_000
}

pub fn circles(n: usize) -> Vec<Unit> {
    let mut r = Rng(9);
    (0..n).map(|_| Unit::new(&mut r, [500.0, 210.0], true)).collect()
}
