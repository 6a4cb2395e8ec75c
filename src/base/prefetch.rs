//! Asks for memory before it is needed. A large scene does not fit in the processor's caches, and the processor does not
//! guess what a loop will read next from a list of pages or slots.

use prefetch_index::prefetch_index;

const LINE: usize = 64;

/// The start of one item, which need not be there.
#[inline(always)]
pub(crate) fn item<T>(items: &[T], at: usize) {
    prefetch_index(items, at);
}

/// The start of each of some items, and so all of them if they are small.
#[inline(always)]
pub(crate) fn all<T>(items: &[T]) {
    let step = (LINE / size_of::<T>().max(1)).max(1);
    (0..items.len()).step_by(step).for_each(|at| prefetch_index(items, at));
}

/// What lies some way past a value of one byte, whatever that is.
#[inline(always)]
pub(crate) fn bytes_after<Byte>(first: &Byte, bytes: std::ops::Range<usize>) {
    const { assert!(size_of::<Byte>() == 1) };
    bytes.step_by(LINE).for_each(|at| prefetch_index(std::slice::from_ref(first), at));
}
