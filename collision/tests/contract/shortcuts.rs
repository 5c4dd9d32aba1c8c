//! The quick ways of moving a body give just what the general way does.

use crate::support::oracle::Figure;
use crate::support::*;

const RAMP: [(f32, f32); 3] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0)];

/// Steps of whole cells, with a few slabs, ramps, triggers, one-way cells and fixed bodies, and perhaps a border and a zone
/// whose bounds hold them all.
fn level<D: Space>(rng: &mut Rng, unit: f32, origin: D::Vector, up: f32) -> World<D> {
    let mut world = World::new(Settings::default().masks(rng.pick(&[Masks::Mutual, Masks::Directional]))).unwrap();
    let terrain = world.insert_terrain(D::Vector::splat(unit)).unwrap();
    let mut cells = world.terrain_mut(terrain).unwrap();
    cells.set_origin(origin).unwrap();
    let rock = cells.add_kind(Kind::solid()).unwrap();
    let oddities = [
        Part::solid().cuboid(D::Vector::ZERO, D::xyz(1.0, 0.5, 1.0)),
        Part::solid().cuboid(D::Vector::splat(0.3), D::xyz(0.7, 1.0, 0.7)),
        Part::solid().one_way(D::v(0.0, up)),
        Part::solid().layer(4),
        Part::solid().mask(4),
        Part::trigger(),
        Part::solid().convex([0.0, 1.0].into_iter().flat_map(|z| RAMP.map(|(x, y)| D::xyz(x, y, z)))),
    ];
    let oddities = oddities.map(|part| cells.add_kind(Kind::default().with(part)).unwrap());
    let kind_at = |cell: D::Cell| {
        let height = (cell[0].rem_euclid(16) - 8).abs() / 3;
        let is_ground = if up > 0.0 { cell[1] < height } else { cell[1] >= -height };
        if rng.chance(0.02) { Some(rng.pick(&oddities)) } else { is_ground.then_some(rock) }
    };
    cells.load(D::cell(-30, -5, -30), D::cell(30, 5, 30), kind_at).unwrap();
    (0..150 * (D::N - 1)).for_each(|_| add_post(&mut world, rng, unit, origin + D::v(0.0, 12.0 * up * unit)));
    let (arch, far) = ([(-19.0, 0.0), (-14.0, 11.0), (0.0, 15.0), (9.0, 10.0), (19.0, 0.0)], rng.pick(&[0.0, 300.0]));
    let border = D::sheet(&arch.map(|(x, y)| D::v(x + far, y * up)), D::xyz(0.0, 0.0, 30.0));
    let zone = Shape::cuboid(D::xyz(20.0, 30.0, 30.0));
    for (collider, shift) in [(Collider::solid(border), -far), (Collider::trigger(zone), 5.0)] {
        let body = Body::fixed().at(origin + D::v(shift * unit, 0.0)).scaled(D::Vector::splat(unit));
        if rng.chance(0.6) {
            world.insert(body.with(collider.layer(8).mask(2))).unwrap();
        }
    }
    world
}

/// Perhaps gives a body more colliders, in any order: a hurtbox, a sensor, a sheathed sword or a second solid.
fn with_gear<D: Space>(mut body: Body<D>, rng: &mut Rng) -> Body<D> {
    while body.colliders.len() < 4 && rng.chance(0.35) {
        let mut gear = if rng.chance(0.8) { Collider::trigger } else { Collider::solid }(random_convex(rng));
        (gear.offset, gear.enabled, gear.swept) = (rng.vector(-0.7, 0.7), rng.chance(0.8), rng.chance(0.05));
        let place = rng.below(body.colliders.len() + 1);
        body.colliders.insert(place, gear.layer(rng.pick(&[2, 16])).mask(rng.pick(&[0, 1, 8, 11])));
    }
    body
}

fn add_post<D: Space>(world: &mut World<D>, rng: &mut Rng, unit: f32, centre: D::Vector) {
    let shape = rng.pick(&[Sort::Cuboid, Sort::Cuboid, Sort::Ball, Sort::Capsule, Sort::Hull]).random(rng);
    let collider = if rng.chance(0.9) { Collider::solid(shape) } else { Collider::trigger(shape) };
    let at = centre + rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(40.0, 6.0, 6.0) * unit;
    world.insert(Body::fixed().at(at).scaled(D::Vector::splat(unit)).with(collider.layer(8).mask(2))).unwrap();
}

