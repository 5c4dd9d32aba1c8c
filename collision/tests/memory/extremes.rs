//! Scenes that break a broad phase: work and memory must still grow in step with the number of bodies.

use jostle::*;

use crate::meter::measure;
use crate::{ball, floor, lattice};

/// Steps a scene of `count` bodies and one of ten times as many, and compares their cost.
#[track_caller]
fn assert_linear<D: Dim>(count: usize, body: impl Fn(usize, usize) -> Body<D>) -> World<D> {
    let [(_, small), (world, large)] = [count, 10 * count].map(|count| {
        let ((world, work), usage) = measure(|| {
            let mut world = World::default();
            (0..count).for_each(|index| _ = world.insert(body(index, count)).unwrap());
            let reports = [0; 3].map(|_| world.step(1.0 / 60.0).unwrap());
            (world, reports.iter().map(|report| report.candidates as usize).sum::<usize>())
        });
        assert!(world.bodies().all(|body| world.position(body).unwrap().length().is_finite()));
        (world, [work + count, usage.peak as usize])
    });
    assert!(large[0] < 20 * small[0] && large[1] < 20 * small[1], "pairs and bytes grew from {small:?} to {large:?}");
    world
}

capped_in_both_dimensions!(
    fn ten_thousand_bodies_on_one_point_spread_out<D: Dim>() {
        let world = assert_linear::<D>(1000, |_, _| ball(0.5, D::Vector::ZERO));
        assert!(world.moved().count() > 5000);
    }

    fn one_huge_collider_among_tiny_ones_meets_them_all<D: Dim>() {
        let world = assert_linear::<D>(1000, |index, count| match index {
            0 => Body::dynamic().velocity(D::Vector::ONE).with(Collider::trigger(Shape::ball(1e5))),
            _ => ball(0.01, lattice::<D>(index, count) * 0.1).velocity(D::Vector::ONE),
        });
        assert_eq!(world.events().count(), 2 * 9999);
    }

    fn pairs_a_million_units_apart_each_meet<D: Dim>() {
        let world = assert_linear::<D>(1000, |index, count| {
            let at = lattice::<D>(index / 2, count / 2) * 1e6 + D::Vector::axis(0) * (index % 2 * 64) as f32;
            Body::dynamic().at(at).velocity(D::Vector::ONE).with(Collider::trigger(Shape::ball(100.0)))
        });
        assert_eq!(world.events().count(), 10_000);
    }

    fn a_speed_of_1e30_is_refused_and_the_top_speed_stops_at_a_wall<D: Dim>() {
        let (mut world, up) = (World::<D>::default(), D::Vector::axis(1));
        floor(&mut world, 40);
        let swept = Body::dynamic().with(Collider::solid(Shape::ball(0.5)).swept());
        let character = ball(0.5, D::Vector::ZERO).character(Character::default());
        for (place, body) in [ball(0.5, D::Vector::ZERO), swept, character].into_iter().enumerate() {
            let body = world.insert(body.at(up * 9.0 + D::Vector::axis(0) * (3.0 * place as f32))).unwrap();
            assert!(world.set_velocity(body, up * -1e30).is_err());
            world.set_velocity(body, up * -limits::SPEED).unwrap();
            world.step(1.0).unwrap();
            assert!((world.position(body).unwrap()[1] - 0.5).abs() < 1e-3, "{:?}", world.position(body));
            world.set_velocity(body, D::Vector::splat(limits::SPEED)).unwrap();
            (0..2).for_each(|_| _ = world.step(1.0).unwrap());
            assert_eq!(world.position(body), Ok(D::Vector::splat(limits::COORDINATE)));
            world.remove(body).unwrap();
        }
    }

    fn ten_thousand_teleports_are_seen_by_the_next_queries<D: Dim>() {
        let (mut world, down) = (World::<D>::default(), -D::Vector::axis(1));
        let bodies: Vec<_> =
            (0..10_000).map(|index| world.insert(ball(0.4, lattice::<D>(index, 10_000))).unwrap()).collect();
        world.step(0.1).unwrap();
        let place = |index: usize| D::Vector::axis(0) * index as f32 + down * 50.0;
        bodies.iter().enumerate().for_each(|(index, &body)| world.set_position(body, place(index)).unwrap());
        for index in (0..10_000).step_by(10) {
            let hit = world.ray(place(index) - down, down, Filter::default()).unwrap();
            assert_eq!(hit.unwrap().target.body(), Some(bodies[index]));
        }
    }
);
