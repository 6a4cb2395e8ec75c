//! Draws clusters: small subtrees that have no modifier but paint. They are most of a large scene, and need little of what
//! the walk does.
//!
//! A batch of them is first [listed](listing) in the order of drawing, and then made into instances by one loop. A row of
//! bare [sprites](rows) or [shapes](shape_rows) needs no listing, and has a loop of its own.

mod kinds;
mod listing;
mod painted;
mod projection;
mod rows;
mod shape_rows;

use std::ops::Range;

use glam::{Affine2, Vec2, Vec4};

pub(super) use self::kinds::Kind;
use self::kinds::Kinds;
use self::listing::{Item, Job, Listing, Tint};
use self::projection::Projection;
use super::SceneView;
use crate::base::fast_paths::FastPath;
use crate::draw::{Blend, DrawStyle, Instance, Lookup, Painter, Spaces};
use crate::scene::tree::{Arrays, NONE, Node, Paints, Placement, Shown, Store, StoreId};
use crate::scene::visual::{Progress, Shape, Sprite};

/// The visuals that are nearly always one instance. They are drawn with no call through
/// [`Visual`](crate::scene::tree::Visual).
#[derive(Clone, Copy)]
pub(super) struct Simple<'a> {
    pub sprites: &'a Store<Sprite>,
    pub bars: &'a Store<Progress>,
    pub shapes: &'a Store<Shape>,
    /// Of those three stores, in the same order.
    pub ids: [Option<StoreId>; 3],
}

/// What stays the same through one family.
pub(super) struct Clusters<'a> {
    pub shown: Shown<'a>,
    nodes: Arrays<'a>,
    simple: Simple<'a>,
    /// The sets of the nodes that have children, and of those that have a modifier.
    branches: &'a [u64],
    modified: &'a [u64],
    paints: &'a Paints<'a>,
    view: &'a SceneView,
    spaces: Spaces,
    /// What the family's parent hands down.
    tint: Vec4,
    projection: Projection,
}

/// What drawing clusters keeps with a scene.
#[derive(Default)]
pub(super) struct ClusterBuffers {
    pub kinds: Kinds,
    listing: Listing,
}

#[inline(always)]
fn has(set: &[u64], index: u32) -> bool {
    set[index as usize / 64] >> (index % 64) & 1 != 0
}

/// What has come of trying to make a visual one instance.
enum Made {
    One(Instance),
    OutOfView,
    Unusual,
}

