use jostle::glam::{IVec3, Vec3};

use crate::stage::{Stage, assert_near};

/// What is picked from inside the walker's own body, looking toward -z at a height.
fn picked(stage: &Stage, height: f32) -> Option<IVec3> {
    stage.voxels.aim(&stage.world, [0.5, height, 0.5], Vec3::NEG_Z, 6.0).unwrap().map(|aim| aim.cell)
}

#[test]
fn the_aim_names_the_cell_the_face_and_the_cell_in_front_within_its_reach() {
    let mut stage = Stage::new();
    stage.put([0, 1, -7], "stone");
    assert_eq!(picked(&stage, 1.5), None);
    stage.put([0, 1, -6], "red_wool");
    let aim = stage.voxels.aim(&stage.world, [0.5, 1.5, 0.5], [0.0, 0.0, -9.0], 6.0).unwrap().unwrap();
    assert_eq!((aim.voxel, aim.face, aim.front()), (stage.voxel("red_wool"), IVec3::Z, [0, 1, -5].into()));
    assert_near(aim.distance, 5.5);
}

#[test]
fn the_aim_picks_what_no_body_meets_and_passes_through_water() {
    let mut stage = Stage::new();
    stage.put([0, 0, -1], "water");
    stage.put([0, 0, -5], "stone");
    assert_eq!(picked(&stage, 0.3), Some([0, 0, -5].into()));
    let plants = ["flower", "torch", "crop", "stem"].map(|name| stage.voxel(name));
    for voxel in plants.into_iter().chain([stage.voxel("gate").opened()]) {
        stage.set([0, 0, -3], voxel);
        assert_eq!(picked(&stage, 0.3), Some([0, 0, -3].into()), "{voxel:?}");
    }
    stage.put([0, 0, -2], "stone");
    assert_eq!(picked(&stage, 0.3), Some([0, 0, -2].into()));
}

#[test]
fn a_fence_is_aimed_at_by_its_visible_height() {
    let mut stage = Stage::new();
    stage.put([0, 0, -2], "fence");
    stage.put([0, 1, -4], "stone");
    assert_eq!([picked(&stage, 0.9), picked(&stage, 1.2)], [Some([0, 0, -2].into()), Some([0, 1, -4].into())]);
}

#[test]
fn a_bad_ray_is_refused() {
    let Stage { world, voxels, .. } = Stage::new();
    assert!(voxels.aim(&world, Vec3::ONE, Vec3::ZERO, 6.0).is_err());
    assert!(voxels.aim(&world, Vec3::NAN, Vec3::X, 6.0).is_err());
    assert!(voxels.aim(&world, Vec3::ONE, Vec3::X, f32::NAN).is_err());
}
