//! Inserting, removing and finding terrains.

use super::{TerrainMut, World};
use crate::base::{Dim, Result, SlotKey, TerrainId, check};
use crate::terrain::Terrain;
use crate::types::Call;

impl<D: Dim> World<D> {
    /// Adds a terrain with no kinds, whose cells are all unloaded.
    pub fn insert_terrain(&mut self, cell_size: impl Into<D::Vector>) -> Result<TerrainId> {
        let cell_size = check::sizes("the cell size", cell_size.into())?;
        check::count("the number of terrains made", u64::from(self.scene.terrains_made) + 1, u32::MAX.into())?;
        let slot = self.free_terrain_slot();
        self.scene.terrains_made += 1;
        let id = TerrainId(SlotKey { slot, generation: self.scene.terrains_made });
        self.record(|| Call::InsertTerrain { cell_size, id });
        self.scene.terrains.push(Terrain::new(id, cell_size));
        Ok(id)
    }

    /// Removes a terrain. Whatever touched it hears Exit at the next step.
    pub fn remove_terrain(&mut self, terrain: TerrainId) -> Result<()> {
        let index = self.scene.terrain_index(terrain)?;
        self.record(|| Call::RemoveTerrain { terrain });
        self.scene.change_terrain(index, |terrain| terrain.enabled = false);
        self.scene.terrains.remove(index);
        self.scene.terrain_motions.retain(|motion| motion.terrain != terrain);
        Ok(())
    }

    /// Every terrain, oldest first.
    pub fn terrains(&self) -> impl Iterator<Item = TerrainId> {
        self.scene.terrains.iter().map(|terrain| terrain.id)
    }

    /// A terrain, to read.
    #[inline]
    pub fn terrain(&self, terrain: TerrainId) -> Result<&Terrain<D>> {
        Ok(&self.scene.terrains[self.scene.terrain_index(terrain)?])
    }

    /// A terrain, to change.
    #[inline]
    pub fn terrain_mut(&mut self, terrain: TerrainId) -> Result<TerrainMut<'_, D>> {
        Ok(TerrainMut { index: self.scene.terrain_index(terrain)?, world: self })
    }

    fn free_terrain_slot(&self) -> u32 {
        // None has ever been removed, so there is no gap.
        if self.scene.terrains.len() == self.scene.terrains_made as usize {
            return self.scene.terrains_made;
        }
        let mut taken = vec![false; self.scene.terrains.len() + 1];
        for terrain in self.scene.terrains.iter() {
            taken.get_mut(terrain.id.0.slot as usize).into_iter().for_each(|taken| *taken = true);
        }
        taken.iter().take_while(|&&taken| taken).count() as u32
    }
}
