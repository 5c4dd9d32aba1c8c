//! What a world remembers to save time changes no bit. A clone remembers none of it.

use crate::support::*;

/// Steps a world and a clone of it.
fn step_alike<D: Space>(world: &mut World<D>, step: usize) -> Diagnostics {
    let mut fresh = world.clone();
    let diagnostics = world.step(1.0 / 60.0).unwrap();
    assert_eq!(diagnostics, fresh.step(1.0 / 60.0).unwrap(), "step {step}");
    assert_eq!(world.state_hash(), fresh.state_hash(), "step {step}");
    assert!(world.events().eq(fresh.events()), "step {step}");
    diagnostics
}

fn member<D: Space>(rng: &mut Rng, half: f32, is_mixed: bool) -> Body<D> {
    let ball = Collider::solid(Shape::ball(rng.pick(&[0.3, 0.5, 0.5, 0.9])));
    let body = match if is_mixed { rng.below(12) } else { 11 } {
        0 => Body::fixed().with(ball),
        1 => Body::fixed().with(Collider::trigger(Shape::cuboid(D::xyz(0.1, 6.0, 1.0)))),
        2 => Body::dynamic().with(ball).with(Collider::trigger(Shape::ball(1.2)).layer(2)),
        3 => Body::dynamic().with(Collider::solid(Sort::Hull.random(rng)).mask(3)),
        4 => Body::dynamic().with(ball.mask(2)),
        6 => Body::fixed().rotated(maybe_rotation::<D>(rng)).with(Collider::solid(Sort::Sheet.random(rng))),
        // Enough hurtboxes to be most of the colliders.
        5 => (0..rng.pick(&[1, 30])).fold(Body::dynamic().with(ball), |body, _| {
            body.with(Collider::trigger(Shape::ball(0.2)).at(rng.vector::<D::Vector>(-0.5, 0.5)).layer(2).mask(1))
        }),
        _ => Body::dynamic().mass(rng.pick(&[1.0, 1.0, 20.0])).with(ball),
    };
    body.at(rng.vector::<D::Vector>(-half, half))
}

