//! Keeps track of how far the atlas's pixels of each canvas have got.

use std::rc::Rc;

use super::{Pages, Patch};
use crate::draw::Pixels;

impl Pages {
    /// The canvases that have a place, each with the serial of the last change that the atlas has.
    pub fn canvases(&self) -> impl Iterator<Item = (Rc<Pixels>, u64)> {
        let packed = self.canvases.iter().map(|&at| &self.packed[at as usize]);
        packed.filter_map(|packed| Some((packed.image.upgrade()?, packed.drawn)))
    }

    /// Whether any has had a stamp that the atlas lacks.
    pub fn has_stale_canvas(&self) -> bool {
        let is_stale = |(pixels, drawn): (Rc<Pixels>, u64)| {
            pixels.canvas.as_ref().is_some_and(|canvas| canvas.latest.get().max(canvas.copied.get()) > drawn)
        };
        self.canvases().any(is_stale)
    }

    /// A canvas that lacks stamps, and has not been given in some frame; with the serial that it has got to. Those whose
    /// copies are further on than the atlas are uploaded again.
    pub fn next_stale_canvas(&mut self, frame: u64) -> Option<(Rc<Pixels>, u64)> {
        self.canvases.iter().find_map(|&at| {
            let packed = &mut self.packed[at as usize];
            if std::mem::replace(&mut packed.checked, frame) == frame {
                return None;
            }
            let pixels = packed.image.upgrade()?;
            let (copied, latest) = pixels.canvas.as_ref().map(|state| (state.copied.get(), state.latest.get()))?;
            if packed.drawn < copied {
                packed.drawn = copied;
                self.fresh.extend((0..packed.patches.len()).map(|patch| (at, patch)));
            }
            (latest > packed.drawn).then_some((pixels, packed.drawn))
        })
    }

    /// Call when a pass that draws on a canvas goes to the GPU.
    pub fn note_drawn(&mut self, canvas: &Rc<Pixels>, serial: u64) {
        if let Some(&at) = self.by_address.get(&Rc::as_ptr(canvas)) {
            let drawn = &mut self.packed[at as usize].drawn;
            *drawn = serial.max(*drawn);
        }
    }

    /// Where an image is, if it has a place.
    pub fn patches_of(&self, image: &Rc<Pixels>) -> impl Iterator<Item = &Patch> {
        let packed = self.by_address.get(&Rc::as_ptr(image)).map(|&at| &self.packed[at as usize]);
        packed.into_iter().flat_map(|packed| &packed.patches).map(|(patch, _)| patch)
    }
}
