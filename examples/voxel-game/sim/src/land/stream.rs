//! Loading the chunks round the players, and dropping those left behind.

use jostle::World3;
use jostle::glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use jostle_voxel::Voxel;
use rustc_hash::FxHashMap;

use super::landscape::BOTTOM;
use super::{CHUNK, Chunk, Cube, Land, within};
use crate::Result;

/// The lowest and highest chunk of a column of flat ground.
const LOWEST: i32 = BOTTOM / CHUNK;
const HIGHEST: i32 = 2;

/// Where the chunks are wanted, and those still to come.
#[derive(Clone, Debug, Default)]
pub(super) struct Streaming {
    /// Each player's column, and how many chunks are shown on each side of it.
    views: Vec<(IVec3, i32)>,
    /// Each with its squared distance from a player, nearest last.
    missing: Vec<(i32, IVec3)>,
}

/// How far inside a view a column is wanted, in chunks; negative outside it. A column is shown if any of it may be in
/// view from anywhere in the player's own, and one ring more is loaded for its shading.
fn depth_in_view(column: IVec3, (here, radius): (IVec3, i32)) -> f32 {
    radius as f32 - 0.5 - ((column - here).xz().abs() - 2).max(IVec2::ZERO).as_vec2().length()
}

impl Land {
    /// Drops the columns of chunks far from every view, each a point and a radius. Then loads those next to a point,
    /// and up to `budget` of the others in view, nearest first.
    pub(crate) fn stream(
        &mut self,
        world: &mut World3,
        views: impl Iterator<Item = (Vec3, i32)>,
        mut budget: usize,
    ) -> Result<()> {
        if self.cube.is_some() {
            return Ok(());
        }
        let column_of = |point: Vec3| Chunk::containing(point.floor().as_ivec3()).with_y(LOWEST);
        let views: Vec<_> = views.map(|(point, radius)| (column_of(point), radius)).collect();
        if views != self.streaming.views {
            // Dropped later than loaded, so that a border does not flicker.
            self.drop_chunks(world, |chunk| views.iter().all(|&view| depth_in_view(chunk, view) < -1.5))?;
            self.streaming = Streaming { missing: self.missing_from(&views), views };
        }
        while let Some((_, column)) = self.streaming.missing.pop_if(|(distance, _)| budget > 0 || *distance <= 2) {
            if !self.chunks.contains_key(&column) {
                budget = budget.saturating_sub(1);
                self.load(world, column, column.with_y(HIGHEST))?;
            }
        }
        Ok(())
    }

    fn missing_from(&self, views: &[(IVec3, i32)]) -> Vec<(i32, IVec3)> {
        let mut missing = Vec::new();
        for &view @ (here, radius) in views {
            let span = IVec3::new(radius + 1, 0, radius + 1);
            let is_missing = |column: &IVec3| depth_in_view(*column, view) >= 0.0 && !self.chunks.contains_key(column);
            let columns = within(here - span, here + span).filter(is_missing);
            missing.extend(columns.map(|column| (column.distance_squared(here), column)));
        }
        missing.sort_by_key(|&(distance, _)| -distance);
        missing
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
        (self.cube, self.streaming) = (None, Streaming::default());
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
