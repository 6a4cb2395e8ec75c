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
        let stop = |point: DVec2, site: u32| (point, sites.costs[site as usize]);
        // The ends take the places of the middles of their cells. A start in a blocked cell has none to take.
        let skipped = usize::from(sites.lattice.site_at(from) == Some(start)).min(way.len() - 1);
        let middles = way[skipped..way.len() - 1].iter().map(|&site| stop(sites.lattice.center(site), site));
        let stops: Vec<_> = [stop(from, start)].into_iter().chain(middles).chain([stop(to, goal)]).collect();
        let points = match self.smooth && ways != Ways::Six {
            true => straighten(&stops, sites, self.radius.into()),
            false => stops.iter().map(|&(point, _)| point).collect(),
        };
        let between = points[1..points.len() - 1].iter().map(|&point| to_world.transform_point2(point));
        let route = Route::lines([ends[0]].into_iter().chain(between).chain([ends[1]]).map(|point| point.as_vec2()));
        Some(NavPath { cells: way.iter().map(|&site| sites.lattice.cell(site)).collect(), cost, route })
    }
}
