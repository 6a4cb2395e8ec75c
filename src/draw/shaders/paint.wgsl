// Draws instances that have a record. `mp_shade`, which is appended, is the material or nothing.

// The flags of a paint; see `draw/records.rs`.
const mp_LIT = 1u << 21u;
const mp_MASKED = 1u << 22u;
const mp_INVERTED = 1u << 23u;
const mp_FROM_PICTURE = 1u << 24u;
const mp_UV_RECT = 1u << 25u;
const mp_UV_BOUNDS = 1u << 26u;
const mp_VERTICES = 1u << 27u;
const mp_GRADIENT = 1u << 28u;
const mp_NORMALS = 1u << 29u;
const mp_MAPPED = 1u << 30u;
const mp_DARK = 1u << 31u;
const mp_WRAPS = vec2u(1u << 21u, 1u << 22u);
// What a light map holds for 1 is 255 of its 1,023 levels.
const mp_LIGHT_RANGE = 1023.0 / 255.0;

struct mp_Varyings {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) uv: vec2f,
    @location(2) local: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) paint: vec4u,
    @location(5) @interpolate(flat, either) bits: u32,
    @location(6) @interpolate(flat, either) limits: vec4f,
    // The unit vectors, in pixels, that run rightwards and downwards in the picture.
    @location(7) @interpolate(flat, either) axes: vec4f,
    // Of the picture, in points.
    @location(8) @interpolate(flat, either) size: vec2f,
    @location(9) @interpolate(flat, either) tint: vec4f,
    @location(10) @interpolate(flat, either) extent: vec3f,
}

// The pixel of the screen that is being shaded, and the record that has the material's first values.
var<private> mp_pixel: vec2f;
var<private> mp_values: u32;

fn mp_value(place: u32) -> vec4f {
    return mp_floats(mp_values + place);
}

fn mp_inverse(columns: vec4f) -> mat2x2f {
    let area = columns.x * columns.w - columns.y * columns.z;
    return mat2x2f(columns.w, -columns.y, -columns.z, columns.x) * select(1.0 / area, 0.0, area == 0.0);
}

@vertex
fn mp_vertex(@builtin(vertex_index) index: u32, instance: mp_Instance) -> mp_Varyings {
    let share = mp_figure_share(index, instance);
    let area = mp_area(instance);
    let pixel = mp_pixel_at(share, instance);
    let record = instance.bits >> 11u;
    let paint = mp_words(record);
    var out: mp_Varyings;
    out.position = mp_position(pixel);
    let figure = mp_figure(share, instance);
    out.texel = figure.at;
    out.limits = figure.limits;
    out.extent = figure.extent;
    out.color = instance.color;
    out.paint = paint;
    out.bits = instance.bits;
    out.tint = vec4f(1.0);

    var to_local = mat2x2f();
    if paint.z != 0u {
        let surface = mp_words(paint.z + 1u);
        to_local = mp_inverse(mp_floats(paint.z));
        out.local = to_local * (pixel - bitcast<vec2f>(surface.xy));
        out.tint = mp_levels(surface.z);
    }

    // The shares of the picture, with y down: at the first corner, and from there along each edge.
    var start = vec2f(0.0);
    var spans = vec4f(select(1.0, -1.0, area.z < area.x), 0.0, 0.0, select(1.0, -1.0, area.w < area.y));
    let detail = mp_floats(record + 1u);
    if (paint.y & mp_UV_RECT) != 0u {
        start = detail.xy;
        spans = vec4f(detail.z - detail.x, 0.0, 0.0, detail.w - detail.y);
    } else if (paint.y & mp_VERTICES) != 0u {
        let rest = mp_words(record + 2u);
        start = detail.xy;
        spans = vec4f(detail.zw, bitcast<vec2f>(rest.xy)) - start.xyxy;
        let is_second = share.x > 0.0 && (paint.y & mp_DARK) == 0u;
        out.color = select(select(out.color, mp_levels(rest.z), is_second), mp_levels(rest.w), share.y > 0.0);
    }
    let down_uv = start + spans.xy * share.x + spans.zw * share.y;
    out.uv = vec2f(down_uv.x, 1.0 - down_uv.y);
    let sides = mat2x2f(instance.edges.xy, instance.edges.zw) * mp_inverse(spans);
    out.axes = vec4f(sides[0] / max(length(sides[0]), 1e-20), sides[1] / max(length(sides[1]), 1e-20));
    out.size = vec2f(length(to_local * sides[0]), length(to_local * sides[1]));
    if (paint.y & mp_UV_BOUNDS) != 0u {
        out.size = detail.zw - detail.xy;
        out.uv = (out.local - detail.xy) / max(out.size, vec2f(1e-20));
    }
    return out;
}

// An additive colour has no alpha. This gives it the least that it could have had.
fn mp_with_coverage(color: vec4f) -> vec4f {
    return vec4f(color.rgb, select(color.a, max(color.r, max(color.g, color.b)), color.a == 0.0));
}

