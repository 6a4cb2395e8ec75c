//! Which open sites are joined to which, so that "no way" takes no search.

use super::lattice::Lattice;

/// Open sites side by side.
#[derive(Clone)]
struct Run {
    start: u32,
    end: u32,
    /// An earlier run of the same region, or itself. Once all are joined, it is the region's first.
    leader: u32,
}

/// With no cutting of corners, eight ways join the same cells as four.
#[derive(Clone, Default)]
pub(super) struct Regions {
    runs: Vec<Run>,
    pub is_current: bool,
}

impl Regions {
    /// A site is blocked where its cost is 0.
    pub fn find(&mut self, lattice: &Lattice, costs: &[u16]) {
        self.runs.clear();
        let (width, slant) = (lattice.size.x as u32, u32::from(lattice.is_hexagonal()));
        let (mut at, mut above) = (0, 0);
        // The border ends every run within its row.
        while let Some(gap) = costs[at..].iter().position(|&cost| cost != 0) {
            let start = at + gap;
            at = start + costs[start..].iter().position(|&cost| cost == 0).unwrap_or(0);
            let (number, run) = (self.runs.len() as u32, start as u32..at as u32);
            self.runs.push(Run { start: run.start, end: run.end, leader: number });
            while self.runs[above].end + width <= run.start {
                above += 1;
            }
            let mut other = above;
            while self.runs[other].start + width < run.end + slant {
                let [a, b] = [other as u32, number].map(|run| self.leader(run));
                self.runs[a.max(b) as usize].leader = a.min(b);
                other += 1;
            }
        }
        for run in 0..self.runs.len() {
            self.runs[run].leader = self.runs[self.runs[run].leader as usize].leader;
        }
        self.is_current = true;
    }

    fn leader(&mut self, mut run: u32) -> u32 {
        while self.runs[run as usize].leader != run {
            let further = self.runs[self.runs[run as usize].leader as usize].leader;
            self.runs[run as usize].leader = further;
            run = further;
        }
        run
    }

    /// Whether two open sites are known to have no way between them.
    pub fn are_apart(&self, a: u32, b: u32) -> bool {
        let region = |site: u32| self.runs.get(self.runs.partition_point(|run| run.end <= site)).map(|run| run.leader);
        self.is_current && region(a) != region(b)
    }
}
