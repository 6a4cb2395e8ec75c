//! parry2d's and broccoli's side of the collide workload in WORKLOADS.md.

use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use peers_common::*;

/// Keeps rounding in the boxes from hiding a pair that only just overlaps.
const PAD: f32 = 0.01;

fn aabb(c: &Circle) -> Aabb {
    let r = c.r + PAD;
    Aabb::new(Vector::new(c.x - r, c.y - r), Vector::new(c.x + r, c.y + r))
}

fn parry(args: &Args, engine: &str, rebuild: bool) {
    let (mut bvh, mut scratch) = (Bvh::new(), BvhWorkspace::default());
    collide(args, engine, "collide", |circles, _, pairs| {
        if rebuild || bvh.is_empty() {
            bvh = Bvh::from_iter(BvhBuildStrategy::Binned, circles.iter().map(aabb).enumerate());
        } else {
            for (i, c) in circles.iter().enumerate() {
                let _ = bvh.insert_or_update_partially(aabb(c), i as u32, 0.0);
            }
            bvh.optimize_incremental(&mut scratch);
            bvh.refit(&mut scratch);
        }
        bvh.traverse_bvtt_single_tree::<false>(&mut scratch, &mut |a, b| {
            if circles[a as usize].overlaps(&circles[b as usize]) {
                pairs.push((a, b));
            }
        });
    });
}

fn broccoli(args: &Args) {
    let mut boxes = Vec::new();
    collide(args, "broccoli", "collide", |circles, _, pairs| {
        boxes.clear();
        boxes.extend(circles.iter().enumerate().map(|(i, c)| {
            let r = c.r + PAD;
            (broccoli::rect(c.x - r, c.x + r, c.y - r, c.y + r), i as u32)
        }));
        broccoli::Tree::new(&mut boxes).find_colliding_pairs(|a, b| {
            if circles[a.1 as usize].overlaps(&circles[b.1 as usize]) {
                pairs.push((a.1, b.1));
            }
        });
    });
}

fn main() {
    let args = Args::parse(&["collide"]);
    parry(&args, "parry2d-refit", false);
    parry(&args, "parry2d-rebuild", true);
    broccoli(&args);
}
