//! Lists the nodes of some clusters that have something to draw, in order and with their tints.

use glam::Vec4;

use super::kinds::MOST_NODES;
use super::{ClusterBuffers, Clusters, Kind, has};
use crate::draw::{Blend, DrawStyle};
use crate::scene::tree::{Link, NONE, Node};

/// No more clusters are listed once there are so many items, or tints.
const ENOUGH: usize = 60;
/// A place in a list is a byte, so it needs no check.
const ROOM: usize = 256;

const _: () = assert!(ENOUGH + MOST_NODES < ROOM);

pub(super) struct Listing {
    items: Box<[Item; ROOM]>,
    len: u8,
    /// The first is what the family's parent hands down.
    tints: Box<[Tint; ROOM]>,
    last_tint: u8,
    /// The page of the stores that has last been asked for.
    page: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Item {
    pub index: u32,
    /// The top of the cluster that this is the last of, or `NONE`.
    pub closes: u32,
    tint: u8,
    pub job: Job,
}

/// What there is to draw of an item's node.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Job {
    /// It stands for a cluster that shows nothing.
    #[default]
    Nothing,
    Sprite,
    Bar,
    Shape,
    OtherVisual,
    /// All of its subtree, since it has paint.
    Painted,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tint {
    /// With straight alpha.
    pub color: Vec4,
    /// As an instance that is blended normally has it.
    pub levels: [u8; 4],
}

impl Tint {
    #[inline(always)]
    pub fn new(color: Vec4) -> Self {
        Self { color, levels: DrawStyle::new(color, Blend::Normal).color }
    }
}

impl Default for Listing {
    fn default() -> Self {
        let (items, tints) = (Box::new([Item::default(); ROOM]), Box::new([Tint::default(); ROOM]));
        Self { items, len: 0, tints, last_tint: 0, page: 0 }
    }
}

impl Listing {
    #[inline(always)]
    pub fn items(&self) -> &[Item] {
        &self.items[..usize::from(self.len)]
    }

    #[inline(always)]
    pub fn tint(&self, item: &Item) -> &Tint {
        &self.tints[usize::from(item.tint)]
    }

    /// The length is passed along, and so stays in a register.
    #[inline(always)]
    fn push(&mut self, len: u8, index: u32, tint: u8, job: Job) -> u8 {
        self.items[usize::from(len)] = Item { index, closes: NONE, tint, job };
        len + 1
    }

    /// The tint of a node, given its parent's, unless it is hidden. Most are white, and have their parent's.
    #[inline(always)]
    fn tint_of(&mut self, node: &Node, inherited: u8) -> Option<u8> {
        if node.color.to_vec4().cmpeq(Vec4::ONE).all() && node.opacity.to_bits() == 1f32.to_bits() {
            return node.visible.then_some(inherited);
        }
        let color = self.tints[usize::from(inherited)].color * node.tint();
        (node.visible && color.w > 0.0 && !color.is_nan()).then(|| {
            self.last_tint += 1;
            self.tints[usize::from(self.last_tint)] = Tint::new(color);
            self.last_tint
        })
    }
}

impl Clusters<'_> {
    /// Lists some of the siblings at the start of a list, as long as each is the top of a cluster. Returns how many.
    #[inline(never)]
    pub(super) fn list(&self, siblings: &[u32], ClusterBuffers { kinds, listing }: &mut ClusterBuffers) -> usize {
        (listing.tints[0], listing.last_tint) = (Tint::new(self.tint), 0);
        let (mut len, mut count) = (0, 0);
        for &top in siblings {
            if top != NONE {
                if usize::from(len.max(listing.last_tint)) >= ENOUGH || kinds.of(top, self.shown) != Kind::Cluster {
                    break;
                }
                self.prefetch(top, &siblings[count..], listing);
                let listed = self.list_node::<true>(top, 0, len, listing);
                len = if listed == len { listing.push(len, top, 0, Job::Nothing) } else { listed };
                listing.items[usize::from(len - 1)].closes = top;
            }
            count += 1;
        }
        listing.len = len;
        count
    }

    /// Asks for what later siblings will read: the next page of the stores if they lie close together, and else their own.
    #[inline(always)]
    fn prefetch(&self, top: u32, later: &[u32], listing: &mut Listing) {
        let Some(&later) = later.get(8) else { return };
        self.nodes.prefetch(later);
        if later.wrapping_sub(top) > 64 {
            self.nodes.prefetch(later.wrapping_add(1));
            self.simple.sprites.prefetch(later);
        } else if std::mem::replace(&mut listing.page, top / 64) != top / 64 {
            self.shown.prefetch_visuals(top as usize / 64 + 1);
        }
    }

    /// Returns the new length. The children of a top are listed in line, since most clusters have no more levels.
    #[inline(always)]
    fn list_node<const IS_TOP: bool>(&self, index: u32, inherited: u8, len: u8, listing: &mut Listing) -> u8 {
        let (node, link) = (self.nodes.get(index).0, self.shown.link(index));
        let Some(tint) = listing.tint_of(node, inherited) else { return len };
        if has(self.modified, index) && !self.paints.are_idle(index) {
            listing.push(len, index, tint, Job::Painted)
        } else if link.family == NONE {
            self.list_visual(index, link, tint, len, listing)
        } else if node.anchor.is_nan() {
            // A NaN in a leaf's anchor shows in its corners, and is culled there.
            len
        } else if IS_TOP {
            self.list_branch(index, link, tint, len, listing)
        } else {
            self.list_lower_branch(index, tint, len, listing)
        }
    }

    #[inline(never)]
    fn list_lower_branch(&self, index: u32, tint: u8, len: u8, listing: &mut Listing) -> u8 {
        self.list_branch(index, self.shown.link(index), tint, len, listing)
    }

    #[inline(always)]
    fn list_branch(&self, index: u32, link: Link, tint: u8, mut len: u8, listing: &mut Listing) -> u8 {
        let (children, behind) = self.shown.children_of(link);
        self.shown.prefetch_later_family(link);
        for (place, &child) in (0..).zip(children) {
            if place == behind {
                len = self.list_visual(index, link, tint, len, listing);
            }
            if child != NONE {
                self.nodes.prefetch(child + 24);
                len = self.list_node::<false>(child, tint, len, listing);
            }
        }
        if behind as usize == children.len() { self.list_visual(index, link, tint, len, listing) } else { len }
    }

    #[inline(always)]
    fn list_visual(&self, index: u32, link: Link, tint: u8, len: u8, listing: &mut Listing) -> u8 {
        let [sprites, bars, shapes] = self.simple.ids;
        let job = match link.visual_store() {
            None => return len,
            store if store == sprites => Job::Sprite,
            store if store == bars => Job::Bar,
            store if store == shapes => Job::Shape,
            _ => Job::OtherVisual,
        };
        listing.push(len, index, tint, job)
    }
}
