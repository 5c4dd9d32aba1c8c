//! Characters on uneven ground, where several surfaces meet them at once.

use jostle::glam::{Quat, Vec3};

use crate::support::*;

pub const FALL: f32 = 0.005;

pub fn feet() -> [Shape<Dim3>; 3] {
    [Shape::capsule(0.3, 1.8), Shape::cuboid([0.6, 1.8, 0.6]), Shape::cylinder(0.3, 1.8)]
}

/// A large slab whose top passes through the origin.
pub fn slab(world: &mut World3, normal: Vec3) {
    let body = Body::fixed().at(-normal).rotated(Quat::from_rotation_arc(Vec3::Y, normal));
    world.insert(body.with(Collider::solid(Shape::cuboid([40.0, 2.0, 40.0])))).unwrap();
}

/// Gives where each of its moves ends, and whether it is grounded there.
pub fn hold(world: &mut World3, walker: BodyId, heading: Vec3, moves: usize) -> Vec<(Vec3, bool)> {
    let mut stride = || world.move_character(walker, heading - Vec3::Y * FALL).unwrap();
    (0..moves).map(|_| stride()).map(|moved| (moved.pose.position, moved.state.grounded())).collect()
}

#[test]
fn it_stays_grounded_down_a_gentle_slope_along_the_foot_of_a_steep_one() {
    for (foot, degrees) in
        feet().into_iter().flat_map(|foot| [48f32, 60.0, 80.0].map(|degrees| (foot.clone(), degrees)))
    {
        let mut world = World3::default();
        slab(&mut world, Vec3::new(0.0, 1.0, 0.02).normalize());
        slab(&mut world, Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y);
        let body = Body::dynamic().at([-1.0, 1.0, 0.0]).character(Character::default());
        let walker = world.insert(body.with(Collider::solid(foot))).unwrap();
        let path = hold(&mut world, walker, Vec3::new(0.03, 0.0, 0.04), 150);
        assert!(path[50..].iter().all(|&(_, is_grounded)| is_grounded), "by a face of {degrees} degrees");
        assert!(path[149].0.z > 5.5, "{:?}", path[149]);
    }
}

#[test]
fn it_never_sways_back_between_a_wall_and_a_leaning_post() {
    for mut rng in seeds(150) {
        let mut world = World3::default();
        slab(&mut world, Vec3::Y);
        slab(&mut world, Vec3::X);
        let lean = Quat::from_rotation_x(rng.float(0.1, 0.5));
        let post = Body::fixed().at([rng.float(0.5, 0.8), 0.0, 1.5]).rotated(lean);
        world.insert(post.with(Collider::solid(Shape::cylinder(rng.float(0.2, 0.4), 8.0)))).unwrap();
        let body = Body::dynamic().at([0.4, 0.9, 0.0]).character(Character::default().step_height(0.5));
        let walker = world.insert(body.with(Collider::solid(rng.pick(&feet())))).unwrap();
        let heading = Vec3::new(rng.float(-0.03, 0.01), 0.0, 0.06);
        for pair in hold(&mut world, walker, heading, 80).windows(2) {
            let ((from, _), (to, is_grounded)) = (pair[0], pair[1]);
            assert!((to - from).dot(heading.normalize()) > -CLOSE, "it went back from {from} to {to}");
            assert!(is_grounded && (to.y - 0.9).abs() < CLOSE, "at {to}");
        }
    }
}

/// Hills with every slope from level to far too steep, as a mesh of small triangles.
pub fn hills(rng: &mut Rng) -> (World3, BodyId) {
    const ROW: u32 = 49;
    let vertices: Vec<_> = (0..ROW * ROW)
        .map(|index| [index % ROW, index / ROW].map(|place| place as f32 * 0.5 - 12.0))
        .map(|[x, z]| {
            [x, 2.2 * (0.5 * x).sin() * (0.4 * z).cos() + 0.5 * (1.3 * x + z).sin() + rng.float(0.0, 0.08), z]
        })
        .collect();
    let quads = (0..ROW * (ROW - 1)).filter(|index| index % ROW != ROW - 1);
    let mesh = Shape::mesh(vertices, quads.flat_map(|i| [[i, i + ROW, i + 1], [i + 1, i + ROW, i + ROW + 1]]));
    let mut world = World3::default();
    let level = world.insert(Body::fixed().with(Collider::solid(mesh))).unwrap();
    (world, level)
}

