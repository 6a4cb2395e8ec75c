//! Packs images into the layers of one texture array, so that any mix of them is one draw call.

mod ahead;
mod canvases;
mod compact;
mod patch;

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::rc::{Rc, Weak};

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use self::patch::Patch;
use super::simd::{low_halves, shrunk_below};
use super::{Filter, Instance, PAGE_SIDE, Pixels};
use crate::base::error::Error;
use crate::base::serial::Serial;

/// The most layers that WebGL2 promises.
const MAX_PAGES: usize = 256;

/// All that it takes to draw an image that is in one piece.
#[derive(Clone, Copy, Default)]
pub(crate) struct AtlasEntry {
    /// In 32nds of the page's pixels.
    pub area: [u16; 4],
    /// With the flags that the patch needs.
    pub page: u32,
    /// See [`shrunk_below`].
    pub shrunk: Vec4,
    /// The shares of the untrimmed image at which the area starts, and that it spans.
    pub trim: Option<[Vec2; 2]>,
}

impl AtlasEntry {
    /// The part between two corners, given as shares from the top-left, if that needs no more than another area.
    #[inline(always)]
    pub fn part(&self, corners: Vec4) -> Option<Self> {
        let area = Vec4::from(self.area.map(f32::from));
        let area = low_halves(area.xyxy() + (area.zwzw() - area.xyxy()) * corners);
        (self.trim.is_none() && self.page & Instance::CLAMPED == 0).then_some(Self { area, trim: None, ..*self })
    }
}

/// Where one image is.
#[derive(Default)]
pub(crate) struct PackedImage {
    /// Keeps the address from being reused, without keeping the pixels.
    image: Weak<Pixels>,
    /// The whole image, unless it is larger than a page.
    pub whole: Option<AtlasEntry>,
    pub patches: Vec<(Patch, AllocId)>,
    /// The last frame that had a record of it, and the pointer to that.
    pub record: Cell<(u64, u32)>,
    has_normals: bool,
    /// For a canvas: the serial of the last change that the atlas has, and the last frame that has asked about that.
    drawn: u64,
    checked: u64,
}

impl PackedImage {
    /// Call when its patches have been put in place.
    fn locate(&mut self) {
        let (Some(image), [(patch, _)]) = (self.image.upgrade(), &self.patches[..]) else { return };
        let size = image.size().as_vec2();
        self.whole = Some(AtlasEntry {
            area: patch.fine_area(Vec2::ZERO, size),
            page: patch.page_bits(),
            // One that can be redrawn takes the way of a shrunk picture at any size, since that chooses a resolution.
            shrunk: if image.vector.is_some() { Vec4::INFINITY } else { shrunk_below(image.full) },
            trim: image.is_trimmed().then(|| [image.offset / image.full, size / image.full]),
        });
    }
}

/// For a loop that looks many images up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lookup<'a>(&'a [PackedImage]);

impl<'a> Lookup<'a> {
    /// An image, if it is in one piece and was last drawn from this atlas.
    #[inline(always)]
    pub fn whole(self, image: &Rc<Pixels>) -> Option<&'a AtlasEntry> {
        let packed = self.0.get(image.entry.get() as usize)?;
        packed.whole.as_ref().filter(|_| packed.image.as_ptr() == Rc::as_ptr(image))
    }

    /// The same for the copy of an image that suits a top and a left edge.
    #[inline(never)]
    pub fn reduced(self, image: &Rc<Pixels>, filter: Filter, edges: Vec4) -> Option<&'a AtlasEntry> {
        if self.0.is_empty() || image.vector.is_some() || image.successor().is_some() {
            return None;
        }
        self.whole(image.reduced(filter, edges))
    }
}

#[derive(Clone)]
struct Page {
    allocator: AtlasAllocator,
    /// The layer of the GPU's texture that has its pixels, once any have been uploaded.
    layer: Option<u32>,
}

impl Page {
    /// Finds room for a patch on this page, which has some number.
    fn allocate(&mut self, number: usize, patch: Patch) -> Option<(Patch, AllocId)> {
        let size = patch.bordered_size().as_ivec2();
        let allocation = self.allocator.allocate(size2(size.x, size.y))?;
        let corner = UVec2::new(allocation.rectangle.min.x as u32, allocation.rectangle.min.y as u32);
        Some((Patch { page: number as u32, corner, ..patch }, allocation.id))
    }
}

