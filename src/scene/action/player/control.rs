//! Starting, stopping and steering actions.

use super::access::{Found, InitialValue, InitialValues, PropertyAccess};
use super::fast::baked::{BakedAction, Stage};
use super::fast::segment::{ActiveSegment, Motion};
use super::runner::{MOST_BUDGET, PlayStatus};
use super::running::{RunningAction, reach};
use super::{ActionId, Request, RequestKind, Runner};
use crate::base::error::Error;
use crate::base::fast_paths::FastPath;
use crate::scene::action::Action;
use crate::scene::tree::{Hooks, NONE, NodeId, Part, ROOT, Tree};
use crate::scene::visual::{Driver, Skeleton};

/// On a node whose subtree is paused or runs at another speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub speed: f32,
    pub paused: bool,
}

impl Part for Pace {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Pace {
    const NORMAL: Self = Self { speed: 1.0, paused: false };

    fn rate(self) -> f32 {
        if self.paused { 0.0 } else { self.speed }
    }
}

/// Keeps a product of speeds finite.
fn times(a: f32, b: f32) -> f32 {
    (a * b).min(f32::MAX)
}

impl Runner {
    /// A handle that was never running.
    pub fn nothing(tree: &Tree) -> ActionId {
        ActionId { slot: NONE, generation: 0, scene: tree.id(ROOT).scene }
    }

    pub fn start(&mut self, index: u32, action: Action, tree: &mut Tree) -> Result<ActionId, Error> {
        if let Some(error) = action.refusal() {
            return Err(error.clone());
        }
        let rate = self.node_rate(index, tree);
        // Started by a callback, it gets the rest of the frame. It carries on the caller's clock, because the slack at
        // a boundary has to grow with the rounding errors of a whole chain of such actions.
        let (time, left) = self.suspended.map_or((0.0, 0.0), |suspended| (suspended.time, suspended.left));
        let start = time - left * f64::from(rate);
        let slot = self.free.pop().unwrap_or(self.runs.len() as u32);
        let mut run = RunningAction {
            action,
            node: tree.id(index),
            generation: 1,
            segment: self.segments.len() as u32,
            states: Vec::new(),
            initial: InitialValues::default(),
            found: Found::default(),
            start,
            now: start,
            next_boundary: start,
            has_due: true,
            polls: false,
            behind: false,
            finishing: false,
            is_muted: false,
            paused: false,
            speed: 1.0,
            seeking: None,
            asking: None,
            mover: None,
            previous: slot,
            next: slot,
        };
        if let Some(old) = self.runs.get_mut(slot as usize) {
            (run.generation, run.states) = (old.generation + 1, std::mem::take(&mut old.states));
            run.initial = std::mem::take(&mut old.initial);
            *old = run;
        } else {
            self.runs.push(run);
            self.baked_actions.push(BakedAction::default());
        }
        self.make_room(tree);
        let (mut segment, baked) =
            (ActiveSegment::new(slot, index, time, rate), &mut self.baked_actions[slot as usize]);
        let mut motion = Motion::default();
        let RunningAction { action, found, .. } = &mut self.runs[slot as usize];
        if tree.fast_paths.allows(FastPath::BakedActions) && baked.load(action, &mut self.reels) {
            tree.fast_paths.count(FastPath::BakedActions, true);
            let access = &mut PropertyAccess { tree, precise: &mut self.precise, requests: &mut self.requests };
            baked.start(
                start,
                &mut Stage { segment: &mut segment, motion: &mut motion, found, access, extras: &mut self.extras },
            );
        } else {
            self.with_timeline(slot, tree, |timeline, root| timeline.start(root, start));
        }
        self.segments.push(segment);
        self.motions.push(motion);

        match self.first[index as usize] {
            NONE => self.first[index as usize] = slot,
            first => {
                let last = std::mem::replace(&mut self.runs[first as usize].previous, slot);
                self.runs[last as usize].next = slot;
                (self.runs[slot as usize].previous, self.runs[slot as usize].next) = (last, first);
            }
        }
        Ok(self.id(slot, tree))
    }

    pub(super) fn end(&mut self, slot: u32) {
        let run = &mut self.runs[slot as usize];
        let segment = &mut self.segments[run.segment as usize];
        (segment.run, segment.rate) = (NONE, 0.0);
        self.ended += 1;
        run.action = Action::nothing();
        run.initial.clear();
        run.found = Found::default();
        self.baked_actions[slot as usize].unload();
        run.generation = run.generation.wrapping_add(1);
        if run.generation != 0 {
            self.free.push(slot);
        }
        let (previous, next, first) = (run.previous, run.next, &mut self.first[run.node.index as usize]);
        if *first == slot {
            *first = if next == slot { NONE } else { next };
        }
        self.runs[previous as usize].next = next;
        self.runs[next as usize].previous = previous;
    }

    fn slots_of(&self, index: u32) -> impl Iterator<Item = u32> {
        let first = self.first.get(index as usize).copied().filter(|&slot| slot != NONE);
        std::iter::successors(first, move |&slot| {
            Some(self.runs[slot as usize].next).filter(|&next| Some(next) != first)
        })
    }

