//! Searches outwards from a goal: A* towards one site, or Dijkstra's for as far as is asked.
//!
//! The `pathfinding` crate hashes every node. On a grid, an array is several times as fast; `benches` compares the two.

use glam::IVec2;

use super::lattice::{DIAGONAL, STRAIGHT, Ways};
use super::queue::Queue;
use super::sites::Sites;

/// What a search knows of a site, in one word: from the top, the cost from there to the goal in 42 bits, the number of
/// the search, whether that cost is final, and which step led to the site.
#[derive(Clone, Copy)]
struct Mark(u64);

impl Mark {
    const SEARCHES: u64 = 1 << 18;
    const SETTLED: u64 = 8;
    const MOST_COST: u64 = (1 << 42) - 1;

    #[inline]
    fn new(cost: u64, search: u64, step: usize) -> Self {
        Self(cost << 22 | search << 4 | step as u64)
    }

    #[inline]
    fn cost(self) -> u64 {
        self.0 >> 22
    }

    #[inline]
    fn search(self) -> u64 {
        self.0 >> 4 & (Self::SEARCHES - 1)
    }
}

#[derive(Clone)]
pub(super) struct Search {
    /// By site. Only those with this search's number count, so none is cleared.
    marks: Vec<u64>,
    number: u64,
    queue: Queue,
    pub goal: u32,
    ways: Ways,
    /// What A* is heading for.
    target: Option<IVec2>,
    /// No way that costs more is followed.
    limit: u64,
    /// The work that it has done, in sites whose regions could have been found instead.
    effort: usize,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            marks: Vec::new(),
            number: 0,
            queue: Queue::default(),
            goal: 0,
            ways: Ways::Eight,
            target: None,
            limit: 0,
            effort: 0,
        }
    }
}

impl Search {
    /// The goal must be open. With a `target`, that is the only site that may be asked for.
    pub fn start(&mut self, sites: &Sites, ways: Ways, goal: u32, target: Option<u32>, limit: u64) {
        self.number += 1;
        if self.marks.len() != sites.costs.len() || self.number == Mark::SEARCHES {
            (self.marks, self.number) = (vec![0; sites.costs.len()], 1);
        }
        (self.goal, self.ways, self.limit, self.effort) = (goal, ways, limit.min(Mark::MOST_COST), 0);
        self.target = target.map(|site| sites.lattice.place(site));
        self.marks[goal as usize] = Mark::new(0, self.number, 0).0;
        self.queue.clear();
        self.queue.push(0, goal);
    }

    /// Whether it is what [`start`](Self::start) would begin, on sites that have not changed.
    pub fn is_of(&self, ways: Ways, goal: u32, limit: u64) -> bool {
        (self.ways, self.goal, self.limit) == (ways, goal, limit.min(Mark::MOST_COST))
    }

    #[inline]
    fn settled(&self, site: u32) -> Option<Mark> {
        let mark = Mark(*self.marks.get(site as usize)?);
        (mark.search() == self.number && mark.0 & Mark::SETTLED != 0).then_some(mark)
    }

    /// From a site that has been reached, other than the goal: the first step of its way.
    #[inline]
    pub fn first_step(&self, site: u32) -> Option<IVec2> {
        self.settled(site).filter(|_| site != self.goal).map(|mark| -self.ways.steps()[mark.0 as usize & 7])
    }

    /// Searches on until the cost of the way from an open site is known, or that there is none.
    #[inline]
    pub fn reach(&mut self, sites: &mut Sites, site: u32) -> Option<u64> {
        self.settled(site).map(Mark::cost).or_else(|| self.search_on(sites, site))
    }

    fn search_on(&mut self, sites: &mut Sites, site: u32) -> Option<u64> {
        // Settling a site takes about as long as finding the regions of this many.
        const EFFORT_OF_A_SITE: usize = 64;
        if sites.regions.are_apart(site, self.goal) {
            return None;
        }
        loop {
            let next = self.queue.pop()?;
            if self.marks[next as usize] & Mark::SETTLED != 0 {
                continue;
            }
            self.settle(sites, next);
            self.effort += EFFORT_OF_A_SITE;
            if next == site {
                return Some(Mark(self.marks[site as usize]).cost());
            } else if self.effort > sites.costs.len() && !sites.regions.is_current {
                sites.regions.find(&sites.lattice, &sites.costs);
                if sites.regions.are_apart(site, self.goal) {
                    return None;
                }
            }
        }
    }

    #[inline]
    fn settle(&mut self, sites: &Sites, site: u32) {
        self.marks[site as usize] |= Mark::SETTLED;
        let (lattice, so_far) = (&sites.lattice, Mark(self.marks[site as usize]).cost());
        let is_open = |step: IVec2| sites.costs[site.wrapping_add_signed(lattice.offset(step)) as usize] != 0;
        let (cost, to_go) =
            (u64::from(sites.costs[site as usize]), self.target.map(|target| target - lattice.place(site)));
        for (number, &step) in self.ways.steps().iter().enumerate() {
            let is_diagonal = number >= 4 && self.ways == Ways::Eight;
            if !is_open(step) || (is_diagonal && !(is_open(step.with_x(0)) && is_open(step.with_y(0)))) {
                continue;
            }
            // The walker goes the other way, and pays for the cell that it enters, which is this one.
            let total = so_far + cost * if is_diagonal { DIAGONAL } else { STRAIGHT };
            let neighbour = site.wrapping_add_signed(lattice.offset(step));
            let mark = Mark(self.marks[neighbour as usize]);
            if (mark.search() != self.number || total < mark.cost()) && total <= self.limit {
                self.marks[neighbour as usize] = Mark::new(total, self.number, number).0;
                let estimate = to_go.map_or(0, |to_go| self.ways.distance(to_go - step) * u64::from(sites.least_cost));
                self.queue.push(total + estimate, neighbour);
            }
        }
    }
}
