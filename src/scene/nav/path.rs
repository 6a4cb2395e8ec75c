//! The shortest way from one point to another.

use glam::{DAffine2, DVec2, IVec2};

use super::NavGrid;
use super::lattice::Ways;
use super::sites::shown;
use super::smooth::straighten;
use crate::scene::action::Route;

/// A way that [`Scene::find_path`](crate::Scene::find_path) found. It does not change when the grid does.
#[derive(Clone, Debug)]
pub struct NavPath {
    cells: Vec<IVec2>,
    cost: f32,
    route: Route,
}

impl NavPath {
    /// Every cell of the way, from that of the start to that of the goal.
    pub fn cells(&self) -> &[IVec2] {
        &self.cells
    }

    /// The sum of the costs of the cells that are entered. One that is entered diagonally counts √2 times.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// From the start to the goal, in world space, for [`FollowTo`](crate::FollowTo).
    pub fn route(&self) -> Route {
        self.route.clone()
    }
}

impl NavGrid {
    /// The two ends are in world space.
    pub(super) fn find_path(&mut self, ends: [DVec2; 2], to_world: DAffine2) -> Option<NavPath> {
        let (ways, [from, to]) = (self.ways(), ends.map(|end| to_world.inverse().transform_point2(end)));
        let sites = self.sites.as_deref_mut()?;
        let (start, goal) =
            (sites.open_site_near(from)?, sites.lattice.site_at(to).filter(|&goal| sites.is_open(goal))?);
        self.search.start(sites, ways, goal, Some(start), u64::MAX);
        let cost = shown(self.search.reach(sites, start)?);

        let next = |&site: &u32| Some(site.wrapping_add_signed(sites.lattice.offset(self.search.first_step(site)?)));
        let way: Vec<u32> = std::iter::successors(Some(start), next).collect();
        let middles = way.iter().map(|&site| (sites.lattice.center(site), sites.costs[site as usize]));
        let points = if self.smooth && ways != Ways::Six {
            let mut stops: Vec<_> =
                [(from, 0)].into_iter().chain(middles).chain([(to, sites.costs[goal as usize])]).collect();
            // The first cell is not entered, so its cost is no bar to a short cut.
            stops[1].1 = u16::MAX;
            straighten(&stops, sites, self.radius.into())
        } else {
            // The ends take the places of the middles of their cells. A start in a blocked cell has none to take.
            let skipped = usize::from(sites.lattice.site_at(from) == Some(start));
            let middles = middles.take(way.len() - 1).skip(skipped).map(|(middle, _)| middle);
            [from].into_iter().chain(middles).chain([to]).collect()
        };
        let between = points[1..points.len() - 1].iter().map(|&point| to_world.transform_point2(point));
        let route = Route::lines([ends[0]].into_iter().chain(between).chain([ends[1]]).map(|point| point.as_vec2()));
        Some(NavPath { cells: way.iter().map(|&site| sites.lattice.cell(site)).collect(), cost, route })
    }
}
