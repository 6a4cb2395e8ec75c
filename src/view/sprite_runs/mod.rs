//! The loop that draws most of a large scene: a run of siblings that are sprites, with no modifier but paint.

mod painted;
mod shuffled;

use std::rc::Rc;

use glam::{Affine2, Vec4, Vec4Swizzles};

use super::{Inherited, SceneView};
use crate::base::fast_paths::{FastPath, FastPaths};
use crate::base::geometry::Rect;
use crate::draw::simd::{is_shrunk, summed, twice};
use crate::draw::{Blend, Instance};
use crate::draw::{DrawStyle, Painter, Quad, Spaces};
use crate::scene::tree::{Arrays, Bits, NONE, Node, Paints, Shown, Store, ones};
use crate::scene::visual::Sprite;

const BATCH: usize = 64;

/// Sprites that were found to be out of view, and have not changed since. Passing one over takes one comparison, and
/// leaves its node out of the processor's cache. The bounds are in the world, so all views share them.
#[derive(Default)]
pub(super) struct CullCache {
    culled: Bits,
    /// By slot: the minimum and the negated maximum of its bounds.
    bounds: Vec<Vec4>,
    /// Whether any has ever been.
    is_used: bool,
}

impl CullCache {
    pub fn forget(&mut self, moved: &Bits) {
        self.culled.words.iter_mut().zip(&moved.words).for_each(|(culled, moved)| *culled &= !moved);
    }

    /// Makes room for so many slots.
    pub fn cover(&mut self, slots: usize) {
        self.culled.words.resize(slots.div_ceil(64), 0);
        self.bounds.resize(slots, Vec4::ZERO);
    }
}

#[derive(Default)]
pub(super) struct SpriteRunCaches {
    pub cull: CullCache,
    /// Where a batch's instances are gathered.
    made: Vec<Instance>,
    /// Which node of the batch each of those is of.
    sources: Vec<u8>,
    shuffle: shuffled::Shuffle,
}

/// A run's constants. Each pair is there twice, to be used on two at once.
pub(super) struct SpriteRun<'a> {
    nodes: Arrays<'a>,
    fast_paths: &'a FastPaths,
    sprites: &'a Store<Sprite>,
    /// Sets of nodes that take more than this loop can do.
    needs_general_path: [&'a [u64]; 2],
    /// The set of those that have any modifier; or nothing, if none has paint.
    modified: &'a [u64],
    paints: &'a Paints<'a>,
    spaces: &'a Spaces,
    seen_by: &'a SceneView,
    tint: Vec4,
    /// From distances in the world to distances in pixels, by column.
    columns: [Vec4; 2],
    /// All of `columns` that is not 0, if the camera neither turns nor snaps.
    diagonal: Option<Vec4>,
    eye: Vec4,
    center: Vec4,
    snaps: bool,
    view: Rect,
    /// What is in view of the world: the maximum and the negated minimum.
    window: Vec4,
}

