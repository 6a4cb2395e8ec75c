// Adds one light to a light map. `draw/painter/lights.rs` writes the values:
// 0: the colour, and the radius or 0 for a sun.
// 1: the vector to the light in pixels, from the screen's corner or for a sun from anywhere; and 1 if there are normals.
// 2: the cosines at which a cone starts and ends to fade, and the pixel that the normals start at.
// 3: the record of the shadow map or 0, the softness, and for a sun the y of the first bin and the bins to a point.

const mp_BINS = 2048;
const mp_TURN = 6.2831853;

// How much of a light is hidden. Each bin of a shadow map has how near the light the shadow starts.
fn mp_shadow(local: vec2f, is_sun: bool) -> f32 {
    let map = mp_value(3u);
    let first = u32(map.x);
    let place = select(atan2(local.y, local.x) / mp_TURN * f32(mp_BINS), (local.y - map.z) * map.w, is_sun);
    let nearness = select(1.0 / max(length(local), 1e-9), -local.x, is_sun);
    // How many bins to each side count. A sun's penumbra widens with the distance from its caster.
    let reach = select(max(map.y, 0.5), select(0.5, 32.0, map.y > 0.0), is_sun);
    let stride = max(1, i32(ceil(reach / 32.0)));
    var hidden = 0.0;
    for (var group = i32(floor((place - reach) / 4.0)); f32(4 * group) < place + reach; group += stride) {
        let wrapped = select(group & (mp_BINS / 4 - 1), clamp(group, 0, mp_BINS / 4 - 1), is_sun);
        let starts = mp_floats(first + u32(wrapped));
        let half = select(vec4f(reach), clamp((starts - nearness) * map.y * map.w, vec4f(0.5), vec4f(reach)), is_sun);
        let low = f32(4 * group) + vec4f(0.0, 1.0, 2.0, 3.0) * f32(stride) - place;
        let overlap = max(min(low + f32(stride), half) - max(low, -half), vec4f(0.0));
        hidden += dot(overlap / (2.0 * half), step(vec4f(nearness), starts));
    }
    return min(hidden, 1.0);
}

fn mp_shade(in: Fragment) -> vec4f {
    let light = mp_value(0u);
    let toward = mp_value(1u);
    let cone = mp_value(2u);
    let is_sun = light.w == 0.0;
    var strength = 1.0;
    if !is_sun {
        let falloff = max(1.0 - dot(in.local, in.local) / (light.w * light.w), 0.0);
        let ahead = in.local.x / max(length(in.local), 1e-9);
        strength = falloff * falloff * (1.0 - smoothstep(-cone.x, -cone.y, -ahead));
    }
    if strength > 0.0 && mp_value(3u).x > 0.0 {
        strength *= 1.0 - mp_shadow(in.local, is_sun);
    }
    if toward.w > 0.0 {
        let stored = textureLoad(mp_source, vec2i(mp_pixel - cone.zw), 0).rgb * 255.0 - 128.0;
        let normal = stored / max(length(stored), 1e-3);
        let way = toward.xyz - vec3f(select(mp_pixel, vec2f(0.0), is_sun), 0.0);
        let unit = way / max(length(way), 1e-9);
        strength *= max(0.0, 1.0 + dot(normal, unit) - unit.z);
    }
    return vec4f(in.color.rgb * light.rgb * strength / mp_LIGHT_RANGE, 0.0);
}
