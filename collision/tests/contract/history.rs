//! Indexes, caches and sleep decide what things cost, and never what happens.

use crate::support::*;

fn ball<D: Space>(rng: &mut Rng) -> Body<D> {
    let shape = Shape::ball(rng.pick(&[0.2, 0.5, 0.5, 2.0]));
    let collider = if rng.chance(0.3) { Collider::trigger(shape) } else { Collider::solid(shape) };
    let body = if rng.chance(0.3) { Body::fixed() } else { Body::dynamic() };
    body.at(rng.vector::<D::Vector>(-30.0, 30.0)).with(collider.layer(1 << rng.below(3)).mask(0))
}

fn change_some<D: Space>(world: &mut World<D>, rng: &mut Rng) {
    let (mut bodies, change) = (world.bodies().collect::<Vec<_>>(), rng.below(7));
    for _ in 0..rng.pick(&[1, 1, 3, 30, 300]) {
        let index = rng.below(bodies.len());
        let body = bodies[index];
        match change {
            0 => world.set_position(body, rng.vector::<D::Vector>(-30.0, 30.0)).unwrap(),
            1 => world.set_position(body, world.position(body).unwrap() + rng.vector(-0.3, 0.3)).unwrap(),
            2 => world.set_enabled(body, rng.chance(0.7)).unwrap(),
            3 => edit(world, body, |collider| *collider = ball(rng).colliders.remove(0)),
            4 => {
                world.remove(body).unwrap();
                bodies[index] = world.insert(ball(rng)).unwrap();
            }
            _ => world.set_velocity(body, rng.direction::<D::Vector>() * rng.pick(&[0.0, 1.0])).unwrap(),
        }
    }
    for _ in 0..if change < 5 { 0 } else { rng.pick(&[1, 1, 2, 40]) } {
        world.step(0.2).unwrap();
    }
    if rng.chance(0.5) {
        bodies.into_iter().for_each(|body| world.set_velocity(body, D::Vector::ZERO).unwrap());
    }
}

/// Cells of four kinds: full, a trigger, one that sticks out, and one on another layer.
fn patch<D: Space>(world: &mut World<D>, rng: &mut Rng) -> TerrainId {
    let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
    let mut cells = world.terrain_mut(terrain).unwrap();
    let tall = Part::solid().cuboid(D::Vector::splat(0.25), D::xyz(0.75, 1.5, 0.75));
    for part in [Part::solid(), Part::trigger(), tall, Part::solid().layer(2)] {
        cells.add_kind(Kind::default().with(part)).unwrap();
    }
    cells.set_origin(rng.vector::<D::Vector>(-3.0, 3.0)).unwrap();
    cells.fill(D::cell(-2, -1, -2), D::cell(2, -1, 2), KindId(0)).unwrap();
    terrain
}

fn change_terrain<D: Space>(world: &mut World<D>, rng: &mut Rng) {
    let terrain = rng.pick(&world.terrains().collect::<Vec<_>>());
    let mut cells = world.terrain_mut(terrain).unwrap();
    let (from, kind): (D::Cell, _) = (Cell::from_fn(|_| rng.int(-3, 2)), KindId(rng.below(4) as u16));
    let to = from + Cell::from_fn(|_| rng.int(0, 1));
    match rng.below(24) {
        0 => cells.set_origin(rng.vector::<D::Vector>(-3.0, 3.0) * rng.pick(&[1.0, 100.0])).unwrap(),
        1 => cells.set_enabled(rng.chance(0.7)),
        2 => cells.set_kind(kind, Kind::default().with(Part::solid().layer(1 << rng.below(3)))).unwrap(),
        3 => {
            world.remove_terrain(terrain).unwrap();
            patch(world, rng);
        }
        4..8 => cells.unload(from, to).unwrap(),
        8..12 => cells.set(D::cell(rng.pick(&[-70, 70]), 0, 0), kind).unwrap(),
        12..15 => cells.unload(D::cell(-70, 0, 0), D::cell(70, 0, 0)).unwrap(),
        _ => cells.fill(from, to, rng.chance(0.6).then_some(kind)).unwrap(),
    }
}

