//! SVG, which is drawn anew for each size.

use glam::{UVec2, Vec2};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

use super::{Parsed, Skipped};

const MAX_BYTES: usize = 1 << 24;
const MAX_SIDE: f32 = 4096.0;

pub struct Drawing {
    tree: usvg::Tree,
    /// Its own, in whole pixels.
    pub size: UVec2,
    pub skipped: Skipped,
}

pub fn parse(bytes: &[u8]) -> Parsed<Drawing> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("an SVG file may have at most {MAX_BYTES} bytes"));
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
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
    let mut skipped = Skipped::default();
    for (tag, advice) in
        [("<text", "text is not drawn; convert it to paths"), ("<image", "images inside SVG are not drawn")]
    {
        if text.contains(tag) {
            skipped.note(|| advice.into());
        }
    }
    Ok(Drawing { tree, size: size.round().as_uvec2().max(UVec2::ONE), skipped })
}

impl Drawing {
    /// Premultiplied.
    pub fn draw(&self, size: UVec2) -> RgbaImage {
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
