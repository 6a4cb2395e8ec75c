//! Values of any type, attached to nodes.

use std::any::{Any, TypeId};

use crate::base::bitset::ones;

/// Data that a node can carry: the engine's [`Sprite`](crate::Sprite) and [`Collider`](crate::Collider), or the
/// game's own. A node has at most one part of each type, and its parts go when it goes.
///
/// ```
/// # use multiplane::prelude::*;
/// struct Health(u32);
/// impl Part for Health {}
///
/// let mut scene = Scene::new((320.0, 480.0));
/// let bear = scene.add(Health(3).at((160.0, 400.0)));
/// scene.part_mut::<Health>(bear).unwrap().0 -= 1;
/// scene.retain::<Health>(|_, _, health| health.0 > 0);
/// assert!(scene.contains(bear));
/// ```
pub trait Part: 'static {}

/// The values of one type, indexed by slot. Pages with none hold no memory, and loops skip them.
pub(crate) struct Store<T> {
    pages: Vec<Page<T>>,
}

struct Page<T> {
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
            self.pages.resize_with(at + 1, || Page { present: 0, items: None });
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

trait AnyStore: Any {
    fn forget(&mut self, index: u32);
}

impl<T: 'static> AnyStore for Store<T> {
    fn forget(&mut self, index: u32) {
        self.remove(index);
    }
}

/// One store for each type in use. There are few, so a list beats a map.
#[derive(Default)]
pub(crate) struct Parts {
    stores: Vec<(TypeId, Box<dyn AnyStore>)>,
}

impl Parts {
    #[inline]
    fn place(&self, kind: TypeId) -> Option<usize> {
        self.stores.iter().position(|(other, _)| *other == kind)
    }

    pub fn store<T: 'static>(&self) -> Option<&Store<T>> {
        (&*self.stores[self.place(TypeId::of::<T>())?].1 as &dyn Any).downcast_ref()
    }

    pub fn store_mut<T: 'static>(&mut self) -> &mut Store<T> {
        let place = self.place(TypeId::of::<T>()).unwrap_or_else(|| {
            self.stores.push((TypeId::of::<T>(), Box::new(Store::<T>::default())));
            self.stores.len() - 1
        });
        (&mut *self.stores[place].1 as &mut dyn Any).downcast_mut().expect("a store is filed under its own type")
    }

    pub fn get<T: 'static>(&self, index: u32) -> Option<&T> {
        self.store()?.get(index)
    }

    pub fn forget_all(&mut self, index: u32) {
        self.stores.iter_mut().for_each(|(_, store)| store.forget(index));
    }
}
