//! Skeletons, from rigs that are built in code and from files.

mod files;
mod playing;
mod poses;
mod riding;

use multiplane::rig::*;
use multiplane::*;

use crate::support::*;

fn block(width: u32, height: u32) -> Image {
    Image::from_rgba(width, height, vec![255; 4 * (width * height) as usize]).unwrap()
}

/// An arm of 100 points along x, from the origin, with a hand of 50.
fn arm() -> RigBuilder {
    RigBuilder::new()
        .bone(Bone::new("arm").length(100.0))
        .bone(Bone::new("hand").parent("arm").at((100.0, 0.0)).length(50.0))
        .slot(Slot::new("arm", "arm").attachment("sleeve", Attachment::image(block(100, 10)).anchor((0.0, 0.5))))
}

/// `swing` turns the arm anticlockwise by 90° a second for 2 s, and has events at 0, 0.5 and 2 s. `low` holds it at 60°
/// clockwise for 1 s. `bend` holds the hand at 90° anticlockwise.
fn rig() -> Rig {
    let events = [0.0, 0.5, 2.0].map(|time| (time, RigEvent::new(&time.to_string())));
    arm()
        .animation("swing", [Keys::rotation("arm", [(0.0, 0.0), (2.0, -180.0)]), Keys::events(events)])
        .animation("low", [Keys::rotation("arm", [(0.0, 60.0), (1.0, 60.0)])])
        .animation("bend", [Keys::rotation("hand", [(0.0, -90.0)])])
        .build()
        .unwrap()
}

fn showing(rig: &Rig) -> (Headless, NodeId) {
    let mut game = game();
    let node = game.scene().add(Skeleton::new(rig));
    (game, node)
}

fn skeleton(game: &mut Headless, node: NodeId) -> &Skeleton {
    game.scene().part(node).unwrap()
}

/// Degrees anticlockwise, in the rig's space.
fn angle(game: &mut Headless, node: NodeId, bone: &str) -> f32 {
    skeleton(game, node).bone_transform(bone).unwrap().x_axis.to_angle().to_degrees()
}

#[track_caller]
fn assert_angle(game: &mut Headless, node: NodeId, bone: &str, expected: f32) {
    let got = angle(game, node, bone);
    assert!(((got - expected + 180.0).rem_euclid(360.0) - 180.0).abs() < 0.02, "{bone} is at {got}°, not {expected}°");
}
