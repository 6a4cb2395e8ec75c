//! The path that each collider took during a frame.
//!
//! Between two teleports, every node's position, angle and scale vary linearly. A collider's path is what its ancestors'
//! paths make together: a straight line if they only shift, and otherwise a curve with known bounds on its bending.

use std::ops::Range;

use glam::{DAffine2, DMat2, DVec2, Vec2};

use super::convex::stretch;
use super::figure::envelope;
use super::proxies::Proxies;
use super::proxy::{Motion, Proxy};
use super::{Collider, Convex};
use crate::base::fast_paths::FastPath;
use crate::base::geometry::Rect;
use crate::base::report::Warnings;
use crate::scene::tree::{NONE, NodeId, Parallax, Pose, Store, Teleport, Tree, ones, shear};

/// The most ancestors, over all colliders, whose motion is followed in one frame.
const MOST_ANCESTORS: usize = 1 << 20;
/// The most entries that one collider's path has in the broad phase.
const MOST_RECTANGLES: usize = 32;
/// The share of a frame that is set aside for motion which came between two teleports at one time.
const INSTANT: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum PoseChange {
    None,
    Shift,
    Any,
}

/// A watched node's last two poses.
struct Trace {
    id: NodeId,
    before: Pose,
    now: Pose,
    /// The frame in which `now` was taken. The rest describes that frame.
    frame: u32,
    /// What became of its transform, and of its parent's.
    change: PoseChange,
    above: PoseChange,
    /// When it appeared, if that was in the frame.
    born: Option<f32>,
    /// If it jumped: its stretches of motion, among the frame's `spans`.
    spans: Range<u32>,
}

#[derive(Clone, Copy)]
struct Span {
    time: [f64; 2],
    poses: [Pose; 2],
}

/// One node's motion over one piece.
#[derive(Clone, Copy)]
struct AncestorMotion {
    index: u32,
    position: [DVec2; 2],
    scroll: [DVec2; 2],
    /// Radians anticlockwise.
    angle: [f64; 2],
    /// Scale and skew.
    form: [DMat2; 2],
}

/// A stretch of a collider's path with no jump in it.
#[derive(Clone)]
pub(super) struct PathPiece {
    /// Shares of the frame.
    pub time: [f64; 2],
    /// Bounds, in points and frames, on the centre's acceleration and on the speed of the outline about the centre.
    pub bend: f64,
    pub wobble: f64,
    shape: Convex,
    /// From the collider's node outwards, ending at a still node with this world transform.
    ancestors: Range<u32>,
    base: DAffine2,
    /// For a piece without ancestors: how far the shape moves.
    travel: DVec2,
}

impl PathPiece {
    pub fn straight(end: Convex, from: DVec2) -> Self {
        let (shape, travel) = (end.at(from), end.center - from);
        Self { time: [0.0, 1.0], bend: 0.0, wobble: 0.0, shape, ancestors: 0..0, base: DAffine2::IDENTITY, travel }
    }

    fn share(&self, time: f64) -> f64 {
        (time - self.time[0]) / (self.time[1] - self.time[0])
    }

    /// How far the outline may be, during a stretch of some length, from the middle one carried along the chord.
    pub fn error(&self, length: f64) -> f64 {
        self.bend * length * length / 8.0 + self.wobble * length / 2.0
    }
}

#[derive(Default)]
pub(super) struct Paths {
    traces: Store<Trace>,
    spans: Vec<Span>,
    ancestors: Vec<AncestorMotion>,
    pub pieces: Vec<PathPiece>,
    /// The frame's teleports by slot, with their places in the change log.
    order: Vec<(u32, u32)>,
    stack: Vec<u32>,
    frame: u32,
}