/// A character on gentle ground near the middle.
pub fn put_down(world: &mut World3, rng: &mut Rng, character: Character<Dim3>) -> BodyId {
    let foot = rng.pick(&feet());
    let mut places = std::iter::repeat_with(|| Vec3::new(rng.float(-4.0, 4.0), 6.0, rng.float(-4.0, 4.0)));
    let landing = |from| world.cast(&foot, Pose::at(from), -Vec3::Y, Filter::default()).unwrap().map(|hit| (from, hit));
    let (from, hit) = places.by_ref().filter_map(landing).find(|(_, hit)| hit.normal.y > 0.9).unwrap();
    let body = Body::dynamic().at(from - Vec3::Y * hit.distance).character(character);
    world.insert(body.with(Collider::solid(foot))).unwrap()
}

pub fn level_heading(rng: &mut Rng) -> Vec3 {
    Quat::from_rotation_y(rng.float(0.0, 6.3)) * Vec3::X * rng.float(0.03, 0.06)
}

/// The guard finds an edge by trial, and where a slope only just turns steep it can still slip: see docs/characters.md.
#[test]
fn an_edge_guard_keeps_nearly_all_from_sliding_down_a_hill() {
    for mut rng in seeds(1) {
        let (level, _) = hills(&mut rng);
        let falls = |_: &usize| {
            let mut world = level.clone();
            let walker = put_down(&mut world, &mut rng, Character::default().step_height(0.3).snap(0.3).edge_guard());
            hold(&mut world, walker, level_heading(&mut rng), 100).iter().any(|&(_, is_grounded)| !is_grounded)
        };
        let fallen = (0..100).filter(falls).count();
        assert!(fallen <= 3, "{fallen} of 100 fell");
    }
}

#[test]
fn a_moving_level_carries_one_that_a_snap_holds_on_a_steep_face() {
    for (foot, carry) in
        feet().into_iter().flat_map(|foot| [0.05, -0.05].map(|z| (foot.clone(), Vec3::new(0.0, -0.03, z))))
    {
        let mut world = World3::default();
        slab(&mut world, Vec3::new(0.0, 1.0, 0.5).normalize());
        slab(&mut world, Quat::from_rotation_z(1.0) * Vec3::Y);
        let slabs: Vec<_> = world.bodies().collect();
        let body = Body::dynamic().at([-0.7, 1.15, 0.0]).character(Character::default().snap(0.3));
        let walker = world.insert(body.with(Collider::solid(foot))).unwrap();
        let (start, _) = hold(&mut world, walker, Vec3::X * 0.03, 60)[59];
        slabs.into_iter().for_each(|slab| world.set_velocity(slab, carry).unwrap());
        world.set_velocity(walker, [0.03, -FALL, 0.04]).unwrap();
        (0..5).for_each(|_| _ = world.step(1.0).unwrap());
        let moved = world.position(walker).unwrap() - start;
        assert!(world.character_state(walker).unwrap().grounded());
        assert_close(moved.z, 5.0 * (0.04 + carry.z));
    }
}

#[test]
fn a_crowd_that_presses_together_on_hills_stays_grounded() {
    for mut rng in seeds(6) {
        let (mut world, level) = hills(&mut rng);
        let crowd: Vec<_> = (0..12).map(|_| put_down(&mut world, &mut rng, Character::default().snap(0.3))).collect();
        let goal = world.position(crowd[0]).unwrap();
        let mut adrift = [0; 12];
        for step in 0..150 {
            for &walker in &crowd {
                let way = (goal - world.position(walker).unwrap()).with_y(0.0).clamp_length_max(0.05);
                world.set_velocity(walker, way - Vec3::Y * 0.1).unwrap();
            }
            world.step(1.0).unwrap();
            for (&walker, adrift) in crowd.iter().zip(&mut adrift) {
                let (state, at) = (world.character_state(walker).unwrap(), world.position(walker).unwrap());
                let shape = world.body(walker).unwrap().colliders[0].shape.clone();
                let only_level = |target: &Target<Dim3>| target.body() == Some(level);
                let filter = Filter::default().max_distance(0.01).predicate(&only_level);
                let below = world.cast(&shape, Pose::at(at), -Vec3::Y, filter).unwrap();
                let is_on_ground = below.is_some_and(|hit| hit.normal.y > 0.75);
                // One that was spawned in another, or has walked off its head, is in the air for a moment.
                *adrift = if is_on_ground && !state.grounded() { *adrift + 1 } else { 0 };
                assert!(*adrift < 8, "step {step}: {below:?}, but {state:?}");
            }
        }
    }
}

