//! Loading the chunks round the player, and dropping those left behind.

use jostle::World3;
use jostle::glam::{IVec3, Vec3, Vec3Swizzles};
use jostle_voxel::Voxel;
use rustc_hash::FxHashMap;

use super::landscape::BOTTOM;
use super::{CHUNK, Chunk, Cube, Land, within};
use crate::Result;

/// The lowest and highest chunk of a column of flat ground.
const LOWEST: i32 = BOTTOM / CHUNK;
const HIGHEST: i32 = 2;

impl Land {
    /// Drops the columns of chunks far from a point, and loads up to `budget` of those within `radius`, nearest first.
    pub(crate) fn stream(&mut self, world: &mut World3, point: Vec3, radius: i32, budget: usize) -> Result<()> {
        if self.cube.is_some() {
            return Ok(());
        }
        let here = Chunk::containing(point.floor().as_ivec3()).with_y(LOWEST);
        let distance = |chunk: IVec3| (chunk - here).xz().as_vec2().length();
        // One ring more than is shown, for its shading. Dropped later than loaded, so that a border does not flicker.
        let reach = radius as f32 + 1.5;
        self.drop_chunks(world, |chunk| distance(chunk) > reach + 1.5)?;
        let span = IVec3::new(radius + 1, 0, radius + 1);
        let is_missing = |column: &IVec3| distance(*column) <= reach && !self.chunks.contains_key(column);
        let mut missing: Vec<_> = within(here - span, here + span).filter(is_missing).collect();
        missing.sort_by_key(|column| column.distance_squared(here));
        missing.into_iter().take(budget).try_for_each(|column| self.load(world, column, column.with_y(HIGHEST)))
    }

    /// Replaces the flat ground with a planet.
    pub(crate) fn complete(&mut self, world: &mut World3, cube: Cube) -> Result<()> {
        self.drop_chunks(world, |_| true)?;
        self.cube = Some(cube);
        let (min, max) = cube.chunks();
        self.load(world, min, max)
    }

    /// Drops the planet, so that the flat ground streams in again.
    pub(crate) fn flatten(&mut self, world: &mut World3) -> Result<()> {
        self.cube = None;
        self.drop_chunks(world, |_| true)
    }

    fn drop_chunks(&mut self, world: &mut World3, is_dropped: impl Fn(IVec3) -> bool) -> Result<()> {
        for (chunk, _) in self.chunks.extract_if(|chunk, _| is_dropped(*chunk)) {
            self.voxels.unload_chunk(world, Chunk::layout(), chunk)?;
            self.changed.insert(chunk);
        }
        Ok(())
    }

    /// Makes a box of chunks: one column of the flat ground, or the whole planet.
    fn load(&mut self, world: &mut World3, min: IVec3, max: IVec3) -> Result<()> {
        let mut made: FxHashMap<_, _> = within(min, max).map(|chunk| (chunk, Chunk::default())).collect();
        let mut put = |cell: IVec3, voxel: Voxel| {
            if let Some(chunk) = made.get_mut(&Chunk::containing(cell)) {
                chunk.voxels[Chunk::index(cell)] = voxel;
            }
        };
        match self.cube {
            Some(cube) => self.paint_cube(cube, &mut put),
            None => self.landscape.paint(min.xz(), &mut put),
        }
        let edits: Vec<(IVec3, Voxel)> = within(min, max)
            .filter_map(|chunk| self.edits.get(&chunk.to_array()))
            .flatten()
            .map(|(&cell, &voxel)| (cell.into(), voxel))
            .collect();
        edits.iter().for_each(|&(cell, voxel)| put(cell, voxel));

        for chunk in within(min, max) {
            self.voxels.load_chunk(world, Chunk::layout(), chunk, &made[&chunk].voxels)?;
        }
        self.chunks.extend(made);
        let (first, last) = (min * CHUNK, max * CHUNK + CHUNK - 1);
        self.light_new(first, last);
        self.mark_changed(first, last);
        // Water that was on its way when it was saved or left behind goes on.
        edits.into_iter().for_each(|(cell, _)| self.stir(cell));
        Ok(())
    }
}
