//! Shares textures among the targets of a frame. One is free again once the last pass that reads it has been drawn.

use glam::UVec2;

use super::{Pass, PassKind, Region, Run, Target, TargetId};

/// Sides above this are rounded up to a multiple of it, and those below to a power of two, so that a target which
/// grows a little does not need a new texture.
const SIZE_STEP: u32 = 256;
const UNREAD: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextureSpec {
    pub size: UVec2,
    pub is_light: bool,
}

fn texture_size(region: Region) -> UVec2 {
    let rounded =
        |side: u32| if side > SIZE_STEP { side.next_multiple_of(SIZE_STEP) } else { side.next_power_of_two().max(32) };
    region.size.map(rounded)
}

/// How many pixels the texture for a region has.
pub(super) fn texture_pixels(region: Region) -> u64 {
    texture_size(region).as_u64vec2().element_product()
}

#[derive(Default)]
pub(crate) struct TargetPlan {
    pub textures: Vec<TextureSpec>,
    /// By texture: the place of the last pass that needs it so far.
    busy_until: Vec<usize>,
    /// By target: the place of its texture, and of the last pass that reads it.
    assigned: Vec<usize>,
    last_readers: Vec<usize>,
}

impl TargetPlan {
    /// Drops the offscreen passes whose pictures nothing shows.
    pub(super) fn prune(&mut self, passes: &mut Vec<Pass>, runs: &[Run], targets: usize) {
        self.find_last_readers(passes, runs, targets, false);
        passes.retain(|pass| self.is_needed(pass));
    }

    fn is_needed(&self, pass: &Pass) -> bool {
        match pass.target {
            Target::Offscreen(id) => pass.canvas.is_some() || self.last_readers[id.0 as usize] != UNREAD,
            Target::Screen => true,
        }
    }

    fn find_last_readers(&mut self, passes: &[Pass], runs: &[Run], targets: usize, counts_all: bool) {
        self.last_readers.clear();
        self.last_readers.resize(targets, UNREAD);
        for (place, pass) in passes.iter().enumerate().rev() {
            if counts_all || self.is_needed(pass) {
                for input in runs[pass.runs.clone()].iter().flat_map(Run::inputs) {
                    let last = &mut self.last_readers[input.0 as usize];
                    if *last == UNREAD {
                        *last = place;
                    }
                }
            }
        }
    }

    /// A target that no pass reads is taken to be read after them all.
    pub(super) fn assign(&mut self, passes: &[Pass], runs: &[Run], targets: usize, max_side: u32) {
        self.find_last_readers(passes, runs, targets, true);
        self.textures.clear();
        self.busy_until.clear();
        self.assigned.clear();
        self.assigned.resize(targets, usize::MAX);
        for (place, pass) in passes.iter().enumerate() {
            let Target::Offscreen(TargetId(id)) = pass.target else { continue };
            let size = texture_size(pass.region).min(UVec2::splat(max_side));
            let spec = TextureSpec { size, is_light: pass.kind == PassKind::Light };
            let mut known = self.textures.iter().zip(&self.busy_until);
            let texture = known.position(|(other, &until)| until < place && *other == spec).unwrap_or_else(|| {
                self.textures.push(spec);
                self.busy_until.push(0);
                self.textures.len() - 1
            });
            let last_reader = self.last_readers[id as usize];
            self.busy_until[texture] = if pass.canvas.is_some() { place } else { last_reader };
            self.assigned[id as usize] = texture;
        }
    }

    /// The place in `textures` of a target's. It is past their end if the target has no pass.
    pub fn texture_of(&self, target: TargetId) -> usize {
        self.assigned[target.0 as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        self.textures.iter().map(|spec| 4 * spec.size.x as usize * spec.size.y as usize).fold(0, usize::saturating_add)
    }
}
