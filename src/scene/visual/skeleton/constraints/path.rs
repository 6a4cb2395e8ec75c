//! Lays bones along a path.

use glam::Vec2;

use crate::formats::rig::{Content, PathRule, RigData, Row, Spacing, Turning, bezier};
use crate::scene::visual::skeleton::bones::{angle, turn, wrap};
use crate::scene::visual::skeleton::pose::{Moved, PathScratch, Pose};

struct Path<'a> {
    /// In threes: a handle, a point and a handle.
    points: &'a [Vec2],
    /// At the end of each curve.
    lengths: &'a [f32],
    is_closed: bool,
    /// Whether a share of a curve is one of its length, and not of its parameter.
    is_even: bool,
}

/// A point of a path, and the way that the path runs there.
#[derive(Clone, Copy)]
struct Mark {
    point: Vec2,
    tangent: Vec2,
}

fn curve(points: &[Vec2], index: usize) -> [Vec2; 4] {
    [1, 2, 3, 4].map(|at| points[(3 * index + at) % points.len()])
}

/// The length of a curve so far, at the end of each of some chords. Spine's poses follow chords, and not the true length.
fn chords<const COUNT: usize>(curve: [Vec2; 4]) -> [f32; COUNT] {
    let (mut last, mut sum) = (curve[0], 0.0);
    std::array::from_fn(|chord| {
        let next = bezier(curve, (chord + 1) as f32 / COUNT as f32);
        sum += std::mem::replace(&mut last, next).distance(next);
        sum
    })
}

/// Which of some running totals a length falls before, and its share of that stretch.
fn locate(totals: &[f32], length: f32) -> (usize, f32) {
    let index = totals.partition_point(|&total| total < length).min(totals.len() - 1);
    let start = index.checked_sub(1).map_or(0.0, |before| totals[before]);
    (index, if totals[index] > start { (length - start) / (totals[index] - start) } else { 0.0 })
}

impl Path<'_> {
    fn total(&self) -> f32 {
        self.lengths[self.lengths.len() - 1]
    }

    /// An open path goes straight on past its ends.
    fn mark(&self, length: f32) -> Mark {
        let total = self.total();
        let within = if self.is_closed && total > 0.0 { length.rem_euclid(total) } else { length.min(total).max(0.0) };
        let (index, mut t) = locate(self.lengths, within);
        let curve @ [from, first, second, to] = curve(self.points, index);
        if self.is_even {
            let chords = chords::<10>(curve);
            let (chord, share) = locate(&chords, t * chords[9]);
            t = (chord as f32 + share) / 10.0;
        }
        let tangent =
            (first - from) * (1.0 - t).powi(2) + (second - first) * (2.0 * t * (1.0 - t)) + (to - second) * (t * t);
        // At an end whose handle has no length, the curve runs towards the other handle.
        let tangent = tangent.try_normalize().unwrap_or_else(|| (second - first).normalize_or(Vec2::X));
        let beyond = if self.is_closed { 0.0 } else { length - within };
        Mark { point: bezier(curve, t) + tangent * beyond, tangent }
    }
}

pub(super) fn apply(pose: &mut Pose, rig: &RigData, rule: &PathRule, bones: &[usize], row: Row) {
    let shown = rig.attachments.get(pose.shown[rule.slot] as usize).map(|shown| &shown.content);
    let Some(Content::Path { geometry, is_closed, lengths: given }) = shown.filter(|_| row[..3] != [0.0; 3]) else {
        return;
    };
    let PathScratch { mut points, mut lengths } = std::mem::take(&mut pose.path);
    pose.skin(rule.slot, geometry, &mut points);
    lengths.clear();
    for index in 0..points.len() / 3 - usize::from(!is_closed) {
        let measured = || lengths.last().unwrap_or(&0.0) + chords::<4>(curve(&points, index))[3];
        lengths.push(given.as_ref().map_or_else(measured, |given| given[index]));
    }
    let path = Path { points: &points, lengths: &lengths, is_closed: *is_closed, is_even: given.is_none() };
    lay_along(pose, rig, rule, bones, row, &path);
    pose.path = PathScratch { points, lengths };
}

fn lay_along(pose: &mut Pose, rig: &RigData, rule: &PathRule, bones: &[usize], row: Row, path: &Path) {
    let ([mix, mix_x, mix_y, ..], spacing, total) = (row, row[PathRule::SPACING], path.total());
    let spanned = &bones[..bones.len() - usize::from(rule.turning == Turning::Tangent)];
    let all_lengths: f32 = spanned.iter().map(|&bone| rig.bones[bone].length * pose.worlds[bone].x_axis.length()).sum();
    let is_mirrored = pose.worlds[rig.slots[rule.slot].bone].matrix2.determinant() <= 0.0;
    let mut along = row[PathRule::POSITION] * if rule.is_by_share { total } else { 1.0 };
    let mut mark = path.mark(along);
    for &bone in bones {
        let (world, length) = (&mut pose.worlds[bone], rig.bones[bone].length);
        let stretch = world.x_axis.length();
        let space = match rule.spacing {
            Spacing::Length => (length + spacing) * stretch,
            Spacing::Fixed => spacing * stretch,
            Spacing::Share => spacing * total,
            Spacing::Proportional if all_lengths > 0.0 => spacing * total * length * stretch / all_lengths,
            Spacing::Proportional => spacing * total / spanned.len().max(1) as f32,
        };
        along += space;
        let mut next = path.mark(along);
        let span = next.point - mark.point;
        world.translation += (mark.point - world.translation) * Vec2::new(mix_x, mix_y);
        if rule.turning == Turning::StretchedChain && length * stretch > 1e-5 {
            world.matrix2.x_axis *= 1.0 + mix * (span.length() / (length * stretch) - 1.0);
        }
        let way = if rule.turning == Turning::Tangent || space.abs() < 1e-5 { mark.tangent } else { span };
        let by = angle(way) - angle(world.x_axis) + if is_mirrored { -rule.rotation } else { rule.rotation };
        if rule.turning == Turning::Chain && rule.rotation == 0.0 {
            next.point += (turn(by) * world.x_axis * length - span) * mix;
        }
        world.matrix2 = turn(mix * wrap(by)) * world.matrix2;
        pose.moved[bone] = Moved::InWorld;
        mark = next;
    }
}
