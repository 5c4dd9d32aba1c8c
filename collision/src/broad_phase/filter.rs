//! Which colliders may be a pair, wherever they are.

use super::AwakeProxy;
use crate::base::Dim;
use crate::contacts::RecordFlags;
use crate::spatial::Mixing;
use crate::store::{ColliderFlags, Proxy};
use crate::types::Masks;

/// Some proxies are few if they are under one in so many.
const FEW: usize = 8;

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
    pub passes_all: bool,
}

impl<D: Dim> PairFilter<'_, D> {
    /// How the proxies mix, if many of them cannot pair with each other: a cloud of bullets, or a crowd's hurtboxes.
    #[inline(never)]
    pub fn mixing(&self) -> Option<impl Fn(usize) -> Mixing> {
        let (&Self { proxies, masks, .. }, mut votes, mut aloof) = (self, 0, (0, 0));
        let filters =
            || proxies.iter().take(if self.passes_all { 0 } else { usize::MAX }).map(|proxy| proxy.tag.filter);
        for filter in filters().filter(|&filter| !masks.pair(filter, filter)) {
            aloof = if votes == 0 { filter } else { aloof };
            votes += if filter == aloof { 1 } else { -1 };
        }
        (aloof != (0, 0)).then_some(())?;
        // The commonest of them is joined by all that it can be.
        for (layer, mask) in filters() {
            let both = (aloof.0 | layer, aloof.1 | mask);
            aloof = if masks.pair(both, both) { aloof } else { both };
        }
        let of = move |filter: (u32, u32)| match masks.pair(filter, aloof) {
            _ if (filter.0 & !aloof.0) | (filter.1 & !aloof.1) == 0 => Mixing::Aloof,
            true => Mixing::WithAll,
            false => Mixing::NotWithAloof,
        };
        let count = |mixing: Mixing| filters().filter(|&filter| of(filter) == mixing).count();
        let (aloof_count, with_all) = (count(Mixing::Aloof), count(Mixing::WithAll));
        // Pairs between two levels of the grid take longer to find than those within one.
        let is_worth_parting = FEW * with_all < proxies.len() - aloof_count;
        (FEW * aloof_count > proxies.len()).then_some(move |proxy: usize| match of(proxies[proxy].tag.filter) {
            Mixing::NotWithAloof if !is_worth_parting => Mixing::WithAll,
            mixing => mixing,
        })
    }

    #[inline(always)]
    pub fn passes(&self, [a, b]: [usize; 2]) -> bool {
        self.passes_all || self.proxies[a].tag.pairs_with(&self.proxies[b].tag, self.masks)
    }
}
