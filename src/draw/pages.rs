//! Packs images into the layers of one texture array, so that any mix of them is one draw call.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{IVec2, UVec2, Vec2, Vec4};

use super::{MAX_PATCH, PAGE_SIDE, Pixels};
use crate::base::error::Error;

/// The most layers that WebGL2 promises.
const MAX_PAGES: usize = 256;

/// A rectangle of an image, and where it lies in the atlas.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    /// Left, top, right and bottom in the page's pixels, without the border.
    pub area: [u16; 4],
    pub page: u16,
    /// The top-left pixel of the image that the patch shows.
    pub source: UVec2,
}

impl Patch {
    pub fn size(&self) -> UVec2 {
        UVec2::new(u32::from(self.area[2] - self.area[0]), u32::from(self.area[3] - self.area[1]))
    }

    /// The area between two points of the patch, in 32nds of the page's pixels.
    pub fn fine_area(&self, from: Vec2, to: Vec2) -> [u16; 4] {
        let corner = Vec2::new(self.area[0].into(), self.area[1].into());
        let [from, to] = [from, to].map(|point| ((corner + point) * 32.0 + 0.5).as_u16vec2());
        [from.x, from.y, to.x, to.y]
    }

    /// The patch's pixels with their border: the image's own neighbours where it goes on, else its edge repeated.
    fn bordered(&self, image: &Pixels, bytes: &mut Vec<u8>) {
        let (size, last) = (self.size().as_ivec2(), image.size().as_ivec2() - 1);
        let offset = |x: i32, y: i32| {
            let at = (self.source.as_ivec2() + IVec2::new(x, y)).clamp(IVec2::ZERO, last);
            4 * (at.y as usize * image.rgba.width() as usize + at.x as usize)
        };
        bytes.clear();
        for y in -1..=size.y {
            for (x, length) in [(-1, 1), (0, size.x as usize), (size.x, 1)] {
                bytes.extend_from_slice(&image.rgba.as_raw()[offset(x, y)..][..4 * length]);
            }
        }
    }
}

/// All that it takes to draw an image that is in one piece.
#[derive(Clone, Copy, Default)]
pub(crate) struct AtlasEntry {
    /// In 32nds of the page's pixels.
    pub area: [u16; 4],
    pub page: u16,
    /// See [`AtlasEntry::shrunk`].
    pub shrunk: Vec4,
    /// The shares of the untrimmed image at which the area starts, and that it spans.
    pub trim: Option<[Vec2; 2]>,
}

impl AtlasEntry {
    /// The squared lengths of the top edge, twice, and of the left, twice, below which a picture of some size is drawn at
    /// under half of it. Linear filtering then starts to skip pixels. The margin keeps `@2x` art at its design size clear.
    pub fn shrunk(size: Vec2) -> Vec4 {
        let limits = size * size / 4.2;
        Vec4::new(limits.x, limits.x, limits.y, limits.y)
    }
}

/// Where one image is.
#[derive(Default)]
pub(crate) struct Placement {
    /// Keeps the address from being reused, without keeping the pixels.
    image: Weak<Pixels>,
    /// The whole image, unless it is larger than a page.
    pub whole: Option<AtlasEntry>,
    pub patches: Vec<(Patch, AllocId)>,
}

#[derive(Default)]
pub(crate) struct Pages {
    pages: Vec<AtlasAllocator>,
    placements: Vec<Placement>,
    free: Vec<u32>,
    by_address: HashMap<*const Pixels, u32>,
    /// Placements that the GPU has not been sent.
    fresh: Vec<u32>,
}

impl Pages {
    pub fn count(&self) -> u32 {
        self.pages.len() as u32
    }

    /// An image, if it is in one piece and was last drawn from this atlas.
    #[inline(always)]
    pub fn whole(&self, image: &Rc<Pixels>) -> Option<&AtlasEntry> {
        let placement = self.placements.get(image.entry.get() as usize)?;
        placement.whole.as_ref().filter(|_| placement.image.as_ptr() == Rc::as_ptr(image))
    }

    /// Finds the image, packing it first if it is new.
    pub fn place(&mut self, image: &Rc<Pixels>) -> Result<&Placement, Error> {
        let hinted = self.placements.get(image.entry.get() as usize);
        if hinted.is_none_or(|placement| placement.image.as_ptr() != Rc::as_ptr(image)) {
            image.entry.set(self.find_or_pack(image)?);
        }
        Ok(&self.placements[image.entry.get() as usize])
    }

