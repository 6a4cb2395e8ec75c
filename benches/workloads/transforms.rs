use multiplane::internals::update_transforms;
use multiplane::prelude::*;
use peers_common::{Args, GROUP, SCREEN, Samples, deep_scene, group_scene, time_at};

use crate::{ENGINE, checksum, posed, set_pose};

pub fn grouped(args: &Args, name: &str) -> GameResult {
    let (groups, movers) = group_scene(args.n);
    let mut scene = Scene::new(SCREEN);
    let groups: Vec<_> = groups.into_iter().map(|pose| scene.add(posed(Node::new(), pose))).collect();
    let children =
        movers.iter().enumerate().map(|(i, mover)| scene.add_child(groups[i / GROUP], posed(Node::new(), mover.start)));
    let nodes: Vec<_> = children.collect();
    update_transforms(&mut scene);
    let mut samples = Samples::new(args.warmup);
    for frame in args.all_frames() {
        let time = time_at(frame);
        samples.time(|| {
            match name {
                "transform-all" => {
                    nodes.iter().zip(&movers).for_each(|(&node, mover)| set_pose(&mut scene[node], mover.at(time)))
                }
                "transform-sparse" => {
                    (frame % 100..args.n).step_by(100).for_each(|i| set_pose(&mut scene[nodes[i]], movers[i].at(time)))
                }
                _ => {}
            }
            update_transforms(&mut scene);
        });
    }
    samples.report(ENGINE, name, args.n, checksum(&scene, &nodes), "");
    Ok(())
}

pub fn deep(args: &Args, name: &str) -> GameResult {
    let (mut scene, mut nodes) = (Scene::new(SCREEN), Vec::new());
    for (i, pose) in deep_scene(args.n).into_iter().enumerate() {
        let parent = if i == 0 { scene.root() } else { nodes[(i - 1) / 4] };
        nodes.push(scene.add_child(parent, posed(Node::new(), pose)));
    }
    let mut samples = Samples::new(args.warmup);
    for frame in args.all_frames() {
        samples.time(|| {
            scene[nodes[0]].rotation = -time_at(frame).to_degrees();
            update_transforms(&mut scene);
        });
    }
    samples.report(ENGINE, name, args.n, checksum(&scene, &nodes), "");
    Ok(())
}
