//! The second phase of a step: pushing overlaps apart.

use crate::support::oracle::Figure;
use crate::support::*;

both_dimensions!(
    fn an_overlap_is_shared_by_inverse_mass<D: Space>() {
        for (mut s, (mass, end)) in Stage::<D>::each([(4.0, -0.8), (1.0, -0.5), (0.25, -0.2), (1e6, -1.0)]) {
            let [light, heavy] =
                s.add_all(|s| [s.mover(s.rect(2.0, 2.0), [0.0; 2]), s.mover(s.rect(2.0, 2.0), [1.0, 0.0]).mass(mass)]);
            for (phase, depth, resolved) in [(Enter, 1.0, true), (Stay, 0.0, false)] {
                s.tick();
                s.assert_at(light, [end, 0.0]);
                s.assert_at(heavy, [end + 2.0, 0.0]);
                let contact = only(contacts(&s, light));
                assert_eq!((contact.phase, contact.resolved, contact.response), (phase, resolved, Response::Solid));
                assert_near(contact.normal, s.direction([1.0, 0.0]));
                s.assert_length(contact.depth, depth);
            }
        }
    }

    fn ties_go_to_x_then_y_then_z_with_the_earlier_collider_to_the_negative_side<D: Space>() {
        let cubes =
            (0..D::N).map(|tied| (tied, Shape::cuboid(D::Vector::from_fn(|i| if i < tied { 3.0 } else { 1.0 }))));
        for (axis, shape) in
            cubes.chain([(0, Shape::ball(0.5)), (0, Shape::capsule(0.5, 2.0)), (0, D::cylinder(0.5, 1.0))])
        {
            let mut s = Stage::<D>::plain();
            // The earlier collider is put in the later slot.
            let spare = s.add(|s| s.mover(shape.clone(), [0.0; 2]));
            let earlier = s.add(|s| s.mover(shape.clone(), [0.0; 2]));
            s.remove(spare).unwrap();
            let later = s.add(|s| s.mover(shape.clone(), [0.0; 2]));
            s.tick();
            assert_near(s.position(earlier).unwrap(), D::Vector::axis(axis) * -0.5);
            assert_near(s.position(later).unwrap(), D::Vector::axis(axis) * 0.5);
        }
    }

    fn an_overlap_caused_by_a_correction_is_found_in_a_later_round<D: Space>() {
        for mut s in Stage::<D>::all() {
            s.configure(Settings::default().iterations(32));
            let [_, pushed, bystander] = s.add_all(|s| {
                let cube = |x| s.mover(s.rect(10.0, 10.0), [x, 0.0]);
                let mut wall = cube(-6.0);
                wall.mass = None;
                [wall, cube(0.0), cube(13.0)]
            });
            s.tick();
            s.assert_at(pushed, [4.0, 0.0]);
            s.assert_at(bystander, [14.0, 0.0]);
            assert_eq!(heard(&s, bystander), [(Enter, pushed)]);
        }
    }

    fn diagnostics_count_the_work_and_what_is_left<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.add_all(|s| [0.0, 1.0].map(|x| s.mover(s.ball(1.0), [x, 0.0])));
        let lone_pair = s.tick();
        assert!((1..=2).contains(&lone_pair.rounds) && lone_pair.candidates >= 1 && lone_pair.narrow_tests >= 1);
        assert_eq!((lone_pair.corrections, lone_pair.unresolved), (1, 0));
        let at_rest = s.tick();
        assert!(at_rest.rounds <= 1 && at_rest.corrections == 0, "{at_rest:?}");

        let mut s = Stage::<D>::plain();
        s.add_all(|s| [s.wall([-2.0, -9.0], [-0.75, 9.0]), s.wall([0.75, -9.0], [2.0, 9.0])]);
        s.add_all(|s| [-0.25, 0.25].map(|x| s.mover(s.rect(1.0, 3.0), [x, 0.0])));
        assert_eq!(s.tick().unresolved, 1);
    }

    fn a_lone_pair_of_any_shapes_ends_just_touching_and_stays<D: Space>() {
        for mut rng in seeds(150) {
            let mut world = World::<D>::default();
            let ids = [0, 1].map(|_| {
                let body = Body::dynamic().at(rng.vector::<D::Vector>(-0.1, 0.1)).mass(rng.float(0.5, 5.0));
                let body = body.rotated(maybe_rotation::<D>(&mut rng)).with(Collider::solid(random_convex(&mut rng)));
                world.insert(body).unwrap()
            });
            assert_eq!(world.step(1.0).unwrap().unresolved, 0);
            let [a, b] = ids.map(|id| Figure::of(&world.body(id).unwrap()));
            assert!(a.gap(&b).abs() < 3e-3, "gap {}", a.gap(&b));
            for _ in 0..5 {
                world.step(1.0).unwrap();
                assert_eq!(heard(&world, ids[0]), [(Stay, ids[1])]);
                assert_near(world.position(ids[0]).unwrap(), a.pose.position);
            }
        }
    }

    fn a_pair_that_was_pressed_together_does_not_spring_apart<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [left, right] = s.add_all(|s| [-0.5, 0.5].map(|x| s.mover(s.ball(0.5), [x, 0.0])));
            s.drive(left, [0.2, 0.0]);
            s.walk(right, [-0.2, 0.0], 30);
            s.drive(left, [0.0; 2]);
            s.walk(right, [0.0; 2], 10);
            s.assert_at(left, [-0.5, 0.0]);
            s.assert_at(right, [0.5, 0.0]);
        }
    }

    fn movers_slide_along_each_other<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [slider, plank] =
                s.add_all(|s| [s.mover(s.ball(0.5), [0.0, 1.0]), s.mover(s.rect(20.0, 1.0), [0.0; 2])]);
            s.walk(slider, [0.1, -0.1], 20);
            s.assert_at(slider, [2.0, 0.0]);
            s.assert_at(plank, [0.0, -1.0]);
        }
    }

    fn a_heavy_box_pushes_no_other_through_a_thin_wall<D: Space>() {
        for (mut s, rounds) in Stage::<D>::each([1, 2, 6, 32]) {
            s.configure(Settings::default().iterations(rounds));
            let [heavy, a, b, c, _] = s.add_all(|s| {
                let cube = |x| s.mover(s.rect(1.0, 1.0), [x, 0.0]);
                [cube(1.5).mass(1000.0), cube(2.5), cube(3.5), cube(4.5), s.wall([5.0, -50.0], [5.1, 50.0])]
            });
            for _ in 0..20 {
                s.walk(heavy, [0.3, 0.0], 1);
                let xs = [heavy, a, b, c].map(|id| s.xy(id)[0]);
                assert!(xs.iter().all(|&x| x <= 4.5 + CLOSE), "{xs:?}");
            }
        }
    }

    fn a_body_pressed_into_a_narrow_corner_ends_outside_both_walls<D: Space>() {
        for (mut s, (slope, speed)) in Stage::<D>::each([(0.2, 0.1), (0.2, 7.0), (0.6, 0.3), (3.0, 0.3), (0.05, 0.2)]) {
            s.configure(Settings::default().iterations(1));
            let [ball, ..] = s.add_all(|s| {
                let jaw = |side: f32| s.convex_wall(&[[0.0; 2], [side * slope * 15.0, 15.0], [side * 50.0, -5.0]]);
                [s.mover(s.ball(0.5), [0.0, 14.0]), jaw(1.0), jaw(-1.0)]
            });
            s.walk(ball, [0.0, -speed], 200);
            let [x, y] = s.xy(ball);
            // How far the ball is from the nearer jaw.
            assert_close((y * slope - x.abs()) / slope.hypot(1.0), 0.5);
            assert_close(x, 0.0);
        }
    }

    fn a_buried_body_moves_to_the_nearest_free_place<D: Space>() {
        let places = [([0.5, -1.2], [0.5, 0.4]), ([8.3, -5.5], [10.4, -5.5]), ([0.5, -17.5], [0.5, -20.4])];
        for (s, (start, end)) in Stage::<D>::each(places) {
            for shape in [s.ball(0.4), s.rect(0.8, 0.8)] {
                let mut s = s.clone();
                s.tiles([-10, -20], [9, -1], Kind::solid());
                let body = s.add(|s| s.mover(shape, start));
                assert_eq!(s.tick().buried, 0);
                s.assert_at(body, end);
            }
        }
    }

    fn a_body_buried_too_deep_stays_and_is_reported<D: Space>() {
        let mut s = Stage::<D>::plain();
        let terrain = s.insert_terrain(D::Vector::ONE).unwrap();
        let mut cells = s.terrain_mut(terrain).unwrap();
        let rock = cells.add_kind(Kind::solid()).unwrap();
        cells.fill(D::cell(-9, -9, -9), D::cell(9, 9, 9), rock).unwrap();
        let body = s.add(|s| s.mover(s.ball(0.4), [0.3, 0.4]));
        for _ in 0..3 {
            let report = s.tick();
            assert!(report.buried == 1 && report.unresolved >= 1, "{report:?}");
            s.assert_at(body, [0.3, 0.4]);
            assert!(!cell_contacts(&s, body).is_empty());
        }
        s.terrain_mut(terrain).unwrap().fill(D::cell(2, 0, -1), D::cell(2, 0, 0), None).unwrap();
        assert_eq!(s.tick().buried, 0);
        s.assert_at(body, [2.4, 0.4]);
    }

    fn a_body_with_too_little_room_between_two_walls_stays_between_them<D: Space>() {
        for (mut s, (round, gap)) in Stage::<D>::each([(true, 0.9), (false, 0.9), (false, 0.4), (false, 0.999_99)]) {
            let [body, ..] = s.add_all(|s| {
                let shape = if round { s.ball(0.5) } else { s.rect(1.0, 1.0) };
                [
                    s.mover(shape, [gap / 2.0, 0.0]),
                    s.wall([-0.1, -9.0], [0.0, 9.0]),
                    s.wall([gap, -9.0], [gap + 0.1, 9.0]),
                ]
            });
            s.drive(body, [0.3, 0.1]);
            for _ in 0..10 {
                assert_eq!(s.tick().unresolved > 0, gap < 0.99);
            }
            s.assert_at(body, [gap / 2.0, 1.0]);
        }
    }

    fn a_buried_body_finds_room_up_to_four_cells_away<D: Space>() {
        for mut rng in seeds(30) {
            let mut s = Stage::<D>::plain();
            let terrain = s.insert_terrain(D::Vector::ONE).unwrap();
            let mut cells = s.terrain_mut(terrain).unwrap();
            let rock = cells.add_kind(Kind::solid()).unwrap();
            cells.fill(D::cell(-9, -9, -9), D::cell(9, 9, 9), rock).unwrap();
            let start: D::Vector = rng.vector(0.0, 1.0);
            let mut least = f32::MAX;
            for _ in 0..3 {
                let hole: D::Cell = Cell::from_fn(|_| rng.int(-4, 4));
                cells.set(hole, None).unwrap();
                let room = D::Vector::from_fn(|i| start[i].clamp(hole[i] as f32 + 0.4, hole[i] as f32 + 0.6));
                least = least.min((room - start).length());
            }
            let shape = rng.pick(&[Shape::ball(0.4), Shape::cuboid(D::Vector::splat(0.8))]);
            let body = s.add(|_| Body::dynamic().at(start).with(Collider::solid(shape)));
            let (buried, moved) = (s.tick().buried, (s.position(body).unwrap() - start).length());
            assert!(
                if least > 4.0 { moved <= 4.0 } else { buried == 0 && moved < least + CLOSE },
                "{moved}, not {least}"
            );
        }
    }

    fn triggers_are_tested_at_corrected_positions<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [ball, _, before, after] = s.add_all(|s| {
                let dot = |x| s.trigger(s.ball(0.05), [x, 0.0]);
                [s.mover(s.ball(0.5), [0.0; 2]), s.wall([0.1, -5.0], [5.0, 5.0]), dot(0.4), dot(-0.8)]
            });
            s.tick();
            assert!(heard(&s, after) == [(Enter, ball)] && heard(&s, before).iter().all(|&(_, other)| other != ball));
        }
    }

    fn a_solid_pair_met_during_correction_is_a_contact_though_it_ends_apart<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [small, carried, _] = s.add_all(|s| {
                let wall = s.wall([-9.0, -9.0], [9.0, -0.2]);
                [s.mover(s.rect(0.2, 0.2), [1.05, 0.0]), s.mover(s.rect(2.0, 2.0), [0.0, 0.75]), wall]
            });
            s.tick();
            assert!(heard(&s, small).contains(&(Enter, carried)));
        }
    }
);
