//! Draws the stack of screens into the frame's list.

use glam::{UVec2, Vec4};

use super::Director;
use super::stack::Stack;
use super::transition::{TransitionPicture, TransitionShader};
use crate::base::error::Error;
use crate::base::fast_paths::FastPath;
use crate::draw::{Blend, Clock, Effect, FrameBuilder, Spaces};
use crate::game::debug::overlay;
use crate::gpu::Renderer;
use crate::scene::Scene;
use crate::view::{self, Backdrop, FrameCacheKey, Viewport};

/// The atlas is tidied once in this many pictures. The room of dropped images is also taken back when it is needed.
const TIDY_EVERY: u64 = 64;

/// The game's last picture, as a draw list.
pub(crate) struct Picture {
    pub frame: FrameBuilder,
    /// What the list is of, if that is one scene and nothing else.
    pub cache_key: Option<FrameCacheKey>,
    /// The game's effects, as that list has them.
    effects: Vec<Effect>,
    /// The seconds of the whole game, for the materials of those and of transitions.
    pub clock: f64,
    /// How many patches of loaded images were waiting to be sent, a frame ago.
    pub patches_ahead: usize,
    /// The serials of the screens that are being drawn: the old ones of a transition, and then the rest.
    serials: Vec<u64>,
}

impl Picture {
    pub fn new() -> Self {
        Self {
            frame: FrameBuilder::new(),
            cache_key: None,
            effects: Vec::new(),
            clock: 0.0,
            patches_ahead: 0,
            serials: Vec::new(),
        }
    }
}

impl Director {
    /// Brings the draw list up to date for a screen of some size, with the help of the renderer that is to show it.
    pub fn draw(&mut self, size: UVec2, renderer: Option<&mut Renderer>) -> Result<(), Error> {
        let picture = &mut self.picture;
        picture.frame.list.pictures += 1;
        let is_drawable =
            renderer.is_none_or(|renderer| renderer.prepare(&mut picture.frame.list, &mut picture.frame.pages));
        let has_tidied = picture.frame.list.pictures.is_multiple_of(TIDY_EVERY) && picture.frame.pages.tidy();
        let FrameBuilder { list, pages, .. } = &mut picture.frame;
        let is_current = list.size == size && list.can_be_reused() && !pages.has_stale_canvas();
        if has_tidied || !is_drawable || !is_current {
            picture.cache_key = None;
        }
        if picture.effects != self.cx.effects {
            picture.effects.clone_from(&self.cx.effects);
            picture.cache_key = None;
        }
        let [root, hud] = self.cx.scene.clocks;
        list.clocks = [root, hud, picture.clock].map(|seconds| seconds as f32);
        let result = self.draw_inspected(size).unwrap_or_else(|| self.draw_unless_unchanged(size));
        self.picture.frame.list.instances.sink = None;
        result
    }

    fn draw_unless_unchanged(&mut self, size: UVec2) -> Result<(), Error> {
        let viewport = self.cx.display.viewport(self.cx.scene.size(), size);
        let is_annotated = self.shows_overlay() || !self.supervision.notice.is_empty();
        let is_alone = self.stack.transition.is_none() && !self.stack.top.is_overlay && !is_annotated;
        let key = is_alone.then(|| FrameCacheKey::of(&mut self.cx.scene, &viewport));
        let fast_paths = &self.cx.scene.tree.fast_paths;
        if fast_paths.take(FastPath::ReusedDrawList, key.is_some() && key == self.picture.cache_key) {
            return Ok(());
        }
        let instances = &mut self.picture.frame.list.instances;
        if !fast_paths.take(FastPath::UploadSink, instances.sink.is_some()) {
            instances.sink = None;
        }
        let result = self.draw_anew(size, &viewport, None);
        self.picture.cache_key = key.filter(|_| result.is_ok());
        result
    }

