// An old television: a bulge, fringes of colour, scan lines and dark corners.
fn fragment(in: Fragment) -> vec4f {
    let middle = in.uv - 0.5;
    let uv = 0.5 + middle * (0.96 + 0.35 * dot(middle, middle));
    let fringe = vec2f(1.2, 0.0) / in.picture.size;
    let color = vec3f(sample(in.picture, uv + fringe).r, sample(in.picture, uv).g, sample(in.picture, uv - fringe).b);
    let lines = 0.95 + 0.2 * sin(uv.y * in.picture.size.y * 2.0);
    let edge = smoothstep(vec2f(0.0), vec2f(0.04), 0.5 - abs(uv - 0.5));
    return vec4f(color * lines * edge.x * edge.y, 1.0);
}
