//! The parts that give a node something to show.

mod sprite;

pub use sprite::{Filter, Sprite};
