//! Plays plain relative motion and frame animation from a flat list, so that even their boundaries need no walk.
//!
//! Patrols, bobs, spins and walk cycles are made only of `MoveBy`, `RotateBy`, `Delay` and frames, with the branches of
//! any `Spawn` in step. Such an action is one segment after another, and they can all be worked out when it starts. Its
//! result is the timeline's; a seek hands it back to the timeline for good.

use std::rc::Rc;

use glam::DVec3;

use super::baking::{BakedSegment, Reels, bake};
use super::segment::{ActiveSegment, Extra, Motion};
use crate::scene::action::Action;
use crate::scene::action::player::access::{Found, NodeProperty, PropertyAccess};
use crate::scene::action::player::frames::{self, SpriteImage};
use crate::scene::tree::Tree;
use crate::scene::visual::Sprite;

/// All that a boundary reads, in one cache line.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct BakedAction {
    segments: Segments,
    /// The time at which the current segment ends, and the rotation that it ends with.
    end: f64,
    last_rotation: f64,
    /// What multiplies the durations of the segments.
    slowness: f64,
    /// The slot of its node.
    node: u32,
    at: u8,
    loops: bool,
    /// Whether the current segment's frame, if it has one, has been shown.
    has_shown: bool,
    /// Whether it has yet moved its node, turned it, and come to a frame.
    has_moved: bool,
    has_turned: bool,
    has_animated: bool,
}

const _: () = assert!(size_of::<BakedAction>() == 64);

enum Segments {
    Own(Vec<BakedSegment>),
    /// Those of an animation, which thousands may be playing.
    Shared(Rc<[BakedSegment]>),
}

impl Default for Segments {
    fn default() -> Self {
        Self::Own(Vec::new())
    }
}

impl Segments {
    #[inline(always)]
    fn all(&self) -> &[BakedSegment] {
        match self {
            Self::Own(segments) => segments,
            Self::Shared(segments) => segments,
        }
    }
}

/// What a baked action works on.
pub(crate) struct Stage<'a, 'b> {
    pub segment: &'a mut ActiveSegment,
    pub motion: &'a mut Motion,
    pub found: &'a mut Found,
    pub access: &'a mut PropertyAccess<'b>,
    pub extras: &'a mut Vec<Extra>,
}

#[derive(PartialEq)]
pub(crate) enum BakedStatus {
    Playing,
    Ended,
    OverBudget,
}

impl BakedAction {
    /// Lays an action out, if it is of the kind that can be.
    pub fn load(&mut self, action: &Action, reels: &mut Reels) -> bool {
        self.unload();
        let Segments::Own(mut segments) = std::mem::take(&mut self.segments) else { return false };
        let Some((loops, speed)) = bake(action, &mut segments) else {
            segments.clear();
            self.segments = Segments::Own(segments);
            return false;
        };
        let segments = reels.share(&segments).map_or(Segments::Own(segments), Segments::Shared);
        *self = Self { segments, loops, slowness: speed.recip(), ..Self::default() };
        true
    }

    /// Lets go of its images.
    pub fn unload(&mut self) {
        match &mut self.segments {
            Segments::Own(segments) => segments.clear(),
            Segments::Shared(_) => self.segments = Segments::default(),
        }
    }

