//! A game that builds a random scene from every part, changes it at random, and writes down all that it can observe.

use multiplane::glam::Affine2;
use multiplane::internals::{self, FastPath};
use multiplane::prelude::*;
use multiplane::{
    Agent, Animation, Body, Canvas, Drawing, Effect, Effects, Flash, Gradient, Headless, Image, Joint, Layers, Light,
    Lighting, Mask, Material, Mesh, Polygon, Random, Rig, Rope, Skeleton, Tile, Trail, Unlit, Vertex, View, Wipe,
    YSort,
};

use crate::collision_properties::hitbox;
use crate::seeded::toggle;
use crate::support::*;

pub const SIZE: Vec2 = vec2(320.0, 480.0);
/// How many [`RandomGame::restyle`] has.
pub const STYLES: usize = 12;

pub struct RandomGame {
    random: Random,
    images: Vec<Image>,
    materials: Vec<Material>,
    canvas: Canvas,
    rigs: Vec<Rig>,
    /// Some have been removed.
    pub nodes: Vec<NodeId>,
    /// Nodes that are parents of many.
    pub crowds: Vec<NodeId>,
    level: NodeId,
    /// Whether it has bodies, joints, outlines and agents.
    is_solid: bool,
    /// Whether its world is large and little changes in it, so that what is kept between frames comes into use.
    is_calm: bool,
    /// Whether its crowds are of shapes, bars and labels as well as sprites.
    has_bare_shapes: bool,
    /// Contacts, picks and queries, since this was last cleared.
    pub observed: Vec<String>,
}

/// Odd seeds have a fixed step, every third is pixel art, and two in four have bodies.
pub fn start(seed: u64, crowd: usize, forbidden: &[FastPath]) -> Headless {
    start_as(seed, crowd, forbidden, false)
}

pub fn start_calm(seed: u64, crowd: usize, forbidden: &[FastPath]) -> Headless {
    start_as(seed, crowd, forbidden, true)
}

fn start_as(seed: u64, crowd: usize, forbidden: &[FastPath], is_calm: bool) -> Headless {
    let app = App::new("Random").size(SIZE);
    let app = if seed % 2 == 1 { app.fixed_step(1.0 / 50.0) } else { app };
    let app = if seed % 3 == 2 { app.pixel_art() } else { app };
    let set_up = |cx: &mut Context| {
        forbidden.iter().for_each(|&path| internals::allow_fast_path(&mut cx.scene, path, false));
        RandomGame::new(cx, seed, crowd, is_calm)
    };
    let mut game = app.headless(set_up).unwrap();
    internals::allow_drafts(&mut game, false);
    game
}

/// Runs a frame of some length, after a click or a key, and returns what the game observed.
pub fn play_frame(game: &mut Headless, player: &mut Random) -> Vec<String> {
    match player.int(0..8) {
        0 => game.click(player.point(Rect::new(Vec2::ZERO, SIZE))),
        1 => game.tap(*player.choose(&[Key::Down, Key::Right, Key::Enter]).unwrap()),
        2 | 3 => game.touch(1, player.point(Rect::new(Vec2::ZERO, SIZE))),
        4 => game.lift(1),
        _ => {}
    }
    game.step(*player.choose(&[0.0, 1.0 / 144.0, 1.0 / 60.0, 1.0 / 60.0, 0.07]).unwrap()).unwrap();
    std::mem::take(&mut game.screen_mut::<RandomGame>().unwrap().observed)
}

fn images() -> GameResult<Vec<Image>> {
    let plain = [4, 6, 40].map(|side| Image::from_rgba(side, side, vec![255; 4 * (side * side) as usize]).unwrap());
    let trimmed = with_fixtures("atlas").context().assets.atlas("hash.json")?.image("a")?;
    let bumpy = plain[1].with_normals(&plain[1])?;
    Ok(plain.into_iter().chain([trimmed, bumpy]).collect())
}

