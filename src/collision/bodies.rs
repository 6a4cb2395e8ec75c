//! The colliders in world space, kept in step with the tree at a cost that follows what changed.

use glam::{Affine2, Vec2};

use super::collider::Filter;
use super::convex::stretch;
use super::grid::Field;
use super::motion::Motion;
use super::{Collider, Convex, Hitbox};
use crate::geometry::Rect;
use crate::tree::{Bits, NodeId, Store, Tree, ones};

/// A body that has not changed for this many frames may be put to sleep.
const DROWSY: u32 = 8;

/// A [`Convex`] in half the memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Solid {
    pub center: Vec2,
    pub axes: [Vec2; 2],
    pub radius: f32,
}

impl Solid {
    #[inline(always)]
    fn new(hitbox: Hitbox, world: &Affine2) -> Self {
        let [a, b, c, d] = world.matrix2.to_cols_array();
        match hitbox {
            Hitbox::Circle(radius) => {
                let stretch = if (a == d) & (b == -c) {
                    (a * a + b * b).sqrt()
                } else {
                    stretch(world.matrix2.as_dmat2()) as f32
                };
                Self { center: world.translation, axes: [Vec2::ZERO; 2], radius: radius.abs() * stretch }
            }
            _ => {
                let Convex { center, axes, radius } = Convex::local(hitbox).transformed(&world.as_daffine2());
                Self { center: center.as_vec2(), axes: axes.map(|axis| axis.as_vec2()), radius: radius as f32 }
            }
        }
    }

    pub fn convex(&self) -> Convex {
        Convex {
            center: self.center.as_dvec2(),
            axes: self.axes.map(|axis| axis.as_dvec2()),
            radius: self.radius.into(),
        }
    }

    #[inline(always)]
    pub fn is_circle(&self) -> bool {
        bytemuck::cast::<_, [u64; 2]>(self.axes) == [0; 2]
    }

    /// Rounded outwards, with the shape at some centre.
    #[inline(always)]
    pub fn bounds_at(&self, center: Vec2) -> Rect {
        let reach = self.axes[0].abs() + self.axes[1].abs() + self.radius;
        let reach = reach + (reach + center.abs()) * 3e-7;
        Rect { min: center - reach, max: center + reach }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        if self.is_circle() & other.is_circle() {
            let reach = self.radius + other.radius;
            self.center.distance_squared(other.center) < reach * reach
        } else {
            self.convex().separation(&other.convex()).0 < 0.0
        }
    }
}

pub(super) struct Body {
    pub id: NodeId,
    pub solid: Solid,
    pub filter: Filter,
    /// The centre at the end of the last frame, if the body was there then and was swept.
    pub rest: Option<Vec2>,
    /// How it moved in frame `changed`.
    pub motion: Motion,
    pub changed: u32,
    class: u8,
    /// Whether it has changed since the awake field was filled, and is on the list of those.
    loose: bool,
}

#[derive(Default)]
pub(super) struct Bodies {
    pub all: Store<Body>,
    /// The number of the frame being worked on.
    pub frame: u32,
    /// Watched nodes that changed in this frame and whose paths matter.
    pub stirred: Bits,
    /// Those whose paths did not matter when they last changed, so that their last pose is not on record.
    pub untraced: Bits,
    /// Bodies that changed lately are in `awake`, which is refilled on every frame, and the rest in `asleep`.
    /// Either may have entries that are out of date, so what they give are only candidates.
    pub awake: Field,
    pub asleep: Field,
    pub wakeful: Bits,
    pub loose: Vec<u32>,
    /// Work that refilling a field would have saved. It is refilled when that comes to more than refilling costs.
    sleep_debt: usize,
    loose_debt: usize,
    /// Entries of `asleep` that are out of date.
    woken: usize,
    /// The filters in use. When the list is full, the last stands for all the rest.
    classes: Vec<Filter>,
    /// Watched nodes with a NaN in a field that does not show in their transform.
    sick: Vec<u32>,
}

fn classify(classes: &mut Vec<Filter>, filter: Filter) -> u8 {
    const MOST: usize = 128;
    let class = classes.iter().take(MOST - 1).position(|&other| other == filter).unwrap_or(classes.len().min(MOST - 1));
    match classes.get_mut(class) {
        Some(shared) => *shared = Filter { group: shared.group | filter.group, hits: shared.hits | filter.hits },
        None => classes.push(filter),
    }
    class as u8
}

