//! Turns blocks into quads.

mod fluid;
mod mesher;
mod models;
mod shapes;
mod surroundings;
#[cfg(test)]
mod tests;

use jostle::glam::IVec3;
use voxel_sim::{Land, Light};

pub use mesher::Mesh;
pub use models::{BlockModels, Quad};

use surroundings::Surroundings;

/// The sky's light and the lamps', up to 255.
pub fn levels(light: Light) -> [u8; 2] {
    [light.sky() * 17, light.lamp() * 17]
}

impl Mesh {
    /// Replaces the quads with those of a chunk. One that is not loaded has none.
    pub fn rebuild(&mut self, land: &Land, chunk: IVec3, models: &BlockModels) {
        self.clear();
        if land.chunk(chunk).is_none_or(|chunk| chunk.voxels().iter().all(|voxel| voxel.is_air())) {
            return;
        }
        let read = |chunk| land.chunk(chunk).map(|chunk| (chunk.voxels(), chunk.lights()));
        self.add_chunk(&Surroundings::gather(chunk, models, read));
    }
}
