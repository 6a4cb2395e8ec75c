//! Which animations a skeleton is playing, and how each has moved during the actions' present slice.

use super::pose::Mixed;
use super::rig::Rig;

/// The running action that writes a track, in a form that this layer can name.
pub(crate) type Driver = (u32, u32);

/// What a leaf of an action plays: an animation from one time to another.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub rig: Rig,
    /// With none, the layer shows what is below it.
    pub motion: Option<usize>,
    pub span: [f32; 2],
    pub layer: u8,
    pub weight: f32,
    /// Seconds.
    pub fade: f32,
}

/// When an action writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    /// The share of the slice that has passed.
    pub share: f32,
    /// On the action's clock: now, and at the end of the slice.
    pub elapsed: f64,
    pub end: f64,
}

/// Which side of a jump is meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Before,
    After,
}

#[derive(Clone)]
pub(crate) struct Track {
    layer: u8,
    driver: Option<Driver>,
    pub(super) motion: Option<usize>,
    pub(super) time: f32,
    weight: f32,
    fade: f32,
    /// On its action's clock: when it began to fade in, how far it has got, and the end of the slice if it was written.
    began: f64,
    clock: f64,
    end: Option<f64>,
    /// The share of the slice at which it was added, if it was.
    added: Option<f32>,
    marks: Vec<Mark>,
}

/// Where a track was, at some share of the slice.
#[derive(Clone, Copy)]
struct Mark {
    share: f32,
    time: f32,
    faded: f32,
}

/// By layer, and within one from the oldest. The last of a layer is its **leader**, and the others are fading out.
#[derive(Default)]
pub(crate) struct Tracks {
    all: Vec<Track>,
    /// Whether marks and jumps are kept.
    is_traced: bool,
    /// The shares of the slice at which the pose jumps.
    jumps: Vec<f32>,
    /// The share up to which the followers have been moved.
    pub followed: f32,
}

impl Track {
    fn faded(&self) -> f32 {
        if self.fade > 0.0 { ((self.clock - self.began) as f32 / self.fade).clamp(0.0, 1.0) } else { 1.0 }
    }

    fn mark(&mut self, share: f32) {
        let share = self.marks.last().map_or(share, |last| last.share.max(share));
        self.marks.push(Mark { share, time: self.time, faded: self.faded() });
    }

    fn mixed(&self, when: Option<(f32, Side)>) -> Option<Mixed> {
        let Self { layer, motion, time, weight, .. } = *self;
        let now = Mixed { layer, motion, time, weight, faded: self.faded() };
        let Some((share, side)) = when else { return Some(now) };
        let is_past = |other: f32| other < share || (other == share && side == Side::After);
        if self.added.is_some_and(|added| !is_past(added)) {
            return None;
        }
        let next = self.marks.partition_point(|mark| is_past(mark.share));
        let Some(to) = self.marks.get(next) else { return Some(now) };
        let from = &self.marks[next.saturating_sub(1)];
        let along = if to.share > from.share { (share - from.share) / (to.share - from.share) } else { 1.0 };
        let between = |from: f32, to: f32| if along == 1.0 { to } else { from + (to - from) * along };
        Some(Mixed { time: between(from.time, to.time), faded: between(from.faded, to.faded), ..now })
    }
}

impl Tracks {
    fn range(&self, layer: u8) -> std::ops::Range<usize> {
        self.all.partition_point(|track| track.layer < layer)..self.all.partition_point(|track| track.layer <= layer)
    }

    pub(super) fn leader(&self, layer: u8) -> Option<&Track> {
        self.all[self.range(layer)].last()
    }

    pub fn is_driven_by(&self, driver: Driver, layer: u8) -> bool {
        self.all[self.range(layer)].iter().any(|track| track.driver == Some(driver))
    }

    /// Whether a layer shows, or is fading to, what a stretch of no length would give it.
    pub fn holds(&self, stretch: &Stretch) -> bool {
        let is_same = |leader: &Track| (leader.motion, leader.weight) == (stretch.motion, stretch.weight);
        self.leader(stretch.layer).map_or(stretch.motion.is_none(), is_same)
    }

