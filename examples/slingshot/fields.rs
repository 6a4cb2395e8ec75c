//! What there is to knock down.

use multiplane::*;

use super::{HONEY, INK};

pub const GROUND: Group = Group::new(0);
pub const STONE: Group = Group::new(1);
pub const POT: Group = Group::new(2);
pub const ROPE: Group = Group::new(3);
const TIMBER: Group = Group::new(4);

pub const WOOD: Color = Color::hex(0xc98f4e);
/// The height of the meadow.
const LEVEL: f32 = 60.0;

pub const FIELDS: [fn(&mut Scene); 3] = [towers, gallows, bridge];

pub struct Pot;
impl Part for Pot {}

/// A link of a rope, with the joint that keeps the whole rope from stretching.
pub struct Strand(pub NodeId);
impl Part for Strand {}

pub fn meadow(cx: &mut Context) -> GameResult {
    let sky = Gradient::linear((0.0, -270.0), (0.0, 270.0), [Color::hex(0xe4f5f0), Color::hex(0x6ec3e8)]);
    cx.scene.add(Shape::rect((1000.0, 580.0)).with(sky).at((480.0, 270.0)));
    for (x, y) in [(300.0, 440.0), (620.0, 470.0), (860.0, 400.0)] {
        cx.scene.add(
            cx.assets.sprite("cloud.png")?.at((x, y)).running(MoveBy::new(9.0, (30.0, 0.0)).ping_pong().forever()),
        );
    }
    for (x, radius, color) in [(260.0, 420.0, 0xa9d8b4), (780.0, 480.0, 0x93cda4)] {
        cx.scene.add(Shape::ellipse((2.0 * radius, 0.7 * radius)).color(Color::hex(color)).at((x, 30.0)));
    }
    let hillock = [(420.0, LEVEL), (370.0, 88.0), (330.0, 92.0), (270.0, LEVEL)];
    let outline = [(-300.0, LEVEL), (-300.0, -40.0), (1260.0, -40.0), (1260.0, LEVEL)].into_iter().chain(hillock);
    let turf = Shape::polygon(outline.clone()).fill(Color::hex(0x5fa84a)).stroke(3.0, INK).z(1);
    let solid = turf.with(Collider::polygon().group(GROUND)).with(Polygon::new(outline)?).with(Body::fixed());
    cx.scene.add(solid.with(Surface::new().friction(1.0)));
    Ok(())
}

fn beam(size: impl Into<Vec2>) -> NodeBuilder {
    let size = size.into();
    let look = Shape::rounded_rect(size - 2.0, 2.0).fill(WOOD).stroke(2.0, INK);
    look.with(Collider::rect(size).group(TIMBER).hits(Group::ALL))
        .with(Body::dynamic().mass(size.element_product() / 900.0))
}

fn post(size: impl Into<Vec2>) -> NodeBuilder {
    beam(size).with(Body::fixed()).color(Color::hex(0x9a8a86))
}

fn pin() -> Shape {
    Shape::circle(3.0).fill(INK)
}

/// Stands a pot on a point.
fn pot(scene: &mut Scene, foot: Vec2) {
    let jar = Shape::rounded_rect((24.0, 26.0), 7.0).fill(HONEY).stroke(2.0, INK).at((0.0, -2.0));
    let lid = Shape::rounded_rect((22.0, 6.0), 2.0).fill(Color::hex(0xe8504a)).stroke(2.0, INK).at((0.0, 12.0));
    let gleam = Shape::line([(-7.0, -7.0), (-7.0, 2.0)], 2.5).opacity(0.7);
    let solid = Collider::rect((26.0, 32.0)).group(POT).hits(Group::ALL);
    scene.add(Pot.with(solid).with(Body::dynamic().mass(0.5)).children([jar, lid, gleam]).at(foot + vec2(0.0, 16.0)));
}

/// Builds floors of two uprights and a lintel, and returns the middle of the top.
fn tower(scene: &mut Scene, mut foot: Vec2, floors: u32) -> Vec2 {
    for _ in 0..floors {
        for side in [-32.0, 32.0] {
            scene.add(beam((12.0, 64.0)).at(foot + vec2(side, 32.0)));
        }
        scene.add(beam((88.0, 12.0)).at(foot + vec2(0.0, 70.0)));
        foot.y += 76.0;
    }
    foot
}

