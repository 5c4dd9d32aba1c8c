//! The order in which slots are used again. It is part of a snapshot, since it decides future ids.

/// A removed thing's slot is kept until the Exit events that name it have been discarded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    /// The last is used first.
    pub free: Vec<u32>,
    /// Removed since the last step.
    pub dying: Vec<u32>,
    /// Removed before the last step, whose events may name them.
    pub dead: Vec<u32>,
}

impl Slots {
    /// A free slot and its next generation, or `None` if a new one is needed.
    #[inline]
    pub fn reuse(&mut self, generation_of: impl Fn(u32) -> u32) -> Option<(u32, u32)> {
        // A slot that has used up its generations is never used again.
        std::iter::from_fn(|| self.free.pop()).find_map(|slot| Some((slot, generation_of(slot).checked_add(1)?)))
    }

    pub fn begin_step(&mut self) {
        self.free.append(&mut self.dead);
        self.dead.append(&mut self.dying);
    }

    pub fn unused(&self) -> impl Iterator<Item = u32> {
        self.free.iter().chain(&self.dying).chain(&self.dead).copied()
    }
}