    /// What is to be blended: now, or at some share of the slice.
    pub(super) fn mix(&self, when: Option<(f32, Side)>) -> impl Iterator<Item = Mixed> {
        self.all.iter().filter_map(move |track| track.mixed(when))
    }

    /// A copy that no action writes.
    pub(super) fn frozen(&self) -> Self {
        let frozen = |track: &Track| Track { driver: None, end: None, added: None, marks: Vec::new(), ..*track };
        Self { all: self.all.iter().map(frozen).collect(), ..Self::default() }
    }

    /// Puts an action's animation at some time. Returns the action that loses the layer, if any, and whether it fades.
    pub fn write(
        &mut self,
        driver: Driver,
        stretch: &Stretch,
        time: f32,
        moment: Moment,
        is_start: bool,
    ) -> Option<(Driver, bool)> {
        let range = self.range(stretch.layer);
        let own = range.clone().rev().find(|&at| self.all[at].driver == Some(driver));
        let is_leader = own.is_some_and(|at| at + 1 == range.end);
        let Some(track) = own.map(|at| &mut self.all[at]).filter(|own| own.motion == stretch.motion || !is_leader)
        else {
            // Actions take turns, so one that went before may have started here later in the slice. That one wins.
            let is_later = |&at: &usize| self.all[at].added.is_some_and(|added| added > moment.share);
            if let Some(later) = range.clone().find(is_later).filter(|_| own.is_none()) {
                let fades = self.all[later].fade > 0.0;
                self.add(later, driver, stretch, time, moment);
                return Some((driver, fades));
            }
            let ousted = self.leader(stretch.layer).and_then(|leader| leader.driver).filter(|_| !is_leader);
            self.add(range.end, driver, stretch, time, moment);
            return ousted.map(|ousted| (ousted, stretch.fade > 0.0));
        };
        // An action that is fading out keeps to the animation that it had.
        if track.motion != stretch.motion {
            return None;
        }
        let jumps = is_start && track.time != time;
        track.clock = moment.elapsed;
        if self.is_traced && jumps {
            track.mark(moment.share);
            self.jumps.push(moment.share);
        }
        (track.time, track.weight, track.end) = (time, stretch.weight, Some(moment.end));
        if self.is_traced {
            track.mark(moment.share);
        }
        None
    }

    fn add(&mut self, place: usize, driver: Driver, stretch: &Stretch, time: f32, moment: Moment) {
        // A skeleton's first animation has only the setup pose to fade from, which is not meant to be seen.
        let fade = if self.all.is_empty() && stretch.layer == 0 { 0.0 } else { stretch.fade };
        let mut track = Track {
            layer: stretch.layer,
            driver: Some(driver),
            motion: stretch.motion,
            time,
            weight: stretch.weight,
            fade,
            began: moment.elapsed,
            clock: moment.elapsed,
            end: Some(moment.end),
            added: Some(moment.share),
            marks: Vec::new(),
        };
        if self.is_traced {
            track.mark(moment.share);
            self.jumps.extend((fade == 0.0).then_some(moment.share));
        }
        self.all.insert(place, track);
    }

    /// One layer, for a seek to [`restore`](Self::restore).
    pub fn of_layer(&self, layer: u8) -> Vec<Track> {
        self.all[self.range(layer)].iter().map(|track| Track { marks: Vec::new(), ..*track }).collect()
    }

    pub fn restore(&mut self, layer: u8, tracks: &[Track], share: f32) {
        self.all
            .splice(self.range(layer), tracks.iter().map(|track| Track { end: None, added: None, ..track.clone() }));
        self.jumps.extend(self.is_traced.then_some(share));
    }

    pub fn seek_fades(&mut self, driver: Driver, elapsed: f64) {
        self.all.iter_mut().filter(|track| track.driver == Some(driver)).for_each(|track| track.clock = elapsed);
    }

    /// Has the fades of an action start from where its clock is now.
    pub fn restart_fades(&mut self, driver: Driver) {
        for track in self.all.iter_mut().filter(|track| track.driver == Some(driver)) {
            track.began = track.clock;
        }
    }

