//! Shows any file that the engine loads, and prints a summary of it: `viewer FILE [FLAGS]`.
//! Drag or use the arrow keys to pan, and the wheel or `-` and `=` to zoom. For a skeleton, S and A go through its skins and
//! animations.

use multiplane::*;

const SIZE: Vec2 = vec2(960.0, 640.0);

fn main() -> GameResult {
    let mut flags: Vec<_> = std::env::args_os().skip(1).collect();
    // It is the one argument that is neither a flag nor a flag's value.
    let takes_value = |at: usize| {
        ["--capture", "--frames", "--seed", "--size", "--record", "--replay"].iter().any(|flag| flags[at] == *flag)
    };
    let file =
        (0..flags.len()).find(|&at| !flags[at].to_string_lossy().starts_with('-') && (at == 0 || !takes_value(at - 1)));
    let file = file.map(|at| flags.remove(at));
    App::new("Viewer: viewer FILE [FLAGS]").size(SIZE).flags_from(flags).run(|cx| Viewer::new(cx, file))
}

/// What to show, the area that it covers, and what to say about it.
type Shown = Result<(NodeBuilder, Rect, String), Error>;

pub struct Viewer {
    dragged_from: Option<Vec2>,
    footer: NodeId,
}

impl Viewer {
    pub fn new(cx: &mut Context, file: Option<std::ffi::OsString>) -> GameResult<Self> {
        let path =
            std::path::absolute(file.ok_or("name an image, atlas, font, emitter, map or skeleton: viewer FILE")?)?;
        let name = &*path.to_string_lossy();
        let (node, area, summary) = loader(name, &cx.assets.bytes(name)?)(&mut cx.assets, name)?;
        println!("{summary}");
        cx.scene.background = Color::hex(0x3a3f4b);
        cx.scene.add(node);
        cx.scene.camera.position = area.center();
        cx.scene.camera.zoom = (0.92 * SIZE / area.size()).min_element().min(8.0);
        let caption = Label::new(summary.lines().next().unwrap_or("")).outline(2.0, Color::BLACK);
        cx.scene.add_child(cx.scene.hud(), caption.anchor((0.0, 1.0)).at((8.0, SIZE.y - 4.0)));
        let footer = cx
            .scene
            .add_child(cx.scene.hud(), Label::new("").outline(2.0, Color::BLACK).anchor((0.0, 0.0)).at((8.0, 4.0)));
        Ok(Self { dragged_from: None, footer })
    }
}

impl Screen for Viewer {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let (camera, pointer) = (&mut cx.scene.camera, cx.input.pointer().filter(|_| cx.input.held(Pointer::Primary)));
        let drag =
            std::mem::replace(&mut self.dragged_from, pointer).zip(pointer).map_or(Vec2::ZERO, |(from, to)| from - to);
        camera.position += (drag + cx.input.direction() * 500.0 * dt) / camera.zoom;
        let keys = f32::from(cx.input.held(Key::Equal)) - f32::from(cx.input.held(Key::Minus));
        camera.zoom *= (2.0 * keys * dt + cx.input.wheel().y / 8.0).exp2();
        browse_skeleton(cx, self.footer)
    }
}

/// A game knows what each of its files is. The viewer has to tell from what is in it.
fn loader(name: &str, bytes: &[u8]) -> fn(&mut Assets, &str) -> Shown {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let ends = |extensions: &[&str]| extensions.iter().any(|extension| name.to_lowercase().ends_with(extension));
    match () {
        () if starts(&[b"GIF8"]) || bytes.get(4..6) == Some(b"\xe0\xa5") => atlas,
        () if starts(&[b"\x89PNG", b"\xff\xd8", b"RIFF", b"II*", b"MM\0"])
            || has(&["<svg"])
            || ends(&[".bmp", ".tga"]) =>
        {
            image
        }
        () if has(&["\"armature\"", "\"skeleton\""]) && !has(&["\"defs\"", "tilewidth", "\"frames\""])
            || ends(&[".skel", ".dbbin"]) =>
        {
            skeleton
        }
        () if starts(&[b"\0\x01\0\0", b"OTTO", b"true", b"ttcf", b"wOF", b"BMF"])
            || has(&["lineHeight", "info face"]) =>
        {
            font
        }
        () if has(&["maxParticles", "particleLifespan", "emitterType"]) => emitter,
        () if has(&["\"__header__\"", "\"defs\""]) || ends(&[".world"]) => world,
        () if has(&["<map", "tilewidth"]) => map,
        () => atlas,
    }
}

