//! Telling the sleepers that a terrain has changed, and only those that it concerns.

use smallvec::SmallVec;

use super::Scene;
use crate::base::{Aabb, Dim, TerrainId, limits, sort_by};
use crate::terrain::{Span, Terrain};

/// Past this many notes between two steps, sleepers are woken instead.
pub(crate) const MOST_NOTES: usize = 4096;

/// Cells that have changed near a sleeping collider. The next step looks at these again, and at none of its others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EditedCells {
    pub collider: u32,
    pub terrain: TerrainId,
    pub span: Span,
}

impl<D: Dim> Scene<D> {
    /// Changes a whole terrain, and wakes whatever it touches before or after.
    pub fn change_terrain(&mut self, index: usize, change: impl FnOnce(&mut Terrain<D>)) {
        self.wake_on_terrain(index);
        self.terrains.edit(index, change);
        self.wake_on_terrain(index);
        self.free_spaces.forget_near(self.terrains[index].extent());
    }

    /// Call it after writing to a span of cells.
    pub fn note_cell_edit(&mut self, index: usize, span: Span) {
        let region = self.terrains[index].region(span);
        self.free_spaces.forget_near(region);
        for collider in self.sleepers_meeting(&self.terrains[index], &region, &|_| true) {
            let terrain = &self.terrains[index];
            // A step checks the footprints of awake colliders only.
            let may_be_refused = terrain.is_blurred()
                || terrain.excess(&self.near_sleeper(collider), limits::CELLS_UNDER_SHAPE).is_some();
            // Merged events pass from one cell to another, so those contacts cannot rest apart.
            if may_be_refused || self.merging.contains(collider) || self.edited_cells.len() >= MOST_NOTES {
                self.wake(self.proxies[collider as usize].body);
            } else {
                self.note_edited_cells(EditedCells { collider, terrain: terrain.id, span });
            }
        }
    }

    /// The notes are kept sorted, so that the order of edits leaves no trace in a snapshot.
    pub fn note_edited_cells(&mut self, note: EditedCells) {
        let rank = |note: &EditedCells| (note.collider, note.terrain.0.generation, note.span.low, note.span.high);
        if let Err(place) = self.edited_cells.binary_search_by_key(&rank(&note), rank) {
            self.edited_cells.insert(place, note);
        }
    }

    #[inline(never)]
    fn wake_on_terrain(&mut self, index: usize) {
        let terrain = &self.terrains[index];
        // Looking at the cells once costs less than waking, which looks at them in every step.
        let touches = |collider| {
            let region = self.near_sleeper(collider);
            terrain.excess(&region, limits::CELLS_UNDER_SHAPE).is_some() || terrain.any_near(terrain.span(&region))
        };
        for collider in self.sleepers_meeting(terrain, &terrain.extent(), &touches) {
            self.wake(self.proxies[collider as usize].body);
        }
    }

    fn near_sleeper(&self, collider: u32) -> Aabb<D> {
        let bounds = self.bounds_of(collider);
        bounds.grown(2.0 * self.settings.tolerance_in(&bounds))
    }

    /// In the order of their slots, which no tree's history decides.
    fn sleepers_meeting(
        &self,
        terrain: &Terrain<D>,
        region: &Aabb<D>,
        test: &dyn Fn(u32) -> bool,
    ) -> SmallVec<[u32; 8]> {
        let (mut found, region) = (SmallVec::new(), region.grown(2.0 * self.settings.tolerance_in(region)));
        let meets = |layer, mask| self.settings.masks.pair((layer, mask), terrain.filter());
        self.sleepers.each(&region, &self.proxies, meets, &mut |collider| {
            let proxy = &self.proxies[collider as usize];
            if meets(proxy.layer, proxy.mask) && test(collider) {
                found.push(collider);
            }
        });
        sort_by(&mut found, Ord::cmp);
        found
    }
}