impl Paths {
    /// Works out the motion of every swept proxy that changed, and uses up the change log's teleports.
    pub fn trace(&mut self, proxies: &mut Proxies, tree: &mut Tree, warnings: &mut Warnings) {
        self.frame = proxies.frame;
        self.spans.clear();
        self.ancestors.clear();
        self.pieces.clear();
        self.order.clear();
        let teleports = (0..).zip(&tree.change_log.teleports);
        self.order.extend(teleports.filter_map(|(place, jump)| Some((tree.index(jump.node)?, place))));
        self.order.sort_unstable();

        let takes_shifts = tree.fast_paths.allows(FastPath::ShiftedColliders);
        let mut took_shifts = false;
        let colliders = tree.parts.store::<Collider>();
        for at in 0..proxies.moved.words.len() {
            for index in ones(at, proxies.moved.words[at]) {
                if !tree.change_log.watched.has(index) {
                    self.traces.remove(index);
                    continue;
                }
                let collider = colliders.and_then(|colliders| colliders.get(index)).filter(|collider| collider.swept);
                if takes_shifts && collider.is_some() && self.trace_shift(index, proxies, tree) {
                    took_shifts = true;
                    continue;
                }
                self.update_lineage(index, proxies, tree);
                if let (Some(collider), true) = (collider, proxies.all.get(index).is_some()) {
                    self.set_motion(index, collider, proxies, tree, warnings);
                }
            }
        }
        for (untraced, moved) in proxies.untraced.words.iter_mut().zip(&mut proxies.moved.words) {
            *untraced &= !std::mem::take(moved);
        }
        tree.fast_paths.count(FastPath::ShiftedColliders, took_shifts);
        tree.change_log.clear_teleports();
    }

    fn current(&self, index: u32) -> Option<&Trace> {
        self.traces.get(index).filter(|trace| trace.frame == self.frame)
    }

    /// Traces the commonest motion, in which only a collider's own position changed, with no teleport. Returns false, having
    /// done nothing, for any other.
    #[inline(always)]
    fn trace_shift(&mut self, index: u32, proxies: &mut Proxies, tree: &Tree) -> bool {
        let (Some(trace), Some(proxy)) = (self.traces.get_mut(index), proxies.all.get_mut(index)) else { return false };
        let now = tree.pose(index);
        let is_shift = trace.id == tree.id(index)
            && trace.frame != self.frame
            && !proxy.is_outline
            && (Pose { position: now.position, ..trace.now }) == now
            && (trace.now.position + proxy.rest).is_finite()
            && trace.now.position != now.position
            && !proxies.untraced.has(index)
            && (now.parent == NONE || !proxies.moved.has(now.parent))
            && self.order.binary_search_by_key(&index, |&(other, _)| other).is_err();
        if is_shift {
            (trace.before, trace.now.position, trace.frame) = (trace.now, now.position, self.frame);
            (trace.change, trace.above, trace.born, trace.spans) = (PoseChange::Shift, PoseChange::None, None, 0..0);
            let rest = std::mem::replace(&mut proxy.rest, proxy.shape.center);
            proxy.motion = if rest == proxy.shape.center { Motion::Still } else { Motion::Straight(rest) };
        }
        is_shift
    }

    /// Brings the traces of a node and its changed ancestors up to date, from the top down.
    #[inline]
    fn update_lineage(&mut self, mut index: u32, proxies: &Proxies, tree: &Tree) {
        while index != NONE && proxies.moved.has(index) && self.current(index).is_none() {
            self.stack.push(index);
            index = tree.link(index).parent;
        }
        let mut above = self.current(index).map_or(PoseChange::None, |trace| trace.change);
        while let Some(index) = self.stack.pop() {
            let (id, now) = (tree.id(index), tree.pose(index));
            let old = self
                .traces
                .get(index)
                .filter(|trace| trace.id == id && !proxies.untraced.has(index))
                .map(|trace| trace.now);
            let before = old.filter(is_finite).unwrap_or(now);
            let mut trace =
                Trace { id, before, now, frame: self.frame, change: PoseChange::None, above, born: None, spans: 0..0 };
            if !self.order.is_empty() {
                self.cut_at_teleports(index, &mut trace, &tree.change_log.teleports);
            }
            let own = if !trace.spans.is_empty()
                || (before.rotation, before.scale, before.skew) != (now.rotation, now.scale, now.skew)
            {
                PoseChange::Any
            } else if before == now {
                PoseChange::None
            } else {
                PoseChange::Shift
            };
            above = above.max(own);
            trace.change = above;
            self.traces.insert(index, trace);
        }
    }

