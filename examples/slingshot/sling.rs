//! Aiming, and letting go.

use multiplane::*;

use super::INK;
use super::fields::{STONE, WOOD};

/// Where the stone waits.
pub const REST: Vec2 = vec2(140.0, 170.0);
/// The stone's speed for each point that it is pulled back.
pub const POWER: f32 = 11.0;
const LONGEST_PULL: f32 = 95.0;
const PRONGS: [Vec2; 2] = [vec2(122.0, 176.0), vec2(158.0, 176.0)];

pub struct Sling {
    pull: Vec2,
    is_held: bool,
    pouch: NodeId,
    band: NodeId,
    dots: Vec<NodeId>,
}

fn stone() -> Shape {
    Shape::circle(11.0).fill(Color::hex(0x8d929c)).stroke(2.0, INK)
}

impl Sling {
    pub fn new(scene: &mut Scene) -> Self {
        for (width, color) in [(13.0, INK), (9.0, WOOD)] {
            for prong in PRONGS {
                scene.add(
                    Shape::line([vec2(140.0, 62.0), vec2(140.0, 126.0), vec2(prong.x, 150.0), prong], width)
                        .color(color),
                );
            }
        }
        let band = scene.add(Rope::new([PRONGS[0], REST, PRONGS[1]], 4.0).color(Color::hex(0x7a2e2a)));
        let dots = (0..14).map(|dot| scene.add(Shape::circle(3.0).opacity(0.9 - 0.06 * dot as f32))).collect();
        Self { pull: Vec2::ZERO, is_held: false, pouch: scene.add(stone().at(REST)), band, dots }
    }

    /// Returns whether a stone was thrown.
    pub fn update(&mut self, cx: &mut Context, is_loaded: bool, dt: f32) -> bool {
        let pointer = cx.input.pointer().unwrap_or(REST);
        self.is_held |= cx.input.pressed(Pointer::Primary) && pointer.distance(REST) < 1.5 * LONGEST_PULL;
        self.pull = if self.is_held { pointer - REST } else { self.pull - cx.input.direction() * 60.0 * dt };
        self.pull = if is_loaded { self.pull.clamp_length_max(LONGEST_PULL) } else { Vec2::ZERO };
        let (velocity, is_drawn) = (-self.pull * POWER, self.pull.length() > 10.0);
        let lets_go = (self.is_held && !cx.input.held(Pointer::Primary)) || cx.input.pressed(Key::Space);

        let scene = &mut cx.scene;
        if lets_go {
            (self.pull, self.is_held) = (Vec2::ZERO, false);
        }
        if lets_go && is_drawn {
            let body = Body::dynamic().mass(3.0).velocity(velocity).spin_damping(2.0).bullet(true);
            let collider = Collider::circle(12.0).group(STONE).hits(Group::ALL);
            let node = stone().with(body).with(collider).with(Surface::new().bounce(0.25));
            scene.add(node.child(Trail::new(0.3, 12.0).opacity(0.4).z(-1)).at(REST));
        }
        (scene[self.pouch].position, scene[self.pouch].visible) = (REST + self.pull, is_loaded);
        scene.change(self.band, |band: &mut Rope| band.points[1] = REST + self.pull);
        for (&dot, seconds) in self.dots.iter().zip((1..).map(|step| step as f32 * 0.04)) {
            let place = REST + (velocity + scene.physics.gravity * seconds / 2.0) * seconds;
            (scene[dot].position, scene[dot].visible) = (place, is_drawn && !lets_go);
        }
        lets_go && is_drawn
    }
}