impl RandomGame {
    fn new(cx: &mut Context, seed: u64, crowd: usize, is_calm: bool) -> GameResult<Self> {
        let (root, hud) = (cx.scene.root(), cx.scene.hud());
        let mut game = Self {
            random: Random::new(seed),
            images: images()?,
            materials: ["busy.wgsl", "dissolve.wgsl"]
                .map(|name| Material::from_wgsl(name, &fixture_text(&format!("material/{name}"))).unwrap())
                .into(),
            canvas: Canvas::new((40.0, 40.0))?,
            rigs: ["imp.json", "imp_ske.json"]
                .map(|name| with_fixtures("rig").context().assets.rig(name).unwrap())
                .into(),
            nodes: Vec::new(),
            crowds: Vec::new(),
            level: root,
            is_solid: seed % 4 >= 2,
            is_calm,
            has_bare_shapes: seed % 5 == 4,
            observed: Vec::new(),
        };
        game.level = cx.scene.add(game.tiles());
        for _ in 0..2 {
            let parent = cx.scene.add(Node::new());
            game.crowds.push(parent);
            (0..crowd).for_each(|_| game.join_crowd(&mut cx.scene, parent));
        }
        cx.scene.insert_part(game.crowds[1], YSort::new());

        let land = cx.scene.add(Parallax::new().velocity(game.random.direction() * 200.0));
        let sway = MoveBy::new(0.4, (25.0, 0.0)).ping_pong().forever();
        let props = [game.visual().at((0.0, 200.0)), game.sprite().at((150.0, 240.0)).running(sway)];
        let plane = cx.scene.add_child(land, Plane::ratio(0.5, 1.0).repeat_x().children(props));
        let mut parents = vec![root, root, hud, land, plane];
        for _ in 0..120 {
            let parent = *game.random.choose(&parents).unwrap();
            let node = game.anything();
            let node = cx.scene.add_child(parent, if parent == root { node.at(game.place()) } else { node });
            game.nodes.push(node);
            if parent != plane {
                parents.extend([node, root]);
            }
        }
        let note = |game: &mut Self, _: &mut Context, node| game.observed.push(format!("pressed {node:?}"));
        let widgets = [
            Widget::button_on("Go", note),
            Widget::toggle("Sound", false, |_, _, _| ()),
            Widget::slider("Music", 0.5, |_, _, _| ()),
        ];
        cx.scene.add_child(hud, Layout::column(4.0).with(Pinned::new((0.5, 0.0), 8.0)).children(widgets));
        cx.scene.camera.smoothing = if is_calm { 0.0 } else { 0.2 };
        cx.scene.camera.bounds = Some(Rect::centered(SIZE / 2.0, SIZE * 1.6));
        Ok(game)
    }

    /// A point in the view or near it; or in a calm world, often far from it.
    fn place(&mut self) -> Vec2 {
        let views = if self.is_calm && self.random.chance(0.8) { 6.0 } else { 1.5 };
        self.random.point(Rect::centered(SIZE / 2.0, SIZE * views))
    }

    fn image(&mut self) -> Image {
        self.random.choose(&self.images).unwrap().clone()
    }

    fn color(&mut self) -> Color {
        Color::from_bytes((self.random.bits() as u32).to_le_bytes())
    }

    fn sprite(&mut self) -> Sprite {
        let mut sprite = if self.random.chance(0.1) { Sprite::solid((12.0, 7.0)) } else { Sprite::new(self.image()) };
        match self.random.int(0..60) {
            0 => sprite.flip_x = true,
            1 => sprite.flip_y = true,
            2 => sprite.blend = Blend::Screen,
            3..6 => sprite.blend = Blend::Additive,
            6..9 => sprite.filter = Filter::Nearest,
            _ => {}
        }
        sprite
    }

    fn tiles(&mut self) -> TileLayer {
        let mut layer = TileLayer::new(self.images.clone(), (16.0, 16.0), (8, 8));
        for _ in 0..12 {
            let cell = (self.random.int(0..8), self.random.int(0..8));
            layer.set(cell, Some(Tile::new(1 + self.random.index(4) as u32))).unwrap();
        }
        layer
    }

