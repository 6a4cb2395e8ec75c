//! Scenes of about 100,000 pictures, each against 100,000 plain moving sprites.

use multiplane::*;

use crate::timing::{Report, VIEW, image, median};

const PICTURES: usize = 100_000;

struct Velocity(Vec2);
impl Part for Velocity {}

fn drift(scene: &mut Scene) {
    for (_, node, velocity) in scene.each_mut::<Velocity>() {
        node.position += velocity.0 / 60.0;
    }
}

/// How some units are laid out and moved.
#[derive(Clone, Copy)]
struct Field {
    /// Pictures in one unit.
    pictures: usize,
    is_sorted: bool,
    /// The world's width and height, in views. In a world of more than one, the camera moves.
    views: f32,
    /// One unit in this many moves.
    moving: usize,
    /// The most children of a node. With more units than that, they are in groups, and those in groups.
    family: usize,
    /// Whether they move in a fixed step, and so are drawn between two.
    has_fixed_step: bool,
}

const SPRITES: Field =
    Field { pictures: 1, is_sorted: false, views: 1.0, moving: 1, family: PICTURES, has_fixed_step: false };
const UNITS: Field = Field { pictures: 3, ..SPRITES };

impl Field {
    fn cost(&self, unit: impl Fn(&mut Random) -> NodeBuilder) -> f64 {
        let app = App::new("Cliffs").size(VIEW);
        let app = if self.has_fixed_step { app.fixed_step(1.0 / 50.0) } else { app };
        let (mut game, random) = (app.headless(|_| Ok(())).unwrap(), &mut Random::new(1));
        let stage = if self.has_fixed_step { Stage::Fixed } else { Stage::Update };
        game.context().add_system("drift", stage, |cx, _| drift(&mut cx.scene));
        let scene = &mut game.context().scene;
        let count = PICTURES / self.pictures;
        let parents = self.parents(count.div_ceil(self.family), scene);
        for index in 0..count {
            let place = random.point(Rect::new(Vec2::ZERO, VIEW * self.views));
            let id = scene.add_child(parents[index / self.family], unit(random).at(place));
            if index % self.moving == 0 {
                scene.insert_part(id, Velocity(random.direction() * 60.0));
            }
        }
        median(&mut game, 40, |cx| cx.scene.camera.position += if self.views > 1.0 { 3.0 } else { 0.0 })
    }

    fn parents(&self, count: usize, scene: &mut Scene) -> Vec<NodeId> {
        let above = if count == 1 { vec![scene.root()] } else { self.parents(count.div_ceil(self.family), scene) };
        let group = || if self.is_sorted { YSort::new().into() } else { NodeBuilder::from(Node::new()) };
        (0..count).map(|index| scene.add_child(above[index / self.family], group())).collect()
    }
}

pub fn flat() -> f64 {
    let image = image(0, 16);
    SPRITES.cost(|_| Sprite::new(image.clone()).into())
}

pub fn run(report: &mut Report) {
    let art = [0, 60, 120, 180].map(|shade| image(shade, 16));
    let (walk, large) = (Animation::new(art.clone(), 0.1), image(0, 64));
    let sprite = || Sprite::new(art[0].clone());
    let facing = |random: &mut Random| {
        let mut sprite = sprite();
        sprite.flip_x = random.chance(0.5);
        sprite
    };
    let playing =
        |random: &mut Random, walk: Action| facing(random).running(walk.speed(random.range(0.8..1.2)).forever());
    let walking = |random: &mut Random| playing(random, Animate::new(&walk).into());
    let with_shadow_and_bar = |body: NodeBuilder| {
        let bar = Progress::new(Sprite::solid((16.0, 2.0)), Wipe::Right).value(0.5);
        body.child(sprite().at((0.0, -6.0)).z(-1)).child(bar.at((0.0, 10.0)))
    };
    let soldier = |random: &mut Random| with_shadow_and_bar(walking(random));
    let mut row = |name, goal, field: Field, unit: &dyn Fn(&mut Random) -> NodeBuilder| {
        report.row(name, goal, || (field.cost(unit), flat()));
    };

    row("flipped", 1.2, SPRITES, &|random| facing(random).into());
    row("tinted", 1.5, SPRITES, &|random| sprite().color(Color::from_bytes((random.bits() as u32).to_le_bytes())));
    row("shrunk", 2.0, SPRITES, &|_| Sprite::new(large.clone()).scale(0.2));
    row("fixed-step", 3.0, Field { has_fixed_step: true, ..SPRITES }, &|_| sprite().into());
    row("animated", 2.0, SPRITES, &walking);
    row("animated-to-and-fro", 2.0, SPRITES, &|random| playing(random, Animate::new(&walk).ping_pong().into()));
    row("prefabs", 2.0, UNITS, &|_| with_shadow_and_bar(sprite().into()));

    let horde = Field { is_sorted: true, ..UNITS };
    row("horde", 3.5, horde, &soldier);
    // Each has been hit at some time, and a tenth lately.
    let flash = |random: &mut Random| Flash::new(Color::WHITE.with_alpha(if random.chance(0.1) { 0.5 } else { 0.0 }));
    row("horde-flashed", 5.0, horde, &|random| soldier(random).with(flash(random)));

    let world = Field { views: 10.0, moving: 100, ..SPRITES };
    row("large-world", 0.5, Field { pictures: 3, is_sorted: true, ..world }, &soldier);
    row("large-world-of-sprites", 0.25, world, &|_| sprite().into());
    row("large-world-in-groups", 0.25, Field { family: 300, ..world }, &|_| sprite().into());
    row("large-world-of-labels", 0.25, world, &|_| Label::new("Inn").into());

    row("circles", 3.0, SPRITES, &|_| Shape::circle(4.0).into());
    row("capsules", 3.0, SPRITES, &|_| Shape::line([(0.0, 0.0), (9.0, 4.0)], 3.0).into());
    row("stroked-boxes", 3.0, Field { pictures: 2, ..SPRITES }, &|_| {
        Shape::rounded_rect((20.0, 12.0), 4.0).stroke(1.5, Color::BLACK).into()
    });
    row("labels", 2.0, UNITS, &|_| Label::new("123").font_size(12.0).into());
    row("labels-outlined", 2.0, Field { pictures: 6, ..SPRITES }, &|_| {
        Label::new("123").outline(1.0, Color::BLACK).into()
    });

    let calm = Field { moving: 1000, ..SPRITES };
    row("few-move", 0.25, calm, &|_| sprite().into());
    row("few-move-sorted", 0.35, Field { is_sorted: true, ..calm }, &|_| sprite().into());
    row("few-move-in-groups", 0.25, Field { family: 10, ..calm }, &|_| sprite().into());
    row("few-move-prefabs", 0.25, Field { pictures: 3, ..calm }, &|_| with_shadow_and_bar(sprite().into()));
}
