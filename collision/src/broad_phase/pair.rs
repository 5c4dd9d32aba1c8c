//! Pairs of proxies, and sorting them.

use std::ops::{ControlFlow, Range};

use crate::base::threads::Lists;

/// Two proxies in one number, the lower first. Proxies are in the order of their slots, so pairs sort as contacts do.
pub(crate) type Pair = u64;

#[inline(always)]
pub(crate) fn proxies_of(pair: Pair) -> [usize; 2] {
    [(pair >> 32) as usize, pair as u32 as usize]
}

/// The same for a pair of slots.
#[inline(always)]
pub(crate) fn halves(pair: Pair) -> [u32; 2] {
    [(pair >> 32) as u32, pair as u32]
}

#[inline(always)]
pub(crate) fn pair_of(a: u32, b: u32) -> Pair {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// Goes on while a list is no longer than this.
#[inline(always)]
pub(crate) fn up_to<T>(most: usize, list: &[T]) -> ControlFlow<()> {
    if list.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Adds a few pairs to many. Both are in order.
pub(super) fn merge(many: &mut Vec<Pair>, few: &[Pair]) {
    let mut unplaced = many.len();
    many.extend_from_slice(few);
    for (before, &pair) in few.iter().enumerate().rev() {
        while unplaced > 0 && many[unplaced - 1] > pair {
            many[unplaced + before] = many[unplaced - 1];
            unplaced -= 1;
        }
        many[unplaced + before] = pair;
    }
}

#[derive(Default)]
pub(crate) struct SortedPairs {
    pub pairs: Vec<Pair>,
    by_second: Vec<Pair>,
    /// By proxy: where the next pair goes that has it first, and second.
    places: Vec<[u32; 2]>,
}

impl Lists for SortedPairs {
    fn join(&mut self, later: &mut Self) {
        self.pairs.append(&mut later.pairs);
    }
}

impl SortedPairs {
    /// Takes the pairs whose first proxy is in a range, in order: a counting sort by the second, and then by the first.
    pub fn fill(&mut self, all: &[Pair], firsts: Range<usize>, proxies: usize) {
        if firsts.len() == proxies {
            self.pairs.clear();
            self.pairs.extend_from_slice(all);
        } else {
            let mut count = 0;
            self.pairs.resize(all.len(), 0);
            for &pair in all {
                self.pairs[count] = pair;
                count += usize::from(proxies_of(pair)[0].wrapping_sub(firsts.start) < firsts.len());
            }
            self.pairs.truncate(count);
        }
        self.by_second.resize(self.pairs.len(), 0);
        self.places.clear();
        self.places.resize(proxies - firsts.start, [0; 2]);
        let own = |pair: Pair| proxies_of(pair).map(|proxy| proxy - firsts.start);
        for [a, b] in self.pairs.iter().map(|&pair| own(pair)) {
            self.places[a][0] += 1;
            self.places[b][1] += 1;
        }
        let mut sums = [0; 2];
        for counts in &mut self.places {
            (*counts, sums) = (sums, [sums[0] + counts[0], sums[1] + counts[1]]);
        }
        let mut deal = |from: &[Pair], to: &mut [Pair], side: usize| {
            for &pair in from {
                let next = &mut self.places[own(pair)[side]][side];
                to[*next as usize] = pair;
                *next += 1;
            }
        };
        deal(&self.pairs, &mut self.by_second, 1);
        deal(&self.by_second, &mut self.pairs, 0);
    }
}
