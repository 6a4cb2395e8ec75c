//! What a canvas's pixels can be made again from.
//!
//! Each change to any canvas has a serial, higher than those before. A canvas keeps a copy of its pixels as of some
//! serial, and the stamps since. An atlas knows the serial that its own pixels are of, and so which stamps it lacks.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering};

use image::RgbaImage;

pub(crate) struct CanvasState {
    /// Premultiplied. Until there is one, the canvas was clear.
    pub copy: RefCell<Option<RgbaImage>>,
    /// The serials of that copy, and of the last stamp or clearing.
    pub copied: Cell<u64>,
    pub latest: Cell<u64>,
    pub changes: Box<dyn ChangeLog>,
}

/// The stamps and fills since the copy. Its type is the scene's.
pub(crate) trait ChangeLog: Any {
    fn drop_up_to(&self, serial: u64);
}

impl CanvasState {
    pub fn new(changes: impl ChangeLog) -> Self {
        Self { copy: RefCell::default(), copied: Cell::new(0), latest: Cell::new(0), changes: Box::new(changes) }
    }

    pub fn next_serial() -> u64 {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        SERIALS.fetch_add(1, Ordering::Relaxed)
    }

    /// Takes pixels that have come back from the GPU, unless it has newer ones.
    pub fn accept_copy(&self, rgba: RgbaImage, serial: u64) {
        if serial > self.copied.get() {
            self.copy.replace(Some(rgba));
            self.copied.set(serial);
            self.changes.drop_up_to(serial);
        }
    }
}
