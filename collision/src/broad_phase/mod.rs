//! The broad phase: a uniform grid with a level for each class of size, rebuilt by a counting sort in every step.
//!
//! Each proxy is grown by a margin, so the pairs include those that correction may bring together. They are then
//! sorted by slot, which makes every result independent of the grid.

mod enlarged;
mod pair;
mod proxies;

use std::ops::ControlFlow;

use enlarged::EnlargedProxies;
pub(crate) use pair::{Pair, proxies_of};
use pair::{SortedPairs, pair_of};
use proxies::Proxies;
pub(crate) use proxies::{AwakeProxy, Tag, WallFlags};

use crate::base::threads::Shared;
use crate::base::{Dim, Vector, VectorOps};
use crate::geometry::{Separation, aligned, separation};
use crate::scene::Scene;
use crate::spatial::Grid;
use crate::store::ColliderFlags;

/// In an overcrowded step, the most neighbours that a collider meets in each row of cells.
pub(crate) const CROWDED_RUN: usize = 8;

/// More pairs than this make a step overcrowded.
pub(crate) fn pair_budget(colliders: usize) -> usize {
    colliders.saturating_mul(64).max(1 << 20)
}

#[derive(Default)]
pub(crate) struct BroadPhase<D: Dim> {
    pub listed: Proxies<D>,
    listing: Shared<Proxies<D>>,
    /// The pairs last found, and how many have been in the whole step.
    pub pairs: Vec<Pair>,
    pub pair_count: usize,
    pub is_overcrowded: bool,
    pub grid: Grid<D>,
    shared: Shared<Vec<Pair>>,
    sorted: SortedPairs,
    sorting: Shared<SortedPairs>,
    pub enlarged: EnlargedProxies<D>,
}

impl<D: Dim> BroadPhase<D> {
    /// `filters` holds the bits of all awake colliders' layers and masks.
    pub fn find_pairs(&mut self, scene: &Scene<D>, filters: (u32, u32), wall_flags: &WallFlags, dt: f32) {
        let masks = scene.settings.masks;
        self.listed.fill(&mut self.listing, scene, filters, wall_flags, dt);
        let (aloof, all_pair) = self.listed.sociability(masks);
        self.enlarged.clear();
        self.grid.rebuild(&self.listed.boxes, |index| {
            aloof.is_some_and(|aloof| self.listed.proxies[index].tag.filter == aloof)
        });
        for (longest_run, budget) in [(usize::MAX, pair_budget(self.listed.proxies.len())), (CROWDED_RUN, usize::MAX)] {
            self.pairs.clear();
            self.shared.run(self.listed.proxies.len(), &mut self.pairs, |places, pairs| {
                let _ = self.grid.pairs(places, longest_run, |a, b| {
                    if all_pair
                        || self.listed.proxies[a as usize].tag.pairs_with(&self.listed.proxies[b as usize].tag, masks)
                    {
                        pairs.push(pair_of(a, b));
                    }
                    if pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
            });
            if self.pairs.len() <= budget {
                break;
            }
            self.is_overcrowded = true;
        }
        self.drop_ignored(scene);
        self.sort_pairs();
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

    /// How a pair stands, with the first proxy moved by `shift`.
    #[inline(always)]
    pub fn separation(&self, scene: &Scene<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = proxies_of(pair).map(|index| &self.listed.proxies[index]);
        let a_is_older = || scene.creation_index(a.collider) < scene.creation_index(b.collider);
        if !(a.tag.flags | b.tag.flags).contains(ColliderFlags::GENERAL) {
            return aligned(
                &a.core.moved(shift),
                a.radius,
                &b.core,
                b.radius,
                || if a_is_older() { 1.0 } else { -1.0 },
            );
        }
        self.general_separation(scene, pair, shift)
    }

    #[inline(never)]
    fn general_separation(&self, scene: &Scene<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = proxies_of(pair).map(|index| &self.listed.proxies[index]);
        let a_is_older = || scene.creation_index(a.collider) < scene.creation_index(b.collider);
        let [of_a, of_b] = proxies_of(pair).map(|index| self.listed.shapes.get(index).and_then(Option::as_ref));
        // Age only settles ties, which need the two to be level on some axis.
        if let (Some(of_a), Some(of_b)) = (of_a, of_b)
            && D::Vector::all(|i| a.core.center()[i] + shift[i] != b.core.center()[i])
        {
            return separation(of_a, shift, of_b);
        }
        let range = self.listed.margins[a.solver_body as usize]
            + self.listed.margins[b.solver_body as usize]
            + 2.0 * scene.settings.tolerance_in(&a.core.union(b.core));
        let (of_a, of_b) = (scene.placed(a.collider), scene.placed(b.collider));
        let found = if a_is_older() {
            of_a.separation(shift, &of_b, range)
        } else {
            of_b.separation(-shift, &of_a, range)
                .map(|found| Separation { point: found.point + shift, ..found.flipped() })
        };
        // No two parts are in range, so there is no plane to give.
        found.unwrap_or(Separation { gap: range, normal: D::Vector::ZERO, point: D::Vector::ZERO })
    }
}
