//! Sorting many numbers in linear time.

use std::ops::Range;

/// With fewer keys than this, a sort by comparison is quicker.
pub(crate) const WORTH_SORTING: usize = 2048;

/// Sorts keys by some of their bits, and keeps the order of those that tie. Every higher bit must be 0.
pub(crate) fn sort(keys: &mut [u64], bits: Range<u32>, spare: &mut Vec<u64>) {
    const MOST: u32 = 11;
    spare.resize(spare.len().max(keys.len()), 0);
    let width = (bits.len() as u32).div_ceil((bits.len() as u32).div_ceil(MOST).max(1)).max(1);
    let (spare, mut is_in_spare) = (&mut spare[..keys.len()], false);
    for shift in bits.step_by(width as usize) {
        let (from, to) = if is_in_spare { (&*spare, &mut *keys) } else { (&*keys, &mut *spare) };
        let (mut starts, mask) = ([0u32; 1 << MOST], ((1 << width) - 1) % (1 << MOST));
        let digit = |key: u64| (key >> shift) as usize & mask;
        from.iter().for_each(|&key| starts[digit(key)] += 1);
        starts[..=mask].iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
        for &key in from {
            to[starts[digit(key)] as usize] = key;
            starts[digit(key)] += 1;
        }
        is_in_spare = !is_in_spare;
    }
    if is_in_spare {
        keys.copy_from_slice(spare);
    }
}

#[cfg(test)]
mod tests {
    use crate::base::random::mix;

    #[test]
    fn agrees_with_a_stable_sort() {
        for bits in [32..64, 33..50, 33..34, 40..40] {
            let mut keys: Vec<u64> = (0..5000).map(|at| mix(at) >> (64 - bits.end)).collect();
            let mut expected = keys.clone();
            expected.sort_by_key(|key| key >> bits.start);
            super::sort(&mut keys, bits, &mut Vec::new());
            assert_eq!(keys, expected);
        }
    }
}
