//! The `parallel` feature changes no bit.
#![cfg(feature = "parallel")]

use jostle::{Body, Collider, Shape, World2};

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

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let alone = hashes(1);
    for threads in [2, 3, 7] {
        assert_eq!(hashes(threads), alone, "{threads} threads");
    }
}
