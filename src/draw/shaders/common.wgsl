// What every shader has: the bindings, and the instance. Names start with `mp_`, to keep clear of a material's own.

struct mp_Pass {
    // Takes pixels of the screen, y down, to clip space: a scale in xy and an offset in zw.
    to_clip: vec4f,
    // In xy, the pixel of the screen that the target starts at.
    origin: vec4f,
    // `draw::DrawList::clocks`, and then 0.
    clocks: vec4f,
}

@group(0) @binding(0) var mp_pages: texture_2d_array<f32>;
@group(0) @binding(1) var mp_smoothly: sampler;
@group(0) @binding(2) var mp_records: texture_2d<u32>;
@group(1) @binding(0) var<uniform> mp_pass: mp_Pass;
// The rows of `draw::Clipping::rotated_clips`.
@group(1) @binding(1) var<uniform> mp_rotated_clips: array<vec4f, 8>;
// The targets that the run reads.
@group(2) @binding(0) var mp_source: texture_2d<f32>;
@group(3) @binding(0) var mp_second: texture_2d<f32>;

// One parallelogram, drawn as a strip of four vertices. Its fields are those of `draw::Instance`.
struct mp_Instance {
    @location(0) edges: vec4f,
    @location(1) corner: vec2f,
    @location(2) area: vec4u,
    @location(3) color: vec4f,
    @location(4) bits: u32,
}

const mp_PAGE_SIDE = 2048.0;
const mp_PAGE = 0xffu;
const mp_NEAREST = 0x100u;
const mp_KIND = 0x600u;
const mp_TRIANGLE = 0x200u;
const mp_CLAMPED = 0x400u;
const mp_FROM_TARGET = 0x600u;

// How far along each edge a vertex is. A triangle's fourth vertex repeats its third.
fn mp_share(index: u32, instance: mp_Instance) -> vec2f {
    let vertex = min(index, select(3u, 2u, (instance.bits & mp_KIND) == mp_TRIANGLE));
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

fn mp_pixel_at(share: vec2f, instance: mp_Instance) -> vec2f {
    return instance.corner + instance.edges.xy * share.x + instance.edges.zw * share.y;
}

fn mp_position(pixel: vec2f) -> vec4f {
    return vec4f(pixel * mp_pass.to_clip.xy + mp_pass.to_clip.zw, 0.0, 1.0);
}

// An instance's area, in pixels of its page or target.
fn mp_area(instance: mp_Instance) -> vec4f {
    let bits = vec4f(instance.area);
    let unit = select(32.0, 1.0, (instance.bits & (mp_KIND | mp_NEAREST)) == mp_FROM_TARGET);
    return select(bits, vec4f(65536.0), bits == vec4f(65535.0)) / unit;
}

// The least and the most pixel that may be sampled.
fn mp_limits(area: vec4f, bits: u32) -> vec4f {
    let page = vec4f(0.0, 0.0, mp_PAGE_SIDE, mp_PAGE_SIDE);
    return select(page, area + vec4f(0.5, 0.5, -0.5, -0.5), (bits & mp_KIND) == mp_CLAMPED);
}

// Sampling at the middle of a texel is nearest filtering, so both filters share one draw call. The nudge settles a pixel
// that falls exactly between two texels the same way all along an edge.
fn mp_filtered(at: vec2f, bits: u32) -> vec2f {
    return select(at, floor(at + 0.002) + 0.5, (bits & mp_NEAREST) != 0u);
}

fn mp_on_page(at: vec2f, bits: u32) -> vec4f {
    return textureSampleLevel(mp_pages, mp_smoothly, at / mp_PAGE_SIDE, bits & mp_PAGE, 0.0);
}

// What an instance's area shows at a point of it.
fn mp_in_area(at: vec2f, bits: u32, limits: vec4f) -> vec4f {
    if (bits & mp_KIND) == mp_FROM_TARGET {
        return textureLoad(mp_source, vec2i(at), 0);
    }
    return mp_on_page(clamp(mp_filtered(at, bits), limits.xy, limits.zw), bits);
}

// 1 inside all the rotated clips, and otherwise 0.
fn mp_unclipped(pixel: vec2f) -> f32 {
    var outside = 0.0;
    if any(mp_rotated_clips[0] != vec4f(0.0)) {
        for (var row = 0; row < 8; row++) {
            outside = max(outside, abs(dot(mp_rotated_clips[row].xyz, vec3f(pixel, 1.0)) - 0.5));
        }
    }
    return step(outside, 0.5);
}
