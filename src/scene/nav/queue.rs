//! A radix heap: a priority queue for keys that are never below the last to be taken.

/// Of equal keys it tends to give the newest, so that A* follows one of many equal ways, and not all of them.
#[derive(Clone)]
pub(super) struct Queue {
    /// By the highest bit in which a key differs from `last`.
    buckets: [Vec<(u64, u32)>; 65],
    last: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self { buckets: std::array::from_fn(|_| Vec::new()), last: 0 }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.last = 0;
    }

    #[inline]
    pub fn push(&mut self, key: u64, value: u32) {
        self.buckets[64 - (key ^ self.last).leading_zeros() as usize].push((key, value));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        if self.buckets[0].is_empty() {
            let nearest = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
            let mut bucket = std::mem::take(&mut self.buckets[nearest]);
            self.last = bucket.iter().map(|&(key, _)| key).min()?;
            bucket.drain(..).for_each(|(key, value)| self.push(key, value));
            self.buckets[nearest] = bucket;
        }
        self.buckets[0].pop().map(|(_, value)| value)
    }
}
