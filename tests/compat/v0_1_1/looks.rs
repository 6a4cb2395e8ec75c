//! Materials, effects, masks, light, views, canvases, meshes and rich text.

use multiplane::glam::{Affine2, Mat3, Vec3, Vec4};
use multiplane::*;

use super::{assert_near, dot, stage};

/// It uses all that a shader is given.
const SHADER: &str = "
struct Params { amount: f32, count: i32, shift: vec2f, axis: vec3f, edge: vec4f, noise: Picture }
const defaults = Params(0.5, 2, vec2f(), vec3f(), vec4f(1.0), Picture());

fn fragment(in: Fragment, params: Params) -> vec4f {
    let place = in.local + in.world + in.screen + in.picture.size + vec2f(in.picture.pixels) + in.time;
    let read = sample(in.picture, in.uv) + sample_tiled(params.noise, place) + texel(params.noise, vec2i(params.count));
    return mix(in.color, read * params.edge, params.amount);
}";

const WIPE: &str = "
struct Params { leaving: Picture, arriving: Picture, progress: f32 }

fn fragment(in: Fragment, p: Params) -> vec4f {
    return select(sample(p.leaving, in.uv), sample(p.arriving, in.uv), in.uv.x < p.progress);
}";

#[test]
fn a_material_has_values_of_its_own_and_shares_a_draw_call() -> GameResult {
    let material = Material::from_wgsl("all", SHADER)?.param("noise", dot())?.param("edge", Color::RED)?.margin(2.0);
    let mut other = material.clone().param("count", 3)?.param("shift", Vec2::X)?.param("axis", Vec3::Z)?;
    other.set("edge", Vec4::ONE)?;
    assert_eq!((material.get::<i32>("count")?, other.get::<i32>("count")?, other.get::<f32>("amount")?), (2, 3, 0.5));
    assert!(matches!(other.set("amonut", 1.0), Err(Error::NoSuchName { .. })));

    let mut game = stage();
    let scene = &mut game.context().scene;
    let [first, second] = [material, other].map(|material| scene.add(Sprite::new(dot()).with(material).at((50.0, 50.0))));
    scene.run(first, Tween::param(1.0, "amount", 0.0, 0.8).and(Tween::flash(1.0, Color::WHITE)));
    scene.insert_part(second, Flash::additive(Color::RED));
    scene.insert_part(second, Gradient::radial((0.0, 0.0), 4.0, [Color::WHITE, Color::RED]).stops([0.2, 1.0]));
    game.step(0.25)?;
    let scene = &game.context().scene;
    assert!((scene.part::<Material>(first).unwrap().get::<f32>("amount")? - 0.2).abs() < 1e-5);
    assert!((scene.part::<Flash>(first).unwrap().color.a - 0.75).abs() < 1e-5);
    assert_eq!(game.draw_stats()?.draw_calls, 1);
    Ok(())
}

#[test]
fn effects_and_light_are_drawn_apart() -> GameResult {
    let mut game = stage();
    let effects = [
        Effect::blur(2.0).amount(0.5),
        Effect::bloom(0.5, 4.0),
        Effect::outline(1.0, Color::WHITE),
        Effect::shadow((2.0, -2.0), 1.0, Color::BLACK),
        Effect::recolor(Mat3::IDENTITY, Vec3::ZERO),
        Effect::saturate(0.0),
        Effect::waves(2.0, 20.0, 1.0),
        Effect::ripple((0.0, 0.0), 2.0, 20.0, 1.0),
        Effect::twirl((0.0, 0.0), 9.0, 90.0),
        Effect::lens((0.0, 0.0), 9.0, 2.0),
        Effect::material(Material::from_wgsl("all", SHADER)?),
    ];
    let mut parts: Vec<NodeBuilder> = Vec::from_iter(effects.map(|effect| Effects::new([effect]).blend(Blend::Additive).filter(Filter::Nearest).into()));
    let lights = [
        Light::point(90.0).intensity(2.0).height(9.0).cone(60.0).image(dot()).shadows(Group::ALL).softness(3.0),
        Light::sun(),
    ];
    parts.push(Lighting::ambient(Color::BLUE).children(lights).child(Sprite::new(dot()).with(Unlit)));
    for part in parts {
        let node = game.context().scene.add(part.child(Sprite::new(dot().with_normals(&dot())?)).at((50.0, 50.0)));
        let stats = game.draw_stats()?;
        assert!(stats.passes > 1 && stats.target_bytes > 0 && game.context().scene.pick((50.0, 50.0)).is_some());
        game.context().scene.remove(node);
    }
    assert_eq!(game.draw_stats()?.passes, 1);
    game.context().effects.push(Effect::blur(3.0));
    assert!(game.warnings().is_empty());
    Ok(())
}

