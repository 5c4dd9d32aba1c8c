//! Where plain bodies are known to be clear of terrain and sleepers, so that they need not look in every step.
//!
//! This is a cache: a step gives the same bits without it.

use crate::base::{Aabb, Dim};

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
    any: bool,
    scenery_changed: bool,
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
        (self.scenery_changed, self.edition) = (true, self.edition + 1);
    }

    /// Says whether looking ahead is likely to pay. It is not while the scenery changes in every step.
    pub fn begin_step(&mut self, bodies: usize, awake: impl Iterator<Item = u32>) -> bool {
        self.all.resize(bodies, FreeSpace::default());
        if self.scenery_changed && self.any {
            awake.for_each(|body| self.all[body as usize].room = Aabb::empty());
        }
        self.any = !std::mem::take(&mut self.scenery_changed);
        self.any
    }
}
