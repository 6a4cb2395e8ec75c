//! A bear's rig, built in code. One from DragonBones or Spine is used in just the same way.

use multiplane::rig::*;
use multiplane::*;

const SHADE: Color = Color::hex(0xb8a8a8);

pub fn rig(art: &Atlas) -> GameResult<Rig> {
    let image = |name: &str| art.image(name).map(Attachment::image);
    let limb = image("limb")?.at((14.0, 0.0));
    let mut rig = RigBuilder::new()
        .bone(Bone::new("hips").at((0.0, 58.0)))
        .bone(Bone::new("chest").parent("hips").at((4.0, 40.0)))
        .bone(Bone::new("head").parent("chest").at((6.0, 44.0)))
        .bone(Bone::new("scarf0").parent("chest").at((-18.0, 30.0)).rotation(150.0))
        .bone(Bone::new("scarf1").parent("scarf0").at((22.0, 0.0)))
        .bone(Bone::new("scarf2").parent("scarf1").at((22.0, 0.0)));
    for (side, x) in [("far", 8.0), ("near", -6.0)] {
        let [arm, forearm, palm, thigh, shin, foot] =
            ["arm", "forearm", "palm", "thigh", "shin", "foot"].map(|part| format!("{side} {part}"));
        rig = rig
            .bone(Bone::new(&arm).parent("chest").at((x, 14.0)).rotation(95.0))
            .bone(Bone::new(&forearm).parent(&arm).at((26.0, 0.0)).rotation(-35.0))
            .bone(Bone::new(&palm).parent(&forearm).at((28.0, 0.0)))
            .bone(Bone::new(&thigh).parent("hips").at((x, 0.0)).rotation(70.0).length(27.0))
            .bone(Bone::new(&shin).parent(&thigh).at((27.0, 0.0)).rotation(40.0).length(27.0))
            .bone(Bone::new(&foot).at((x * 1.5, 12.0)))
            .constraint(Constraint::ik(&foot, [&*thigh, &*shin], &foot));
    }
    let (paw, foot) = (image("paw")?.at((5.0, 0.0)), image("foot")?.at((7.0, -2.0)));
    let slot = |bone: &str, shown: &Attachment| Slot::new(bone, bone).attachment("fur", shown.clone());
    let limbs =
        [("arm", &limb), ("forearm", &limb), ("palm", &paw), ("thigh", &limb), ("shin", &limb), ("foot", &foot)];
    let rig = limbs.iter().fold(rig, |rig, (part, shown)| rig.slot(slot(&format!("far {part}"), shown).color(SHADE)));
    let eye = |name| image(name).map(|eye| eye.at((14.0, 12.0)));
    let rig = rig
        .slot(Slot::new("scarf", "scarf0").attachment("scarf", scarf(art.image("scarf_red")?)))
        .slot(slot("hips", &body(art.image("body")?)))
        .slot(Slot::new("collar", "chest").attachment("collar", image("collar_red")?.at((1.0, 26.0))))
        .slot(slot("head", &image("head")?.at((10.0, 8.0))))
        .slot(Slot::new("eye", "head").attachment("open", eye("eye")?).attachment("shut", eye("eye_shut")?));
    let rig = limbs
        .iter()
        .cycle()
        .skip(3)
        .take(6)
        .fold(rig, |rig, (part, shown)| rig.slot(slot(&format!("near {part}"), shown)));
    let blue = [
        ("scarf", "scarf", scarf(art.image("scarf_blue")?)),
        ("collar", "collar", image("collar_blue")?.at((1.0, 26.0))),
    ];
    let blink = Keys::attachment("eye", [(0.0, Some("shut")), (0.12, Some("open")), (2.8, Some("open"))]);
    Ok(rig
        .skin("blue", blue)
        .animation("idle", idle())
        .animation("walk", walk())
        .animation("swipe", swipe())
        .animation("blink", [blink])
        .build()?)
}

