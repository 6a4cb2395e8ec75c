// Looks each pixel's brightness up in a strip of colours.
struct Params { palette: Picture }

fn fragment(in: Fragment, params: Params) -> vec4f {
    let brightness = dot(in.color.rgb, vec3f(0.5, 0.4, 0.1)) / max(in.color.a, 0.001);
    return sample(params.palette, vec2f(saturate(brightness), 0.5)) * in.color.a;
}
