//! Turns a scene into a draw list: in order, culled, and with endless planes repeated.

mod pick;
mod repeat;
mod sprite_runs;
mod transform;
mod viewport;
mod visuals;
mod walk;

use glam::{UVec2, Vec2, Vec4};

use crate::base::color::Color;
use crate::base::error::{Error, Warnings};
use crate::base::fast_paths::FastPath;
use crate::draw::BuiltinImages;
use crate::draw::Pages;
pub(crate) use crate::draw::Tessellator;
use crate::draw::{DrawList, DrawStats, MOST_QUADS};
pub(crate) use crate::draw::{Painter, Quad};
use crate::scene::Scene;
use crate::scene::tree::{Clip, Link, NONE, NodeId, Plane, ROOT, Store, Tree};
use crate::scene::visual::{Kind, Sprite, Visual};
use repeat::Repeater;
use sprite_runs::{CullCache, SpriteRun};
pub(crate) use transform::ViewTransform;
pub use viewport::Fit;
pub(crate) use viewport::Viewport;
pub(crate) use visuals::Visuals;
use walk::{Level, Visitor, walk};

/// The room of images that have been dropped is taken back once in this many frames, or when it is needed.
const RECLAIM_EVERY: u64 = 64;

pub(crate) struct Batcher {
    pub list: DrawList,
    pub pages: Pages,
    builtin: BuiltinImages,
    /// What the list is of, if that is one scene and nothing else.
    pub cache_key: Option<FrameCacheKey>,
    asked: u64,
    stack: Vec<Level<Inherited>>,
    visuals: Visuals,
}

/// All that the picture of a settled scene depends on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FrameCacheKey(NodeId, u64, Vec2, glam::Mat2, Color, Viewport);

impl FrameCacheKey {
    pub fn of(scene: &Scene, viewport: &Viewport) -> Self {
        Self(scene.root(), scene.tree.version, scene.camera.eye(), scene.camera.matrix(), scene.background, *viewport)
    }
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    tint: Vec4,
    /// The point of the world at the middle of the view, as this subtree's parallax planes see it.
    eye: Vec2,
    clip: u32,
}

impl Batcher {
    pub fn new() -> Self {
        Self {
            list: DrawList::default(),
            pages: Pages::default(),
            builtin: BuiltinImages::new(),
            cache_key: None,
            asked: 0,
            stack: Vec::new(),

            visuals: Visuals::default(),
        }
    }

    /// Starts a frame for a target of some size; or returns false, if the last frame was of the same `cache_key` and its
    /// list will do again.
    pub fn begin(&mut self, target: UVec2, cache_key: Option<FrameCacheKey>) -> bool {
        self.asked += 1;
        let reclaimed = self.asked.is_multiple_of(RECLAIM_EVERY) && self.pages.reclaim();
        let list = &mut self.list;
        if std::mem::replace(&mut self.cache_key, cache_key) == cache_key
            && cache_key.is_some()
            && list.target == target
            && !reclaimed
        {
            return false;
        }
        list.frame += 1;
        list.instances.clear();
        list.runs.clear();
        list.clips.clear();
        (list.target, list.clear, list.layer, list.sent) = (target, [0.0; 3], None, 0);
        true
    }

    /// Covers a viewport with a colour, which has straight alpha.
    pub fn cover(&mut self, viewport: &Viewport, color: Vec4) -> Result<(), Error> {
        let (list, color) = (&mut self.list, color.clamp(Vec4::ZERO, Vec4::ONE));
        let (bare, size) = (list.len() == 0 && list.layer.is_none(), list.target.as_vec2());
        // Clearing is cheaper than drawing, but it would colour the bars too.
        if bare && color.w == 1.0 && (viewport.region.size == list.target || color.truncate().to_array() == list.clear)
        {
            list.clear = color.truncate().into();
            return Ok(());
        }
        self.paint(viewport, |painter| {
            painter.fill(Quad { corner: Vec2::ZERO, across: Vec2::X * size.x, down: Vec2::Y * size.y }, color)
        })
    }

    pub fn paint(&mut self, viewport: &Viewport, paint: impl FnOnce(&mut Painter)) -> Result<(), Error> {
        let mut painter = Painter::new(&mut self.list, &mut self.pages, &self.builtin, viewport.region);
        paint(&mut painter);
        painter.finish()
    }

    /// What is added from here to [`end_layer`](Self::end_layer) is faded as one picture. A frame may do this once, last.
    pub fn begin_layer(&mut self) {
        self.list.layer = Some(self.list.len());
    }

    pub fn end_layer(&mut self, viewport: &Viewport, opacity: f32) -> Result<(), Error> {
        self.cover(viewport, Vec4::ONE.with_w(opacity))
    }

