// Scan lines, with a band that tears the picture as it climbs.
fn fragment(in: Fragment) -> vec4f {
    let band = smoothstep(0.92, 1.0, fract(in.uv.y - in.time * 0.35));
    let color = sample(in.picture, in.uv + vec2f(band * 0.03 * sin(in.screen.y), 0.0));
    let lines = 0.75 + 0.25 * sin(in.screen.y * 1.6 + in.time * 8.0);
    let glow = (1.7 * color.g + (0.15 + 0.4 * band) * color.a) * lines * smoothstep(0.0, 0.3, in.uv.y);
    return vec4f(0.3, 0.9, 1.0, 0.5) * glow;
}