    /// Starts the current segment at a time. Its frame is not shown until it is stepped.
    #[inline(always)]
    pub fn start(&mut self, time: f64, Stage { segment, motion, found, access, extras }: &mut Stage) {
        let baked = &self.segments.all()[usize::from(self.at)];
        self.end = time + baked.duration * self.slowness;
        **segment = ActiveSegment::new(segment.run, segment.node, segment.time, segment.rate);
        segment.is_baked = true;
        self.node = segment.node;
        self.has_shown = baked.frame.is_none();
        if !self.has_shown {
            if !std::mem::replace(&mut self.has_animated, true) {
                found.image = Some(SpriteImage::of(access.tree, segment.node));
            }
            return;
        }
        **segment = segment.until(self.end);
        let (travel, turn) = (baked.travel.unwrap_or_default().as_dvec2(), baked.turn.map(f64::from));
        if baked.travel.is_some() && !std::mem::replace(&mut self.has_moved, true) {
            found.position = Some(access.read(segment.node, NodeProperty::Position).truncate());
        }
        let turning = turn.map(|turn| {
            let from = access.read(segment.node, NodeProperty::Rotation).x;
            if !std::mem::replace(&mut self.has_turned, true) {
                found.rotation = Some(from);
            }
            self.last_rotation = if baked.backwards { from - turn } else { from + turn };
            (if baked.backwards { self.last_rotation } else { from }, turn)
        });
        if baked.travel.is_some() || turn.is_some() {
            let duration = baked.duration * self.slowness;
            let (begin, duration) = if baked.backwards { (self.end, -duration) } else { (time, duration) };
            let ((rotation, turn), progress) = (turning.unwrap_or_default(), u8::from(baked.backwards).into());
            **motion = Motion { begin, per_second: duration.recip(), progress, travel, rotation, turn };
            (segment.power, segment.turns) = (baked.power, turning.is_some());
            if baked.curve.is_some() {
                segment.set_extra(Extra::curve(baked.curve.clone()), extras);
            }
        }
    }

    /// Plays up to the segment's time, by way of the boundaries up to `goal`. A loop ends with its pass if that is endless.
    #[inline]
    pub fn advance(&mut self, goal: f64, stage: &mut Stage, budget: &mut i64) -> BakedStatus {
        loop {
            let (segments, segment) = (self.segments.all(), &mut *stage.segment);
            let baked = &segments[usize::from(self.at)];
            if let Some(frame) = baked.frame.as_ref().filter(|_| !self.has_shown) {
                frames::show(frame, stage.access.tree, segment.node);
                (self.has_shown, *segment) = (true, segment.until(self.end));
            }
            if self.end > goal {
                break;
            }
            *budget -= 4;
            if *budget < 0 {
                return BakedStatus::OverBudget;
            }
            let (last, access) = (f64::from(u8::from(!baked.backwards)), &mut *stage.access);
            if let Some(travel) = baked.travel {
                access.shift(
                    segment.node,
                    travel.as_dvec2() * (last - std::mem::replace(&mut stage.motion.progress, last)),
                );
                access.land(segment.node);
            }
            if baked.turn.is_some() {
                access.write(segment.node, NodeProperty::Rotation, DVec3::X * self.last_rotation);
            }
            let is_last = usize::from(self.at) + 1 == segments.len();
            if is_last && (!self.loops || goal == f64::MAX) {
                return BakedStatus::Ended;
            }
            self.at = if is_last { 0 } else { self.at + 1 };
            self.start(self.end, stage);
        }
        stage.segment.step(stage.motion, &mut stage.access.tree.nodes_mut(), stage.access.precise, stage.extras);
        BakedStatus::Playing
    }

    /// Reads what the next boundary will, if an action is loaded.
    #[inline(always)]
    pub fn peek(&self, tree: &Tree) -> Option<f64> {
        match &self.segments {
            Segments::Own(segments) => {
                let (this, next) = (segments.get(usize::from(self.at))?, segments.get(usize::from(self.at) + 1));
                let ends = |segment: &BakedSegment| segment.duration + f64::from(segment.power);
                Some(ends(this) + ends(next.unwrap_or(&segments[0])))
            }
            Segments::Shared(_) => {
                tree.parts.store::<Sprite>().map(|sprites| sprites.prefetch(self.node));
                Some(0.0)
            }
        }
    }

    #[inline(always)]
    pub fn is_loaded(&self) -> bool {
        !self.segments.all().is_empty()
    }

    /// The time at which the current segment began.
    pub fn begin(&self) -> f64 {
        self.end - self.segments.all()[usize::from(self.at)].duration * self.slowness
    }
}