    fn visual(&mut self) -> NodeBuilder {
        match self.random.int(0..23) {
            0 => Shape::circle(9.0).stroke(1.0, self.color()).into(),
            1 => Shape::polygon([(0.0, 0.0), (20.0, 3.0), (4.0, 15.0)]).into(),
            2 => Panel::new(self.sprite(), 2.0, (30.0, 14.0)).into(),
            3 => Progress::new(self.sprite(), Wipe::Clockwise).value(self.random.range(0.0..1.0)).into(),
            4 => Emitter::stream(40.0).duration(self.random.range(0.1..2.0)).life(0.3).into(),
            5 if self.random.chance(0.5) => {
                let styles = multiplane::TextStyles::new().icon("bee", self.image());
                Label::rich(styles.markup("[wave]Bee[/wave] [icon=bee]", &[]).unwrap()).typewriter(9.0).into()
            }
            5 => Label::new("Bee 7").outline(self.random.int(0..2) as f32, Color::BLACK).into(),
            6 => self.tiles().into(),
            7 => Node::new().into(),
            8 => self.mesh().into(),
            9 => Rope::new([(0.0, 0.0), (20.0, 3.0), (24.0, 15.0)], 4.0).image(self.image()).into(),
            10 => Trail::new(0.2, 5.0).into(),
            11 => {
                let mut drawing = Drawing::new();
                drawing.mesh(&self.mesh(), Affine2::from_angle(1.0), self.color());
                drawing.sprite(&self.sprite(), Affine2::IDENTITY, self.color());
                drawing.into()
            }
            13 => {
                let rig = self.random.choose(&self.rigs).unwrap();
                let ride = CallBlock::new(|cx, node| {
                    _ = cx.scene.ride(node, "hand", Sprite::solid((4.0, 4.0)).with(Collider::circle(9.0)))
                });
                let [wave, reach] = ["wave", "reach"].map(|name| rig.animation(name).unwrap().fade(0.1));
                Skeleton::new(rig).running(ride.then(wave.speed(4.0).then(reach).forever()))
            }
            14 => {
                let folk = [(); 3].map(|()| self.sprite().at(self.random.direction() * 60.0));
                self.tiles().with(YSort::among_tiles()).children(folk)
            }
            12 => Sprite::new(self.canvas.image()).into(),
            15..19 => self.trimming(),
            _ => self.sprite().into(),
        }
    }

    /// What a unit might have as a child: a bar, a shadow or a name.
    fn trimming(&mut self) -> NodeBuilder {
        match self.random.int(0..8) {
            0..3 => {
                let wipe = *self.random.choose(&[Wipe::Right, Wipe::Left, Wipe::Up, Wipe::Down]).unwrap();
                Progress::new(self.sprite(), wipe).value(self.random.range(-0.1..1.1)).into()
            }
            3 => Shape::circle(self.random.range(0.3..12.0)).fill(self.color()).into(),
            4 => Shape::ellipse((14.0, self.random.range(1.0..9.0))).into(),
            5 => Shape::line([(0.0, 0.0), (9.0, 4.0)], 3.0).into(),
            6 => Label::new("Inn").into(),
            _ => self.sprite().into(),
        }
    }

    fn mesh(&mut self) -> Mesh {
        let corners = [(); 4]
            .map(|()| Vertex::new(self.random.direction() * 20.0).uv(self.random.direction()).color(self.color()));
        Mesh::new(corners, [[0, 1, 2], [2, 1, 3]]).unwrap().image(self.image())
    }

    fn material(&mut self) -> Material {
        let material = match self.random.int(0..2) {
            0 => {
                self.materials[0].clone().param("count", self.random.int(0..9)).unwrap().param("palette", self.image())
            }
            _ => self.materials[1].clone().param("amount", self.random.range(0.0..1.0)),
        };
        material.unwrap().margin(*self.random.choose(&[0.0, 0.0, 30.0]).unwrap())
    }

    /// Puts one of the parts that change how a node is drawn on it, or takes that off.
    pub fn restyle(&mut self, scene: &mut Scene, id: NodeId, style: usize) {
        let other = self.any_node();
        match style {
            0 => toggle(scene, id, Flash::new(self.color())),
            1 => toggle(scene, id, self.material()),
            2 => toggle(scene, id, Gradient::linear((0.0, 0.0), (9.0, 9.0), [self.color(), self.color()])),
            3 => toggle(scene, id, Effects::new([Effect::blur(2.0), Effect::material(self.material())])),
            4 => toggle(scene, id, Mask::new()),
            5 => toggle(scene, id, Mask::by(other).inverted()),
            6 => toggle(scene, id, Layers::new(self.random.int(0..2) as u32)),
            7 => toggle(scene, id, Lighting::ambient(self.color())),
            8 => toggle(scene, id, Light::point(90.0).shadows(Group::ALL)),
            9 => toggle(scene, id, Unlit),
            10 => toggle(scene, id, View::new((50.0, 40.0)).follow(other).layers(Layers::ALL)),
            _ => toggle(scene, id, View::onto(&self.canvas).follow(other)),
        }
    }

    fn action(&mut self) -> Action {
        let seconds = self.random.range(0.05..0.6);
        let travel = MoveBy::new(seconds, self.random.direction() * 40.0);
        match self.random.int(0..9) {
            0 => travel.ping_pong().forever().into(),
            1 => travel.and(RotateBy::new(seconds, 70.0)).ease(Curve::SineOut).into(),
            2 => travel.then(Place::new(self.random.direction() * 30.0)).forever().into(),
            3 => ScaleBy::new(seconds, 1.4).ping_pong().forever().into(),
            4 => FadeTo::new(seconds, 0.3).then(FadeIn::new(seconds)).into(),
            5 => Animate::new(&Animation::new(self.images.clone(), 0.05)).forever().into(),
            6 => JumpBy::new(seconds, (20.0, 0.0), 30.0, 2).into(),
            7 => Blink::new(seconds, 3).into(),
            _ => RotateBy::new(seconds, 200.0).forever().into(),
        }
    }

