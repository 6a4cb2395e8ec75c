// A glint that crosses the screen.
fn fragment(in: Fragment) -> vec4f {
    let away = abs(fract((in.screen.x + 0.6 * in.screen.y) / 500.0 - in.time * 0.4) - 0.5) * 500.0;
    return mix(in.color, vec4f(in.color.a), 0.8 * (1.0 - smoothstep(4.0, 22.0, away)));
}
