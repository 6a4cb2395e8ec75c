// One instance is one parallelogram, drawn as a strip of four vertices. Its fields are those of `draw::Instance`.
//
// There are three ways to shade one, and a run gets the cheapest that will do: `plain` for pictures with a border in the
// atlas; `rich`, which also takes those without one and those on a target; and `rich_clipped`, under rotated clips.

struct PassUniforms {
    // Takes pixels of the screen, y down, to clip space: a scale in xy and an offset in zw.
    to_clip: vec4<f32>,
    // In xy, the pixel of the screen that the target starts at.
    origin: vec4<f32>,
}

@group(0) @binding(0) var pages: texture_2d_array<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(1) @binding(0) var<uniform> this_pass: PassUniforms;
// The rows of `draw::Clipping::rotated_clips`.
@group(1) @binding(1) var<uniform> rotated_clips: array<vec4<f32>, 8>;
// The target that the run reads.
@group(2) @binding(0) var source: texture_2d<f32>;

const PAGE_SIDE: f32 = 2048.0;
const NEAREST: u32 = 1u;
const TRIANGLE: u32 = 2u;
const CLAMPED: u32 = 4u;
const FROM_TARGET: u32 = 8u;

struct Instance {
    @location(0) edges: vec4<f32>,
    @location(1) corner: vec2<f32>,
    @location(2) area: vec4<u32>,
    @location(3) color: vec4<f32>,
    // The page, and the flags.
    @location(4) page: vec2<u32>,
}

struct Plain {
    @builtin(position) position: vec4<f32>,
    // In the page's pixels.
    @location(0) texel: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    // The page, and 1 for nearest filtering.
    @location(2) @interpolate(flat, either) page: vec2<u32>,
}

struct Rich {
    @builtin(position) position: vec4<f32>,
    // In the pixels of the page, or of the target.
    @location(0) texel: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    // The page, and the flags.
    @location(2) @interpolate(flat, either) page: vec2<u32>,
    // The least and the most that `texel` may be.
    @location(3) @interpolate(flat, either) limits: vec4<f32>,
}

// How far along each edge a vertex is. A triangle's fourth vertex repeats its third.
fn share_of(index: u32, instance: Instance) -> vec2<f32> {
    let vertex = min(index, 3u - (instance.page.y & TRIANGLE) / TRIANGLE);
    return vec2<f32>(f32(vertex & 1u), f32(vertex >> 1u));
}

fn position_of(share: vec2<f32>, instance: Instance) -> vec4<f32> {
    let pixel = instance.corner + instance.edges.xy * share.x + instance.edges.zw * share.y;
    return vec4<f32>(pixel * this_pass.to_clip.xy + this_pass.to_clip.zw, 0.0, 1.0);
}

// Sampling at the middle of a texel is nearest filtering, so both filters share one draw call. The nudge settles a pixel
// that falls exactly between two texels the same way all along an edge.
fn filtered(texel: vec2<f32>, is_nearest: bool) -> vec2<f32> {
    return select(texel, floor(texel + 0.002) + 0.5, is_nearest);
}

@vertex
fn plain_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Plain {
    let share = share_of(index, instance);
    let texel = mix(vec2<f32>(instance.area.xy), vec2<f32>(instance.area.zw), share) / 32.0;
    let page = vec2<u32>(instance.page.x, instance.page.y & NEAREST);
    return Plain(position_of(share, instance), texel, instance.color, page);
}

@fragment
fn plain(in: Plain) -> @location(0) vec4<f32> {
    let texel = filtered(in.texel, in.page.y != 0u);
    return textureSampleLevel(pages, smoothly, texel / PAGE_SIDE, in.page.x, 0.0) * in.color;
}

@vertex
fn rich_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Rich {
    let share = share_of(index, instance);
    let flags = instance.page.y;
    let bits = vec4<f32>(instance.area);
    let area = select(bits, vec4<f32>(65536.0), bits == vec4<f32>(65535.0));
    let unit = select(32.0, 1.0, (flags & FROM_TARGET) != 0u);
    let inside = area / 32.0 + vec4<f32>(0.5, 0.5, -0.5, -0.5);
    let limits = select(vec4<f32>(0.0, 0.0, PAGE_SIDE, PAGE_SIDE), inside, (flags & CLAMPED) != 0u);
    return Rich(position_of(share, instance), mix(area.xy, area.zw, share) / unit, instance.color, instance.page, limits);
}

fn shade(in: Rich) -> vec4<f32> {
    if (in.page.y & FROM_TARGET) != 0u {
        return textureLoad(source, vec2<i32>(in.texel), 0) * in.color;
    }
    let texel = clamp(filtered(in.texel, (in.page.y & NEAREST) != 0u), in.limits.xy, in.limits.zw);
    return textureSampleLevel(pages, smoothly, texel / PAGE_SIDE, in.page.x, 0.0) * in.color;
}

@fragment
fn rich(in: Rich) -> @location(0) vec4<f32> {
    return shade(in);
}

@fragment
fn rich_clipped(in: Rich) -> @location(0) vec4<f32> {
    let pixel = vec3<f32>(in.position.xy + this_pass.origin.xy, 1.0);
    var outside = 0.0;
    for (var row = 0; row < 8; row++) {
        outside = max(outside, abs(dot(rotated_clips[row].xyz, pixel) - 0.5));
    }
    return shade(in) * step(outside, 0.5);
}
