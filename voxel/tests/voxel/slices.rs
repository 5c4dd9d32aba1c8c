use jostle::glam::Vec2;
use jostle::{Filter, Target, World2};
use jostle_voxel::{Block, Facing, OUTLINE_LAYER, Plane, Slice, Voxel};

use crate::stage::{Stage, assert_near};

fn top(flat: &World2, x: f32) -> f32 {
    flat.ray([x, 9.0], Vec2::NEG_Y, Filter::default().mask(!OUTLINE_LAYER)).unwrap().unwrap().point.y
}

#[test]
fn a_slice_cuts_each_block_through_its_middle() {
    let mut stage = Stage::new();
    stage.set([2, 0, 7], stage.voxel("stairs").turned(Facing::East));
    stage.put([4, 0, 7], "fence");
    stage.put([6, 0, 7], "door");
    stage.put([8, 0, 8], "stone");
    let mut flat = World2::default();
    let slice = Slice::new(&stage.world, stage.voxels, Plane::Z(7), &mut flat).unwrap();
    slice.refresh(&stage.world, &mut flat, [10, 4], [0, -1]).unwrap();
    for (x, height) in [(2.25, 0.5), (2.75, 1.0), (4.2, 0.0), (4.5, 1.5), (6.5, 0.0), (8.5, 0.0)] {
        assert_near(top(&flat, x), height);
    }
}

#[test]
fn each_plane_has_its_own_axes_and_keeps_the_voxel() {
    let mut stage = Stage::new();
    stage.put([2, 3, 4], "red_wool");
    for (plane, point) in [(Plane::X(2), [4.5, 3.5]), (Plane::Y(3), [2.5, 4.5]), (Plane::Z(4), [2.5, 3.5])] {
        let mut flat = World2::default();
        let slice = Slice::new(&stage.world, stage.voxels, plane, &mut flat).unwrap();
        slice.refresh(&stage.world, &mut flat, [0, 0], [8, 8]).unwrap();
        let [Target::Cell { user_data, .. }] = flat.point(point, Filter::default()).unwrap()[..] else { panic!() };
        assert_eq!(Voxel::from_user_data(user_data), stage.voxel("red_wool"));
    }
}

#[test]
fn a_refresh_copies_only_its_region_and_learns_new_blocks() {
    let (mut stage, mut flat) = (Stage::new(), World2::default());
    let slice = Slice::new(&stage.world, stage.voxels, Plane::Z(7), &mut flat).unwrap();
    slice.refresh(&stage.world, &mut flat, [0, -1], [10, 4]).unwrap();
    stage.voxels.register(&mut stage.world, Block::new("gold")).unwrap();
    stage.fill([0, 0, 7], [10, 0, 7], "gold");

    let before = flat.state_hash();
    assert!(slice.refresh(&stage.world, &mut flat, [i32::MIN; 2], [i32::MAX; 2]).is_err());
    assert_eq!(flat.state_hash(), before);
    slice.refresh(&stage.world, &mut flat, [3, 0], [4, 0]).unwrap();
    assert_eq!([2.5, 3.5, 4.5, 5.5].map(|x| top(&flat, x).round()), [0.0, 1.0, 1.0, 0.0]);
}
