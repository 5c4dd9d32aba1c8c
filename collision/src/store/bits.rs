//! A set of slots that is walked in order.

#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
    len: usize,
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

    #[inline]
    pub fn set(&mut self, slot: u32, member: bool) {
        if self.contains(slot) != member {
            let index = slot as usize / 64;
            self.set_word(index, self.word(index) ^ 1 << (slot % 64));
        }
    }

    pub fn clear(&mut self) {
        if self.len > 0 {
            self.words.fill(0);
            self.len = 0;
        }
    }

    /// The number of words that may have members.
    #[inline]
    pub fn word_count(&self) -> usize {
        if self.is_empty() { 0 } else { self.words.len() }
    }

    /// The members among 64 slots.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn set_word(&mut self, index: usize, word: u64) {
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        self.len = self.len + word.count_ones() as usize - self.words[index].count_ones() as usize;
        self.words[index] = word;
    }

    /// Makes room for some slots, so that setting them allocates nothing.
    pub fn reserve(&mut self, slots: usize) {
        self.words.resize(self.words.len().max(slots.div_ceil(64)), 0);
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        self.words[..self.word_count()].iter().enumerate().flat_map(|(index, &word)| Self::slots_of(index, word))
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
