//! The broad phase: a uniform grid with a level for each class of size, rebuilt by a counting sort in every step.
//!
//! Each proxy is grown by a margin, so the pairs include those that correction may bring together. They are then
//! sorted by slot, which makes every result independent of the grid.

mod enlarged;
mod entry;
mod pair;
mod proxies;
mod separation;
mod shapes;

use std::ops::ControlFlow;

use enlarged::EnlargedProxies;
pub(crate) use pair::{Pair, proxies_of};
use pair::{SortedPairs, pair_of};
use proxies::Proxies;
pub(crate) use proxies::{AwakeProxy, Tag, WallFlags};

use crate::base::threads::Shared;
use crate::base::{Dim, inlined};
use crate::scene::Scene;
use crate::spatial::{Grid, Thinning};

/// More pairs than this make a step overcrowded.
pub(crate) fn pair_budget(colliders: usize) -> usize {
    colliders.saturating_mul(64).max(1 << 20)
}

#[derive(Default)]
pub(crate) struct BroadPhase<D: Dim> {
    pub wall_flags: WallFlags,
    pub listed: Proxies<D>,
    pub shapes: shapes::Shapes<D>,
    listing: Shared<Proxies<D>>,
    /// The pairs last found, and how many have been in the whole step.
    pub pairs: Vec<Pair>,
    pub pair_count: usize,
    pub is_overcrowded: bool,
    pub dt: f32,
    grid: Grid<D>,
    thinning: Thinning<D>,
    shared: Shared<Vec<Pair>>,
    sorted: SortedPairs,
    sorting: Shared<SortedPairs>,
    pub entries: entry::Entries<D>,
    enlarged: EnlargedProxies<D>,
}

impl<D: Dim> BroadPhase<D> {
    /// `filters` holds the bits of all awake colliders' layers and masks.
    pub fn find_pairs(&mut self, scene: &Scene<D>, filters: (u32, u32), dt: f32) {
        let masks = scene.settings.masks;
        self.listed.fill(&mut self.listing, scene, filters, &self.wall_flags, dt);
        let (aloof, all_pair) = self.listed.sociability(masks);
        self.enlarged.clear();
        self.thinning.crowded.clear();
        self.dt = dt;
        let Self { listed: Proxies { proxies, boxes, .. }, grid, pairs, .. } = self;
        let is_aloof = |index: usize| aloof.is_some_and(|aloof| proxies[index].tag.filter == aloof);
        let add = inlined(
            #[inline(always)]
            |pairs: &mut Vec<Pair>, a: u32, b: u32| {
                if all_pair || proxies[a as usize].tag.pairs_with(&proxies[b as usize].tag, masks) {
                    pairs.push(pair_of(a, b));
                }
            },
        );
        grid.rebuild(boxes, is_aloof);
        pairs.clear();
        let budget = pair_budget(proxies.len());
        let is_heaped = all_pair && grid.surely_has_more_pairs(budget);
        self.shared.run(if is_heaped { 0 } else { proxies.len() }, pairs, |places, pairs| {
            let _ = grid.pairs(
                places,
                usize::MAX,
                #[inline(always)]
                |a, b| {
                    add(pairs, a, b);
                    if pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
        });
        if is_heaped || pairs.len() > budget {
            self.is_overcrowded = true;
            pairs.clear();
            self.thinning.pairs(grid, boxes, is_aloof, |a, b| add(pairs, a, b));
        }
        self.drop_ignored(scene);
        self.sort_pairs();
        self.shapes.clear();
        self.shapes.extend(scene, &self.listed, &self.pairs);
    }

    fn drop_ignored(&mut self, scene: &Scene<D>) {
        if !scene.ignoring.is_empty() {
            let colliders = |pair| proxies_of(pair).map(|proxy| self.listed.proxies[proxy].collider);
            self.pairs.retain(|&pair| !scene.ignores(colliders(pair)[0], colliders(pair)[1]));
        }
    }

    /// Sorting makes the solver's order, and so every result, independent of the grid.
    fn sort_pairs(&mut self) {
        self.pair_count = self.pairs.len();
        if self.pairs.len() < 32 + self.listed.proxies.len() / 16 {
            return self.pairs.sort_unstable();
        }
        let (pairs, proxies) = (&self.pairs, self.listed.proxies.len());
        self.sorting.run(proxies, &mut self.sorted, |firsts, sorted| sorted.fill(pairs, firsts, proxies));
        std::mem::swap(&mut self.pairs, &mut self.sorted.pairs);
        // The two lists trade places, so each needs the room that either has needed.
        self.sorted.pairs.clear();
        self.sorted.pairs.reserve_exact(self.pairs.capacity());
    }
}
