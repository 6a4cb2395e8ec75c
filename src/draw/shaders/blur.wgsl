// One direction of a Gaussian blur. Value 0: the step in uv from one pixel to the next, and sigma in pixels.
fn mp_shade(in: Fragment) -> vec4f {
    let blur = mp_value(0u);
    let falloff = -0.5 / (blur.z * blur.z);
    var sum = mp_read(in.picture, in.uv);
    var total = 1.0;
    // One filtered read between two pixels stands for both.
    for (var near = 1.0; near <= ceil(3.0 * blur.z); near += 2.0) {
        let weights = exp(vec2f(near * near, (near + 1.0) * (near + 1.0)) * falloff);
        let weight = weights.x + weights.y;
        let offset = blur.xy * (near + weights.y / max(weight, 1e-20));
        sum += (mp_read(in.picture, in.uv + offset) + mp_read(in.picture, in.uv - offset)) * weight;
        total += 2.0 * weight;
    }
    return sum / total;
}