both_dimensions!(
    fn a_crowd_steps_alike_as_its_members_come_go_leap_and_change<D: Space>() {
        let (mut members, mut corrections) = (0, 0);
        // In the last, a squeezed island is near a wall that it does not touch.
        for mut rng in seeds(10).chain([Rng::new(52)]) {
            let (count, is_mixed, unrest) = (rng.pick(&[12, 150, 400]), rng.chance(0.7), rng.pick(&[0.1, 1.0, 1.0]));
            let (half, speed) = (0.8 * (count as f32).powf(1.0 / D::N as f32), rng.pick(&[0.5, 3.0, 3.0, 6.0]));
            let mut world = World::<D>::default();
            let mut bodies: Vec<_> =
                (0..count).map(|_| world.insert(member(&mut rng, half, is_mixed)).unwrap()).collect();
            members += count;
            for step in 0..120 {
                for &body in bodies.iter().skip(step % 10).step_by(10) {
                    let inward = world.position(body).unwrap() / -half;
                    world.set_velocity(body, (rng.direction::<D::Vector>() + inward) * 0.5 * speed).unwrap();
                }
                while rng.chance(0.7 * unrest) {
                    let (index, place) = (rng.below(bodies.len()), rng.vector::<D::Vector>(-half, half));
                    match rng.below(8) {
                        0 if bodies.len() > 2 => world.remove(bodies.swap_remove(index)).unwrap(),
                        1 => bodies.push(world.insert(member(&mut rng, half, is_mixed)).unwrap()),
                        2 => world.set_position(bodies[index], place).unwrap(),
                        3 => world.set_velocity(bodies[index], place * 5.0).unwrap(),
                        4 => edit(&mut world, bodies[index], |collider| collider.enabled ^= true),
                        // A sheet refuses a mass.
                        5 if is_mixed => _ = world.set_mass(bodies[index], rng.pick(&[None, Some(1.0)])),
                        6 => {
                            let masks = rng.pick(&[Masks::Mutual, Masks::Directional]);
                            world.set_settings(world.settings().masks(masks)).unwrap();
                        }
                        _ => edit(&mut world, bodies[index], |collider| collider.layer ^= 3 * u32::from(is_mixed)),
                    }
                }
                corrections += step_alike(&mut world, step).corrections;
            }
        }
        // One small crowd may dwindle and hardly touch.
        assert!(corrections > 10 * members, "{corrections} corrections");
    }

    fn planks_that_turn_among_walls_and_zones_step_alike<D: Space>() {
        let mut entries = 0;
        for mut rng in seeds(8) {
            let (mut world, centre) = (World::<D>::default(), D::v(rng.pick(&[0.0, 3000.0]), 0.0));
            for _ in 0..[30, 300][D::N - 2] {
                let post = rng.pick(&[Collider::solid, Collider::trigger])(Shape::ball(0.3));
                world.insert(Body::fixed().at(centre + rng.vector::<D::Vector>(-9.0, 9.0)).with(post)).unwrap();
            }
            let mut plank = |_| {
                let collider = rng.pick(&[Collider::solid, Collider::trigger])(Shape::cuboid(D::xyz(3.0, 0.3, 0.3)));
                let body = Body::dynamic().at(centre + rng.vector::<D::Vector>(-8.0, 8.0)).with(collider);
                let velocity = rng.direction::<D::Vector>() * rng.pick(&[0.0, 1.0, 3.0]);
                (world.insert(body.velocity(velocity)).unwrap(), rng.pick(&[0.01, 0.1, -0.4]))
            };
            let planks: Vec<_> = (0..12).map(&mut plank).collect();
            for step in 0..150 {
                planks
                    .iter()
                    .for_each(|&(body, pace)| world.set_rotation(body, D::turn(0, pace * step as f32)).unwrap());
                step_alike(&mut world, step);
                entries += world.events().filter(|event| event.phase() == Enter).count();
            }
        }
        assert!(entries > 500, "{entries} entries");
    }

    fn a_crowd_steps_alike_as_its_members_turn_change_shape_and_are_restored<D: Space>() {
        let mut corrections = 0;
        for mut rng in seeds(6) {
            let turn = |rng: &mut Rng| match rng.below(4) {
                0 => maybe_rotation::<D>(rng),
                _ => D::turn(2 * (D::N - 2), rng.float(0.0, 7.0)),
            };
            let shape = |rng: &mut Rng| if rng.chance(0.1) { D::concave(rng) } else { random_convex(rng) };
            let member = |rng: &mut Rng| {
                Body::dynamic()
                    .at(rng.vector::<D::Vector>(-3.0, 3.0))
                    .with(Collider::trigger(shape(rng)).rotated(turn(rng)))
            };
            let mut world = World::<D>::default();
            let mut bodies: Vec<_> = (0..20).map(|_| world.insert(member(&mut rng)).unwrap()).collect();
            let mut saved = (world.snapshot(), bodies.clone());
            for step in 0..150 {
                let index = rng.below(bodies.len());
                let (body, at) = (bodies[index], world.position(bodies[index]).unwrap());
                world.set_velocity(body, -at).unwrap();
                match rng.below(16) {
                    0 => saved = (world.snapshot(), bodies.clone()),
                    1 => (_, bodies) = (world.restore(&saved.0).unwrap(), saved.1.clone()),
                    2 | 3 => bodies[index] = world.remove(body).and_then(|()| world.insert(member(&mut rng))).unwrap(),
                    4 | 5 => world.set_rotation(body, turn(&mut rng)).unwrap(),
                    6 | 7 => world.move_to(body, at, turn(&mut rng)).unwrap(),
                    8 => world.set_scale(body, D::Vector::splat(rng.pick(&[0.5, 1.0, 1.5]))).unwrap(),
                    9 => edit(&mut world, body, |collider| collider.enabled ^= true),
                    _ => edit(&mut world, body, |collider| *collider = Collider::solid(random_convex(&mut rng))),
                }
                corrections += step_alike(&mut world, step).corrections;
            }
        }
        assert!(corrections > 500, "{corrections} corrections");
    }
);

/// So many are pushed past their margins at once that the search along a wide sensor is cut short.
#[test]
fn a_large_crowd_that_bursts_apart_steps_alike() {
    let (mut rng, mut world) = (Rng::new(1), World2::default());
    world.step(1.0 / 60.0).unwrap();
    let ball = |at: glam::Vec2| Body::dynamic().at(at).with(Collider::solid(Shape::ball(0.5)));
    for index in 0..18_000 {
        let place = glam::vec2((index / 2 % 150) as f32, (index / 300) as f32) * 1.3;
        world.insert(ball(place + rng.vector::<glam::Vec2>(-0.2, 0.2))).unwrap();
    }
    world.insert(ball([75.0, -10.0].into()).with(Collider::trigger(Shape::rect(150.0, 2.0)))).unwrap();
    world.insert(ball([75.0, -9.8].into())).unwrap();
    for index in 0..150 {
        world.insert(Body::fixed().at([index as f32, -11.7]).with(Collider::trigger(Shape::ball(0.5)))).unwrap();
    }
    assert!(step_alike(&mut world, 0).candidates > 100_000);
}
