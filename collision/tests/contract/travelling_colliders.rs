//! Colliders that travel on their bodies.

use crate::support::*;

fn send<D: Space>(s: &mut Stage<D>, body: BodyId, offset: Xy, angle: f32) {
    let (collider, offset, rotation) = (first_collider(s, body), s.vector(offset), s.turn(angle));
    s.move_collider_to(collider, offset, rotation).unwrap();
}

both_dimensions!(
    /// A body that travels the same way with the collider at its centre is the oracle.
    fn a_swept_collider_meets_what_a_body_on_the_same_way_would<D: Space>() {
        let mut met = 0;
        for mut rng in seeds(150) {
            let mut world = World::<D>::default();
            for _ in 0..6 {
                let (at, swept) = (rng.vector::<D::Vector>(-3.0, 3.0), rng.chance(0.3));
                let mut body = Body::fixed().at(at).with(Collider::trigger(random_convex::<D>(&mut rng)).mask(2));
                (body.colliders[0].swept, body.velocity) =
                    (swept, rng.vector::<D::Vector>(-2.0, 2.0) * rng.pick(&[0.0, 1.0]));
                world.insert(body).unwrap();
            }
            let [from, to] = [(); 2]
                .map(|()| Pose::<D>::at(rng.vector::<D::Vector>(-4.0, 4.0)).rotated(maybe_rotation::<D>(&mut rng)));
            let blade = Collider::trigger(random_convex::<D>(&mut rng)).layer(2).mask(1).swept();
            let whole =
                world.insert(Body::fixed().at(from.position).rotated(from.rotation).with(blade.clone())).unwrap();
            let holder = world.insert(Body::fixed().with(blade.at(from.position).rotated(from.rotation))).unwrap();
            world.move_to(whole, to.position, to.rotation).unwrap();
            world.move_collider_to(first_collider(&world, holder), to.position, to.rotation).unwrap();
            world.step(1.0).unwrap();

            let [expected, got] = [whole, holder].map(|body| contacts(&world, body));
            assert_eq!(heard(&world, holder), heard(&world, whole));
            for (got, expected) in got.iter().zip(&expected) {
                assert!(
                    (got.fraction.unwrap_or(-1.0) - expected.fraction.unwrap_or(-1.0)).abs() < 0.01,
                    "{got:?} {expected:?}"
                );
            }
            met += got.len();
        }
        assert!(met > 100, "only {met} contacts");
    }

    fn it_follows_the_arc_of_a_body_that_turns_as_it_reaches_out<D: Space>() {
        for mut s in Stage::<D>::all() {
            let on_the_arc = [0.75f32.cos(), 0.75f32.sin()].map(|part| 4.0 * part);
            let [arm, struck, _on_the_chord] = s.add_all(|s| {
                let hand = Collider::trigger(s.ball(0.1)).at(s.vector([3.0, 0.0])).swept();
                [
                    Body::fixed().at(s.at([0.0; 2])).with(hand),
                    s.trigger(s.ball(0.1), on_the_arc),
                    s.trigger(s.ball(0.1), [1.68, 2.49]),
                ]
            });
            s.travel(arm, [0.0; 2], 1.5);
            send(&mut s, arm, [5.0, 0.0], 0.0);
            s.tick();
            assert_eq!(heard(&s, arm), [(Enter, struck)]);
        }
    }

    fn a_solid_one_carries_a_rider_and_shoves_at_any_speed<D: Space>() {
        for (mut s, sort) in Stage::<D>::each([Sort::Cuboid, Sort::Capsule]) {
            let [lift, rider, ram, ball] = s.add_all(|s| {
                let piece = |at, width, height| Body::fixed().at(s.at(at)).with(Collider::solid(s.rect(width, height)));
                [
                    piece([0.0, -0.5], 4.0, 1.0),
                    s.character(sort, [0.0; 2]),
                    piece([0.0, 50.0], 0.2, 4.0),
                    s.mover(s.ball(0.5), [3.0, 50.0]),
                ]
            });
            s.walk(rider, [0.0, -0.1], 40);
            let [x, y] = s.xy(rider);
            for step in 1..=10 {
                send(&mut s, lift, [0.3 * step as f32, -0.4 * step as f32], 0.0);
                s.tick();
                s.assert_pace(s.state(rider).ground.expect("it stays on").velocity, [0.3, -0.4]);
            }
            s.assert_at(rider, [x + 3.0, y - 4.0]);
            send(&mut s, ram, [20.0, 0.0], 0.0);
            s.tick();
            s.assert_at(ball, [20.6, 50.0]);
            s.assert_at(ram, [0.0, 50.0]);
        }
    }

    fn a_solid_one_pushes_its_own_body_back_from_a_thin_wall<D: Space>() {
        for (mut s, is_character) in Stage::<D>::each([false, true]) {
            let [body, _] = s.add_all(|s| {
                let mut body = s.mover(s.rect(0.5, 0.5), [0.0; 2]);
                body.character = is_character.then(|| s.controller());
                [body, s.wall([2.0, -5.0], [2.05, 5.0])]
            });
            send(&mut s, body, [6.0, 0.0], 0.0);
            s.tick();
            s.assert_at(body, [-4.25, 0.0]);
        }
    }

    fn it_arrives_at_the_next_step_even_if_disabled_or_restored_meanwhile<D: Space>() {
        for (mut s, enabled) in Stage::<D>::each([true, false]) {
            let body = s.add(|s| s.trigger(s.ball(0.5), [0.0; 2]));
            s.run(70);
            edit(&mut s, body, |collider| collider.enabled = enabled);
            let (collider, before) = (first_collider(&s, body), s.state_hash());
            assert!(s.move_collider_to(collider, D::v(f32::NAN, 0.0), D::IDENTITY).is_err());
            assert_eq!(s.state_hash(), before);
            send(&mut s, body, [3.0, 0.0], 1.0);
            assert_ne!(s.state_hash(), before);
            assert_eq!(s.collider(collider).unwrap().offset, D::Vector::ZERO);

            let mut restored = World::<D>::from_snapshot(&s.snapshot()).unwrap();
            [&mut *s, &mut restored].into_iter().for_each(|world| _ = world.step(0.1).unwrap());
            assert_eq!(restored.state_hash(), s.state_hash());
            let now = s.collider(collider).unwrap();
            assert_eq!((now.offset, now.rotation), (s.vector([3.0, 0.0]), s.turn(1.0)));
            assert_eq!(s.point(s.at([3.0, 0.0]), Filter::default().triggers()).unwrap().len(), usize::from(enabled));
        }
    }
);
