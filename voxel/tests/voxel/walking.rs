use jostle::glam::{IVec3, Vec2, Vec3};
use jostle::{Filter, Pose, Shape};
use jostle_voxel::{Facing, Look, OUTLINE_LAYER, Voxel, WalkerInput};

use crate::stage::{DT, Stage, assert_near, forward};

/// An input with some fields changed.
macro_rules! with {
    ($input:expr, $($field:ident: $value:expr),+) => {{
        let mut input = $input;
        $(input.$field = $value;)+
        input
    }};
}

fn jump() -> WalkerInput {
    with!(WalkerInput::default(), jump: true)
}

fn double_tap(stage: &mut Stage) {
    for input in [jump(), WalkerInput::default(), jump(), WalkerInput::default()] {
        stage.run(input, 3);
    }
}

fn speed_after(stage: &mut Stage, input: WalkerInput, steps: u32) -> f32 {
    stage.run(input, steps - 1);
    let before = stage.state.position;
    stage.run(input, 1);
    stage.state.position.distance(before) / DT
}

#[test]
fn each_gait_has_its_speed_whatever_the_pitch_and_on_the_diagonal() {
    for (sprint, sneak, speed) in [(false, false, 4.3), (true, false, 5.6), (false, true, 1.3), (true, true, 1.3)] {
        let input = with!(WalkerInput::new(Vec2::ONE, [1.0, -50.0, 0.0]), sprint: sprint, sneak: sneak);
        let mut stage = Stage::new();
        assert_near(speed_after(&mut stage, input, 60), speed);
        assert!(stage.state.velocity.x > 0.0 && stage.state.velocity.z > 0.0);
    }
}

#[test]
fn speed_eases_at_twelve_a_second_times_the_friction() {
    for (floor, rate) in [("stone", 12.0f32), ("ice", 1.2)] {
        let mut stage = Stage::new();
        stage.fill([-9, -1, -9], [9, -1, 9], floor);
        stage.run(WalkerInput::default(), 1);
        assert_near(speed_after(&mut stage, forward(), 6), 4.3 * (1.0 - (-rate * 0.1).exp()));
    }
}

#[test]
fn a_jump_clears_one_block_and_not_a_fence() {
    assert!((Stage::new().run(jump(), 30) - 1.1025).abs() < 0.005);
    for (name, passes) in [("stone", true), ("fence", false), ("gate", false)] {
        let mut stage = Stage::new();
        stage.fill([-3, 0, -3], [3, 0, -3], name);
        stage.run(with!(forward(), jump: true, sprint: true), 180);
        assert_eq!(stage.state.position.z < -3.0, passes, "{name}");
    }
}

#[test]
fn slabs_beds_and_stairs_are_climbed_without_a_jump_and_a_block_is_not() {
    for (name, height) in [("slab", 0.5), ("bed", 0.5625), ("stairs", 1.0), ("stone", 0.0)] {
        let mut stage = Stage::new();
        stage.put([0, 0, -2], name);
        assert_near(stage.run(forward(), 60), height);
    }
}

#[test]
fn a_ceiling_stops_a_jump_flush() {
    let mut stage = Stage::new();
    stage.put([0, 2, 0], "stone");
    assert_near(stage.run(jump(), 2), 0.2);
    assert!(stage.state.velocity.y <= 0.0);
}

#[test]
fn a_fall_is_no_faster_than_78() {
    let mut stage = Stage::new();
    stage.teleport([0.5, 300.0, 0.5]);
    assert!((speed_after(&mut stage, WalkerInput::default(), 200) - 78.0).abs() < 0.01);
    stage.run(WalkerInput::default(), 120);
    assert_eq!((stage.state.position.y, stage.state.velocity.y), (0.0, 0.0));
}

#[test]
fn sneaking_lowers_the_eyes_and_holds_every_edge() {
    for turn in 0..16 {
        let mut stage = Stage::new();
        stage.put([0, 3, 0], "stone");
        stage.teleport([0.5, 4.0, 0.5]);
        stage.run(WalkerInput::default(), 1);
        let facing = Vec2::from_angle(turn as f32 * std::f32::consts::TAU / 16.0);
        let input = with!(forward(), facing: Vec3::new(facing.x, 0.0, facing.y));
        stage.run(with!(input, sneak: true), 120);
        assert!(stage.state.position.distance(Vec3::new(0.5, 4.0, 0.5)) > 0.5);
        assert_near(stage.walker.eyes(&stage.state).y, 5.35);
        stage.run(input, 60);
        assert_near(stage.walker.eyes(&stage.state).y, 1.62);
    }
}

