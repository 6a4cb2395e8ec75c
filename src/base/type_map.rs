//! At most one value of each type.

use std::any::{Any, TypeId};

/// Lets a struct keep values for code that it cannot name. There are few, so a list beats a hash map.
#[derive(Default)]
pub(crate) struct TypeMap(Vec<(TypeId, Box<dyn Any>)>);

impl TypeMap {
    fn place<T: 'static>(&self) -> Option<usize> {
        self.0.iter().position(|(kind, _)| *kind == TypeId::of::<T>())
    }

    pub fn get<T: 'static>(&self) -> Option<&T> {
        self.0[self.place::<T>()?].1.downcast_ref()
    }

    /// Takes a value out, or makes its default, so that it can be used beside the map's owner.
    /// [`put`](Self::put) gives it back, and neither allocates after the first time.
    pub fn take<T: Default + 'static>(&mut self) -> Box<T> {
        self.place::<T>().and_then(|place| self.0.swap_remove(place).1.downcast().ok()).unwrap_or_default()
    }

    pub fn put<T: 'static>(&mut self, value: Box<T>) {
        debug_assert!(self.place::<T>().is_none(), "a second {} was made meanwhile", std::any::type_name::<T>());
        self.0.push((TypeId::of::<T>(), value));
    }
}