    fn cut_at_teleports(&mut self, index: u32, trace: &mut Trace, change_log: &[Teleport]) {
        let first = self.order.partition_point(|&(other, _)| other < index);
        let teleports = self.order[first..].iter().take_while(|&&(other, _)| other == index);
        let teleports = teleports.map(|&(_, place)| &change_log[place as usize]);
        let (start, mut from) = (self.spans.len(), trace.before);
        for jump in teleports.clone() {
            from = if jump.before.is_some() { from } else { jump.after };
            self.spans.push(Span { time: [0.0; 2], poses: [from, jump.before.unwrap_or(from)] });
            from = jump.after;
        }
        if self.spans.len() == start {
            return;
        }
        self.spans.push(Span { time: [0.0; 2], poses: [from, trace.now] });

        // Jumps made outside the actions have no time. The motion around them shares what there is, by its length.
        let spans = &mut self.spans[start..];
        let length = |span: &Span| match span.poses {
            [from, to] if from == to || !is_finite(&from) || !is_finite(&to) => 0.0,
            [from, to] => f64::from(from.position.distance(to.position) + (to.rotation - from.rotation).abs()) + 1e-3,
        };
        let untimed = teleports.clone().take_while(|jump| jump.time.is_none()).count();
        let available = teleports.clone().nth(untimed).and_then(|jump| jump.time).map_or(1.0, f64::from);
        let per_length = available / spans[..=untimed].iter().map(length).sum::<f64>().max(1e-30);
        let (mut time, mut ends) = (0.0, teleports.clone().map(|jump| jump.time));
        let mut moving = spans.iter().filter(|span| length(span) > 0.0).count() as f64;
        for (at, span) in spans.iter_mut().enumerate() {
            let end = match ends.next() {
                _ if at < untimed => time + length(span) * per_length,
                Some(end) => end.map_or(time, f64::from),
                None => 1.0,
            };
            let least = if length(span) > 0.0 { INSTANT } else { 0.0 };
            moving -= least / INSTANT;
            span.time = [time, end.max(time + least).min(1.0 - moving * INSTANT).max(time)];
            time = span.time[1];
        }
        if teleports.clone().next().is_some_and(|jump| jump.before.is_none()) {
            trace.born = Some(spans[0].time[1] as f32);
        }
        trace.spans = start as u32..self.spans.len() as u32;
    }

