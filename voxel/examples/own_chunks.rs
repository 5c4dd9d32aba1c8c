//! A game that keeps its own chunks feeds them to the engine as they come and go.

use jostle::World3;
use jostle_voxel::{AxisOrder, Block, ChunkLayout, Registry, Result, Voxels};

const STONE: u8 = 7;

/// The game's own storage: a column of 16 x 64 x 16 ids, indexed `[y][z][x]`.
struct Column([[[u8; 16]; 16]; 64]);

impl Column {
    fn with_ground_at(height: usize) -> Self {
        Self(std::array::from_fn(|y| [[if y < height { STONE } else { 0 }; 16]; 16]))
    }
}

/// Returns the height of the ground that a ray finds in the column, before and after it is unloaded.
fn play() -> Result<[Option<f32>; 2]> {
    let mut world = World3::default();
    let registry = Registry::from_blocks(vec![Block::new("stone").id(STONE.into())])?;
    let voxels = Voxels::new(&mut world, &registry)?;
    let layout = ChunkLayout::new([16, 64, 16], AxisOrder::Xzy);
    let ground = |world: &World3| voxels.aim(world, [40.5, 99.0, -8.5], [0.0, -1.0, 0.0], 99.0);

    let column = Column::with_ground_at(20);
    voxels.load_chunk(&mut world, layout, [2, 0, -1], column.0.as_flattened().as_flattened())?;
    let loaded = ground(&world)?;

    voxels.unload_chunk(&mut world, layout, [2, 0, -1])?;
    Ok([loaded, ground(&world)?].map(|aim| aim.map(|aim| aim.point.y)))
}

fn main() -> Result<()> {
    let [loaded, unloaded] = play()?;
    println!("the ground is at {loaded:?} while the chunk is loaded, and at {unloaded:?} afterwards");
    Ok(())
}

#[test]
fn the_ground_is_there_only_while_its_chunk_is_loaded() {
    assert_eq!(play().unwrap(), [Some(20.0), None]);
    main().unwrap();
}
