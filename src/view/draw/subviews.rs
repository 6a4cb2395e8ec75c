//! Draws what a [`View`] shows.

use glam::Vec4;

use super::Drawer;
use crate::draw::{Blend, Coat, Quad, Region, Spaces};
use crate::scene::View;
use crate::scene::tree::{Placement, ROOT, Visual};
use crate::view::{SceneView, painted};

impl Drawer<'_, '_> {
    pub(super) fn draw_subview(&mut self, index: u32, view: &View, at: &Placement) {
        let outer_paint = self.painter.paint();
        let is_drawn = !self.is_in_subview && !outer_paint.coat.draws_normals;
        let Some(area) = view.bounds(at.anchor).filter(|_| is_drawn) else { return };
        let Some(outer_clip) = self.painter.narrow_clip(area, &at.to_pixels) else { return };
        let spaces = Spaces { world_to_pixels: at.world_to_pixels, ..self.spaces(self.view.eye) };
        let surface = painted::surface(self.setting.paints, index, at, &spaces);
        let group = (at.tint.w < 1.0 || surface.is_some()).then(|| self.painter.begin_group(0.0)).flatten();

        // What it shows has its own light.
        self.painter.set_coat(Coat { light: None, ..outer_paint.coat });
        let inner = self.view.through(self.shown.id(index), view, area, &at.to_pixels);
        self.draw_world(&inner, view, if group.is_some() { Vec4::ONE } else { at.tint });
        self.painter.restore_paint(outer_paint);

        if let Some(picture) = group.and_then(|group| self.painter.end_group(group, false)) {
            let picture = picture.framed(Region::around(area.transformed(&at.to_pixels)));
            match &surface {
                Some(surface) => self.painter.lay_down_on(&picture, surface, at.tint),
                None => self.painter.lay_down(&picture, at.tint, Blend::Normal, None),
            }
        }
        self.painter.restore_clip(outer_clip);
    }

    /// Fills the present clip with a view's background, and with the root as `seen`.
    pub(super) fn draw_world(&mut self, seen: &SceneView, view: &View, tint: Vec4) {
        let of_scene = self.setting.scene.background.with_alpha(1.0);
        let background = view.background.unwrap_or(of_scene).to_vec4().max(Vec4::ZERO).min(Vec4::ONE);
        let background = Some(background).filter(|color| color.w > 0.0);
        if let Some(color) = background.filter(|_| !self.setting.takes_in_background(seen)) {
            self.painter.fill(Quad::over(self.painter.view()), color * tint);
        }
        let walker = self.setting.walker;
        walker.walk_tinted(seen, ROOT, tint, &mut Drawer { background, is_in_subview: true, ..self.inner(seen) });
    }
}
