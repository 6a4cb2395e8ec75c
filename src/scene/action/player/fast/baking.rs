//! Lays an action out as a list of segments, for [`baked`](super::baked) to play.

use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use glam::Vec2;
use rustc_hash::{FxHashMap, FxHasher};

use super::segment::ActiveSegment;
use crate::scene::action::spec::{AnimationStep, ByOrTo, EaseShape, Eased, FrameStep};
use crate::scene::action::{Action, ActionKind, Leaf};

/// Of an action that has no frames, and of one that has.
const MOST_SEGMENTS: [usize; 2] = [32, 127];

#[derive(Clone, Default)]
pub(super) struct BakedSegment {
    pub duration: f64,
    pub travel: Option<Vec2>,
    pub turn: Option<f32>,
    /// Progress is raised to this power, and then put through the curve if there is one.
    pub power: u8,
    pub curve: Option<Rc<Eased>>,
    /// On the way back of a `PingPong`, progress goes from 1 to 0.
    pub backwards: bool,
    /// One that has a frame does nothing else.
    pub frame: Option<Rc<FrameStep>>,
}

/// Fills a list with one pass of an action, if it is of the kind that can be. Returns whether that loops, and its speed.
pub(super) fn bake(mut action: &Action, segments: &mut Vec<BakedSegment>) -> Option<(bool, f64)> {
    let (mut loops, mut speed) = (false, 1.0);
    loop {
        action = match &action.kind {
            ActionKind::Forever(pass) if !std::mem::replace(&mut loops, true) => pass,
            ActionKind::Speed(child, factor) if action.animates && *factor > 0.0 => {
                speed *= f64::from(*factor);
                child
            }
            _ => break,
        };
    }
    append(action, MOST_SEGMENTS[usize::from(action.animates)], segments)?;
    (speed.is_normal() && segments.len() <= u8::MAX.into()).then_some((loops, speed))
}

fn append(action: &Action, most: usize, segments: &mut Vec<BakedSegment>) -> Option<()> {
    let mut baked = BakedSegment { duration: action.duration, power: 1, ..BakedSegment::default() };
    match &action.kind {
        _ if segments.len() >= most || action.is_open() => return None,
        ActionKind::Sequence(steps) => return steps.iter().try_for_each(|step| append(step, most, segments)),
        ActionKind::Repeat(pass, times) => return (0..*times).try_for_each(|_| append(pass, most, segments)),
        ActionKind::Ease(eased) if matches!(eased.shape, EaseShape::PingPong) => {
            let first = segments.len();
            append(&eased.child, most, segments)?;
            // Among other things, a frame that is gone back over stays until the one before it is reached.
            let frames = segments[first..].iter().filter(|segment| segment.frame.is_some()).count();
            for at in (first..segments.len()).rev() {
                segments.push(BakedSegment { backwards: !segments[at].backwards, ..segments[at].clone() });
            }
            return (frames == 0 || 2 * frames == segments.len() - first).then_some(());
        }
        ActionKind::Ease(eased) => {
            (baked.power, baked.curve) = ActiveSegment::easing(Some(eased));
            baked.merge(&eased.child)?;
        }
        ActionKind::Leaf(Leaf::Animate(AnimationStep::Frame(frame))) if action.duration > 0.0 => {
            baked.frame = Some(frame.clone());
        }
        _ => baked.merge(action)?,
    }
    segments.push(baked);
    Some(())
}

impl BakedSegment {
    /// Takes in leaves that all last as long as the segment.
    fn merge(&mut self, action: &Action) -> Option<()> {
        match action.kind {
            _ if action.duration != self.duration || action.duration == 0.0 => return None,
            ActionKind::Spawn(ref branches) => branches.iter().try_for_each(|branch| self.merge(branch))?,
            ActionKind::Leaf(Leaf::Move(ByOrTo::By, travel)) if self.travel.is_none() => self.travel = Some(travel),
            ActionKind::Leaf(Leaf::Rotate(ByOrTo::By, degrees)) => self.turn = Some(degrees),
            ActionKind::Leaf(Leaf::Delay) => {}
            _ => return None,
        }
        Some(())
    }
}

/// The lists that are only frames and are being played, so that each is in memory once however many nodes play it.
#[derive(Default)]
pub(crate) struct Reels {
    /// By a hash of what is in them.
    all: FxHashMap<u64, Weak<[BakedSegment]>>,
}

impl Reels {
    /// A list like this one, if it is only frames.
    pub(super) fn share(&mut self, segments: &[BakedSegment]) -> Option<Rc<[BakedSegment]>> {
        let mut hasher = FxHasher::default();
        for segment in segments {
            (Rc::as_ptr(&segment.frame.as_ref()?.image.pixels), segment.duration.to_bits()).hash(&mut hasher);
        }
        let is_alike = |known: &Rc<[BakedSegment]>| {
            let agree = |(a, b): (&BakedSegment, &BakedSegment)| (a.duration, &a.frame) == (b.duration, &b.frame);
            known.len() == segments.len() && known.iter().zip(segments).all(agree)
        };
        if let Some(known) = self.all.get(&hasher.finish()).and_then(Weak::upgrade).filter(is_alike) {
            return Some(known);
        }
        if self.all.len() == self.all.capacity() {
            self.all.retain(|_, reel| reel.strong_count() > 0);
            self.all.reserve(self.all.len());
        }
        let reel = Rc::from(segments);
        self.all.insert(hasher.finish(), Rc::downgrade(&reel));
        Some(reel)
    }
}
