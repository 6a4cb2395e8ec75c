//! SVG, which is drawn anew for each size.

use glam::{UVec2, Vec2};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

use super::{Parsed, Skipped};

const MAX_BYTES: usize = 1 << 24;
const MAX_SIDE: f32 = 4096.0;
/// Each counts for every time that it is used.
const MAX_SHAPES: usize = 1 << 22;
/// resvg draws the whole tile of a pattern, however little of it shows.
const MAX_PATTERN_SIDE: f32 = 8192.0;

pub struct Drawing {
    tree: usvg::Tree,
    /// Its own, in whole pixels.
    pub size: UVec2,
    /// The longest side of a pattern's tile, at that size.
    pattern_side: f32,
    pub skipped: Skipped,
}

pub fn parse(bytes: &[u8]) -> Parsed<Drawing> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("an SVG file may have at most {MAX_BYTES} bytes"));
    }
    let text = super::text(bytes);
    // A drawing may not read other files.
    let images =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    #[allow(clippy::needless_update, reason = "another crate may turn on features that add fields")]
    let resolvers = usvg::Resolvers { image_href: images, ..Default::default() };
    let parse = || usvg::Tree::from_str(&text, &usvg::Options::default(), &resolvers);
    let tree = std::panic::catch_unwind(std::panic::AssertUnwindSafe(parse));
    let tree = tree.map_err(|_| "damaged SVG image")?.map_err(|error| format!("damaged SVG image: {error}"))?;
    let size = Vec2::new(tree.size().width(), tree.size().height());
    if size.max_element() > MAX_SIDE {
        return Err(format!("the image is {}x{}; the limit for SVG is {MAX_SIDE} a side", size.x, size.y));
    }
    let pattern_side = longest_pattern_side(tree.root(), &mut { MAX_SHAPES });
    if pattern_side > MAX_PATTERN_SIDE {
        return Err(format!("it has a pattern more than {MAX_PATTERN_SIDE} across, or more than {MAX_SHAPES} shapes"));
    }
    let mut skipped = Skipped::default();
    for (tag, advice) in
        [("<text", "text is not drawn; convert it to paths"), ("<image", "images inside SVG are not drawn")]
    {
        if text.contains(tag) {
            skipped.note(|| advice.into());
        }
    }
    Ok(Drawing { tree, size: size.round().as_uvec2().max(UVec2::ONE), pattern_side, skipped })
}

/// Masks and patterns may use each other many times over, so once `visits` have been spent the answer is infinite.
fn longest_pattern_side(group: &usvg::Group, visits: &mut usize) -> f32 {
    let stretch = |transform: usvg::Transform| Vec2::from(transform.get_scale()).max_element();
    let mut longest = 0f32;
    for node in group.children() {
        let Some(left) = visits.checked_sub(1) else { return f32::INFINITY };
        *visits = left;
        match node {
            usvg::Node::Group(group) => {
                let mut inner = longest_pattern_side(group, visits);
                node.subroots(|root| inner = inner.max(longest_pattern_side(root, visits)));
                longest = longest.max(inner * stretch(group.transform()));
            }
            usvg::Node::Path(path) => {
                for paint in
                    path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint))
                {
                    if let usvg::Paint::Pattern(pattern) = paint {
                        let own = pattern.rect().width().max(pattern.rect().height());
                        let side = own.max(longest_pattern_side(pattern.root(), visits));
                        longest = longest.max(side * stretch(pattern.transform()));
                    }
                }
            }
            _ => {}
        }
    }
    longest
}

impl Drawing {
    /// Premultiplied.
    pub fn draw(&self, size: UVec2) -> RgbaImage {
        let times = (size / self.size).max_element();
        if times > 1 && self.pattern_side * times as f32 > MAX_PATTERN_SIDE {
            return image::imageops::resize(&self.draw(size / 2), size.x, size.y, image::imageops::Triangle);
        }
        let mut rgba = RgbaImage::new(size.x, size.y);
        let scale = size.as_vec2() / Vec2::new(self.tree.size().width(), self.tree.size().height());
        if let Some(mut pixmap) = tiny_skia::PixmapMut::from_bytes(&mut rgba, size.x, size.y) {
            // Extreme numbers in a filter can make resvg panic. What it has drawn by then is kept.
            let draw = || resvg::render(&self.tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut pixmap);
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(draw));
        }
        rgba
    }
}
