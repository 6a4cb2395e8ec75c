// The shaders for instances that have no record. A run gets the cheapest that will do: `plain` for pictures with a border
// in the atlas; `rich`, which also takes those without one and those on a target; and `full`, for figures and rotated clips.

struct Plain {
    @builtin(position) position: vec4f,
    // In the page's pixels.
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) bits: u32,
}

struct Rich {
    @builtin(position) position: vec4f,
    // In the pixels of the page, or of the target.
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) bits: u32,
    @location(3) @interpolate(flat, either) limits: vec4f,
}

struct Full {
    @builtin(position) position: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) bits: u32,
    @location(3) @interpolate(flat, either) limits: vec4f,
    @location(4) @interpolate(flat, either) extent: vec3f,
}

@vertex
fn plain_vertex(@builtin(vertex_index) index: u32, instance: mp_Instance) -> Plain {
    let share = mp_share(index, instance);
    let texel = mix(vec2f(instance.area.xy), vec2f(instance.area.zw), share) / 32.0;
    return Plain(mp_position(mp_pixel_at(share, instance)), texel, instance.color, instance.bits);
}

@fragment
fn plain(in: Plain) -> @location(0) vec4f {
    return mp_on_page(mp_filtered(in.texel, in.bits), in.bits) * in.color;
}

@vertex
fn rich_vertex(@builtin(vertex_index) index: u32, instance: mp_Instance) -> Rich {
    let share = mp_share(index, instance);
    let area = mp_area(instance);
    let position = mp_position(mp_pixel_at(share, instance));
    return Rich(position, mix(area.xy, area.zw, share), instance.color, instance.bits, mp_limits(area, instance.bits));
}

@fragment
fn rich(in: Rich) -> @location(0) vec4f {
    return mp_in_area(in.texel, in.bits, in.limits) * in.color;
}

@vertex
fn full_vertex(@builtin(vertex_index) index: u32, instance: mp_Instance) -> Full {
    let share = mp_figure_share(index, instance);
    let figure = mp_figure(share, instance);
    let position = mp_position(mp_pixel_at(share, instance));
    return Full(position, figure.at, instance.color, instance.bits, figure.limits, figure.extent);
}

@fragment
fn full(in: Full) -> @location(0) vec4f {
    let shown = mp_in_figure(mp_Figure(in.at, in.limits, in.extent), in.bits);
    return shown * in.color * mp_unclipped(in.position.xy + mp_pass.origin.xy);
}