fn mover<D: Space>(rng: &mut Rng, unit: f32, origin: D::Vector, up: f32) -> Body<D> {
    let shapes = [Shape::ball(0.4), Shape::capsule(0.3, 1.8), Shape::cuboid(D::xyz(0.6, 1.8, 0.6))];
    let is_character = rng.chance(0.5);
    let shape = if is_character && rng.chance(0.7) { shapes[2].clone() } else { rng.pick(&shapes) };
    let shape = if rng.chance(0.2) { random_convex(rng) } else { shape };
    let at = rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(20.0, 2.0, 5.0)
        + D::v(0.0, up * if is_character { 6.0 } else { 9.0 });
    let is_solid = is_character || rng.chance(0.8);
    let collider = if is_solid { Collider::solid(shape) } else { Collider::trigger(shape) };
    let body = if is_solid || rng.chance(0.5) { Body::dynamic() } else { Body::fixed() };
    let body = body.at(origin + at * unit).scaled(D::Vector::splat(unit));
    let body = with_gear(body.with(collider.layer(2).mask(rng.pick(&[9, 9, 11]))), rng);
    let mut character =
        Character::default().up(D::v(0.0, up)).step_height(1.05 * unit).snap(rng.pick(&[0.0, 0.3 * unit]));
    character.floating = rng.chance(0.25);
    if is_character { body.character(character) } else { body }
}

/// A walled floor of slabs that are mostly flush, with a few that are a step, a gap, a conveyor, one-way or a zone.
fn paving<D: Space>(rng: &mut Rng, unit: f32, origin: D::Vector, up: f32) -> World<D> {
    let (mut world, width) = (World::default(), rng.pick(&[0.5, 2.0, 4.0, 16.0]));
    let across = (16.0 / width) as usize;
    let mut add = |at: D::Vector, collider: Collider<D>| {
        world.insert(Body::fixed().at(origin + at * unit).scaled(D::Vector::splat(unit)).with(collider)).unwrap();
    };
    for slab in 0..across.pow(D::N as u32 - 1) {
        let [x, z] = [slab % across, slab / across].map(|index| (index as f32 + 0.5) * width - 8.0);
        let (shape, mut height) = (Shape::cuboid(D::xyz(width, 1.0, width)), -0.5);
        let mut collider = Collider::solid(shape.clone());
        match rng.below(40) {
            0..4 => height += rng.pick(&[0.2, -0.2, 3e-5, -3e-5, 2e-4, -2e-4, 1.0]),
            4 => collider.surface_velocity = D::v(0.03 * unit, 0.0),
            5 => collider.one_way = Some(D::v(0.0, up)),
            6 => collider.shape = Shape::ball(0.5),
            7 | 8 => add(D::xyz(x, 0.5 * up, z), Collider::trigger(shape)),
            _ => {}
        }
        add(D::xyz(x, height * up, z), collider);
    }
    for side in 0..2 * D::N {
        let out = D::Vector::axis(side / 2);
        add(out * [8.5, -8.5][side % 2], Collider::solid(Shape::cuboid(D::Vector::splat(18.0) - out * 17.0)));
    }
    world
}

/// Scattered cells, some of which stick out, and posts, with long ways between them. It is 100 units across.
fn open_field<D: Space>(rng: &mut Rng, unit: f32, origin: D::Vector) -> (World<D>, TerrainId, KindId) {
    let mut world = World::<D>::default();
    let size = D::Vector::from_fn(|_| rng.pick(&[1.0, 1.0, 0.7, 2.0]));
    let terrain = world.insert_terrain(size * unit).unwrap();
    let mut cells = world.terrain_mut(terrain).unwrap();
    cells.set_origin(origin + rng.vector::<D::Vector>(-9.0, 9.0) * unit).unwrap();
    cells.set_unloaded(rng.pick(&[Unloaded::default(), Unloaded::default(), Unloaded::Blocks]));
    let overhanging = Part::solid().cuboid(D::xyz(-1.5, 0.0, 0.0), D::xyz(1.0, 3.0, 1.0));
    let parts = [Part::solid(), Part::trigger(), if rng.chance(0.5) { overhanging } else { Part::solid() }];
    let kinds = parts.map(|part| cells.add_kind(Kind::default().with(part)).unwrap());
    let kind_at = |_| rng.chance(0.01).then(|| rng.pick(&kinds));
    cells.load(D::cell(-70, -70, -8), D::cell(70, 70, 20), kind_at).unwrap();
    for row in [-36.0, -12.0, 12.0, 36.0] {
        (0..20).for_each(|_| add_post(&mut world, rng, unit, origin + D::v(0.0, row * unit)));
    }
    (world, terrain, kinds[0])
}

