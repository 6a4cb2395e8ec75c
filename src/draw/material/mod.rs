//! A shader of the game's own, with values for its parameters.

mod compile;
mod param;
mod program;
mod scan;

use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use self::compile::compile;
pub use self::param::Param;
use self::param::{ParamKind, Value};
pub(crate) use self::program::{CompiledShader, Program};
use self::program::{ParamSlot, Versions};
use super::Image;
use crate::base::asset_name::nearest;
use crate::base::error::Error;

/// Shades its node's own visual, of any kind, with a function in WGSL. Cheap to clone.
///
/// A material is a shared shader and this node's own values. Neighbours with one shader share a draw call whatever
/// their values, images included. [`Assets::material`](crate::Assets::material) loads one, and `docs/materials.md` says
/// how to write one.
///
/// ```
/// # use multiplane::{Material, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let pulse = Material::from_wgsl(
///     "pulse",
///     "struct Params { rate: f32 }
///      fn fragment(in: Fragment, params: Params) -> vec4f { return in.color * abs(sin(in.time * params.rate)); }",
/// )?;
/// scene.add(Shape::circle(20.0).with(pulse.param("rate", 4.0)?));
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
pub struct Material {
    versions: Rc<Versions>,
    /// The version that the values are laid out for.
    program: Rc<Program>,
    /// The first four words of the values. Most materials have no more, and then need no memory of their own.
    first: [u32; 4],
    rest: Option<Box<MoreValues>>,
    /// A bit for each parameter that the game has set.
    assigned: u32,
    margin: f32,
}

#[derive(Clone, Default, PartialEq)]
struct MoreValues {
    records: Vec<[u32; 4]>,
    /// Each with its word.
    images: Vec<(usize, Image)>,
}

impl Material {
    /// A material from text. `name` stands for the file in messages. It needs no GPU.
    ///
    /// Each call makes a shader of its own, so make it once and clone it.
    ///
    /// # Errors
    /// [`Error::BadFile`], with the line and the column.
    pub fn from_wgsl(name: &str, text: &str) -> Result<Self, Error> {
        let compiled = compile(text).map_err(|cause| Error::bad_file(name, cause))?;
        Ok(Self::new(name.into(), name.into(), compiled))
    }

    pub(crate) fn new(name: String, path: PathBuf, compiled: CompiledShader) -> Self {
        let program = Program::new(name, compiled);
        Self::with_defaults(Rc::new(Versions::new(path, program.clone())), program)
    }

    fn with_defaults(versions: Rc<Versions>, program: Rc<Program>) -> Self {
        let (first, records) = program.compiled.defaults.split_first().unwrap_or((&[0; 4], &[]));
        let rest = (!records.is_empty()).then(|| Box::new(MoreValues { records: records.into(), images: Vec::new() }));
        Self { versions, first: *first, rest, assigned: 0, margin: 0.0, program }
    }

    /// Sets a parameter to start with.
    ///
    /// # Errors
    /// As for [`set`](Self::set).
    pub fn param(mut self, name: &str, value: impl Param) -> Result<Self, Error> {
        self.set(name, value).map(|()| self)
    }

    /// Changes a parameter.
    ///
    /// # Errors
    /// [`Error::NoSuchName`] if the shader has none of the name. [`Error::BadValue`] if it is of another type, or the
    /// value is a [`Canvas`](crate::Canvas) of more than 2,046 pixels a side.
    pub fn set<T: Param>(&mut self, name: &str, value: T) -> Result<(), Error> {
        self.catch_up();
        let (place, value) = (self.place_of(name, T::KIND)?, value.into_value());
        if value.image.as_ref().is_some_and(|image| image.pixels.is_canvas_in_pieces()) {
            return Err(self.bad_value(name, "a canvas of more than 2,046 pixels a side cannot be a parameter"));
        }
        self.write(place, value);
        Ok(())
    }

    /// The value of a parameter.
    ///
    /// # Errors
    /// As for [`set`](Self::set), and [`Error::BadValue`] for an image that has not been set.
    pub fn get<T: Param>(&self, name: &str) -> Result<T, Error> {
        self.with_current(|material| {
            let value = material.read(&material.program.compiled.slots[material.place_of(name, T::KIND)?]);
            T::from_value(value).ok_or_else(|| self.bad_value(name, "it has not been set"))
        })
    }

    /// Grows a sprite's rectangle by some points on each side, for an outline or a glow to be drawn in. `uv` then runs
    /// past 0 and 1. It does the same for the picture of an [`Effect::material`](crate::Effect::material).
    #[must_use]
    pub fn margin(self, points: f32) -> Self {
        Self { margin: if points.is_finite() { points.max(0.0) } else { 0.0 }, ..self }
    }

    fn bad_value(&self, name: &str, cause: impl fmt::Display) -> Error {
        Error::bad_value(format!("parameter {name:?} of {}", self.program.name), cause)
    }

