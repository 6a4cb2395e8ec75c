// Shows at each point what is at another. Value 0: the kind, in the order of `draw::effect::Warp`; the strength; a length;
// and a speed. Value 1: the matrix from distances in the node's space to distances in uv. Value 2: in xy, the centre.
fn mp_shade(in: Fragment) -> vec4f {
    let warp = mp_value(0u);
    let way = in.local - mp_value(2u).xy;
    let away = length(way);
    let nearness = saturate(1.0 - away / warp.z);
    var shift: vec2f;
    if warp.x == 0.0 {
        shift = warp.y * sin(6.2831853 * (in.local.yx / warp.z + fract(in.time * warp.w)));
    } else if warp.x == 1.0 {
        shift = way / max(away, warp.z / 2.0) * warp.y * sin(6.2831853 * (away / warp.z - fract(in.time * warp.w)));
    } else if warp.x == 2.0 {
        let turn = radians(warp.y) * nearness * nearness;
        shift = way * (cos(turn) - 1.0) + vec2f(-way.y, way.x) * sin(turn);
    } else {
        shift = way * (exp2(-warp.y * nearness * (2.0 - nearness)) - 1.0);
    }
    let to_uv = mp_value(1u);
    return mp_read(in.picture, in.uv + to_uv.xy * shift.x + to_uv.zw * shift.y);
}
