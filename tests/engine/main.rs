//! Everything that needs neither a GPU nor a display.

mod action_control;
mod action_properties;
mod action_time;
mod animation;
mod assets;
mod atlas_versions;
mod atlases;
mod audio;
mod bad_files;
mod collision_properties;
mod contacts;
mod crowds;
mod debugger;
mod drawing_is_unseen;
mod examples;
mod fast_paths;
mod font_versions;
mod games;
mod input;
#[path = "../fixtures/made.rs"]
mod made;
mod model;
mod movers;
mod random_game;
mod saves;
mod screens;
mod sound_headers;
mod threads;
mod tiled_versions;
mod view;
mod widgets;
#[rustfmt::skip]
mod listings;
mod maps;
mod pages;
mod parallax;
mod particles;
mod queries;
mod support;
mod text;
mod tree;
