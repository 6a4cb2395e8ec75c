//! What is unusual about an instance, kept beside it in a texture of records of four words.
//!
//! The high bits of an instance point to its **paint**. A pointer of 0 is none, and the records there are zero.
//!
//! | What | Its records |
//! | --- | --- |
//! | Paint | A flash as four bytes; the flags below, with a pointer to a region; a pointer to a surface; and one to a picture, with the wraps. Some flags add records after it |
//! | Region | The corner and size, in pixels of the screen, of a mask or a light map |
//! | Surface | The matrix from the node's space to pixels. Then its translation, a tint, and a pointer to spaces. Then a material's values |
//! | Gradient | Just before a surface: a pointer to stops, their count, and whether it is radial. Then its two ends |
//! | Stop | Where the blend towards it starts, and 1 over its length. Then its colour |
//! | Spaces | The matrix from pixels to the world. Then its translation, a time, and which clock to add to that. Then the scale and offset from pixels to the screen's points |
//! | Picture | Its size in points and in pixels. Then its top-left corner in its texture, and its page or target. Then the rectangle that is kept of it |

use glam::{Vec2, Vec4};

use super::{Blend, DrawStyle};

pub(crate) type Record = [u32; 4];

pub(crate) const RECORDS_A_ROW: usize = 1024;
/// As many as an instance can point to. They fill the tallest texture that WebGL2 promises.
const MOST_RECORDS: usize = 1 << 21;
/// As many zeros as the longest thing that may be missing.
const NULL: usize = 3;
/// More than one visual adds at once, so that room need not be checked for each record.
const SPARE: usize = 1024;

/// The second target is a light map, or a mask, which may be inverted.
pub(super) const LIT: u32 = 1 << 21;
pub(super) const MASKED: u32 = 1 << 22;
pub(super) const INVERTED: u32 = 1 << 23;
/// The colour comes from the picture at `uv`, and not from the instance's area.
pub(super) const FROM_PICTURE: u32 = 1 << 24;
/// The next record has the `uv` of two opposite corners, with y down.
pub(super) const UV_RECT: u32 = 1 << 25;
/// The next record has the rectangle of the node's space that `uv` runs over.
pub(super) const UV_BOUNDS: u32 = 1 << 26;
/// The next two have a triangle's three `uv`, with y down, and its second and third colours.
pub(super) const VERTICES: u32 = 1 << 27;
pub(super) const GRADIENT: u32 = 1 << 28;
/// A normal is drawn in place of a colour: a flat one, unless the picture is a normal map.
pub(super) const NORMALS: u32 = 1 << 29;
pub(super) const MAPPED: u32 = 1 << 30;
/// A triangle has one colour, and in place of its second, what the picture's black becomes.
pub(super) const DARK: u32 = 1 << 31;
/// Beside the pointer to a picture: it repeats along x, and along y.
pub(super) const WRAPS: [u32; 2] = [1 << 21, 1 << 22];

/// In place of a picture's page: it is on one of the two targets that the run reads.
pub(super) const IN_SOURCE: u32 = 0x200;
pub(super) const IN_SECOND: u32 = 0x400;
/// Past its edges a picture goes on as it ends, and is not clear.
pub(super) const EXTENDS: u32 = 0x800;

#[derive(Default)]
pub(crate) struct Records {
    all: Vec<Record>,
    /// Those before this may be pointed to by a cache.
    pinned: usize,
    is_full: bool,
}

impl Records {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.all.resize(NULL, [0; 4]);
        self.pinned = NULL;
        self.is_full = false;
    }

    /// Nothing, if no instance has a record.
    pub fn all(&self) -> &[Record] {
        if self.all.len() > NULL { &self.all } else { &[] }
    }

    /// Whether there has been no room for some.
    pub(super) fn is_full(&self) -> bool {
        self.is_full
    }

    /// The pointer to the next that is added.
    #[inline(always)]
    pub(super) fn next(&self) -> u32 {
        self.all.len() as u32
    }

    /// Whether so many can be added, and what else one instance needs.
    #[inline(always)]
    pub(super) fn has_room(&mut self, count: usize) -> bool {
        self.is_full |= self.all.len() + count + SPARE > MOST_RECORDS;
        !self.is_full
    }

    /// Returns a pointer to the first, which is null if there is no room.
    #[inline(always)]
    pub(super) fn add(&mut self, records: &[Record]) -> u32 {
        let first = self.all.len();
        if first + records.len() > MOST_RECORDS {
            self.is_full = true;
            return 0;
        }
        self.all.extend_from_slice(records);
        first as u32
    }

    /// Adds records that [`take_back`](Self::take_back) leaves.
    pub(super) fn add_pinned(&mut self, records: &[Record]) -> u32 {
        let first = self.add(records);
        self.pinned = self.all.len();
        first
    }

    pub(super) fn set_word(&mut self, record: u32, word: usize, value: u32) {
        if let Some(slot) = self.all.as_flattened_mut().get_mut(4 * record as usize + word) {
            *slot = value;
        }
    }

    /// What a paint leads to, with the sizes of pictures in place of pointers, and without its geometry. `shader` is its run's.
    #[cfg(feature = "internals")]
    pub fn describe(&self, paint: u32, shader: Option<&super::CompiledShader>) -> Vec<Record> {
        const POINTER: u32 = MOST_RECORDS as u32 - 1;
        let at = |pointer: u32, count: usize| &self.all[(pointer & POINTER) as usize..][..count];
        let [flash, flags, surface, picture] = at(paint, 1)[0];
        let tint = at(surface + 1, 1)[0][2];
        let mut all = vec![[flash, flags & !POINTER, tint, picture & !POINTER], at(flags, 1)[0]];
        all.extend(at(picture, 1));
        if flags & GRADIENT != 0 {
            let [stops, count, ..] = at(surface - 2, 1)[0];
            all.extend(at(stops, 2 * count as usize + 2).iter().filter(|record| record[0] != stops));
        }
        for slot in shader.iter().flat_map(|shader| &shader.slots) {
            let word = at(surface + 2 + slot.word as u32 / 4, 1)[0][slot.word % 4];
            all.push(if slot.is_picture() { at(word, 1)[0] } else { [word; 4] });
        }
        all
    }

    /// Drops those from some pointer on, which no instance has come to use.
    pub(super) fn take_back(&mut self, first: u32) {
        self.all.truncate(self.pinned.max(first as usize));
    }
}

#[inline(always)]
pub(super) fn floats(values: impl Into<[f32; 4]>) -> Record {
    values.into().map(f32::to_bits)
}

#[inline(always)]
pub(super) fn pairs(first: Vec2, second: Vec2) -> Record {
    floats([first.x, first.y, second.x, second.y])
}

/// Four numbers from 0 to 1, as a byte each.
#[inline(always)]
pub(super) fn bytes(shares: Vec4) -> u32 {
    u32::from_le_bytes((shares * 255.0 + 8_388_608.0).to_array().map(|level| level.to_bits() as u8))
}

/// A colour with straight alpha, premultiplied, as four bytes.
#[inline(always)]
pub(super) fn premultiplied(color: Vec4) -> u32 {
    u32::from_le_bytes(DrawStyle::new(color, Blend::Normal).color)
}
