//! Values of any type, attached to nodes.

use std::any::{Any, TypeId};
use std::num::NonZeroU16;

use super::{Hooks, Placement, Stepped, Store, Visual};
use crate::base::state_hash::StateHash;
use crate::draw::Painter;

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
pub trait Part: 'static {
    /// What the engine is to make of this type. Not for games to implement or call.
    #[doc(hidden)]
    fn __hooks() -> Hooks<Self>
    where
        Self: Sized,
    {
        Hooks::opaque()
    }
}

/// The store of some type of part, with that type's [`Hooks`].
pub(crate) trait AnyStore: Any {
    fn type_name(&self) -> &'static str;
    fn word(&self, at: usize) -> Option<u64>;
    fn word_from(&self, at: usize) -> Option<(usize, u64)>;
    fn prefetch_visuals(&self, at: usize);
    fn forget(&mut self, index: u32);
    fn is_modifier(&self) -> bool;
    fn is_paint(&self) -> bool;
    fn is_stepped(&self) -> bool;
    fn overhangs(&self, index: u32) -> bool;
    fn visual(&self, index: u32) -> Option<&dyn Visual>;
    fn draw(&self, index: u32, at: &Placement, painter: &mut Painter);
    fn stepped(&mut self, index: u32) -> Option<&mut dyn Stepped>;
    fn hash(&self, index: u32, hash: &mut StateHash);
    fn describe(&self, index: u32) -> Option<String>;
    #[cfg(feature = "inspector")]
    fn as_debug(&self, index: u32) -> Option<&dyn std::fmt::Debug>;
}

impl<T: Part> AnyStore for Store<T> {
    fn type_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    fn word(&self, at: usize) -> Option<u64> {
        self.word(at)
    }

    fn word_from(&self, at: usize) -> Option<(usize, u64)> {
        self.word_from(at)
    }

    fn prefetch_visuals(&self, at: usize) {
        if T::__hooks().as_visual.is_some() {
            self.prefetch_page(at);
        }
    }

    fn forget(&mut self, index: u32) {
        self.remove(index);
    }

    fn is_modifier(&self) -> bool {
        T::__hooks().is_modifier
    }

    fn is_paint(&self) -> bool {
        T::__hooks().is_paint
    }

    fn is_stepped(&self) -> bool {
        T::__hooks().as_stepped.is_some()
    }

    fn visual(&self, index: u32) -> Option<&dyn Visual> {
        Some(T::__hooks().as_visual?(self.get(index)?))
    }

    fn overhangs(&self, index: u32) -> bool {
        self.get(index).is_some_and(T::__hooks().overhangs)
    }

    fn draw(&self, index: u32, at: &Placement, painter: &mut Painter) {
        if let Some(visual) = AnyStore::visual(self, index) {
            visual.draw(at, painter);
        }
    }

    fn stepped(&mut self, index: u32) -> Option<&mut dyn Stepped> {
        Some(T::__hooks().as_stepped?(self.get_mut(index)?))
    }

    fn hash(&self, index: u32, hash: &mut StateHash) {
        if let Some(part) = self.get(index) {
            (T::__hooks().hash)(part, hash);
        }
    }

    fn describe(&self, index: u32) -> Option<String> {
        Some(T::__hooks().describe?(self.get(index)?))
    }

    #[cfg(feature = "inspector")]
    fn as_debug(&self, index: u32) -> Option<&dyn std::fmt::Debug> {
        Some(T::__hooks().as_debug?(self.get(index)?))
    }
}

/// One more than a store's place in the list, which it keeps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct StoreId(NonZeroU16);

impl StoreId {
    fn at(place: usize) -> Self {
        Self(u16::try_from(place + 1).ok().and_then(NonZeroU16::new).expect("a scene has under 65,536 types of part"))
    }

    fn place(self) -> usize {
        usize::from(self.0.get() - 1)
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

    #[inline]
    pub fn store<T: Part>(&self) -> Option<&Store<T>> {
        (&*self.stores[self.place(TypeId::of::<T>())?].1 as &dyn Any).downcast_ref()
    }

    /// To add or remove a visual or a modifier, go through the tree, which keeps track of those.
    pub fn store_mut<T: Part>(&mut self) -> &mut Store<T> {
        self.store_and_id().1
    }

    #[inline]
    pub(super) fn store_and_id<T: Part>(&mut self) -> (StoreId, &mut Store<T>) {
        let place = self.place(TypeId::of::<T>()).unwrap_or_else(|| {
            self.stores.push((TypeId::of::<T>(), Box::new(Store::<T>::default())));
            self.stores.len() - 1
        });
        let store = (&mut *self.stores[place].1 as &mut dyn Any).downcast_mut();
        (StoreId::at(place), store.expect("a store is filed under its own type"))
    }

    /// # Panics
    /// If the two types are one.
    pub(super) fn two_stores_mut<A: Part, B: Part>(&mut self) -> (&mut Store<A>, &mut Store<B>) {
        let places = [self.store_and_id::<A>().0.place(), self.store_and_id::<B>().0.place()];
        let [(_, a), (_, b)] = self.stores.get_disjoint_mut(places).expect("a pair of parts must be of two types");
        let stores = (&mut **a as &mut dyn Any).downcast_mut().zip((&mut **b as &mut dyn Any).downcast_mut());
        stores.expect("a store is filed under its own type")
    }

    /// The node is not touched.
    #[inline]
    pub fn get_mut<T: Part>(&mut self, index: u32) -> Option<&mut T> {
        self.existing_store_mut()?.get_mut(index)
    }

    #[inline]
    pub fn existing_store_mut<T: Part>(&mut self) -> Option<&mut Store<T>> {
        let place = self.place(TypeId::of::<T>())?;
        (&mut *self.stores[place].1 as &mut dyn Any).downcast_mut()
    }

    #[inline]
    pub fn get<T: Part>(&self, index: u32) -> Option<&T> {
        self.store()?.get(index)
    }

    pub fn id<T: Part>(&self) -> Option<StoreId> {
        self.place(TypeId::of::<T>()).map(StoreId::at)
    }

    pub fn ids(&self) -> impl Iterator<Item = StoreId> + use<> {
        (0..self.stores.len()).map(StoreId::at)
    }

    #[inline]
    pub fn by_id(&self, id: StoreId) -> &dyn AnyStore {
        &*self.stores[id.place()].1
    }

    pub fn by_id_mut(&mut self, id: StoreId) -> &mut dyn AnyStore {
        &mut *self.stores[id.place()].1
    }

    /// The stores that have a part of one node.
    pub fn of(&self, index: u32) -> impl Iterator<Item = &dyn AnyStore> {
        let has = move |store: &&dyn AnyStore| store.word(index as usize / 64).unwrap_or(0) >> (index % 64) & 1 != 0;
        self.stores.iter().map(|(_, store)| &**store).filter(has)
    }

    pub(super) fn forget_all(&mut self, index: u32) {
        self.stores.iter_mut().for_each(|(_, store)| store.forget(index));
    }
}
