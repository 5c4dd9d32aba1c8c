//! A value for some slots.

use crate::base::Bits;

/// It takes no memory until a value is set, and keeps its memory when cleared.
#[derive(Clone, Debug)]
pub(crate) struct Sparse<T> {
    members: Bits,
    values: Vec<T>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { members: Bits::default(), values: Vec::new() }
    }
}

impl<T: Copy> Sparse<T> {
    #[inline]
    pub fn get(&self, slot: u32) -> Option<T> {
        self.members.contains(slot).then(|| self.values[slot as usize])
    }

    #[inline]
    pub fn set(&mut self, slot: u32, value: T) {
        if self.values.len() <= slot as usize {
            self.values.resize(slot as usize + 1, value);
        }
        self.values[slot as usize] = value;
        self.members.set(slot, true);
    }

    /// Changes a slot's value, if it has one.
    #[inline]
    pub fn edit(&mut self, slot: u32, edit: impl FnOnce(&mut T)) {
        if self.members.contains(slot) {
            edit(&mut self.values[slot as usize]);
        }
    }

    pub fn edit_all(&mut self, mut edit: impl FnMut(&mut T)) {
        self.members.iter().for_each(|slot| edit(&mut self.values[slot as usize]));
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.members.set(slot, false);
    }

    /// Removes the values of the slots that are not in a set.
    pub fn keep_only(&mut self, kept: &Bits) {
        self.members.words().for_each(|word| self.members.set_word(word, self.members.word(word) & kept.word(word)));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn clear(&mut self) {
        self.members.clear();
    }

    /// In the order of the slots.
    pub fn iter(&self) -> impl Iterator<Item = (u32, T)> {
        self.members.iter().map(|slot| (slot, self.values[slot as usize]))
    }
}
