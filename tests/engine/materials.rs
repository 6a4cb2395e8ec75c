//! Loading materials, and their parameters. None of it needs a GPU.

use multiplane::glam::{Vec3, Vec4};
use multiplane::prelude::*;
use multiplane::{Canvas, Effect, Effects, Error, Image, Material};

use crate::support::*;

const PLAIN: &str = "fn fragment(in: Fragment) -> vec4f { return in.color; }";

#[track_caller]
fn refusal(text: &str) -> String {
    let error = Material::from_wgsl("m.wgsl", text).unwrap_err();
    assert!(matches!(error, Error::BadFile { .. }), "{error:?}");
    error.to_string()
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let message = refusal(text);
    assert!(message.contains(expected), "{message}");
    assert!(expected.contains("mp_") || !message.contains("mp_"), "it speaks of the engine's text: {message}");
}

#[test]
fn a_fault_is_on_the_authors_own_line() {
    for (text, expected) in [
        (
            "\nfn fragment(in: Fragment) -> vec4f {\n    return in.color;\n",
            "m.wgsl: line 2, column 36: this `{` is never closed",
        ),
        ("fn fragment(in: Fragment) -> vec4f { return in.color; }}", "line 1, column 56: this `}` closes nothing"),
        ("/* é\n fn fragment", "line 1, column 1: this comment is never closed"),
        ("", "line 1, column 1: there is no `fragment`"),
        ("fn main() {}", "there is no `fragment`"),
        (
            "\n\nfn fragment(uv: vec2f) -> vec4f { return vec4f(); }",
            "line 3, column 1: `fragment` must be `fn fragment(in",
        ),
        ("fn fragment(in: Fragment) -> f32 { return 1.0; }", "`fragment` must be"),
        ("fn fragment(in: Fragment) {}", "`fragment` must be"),
        (
            "fn fragment(in: Fragment) -> vec4f {\n\t/* é */ return colour;\n}",
            "line 2, column 17: no definition in scope",
        ),
        ("fn fragment(in: Fragment) -> vec4f {\n  return in.color\n}", "line 3, column 1: expected `;`"),
        ("fn fragment(in: Fragment) -> vec4f {\n  return in.uv;\n}", "line 2, "),
        ("fn fragment(in: Fragment) -> vec4f {\n  return sample(in.uv, in.picture);\n}", "line 2, "),
        ("fn fragment(in: Fragment) -> vec4f {\n  return fragment(in);\n}", "recursive"),
        ("fn fragment(in: Fragment) -> vec4f { return in.color; }\nconst a =", "line 2, column 10: expected"),
        ("fn fragment(in: Fragment) -> vec4f { return in.color; }\n@must_use", "line 2, "),
        ("fn fragment(in: Fragment) -> vec4f { return in.color; }\nfn", "line 2, "),
        (
            "\nstruct Params { on: u32 }\nfn fragment(in: Fragment, p: Params) -> vec4f { return in.color; }",
            "line 2, column 1: the parameter `on`",
        ),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn what_would_take_over_the_engines_text_is_refused_by_name() {
    for (declaration, expected) in [
        ("fn fract(x: vec2f) -> vec2f { return x; }", "line 1, column 1: the name `fract` is taken"),
        ("const max = 3;", "`max` is taken"),
        ("alias vec2f = vec2<i32>;", "`vec2f` is taken"),
        ("var<private> step: f32;", "`step` is taken"),
        ("struct Picture { a: f32 }", "`Picture` is taken"),
        ("fn sample() {}", "`sample` is taken"),
        ("fn mp_later() {}", "`mp_later`: names that start with `mp_`"),
        ("@group(2) @binding(0) var noise: texture_2d<f32>;", "`@group` is not allowed"),
        ("var<uniform> speed: f32;", "must be `var<private>`"),
        ("@fragment fn main() {}", "`@fragment` is not allowed"),
        ("@ /* apart */ vertex fn main() {}", "`@vertex` is not allowed"),
        ("override speed = 1.0;", "`override` is not allowed"),
    ] {
        assert_refused(&format!("{declaration}\n{PLAIN}"), expected);
    }
    // Within a function, or in a comment, such a name harms nothing.
    let local =
        "// fn fract, @group and mp_x\nfn fragment(in: Fragment) -> vec4f { let step = 0.5; return in.color * step; }";
    Material::from_wgsl("local", local).unwrap();
}

#[test]
fn what_webgl2_lacks_is_refused_at_load() {
    for call in [
        "countOneBits(n)",
        "countLeadingZeros(n)",
        "firstLeadingBit(n)",
        "firstTrailingBit(n)",
        "reverseBits(n)",
        "extractBits(n, 1u, 2u)",
        "insertBits(n, n, 1u, 2u)",
        "ldexp(in.time, 2)",
        "frexp(in.time).fract",
        "pack4x8unorm(in.color)",
    ] {
        let text =
            format!("fn fragment(in: Fragment) -> vec4f {{ let n = u32(in.time);\nreturn vec4f(f32({call})); }}");
        assert_refused(&text, &format!("line 2, column 18: `{}` cannot be used", call.split('(').next().unwrap()));
    }
}

#[test]
fn text_that_would_exhaust_the_compiler_is_refused() {
    let giving = |value: String| format!("fn fragment(in: Fragment) -> vec4f {{ return {value}; }}");
    let doubling = |line: &dyn Fn(usize) -> String| (1..60).map(line).collect::<String>() + PLAIN;
    let members: String = (0..33).map(|number| format!("p{number}: f32, ")).collect();
    for (text, expected) in [
        (" ".repeat(1 << 20) + PLAIN, "longer than 65536 bytes"),
        (giving("(".repeat(9000) + "in.color" + &")".repeat(9000)), "nested more than 32 deep"),
        (giving("- ".repeat(9000) + "in.color"), "operators in a row"),
        (giving("in.color".to_owned() + &".bgra".repeat(9000)), "operators in a row"),
        (format!("fn f() {{ if true {{}} {} }}", "else if true {} ".repeat(2000)), "of `else`"),
        (format!("const big = array<f32, 100000000>(); {PLAIN}"), "more than 4096 elements"),
        (format!("var<private> big: array<f32, 1 << 26>; {PLAIN}"), "the length of an array"),
        ("const c0 = 1.0;".to_owned() + &doubling(&|n| format!("const c{n} = array(c{0}, c{0});", n - 1)), "elements"),
        (
            "struct S0 { a: f32 }".to_owned() + &doubling(&|n| format!("struct S{n} {{ a: S{0}, b: S{0} }}", n - 1)),
            "elements",
        ),
        (
            format!(
                "struct Params {{ {members} }} fn fragment(in: Fragment, p: Params) -> vec4f {{ return in.color; }}"
            ),
            "may have 32",
        ),
    ] {
        assert_refused(&text, expected);
    }
}

#[test]
fn a_file_as_people_save_it_loads_like_a_clean_one() -> GameResult {
    let clean = format!("// Réglages\n{}", fixture_text("material/busy.wgsl"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
    let latin1 = clean.chars().map(|letter| letter as u8).collect();
    let files: [Vec<u8>; 7] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("{clean}// no line break").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin1,
    ];
    for bytes in files {
        let mut game = game();
        game.context().assets.mount_files([("Shaders/busy.wgsl", bytes)]);
        assert_eq!(game.context().assets.material("shaders\\Busy.WGSL")?.get::<i32>("count")?, 3);
    }
    for line_break in ["\r\n", "\r"] {
        assert_refused(&format!("{PLAIN}{line_break}{line_break}  }}"), "line 3, column 3");
    }
    Ok(())
}

#[test]
fn parameters_start_at_zero_or_at_the_files_defaults_and_belong_to_each_node() -> GameResult {
    let mut game = with_fixtures("material");
    let assets = &mut game.context().assets;
    let (busy, dissolve) = (assets.material("busy.wgsl")?, assets.material("dissolve.wgsl")?);
    assert_eq!(busy.get::<Vec2>("shift")?, vec2(0.5, 0.5));
    assert_eq!(busy.get::<Vec3>("tint")?, Vec3::new(1.0, 0.5, 0.25));
    assert_eq!((dissolve.get::<f32>("amount")?, dissolve.get::<Color>("edge")?), (0.0, Color::CLEAR));

    let noise = Image::from_rgba(1, 1, [9; 4])?;
    let own = dissolve
        .clone()
        .param("amount", 0.25)?
        .param("edge", Color::RED.with_alpha(0.5))?
        .param("noise", noise.clone())?;
    assert_eq!((own.get::<f32>("amount")?, own.get::<Image>("noise")?), (0.25, noise));
    assert_eq!(
        (own.get::<Color>("edge")?, own.get::<Vec4>("edge")?),
        (Color::RED.with_alpha(0.5), Vec4::new(0.5, 0.0, 0.0, 0.5))
    );
    assert!(own != dissolve && assets.material("dissolve.wgsl")? == dissolve);
    Ok(())
}

#[test]
fn a_wrong_parameter_is_an_error_and_changes_nothing() -> GameResult {
    let original = with_fixtures("material").context().assets.material("dissolve.wgsl")?;
    let mut material = original.clone();
    let unknown = material.set("amonut", 1.0).unwrap_err();
    assert!(matches!(unknown, Error::NoSuchName { .. }), "{unknown:?}");
    assert!(["dissolve.wgsl", "amonut", "amount"].iter().all(|word| unknown.to_string().contains(word)), "{unknown}");
    assert!(material.set("amount", 1).unwrap_err().to_string().contains("its type is f32, not i32"));
    assert!(material.get::<Image>("noise").unwrap_err().to_string().contains("has not been set"));
    assert!(material.set("noise", Canvas::new((3000.0, 4.0))?.image()).unwrap_err().to_string().contains("2,046"));
    assert_eq!(material, original);
    Ok(())
}

#[test]
fn a_tween_sets_a_parameter_of_an_effect_and_fails_without_one() -> GameResult {
    let mut game = with_fixtures("material");
    let effect = Effect::material(game.context().assets.material("dissolve.wgsl")?);
    let node = game.scene().add(Effects::new([Effect::blur(1.0), effect]));
    game.scene().run(node, Tween::param(1.0, "edge", Color::BLACK, Color::WHITE).reverse());
    game.step(0.25)?;
    let material = game.scene().part_mut::<Effects>(node).unwrap().list[1].material_mut().unwrap();
    assert_eq!(material.get::<Color>("edge")?, Color::rgb(0.75, 0.75, 0.75));

    game.scene().run(node, Tween::param(1.0, "other", 0.0, 1.0));
    assert!(game.failure().contains("other"));
    assert!(playing(Tween::param(1.0, "amount", 0.0, 1.0)).0.failure().contains("has no material"));
    Ok(())
}