    /// Adds a scene, without its background.
    pub fn add(&mut self, scene: &mut Scene, viewport: &Viewport) -> Result<(), Error> {
        scene.tree.prepare_to_draw();
        let mut painter = Painter::new(&mut self.list, &mut self.pages, &self.builtin, viewport.region);
        painter.force_nearest(viewport.pixel_art);
        let (transforms, clip, no_sprites, no_kinds) =
            (ViewTransform::both(scene, viewport), painter.clip(), Store::default(), Store::default());
        // What is remembered about a scene is kept with it.
        let (mut repeat, mut cache) =
            scene.tree.parts.store_mut::<(Repeater, CullCache)>().remove(ROOT).unwrap_or_default();
        std::mem::swap(&mut cache.culled, &mut scene.tree.culled);
        cache.bounds.resize(scene.tree.capacity(), Vec4::ZERO);
        let mut pass = Pass {
            tree: &scene.tree,
            sprites: scene.tree.parts.store().unwrap_or(&no_sprites),
            kinds: scene.tree.parts.store().unwrap_or(&no_kinds),
            visuals: &mut self.visuals,
            view_transform: transforms[0],
            painter,
            repeat: &mut repeat,
            cache: &mut cache,
            warnings: &mut scene.warnings,
        };
        for view_transform in transforms {
            pass.view_transform = view_transform;
            walk(
                &scene.tree,
                view_transform.root,
                &Inherited { tint: Vec4::ONE, eye: view_transform.eye, clip },
                &mut self.stack,
                &mut pass,
            );
        }
        let painter = pass.painter;
        if painter.is_full() {
            scene
                .warnings
                .once("draw budget", || format!("more than {MOST_QUADS} pictures are in view; the rest are not drawn"));
        }
        repeat.forget_removed(&scene.tree);
        std::mem::swap(&mut cache.culled, &mut scene.tree.culled);
        scene.tree.parts.store_mut().insert(ROOT, (repeat, cache));
        painter.finish()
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
    view_transform: ViewTransform,
    painter: Painter<'p>,
    repeat: &'a mut Repeater,
    cache: &'a mut CullCache,
    warnings: &'a mut Warnings,
}

impl Pass<'_, '_> {
    /// Applies a node's clip and its plane. A plane that repeats is drawn whole, and its nodes are not gone into.
    #[cold]
    fn enter_special(&mut self, index: u32, link: Link, parent: &Inherited, mut state: Inherited) -> Option<Inherited> {
        let (tree, view_transform) = (self.tree, &self.view_transform);
        let plane = tree.parts.get::<Plane>(index);
        let eye =
            plane.map_or(parent.eye.as_dvec2(), |plane| view_transform.eye_for(plane, link.parent, parent.eye, tree));
        state.eye = eye.as_vec2();
        if let Some(clip) = tree.parts.get::<Clip>(index) {
            state.clip = self.painter.narrowed(
                parent.clip,
                clip.area,
                &view_transform.place(tree.cached_world(index), state.eye),
            )?;
        }
        let Some(plane) = plane.filter(|plane| plane.repeats()) else { return Some(state) };
        let (painter, visuals) = (&mut self.painter, &mut *self.visuals);
        painter.use_clip(state.clip);
        self.repeat.each_copy(
            index,
            plane,
            tree,
            view_transform.view_for(eye, parent.tint, painter.view()),
            self.warnings,
            |copy| {
                if let Visual::Sprite(sprite) = copy.visual {
                    let (pixels, style) = (sprite.pixels(painter.builtin), sprite.style(copy.tint));
                    painter.tile(copy.tile.flipped([sprite.flip_x, sprite.flip_y]), pixels, style);
                } else {
                    visuals.draw(copy.visual, tree.node(copy.index).anchor, copy.places, copy.tint, painter);
                }
                !painter.is_full()
            },
        );
        None
    }

    #[inline(never)]
    fn draw_other(&mut self, index: u32, state: &Inherited) {
        if let Some(visual) = Visual::of(&self.tree.parts, index) {
            let places = [self.tree.cached_world(index), &glam::Affine2::IDENTITY]
                .map(|space| self.view_transform.place(space, state.eye));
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
        let state = Inherited { tint, ..*parent };
        if self.tree.has_plane_or_clip.has(index) {
            self.enter_special(index, link, parent, state)
        } else {
            Some(state)
        }
    }

    fn draw_leaf_run(&mut self, siblings: &[u32], parent: &Inherited) -> usize {
        if !self.tree.fast_paths.allows(FastPath::SpriteRuns) {
            return 0;
        }
        if parent.clip != self.painter.clip() {
            self.painter.use_clip(parent.clip);
        }
        SpriteRun::new(self.tree, self.sprites, &self.view_transform, parent, self.painter.view()).draw(
            siblings,
            self.cache,
            &mut self.painter,
        )
    }

    #[inline(always)]
    fn draw(&mut self, index: u32, state: &Inherited) {
        if state.clip != self.painter.clip() {
            self.painter.use_clip(state.clip);
        }
        let Some(sprite) = self.sprites.get(index) else {
            return self.kinds.get(index).map_or((), |_| self.draw_other(index, state));
        };
        let place = self.view_transform.place(self.tree.cached_world(index), state.eye);
        let quad = Quad::of(sprite.size, self.tree.node(index).anchor, place.matrix2, place.translation);
        sprite.paint(quad, state.tint, &mut self.painter);
    }
}
