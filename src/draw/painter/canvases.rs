//! The passes that draw on canvases.

use std::rc::Rc;

use glam::{UVec2, Vec4};

use super::{Paint, Painter};
use crate::draw::{CanvasJob, PassKind, Pixels, Region};

impl Painter<'_> {
    /// Draws on a canvas, from its top-left pixel, and brings it to some serial. It starts as a premultiplied colour, or
    /// else as it is. If `is_stamped`, this comes before all but the stamps of lower serials.
    pub fn onto_canvas(
        &mut self,
        canvas: &Rc<Pixels>,
        serial: u64,
        is_stamped: bool,
        clear: Option<Vec4>,
        draw: impl FnOnce(&mut Self),
    ) {
        if let Err(error) = self.pages.place(canvas) {
            return *self.error = Some(error);
        }
        let whole = Region::of_size(canvas.size());
        let (outer_clip, outer_paint, outer_forced) = (self.list.clip(), self.paint, self.forced);
        let first = self.list.passes.len();
        self.list.open_offscreen(PassKind::Group, whole, clear.unwrap_or_default());
        self.list.instances.holds += 1;
        self.restore_clip(self.list.clip());
        self.restore_paint(Paint::default());
        draw(self);
        self.list.close_pass();

        // Only what changes is copied out of the atlas and back.
        let mut region = whole;
        if clear.is_none() {
            let changed = whole.intersection(Region::around(self.list.bounds_of_last_pass(Some(whole))));
            region = if changed.is_empty() { Region::of_size(UVec2::ONE) } else { changed };
        }
        if let Some(pass) = self.list.passes.last_mut() {
            pass.region = region;
            pass.canvas = Some(CanvasJob { pixels: canvas.clone(), serial, keeps_pixels: clear.is_none() });
        }
        if is_stamped {
            self.list.rank_passes(first, serial);
        }
        self.list.instances.holds -= 1;
        self.forced = outer_forced;
        self.restore_clip(outer_clip);
        self.restore_paint(outer_paint);
    }
}