    /// The actions of a node, in the order that they were started.
    pub fn running(&self, index: u32, tree: &Tree) -> impl Iterator<Item = ActionId> {
        self.slots_of(index).map(|slot| self.id(slot, tree))
    }

    /// The action and the seconds that it has played, if it is running.
    pub fn status(&self, id: ActionId, tree: &Tree) -> Option<(&Action, f64)> {
        Some((&self.runs[self.slot(id, tree)? as usize].action, self.elapsed(id.driver())?))
    }

    pub fn node_index(&self, id: ActionId, tree: &Tree) -> Option<u32> {
        Some(self.runs[self.slot(id, tree)? as usize].node.index)
    }

    pub fn elapsed(&self, driver @ (slot, generation): Driver) -> Option<f64> {
        let run = self.runs.get(slot as usize).filter(|run| run.generation == generation)?;
        let at_request = self.suspended.is_some_and(|it| it.id.driver() == driver) || run.behind || run.finishing;
        let time = if at_request { run.now } else { self.segments[run.segment as usize].time };
        Some((time - run.start).clamp(0.0, if run.action.is_open() { f64::MAX } else { run.action.duration }))
    }

    /// Whether an action is playing on a layer of a node's skeleton, or will come round to it again.
    pub fn plays_layer(&mut self, id: ActionId, node: NodeId, layer: u8, tree: &mut Tree) -> bool {
        let mut plays = false;
        if let Some(slot) = self.slot(id, tree) {
            self.with_timeline(slot, tree, |timeline, root| plays = timeline.plays_layer(root, node, layer));
        }
        plays
    }

    pub fn mute(&mut self, id: ActionId, tree: &Tree) {
        if let Some(slot) = self.slot(id, tree) {
            let run = &mut self.runs[slot as usize];
            (run.is_muted, self.segments[run.segment as usize].until) = (true, f64::NEG_INFINITY);
        }
    }

    pub fn is_muted(&self, id: ActionId, tree: &Tree) -> bool {
        self.slot(id, tree).is_some_and(|slot| self.runs[slot as usize].is_muted)
    }

    pub fn stop_if_muted(&mut self, id: ActionId, tree: &mut Tree) {
        if self.is_muted(id, tree) {
            self.stop(id, tree);
        }
    }

    pub fn stop(&mut self, id: ActionId, tree: &mut Tree) {
        if let Some(slot) = self.slot(id, tree) {
            if !self.segments[self.runs[slot as usize].segment as usize].is_baked {
                self.with_timeline(slot, tree, |timeline, root| timeline.abandon(root));
            }
            self.end(slot);
            self.requests.retain(|request| request.action != id);
        }
    }

    /// Stops the actions of a slot, whose node may just have been removed.
    pub fn stop_all(&mut self, index: u32, tree: &mut Tree) {
        while let Some(&slot) = self.first.get(index as usize).filter(|&&slot| slot != NONE) {
            self.stop(self.id(slot, tree), tree);
        }
    }

    /// Call for each node as it is removed, and then [`stop_removed`](Self::stop_removed).
    pub fn note_removed(&mut self, index: u32) {
        if let Some(precise) = self.precise.get_mut(index as usize) {
            *precise = Default::default();
            self.removed.extend(Some(index).filter(|&index| self.first[index as usize] != NONE));
        }
    }

    pub fn stop_removed(&mut self, tree: &mut Tree) {
        while let Some(index) = self.removed.pop() {
            self.stop_all(index, tree);
        }
    }

    /// Ends a wait that has asked and been answered yes.
    pub fn release(&mut self, id: ActionId, tree: &Tree) {
        let Some(slot) = self.slot(id, tree) else { return };
        let run = &mut self.runs[slot as usize];
        if let Some(wait) = run.asking.take() {
            run.states[wait as usize].fired = true;
        }
    }

    /// Plays to the end, as far as can be done without game code. [`next_request`](Self::next_request) does the rest.
    pub fn finish(&mut self, id: ActionId, tree: &mut Tree) {
        let Some(slot) = self.slot(id, tree) else { return };
        let run = &mut self.runs[slot as usize];
        if !std::mem::replace(&mut run.finishing, true) {
            // Waits and loops that are holding back have to be looked at again. No segment has passed `now` if so.
            run.has_due |= run.polls;
            self.segments[run.segment as usize].rate = 0.0;
            self.hurry(id, tree);
        }
    }

    pub(super) fn hurry(&mut self, id: ActionId, tree: &mut Tree) {
        let Some(slot) = self.slot(id, tree) else { return };
        let (outcome, used) = self.play_aside(slot, tree);
        self.pool -= used;
        if !matches!(outcome, PlayStatus::Done) {
            self.urgent.push_back(id);
        }
    }

    /// Plays an action out of turn, as a jump. Returns the budget used as well.
    fn play_aside(&mut self, slot: u32, tree: &mut Tree) -> (PlayStatus, i64) {
        self.make_room(tree);
        let (budget, clock) = (std::mem::replace(&mut self.budget, MOST_BUDGET), tree.change_log.clock);
        let outcome = tree.teleporting(|tree| {
            let outcome = self.play(slot, tree);
            tree.change_log.clock = clock;
            outcome
        });
        (outcome, MOST_BUDGET - std::mem::replace(&mut self.budget, budget))
    }

