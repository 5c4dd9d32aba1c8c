//! A tree over a changing set, brought up to date by the first search that follows a change.
//!
//! A few changes are made leaf by leaf, and many by one refit. Refits let the tree decay, and it is sorted again once
//! searches have wasted about as much as that costs. A set that is never searched has no tree.

use super::Tree;
use super::dynamic_tree::DynamicTree;
use crate::base::{Aabb, Bits, Counter, Dim, Lazy};

/// The visits to nodes that searches may waste, for each leaf, before the tree is sorted.
const WASTE_PER_LEAF: u64 = 12;
/// The fewest changes of leaves between two judgements of a tree, each of which costs as much as refitting a small one.
const EDITS_TO_JUDGE: usize = 1024;

#[derive(Debug, Default)]
struct Built<D: Dim> {
    dynamic: DynamicTree<D>,
    /// After how many searches since the last sort the next is due, if it ever is.
    patience: Option<u32>,
    /// Leaves changed since the patience was worked out.
    edits: usize,
    /// The searches that it has been built for since the last sort.
    expected: usize,
}

/// How much is known of what has changed since the last search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Known {
    #[default]
    Nothing,
    /// Who joined and left, but any may have moved.
    Members,
    Everything,
}

#[derive(Debug, Default)]
pub(crate) struct LazyTree<D: Dim> {
    members: Bits,
    current: Lazy<Built<D>>,
    /// Other threads may be reading `current` when a sort falls due, so that makes a second tree.
    sorted: Lazy<Built<D>>,
    searches: Counter,
    known: Known,
    /// As a list and as a set.
    changed: Vec<u32>,
    is_changed: Bits,
}

impl<D: Dim> Clone for LazyTree<D> {
    fn clone(&self) -> Self {
        Self { members: self.members.clone(), ..Self::default() }
    }
}

impl<D: Dim> LazyTree<D> {
    #[inline(always)]
    pub fn members(&self) -> &Bits {
        &self.members
    }

    /// Notes that something has joined, left or moved.
    #[inline]
    pub fn update(&mut self, leaf: u32, member: bool) {
        let was_member = self.members.contains(leaf);
        if member || was_member {
            self.members.set(leaf, member);
            self.reopen();
            if self.known == Known::Everything || (self.known == Known::Members && member != was_member) {
                self.list(leaf);
            }
        }
    }

    /// Notes that any member may have moved.
    #[inline]
    pub fn update_all(&mut self) {
        if self.get().is_some_and(Tree::is_empty) {
            return;
        }
        self.reopen();
        if self.known == Known::Everything {
            self.known = Known::Members;
        }
    }

    /// Whether noting this many moves one by one would spare the next search a refit.
    pub fn would_list(&mut self, moves: usize) -> bool {
        self.reopen();
        self.known == Known::Everything && self.changed.len() + moves <= self.members.len() / 8
    }

    /// The tree, if nothing has changed since it was last asked for.
    #[inline]
    pub fn get(&self) -> Option<&Tree<D>> {
        self.current.get().map(|built| &built.dynamic.tree)
    }

    /// The tree, for one search.
    #[inline]
    pub fn search(&self, bounds_of: impl Fn(u32) -> Aabb<D>) -> &Tree<D> {
        let current = self.current.get_or_fill(|built| self.catch_up(built, &bounds_of));
        match current.patience {
            Some(patience) if !self.searches.count_up_to(patience) => {
                &self.sorted.get_or_fill(|built| self.sort(built, &bounds_of)).dynamic.tree
            }
            _ => &current.dynamic.tree,
        }
    }

    /// A tree for about so many searches. Until something changes, every search gets this one.
    pub fn build(&self, searches: usize, bounds_of: &dyn Fn(u32) -> Aabb<D>) -> &Tree<D> {
        let fill = |built: &mut Built<D>| {
            if self.members.is_empty() {
                return self.sort(built, bounds_of);
            }
            self.catch_up(built, &bounds_of);
            built.expected = built.expected.saturating_add(searches);
            if built.patience.take().is_some_and(|patience| (patience as usize) < built.expected) {
                self.sort(built, bounds_of);
            }
        };
        &self.current.get_or_fill(fill).dynamic.tree
    }

    #[inline]
    fn reopen(&mut self) {
        if self.current.get().is_some() {
            self.start_listing();
        }
    }

    #[inline(never)]
    fn start_listing(&mut self) {
        if self.sorted.get().is_some() {
            std::mem::swap(&mut self.current, &mut self.sorted);
            self.sorted.reset();
            self.searches = Counter::default();
        }
        self.current.reset();
        self.clear_list(Known::Everything);
    }

