//! Characters that brush against something on their way: a wall, a deck or a seam.

use jostle::glam::{Quat, Vec3};

use crate::rough_ground::{FALL, feet, hold, slab};
use crate::support::*;

fn block(world: &mut World3, min: Vec3, max: Vec3) -> BodyId {
    world.insert(Body::fixed().at((min + max) / 2.0).with(Collider::solid(Shape::cuboid(max - min)))).unwrap()
}

/// Six steps up from x = 0, and a landing.
fn stairs(world: &mut World3, rise: f32, tread: f32) {
    for step in (0..6).map(|step| step as f32) {
        block(world, Vec3::new(step * tread, 0.0, -9.0), Vec3::new(9.0, (step + 1.0) * rise, 9.0));
    }
}

fn ramp(world: &mut World3, rise: f32, tread: f32) {
    let section = [[0.0, 0.0], [6.0 * tread, 6.0 * rise], [9.0, 6.0 * rise], [9.0, 0.0]];
    let corners = section.into_iter().flat_map(|[x, y]| [[x, y, -9.0], [x, y, 9.0]]);
    world.insert(Body::fixed().with(Collider::solid(Shape::convex(corners)))).unwrap();
}

fn walker(world: &mut World3, foot: Shape<Dim3>, at: Vec3) -> BodyId {
    let body = Body::dynamic().at(at + Vec3::Y * 0.9).character(Character::default().step_height(0.35).snap(0.35));
    world.insert(body.with(Collider::solid(foot))).unwrap()
}

/// A wall along x, whose foot is at z = 0. With a positive angle it leans over those at lower z.
fn leaning_wall(world: &mut World3, degrees: f32) {
    slab(world, Quat::from_rotation_x(-degrees.to_radians()) * -Vec3::Z);
}

#[test]
fn it_goes_up_and_down_stairs_and_ramps_along_a_wall_that_leans_either_way() {
    for mut rng in seeds(120) {
        let mut world = World3::default();
        let (rise, tread, lean) = (rng.float(0.1, 0.3), rng.float(0.35, 0.5), rng.pick(&[0.0, 2.0, 12.0, 25.0]));
        let lean: f32 = lean * rng.pick(&[-1.0, 1.0]);
        slab(&mut world, Vec3::Y);
        rng.pick(&[stairs as fn(&mut _, _, _), ramp])(&mut world, rise, tread);
        leaning_wall(&mut world, lean);
        let walker = walker(&mut world, rng.pick(&feet()), Vec3::new(-1.0, 0.0, -1.5));
        hold(&mut world, walker, Vec3::Z * 0.1, 20);
        // On the way down, the foot of a bank juts into its path, and it leans into the bank by more than that.
        let jut = rise / tread * (-lean).max(0.0).to_radians().tan();
        let (along, into) = (rng.float(0.02, 0.12), jut + rng.float(0.05, 0.4));
        let moves = (1.5 * (6.0 * tread + 2.0) / along) as usize;
        for (way, height) in [(1.0, 6.0 * rise), (-1.0, 0.0)] {
            let path = hold(&mut world, walker, Vec3::new(way, 0.0, into) * along, moves);
            assert!(path.iter().all(|&(_, is_grounded)| is_grounded), "by a wall that leans {lean} degrees");
            assert_close(path[moves - 1].0.y - 0.9, height);
        }
    }
}

#[test]
fn a_wall_that_leans_over_a_jump_is_no_ceiling() {
    for (foot, degrees) in feet().into_iter().flat_map(|foot| [1.0, 25.0, 35.0].map(|degrees| (foot.clone(), degrees)))
    {
        let mut world = World3::default();
        slab(&mut world, Vec3::Y);
        leaning_wall(&mut world, degrees);
        let walker = walker(&mut world, foot, Vec3::Z * -2.0);
        hold(&mut world, walker, Vec3::Z * 0.1, 20);
        let state = world.move_character(walker, Vec3::Y * 0.1).unwrap().state;
        assert_eq!((state.wall.is_some(), state.ceiling.is_some()), (degrees < 30.0, degrees > 30.0), "at {degrees}");
    }
}

#[test]
fn one_that_keeps_its_slid_velocity_lands_on_a_ramp_beside_a_leaning_wall() {
    for foot in feet() {
        let mut world = World3::default();
        slab(&mut world, Vec3::new(-0.4, 1.0, 0.0).normalize());
        leaning_wall(&mut world, 2.0);
        let walker = walker(&mut world, foot, Vec3::new(0.0, 0.7, -0.5));
        for step in 0..60 {
            let fall = world.slid_velocity(walker).unwrap().y - FALL;
            world.set_velocity(walker, [0.05, fall, 0.03]).unwrap();
            world.step(1.0).unwrap();
            assert!(step < 20 || world.character_state(walker).unwrap().grounded(), "at step {step}");
        }
    }
}

#[test]
fn a_one_way_deck_that_it_is_passing_through_hides_no_step() {
    for (foot, over) in feet().into_iter().flat_map(|foot| [0.005, 0.05, 0.09].map(|over| (foot.clone(), over))) {
        let mut world = World3::default();
        slab(&mut world, Vec3::Y);
        stairs(&mut world, 0.2, 0.36);
        let deck = Collider::solid(Shape::cuboid([30.0, 0.1, 6.0])).one_way(Vec3::Y);
        world.insert(Body::fixed().at([0.0, 0.75 + over, 0.0]).with(deck)).unwrap();
        let walker = walker(&mut world, foot, Vec3::X * -0.5);
        assert_close(hold(&mut world, walker, Vec3::X * 0.012, 260)[259].0.y, 2.1);
    }
}

#[test]
fn it_pushes_a_crate_whose_side_is_a_hair_past_a_seam_of_the_floor() {
    for (foot, hair) in feet().into_iter().skip(1).flat_map(|foot| (0..8).map(move |hair| (foot.clone(), hair))) {
        let (mut world, turn) = (World3::default(), Quat::from_rotation_y(0.4));
        let cube = |body: Body<Dim3>, at: Vec3| {
            body.at(turn * at).rotated(turn).with(Collider::solid(Shape::cuboid([2.0; 3])))
        };
        for x in [-1.0, 1.0] {
            world.insert(cube(Body::fixed(), Vec3::new(x, -1.0, 0.0))).unwrap();
        }
        let load = world.insert(cube(Body::dynamic(), Vec3::new(1.0 + hair as f32 * 7e-5, 1.0, 0.0))).unwrap();
        let body = Body::dynamic().at(turn * Vec3::new(-0.5, 0.9, 0.0)).velocity(turn * Vec3::new(0.05, -FALL, 0.0));
        world.insert(body.character(Character::default().bodies_as_ground()).with(Collider::solid(foot))).unwrap();
        (0..20).for_each(|_| _ = world.step(1.0).unwrap());
        let pushed = (turn.inverse() * world.position(load).unwrap()).x - 1.0;
        assert!(pushed > 0.4, "with {hair} hairs it moved {pushed}");
    }
}
