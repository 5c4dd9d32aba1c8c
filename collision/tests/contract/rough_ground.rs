//! A character that holds one direction on uneven 3D ground, where several surfaces meet it at once.

use jostle::glam::{Quat, Vec3};

use crate::support::*;

const FALL: f32 = 0.005;

fn feet() -> [Shape<Dim3>; 3] {
    [Shape::capsule(0.3, 1.8), Shape::cuboid([0.6, 1.8, 0.6]), Shape::cylinder(0.3, 1.8)]
}

/// A large slab whose top passes through the origin.
fn slab(world: &mut World3, normal: Vec3) {
    let body = Body::fixed().at(-normal).rotated(Quat::from_rotation_arc(Vec3::Y, normal));
    world.insert(body.with(Collider::solid(Shape::cuboid([40.0, 2.0, 40.0])))).unwrap();
}

/// Gives where each of its moves ends, and whether it is grounded there.
fn hold(world: &mut World3, walker: BodyId, heading: Vec3, moves: usize) -> Vec<(Vec3, bool)> {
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
