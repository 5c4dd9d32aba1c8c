//! Times an edit from end to end: setting the block, relighting, and meshing every chunk that changed.

use std::hint::black_box;
use std::time::Instant;

use jostle::glam::IVec3;
use jostle_voxel::Voxel;
use voxel_game::{BlockModels, Mesh};
use voxel_sim::{GROUND, Game, Options};

const ROUNDS: usize = 200;

fn main() -> voxel_sim::Result<()> {
    let mut game = Game::new(Options::default())?;
    let (models, mut mesh) = (BlockModels::new(game.registry()), Mesh::default());
    let torch = game.registry().voxel("torch")?;
    let edits = [
        ("dig inside a chunk", IVec3::new(8, GROUND - 1, 8), Voxel::AIR),
        ("dig where four chunks meet", IVec3::new(0, GROUND - 1, 0), Voxel::AIR),
        ("torch inside a chunk", IVec3::new(8, GROUND, 8), torch),
        ("torch where four chunks meet", IVec3::new(0, GROUND, 0), torch),
    ];
    for (name, cell, voxel) in edits {
        game.take_changed_chunks();
        let (there_and_back, mut chunks) = ([voxel, game.land().voxel(cell)], 0);
        let mut times = Vec::new();
        for voxel in there_and_back.into_iter().cycle().take(ROUNDS) {
            let began = Instant::now();
            game.set_block(cell, voxel)?;
            for chunk in game.take_changed_chunks() {
                mesh.rebuild(game.land(), chunk, &models);
                black_box(&mesh);
                chunks += 1;
            }
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        println!(
            "{name:<30} {:>2} chunks, median {:.2} ms, best {:.2} ms",
            chunks / ROUNDS,
            times[ROUNDS / 2],
            times[0]
        );
    }
    Ok(())
}
