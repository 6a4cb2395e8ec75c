//! The loop that draws most of a large scene: a run of siblings that are sprites and nothing more.

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use super::painter::{Ink, Painter, Quad};
use super::{Inherited, Lens};
use crate::draw::{Blend, Instance};
use crate::geometry::Rect;
use crate::tree::{Arrays, Bits, Link, NONE, Store, Tree};
use crate::visual::{Filter, Sprite};

const BATCH: usize = 64;

/// Sprites that were found to be out of view, and have not changed since. Passing one over takes one comparison, and
/// leaves its node out of the cache.
#[derive(Default)]
pub(super) struct Parking {
    /// The tree takes a node out of this when it changes.
    pub parked: Bits,
    /// By slot: the minimum and the negated maximum of its bounds in the world.
    pub bounds: Vec<Vec4>,
    /// Whether any has ever been.
    pub is_used: bool,
}

/// A run's constants. Each pair is there twice, to be used on two at once.
pub(super) struct Plain<'a> {
    nodes: Arrays<'a>,
    sprites: &'a Store<Sprite>,
    tint: Vec4,
    /// From distances in the world to distances in pixels, by column.
    columns: [Vec4; 2],
    eye: Vec4,
    center: Vec4,
    snaps: bool,
    view: Rect,
    /// What is in view of the world: the maximum and the negated minimum.
    window: Vec4,
}

impl<'a> Plain<'a> {
    pub fn new(tree: &'a Tree, sprites: &'a Store<Sprite>, lens: &Lens, state: &Inherited, view: Rect) -> Self {
        let to_world = Affine2 { matrix2: lens.matrix.inverse(), translation: state.eye };
        let seen = Rect { min: view.min - lens.center, max: view.max - lens.center }.grow(2.0).transformed(&to_world);
        let seen = seen.grow(seen.min.abs().max(seen.max.abs()).max_element() * 1e-6);
        let window = if seen.is_finite() { Vec4::from((seen.max, -seen.min)) } else { Vec4::INFINITY };
        let (columns, eye, center) =
            ([twice(lens.matrix.x_axis), twice(lens.matrix.y_axis)], twice(state.eye), twice(lens.center));
        Self { nodes: tree.arrays(), sprites, tint: state.tint, columns, eye, center, snaps: lens.snaps, view, window }
    }

    /// Draws siblings until one needs more than this loop can do, and returns how many it dealt with.
    pub fn draw(&self, siblings: &[u32], parking: &mut Parking, painter: &mut Painter) -> usize {
        let (mut wanted, mut done) = ([0; 2 * BATCH], 0);
        let mut quads = [[Vec4::ZERO; 2]; 2 * BATCH];
        while done < siblings.len() {
            // The first may turn out to be one that stops the loop, so the first look is a short one.
            let (start, mut count) = (done, 0);
            for group in siblings[start..].chunks(if start == 0 { 4 } else { BATCH }) {
                count += self.select(group, parking, &mut wanted[count..]);
                done += group.len();
                if count >= BATCH || start == 0 {
                    break;
                }
            }
            let (wanted, mut next) = (&wanted[..count], 0);
            self.fetch(wanted);
            self.measure(wanted, &mut quads);
            while next < count {
                next += 1 + painter.add_normal(|painter, instances| {
                    self.finish(&wanted[next..], &quads[next..count], parking, instances, painter)
                });
                let Some(&index) = wanted.get(next - 1) else { break };
                match self.sprite(index) {
                    Some(sprite) => self.draw_slowly(index, sprite, quads[next - 1], painter),
                    None => return start + siblings[start..].iter().take_while(|&&other| other != index).count(),
                }
            }
        }
        done
    }

    /// Picks out those that may be in view, without a branch, which would often be mispredicted.
    #[inline(never)]
    fn select(&self, group: &[u32], parking: &Parking, wanted: &mut [u32]) -> usize {
        let mut count = 0;
        if !parking.is_used {
            group.iter().for_each(|&index| (wanted[count], count) = (index, count + usize::from(index != NONE)));
            return count;
        }
        let (words, window) = (&parking.parked.words[..], self.window);
        for &index in group {
            let (Some(word), Some(bounds)) = (words.get(index as usize / 64), parking.bounds.get(index as usize))
            else {
                continue;
            };
            (wanted[count], count) =
                (index, count + usize::from((word >> (index % 64) & 1 == 0) | bounds.cmple(window).all()));
        }
        count
    }

    /// Nodes that are scattered in memory each miss the cache. Read side by side, those misses overlap.
    fn fetch(&self, wanted: &[u32]) {
        if wanted.windows(2).take(12).any(|pair| pair[1].wrapping_sub(pair[0]) > 1) {
            let peek = |&index: &u32| {
                let (link, node, world) = self.nodes.get(index);
                link.family
                    ^ (node.opacity + world.translation.x).to_bits()
                    ^ u32::from(self.sprites.get(index).is_some())
            };
            std::hint::black_box(wanted.iter().map(peek).fold(0, |all, bits| all ^ bits));
        }
    }

