//! A cave with normal maps and soft shadows. The bee carries its lantern to the pointer, or wanders.

use multiplane::*;

const WALL: Group = Group::new(0);

fn main() -> GameResult {
    App::new("Lights").size((720.0, 440.0)).flags().run(Cave::new)
}

pub struct Cave {
    bee: NodeId,
}

fn torch(color: Color, beat: f32) -> NodeBuilder {
    let flicker = FadeTo::new(beat, 0.8).then(FadeTo::new(0.6 * beat, 1.0)).forever();
    let light = Light::point(270.0).intensity(1.05).height(50.0).shadows(WALL).softness(6.0).color(color);
    let sparks = Emitter::stream(60.0).life(0.3..0.7).speed(4.0..26.0).start_size(18.0).end_size(2.0);
    let flame = sparks.start_color(color).end_color(color.with_alpha(0.0)).blend(Blend::Additive);
    Shape::circle(9.0).fill(Color::hex(0x302828)).child(light.running(flicker)).child(flame)
}

impl Cave {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        // Each image now comes with its normal map, if it has one: `floor_n.png` for `floor.png`.
        cx.assets.set_normal_map_suffix("_n");
        let (root, scene) = (cx.scene.root(), &mut cx.scene);
        scene.insert_part(root, Lighting::ambient(Color::hex(0x181c34)));
        scene.insert_part(root, Effects::new([Effect::bloom(0.75, 10.0).amount(0.8)]));
        scene.add(cx.assets.sprite("cave/floor.png")?.with(Plane::ratio(1.0, 1.0).repeat_x().repeat_y()));

        // The colliders that stop things are the ones that cast shadows.
        for angle in (0..6).map(|sixth| sixth as f32 * std::f32::consts::FRAC_PI_3) {
            let place = vec2(360.0, 220.0) + Vec2::from_angle(angle) * vec2(150.0, 140.0);
            scene.add(cx.assets.sprite("cave/pillar.png")?.at(place).with(Collider::circle(21.0).group(WALL)));
        }
        for (place, angle) in
            [((110.0, 300.0), 12.0), ((150.0, 90.0), -25.0), ((610.0, 135.0), 40.0), ((560.0, 350.0), 0.0)]
        {
            let slab = cx.assets.sprite("cave/slab.png")?.at(place).rotation(angle);
            scene.add(slab.with(Collider::rect((53.0, 53.0)).group(WALL)));
        }
        scene.add(torch(Color::hex(0xff7030), 0.13).at((55.0, 170.0)));
        scene.add(torch(Color::hex(0x3090ff), 0.17).at((660.0, 270.0)));

        let art = cx.assets.atlas("boss.json")?;
        let wings = art.sprite("bee_wings")?.z(-1).running(ScaleBy::xy(0.04, (0.6, 1.0)).ping_pong().forever());
        let lantern = Light::point(330.0).intensity(0.85).height(70.0).shadows(WALL).softness(5.0);
        let bee = Node::new().at((360.0, 150.0)).children([
            lantern.color(Color::hex(0xffe0a0)),
            Trail::new(0.7, 12.0).blend(Blend::Additive).color(Color::hex(0xffa020)),
            art.sprite("bee")?.rotation(90.0).scale(0.8).with(Unlit).child(wings),
        ]);
        let bee = scene.add(bee);
        let tour = [(430.0, 200.0), (380.0, 270.0), (300.0, 240.0), (290.0, 180.0), (360.0, 150.0)];
        scene.run(bee, CatmullRomTo::new(4.0, tour).forever());
        Ok(Self { bee })
    }
}

impl Screen for Cave {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        if let Some(pointer) = cx.input.pointer() {
            cx.scene.stop_all(self.bee);
            let bee = &mut cx.scene[self.bee];
            bee.look_at(pointer);
            bee.position = pointer.lerp(bee.position, (-6.0 * dt).exp());
        }
        Ok(())
    }
}
