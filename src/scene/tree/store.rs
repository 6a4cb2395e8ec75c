//! Values by slot, for the few or many slots that have one.

use std::slice::IterMut;

use crate::base::bitset::{Bits, ones};
use crate::base::prefetch;

/// The values of one type, indexed by slot. Pages with none hold no memory, and loops skip them.
pub(crate) struct Store<T> {
    pages: Vec<StorePage<T>>,
    /// The numbers of the pages that have any.
    used: Bits,
    turnover: u64,
}

struct StorePage<T> {
    present: u64,
    /// Those that may have been changed since [`Store::each_edited`] was last called.
    edited: u64,
    items: Option<Box<[Option<T>; 64]>>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), used: Bits::default(), turnover: 0 }
    }
}

impl<T> StorePage<T> {
    /// Asks for those from the first that is present to the last.
    #[inline(always)]
    fn prefetch(&self) {
        let stretch = self.present.trailing_zeros() as usize..64 - self.present.leading_zeros() as usize;
        prefetch::all(self.items.as_ref().and_then(|items| items.get(stretch)).unwrap_or_default());
    }

    #[inline(always)]
    fn edit(&mut self, which: u64) -> Option<&mut [Option<T>; 64]> {
        self.edited |= which;
        self.items.as_deref_mut()
    }
}

impl<T> Store<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.page(index as usize / 64)?[index as usize % 64].as_ref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.pages.get_mut(index as usize / 64)?.edit(1 << (index % 64))?[index as usize % 64].as_mut()
    }

    /// The 64 places from `64 * at` on, unless they have never been used.
    #[inline(always)]
    pub fn page(&self, at: usize) -> Option<&[Option<T>; 64]> {
        self.pages.get(at)?.items.as_deref()
    }

    #[inline(always)]
    pub fn page_mut(&mut self, at: usize) -> Option<&mut [Option<T>; 64]> {
        self.pages.get_mut(at)?.edit(u64::MAX)
    }

    pub fn insert(&mut self, index: u32, value: T) -> Option<T> {
        let at = index as usize / 64;
        if self.pages.len() <= at {
            self.pages.resize_with(at + 1, || StorePage { present: 0, edited: 0, items: None });
            self.used.reach(at as u32);
        }
        self.used.insert(at as u32);
        let page = &mut self.pages[at];
        // By way of a slice, since 64 large values may not fit on the stack.
        let empty = || (0..64).map(|_| None).collect::<Box<[_]>>().try_into().ok().expect("there are 64");
        self.turnover += !page.present >> (index % 64) & 1;
        page.present |= 1 << (index % 64);
        page.edited |= 1 << (index % 64);
        page.items.get_or_insert_with(empty)[index as usize % 64].replace(value)
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        let page = self.pages.get_mut(index as usize / 64).filter(|page| page.present >> (index % 64) & 1 != 0)?;
        page.present &= !(1 << (index % 64));
        self.turnover += 1;
        if page.present == 0 {
            self.used.remove(index / 64);
        }
        page.items.as_mut()?[index as usize % 64].take()
    }

    /// How many times a slot has got a value, or lost one.
    pub fn turnover(&self) -> u64 {
        self.turnover
    }

    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        let mut next = 0;
        while let Some((at, word)) = self.word_from(next) {
            for index in ones(at, word) {
                if !self.get(index).is_some_and(&keep) {
                    self.remove(index);
                }
            }
            next = at + 1;
        }
    }

    /// Asks for the start of a slot's value, and returns whether there is one.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) -> bool {
        let Some(StorePage { present, items: Some(items), .. }) = self.pages.get(index as usize / 64) else {
            return false;
        };
        let is_present = present >> (index % 64) & 1 != 0;
        if is_present {
            prefetch::item(&items[..], index as usize % 64);
        }
        is_present
    }

    #[inline(always)]
    pub fn prefetch_page(&self, at: usize) {
        self.pages.get(at).into_iter().for_each(StorePage::prefetch);
    }

    /// Which of the 64 slots from `64 * at` on have a value.
    #[inline]
    pub fn word(&self, at: usize) -> Option<u64> {
        self.pages.get(at).map(|page| page.present)
    }

    /// The first [`word`](Self::word) from some number on that is not empty, with its own number.
    #[inline]
    pub fn word_from(&self, at: usize) -> Option<(usize, u64)> {
        let at = self.used.first_from(at as u32)? as usize;
        Some((at, self.pages[at].present))
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        let (mut at, mut left, mut items) = (usize::MAX, 0u64, None::<&[Option<T>; 64]>);
        std::iter::from_fn(move || {
            if left == 0 {
                (at, left) = self.word_from(at.wrapping_add(1))?;
                items = self.page(at);
            }
            let bit = left.trailing_zeros() as usize % 64;
            left &= left - 1;
            Some(((64 * at + bit) as u32, items?[bit].as_ref()?))
        })
    }

    pub fn iter_mut(&mut self) -> ValuesMut<'_, T> {
        ValuesMut { used: &self.used, pages: self.pages.iter_mut(), next: 0, left: 0, items: Default::default() }
    }

    /// Each value, with the item of `beside` at the same index.
    pub fn zip_mut<'a, U>(&'a mut self, beside: &'a mut [U]) -> impl Iterator<Item = (u32, &'a mut T, &'a mut U)> {
        let (mut values, mut beside, mut next) = (self.iter_mut(), beside.iter_mut(), 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (index, value) = values.next()?;
                prefetch::item(beside.as_slice(), (index - next) as usize + 48);
                Some((index, value, beside.nth((index - std::mem::replace(&mut next, index + 1)) as usize)?))
            },
        )
    }

    /// Visits the values that have been inserted, or lent to be changed, since the last call.
    #[cfg(feature = "text")]
    pub fn each_edited(&mut self, mut visit: impl FnMut(u32, &T)) {
        for at in self.used.iter().map(|at| at as usize) {
            let edited = std::mem::take(&mut self.pages[at].edited);
            ones(at, edited)
                .filter_map(|index| Some((index, self.get(index)?)))
                .for_each(|(index, it)| visit(index, it));
        }
    }
}

/// A store's values, in order. A `for` loop over a `flat_map` of the pages would take twice as long.
pub(crate) struct ValuesMut<'a, T> {
    used: &'a Bits,
    pages: IterMut<'a, StorePage<T>>,
    /// The slot of the first of `items`, and which of those have a value.
    next: u32,
    left: u64,
    items: IterMut<'a, Option<T>>,
}

impl<'a, T> Iterator for ValuesMut<'a, T> {
    type Item = (u32, &'a mut T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.left == 0 {
            let passed = self.next.div_ceil(64);
            let at = self.used.first_from(passed)?;
            let page = self.pages.nth((at - passed) as usize)?;
            self.pages.as_slice().first().into_iter().for_each(StorePage::prefetch);
            (self.next, self.left) = (64 * at, page.present);
            self.items = page.edit(page.present)?.iter_mut();
        }
        let gap = self.left.trailing_zeros();
        self.left = self.left >> gap >> 1;
        self.next += gap + 1;
        Some((self.next - 1, self.items.nth(gap as usize)?.as_mut()?))
    }
}
