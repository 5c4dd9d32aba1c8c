use jostle::glam::IVec3;
use jostle::{Unloaded, World3};
use jostle_voxel::{AxisOrder, Block, ChunkLayout, Facing, Registry, Voxel, Voxels};

use crate::stage::{Stage, assert_near, forward};

#[test]
fn a_chunk_of_any_size_and_axis_order_lands_in_its_cells() {
    let size = IVec3::new(3, 5, 7);
    let blocks = (1..=105).map(|id| Block::new(format!("block_{id}")).id(id)).collect();
    let registry = Registry::from_blocks(blocks).unwrap();
    let ids: Vec<u8> = (1..=105).collect();
    // How far apart in the array are neighbours along x, y and z.
    for (order, strides) in [
        (AxisOrder::Xyz, [1, 3, 15]),
        (AxisOrder::Xzy, [1, 21, 3]),
        (AxisOrder::Yxz, [5, 1, 15]),
        (AxisOrder::Yzx, [35, 1, 5]),
        (AxisOrder::Zxy, [7, 21, 1]),
        (AxisOrder::Zyx, [35, 7, 1]),
    ] {
        let mut world = World3::default();
        let voxels = Voxels::new(&mut world, &registry).unwrap();
        let (layout, chunk) = (ChunkLayout::new(size, order), IVec3::new(-6, 3, 2));
        voxels.load_chunk(&mut world, layout, chunk, &ids).unwrap();
        for local in (0..105).map(|i| IVec3::new(i % 3, i / 3 % 5, i / 15)) {
            let id = voxels.get(&world, chunk * size + local).unwrap().id;
            assert_eq!(i32::from(id), 1 + local.dot(strides.into()), "{order:?} {local}");
        }
        assert_eq!(world.terrain(voxels.terrain()).unwrap().cells().count(), 105);
        voxels.unload_chunk(&mut world, layout, chunk).unwrap();
        assert_eq!(world.terrain(voxels.terrain()).unwrap().cells().count(), 0);
    }
}

#[test]
fn a_bad_chunk_is_refused_whole() {
    let Stage { mut world, voxels, .. } = Stage::new();
    let before = world.state_hash();
    for (size, chunk, ids, expected) in [
        ([2, 1, 1], [0, 0, 0], &[2u16, 999][..], "no registered block has id 999"),
        ([2, 1, 1], [0, 0, 0], &[2], "length"),
        ([0, 1, 1], [0, 0, 0], &[], "at least 1"),
        ([-2, -1, 1], [0, 0, 0], &[2, 2], "at least 1"),
        ([2, 1, 1], [i32::MAX, 0, 0], &[2, 2], "within 2^24"),
        ([2, 1, 1], [i32::MIN, 0, 0], &[2, 2], "within 2^24"),
        ([1 << 23; 3], [0, 0, 0], &[2], "at most 2^26"),
    ] {
        let error = voxels.load_chunk(&mut world, ChunkLayout::new(size, AxisOrder::Xyz), chunk, ids).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(voxels.fill(&mut world, [i32::MIN; 3], [i32::MAX; 3], Voxel::new(2)).is_err());
    assert_eq!(world.state_hash(), before);
}

#[test]
fn fences_join_within_a_chunk_and_across_its_border() {
    let mut stage = Stage::new();
    let (layout, fences) = (ChunkLayout::new([2, 1, 1], AxisOrder::Xyz), [stage.voxel("fence"); 2]);
    for x in [2, 3] {
        stage.voxels.load_chunk(&mut stage.world, layout, [x, 0, 9], &fences).unwrap();
    }
    let arms = |x| [Facing::West, Facing::East].map(|side| stage.get([x, 0, 9]).joins(side));
    assert_eq!([4, 5, 6, 7].map(arms), [[false, true], [true, true], [true, true], [true, false]]);
}

#[test]
fn unloaded_cells_can_stop_a_walker() {
    let mut stage = Stage::new();
    stage.fill([-4, 0, -4], [4, 4, 4], "air");
    stage.world.terrain_mut(stage.voxels.terrain()).unwrap().set_unloaded(Unloaded::Blocks);
    stage.run(forward(), 120);
    assert_near(stage.state.position.z, -3.7);
    assert_eq!(stage.apply(stage.place([0, 0, -5], "stone")), Err(jostle_voxel::Refusal::Outside));
}