/// Hangs a boulder from a point of a beam.
fn boulder_on_rope(scene: &mut Scene, beam: NodeId, top: Vec2, links: u32) {
    const LINK: f32 = 14.0;
    let look = Shape::circle(25.0).fill(Color::hex(0x6d727e)).stroke(2.0, INK).z(1);
    let solid = look.with(Collider::circle(26.0).group(TIMBER).hits(Group::ALL)).with(Body::dynamic().mass(8.0));
    let boulder = scene.add(solid.at(top - vec2(0.0, LINK * links as f32 + 24.0)));
    // Light links alone would stretch under so much weight.
    let rope = scene.add(Joint::rope(beam, boulder).at(top));
    let mut above = beam;
    for number in 0..links {
        let ends = [Vec2::ZERO, vec2(0.0, -LINK)];
        let link = Shape::line(ends, 4.0)
            .color(Color::hex(0x7a5a34))
            .with(Collider::capsule(ends[0], ends[1], 3.0).group(ROPE));
        let link = scene.add(
            link.with(Body::dynamic().mass(0.1).damping(1.0)).with(Strand(rope)).at(top + ends[1] * number as f32),
        );
        scene.add_child(link, Joint::hinge(above, link));
        above = link;
    }
    scene.add_child(boulder, Joint::hinge(above, boulder).at((0.0, 24.0)));
}

fn towers(scene: &mut Scene) {
    for (x, floors) in [(620.0, 2), (800.0, 3)] {
        let top = tower(scene, vec2(x, LEVEL), floors);
        pot(scene, top);
    }
    pot(scene, vec2(800.0, LEVEL + 76.0));
}

/// A boulder hangs over a tower, behind a seesaw.
fn gallows(scene: &mut Scene) {
    scene.add(post((16.0, 400.0)).at((900.0, LEVEL + 200.0)));
    let arm = scene.add(post((170.0, 14.0)).at((830.0, 460.0)));
    boulder_on_rope(scene, arm, vec2(770.0, 453.0), 7);
    let top = tower(scene, vec2(770.0, LEVEL), 2);

    let trestle = scene.add(post((14.0, 90.0)).at((560.0, LEVEL + 45.0)));
    let seesaw = scene.add(beam((170.0, 12.0)).at((560.0, LEVEL + 90.0)));
    // A motor with no speed is a brake, which keeps it level until it is struck.
    scene.add_child(seesaw, pin().with(Joint::hinge(trestle, seesaw).limits(-30.0, 30.0).motor(0.0, 9000.0)));
    for foot in [top, top - vec2(0.0, 76.0), vec2(495.0, LEVEL + 96.0), vec2(625.0, LEVEL + 96.0)] {
        pot(scene, foot);
    }
}

/// A windmill guards a bridge whose hinges break, and a shelf that is welded on.
fn bridge(scene: &mut Scene) {
    let mast = scene.add(post((12.0, 150.0)).at((470.0, LEVEL + 75.0)));
    let sails = scene.add(beam((130.0, 12.0)).at((470.0, 205.0)));
    scene.add_child(sails, pin().with(Joint::hinge(mast, sails).motor(70.0, 2e5)));

    let [near, far] = [600.0, 824.0].map(|x| scene.add(post((16.0, 130.0)).at((x, LEVEL + 65.0))));
    let mut before = near;
    for number in 0..7 {
        let plank = scene.add(
            beam((32.0, 10.0)).with(Body::dynamic().mass(0.6).damping(1.0)).at((616.0 + 32.0 * number as f32, 185.0)),
        );
        scene.add_child(plank, pin().with(Joint::hinge(before, plank).breaks_at(1.5e5)).at((-16.0, 0.0)));
        before = plank;
    }
    scene.add_child(before, pin().with(Joint::hinge(before, far)).at((16.0, 0.0)));

    let pole = scene.add(post((14.0, 260.0)).at((915.0, LEVEL + 130.0)));
    let shelf = scene.add(beam((70.0, 10.0)).at((880.0, 290.0)));
    scene.add_child(shelf, pin().with(Joint::weld(pole, shelf).breaks_at(2e4)).at((30.0, 0.0)));
    for foot in [vec2(680.0, 190.0), vec2(744.0, 190.0), vec2(872.0, 295.0)] {
        pot(scene, foot);
    }
}
