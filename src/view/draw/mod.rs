//! Draws a scene: in order, culled, and with endless planes repeated.

mod canvases;
mod casters;
mod scopes;
mod subviews;

use glam::{Affine2, Vec4};

pub(crate) use self::canvases::draw_stamps;
use self::casters::Casters;
use self::scopes::Scope;
use super::clusters::{Clusters, Kind, Simple};
use super::families::{Prepared, RetainKey};
use super::masks::OpenMasks;
use super::painted::with_surface;
use super::repeat::{PropCoat, Repetition};
use super::traverse::Listed;
use super::{Inherited, Look, SceneView, Viewport, Visitor, Walker, look};
use crate::base::color::Color;
use crate::base::fast_paths::FastPath;
use crate::base::geometry::Rect;
use crate::draw::{
    Clock, Coat, FrameBuilder, LightSource, MOST_LEVELS, MOST_PASSES, MOST_QUADS, Painter, Quad, Spaces,
};
use crate::scene::collision::Group;
use crate::scene::tree::{NONE, Paints, Placement, ROOT, Shown};
use crate::scene::visual::{Portion, Progress, Shape, Sprite, TileLayer};
use crate::scene::{Effects, Scene, View};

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

/// What a scene is drawn over.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Backdrop {
    OwnBackground,
    WhatIsThere,
}

/// Adds a scene's picture. The list's clocks are those of the scene that `is_running`.
pub(crate) fn draw_scene(
    scene: &mut Scene,
    viewport: &Viewport,
    backdrop: Backdrop,
    is_running: bool,
    frame: &mut FrameBuilder,
) {
    let clocks =
        if is_running { [Clock::Root, Clock::Hud] } else { scene.clocks.map(|time| Clock::Stopped(time as f32)) };
    let background = (backdrop == Backdrop::OwnBackground).then(|| scene.background.to_vec4().with_w(1.0));
    let has_flattened = with_setting(scene, viewport, clocks, |setting, buffers| {
        let [world, hud] = &setting.screen;
        if let Some(color) = background {
            frame.cover(viewport.region, if setting.takes_in_background(world) { Vec4::W } else { color });
        }
        let painter = &mut frame.painter(viewport.region);
        painter.force_nearest(viewport.pixel_art);
        canvases::draw_views(setting, buffers, painter);
        setting
            .walker
            .walk(world, &mut Drawer { background, retains: true, ..Drawer::new(setting, world, buffers, painter) });
        setting.walker.walk(hud, &mut Drawer { retains: true, ..Drawer::new(setting, hud, buffers, painter) });
        std::mem::take(&mut buffers.has_flattened)
    });
    if has_flattened {
        let message = || "effects, masks, lights and views inside a plane that repeats are ignored".into();
        scene.warnings.once("endless plane", message);
    }
    warn_of_limits(scene, frame);
}

/// Has a scene warn of what the frame has left out so far.
pub(crate) fn warn_of_limits(scene: &mut Scene, frame: &FrameBuilder) {
    if frame.is_full() {
        scene.warnings.once("draw budget", || {
            format!("more than {MOST_QUADS} pictures are in view, or too many have materials or meshes; the rest are not drawn")
        });
    }
    if frame.list.is_over_budget {
        scene.warnings.once("effect budget", || {
            format!(
                "groups, masks and lights past {MOST_LEVELS} levels, {MOST_PASSES} passes or 512 MiB are drawn plain, an effect \
                 reaches at most 1024 pixels, and one with a number that is not finite is skipped"
            )
        });
    }
}

/// What stays the same through all the walks of one picture of a scene.
#[derive(Clone, Copy)]
struct Setting<'a> {
    scene: &'a Scene,
    walker: Walker<'a>,
    simple: Simple<'a>,
    paints: Paints<'a>,
    /// The views of the world and of the HUD.
    screen: [SceneView; 2],
    pixels_to_screen: Affine2,
    /// Of the root and of the HUD.
    clocks: [Clock; 2],
}

fn with_setting<R>(
    scene: &mut Scene,
    viewport: &Viewport,
    clocks: [Clock; 2],
    draw: impl FnOnce(&Setting, &mut DrawBuffers) -> R,
) -> R {
    look(scene, |Look { scene, walker, drawing }| {
        let (no_sprites, no_bars, no_shapes) = Default::default();
        let setting = Setting {
            scene,
            walker,
            simple: Simple {
                sprites: walker.shown.visuals().unwrap_or(&no_sprites),
                bars: walker.shown.visuals().unwrap_or(&no_bars),
                shapes: walker.shown.visuals().unwrap_or(&no_shapes),
                ids: [
                    scene.tree.parts.id::<Sprite>(),
                    scene.tree.parts.id::<Progress>(),
                    scene.tree.parts.id::<Shape>(),
                ],
            },
            paints: walker.shown.paints(),
            screen: SceneView::of_scene(scene, viewport),
            pixels_to_screen: viewport.to_pixels().inverse(),
            clocks,
        };
        draw(&setting, drawing)
    })
}

