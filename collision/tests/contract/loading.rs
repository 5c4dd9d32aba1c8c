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