#[test]
fn letting_go_of_every_key_at_an_edge_does_not_slide_off_it() {
    for (floor, steps) in ["stone", "ice"].into_iter().flat_map(|floor| (20..120).step_by(7).map(move |n| (floor, n))) {
        let mut stage = Stage::new();
        stage.put([0, 3, 0], floor);
        stage.teleport([0.5, 4.0, 0.5]);
        stage.run(WalkerInput::default(), 1);
        stage.run(with!(forward(), sneak: true), steps);
        stage.run(WalkerInput::default(), 90);
        assert_near(stage.state.position.y, 4.0);
    }
}

#[test]
fn taps_of_jump_swim_and_do_not_start_flight_under_water_or_at_its_surface() {
    let mut stage = Stage::new();
    stage.fill([-2, 0, -2], [2, 3, 2], "water");
    stage.run(WalkerInput::default(), 1);
    for _ in 0..80 {
        stage.run(jump(), 7);
        stage.run(WalkerInput::default(), 1);
        assert!(!stage.state.flying, "{}", stage.state.position);
    }
    assert!(stage.state.position.y > 3.0);
}

#[test]
fn a_double_tap_flies_level_with_no_gravity_and_still_collides() {
    let mut stage = Stage::new();
    stage.fill([-2, 0, -20], [2, 30, -20], "stone");
    double_tap(&mut stage);
    assert_near(speed_after(&mut stage, jump(), 60), 12.0);
    stage.run(WalkerInput::default(), 90);
    let height = stage.state.position.y;
    assert_near(speed_after(&mut stage, with!(forward(), facing: Vec3::new(0.0, -9.0, -1.0)), 60), 12.0);
    stage.run(forward(), 60);
    assert!(stage.state.position.abs_diff_eq(Vec3::new(0.5, height, -18.7), 1e-3));
    stage.run(with!(WalkerInput::default(), sneak: true), 20);
    assert!(stage.state.position.y < height - 2.0);
    double_tap(&mut stage);
    stage.run(WalkerInput::default(), 90);
    assert!(stage.state.grounded() && !stage.state.flying);
}

#[test]
fn slow_taps_and_a_walker_with_no_fly_speed_stay_on_foot() {
    let mut stage = Stage::new();
    for input in [jump(), WalkerInput::default(), jump(), WalkerInput::default()] {
        stage.run(input, 12);
    }
    assert!(!stage.state.flying);
    stage.walker.fly_speed = 0.0;
    double_tap(&mut stage);
    assert!(!stage.state.flying);
}

#[test]
fn a_swimmer_sinks_slowly_rises_on_jump_and_climbs_out() {
    let mut stage = Stage::new();
    stage.fill([-4, 0, -24], [4, 5, 4], "stone");
    stage.fill([-2, 0, -2], [2, 5, 2], "water");
    stage.teleport([0.5, 3.0, 0.5]);
    assert!((0.5..1.0).contains(&speed_after(&mut stage, WalkerInput::default(), 60)) && stage.state.swimming);
    stage.run(jump(), 180);
    assert!((5.0..5.7).contains(&stage.state.position.y), "{}", stage.state.position);
    stage.run(with!(forward(), jump: true), 120);
    stage.run(WalkerInput::default(), 60);
    assert!(stage.state.grounded() && stage.state.position.y == 6.0, "{}", stage.state.position);
}

#[test]
fn walking_and_jumping_are_the_same_on_every_face_of_a_cube() {
    for up in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let (mut stage, centre) = (Stage::new(), Vec3::new(0.0, 40.0, 0.0));
        stage.fill([-8, 32, -8], [7, 47, 7], "stone");
        stage.teleport(centre + up * 11.0);
        stage.walker.stand(&mut stage.world, stage.body, &mut stage.state, up * 3.0).unwrap();
        let facing = Vec3::new(up.y, up.z, up.x);
        stage.run(WalkerInput::default(), 60);
        assert_near(speed_after(&mut stage, with!(forward(), facing: facing), 60), 4.3);
        assert_near((stage.state.position - centre).dot(up), 8.0);
        stage.run(jump(), 16);
        assert!(((stage.state.position - centre).dot(up) - 9.1).abs() < 0.01, "{up}");
    }
}

