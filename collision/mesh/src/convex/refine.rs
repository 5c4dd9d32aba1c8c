//! Cutting V-HACD's pieces until none bridges an opening.
//!
//! V-HACD judges a piece by the volume of the hollow that it covers. A thin slice across the mouth of a cup covers next
//! to none, and becomes a lid. Here a piece is judged by how far its hull strays from the solid.

use jostle::glam::{IVec3, Vec3};
use parry3d::transformation::voxelization::VoxelSet;

use super::hull_mesh;

/// The corners of triangles, three at a time. Each triangle lies within one voxel.
pub type Piece = Vec<Vec3>;

/// The voxels that the mesh fills, and their neighbours.
pub struct Solid {
    origin: Vec3,
    voxel: f32,
    size: IVec3,
    near: Vec<bool>,
}

impl Solid {
    /// The parts are of one grid, and there is at least one.
    pub fn new(parts: &[VoxelSet]) -> Self {
        // The grid gains a voxel on each side, for the neighbours.
        let filled = || parts.iter().flat_map(VoxelSet::voxels).map(|voxel| voxel.coords + 1);
        let (voxel, size) = (parts[0].scale, filled().fold(IVec3::ZERO, IVec3::max) + 2);
        let near = vec![false; size.element_product() as usize];
        let mut solid = Self { origin: parts[0].origin - 1.5 * voxel, voxel, size, near };
        for cell in filled() {
            for step in (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1) {
                let index = solid.index(cell + step);
                solid.near[index] = true;
            }
        }
        solid
    }

    pub fn refine(&self, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut open: Vec<_> = pieces.into_iter().map(|piece| (self.strays(&piece), piece)).collect();
        let mut done = Vec::new();
        while let Some((strays, piece)) = open.pop() {
            match self.best_cut(&piece, &strays) {
                Some(halves) => open.extend(halves),
                None => done.push(piece),
            }
        }
        done
    }

    /// Of the cuts through the middle of the strays, and the one that halves the piece, that which leaves fewest.
    fn best_cut(&self, piece: &Piece, strays: &[IVec3]) -> Option<[(Vec<IVec3>, Piece); 2]> {
        let through_strays = strays.iter().map(|cell| cell.as_vec3()).reduce(|a, b| a + b)? / strays.len() as f32;
        let cell_of = |&[a, b, c]: &[Vec3; 3]| self.cell((a + b + c) / 3.0);
        let triangles = piece.as_chunks::<3>().0;
        let span = |(low, high): (IVec3, IVec3), cell| (low.min(cell), high.max(cell));
        let (low, high) = triangles.iter().map(cell_of).fold((IVec3::MAX, IVec3::MIN), span);
        let longest = (high - low).max_position();
        let cuts = (0..3).map(|axis| (axis, through_strays[axis] as i32)).chain([(longest, (low + high)[longest] / 2)]);
        let halves = |(axis, last): (usize, i32)| {
            let (below, above): (Vec<[Vec3; 3]>, Vec<_>) = triangles.iter().partition(|it| cell_of(it)[axis] <= last);
            [below, above].map(|half| (self.strays(half.as_flattened()), half.into_flattened()))
        };
        let inside = cuts.filter(|&(axis, last)| (low[axis]..high[axis]).contains(&last));
        inside.map(halves).min_by_key(|[below, above]| below.0.len() + above.0.len())
    }

    /// The voxels that the surface of a piece's hull passes through, away from the solid.
    fn strays(&self, piece: &[Vec3]) -> Vec<IVec3> {
        let mut strays = Vec::new();
        for [a, b, c] in hull_mesh(piece).iter().flat_map(crate::Mesh::corners) {
            let steps = (a.distance(b).max(a.distance(c)) / self.voxel).ceil().max(1.0) as u32;
            let (along_b, along_c) = ((b - a) / steps as f32, (c - a) / steps as f32);
            let grid =
                (0..=steps).flat_map(|u| (0..=steps - u).map(move |v| a + along_b * u as f32 + along_c * v as f32));
            strays.extend(grid.map(|point| self.cell(point)).filter(|&cell| !self.near[self.index(cell)]));
        }
        strays.sort_unstable_by_key(|&cell| self.index(cell));
        strays.dedup();
        strays
    }

    fn cell(&self, point: Vec3) -> IVec3 {
        ((point - self.origin) / self.voxel).as_ivec3().clamp(IVec3::ZERO, self.size - 1)
    }

    fn index(&self, cell: IVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }
}