/// A body of many colliders takes no shortcut. The world itself has a spare one for a moment,
/// so that its fixed bodies stay awake for as long as the copy's.
fn without_shortcuts<D: Space>(world: &mut World<D>, bodies: &[BodyId]) -> World<D> {
    let (mut general, spare) = (world.clone(), Collider::trigger(Shape::ball(1.0)).disabled());
    for &body in bodies {
        (0..8).for_each(|_| _ = general.add_collider(body, spare.clone()).unwrap());
        let brief = world.add_collider(body, spare.clone()).unwrap();
        world.remove_collider(brief).unwrap();
    }
    general
}

fn assert_alike<D: Space>(quick: &World<D>, general: &World<D>, bodies: &[BodyId], step: usize) {
    for &body in bodies {
        let outcome =
            |world: &World<D>| (world.pose(body), world.slid_velocity(body), world.character_state(body).ok());
        assert_eq!(outcome(quick), outcome(general), "step {step}");
    }
    assert_eq!(quick.events().count(), general.events().count(), "step {step}");
    quick.events().zip(general.events()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "step {step}"));
}

both_dimensions!(
    fn a_body_moves_and_reports_alike_with_spare_colliders_that_rule_out_shortcuts<D: Space>() {
        for mut rng in seeds(8) {
            let (unit, up) = (rng.pick(&[1.0, 1.0, 16.0, 0.3]), rng.pick(&[1.0, -1.0]));
            let origin = rng.vector::<D::Vector>(-1.0, 1.0) * rng.pick(&[0.0, 3.0, 500.0]);
            let mut quick = level::<D>(&mut rng, unit, origin, up);
            let bodies: Vec<_> = (0..40).map(|_| quick.insert(mover(&mut rng, unit, origin, up)).unwrap()).collect();
            (0..20).for_each(|_| add_post(&mut quick, &mut rng, unit, origin + D::v(0.0, 12.0 * up * unit)));
            if rng.chance(0.5) {
                let sword = Collider::trigger(Shape::cuboid(D::xyz(0.1, 60.0, 60.0) * unit)).mask(2).swept();
                quick.insert(Body::fixed().at(origin).velocity(D::v(0.05 * unit, 0.0)).with(sword)).unwrap();
            }
            let mut general = without_shortcuts(&mut quick, &bodies);

            let (mut headings, mut tests) = (vec![D::Vector::ZERO; bodies.len()], [0; 2]);
            for step in 0..300 {
                for (&body, heading) in bodies.iter().zip(&mut headings) {
                    if rng.chance(0.05) {
                        *heading = rng.direction::<D::Vector>() * rng.pick(&[0.0, 0.01, 0.07, 0.07, 0.3]);
                        if quick.character_state(body).is_ok() {
                            heading[1] = up * rng.pick(&[0.0, 0.1, -1e-6, -0.01, -0.01, -0.2, -0.2]);
                        }
                    }
                    quick.set_velocity(body, *heading * unit).unwrap();
                    general.set_velocity(body, *heading * unit).unwrap();
                    if rng.chance(0.2) {
                        let Pose { position, rotation, .. } = quick.pose(body).unwrap();
                        let rotation =
                            if rng.chance(0.1) { D::turn(2 * (D::N - 2), rng.float(0.0, 0.3)) } else { rotation };
                        quick.move_to(body, position + *heading * (0.9 * unit), rotation).unwrap();
                        general.move_to(body, position + *heading * (0.9 * unit), rotation).unwrap();
                    }
                }
                tests[0] += quick.step(1.0).unwrap().narrow_tests;
                tests[1] += general.step(1.0).unwrap().narrow_tests;
                assert_alike(&quick, &general, &bodies, step);
            }
            assert_ne!(tests[0], tests[1], "no shortcut was taken");
        }
    }

    fn fast_shots_that_fly_straight_curve_and_leap_report_alike_too<D: Space>() {
        let mut enters = 0;
        for mut rng in seeds(8) {
            let (unit, origin) = (rng.pick(&[1.0, 16.0]), rng.vector::<D::Vector>(-1.0, 1.0) * rng.pick(&[0.0, 900.0]));
            let (mut quick, terrain, rock) = open_field::<D>(&mut rng, unit, origin);
            let mut add = |_| {
                let shape = rng.pick(&[Shape::ball(0.1), Shape::ball(0.02), Shape::cuboid(D::xyz(0.3, 0.1, 0.2))]);
                let mut collider = Collider::trigger(shape).layer(2).mask(9);
                (collider.stops, collider.swept) = (rng.chance(0.5), rng.chance(0.5));
                let body = if rng.chance(0.5) { Body::fixed() } else { Body::dynamic() };
                quick.insert(body.velocity(D::Vector::ONE).scaled(D::Vector::splat(unit)).with(collider)).unwrap()
            };
            let bodies: Vec<_> = (0..30).map(&mut add).collect();
            let mut general = without_shortcuts(&mut quick, &bodies);
            for step in 0..250 {
                for (index, &body) in bodies.iter().enumerate() {
                    let (mut position, mut velocity) = (quick.position(body).unwrap(), quick.velocity(body).unwrap());
                    let is_fired = (step + index) % 25 == 0;
                    if is_fired {
                        position = origin + rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(40.0, 40.0, 4.0) * unit;
                        let heading = [rng.direction(), D::Vector::axis(rng.below(2)), -D::Vector::axis(0)];
                        velocity = rng.pick(&heading) * D::xyz(1.0, 1.0, 0.2) * (rng.float(1.0, 4.0) * unit);
                    }
                    velocity[1] -= [0.0, 0.0, 0.0, 1e-3, 0.05][index % 5] * unit;
                    let is_pooled = is_fired && rng.chance(0.7);
                    for world in [&mut quick, &mut general] {
                        world.set_enabled(body, !is_pooled).unwrap();
                        world.set_position(body, position).unwrap();
                        world.set_velocity(body, velocity).unwrap();
                        world.set_enabled(body, true).unwrap();
                    }
                }
                if rng.chance(0.1) {
                    let cell = D::cell(rng.int(-40, 40), rng.int(-40, 40), 0);
                    for world in [&mut quick, &mut general] {
                        world.terrain_mut(terrain).unwrap().set(cell, rock).unwrap();
                    }
                }
                let (dt, mut fresh) = (rng.pick(&[1.0, 1.0, 0.8, 1.7]), quick.clone());
                assert_eq!(quick.step(dt), fresh.step(dt), "step {step}");
                general.step(dt).unwrap();
                assert_alike(&quick, &general, &bodies, step);
                enters += quick.events_in(Enter).count();
            }
        }
        assert!(enters > 1000, "{enters}");
    }

    fn a_shot_that_is_nudged_onto_a_corner_just_beside_its_way_hears_it<D: Space>() {
        for gap in [0.002, 0.005, 0.01, 0.02] {
            let (mut world, aside) = (World::<D>::default(), D::v(1.0, -1.0));
            let post = Collider::solid(Shape::cuboid(D::Vector::ONE));
            world.insert(Body::fixed().at(D::v(6.0, 6.0) + aside * (0.6 + gap)).with(post)).unwrap();
            (0..100).for_each(|_| _ = world.step(1.0).unwrap());
            let shot = Collider::trigger(Shape::cuboid(D::Vector::splat(0.2)));
            let shot = world.insert(Body::fixed().with(shot)).unwrap();
            for nudge in [0.0, 0.0, 1.2 * gap] {
                world.set_velocity(shot, D::v(2.0, 2.0) + aside * nudge).unwrap();
                world.step(1.0).unwrap();
            }
            assert_eq!(phases(&world, shot), [Enter], "{gap}");
        }
    }

    fn bodies_in_the_corners_of_a_room_of_boxes_move_and_report_alike_too<D: Space>() {
        for mut rng in seeds(12) {
            let (unit, origin) = (rng.pick(&[1.0, 16.0]), rng.vector::<D::Vector>(-1.0, 1.0) * rng.pick(&[0.0, 500.0]));
            let mut quick = World::<D>::default();
            let mut add = |body: Body<D>, at: D::Vector, shape: Shape<D>| {
                let body = body.at(origin + at * unit).scaled(D::Vector::splat(unit));
                quick.insert(body.with(Collider::solid(shape))).unwrap()
            };
            // Each side is two flush boxes, so it has a seam.
            for side in 0..4 * D::N {
                let (out, along) = (D::Vector::axis(side / 4), D::Vector::axis((side / 4 + 1) % D::N));
                let at = out * [3.0, -3.0][side % 2] + along * [2.0, -2.0][side / 2 % 2];
                add(Body::fixed(), at, Shape::cuboid(D::Vector::splat(8.0) - out * 7.0 - along * 4.0));
            }
            let shapes = [Shape::ball(0.4), Shape::ball(0.6), Shape::capsule(0.3, 1.2), Shape::cuboid(D::Vector::ONE)];
            add(Body::fixed(), D::Vector::splat(rng.pick(&[1.5, 2.0, 2.5])), rng.pick(&shapes));
            let bodies: Vec<_> =
                (0..10).map(|_| add(Body::dynamic(), rng.vector(-1.5, 1.0), rng.pick(&shapes))).collect();
            let mut general = without_shortcuts(&mut quick, &bodies);
            for step in 0..300 {
                for &body in &bodies {
                    if step == 0 || rng.chance(0.03) {
                        let diagonal = D::Vector::from_fn(|_| rng.pick(&[-1.0, 0.0, 1.0]));
                        let heading = if rng.chance(0.5) { diagonal } else { rng.direction() };
                        let velocity = heading * rng.pick(&[0.05, 0.2, 0.7]) * unit;
                        quick.set_velocity(body, velocity).unwrap();
                        general.set_velocity(body, velocity).unwrap();
                    }
                }
                quick.step(1.0).unwrap();
                general.step(1.0).unwrap();
                assert_alike(&quick, &general, &bodies, step);
            }
        }
    }

    fn bodies_of_any_convex_shape_among_walls_of_any_shape_move_and_report_alike_too<D: Space>() {
        let mut tests = [0; 2];
        for mut rng in seeds(8) {
            let (unit, origin) = (rng.pick(&[1.0, 16.0]), rng.vector::<D::Vector>(-1.0, 1.0) * rng.pick(&[0.0, 500.0]));
            let mut quick = match rng.chance(0.6) {
                true => paving::<D>(&mut rng, unit, origin, 1.0),
                false => level::<D>(&mut rng, unit, origin + D::v(0.0, -2.0 * unit), 1.0),
            };
            let mut add = |body: Body<D>, collider: Collider<D>, rng: &mut Rng| {
                let turns = [D::IDENTITY, D::turn(2 * (D::N - 2), rng.float(0.0, 7.0)), D::random_rotation(rng)];
                let at = rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(7.0, 3.0, 3.0) + D::v(0.0, 4.0);
                let body = body.at(origin + at * unit).rotated(rng.pick(&turns)).scaled(D::Vector::splat(unit));
                quick.insert(with_gear(body.with(collider), rng)).unwrap()
            };
            for _ in 0..8 {
                let kind = if rng.chance(0.8) { Collider::solid } else { Collider::trigger };
                add(Body::fixed(), kind(random_convex(&mut rng)), &mut rng);
            }
            for _ in 0..rng.pick(&[0, 6]) {
                let corners: Vec<_> = (0..6).map(|x| D::v(x as f32 - 2.5, rng.pick(&[0.0, 0.0, 0.3, -1.0]))).collect();
                let shapes = [D::sheet(&corners, D::xyz(0.0, 0.0, 4.0)), D::concave(&mut rng)];
                let kind = if rng.chance(0.8) { Collider::solid } else { Collider::trigger };
                add(Body::fixed(), kind(rng.pick(&shapes)), &mut rng);
            }
            let mut member = |_| {
                let floats = Body::dynamic().character(Character::default().floating());
                let body = if rng.chance(0.2) { floats } else { Body::dynamic() };
                add(body, Collider::solid(random_convex(&mut rng)).layer(2).mask(11), &mut rng)
            };
            let bodies: Vec<_> = (0..16).map(&mut member).collect();
            let mut general = without_shortcuts(&mut quick, &bodies);
            for step in 0..200 {
                for &body in &bodies {
                    if step == 0 || rng.chance(0.03) {
                        let heading = rng.direction::<D::Vector>() + D::v(0.0, rng.pick(&[0.0, -1.0]));
                        let velocity = heading * rng.pick(&[0.0, 0.05, 0.05, 0.2]) * unit;
                        quick.set_velocity(body, velocity).unwrap();
                        general.set_velocity(body, velocity).unwrap();
                    }
                }
                tests[0] += quick.step(1.0).unwrap().narrow_tests;
                tests[1] += general.step(1.0).unwrap().narrow_tests;
                assert_alike(&quick, &general, &bodies, step);
            }
        }
        assert_ne!(tests[0], tests[1], "no shortcut was taken");
    }

    fn characters_that_jostle_on_a_floor_of_boxes_move_and_report_alike_too<D: Space>() {
        let mut tests = [0; 2];
        for mut rng in seeds(12) {
            let (unit, up) = (rng.pick(&[1.0, 1.0, 16.0, 0.3]), rng.pick(&[1.0, -1.0]));
            let origin = rng.vector::<D::Vector>(-1.0, 1.0) * rng.pick(&[0.0, 3.0, 500.0]);
            let mut quick = paving::<D>(&mut rng, unit, origin, up);
            let shapes = [Shape::ball(0.5), Shape::capsule(0.4, 1.8), Shape::cuboid(D::xyz(0.6, 1.8, 0.6))];
            let mut add = |_| {
                let mut character = Character::default().up(D::v(0.0, up)).step_height(0.3 * unit);
                (character.edge_guard, character.bodies_as_ground) = (rng.chance(0.1), rng.chance(0.1));
                let at = rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(7.0, 0.5, 3.0) + D::v(0.0, 2.0 * up);
                let body = Body::dynamic().mass(rng.pick(&[1.0, 5.0])).at(origin + at * unit);
                let body = body.character(character.snap(rng.pick(&[0.0, 0.3, 3.0]) * unit));
                let turns = [D::IDENTITY, D::turn(2 * (D::N - 2), rng.float(0.0, 7.0)), D::random_rotation(&mut rng)];
                let body = match rng.chance(0.5) {
                    true => body.with(Collider::solid(rng.pick(&shapes))),
                    false => body.rotated(rng.pick(&turns)).with(Collider::solid(random_convex(&mut rng))),
                };
                quick.insert(with_gear(body.scaled(D::Vector::splat(unit)), &mut rng)).unwrap()
            };
            let bodies: Vec<_> = (0..[8, 24][D::N - 2]).map(&mut add).collect();
            let mut general = without_shortcuts(&mut quick, &bodies);
            for step in 0..250 {
                for &body in &bodies {
                    if step == 0 || rng.chance(0.05) {
                        let mut velocity = rng.direction::<D::Vector>() * rng.pick(&[0.0, 0.01, 0.07, 0.07, 0.3]);
                        velocity[1] = up * rng.pick(&[0.0, 0.02, -1e-6, -0.01, -0.01, -0.2, -0.2, -0.5]);
                        quick.set_velocity(body, velocity * unit).unwrap();
                        general.set_velocity(body, velocity * unit).unwrap();
                    }
                }
                tests[0] += quick.step(1.0).unwrap().narrow_tests;
                tests[1] += general.step(1.0).unwrap().narrow_tests;
                assert_alike(&quick, &general, &bodies, step);
            }
        }
        assert_ne!(tests[0], tests[1], "no shortcut was taken");
    }

    fn a_ball_that_turns_on_its_way_among_walls_ends_where_one_that_does_not_turn_does<D: Space>() {
        let (mut rng, mut plain) = (Rng::new(7), World::<D>::default());
        (0..60).for_each(|_| add_post(&mut plain, &mut rng, 0.5, D::Vector::ZERO));
        let ball = plain.insert(Body::dynamic().with(Collider::solid(Shape::ball(0.4)).layer(2))).unwrap();
        let (mut turning, mut blocked) = (plain.clone(), 0);
        for _ in 0..500 {
            let goal = rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(20.0, 3.0, 3.0);
            let rotation = D::random_rotation(&mut rng);
            plain.move_to(ball, goal, plain.rotation(ball).unwrap()).unwrap();
            turning.move_to(ball, goal, rotation).unwrap();
            plain.step(1.0).unwrap();
            turning.step(1.0).unwrap();
            assert_eq!(turning.pose(ball), Ok(Pose::at(plain.position(ball).unwrap()).rotated(rotation)));
            blocked += usize::from(plain.position(ball) != Ok(goal));
        }
        assert!(blocked > 50, "{blocked}");
    }

    fn a_body_that_is_turned_has_the_shape_of_one_that_was_made_so<D: Space>() {
        for mut rng in seeds(300) {
            let yaw = |rng: &mut Rng| D::raw_rotation([0.0, 0.6, 0.0, rng.pick(&[0.8, -0.8])]);
            let turn = |rng: &mut Rng| if rng.chance(0.6) { yaw(rng) } else { maybe_rotation::<D>(rng) };
            let offsets = [D::Vector::ZERO, D::v(0.0, 0.9), D::v(0.4, 0.0)];
            let mut collider = Collider::solid(random_convex::<D>(&mut rng)).at(rng.pick(&offsets));
            collider.rotation = if rng.chance(0.3) { turn(&mut rng) } else { collider.rotation };
            let on_body = Figure::new(&collider.shape, Pose { position: collider.offset, rotation: collider.rotation });
            let (body, last) = (Body::dynamic().with(collider), turn(&mut rng));
            let [mut turned, mut made] = [(); 2].map(|()| World::<D>::default());
            let id = turned.insert(body.clone().rotated(turn(&mut rng))).unwrap();
            turned.set_rotation(id, last).unwrap();
            made.insert(body.rotated(last)).unwrap();
            let from = rng.direction::<D::Vector>() * 5.0;
            let nearest = |world: &World<D>| world.nearest(D::rotate(last, from), Filter::default()).unwrap().unwrap();
            assert_eq!(nearest(&turned), nearest(&made));
            // From five units away, parry's distance to a hull can be over a thousandth long.
            assert!((nearest(&turned).distance - on_body.distance(from)).abs() < 5e-3);
        }
    }

    fn a_crowd_that_presses_its_members_on_walls_moves_and_reports_alike_too<D: Space>() {
        for mut rng in seeds(6) {
            let (unit, origin) = (rng.pick(&[1.0, 16.0]), rng.vector::<D::Vector>(-1.0, 1.0) * rng.pick(&[0.0, 500.0]));
            let mut quick = level::<D>(&mut rng, unit, origin, 1.0);
            let shapes = [Shape::ball(0.4), Shape::ball(0.7), Shape::capsule(0.3, 1.2), Shape::cuboid(D::Vector::ONE)];
            let mut add = |_| {
                let at = rng.vector::<D::Vector>(-1.0, 1.0) * D::xyz(12.0, 5.0, 3.0) + D::v(0.0, 10.0);
                let body = Body::dynamic().mass(rng.pick(&[1.0, 1.0, 8.0])).at(origin + at * unit);
                let body = if rng.chance(0.2) { body.character(Character::default().floating()) } else { body };
                let collider = Collider::solid(rng.pick(&shapes)).layer(2).mask(11);
                quick.insert(with_gear(body.scaled(D::Vector::splat(unit)).with(collider), &mut rng)).unwrap()
            };
            let bodies: Vec<_> = (0..60).map(&mut add).collect();
            let (mut general, mut goal) = (without_shortcuts(&mut quick, &bodies), origin);
            for step in 0..200 {
                if step % 50 == 0 {
                    goal = origin + D::v(rng.pick(&[-8.0, 0.0, 8.0]), rng.pick(&[0.0, 8.0, 14.0])) * unit;
                }
                for &body in &bodies {
                    let toward = goal - quick.position(body).unwrap();
                    let velocity = toward * (0.15 * unit / toward.length().max(unit));
                    quick.set_velocity(body, velocity).unwrap();
                    general.set_velocity(body, velocity).unwrap();
                }
                quick.step(1.0).unwrap();
                general.step(1.0).unwrap();
                assert_alike(&quick, &general, &bodies, step);
            }
        }
    }
);