    #[inline]
    fn set_motion(
        &mut self,
        index: u32,
        collider: &Collider,
        proxies: &mut Proxies,
        tree: &Tree,
        warnings: &mut Warnings,
    ) {
        let (Some(trace), Some(proxy)) = (self.current(index), proxies.all.get_mut(index)) else { return };
        let rest = Some(std::mem::replace(&mut proxy.rest, proxy.shape.center)).filter(|rest| !rest.is_nan());
        if (rest.is_none() && trace.born.is_none()) || proxies.filters.is_only_solved[proxy.filter as usize] {
            return;
        }
        // A circle does not care how its own node turns, unless that is skewed or squashed.
        let only_spins = matches!(collider.hitbox, super::Hitbox::Circle(_))
            && trace.above < PoseChange::Any
            && trace.spans.is_empty()
            && (trace.before.scale, trace.before.skew, trace.now.skew) == (trace.now.scale, Vec2::ZERO, Vec2::ZERO)
            && trace.now.scale.x.abs() == trace.now.scale.y.abs();
        // The centre of an outline's rectangle moves when its tiles or points change, so it cannot stand for the path.
        if proxy.is_outline && trace.change == PoseChange::None {
            return;
        } else if !proxy.is_outline && (trace.change < PoseChange::Any || only_spins) {
            proxy.motion = rest.filter(|&rest| rest != proxy.shape.center).map_or(Motion::Still, Motion::Straight);
            return;
        }
        let Some(shape) = envelope(tree, index, collider.hitbox) else { return };
        let (first, mut time) = (self.pieces.len() as u32, trace.born.map_or(0.0, f64::from));
        while time < 1.0 && self.ancestors.len() < MOST_ANCESTORS {
            time = self.add_piece(index, shape, time, proxies, tree);
        }
        if time < 1.0 {
            warnings.once("sweep budget", || {
                format!("more than {MOST_ANCESTORS} moving ancestors of colliders; the rest are not swept")
            });
        } else if let Some(proxy) = proxies.all.get_mut(index) {
            proxy.motion = Motion::Curved(first, self.pieces.len() as u32);
        }
    }

    /// The stretch of a node's motion that goes on from `time`.
    fn span(&self, index: u32, time: f64, tree: &Tree) -> Span {
        let Some(trace) = self.current(index) else { return Span { time: [0.0, 1.0], poses: [tree.pose(index); 2] } };
        let spans = &self.spans[trace.spans.start as usize..trace.spans.end as usize];
        let span = spans.get(spans.partition_point(|span| span.time[1] <= time));
        span.copied().unwrap_or(Span { time: [0.0, 1.0], poses: [trace.before, trace.now] })
    }

    /// Adds the piece of a collider's path that starts at `start`, if it had one then. Returns its end.
    fn add_piece(&mut self, collider: u32, shape: Convex, start: f64, proxies: &Proxies, tree: &Tree) -> f64 {
        let (mut index, mut end, mut sound, mut shifted) = (collider, 1f64, true, false);
        let first = self.ancestors.len();
        let base = loop {
            let span = self.span(index, start, tree);
            (end, sound) = (end.min(span.time[1]), sound && span.poses.iter().all(is_finite));
            // Each ancestor is first given from `start` to the end of the frame, and cut once the piece's end is known.
            let shares = [start, 1.0].map(|time| (time - span.time[0]) / (span.time[1] - span.time[0]));
            self.ancestors.push(AncestorMotion::new(index, span.poses).between(shares));

            let parent = span.poses[0].parent;
            if parent == NONE {
                break DAffine2::IDENTITY;
            }
            if tree.change_log.watched.has(parent) {
                self.update_lineage(parent, proxies, tree);
            }
            // A former parent may have been removed since, and its slot taken.
            let is_other = |trace: &Trace| trace.born.is_some() && parent != tree.link(index).parent;
            if !tree.change_log.watched.has(parent)
                || self.current(parent).is_some_and(is_other)
                || self.ancestors.len() >= MOST_ANCESTORS
            {
                sound = false;
                break DAffine2::IDENTITY;
            }
            shifted |= tree.parts.get::<Parallax>(parent).is_some();
            if !shifted && self.current(parent).is_none_or(|trace| trace.change == PoseChange::None) {
                break tree.cached_world(parent).as_daffine2();
            }
            index = parent;
        };
        if !sound {
            return end;
        }
        let ancestors = &mut self.ancestors[first..];
        ancestors.iter_mut().for_each(|ancestor| *ancestor = ancestor.between([0.0, (end - start) / (1.0 - start)]));
        if shifted {
            add_parallax(ancestors, tree);
        }
        let (bend, wobble) = bounds_on_change(ancestors, &shape, base);
        let (length, ancestors) = (end - start, first as u32..self.ancestors.len() as u32);
        let (bend, wobble) = (bend / (length * length), wobble / length);
        if (bend + wobble).is_finite() {
            self.pieces.push(PathPiece {
                time: [start, end],
                bend,
                wobble,
                shape,
                ancestors,
                base,
                travel: DVec2::ZERO,
            });
        }
        end
    }