    #[inline(always)]
    fn sprite(&self, index: u32) -> Option<&'a Sprite> {
        let link = self.nodes.get(index).0;
        self.sprites.get(index).filter(|_| (link.family == NONE) & (link.flags & (Link::PLANE | Link::CLIP) == 0))
    }

    /// Works out the top and left edges of each, and its top-left corner. This is a loop of its own because it is one
    /// long chain of sums, and the processor overlaps more turns of a short loop.
    #[inline(never)]
    fn measure(&self, wanted: &[u32], quads: &mut [[Vec4; 2]]) {
        for (&index, quad) in wanted.iter().zip(&mut *quads) {
            let ((_, node, world), size) =
                (self.nodes.get(index), self.sprites.get(index).map_or(Vec2::ZERO, |sprite| sprite.size));
            let (own, from_eye) = (Vec4::from(world.matrix2.to_cols_array()), twice(world.translation) - self.eye);
            let edges = (self.columns[0] * own.xxzz() + self.columns[1] * own.yyww()) * (twice(size).xxyy() * FLIP);
            let mut origin = self.columns[0] * from_eye.xxxx() + self.columns[1] * from_eye.yyyy() + self.center;
            if self.snaps {
                origin = twice(super::lens::snapped(origin.xy()));
            }
            *quad =
                [edges, origin - summed(edges * (twice(node.anchor).xxyy() * FLIP + Vec4::new(0.0, 0.0, 1.0, 1.0)))];
        }
    }

    /// Makes instances until it comes to a node that is unusual. Returns how many nodes it used.
    #[inline(never)]
    fn finish(
        &self,
        wanted: &[u32],
        quads: &[[Vec4; 2]],
        parking: &mut Parking,
        instances: &mut Vec<Instance>,
        painter: &Painter,
    ) -> usize {
        let view = Vec4::from((self.view.max, -self.view.min));
        // Neighbours nearly always have one colour, and often one picture.
        let (mut color, mut opacity, mut blend, mut ink) = (Vec4::NAN, 0.0, Blend::Normal, None);
        let (mut picture, mut whole) = (None, &Default::default());
        for (used, (&index, &[mut edges, mut corner])) in wanted.iter().zip(quads).enumerate() {
            let (_, node, world) = self.nodes.get(index);
            let Some(sprite) = self.sprite(index).filter(|sprite| !(sprite.flip_x | sprite.flip_y)) else {
                return used;
            };
            // Most have their corner in view. A NaN anywhere is in the corner too.
            if !(corner * FLIP).cmplt(view).all()
                && !((corner + summed(edges) * 0.5) * FLIP - summed(edges.abs()) * 0.5).cmplt(view).all()
            {
                let bounds = sprite.bounds(node.anchor).transformed(world);
                (parking.bounds[index as usize], parking.is_used) = (Vec4::from((bounds.min, -bounds.max)), true);
                parking.parked.insert(index);
                continue;
            }
            if (node.color.to_vec4() != color) | (node.opacity != opacity) | (sprite.blend != blend) {
                if !matches!(sprite.blend, Blend::Normal | Blend::Additive) {
                    return used;
                }
                let tint = self.tint * node.tint();
                (color, opacity, blend) = (node.color.to_vec4(), node.opacity, sprite.blend);
                ink = (tint.w > 0.0 && !tint.is_nan()).then(|| Ink::new(tint, blend).color);
            }
            let pixels = painter.pixels_of(sprite);
            if picture.replace(std::rc::Rc::as_ptr(pixels)) != picture {
                let Some(found) = painter.whole(pixels) else { return used };
                whole = found;
            }
            let squares = edges * edges;
            if ((squares + squares.yxwz()) * 4.2).cmplt(twice(whole.size * whole.size).xxyy()).all() {
                return used;
            } else if let Some([start, span]) = whole.trim {
                (corner, edges) = (corner + summed(edges * twice(start).xxyy()), edges * twice(span).xxyy());
            }
            let page = u32::from(whole.page)
                | painter.forced
                | (u32::from(sprite.filter == Filter::Nearest) * Instance::NEAREST);
            if let Some(color) = ink.filter(|_| node.visible) {
                instances.push(Instance { edges: edges.into(), corner: corner.xy(), area: whole.area, color, page });
            }
        }
        wanted.len()
    }

    fn draw_slowly(&self, index: u32, sprite: &Sprite, [edges, corner]: [Vec4; 2], painter: &mut Painter) {
        let node = self.nodes.get(index).1;
        let tint = self.tint * node.tint();
        if node.visible && tint.w > 0.0 && !tint.is_nan() {
            painter.sprite(Quad { corner: corner.xy(), across: edges.xy(), down: edges.zw() }, sprite, tint);
        }
    }
}

const FLIP: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);

#[inline(always)]
fn twice(pair: Vec2) -> Vec4 {
    Vec4::new(pair.x, pair.y, pair.x, pair.y)
}

/// The two halves added together, twice.
#[inline(always)]
fn summed(pairs: Vec4) -> Vec4 {
    pairs + pairs.zwxy()
}
