//! Everything that needs neither a GPU nor a display.

mod action_control;
mod action_properties;
mod action_time;
mod assets;
mod collision_properties;
mod contacts;
mod debugger;
mod examples;
#[rustfmt::skip]
mod listings;
mod parallax;
mod queries;
mod support;
mod tree;
