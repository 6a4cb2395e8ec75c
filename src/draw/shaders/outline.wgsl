// Finds the pixels near a picture, first along rows and then along columns. Value 0: the step in uv from one pixel to
// the next, and the width in pixels. Value 1: the colour.
//
// The first pass keeps the distance to the nearest pixel that is partly covered, that pixel's alpha, and the distance to
// the nearest that is wholly covered. Distances are kept as 1 less their 255ths, so that a clear pixel is far from all.
fn mp_shade(in: Fragment) -> vec4f {
    let outline = mp_value(0u);
    let reach = ceil(outline.z);
    if outline.x != 0.0 {
        var nearest = vec3f(0.0);
        for (var away = reach; away >= 0.0; away -= 1.0) {
            let offset = outline.xy * away;
            let alpha = max(mp_read(in.picture, in.uv + offset).a, mp_read(in.picture, in.uv - offset).a);
            let nearness = 1.0 - away / 255.0;
            nearest = select(nearest, vec3f(nearness, alpha, nearness), vec3(alpha > 0.2, alpha > 0.2, alpha > 0.95));
        }
        return vec4f(nearest, 1.0);
    }
    var least = 255.0;
    for (var away = -reach; away <= reach; away += 1.0) {
        let row = mp_read(in.picture, in.uv + outline.xy * away);
        let along = (1.0 - row.rb) * 255.0;
        least = min(least, min(length(vec2f(along.x, away)) + 1.0 - row.g, length(vec2f(along.y, away))));
    }
    return mp_value(1u) * saturate(outline.z + 1.0 - least);
}
