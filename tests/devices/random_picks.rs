//! Picks against pixels, in scenes that are built and changed at random.
//!
//! Each node shows one opaque colour that no other has, so a pixel says which node is on top there.

use std::collections::HashMap;

use multiplane::glam::Affine2;
use multiplane::rig::{Attachment, Bone, Keys, RigBuilder, Slot};
use multiplane::*;

use crate::pictures::{BLACK, at, image};
use crate::seeded::{seeds, toggle};

crate::cases![what_is_picked_in_a_random_scene_is_what_is_drawn];

const SIZE: Vec2 = vec2(200.0, 150.0);
const UNCHANGING: &str = "fn fragment(in: Fragment) -> vec4f { return in.color; }";

struct Patchwork {
    random: Random,
    material: Material,
    /// Some have been removed.
    nodes: Vec<NodeId>,
    owners: HashMap<[u8; 4], NodeId>,
}

impl Patchwork {
    fn new(cx: &mut Context, seed: u64) -> GameResult<Self> {
        let material = Material::from_wgsl("unchanging", UNCHANGING)?;
        let mut game = Self { random: Random::new(seed), material, nodes: Vec::new(), owners: HashMap::new() };
        cx.scene.background = Color::BLACK;
        let land = cx.scene.add(Parallax::new().velocity(game.random.direction() * 90.0));
        let plane = cx.scene.add_child(land, Plane::ratio(0.5, 1.0).period_x(130.0));
        let crowd = cx.scene.add(YSort::new());
        // The crowd is too large to be drawn as one cluster.
        for (parent, count) in [(plane, 3), (crowd, 140), (cx.scene.root(), 12), (cx.scene.hud(), 4)] {
            for _ in 0..count {
                let reach = if parent == crowd { 3.0 } else { 1.0 };
                let node = game.add(&mut cx.scene, parent)?;
                cx.scene[node].position = game.random.point(Rect::centered(SIZE / 2.0, SIZE * reach));
            }
        }
        for _ in 0..60 {
            game.change_something(&mut cx.scene)?;
        }
        Ok(game)
    }

    fn add(&mut self, scene: &mut Scene, parent: NodeId) -> GameResult<NodeId> {
        let number = self.nodes.len() + 1;
        let color = [number % 8 * 32, number / 8 % 8 * 32, number / 64 * 32, 255].map(|channel| channel as u8);
        let node = self.visual(color)?.at(self.random.direction() * 25.0).z(self.random.int(-1..2));
        let id = scene.add_child(parent, node.anchor(self.random.point(Rect::new(Vec2::ZERO, Vec2::ONE))));
        self.nodes.push(id);
        self.owners.insert(color, id);
        Ok(id)
    }

    fn visual(&mut self, bytes: [u8; 4]) -> GameResult<NodeBuilder> {
        let (color, image) = (Color::from_bytes(bytes), image(32, 20, |_, _| bytes));
        let sprite = Sprite::new(image.clone());
        let bend = [(-20.0, 0.0), (0.0, 12.0), (25.0, -5.0)];
        let dart = [(-25.0, -10.0), (0.0, 0.0), (25.0, -10.0), (0.0, 30.0)];
        Ok(match self.random.int(0..16) {
            0 => Shape::ellipse((44.0, 26.0)).fill(color).into(),
            1 => Shape::rounded_rect((36.0, 30.0), 14.0).fill(color).stroke(10.0, color).into(),
            2 => Shape::polygon(dart).fill(color).into(),
            3 => Shape::line(bend, 12.0).fill(color).stroke(12.0, color).into(),
            4 => Rope::new(bend, 12.0).image(image).into(),
            5 => Panel::new(sprite, 4.0, (50.0, 24.0)).into(),
            6 => Progress::new(sprite, Wipe::Clockwise).value(1.0).into(),
            7 => Mesh::new(dart.map(|corner| Vertex::new(corner).color(color)), [[0, 1, 3], [1, 2, 3]])?.into(),
            8 => {
                let mut layer = TileLayer::new([image], (32.0, 20.0), (2, 3));
                for cell in [(0, 0), (1, 1), (0, 2)] {
                    layer.set(cell, Some(Tile::new(1)))?;
                }
                layer.into()
            }
            9 => {
                let mut drawing = Drawing::new();
                drawing.sprite(&sprite, Affine2::from_angle_translation(1.0, vec2(20.0, 0.0)), Color::WHITE);
                drawing.shape(&Shape::circle(12.0), Affine2::from_translation(vec2(-20.0, 5.0)), color);
                drawing.into()
            }
            10 => {
                let rig = RigBuilder::new()
                    .bone(Bone::new("arm"))
                    .slot(Slot::new("sleeve", "arm").attachment("cloth", Attachment::image(image).at((20.0, 0.0))))
                    .animation("swing", [Keys::rotation("arm", [(0.0, 0.0), (0.5, 150.0), (1.0, 0.0)])])
                    .build()?;
                Skeleton::new(&rig).running(rig.animation("swing")?.forever())
            }
            11 => {
                let canvas = Canvas::new((30.0, 30.0))?;
                canvas.fill(color);
                Sprite::new(canvas.image()).into()
            }
            _ => sprite.into(),
        })
    }

    fn any_node(&mut self) -> NodeId {
        // The crowd would otherwise be nearly all that is chosen.
        let first = if self.random.chance(0.3) { 0 } else { self.nodes.len().saturating_sub(30) };
        self.nodes[first + self.random.index(self.nodes.len() - first)]
    }