impl Setting<'_> {
    /// Whether a view of the world obeys effects on the root, so that its background is drawn within those.
    fn takes_in_background(&self, view: &SceneView) -> bool {
        let shown = self.walker.shown;
        let layers = shown.modifier(ROOT).copied().unwrap_or_default();
        shown.modifier::<Effects>(ROOT).is_some() && view.shows(layers) && shown.is_visible(ROOT)
    }
}

/// What drawing keeps with a scene.
#[derive(Default)]
pub(super) struct DrawBuffers {
    /// The families whose clusters have been drawn ahead, the innermost last.
    #[expect(clippy::vec_box, reason = "they are lent, and given back")]
    prepared: Vec<Box<Prepared>>,
    /// For each node that has been entered and not left.
    scopes: Vec<Scope>,
    /// The lights that have been found for each open lighting, and the groups that cast shadows in each.
    lights: Vec<LightSource>,
    shadow_groups: Vec<Group>,
    casters: Casters,
    masks: OpenMasks,
    canvas_views: Vec<u32>,
    has_flattened: bool,
}

struct Drawer<'a, 'p> {
    setting: &'a Setting<'a>,
    shown: Shown<'a>,
    view: &'a SceneView,
    buffers: &'a mut DrawBuffers,
    painter: &'a mut Painter<'p>,
    /// For effects on the root to take in. It has straight alpha.
    background: Option<Vec4>,
    /// Whether this is inside a [`View`].
    is_in_subview: bool,
    /// Whether this is the screen's own walk of a root. No other keeps instances for the next frame.
    retains: bool,
    /// A node whose modifiers an outer walk has applied already, or `NONE`.
    resumed: u32,
    /// The tint that the open groups will be laid down with.
    later_tint: Vec4,
    /// The pixels of the lighting that is gathering lights, if one is.
    lit_area: Option<Rect>,
}

impl<'a, 'p> Drawer<'a, 'p> {
    fn new(
        setting: &'a Setting<'a>,
        view: &'a SceneView,
        buffers: &'a mut DrawBuffers,
        painter: &'a mut Painter<'p>,
    ) -> Self {
        Self {
            setting,
            shown: setting.walker.shown,
            view,
            buffers,
            painter,
            background: None,
            is_in_subview: false,
            retains: false,
            resumed: NONE,
            later_tint: Vec4::ONE,
            lit_area: None,
        }
    }

    /// One for a walk within this one.
    fn inner<'b>(&'b mut self, view: &'b SceneView) -> Drawer<'b, 'p> {
        Drawer { is_in_subview: self.is_in_subview, ..Drawer::new(self.setting, view, self.buffers, self.painter) }
    }

    fn spaces(&self, eye: glam::Vec2) -> Spaces {
        Spaces {
            world_to_pixels: self.view.project(&Affine2::IDENTITY, eye),
            pixels_to_screen: self.setting.pixels_to_screen,
            clock: self.setting.clocks[usize::from(self.view.root != ROOT)],
        }
    }

    fn clusters(&self, parent: &Inherited) -> Clusters<'a> {
        let Setting { simple, paints, .. } = self.setting;
        Clusters::new(
            self.shown,
            (*simple, paints),
            (self.view, self.spaces(parent.eye)),
            (parent.eye, parent.tint),
            self.painter,
        )
    }

    #[inline(never)]
    fn draw_visual(&mut self, index: u32, state: &Inherited) {
        if let Some(at) = state.placement(index, self.view, self.shown) {
            self.draw_placed(index, &at);
        }
    }

    fn draw_placed(&mut self, index: u32, at: &Placement) {
        let Some(visual) = self.shown.visual(index).filter(|_| !self.painter.is_full()) else { return };
        if !self.shown.has_modifier(index) {
            visual.draw(at, self.painter);
        } else if let Some(view) = self.shown.modifier::<View>(index) {
            self.draw_subview(index, view, at);
        } else {
            let spaces = self.spaces(self.view.eye);
            with_surface(self.setting.paints, index, at, &spaces, self.painter, |at, painter| visual.draw(at, painter));
        }
    }

    /// Draws a copy that has a surface, or a coat other than its plane's.
    #[cold]
    fn draw_painted_repetition(&mut self, repetition: &Repetition) {
        let (outer, PropCoat { flash, is_unlit }) = (self.painter.paint(), repetition.coat);
        if is_unlit && outer.coat.draws_normals {
            return;
        } else if repetition.coat != PropCoat::default() {
            self.painter.set_coat(Coat { light: outer.coat.light.filter(|_| !is_unlit), ..outer.coat.flashed(flash) });
        }
        let (Setting { paints, simple: Simple { sprites, .. }, .. }, spaces) =
            (*self.setting, self.spaces(self.view.eye));
        with_surface(paints, repetition.index, &repetition.at, &spaces, self.painter, |at, painter| {
            draw_repetition(repetition, at, sprites.get(repetition.index).filter(|_| painter.margin() == 0.0), painter);
        });
        self.painter.restore_paint(outer);
    }
}

