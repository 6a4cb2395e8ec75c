//! Each kind of asset as something to look at.

use multiplane::*;

use super::SIZE;
use super::format::Format;

/// What to show, the area that it covers, and what to say about it.
type Shown = GameResult<(NodeBuilder, Rect, String)>;

pub fn load(assets: &mut Assets, name: &str) -> Shown {
    let load = match Format::of(name, &assets.bytes(name)?) {
        Some(Format::Image | Format::Jpeg | Format::Webp | Format::Svg) => image,
        Some(Format::Gif | Format::Aseprite | Format::Atlas) | None => atlas,
        Some(Format::DragonBones | Format::Spine) => skeleton,
        Some(Format::Font) => font,
        Some(Format::Emitter) => emitter,
        Some(Format::Ldtk | Format::TiledWorld) => world,
        Some(Format::TiledMap) => map,
        Some(Format::Sound) => sound,
        Some(Format::Material) => material,
    };
    load(assets, name)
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
    let area = world.levels().map(WorldLevel::bounds).reduce(Rect::union).unwrap_or_default();
    Ok((Node::new().children(levels), area, format!("world: {} levels{details}", world.levels().count())))
}

/// The places of the skin and the animation that a skeleton shows.
pub struct Showing(pub [usize; 2]);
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

/// Its waveform, as far as the first minute. The space bar plays it again.
fn sound(assets: &mut Assets, name: &str) -> Shown {
    const BARS: usize = 400;
    let sound = assets.sound(name)?;
    let mut mixer = App::new("Mixer").headless(|_| Ok(()))?;
    // A headless game hears nothing that is played before it first listens.
    mixer.listen(0.0);
    mixer.context().audio.play(sound.clone());
    let samples = mixer.listen(sound.duration().min(60.0));
    let bars = samples.chunks(samples.len().div_ceil(BARS).max(1)).enumerate().map(|(at, stretch)| {
        let peak = stretch.as_flattened().iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        Sprite::solid((1.0, 1.0 + 200.0 * peak)).color(Color::hex(0xffc933)).at((at as f32, 0.0))
    });
    let summary = format!("sound: {:.2} s. The space bar plays it again", sound.duration());
    let again = WaitUntil::new(|cx, _| cx.input.pressed(Key::Space));
    let play = PlaySound::new(sound.max_voices(1)).then(Delay::new(0.1)).then(again).forever();
    Ok((Node::new().children(bars).running(play), Rect::new((0.0, -100.0), (BARS as f32, 100.0)), summary))
}

/// On a test card, with its parameters as the file sets them.
fn material(assets: &mut Assets, name: &str) -> Shown {
    const SIDE: u32 = 256;
    let pixels = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))).flat_map(|(x, y)| {
        let is_inside = vec2(x as f32, y as f32).distance(Vec2::splat(127.5)) < 112.0;
        let blue = if (x / 32 + y / 32) % 2 == 0 { 255 } else { 64 };
        [x as u8, y as u8, blue, if is_inside { 255 } else { 0 }]
    });
    let card = Sprite::new(Image::from_rgba(SIDE, SIDE, pixels.collect::<Vec<_>>())?);
    let area = Rect::centered(Vec2::ZERO, card.size());
    Ok((card.with(assets.material(name)?), area, "material: on a test card".into()))
}
