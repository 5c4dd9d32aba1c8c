use jostle::World3;
use jostle_voxel::{Block, Registry, RenderType, Voxels};

use crate::stage::{Stage, sample};

#[test]
fn a_snapshot_holds_the_blocks_and_their_registry() {
    let mut stage = Stage::new();
    let gold = stage.voxels.register(&mut stage.world, Block::new("gold").friction(0.5)).unwrap();
    stage.set([1, 2, 3], gold);
    let restored = World3::from_snapshot(&stage.world.snapshot()).unwrap();
    let voxels = Voxels::from_terrain(&restored, restored.terrains().next().unwrap()).unwrap();

    let mut expected = sample();
    expected.register(Block::new("gold").friction(0.5)).unwrap();
    assert_eq!(voxels.registry(&restored).unwrap(), expected);
    assert_eq!((voxels.get(&restored, [1, 2, 3]).unwrap(), voxels), (gold, stage.voxels));
}

/// What version 1 keeps with a terrain, and with the first kind of a block. Snapshots hold these bytes.
#[test]
fn version_1_bytes_are_still_what_is_stored() {
    let mut world = World3::default();
    let registry = Registry::from_blocks(vec![Block::of_type("a", RenderType::Fence).id(300)]).unwrap();
    let terrain = Voxels::new(&mut world, &registry).unwrap().terrain();
    let terrain = world.terrain(terrain).unwrap();
    assert_eq!(terrain.data(), b"voxels\x01\x01\0\0\0\x01\0\0\0\x01\x01\x2c\0\x01\0\x01\0\x10");
    let fence = terrain.kind(terrain.find_kind("a").unwrap()).unwrap();
    let stored = b"\x08\x04\0\0\x80\x3f\x01a\x01\xac\x02\0\x05fence\x0f\0\x40\0\x01\0\0\0\0\x80\x3f\x01A\0\0\0\x08\x01\xff\xff\xff\xff\x0f\0";
    assert_eq!((&fence.data[..], fence.user_data), (&stored[..], 300));
}

#[test]
fn foreign_newer_and_damaged_terrain_bytes_are_refused_or_harmless() {
    let Stage { mut world, voxels, .. } = Stage::new();
    let good = world.terrain(voxels.terrain()).unwrap().data().to_vec();
    for (data, expected) in [(&b""[..], "not made by"), (b"voxels\x02\0", "must be 1, got 2"), (b"voxels", "damaged")] {
        world.terrain_mut(voxels.terrain()).unwrap().set_data(data);
        let error = Voxels::from_terrain(&world, voxels.terrain()).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let mut refused = 0;
    for place in 0..good.len() {
        let mut damaged = good.clone();
        damaged[place] ^= 0xff;
        world.terrain_mut(voxels.terrain()).unwrap().set_data(damaged);
        refused += usize::from(voxels.registry(&world).is_err());
        refused += (0..20u8).filter(|&id| voxels.set(&mut world, [4, 4, 4], id.into()).is_err()).count();
    }
    assert!(refused > 0);
}

#[test]
fn a_refused_block_leaves_the_terrain_as_it_was() {
    let Stage { mut world, voxels, .. } = Stage::new();
    let before = world.state_hash();
    let too_many_states = Block::new("new").shapes(vec![vec![]; 64_990]);
    for block in [Block::new("stone"), Block::new("air"), Block::new("new").id(35), too_many_states] {
        assert!(voxels.register(&mut world, block).is_err());
    }
    assert_eq!(world.state_hash(), before);
}