    pub fn seek(&mut self, id: ActionId, time: f32, tree: &mut Tree) {
        let Some(slot) = self.slot(id, tree).filter(|&slot| !self.runs[slot as usize].finishing) else { return };
        let recording = tree.begin_teleports();
        self.requests.retain(|request| request.action != id);
        let run = &mut self.runs[slot as usize];
        if std::mem::take(&mut self.segments[run.segment as usize].is_baked) {
            self.parallel.forget();
            self.baked_actions[slot as usize].unload();
            std::mem::take(&mut run.found).into_values().for_each(|value| run.initial.note(run.node, true, value));
        }
        self.with_timeline(slot, tree, |timeline, root| {
            for (node, value) in timeline.initial.list.iter().rev() {
                match (timeline.access.tree.index(*node), value) {
                    (None, _) => {}
                    (Some(index), InitialValue::SpriteImage(picture)) => {
                        picture.clone().restore(timeline.access.tree, index)
                    }
                    (Some(index), InitialValue::Value(property, value)) => {
                        timeline.access.write(index, *property, *value)
                    }
                    (Some(index), InitialValue::Layer(layer, found)) => {
                        let (rig, tracks) = &**found;
                        let tree = &mut *timeline.access.tree;
                        let share = tree.change_log.clock.unwrap_or(0.0);
                        if let Some(skeleton) = tree.parts.store_mut::<Skeleton>().get_mut(index)
                            && skeleton.rig() == rig
                        {
                            skeleton.tracks_mut().restore(*layer, tracks, share);
                        }
                        tree.repaint(index);
                    }
                    (Some(_), InitialValue::Tween(callback, progress)) => {
                        let kind = RequestKind::Tween(callback.clone(), *progress);
                        timeline.access.requests.push_back(Request { action: id, node: *node, kind });
                    }
                }
            }
            timeline.start(root, 0.0);
        });
        let run = &mut self.runs[slot as usize];
        let time = f64::from(time).min(if run.action.is_open() { f64::MAX } else { run.action.duration });
        (run.start, run.now, run.seeking, run.has_due) = (0.0, 0.0, Some(reach(time)), true);
        (run.mover, run.polls) = (None, false);
        self.segments[run.segment as usize].time = time;
        self.play_aside(slot, tree);
        tree.end_teleports(recording);
    }

    pub fn action_pace(&self, id: ActionId, tree: &Tree) -> Option<Pace> {
        let run = &self.runs[self.slot(id, tree)? as usize];
        Some(Pace { speed: run.speed, paused: run.paused })
    }

    pub fn set_action_pace(&mut self, id: ActionId, pace: Pace, tree: &Tree) {
        if let Some(slot) = self.slot(id, tree) {
            let run = &mut self.runs[slot as usize];
            (run.speed, run.paused) = (pace.speed, pace.paused);
            let index = run.node.index;
            self.set_rate(slot, self.node_rate(index, tree));
        }
    }

    fn set_rate(&mut self, slot: u32, node_rate: f32) {
        let run = &self.runs[slot as usize];
        let own = Pace { speed: run.speed, paused: run.paused || run.finishing };
        self.segments[run.segment as usize].rate = times(own.rate(), node_rate);
    }

    pub fn node_pace(index: u32, tree: &Tree) -> Pace {
        tree.parts.get(index).copied().unwrap_or(Pace::NORMAL)
    }

    pub fn set_node_pace(&mut self, index: u32, pace: Pace, tree: &mut Tree) {
        tree.parts.store_mut().insert(index, pace);
        self.paced = true;
        self.refresh_rates(index, tree);
    }

    /// The product of the speeds of a node and its ancestors.
    pub fn node_rate(&self, index: u32, tree: &Tree) -> f32 {
        let nearest = self.paced.then(|| tree.nearest_with::<Pace>(index)).flatten();
        let paces = std::iter::successors(nearest, |&(index, _)| tree.nearest_with(tree.link(index).parent));
        paces.fold(1.0, |rate, (_, pace)| times(rate, pace.rate()))
    }

    /// Call when a node's pace or its ancestors have changed.
    pub fn refresh_rates(&mut self, top: u32, tree: &Tree) {
        if !self.paced {
            return;
        }
        let mut stack = std::mem::take(&mut self.rate_stack);
        stack.push((top, self.node_rate(top, tree)));
        while let Some((index, rate)) = stack.pop() {
            let first = self.first.get(index as usize).copied().unwrap_or(NONE);
            let mut slot = first;
            while slot != NONE {
                self.set_rate(slot, rate);
                slot = Some(self.runs[slot as usize].next).filter(|&next| next != first).unwrap_or(NONE);
            }
            stack.extend(tree.offspring(index).map(|child| (child, times(rate, Self::node_pace(child, tree).rate()))));
        }
        self.rate_stack = stack;
    }
}