    /// Leaves the tracks that an action has on a layer where they are, and lets it start afresh there.
    pub fn release(&mut self, driver: Driver, layer: u8) {
        let range = self.range(layer);
        self.all[range].iter_mut().filter(|track| track.driver == Some(driver)).for_each(|track| track.driver = None);
    }

    pub fn is_fading(&self) -> bool {
        self.all.iter().any(|track| track.faded() < 1.0)
    }

    /// Takes the fades to the end of a slice of some seconds. `elapsed` reads the clock of an action that still runs.
    pub fn fade(&mut self, seconds: f64, elapsed: impl Fn(Driver) -> Option<f64>) {
        for track in self.all.iter_mut().filter(|track| track.faded() < 1.0) {
            track.clock = track.driver.and_then(&elapsed).or(track.end).unwrap_or(track.clock + seconds);
            if self.is_traced {
                track.mark(1.0);
            }
        }
    }

    /// Drops the tracks that no longer show, and gives the actions that have lost their layers with them.
    pub(super) fn drop_faded(&mut self, mut ousted: impl FnMut(Driver)) {
        let mut end = self.all.len();
        while let Some(last) = end.checked_sub(1) {
            let range = self.range(self.all[last].layer);
            end = range.start;
            let Some(whole) = range.clone().rev().find(|&at| self.all[at].faded() == 1.0) else { continue };
            let (hidden, shown) = self.all[range.clone()].split_at(whole - range.start);
            let drivers = hidden.iter().filter_map(|track| track.driver);
            drivers.filter(|&driver| shown.iter().all(|track| track.driver != Some(driver))).for_each(&mut ousted);
            let is_rest = matches!(shown, [Track { motion: None, .. }]);
            self.all.drain(range.start..whole + usize::from(is_rest));
        }
    }

    /// Gives the shares, from `followed` to some other, between which the bones move about evenly. Each has whether the
    /// pose jumps there. Without `is_fine`, only the jumps and the last are given.
    pub fn stops(&self, until: f32, is_fine: bool, stops: &mut Vec<(f32, bool)>) {
        /// Of an animation.
        const SECONDS_A_STOP: f32 = 1.0 / 60.0;
        const MOST_STOPS: usize = 64;
        stops.clear();
        if is_fine {
            let travel = |track: &Track| {
                let moving = track.marks.windows(2).filter(|pair| pair[1].share > pair[0].share);
                moving.map(|pair| (pair[1].time - pair[0].time).abs()).sum::<f32>()
            };
            let longest = self.all.iter().map(travel).fold(0.0, f32::max);
            let count = ((longest / SECONDS_A_STOP - 0.01).ceil() as usize).min(MOST_STOPS);
            stops.extend((1..count).map(|stop| (stop as f32 / count as f32, false)));
            stops.extend(
                self.all.iter().flat_map(|track| &track.marks).take(MOST_STOPS).map(|mark| (mark.share, false)),
            );
            stops.retain(|&(share, _)| share > self.followed && share < until);
        }
        let jumps = self.jumps.iter().map(|&share| share.max(self.followed)).filter(|&share| share <= until);
        stops.extend(jumps.take(MOST_STOPS).map(|share| (share, true)).chain([(until, false)]));
        stops.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        stops.dedup_by_key(|&mut (share, _)| share);
    }

    pub(super) fn note_followed(&mut self, share: f32) {
        self.followed = share;
        self.jumps.retain(|&jump| jump > share);
    }

    pub(super) fn end_slice(&mut self, is_traced: bool) {
        (self.is_traced, self.followed) = (is_traced, 0.0);
        self.jumps.clear();
        for track in &mut self.all {
            (track.end, track.added) = (None, None);
            track.marks.clear();
            if is_traced {
                track.mark(0.0);
            }
        }
    }

    /// Call when the skeleton gets its first follower.
    pub fn trace(&mut self) {
        self.is_traced = true;
        self.all.iter_mut().filter(|track| track.marks.is_empty()).for_each(|track| track.mark(0.0));
    }
}