impl Bodies {
    /// Takes in what has changed in the tree. With `list_loose`, queries can be answered afterwards.
    pub fn refresh(&mut self, tree: &mut Tree, list_loose: bool) {
        tree.settle();
        tree.journal.unread = false;
        let words = tree.journal.changed.words.len();
        for bits in [&mut self.stirred, &mut self.untraced, &mut self.wakeful] {
            bits.words.resize(words, 0);
        }
        let Some(colliders) = tree.parts.store::<Collider>() else { return };
        let changed = || tree.journal.changed.words.iter().enumerate().flat_map(|(at, &word)| ones(at, word));

        self.sick.retain(|&index| !tree.journal.changed.has(index));
        changed().for_each(|index| {
            let collider = colliders.get(index);
            if tree.node(index).looks_nan() && tree.journal.watched.has(index) {
                self.sick.push(index);
            }
            if collider.is_none_or(|collider| collider.swept) || tree.family(tree.link(index)).is_some() {
                self.stirred.insert(index);
            } else {
                self.untraced.insert(index);
            }
            match collider.filter(|collider| collider.enabled) {
                Some(collider) => self.update(index, collider, tree, list_loose),
                None => self.remove(index),
            }
        });
        if !self.sick.is_empty() {
            self.sick.sort_unstable();
            for index in changed() {
                let lineage = self.all.get(index).into_iter().flat_map(|_| tree.lineage(index));
                if lineage.into_iter().any(|above| self.sick.binary_search(&above).is_ok()) {
                    self.remove(index);
                }
            }
        }
        tree.journal.changed.words.fill(0);
    }

    #[inline(always)]
    fn update(&mut self, index: u32, collider: &Collider, tree: &Tree, list_loose: bool) {
        let (id, solid) = (tree.id(index), Solid::new(collider.hitbox, tree.settled_world(index)));
        let filter = Filter { group: collider.group, hits: collider.hits };
        // The sum is finite only if every term is.
        if !(solid.center.abs() + solid.axes[0].abs() + solid.axes[1].abs() + solid.radius)
            .cmplt(Vec2::splat(1e36))
            .all()
        {
            return self.remove(index);
        }
        let body = match self.all.get_mut(index) {
            Some(body) if body.id == id => body,
            _ => {
                self.remove(index);
                self.wakeful.insert(index);
                let class = classify(&mut self.classes, filter);
                let body =
                    Body { id, solid, filter, rest: None, motion: Motion::Still, changed: 0, class, loose: false };
                self.all.insert(index, body);
                self.all.get_mut(index).expect("just inserted")
            }
        };
        if body.filter != filter {
            (body.filter, body.class) = (filter, classify(&mut self.classes, filter));
        }
        (body.solid, body.changed, body.motion) = (solid, self.frame, Motion::Still);
        if !collider.swept {
            body.rest = None;
        }
        if list_loose && !std::mem::replace(&mut body.loose, true) {
            self.loose.push(index);
        }
        if !self.wakeful.has(index) {
            self.wakeful.insert(index);
            self.woken += 1;
        }
    }

    fn remove(&mut self, index: u32) {
        if self.all.remove(index).is_some() {
            self.woken += usize::from(!self.wakeful.has(index));
            self.wakeful.remove(index);
        }
    }

    /// Refills the awake field with the rectangles that `bounds` gives.
    pub fn fill_awake(&mut self, bounds: impl Fn(&Body) -> Rect) {
        let mut drowsy = 0;
        for (at, &word) in self.wakeful.words.iter().enumerate() {
            for index in ones(at, word) {
                let Some(body) = self.all.get(index) else { continue };
                drowsy += usize::from(self.frame.wrapping_sub(body.changed) >= DROWSY);
                self.awake.insert(body.class, bounds(body), index);
            }
        }
        self.awake.finish(&self.classes);
        for index in self.loose.drain(..) {
            self.all.get_mut(index).into_iter().for_each(|body| body.loose = false);
        }
        (self.sleep_debt, self.loose_debt) = (self.sleep_debt + drowsy + self.woken / 16, 0);
    }

    /// Moves the bodies that have been still for a while to the sleeping field, if that has come to be worth it.
    pub fn rest(&mut self) {
        if self.sleep_debt <= 2 * (self.asleep.len() + self.awake.len()) + 256 {
            return;
        }
        for (index, body) in self.all.iter() {
            if !self.wakeful.has(index) || self.frame.wrapping_sub(body.changed) >= DROWSY {
                self.wakeful.remove(index);
                self.asleep.insert(body.class, body.solid.bounds_at(body.solid.center), index);
            }
        }
        self.asleep.finish(&self.classes);
        (self.sleep_debt, self.woken) = (0, 0);
    }

    /// Gets ready for one query. Afterwards every body is in a field, where it now is, or on the loose list.
    pub fn prepare_query(&mut self, tree: &mut Tree) {
        tree.settle();
        if tree.journal.unread {
            self.refresh(tree, true);
        }
        self.loose_debt += self.loose.len();
        if self.loose_debt > 2 * (self.awake.len() + self.loose.len()) + 64 {
            self.fill_awake(|body| body.solid.bounds_at(body.solid.center));
        }
    }
}
