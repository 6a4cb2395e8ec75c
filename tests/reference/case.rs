//! Builds one case's scene, runs its script, and samples it in cocos2d's terms.

use multiplane::glam::Affine2;
use multiplane::prelude::*;
use multiplane::{Error, Headless, internals};
use serde_json::{Value, json};

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn number(value: &Value) -> f32 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number")) as f32
}

pub fn point(value: &Value) -> Vec2 {
    vec2(number(&value[0]), number(&value[1]))
}

pub fn color(value: &Value) -> Color {
    Color::rgb(number(&value[0]) / 255.0, number(&value[1]) / 255.0, number(&value[2]) / 255.0)
}

/// What cocos2d knows of a node that multiplane does not.
#[derive(Clone, Copy, Default)]
struct Cocos {
    size: Vec2,
    /// From the parent's corner; the `offset` of a parallax child.
    position: Vec2,
}
impl Part for Cocos {}

#[derive(Default)]
pub struct Stage {
    step: usize,
    calls: Vec<Value>,
}
impl Screen for Stage {}

impl Stage {
    pub fn call(&mut self, scene: &mut Scene, node: NodeId, label: &Value, properties: &Value) {
        self.calls.push(json!([self.step, label]));
        set(scene, node, properties);
    }
}

fn corner(scene: &Scene, node: NodeId) -> Vec2 {
    scene.part::<Cocos>(node).map_or(Vec2::ZERO, |cocos| scene[node].anchor * cocos.size)
}

/// What to take off a position of cocos2d's to get multiplane's.
fn origin(scene: &Scene, node: NodeId) -> Vec2 {
    let parent = scene.parent(node).unwrap();
    let ancestors = std::iter::successors(scene.parent(parent), |&above| scene.parent(above));
    let ratio = scene.part::<Plane>(node).map_or(Vec2::ONE, |plane| plane.ratio);
    corner(scene, parent) - (ratio - 1.0) * ancestors.map(|above| corner(scene, above)).sum::<Vec2>()
}

fn subtree(scene: &Scene, node: NodeId) -> Vec<NodeId> {
    std::iter::once(node).chain(scene.children(node).flat_map(|child| subtree(scene, child))).collect()
}

fn set(scene: &mut Scene, node: NodeId, properties: &Value) {
    let Some(properties) = properties.as_object() else { return };
    // A new anchor, size or ratio changes the conversion, so positions are taken out of it first and put back after.
    let converts = ["anchor", "size", "ratio"].iter().any(|key| properties.contains_key(*key));
    let affected = if converts { subtree(scene, node) } else { Vec::new() };
    for &node in &affected {
        scene.part_mut::<Cocos>(node).unwrap().position = scene[node].position + origin(scene, node);
    }
    for (key, value) in properties {
        match key.as_str() {
            "position" | "offset" => {
                scene.part_mut::<Cocos>(node).unwrap().position = point(value);
                scene[node].position = point(value) - origin(scene, node);
            }
            "rotation" => scene[node].rotation = number(value),
            "scale" => scene[node].scale = point(value),
            "skew" => scene[node].skew = point(value),
            "anchor" => scene[node].anchor = point(value),
            "size" => scene.part_mut::<Cocos>(node).unwrap().size = point(value),
            "z" => scene.set_z(node, value.as_i64().unwrap() as i32),
            "opacity" => scene[node].opacity = number(value) / 255.0,
            "color" => scene[node].color = color(value),
            "visible" => scene[node].visible = value == true,
            "ratio" => _ = scene.insert_part(node, Plane::ratio(point(value).x, point(value).y)),
            "parallax" if value == true => _ = scene.insert_part(node, Parallax::new()),
            "name" => scene.set_name(node, value.as_str().unwrap()),
            "parallax" | "children" => {}
            other => panic!("unknown property {other:?}"),
        }
    }
    for node in affected {
        scene[node].position = scene.part::<Cocos>(node).unwrap().position - origin(scene, node);
    }
}

fn build(scene: &mut Scene, parent: NodeId, description: &Value) {
    let node = scene.add_child(parent, Sprite::solid(Vec2::ONE).anchor(Vec2::ZERO).with(Cocos::default()));
    scene[node].position = -origin(scene, node);
    set(scene, node, description);
    list(&description["children"]).iter().for_each(|child| build(scene, node, child));
}

fn sample(scene: &Scene, id: NodeId, property: &str) -> Value {
    let (node, sprite) = (&scene[id], scene.part::<Sprite>(id).unwrap());
    let parent = scene.parent(id).unwrap();
    match property {
        // cocos2d writes the parallax shift into the position.
        "position" if scene.part::<Parallax>(parent).is_some() => {
            json!((scene.to_local(parent, scene.world_position(id)) + corner(scene, parent)).to_array())
        }
        "position" => json!((node.position + origin(scene, id)).to_array()),
        "rotation" => json!(node.rotation),
        "scale" => json!(node.scale.to_array()),
        "skew" => json!(node.skew.to_array()),
        "anchor" => json!(node.anchor.to_array()),
        "z" => json!(scene.z(id)),
        "opacity" => json!(node.opacity * 255.0),
        "color" => json!([node.color.r, node.color.g, node.color.b].map(|channel| channel * 255.0)),
        "visible" => json!(node.visible),
        "flip" => json!([sprite.flip_x, sprite.flip_y]),
        "running" => json!(scene.actions(id).count()),
        "world" => json!((scene.world_transform(id) * Affine2::from_translation(-corner(scene, id))).to_cols_array()),
        "worldPosition" => json!(scene.world_position(id).to_array()),
        other => panic!("unknown property {other:?}"),
    }
}