#[derive(Default)]
pub(crate) struct Pages {
    pages: Vec<Page>,
    packed: Vec<PackedImage>,
    /// Places in `packed` that are not in use.
    free: Vec<u32>,
    by_address: HashMap<*const Pixels, u32>,
    /// Patches that the GPU has not been sent, each by its image's place in `packed` and its own among the patches.
    fresh: Vec<(u32, usize)>,
    /// The same for those that can wait, since nothing has drawn them.
    ahead: BTreeSet<(u32, usize)>,
    borderless: usize,
    with_normals: usize,
    /// The places in `packed` of the canvases.
    canvases: Vec<u32>,
    /// Whether room has been freed since [`tidy`](Self::tidy) last looked.
    has_gaps: bool,
    arrangement: Serial,
    #[cfg(feature = "internals")]
    pub uploaded_bytes: u64,
}

impl Pages {
    pub fn count(&self) -> u32 {
        self.pages.len() as u32
    }

    /// It is another whenever instances that were made before may no longer show what they did.
    pub fn arrangement(&self) -> Serial {
        self.arrangement
    }

    pub(super) fn rearrange(&mut self) {
        self.arrangement = Serial::new();
    }

    /// Whether any instance may be [`CLAMPED`](Instance::CLAMPED).
    pub fn has_borderless(&self) -> bool {
        self.borderless > 0
    }

