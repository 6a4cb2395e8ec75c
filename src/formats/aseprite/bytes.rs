//! Reads little-endian numbers and strings off the front of some bytes.

use crate::formats::Parsed;

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

macro_rules! numbers {
    ($($type:ident),*) => {$(
        pub fn $type(&mut self) -> Parsed<$type> {
            self.array().map($type::from_le_bytes)
        }
    )*};
}

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| "it is cut short".into())
    }

    pub fn array<const COUNT: usize>(&mut self) -> Parsed<[u8; COUNT]> {
        let bytes = self.take(COUNT)?;
        Ok(std::array::from_fn(|at| bytes[at]))
    }

    numbers!(u8, i8, u16, i16, u32, i32, i64, f32, f64);

    pub fn string(&mut self) -> Parsed<String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// A part that starts with its own size, which counts those four bytes.
    pub fn sized(&mut self) -> Parsed<Self> {
        let size = self.u32()? as usize;
        self.take(size.checked_sub(4).ok_or("a part's size is too small")?).map(Self)
    }
}
