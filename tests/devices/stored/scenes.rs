//! A small scene for each thing that the engine draws.

use multiplane::prelude::*;
use multiplane::{Fit, Headless, Image, Random, Space, Tile, Wipe, YSort};

use super::compare;
use crate::pictures::{image, quarters};

crate::cases![
    stored_sprites,
    stored_blends,
    stored_crowds,
    stored_large_images,
    stored_shapes,
    stored_panels_and_progress,
    stored_labels,
    stored_particles,
    stored_tiles,
    stored_planes,
    stored_clips,
    stored_fits,
    stored_fixed_step,
    stored_widgets,
    stored_transitions,
    stored_debug_overlay,
];

const SIZE: Vec2 = vec2(160.0, 120.0);
const GOLD: Color = Color::hex(0xffc933);
const TEAL: Color = Color::hex(0x2aa198);

fn app() -> App {
    App::new("Stored").size(SIZE)
}

fn start(app: App, set_up: impl FnOnce(&mut Context) -> GameResult) -> GameResult<Headless> {
    app.headless(|cx| {
        cx.assets.mount(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
        cx.scene.background = Color::hex(0x303848);
        set_up(cx)
    })
}

/// Lays nodes out in four columns of 40 points, from the top-left.
fn table(nodes: impl IntoIterator<Item = NodeBuilder>) -> NodeBuilder {
    let place = |at: usize| vec2(20.0 + 40.0 * (at % 4) as f32, 100.0 - 40.0 * (at / 4) as f32);
    Node::new().children(nodes.into_iter().enumerate().map(|(at, node)| Node::new().at(place(at)).child(node)))
}

/// Compares a scene of some nodes, at twice its design size.
fn show(name: &str, nodes: impl FnOnce(&mut Context) -> GameResult<NodeBuilder>) -> GameResult {
    let mut game = start(app(), |cx| nodes(cx).map(|nodes| _ = cx.scene.add(nodes)))?;
    game.resize(320, 240);
    game.step_frames(30)?;
    compare(&mut game, name)
}

/// A disc that fades out, with colours that tell its sides apart.
fn disc(side: u32) -> Image {
    image(side, side, |x, y| {
        let at = (vec2(x as f32, y as f32) + 0.5) / side as f32;
        let alpha = (2.0 - 4.0 * at.distance(Vec2::splat(0.5))).clamp(0.0, 1.0);
        [at.x, at.y, 0.8, alpha].map(|level| (level * 255.0) as u8)
    })
}

fn stored_sprites() -> GameResult {
    show("sprites", |cx| {
        let flipped = |flip_x, flip_y| {
            let mut sprite = quarters();
            (sprite.flip_x, sprite.flip_y) = (flip_x, flip_y);
            sprite
        };
        Ok(table([
            quarters().into(),
            flipped(true, false).into(),
            flipped(false, true).rotation(30.0),
            quarters().skew((20.0, 10.0)).anchor((0.3, 0.7)),
            quarters().color(GOLD).opacity(0.5).child(quarters().at((8.0, 8.0)).z(-1)),
            Sprite::new(disc(6)).scale(5.0),
            Sprite::new(disc(6)).filter(Filter::Nearest).scale(5.0),
            Sprite::new(disc(256)).scale(0.12),
            cx.assets.atlas("atlas/cocos3.plist")?.sprite("a")?.scale(3.0),
            cx.assets.atlas("atlas/new.atlas")?.sprite("a")?.scale_xy((-3.0, 3.0)),
            Sprite::solid((30.0, 10.0)).color(TEAL).rotation(-20.0),
            cx.assets.sprite("bee.png")?.into(),
        ]))
    })
}

fn stored_blends() -> GameResult {
    show("blends", |_| {
        let blends = [Blend::Normal, Blend::Additive, Blend::Multiply, Blend::Screen];
        let row = |front: fn(Blend) -> NodeBuilder| blends.map(|blend| quarters().scale(1.5).child(front(blend)));
        let rows = [
            row(|blend| Sprite::new(disc(24)).blend(blend).into()),
            row(|blend| Sprite::solid((24.0, 8.0)).blend(blend).color(GOLD).opacity(0.6)),
            row(|blend| Shape::circle(11.0).fill(TEAL).blend(blend).into()),
        ];
        Ok(table(rows.into_iter().flatten()))
    })
}

fn stored_crowds() -> GameResult {
    show("crowds", |_| {
        let mut random = Random::new(7);
        let images = [disc(4), disc(8), disc(40)];
        let mut crowd = |left: f32| -> Vec<NodeBuilder> {
            let area = Rect::new((left, -40.0), (left + 70.0, 160.0));
            let one = |at: usize| {
                let image = images[at % 3].clone();
                let scale = 6.0 / image.size().x;
                let sprite = Sprite::new(image).at(random.point(area)).scale(scale);
                sprite.rotation(random.range(0.0..360.0)).color(if at.is_multiple_of(5) { GOLD } else { Color::WHITE })
            };
            (0..1500).map(one).collect()
        };
        Ok(Node::new().child(Node::new().children(crowd(0.0))).child(YSort::new().children(crowd(90.0))))
    })
}

fn stored_large_images() -> GameResult {
    show("large-images", |_| {
        let checks = |width, height| {
            let pixel =
                |x: u32, y: u32| if (x / 8 + y / 8).is_multiple_of(2) { [x as u8, 90, y as u8, 255] } else { [255; 4] };
            Sprite::new(image(width, height, pixel))
        };
        // Each is seen around a place where it may have to be cut to fit the atlas.
        let around = |sprite: Sprite, pixel: Vec2| {
            let anchor = vec2(pixel.x / sprite.size().x, 1.0 - pixel.y / sprite.size().y);
            Clip::centered((38.0, 38.0)).child(sprite.anchor(anchor).rotation(10.0).scale(0.8))
        };
        Ok(table([
            around(checks(2100, 64), vec2(2046.0, 32.0)),
            around(checks(2048, 2048), vec2(2040.0, 2040.0)),
            around(checks(1024, 1024), vec2(1020.0, 1020.0)),
            around(checks(1024, 1024), vec2(512.0, 512.0)),
            checks(1024, 1024).scale(0.035),
            around(checks(2048, 64), vec2(1024.0, 32.0)),
            Progress::new(checks(1024, 1024), Wipe::Clockwise).value(0.7).scale(0.035),
            Panel::new(checks(1024, 1024), 8.0, (36.0, 30.0)).into(),
        ]))
    })
}

fn stored_shapes() -> GameResult {
    show("shapes", |_| {
        let star = (0..10).map(|at| Vec2::from_angle(at as f32 * 0.628) * if at % 2 == 0 { 17.0 } else { 7.0 });
        Ok(table([
            Shape::circle(15.0).fill(GOLD).into(),
            Shape::circle(14.0).fill(Color::CLEAR).stroke(3.0, TEAL).into(),
            Shape::ellipse((32.0, 16.0)).stroke(1.0, Color::RED).rotation(30.0),
            Shape::rect((28.0, 20.0)).fill(TEAL).stroke(4.0, Color::WHITE).into(),
            Shape::rounded_rect((32.0, 24.0), 7.0).fill(GOLD).stroke(2.0, Color::BLACK).into(),
            Shape::polygon(star).fill(GOLD).stroke(1.0, Color::WHITE).into(),
            Shape::line([(-15.0, -10.0), (0.0, 12.0), (3.0, -10.0), (15.0, 5.0)], 4.0).color(TEAL),
            Shape::line([(-15.0, -3.0), (15.0, 3.0)], 0.2).into(),
            Shape::rect((30.0, 0.1)).into(),
            Shape::circle(1.0).scale_xy((16.0, 9.0)).opacity(0.5),
        ]))
    })
}

fn stored_panels_and_progress() -> GameResult {
    show("panels-and-progress", |_| {
        let wipes = [Wipe::Right, Wipe::Left, Wipe::Up, Wipe::Down, Wipe::Clockwise, Wipe::Anticlockwise];
        let bars = wipes.map(|wipe| Progress::new(quarters(), wipe).value(0.68).scale(1.6));
        let panels = [
            Panel::new(Sprite::new(disc(16)), 7.0, (36.0, 26.0)).into(),
            Panel::new(quarters(), 8.0, (10.0, 34.0)).into(),
            Panel::new(quarters(), 0.0, (30.0, 24.0)).borders([2.0, 12.0, 4.0, 9.0]).rotation(15.0),
        ];
        Ok(table(bars.into_iter().chain(panels)))
    })
}

fn stored_labels() -> GameResult {
    show("labels", |cx| {
        let blocks = cx.assets.font("font/text.fnt")?;
        let field = cx.assets.font("font/field.fnt")?;
        let wrapped = |align| Label::new("Bees fly up high").font_size(9.0).wrap(36.0).align(align).into();
        Ok(table([
            Label::new("Việt").into(),
            Label::new("Ag").font_size(24.0).fill(GOLD).outline(2.0, Color::BLACK).into(),
            Label::new("Ag").font_size(24.0).shadow((2.0, -2.0), Color::BLACK.with_alpha(0.6)).into(),
            Label::new("Ag").font_size(22.0).outline(1.5, TEAL).shadow((1.0, -3.0), Color::BLACK).rotation(20.0),
            wrapped(Align::Left),
            wrapped(Align::Center),
            wrapped(Align::Right),
            Label::new("fade").opacity(0.5),
            Label::new("AV AV AV").font(blocks.clone()).wrap(36.0).into(),
            Label::new("AV").font(blocks).outline(1.0, Color::RED).scale(1.5),
            Label::new("O").font(field).font_size(30.0).into(),
            Label::new("g").font_size(8.0).scale(5.0),
        ]))
    })
}

fn stored_particles() -> GameResult {
    show("particles", |cx| {
        let sparks = || Emitter::stream(120.0).seed(3).speed(10.0..36.0).start_size(3.0..7.0).start_color(GOLD);
        Ok(table([
            sparks().into(),
            sparks().blend(Blend::Additive).gravity((0.0, -60.0)).into(),
            sparks().image(disc(8)).end_rotation(0.0..400.0).into(),
            sparks().space(Space::Local).direction(0.0..20.0).running(RotateBy::new(1.0, 180.0)),
            sparks().speed(0.0).running(MoveBy::new(1.0, (30.0, -60.0))),
            sparks().image(disc(128)).into(),
            cx.assets.emitter("particles/gravity.plist")?.seed(1).scale(0.5),
            cx.assets.emitter("particles/radius.plist")?.seed(1).scale(0.5),
        ]))
    })
}

fn stored_tiles() -> GameResult {
    show("tiles", |cx| {
        let mut layer = TileLayer::new(quarters().image().cloned().into_iter().chain([disc(8)]), (9.0, 9.0), (8, 4));
        for at in 0..32 {
            let tile = Tile::new(1 + at / 24).flip_x(at & 1 != 0).flip_y(at & 2 != 0).flip_diagonal(at & 4 != 0);
            layer.set((at as i32 % 8, at as i32 / 8), Some(tile))?;
        }
        let level = cx.assets.map("platformer/level.tmx")?;
        Ok(Node::new()
            .child(Clip::new(Rect::new((0.0, 0.0), (160.0, 60.0))).child(level.scale(0.3)))
            .child(layer.clone().at((4.0, 74.0)))
            .child(layer.at((86.0, 80.0)).rotation(12.0).scale(0.9).color(GOLD)))
    })
}

fn stored_planes() -> GameResult {
    let mut game = start(app(), |cx| {
        let props = [Shape::circle(8.0).fill(GOLD).at((10.0, 0.0)), Label::new("Hi").at((34.0, 0.0))];
        cx.scene.add(Parallax::new().velocity((-50.0, 10.0)).children([
            Sprite::new(disc(24)).with(Plane::ratio(0.2, 0.2).repeat_x().repeat_y()).opacity(0.4),
            quarters().with(Plane::ratio(1.0, 0.0).repeat_x()).at((0.0, 30.0)),
            Plane::ratio(0.5, 1.0).period_x(70.0).at((0.0, 80.0)).children(props),
            quarters().with(Plane::ratio(0.0, 0.0)).at((80.0, 60.0)),
        ]));
        cx.scene.add_child(cx.scene.hud(), quarters().at((12.0, 108.0)));
        Ok(())
    })?;
    game.step_frames(45)?;
    compare(&mut game, "planes")?;
    let camera = &mut game.context().scene.camera;
    camera.position += vec2(33.3, -7.0);
    camera.zoom = 0.8;
    camera.rotation = 15.0;
    compare(&mut game, "planes-through-a-camera")
}

fn stored_clips() -> GameResult {
    show("clips", |_| {
        let sheet = || quarters().scale(3.0);
        let clip = |width: f32, height: f32| Clip::centered((width, height));
        Ok(table([
            clip(30.0, 20.0).child(sheet()),
            clip(30.0, 20.0).rotation(25.0).child(sheet()),
            clip(34.0, 14.0).rotation(25.0).child(clip(34.0, 14.0).rotation(60.0).child(sheet())),
            clip(30.0, 30.0).child(clip(30.0, 30.0).at((12.0, 12.0)).child(sheet())).child(Shape::circle(8.0)),
            clip(24.0, 12.0).child(Label::new("Clipped")),
        ]))
    })
}

fn corners(cx: &mut Context) -> GameResult {
    cx.scene.add(quarters().scale_xy((7.0, 5.0)).at(SIZE / 2.0).opacity(0.3));
    cx.scene.add(Sprite::new(disc(6)).scale(5.0).at((80.3, 60.6)));
    for place in [Vec2::ZERO, Vec2::ONE] {
        cx.scene.add_child(cx.scene.hud(), quarters().with(Pinned::new(place, 4.0)));
    }
    Ok(())
}

fn stored_fits() -> GameResult {
    for fit in [Fit::Letterbox, Fit::Crop, Fit::Expand, Fit::Stretch, Fit::Integer] {
        let mut game = start(app(), corners)?;
        game.context().display.fit = fit;
        game.context().display.pixel_art = fit == Fit::Integer;
        game.resize(251, 140);
        game.step_frames(1)?;
        compare(&mut game, &format!("fit-{fit:?}").to_lowercase())?;
    }
    Ok(())
}

fn stored_fixed_step() -> GameResult {
    struct Walk(NodeId);
    impl Screen for Walk {
        fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
            let node = &mut cx.scene[self.0];
            node.position += vec2(30.0, 10.0);
            node.rotation += 40.0;
            node.scale *= 1.2;
            cx.scene.camera.position.x += 10.0;
            Ok(())
        }
    }
    let mut game = app().fixed_step(0.1).headless(|cx| {
        cx.scene.add(quarters().at((40.0, 100.0)));
        Ok(Walk(cx.scene.add(quarters().at((20.0, 30.0)).child(Shape::circle(5.0).at((20.0, 0.0))))))
    })?;
    game.step_frames(20)?;
    compare(&mut game, "fixed-step")
}

