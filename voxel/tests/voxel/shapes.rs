use jostle::glam::Vec3;
use jostle::{Body, Collider, Event, Filter, Response, Shape};
use jostle_voxel::{Facing, OUTLINE_LAYER, Voxel};

use crate::stage::{DT, Stage, assert_near};

const CELL: [i32; 3] = [5, 0, 5];

/// The height of what is solid in `CELL`, on a grid of 16 by 16, as rays from above find it.
fn heights(stage: &Stage, at: [[u8; 2]; 4]) -> [f32; 4] {
    at.map(|[x, z]| {
        let above = Vec3::new(5.0 + (f32::from(x) + 0.5) / 16.0, 3.0, 5.0 + (f32::from(z) + 0.5) / 16.0);
        let hit = stage.world.ray(above, Vec3::NEG_Y, Filter::default().mask(!OUTLINE_LAYER)).unwrap().unwrap();
        (hit.point.y * 16.0).round()
    })
}

#[test]
fn each_type_has_its_collision_shape() {
    let mut stage = Stage::new();
    // The middle, then along the north edge, the south edge and the west edge.
    let probes = [[8, 8], [8, 0], [8, 15], [0, 8]];
    for (name, expected) in [
        ("stone", [16.0; 4]),
        ("oak_leaves", [16.0; 4]),
        ("flower", [0.0; 4]),
        ("torch", [0.0; 4]),
        ("crop", [0.0; 4]),
        ("stem", [0.0; 4]),
        ("water", [0.0; 4]),
        ("door", [0.0, 0.0, 16.0, 0.0]),
        ("slab", [8.0; 4]),
        ("stairs", [8.0, 16.0, 8.0, 8.0]),
        ("fence", [24.0, 0.0, 0.0, 0.0]),
        ("cactus", [16.0, 0.0, 0.0, 0.0]),
        ("bed", [9.0; 4]),
        ("pane", [16.0, 0.0, 0.0, 0.0]),
        ("gate", [24.0, 0.0, 0.0, 24.0]),
    ] {
        stage.put(CELL, name);
        assert_eq!(heights(&stage, probes), expected, "{name}");
    }
    for (voxel, probes, expected) in [
        (stage.voxel("door"), [[8, 12], [8, 13], [0, 15], [15, 15]], [0.0, 16.0, 16.0, 16.0]),
        (stage.voxel("door").opened(), [[2, 8], [3, 8], [0, 0], [8, 15]], [16.0, 0.0, 16.0, 0.0]),
        (stage.voxel("gate").opened(), probes, [0.0; 4]),
        (stage.voxel("slab").upper(), probes, [16.0; 4]),
        (stage.voxel("fence"), [[5, 8], [6, 8], [9, 8], [10, 8]], [0.0, 24.0, 24.0, 0.0]),
        (stage.voxel("pane"), [[6, 8], [7, 8], [8, 8], [9, 8]], [0.0, 16.0, 16.0, 0.0]),
        (stage.voxel("cactus"), [[0, 8], [1, 8], [14, 8], [15, 8]], [0.0, 16.0, 16.0, 0.0]),
        (stage.voxel("snow").with_state(2), probes, [4.0; 4]),
    ] {
        stage.set(CELL, voxel);
        assert_eq!(heights(&stage, probes), expected, "{voxel:?}");
    }
}

#[test]
fn stairs_rise_toward_their_facing() {
    let mut stage = Stage::new();
    for facing in Facing::ALL {
        stage.set(CELL, stage.voxel("stairs").turned(facing));
        let edges = heights(&stage, [[7, 0], [15, 7], [7, 15], [0, 7]]);
        assert_eq!((edges[facing as usize], edges[(facing as usize + 2) % 4]), (16.0, 8.0), "{facing:?}");
        assert_eq!(Facing::toward(facing.step().as_vec3()), facing);
    }
}

#[test]
fn fences_and_panes_join_their_own_kind_walls_and_gates_in_line() {
    let mut stage = Stage::new();
    let arms = |stage: &Stage| Facing::ALL.map(|side| stage.get(CELL).joins(side));
    stage.put(CELL, "fence");
    stage.put([5, 0, 4], "fence");
    stage.put([6, 0, 5], "gate");
    stage.put([5, 0, 6], "gate");
    stage.put([4, 0, 5], "oak_leaves");
    assert_eq!(arms(&stage), [true, true, false, false]);
    assert_eq!(heights(&stage, [[8, 0], [15, 8], [8, 15], [15, 0]]), [24.0, 24.0, 0.0, 0.0]);

    stage.put([4, 0, 5], "stone");
    stage.set([5, 0, 4], Voxel::AIR);
    assert_eq!(arms(&stage), [false, true, false, true]);
    stage.put(CELL, "pane");
    assert_eq!(arms(&stage), [false, false, false, true]);
}

#[test]
fn state_that_a_block_does_not_use_is_dropped_and_a_missing_shape_is_refused() {
    let mut stage = Stage::new();
    stage.set(CELL, stage.voxel("stone").turned(Facing::West).upper());
    assert_eq!(stage.get(CELL), stage.voxel("stone"));
    let too_deep = stage.voxel("snow").with_state(3);
    assert!(stage.voxels.set(&mut stage.world, CELL, too_deep).unwrap_err().to_string().contains("state 3"));
}

#[test]
fn a_fluid_is_a_trigger_that_names_its_voxel() {
    let mut stage = Stage::new();
    stage.put(CELL, "water");
    stage.world.insert(Body::dynamic().at([5.5, 0.5, 5.5]).with(Collider::solid(Shape::ball(0.2)))).unwrap();
    stage.world.step(DT).unwrap();
    let in_cell = |event| if let Event::Cell(contact) = event { Some(contact) } else { None };
    let contact = stage.world.events().filter_map(in_cell).find(|contact| contact.cell == CELL.into()).unwrap();
    assert_eq!((contact.response, Voxel::from_user_data(contact.user_data)), (Response::Trigger, stage.voxel("water")));
}

#[test]
fn feet_falling_at_full_speed_rest_on_a_fence_at_one_and_a_half() {
    for (x, z) in [(5, 5), (-16, 15), (-1, -1)] {
        for drop in 0..13 {
            let mut stage = Stage::new();
            stage.put([x, 0, z], "fence");
            let start = Vec3::new(x as f32 + 0.5, 6.0 + drop as f32 * 0.1, z as f32 + 0.5);
            let mut plain = stage.clone();

            stage.teleport(start);
            stage.state.velocity.y = -78.0;
            stage.run(Default::default(), 10);
            assert_near(stage.state.position.y, 1.5);
            assert!(stage.state.grounded());

            plain.world.set_character(plain.body, None).unwrap();
            plain.world.set_position(plain.body, start).unwrap();
            plain.world.set_velocity(plain.body, [0.0, -78.0, 0.0]).unwrap();
            for _ in 0..10 {
                plain.world.step(DT).unwrap();
            }
            assert_near(plain.world.position(plain.body).unwrap().y, 1.5);
        }
    }
}