    fn collider(&mut self) -> Collider {
        let hitbox = if self.random.chance(0.6) { Hitbox::Circle(14.0) } else { hitbox(&mut self.random, 20.0) };
        Collider::new(hitbox).swept(self.random.chance(0.6))
    }

    fn anything(&mut self) -> NodeBuilder {
        let node = self.visual().at(self.random.direction() * 30.0).z(self.random.int(-1..2));
        let node = if self.random.chance(0.6) { node.with(self.collider()) } else { node };
        let node = if self.random.chance(0.3) { node.running(self.action()) } else { node };
        let node = if self.is_solid && self.random.chance(0.25) { self.solidified(node) } else { node };
        if self.random.chance(0.1) { node.with(Mover::new((8.0, 8.0)).velocity((30.0, -40.0))) } else { node }
    }

    fn solidified(&mut self, node: NodeBuilder) -> NodeBuilder {
        let dart = Polygon::new([(-15.0, 0.0), (0.0, 5.0), (15.0, 0.0), (0.0, 25.0)]).unwrap();
        match self.random.int(0..7) {
            0 => node.with(Collider::polygon()).with(dart),
            1 => node.with(Collider::tiles()).with(self.tiles()),
            2 => node.with(Body::kinematic()),
            3 => node.with(Body::fixed()),
            4 => node.with(Agent::new(9.0).chase(self.level, 50.0)),
            _ => node.with(Body::dynamic().gravity_scale(0.1)),
        }
    }

    fn join_crowd(&mut self, scene: &mut Scene, parent: NodeId) {
        let node = if self.has_bare_shapes { self.trimming() } else { self.sprite().into() };
        let node = node.at(self.place()).anchor(self.random.direction()).scale(self.random.range(0.3..2.0));
        let node = if self.random.chance(0.1) { node.color(self.color()) } else { node };
        let node = if self.random.chance(0.1) { node.with(self.collider()) } else { node };
        let id = scene.add_child(parent, node.visible(self.random.chance(0.95)));
        self.nodes.push(id);
        let mut above = id;
        while self.random.chance(if self.is_calm { 0.5 } else { 0.03 }) {
            let child = self.trimming().at(self.random.direction() * 30.0).z(self.random.int(-1..2));
            let child = if self.random.chance(0.03) { child.running(self.action()) } else { child };
            self.nodes.push(scene.add_child(above, child));
            above = if self.random.chance(0.3) { self.nodes[self.nodes.len() - 1] } else { id };
        }
        if self.random.chance(0.02) {
            let style = self.random.index(3);
            self.restyle(scene, id, style);
        }
    }

    fn any_node(&mut self) -> NodeId {
        // The crowds come first, and would otherwise be nearly all that is chosen.
        let first = if self.random.chance(0.5) { 0 } else { self.nodes.len().saturating_sub(150) };
        *self.random.choose(&self.nodes[first..]).unwrap()
    }

    fn nudge(&mut self, scene: &mut Scene, id: NodeId) {
        let Some(node) = scene.get_mut(id) else { return };
        match self.random.int(0..8) {
            0..4 => node.position += self.random.direction() * 25.0,
            4 | 5 => node.rotation += self.random.range(-50.0..50.0),
            6 => node.scale = vec2(self.random.range(-1.5..1.5), self.random.range(0.5..1.5)),
            _ => node.opacity = self.random.range(-0.2..2.0),
        }
    }

