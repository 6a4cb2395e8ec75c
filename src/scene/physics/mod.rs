//! Rigid bodies and joints. This is the home of rapier.
//!
//! The tree is what the game sees, and the solver mirrors it. Before a step, `bodies`, `shapes`, `terrain` and `joints`
//! take in what has changed, in order of slot, and `fast` looks ahead for what would pass through something. After it,
//! `bodies` writes the poses back, and `touches` turns the solver's pairs into contacts.

mod bodies;
mod convert;
mod entry;
mod fast;
mod filters;
mod joint;
mod joints;
mod pieces;
mod readings;
mod shapes;
mod sleepers;
mod solid;
mod solver;
mod terrain;
mod touches;

use glam::Vec2;

pub use self::joint::Joint;
pub(crate) use self::solver::{Solver, Step};
use crate::base::error::Error;

/// What holds for all the [bodies](crate::Body) of a scene. It needs the feature `physics`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Physics {
    /// Points a second². Default (0, −1000).
    pub gravity: Vec2,
    /// About how many points tall a crate is. Tolerances are shares of this, such as how deep a body rests in the
    /// floor and how slow it must be to sleep. Default 50.
    pub meter: f32,
}

impl Default for Physics {
    fn default() -> Self {
        Self { gravity: Vec2::new(0.0, -1000.0), meter: 50.0 }
    }
}

impl Physics {
    pub(crate) fn check(self) -> Result<(), Error> {
        let Self { gravity, meter } = self;
        if !gravity.abs().cmple(Vec2::splat(convert::LARGEST)).all() {
            Err(Error::bad_value("physics.gravity", format!("it is {gravity}, but must be within ±1e12")))
        } else if !(1e-3..=1e6).contains(&meter) {
            Err(Error::bad_value("physics.meter", format!("it is {meter}, but must be from 0.001 to 1e6")))
        } else {
            Ok(())
        }
    }
}
