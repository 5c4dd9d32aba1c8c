//! Colliders that never meet certain bodies.

use crate::support::*;

/// Fixed, asleep, dynamic, swept or a character, solid or not.
fn random_body<D: Space>(rng: &mut Rng) -> Body<D> {
    let mut collider = Collider::solid(random_convex::<D>(rng));
    (collider.swept, collider.response) =
        (rng.chance(0.3), rng.pick(&[Response::Solid, Response::Solid, Response::Trigger]));
    let speed = rng.pick(&[0.0, 3.0, 40.0]);
    let body = Body::fixed()
        .at(rng.vector::<D::Vector>(-2.0, 2.0))
        .velocity(rng.direction::<D::Vector>() * speed)
        .with(collider);
    match rng.below(4) {
        0 | 1 => body,
        2 => body.mass(rng.float(0.5, 5.0)),
        _ => body.mass(1.0).character(Character::default().step_height(0.3).snap(0.2)),
    }
}

both_dimensions!(
    fn two_bodies_move_as_if_alone_when_either_ignores_the_other<D: Space>() {
        let mut would_have_met = 0;
        for mut rng in seeds(300) {
            let bodies = [(); 2].map(|()| random_body::<D>(&mut rng));
            let mut world = World::<D>::default();
            let ids = bodies.clone().map(|body| world.insert(body).unwrap());
            let (mut heedless, ignorer) = (world.clone(), rng.below(2));
            edit(&mut world, ids[ignorer], |collider| collider.ignore = vec![ids[1 - ignorer]]);
            let mut events = 0;
            for step in 0..40 {
                // Long enough for the still ones to fall asleep, and for the others to come back.
                for world in [&mut world, &mut heedless] {
                    for id in ids.into_iter().filter(|_| step % 4 == 2) {
                        world.set_velocity(id, -world.velocity(id).unwrap()).unwrap();
                    }
                    world.step(0.1).unwrap();
                }
                assert_eq!(world.events().count(), 0, "{bodies:#?}");
                events += heedless.events().count();
            }
            ids.into_iter().zip(&bodies).for_each(|(id, body)| assert_near(world.position(id).unwrap(), body.position));
            would_have_met += usize::from(events > 0);
        }
        assert!(would_have_met > 30, "only {would_have_met} scenes had a contact to ignore");
    }

    fn ignoring_ends_a_contact_and_spares_the_bodys_other_colliders<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [floor, rider] = s.add_all(|s| {
                let upper = Collider::solid(s.rect(1.0, 1.0)).at(s.vector([0.0, 2.0]));
                [s.wall([-5.0, -1.0], [5.0, 0.0]), s.mover(s.rect(1.0, 1.0), [0.0, 0.5]).with(upper)]
            });
            s.walk(rider, [0.0, -0.25], 40);
            edit(&mut s, rider, |lower| lower.ignore = vec![floor]);
            s.tick();
            assert_eq!(heard(&s, floor), [(Exit, rider)]);
            s.run(20);
            s.assert_at(rider, [0.0, -1.5]);
        }
    }

    fn a_removed_body_leaves_the_list_and_the_next_in_its_slot_is_met<D: Space>() {
        let mut s = Stage::<D>::plain();
        let shooter = s.add(|s| s.trigger(s.ball(1.0), [0.0; 2]));
        let shot = s.add(|s| Body::fixed().with(Collider::trigger(s.ball(1.0)).ignore(shooter)));
        let restored = World::<D>::from_snapshot(&s.snapshot()).unwrap();
        assert_eq!(restored.body(shot).unwrap().colliders[0].ignore, [shooter]);

        s.remove(shooter).unwrap();
        assert_eq!(s.body(shot).unwrap().colliders[0].ignore, []);
        let next = s.add(|s| s.trigger(s.ball(1.0), [0.0; 2]));
        s.tick();
        assert_eq!(heard(&s, shot), [(Enter, next)]);
        let stale = Body::fixed().with(Collider::trigger(s.ball(1.0)).ignore(shooter));
        assert!(matches!(s.insert(stale), Err(Error::Stale { .. })));
    }
);