    fn change_something(&mut self, scene: &mut Scene) {
        let (id, other) = (self.any_node(), self.any_node());
        let crowd = *self.random.choose(&self.crowds).unwrap();
        let style = self.random.index(STYLES);
        match self.random.int(0..34) {
            // These change how all is seen, after which nothing that has been kept is of use.
            17..21 | 26 if self.is_calm && self.random.chance(0.9) => self.nudge(scene, id),
            0 => _ = scene.remove(id),
            1 => self.join_crowd(scene, crowd),
            2 => {
                let node = self.anything();
                self.nodes.push(scene.add_child(id, node));
            }
            3 => _ = scene.reparent(id, other),
            4 => scene.set_z(id, self.random.int(-1..2)),
            5 => scene.teleport(id, self.place()),
            6 => _ = scene.run(id, self.action()),
            7 if self.random.chance(0.3) => toggle(scene, id, multiplane::Flex::row().gap(-9.0)),
            7 if self.random.chance(0.1) => toggle(scene, crowd, multiplane::Flex::grid(16)),
            7 if self.random.chance(0.2) => toggle(scene, id, multiplane::ScrollView::vertical((40.0, 30.0))),
            7 if self.random.chance(0.2) => toggle(scene, id, multiplane::TextField::new("Bee").size((40.0, 20.0))),
            7 if self.random.chance(0.3) => {
                toggle(scene, id, multiplane::Interactive::new(|_, _, _| ()).draggable(true))
            }
            7 if self.random.chance(0.2) => toggle(scene, id, multiplane::FlowField::new(self.level)),
            7 => scene.stop_all(id),
            8 => toggle(scene, id, Clip::centered((30.0, 9.0))),
            9 => toggle(scene, id, Plane::ratio(0.5, 1.5)),
            10 => toggle(scene, id, Parallax::new().velocity((20.0, 0.0))),
            11 => toggle(scene, id, YSort::new()),
            12 => toggle(scene, id, self.collider()),
            13 => toggle(scene, id, self.sprite()),
            14 => toggle(scene, id, Shape::rect((9.0, 5.0))),
            15 => toggle(scene, id, Widget::button("", |_, _| ()).enabled(false).size((9.0, 9.0))),
            16 if scene.is_paused(id) => scene.resume(id),
            16 => scene.pause(id),
            17 => scene.camera.follow = Some(id).filter(|_| self.random.chance(0.5)),
            18 => scene.camera.rotation = *self.random.choose(&[0.0, 0.0, 25.0]).unwrap(),
            19 => scene.camera.position += self.random.direction() * 60.0,
            20 => scene[crowd].position = self.random.direction() * 30.0,
            21..26 => self.restyle(scene, id, style),
            26 if self.random.chance(0.5) => self.canvas.clone().stamp(self.visual().at((20.0, 20.0))),
            26 => self.restyle(scene, crowd, style),
            27 => scene.change(id, |sprite: &mut Sprite| *sprite = self.sprite()),
            28 => {
                scene.each_mut::<Progress>().take(9).for_each(|(_, _, bar)| bar.value = self.random.range(0.0..1.0));
                scene.each_mut::<Label>().take(3).for_each(|(_, _, label)| label.text.push('w'));
            }
            29 => scene.get_mut(id).into_iter().for_each(|node| node.visible ^= true),
            30 => _ = scene.reparent(id, crowd),
            _ => self.nudge(scene, id),
        }
    }

    fn play(&mut self, scene: &mut Scene, dt: f32) {
        for _ in 0..self.random.int(0..8) {
            self.change_something(scene);
        }
        let shares: &[f32] = if self.is_calm { &[0.0, 0.0, 0.002] } else { &[0.0, 0.0, 0.02, 0.02, 0.02, 1.0] };
        let share = *self.random.choose(shares).unwrap();
        for at in 0..self.nodes.len() {
            if self.random.chance(share) {
                self.nudge(scene, self.nodes[at]);
            }
        }
        for mover in scene.ids::<Mover>() {
            if self.is_solid {
                scene.move_among(mover, Group::ALL, dt)
            } else {
                scene.move_and_slide(mover, self.level, dt)
            };
        }
        if self.is_solid {
            scene.move_crowd(Group::ALL, dt);
            if let Some(&body) = self.random.choose(&scene.ids::<Body>()).filter(|_| self.random.chance(0.1)) {
                scene.add_child(body, Joint::spring(self.any_node(), body));
            }
        }
        if self.random.chance(0.3) {
            let point = self.place();
            let picked = (scene.pick(point), scene.pick_with::<Collider>(point));
            self.observed.push(format!("{picked:?} {:?}", scene.nearest(point, Group::ALL)));
        }
    }

    fn note(&mut self, what: &str, cx: &mut Context, contact: &Contact) -> GameResult {
        self.observed.push(format!("{what} {contact:?}"));
        if self.random.chance(0.02) {
            self.nudge(&mut cx.scene, contact.a);
        }
        Ok(())
    }
}

impl Screen for RandomGame {
    fn fixed_update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.play(&mut cx.scene, dt);
        Ok(())
    }

    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.play(&mut cx.scene, dt);
        Ok(internals::validate_tree(&cx.scene)?)
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        self.note("began", cx, contact)
    }

    fn contact_ended(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        self.note("ended", cx, contact)
    }
}
