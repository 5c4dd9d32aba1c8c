//! Walls win, and crowds settle.

use crate::support::crowd::*;
use crate::support::*;

#[test]
fn a_ball_comes_out_of_a_dynamic_polygon_that_is_almost_convex() {
    let corner =
        |i: u8| glam::Vec2::from_angle(f32::from(i) * std::f32::consts::TAU / 24.0) * if i == 0 { 1.8 } else { 2.0 };
    for mut rng in seeds(20) {
        let mut world = World2::default();
        let rock = world.insert(Body::dynamic().with(Collider::solid(Shape::polygon((0..24).map(corner))))).unwrap();
        let ball = Body::dynamic().at(rng.vector::<glam::Vec2>(-1.0, 1.0)).with(Collider::solid(Shape::ball(0.25)));
        let ball = world.insert(ball).unwrap();
        (0..20).for_each(|_| _ = world.step(DT).unwrap());
        assert!(world.position(ball).unwrap().distance(world.position(rock).unwrap()) > 1.9);
    }
}

both_dimensions!(
    fn an_overloaded_crowd_is_calm_and_flings_nothing<D: Space>() {
        let mut faults = vec![];
        let loads = [(&[1.0][..], 0.4), (&[1.0, 1.0, 1.0, 3.0, 25.0], 0.2), (&[1.0, 1000.0], 0.07)];
        for ((masses, pace), is_cornered) in loads.into_iter().flat_map(|load| [(load, false), (load, true)]) {
            let mut world = World::<D>::default();
            let (bodies, side) = crowd(&mut world, &mut Rng::new(3), 300, &[Sort::Ball], masses);
            pen(&mut world, Pen::ThinBoxes, side);
            let goal = D::Vector::splat(if is_cornered { -5.0 } else { side as f32 / 2.0 });
            let moves: Vec<_> = (0..400).map(|_| chase(&mut world, &bodies, goal, pace)).collect();
            let (shake, longest) = (shake(&moves[398..]) / pace, longest(&moves));
            let worst = worst_overlap(&world, &bodies);
            let line = format!("{masses:?}, cornered {is_cornered}: shake {shake}, move {longest}, overlap {worst}");
            println!("{line}");
            if shake > 0.05 || longest > 1.0 || worst > 0.25 {
                faults.push(line);
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }

    fn a_deep_crowd_of_boxes_among_pillars_is_calm_and_flings_nothing<D: Space>() {
        for (seed, sorts) in [(2, &[Sort::Cuboid][..]), (3, &[Sort::Cuboid, Sort::Ball])] {
            let (mut world, mut rng, pace) = (World::<D>::default(), Rng::new(seed), 0.15);
            let (bodies, side) = crowd(&mut world, &mut rng, [600, 200][D::N - 2], sorts, &[1.0]);
            for _ in 0..10 {
                let shape = rng.pick(&[Shape::ball(1.5), Shape::cuboid(D::Vector::splat(2.5))]);
                let at = rng.vector::<D::Vector>(0.15, 0.85) * side as f32;
                world.insert(Body::fixed().at(at).with(Collider::solid(shape))).unwrap();
            }
            let goal = D::Vector::splat(side as f32 / 2.0);
            let moves: Vec<_> = (0..300).map(|_| chase(&mut world, &bodies, goal, pace)).collect();
            let (shake, longest) = (shake(&moves[280..]) / pace, longest(&moves[20..]));
            assert!(shake < 0.05 && longest < 1.0, "seed {seed}: shake {shake}, move {longest}");
        }
    }

    fn bodies_of_two_solids_that_are_spawned_in_each_other_beside_a_wall_are_not_flung<D: Space>() {
        for mut rng in seeds(12) {
            let mut world = World::<D>::default();
            pen(&mut world, Pen::ThinBoxes, 400);
            let block = |size: f32| Collider::solid(Shape::cuboid(D::Vector::splat(size)));
            let figure = Body::dynamic().with(block(0.9)).with(block(0.5).at(D::v(0.0, 0.6)));
            let mut add = |_| {
                let at = D::xyz(200.0, 0.45, 200.0) + rng.vector::<D::Vector>(0.0, 1.0) * D::xyz(3.0, 3.0, 1.0);
                world.insert(figure.clone().at(at)).unwrap()
            };
            let bodies: Vec<_> = (0..12).map(&mut add).collect();
            let moves: Vec<_> = (0..10).map(|_| chase(&mut world, &bodies, D::v(0.0, -1e6), 0.05)).collect();
            assert!(longest(&moves) < 1.5, "{}", longest(&moves));
        }
    }

    fn a_fast_crowd_of_swept_solids_flings_nothing<D: Space>() {
        for mut rng in seeds(3) {
            let mut world = World::<D>::default();
            let (bodies, side) = crowd(&mut world, &mut rng, 100, &[Sort::Ball, Sort::Cuboid], &[1.0, 1.0, 25.0]);
            bodies.iter().for_each(|&body| edit(&mut world, body, |collider| collider.swept = true));
            let goal = D::Vector::splat(side as f32 / 2.0);
            let moves: Vec<_> = (0..60).map(|_| chase(&mut world, &bodies, goal, 0.5)).collect();
            assert!(longest(&moves) < 1.0, "{}", longest(&moves));
        }
    }

    fn a_fast_crowd_of_swept_solids_is_calm<D: Space>() {
        for (mut rng, masses) in seeds(1).flat_map(|rng| [(rng.clone(), &[1.0][..]), (rng, &[1.0, 1.0, 25.0])]) {
            let mut world = World::<D>::default();
            let (bodies, side) = crowd(&mut world, &mut rng, 200, &[Sort::Ball], masses);
            bodies.iter().for_each(|&body| edit(&mut world, body, |collider| collider.swept = true));
            let goal = D::Vector::splat(side as f32 / 2.0);
            let moves: Vec<_> = (0..600).map(|_| chase(&mut world, &bodies, goal, 0.25)).collect();
            let shake = shake(&moves[570..]) / DT;
            assert!(shake < 0.2, "{masses:?}: shake {shake}");
        }
    }

    fn a_heavy_swept_solid_rams_an_idle_pack_and_leaves_no_deep_overlap<D: Space>() {
        let mut world = World::<D>::default();
        let (row, ball) = (5usize, Collider::solid(Shape::ball(0.5)));
        let place = |i: usize| D::Vector::from_fn(|axis| (i / row.pow(axis as u32) % row) as f32);
        let mut add = |i| world.insert(Body::dynamic().at(place(i)).with(ball.clone())).unwrap();
        let mut bodies: Vec<_> = (0..row.pow(D::N as u32)).map(&mut add).collect();
        let ram = Body::dynamic().mass(1000.0).at(D::xyz(-2.0, 1.8, 1.8)).velocity(D::v(0.95 / DT, 0.0));
        bodies.push(world.insert(ram.with(ball.swept())).unwrap());
        for _ in 0..12 {
            world.step(DT).unwrap();
            let deepest = worst_overlap(&world, &bodies);
            assert!(deepest < 0.1, "{deepest}");
        }
    }

    fn a_far_crowd_changes_no_bit<D: Space>() {
        for seed in seeds(4) {
            let [alone, in_company] = [0, 60].map(|others| {
                let (mut world, mut rng, far) = (World::<D>::default(), seed.clone(), D::Vector::splat(300.0));
                let (count, pace) = (rng.pick(&[3, 10, 40]), rng.pick(&[0.02, 0.2]));
                let (bodies, side) =
                    crowd(&mut world, &mut rng, count, &[Sort::Ball, Sort::Cuboid], &[1.0, 5.0, 100.0]);
                pen(&mut world, Pen::ThinBoxes, side);
                for _ in 0..others {
                    let ball =
                        Body::dynamic().at(far + rng.vector(0.0, 3.0)).velocity(rng.vector::<D::Vector>(-9.0, 9.0));
                    world.insert(ball.with(Collider::solid(Shape::ball(0.5)))).unwrap();
                }
                (0..60).map(|_| chase(&mut world, &bodies, D::Vector::splat(-5.0), pace)).collect::<Vec<_>>()
            });
            assert!(alone == in_company);
        }
    }

    fn an_overcrowded_place_costs_no_other_its_contacts<D: Space>() {
        let mut world = World::<D>::default();
        let (bodies, side) = crowd(&mut world, &mut Rng::new(4), 200, &[Sort::Ball], &[1.0]);
        world.insert(Body::dynamic().with(Collider::trigger(Shape::ball(4.0 * side as f32)))).unwrap();
        (0..60).for_each(|_| _ = chase(&mut world, &bodies, D::Vector::splat(side as f32 / 2.0), 0.1));
        let mut overcrowded = world.clone();
        let heap = Body::dynamic().at(D::Vector::splat(900.0)).with(Collider::trigger(Shape::ball(0.5)));
        (0..1500).for_each(|_| _ = overcrowded.insert(heap.clone()).unwrap());
        assert!(overcrowded.step(DT).unwrap().overcrowded && !world.step(DT).unwrap().overcrowded);
        for body in bodies {
            let seen = |world: &World<D>| {
                let partners =
                    world.contacts_for(first_collider(world, body)).unwrap().map(|contact| contact.other.body);
                (world.position(body).unwrap(), partners.collect::<Vec<_>>())
            };
            assert_eq!(seen(&overcrowded), seen(&world));
        }
    }

    fn bodies_spawned_on_one_point_spread_along_every_axis<D: Space>() {
        for (shape, count) in [(Shape::ball(0.5), 12), (Shape::ball(0.5), 100), (Shape::cuboid(D::Vector::ONE), 40)] {
            let mut world = World::<D>::default();
            let body = Body::dynamic().with(Collider::solid(shape));
            let bodies: Vec<_> = (0..count).map(|_| world.insert(body.clone()).unwrap()).collect();
            (0..100).for_each(|_| _ = world.step(DT).unwrap());
            assert!(pairs(&world, &bodies).iter().all(|pair| pair.2 > -0.01));
            let reach =
                bodies.iter().fold(D::Vector::ZERO, |most, &body| most.max(world.position(body).unwrap().abs()));
            let packed = (count as f32).powf(1.0 / D::N as f32) / 2.0;
            assert!((0..D::N).all(|axis| (0.5 * packed..2.5 * packed).contains(&reach[axis])), "{count}: {reach:?}");
        }
    }

    fn a_pen_of_500_balls_pressed_into_a_corner_loses_none<D: Space>() {
        for (walls, rounds, way) in [(Pen::ThinBoxes, 1, 1.0), (Pen::Cells, 6, -1.0), (Pen::Sheets, 2, -1.0)] {
            let mut world = World::<D>::new(Settings::default().iterations(rounds)).unwrap();
            let (balls, side) = crowd(&mut world, &mut Rng::new(1), 500, &[Sort::Ball], &[1.0]);
            pen(&mut world, walls, side);
            balls.iter().for_each(|&ball| world.set_velocity(ball, D::Vector::splat(way * 18.0)).unwrap());
            for _ in 0..80 {
                world.step(DT).unwrap();
                assert_penned(&world, &balls, side);
            }
        }
    }

    fn walls_hold_mixed_shapes_and_masses_at_any_speed<D: Space>() {
        for mut rng in seeds(6) {
            let mut world = World::<D>::new(Settings::default().iterations(rng.pick(&[1, 3, 6]))).unwrap();
            let sorts = [Sort::Ball, Sort::Cuboid, Sort::Ball, Sort::Cuboid, Sort::Cylinder];
            let (bodies, side) = crowd(&mut world, &mut rng, 50, &sorts, &[0.01, 1.0, 1000.0]);
            pen(&mut world, rng.pick(&[Pen::ThinBoxes, Pen::Cells, Pen::Sheets]), side);
            for &body in &bodies {
                edit(&mut world, body, |collider| collider.swept = rng.chance(0.1));
                world.set_character(body, rng.chance(0.1).then(Character::default)).unwrap();
            }
            for _ in 0..5 {
                let velocity = rng.direction::<D::Vector>() * rng.pick(&[5.0, 20.0, 60.0, 600.0]);
                bodies.iter().for_each(|&body| world.set_velocity(body, velocity).unwrap());
                for _ in 0..15 {
                    world.step(DT).unwrap();
                    assert_penned(&world, &bodies, side);
                }
            }
        }
    }

    fn a_packed_crowd_neither_boils_nor_is_crushed_nor_springs_apart<D: Space>() {
        let (balls, boxes, mixed) = (&[Sort::Ball][..], &[Sort::Cuboid][..], &[Sort::Ball, Sort::Cuboid][..]);
        let mut faults = vec![];
        for (sorts, masses) in [(balls, &[1.0][..]), (boxes, &[1.0]), (mixed, &[1.0, 2.0, 5.0])] {
            for against in [None, Some(Pen::Cells), Some(Pen::ThinBoxes)] {
                let mut world = World::<D>::default();
                let (bodies, side) = crowd(&mut world, &mut Rng::new(2), 125, sorts, masses);
                against.into_iter().for_each(|walls| pen(&mut world, walls, side));
                let goal = D::Vector::splat(if against.is_some() { -5.0 } else { side as f32 / 2.0 });
                let mut speed = 0.0;
                for _ in 0..600 {
                    for &body in &bodies {
                        let toward = goal - world.position(body).unwrap();
                        world.set_velocity(body, toward * (3.0 / toward.length().max(1e-6))).unwrap();
                    }
                    speed = mean_travel(&mut world, &bodies) / DT;
                }
                let depths: Vec<_> = pairs(&world, &bodies).iter().map(|pair| -pair.2).filter(|&d| d > 1e-4).collect();
                let mean = depths.iter().sum::<f32>() / depths.len().max(1) as f32;
                let worst = depths.into_iter().fold(0.0, f32::max);
                bodies.iter().for_each(|&body| world.set_velocity(body, D::Vector::ZERO).unwrap());
                let spread: f32 = (0..60).map(|_| mean_travel(&mut world, &bodies)).sum();
                if speed > 0.3 || mean > 0.02 || worst > 0.15 || spread > 0.2 {
                    faults.push(format!(
                        "{sorts:?}, {against:?}: speed {speed}, overlap {mean} to {worst}, spread {spread}"
                    ));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }

    fn every_solid_pair_that_ends_a_step_touching_is_reported_and_counted<D: Space>() {
        for mut rng in seeds(6) {
            let mut world = World::<D>::new(Settings::default().iterations(rng.pick(&[1, 2, 6]))).unwrap();
            let (bodies, side) = crowd(&mut world, &mut rng, 40, &[Sort::Ball, Sort::Cuboid], &[1.0, 30.0]);
            for step in 0..60 {
                let body = rng.pick(&bodies);
                world.set_position(body, rng.vector::<D::Vector>(0.0, side as f32)).unwrap();
                for &body in &bodies {
                    let toward = D::Vector::splat(side as f32 / 2.0) - world.position(body).unwrap();
                    world.set_velocity(body, toward * rng.float(0.0, 12.0)).unwrap();
                }
                let unresolved = world.step(DT).unwrap().unresolved as usize;
                let pairs = pairs(&world, &bodies);
                for &(a, b, gap) in pairs.iter().filter(|pair| pair.2 < 5e-5) {
                    let mut partners = world.contacts_for(first_collider(&world, a)).unwrap();
                    assert!(partners.any(|contact| contact.other.body == b), "step {step}: missed a gap of {gap}");
                }
                let [least, most] = [-1.2e-4, -0.8e-4].map(|limit| pairs.iter().filter(|pair| pair.2 < limit).count());
                assert!((least..=most).contains(&unresolved), "step {step}: {unresolved}, not {least} to {most}");
            }
        }
    }
);
