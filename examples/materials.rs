//! One picture under several shaders, from assets/materials. Edit one while this runs, and it changes in the window.

use multiplane::*;

const HONEY: Color = Color::hex(0xffc933);

fn main() -> GameResult {
    App::new("Materials").size((720.0, 440.0)).flags().run(gallery)
}

/// A strip of colours, from the darkest.
fn palette(colors: [u32; 4]) -> GameResult<Image> {
    Ok(Image::from_rgba(4, 1, colors.map(|rgb| (rgb << 8 | 0xff).to_be_bytes()).concat())?)
}

pub fn gallery(cx: &mut Context) -> GameResult {
    let assets = &mut cx.assets;
    let bear = assets.atlas("boss.json")?.sprite("bear")?;
    let dissolve = assets.material("materials/dissolve.wgsl")?.param("noise", assets.image("noise.png")?)?;
    let burn = Tween::param(2.5, "amount", -0.2, 1.0).ease(Curve::SineInOut).ping_pong().forever();
    let hit = Tween::flash(0.7, Color::WHITE).then(Delay::new(0.1)).forever();
    // These two share a shader, so they could share a draw call too.
    let recolor = assets.material("materials/palette.wgsl")?;
    let polar = recolor.clone().param("palette", palette([0x141c3a, 0xb4d0ec, 0xf4faff, 0xffffff])?)?;
    let golden = recolor.param("palette", palette([0x3a1408, 0xe08c14, 0xffdd55, 0xfffbe0])?)?;
    let bears = [
        ("dissolve", bear.clone().with(dissolve.param("edge", Color::hex(0xff5a14))?).running(burn)),
        ("palette", bear.clone().with(polar)),
        ("another palette", bear.clone().with(golden)),
        ("aura", bear.clone().with(assets.material("materials/aura.wgsl")?.margin(20.0))),
        ("hologram", bear.clone().with(assets.material("materials/hologram.wgsl")?)),
        ("a flash, with no shader", bear.running(hit)),
    ];

    let dusk = Gradient::radial((0.0, 120.0), 520.0, [Color::hex(0x3d2f5b), Color::hex(0x120e20)]);
    cx.scene.add(Sprite::solid(cx.scene.size()).at(cx.scene.size() / 2.0).with(dusk));
    let gilt = Gradient::linear((0.0, 14.0), (0.0, -14.0), [Color::hex(0xfff3d6), HONEY, Color::hex(0xe8702a)]);
    let shine = cx.assets.material("materials/shine.wgsl")?;
    cx.scene.add(Label::new("Materials").font_size(38.0).at((360.0, 404.0)).with(gilt).with(shine));
    for (number, (name, bear)) in bears.into_iter().enumerate() {
        let place = vec2(130.0 + 230.0 * (number % 3) as f32, 300.0 - 182.0 * (number / 3) as f32);
        cx.scene.add(bear.at(place).scale(0.62));
        cx.scene.add(Label::new(name).font_size(14.0).at(place - vec2(0.0, 90.0)).color(Color::hex(0xd8cfee)));
    }
    Ok(())
}
