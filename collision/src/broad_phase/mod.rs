//! The broad phase: a uniform grid with a level for each class of size (`search`), whose pairs are kept for a few steps
//! where bodies are slow enough (`neighbour_list`).
//!
//! Each proxy is grown by a margin, so the pairs include those that correction may bring together. They are sorted by
//! slot, which makes every result independent of how they were found.

mod enlarged;
mod entry;
mod filter;
mod long_pushes;
mod neighbour_list;
mod pair;
mod parts;
mod proxies;
mod search;
mod separation;
mod shape_cache;
mod shapes;

use enlarged::EnlargedProxies;
pub(crate) use filter::Tag;
use neighbour_list::NeighbourList;
pub(crate) use pair::{Pair, halves, pair_of, proxies_of, up_to};
pub(crate) use proxies::{AwakeProxy, Proxies, WallFlags};
use search::Search;
pub(crate) use separation::{FourPairs, padded};

use crate::base::Dim;
use crate::base::threads::Shared;
use crate::scene::Scene;
use crate::spatial::Thinning;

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
    search: Search<D>,
    neighbours: NeighbourList<D>,
    thinning: Thinning<D>,
    pub entries: entry::Entries<D>,
    enlarged: EnlargedProxies<D>,
}

impl<D: Dim> BroadPhase<D> {
    /// `filters` holds the bits of all awake colliders' layers and masks.
    pub fn find_pairs(&mut self, scene: &Scene<D>, filters: (u32, u32), dt: f32) {
        self.listed.fill(&mut self.listing, scene, filters, &self.wall_flags.buried, dt);
        self.enlarged.clear();
        self.thinning.crowded.clear();
        self.dt = dt;
        let Self { listed, search, neighbours, pairs, .. } = self;
        let (boxes, filter) = (&listed.boxes, listed.pair_filter(scene.settings.masks));
        if neighbours.find(search, listed, filter, pairs).is_break()
            && search.find(boxes, filter, pair_budget(boxes.len()), pairs).is_break()
        {
            self.is_overcrowded = true;
            pairs.clear();
            let add = |a: u32, b: u32| pairs.extend(filter.passes([a as usize, b as usize]).then(|| pair_of(a, b)));
            let mixing = filter.mixing();
            self.thinning.pairs(
                &search.grid,
                boxes,
                |index| mixing.as_ref().map(|of| of(index)).unwrap_or_default(),
                add,
            );
            search.sort(pairs, boxes.len());
        }
        self.drop_ignored(scene);
        self.pair_count = self.pairs.len();
        self.shapes.begin(scene, &self.listed);
        self.shapes.extend(scene, &self.listed, &self.pairs);
    }

    fn drop_ignored(&mut self, scene: &Scene<D>) {
        if !scene.ignoring.is_empty() {
            let colliders = |pair| proxies_of(pair).map(|proxy| self.listed.proxies[proxy].collider);
            self.pairs.retain(|&pair| !scene.ignores(colliders(pair)[0], colliders(pair)[1]));
        }
    }
}
