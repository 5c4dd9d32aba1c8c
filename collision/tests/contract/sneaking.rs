//! Characters with an edge guard, along edges that rise and fall.

use jostle::glam::{Quat, Vec2, Vec3};

use crate::rough_ground::{feet, hold};
use crate::support::*;

const STRIDES: usize = 130;

/// A side view, drawn out from z = -4 to an open side at z = 0.
fn drawn_out(outline: &[Vec2]) -> impl Iterator<Item = Vec3> {
    outline.iter().flat_map(|corner| [corner.extend(0.0), corner.extend(-4.0)])
}

fn strip(outline: &[Vec2]) -> Collider<Dim3> {
    let quads = (0..outline.len() as u32 - 1).map(|index| 2 * index);
    Collider::solid(Shape::mesh(drawn_out(outline), quads.flat_map(|i| [[i, i + 2, i + 1], [i + 1, i + 2, i + 3]])))
}

fn block(from: Vec2, to: Vec2) -> Collider<Dim3> {
    Collider::solid(Shape::convex(drawn_out(&[from, to, to - Vec2::Y, from - Vec2::Y])))
}

/// Steers a foot up or down along x, and out over the open side. It must stay on, and lose only the outward part.
fn assert_follows_the_side(rng: &mut Rng, ground: Vec<Collider<Dim3>>, foot: Shape<Dim3>) {
    let (mut world, turn) = (World3::default(), rng.pick(&[0.0, 1.0]) * rng.float(0.0, 6.0));
    let turn = Quat::from_rotation_y(turn);
    for collider in ground {
        world.insert(Body::fixed().rotated(turn).with(collider)).unwrap();
    }
    let character = Character::default().step_height(0.35).snap(0.35).edge_guard();
    let body = Body::dynamic().at(turn * Vec3::new(0.2, 1.6, -0.6)).character(character);
    let walker = world.insert(body.with(Collider::solid(foot))).unwrap();
    world.move_character(walker, -Vec3::Y).unwrap();
    let heading = Vec3::new(rng.pick(&[1.0, -1.0]) * rng.float(0.015, 0.04), 0.0, rng.float(0.01, 0.04));
    let path = hold(&mut world, walker, turn * heading, STRIDES);
    assert!(path.iter().all(|&(_, is_grounded)| is_grounded), "it fell");
    let end = turn.inverse() * path[STRIDES - 1].0;
    let share = (end.x - 0.2) / (STRIDES as f32 * heading.x);
    assert!(share > 0.8 && end.z > -0.1, "it made {share} of its way, to {end}");
}

#[test]
fn it_follows_the_open_side_of_a_ramp() {
    for mut rng in seeds(40) {
        let top = Vec2::new(9.0, rng.float(1.5, 7.0));
        let ramp = rng.pick(&[strip(&[-top, top]), block(-top, top)]);
        let foot = rng.pick(&feet());
        assert_follows_the_side(&mut rng, vec![ramp], foot);
    }
}

#[test]
fn it_follows_the_open_side_of_stairs() {
    for mut rng in seeds(40) {
        let step = Vec2::new(rng.float(0.35, 0.6), rng.float(0.12, 0.28));
        let treads: Vec<_> = (-20..20).map(|i| step * i as f32).map(|from| [from, from + step.with_y(0.0)]).collect();
        let blocks = treads.iter().map(|&[from, to]| block(from, to)).collect();
        let stairs = rng.pick(&[vec![strip(treads.as_flattened())], blocks]);
        // A box can still stick: see docs/characters.md.
        let [capsule, _, cylinder] = feet();
        let foot = rng.pick(&[capsule, cylinder]);
        assert_follows_the_side(&mut rng, stairs, foot);
    }
}