fn image(assets: &mut Assets, name: &str) -> Shown {
    let sprite = assets.sprite(name)?;
    let size = sprite.size();
    Ok((sprite.into(), Rect::centered(Vec2::ZERO, size), format!("image: {}x{} points", size.x, size.y)))
}

fn atlas(assets: &mut Assets, name: &str) -> Shown {
    let (atlas, mut items, mut details) = (assets.atlas(name)?, Vec::new(), String::new());
    for name in atlas.animation_names() {
        let animation = atlas.animation(&name)?.loops(1).restore(false);
        details += &format!("\nanimation {name:?}: {} frames", animation.frames().len());
        items.push((
            format!("{name} (plays)"),
            animation.sprite().size(),
            animation.sprite().running(Animate::new(&animation).forever()),
        ));
    }
    for (name, image) in atlas.frames() {
        details += &format!("\nframe {name:?}: {}x{}", image.size().x, image.size().y);
        items.push((name, image.size(), Sprite::new(image).into()));
    }
    let summary =
        format!("atlas: {} frames, {} animations{details}", atlas.frames().count(), atlas.animation_names().count());
    let columns = (items.len() as f32 * 1.5).sqrt().ceil() as usize;
    let area = Rect::new(
        (-60.0, 70.0),
        vec2(columns as f32, -(items.len().div_ceil(columns) as f32)) * 120.0 + vec2(-60.0, 50.0),
    );
    let cells = items.into_iter().enumerate().map(|(at, (name, size, node))| {
        let caption =
            Label::new(name).font_size(9.0).wrap(116.0).align(Align::Center).anchor((0.5, 1.0)).at((0.0, -46.0));
        let cell = Node::new().child(node.scale((90.0 / size.max_element()).min(4.0))).child(caption);
        cell.at(vec2((at % columns) as f32, -((at / columns) as f32)) * 120.0)
    });
    Ok((Node::new().children(cells), area, summary))
}

fn font(assets: &mut Assets, name: &str) -> Shown {
    let text = "The quick brown fox jumps\nover the lazy dog. AVATAR\n0123456789 Tiếng Việt\n日本語 中国 سلام";
    let label = Label::new(text).font(assets.font(name)?).align(Align::Center);
    let size = label.size();
    Ok((
        label.into(),
        Rect::centered(Vec2::ZERO, size),
        format!("font: the sample text is {}x{} points", size.x, size.y),
    ))
}

fn emitter(assets: &mut Assets, name: &str) -> Shown {
    let emitter = assets.emitter(name)?.remove_when_done(false);
    let summary = format!(
        "emitter: up to {} particles, {} a second, for {} s\n{emitter:?}",
        emitter.max, emitter.rate, emitter.duration
    );
    let done = WaitUntil::new(|cx, node| cx.scene.part(node).is_some_and(Emitter::is_done));
    let again = CallBlock::new(|cx, node| cx.scene.change(node, Emitter::restart));
    Ok((emitter.running(done.then(again).forever()), Rect::centered(Vec2::ZERO, SIZE), summary))
}

fn map(assets: &mut Assets, name: &str) -> Shown {
    let (map, mut scene) = (assets.map(name)?, Scene::new(SIZE));
    scene.add(&map);
    let tiles: usize = scene.each::<TileLayer>().map(|(.., layer)| layer.tiles().count()).sum();
    let summary = format!(
        "map: {}x{} points, {tiles} tiles, {} objects\n{}",
        map.size().x,
        map.size().y,
        map.objects().count(),
        scene.dump()
    );
    Ok((with_outlines(&map), map.bounds(), summary.trim_end().into()))
}

