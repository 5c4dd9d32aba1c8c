//! A chunk's cells with a rim of its neighbours', in one array.

use jostle::glam::{IVec3, ivec3};
use jostle_voxel::Voxel;
use voxel_sim::{CHUNK, Chunk, Light};

use super::levels;
use super::models::{BlockModel, BlockModels};

/// The rim is one cell thick, and this thick underneath, where the depth of water is measured.
pub const DEPTH_BELOW: i32 = 5;

const LOW: IVec3 = ivec3(-1, -DEPTH_BELOW, -1);
const SIDE: i32 = CHUNK + 2;
const ROWS: usize = (SIDE * (CHUNK + 1 + DEPTH_BELOW)) as usize;

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub model: &'a BlockModel,
    /// From the sky and from lamps, up to 255.
    pub light: [u8; 2],
}

/// A bit for each cell along x, the rim's first.
#[derive(Clone, Copy, Default)]
struct Row {
    filled: u32,
    opaque: u32,
}

pub struct Surroundings<'a> {
    /// The chunk's lowest cell, in the world.
    pub origin: IVec3,
    cells: Vec<Cell<'a>>,
    rows: Vec<Row>,
}

impl<'a> Surroundings<'a> {
    /// `read` gives the blocks and the light of a chunk, if it is loaded.
    pub fn gather<'b>(
        chunk: IVec3,
        models: &'a BlockModels,
        read: impl Fn(IVec3) -> Option<(&'b [Voxel], &'b [Light])>,
    ) -> Self {
        let near = [-1, 0, 1].map(|y| [-1, 0, 1].map(|z| [-1, 0, 1].map(|x| read(chunk + ivec3(x, y, z)))));
        let open_sky = Cell { model: models.of(Voxel::AIR), light: [255, 0] };
        let mut cells = vec![open_sky; ROWS * SIDE as usize];
        let mut rows = vec![Row::default(); ROWS];
        for (number, (row, cells)) in (0..).zip(rows.iter_mut().zip(cells.chunks_exact_mut(SIDE as usize))) {
            let first = LOW + ivec3(0, number / SIDE, number % SIDE);
            let holder = Chunk::containing(first) + 1;
            // A row crosses three chunks.
            let runs = [0..1, 1..CHUNK + 1, CHUNK + 1..SIDE];
            for (run, held) in runs.into_iter().zip(near[holder.y as usize][holder.z as usize]) {
                let Some((voxels, lights)) = held else { continue };
                let start = Chunk::index(first + IVec3::X * run.start);
                for (bit, (&voxel, &light)) in run.zip(voxels[start..].iter().zip(&lights[start..])) {
                    let model = models.of(voxel);
                    row.filled |= u32::from(!voxel.is_air()) << bit;
                    row.opaque |= u32::from(model.is_opaque) << bit;
                    cells[bit as usize] = Cell { model, light: levels(light) };
                }
            }
        }
        Self { origin: chunk * CHUNK, cells, rows }
    }

    /// The chunk's cells that are neither empty nor walled in, which are few.
    pub fn exposed(&self) -> impl Iterator<Item = IVec3> {
        let row = |y: i32, z: i32| self.rows[((y - LOW.y) * SIDE + z - LOW.z) as usize];
        (0..CHUNK).flat_map(|y| (0..CHUNK).map(move |z| (y, z))).flat_map(move |(y, z)| {
            let Row { filled, opaque } = row(y, z);
            let around = row(y - 1, z).opaque & row(y + 1, z).opaque & row(y, z - 1).opaque & row(y, z + 1).opaque;
            let walled_in = around & (opaque << 1) & (opaque >> 1);
            let mut left = ((filled & !(walled_in & opaque)) >> 1) & ((1 << CHUNK) - 1);
            std::iter::from_fn(move || {
                let x = (left != 0).then(|| left.trailing_zeros())?;
                left &= left - 1;
                Some(ivec3(x as i32, y, z))
            })
        })
    }

    /// `cell` counts from the origin.
    pub fn at(&self, cell: IVec3) -> Cell<'a> {
        let IVec3 { x, y, z } = cell - LOW;
        self.cells[((y * SIDE + z) * SIDE + x) as usize]
    }
}
