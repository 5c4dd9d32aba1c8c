//! Where plain bodies are known to be clear of terrain and sleepers, so that they need not look in every step.
//!
//! This is a cache: a step gives the same bits without it.

use crate::base::{Aabb, Dim};

/// Changes past this many are merged, since every awake body is tested against each.
const MOST_CHANGES: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct FreeSpace<D: Dim> {
    /// The positions at which the body has nothing within reach.
    pub room: Aabb<D>,
    /// Its collider's layer and mask.
    pub filter: (u32, u32),
    /// How many steps ahead to look next time. Zero while it is touching something.
    pub lookahead: u32,
}

impl<D: Dim> Default for FreeSpace<D> {
    fn default() -> Self {
        Self { room: Aabb::empty(), filter: (0, 0), lookahead: 32 }
    }
}

#[derive(Default)]
pub(crate) struct FreeSpaceCache<D: Dim> {
    /// By body.
    pub all: Vec<FreeSpace<D>>,
    /// Whether any has room.
    pub any: bool,
    /// Where the scenery has changed since the last step.
    pub changes: Vec<Aabb<D>>,
    /// How many times the scenery has changed.
    pub edition: u64,
}

impl<D: Dim> Clone for FreeSpaceCache<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<D: Dim> FreeSpaceCache<D> {
    #[inline]
    pub fn forget(&mut self, body: u32) {
        if let Some(free_space) = self.all.get_mut(body as usize) {
            *free_space = FreeSpace::default();
        }
    }

    pub fn forget_all(&mut self) {
        self.changes.clear();
        self.forget_near(Aabb::everywhere());
    }

    pub fn forget_near(&mut self, region: Aabb<D>) {
        self.edition += 1;
        match self.changes.get_mut(MOST_CHANGES - 1) {
            Some(last) => *last = last.union(region),
            None => self.changes.push(region),
        }
    }
}