    /// Where a collider is at some time within a piece.
    pub fn shape_at(&self, piece: &PathPiece, time: f64) -> Convex {
        match self.transform_at(piece, time) {
            Some(transform) => piece.shape.transformed(&transform),
            None => piece.shape.at(piece.shape.center + piece.travel * piece.share(time)),
        }
    }

    /// The world transform of a collider's node at some time within a piece, unless the piece is a straight one.
    #[inline]
    pub fn transform_at(&self, piece: &PathPiece, time: f64) -> Option<DAffine2> {
        let ancestors = &self.ancestors[piece.ancestors.start as usize..piece.ancestors.end as usize];
        let carry = |world, ancestor: &AncestorMotion| world * ancestor.at(piece.share(time));
        (!ancestors.is_empty()).then(|| ancestors.iter().rev().fold(piece.base, carry))
    }

    /// What evaluating a piece costs against the budget.
    pub fn cost(piece: &PathPiece) -> i64 {
        1 + piece.ancestors.len() as i64
    }

    pub fn motion(&self, proxy: &Proxy) -> Motion {
        if proxy.changed == self.frame { proxy.motion } else { Motion::Still }
    }

    /// Gives `add` rectangles that together cover everywhere that the proxy was in the frame.
    #[inline(always)]
    pub fn cover(&self, proxy: &Proxy, mut add: impl FnMut(Rect)) {
        let end = proxy.shape.bounds_at(proxy.shape.center);
        match self.motion(proxy) {
            Motion::Still => add(end),
            Motion::Straight(from) => add(end.union(proxy.shape.bounds_at(from))),
            Motion::Curved(first, last) => self.cover_pieces(end, &self.pieces[first as usize..last as usize], add),
        }
    }

    /// The two sides of a jump get a rectangle each, because one around both would cover all that lies between.
    #[inline(never)]
    fn cover_pieces(&self, end: Rect, pieces: &[PathPiece], add: impl FnMut(Rect)) {
        let mut rects = [end; MOST_RECTANGLES];
        let mut count = 1;
        for piece in pieces.iter().rev() {
            let bounds = self.piece_bounds(piece);
            let span = |at: usize| rects[at].union(bounds).size().element_sum() - rects[at].size().element_sum();
            let nearest = (0..count).min_by(|&a, &b| span(a).total_cmp(&span(b))).unwrap_or(0);
            if count == MOST_RECTANGLES || rects[nearest].intersects(bounds) {
                rects[nearest] = rects[nearest].union(bounds);
            } else {
                rects[count] = bounds;
                count += 1;
            }
        }
        rects.into_iter().take(count).for_each(add);
    }

    fn piece_bounds(&self, piece: &PathPiece) -> Rect {
        let length = piece.time[1] - piece.time[0];
        let steps = if piece.error(length) < 4.0 { 1 } else { 8 };
        let margin = 2.0 * piece.error(length / f64::from(steps));
        let bounds_at =
            |step: u8| self.shape_at(piece, piece.time[0] + length * f64::from(step) / f64::from(steps)).bounds(margin);
        (1..=steps).map(bounds_at).fold(bounds_at(0), |all, bounds| all.union(bounds))
    }
}

fn is_finite(pose: &Pose) -> bool {
    (pose.position * 0.0 + pose.scale * 0.0 + pose.skew * 0.0 + pose.rotation * 0.0).is_finite()
}

