//! Tells whether a label is growing or shrinking, from the sizes that it has been drawn at.

use std::cell::Cell;

/// A label is zooming from its second change of size within so many frames, until there has been none for as many.
const FRAMES: u32 = 8;

#[derive(Clone, Default)]
pub(super) struct ZoomWatch(Cell<Seen>);

#[derive(Clone, Copy, Default)]
struct Seen {
    /// The last frame that it was drawn in. Another view may show it at another size in the same one.
    frame: u32,
    zoom: f32,
    /// The frame of the last change, or 0.
    changed: u32,
    is_zooming: bool,
}

impl ZoomWatch {
    /// Notes that the label is being drawn with so many pixels to its font's size.
    #[inline(always)]
    pub fn is_zooming(&self, zoom: f32, frame: u64) -> bool {
        let (last, frame) = (self.0.get(), frame as u32);
        // Turning alone makes the last digits waver.
        let has_changed = (zoom - last.zoom).abs() > zoom * 1e-4;
        if frame == last.frame {
            return last.is_zooming;
        }
        let has_changed_lately = last.changed != 0 && frame.wrapping_sub(last.changed) <= FRAMES;
        let is_zooming = has_changed_lately && (has_changed || last.is_zooming);
        let changed = if has_changed && last.zoom != 0.0 { frame } else { last.changed };
        self.0.set(Seen { frame, zoom: if has_changed { zoom } else { last.zoom }, changed, is_zooming });
        is_zooming
    }
}
