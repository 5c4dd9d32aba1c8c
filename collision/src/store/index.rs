//! A set of awake colliders that can be searched.
//!
//! Solids and triggers have a tree each, so a search that ignores a cloud of bullets never pays for bringing it up to
//! date.

use super::{ColliderFlags, Proxy};
use crate::base::{Aabb, Bits, Dim};
use crate::spatial::{LazyTree, Tree};

#[derive(Clone, Debug, Default)]
struct Group<D: Dim> {
    tree: LazyTree<D>,
    /// Holds every bit of its members' layers, and perhaps more.
    layers: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Index<D: Dim> {
    members: Bits,
    /// Solids, then triggers.
    groups: [Group<D>; 2],
}

impl<D: Dim> Index<D> {
    #[inline(always)]
    pub fn members(&self) -> &Bits {
        &self.members
    }

    /// Notes that a collider has joined, left, moved or changed shape.
    #[inline]
    pub fn update(&mut self, slot: u32, proxy: &Proxy<D>, member: bool) {
        if !member && !self.members.contains(slot) {
            return;
        }
        self.members.set(slot, member);
        for (group, solid) in self.groups.iter_mut().zip([true, false]) {
            let member = member && proxy.is(ColliderFlags::SOLID) == solid;
            if member {
                group.layers = proxy.layer | if group.tree.members().is_empty() { 0 } else { group.layers };
            }
            group.tree.update(slot, member);
        }
    }

    /// For when any member may have moved.
    pub fn forget_tree(&mut self) {
        self.groups.iter_mut().for_each(|group| group.tree.update_all());
    }

    /// Whether to `update` so many members that have moved, rather than to forget the tree.
    pub fn would_list(&mut self, moves: usize) -> bool {
        self.groups.iter_mut().any(|group| group.tree.would_list(moves))
    }

    /// Gives back the memory of a tree that was far larger than the next will be.
    pub fn shrink(&mut self) {
        *self = self.clone();
    }

    /// The tree of the solids, if nothing has changed since it was built.
    #[inline]
    pub fn tree(&self) -> Option<&Tree<D>> {
        self.groups[0].tree.get()
    }

    /// Builds the tree of the solids for about so many searches, after `forget_tree`.
    pub fn build_tree(&self, searches: usize, bounds_of: &dyn Fn(u32) -> Aabb<D>) -> &Tree<D> {
        self.groups[0].tree.build(searches, bounds_of)
    }

    /// The tree of the solids or of the triggers, unless none of them is on one of these layers.
    #[inline]
    pub fn search(&self, solid: bool, layers: u32, bounds_of: impl Fn(u32) -> Aabb<D>) -> Option<&Tree<D>> {
        let group = &self.groups[usize::from(!solid)];
        (group.layers & layers != 0 && !group.tree.members().is_empty()).then(|| group.tree.search(bounds_of))
    }

    /// Visits the members whose bounds overlap a region, in no fixed order.
    #[inline]
    pub fn each(&self, region: &Aabb<D>, bounds_of: &dyn Fn(u32) -> Aabb<D>, visit: &mut impl FnMut(u32)) {
        for group in self.groups.iter().filter(|group| !group.tree.members().is_empty()) {
            group.tree.search(bounds_of).each(region, &mut *visit);
        }
    }
}
