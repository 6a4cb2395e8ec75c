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

    /// Removes an index, and returns whether it was there. There need be no room for it.
    #[inline]
    pub fn take(&mut self, index: u32) -> bool {
        let was_there = self.contains(index);
        if was_there {
            self.remove(index);
        }
        was_there
    }

    /// The least that is in the set, from some index on.
    #[inline]
    pub fn first_from(&self, index: u32) -> Option<u32> {
        let mut at = index as usize / 64;
        let mut word = self.words.get(at)? & u64::MAX << (index % 64);
        while word == 0 {
            at += 1;
            word = *self.words.get(at)?;
        }
        Some(64 * at as u32 + word.trailing_zeros())
    }

    /// Empties the set, which keeps its room.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Each word that is not empty, with its number. A long empty stretch is passed over quickly.
    pub fn used_words(&self) -> impl Iterator<Item = (usize, u64)> {
        let is_used = |(_, words): &(usize, &[u64])| words.iter().fold(0, |any, word| any | word) != 0;
        let stretches = self.words.chunks(16).enumerate().filter(is_used);
        stretches.flat_map(|(at, words)| (16 * at..).zip(words.iter().copied())).filter(|&(_, word)| word != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.used_words().flat_map(|(at, word)| ones(at, word))
    }
}

/// Which words of some set may have bits in them: a few that are known, or any. With it, a small change to a large set
/// takes no scan to find.
#[derive(Clone, Copy, Default)]
pub(crate) struct UsedWords {
    few: [u32; Self::FEW],
    count: usize,
}

impl UsedWords {
    const FEW: usize = 16;

    /// Inserts an index into the set that this is of.
    #[inline(always)]
    pub fn insert(&mut self, set: &mut Bits, index: u32) {
        let word = &mut set.words[index as usize / 64];
        if *word == 0 {
            self.few[self.count % Self::FEW] = index / 64;
            self.count += 1;
        }
        *word |= 1 << (index % 64);
    }

    /// Call on writing to the set in any other way.
    #[inline(always)]
    pub fn lose_track(&mut self) {
        self.count = Self::FEW + 1;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn are_few(&self) -> bool {
        self.count <= Self::FEW
    }

    /// Their numbers, in order and each once.
    #[inline]
    pub fn numbers(mut self, set: &Bits) -> impl Iterator<Item = usize> + use<> {
        let (known, unknown) = if self.are_few() { (self.count, 0) } else { (0, set.words.len()) };
        self.few[..known].sort_unstable();
        let first_of_equals = (0..known).filter(move |&at| at == 0 || self.few[at] != self.few[at - 1]);
        first_of_equals.map(move |at| self.few[at] as usize).chain(0..unknown)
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
