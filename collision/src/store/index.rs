//! A set of colliders that move, searched by a tree that is built only if it will pay.

use crate::base::{Aabb, Bits, Counter, Dim, Lazy};
use crate::spatial::Tree;

/// About as many passes over the members as building their tree would cost.
const SCANS: u32 = 16;

/// Kept beside the tree for their memory.
type Leaves<D> = Vec<(Aabb<D>, u32)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index<D: Dim> {
    members: Bits,
    tree: Lazy<(Tree<D>, Leaves<D>)>,
    scans: Counter,
    /// Those that have changed since the tree was built, as a list and as a set.
    changed: Vec<u32>,
    is_changed: Bits,
}

impl<D: Dim> Index<D> {
    #[inline(always)]
    pub fn members(&self) -> &Bits {
        &self.members
    }

    /// Notes that a collider has joined, left, moved or changed shape.
    #[inline]
    pub fn update(&mut self, slot: u32, member: bool) {
        let concerned = member || self.members.contains(slot);
        self.members.set(slot, member);
        if concerned && self.tree.get().is_some() && !self.is_changed.contains(slot) {
            self.is_changed.set(slot, true);
            self.changed.push(slot);
            if self.changed.len() > 16 + 2 * self.members.len().isqrt() {
                self.forget_tree();
            }
        }
    }

    /// For when any member may have moved.
    pub fn forget_tree(&mut self) {
        self.tree.reset();
        self.scans = Counter::default();
        self.changed.drain(..).for_each(|slot| self.is_changed.set(slot, false));
    }

    /// Gives back the memory of a tree that was far larger than the next will be.
    pub fn shrink(&mut self) {
        self.forget_tree();
        self.tree = Lazy::default();
    }

    pub fn tree(&self) -> Option<&Tree<D>> {
        self.tree.get().map(|(tree, _)| tree)
    }

    pub fn build_tree(&self, bounds_of: &dyn Fn(u32) -> Aabb<D>) -> &Tree<D> {
        let fill = |(tree, leaves): &mut (Tree<D>, Vec<_>)| {
            leaves.clear();
            leaves.extend(self.members.iter().map(|slot| (bounds_of(slot), slot)));
            tree.rebuild(leaves);
        };
        &self.tree.get_or_fill(fill).0
    }

    /// Splits the members between a tree, whose leaves count only if `holds` says so, and calls to `loose`.
    #[inline]
    pub fn split(&self, bounds_of: &dyn Fn(u32) -> Aabb<D>, loose: impl FnMut(u32)) -> Option<&Tree<D>> {
        if self.members.is_empty() {
            return None;
        }
        if let Some((tree, _)) = self.tree.get() {
            self.changed.iter().copied().filter(|&slot| self.members.contains(slot)).for_each(loose);
            Some(tree)
        } else if self.scans.count_up_to(SCANS) {
            self.members.iter().for_each(loose);
            None
        } else {
            Some(self.build_tree(bounds_of))
        }
    }

    #[inline(always)]
    pub fn holds(&self, leaf: u32) -> bool {
        self.changed.is_empty() || !self.is_changed.contains(leaf)
    }

    #[inline]
    pub fn each(&self, region: &Aabb<D>, bounds_of: &dyn Fn(u32) -> Aabb<D>, visit: &mut impl FnMut(u32)) {
        let loose = |slot| {
            if bounds_of(slot).overlaps(region) {
                visit(slot);
            }
        };
        if let Some(tree) = self.split(bounds_of, loose) {
            tree.each(region, |slot| {
                if self.holds(slot) {
                    visit(slot);
                }
            });
        }
    }
}
