//! Which colliders may be a pair, wherever they are.

use super::AwakeProxy;
use crate::base::Dim;
use crate::contacts::RecordFlags;
use crate::store::{ColliderFlags, Proxy};
use crate::types::Masks;

/// What decides whether two colliders are a pair.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tag {
    pub filter: (u32, u32),
    pub body: u32,
    pub flags: ColliderFlags,
}

impl Tag {
    #[inline(always)]
    pub fn of<D: Dim>(proxy: &Proxy<D>) -> Self {
        Self { filter: (proxy.layer, proxy.mask), body: proxy.body, flags: proxy.flags }
    }

    /// Who sees whom in a pair of the two.
    #[inline(always)]
    pub fn sides(&self, other: &Self, masks: Masks) -> RecordFlags {
        let listener = |tag: &Self| (tag.filter.0, tag.filter.1, tag.flags.contains(ColliderFlags::HEARS_COLLIDERS));
        RecordFlags::sides(masks, [listener(self), listener(other)])
    }

    /// Whether the two are sure to pair with the same others.
    #[inline(always)]
    pub fn pairs_like(&self, other: &Self) -> bool {
        let differs = (self.flags ^ other.flags).intersects(ColliderFlags::SOLID | ColliderFlags::DYNAMIC);
        (self.filter == other.filter) & (self.body == other.body) & !differs
    }

    /// A dynamic solid and a fixed one are no pair here: the first finds the second as a wall.
    #[inline(always)]
    pub fn pairs_with(&self, other: &Self, masks: Masks) -> bool {
        let with_wall = (self.flags & other.flags).contains(ColliderFlags::SOLID)
            & (self.flags ^ other.flags).contains(ColliderFlags::DYNAMIC);
        (self.body != other.body) & masks.pair(self.filter, other.filter) & !with_wall
    }
}

/// Tells which proxies are pairs.
#[derive(Clone, Copy)]
pub(crate) struct PairFilter<'a, D: Dim> {
    pub proxies: &'a [AwakeProxy<D>],
    pub masks: Masks,
    /// The layer and mask that most proxies have, if those cannot pair with each other: a cloud of bullets.
    pub aloof: Option<(u32, u32)>,
    pub passes_all: bool,
}

impl<D: Dim> PairFilter<'_, D> {
    #[inline(always)]
    pub fn is_aloof(&self, proxy: usize) -> bool {
        self.aloof.is_some_and(|aloof| self.proxies[proxy].tag.filter == aloof)
    }

    #[inline(always)]
    pub fn passes(&self, [a, b]: [usize; 2]) -> bool {
        self.passes_all || self.proxies[a].tag.pairs_with(&self.proxies[b].tag, self.masks)
    }
}
