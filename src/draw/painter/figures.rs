//! Figures whose smooth edge is worked out in the shader, so that each is one instance.

use std::rc::Rc;

use super::Painter;
use crate::draw::{DrawStyle, Instance, Pixels, Quad};

impl Painter<'_> {
    /// Draws a [rounded](Instance::rounded) instance, if that is in view.
    #[inline]
    pub fn rounded_box(&mut self, instance: Instance, style: DrawStyle) {
        if self.sees_within(instance.quad(), 1.0) {
            let page = instance.page | self.paint_for_shape() << Instance::PAINT_SHIFT;
            self.note_figures();
            self.push(Instance { color: style.color, page, ..instance }, style);
        }
    }

    /// Call on making an instance that is rounded or sharpened.
    #[inline(always)]
    pub fn note_figures(&mut self) {
        self.list.has_figures = true;
    }

    /// Draws a picture of a white figure, with a clear border, larger than it is and yet with a sharp edge.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub fn sharpened_picture(&mut self, quad: Quad, pixels: &Rc<Pixels>, style: DrawStyle) {
        let whole = self.pages.place(pixels).ok().and_then(|packed| packed.whole);
        let Some(whole) = whole.filter(|_| !self.paint.is_shaded) else { return self.picture(quad, pixels, style) };
        let instance = super::instance(quad, &whole, style, self.forced);
        self.note_figures();
        self.push(Instance { page: instance.page | Instance::SHARPENED, ..instance }, style);
    }
}