fn mp_gradient(surface: u32, local: vec2f) -> vec4f {
    let ends = mp_floats(surface - 1u);
    let about = mp_words(surface - 2u);
    let way = ends.zw - ends.xy;
    let square = max(dot(way, way), 1e-20);
    let offset = local - ends.xy;
    let place = select(dot(offset, way) / square, sqrt(dot(offset, offset) / square), about.z != 0u);
    var color = mp_floats(about.x + 1u);
    for (var stop = 0u; stop < about.y; stop++) {
        let stretch = mp_floats(about.x + 2u * stop);
        color = mix(color, mp_floats(about.x + 2u * stop + 1u), saturate((place - stretch.x) * stretch.y));
    }
    return color;
}

// What the instance shows of its picture.
fn mp_pictured(in: mp_Varyings, picture: Picture) -> vec4f {
    let flags = in.paint.y;
    if (flags & mp_FROM_PICTURE) == 0u {
        return mp_in_figure(mp_Figure(in.texel, in.limits, in.extent), in.bits);
    } else if (picture.mp_bits & (mp_IN_SOURCE | mp_IN_SECOND)) != 0u {
        return mp_read(picture, in.uv);
    }
    let wraps = (vec2u(in.paint.w) & mp_WRAPS) != vec2u(0u);
    if any(wraps) {
        return mp_wrapped(picture, in.uv, wraps);
    }
    return sample(picture, select(saturate(in.uv), in.uv, (flags & mp_UV_RECT) != 0u));
}

// The instance's normal, turned as its picture is and encoded as a colour.
fn mp_normal(in: mp_Varyings, shown: vec4f) -> vec4f {
    var normal = vec3f(0.0, 0.0, 1.0);
    if (in.paint.y & mp_MAPPED) != 0u {
        let stored = (shown.rgb / max(shown.a, 1e-4) * 255.0 - 128.0) / 127.0;
        normal = vec3f(stored.x * in.axes.xy - stored.y * in.axes.zw, stored.z);
    }
    return vec4f(saturate((normal * 127.0 + 128.0) / 255.0), 1.0) * shown.a * in.color.a;
}

fn mp_describe(in: mp_Varyings, picture: Picture, color: vec4f) -> Fragment {
    let spaces = mp_words(in.paint.z + 1u).w;
    let to_world = mp_floats(spaces);
    let rest = mp_words(spaces + 1u);
    let to_screen = mp_floats(spaces + 2u);
    let world = to_world.xy * mp_pixel.x + to_world.zw * mp_pixel.y + bitcast<vec2f>(rest.xy);
    let time = bitcast<f32>(rest.z) + mp_pass.clocks[rest.w & 3u];
    return Fragment(color, picture, in.uv, in.local, world, mp_pixel * to_screen.xy + to_screen.zw, time);
}

@fragment
fn mp_fragment(in: mp_Varyings) -> @location(0) vec4f {
    mp_pixel = in.position.xy + mp_pass.origin.xy;
    mp_values = in.paint.z + 2u;
    let flags = in.paint.y;
    var picture = mp_picture(in.paint.w & mp_POINTER);
    picture.mp_bits |= in.bits & mp_NEAREST;
    picture.size = select(in.size, picture.size, (flags & mp_VERTICES) != 0u);
    var shown = mp_pictured(in, picture);

    var cover = mp_unclipped(mp_pixel);
    if (flags & mp_NORMALS) != 0u {
        return mp_normal(in, shown) * cover;
    }
    // A shape's picture only smooths its edge, which a material should not undo.
    if (flags & mp_UV_BOUNDS) != 0u {
        cover *= shown.a;
        shown = vec4f(1.0);
    }
    let own = mp_with_coverage(in.color);
    let is_additive = own.a > in.color.a;
    var color = shown * own;
    if (flags & mp_DARK) != 0u {
        color += vec4f((shown.a - shown.rgb) * mp_levels(mp_words((in.bits >> 11u) + 2u).z).rgb, 0.0);
    }
    if (flags & mp_GRADIENT) != 0u {
        color *= mp_gradient(in.paint.z, in.local);
    }
    color = mp_shade(mp_describe(in, picture, color)) * in.tint;

    if (flags & (mp_LIT | mp_MASKED)) != 0u {
        let region = mp_floats(flags & mp_POINTER);
        let at = mp_pixel - region.xy;
        let last = min(region.zw, vec2f(textureDimensions(mp_second))) - 0.5;
        let second = textureLoad(mp_second, vec2i(clamp(at, vec2f(0.5), last)), 0);
        if (flags & mp_MASKED) != 0u {
            let mask = select(0.0, second.a, all(at > vec2f(0.0)) && all(at < region.zw));
            cover *= select(mask, 1.0 - mask, (flags & mp_INVERTED) != 0u);
        } else if !is_additive {
            color = vec4f(min(color.rgb * second.rgb * mp_LIGHT_RANGE, max(color.rgb, vec3f(color.a))), color.a);
        }
    }
    let flash = mp_levels(in.paint.x);
    let flashed = min(color.rgb * (1.0 - flash.a) + flash.rgb * color.a, max(color.rgb, vec3f(color.a)));
    return vec4f(flashed, select(color.a, 0.0, is_additive)) * cover;
}
