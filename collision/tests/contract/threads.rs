//! The `parallel` feature changes no bit.
#![cfg(feature = "parallel")]

use jostle::{Body, Character, Collider, Kind, Shape, World2};

/// Large enough for every shared loop, with all that they treat specially: several colliders on a body, rotated
/// boxes, triggers, walls, and bodies far from their neighbours in the order of creation.
fn hashes(threads: usize) -> Vec<(u64, usize)> {
    const SIDE: usize = 190;
    let mut world = World2::default();
    world.insert(Body::fixed().at([100.0, -1.5]).with(Collider::solid(Shape::rect(400.0, 2.0)))).unwrap();
    for index in 0..SIDE * SIDE {
        let place = if index % 10 == 0 { (SIDE * SIDE - 10) - index } else { index };
        let body = Body::dynamic().at([(place % SIDE) as f32 * 1.1, (place / SIDE) as f32 * 1.1]);
        let body = body.velocity([(index % 7) as f32 - 3.0, -((index % 5) as f32)]).mass(1.0 + (index % 3) as f32);
        let body = match index % 40 {
            1 => body.rotated(0.5).with(Collider::solid(Shape::rect(0.7, 0.7))),
            2 => body.with(Collider::solid(Shape::ball(0.5))).with(Collider::trigger(Shape::ball(0.9)).layer(2)),
            _ => body.with(Collider::solid(Shape::ball(0.5))),
        };
        world.insert(body).unwrap();
    }
    let step = |_| {
        let diagnostics = world.step(1.0 / 30.0).unwrap();
        assert!(diagnostics.corrections > 5_000, "{diagnostics:?}");
        (world.state_hash(), world.events().count())
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| (0..4).map(step).collect())
}

/// Enough among walls to share the mover: characters on tiles and ramps, swept bodies, bodies that turn, and some that
/// a press squeezes while others push them.
fn hashes_among_walls(threads: usize) -> Vec<(u64, usize, usize)> {
    let mut world = World2::default();
    let terrain = world.insert_terrain([1.0, 1.0]).unwrap();
    let mut tiles = world.terrain_mut(terrain).unwrap();
    let rock = tiles.add_kind(Kind::solid()).unwrap();
    (-10..2200).for_each(|x| tiles.set([x, -1], rock).unwrap());
    let bodies: Vec<_> = (0..2100)
        .map(|index| {
            let (x, ball) = (index as f32 * 0.95, Collider::solid(Shape::ball(0.5)));
            if index % 50 == 0 {
                let press = Body::fixed().at([x, 1.6]).velocity([0.0, -3.0]);
                world.insert(press.with(Collider::solid(Shape::rect(3.0, 1.0)))).unwrap();
                let ramp = Shape::convex([[0.0, 0.0], [2.0, 0.0], [2.0, 0.3]]);
                world.insert(Body::fixed().at([x + 20.0, 0.0]).with(Collider::solid(ramp))).unwrap();
            }
            let body = Body::dynamic().at([x, 0.5]).velocity([(index % 7) as f32 - 3.0, -2.0]);
            let body = match index % 5 {
                0 | 1 => body.character(Character::default().step_height(0.4).snap(0.2)).with(ball),
                2 => body.with(ball.swept()),
                _ => body.with(Collider::solid(Shape::rect(0.9, 0.9))),
            };
            world.insert(body).unwrap()
        })
        .collect();
    let step = |step: u8| {
        for &body in bodies.iter().skip(4).step_by(35) {
            world.move_to(body, world.position(body).unwrap(), 0.05 * f32::from(step)).unwrap();
        }
        world.step(1.0 / 30.0).unwrap();
        let is_crushed = |&&body: &&_| world.character_state(body).is_ok_and(|state| state.crushed);
        (world.state_hash(), world.events().count(), bodies.iter().filter(is_crushed).count())
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| (0..8).map(step).collect())
}

#[test]
fn threads_share_the_mover_with_the_same_bits() {
    let alone = hashes_among_walls(1);
    assert!(alone.last().is_some_and(|&(_, events, crushed)| events > 4000 && crushed > 40), "{alone:?}");
    for threads in [2, 3, 7] {
        assert_eq!(hashes_among_walls(threads), alone, "{threads} threads");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let alone = hashes(1);
    for threads in [2, 3, 7] {
        assert_eq!(hashes(threads), alone, "{threads} threads");
    }
}

/// Pairs that overlap by 0.2, whose two bodies are so many places apart in the order of creation.
fn pairs(count: usize, apart: usize) -> World2 {
    let mut world = World2::default();
    for index in 0..2 * count {
        let (pair, side) = (index / (2 * apart) * apart + index % apart, index / apart % 2);
        let at = [(pair % 200) as f32 * 3.0 + side as f32 * 0.8, (pair / 200) as f32 * 2.0];
        world.insert(Body::dynamic().at(at).with(Collider::solid(Shape::ball(0.5)))).unwrap();
    }
    world
}

#[test]
fn worlds_that_step_at_once_in_one_pool_part_every_pair_however_far_apart_its_slots_are() {
    use rayon::prelude::*;

    let step = |apart: usize| {
        let mut world = pairs(27_000, apart);
        let before: Vec<_> = world.bodies().map(|body| world.position(body).unwrap()).collect();
        assert_eq!(world.step(1.0 / 60.0).unwrap().corrections, 27_000);
        for (body, before) in world.bodies().zip(before) {
            let pushed = world.position(body).unwrap().distance(before);
            assert!((pushed - 0.1).abs() < 1e-3, "{body:?} went {pushed}, with slots {apart} apart");
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| [1, 9_000, 27_000].into_par_iter().for_each(step));
}
