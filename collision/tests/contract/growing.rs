//! Bodies that the game makes larger or turns while they touch something, as when a character stands up from a crouch.

use jostle::glam::{Quat, Vec3};

use crate::rough_ground::{FALL, feet, hills, hold, level_heading, put_down, slab};
use crate::support::*;

/// Takes a step, which must leave a body clear of everything, and gives how far it went.
fn step_clear(world: &mut World3, body: BodyId) -> Vec3 {
    let from = world.position(body).unwrap();
    world.step(1.0).unwrap();
    let to = world.position(body).unwrap();
    assert!(world.fits(body, to).unwrap(), "it went from {from} into something at {to}");
    to - from
}

#[test]
fn one_that_grows_at_once_on_a_mesh_stays_on_top_of_it() {
    for mut rng in seeds(12) {
        let (mut world, level) = hills(&mut rng);
        let walker = put_down(&mut world, &mut rng, Character::default().snap(0.3));
        if rng.chance(0.3) {
            world.set_character(walker, None).unwrap();
        }
        world.set_velocity(walker, level_heading(&mut rng) - Vec3::Y * 0.1).unwrap();
        for step in 0..100 {
            world.set_scale(walker, Vec3::splat(if step % 10 < 5 { 1.0 } else { 0.7 })).unwrap();
            let moved = step_clear(&mut world, walker);
            assert!(moved.length() < 0.6, "step {step} took it by {moved}");
            let others = [walker];
            let below = world.ray(world.position(walker).unwrap(), -Vec3::Y, Filter::default().exclude(&others));
            assert_eq!(below.unwrap().and_then(|hit| hit.target.body()), Some(level), "at step {step}");
        }
    }
}

#[test]
fn one_that_grows_at_the_foot_of_a_ramp_is_not_put_on_its_top() {
    for (foot, gap) in feet().into_iter().flat_map(|foot| (0..16).map(move |gap| (foot.clone(), gap as f32 * 0.02))) {
        let mut world = World3::default();
        slab(&mut world, Vec3::Y);
        let corners = [[0.0, 0.0], [2.0, 1.0], [9.0, 1.0], [9.0, 0.0]].map(|[x, y]| [[x, y, -9.0], [x, y, 9.0]]);
        world.insert(Body::fixed().with(Collider::solid(Shape::convex(corners.into_iter().flatten())))).unwrap();
        let body = Body::dynamic().at([-0.1 - gap, 0.9, 0.0]).velocity([0.0, -FALL, 0.0]);
        let walker = world.insert(body.character(Character::default()).with(Collider::solid(foot))).unwrap();
        world.step(1.0).unwrap();
        for step in 1..20 {
            world.set_scale(walker, Vec3::splat(1.0 + 0.015 * step as f32)).unwrap();
            let moved = step_clear(&mut world, walker);
            assert!(moved.length() < 0.03, "step {step} took it by {moved}");
        }
    }
}

#[test]
fn a_box_that_turns_into_a_wall_is_not_thrown_down_the_ramp_of_the_same_mesh() {
    for mut rng in seeds(20) {
        let mut world = World3::default();
        let rise = rng.float(2.0, 6.0);
        let floor = [[-9.0, -rise, -9.0], [9.0, rise, -9.0], [9.0, rise, 1.0], [-9.0, -rise, 1.0]];
        let corners =
            floor.into_iter().chain([[9.0, 20.0, 0.0], [-9.0, 20.0, 0.0], [-9.0, -9.0, 0.0], [9.0, -9.0, 0.0]]);
        let mesh = Shape::mesh(corners, [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]);
        world.insert(Body::fixed().with(Collider::solid(mesh))).unwrap();
        let body = Body::dynamic().at([0.0, 1.2, -0.5]).character(Character::default().snap(0.3));
        let walker = world.insert(body.with(Collider::solid(feet()[1].clone()))).unwrap();
        hold(&mut world, walker, Vec3::ZERO, 60);
        world.set_velocity(walker, [0.01, -FALL, 0.01]).unwrap();
        let turn = rng.float(0.03, 0.1);
        for step in 0..100 {
            world.set_rotation(walker, Quat::from_rotation_y(turn * step as f32)).unwrap();
            let moved = step_clear(&mut world, walker);
            assert!(moved.length() < 0.06, "step {step} took it by {moved}");
        }
    }
}

#[test]
fn one_that_tilts_or_grows_stays_on_a_one_way_deck_of_many_pieces() {
    for mut rng in seeds(20) {
        let mut world = World2::default();
        for x in -9..9 {
            let piece = Collider::solid(Shape::cuboid([1.0, 0.2])).one_way([0.0, 1.0]);
            world.insert(Body::fixed().at([x as f32, -0.1]).with(piece)).unwrap();
        }
        let foot = rng.pick(&[Shape::capsule(0.3, 1.8), Shape::cuboid([0.8, 1.8])]);
        let body = Body::dynamic().at([0.0, 0.9]).velocity([rng.float(-0.05, 0.05), -0.05]);
        let walker = world.insert(body.character(Character::default().snap(0.5)).with(Collider::solid(foot))).unwrap();
        let (tilts, pace) = (rng.chance(0.5), rng.float(0.05, 0.15));
        for step in 0..120 {
            match tilts {
                true => world.set_rotation(walker, 0.4 * (pace * step as f32).sin()).unwrap(),
                false => world.set_scale(walker, [if step % 10 < 5 { 1.0 } else { 0.6 }; 2]).unwrap(),
            }
            world.step(1.0).unwrap();
            assert!(world.character_state(walker).unwrap().grounded(), "at step {step}");
        }
    }
}
