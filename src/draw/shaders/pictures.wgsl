// Reading records, and the pictures that they describe. `draw/records.rs` has the layouts.

const mp_POINTER = 0x1fffffu;
// The bits of a picture, besides `mp_PAGE` and `mp_NEAREST`.
const mp_IN_SOURCE = 0x200u;
const mp_IN_SECOND = 0x400u;
const mp_EXTENDS = 0x800u;

fn mp_words(at: u32) -> vec4u {
    return textureLoad(mp_records, vec2u(at & 1023u, at >> 10u), 0);
}

fn mp_floats(at: u32) -> vec4f {
    return bitcast<vec4f>(mp_words(at));
}

fn mp_levels(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn mp_picture(at: u32) -> Picture {
    let sizes = mp_floats(at);
    let place = mp_words(at + 1u);
    return Picture(sizes.xy, sizes.zw, bitcast<vec2f>(place.xy), mp_floats(at + 2u), place.z);
}

// Filters at a point, in pixels from the picture's top-left corner. Past what is kept, the edge goes on.
fn mp_extended(picture: Picture, at: vec2f) -> vec4f {
    let wanted = mp_filtered(picture.mp_origin + at, picture.mp_bits);
    let within = min(max(wanted, picture.mp_kept.xy + 0.5), picture.mp_kept.zw - 0.5);
    if (picture.mp_bits & mp_IN_SOURCE) != 0u {
        return textureSampleLevel(mp_source, mp_smoothly, within / vec2f(textureDimensions(mp_source)), 0.0);
    } else if (picture.mp_bits & mp_IN_SECOND) != 0u {
        return textureSampleLevel(mp_second, mp_smoothly, within / vec2f(textureDimensions(mp_second)), 0.0);
    }
    return mp_on_page(within, picture.mp_bits) * step(0.001, picture.pixels.x);
}

fn mp_from_top_left(picture: Picture, uv: vec2f) -> vec2f {
    return vec2f(uv.x, 1.0 - uv.y) * picture.pixels;
}

// Filters a target as if it lay among clear pixels, unless it stands for all that there is to see.
fn mp_read(picture: Picture, uv: vec2f) -> vec4f {
    let at = mp_from_top_left(picture, uv);
    let depth = min(picture.mp_origin + at - picture.mp_kept.xy, picture.mp_kept.zw - picture.mp_origin - at);
    let cover = saturate(depth + 0.5);
    return mp_extended(picture, at) * select(cover.x * cover.y, 1.0, (picture.mp_bits & mp_EXTENDS) != 0u);
}

// Filters a picture that repeats along the axes that `wraps`, and whose edge goes on along any other.
fn mp_wrapped(picture: Picture, uv: vec2f, wraps: vec2<bool>) -> vec4f {
    let pixels = max(picture.pixels, vec2f(1.0));
    let at = mp_filtered(mp_from_top_left(picture, select(saturate(uv), fract(uv), wraps)), picture.mp_bits) - 0.5;
    let first = floor(at) + 0.5;
    let low = select(first, first + pixels, wraps & (first < vec2f(0.0)));
    let high = select(first + 1.0, first + 1.0 - pixels, wraps & (first + 1.0 > pixels));
    let share = fract(at);
    let top = mix(mp_extended(picture, low), mp_extended(picture, vec2f(high.x, low.y)), share.x);
    let bottom = mix(mp_extended(picture, vec2f(low.x, high.y)), mp_extended(picture, high), share.x);
    return mix(top, bottom, share.y);
}

fn sample(picture: Picture, uv: vec2f) -> vec4f {
    let is_inside = all(abs(uv - 0.5) <= vec2f(0.5));
    return select(vec4f(0.0), mp_extended(picture, mp_from_top_left(picture, uv)), is_inside);
}

fn sample_tiled(picture: Picture, uv: vec2f) -> vec4f {
    return mp_wrapped(picture, uv, vec2(true));
}

fn texel(picture: Picture, pixel: vec2i) -> vec4f {
    let at = min(max(vec2f(pixel) + 0.5, vec2f(0.5)), picture.pixels - 0.5);
    return mp_extended(picture, vec2f(at.x, picture.pixels.y - at.y));
}
