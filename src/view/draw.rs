//! Draws a scene: in order, culled, and with endless planes repeated.

use glam::Affine2;

use super::repeat::Repetition;
use super::sprite_runs::{SpriteRun, SpriteRunCaches};
use super::{Inherited, SceneView, Viewport, Visitor, look};
use crate::base::color::Color;
use crate::base::fast_paths::FastPath;
use crate::base::geometry::Rect;
use crate::draw::{MOST_QUADS, Painter, Quad};
use crate::scene::Scene;
use crate::scene::tree::{Shown, Store};
use crate::scene::visual::Sprite;

/// All that the picture of one scene depends on. While it stays the same, so does the draw list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FrameCacheKey {
    /// These name the scene as well.
    views: [SceneView; 2],
    tree_version: u64,
    background: Color,
}

impl FrameCacheKey {
    pub fn of(scene: &mut Scene, viewport: &Viewport) -> Self {
        scene.tree.update_transforms();
        Self {
            views: SceneView::of_scene(scene, viewport),
            tree_version: scene.tree.version,
            background: scene.background,
        }
    }
}

/// Adds what some views of a scene show, without its background.
pub(crate) fn draw_views(scene: &mut Scene, views: &[SceneView], painter: &mut Painter) {
    look(scene, |mut look| {
        let shown = look.walker.shown;
        let no_sprites = Store::default();
        let sprites = shown.visuals().unwrap_or(&no_sprites);
        look.sprite_runs.cull.cover(look.scene.tree.capacity());
        for view in views {
            painter.force_nearest(view.viewport.pixel_art);
            look.walker.walk(view, &mut Drawer { shown, view, sprites, caches: look.sprite_runs, painter });
        }
    });
    if painter.is_full() {
        let message = || format!("more than {MOST_QUADS} pictures are in view; the rest are not drawn");
        scene.warnings.once("draw budget", message);
    }
}

struct Drawer<'a, 'p> {
    shown: Shown<'a>,
    view: &'a SceneView,
    /// Most visuals are sprites, so they are drawn without a call through [`Visual`](crate::scene::tree::Visual).
    sprites: &'a Store<Sprite>,
    caches: &'a mut SpriteRunCaches,
    painter: &'a mut Painter<'p>,
}

impl Drawer<'_, '_> {
    #[inline(never)]
    fn draw_visual(&mut self, index: u32, state: &Inherited) {
        if let Some(visual) = self.shown.visual(index)
            && let Some(at) = state.placement(index, self.view, self.shown)
            && !self.painter.is_full()
        {
            visual.draw(&at, self.painter);
        }
    }
}

impl Visitor for Drawer<'_, '_> {
    #[inline(always)]
    fn visit(&mut self, index: u32, state: &Inherited) {
        if let Some(sprite) = self.sprites.get(index) {
            let place = self.view.project(self.shown.world(index), state.eye);
            let quad = Quad::of(sprite.size, self.shown.node(index).anchor, place.matrix2, place.translation);
            sprite.paint(quad, state.own_tint(), self.painter);
        } else if self.shown.link(index).has_visual() {
            self.draw_visual(index, state);
        }
    }

    fn area(&self) -> Rect {
        self.painter.view()
    }

    fn visit_repetition(&mut self, Repetition { index, visual, at, seamless }: &Repetition) -> bool {
        if let Some(sprite) = self.sprites.get(*index) {
            let quad = seamless.flipped([sprite.flip_x, sprite.flip_y]);
            self.painter.tile(quad, sprite.pixels(self.painter.builtin), sprite.style(at.tint));
        } else if at.to_pixels.is_finite() && at.anchor.is_finite() {
            visual.draw(at, self.painter);
        }
        !self.painter.is_full()
    }

    fn narrow_clip(&mut self, area: Rect, to_pixels: &Affine2) -> Option<u32> {
        self.painter.narrow_clip(area, to_pixels)
    }

    fn restore_clip(&mut self, outer: u32) {
        self.painter.restore_clip(outer);
    }

    fn visit_leaf_run(&mut self, siblings: &[u32], parent: &Inherited) -> usize {
        if !self.shown.fast_paths().allows(FastPath::SpriteRuns) {
            return 0;
        }
        let run = SpriteRun::new(self.shown, self.sprites, self.view, parent, self.painter.view());
        run.draw(siblings, self.caches, self.painter)
    }
}