fn stored_widgets() -> GameResult {
    let mut game = start(app(), |cx| {
        cx.theme.size = vec2(140.0, 20.0);
        cx.theme.font_size = 11.0;
        let widgets: [NodeBuilder; 5] = [
            Widget::button("Play", |_, _| ()).into(),
            Widget::toggle("Sound", true, |_, _, _| ()).into(),
            Widget::slider("Volume", 0.3, |_, _, _| ()).into(),
            Widget::button("Locked", |_, _| ()).enabled(false).into(),
            Panel::new(Sprite::new(disc(16)), 7.0, (90.0, 20.0)).with(Widget::button("Own", |_, _| ())),
        ];
        cx.scene.add(Layout::column(3.0).at(SIZE / 2.0).children(widgets));
        Ok(())
    })?;
    game.resize(320, 240);
    game.step_frames(2)?;
    game.touch(1, (80.0, 83.0));
    game.step_frames(2)?;
    compare(&mut game, "widgets")
}

fn stored_transitions() -> GameResult {
    fn next(cx: &mut Context) -> GameResult {
        cx.scene.background = TEAL;
        cx.scene.add(Sprite::new(disc(60)).blend(Blend::Additive).at((50.0, 60.0)));
        cx.scene.add(Sprite::new(disc(60)).blend(Blend::Multiply).at((110.0, 60.0)));
        cx.scene.add(Clip::centered((40.0, 14.0)).at((80.0, 20.0)).rotation(10.0).child(quarters().scale(3.0)));
        Ok(())
    }
    let transitions = [
        ("fade", Transition::fade_through(1.0, Color::RED)),
        ("cross-fade", Transition::cross_fade(1.0)),
        ("slide", Transition::slide(1.0, Vec2::NEG_X)),
        ("zoom", Transition::zoom(1.0)),
    ];
    for (name, transition) in transitions {
        for is_overlay in [false, true] {
            let mut game = start(app(), corners)?;
            game.resize(200, 120);
            let cx = game.context().transition(transition.clone());
            if is_overlay {
                cx.overlay(next)
            } else {
                cx.replace(next)
            }
            game.step_frames(38)?;
            compare(&mut game, &format!("{name}{}", if is_overlay { "-to-overlay" } else { "" }))?;
        }
    }
    Ok(())
}

fn stored_debug_overlay() -> GameResult {
    let mut game = start(App::new("Stored").size((320.0, 200.0)), |cx| {
        cx.debugger.enabled = true;
        cx.scene.add(quarters().with(Collider::circle(14.0)).at((60.0, 120.0)).running(MoveBy::new(0.5, (200.0, 0.0))));
        cx.scene.add(Collider::rect((50.0, 20.0)).at((150.0, 130.0)).rotation(20.0));
        cx.scene.add(Collider::capsule((0.0, 0.0), (40.0, 20.0), 8.0).enabled(false).at((220.0, 150.0)));
        cx.scene.add(quarters().with(Plane::ratio(0.5, 0.5)).at((60.0, 170.0)).visible(false));
        cx.scene.camera.position.x += 20.0;
        Ok(())
    })?;
    game.step(0.1)?;
    game.step(0.1)?;
    compare(&mut game, "debug-overlay")
}
