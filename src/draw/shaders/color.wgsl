// Changes colours. Values 0 to 2: the rows of a matrix, each with its offset. Value 3: in x, the brightness under which
// nothing is kept, or a negative number to keep all.
fn mp_shade(in: Fragment) -> vec4f {
    let cover = max(in.color.a, max(in.color.r, max(in.color.g, in.color.b)));
    let given = vec4f(in.color.rgb, cover);
    let color = clamp(vec3f(dot(mp_value(0u), given), dot(mp_value(1u), given), dot(mp_value(2u), given)), vec3f(0.0), vec3f(cover));
    let threshold = mp_value(3u).x;
    let kept = saturate((max(color.r, max(color.g, color.b)) - threshold) / max(1.0 - threshold, 1e-4));
    return vec4f(color, in.color.a) * select(kept, 1.0, threshold < 0.0);
}