fn with_outlines(map: &Map) -> NodeBuilder {
    let outlines = map.objects().filter(|object| object.visible).filter_map(|object| {
        let (shape, middle) = match &object.shape {
            ObjectShape::Point => (Shape::circle(3.0), Vec2::ZERO),
            ObjectShape::Rect(area) => (Shape::rect(area.size()), area.center()),
            ObjectShape::Ellipse(area) => (Shape::ellipse(area.size()), area.center()),
            ObjectShape::Polygon(points) => (Shape::polygon(points.clone()), Vec2::ZERO),
            ObjectShape::Polyline(points) => (Shape::line(points.clone(), 1.0), Vec2::ZERO),
            _ => return None,
        };
        let shape = shape.fill(Color::WHITE.with_alpha(0.15)).stroke(1.5, Color::WHITE);
        Some(Node::new().at(object.position).rotation(object.rotation).child(shape.at(middle)))
    });
    let paper = Sprite::solid(map.size()).anchor((0.0, 0.0)).color(map.background().unwrap_or(Color::CLEAR));
    Node::new().child(paper).child(map).children(outlines)
}

fn world(assets: &mut Assets, name: &str) -> Shown {
    let world = assets.world(name)?;
    let details: String =
        world.levels().map(|level| format!("\nlevel {:?} at {}", level.name, level.position)).collect();
    let levels = world.levels().map(|level| with_outlines(&level.map).at(level.position).z(level.depth));
    let area = world.levels().map(Level::bounds).reduce(Rect::union).unwrap_or_default();
    Ok((Node::new().children(levels), area, format!("world: {} levels{details}", world.levels().count())))
}

/// The places of the skin and the animation that a skeleton shows.
struct Showing([usize; 2]);
impl Part for Showing {}

fn skeleton(assets: &mut Assets, name: &str) -> Shown {
    let (rig, mut scene) = (assets.rig(name)?, Scene::new(SIZE));
    let [skins, animations] = [Vec::from_iter(rig.skin_names()), Vec::from_iter(rig.animation_names())];
    let summary = format!(
        "skeleton: {} bones, {} skins, {} animations\nskins: {skins:?}\nanimations: {animations:?}",
        rig.bone_names().count(),
        skins.len(),
        animations.len()
    );
    // The default skin of a rig that has others is often nearly empty.
    let (mut skeleton, skin) = (Skeleton::new(&rig), usize::from(skins.len() > 1));
    skeleton.set_skins(skins.get(skin))?;
    let still = scene.add(skeleton.clone());
    let area = Some(scene.bounds(still))
        .filter(|area| area.size().min_element() > 0.0)
        .unwrap_or(Rect::centered(Vec2::ZERO, SIZE));
    Ok((skeleton.with(Showing([skin, 0])), area.grow(0.15 * area.size().max_element()), summary))
}

fn browse_skeleton(cx: &mut Context, caption: NodeId) -> GameResult {
    let Some((node, _, skeleton, Showing(places))) = cx.scene.each_pair_mut::<Skeleton, Showing>().next() else {
        return Ok(());
    };
    let rig = skeleton.rig().clone();
    let mut next = |place: usize, key, names: Vec<&str>| {
        places[place] = (places[place] + usize::from(cx.input.pressed(key))) % names.len().max(1);
        names.get(places[place]).map(|name| name.to_string())
    };
    let (skin, animation) =
        (next(0, Key::S, rig.skin_names().collect()), next(1, Key::A, rig.animation_names().collect()));
    skeleton.set_skins(&skin)?;
    if let Some(name) = &animation {
        cx.scene.play(node, rig.animation(name)?.fade(0.2).forever());
    }
    cx.scene.set_text(
        caption,
        format_args!("Skin (S): {}    Animation (A): {}", skin.unwrap_or_default(), animation.unwrap_or_default()),
    );
    Ok(())
}