fn agrees(got: &Value, expected: &Value, slack: f64) -> bool {
    match (got, expected) {
        (Value::Array(got), Value::Array(expected)) => {
            got.len() == expected.len() && got.iter().zip(expected).all(|(got, expected)| agrees(got, expected, slack))
        }
        _ => match got.as_f64().zip(expected.as_f64()) {
            Some((got, expected)) => (got - expected).abs() <= slack.max(0.001 + 0.0001 * expected.abs()),
            None => got == expected,
        },
    }
}

/// The order in which the batcher really draws. For that, each node is made a square of its own size, in view.
fn draw_order(game: &mut Headless) -> GameResult<Value> {
    let scene = &mut game.context().scene;
    let nodes: Vec<_> = scene.each::<Sprite>().map(|(id, node, sprite)| (id, *node, sprite.clone())).collect();
    let containers: Vec<_> =
        scene.ids::<Parallax>().into_iter().map(|id| (id, scene.remove_part::<Parallax>(id).unwrap())).collect();
    for (side, (id, node, _)) in (1u16..).zip(&nodes) {
        scene[*id] = Node::new();
        scene[*id].visible = node.visible;
        scene.insert_part(*id, Sprite::solid(Vec2::splat(side.into())));
    }
    game.draw_stats()?;
    let drawn: Vec<_> = internals::quads(game).map(|[_, across, _]| nodes[across.x as usize - 1].0).collect();
    let scene = &mut game.context().scene;
    containers.into_iter().for_each(|(id, container)| _ = scene.insert_part(id, container));
    for (id, node, sprite) in nodes {
        scene[id] = node;
        scene.insert_part(id, sprite);
    }
    Ok(drawn.into_iter().map(|id| scene.name(id)).collect())
}

pub fn check(case: &Value) -> GameResult {
    let expected = case.get("intended").unwrap_or(&case["expect"]);
    match (play(case, expected), expected["error"] == true) {
        (Err(error), true) if matches!(error.downcast_ref(), Some(Error::BadAction { .. })) => Ok(()),
        (Ok(()), true) => Err("it should have been refused".into()),
        (result, _) => result,
    }
}

fn play(case: &Value, expected: &Value) -> GameResult {
    let mut game = App::new("Reference").headless(|cx| {
        let root = cx.scene.root();
        build(&mut cx.scene, root, &case["tree"]);
        Ok(Stage::default())
    })?;
    // After a `RotateTo`, the traces promise the angle only up to whole turns.
    let turns_to = case["script"].to_string().contains("RotateTo");
    for (step, dt) in list(&case["dt"]).iter().enumerate() {
        let scene = &mut game.context().scene;
        for line in list(&case["script"]).iter().filter(|line| line["step"].as_u64().unwrap_or(0) == step as u64) {
            let Some(node) = scene.find(line["node"].as_str().unwrap()) else { continue };
            match line.get("run") {
                Some(action) => _ = scene.run(node, crate::actions::read(action, origin(scene, node))?),
                None => set(scene, node, &line["set"]),
            }
        }
        game.screen_mut::<Stage>().unwrap().step = step;
        game.step(number(dt))?;

        let scene = &game.context().scene;
        for (name, properties) in expected["nodes"].as_object().into_iter().flatten() {
            let node = scene.find(name).ok_or_else(|| format!("{name} is gone at step {step}"))?;
            for (property, values) in properties.as_object().unwrap() {
                let mut got = sample(scene, node, property);
                if let (Some(angle), Some(wanted), true) =
                    (got.as_f64(), values[step].as_f64(), property == "rotation" && turns_to)
                {
                    got = json!(angle + 360.0 * ((wanted - angle) / 360.0).round());
                }
                if !agrees(&got, &values[step], if property == "color" { 1.01 } else { 0.0 }) {
                    return Err(format!("{name}.{property} at step {step} is {got}, not {}", values[step]).into());
                }
            }
        }
        if let Some(order) = expected["order"].get(step) {
            let got = draw_order(&mut game)?;
            if got != *order {
                return Err(format!("the draw order at step {step} is {got}, not {order}").into());
            }
        }
    }
    let calls = &game.screen::<Stage>().unwrap().calls;
    if expected["error"] != true && calls != list(&expected["calls"]) {
        return Err(format!("the calls are {}, not {}", json!(calls), expected["calls"]).into());
    }
    Ok(())
}