impl<'a> Clusters<'a> {
    pub fn new(
        shown: Shown<'a>,
        (simple, paints): (Simple<'a>, &'a Paints<'a>),
        (view, spaces): (&'a SceneView, Spaces),
        (eye, tint): (Vec2, Vec4),
        painter: &Painter,
    ) -> Self {
        let [branches, modified] = shown.branches_and_modified();
        let projection = Projection::new(view, eye, painter.view());
        Self { shown, nodes: shown.arrays(), simple, branches, modified, paints, view, spaces, tint, projection }
    }

    /// Draws siblings until one is not the top of a cluster, and returns how many it dealt with. `drawn` is told of each: its
    /// instances, and whether they are [plain](Painter::is_plain_since).
    #[inline(never)]
    pub fn draw(
        &self,
        siblings: &[u32],
        buffers: &mut ClusterBuffers,
        painter: &mut Painter,
        mut drawn: impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        let mut done = 0;
        while let Some(&index) = siblings.get(done) {
            if index == NONE {
                done += 1;
                continue;
            }
            let mut count = 0;
            if has(self.modified, index) {
                count = self.draw_painted_row(&siblings[done..], painter, &mut drawn);
            } else if self.is_bare(index) && self.simple.sprites.get(index).is_some() {
                count = self.draw_row(&siblings[done..], painter, &mut drawn);
            } else if self.is_bare(index) && self.simple.shapes.get(index).is_some() {
                count = self.draw_shape_row(&siblings[done..], painter, &mut drawn);
            }
            // A row that is soon broken off is among other things, and those are better listed.
            if count < 8 {
                count += self.list(&siblings[done + count..], buffers);
                self.draw_listed(&buffers.listing, painter, &mut drawn);
            }
            if count == 0 {
                break;
            }
            done += count;
        }
        painter.end_short_ways();
        self.shown.fast_paths().count(FastPath::Clusters, done > 0);
        done
    }

    /// Whether a node has neither children nor a modifier.
    #[inline(always)]
    fn is_bare(&self, index: u32) -> bool {
        !(has(self.branches, index) | has(self.modified, index))
    }

    #[inline(always)]
    fn draw_listed(&self, listing: &Listing, painter: &mut Painter, drawn: &mut impl FnMut(u32, Range<u32>, bool)) {
        let (mut items, mut cluster) =
            (listing.items(), OpenCluster { start: painter.mark().instance, is_plain: true });
        while let Some(item) = items.first() {
            if !matches!(item.job, Job::OtherVisual | Job::Painted) {
                items = &items[self.draw_simple(items, listing, painter, &mut cluster, drawn)..];
            }
            let Some((item, rest)) = items.split_first() else { break };
            let mark = painter.mark();
            self.draw_any(item, listing, painter);
            cluster.is_plain &= painter.is_plain_since(mark);
            cluster.close_if_last(item, painter.mark().instance, drawn);
            painter.send_if_many();
            items = rest;
        }
    }

    /// Draws items until one is not a usual instance, and returns how many it dealt with.
    #[inline(never)]
    fn draw_simple(
        &self,
        items: &[Item],
        listing: &Listing,
        painter: &mut Painter,
        cluster: &mut OpenCluster,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        painter.end_short_ways();
        let (mut batch, first) = (painter.take_batch(), painter.mark().instance);
        let (made, mut count, mut used) = (&mut batch[..Painter::BATCH], 0, 0);
        let mut inks = Inks::of(painter);
        for item in items.iter().take(Painter::BATCH) {
            match self.make(item, listing.tint(item), &mut inks) {
                Made::One(instance) => {
                    made[count % Painter::BATCH] = instance;
                    count += 1;
                }
                Made::OutOfView => {}
                Made::Unusual => break,
            }
            cluster.close_if_last(item, first + count as u32, drawn);
            used += 1;
        }
        if inks.has_made_figures {
            painter.note_figures();
        }
        painter.add_batch(batch, count);
        used
    }

    #[inline(always)]
    fn make(&self, item: &Item, tint: &Tint, inks: &mut Inks) -> Made {
        let (Simple { sprites, bars, shapes, .. }, projection) = (&self.simple, &self.projection);
        let (node, world) = self.nodes.get(item.index);
        let place = projection.project(world, projection.diagonal);
        if item.job == Job::Sprite
            && let Some(sprite) = sprites.get(item.index)
        {
            projection.picture(place, node.anchor, sprite, None, tint, inks)
        } else if item.job == Job::Bar
            && let Some(bar) = bars.get(item.index)
            && let Some(part) = bar.rectangle()
        {
            projection.picture(place, node.anchor, &bar.sprite, Some(part), tint, inks)
        } else if item.job == Job::Shape
            && let Some(shape) = shapes.get(item.index)
        {
            projection.shape(place, node.anchor, shape, tint, inks)
        } else if item.job == Job::Nothing {
            Made::OutOfView
        } else {
            Made::Unusual
        }
    }

    #[inline(always)]
    fn draw_any(&self, item: &Item, listing: &Listing, painter: &mut Painter) {
        let (index, tint) = (item.index, listing.tint(item).color);
        match item.job {
            Job::Nothing => {}
            Job::Painted => self.draw_painted(index, tint, painter),
            _ => {
                painter.end_short_ways();
                if let Some(at) = self.place(index, tint).filter(|_| !painter.is_full()) {
                    self.shown.draw(index, &at, painter);
                }
            }
        }
    }

    #[inline(always)]
    fn place(&self, index: u32, tint: Vec4) -> Option<Placement> {
        let (node, world): (&Node, &Affine2) = self.nodes.get(index);
        let to_pixels = self.projection.to_pixels(node, world)?;
        Some(Placement { anchor: node.anchor, to_pixels, world_to_pixels: self.spaces.world_to_pixels, tint })
    }
}

/// The cluster that is being drawn: its first instance, and whether all so far are plain.
struct OpenCluster {
    start: u32,
    is_plain: bool,
}

impl OpenCluster {
    #[inline(always)]
    fn close_if_last(&mut self, item: &Item, end: u32, drawn: &mut impl FnMut(u32, Range<u32>, bool)) {
        if item.closes != NONE {
            drawn(item.closes, self.start..end, self.is_plain);
            *self = Self { start: end, is_plain: true };
        }
    }
}

/// What a loop that makes instances needs of the painter.
struct Inks<'p> {
    atlas: Lookup<'p>,
    white: &'p std::rc::Rc<crate::draw::Pixels>,
    /// The high bits of a picture's instance, and those of a shape's, unless each needs a record.
    forced: u32,
    for_shapes: Option<u32>,
    has_made_figures: bool,
}

impl<'p> Inks<'p> {
    #[inline(always)]
    fn of(painter: &'p Painter) -> Self {
        let (atlas, white, for_shapes) = (painter.atlas(), &painter.builtin.white, painter.shared_paint());
        Self { atlas, white, forced: painter.forced, for_shapes, has_made_figures: false }
    }
}

/// The colour of an instance, if its blend needs no run of its own.
#[inline(always)]
fn levels(tint: Vec4, blend: Blend) -> Option<[u8; 4]> {
    matches!(blend, Blend::Normal | Blend::Additive).then(|| DrawStyle::new(tint, blend).color)
}