impl AncestorMotion {
    fn new(index: u32, poses: [Pose; 2]) -> Self {
        let form = |pose: Pose| {
            let scale = DMat2::from_diagonal(pose.scale.as_dvec2());
            if pose.skew == Vec2::ZERO { scale } else { scale * shear(pose.skew).as_dmat2() }
        };
        Self {
            index,
            position: poses.map(|pose| pose.position.as_dvec2()),
            scroll: poses.map(|pose| pose.scroll.as_dvec2()),
            angle: poses.map(|pose| -f64::from(pose.rotation).to_radians()),
            form: poses.map(form),
        }
    }

    /// The same motion between two other shares of it.
    fn between(&self, shares: [f64; 2]) -> Self {
        let along = |[from, to]: [DVec2; 2]| shares.map(|share| from + (to - from) * share);
        Self {
            index: self.index,
            position: along(self.position),
            scroll: along(self.scroll),
            angle: shares.map(|share| self.angle[0] + (self.angle[1] - self.angle[0]) * share),
            form: shares.map(|share| self.form[0] + (self.form[1] - self.form[0]) * share),
        }
    }

    fn at(&self, share: f64) -> DAffine2 {
        let Self { position: [translation, _], angle: [angle, _], form: [form, _], .. } = self.between([share; 2]);
        DAffine2 { matrix2: if angle == 0.0 { form } else { DMat2::from_angle(angle) * form }, translation }
    }
}

/// Adds the parallax shifts to ancestors that reach up to the root. They are linear in the positions, and so in time.
fn add_parallax(ancestors: &mut [AncestorMotion], tree: &Tree) {
    for end in 0..2 {
        let (mut sum, mut container) = (DVec2::ZERO, None);
        for ancestor in ancestors.iter_mut().rev() {
            if let Some(scroll) = container {
                ancestor.position[end] += tree.shift_at(ancestor.index, sum, scroll);
            }
            sum += ancestor.position[end];
            container = tree.parts.get::<Parallax>(ancestor.index).map(|_| ancestor.scroll[end]);
        }
    }
}

/// Bounds on the centre's acceleration and on the outline's speed about it, with the piece as the unit of time.
///
/// An ancestor takes `x` to `p + M x`, so the product rule bounds the size, speed and acceleration of what comes out by
/// those of what goes in.
fn bounds_on_change(ancestors: &[AncestorMotion], shape: &Convex, base: DAffine2) -> (f64, f64) {
    let is_round = |ancestor: &AncestorMotion| {
        let [a, b] = ancestor.form.map(|form| form.to_cols_array());
        let mirror = if a[0] * a[3] + b[0] * b[3] < 0.0 { -1.0 } else { 1.0 };
        [a, b].iter().all(|form| form[1] == 0.0 && form[2] == 0.0 && form[0] == mirror * form[3])
    };
    // Turning changes a radius only by turning one uneven stretch against another.
    let all_round = ancestors.iter().all(is_round);
    let (mut distance, mut speed, mut bend) = (shape.center.length(), 0.0, 0.0);
    let (mut axes, mut axes_speed) = (shape.axes[0].length() + shape.axes[1].length(), 0.0);
    let (mut radius, mut radius_speed) = (shape.radius, 0.0);
    for ancestor in ancestors {
        let (turn, growth) =
            ((ancestor.angle[1] - ancestor.angle[0]).abs(), stretch(ancestor.form[1] - ancestor.form[0]));
        let size = stretch(ancestor.form[0]).max(stretch(ancestor.form[1]));
        let rate = turn * size + growth;
        bend = (turn * turn * size + 2.0 * turn * growth) * distance + 2.0 * rate * speed + size * bend;
        speed = ancestor.position[0].distance(ancestor.position[1]) + rate * distance + size * speed;
        distance = ancestor.position[0].length().max(ancestor.position[1].length()) + size * distance;
        (axes, axes_speed) = (size * axes, rate * axes + size * axes_speed);
        (radius, radius_speed) = (size * radius, if all_round { growth } else { rate } * radius + size * radius_speed);
    }
    let size = stretch(base.matrix2);
    (bend * size, (axes_speed + radius_speed) * size)
}
