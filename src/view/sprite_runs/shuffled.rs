//! Draws many siblings whose order has little to do with their slots, as after sorting by height or much spawning.
//!
//! Taken in their order, each would miss the cache three times. So their instances are made in order of slot, and then
//! picked up in order of drawing.

use super::{BATCH, SpriteRun, SpriteRunCaches};
use crate::base::fast_paths::FastPath;
use crate::draw::Painter;
use crate::draw::{Blend, Instance};
use crate::scene::tree::{NONE, ones};

/// Fewer than this are drawn as they come.
const MANY: usize = 512;
const UNSEEN: u32 = u32::MAX;
const UNUSUAL: u32 = u32::MAX - 1;

#[derive(Default)]
pub(super) struct Shuffle {
    /// A bit for the slot of each sibling. All are clear between uses.
    members: Vec<u64>,
    /// The words of `members` that are not clear.
    words: Vec<u32>,
    /// By slot: its place in `pool`, or `UNSEEN` or `UNUSUAL`.
    places: Vec<u32>,
    pool: Vec<Instance>,
}

impl SpriteRun<'_> {
    /// Draws the plain sprites at the start of a list if they are many and shuffled. Returns how many it dealt with.
    pub(super) fn draw_shuffled(&self, siblings: &[u32], cache: &mut SpriteRunCaches, painter: &mut Painter) -> usize {
        let is_leap = |pair: &&[u32]| pair[1].wrapping_sub(pair[0]) > 4 && !pair.contains(&NONE);
        let sample = || siblings.windows(2).step_by(siblings.len() / 16);
        if siblings.len() < MANY || sample().filter(is_leap).count() < 8 {
            return 0;
        }
        let is_eligible = |&index: &u32| {
            let at = index as usize / 64;
            let plain = |sprites: u64| sprites & !self.needs_general_path(at);
            index == NONE || self.sprites.word(at).is_some_and(|sprites| plain(sprites) >> (index % 64) & 1 != 0)
        };
        let siblings = &siblings[..siblings.iter().take_while(|index| is_eligible(index)).count()];
        if !self.fast_paths.take(FastPath::ShuffledSprites, siblings.len() >= MANY) {
            return 0;
        }
        let mut shuffle = std::mem::take(&mut cache.shuffle);
        shuffle.members.resize(cache.cull.culled.words.len(), 0);
        shuffle.places.resize(64 * shuffle.members.len(), 0);
        for &index in siblings.iter().filter(|&&index| index != NONE) {
            let word = &mut shuffle.members[index as usize / 64];
            if *word == 0 {
                shuffle.words.push(index / 64);
            }
            *word |= 1 << (index % 64);
        }
        shuffle.words.sort_unstable();
        self.fill_pool(&mut shuffle, cache, painter);
        for group in siblings.chunks(BATCH) {
            let mut count = 0;
            for &index in group {
                let place = shuffle.places.get(index as usize).map_or(UNSEEN, |&place| place);
                if let Some(&instance) = shuffle.pool.get(place as usize) {
                    cache.made[count] = instance;
                    count += 1;
                } else if place == UNUSUAL {
                    painter.add(Blend::Normal, &cache.made[..std::mem::take(&mut count)]);
                    if self.draw_painted(&[index], painter) == 0 {
                        self.draw_slowly(index, painter);
                    }
                }
            }
            painter.add(Blend::Normal, &cache.made[..count]);
        }
        cache.shuffle = shuffle;
        siblings.len()
    }

    fn fill_pool(&self, shuffle: &mut Shuffle, cache: &mut SpriteRunCaches, painter: &Painter) {
        let (Shuffle { members, words, places, pool }, mut wanted) = (shuffle, [0; 64]);
        pool.clear();
        for at in words.drain(..).map(|at| at as usize) {
            let seen = std::mem::take(&mut members[at])
                & self.may_see(64 * at, 64.min(cache.cull.bounds.len() - 64 * at), cache);
            places[64 * at..][..64].fill(UNSEEN);
            let painted = seen & self.modified.get(at).copied().unwrap_or(0);
            ones(at, painted).for_each(|index| places[index as usize] = UNUSUAL);
            let count = wanted.iter_mut().zip(ones(at, seen & !painted)).map(|(wanted, index)| *wanted = index).count();
            let mut rest = &wanted[..count];
            let is_run = super::is_run(rest);
            while !rest.is_empty() {
                let (used, made) = self.make_some(rest, is_run, cache, painter);
                for (place, &source) in (pool.len() as u32..).zip(&cache.sources[..made]) {
                    places[rest[usize::from(source)] as usize] = place;
                }
                pool.extend_from_slice(&cache.made[..made]);
                let Some((&unusual, after)) = rest[used..].split_first() else { break };
                (places[unusual as usize], rest) = (UNUSUAL, after);
            }
        }
    }
}
