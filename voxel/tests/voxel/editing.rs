use jostle::glam::IVec3;
use jostle::{Body, Collider, Shape};
use jostle_voxel::{Edit, Refusal, Voxel};

use crate::stage::{Stage, assert_near, forward};

#[test]
fn placing_is_refused_inside_a_body_and_allowed_flush_against_it_at_any_distance_from_the_origin() {
    for x in [0, -33, 8192] {
        let mut stage = Stage::new();
        stage.teleport([x as f32 + 0.7, 1.0, 0.5]);
        assert_eq!(stage.apply(stage.place([x, 1, 0], "stone")), Err(Refusal::Overlap));
        assert_eq!(stage.apply(stage.place([x, 2, 0], "stone")), Err(Refusal::Overlap));
        assert_eq!(stage.apply(stage.place([x + 1, 1, 0], "stone")), Ok(()));
        assert_eq!(stage.apply(stage.place([x, 0, 0], "stone")), Ok(()));
    }
}

#[test]
fn the_overlap_check_goes_by_the_shape_of_the_block() {
    let mut stage = Stage::new();
    assert_eq!(stage.apply(stage.place([0, 0, 0], "flower")), Ok(()));
    assert_eq!(stage.apply(stage.place([0, 1, 0], "water")), Ok(()));
    stage.teleport([3.5, 1.2, 0.5]);
    assert_eq!(stage.apply(stage.place([3, 0, 0], "fence")), Err(Refusal::Overlap));
    stage.teleport([3.5, 0.5, 0.5]);
    assert_eq!(stage.apply(stage.place([3, 0, 0], "slab")), Ok(()));
}

#[test]
fn an_arm_that_a_neighbour_would_grow_counts_and_a_trigger_does_not() {
    let mut stage = Stage::new();
    stage.put([5, 0, 5], "fence");
    let mouse = stage.world.insert(Body::dynamic().at([5.85, 0.1, 5.5]).with(Collider::solid(Shape::ball(0.1))));
    stage.world.insert(Body::fixed().at([6.5, 0.5, 5.5]).with(Collider::trigger(Shape::ball(2.0)))).unwrap();
    assert_eq!(stage.apply(stage.place([6, 0, 5], "stone")), Err(Refusal::Overlap));
    stage.world.remove(mouse.unwrap()).unwrap();
    assert_eq!(stage.apply(stage.place([6, 0, 5], "stone")), Ok(()));
}

#[test]
fn edits_that_make_no_sense_are_refused() {
    let mut stage = Stage::new();
    let (floor, air) = (IVec3::new(3, -1, 3), IVec3::new(3, 0, 3));
    for (edit, refusal) in [
        (Edit::Place(floor, stage.voxel("ice")), Refusal::Occupied),
        (Edit::Place(air, Voxel::AIR), Refusal::Unplaceable),
        (Edit::Place(air, Voxel::new(999)), Refusal::Unplaceable),
        (Edit::Place(IVec3::MAX, stage.voxel("door")), Refusal::Outside),
        (Edit::Dig(IVec3::MIN), Refusal::Outside),
        (Edit::Dig(air), Refusal::Missing),
        (Edit::Open(floor), Refusal::Missing),
    ] {
        assert_eq!(stage.apply(edit), Err(refusal), "{edit:?}");
    }
    stage.put(air.into(), "water");
    assert_eq!(stage.apply(stage.place(air.into(), "ice")), Ok(()));
}

#[test]
fn a_door_is_placed_opened_and_dug_as_one() {
    let mut stage = Stage::new();
    let (lower, upper) = (IVec3::new(0, 0, -3), IVec3::new(0, 1, -3));
    stage.put(upper.into(), "stone");
    assert_eq!(stage.apply(stage.place(lower.into(), "door")), Err(Refusal::Occupied));
    stage.apply(Edit::Dig(upper)).unwrap();
    stage.apply(stage.place(lower.into(), "door")).unwrap();
    stage.run(forward(), 60);
    assert_near(stage.state.position.z, -1.7);

    stage.apply(Edit::Open(upper)).unwrap();
    assert!(stage.get(lower).is_open() && stage.get(upper).is_open());
    stage.run(forward(), 10);
    assert_eq!(stage.apply(Edit::Close(lower)), Err(Refusal::Overlap));
    stage.run(forward(), 30);
    stage.apply(Edit::Close(lower)).unwrap();
    stage.apply(Edit::Dig(upper)).unwrap();
    assert!(stage.get(lower).is_air() && stage.get(upper).is_air());
}