    fn clear_list(&mut self, known: Known) {
        self.changed.drain(..).for_each(|leaf| self.is_changed.set(leaf, false));
        self.known = known;
    }

    #[inline(never)]
    fn list(&mut self, leaf: u32) {
        if self.is_changed.contains(leaf) {
            return;
        }
        self.is_changed.set(leaf, true);
        self.changed.push(leaf);
        if self.changed.len() > 16 + self.members.len() / 2 {
            self.clear_list(Known::Nothing);
        } else if self.changed.len() > 8 + self.members.len() / 8 {
            self.known = Known::Members;
        }
    }

    #[inline(never)]
    fn sort(&self, built: &mut Built<D>, bounds_of: &dyn Fn(u32) -> Aabb<D>) {
        built.dynamic.sort(&mut self.members.iter().map(|leaf| (bounds_of(leaf), leaf)));
        (built.patience, built.edits, built.expected) = (None, 0, 0);
    }

    #[inline(never)]
    fn catch_up(&self, built: &mut Built<D>, bounds_of: &impl Fn(u32) -> Aabb<D>) {
        let (tree, count) = (&mut built.dynamic, self.members.len());
        if self.known == Known::Nothing {
            tree.pack(count, &mut self.members.iter());
        }
        for &leaf in &self.changed {
            if self.members.contains(leaf) { tree.put(leaf, bounds_of(leaf)) } else { tree.remove(leaf) }
        }
        if tree.is_worn(count) {
            return self.sort(built, bounds_of);
        }
        built.edits += self.changed.len();
        if self.known != Known::Everything {
            tree.refit(self.members.iter().map(|leaf| (bounds_of(leaf), leaf)));
            built.edits += count;
        }
        if built.edits > (count / 8).max(EDITS_TO_JUDGE) || self.known == Known::Nothing {
            let patience = (WASTE_PER_LEAF * count as u64).checked_div(tree.waste().into());
            (built.patience, built.edits) = (patience.and_then(|patience| patience.try_into().ok()), 0);
        }
    }
}

#[cfg(all(test, feature = "dim2"))]
mod tests {
    use std::cell::Cell;

    use glam::Vec2;

    use super::*;
    use crate::base::Dim2;

    /// Unit boxes on a lattice, in an order that the seed shuffles.
    fn place(leaf: u32, seed: u32) -> Aabb<Dim2> {
        let index = (leaf ^ leaf >> 5).wrapping_mul(2 * seed + 2_654_435_761) % 4096;
        Aabb::around(Vec2::new((index % 64) as f32, (index / 64) as f32) * 2.0, Vec2::splat(0.5))
    }

    #[test]
    fn searches_between_insertions_look_up_only_the_newcomers() {
        for seed in [None, Some(1)] {
            let bounds = |leaf: u32| seed.map_or(Aabb::point(Vec2::X * leaf as f32), |seed| place(leaf, seed));
            let (mut tree, lookups) = (LazyTree::<Dim2>::default(), Cell::new(0));
            for leaf in 0..4096 {
                tree.update(leaf, true);
                let counted = |leaf| {
                    lookups.set(lookups.get() + 1);
                    bounds(leaf)
                };
                assert!(tree.search(counted).any(&bounds(leaf), |found| found == leaf));
            }
            assert!(lookups.get() < 4 * 4096, "{} lookups", lookups.get());
        }
    }

    #[test]
    fn a_tree_built_for_few_searches_at_a_time_is_sorted_once_they_add_up() {
        let mut tree = LazyTree::<Dim2>::default();
        (0..4096).for_each(|leaf| tree.update(leaf, true));
        let is_sorted = |_: &u32| {
            tree.update_all();
            tree.build(5, &|leaf| place(leaf, 7919));
            tree.current.get().is_some_and(|built| built.expected == 0)
        };
        let builds = (1..1000).find(is_sorted);
        assert!(builds.is_some_and(|builds| builds > 5), "sorted after {builds:?}");
    }

    #[test]
    fn a_shuffled_tree_is_sorted_once_searches_have_paid_for_it() {
        let mut tree = LazyTree::<Dim2>::default();
        (0..4096).for_each(|leaf| tree.update(leaf, true));
        for seed in 1..5 {
            tree.update_all();
            let is_sorted = |_: &u32| {
                tree.search(|leaf| place(leaf, seed * 7919));
                tree.sorted.get().is_some()
            };
            let searches = (1..5000).find(is_sorted);
            assert!(searches.is_some_and(|searches| searches > 30), "sorted after {searches:?}");
        }
    }
}
