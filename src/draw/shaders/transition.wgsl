// Goes from the instance's picture to another. Value 0: the kind, in the order of `draw::Reveal`; the progress; and a
// direction. Value 1: in x, the record of the other picture.

fn mp_noise(at: vec2f) -> f32 {
    let cell = vec2u(vec2i(floor(at)) + 4096);
    var bits = (cell.x + vec4u(0u, 1u, 0u, 1u)) * 374761393u + (cell.y + vec4u(0u, 0u, 1u, 1u)) * 668265263u;
    bits = (bits ^ (bits >> vec4u(13u))) * 1274126177u;
    let corners = vec4f(bits >> vec4u(16u)) / 65535.0;
    let share = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let sides = mix(corners.xz, corners.yw, share.x);
    return mix(sides.x, sides.y, share.y);
}

// How much shows of the new picture, at a point that is reached at some share of the way.
fn mp_revealed(place: f32, progress: f32, softness: f32) -> f32 {
    return saturate((progress * (1.0 + softness) - place) / softness);
}

// A card that turns about its upright middle, seen from twice its width away.
fn mp_flip(in: Fragment, arriving: Picture, progress: f32) -> vec4f {
    let angle = 3.1415927 * (progress - step(0.5, progress));
    let seen = in.uv - 0.5;
    let distance = 2.0 + 0.6 * abs(sin(angle));
    let slant = 2.0 * cos(angle) - seen.x * sin(angle);
    let across = seen.x * distance / max(slant, 1e-4);
    let uv = vec2f(across, seen.y * (distance + across * sin(angle)) / 2.0);
    let cover = saturate((0.5 - abs(uv)) / max(fwidth(uv), vec2f(1e-6)) + 0.5);
    let face = select(mp_read(in.picture, uv + 0.5), mp_read(arriving, uv + 0.5), progress >= 0.5);
    return vec4f(face.rgb * cover.x * cover.y * (0.5 + 0.5 * cos(angle)), 1.0);
}

// A page that is rolled over a cylinder, from its bottom-right corner.
fn mp_page_turn(in: Fragment, under: vec4f, progress: f32) -> vec4f {
    let size = in.picture.pixels;
    let way = normalize(vec2f(1.0, -0.35));
    let radius = 0.09 * min(size.x, size.y);
    let axis = mix(way.x * size.x, way.y * size.y - 2.0 * radius, progress);
    let past = dot(in.uv * size, way) - axis;
    let rise = asin(saturate(past / radius));
    // Where on the flat page the two layers over this point come from.
    let front = in.uv + way * select(0.0, rise * radius - past, past > 0.0) / size;
    let back = in.uv + way * ((3.1415927 - rise) * radius - past - min(past, 0.0)) / size;
    let depth = (0.5 - abs(vec4f(front, back) - 0.5)) * size.xyxy;
    let inside = min(depth.xz, depth.yw);
    let cover = saturate(inside + 0.5) * saturate(radius - past + 0.5);

    var color = under.rgb * (1.0 - 0.5 * saturate(2.0 - past / radius) * saturate(1.0 + inside.x / radius));
    let shade = 1.0 - 0.4 * saturate(1.0 + 2.0 * inside.y / radius);
    color = mix(color, mp_read(in.picture, front).rgb * shade * (1.0 - 0.25 * rise), cover.x);
    let paper = mix(mp_read(in.picture, back).rgb, vec3f(0.93), 0.8) * (0.6 + 0.4 * cos(rise));
    return vec4f(mix(color, paper, cover.y), 1.0);
}

fn mp_shade(in: Fragment) -> vec4f {
    let how = mp_value(0u);
    let arriving = mp_picture(u32(mp_value(1u).x));
    let fresh = mp_read(arriving, in.uv);
    let from_middle = (in.uv - 0.5) * in.picture.pixels / length(in.picture.pixels);
    var share: f32;
    if how.x == 0.0 {
        share = mp_revealed(0.5 + dot(in.uv - 0.5, how.zw) / (abs(how.z) + abs(how.w)), how.y, 0.02);
    } else if how.x == 1.0 {
        share = mp_revealed(2.0 * length(from_middle), how.y, 0.01);
    } else if how.x == 2.0 {
        let clouds = 0.6 * mp_noise(from_middle * 12.0) + 0.3 * mp_noise(from_middle * 31.0) + 0.1 * mp_noise(from_middle * 90.0);
        share = mp_revealed(saturate(1.5 * clouds - 0.25), how.y, 0.03);
    } else if how.x == 3.0 {
        return mp_flip(in, arriving, how.y);
    } else {
        return mp_page_turn(in, fresh, how.y);
    }
    return mix(in.color, fresh, share);
}
