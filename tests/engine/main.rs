//! Everything that needs neither a GPU nor a display.

mod action_control;
mod action_properties;
mod action_time;
mod agents;
mod animation;
mod art_files;
mod assets;
mod atlas_versions;
mod atlases;
mod audio;
mod bad_files;
mod bodies;
mod body_contacts;
mod collision_properties;
mod contacts;
mod crowds;
mod debugger;
mod draw_costs;
mod drawing_is_unseen;
#[rustfmt::skip]
mod drawing_listings;
mod drawn_colliders;
mod examples;
mod fast_paths;
mod font_versions;
mod games;
#[allow(dead_code, clippy::duplicate_mod)]
#[path = "../../examples/hive/main.rs"]
mod hive;
mod hive_played;
#[path = "../fixtures/hive_player.rs"]
mod hive_player;
mod image_pixels;
mod input;
mod inspector;
mod interface;
mod joints;
mod lifecycle;
mod loading;
#[path = "../fixtures/made.rs"]
mod made;
mod materials;
mod model;
mod movers;
mod movers_among;
mod outline_properties;
mod outlines;
mod random_game;
mod saves;
mod screens;
#[path = "../fixtures/seeded.rs"]
mod seeded;
mod skeletons;
mod sound_headers;
mod subviews;
mod systems;
mod threads;
mod tiled_versions;
mod touch_controls;
mod view;
mod widgets;
mod worlds;
#[rustfmt::skip]
mod listings;
mod maps;
mod pages;
mod parallax;
mod particles;
mod paths;
#[rustfmt::skip]
mod physics_listings;
mod queries;
mod support;
mod text;
mod tree;
