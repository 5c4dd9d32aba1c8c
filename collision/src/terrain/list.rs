//! A world's terrains, and finding those that are near.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Terrain;
use crate::base::{Aabb, Dim, Vector};
use crate::spatial::{LazyTree, Tree};

/// Up to this many terrains, trying each is quicker than a tree.
const FEW: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
struct Summary<D: Dim> {
    bytes: u64,
    /// These may overstate: the most cells to a world unit, whether any terrain is blurred, the triggers' layers, and
    /// the bits of all layers and masks.
    per_unit: D::Vector,
    any_is_blurred: bool,
    trigger_layers: u32,
    filter: (u32, u32),
}

impl<D: Dim> Summary<D> {
    fn add(&mut self, terrain: &Terrain<D>) {
        self.bytes += terrain.cells.bytes();
        self.per_unit = self.per_unit.max(terrain.per_unit);
        self.any_is_blurred |= terrain.is_blurred();
        self.trigger_layers |= terrain.kinds.trigger_layers;
        self.filter = (self.filter.0 | terrain.filter().0, self.filter.1 | terrain.filter().1);
    }
}

/// In the order made. Changing them as a slice is allowed, and costs a pass over them all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terrains<D: Dim> {
    all: Vec<Terrain<D>>,
    tree: LazyTree<D>,
    summary: OnceLock<Summary<D>>,
}

impl<D: Dim> Deref for Terrains<D> {
    type Target = [Terrain<D>];

    #[inline(always)]
    fn deref(&self) -> &[Terrain<D>] {
        &self.all
    }
}

impl<D: Dim> DerefMut for Terrains<D> {
    fn deref_mut(&mut self) -> &mut [Terrain<D>] {
        self.tree.update_all();
        self.summary.take();
        &mut self.all
    }
}

impl<D: Dim> Terrains<D> {
    pub fn push(&mut self, terrain: Terrain<D>) {
        self.summary.get_mut().into_iter().for_each(|summary| summary.add(&terrain));
        self.tree.update(self.all.len() as u32, true);
        self.all.push(terrain);
    }

    pub fn remove(&mut self, index: usize) {
        self.deref_mut()[index..].rotate_left(1);
        self.all.pop();
        self.tree.update(self.all.len() as u32, false);
    }

    /// Changes one, at a cost that does not depend on the others.
    pub fn edit(&mut self, index: usize, edit: impl FnOnce(&mut Terrain<D>)) {
        let terrain = &mut self.all[index];
        let (bytes, extent) = (terrain.cells.bytes(), terrain.extent());
        edit(terrain);
        if let Some(summary) = self.summary.get_mut() {
            summary.bytes -= bytes;
            summary.add(terrain);
        }
        if terrain.extent() != extent {
            self.tree.update(index as u32, true);
        }
    }

    /// The bytes that all their cells count as.
    pub fn bytes(&self) -> u64 {
        self.summary().bytes
    }

    /// False only if none is blurred.
    #[inline]
    pub fn any_is_blurred(&self) -> bool {
        self.summary().any_is_blurred
    }

    /// Holds the bits of the layers of all their triggers, and perhaps more.
    #[inline]
    pub fn trigger_layers(&self) -> u32 {
        self.summary().trigger_layers
    }

    /// The same for all their layers and masks.
    #[inline]
    pub fn filter(&self) -> (u32, u32) {
        self.summary().filter
    }

    /// No box of this width covers more cells of a terrain that is not blurred.
    pub fn most_cells_under(&self, width: f32) -> f32 {
        // Rounding at the origin, and straddling a border, add a few on each side.
        let counts = self.summary().per_unit * width + D::Vector::splat(24.0);
        (0..D::N).map(|axis| counts[axis]).product()
    }

    /// A tree of their indices, if they are many.
    #[inline]
    pub fn tree(&self) -> Option<&Tree<D>> {
        (self.all.len() > FEW).then(|| self.tree.search(|index| self.all[index as usize].extent()))
    }

    /// The indices, in order, of those that may reach into a region.
    #[inline(always)]
    pub fn near(&self, region: &Aabb<D>) -> impl Iterator<Item = usize> + use<D> {
        let found = (self.all.len() > FEW).then(|| self.search(region));
        let count = found.as_ref().map_or(self.all.len(), SmallVec::len);
        (0..count).map(move |place| found.as_ref().map_or(place, |found| found[place] as usize))
    }

    #[inline(never)]
    fn search(&self, region: &Aabb<D>) -> SmallVec<[u32; 8]> {
        let mut found = SmallVec::new();
        if let Some(tree) = self.tree() {
            tree.each(region, |index| found.insert(found.partition_point(|&other| other < index), index));
        }
        found
    }

    #[inline]
    fn summary(&self) -> &Summary<D> {
        self.summary.get_or_init(|| {
            let mut summary = Summary::default();
            self.all.iter().for_each(|terrain| summary.add(terrain));
            summary
        })
    }
}