    /// `beside` is the inspector's scene.
    pub(super) fn draw_anew(
        &mut self,
        size: UVec2,
        viewport: &Viewport,
        mut beside: Option<(&mut Scene, &Viewport)>,
    ) -> Result<(), Error> {
        let shows_overlay = self.shows_overlay();
        let Self { cx, stack, debug, supervision, picture: Picture { frame, serials, .. }, .. } = self;
        let transition = stack.transition.as_ref().map(|it| it.picture(viewport.region.size.as_vec2()));
        let shader = stack.transition.as_ref().and_then(|transition| transition.shader());
        serials.clear();
        serials.extend(stack.transition.iter().flat_map(|transition| &transition.old));
        let old_count = serials.len();
        serials.extend(stack.in_view());
        let (old, new) = serials.split_at(old_count);

        frame.build(size, |frame| {
            let mut screens = Screens { stack, running: &mut cx.scene };
            with_effects(&cx.effects, viewport, frame, |frame| match (transition, &shader) {
                (_, Some(shader)) => screens.draw_through(shader, [old, new], viewport, frame),
                (Some(transition), None) => screens.draw_moving(transition, [old, new], viewport, frame),
                (None, None) => screens.draw(new, viewport, frame),
            });
            view::draw_stamps(frame, viewport.pixel_art);
            view::warn_of_limits(&mut cx.scene, frame);
            if shows_overlay && transition.is_none() {
                let painter = &mut frame.painter(viewport.region);
                overlay::draw(debug, (&cx.debugger, supervision), &mut cx.scene, viewport, painter);
            }
            if !supervision.notice.is_empty() {
                overlay::draw_notice(&supervision.notice, viewport, &mut frame.painter(viewport.region));
            }
            if let Some((scene, viewport)) = &mut beside {
                view::draw_scene(scene, viewport, Backdrop::WhatIsThere, false, frame);
            }
        })
    }
}

/// For a material that covers the screen. Its own space and its world are the screen's.
fn spaces_of_screen(viewport: &Viewport) -> Spaces {
    Spaces {
        world_to_pixels: viewport.to_pixels(),
        pixels_to_screen: viewport.to_pixels().inverse(),
        clock: Clock::Game,
    }
}

fn with_effects(
    effects: &[Effect],
    viewport: &Viewport,
    frame: &mut FrameBuilder,
    draw: impl FnOnce(&mut FrameBuilder),
) {
    if effects.iter().all(Effect::is_skipped) {
        return draw(frame);
    }
    let (picture, spaces) = (frame.apart(viewport.region, Vec4::W, draw), spaces_of_screen(viewport));
    let mut painter = frame.painter(viewport.region);
    let picture = painter.apply(picture, effects, &spaces.world_to_pixels, &spaces);
    painter.lay_down(&picture, Vec4::ONE, Blend::Normal, None);
}

struct Screens<'a> {
    stack: &'a mut Stack,
    running: &'a mut Scene,
}

impl Screens<'_> {
    fn draw_moving(
        &mut self,
        transition: TransitionPicture,
        [old, new]: [&[u64]; 2],
        viewport: &Viewport,
        frame: &mut FrameBuilder,
    ) {
        self.draw(old, &viewport.moved(transition.old), frame);
        let mut draw_new = |frame: &mut FrameBuilder| self.draw(new, &viewport.moved(transition.new), frame);
        if transition.new_opacity < 1.0 {
            frame.faded(viewport.region, transition.new_opacity, draw_new);
        } else {
            draw_new(frame);
        }
        if let Some(color) = transition.cover {
            frame.cover(viewport.region, color);
        }
    }

    fn draw_through(
        &mut self,
        shader: &TransitionShader,
        serials: [&[u64]; 2],
        viewport: &Viewport,
        frame: &mut FrameBuilder,
    ) {
        let pictures =
            serials.map(|serials| frame.apart(viewport.region, Vec4::W, |frame| self.draw(serials, viewport, frame)));
        let mut painter = frame.painter(viewport.region);
        match shader {
            &TransitionShader::Builtin(reveal, progress) => painter.reveal(&pictures, reveal, progress),
            TransitionShader::Material(material) => {
                painter.reveal_with(&pictures, material, &spaces_of_screen(viewport))
            }
        }
    }

    fn draw(&mut self, serials: &[u64], viewport: &Viewport, frame: &mut FrameBuilder) {
        for &serial in serials.iter().take_while(|_| !viewport.region.is_empty()) {
            let is_running = serial == self.stack.top.serial;
            let top = (self.stack.top, &mut *self.running);
            let found = [top].into_iter().chain(self.stack.held_scenes()).find(|(state, _)| state.serial == serial);
            let Some((state, scene)) = found else { continue };
            let backdrop = if state.is_overlay { Backdrop::WhatIsThere } else { Backdrop::OwnBackground };
            view::draw_scene(scene, viewport, backdrop, is_running, frame);
        }
    }
}
