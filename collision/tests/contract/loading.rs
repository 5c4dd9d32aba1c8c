//! Many fixed bodies that are inserted at once report all that they touch, in their first step and after it.

use std::collections::BTreeMap;

use crate::support::*;

fn piece<D: Space>(rng: &mut Rng, half: f32) -> Body<D> {
    let mut body = Body::<D>::fixed().at(rng.vector::<D::Vector>(-half, half));
    if rng.chance(0.4) {
        // Flush with its like.
        body.position = D::Vector::from_fn(|axis| body.position[axis].round());
        return body.with(Collider::solid(Shape::cuboid(D::Vector::ONE)));
    }
    while body.colliders.is_empty() || rng.chance(0.1) {
        let collider = if rng.chance(0.5) { Collider::solid } else { Collider::trigger }(random_shape(rng));
        body = body.with(collider.layer(rng.pick(&[1, 1, 2])).mask(rng.pick(&[1, 3, 3])));
    }
    body.rotated(maybe_rotation::<D>(rng))
}

/// The depth of each contact that is heard.
fn depths<D: Space>(world: &World<D>) -> BTreeMap<String, f32> {
    let heard = world.events().map(|event| match event {
        Event::Collider(met) => (format!("{:?}", (met.phase, met.this.collider, met.other.collider)), met.depth),
        Event::Cell(met) => (format!("{:?}", (met.phase, met.this.collider, met.cell)), met.depth),
    });
    heard.collect()
}

both_dimensions!(
    fn a_level_hears_what_it_would_if_each_piece_had_just_been_edited<D: Space>() {
        let mut heard = 0;
        for mut rng in seeds(8) {
            let settings = Settings::default().masks(rng.pick(&[Masks::Mutual, Masks::Directional]));
            let (mut loaded, half) = (World::<D>::new(settings).unwrap(), if D::N == 2 { 14.0 } else { 6.0 });
            if rng.chance(0.5) {
                let terrain = loaded.insert_terrain(D::Vector::ONE).unwrap();
                let mut cells = loaded.terrain_mut(terrain).unwrap();
                let rock = cells.add_kind(Kind::solid()).unwrap();
                cells.load(D::cell(-9, -2, -9), D::cell(9, 0, 9), |_| Some(rock)).unwrap();
            }
            let mut edited = loaded.clone();
            for step in 0..8 {
                for _ in 0..if step % 3 == 0 { rng.pick(&[70, 150]) } else { 1 } {
                    let body = piece::<D>(&mut rng, half);
                    let body = if rng.chance(0.03) { body.velocity(rng.direction::<D::Vector>()) } else { body };
                    loaded.insert(body.clone()).unwrap();
                    let body = edited.insert(body).unwrap();
                    (1..3).for_each(|data| edit(&mut edited, body, |collider| collider.user_data = data));
                }
                loaded.step(0.1).unwrap();
                edited.step(0.1).unwrap();
                let (ours, theirs) = (depths(&loaded), depths(&edited));
                assert!(ours.keys().eq(theirs.keys()), "step {step}");
                ours.values().zip(theirs.values()).for_each(|(&ours, &theirs)| assert_close(ours, theirs));
                heard += ours.len();
            }
        }
        assert!(heard > 10_000, "{heard} events");
    }

    fn a_level_loads_alike_after_a_restore_whatever_was_asleep<D: Space>() {
        let ball = |at: D::Vector| Body::fixed().at(at).with(Collider::trigger(Shape::ball(0.5)).layer(2).mask(1));
        for mut rng in seeds(4) {
            let mut world = World::<D>::default();
            for (count, spread) in [(13_000, 3_000.0), rng.pick(&[(100, 300.0), (1_500, 0.0)])] {
                (0..count).for_each(|_| _ = world.insert(ball(rng.vector::<D::Vector>(1.0, 2.0) * spread)).unwrap());
                (0..2).for_each(|_| _ = world.step(0.1).unwrap());
            }
            let mut worlds = [World::<D>::from_snapshot(&world.snapshot()).unwrap(), world];
            let pieces: Vec<_> = (0..200).map(|_| piece::<D>(&mut rng, 6.0)).collect();
            for world in &mut worlds {
                pieces.iter().for_each(|piece| _ = world.insert(piece.clone()).unwrap());
                world.step(0.1).unwrap();
            }
            assert_eq!(worlds[0].state_hash(), worlds[1].state_hash());
        }
    }

    fn a_wide_floor_touches_what_is_within_the_tolerance_at_that_place<D: Space>() {
        for (x, gap, touches) in [(0.0, 5e-5, true), (0.0, 5e-4, false), (1_900.0, 5e-4, true)] {
            let mut world = World::<D>::default();
            let mut add = |at, size| world.insert(Body::fixed().at(at).with(Collider::solid(Shape::cuboid(size))));
            let floor = add(D::v(0.0, -0.5), D::xyz(4_000.0, 1.0, 4.0)).unwrap();
            (0..70).for_each(|index| _ = add(D::v(x + index as f32, 0.25 + gap), D::Vector::splat(0.5)).unwrap());
            world.step(0.1).unwrap();
            assert_eq!(contacts(&world, floor).len(), if touches { 70 } else { 0 }, "{gap} over it at {x}");
        }
    }

    fn a_heap_of_pieces_that_ignore_each_other_does_not_hide_the_one_that_sees_them<D: Space>() {
        let (mut world, ball) = (World::<D>::default(), Collider::trigger(Shape::ball(1.0)));
        for _ in 0..2_000 {
            world.insert(Body::fixed().with(ball.clone().layer(2).mask(1))).unwrap();
        }
        let watcher = world.insert(Body::fixed().with(ball)).unwrap();
        for phase in [Phase::Enter, Phase::Stay] {
            assert!(!world.step(0.1).unwrap().overcrowded);
            assert_eq!(phases(&world, watcher), [phase; 2_000]);
        }
    }
);
