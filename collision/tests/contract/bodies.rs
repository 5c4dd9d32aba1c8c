//! Bodies, colliders, scale and ids.

use crate::support::*;

fn covers<D: Space>(world: &World<D>, x: f32, y: f32) -> bool {
    !world.point(D::v(x, y), Filter::default().triggers()).unwrap().is_empty()
}

both_dimensions!(
    fn a_body_reads_back_as_it_was_given<D: Space>() {
        for mut rng in seeds(20) {
            let collider = Collider::solid(random_convex(&mut rng)).at(D::v(1.0, 2.0)).layer(6).mask(9).user_data(5);
            let body = Body::<D>::dynamic().at(D::v(3.0, 4.0)).rotated(D::random_rotation(&mut rng)).mass(2.5);
            let body = body.scaled(D::Vector::splat(-2.0)).velocity(D::v(5.0, 6.0)).user_data(u64::MAX);
            let body = body.with(collider.swept()).with(Collider::trigger(random_shape(&mut rng)).disabled());
            let mut world = World::default();
            let id = world.insert(body.clone()).unwrap();
            assert_eq!(world.body(id).unwrap(), body);
            assert!(world.colliders(id).unwrap().all(|collider| world.body_of(collider) == Ok(id)));
        }
    }

    fn a_velocity_moves_fixed_and_dynamic_bodies_with_or_without_colliders<D: Space>() {
        for mut s in Stage::<D>::all() {
            let ids = s.add_all(|s| [Body::fixed(), Body::dynamic()].map(|body| body.at(s.at([0.0; 2]))));
            let solid = s.add(|s| s.mover(s.ball(1.0), [0.0; 2]));
            for id in ids.into_iter().chain([solid]) {
                s.drive(id, [0.5, -0.25]);
            }
            s.run(4);
            ids.into_iter().chain([solid]).for_each(|id| s.assert_at(id, [2.0, -1.0]));
        }
    }

    fn a_disabled_body_stays_put_and_meets_nothing<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [off, on] =
                s.add_all(|s| [s.mover(s.ball(1.0), [0.0; 2]).disabled(), s.mover(s.ball(1.0), [1.0, 0.0])]);
            s.walk(off, [0.1, 0.0], 2);
            s.assert_at(off, [0.0; 2]);
            s.assert_at(on, [1.0, 0.0]);
            assert_eq!(s.events().count(), 0);
            s.set_enabled(off, true).unwrap();
            s.tick();
            assert_eq!(heard(&s, on), [(Enter, off)]);
        }
    }

    fn colliders_of_one_body_never_meet<D: Space>() {
        let mut s = Stage::<D>::plain();
        let extra = Collider::solid(Shape::ball(1.0)).at(D::v(0.5, 0.0)).swept();
        let body = s.add(|s| s.mover(s.ball(1.0), [0.0; 2]).with(extra).with(Collider::trigger(s.ball(2.0))));
        s.walk(body, [3.0, 0.0], 1);
        s.assert_at(body, [3.0, 0.0]);
        assert_eq!(s.events().count(), 0);
    }

    fn any_collider_of_a_body_stops_the_whole_body<D: Space>() {
        for (mut s, speed) in Stage::<D>::each([0.1, 30.0]) {
            let nose = Collider::solid(s.ball(0.25)).at(s.vector([2.0, 0.0]));
            let [body, _] = s.add_all(|s| [s.mover(s.ball(0.5), [0.0; 2]).with(nose), s.wall([5.0, -5.0], [5.1, 5.0])]);
            s.walk(body, [speed, 0.0], 40);
            s.assert_at(body, [2.75, 0.0]);
        }
    }

    fn a_fixed_body_is_never_pushed<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [a, b, heavy] = s.add_all(|s| {
                let wall = |x| s.wall([x, -1.0], [x + 2.0, 1.0]);
                [wall(0.0), wall(1.0), s.mover(s.ball(0.5), [-0.25, 0.0]).mass(1e9)]
            });
            s.tick();
            s.assert_at(a, [1.0, 0.0]);
            s.assert_at(b, [2.0, 0.0]);
            s.assert_at(heavy, [-0.5, 0.0]);
        }
    }

    fn mass_can_be_given_and_taken_away<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [a, b] = s.add_all(|s| [0.0, 1.0].map(|x| s.mover(s.ball(1.0), [x, 0.0])));
        s.set_mass(a, None).unwrap();
        s.set_mass(b, None).unwrap();
        s.tick();
        s.assert_at(b, [1.0, 0.0]);
        s.set_mass(b, Some(3.0)).unwrap();
        s.tick();
        s.assert_at(a, [0.0; 2]);
        s.assert_at(b, [2.0, 0.0]);
        assert_eq!(heard(&s, a), [(Stay, b)]);
    }

    fn scale_applies_to_offset_and_shape_before_rotation<D: Space>() {
        let mut world = World::<D>::default();
        let collider = Collider::trigger(Shape::cuboid(D::Vector::ONE)).at(D::v(1.0, 0.0));
        let body = Body::fixed().scaled(D::xyz(4.0, 1.0, 1.0)).rotated(D::turn(0, 90f32.to_radians()));
        world.insert(body.with(collider)).unwrap();
        assert!(covers(&world, 0.49, 2.01) && covers(&world, -0.49, 5.99));
        assert!(!covers(&world, 0.51, 4.0) && !covers(&world, 0.0, 1.99) && !covers(&world, 0.0, 6.01));
    }

    fn a_scaled_shape_covers_the_scaled_points<D: Space>() {
        for mut rng in seeds(60) {
            let sort = rng.pick(&Sort::CONVEX);
            let (size, round) = (rng.float(0.5, 3.0), !matches!(sort, Sort::Cuboid | Sort::Hull));
            let scale = D::Vector::from_fn(|_| rng.pick(&[-1.0, 1.0]) * if round { size } else { rng.float(0.5, 3.0) });
            let collider = Collider::solid(sort.random(&mut rng)).rotated(maybe_rotation::<D>(&mut rng));
            let collider = collider.at(rng.vector::<D::Vector>(-0.5, 0.5));
            let (mut plain, mut scaled, rotation) =
                (World::<D>::default(), World::default(), D::random_rotation(&mut rng));
            plain.insert(Body::fixed().with(collider.clone())).unwrap();
            scaled.insert(Body::fixed().scaled(scale).rotated(rotation).with(collider)).unwrap();
            for _ in 0..20 {
                let (from, direction) = (rng.direction::<D::Vector>() * 5.0, rng.vector::<D::Vector>(-0.3, 0.3));
                let Some(hit) = plain.ray(from, direction - from, Filter::default()).unwrap() else { continue };
                let place = |point| D::rotate(rotation, point * scale);
                let again = scaled.ray(place(from), place(direction - from), Filter::default()).unwrap();
                assert!((again.unwrap().point - place(hit.point)).length() < 0.01, "{sort:?} scaled by {scale:?}");
            }
        }
    }

    fn zero_scale_on_any_axis_acts_as_disabling<D: Space>() {
        for axis in 0..D::N {
            let mut s = Stage::<D>::plain();
            let [a, b] = s.add_all(|s| [s.trigger(s.ball(1.0), [0.0; 2]), s.trigger(s.ball(1.0), [1.5, 0.0])]);
            s.tick();
            s.set_scale(a, D::Vector::ONE - D::Vector::axis(axis)).unwrap();
            assert!(!covers(&s, 0.0, 0.0));
            s.tick();
            assert_eq!((heard(&s, a), heard(&s, b)), (vec![(Exit, b)], vec![(Exit, a)]));
            s.set_scale(a, D::Vector::ONE).unwrap();
            s.tick();
            assert_eq!(heard(&s, a), [(Enter, b)]);
        }
    }

    fn a_round_shape_refuses_a_scale_that_it_cannot_follow<D: Space>() {
        for shape in [Shape::<D>::ball(1.0), Shape::capsule(0.5, 2.0)] {
            let (mut world, stretch) = (World::default(), D::xyz(2.0, 1.0, 1.0));
            let round = Body::fixed().with(Collider::solid(shape.clone()));
            assert!(world.insert(round.clone().scaled(stretch)).is_err());
            let stretched = world.insert(Body::fixed().scaled(stretch)).unwrap();
            assert!(world.add_collider(stretched, Collider::solid(shape)).is_err());
            let round = world.insert(round).unwrap();
            assert!(world.set_scale(round, stretch).is_err());
            assert_eq!(world.scale(round), Ok(D::Vector::ONE));
            world.set_scale(round, D::xyz(-2.0, 2.0, -2.0)).unwrap();
        }
    }

    fn a_sheet_is_solid_on_fixed_bodies_only<D: Space>() {
        let mut s = Stage::<D>::plain();
        let sheet = s.sheet(&[[0.0; 2], [1.0, 0.0]]);
        assert!(s.insert(sheet.clone().mass(1.0)).is_err());
        let fixed = s.insert(sheet.clone()).unwrap();
        assert!(s.set_mass(fixed, Some(1.0)).is_err());
        edit(&mut s, fixed, |collider| collider.response = Response::Trigger);
        s.set_mass(fixed, Some(1.0)).unwrap();
        assert!(s.add_collider(fixed, sheet.colliders[0].clone()).is_err());
    }

    fn a_step_changes_no_velocity_or_rotation_and_reports_what_was_not_blocked<D: Space>() {
        for (mut s, fall) in Stage::<D>::each([0.1, 20.0]) {
            let [body, _] = s.add_all(|s| {
                [s.mover(s.rect(1.0, 1.0), [0.0, 0.7]).rotated(s.turn(0.3)), s.wall([-9.0, -1.0], [9.0, 0.0])]
            });
            s.walk(body, [0.2, -fall], 5);
            assert_eq!((s.velocity(body), s.rotation(body)), (Ok(s.pace([0.2, -fall])), Ok(s.turn(0.3))));
            s.assert_pace(s.slid_velocity(body).unwrap(), [0.2, 0.0]);
            s.walk(body, [0.2, 0.1], 1);
            s.assert_pace(s.slid_velocity(body).unwrap(), [0.2, 0.1]);
        }
    }

    fn setting_an_unchanged_value_does_nothing<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.add(|s| s.wall([-9.0, -1.0], [9.0, 0.0]));
        s.add(|s| s.character(Sort::Capsule, [5.0, 0.0]).velocity(D::v(0.0, -0.1)));
        for level in 0..5 {
            s.add(|s| s.mover(s.ball(0.5), [0.0, 0.5 + level as f32]).velocity(D::v(0.0, -0.1)));
        }
        s.run(10);
        let mut untouched = s.clone();
        for id in untouched.bodies() {
            let body = s.body(id).unwrap();
            s.set_position(id, body.position).unwrap();
            s.set_rotation(id, body.rotation).unwrap();
            s.set_scale(id, body.scale).unwrap();
            s.set_velocity(id, body.velocity).unwrap();
            s.set_mass(id, body.mass).unwrap();
            s.set_enabled(id, body.enabled).unwrap();
            s.set_character(id, body.character).unwrap();
            edit(&mut s, id, |_| ());
        }
        assert_eq!(s.state_hash(), untouched.state_hash());
        assert_eq!(s.tick(), untouched.tick());
        assert_eq!(s.state_hash(), untouched.state_hash());
    }

    fn a_world_can_be_queried_from_several_threads<D: Space>() {
        let mut s = Stage::<D>::plain();
        let wall = s.add(|s| s.wall([1.0, -1.0], [2.0, 1.0]));
        let world = std::sync::Arc::new(s.world);
        let threads = [world.clone(), world].map(|world| {
            std::thread::spawn(move || world.ray(D::v(0.0, 0.0), D::v(1.0, 0.0), Filter::default()).unwrap())
        });
        assert_eq!(threads.map(|thread| thread.join().unwrap().unwrap().target.body()), [Some(wall); 2]);
    }

    fn ids_convert_to_numbers_and_never_name_a_later_body<D: Space>() {
        let (mut world, mut numbers) = (World::<D>::default(), std::collections::BTreeSet::new());
        for round in 0..100 {
            let body = world.insert(Body::fixed().with(Collider::trigger(Shape::ball(1.0)))).unwrap();
            let collider = first_collider(&world, body);
            assert_eq!(world.body_of(u64::from(collider).into()), Ok(u64::from(body).into()));
            assert!(numbers.iter().all(|&old| !world.contains(BodyId::from(old))));
            assert!(numbers.insert(u64::from(body)));
            if round % 10 == 0 {
                world.clear()
            } else {
                world.remove(body).unwrap()
            }
            assert!(matches!(world.collider(collider), Err(Error::Stale { .. })));
        }
    }

    fn moved_lists_the_bodies_that_the_last_step_moved<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [driven, pushed, _idle, teleported, gone] =
            s.add_all(|s| [0.0, 2.0, 10.0, 20.0, 30.0].map(|x| s.mover(s.ball(1.0), [x, 0.0])));
        let platform = s.add(|s| s.wall([0.0, 9.0], [1.0, 10.0]));
        s.tick();
        s.teleport(teleported, [22.0, 0.0]);
        s.travel(platform, [0.5, 9.5], 1.0);
        s.drive(gone, [1.0, 0.0]);
        s.walk(driven, [0.5, 0.0], 1);
        s.remove(gone).unwrap();
        assert_eq!(s.moved().collect::<Vec<_>>(), [driven, pushed, platform]);
        s.walk(driven, [0.0; 2], 1);
        assert_eq!(s.moved().count(), 0);
    }

    fn clearing_a_world_sends_no_events<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.tiles([0, 0], [1, 1], Kind::solid());
        s.add_all(|s| [0.0, 1.0].map(|x| s.trigger(s.ball(1.0), [x, 0.0])));
        s.tick();
        assert!(s.events().count() > 2);
        s.clear();
        assert_eq!((s.next_event(), s.body_count(), s.terrains().count()), (None, 0, 0));
        s.tick();
        assert_eq!(s.next_event(), None);
    }

    fn debug_lines_outline_each_thing_in_its_role<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.tiles([-3, -2], [3, -1], Kind::solid());
        let [ball, _] = s.add_all(|s| [s.mover(s.ball(1.0), [0.0, 1.0]), s.trigger(s.rect(1.0, 1.0), [9.0, 9.0])]);
        s.tick();
        let mut roles = std::collections::HashSet::new();
        s.debug_lines(|line| {
            roles.insert(line.role);
            if line.target.is_some_and(|target| target.body() == Some(ball)) {
                assert_close((line.from - D::v(0.0, 1.0)).length(), 1.0);
            }
        });
        assert_eq!(roles, [LineRole::Dynamic, LineRole::Trigger, LineRole::Terrain, LineRole::Contact].into());
    }
);

