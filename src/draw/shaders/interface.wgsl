// The types that a material is given; see docs/materials.md.

struct Picture {
    size: vec2f,
    pixels: vec2f,
    // In pixels of its texture: the top-left corner of the whole picture, and the rectangle that is kept of it.
    mp_origin: vec2f,
    mp_kept: vec4f,
    mp_bits: u32,
}

struct Fragment {
    color: vec4f,
    picture: Picture,
    uv: vec2f,
    local: vec2f,
    world: vec2f,
    screen: vec2f,
    time: f32,
}
