// Flames of colour around a picture. Give it a margin of its width.
struct Params { width: f32, color: vec4f }
const defaults = Params(20.0, vec4f(0.7, 0.3, 1.0, 1.0));

fn fragment(in: Fragment, params: Params) -> vec4f {
    let flicker = 0.8 + 0.2 * sin(in.local.y * 0.12 - in.time * 6.0 + 2.0 * sin(in.local.x * 0.1));
    var near = 0.0;
    for (var tap = 0.5; tap < 32.0; tap += 1.0) {
        let way = vec2f(cos(tap * 2.4), sin(tap * 2.4)) * sqrt(tap / 32.0) * params.width * flicker;
        near += sample(in.picture, in.uv + way / in.picture.size).a / 32.0;
    }
    let aura = mix(params.color, vec4f(1.0), smoothstep(0.25, 0.6, near)) * smoothstep(0.0, 0.3, near);
    return in.color + aura * (1.0 - in.color.a);
}