    /// None of these changes a colour.
    fn change_something(&mut self, scene: &mut Scene) -> GameResult {
        let (id, other) = (self.any_node(), self.any_node());
        if scene.get(id).is_none() {
            return Ok(());
        }
        let step = self.random.direction() * 30.0;
        match self.random.int(0..30) {
            0 => _ = scene.remove(id),
            1..4 => _ = self.add(scene, id)?,
            4 => _ = scene.reparent(id, other),
            5 => scene.set_z(id, self.random.int(-1..2)),
            6 => scene[id].visible ^= true,
            7 => scene[id].scale = vec2(*self.random.choose(&[-1.5, 0.8, 2.0]).unwrap(), 1.3),
            8 => scene[id].skew = step,
            9 => _ = scene.run(id, MoveBy::new(0.3, step).and(RotateBy::new(0.3, 80.0)).ping_pong().forever()),
            10 => toggle(scene, id, Clip::centered((40.0, 16.0))),
            11 => toggle(scene, id, Mask::new()),
            12 => toggle(scene, id, Mask::by(other).inverted()),
            13 => toggle(scene, id, Mask::by(other)),
            14 => toggle(scene, id, Effects::new([Effect::material(self.material.clone())])),
            15 => toggle(scene, id, self.material.clone()),
            16 => toggle(scene, id, Lighting::ambient(Color::WHITE)),
            17 => toggle(scene, id, Layers::new(self.random.int(0..2) as u32)),
            18 => toggle(scene, id, Plane::ratio(0.5, 1.5)),
            19 => toggle(scene, id, YSort::among_tiles()),
            20 => toggle(scene, id, Flex::row().gap(-9.0)),
            21 => toggle(scene, id, ScrollView::vertical((50.0, 30.0)).bars(false)),
            22 => {
                scene.insert_part(id, Collider::circle(9.0));
                toggle(scene, id, Body::dynamic().gravity_scale(0.1).spin(90.0));
            }
            23 => {
                let color = self.owners.iter().find(|(_, owner)| **owner == id).map(|(color, _)| *color);
                let view = View::new((60.0, 50.0)).follow(other).zoom(self.random.range(0.7..2.0));
                scene.insert_part(id, view.layers(Layers::ALL).background(Color::from_bytes(color.unwrap())));
            }
            24 => scene.camera.rotation = *self.random.choose(&[0.0, 25.0]).unwrap(),
            25 => scene.camera.zoom = self.random.range(0.8..1.6),
            26 => scene.camera.layers = *self.random.choose(&[Layers::ALL, Layers::new(0)]).unwrap(),
            27 => scene.camera.shake(8.0, 0.2),
            28 => scene.camera.position = SIZE / 2.0 + step,
            _ => scene[id].position += step,
        }
        Ok(())
    }
}

impl Screen for Patchwork {
    fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.change_something(&mut cx.scene)
    }

    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        (0..4).try_for_each(|_| self.change_something(&mut cx.scene))
    }
}

/// What a function gives at a pixel, if it gives the same all round it. An edge is blended, and may be rounded to a pixel.
fn away_from_edges<T: PartialEq>([x, y]: [u32; 2], mut look: impl FnMut(u32, u32) -> T) -> Option<T> {
    let middle = look(x, y);
    let around = [(0, 0), (2, 0), (4, 0), (0, 2), (4, 2), (0, 4), (2, 4), (4, 4)];
    around.into_iter().all(|(right, up)| look(x - 2 + right, y - 2 + up) == middle).then_some(middle)
}

/// Odd seeds have a fixed step, and every third is pixel art.
fn what_is_picked_in_a_random_scene_is_what_is_drawn() -> GameResult {
    let mut on_nodes = 0;
    for seed in seeds(12) {
        let app = App::new("Patchwork").size(SIZE);
        let app = if seed % 2 == 1 { app.fixed_step(1.0 / 25.0) } else { app };
        let app = if seed % 3 == 2 { app.pixel_art() } else { app };
        let mut game = app.headless(|cx| Patchwork::new(cx, seed))?;
        let mut random = Random::new(seed);
        for frame in 0..16 {
            game.step(random.range(0.0..0.07))?;
            let picture = game.screenshot()?;
            let owners = game.screen::<Patchwork>().unwrap().owners.clone();
            let scene = &mut game.context().scene;
            for _ in 0..60 {
                let pixel = [SIZE.x, SIZE.y].map(|side| random.int(2..side as i32 - 2) as u32);
                let Some(color) = away_from_edges(pixel, |x, y| at(&picture, x, y)) else { continue };
                let pick = |x, y| scene.pick((x as f32 + 0.5, y as f32 + 0.5));
                let Some(picked) = away_from_edges(pixel, pick) else { continue };
                // A scroll view is picked all over, where it draws nothing too.
                if picked.is_some_and(|node| scene.part::<ScrollView>(node).is_some()) {
                    continue;
                }
                let drawn = owners.get(&color).copied();
                let place = format!("seed {seed}, frame {frame}, pixel {pixel:?}");
                assert!(drawn.is_some() || color == BLACK, "{place}: no node is {color:?}");
                assert_eq!(picked, drawn, "{place}");
                on_nodes += u64::from(drawn.is_some());
            }
        }
    }
    assert!(on_nodes > 1000 * seeds(1).end, "only {on_nodes} of the points were on nodes");
    Ok(())
}
