//! Everything that needs neither a GPU nor a display.

mod action_control;
mod action_properties;
mod action_time;
mod animation;
mod assets;
mod atlases;
mod audio;
mod bad_files;
mod collision_properties;
mod contacts;
mod crowds;
mod debugger;
mod examples;
mod fast_paths;
mod games;
mod input;
mod model;
mod movers;
mod random_game;
mod saves;
mod screens;
mod threads;
mod view;
mod widgets;
#[rustfmt::skip]
mod listings;
mod maps;
mod parallax;
mod particles;
mod queries;
mod support;
mod text;
mod tree;