/// An image as a strip of quads, between some shares of one axis.
fn strip(image: Image, along: Vec2, shares: &[f32]) -> Attachment {
    let size = image.size();
    let uvs = shares.iter().flat_map(|&share| [along * share, along * share + (1.0 - along)]);
    let triangles = (0..2 * shares.len() as u32 - 2).map(|first| [first, first + 1, first + 2]);
    Attachment::mesh(image, uvs.map(|uv| (uv * size, uv)), triangles)
}

fn body(image: Image) -> Attachment {
    let weights =
        [0.0, 0.1, 0.5, 0.9, 1.0].into_iter().flat_map(|chest| [[("hips", 1.0 - chest), ("chest", chest)]; 2]);
    strip(image, Vec2::Y, &[0.0, 0.25, 0.5, 0.75, 1.0]).at((-42.0, -22.0)).weights(weights)
}

fn scarf(image: Image) -> Attachment {
    let weights = [("scarf0", "scarf0"), ("scarf0", "scarf1"), ("scarf1", "scarf2"), ("scarf2", "scarf2")];
    strip(image, Vec2::X, &[0.0, 0.33, 0.67, 1.0])
        .at((0.0, -9.0))
        .weights(weights.into_iter().flat_map(|(a, b)| [[(a, 1.0), (b, 1.0)]; 2]))
}

/// One period of a sine wave, as keys. The phase is in periods.
fn wave(seconds: f32, phase: f32) -> impl Iterator<Item = (f32, f32)> {
    (0..=16).map(move |key| (key as f32 / 16.0 * seconds, ((key as f32 / 16.0 + phase) * std::f32::consts::TAU).sin()))
}

fn sway(bone: &str, seconds: f32, phase: f32, middle: f32, degrees: f32) -> Keys {
    Keys::rotation(bone, wave(seconds, phase).map(|(time, wave)| (time, middle + degrees * wave)))
}

fn idle() -> Vec<Keys> {
    let breath = Keys::position("chest", wave(2.0, 0.0).map(|(time, wave)| (time, (0.0, 2.0 * wave))));
    let scarf = [("scarf0", 0.0, -25.0), ("scarf1", -0.15, -15.0), ("scarf2", -0.3, -10.0)]
        .map(|(bone, lag, droop)| sway(bone, 2.0, lag, droop, 5.0));
    [breath, sway("near arm", 2.0, -0.1, 0.0, 4.0), sway("far arm", 2.0, -0.1, 0.0, 4.0)]
        .into_iter()
        .chain(scarf)
        .collect()
}

fn walk() -> Vec<Keys> {
    const STRIDE: f32 = 0.7;
    let bob = Keys::position("hips", wave(STRIDE, 0.0).map(|(time, wave)| (time, (0.0, 2.0 - 6.0 * wave * wave))));
    let mut keys = vec![
        bob,
        sway("chest", STRIDE, 0.0, 8.0, 3.0),
        Keys::events([0.25, 0.75].map(|at| (at * STRIDE, RigEvent::new("step")))),
    ];
    keys.extend(
        [("scarf0", 0.0), ("scarf1", -0.2), ("scarf2", -0.4)].map(|(bone, lag)| sway(bone, STRIDE, lag, 6.0, 16.0)),
    );
    for (side, phase) in [("near", 0.0), ("far", 0.5)] {
        let path = wave(STRIDE, phase)
            .zip(wave(STRIDE, phase + 0.25))
            .map(|((time, x), (_, y))| (time, (22.0 * x, 14.0 * y.max(0.0))));
        keys.extend([
            Keys::position(&format!("{side} foot"), path),
            sway(&format!("{side} arm"), STRIDE, phase, 0.0, 35.0),
        ]);
    }
    keys
}

/// It has keys for the upper body alone, so it can be laid over a walk.
fn swipe() -> [Keys; 4] {
    let turn = |bone, wound, spent| {
        Keys::rotation(bone, [(0.0, 0.0), (0.22, wound), (0.34, spent), (0.5, spent)]).ease(Curve::SineInOut)
    };
    let events = Keys::events([(0.22, RigEvent::new("strike")), (0.36, RigEvent::new("spent"))]);
    [turn("near arm", -215.0, -40.0), turn("near forearm", -20.0, 25.0), turn("chest", -14.0, 20.0), events]
}
