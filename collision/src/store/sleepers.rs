//! The colliders of sleeping bodies, in a few trees that are never edited and that clones share.
//!
//! Newcomers get a tree of their own, which swallows any that is not much larger. A collider that wakes leaves its
//! leaf behind: a leaf counts only while the collider's proxy names that tree.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{ColliderFlags, Proxy};
use crate::base::{Aabb, Dim};
use crate::geometry::Slabs;
use crate::spatial::{Occupancy, Tree};

#[derive(Debug)]
pub(crate) struct StaticTree<D: Dim> {
    pub tree: Tree<D>,
    occupancy: Occupancy<D>,
    number: u8,
    leaves: usize,
    /// The bits of all its colliders' layers and masks.
    pub layers: u32,
    masks: u32,
    trigger_layers: u32,
}

impl<D: Dim> StaticTree<D> {
    #[inline(always)]
    pub fn holds(&self, proxy: &Proxy<D>) -> bool {
        proxy.static_tree == self.number
    }

    /// False only if nothing here overlaps the region and passes `meets`, which is given a layer and a mask.
    #[inline(always)]
    fn may_meet(&self, region: &Aabb<D>, meets: impl Fn(u32, u32) -> bool) -> bool {
        meets(self.layers, self.masks) && self.occupancy.may_overlap(region)
    }
}

/// Colliders that are about to fall asleep.
pub(crate) struct Batch<D: Dim> {
    leaves: Vec<(Aabb<D>, u32)>,
    tree: Option<Tree<D>>,
}

impl<D: Dim> Batch<D> {
    pub fn new(leaves: Vec<(Aabb<D>, u32)>) -> Self {
        Self { leaves, tree: None }
    }

    #[inline(never)]
    pub fn tree(&mut self) -> &mut Tree<D> {
        self.tree.get_or_insert_with(|| Tree::new(&mut self.leaves))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sleepers<D: Dim> {
    pub trees: Vec<Arc<StaticTree<D>>>,
    /// Leaves that no longer count.
    pub stale: usize,
}

impl<D: Dim> Sleepers<D> {
    pub fn remove(&mut self, proxy: &mut Proxy<D>) {
        self.stale += usize::from(std::mem::take(&mut proxy.static_tree) != 0);
    }

    pub fn is_untidy(&self) -> bool {
        2 * self.stale > self.len()
    }

    /// The number of leaves, stale ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.trees.iter().map(|static_tree| static_tree.leaves).sum()
    }

    pub fn add(&mut self, mut batch: Batch<D>, proxies: &mut [Proxy<D>]) {
        let untidy = self.is_untidy();
        while let Some(static_tree) =
            self.trees.pop_if(|static_tree| untidy || static_tree.leaves <= 8 * batch.leaves.len() + 64)
        {
            let before = batch.leaves.len();
            let _ = static_tree.tree.try_each_box(&Aabb::everywhere(), |slot, bounds| {
                batch.leaves.extend(static_tree.holds(&proxies[slot as usize]).then_some((bounds, slot)));
                ControlFlow::Continue(())
            });
            self.stale -= static_tree.leaves - (batch.leaves.len() - before);
            batch.tree = None;
        }
        if batch.leaves.is_empty() {
            return;
        }
        let (number, mut layers, mut masks, mut trigger_layers) = (self.trees.len() as u8 + 1, 0, 0, 0);
        for &(_, slot) in &batch.leaves {
            let proxy = &mut proxies[slot as usize];
            (proxy.static_tree, layers, masks) = (number, layers | proxy.layer, masks | proxy.mask);
            trigger_layers |= if proxy.is(ColliderFlags::SOLID) { 0 } else { proxy.layer };
        }
        let (tree, leaves) = (std::mem::take(batch.tree()), batch.leaves);
        let occupancy = Occupancy::new(&leaves);
        self.trees.push(Arc::new(StaticTree {
            tree,
            occupancy,
            number,
            leaves: leaves.len(),
            layers,
            masks,
            trigger_layers,
        }));
    }

    /// Holds the bits of the layers of all the triggers, and perhaps more.
    #[inline]
    pub fn trigger_layers(&self) -> u32 {
        self.trees.iter().fold(0, |all, static_tree| all | static_tree.trigger_layers)
    }

    /// The same for all their layers and masks, with some more added.
    #[inline]
    pub fn filter_with(&self, more: (u32, u32)) -> (u32, u32) {
        self.trees.iter().fold(more, |all, static_tree| (all.0 | static_tree.layers, all.1 | static_tree.masks))
    }

    /// Whether a collider that passes `meets` may overlap the region.
    #[inline(always)]
    pub fn any(&self, region: &Aabb<D>, proxies: &[Proxy<D>], meets: impl Fn(u32, u32) -> bool) -> bool {
        self.trees.iter().any(|static_tree| {
            static_tree.may_meet(region, &meets)
                && static_tree.tree.any(region, |slot| {
                    let proxy = &proxies[slot as usize];
                    static_tree.holds(proxy) && meets(proxy.layer, proxy.mask)
                })
        })
    }

    /// Visits those colliders with their bounds, until told to stop.
    #[inline(always)]
    pub fn try_each_box(
        &self,
        region: &Aabb<D>,
        proxies: &[Proxy<D>],
        meets: impl Fn(u32, u32) -> bool,
        mut visit: impl FnMut(u32, Aabb<D>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.trees.iter().filter(|static_tree| static_tree.may_meet(region, &meets)).try_for_each(|static_tree| {
            static_tree.tree.try_each_box(region, |slot, bounds| {
                let proxy = &proxies[slot as usize];
                let counts = static_tree.holds(proxy) && meets(proxy.layer, proxy.mask);
                if counts { visit(slot, bounds) } else { ControlFlow::Continue(()) }
            })
        })
    }

    /// The share of a motion, up to `share`, that a box makes before it touches the bounds of one that passes `meets`.
    #[inline(always)]
    pub fn clear_share(
        &self,
        start: &Aabb<D>,
        motion: D::Vector,
        mut share: f32,
        proxies: &[Proxy<D>],
        meets: impl Fn(u32, u32) -> bool,
    ) -> f32 {
        let slabs = Slabs::new(start, motion);
        for static_tree in self.trees.iter().filter(|static_tree| meets(static_tree.layers, static_tree.masks)) {
            share = static_tree.tree.first_entry(&slabs, share, |slot| {
                let proxy = &proxies[slot as usize];
                static_tree.holds(proxy) && meets(proxy.layer, proxy.mask)
            });
        }
        share
    }

    /// Visits the colliders that overlap the region. Some that fail `meets` may be left out.
    #[inline]
    pub fn each(
        &self,
        region: &Aabb<D>,
        proxies: &[Proxy<D>],
        meets: impl Fn(u32, u32) -> bool,
        visit: &mut impl FnMut(u32),
    ) {
        for static_tree in self.trees.iter().filter(|static_tree| static_tree.may_meet(region, &meets)) {
            static_tree.tree.each(region, |slot| {
                if static_tree.holds(&proxies[slot as usize]) {
                    visit(slot);
                }
            });
        }
    }
}
