//! The first phase of a step: moving, with no tunnelling.

use std::f32::consts::FRAC_PI_2;

use crate::support::ground::*;
use crate::support::oracle::Figure;
use crate::support::*;

both_dimensions!(
    fn a_swept_ball_stops_at_a_thin_wall_and_crosses_only_the_trigger_before_it<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [ball, wall, crossed, beyond] = s.add_all(|s| {
                let trigger = |x| s.trigger(s.rect(0.2, 0.2), [x, 0.0]);
                [s.swept_mover(s.ball(0.05), [0.0; 2]), s.wall([50.0, -5.0], [50.1, 5.0]), trigger(20.0), trigger(50.5)]
            });
            s.walk(ball, [100.0, 0.0], 1);
            s.assert_at(ball, [49.95, 0.0]);
            assert_eq!((heard(&s, crossed), heard(&s, beyond)), (vec![(Enter, ball)], vec![]));
            assert_close(only(contacts(&s, crossed)).fraction.unwrap(), 0.1985);
            s.assert_length(only(contacts(&s, wall)).depth, 50.05);
            s.tick();
            s.assert_at(ball, [49.95, 0.0]);
            assert_eq!((heard(&s, crossed), heard(&s, beyond)), (vec![(Exit, ball)], vec![]));
        }
    }

    fn a_shot_hears_a_trigger_that_joins_scenery_which_had_only_solids<D: Space>() {
        let shots = [Collider::trigger(Shape::ball(0.1)).stops(), Collider::solid(Shape::ball(0.1)).swept()];
        for (way, shot) in (0..3).flat_map(|way| shots.clone().map(|shot| (way, shot))) {
            let mut world = World::<D>::default();
            let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
            let rock = world.terrain_mut(terrain).unwrap().add_kind(Kind::solid()).unwrap();
            let shot = world.insert(Body::dynamic().at(D::Vector::splat(0.5)).with(shot.mask(3))).unwrap();
            world.step(1.0).unwrap();

            let mist = Kind::default().with(Part::trigger().layer(2));
            let mut cells = world.terrain_mut(terrain).unwrap();
            match way {
                0 => cells.add_kind(mist).and_then(|mist| cells.set(D::cell(5, 0, 0), mist)).unwrap(),
                1 => cells.set_kind(rock, mist).and_then(|()| cells.set(D::cell(5, 0, 0), rock)).unwrap(),
                _ => {
                    let zone = Collider::trigger(Shape::ball(0.5)).layer(2).hears(Hears::Nothing);
                    world.insert(Body::fixed().at(D::xyz(5.5, 0.5, 0.5)).with(zone)).unwrap();
                }
            }
            // Long enough for a fixed body to fall asleep.
            (0..100).for_each(|_| _ = world.step(1.0).unwrap());
            let mut restored = World::default();
            restored.restore(&world.snapshot()).unwrap();
            for mut world in [world, restored] {
                world.set_velocity(shot, D::v(10.0, 0.0)).unwrap();
                world.step(1.0).unwrap();
                assert_eq!(only(world.events_in(Enter).collect()).this().body, shot, "way {way}");
            }
        }
    }

    fn swept_solids_stop_at_first_touch_and_share_the_rest_by_inverse_mass<D: Space>() {
        // They touch with 10.5 of each move left.
        for (mut s, (mass, middle)) in Stage::<D>::each([(1.0, 0.0), (3.0, 5.25)]) {
            let [left, right] = s.add_all(|s| [-10.0, 10.0].map(|x| s.swept_mover(s.ball(0.5), [x, 0.0])));
            s.set_mass(left, Some(mass)).unwrap();
            s.drive(left, [20.0, 0.0]);
            s.walk(right, [-20.0, 0.0], 1);
            s.assert_at(left, [middle - 0.5, 0.0]);
            s.assert_at(right, [middle + 0.5, 0.0]);
            let contact = only(contacts(&s, left));
            assert_close(contact.fraction.unwrap(), 0.475);
            assert_near(contact.normal, s.direction([1.0, 0.0]));
            assert!(contact.resolved);
        }
    }

    fn one_swept_side_is_enough<D: Space>() {
        for (mut s, swept) in Stage::<D>::each([0, 1]) {
            let ids @ [fast, idle] = s.add_all(|s| [0.0, 5.0].map(|x| s.mover(s.ball(0.5), [x, 0.0])));
            edit(&mut s, ids[swept], |collider| collider.swept = true);
            s.walk(fast, [10.0, 0.0], 1);
            s.assert_at(fast, [7.0, 0.0]);
            s.assert_at(idle, [8.0, 0.0]);
        }
    }

    fn a_body_knocked_by_a_swept_one_stays_this_side_of_a_wall<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [bullet, target, _] = s.add_all(|s| {
                let bullet = s.swept_mover(s.ball(0.5), [0.0; 2]).mass(100.0);
                [bullet, s.mover(s.ball(0.5), [5.0, 0.0]), s.wall([8.0, -9.0], [8.1, 9.0])]
            });
            s.walk(bullet, [100.0, 0.0], 1);
            assert!(s.xy(target)[0] <= 7.5 + CLOSE && s.xy(bullet)[0] <= 7.5 + CLOSE);
        }
    }

    fn swept_things_meet_only_if_they_are_in_one_place_at_one_time<D: Space>() {
        for (mut s, (start, meets)) in Stage::<D>::each([(-10.0, true), (-4.0, false), (-16.0, false)]) {
            let [bullet, bird] = s.add_all(|s| [[-10.0, 0.0], [0.0, start]].map(|at| s.trigger(s.ball(0.3), at)));
            edit(&mut s, bullet, |collider| collider.swept = true);
            s.drive(bullet, [20.0, 0.0]);
            s.walk(bird, [0.0, 20.0], 1);
            assert_eq!(heard(&s, bird).len(), usize::from(meets));
        }
    }

    fn a_swept_collider_is_tested_along_the_path_that_it_slides<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [ball, _, on_the_slide, on_the_chord] = s.add_all(|s| {
                let trigger = |at| s.trigger(s.ball(0.2), at);
                let floor = s.wall([-30.0, -1.0], [30.0, 0.0]);
                [s.swept_mover(s.ball(0.5), [0.0, 5.5]), floor, trigger([8.0, 0.5]), trigger([10.0, 3.0])]
            });
            s.walk(ball, [20.0, -20.0], 1);
            s.assert_at(ball, [20.0, 0.5]);
            assert_eq!((heard(&s, on_the_slide), heard(&s, on_the_chord)), (vec![(Enter, ball)], vec![]));
        }
    }

    fn a_swept_trigger_reports_each_cell_that_it_crosses<D: Space>() {
        for (mut s, kind) in Stage::<D>::each([Kind::solid(), Kind::trigger()]) {
            s.tiles([10, -2], [11, 2], kind);
            let bullet = s.add(|s| s.trigger(s.ball(0.1), [0.0, 0.5]));
            edit(&mut s, bullet, |collider| collider.swept = true);
            s.walk(bullet, [40.0, 0.0], 1);
            s.assert_at(bullet, [40.0, 0.5]);
            assert_eq!(phases(&s, bullet), [Enter; 2]);
            let first = cell_contacts(&s, bullet).into_iter().find(|contact| contact.cell == s.cell([10, 0]));
            assert_close(first.unwrap().fraction.unwrap(), 9.9 / 40.0);
            s.tick();
            assert_eq!(phases(&s, bullet), [Exit; 2]);
        }
    }

    fn a_teleport_sweeps_nothing<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [ball, ..] = s.add_all(|s| {
                [
                    s.swept_mover(s.ball(0.5), [0.0; 2]),
                    s.wall([2.0, -9.0], [3.0, 9.0]),
                    s.trigger(s.ball(1.0), [5.0, 0.0]),
                ]
            });
            s.tick();
            s.teleport(ball, [10.0, 0.0]);
            s.tick();
            s.assert_at(ball, [10.0, 0.0]);
            assert_eq!(s.events().count(), 0);
        }
    }

    fn move_to_replaces_the_velocity_for_one_step_and_stops_at_walls<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [ball, _] = s.add_all(|s| [s.mover(s.ball(0.5), [0.0; 2]), s.wall([5.0, -9.0], [5.1, 9.0])]);
            s.drive(ball, [0.0, 1.0]);
            s.travel(ball, [20.0, 0.0], 1.0);
            s.assert_at(ball, [0.0; 2]);
            s.tick();
            s.assert_at(ball, [4.5, 0.0]);
            assert_eq!(s.rotation(ball), Ok(s.turn(1.0)));
            s.tick();
            s.assert_at(ball, [4.5, 1.0]);
        }
    }

    fn a_swung_sword_hits_what_lies_on_its_arc<D: Space>() {
        for mut s in Stage::<D>::all() {
            let blade = Collider::trigger(s.rect(2.0, 0.05)).at(s.vector([2.0, 0.0])).swept();
            let [sword, on_the_arc, too_far, too_near, behind] = s.add_all(|s| {
                let mob = |at| s.mover(s.ball(0.1), at);
                let sword = Body::fixed().at(s.at([0.0; 2])).with(blade);
                [sword, mob([2.0, 2.0]), mob([2.4, 2.4]), mob([0.5, 0.5]), mob([2.0, -1.0])]
            });
            s.travel(sword, [0.0; 2], FRAC_PI_2);
            s.tick();
            assert_eq!(heard(&s, sword), [(Enter, on_the_arc)], "not {too_far:?}, {too_near:?} or {behind:?}");
            assert!((0.4..0.5).contains(&only(contacts(&s, sword)).fraction.unwrap()));
        }
    }

    fn a_step_of_no_time_moves_nothing_but_corrects_and_reports<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [a, b] = s.add_all(|s| [0.0, 1.0].map(|x| s.mover(s.ball(1.0), [x, 0.0]).velocity(D::v(0.0, 9.0))));
        s.step(0.0).unwrap();
        s.assert_at(a, [-0.5, 0.0]);
        assert_eq!(heard(&s, a), [(Enter, b)]);
        assert_near(s.slid_velocity(a).unwrap(), D::v(0.0, 9.0));
    }

    fn a_mover_stops_at_the_surface_and_slides_with_what_is_left<D: Space>() {
        let speeds = [0.05, 0.4, 0.9, 3.0, 400.0];
        for (mut s, (made, fall)) in Stage::<D>::each(speeds.into_iter().flat_map(|fall| MADE.map(|made| (made, fall))))
        {
            s.ground(made, 0..1, ledge(0, 0.0));
            let ball = s.add(|s| s.mover(s.ball(0.25), [0.3, 0.27]));
            s.walk(ball, [0.3, -fall], 1);
            s.assert_at(ball, [0.6, 0.25]);
            let depths = s.events().filter(|event| event.this().body == ball).map(|event| match event {
                Event::Collider(contact) => contact.depth,
                Event::Cell(contact) => contact.depth,
            });
            s.assert_length(depths.fold(0.0, f32::max), fall - 0.02);
        }
    }

    fn feet_falling_fast_onto_a_fence_rest_on_its_top<D: Space>() {
        for (mut s, (sort, character)) in
            Stage::<D>::each(WALKERS.into_iter().flat_map(|sort| [(sort, true), (sort, false)]))
        {
            let fence = Kind::default().with(s.slab([0.375, 0.0], [0.625, 1.5]));
            s.tiles([0, 0], [0, 0], fence);
            for start in [2.0, 2.7, 9.9, 30.0] {
                let body = s.add(|s| s.character(sort, [0.5, start]));
                if !character {
                    s.set_character(body, None).unwrap();
                }
                s.walk(body, [0.0, -78.0 / 60.0], 30);
                s.assert_at(body, [0.5, 1.5]);
                s.remove(body).unwrap();
            }
        }
    }

    fn no_shape_passes_a_thin_wall_at_any_speed_or_angle<D: Space>() {
        for mut rng in seeds(300) {
            let (mut world, rotation) = (World::<D>::default(), maybe_rotation::<D>(&mut rng));
            let up = D::rotate(rotation, D::v(0.0, 1.0));
            let line = [-600.0, -1.0, 0.0, 2.0, 600.0].map(|x| D::v(x, 0.0));
            let wall =
                rng.pick(&[Shape::cuboid(D::xyz(1200.0, 0.002, 1200.0)), D::sheet(&line, D::xyz(0.0, 0.0, 600.0))]);
            world.insert(Body::fixed().rotated(rotation).with(Collider::solid(wall))).unwrap();
            let velocity = (rng.direction::<D::Vector>() * 0.5 - up) * rng.pick(&[0.7, 1.5, 4.0, 20.0, 100.0]);
            let body = Body::dynamic().at(up * 2.0).rotated(maybe_rotation::<D>(&mut rng)).velocity(velocity);
            let body = world.insert(body.with(Collider::solid(random_convex(&mut rng)))).unwrap();
            for step in 0..7 {
                world.step(1.0).unwrap();
                let height = -Figure::of(&world.body(body).unwrap()).reach(-up);
                assert!(height > -5e-3 && (step < 6 || height < 5e-3), "{height} above the wall after step {step}");
            }
        }
    }
);