    /// Whether any image that has been drawn has a normal map.
    pub fn has_normals(&self) -> bool {
        self.with_normals > 0
    }

    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup(&self.packed)
    }

    #[inline(always)]
    pub fn whole(&self, image: &Rc<Pixels>) -> Option<&AtlasEntry> {
        self.lookup().whole(image)
    }

    /// The image that has a pixel of a page, as its size and checksum, and the pixel of the page at which it starts.
    #[cfg(feature = "internals")]
    pub fn image_at(&self, page: u32, pixel: UVec2) -> Option<(u32, glam::IVec2)> {
        self.packed.iter().find_map(|packed| {
            let covers = |patch: &Patch| {
                pixel.cmpge(patch.corner).all() && pixel.cmplt(patch.corner + patch.bordered_size()).all()
            };
            let (patch, _) = packed.patches.iter().find(|(patch, _)| patch.page == page && covers(patch))?;
            let image = super::Image { pixels: packed.image.upgrade()? };
            Some((image.checksum() ^ image.pixels.size().x, patch.inside().1.as_ivec2() - patch.source.as_ivec2()))
        })
    }

    /// Finds the image, packing it first if it is new.
    pub fn place(&mut self, image: &Rc<Pixels>) -> Result<&PackedImage, Error> {
        let hinted = self.packed.get(image.entry.get() as usize);
        if hinted.is_none_or(|packed| packed.image.as_ptr() != Rc::as_ptr(image)) {
            image.entry.set(self.find_or_pack(image)?);
        }
        Ok(&self.packed[image.entry.get() as usize])
    }

    #[cold]
    fn find_or_pack(&mut self, image: &Rc<Pixels>) -> Result<u32, Error> {
        if let Some(&at) = self.by_address.get(&Rc::as_ptr(image)) {
            self.hurry(at);
            return Ok(at);
        }
        let mut patches = Vec::new();
        for patch in Patch::cut(image) {
            let Some(placed) = self.allocate(patch) else {
                self.release(&patches);
                let UVec2 { x, y } = image.size();
                return Err(Error::graphics(format!(
                    "no room for an image of {x}x{y}: all {MAX_PAGES} atlas pages of {PAGE_SIDE}x{PAGE_SIDE} are in use"
                )));
            };
            self.borderless += usize::from(patch.border == 0);
            patches.push(placed);
        }
        let at = self.free.pop().unwrap_or_else(|| {
            self.packed.push(PackedImage::default());
            self.packed.len() as u32 - 1
        });
        self.fresh.extend((0..patches.len()).map(|patch| (at, patch)));
        let has_normals = image.normals.is_some();
        self.with_normals += usize::from(has_normals);
        self.canvases.extend(image.canvas.is_some().then_some(at));
        self.packed[at as usize] =
            PackedImage { image: Rc::downgrade(image), patches, has_normals, ..PackedImage::default() };
        self.packed[at as usize].locate();
        self.by_address.insert(Rc::as_ptr(image), at);
        Ok(at)
    }

    fn allocate(&mut self, patch: Patch) -> Option<(Patch, AllocId)> {
        let search = |pages: &mut [Page]| pages.iter_mut().enumerate().find_map(|(at, page)| page.allocate(at, patch));
        let mut found = search(&mut self.pages);
        if found.is_none() {
            self.release_dropped();
            found = search(&mut self.pages);
        }
        if found.is_none() && self.pages.len() < MAX_PAGES {
            let allocator = AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32));
            self.pages.push(Page { allocator, layer: None });
            found = search(&mut self.pages);
        }
        found
    }

    /// Takes back the room of images that nothing holds any more.
    fn release_dropped(&mut self) {
        for at in 0..self.packed.len() {
            if self.packed[at].image.strong_count() == 0 && !self.packed[at].patches.is_empty() {
                let dead = std::mem::take(&mut self.packed[at]);
                self.by_address.remove(&dead.image.as_ptr());
                self.release(&dead.patches);
                self.with_normals -= usize::from(dead.has_normals);
                self.canvases.retain(|&canvas| canvas != at as u32);
                self.ahead.extract_if((at as u32, 0)..(at as u32 + 1, 0), |_| true).for_each(drop);
                self.free.push(at as u32);
            }
        }
    }

    fn release(&mut self, patches: &[(Patch, AllocId)]) {
        for (patch, id) in patches {
            self.pages[patch.page as usize].allocator.deallocate(*id);
            self.borderless -= usize::from(patch.border == 0);
            self.has_gaps = true;
            self.rearrange();
        }
    }

    /// Frees the room of images that have been dropped, and gives up the pages that the rest can do without. Returns
    /// whether anything changed, and so whether instances that were made before are of no more use.
    pub fn tidy(&mut self) -> bool {
        self.release_dropped();
        let had_gaps = std::mem::take(&mut self.has_gaps);
        while had_gaps && self.give_up_a_page() {
            self.rearrange();
        }
        had_gaps
    }

    /// For each page whose pixels the GPU has: the layer that they are in, and the one that they belong in.
    pub fn uploaded_layers(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(&self.pages).filter_map(|(number, page)| Some([page.layer?, number]))
    }

    /// Makes the next [`upload`](Self::upload) send everything, as a new device needs. Call it before a
    /// list is made, so that canvases get their stamps again.
    pub fn resend_all(&mut self) {
        self.fresh.clear();
        self.ahead.clear();
        self.rearrange();
        for (at, packed) in (0..).zip(&mut self.packed) {
            packed.drawn = 0;
            self.fresh.extend((0..packed.patches.len()).map(|patch| (at, patch)));
        }
    }

    /// Hands `write` each patch that the GPU lacks, with its pixels and their border. Every page must be in its layer.
    pub fn upload(&mut self, mut write: impl FnMut(&Patch, &[u8])) {
        let mut buffer = Vec::new();
        self.take_a_frame_of_ahead();
        // A patch is listed again when it is moved, or when its image's place is reused.
        self.fresh.sort_unstable();
        self.fresh.dedup();
        for (at, patch) in self.fresh.drain(..) {
            let packed = &self.packed[at as usize];
            if let (Some(image), Some((patch, _))) = (packed.image.upgrade(), packed.patches.get(patch)) {
                let copy = image.canvas.as_ref().map(|canvas| canvas.copy.borrow());
                let rgba = copy.as_ref().and_then(|copy| copy.as_ref()).unwrap_or(&image.rgba);
                let bytes = patch.pixels(rgba, &mut buffer);
                write(patch, bytes);
                #[cfg(feature = "internals")]
                {
                    self.uploaded_bytes += bytes.len() as u64;
                }
            }
        }
        (0..).zip(&mut self.pages).for_each(|(number, page)| page.layer = Some(number));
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
            assert_eq!(first.place(&shared).unwrap().whole.unwrap().shrunk, shrunk_below(Vec2::splat(9.0)));
            assert_eq!(second.place(&shared).unwrap().whole.unwrap().shrunk, shrunk_below(Vec2::splat(9.0)));
        }
        assert_eq!((first.packed.len(), second.packed.len()), (1, 2));
    }
}