#[test]
fn a_concave_polygon_holds_a_ball_in_its_hollow() {
    let cup = [[0.0, 0.0], [3.0, 0.0], [3.0, 3.0], [2.0, 3.0], [2.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    for outline in [cup.to_vec(), cup.into_iter().rev().collect()] {
        let mut s = Stage::<Dim2>::plain();
        let cup = s.add(|_| Body::fixed().with(Collider::solid(Shape::polygon(outline))));
        let ball = s.add(|s| s.mover(s.ball(0.25), [1.3, 3.0]));
        s.walk(ball, [0.02, -0.1], 40);
        s.assert_at(ball, [1.75, 1.25]);
        assert_eq!(heard(&s, ball), [(Stay, cup)]);
    }
}

#[test]
fn a_polygon_traced_from_pixels_covers_just_those_pixels() {
    for mut rng in seeds(100) {
        // Columns that reach both ways from a common row, with the repeated and collinear corners that tracing leaves.
        let columns: Vec<_> = (0..rng.int(2, 14)).map(|_| [rng.int(-3, 0), rng.int(1, 4)]).collect();
        let side = |end: usize| (0..).zip(&columns).flat_map(move |(x, ys)| [[x, ys[end]], [x + 1, ys[end]]]);
        let mut corners: Vec<_> = side(0).chain(side(1).collect::<Vec<_>>().into_iter().rev()).collect();
        let start = rng.below(corners.len());
        corners.rotate_left(start);
        let (size, angle) = (rng.pick(&[1.0, 16.0, 0.01]), rng.pick(&[0.0, 0.0, 0.7]));
        let place = |x: f32, y: f32| Dim2::rotate(angle, glam::vec2(x, y) * size);
        let shape = Shape::polygon(corners.iter().map(|&[x, y]| place(x as f32, y as f32)));
        let mut world = World2::default();
        world.insert(Body::fixed().with(Collider::solid(shape))).unwrap();
        for ((x, [low, high]), y) in (0..).zip(columns).flat_map(|column| (-4..5).map(move |y| (column, y))) {
            let found = world.point(place(x as f32 + 0.4, y as f32 + 0.3), Filter::default()).unwrap();
            assert_eq!(found.len(), usize::from((low..high).contains(&y)), "at {x}, {y}");
        }
    }
}