fn answers<D: Space>(world: &World<D>, from: D::Vector, direction: D::Vector, filter: Filter<D>) -> String {
    let (ball, mut hits) = (Shape::ball(1.5), vec![]);
    world.overlap_into(&ball, Pose::at(from), filter, &mut hits).unwrap();
    let rays = (world.ray(from, direction, filter), world.ray_all(from, direction, filter));
    format!(
        "{hits:?} {rays:?} {:?}",
        (world.nearest(from, filter), world.cast(&ball, Pose::at(from), direction, filter))
    )
}

both_dimensions!(
    fn queries_find_every_ball_however_the_world_came_to_be<D: Space>() {
        for mut rng in seeds(3) {
            let mut world = World::<D>::default();
            (0..500).for_each(|_| _ = world.insert(ball(&mut rng)).unwrap());
            for _ in 0..80 {
                change_some(&mut world, &mut rng);
                let (bodies, fresh) = (world.bodies().map(|id| (id, world.body(id).unwrap())), world.clone());
                let bodies: Vec<_> = bodies.filter(|(_, body)| body.enabled).collect();
                for index in 0..rng.pick(&[0, 1, 5, 200]) {
                    let (mask, triggers) = (rng.pick(&[1, 6, 7]), rng.chance(0.5));
                    let filter = if triggers { Filter::default().triggers() } else { Filter::default() }.mask(mask);
                    let (from, radius) = (rng.vector::<D::Vector>(-30.0, 30.0), 3.0 * D::N as f32);
                    let found = world.overlap(&Shape::ball(radius), Pose::at(from), filter).unwrap();
                    for (id, body) in bodies.iter().filter(|_| index % 20 == 0) {
                        let Collider { ref shape, layer, response, .. } = body.colliders[0];
                        let ShapeView::Ball { radius: own } = shape.view() else { unreachable!() };
                        let gap = (body.position - from).length() - radius - own;
                        let wanted = gap < 0.0 && layer & mask != 0 && (triggers || response == Response::Solid);
                        let count = found.iter().filter(|target| target.body() == Some(*id)).count();
                        assert!(gap.abs() < CLOSE || count == usize::from(wanted), "{body:?} found {count} times");
                    }
                    if index % 50 == 0 {
                        let direction = rng.direction();
                        assert_eq!(answers(&world, from, direction, filter), answers(&fresh, from, direction, filter));
                    }
                }
            }
        }
    }

    fn terrains_answer_as_their_restored_copies_do_and_as_each_does_alone<D: Space>() {
        for mut rng in seeds(6) {
            let mut world = World::<D>::default();
            (0..rng.pick(&[1, 8])).for_each(|_| _ = patch(&mut world, &mut rng));
            for _ in 0..40 {
                change_terrain(&mut world, &mut rng);
                let (restored, filter) = (World::<D>::from_snapshot(&world.snapshot()).unwrap(), Filter::default());
                let from = rng.vector::<D::Vector>(-5.0, 5.0) + D::v(rng.pick(&[-68.0, 0.0, 68.0]), 0.0);
                let direction = unit(rng.vector::<D::Vector>(-3.0, 3.0) - from);
                assert_eq!(answers(&world, from, direction, filter), answers(&restored, from, direction, filter));
                let alone = world.terrains().flat_map(|kept| {
                    let mut copy = world.clone();
                    world.terrains().filter(|&other| other != kept).for_each(|id| copy.remove_terrain(id).unwrap());
                    copy.overlap(&Shape::ball(3.0), Pose::at(from), filter).unwrap()
                });
                assert_eq!(world.overlap(&Shape::ball(3.0), Pose::at(from), filter).unwrap(), Vec::from_iter(alone));
            }
        }
    }

    fn idle_zones_hear_of_terrain_edits_as_busy_ones_do<D: Space>() {
        for mut rng in seeds(6) {
            let mut idle = World::<D>::default();
            (0..rng.pick(&[1, 4])).for_each(|_| _ = patch(&mut idle, &mut rng));
            for _ in 0..4 {
                let zone = Collider::trigger(random_convex(&mut rng)).layer(8).mask(rng.pick(&[1, 7]));
                let body = Body::fixed().at(rng.vector::<D::Vector>(-2.0, 2.0)).scaled(D::Vector::splat(2.0));
                idle.insert(body.with(zone)).unwrap();
            }
            let mut busy = idle.clone();
            for step in 0..150 {
                for _ in 0..rng.pick(&[0, 0, 1, 3]) {
                    change_terrain(&mut busy, &mut rng.clone());
                    change_terrain(&mut idle, &mut rng);
                }
                if rng.chance(0.3) {
                    idle = World::from_snapshot(&idle.snapshot()).unwrap();
                }
                for body in idle.bodies() {
                    busy.move_to(body, busy.position(body).unwrap(), D::IDENTITY).unwrap();
                }
                [&mut idle, &mut busy].into_iter().for_each(|world| _ = world.step(1.0).unwrap());
                assert_eq!(Vec::from_iter(idle.events()), Vec::from_iter(busy.events()), "step {step}");
            }
        }
    }

    fn a_dig_under_an_idle_zone_and_a_far_raft_cost_only_what_they_touch<D: Space>() {
        let mut world = World::<D>::default();
        let [map, raft] = [1, 2].map(|seed| patch(&mut world, &mut Rng::new(seed)));
        world.terrain_mut(map).unwrap().fill(D::cell(-15, -15, -3), D::cell(15, 15, 3), KindId(0)).unwrap();
        let zone = world.insert(Body::fixed().with(Collider::trigger(Shape::ball(12.0)))).unwrap();
        world.terrain_mut(raft).unwrap().set_origin(D::v(0.0, 20.0)).unwrap();
        assert!(world.step(1.0).unwrap().narrow_tests > 400);
        for x in 0..5 {
            world.terrain_mut(map).unwrap().set(D::cell(x, 0, 0), None).unwrap();
            world.terrain_mut(raft).unwrap().set_origin(D::v(x as f32, 500.0)).unwrap();
            assert_eq!(world.step(1.0).unwrap().narrow_tests, 0);
            let exit = only(cell_contacts(&world, zone).into_iter().filter(|contact| contact.phase != Stay).collect());
            assert_eq!((exit.phase, exit.cell), (Exit, D::cell(x, 0, 0)));
        }
    }

    fn a_move_to_where_it_is_holds_a_body_there_however_long_it_has_been_idle<D: Space>() {
        for (steps, teleports) in [(0, true), (80, true), (0, false), (80, false)] {
            let mut world = World::<D>::default();
            let body = world.insert(Body::fixed().with(Collider::solid(Shape::ball(1.0)))).unwrap();
            (0..steps).for_each(|_| _ = world.step(1.0).unwrap());
            world.move_to(body, D::Vector::ZERO, D::IDENTITY).unwrap();
            if teleports { world.set_position(body, D::v(5.0, 0.0)) } else { world.set_velocity(body, D::v(5.0, 0.0)) }
                .unwrap();
            world.step(1.0).unwrap();
            assert_eq!(world.position(body).unwrap(), D::Vector::ZERO);
        }
    }

    fn drawing_a_box_of_a_large_sheet_draws_only_what_is_near_it<D: Space>() {
        let (mut world, points) = (World::<D>::default(), Vec::from_iter((0..500).map(|x| D::v(x as f32, 0.0))));
        let sheet = Collider::solid(D::sheet(&points, D::xyz(0.0, 0.0, 1.0)));
        world.insert(Body::fixed().at(D::v(-100.0, 0.0)).with(sheet)).unwrap();
        let (mut near, mut all) = (vec![], vec![]);
        world.debug_lines_in(D::xyz(10.5, -2.0, -2.0), D::xyz(12.5, 2.0, 2.0), |line| near.push(line)).unwrap();
        world.debug_lines(|line| all.push(line));
        assert!(near.iter().all(|line| [line.from, line.to].iter().all(|end| (10.0..=13.0).contains(&end[0]))));
        all.retain(|line| line.from[0].max(line.to[0]) > 10.5 && line.from[0].min(line.to[0]) < 12.5);
        assert!(!all.is_empty() && all.iter().all(|line| near.contains(line)));
    }
);
