//! Draws the stack of screens into the frame's list.

use glam::UVec2;

use super::Director;
use super::stack::Stack;
use crate::base::error::Error;
use crate::base::fast_paths::FastPath;
use crate::draw::FrameBuilder;
use crate::game::debug::overlay;
use crate::gpu::Renderer;
use crate::scene::Scene;
use crate::view::{self, FrameCacheKey, SceneView, Viewport};

/// The atlas is tidied once in this many pictures. The room of dropped images is also taken back when it is needed.
const TIDY_EVERY: u64 = 64;

/// The game's last picture, as a draw list.
pub(crate) struct Picture {
    pub frame: FrameBuilder,
    /// What the list is of, if that is one scene and nothing else.
    pub cache_key: Option<FrameCacheKey>,
    /// How many pictures have been asked for.
    count: u64,
    /// The serials of the screens that are being drawn: the old ones of a transition, and then the rest.
    serials: Vec<u64>,
}

impl Picture {
    pub fn new() -> Self {
        Self { frame: FrameBuilder::new(), cache_key: None, count: 0, serials: Vec::new() }
    }
}

impl Director {
    /// Brings the draw list up to date for a screen of some size, with the help of the renderer that is to show it.
    pub fn draw(&mut self, size: UVec2, renderer: Option<&mut Renderer>) -> Result<(), Error> {
        let picture = &mut self.picture;
        picture.count += 1;
        let is_drawable = renderer.is_none_or(|renderer| renderer.prepare(&mut picture.frame.list));
        let has_tidied = picture.count.is_multiple_of(TIDY_EVERY) && picture.frame.pages.tidy();
        if has_tidied || !is_drawable || picture.frame.list.size != size {
            picture.cache_key = None;
        }
        let result = self.draw_unless_unchanged(size);
        self.picture.frame.list.instances.sink = None;
        result
    }

    fn draw_unless_unchanged(&mut self, size: UVec2) -> Result<(), Error> {
        let viewport = self.cx.display.viewport(self.cx.scene.size(), size);
        let is_alone = self.stack.transition.is_none() && !self.stack.top.is_overlay && !self.cx.debugger.enabled;
        let key = is_alone.then(|| FrameCacheKey::of(&mut self.cx.scene, &viewport));
        let fast_paths = &self.cx.scene.tree.fast_paths;
        if fast_paths.take(FastPath::ReusedDrawList, key.is_some() && key == self.picture.cache_key) {
            return Ok(());
        }
        let instances = &mut self.picture.frame.list.instances;
        if !fast_paths.take(FastPath::UploadSink, instances.sink.is_some()) {
            instances.sink = None;
        }
        let result = self.draw_anew(size, &viewport);
        self.picture.cache_key = key.filter(|_| result.is_ok());
        result
    }

    fn draw_anew(&mut self, size: UVec2, viewport: &Viewport) -> Result<(), Error> {
        let Self { cx, stack, debug, picture: Picture { frame, serials, .. }, .. } = self;
        let transition = stack.transition.as_ref().map(|it| it.picture(viewport.region.size.as_vec2()));
        serials.clear();
        serials.extend(stack.transition.iter().flat_map(|transition| &transition.old));
        let old_count = serials.len();
        serials.extend(stack.in_view());
        let (old, new) = serials.split_at(old_count);

        frame.build(size, |frame| {
            let mut screens = Screens { stack, running: &mut cx.scene };
            let Some(transition) = transition else {
                screens.draw(new, viewport, frame);
                if cx.debugger.enabled {
                    overlay::draw(debug, &cx.debugger, &mut cx.scene, viewport, &mut frame.painter(viewport.region));
                }
                return;
            };
            screens.draw(old, &viewport.moved(transition.old), frame);
            let mut draw_new = |frame: &mut FrameBuilder| screens.draw(new, &viewport.moved(transition.new), frame);
            if transition.new_opacity < 1.0 {
                frame.faded(viewport.region, transition.new_opacity, draw_new);
            } else {
                draw_new(frame);
            }
            if let Some(color) = transition.cover {
                frame.cover(viewport.region, color);
            }
        })
    }
}

struct Screens<'a> {
    stack: &'a mut Stack,
    running: &'a mut Scene,
}

impl Screens<'_> {
    fn draw(&mut self, serials: &[u64], viewport: &Viewport, frame: &mut FrameBuilder) {
        for &serial in serials.iter().take_while(|_| !viewport.region.is_empty()) {
            let top = (self.stack.top, &mut *self.running);
            let found = [top].into_iter().chain(self.stack.held_scenes()).find(|(state, _)| state.serial == serial);
            let Some((state, scene)) = found else { continue };
            if !state.is_overlay {
                frame.cover(viewport.region, scene.background.to_vec4().with_w(1.0));
            }
            let views = SceneView::of_scene(scene, viewport);
            view::draw_views(scene, &views, &mut frame.painter(viewport.region));
        }
    }
}
