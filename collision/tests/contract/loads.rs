//! Under any load a crowd is calm, and it is still free to move once the load has gone.

use crate::support::crowd::*;
use crate::support::*;

/// Bodies anywhere in a pen that has room for about two thirds of them, and the pen's side.
fn overfull<D: Space>(world: &mut World<D>, rng: &mut Rng, sort: Sort, masses: &[f32]) -> (Vec<BodyId>, f32) {
    let side = [9, 4][D::N - 2];
    let (bodies, _) = crowd(world, rng, [135, 100][D::N - 2], &[sort], masses);
    pen(world, Pen::ThinBoxes, side);
    bodies.iter().for_each(|&body| world.set_position(body, rng.vector::<D::Vector>(0.5, side as f32 - 0.5)).unwrap());
    (bodies, side as f32)
}

both_dimensions!(
    fn an_overfull_pen_is_still_and_its_crowd_parts_once_it_opens<D: Space>() {
        let mut faults = vec![];
        let crowds = [(Sort::Ball, &[1.0][..]), (Sort::Ball, &[1.0, 1.0, 25.0]), (Sort::Cuboid, &[1.0])];
        for ((sort, masses), pace) in crowds.into_iter().flat_map(|crowd| [(crowd, 0.0), (crowd, 0.07)]) {
            let mut world = World::<D>::default();
            let (bodies, side) = overfull(&mut world, &mut Rng::new(5), sort, masses);
            let goal = D::Vector::splat(side / 2.0);
            let moves: Vec<_> = (0..930).map(|_| chase(&mut world, &bodies, goal, pace)).collect();
            let shake = shake(&moves[900..]) / DT;
            let walls: Vec<_> = world.bodies().filter(|body| !bodies.contains(body)).collect();
            walls.into_iter().for_each(|wall| world.remove(wall).unwrap());
            let moves: Vec<_> = (0..120).map(|_| chase(&mut world, &bodies, goal, pace)).collect();
            let (longest, worst) = (longest(&moves), worst_overlap(&world, &bodies));
            let line = format!("{sort:?} {masses:?} at {pace}: shake {shake}, move {longest}, overlap {worst}");
            println!("{line}");
            // The crowd has to grow by about two widths, so a move of that length is no fling.
            if shake > 0.2 || longest > 2.5 || worst > 0.05 {
                faults.push(line);
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }

    fn a_squeezed_crowd_goes_on_the_same_from_a_snapshot<D: Space>() {
        for (mut rng, pace) in seeds(2).flat_map(|rng| [(rng.clone(), 0.0), (rng, 0.07)]) {
            let mut world = World::<D>::default();
            let (bodies, _) = overfull(&mut world, &mut rng, Sort::Ball, &[1.0, 3.0]);
            let play = |world: &mut World<D>| -> Vec<_> {
                (0..20).map(|_| chase(world, &bodies, D::Vector::ZERO, pace)).collect()
            };
            play(&mut world);
            let mut copy = World::<D>::from_snapshot(&world.snapshot()).unwrap();
            assert!(play(&mut copy) == play(&mut world));
            assert_eq!(copy.state_hash(), world.state_hash());
        }
    }

    fn a_mixed_crowd_is_calm_as_it_follows_a_point_among_pillars<D: Space>() {
        for (seed, pace) in [(1, 0.07), (2, 0.1)] {
            let (mut world, mut rng) = (World::<D>::default(), Rng::new(seed));
            let masses = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 3.0, 3.0, 25.0];
            let (bodies, side) = crowd(&mut world, &mut rng, [800, 200][D::N - 2], &[Sort::Ball], &masses);
            for _ in 0..side / 2 {
                let at = rng.vector::<D::Vector>(0.1, 0.9) * side as f32;
                world.insert(Body::fixed().at(at).with(Collider::solid(Shape::cuboid(D::Vector::splat(2.0))))).unwrap();
            }
            let goal = |step: u16| D::Vector::splat(side as f32 / 2.0) + D::v(f32::from(step) * 0.02 - 4.0, 0.0);
            let moves: Vec<_> = (0..480).map(|step| chase(&mut world, &bodies, goal(step), pace)).collect();
            let shake = shake(&moves[420..]) / DT;
            println!("seed {seed}: shake {shake}");
            assert!(shake < 0.2, "seed {seed}: shake {shake}");
        }
    }

    fn a_heavy_body_ploughs_through_an_idle_crowd<D: Space>() {
        let (mut world, pace, steps) = (World::<D>::default(), 0.15, 80);
        let (_, side) = crowd(&mut world, &mut Rng::new(6), 512, &[Sort::Ball], &[1.0]);
        let start = D::Vector::splat(side as f32 / 2.0) - D::v(side as f32 / 2.0 + 3.0, 0.0);
        let blade = Shape::cuboid(D::xyz(1.0, 6.0, 3.0));
        let plough = Body::dynamic().mass(1000.0).at(start).velocity(D::v(pace / DT, 0.0)).with(Collider::solid(blade));
        let plough = world.insert(plough).unwrap();
        (0..steps).for_each(|_| _ = world.step(DT).unwrap());
        let share = (world.position(plough).unwrap() - start)[0] / (pace * steps as f32);
        println!("share {share}");
        assert!(share > 0.9, "it made {share} of its way");
    }
);