    #[cold]
    fn find_or_pack(&mut self, image: &Rc<Pixels>) -> Result<u32, Error> {
        if let Some(&at) = self.by_address.get(&Rc::as_ptr(image)) {
            return Ok(at);
        }
        let size = image.size();
        let mut patches = Vec::new();
        for y in (0..size.y).step_by(MAX_PATCH as usize) {
            for x in (0..size.x).step_by(MAX_PATCH as usize) {
                let source = UVec2::new(x, y);
                let Some(patch) = self.allocate(source, (size - source).min(UVec2::splat(MAX_PATCH))) else {
                    self.release(&patches);
                    return Err(Error::graphics(format!(
                        "no room for an image of {}x{}: all {MAX_PAGES} atlas pages of {PAGE_SIDE}x{PAGE_SIDE} are in use",
                        size.x, size.y
                    )));
                };
                patches.push(patch);
            }
        }
        let at = self.free.pop().unwrap_or_else(|| {
            self.placements.push(Placement::default());
            self.placements.len() as u32 - 1
        });
        let trim = image.is_trimmed().then(|| [image.offset / image.full, size.as_vec2() / image.full]);
        let first = patches[0].0;
        let whole = AtlasEntry {
            area: first.fine_area(Vec2::ZERO, size.as_vec2()),
            page: first.page,
            shrunk: AtlasEntry::shrunk(image.full),
            trim,
        };
        let whole = (patches.len() == 1).then_some(whole);
        self.placements[at as usize] = Placement { image: Rc::downgrade(image), whole, patches };
        self.by_address.insert(Rc::as_ptr(image), at);
        self.fresh.push(at);
        Ok(at)
    }

    fn allocate(&mut self, source: UVec2, size: UVec2) -> Option<(Patch, AllocId)> {
        let bordered = size2(size.x as i32 + 2, size.y as i32 + 2);
        let search = |pages: &mut [AtlasAllocator]| {
            pages.iter_mut().enumerate().find_map(|(at, page)| Some((at, page.allocate(bordered)?)))
        };
        let mut found = search(&mut self.pages);
        if found.is_none() {
            self.reclaim();
            found = search(&mut self.pages);
        }
        if found.is_none() && self.pages.len() < MAX_PAGES {
            self.pages.push(AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)));
            found = search(&mut self.pages);
        }
        let (page, allocation) = found?;
        let (left, top) = (allocation.rectangle.min.x as u16 + 1, allocation.rectangle.min.y as u16 + 1);
        let area = [left, top, left + size.x as u16, top + size.y as u16];
        Some((Patch { area, page: page as u16, source }, allocation.id))
    }

    /// Takes back the room of images that nothing holds any more. Returns whether there were any.
    pub fn reclaim(&mut self) -> bool {
        let before = self.free.len();
        for at in 0..self.placements.len() {
            if self.placements[at].image.strong_count() == 0 && !self.placements[at].patches.is_empty() {
                let dead = std::mem::take(&mut self.placements[at]);
                self.by_address.remove(&dead.image.as_ptr());
                self.release(&dead.patches);
                self.free.push(at as u32);
            }
        }
        while self.pages.pop_if(|page| page.is_empty()).is_some() {}
        self.free.len() > before
    }

    fn release(&mut self, patches: &[(Patch, AllocId)]) {
        patches.iter().for_each(|(patch, id)| self.pages[usize::from(patch.page)].deallocate(*id));
    }

    /// Makes the next [`upload`](Self::upload) send everything, as a new texture needs.
    pub fn resend_all(&mut self) {
        self.fresh.clear();
        self.fresh.extend(0..self.placements.len() as u32);
    }

    /// Hands `write` each patch that the GPU lacks, with its pixels and their border.
    pub fn upload(&mut self, mut write: impl FnMut(&Patch, &[u8])) {
        let mut bytes = Vec::new();
        for at in self.fresh.drain(..) {
            let placement = &self.placements[at as usize];
            let Some(image) = placement.image.upgrade() else { continue };
            for (patch, _) in &placement.patches {
                patch.bordered(&image, &mut bytes);
                write(patch, &bytes);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(width: u32, height: u32) -> Rc<Pixels> {
        Rc::new(Pixels::new(image::RgbaImage::new(width, height), 1.0))
    }

    #[test]
    fn the_room_of_a_dropped_image_is_used_again() {
        let mut pages = Pages::default();
        for _ in 0..20 {
            pages.place(&image(1500, 1500)).unwrap();
        }
        assert_eq!(pages.count(), 1);
    }

    #[test]
    fn running_out_of_pages_is_an_error_until_an_image_is_dropped() {
        let mut pages = Pages::default();
        let mut kept: Vec<_> = (0..MAX_PAGES).map(|_| image(1100, 1100)).collect();
        kept.iter().for_each(|image| assert!(pages.place(image).is_ok()));
        let one_more = image(1100, 1100);
        assert!(
            pages.place(&one_more).is_err_and(|error| error.to_string().contains("no room for an image of 1100x1100"))
        );
        kept.pop();
        assert!(pages.place(&one_more).is_ok());
    }

    #[test]
    fn an_image_shared_by_two_atlases_is_packed_once_in_each() {
        let (mut first, mut second, shared, other) = (Pages::default(), Pages::default(), image(9, 9), image(5, 5));
        second.place(&other).unwrap();
        for _ in 0..3 {
            assert_eq!(first.place(&shared).unwrap().whole.unwrap().shrunk, AtlasEntry::shrunk(Vec2::splat(9.0)));
            assert_eq!(second.place(&shared).unwrap().whole.unwrap().shrunk, AtlasEntry::shrunk(Vec2::splat(9.0)));
        }
        assert_eq!((first.placements.len(), second.placements.len()), (1, 2));
    }
}