#[test]
fn masks_and_views_decide_what_is_picked() {
    let mut scene = Scene::new((400.0, 300.0));
    let porthole = scene.add(Shape::circle(10.0).with(Mask::new()).at((50.0, 50.0)));
    let face = scene.add_child(porthole, Sprite::solid((60.0, 60.0)));
    assert_eq!([(55.0, 50.0), (65.0, 50.0)].map(|point| scene.pick(point)), [Some(face), None]);

    let torch = scene.add(Shape::circle(10.0).at((150.0, 50.0)).visible(false));
    let dark = scene.add(Sprite::solid((60.0, 60.0)).at((150.0, 50.0)).with(Mask::by(torch).inverted()));
    assert_eq!([(155.0, 50.0), (165.0, 50.0)].map(|point| scene.pick(point)), [None, Some(dark)]);

    let marker = scene.add(Shape::circle(10.0).at((200.0, 200.0)).with(Layers::new(1)));
    scene.camera.layers = !Layers::new(1);
    let mut map = View::new((80.0, 80.0)).follow(marker).zoom(2.0).layers(Layers::new(1)).background(Color::BLACK);
    map.camera.position = vec2(200.0, 200.0);
    let map = scene.add_child(scene.hud(), map.at((340.0, 240.0)));
    assert_eq!([(200.0, 200.0), (355.0, 240.0), (370.0, 240.0)].map(|point| scene.pick(point)), [None, Some(marker), Some(map)]);
    assert_near(scene.world_through(map, (360.0, 240.0)), (210.0, 200.0), 1e-3);
}

#[test]
fn meshes_ropes_drawings_and_canvases_share_a_draw_call() -> GameResult {
    let corners = [(0.0, 0.0), (20.0, 0.0), (0.0, 20.0)].map(|at| Vertex::new(at).uv((0.0, 0.0)).color(Color::RED));
    let mut mesh = Mesh::new(corners, [[0, 1, 2]])?.image(dot());
    mesh.vertices_mut()[1].position.x = 40.0;
    let mut drawing = Drawing::new();
    drawing.mesh(&mesh, Affine2::IDENTITY, Color::WHITE);
    drawing.shape(&Shape::circle(3.0), Affine2::IDENTITY, Color::WHITE);
    drawing.sprite(&Sprite::new(dot()), Affine2::IDENTITY, Color::WHITE);
    let canvas = Canvas::with_density((30.0, 30.0), 2.0)?;
    canvas.fill(Color::BLUE);
    canvas.stamp(Sprite::new(dot()).blend(Blend::Erase).at((9.0, 9.0)));
    assert_eq!((canvas.image().size(), canvas.image().pixel_size().x), (vec2(30.0, 30.0), 60));

    let mut game = stage();
    let scene = &mut game.context().scene;
    let nodes = [
        scene.add(mesh.at((20.0, 20.0))),
        scene.add(drawing.at((120.0, 20.0))),
        scene.add(Rope::new([(0.0, 0.0), (40.0, 0.0)], 6.0).image(dot()).at((220.0, 20.0))),
        scene.add(Sprite::new(canvas.image()).at((340.0, 20.0))),
    ];
    scene.add(Trail::new(0.3, 4.0).running(MoveBy::new(1.0, (200.0, 200.0))));
    assert_eq!([50.0, 150.0, 250.0, 350.0].map(|x| scene.pick((x, 22.0))), nodes.map(Some));
    game.step_frames(5)?;
    game.draw_stats()?;
    game.context().scene.add(View::onto(&Canvas::new((9.0, 9.0))?).visible(false));
    assert!(game.warnings().is_empty());
    Ok(())
}

#[test]
fn markup_is_typed_out_and_a_value_stays_text() -> GameResult {
    let styles = TextStyles::new().color("gold", Color::RED).font("plain", Font::default()).icon("coin", dot());
    let template = "[link=buy][color=gold][font=plain][size=20]{name}[/][/][/][/link][pause=1][wave][shake][icon=coin][/][/]";
    let label = Label::rich(styles.markup(template, &[("name", &"[size=900]")])?).typewriter(10.0).wrap(300.0);
    let mut game = stage();
    let label = game.context().scene.add(label.shrink_to_fit().max_height(90.0).anchor((0.0, 0.5)).at((0.0, 100.0)));
    game.step_frames(33)?;
    let scene = &mut game.context().scene;
    let shown = scene.part_mut::<Label>(label).unwrap();
    assert!(shown.is_typing() && shown.revealed() == 5 && shown.text.starts_with("[size=900]"));
    shown.finish_typing();
    assert_eq!(scene.link_at((20.0, 100.0)).as_deref(), Some("buy"));
    scene.change(label, |label: &mut Label| label.set_markup(Markup::new("[[{n}", &[("n", &1)]).unwrap()));
    assert_eq!(scene.part::<Label>(label).unwrap().text, "[1");

    let score = scene.add(Label::new("").ellipsis());
    scene.set_text(score, 12);
    assert_eq!(scene.part::<Label>(score).unwrap().text, "12");
    Ok(())
}

#[test]
fn transitions_last_as_long_as_they_are_told() -> GameResult {
    let mut game = stage();
    let transitions = [Transition::iris, Transition::dissolve, Transition::flip, Transition::page_turn].map(|make| make(0.5));
    for transition in transitions.into_iter().chain([Transition::wipe(0.5, Vec2::X).ease(Curve::SineIn)]).map(Some).chain([None]) {
        let cx = game.context();
        match transition {
            Some(transition) => cx.transition(transition),
            None => cx.custom_transition(0.5, Material::from_wgsl("wipe", WIPE)?, Curve::SineIn)?,
        }
        .replace(|_| Ok(()));
        game.step_frames(25)?;
        assert!(game.context().is_in_transition());
        game.step_frames(10)?;
        assert!(!game.context().is_in_transition());
    }
    Ok(())
}
