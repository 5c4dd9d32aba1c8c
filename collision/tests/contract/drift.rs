//! A packed crowd that moves as a whole keeps its pace, and is as calm as one that stands.

use crate::support::crowd::*;
use crate::support::*;

const MASSES: [f32; 4] = [1.0, 1.0, 3.0, 25.0];

fn positions<D: Space>(world: &World<D>, bodies: &[BodyId]) -> Vec<D::Vector> {
    bodies.iter().map(|&body| world.position(body).unwrap()).collect()
}

fn mean_by_mass<D: Space>(world: &World<D>, bodies: &[BodyId], vectors: &[D::Vector]) -> D::Vector {
    let masses = bodies.iter().map(|&body| world.mass(body).unwrap().unwrap());
    masses.clone().zip(vectors).fold(D::Vector::ZERO, |sum, (mass, &each)| sum + each * mass) / masses.sum::<f32>()
}

/// Steps once toward a point beside the crowd's centre. Gives the moves, and how far their mean is from that of the
/// bodies' own moves. Pushes between two bodies keep momentum, so with no walls the two should be the same.
fn follow<D: Space>(world: &mut World<D>, bodies: &[BodyId], lead: D::Vector, pace: f32) -> (Vec<D::Vector>, f32) {
    let goal = mean_by_mass(world, bodies, &positions(world, bodies)) + lead;
    let moves = chase(world, bodies, goal, pace);
    let own: Vec<_> = bodies.iter().map(|&body| world.velocity(body).unwrap() * DT).collect();
    let (meant, made) = (mean_by_mass(world, bodies, &own), mean_by_mass(world, bodies, &moves));
    (moves, (made - meant).length() / meant.length())
}

both_dimensions!(
    fn a_packed_crowd_keeps_its_pace_on_the_march_and_when_it_turns_back<D: Space>() {
        for (sorts, masses) in [(&[Sort::Ball][..], &[1.0][..]), (&[Sort::Ball, Sort::Cuboid], &MASSES)] {
            let (mut world, pace) = (World::<D>::default(), 0.15);
            let (bodies, side) = crowd(&mut world, &mut Rng::new(1), [500, 300][D::N - 2], sorts, masses);
            let mut play = |lead: f32, steps: usize| -> (Vec<_>, Vec<_>) {
                (0..steps).map(|_| follow(&mut world, &bodies, D::v(lead * side as f32, 0.0), pace)).unzip()
            };
            let ((moves, marching), (_, turning)) = (play(0.15, 330), play(-0.15, 20));
            let (shake, lost) = (
                shake(&moves[300..]) / DT,
                marching[300..].iter().chain(&turning).fold(0.0, |most, &lost| lost.max(most)),
            );
            assert!(shake < 0.2 && lost < 0.2, "{sorts:?}: shake {shake}, and it lost {lost} of its pace");
        }
    }

    fn a_marching_crowd_stops_calmly_at_a_wall_or_a_body_that_it_cannot_move<D: Space>() {
        for barrier in [Body::fixed(), Body::dynamic()] {
            let (mut world, pace) = (World::<D>::new(Settings::default().masks(Masks::Directional)).unwrap(), 0.15);
            let (bodies, side) = crowd(&mut world, &mut Rng::new(2), [500, 300][D::N - 2], &[Sort::Ball], &[1.0]);
            let (middle, is_wall) = (D::Vector::splat(side as f32 / 2.0), barrier.mass.is_none());
            let slab = Collider::solid(Shape::cuboid(D::xyz(2.0, 200.0, 200.0)));
            let slab = if is_wall { slab } else { slab.mask(0) };
            world.insert(barrier.at(middle + D::v(side as f32, 0.0)).with(slab)).unwrap();
            let goal = |step: u16| middle + D::v((f32::from(step) * 0.6 * pace).min(side as f32 + 5.0), 0.0);
            let moves: Vec<_> = (0..800).map(|step| chase(&mut world, &bodies, goal(step), pace)).collect();
            let (shake, longest) = (shake(&moves[770..]) / DT, longest(&moves));
            let worst = worst_overlap(&world, &bodies);
            assert!(shake < 0.2 && longest < 0.5 && worst < 0.05, "shake {shake}, move {longest}, overlap {worst}");
        }
    }

    fn a_marching_crowd_goes_on_the_same_from_a_snapshot<D: Space>() {
        let mut world = World::<D>::default();
        let (bodies, _) = crowd(&mut world, &mut Rng::new(3), 150, &[Sort::Ball], &MASSES);
        let play = |world: &mut World<D>, steps: usize| -> Vec<_> {
            (0..steps).map(|_| follow(world, &bodies, D::v(2.0, 0.0), 0.2).0).collect()
        };
        play(&mut world, 40);
        let mut copy = World::<D>::from_snapshot(&world.snapshot()).unwrap();
        assert!(play(&mut copy, 20) == play(&mut world, 20));
        assert_eq!(copy.state_hash(), world.state_hash());
    }

    fn a_packed_crowd_of_any_mass_flings_nothing<D: Space>() {
        for mass in [f32::MIN_POSITIVE, 1e-20, 1e20, f32::MAX] {
            let mut world = World::<D>::default();
            let (bodies, side) = crowd(&mut world, &mut Rng::new(4), 64, &[Sort::Ball], &[mass]);
            let goal = |step: u16| D::Vector::splat(side as f32 / 2.0) + D::v(f32::from(step) * 0.1, 0.0);
            let moves: Vec<_> = (0..100).map(|step| chase(&mut world, &bodies, goal(step), 0.3)).collect();
            assert!(moves.iter().flatten().all(|each| each.length() < 1.0), "{mass}");
        }
    }
);