impl<'a> SpriteRun<'a> {
    pub fn new(
        shown: Shown<'a>,
        sprites: &'a Store<Sprite>,
        (paints, spaces): (&'a Paints<'a>, &'a Spaces),
        seen_by: &'a SceneView,
        state: &Inherited,
        view: Rect,
    ) -> Self {
        let to_world = Affine2 { matrix2: seen_by.matrix.inverse(), translation: state.eye };
        let seen = Rect { min: view.min - seen_by.viewport.center, max: view.max - seen_by.viewport.center }
            .grow(2.0)
            .transformed(&to_world);
        let seen = seen.grow(seen.min.abs().max(seen.max.abs()).max_element() * 1e-6);
        let window = if seen.is_finite() && shown.fast_paths().allows(FastPath::CullCache) {
            Vec4::from((seen.max, -seen.min))
        } else {
            Vec4::INFINITY
        };
        let (columns, eye, center) = (
            [twice(seen_by.matrix.x_axis), twice(seen_by.matrix.y_axis)],
            twice(state.eye),
            twice(seen_by.viewport.center),
        );
        Self {
            nodes: shown.arrays(),
            fast_paths: shown.fast_paths(),
            sprites,
            needs_general_path: shown.branches_and_restructured(),
            modified: if paints.is_empty() { &[] } else { shown.modified() },
            paints,
            spaces,
            seen_by,
            diagonal: (!seen_by.viewport.pixel_art && seen_by.matrix.x_axis.y == 0.0 && seen_by.matrix.y_axis.x == 0.0)
                .then_some(columns[0] + columns[1]),
            tint: state.tint,
            columns,
            eye,
            center,
            snaps: seen_by.viewport.pixel_art,
            view,
            window,
        }
    }

    /// Draws siblings until one needs more than this loop can do, and returns how many it dealt with.
    pub fn draw(&self, siblings: &[u32], cache: &mut SpriteRunCaches, painter: &mut Painter) -> usize {
        cache.made.resize(2 * BATCH, bytemuck::Zeroable::zeroed());
        cache.sources.resize(2 * BATCH, 0);
        let mut wanted = [0; 2 * BATCH];
        let mut done = self.draw_shuffled(siblings, cache, painter);
        while done < siblings.len() {
            let start = done;
            let (taken, count) = self.next_batch(&siblings[start..], start == 0, cache, &mut wanted);
            done += taken;
            let is_run = is_run(&wanted[..count]);
            let plain = self.count_eligible(&wanted[..count], is_run);
            let used = self.draw_wanted(&wanted[..plain], is_run, cache, painter);
            self.fast_paths.count(FastPath::SpriteRuns, used > 0);
            if let Some(&index) = wanted[..count].get(used) {
                return start + siblings[start..].iter().take_while(|&&other| other != index).count();
            }
        }
        done
    }

    /// Fills `wanted` with about a batch of siblings that may be in view. Returns how many it looked at, and how many
    /// it kept.
    #[inline(always)]
    fn next_batch(
        &self,
        siblings: &[u32],
        is_first: bool,
        cache: &SpriteRunCaches,
        wanted: &mut [u32],
    ) -> (usize, usize) {
        // The very first sibling may turn out to stop the loop, so the first look is a short one.
        if is_first {
            let taken = siblings.len().min(4);
            return (taken, self.select(&siblings[..taken], cache, wanted));
        }
        let mut taken = 0;
        let mut count = 0;
        while count < BATCH && taken < siblings.len() {
            // A group ends where a word of the sets does, if its slots follow each other.
            let rest = &siblings[taken..];
            let group = &rest[..rest.len().min(BATCH - rest[0] as usize % BATCH)];
            if count > 0 && !cache.cull.is_used && is_run(group) {
                break;
            }
            count += self.select(group, cache, &mut wanted[count..]);
            taken += group.len();
        }
        self.fast_paths.count(FastPath::CullCache, cache.cull.is_used && count < taken && self.window.is_finite());
        (taken, count)
    }

    /// Which of the 64 slots from `64 * at` on have children, or a modifier that is more than paint.
    #[inline(always)]
    fn needs_general_path(&self, at: usize) -> u64 {
        self.needs_general_path[0][at] | self.needs_general_path[1][at]
    }

    /// How many at the start do not need the general path.
    fn count_eligible(&self, slots: &[u32], is_run: bool) -> usize {
        let bits = |index: u32| self.needs_general_path(index as usize / 64) >> (index % 64);
        if is_run {
            slots.len().min(bits(slots[0]).trailing_zeros() as usize)
        } else {
            slots.iter().take_while(|&&index| bits(index) & 1 == 0).count()
        }
    }

    /// Returns how many there were before one that is no sprite.
    fn draw_wanted(&self, slots: &[u32], is_run: bool, cache: &mut SpriteRunCaches, painter: &mut Painter) -> usize {
        if !is_run {
            self.fetch(slots);
        }
        let mut done = 0;
        while done < slots.len() {
            let plain = self.count_unpainted(&slots[done..]);
            let mut used = 0;
            if plain > 0 {
                let made;
                (used, made) = self.make_some(&slots[done..done + plain], is_run, cache, painter);
                painter.add(Blend::Normal, &cache.made[..made]);
            }
            done += used;
            let more = match slots.get(done) {
                None => 0,
                Some(_) if used == plain => self.draw_painted(&slots[done..], painter),
                Some(&index) => usize::from(self.draw_slowly(index, painter)),
            };
            if more == 0 {
                break;
            }
            done += more;
        }
        done
    }

    /// A bit for each of up to 64 slots within one word, unless it is known to be out of view.
    #[inline(always)]
    fn may_see(&self, first: usize, count: usize, cache: &SpriteRunCaches) -> u64 {
        let all = u64::MAX >> (64 - count);
        let culled = cache.cull.culled.words[first / 64] >> (first % 64) & all;
        if culled == 0 {
            return all;
        }
        let bounds = cache.cull.bounds[first..][..count].iter().rev();
        // All four comparisons hold when the mask is 15, and only then does adding 1 reach 16.
        let meets_window = |bounds: &Vec4| u64::from(bounds.cmple(self.window).bitmask() + 1) / 16;
        bounds.fold(0, |seen, bounds| 2 * seen + meets_window(bounds)) | all & !culled
    }

    /// Picks out those that may be in view, without a branch, which would often be mispredicted.
    #[inline(never)]
    fn select(&self, group: &[u32], cache: &SpriteRunCaches, wanted: &mut [u32]) -> usize {
        let (words, window, mut count) = (&cache.cull.culled.words[..], self.window, 0);
        if is_run(group) {
            let seen = self.may_see(group[0] as usize, group.len(), cache);
            if seen.trailing_ones() as usize == group.len() {
                wanted[..group.len()].copy_from_slice(group);
                return group.len();
            }
            for bit in ones(0, seen) {
                wanted[count] = group[0] + bit;
                count += 1;
            }
        } else if !cache.cull.is_used {
            for &index in group {
                wanted[count] = index;
                count += usize::from(index != NONE);
            }
        } else {
            for &index in group {
                let (Some(word), Some(bounds)) =
                    (words.get(index as usize / 64), cache.cull.bounds.get(index as usize))
                else {
                    continue;
                };
                wanted[count] = index;
                count += usize::from((word >> (index % 64) & 1 == 0) | bounds.cmple(window).all());
            }
        }
        count
    }

    /// Nodes that are scattered in memory each miss the cache. Read side by side, those misses overlap.
    fn fetch(&self, wanted: &[u32]) {
        if wanted.windows(2).take(12).any(|pair| pair[1].wrapping_sub(pair[0]) > 1) {
            let peek = |&index: &u32| {
                let (node, world) = self.nodes.get(index);
                (node.opacity + world.translation.x).to_bits() ^ u32::from(self.sprites.get(index).is_some())
            };
            std::hint::black_box(wanted.iter().map(peek).fold(0, |all, bits| all ^ bits));
        }
    }

    /// The top and left edges of a sprite, and its top-left corner.
    #[inline(always)]
    fn measure<const DIAGONAL: bool>(&self, node: &Node, world: &Affine2, sprite: &Sprite) -> [Vec4; 2] {
        let (own, from_eye) = (Vec4::from(world.matrix2.to_cols_array()), twice(world.translation) - self.eye);
        let (axes, mut origin) = if DIAGONAL {
            let diagonal = self.diagonal.unwrap_or_default();
            (diagonal * FLIP * own, diagonal * from_eye + self.center)
        } else {
            let origin = self.columns[0] * from_eye.xxxx() + self.columns[1] * from_eye.yyyy() + self.center;
            (self.columns[0] * FLIP * own.xxzz() + self.columns[1] * FLIP * own.yyww(), origin)
        };
        if !DIAGONAL && self.snaps {
            origin = twice(super::scene_view::snapped(origin.xy()));
        }
        let edges = axes * twice(sprite.size).xxyy();
        [edges, origin - summed(edges * (twice(node.anchor).xxyy() * FLIP + Vec4::new(0.0, 0.0, 1.0, 1.0)))]
    }

    /// Makes instances until it comes to a node that is unusual. Returns how many nodes it used, and how many it made.
    fn make_some(&self, slots: &[u32], is_run: bool, cache: &mut SpriteRunCaches, painter: &Painter) -> (usize, usize) {
        let scattered = slots.iter().map(|&index| (self.nodes.get(index), self.sprites.get(index)));
        let page = self.sprites.page(slots[0] as usize / 64).map_or(&[][..], |page| &page[slots[0] as usize % 64..]);
        let run = || self.nodes.run(slots[0], slots.len()).zip(page.iter().map(Option::as_ref));
        match (is_run, self.diagonal.is_some()) {
            (true, true) => self.make::<true>(run(), slots, cache, painter),
            (true, false) => self.make::<false>(run(), slots, cache, painter),
            (false, true) => self.make::<true>(scattered, slots, cache, painter),
            (false, false) => self.make::<false>(scattered, slots, cache, painter),
        }
    }

    #[inline(never)]
    fn make<const DIAGONAL: bool>(
        &self,
        each: impl Iterator<Item = ((&'a Node, &'a Affine2), Option<&'a Sprite>)>,
        indices: &[u32],
        cache: &mut SpriteRunCaches,
        painter: &Painter,
    ) -> (usize, usize) {
        let SpriteRunCaches { cull: CullCache { culled, bounds, is_used }, made, sources, .. } = cache;
        let sources = &mut sources[..2 * BATCH];
        let (view, made) = (Vec4::from((self.view.max, -self.view.min)), &mut made[..2 * BATCH]);
        // Neighbours nearly always have one colour, and often one picture.
        let (mut paint, mut picture, mut whole) =
            (Paint { color: Vec4::NAN, ..Paint::default() }, std::ptr::null(), &Default::default());
        let (mut used, mut count) = (0, 0);
        for ((node, world), sprite) in each {
            let Some(sprite) = sprite else { break };
            let [mut edges, mut corner] = self.measure::<DIAGONAL>(node, world, sprite);
            // Most have their corner in view. A NaN anywhere is in the corner too.
            if !(corner * FLIP).cmplt(view).all()
                && !((corner + summed(edges) * 0.5) * FLIP - summed(edges.abs()) * 0.5).cmplt(view).all()
            {
                let (index, area) = (indices[used], sprite.area(node.anchor).transformed(world));
                bounds[index as usize] = Vec4::from((area.min, -area.max));
                *is_used = true;
                used += 1;
                culled.insert(index);
                continue;
            }
            if node.color.to_vec4().cmpne(paint.color).any()
                || node.opacity.to_bits() != paint.opacity
                || style_bits(sprite) != paint.style_bits
            {
                if (sprite.flip_x | sprite.flip_y) || !matches!(sprite.blend, Blend::Normal | Blend::Additive) {
                    break;
                }
                paint = Paint::new(node, sprite, self.tint, painter.forced);
            }
            let pixels = sprite.pixels(painter.builtin);
            if Rc::as_ptr(pixels) != picture {
                let Some(found) = painter.whole(pixels) else { break };
                (picture, whole) = (Rc::as_ptr(pixels), found);
            }
            if is_shrunk(whole.shrunk, edges) {
                break;
            } else if let Some([start, span]) = whole.trim {
                (corner, edges) = (corner + summed(edges * twice(start).xxyy()), edges * twice(span).xxyy());
            }
            let page = whole.page | paint.flags;
            made[count % (2 * BATCH)] =
                Instance { edges: edges.into(), corner: corner.xy(), area: whole.area, color: paint.style, page };
            sources[count % (2 * BATCH)] = used as u8;
            used += 1;
            count += paint.shows & usize::from(node.visible);
        }
        (used, count)
    }

    /// Draws a sprite that the loop cannot, such as a flipped one. Returns false if the node has no sprite.
    fn draw_slowly(&self, index: u32, painter: &mut Painter) -> bool {
        let ((node, world), Some(sprite)) = (self.nodes.get(index), self.sprites.get(index)) else { return false };
        let [edges, corner] = self.measure::<false>(node, world, sprite);
        let tint = self.tint * node.tint();
        if node.visible && tint.w > 0.0 && !tint.is_nan() {
            sprite.paint(Quad { corner: corner.xy(), across: edges.xy(), down: edges.zw() }, tint, painter);
        }
        true
    }
}

/// All about a sprite's instance but its place and picture, with what that came from.
#[derive(Default)]
struct Paint {
    color: Vec4,
    opacity: u32,
    style_bits: u32,
    style: [u8; 4],
    flags: u32,
    /// 1 or 0.
    shows: usize,
}

impl Paint {
    #[inline(always)]
    fn new(node: &Node, sprite: &Sprite, inherited: Vec4, forced: u32) -> Self {
        let tint = inherited * node.tint();
        Self {
            color: node.color.to_vec4(),
            opacity: node.opacity.to_bits(),
            style_bits: style_bits(sprite),
            style: DrawStyle::new(tint, sprite.blend).color,
            flags: sprite.filter.flags(forced),
            shows: usize::from(tint.w > 0.0 && !tint.is_nan()),
        }
    }
}

#[inline(always)]
fn style_bits(sprite: &Sprite) -> u32 {
    u32::from_ne_bytes([sprite.flip_x as u8, sprite.flip_y as u8, sprite.blend as u8, sprite.filter as u8])
}

/// Whether there are slots, and they follow each other within one word of a set. Such need no look-ups.
#[inline(always)]
fn is_run(slots: &[u32]) -> bool {
    let (Some(&first), Some(&last)) = (slots.first(), slots.last()) else { return false };
    last != NONE
        && first / 64 == last / 64
        && slots.iter().enumerate().fold(0, |odd, (at, slot)| odd | slot ^ first.wrapping_add(at as u32)) == 0
}

const FLIP: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);