    fn place_of(&self, name: &str, kind: ParamKind) -> Result<usize, Error> {
        let slots = &self.program.compiled.slots;
        let Some(place) = slots.iter().position(|slot| slot.name == name) else {
            let nearest = nearest(name, slots.iter().map(|slot| &*slot.name));
            return Err(Error::NoSuchName {
                path: self.versions.path.clone(),
                what: "parameter",
                name: name.into(),
                nearest,
            });
        };
        if slots[place].kind != kind {
            return Err(
                self.bad_value(name, format!("its type is {}, not {}", slots[place].kind.in_wgsl(), kind.in_wgsl()))
            );
        }
        Ok(place)
    }

    fn read(&self, slot: &ParamSlot) -> Value {
        let record = if slot.word < 4 { &self.first } else { &self.other_records()[slot.word / 4 - 1] };
        let mut value = Value::default();
        value.words[..slot.kind.words()].copy_from_slice(&record[slot.word % 4..][..slot.kind.words()]);
        value.image = self.images().iter().find(|(word, _)| *word == slot.word).map(|(_, image)| image.clone());
        value
    }

    fn write(&mut self, place: usize, value: Value) {
        let ParamSlot { kind, word, .. } = self.program.compiled.slots[place];
        self.assigned |= 1 << place;
        if let Some(image) = value.image {
            let images = &mut self.rest.get_or_insert_default().images;
            match images.binary_search_by_key(&word, |(word, _)| *word) {
                Ok(at) => images[at].1 = image,
                Err(at) => images.insert(at, (word, image)),
            }
            return;
        }
        let record =
            if word < 4 { &mut self.first } else { &mut self.rest.get_or_insert_default().records[word / 4 - 1] };
        record[word % 4..][..kind.words()].copy_from_slice(&value.words[..kind.words()]);
    }

    /// Moves to the shader's current version, keeping each value that the game has set and whose name and type remain.
    pub(crate) fn catch_up(&mut self) {
        if !self.is_outdated() {
            return;
        }
        let mut fresh = Self::with_defaults(self.versions.clone(), self.versions.current()).margin(self.margin);
        for (place, slot) in self.program.compiled.slots.iter().enumerate() {
            if self.assigned >> place & 1 != 0
                && let Ok(new_place) = fresh.place_of(&slot.name, slot.kind)
            {
                fresh.write(new_place, self.read(slot));
            }
        }
        *self = fresh;
    }

    #[inline(always)]
    pub(crate) fn is_outdated(&self) -> bool {
        self.program.is_outdated.get()
    }

    /// Lends this, or a copy that has [caught up](Self::catch_up).
    pub(crate) fn with_current<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
        if !self.is_outdated() {
            return work(self);
        }
        let mut current = self.clone();
        current.catch_up();
        work(&current)
    }

    /// Makes every material of this shader use another's.
    pub(crate) fn replace_shader(&self, other: &Self) {
        self.versions.add(other.program.clone());
    }

    pub(crate) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.versions) > 1
    }

    #[inline(always)]
    pub(crate) fn program(&self) -> &Rc<Program> {
        &self.program
    }

    #[inline(always)]
    pub(crate) fn margin_points(&self) -> f32 {
        self.margin
    }

    #[inline(always)]
    pub(super) fn first_record(&self) -> [u32; 4] {
        self.first
    }

    #[inline(always)]
    pub(super) fn other_records(&self) -> &[[u32; 4]] {
        self.rest.as_ref().map_or(&[], |rest| &rest.records)
    }

    /// Those that have been set, each with its word among the values.
    #[inline(always)]
    pub(crate) fn images(&self) -> &[(usize, Image)] {
        self.rest.as_ref().map_or(&[], |rest| &rest.images)
    }

    /// Fails unless it has a parameter of some name that can be set to a `T`.
    pub(crate) fn check<T: Param>(&self, name: &str) -> Result<(), Error> {
        self.with_current(|material| material.place_of(name, T::KIND).map(drop))
    }

    /// The word of a parameter, if there is one of the name and it is a picture.
    pub(crate) fn picture_word(&self, name: &str) -> Option<usize> {
        let mut slots = self.program.compiled.slots.iter();
        slots.find(|slot| slot.name == name && slot.is_picture()).map(|slot| slot.word)
    }
}

/// Two are equal when they share their shader, and have the same values.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.program, &other.program)
            && (self.first, &self.rest, self.margin) == (other.first, &other.rest, other.margin)
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Material");
        fields.field("shader", &self.program.name).field("margin", &self.margin);
        for slot in &self.program.compiled.slots {
            let Value { words, image } = self.read(slot);
            match slot.kind {
                ParamKind::Integer => fields.field(&slot.name, &words[0].cast_signed()),
                ParamKind::Floats(count) => fields.field(&slot.name, &&words.map(f32::from_bits)[..count]),
                ParamKind::Picture => fields.field(&slot.name, &image),
            };
        }
        fields.finish()
    }
}
