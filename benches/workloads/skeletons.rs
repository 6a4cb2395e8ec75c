//! A crowd of characters of 60 bones. Timed: the whole frame, with its draw list.

use multiplane::rig::*;
use multiplane::*;
use peers_common::{Args, DT, SCREEN, Samples, sprite_scene, texture};

use crate::ENGINE;

const LIMBS: usize = 8;
const JOINTS: usize = 7;
const LENGTH: f32 = 6.0;

fn joint(limb: usize, joint: usize) -> String {
    format!("{limb}.{joint}")
}

/// Three vertices across, each moved by the two nearest bones.
fn limb_mesh(image: &Image, limb: usize) -> Attachment {
    let places = (0..=JOINTS).flat_map(|along| (0..3).map(move |across| (along, across as f32)));
    let vertices = places.clone().map(|(along, across)| {
        (vec2(along as f32 * LENGTH, across * 3.0 - 3.0), vec2(along as f32 / JOINTS as f32, across / 2.0))
    });
    let corners = (0..JOINTS as u32).flat_map(|along| [3 * along, 3 * along + 1]);
    let triangles = corners.flat_map(|at| [[at, at + 1, at + 3], [at + 1, at + 4, at + 3]]);
    let names = Vec::from_iter((0..JOINTS).map(|along| joint(limb, along)));
    let weights =
        places.map(|(along, _)| [(&*names[along.saturating_sub(1)], 1.0), (&*names[along.min(JOINTS - 1)], 1.0)]);
    Attachment::mesh(image.clone(), vertices, triangles).weights(weights)
}

/// 60 bones that all have eased keys, 8 weighted meshes of 28 triangles each, 12 images and 2 IK constraints.
fn octopus() -> GameResult<Rig> {
    let images = (0..LIMBS).map(|number| Image::from_rgba(16, 16, texture(number))).collect::<Result<Vec<_>, _>>()?;
    let sway = |bone: &str, degrees: f32| {
        let keys = [(0.0, 0.0), (0.25, degrees), (0.5, 0.0), (0.75, -degrees), (1.0, 0.0)];
        Keys::rotation(bone, keys).ease(Curve::SineInOut)
    };
    let mut rig = RigBuilder::new().bone(Bone::new("body")).bone(Bone::new("head").parent("body").at((0.0, 8.0)));
    let mut keys = vec![sway("body", 5.0), sway("head", 10.0)];
    for (limb, image) in images.iter().enumerate() {
        for along in 0..JOINTS {
            let bone = Bone::new(&joint(limb, along)).length(LENGTH);
            rig = rig.bone(match along {
                0 => bone.parent("body").rotation(limb as f32 * 45.0),
                _ => bone.parent(&joint(limb, along - 1)).at((LENGTH, 0.0)).rotation(5.0),
            });
            keys.push(sway(&joint(limb, along), 4.0 + (limb + along) as f32));
        }
        let (first, last) = (joint(limb, 0), joint(limb, JOINTS - 1));
        rig = rig
            .slot(Slot::new(&first, &first).attachment("skin", limb_mesh(image, limb)))
            .slot(Slot::new(&last, &last).attachment("tip", Attachment::image(image.clone()).scale((0.4, 0.4))));
    }
    for (part, image) in ["mantle", "eyes", "beak", "hat"].into_iter().zip(&images) {
        rig = rig.slot(Slot::new(part, "head").attachment(part, Attachment::image(image.clone())));
    }
    for (target, limb, x) in [("right", 0, 36.0), ("left", 4, -36.0)] {
        let chain = [joint(limb, JOINTS - 2), joint(limb, JOINTS - 1)];
        rig = rig.bone(Bone::new(target).at((x, 0.0))).constraint(Constraint::ik(
            target,
            [&*chain[0], &*chain[1]],
            target,
        ));
        keys.push(Keys::position(target, [(0.0, (0.0, 0.0)), (0.5, (0.0, 9.0)), (1.0, (0.0, 0.0))]));
    }
    Ok(rig.animation("swim", keys).build()?)
}

/// The checksum is how many quads and triangles the last frame has.
pub fn all(args: &Args, _: &str) -> GameResult {
    let rig = octopus()?;
    for (name, camera, most) in [("skeletons", Vec2::ZERO, 3_000), ("skeletons-out-of-view", vec2(1e4, 0.0), 10_000)] {
        for count in [100, 1_000, most] {
            let mut game = App::new(name).size(SCREEN).headless(|_| Ok(()))?;
            let scene = &mut game.context().scene;
            scene.camera.position = camera;
            for (number, mover) in sprite_scene(count).into_iter().enumerate() {
                let swim = rig.animation("swim")?.forever().speed(0.5 + number as f32 / count as f32);
                scene.add(Skeleton::new(&rig).at((mover.start.x, mover.start.y)).running(swim));
            }
            let (mut whole, mut drawing) = (Samples::new(args.warmup), Samples::new(args.warmup));
            for _ in args.all_frames() {
                whole.time(|| {
                    game.step(DT).unwrap();
                    drawing.time(|| _ = game.draw_stats().unwrap());
                });
            }
            let stats = game.draw_stats()?;
            let extra = format!(r#","drawing_ms":{:.4},"draw_calls":{}"#, drawing.stats().1, stats.draw_calls);
            whole.report(ENGINE, name, count, stats.quads as f64, &extra);
        }
    }
    Ok(())
}