#[inline(always)]
fn draw_repetition(repetition: &Repetition, at: &Placement, sprite: Option<&Sprite>, painter: &mut Painter) {
    if let Some(sprite) = sprite {
        let quad = repetition.seamless.flipped([sprite.flip_x, sprite.flip_y]);
        painter.tile(quad, sprite.pixels(painter.builtin), sprite.style(at.tint));
    } else if at.to_pixels.is_finite() && at.anchor.is_finite() {
        repetition.visual.draw(at, painter);
    }
}

impl Visitor for Drawer<'_, '_> {
    #[inline(always)]
    fn visit(&mut self, index: u32, state: &Inherited) {
        if !state.is_modified
            && let Some(sprite) = self.setting.simple.sprites.get(index)
        {
            let place = self.view.project(self.shown.world(index), state.eye);
            let quad = Quad::of(sprite.size, self.shown.node(index).anchor, place.matrix2, place.translation);
            sprite.paint(quad, state.tint, self.painter);
        } else if self.shown.link(index).has_visual() {
            self.draw_visual(index, state);
        }
    }

    fn visit_tiles(&mut self, index: u32, state: &Inherited, tiles: &TileLayer, portion: Portion) {
        if let Some(at) = state.placement(index, self.view, self.shown).filter(|_| !self.painter.is_full()) {
            let spaces = self.spaces(self.view.eye);
            with_surface(self.setting.paints, index, &at, &spaces, self.painter, |at, painter| {
                tiles.draw_portion(portion, at, painter)
            });
        }
    }

    fn enter(&mut self, index: u32, state: &mut Inherited) -> bool {
        self.open_scope(index, state)
    }

    fn leave(&mut self) {
        self.close_scope();
    }

    fn area(&self) -> Rect {
        self.painter.view()
    }

    fn visit_repetition(&mut self, repetition: &Repetition) -> bool {
        let (Setting { paints, simple: Simple { sprites, .. }, .. }, index) = (self.setting, repetition.index);
        if repetition.coat != PropCoat::default()
            || paints.material(index).is_some()
            || paints.gradient(index).is_some()
        {
            self.draw_painted_repetition(repetition);
        } else {
            draw_repetition(repetition, &repetition.at, sprites.get(index), self.painter);
        }
        !self.painter.is_full()
    }

    fn note_flattening(&mut self) {
        self.buffers.has_flattened = true;
    }

    fn list_children(
        &mut self,
        parent: u32,
        state: &Inherited,
        window: Option<Rect>,
        list: &mut Vec<u32>,
    ) -> Option<Listed> {
        if !self.shown.fast_paths().allows(FastPath::Clusters) {
            return None;
        }
        let painter = self.painter.key().filter(|_| self.retains);
        let key = painter.map(|painter| RetainKey { view: *self.view, painter, tint: state.tint, eye: state.eye });
        let (clusters, mut families) = (self.clusters(state), self.setting.walker.families.borrow_mut());
        Some(match families.prepare(parent, (window, key), list, &clusters, self.painter) {
            Ok(mut prepared) => {
                let behind = prepared.list(list, self.shown);
                self.buffers.prepared.push(prepared);
                Listed::WithStandIns { behind }
            }
            Err(is_listed) => Listed::children_if(is_listed),
        })
    }

    fn visit_stand_in(&mut self) {
        if let Some(prepared) = self.buffers.prepared.last_mut() {
            prepared.replay_next(self.painter);
        }
    }

    fn take_clusters(&mut self, siblings: &[u32], parent: &Inherited) -> usize {
        let buffers = &mut self.setting.walker.families.borrow_mut().clusters;
        let may_be_cluster = siblings[0] == NONE || buffers.kinds.of(siblings[0], self.shown) == Kind::Cluster;
        if !(may_be_cluster && self.shown.fast_paths().allows(FastPath::Clusters)) {
            return 0;
        }
        self.clusters(parent).draw(siblings, buffers, self.painter, |_, _, _| {})
    }

    fn end_stand_ins(&mut self) {
        if let Some(prepared) = self.buffers.prepared.pop() {
            self.setting.walker.families.borrow_mut().finish(prepared);
        }
    }
}
