// Instances whose edge is worked out for each pixel: rounded boxes, and pictures that are sharpened.

const mp_SHARPENED = 0x700u;
const mp_QUARTER_TURN = 1.5707964;
// How far, in pixels, a chord may stray from its arc, as in `geometry::contour`.
const mp_TOLERANCE = 0.08;

// What a fragment needs of any instance.
struct mp_Figure {
    // A point of its area; or for a rounded box, the pixels from its middle along its edges.
    at: vec2f,
    // As `mp_limits` gives; or for a rounded box, the radii of its corners and the widths of its band, in pixels.
    limits: vec4f,
    // Half the size of a rounded box, and the chords of a corner; or how many times a sharpened picture is magnified.
    extent: vec3f,
}

fn mp_is_rounded(bits: u32) -> bool {
    return (bits & mp_SHARPENED) == mp_FROM_TARGET && (bits & mp_PAGE) != 0u;
}

fn mp_sides(instance: mp_Instance) -> vec2f {
    return vec2f(length(instance.edges.xy), length(instance.edges.zw));
}

// As `mp_share`. A rounded box is given half a pixel all round, for its smooth edge.
fn mp_figure_share(index: u32, instance: mp_Instance) -> vec2f {
    let share = mp_share(index, instance);
    return select(share, share + (share - 0.5) / mp_sides(instance), mp_is_rounded(instance.bits));
}

fn mp_figure(share: vec2f, instance: mp_Instance) -> mp_Figure {
    let sides = mp_sides(instance);
    if mp_is_rounded(instance.bits) {
        let limits = vec4f(instance.area) / 65535.0 * sides.xyxy / 2.0;
        let chords = ceil(mp_QUARTER_TURN * sqrt(max(max(limits.x, limits.y), 0.5) / (8.0 * mp_TOLERANCE)));
        return mp_Figure((share - 0.5) * sides, limits, vec3f(sides / 2.0, chords));
    }
    let area = mp_area(instance);
    let magnification = sides / max(abs(area.zw - area.xy), vec2f(1e-6));
    return mp_Figure(mix(area.xy, area.zw, share), mp_limits(area, instance.bits), vec3f(magnification, 0.0));
}

// How many pixels a point of the first quadrant is outside the furthest side of a box whose corners are made of chords.
fn mp_outside(point: vec2f, half: vec2f, radii: vec2f, chords: f32) -> f32 {
    let past = point - half;
    var outside = max(past.x, past.y);
    if all(radii > vec2f(1e-3)) {
        let unit = past / radii + 1.0;
        let turn = mp_QUARTER_TURN / chords;
        let angle = atan2(max(unit.y, 1e-6), max(unit.x, 1e-6));
        let middle = (min(floor(angle / turn), chords - 1.0) + 0.5) * turn;
        let normal = vec2f(cos(middle), sin(middle));
        outside = max(outside, (dot(unit, normal) - cos(turn / 2.0)) / length(normal / radii));
    }
    return outside;
}

fn mp_rounded_cover(figure: mp_Figure) -> f32 {
    let half = figure.extent.xy;
    let chords = figure.extent.z;
    let point = abs(figure.at);
    let radii = figure.limits.xy;
    let band = figure.limits.zw;
    var cover = saturate(0.5 - mp_outside(point, half, radii, chords));
    if band.x > 0.0 {
        cover = min(cover, saturate(0.5 + mp_outside(point, half - band, radii - band, chords)));
    }
    return cover;
}

// What any instance shows at a point.
fn mp_in_figure(figure: mp_Figure, bits: u32) -> vec4f {
    if mp_is_rounded(bits) {
        return vec4f(mp_rounded_cover(figure));
    } else if (bits & mp_SHARPENED) == mp_SHARPENED {
        let magnification = max(figure.extent.x, figure.extent.y);
        return vec4f(saturate((mp_on_page(figure.at, bits).a - 0.5) * magnification + 0.5));
    }
    return mp_in_area(figure.at, bits, figure.limits);
}
