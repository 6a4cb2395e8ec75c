// Burns a picture away, from the darkest of the noise to the lightest.
struct Params { amount: f32, edge: vec4f, noise: Picture }

fn fragment(in: Fragment, params: Params) -> vec4f {
    let left = sample_tiled(params.noise, in.local / 320.0).r - params.amount;
    let ember = mix(vec4f(1.0, 0.95, 0.7, 1.0), params.edge, smoothstep(0.0, 0.05, left)) * in.color.a;
    return mix(ember, in.color, smoothstep(0.05, 0.16, left)) * smoothstep(0.0, 0.01, left);
}
