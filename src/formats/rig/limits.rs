//! How much one file, or one rig that is built, may have.

use crate::formats::Parsed;

const MAX_BONES: usize = 4096;
const MAX_SLOTS: usize = 4096;
const MAX_CONSTRAINTS: usize = 1024;
/// Weights and triangles count too.
const MAX_VERTICES: usize = 1 << 22;
/// Each piece of a curve counts, each number of a deform, and each slot of a draw order.
const MAX_KEYS: usize = 1 << 24;
const MAX_IMAGES: usize = 1 << 18;
/// The vertices of one clip or path.
pub(super) const MAX_OUTLINE: usize = 1024;

/// What has been used of the limits.
#[derive(Default)]
pub(crate) struct Budget {
    vertices: usize,
    keys: usize,
    images: usize,
}

fn spend(used: &mut usize, count: usize, most: usize, what: &str) -> Parsed<()> {
    *used = used.saturating_add(count);
    if *used > most { Err(format!("there are more than {most} {what}")) } else { Ok(()) }
}

impl Budget {
    pub fn check_rows(bones: usize, slots: usize, constraints: usize) -> Parsed<()> {
        spend(&mut 0, bones, MAX_BONES, "bones")?;
        spend(&mut 0, slots, MAX_SLOTS, "slots")?;
        spend(&mut 0, constraints, MAX_CONSTRAINTS, "constraints")
    }

    pub fn spend_vertices(&mut self, count: usize) -> Parsed<()> {
        spend(&mut self.vertices, count, MAX_VERTICES, "vertices, weights and triangles")
    }

    pub fn spend_keys(&mut self, count: usize) -> Parsed<()> {
        spend(&mut self.keys, count, MAX_KEYS, "keys")
    }

    pub fn spend_images(&mut self, count: usize) -> Parsed<()> {
        spend(&mut self.images, count, MAX_IMAGES, "images")
    }
}
