//! Terrains that travel during a step.

use super::Scene;
use crate::base::{Aabb, Dim, TerrainId, Vector, VectorOps, velocity_for};

/// A terrain that is to move in the next step, or that moved in the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TerrainMotion<D: Dim> {
    pub terrain: TerrainId,
    pub target: Option<D::Vector>,
    pub velocity: D::Vector,
}

impl<D: Dim> Scene<D> {
    fn place_of_motion(&self, terrain: TerrainId) -> Result<usize, usize> {
        self.terrain_motions.binary_search_by_key(&terrain.0.generation, |motion| motion.terrain.0.generation)
    }

    pub fn terrain_motion(&mut self, terrain: TerrainId) -> &mut TerrainMotion<D> {
        let place = self.place_of_motion(terrain).unwrap_or_else(|place| {
            self.terrain_motions.insert(place, TerrainMotion { terrain, target: None, velocity: D::Vector::ZERO });
            place
        });
        &mut self.terrain_motions[place]
    }

    /// In the last step, of the terrain at a place in the list.
    #[inline]
    pub fn terrain_velocity(&self, index: u32) -> D::Vector {
        let place = self.place_of_motion(self.terrains[index as usize].id);
        place.map_or(D::Vector::ZERO, |place| self.terrain_motions[place].velocity)
    }

    /// Puts each terrain at its target, and gives its place in the list, its old origin and its new one.
    pub fn move_terrains(&mut self, dt: f32, mut moved: impl FnMut(u32, D::Vector, D::Vector)) {
        self.terrain_paths.clear();
        let mut motions = std::mem::take(&mut self.terrain_motions);
        motions.retain_mut(|motion| {
            let (Some(to), Ok(index)) = (motion.target.take(), self.terrain_index(motion.terrain)) else {
                return false;
            };
            let (from, before) = (self.terrains[index].origin, self.terrains[index].extent());
            motion.velocity = velocity_for(to - from, dt);
            if to != from {
                self.change_terrain(index, |terrain| terrain.origin = to);
                self.terrain_paths.push(before.union(self.terrains[index].extent()));
                moved(index as u32, from, to);
            }
            !motion.velocity.is_zero()
        });
        self.terrain_motions = motions;
    }

    /// Whether a terrain moves in this step, or a fixed solid is awake and so may.
    #[inline(always)]
    pub fn walls_may_move(&self) -> bool {
        !self.walls.members().is_empty() || !self.terrain_paths.is_empty()
    }

    /// Whether one of those passes through a region.
    #[inline(always)]
    pub fn meets_moving_wall(&self, region: &Aabb<D>) -> bool {
        self.walls.tree().is_none_or(|walls| !walls.is_empty() && walls.any(region, |_| true))
            || self.terrain_paths.iter().any(|path| path.overlaps(region))
    }
}
