//! A 2D game engine: build a tree of nodes, and tell them what to do.
//!
//! ```no_run
//! use multiplane::*;
//!
//! fn main() -> GameResult {
//!     App::new("Hello").size((320.0, 480.0)).flags().run(|cx| {
//!         let bee = cx.scene.add(cx.assets.sprite("bee.png")?.at((60.0, 240.0)));
//!         cx.scene.run(bee, MoveBy::new(1.0, (200.0, 0.0)).ease(Curve::SineInOut).ping_pong().forever());
//!         Ok(())
//!     })
//! }
//! ```
//!
//! [`App`] starts a game, [`Scene`] holds its nodes, [`Screen`] holds its rules, and [`Headless`] tests it.
//!
//! # Conventions
//!
//! - Y is up, and the origin is the bottom-left corner of the design size.
//! - Lengths are design points, times are seconds, and rotation is **degrees clockwise**.
//! - Colours and opacity run from 0 to 1, and are inherited.
//! - A child is placed from its parent's anchor.
//! - Siblings draw by `z` and then by arrival. A negative `z` draws behind the parent.

#![warn(missing_docs)]
// What only some features use is not marked piece by piece.
#![cfg_attr(
    not(all(
        feature = "aseprite",
        feature = "atlas",
        feature = "audio",
        feature = "dragonbones",
        feature = "inspector",
        feature = "ldtk",
        feature = "particles",
        feature = "physics",
        feature = "save",
        feature = "text",
        feature = "tiled"
    )),
    allow(dead_code, unused_imports, rustdoc::broken_intra_doc_links)
)]

// Each module imports only from those before it; see docs/architecture.md.
#[macro_use]
mod base;

mod draw;

mod gpu;

mod formats;

mod input;

#[cfg(feature = "audio")]
mod audio;

mod saves;

mod scene;

mod view;

mod assets;

mod ui;

mod game;

mod host;

pub mod prelude;

pub use glam;
pub use glam::{Vec2, vec2};

#[cfg(feature = "embed")]
#[doc(hidden)]
pub use assets::embedding;
#[cfg(feature = "_maps")]
pub use assets::map::Map;
#[cfg(feature = "_maps")]
pub use assets::world::{World, WorldLevel};
pub use assets::{Assets, Atlas, FromFile, LoadList, Loaded, Loading};
#[cfg(feature = "audio")]
pub use audio::{Audio, Bus, Sound, SoundId};
pub use base::color::Color;
pub use base::error::{Error, GameError, GameResult};
pub use base::geometry::Rect;
pub use base::properties::{Properties, Property};
pub use base::random::Random;
pub use draw::{Blend, DrawStats, Effect, Gradient, Image, Material, Param, Vertex};
pub use formats::rig::RigEvent;
#[cfg(feature = "audio")]
pub use game::PlaySound;
pub use game::{
    Animate, AnimateRig, CallBlock, Context, Cursor, Debugger, Display, Lerp, Outcome, Screen, ScreenOrientation,
    Shared, Stage, Transition, Tween, WaitUntil, Window,
};
pub use host::App;
#[cfg(target_os = "android")]
#[doc(hidden)]
pub use host::android;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub use host::headless::internals;
pub use host::headless::{Headless, Screenshot};
pub use input::{Bindings, Button, Control, Input, Key, Lifecycle, Pad, Pointer, Touch};
#[cfg(feature = "save")]
pub use saves::Saves;
pub use scene::action::vocabulary::*;
pub use scene::action::{Action, ActionId, Curve, CustomCurve, Route};
#[cfg(feature = "physics")]
pub use scene::collision::{Body, BodyKind};
pub use scene::collision::{Collider, Contact, Group, Hit, Hitbox, Polygon, Surface};
#[cfg(feature = "physics")]
pub use scene::physics::{Joint, Physics};
pub use scene::rig_builder as rig;
pub use scene::tree::{Clip, Flash, Layers, Node, NodeId, Parallax, Part, Plane, Shield, YSort};
#[cfg(feature = "text")]
pub use scene::visual::{Align, Font, Label, Markup, TextStyles};
pub use scene::visual::{
    Animation, AnimationFrame, Drawing, Emitter, Filter, MapObject, Mesh, ObjectShape, Orbit, Panel, Progress, Rig,
    Rope, Shape, Skeleton, Space, Spread, Sprite, Tile, TileInfo, TileLayer, Trail, Wipe,
};
pub use scene::{Agent, Flow, FlowField, NavGrid, NavPath};
pub use scene::{Build, Camera, Canvas, Effects, Light, Lighting, Mask, Mover, NodeBuilder, Scene, Timed, Unlit, View};
#[cfg(feature = "text")]
pub use ui::parts::{
    Axis, Flex, FlexAlign, FlexItem, FocusRing, Gesture, Interactive, Justify, Modal, Rows, ScrollView, Skin,
    SkinPicture, TextField, Theme, Tooltip, Widget, WidgetState,
};
pub use ui::{Layout, Pinned, TouchControl};
pub use view::Fit;

/// Compiles the code in the README and the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($page:ident),*) => {$(
            #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*};
    }
    pages!(actions, assets, bodies, camera, collision, effects, extending, input, light, materials);
    pages!(interface, layout, levels, loading, movement, saves, scene, screens, skeletons, sound, testing, text);
    pages!(phones, recipes, tutorial, views, window);

    #[doc = include_str!("../README.md")]
    mod readme {}
}
