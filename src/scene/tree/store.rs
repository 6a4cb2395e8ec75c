//! Values by slot, for the few or many slots that have one.

use crate::base::bitset::ones;

/// The values of one type, indexed by slot. Pages with none hold no memory, and loops skip them.
pub(crate) struct Store<T> {
    pages: Vec<StorePage<T>>,
}

struct StorePage<T> {
    present: u64,
    items: Option<Box<[Option<T>; 64]>>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T> Store<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.page(index as usize / 64)?[index as usize % 64].as_ref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.page_mut(index as usize / 64)?[index as usize % 64].as_mut()
    }

    /// The 64 places from `64 * at` on, unless they have never been used.
    #[inline(always)]
    pub fn page(&self, at: usize) -> Option<&[Option<T>; 64]> {
        self.pages.get(at)?.items.as_deref()
    }

    #[inline(always)]
    pub fn page_mut(&mut self, at: usize) -> Option<&mut [Option<T>; 64]> {
        self.pages.get_mut(at)?.items.as_deref_mut()
    }

    pub fn insert(&mut self, index: u32, value: T) -> Option<T> {
        let at = index as usize / 64;
        if self.pages.len() <= at {
            self.pages.resize_with(at + 1, || StorePage { present: 0, items: None });
        }
        let page = &mut self.pages[at];
        // By way of a slice, since 64 large values may not fit on the stack.
        let empty = || (0..64).map(|_| None).collect::<Box<[_]>>().try_into().ok().expect("there are 64");
        page.present |= 1 << (index % 64);
        page.items.get_or_insert_with(empty)[index as usize % 64].replace(value)
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        let page = self.pages.get_mut(index as usize / 64).filter(|page| page.present >> (index % 64) & 1 != 0)?;
        page.present &= !(1 << (index % 64));
        page.items.as_mut()?[index as usize % 64].take()
    }

    /// Which of the 64 slots from `64 * at` on have a value.
    pub fn word(&self, at: usize) -> Option<u64> {
        self.pages.get(at).map(|page| page.present)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.pages.iter().enumerate().flat_map(|(at, page)| {
            ones(at, page.present)
                .filter_map(|index| Some((index, page.items.as_ref()?[index as usize % 64].as_ref()?)))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let pages = self.pages.iter_mut().enumerate().filter(|(_, page)| page.present != 0);
        pages.flat_map(|(at, page)| {
            let items = page.items.as_deref_mut().map_or(&mut [][..], |items| items);
            (at as u32 * 64..).zip(items).filter_map(|(index, item)| Some((index, item.as_mut()?)))
        })
    }

    /// Each value, with the item of `beside` at the same index.
    pub fn zip_mut<'a, U>(&'a mut self, beside: &'a mut [U]) -> impl Iterator<Item = (u32, &'a mut T, &'a mut U)> {
        let pages = self.pages.iter_mut().zip(beside.chunks_mut(64)).enumerate();
        pages.filter(|(_, (page, _))| page.present != 0).flat_map(|(at, (page, beside))| {
            let items = (at as u32 * 64..)
                .zip(page.items.as_deref_mut().map_or(&mut [][..], |items| items).iter_mut().zip(beside));
            items.filter_map(|(index, (item, beside))| Some((index, item.as_mut()?, beside)))
        })
    }
}
