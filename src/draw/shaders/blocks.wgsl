// Gives each cell of a grid the colour at its middle. Value 0: a corner of the grid and the size of a cell, in pixels.
// Value 1: in xy, the step in uv from one pixel to the next.
fn mp_shade(in: Fragment) -> vec4f {
    let grid = mp_value(0u);
    let middle = grid.xy + (floor((mp_pixel - grid.xy) / grid.zw) + 0.5) * grid.zw;
    return mp_read(in.picture, in.uv + (middle - mp_pixel) * mp_value(1u).xy);
}
