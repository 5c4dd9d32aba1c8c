//! Turns blocks into quads.

mod fluid;
mod mesher;
mod models;
mod shapes;
mod surroundings;
#[cfg(test)]
mod tests;

use jostle::glam::IVec3;
use jostle_voxel::Voxel;
use voxel_sim::{Chunk, Land, Light};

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
        // Cells come in rows, so most are in the same chunk as the one before.
        let mut last = (chunk, land.chunk(chunk));
        self.add_chunk(&Surroundings::gather(chunk, models, |cell| {
            let holder = Chunk::containing(cell);
            if holder != last.0 {
                last = (holder, land.chunk(holder));
            }
            let index = Chunk::index(cell);
            last.1.map_or((Voxel::AIR, [255, 0]), |chunk| (chunk.voxels()[index], levels(chunk.lights()[index])))
        }));
    }
}
