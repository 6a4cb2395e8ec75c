//! A set of node slots, one bit each.

#[derive(Default)]
pub(crate) struct Bits {
    pub words: Vec<u64>,
}

impl Bits {
    /// Makes room for `index`.
    pub fn reach(&mut self, index: u32) {
        if self.words.len() <= index as usize / 64 {
            self.words.resize(index as usize / 64 + 1, 0);
        }
    }

    #[inline(always)]
    pub fn has(&self, index: u32) -> bool {
        self.words[index as usize / 64] >> (index % 64) & 1 != 0
    }

    /// Like [`has`](Self::has), for an index that there may be no room for.
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.words.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    #[inline(always)]
    pub fn insert(&mut self, index: u32) {
        self.words[index as usize / 64] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: u32) {
        self.words[index as usize / 64] &= !(1 << (index % 64));
    }

    pub fn add_all(&mut self, other: &Self) {
        self.words.resize(self.words.len().max(other.words.len()), 0);
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    pub fn set(&mut self, index: u32, on: bool) {
        if on { self.insert(index) } else { self.remove(index) }
    }
}

/// Free slots. The lowest is used first, so that nodes which are added together lie together, in order.
#[derive(Default)]
pub(crate) struct Pool {
    slots: Bits,
    count: usize,
    /// Every word before this one is empty.
    first: usize,
}

impl Pool {
    pub fn put(&mut self, index: u32) {
        self.slots.reach(index);
        self.slots.insert(index);
        let at = index as usize / 64;
        (self.first, self.count) = (if self.count == 0 { at } else { self.first.min(at) }, self.count + 1);
    }

    #[cfg(feature = "internals")]
    pub fn has(&self, index: u32) -> bool {
        self.slots.contains(index)
    }

    pub fn take(&mut self) -> Option<u32> {
        self.count = self.count.checked_sub(1)?;
        self.first += self.slots.words[self.first..].iter().position(|&word| word != 0)?;
        ones(self.first, self.slots.words[self.first]).next().inspect(|&index| self.slots.remove(index))
    }
}

/// The slots whose bits are set in word number `at` of a set, in ascending order.
#[inline(always)]
pub(crate) fn ones(at: usize, mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let index = at as u32 * 64 + word.trailing_zeros();
            word &= word - 1;
            index
        })
    })
}
