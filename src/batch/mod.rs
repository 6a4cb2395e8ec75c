//! Turns a scene into a draw list: in order, culled, and with endless planes repeated.

mod endless;
mod lens;
mod outline;
mod painter;
mod viewport;
mod visuals;
mod walk;

use glam::{UVec2, Vec2, Vec4};

use crate::draw::DrawList;
use crate::error::{Error, Warnings};
use crate::resource::Pages;
use crate::scene::Scene;
use crate::tree::{Link, NONE, Plane, Store, Tree};
use crate::visual::{Kind, Sprite, Visual};
use endless::Endless;
pub(crate) use lens::Lens;
pub(crate) use outline::Outline;
use painter::Stock;
pub(crate) use painter::{Painter, Quad};
pub(crate) use viewport::Viewport;
pub(crate) use visuals::Visuals;
use walk::{Level, Visitor, walk};

/// How much drawing a frame takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Rectangles sent to the GPU, after culling. Each copy on an endless plane counts.
    pub quads: usize,
    /// Draw calls. Only a change to or from `Multiply` or `Screen` blending starts a new one.
    pub draw_calls: usize,
    /// Atlas pages in use on the GPU, of 16 MiB each.
    pub pages: usize,
}

impl DrawStats {
    fn of(list: &DrawList, pages: &Pages) -> Self {
        Self { quads: list.instances.len(), draw_calls: list.runs.len(), pages: pages.count() as usize }
    }
}

/// The room of images that have been dropped is taken back once in this many frames, or when it is needed.
const RECLAIM_EVERY: u64 = 64;

pub(crate) struct Batcher {
    pub list: DrawList,
    pub pages: Pages,
    stock: Stock,
    stack: Vec<Level<Inherited>>,
    endless: Endless,
    visuals: Visuals,
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    tint: Vec4,
    /// The point of the world at the middle of the view, as this subtree's parallax planes see it.
    eye: Vec2,
}

impl Batcher {
    pub fn new() -> Self {
        Self {
            list: DrawList::default(),
            pages: Pages::default(),
            stock: Stock::new(),
            stack: Vec::new(),
            endless: Endless::default(),
            visuals: Visuals::default(),
        }
    }

    /// Fills the draw list for a target of some size. `overlay` may draw more on top.
    pub fn build(
        &mut self,
        scene: &mut Scene,
        target: UVec2,
        overlay: impl FnOnce(&Scene, &Viewport, &mut Painter),
    ) -> Result<(), Error> {
        scene.tree.settle();
        let viewport = Viewport::letterbox(scene.size(), target);
        let list = &mut self.list;
        list.frame += 1;
        if list.frame.is_multiple_of(RECLAIM_EVERY) {
            self.pages.reclaim();
        }
        list.instances.clear();
        list.runs.clear();
        (list.target, list.viewport, list.clear) = (target, viewport.region, [0.0; 3]);

        // Clearing is cheaper than drawing, but it would colour the bars too.
        let background = scene.background.to_vec4().truncate().clamp(glam::Vec3::ZERO, glam::Vec3::ONE);
        let has_bars = viewport.region.size != target;
        if !has_bars {
            list.clear = background.into();
        }
        let mut painter = Painter::new(list, &mut self.pages, &self.stock);
        if has_bars && background != glam::Vec3::ZERO {
            painter.fill(
                Quad { corner: Vec2::ZERO, across: Vec2::X * target.x as f32, down: Vec2::Y * target.y as f32 },
                background.extend(1.0),
            );
        }

        let (lenses, no_sprites, no_kinds) = (Lens::both(scene, &viewport), Store::default(), Store::default());
        let mut pass = Pass {
            tree: &scene.tree,
            sprites: scene.tree.parts.store().unwrap_or(&no_sprites),
            kinds: scene.tree.parts.store().unwrap_or(&no_kinds),
            visuals: &mut self.visuals,
            lens: lenses[0],
            painter,
            endless: &mut self.endless,
            warnings: &mut scene.warnings,
        };
        for lens in lenses {
            pass.lens = lens;
            walk(&scene.tree, lens.root, &Inherited { tint: Vec4::ONE, eye: lens.eye }, &mut self.stack, &mut pass);
        }
        let mut painter = pass.painter;
        self.endless.forget_removed(&scene.tree);
        overlay(scene, &viewport, &mut painter);
        painter.finish(&mut scene.warnings)
    }

    pub fn stats(&self) -> DrawStats {
        DrawStats::of(&self.list, &self.pages)
    }
}

struct Pass<'a, 'p> {
    tree: &'a Tree,
    sprites: &'a Store<Sprite>,
    kinds: &'a Store<Kind>,
    visuals: &'a mut Visuals,
    lens: Lens,
    painter: Painter<'p>,
    endless: &'a mut Endless,
    warnings: &'a mut Warnings,
}

impl Pass<'_, '_> {
    /// Draws a repeating plane whole. For any other, returns its eye.
    #[cold]
    fn enter_plane(&mut self, index: u32, link: Link, parent: &Inherited) -> Option<Vec2> {
        let plane = self.tree.parts.get::<Plane>(index)?;
        let eye = self.lens.eye_for(plane, link.parent, parent.eye, self.tree);
        if !plane.repeats() {
            return Some(eye.as_vec2());
        }
        let view = endless::View { matrix: self.lens.matrix.as_dmat2(), eye, tint: parent.tint };
        self.endless.draw(index, plane, self.tree, view, (&mut self.painter, self.visuals), self.warnings);
        None
    }

    #[inline(never)]
    fn draw_other(&mut self, index: u32, state: &Inherited) {
        if let Some(visual) = Visual::of(&self.tree.parts, index) {
            let places = [self.tree.settled_world(index), &glam::Affine2::IDENTITY]
                .map(|space| self.lens.place(space, state.eye));
            self.visuals.draw(visual, self.tree.node(index).anchor, places, state.tint, &mut self.painter);
        }
    }
}

impl Visitor for Pass<'_, '_> {
    type State = Inherited;

    #[inline(always)]
    fn enter(&mut self, index: u32, link: Link, parent: &Inherited) -> Option<Inherited> {
        let node = self.tree.node(index);
        // A NaN in a leaf's anchor shows in its corners, and is culled there.
        let tint = parent.tint * node.tint();
        if !node.visible | (tint.w <= 0.0) | tint.is_nan() | (link.family != NONE && node.anchor.is_nan()) {
            return None;
        }
        let eye = if link.flags & Link::PLANE == 0 { parent.eye } else { self.enter_plane(index, link, parent)? };
        Some(Inherited { tint, eye })
    }

    #[inline(always)]
    fn draw(&mut self, index: u32, state: &Inherited) {
        let Some(sprite) = self.sprites.get(index) else {
            return self.kinds.get(index).map_or((), |_| self.draw_other(index, state));
        };
        let place = self.lens.place(self.tree.settled_world(index), state.eye);
        let quad = Quad::of(sprite.size, self.tree.node(index).anchor, place.matrix2, place.translation);
        self.painter.sprite(quad, sprite, state.tint);
    }
}
