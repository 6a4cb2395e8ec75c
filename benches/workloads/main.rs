//! The workloads of `benches/peers/WORKLOADS.md`, one JSON line each.
//!
//! Without `--n`, the transform and batch workloads run at every size from 1,000 to 1,000,000 nodes.

mod actions;
mod batch;
mod bodies;
mod collide;
mod drawing;
mod frames;
mod games;
mod interface;
mod loading;
mod movement;
mod skeletons;
mod transforms;

use multiplane::prelude::*;
use peers_common::{Args, Pose};

const ENGINE: &str = "multiplane";

type Workload = fn(&Args, &str) -> GameResult;

/// Each workload, with the sizes that it runs at when none is given.
const WORKLOADS: [(&str, Workload, &[usize]); 40] = {
    const EVERY: &[usize] = &[1_000, 10_000, 100_000, 1_000_000];
    const USUAL: &[usize] = &[100_000];
    [
        ("horde", games::horde, USUAL),
        ("large-world", games::horde, USUAL),
        ("labels", games::labels, USUAL),
        ("circles", games::circles, USUAL),
        ("transform-all", transforms::grouped, EVERY),
        ("transform-sparse", transforms::grouped, EVERY),
        ("transform-idle", transforms::grouped, EVERY),
        ("transform-deep", transforms::deep, EVERY),
        ("actions", actions::run, USUAL),
        ("actions-simple", actions::run, USUAL),
        ("batch-1tex", batch::run, EVERY),
        ("batch-8tex", batch::run, EVERY),
        ("batch-static", batch::run, EVERY),
        ("batch-static-camera", batch::run, EVERY),
        ("batch-1tex-frame", batch::run, USUAL),
        ("batch-8tex-frame", batch::run, USUAL),
        ("batch-static-frame", batch::run, USUAL),
        ("collide", collide::run, &[10_000, 100_000]),
        ("collide-swept", collide::run, USUAL),
        ("collide-scenes", collide::scenes, USUAL),
        ("frames", frames::run, USUAL),
        ("tiles", frames::tiles, USUAL),
        ("churn", batch::churn, USUAL),
        ("churn-render", batch::churn, USUAL),
        ("draw-beside-plain", drawing::beside_plain, USUAL),
        ("draw-lights", drawing::lights, USUAL),
        ("draw-blur", drawing::blurs, USUAL),
        ("draw-stamps", drawing::stamps, USUAL),
        ("material-load", drawing::material_load, USUAL),
        ("bodies-pile", bodies::pile, USUAL),
        ("bodies-asleep", bodies::asleep, USUAL),
        ("bodies-bullets", bodies::bullets, USUAL),
        ("bodies-tile-edit", bodies::tile_edit, USUAL),
        ("movers", movement::movers, USUAL),
        ("chasers", movement::chasers, USUAL),
        ("paths", movement::paths, USUAL),
        ("interface", interface::all, USUAL),
        ("skeletons", skeletons::all, USUAL),
        ("load-images", loading::images, USUAL),
        ("load-music", loading::music, USUAL),
    ]
};

fn main() -> GameResult {
    let mut args = Args::parse(&WORKLOADS.map(|(name, ..)| name));
    let given = std::env::args().any(|word| word == "--n").then_some([args.n]);
    for (name, run, sizes) in WORKLOADS {
        for &n in given.as_ref().map_or(sizes, |given| given) {
            args.n = n;
            if args.wants(name) {
                run(&args, name)?;
            }
        }
    }
    Ok(())
}

/// The workloads' angles are radians anticlockwise.
#[inline]
fn set_pose(node: &mut Node, pose: Pose) {
    node.position = vec2(pose.x, pose.y);
    node.rotation = -pose.rot.to_degrees();
}

fn posed(node: impl Build, pose: Pose) -> NodeBuilder {
    node.at((pose.x, pose.y)).rotation(-pose.rot.to_degrees())
}

fn checksum(scene: &Scene, nodes: &[NodeId]) -> f64 {
    let worlds = nodes.iter().map(|&node| scene.world_transform(node));
    worlds.map(|w| peers_common::term(w.translation.x, w.translation.y, w.x_axis.x, w.x_axis.y)).sum()
}
