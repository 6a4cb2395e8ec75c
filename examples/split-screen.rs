//! Two views of one world, and a map that shows a layer of its own. A and D steer one bee, and the arrows the other.

use multiplane::*;

const MAP: Layers = Layers::new(1);
const CREAM: Color = Color::hex(0xfff3d6);
const INK: Color = Color::hex(0x2b1b24);

fn main() -> GameResult {
    App::new("Split screen").size((720.0, 440.0)).flags().run(fly)
}

/// The keys that turn it left and right.
struct Pilot([Key; 2]);
impl Part for Pilot {}

fn marker(radius: f32, color: Color) -> NodeBuilder {
    Shape::circle(radius).fill(color).with(MAP)
}

pub fn fly(cx: &mut Context) -> GameResult<Flight> {
    let (art, boss) = (cx.assets.atlas("raid.json")?, cx.assets.atlas("boss.json")?);
    let (hud, scene) = (cx.scene.hud(), &mut cx.scene);
    // Only the views show the world.
    scene.camera.layers = Layers::NONE;
    scene.add(art.sprite("field")?.z(-2).with(Plane::ratio(1.0, 1.0).repeat_x().repeat_y()));
    let wood = Rect::centered(Vec2::ZERO, (1400.0, 1400.0));
    for _ in 0..45 {
        scene.add(art.sprite("flower")?.z(-1).at(cx.random.point(wood)).child(marker(14.0, CREAM)));
        // Each view works out for itself how far the treetops lean.
        let tree = art.sprite("crown")?.z(1).scale(cx.random.range(0.8..1.3)).with(Plane::ratio(1.2, 1.2));
        scene.add(tree.at(cx.random.point(wood)).child(marker(42.0, Color::hex(0x2f7a4d))));
    }

    let players =
        [(Color::hex(0xffc933), [Key::A, Key::D], -1.0), (Color::hex(0xff70b0), [Key::Left, Key::Right], 1.0)];
    for (color, keys, side) in players {
        let wings = boss.sprite("bee_wings")?.z(-1).running(ScaleBy::xy(0.04, (0.6, 1.0)).ping_pong().forever());
        let trail = Trail::new(1.6, 14.0).color(color);
        let body = boss.sprite("bee")?.rotation(90.0).child(wings);
        let bee = Pilot(keys).at((70.0 * side, -60.0 * side)).rotation(-90.0 * side);
        let bee = scene.add(bee.children([trail, body, marker(48.0, color).z(2)]));

        let place = vec2(360.0 + 178.0 * side, 220.0);
        let mut view = View::new((344.0, 420.0)).follow(bee);
        view.camera.smoothing = 0.15;
        scene.add_child(hud, view.at(place));
        scene.add_child(hud, Shape::rounded_rect((346.0, 422.0), 6.0).fill(Color::CLEAR).stroke(4.0, color).at(place));
        for (key, arrow, x) in [(keys[0], "◀", -45.0), (keys[1], "▶", 45.0)] {
            scene.add_child(hud, TouchControl::button(key, 32.0).label(arrow).at((place.x + 40.0 * side + x, 56.0)));
        }
    }

    scene.background = INK;
    let mut map = View::new((140.0, 140.0)).zoom(0.11).layers(MAP).background(Color::hex(0x1c4038));
    map.camera.position = Vec2::ZERO;
    let rim = Shape::circle(72.0).fill(CREAM).stroke(4.0, INK).at((360.0, 92.0));
    scene.add_child(hud, rim.child(Shape::circle(66.0).with(Mask::new()).child(map)));
    Ok(Flight)
}

pub struct Flight;

impl Screen for Flight {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        for (_, bee, Pilot(keys)) in cx.scene.each_mut::<Pilot>() {
            let [left, right] = keys.map(|key| f32::from(cx.input.held(key)));
            // Left alone, it weaves round the wood.
            let drift = 30.0 + 90.0 * (bee.position.element_sum() / 45.0).sin();
            bee.rotation += if left == right { drift } else { 200.0 * (right - left) } * dt;
            bee.position += bee.forward() * 130.0 * dt;
        }
        Ok(())
    }
}
