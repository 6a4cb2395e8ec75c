//! What each cell of a grid costs to enter.

use glam::{DVec2, IVec2};

use super::lattice::{Lattice, STRAIGHT, Ways};
use super::regions::Regions;
use crate::base::serial::Serial;

/// What a cost of 1 is kept as.
pub(super) const UNIT: u16 = 10;
pub(super) const BLOCKED: u16 = 0;

/// A cost as it is kept. What is out of range has the nearest that is not.
pub(super) fn kept(cost: f32) -> u16 {
    (cost * f32::from(UNIT)).round().clamp(1.0, 10_000.0) as u16
}

/// The cost of a way as a game sees it, in which a straight step on to plain ground is 1.
pub(super) fn shown(cost: u64) -> f32 {
    (cost as f64 / (STRAIGHT * u64::from(UNIT)) as f64) as f32
}

#[derive(Clone)]
pub(super) struct Sites {
    pub lattice: Lattice,
    pub costs: Vec<u16>,
    /// No open site costs less.
    pub least_cost: u16,
    pub regions: Regions,
    /// It is new after every change of a cost.
    pub serial: Serial,
}

impl Sites {
    /// With every cell open, at a cost of 1.
    pub fn new(lattice: Lattice) -> Self {
        let (mut costs, [first, last]) = (vec![BLOCKED; lattice.len()], lattice.cells);
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            if let Some(site) = lattice.site(cell) {
                costs[site as usize] = UNIT;
            }
        }
        Self { lattice, costs, least_cost: UNIT, regions: Regions::default(), serial: Serial::new() }
    }

    #[inline]
    pub fn set(&mut self, cell: IVec2, cost: u16) {
        let Some(site) = self.lattice.site(cell) else { return };
        let old = std::mem::replace(&mut self.costs[site as usize], cost);
        if old != cost {
            self.serial = Serial::new();
        }
        self.regions.is_current &= (old == BLOCKED) == (cost == BLOCKED);
        if cost != BLOCKED {
            self.least_cost = self.least_cost.min(cost);
        }
    }

    #[inline]
    pub fn is_open(&self, site: u32) -> bool {
        self.costs[site as usize] != BLOCKED
    }

    /// The site that a point is in. If that is blocked, as the cell of a slope or a tree is, the nearest open one beside it.
    #[inline]
    pub fn open_site_near(&self, point: DVec2) -> Option<u32> {
        let site = self.lattice.site_at(point)?;
        if self.is_open(site) {
            return Some(site);
        }
        let around = Ways::Eight.steps().iter().map(|&step| site.wrapping_add_signed(self.lattice.offset(step)));
        let distance = |site: &u32| self.lattice.center(*site).distance_squared(point);
        around.filter(|&site| self.is_open(site)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