#[test]
fn a_steep_gutter_is_no_ladder() {
    let mut world = World3::default();
    let along = Vec3::new(0.0, 50f32.to_radians().sin(), 50f32.to_radians().cos());
    let section = |row: u32| {
        [[-0.33, 0.0], [0.0, -1.8], [0.33, 0.0]].map(|[x, y]| Vec3::new(x, y, 0.0) + along * (row as f32 * 0.25 - 10.0))
    };
    let quads = (0..80 * 3).filter(|index| index % 3 != 2);
    let gutter =
        Shape::mesh((0..=80).flat_map(section), quads.flat_map(|i| [[i, i + 3, i + 1], [i + 1, i + 3, i + 4]]));
    world.insert(Body::fixed().with(Collider::solid(gutter))).unwrap();
    let body = Body::dynamic().at([0.0, 1.0, 0.0]).character(Character::default().step_height(0.5));
    let walker = world.insert(body.with(Collider::solid(Shape::capsule(0.3, 1.8)))).unwrap();
    world.move_character(walker, [0.0, -1.0, 0.0]).unwrap();
    assert!(hold(&mut world, walker, Vec3::Z * 0.05, 40).iter().all(|&(_, is_grounded)| !is_grounded));
}

#[test]
fn an_edge_guard_stops_a_round_foot_at_a_gap_with_a_wall_beyond() {
    for gap in [0.7, 0.9] {
        let mut world = World2::default();
        for (at, size) in [([-5.0, -5.0], [10.0, 10.0]), ([gap + 5.0, 0.0], [10.0, 20.0])] {
            world.insert(Body::fixed().at(at).with(Collider::solid(Shape::cuboid(size)))).unwrap();
        }
        let body = Body::dynamic().at([-0.5, 0.9]).character(Character::default().step_height(0.5).edge_guard());
        let walker = world.insert(body.with(Collider::solid(Shape::capsule(0.3, 1.8)))).unwrap();
        (0..60).for_each(|_| _ = world.move_character(walker, [0.02, -FALL]).unwrap());
        let at = world.position(walker).unwrap();
        assert!(at.x > 0.0 && at.y > 0.88, "at {at}");
    }
}

#[test]
fn a_conveyor_does_not_carry_one_that_stands_on_a_low_crate() {
    let mut world = World2::default();
    let belt = Collider::solid(Shape::cuboid([20.0, 1.0])).surface_velocity([0.01, 0.0]);
    world.insert(Body::fixed().at([0.0, -0.5]).with(belt)).unwrap();
    let low = world.insert(Body::dynamic().at([0.0, 0.1]).with(Collider::solid(Shape::cuboid([4.0, 0.2])))).unwrap();
    let body = Body::dynamic().at([0.0, 1.1]).velocity([0.0, -FALL]).character(Character::default().snap(0.3));
    let walker = world.insert(body.with(Collider::solid(Shape::cuboid([0.6, 1.8])))).unwrap();
    (0..20).for_each(|_| _ = world.step(1.0).unwrap());
    assert_eq!(world.character_state(walker).unwrap().ground.unwrap().target.body(), Some(low));
    assert_eq!(world.position(walker).unwrap().x, 0.0);
}

#[test]
fn a_box_that_clips_the_corner_of_a_mesh_by_a_hair_keeps_its_stride() {
    let mut world = World3::default();
    slab(&mut world, Vec3::Y);
    let wall = Shape::mesh([[0.0, 0.0, 0.0], [5.0, 0.0, 0.0], [0.0, 5.0, 0.0]], [[0, 1, 2]]);
    world.insert(Body::fixed().with(Collider::solid(wall))).unwrap();
    let body = Body::dynamic().at([-0.298, 0.9, -0.3]).character(Character::default());
    let walker = world.insert(body.with(Collider::solid(Shape::cuboid([0.6, 1.8, 0.6])))).unwrap();
    let (end, _) = hold(&mut world, walker, Vec3::new(-0.06, 0.0, 0.04), 1)[0];
    assert!((end - Vec3::new(-0.358, 0.9, -0.26)).length() < 0.003, "at {end}");
}
