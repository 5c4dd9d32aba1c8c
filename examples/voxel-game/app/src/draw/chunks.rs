//! Keeps the renderer's chunks in step with the land.

use std::collections::HashSet;

use jostle::glam::IVec3;
use voxel_sim::{Chunk, Game};

use super::blocks::{BlockModels, Mesh};
use super::gpu::Renderer;

/// Enough for any edit to show in its own frame, while a new landscape is spread over several.
const LEAST_PER_FRAME: usize = 12;

#[derive(Default)]
pub struct Chunks {
    stale: HashSet<IVec3>,
    mesh: Mesh,
    has_begun: bool,
}

impl Chunks {
    /// Meshes changed chunks, nearest first. The first call meshes them all.
    pub fn refresh(&mut self, game: &mut Game, models: &BlockModels, renderer: &mut Renderer) {
        self.stale.extend(game.take_changed_chunks());
        let here = Chunk::containing(game.player().eyes().floor().as_ivec3());
        let mut queue: Vec<_> = self.stale.iter().copied().collect();
        queue.sort_unstable_by_key(|chunk| chunk.distance_squared(here));
        if std::mem::replace(&mut self.has_begun, true) {
            queue.truncate(LEAST_PER_FRAME + queue.len() / 8);
        }
        for chunk in queue {
            self.mesh.rebuild(game.land(), chunk, models);
            renderer.set_chunk(chunk, &self.mesh);
            self.stale.remove(&chunk);
        }
    }
}
