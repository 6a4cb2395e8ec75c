//! Starting, stopping and steering actions.

use glam::DVec3;

use super::glide::Glide;
use super::runner::{MOST_FUEL, Outcome, Run, reach};
use super::stage::{Finding, Findings, Property, Stage};
use super::tape::Tape;
use super::{ActionId, Cue, CueKind, Runner};
use crate::base::error::Error;
use crate::scene::action::Action;
use crate::scene::tree::{NONE, ROOT, Tree};

/// On a node whose subtree is paused or runs at another speed.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub speed: f32,
    pub paused: bool,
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
        let mut run = Run {
            action,
            node: tree.id(index),
            generation: 1,
            glide: self.glides.len() as u32,
            states: Vec::new(),
            findings: Findings::default(),
            start,
            now: start,
            horizon: start,
            unsettled: true,
            polls: false,
            behind: false,
            finishing: false,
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
            run.findings = std::mem::take(&mut old.findings);
            *old = run;
        } else {
            self.runs.push(run);
            self.tapes.push(Tape::default());
        }
        self.make_room(tree);
        let (mut glide, tape) = (Glide::new(slot, index, time, rate), &mut self.tapes[slot as usize]);
        if tape.load(&self.runs[slot as usize].action) {
            tape.start(
                start,
                &mut glide,
                &mut Stage { tree, exact: &mut self.exact, cues: &mut self.cues },
                &mut self.extras,
            );
        } else {
            self.with_timeline(slot, tree, |timeline, root| timeline.start(root, start));
        }
        self.glides.push(glide);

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
        let glide = &mut self.glides[run.glide as usize];
        (glide.run, glide.rate) = (NONE, 0.0);
        self.ended += 1;
        run.action = Action::nothing();
        run.findings.clear();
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
        let run = &self.runs[self.slot(id, tree)? as usize];
        let at_cue = self.suspended.is_some_and(|suspended| suspended.id == id) || run.behind || run.finishing;
        let time = if at_cue { run.now } else { self.glides[run.glide as usize].time };
        Some((
            &run.action,
            (time - run.start).clamp(0.0, if run.action.is_open() { f64::MAX } else { run.action.duration }),
        ))
    }

    pub fn stop(&mut self, id: ActionId, tree: &mut Tree) {
        if let Some(slot) = self.slot(id, tree) {
            if !self.glides[self.runs[slot as usize].glide as usize].taped {
                self.with_timeline(slot, tree, |timeline, root| timeline.abandon(root));
            }
            self.end(slot);
            self.cues.retain(|cue| cue.action != id);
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
        if let Some(exact) = self.exact.get_mut(index as usize) {
            *exact = Default::default();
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

    /// Plays to the end, as far as can be done without game code. [`next_cue`](Self::next_cue) does the rest.
    pub fn finish(&mut self, id: ActionId, tree: &mut Tree) {
        let Some(slot) = self.slot(id, tree) else { return };
        let run = &mut self.runs[slot as usize];
        if !std::mem::replace(&mut run.finishing, true) {
            // Waits and loops that are holding back have to be looked at again. No glide has passed `now` if so.
            run.unsettled |= run.polls;
            self.glides[run.glide as usize].rate = 0.0;
            self.hurry(id, tree);
        }
    }

    pub(super) fn hurry(&mut self, id: ActionId, tree: &mut Tree) {
        let Some(slot) = self.slot(id, tree) else { return };
        let (outcome, used) = self.play_aside(slot, tree);
        self.pool -= used;
        if !matches!(outcome, Outcome::Done) {
            self.urgent.push_back(id);
        }
    }

    /// Plays an action out of turn, as a jump. Returns the fuel used as well.
    fn play_aside(&mut self, slot: u32, tree: &mut Tree) -> (Outcome, i64) {
        self.make_room(tree);
        let (fuel, clock) = (std::mem::replace(&mut self.fuel, MOST_FUEL), tree.journal.clock);
        let outcome = tree.jump(|tree| {
            let outcome = self.play(slot, tree);
            tree.journal.clock = clock;
            outcome
        });
        (outcome, MOST_FUEL - std::mem::replace(&mut self.fuel, fuel))
    }

    pub fn seek(&mut self, id: ActionId, time: f32, tree: &mut Tree) {
        let Some(slot) = self.slot(id, tree).filter(|&slot| !self.runs[slot as usize].finishing) else { return };
        let recording = tree.begin_jumps();
        self.cues.retain(|cue| cue.action != id);
        let run = &mut self.runs[slot as usize];
        if std::mem::take(&mut self.glides[run.glide as usize].taped) {
            self.throngs.forget();
            let (position, rotation) = self.tapes[slot as usize].found;
            let position = position.map(|position| Finding::Value(Property::Position, position.extend(0.0)));
            let rotation = rotation.map(|rotation| Finding::Value(Property::Rotation, DVec3::X * rotation));
            position.into_iter().chain(rotation).for_each(|finding| run.findings.note(run.node, true, finding));
        }
        self.with_timeline(slot, tree, |timeline, root| {
            for (node, finding) in timeline.findings.list.iter().rev() {
                match (timeline.stage.tree.index(*node), finding) {
                    (None, _) => {}
                    (Some(index), Finding::Picture(picture)) => timeline.stage.set_picture(index, picture.clone()),
                    (Some(index), Finding::Value(property, value)) => timeline.stage.write(index, *property, *value),
                    (Some(_), Finding::Tween(payload, progress)) => {
                        let kind = CueKind::Tween(payload.clone(), *progress);
                        timeline.stage.cues.push_back(Cue { action: id, node: *node, kind });
                    }
                }
            }
            timeline.start(root, 0.0);
        });
        let run = &mut self.runs[slot as usize];
        let time = f64::from(time).min(if run.action.is_open() { f64::MAX } else { run.action.duration });
        (run.start, run.now, run.seeking, run.unsettled) = (0.0, 0.0, Some(reach(time)), true);
        (run.mover, run.polls) = (None, false);
        self.glides[run.glide as usize].time = time;
        self.play_aside(slot, tree);
        tree.end_jumps(recording);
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
        self.glides[run.glide as usize].rate = times(own.rate(), node_rate);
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
        let Some(paces) = tree.parts.store::<Pace>().filter(|_| self.paced) else { return 1.0 };
        tree.lineage(index).filter_map(|index| paces.get(index)).fold(1.0, |rate, pace| times(rate, pace.rate()))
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
