//! A set of slots that is walked in order.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
    len: usize,
    /// No word outside this range has members.
    used: Range<usize>,
}

impl Bits {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.word(slot as usize / 64) >> (slot % 64) & 1 != 0
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn set(&mut self, slot: u32, member: bool) {
        let (index, place) = (slot as usize / 64, slot % 64);
        match self.words.get_mut(index) {
            // A word with members is among those used already.
            Some(word) if *word != 0 => {
                self.len = self.len + usize::from(member) - (*word >> place & 1) as usize;
                *word = *word & !(1 << place) | u64::from(member) << place;
            }
            _ if member => self.set_word(index, 1 << place),
            _ => {}
        }
    }

    /// Adds many members, all below a number of slots, with no branch on each.
    #[inline]
    pub fn insert_all(&mut self, slots: usize, members: impl Iterator<Item = u32>) {
        self.reserve(slots);
        members.for_each(|slot| self.words[slot as usize / 64] |= 1 << (slot % 64));
        (self.len, self.used) = (self.words.iter().map(|word| word.count_ones() as usize).sum(), 0..self.words.len());
    }

    pub fn clear(&mut self) {
        if self.len > 0 {
            self.words[self.used.clone()].fill(0);
            self.len = 0;
        }
    }

    /// The indices of the words that may have members.
    #[inline]
    pub fn words(&self) -> Range<usize> {
        if self.is_empty() { 0..0 } else { self.used.clone() }
    }

    /// The same, for two sets.
    pub fn words_of_either(&self, other: &Self) -> Range<usize> {
        match (self.words(), other.words()) {
            (only, none) | (none, only) if none.is_empty() => only,
            (ours, theirs) => ours.start.min(theirs.start)..ours.end.max(theirs.end),
        }
    }

    /// The members among 64 slots.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline(never)]
    pub fn set_word(&mut self, index: usize, word: u64) {
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        self.used =
            if self.is_empty() { index..index + 1 } else { self.used.start.min(index)..self.used.end.max(index + 1) };
        self.len = self.len + word.count_ones() as usize - self.words[index].count_ones() as usize;
        self.words[index] = word;
    }

    /// Makes room for some slots, so that setting them allocates nothing.
    pub fn reserve(&mut self, slots: usize) {
        self.words.resize(self.words.len().max(slots.div_ceil(64)), 0);
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        self.words().flat_map(|index| Self::slots_of(index, self.words[index]))
    }

    #[inline(always)]
    pub fn slots_of(index: usize, mut word: u64) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| word.trailing_zeros())?;
            word &= word - 1;
            Some(index as u32 * 64 + bit)
        })
    }
}
