// One instance is one parallelogram, drawn as a strip of four vertices. Its fields are those of `draw::Instance`.

// Takes pixels, y down, to clip space: a scale in xy and an offset in zw.
@group(0) @binding(0) var<uniform> to_clip: vec4<f32>;
@group(0) @binding(1) var pages: texture_2d_array<f32>;
@group(0) @binding(2) var smoothly: sampler;
// The rows of `draw::Clipping::rotated_clips`. Those not in use are zero, which is inside.
@group(1) @binding(0) var<uniform> rotated_clips: array<vec4<f32>, 8>;

const PAGE_SIDE: f32 = 2048.0;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // In the page's pixels.
    @location(0) texel: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    // The page, and 1 for nearest filtering.
    @location(2) @interpolate(flat, either) page: vec2<u32>,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) edges: vec4<f32>,
    @location(1) corner: vec2<f32>,
    @location(2) area: vec4<u32>,
    @location(3) color: vec4<f32>,
    @location(4) page: vec2<u32>,
) -> Varyings {
    // A triangle's fourth vertex repeats its third.
    let vertex = min(index, 3u - (page.y >> 1u));
    let share = vec2<f32>(f32(vertex & 1u), f32(vertex >> 1u));
    let pixel = corner + edges.xy * share.x + edges.zw * share.y;
    let texel = mix(vec2<f32>(area.xy), vec2<f32>(area.zw), share) / 32.0;
    return Varyings(vec4<f32>(pixel * to_clip.xy + to_clip.zw, 0.0, 1.0), texel, color, vec2<u32>(page.x, page.y & 1u));
}

fn shade(in: Varyings) -> vec4<f32> {
    // Sampling at the middle of a texel is nearest filtering, so both filters share one draw call. The nudge settles
    // a pixel that falls exactly between two texels the same way all along an edge.
    let texel = select(in.texel, floor(in.texel + 0.002) + 0.5, in.page.y != 0u);
    return textureSampleLevel(pages, smoothly, texel / PAGE_SIDE, in.page.x, 0.0) * in.color;
}

@fragment
fn plain(in: Varyings) -> @location(0) vec4<f32> {
    return shade(in);
}

@fragment
fn slanted(in: Varyings) -> @location(0) vec4<f32> {
    var outside = 0.0;
    for (var row = 0; row < 8; row++) {
        outside = max(outside, abs(dot(rotated_clips[row].xyz, vec3<f32>(in.position.xy, 1.0)) - 0.5));
    }
    return shade(in) * step(outside, 0.5);
}

// `pages` is a picture of the size of the target.
@fragment
fn layer(in: Varyings) -> @location(0) vec4<f32> {
    return vec4<f32>(textureLoad(pages, vec2<i32>(in.position.xy), 0, 0).rgb, 1.0) * in.color;
}
