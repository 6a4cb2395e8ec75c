//! Loads a game's own kinds of file.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader};
use crate::base::error::{Error, GameResult};
use crate::formats::File;

/// A game's own kind of file, for [`Assets::custom`] to cache, reload, and load in the background.
///
/// ```no_run
/// # use multiplane::*;
/// struct Names(Vec<String>);
///
/// impl FromFile for Names {
///     fn from_file(bytes: &[u8]) -> GameResult<Self> {
///         Ok(Self(std::str::from_utf8(bytes)?.lines().map(String::from).collect()))
///     }
/// }
///
/// # fn set_up(cx: &mut Context) -> GameResult {
/// let names = cx.assets.custom::<Names>("names.txt")?;
/// println!("{}", names.get().0[0]);
/// # Ok(()) }
/// ```
pub trait FromFile: Sized + Send + 'static {
    /// It may be called on another thread. An error becomes an [`Error::BadFile`], with the file's path.
    fn from_file(bytes: &[u8]) -> GameResult<Self>;
}

/// The handle of a file of the game's own kind. Cheap to clone. It follows the file when that is
/// [loaded again](Assets::watch).
pub struct Loaded<T>(Rc<Contents<T>>);

struct Contents<T> {
    value: RefCell<Rc<T>>,
    reloads: Cell<u32>,
}

impl<T> Loaded<T> {
    /// What the file holds now.
    pub fn get(&self) -> Rc<T> {
        self.0.value.borrow().clone()
    }

    /// How many times it has been loaded again. When this changes, make anew whatever was made from it.
    pub fn reloads(&self) -> u32 {
        self.0.reloads.get()
    }
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::fmt::Debug for Loaded<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Loaded<{}>", std::any::type_name::<T>())
    }
}

impl Assets {
    /// A file of the game's own kind.
    pub fn custom<T: FromFile>(&mut self, name: &str) -> Result<Loaded<T>, Error> {
        self.load(CustomLoader::default(), name)
    }
}

pub(in crate::assets) struct CustomLoader<T>(PhantomData<fn() -> T>);

impl<T> Default for CustomLoader<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T> Clone for CustomLoader<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: FromFile> Loader for CustomLoader<T> {
    type Decoded = T;
    type Asset = Loaded<T>;

    fn decode(&self, file: File, _: &mut Files) -> Result<T, Error> {
        T::from_file(&file.bytes).map_err(|error| file.fault(format_args!("{error:?}")))
    }

    fn finish(&self, value: T, _: &mut Assets) -> Result<Loaded<T>, Error> {
        Ok(Loaded(Rc::new(Contents { value: RefCell::new(Rc::new(value)), reloads: Cell::new(0) })))
    }
}

impl<T: 'static> Asset for Loaded<T> {
    fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1 || Rc::strong_count(&self.0.value.borrow()) > 1
    }

    fn reloads(&self) -> bool {
        true
    }

    fn absorb(&self, fresh: Rc<dyn Any>) {
        if let Some(fresh) = fresh.downcast_ref::<Self>() {
            self.0.value.replace(fresh.get());
            self.0.reloads.update(|count| count.wrapping_add(1));
        }
    }
}
