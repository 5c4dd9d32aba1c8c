//! A chunk's cells with a rim of its neighbours', in one array.

use jostle::glam::{IVec3, ivec3};
use jostle_voxel::Voxel;
use voxel_sim::CHUNK;

use super::models::{BlockModel, BlockModels};

/// The rim is one cell thick, and this thick underneath, where the depth of water is measured.
pub const DEPTH_BELOW: i32 = 5;

const LOW: IVec3 = ivec3(-1, -DEPTH_BELOW, -1);
const SIDE: i32 = CHUNK + 2;

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub model: &'a BlockModel,
    /// From the sky and from lamps, up to 255.
    pub light: [u8; 2],
}

pub struct Surroundings<'a> {
    /// The chunk's lowest cell, in the world.
    pub origin: IVec3,
    cells: Vec<Cell<'a>>,
}

impl<'a> Surroundings<'a> {
    /// `read` gives the voxel and the light in a cell of the world.
    pub fn gather(chunk: IVec3, models: &'a BlockModels, mut read: impl FnMut(IVec3) -> (Voxel, [u8; 2])) -> Self {
        let origin = chunk * CHUNK;
        let mut cells = Vec::with_capacity((SIDE * SIDE * (CHUNK + 1 + DEPTH_BELOW)) as usize);
        for y in LOW.y..=CHUNK {
            for z in LOW.z..=CHUNK {
                cells.extend((LOW.x..=CHUNK).map(|x| {
                    let (voxel, light) = read(origin + ivec3(x, y, z));
                    Cell { model: models.of(voxel), light }
                }));
            }
        }
        Self { origin, cells }
    }

    /// `cell` counts from the origin.
    pub fn at(&self, cell: IVec3) -> Cell<'a> {
        let IVec3 { x, y, z } = cell - LOW;
        self.cells[((y * SIDE + z) * SIDE + x) as usize]
    }
}
