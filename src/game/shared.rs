//! State that outlasts a screen.

use std::any::{Any, TypeId};
use std::collections::HashMap;

/// At most one value of each of the game's own types, for all its screens.
///
/// ```
/// # use multiplane::prelude::*;
/// #[derive(Default)]
/// struct Score(u32);
///
/// fn collect(cx: &mut Context) {
///     cx.shared.or_default::<Score>().0 += 10;
/// }
/// ```
#[derive(Debug)]
pub struct Shared(HashMap<TypeId, Box<dyn Any>>);

impl Shared {
    pub(crate) fn new() -> Self {
        Self(HashMap::new())
    }

    /// Keeps a value, and returns the one of that type that was there.
    pub fn insert<T: 'static>(&mut self, value: T) -> Option<T> {
        self.0.insert(TypeId::of::<T>(), Box::new(value))?.downcast().ok().map(|old| *old)
    }

    /// Takes the value of a type out.
    pub fn remove<T: 'static>(&mut self) -> Option<T> {
        self.0.remove(&TypeId::of::<T>())?.downcast().ok().map(|old| *old)
    }

    /// The value of a type.
    pub fn get<T: 'static>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The value of a type.
    pub fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.0.get_mut(&TypeId::of::<T>())?.downcast_mut()
    }

    /// The value of a type, which starts as its default.
    pub fn or_default<T: Default + 'static>(&mut self) -> &mut T {
        let value = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        value.downcast_mut().expect("a value is filed under its own type")
    }
}