#[test]
fn replaying_ten_inputs_after_a_correction_ends_where_the_host_does() {
    let mut host = Stage::new();
    host.put([0, 0, -1], "slab");
    host.fill([1, 0, -4], [1, 2, 0], "stone");
    let mut client = host.clone();
    client.teleport([-7.0, 0.0, 3.0]);
    host.run(forward(), 5);
    let (correction, before) = (host.state, client.world.state_hash());

    let inputs = (0..10).map(|i| with!(forward(), movement: Vec2::ONE, jump: i == 6, sprint: i > 2));
    let mut replayed = correction;
    for input in inputs {
        host.run(input, 1);
        replayed = client.walker.dry_run(&client.world, client.body, replayed, input, DT).unwrap();
    }
    assert_eq!((replayed, client.world.state_hash()), (host.state, before));
    assert!(replayed.position.y > 0.4);
    client.walker.set_state(&mut client.world, client.body, &replayed).unwrap();
    client.state = replayed;
    host.run(forward(), 30);
    client.run(forward(), 30);
    assert_eq!(client.state, host.state);
}

#[test]
fn a_random_walker_among_shaped_blocks_is_never_inside_one() {
    let (mut stage, mut rng) = (Stage::new(), fastrand::Rng::with_seed(7));
    let blocks = ["stone", "slab", "stairs", "fence", "pane", "door", "gate", "bed", "cactus", "water", "ice"];
    let blocks = blocks.map(|name| stage.voxel(name));
    stage.fill([-9, -1, -9], [9, 7, 9], "stone");
    let scatter = |cell: IVec3| match cell.x * cell.z != 0 && rng.i32(0..3 + cell.y * 4) == 0 {
        true => rng.choice(blocks).unwrap().with_state(rng.u16(..16)).turned(rng.choice(Facing::ALL).unwrap()),
        false => Voxel::AIR,
    };
    stage.voxels.load(&mut stage.world, [-8, 0, -8], [8, 6, 8], scatter).unwrap();
    let (core, mut travelled) = (Shape::cuboid([0.596, 1.796, 0.596]), 0.0);
    for _ in 0..1000 {
        let facing = Vec3::new(rng.f32() - 0.5, 0.0, rng.f32() - 0.5);
        let input = with!(forward(), facing: facing, jump: rng.bool(), sprint: rng.bool(), sneak: rng.u8(..4) == 0);
        for _ in 0..rng.u8(1..30) {
            let before = stage.state.position;
            stage.run(input, 1);
            travelled += stage.state.position.distance(before);
            let (at, own) = (Pose::at(stage.state.position + Vec3::Y * 0.9), [stage.body]);
            let inside = stage.world.overlap(&core, at, Filter::default().mask(!OUTLINE_LAYER).exclude(&own)).unwrap();
            assert_eq!(inside, [], "from {before} to {}", stage.state.position);
        }
    }
    assert!(travelled > 500.0, "{travelled}");
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let spoilers: [fn(&mut Stage, &mut WalkerInput, &mut f32); 9] = [
        |_, _, dt| *dt = f32::NAN,
        |_, _, dt| *dt = -1.0,
        |_, _, dt| *dt = 1e30,
        |_, input, _| input.movement.x = f32::INFINITY,
        |_, input, _| input.facing.x = f32::NAN,
        |stage, _, _| stage.state.up = Vec3::ZERO,
        |stage, _, _| stage.state.pull = Some(Vec3::ZERO),
        |stage, _, _| stage.state.velocity.y = 1e30,
        |stage, _, _| stage.walker.gravity = -1.0,
    ];
    for spoil in spoilers {
        let (mut stage, mut input, mut dt) = (Stage::new(), with!(forward(), sneak: true), DT);
        spoil(&mut stage, &mut input, &mut dt);
        let before = (stage.world.state_hash(), stage.state);
        assert!(stage.walker.step(&mut stage.world, stage.body, &mut stage.state, input, dt).is_err());
        assert_eq!((stage.world.state_hash(), stage.state), before);
    }
}

#[test]
fn the_look_turns_by_pixels_and_stops_short_of_straight_up() {
    let mut look = Look::default();
    look.turn([600.0, 0.0]);
    assert!(look.direction().abs_diff_eq(Vec3::X, 1e-5));
    look.turn([0.0, -5000.0]);
    look.turn([f32::NAN, 1.0]);
    assert_eq!((look.yaw.round(), look.pitch), (90.0, 89.0));
}
