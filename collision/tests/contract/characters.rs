//! Characters on ground that stays still: steps, slopes, snapping, edges and the immediate move.

use crate::support::ground::*;
use crate::support::*;

const GRAVITY: f32 = -0.05;

/// How high the feet are above a slope that they rest on, measured under the middle.
fn lift(sort: Sort, degrees: f32) -> f32 {
    let angle = degrees.to_radians();
    if sort == Sort::Capsule { 0.3 / angle.cos() - 0.3 } else { 0.3 * angle.tan() }
}

fn on_ramp(sort: Sort, degrees: f32, x: f32) -> Xy {
    [x, x * degrees.to_radians().tan() + lift(sort, degrees)]
}

both_dimensions!(
    fn it_climbs_a_ledge_up_to_its_step_height_at_any_speed<D: Space>() {
        for (s, (sort, made)) in walkers_on_grounds::<D>() {
            for (height, speed, fall) in
                [0.49, 0.51].into_iter().flat_map(|h| [(h, 0.1, GRAVITY), (h, 0.1, 0.0), (h, 0.001, GRAVITY)])
            {
                println!("a ledge of {height} at {speed} and {fall} a step");
                let mut s = s.clone();
                s.ground(made, -2..4, ledge(1, height));
                let walker = s.add(|s| s.character(sort, [0.69, 0.0]));
                s.walk(walker, [speed, fall], (0.5 / speed) as usize);
                let [x, y] = s.xy(walker);
                assert!(s.state(walker).grounded());
                if height < 0.5 {
                    assert!(x > 1.0 && (y - height).abs() < CLOSE, "at {x}, {y}");
                } else {
                    s.assert_at(walker, [0.7, 0.0]);
                    assert_near(s.state(walker).wall.unwrap().normal, s.direction([-1.0, 0.0]));
                }
            }
        }
    }

    fn it_climbs_no_ledge_under_a_low_ceiling<D: Space>() {
        for (s, (sort, made)) in walkers_on_grounds::<D>() {
            for (ceiling, climbs) in [(2.0, false), (2.295, true)] {
                let mut s = s.clone();
                s.ground(made, -2..4, ledge(1, 0.49));
                let [walker, _] = s.add_all(|s| [s.character(sort, [0.0; 2]), s.wall([-2.0, ceiling], [4.0, 3.0])]);
                s.walk(walker, [0.1, GRAVITY], 20);
                let [x, y] = s.xy(walker);
                assert!(
                    if climbs { x > 1.5 && (y - 0.49).abs() < CLOSE } else { x < 0.71 && y < CLOSE },
                    "at {x}, {y}"
                );
            }
        }
    }

    fn it_takes_no_step_up_in_mid_air<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -2..4, ledge(1, 5.0));
            let walker = s.add(|s| s.character(sort, [0.6, 4.6]));
            s.walk(walker, [0.2, GRAVITY], 4);
            s.assert_at(walker, [0.7, 4.4]);
        }
    }

    fn in_mid_air_it_slides_down_under_an_overhang_as_far_as_the_ground<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -2..9, |_| [-3.0; 2]);
            let overhang = [[-1.0, 3.0], [9.0, -7.0], [9.0, 3.0]];
            let [walker, _] = s.add_all(|s| [s.character(sort, [-1.0, 0.0]), s.convex_wall(&overhang)]);
            s.walk(walker, [0.1, 0.0], 20);
            let [x, y] = s.xy(walker);
            s.walk(walker, [0.1, 0.0], 20);
            s.assert_at(walker, [x + 1.0, y - 1.0]);
            s.walk(walker, [0.1, 0.0], 60);
            assert_close(s.xy(walker)[1], -3.0);
            assert!(s.state(walker).grounded() && !s.state(walker).crushed);
        }
    }

    fn it_walks_up_and_down_stairs_grounded<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -2..9, |x| [x.clamp(0, 5) as f32 * 0.25; 2]);
            let walker = s.add(|s| s.character(sort, [0.0; 2]));
            for (speed, height) in [(0.125, 1.25), (-0.125, 0.0)] {
                for _ in 0..56 {
                    s.walk(walker, [speed, GRAVITY], 1);
                    assert!(s.state(walker).grounded(), "at {:?}", s.xy(walker));
                }
                assert_close(s.xy(walker)[1], height);
            }
        }
    }

    fn it_does_not_creep_on_a_slope_within_its_limit<D: Space>() {
        for (s, (sort, made)) in walkers_on_grounds::<D>() {
            for degrees in [30.0, 45.0] {
                let mut s = s.clone();
                s.ground(made, -2..8, ramp(degrees));
                let walker = s.add(|s| s.character(sort, [3.0, 5.0]));
                s.walk(walker, [0.0, -0.3], 100);
                s.assert_at(walker, on_ramp(sort, degrees, 3.0));
                let (sin, cos) = degrees.to_radians().sin_cos();
                assert_near(s.state(walker).ground.unwrap().normal, s.direction([-sin, cos]));
            }
        }
    }

    fn it_stays_grounded_walking_up_and_down_a_slope<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -6..12, ramp(30.0));
            let walker = s.add(|s| s.character(sort, [-1.0, 0.0]));
            for (step, count) in [([0.2, GRAVITY], 45), ([-0.2, 0.0], 50)] {
                for _ in 0..count {
                    let before = s.xy(walker)[0];
                    s.walk(walker, step, 1);
                    let x = s.xy(walker)[0];
                    assert!(s.state(walker).grounded() && (x - before) / step[0] > 0.7, "from {before} to {x}");
                    if x > 0.5 {
                        s.assert_at(walker, on_ramp(sort, 30.0, x));
                    }
                }
            }
        }
    }

    fn a_face_past_the_slope_limit_gives_no_height_and_no_footing<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -4..6, ramp(50.0));
            let walker = s.add(|s| s.character(sort, [-1.0, 0.0]));
            for step in
                [[0.1, GRAVITY], [0.1, 0.0], [2.0, GRAVITY], [0.001, GRAVITY]].into_iter().flat_map(|step| [step; 15])
            {
                s.walk(walker, step, 1);
                assert!(s.xy(walker)[1] < CLOSE && s.state(walker).grounded(), "at {:?}", s.xy(walker));
            }
            s.teleport(walker, on_ramp(sort, 50.0, 3.0));
            s.walk(walker, [0.0, -0.2], 1);
            assert!(!s.state(walker).grounded());
            s.run(60);
            assert_close(s.xy(walker)[1], 0.0);
        }
    }

    fn any_move_that_is_not_upward_is_grounded_on_a_floor<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -4..6, ledge(4, 3.0));
            let walker = s.add(|s| s.character(sort, [0.0; 2]));
            for x in [0.0, 3.7] {
                for step in [[0.0; 2], [0.1, 0.0], [0.5, -0.01], [1e-6, -1e-6]] {
                    s.teleport(walker, [x, 0.0]);
                    s.walk(walker, step, 1);
                    assert!(s.state(walker).grounded(), "{step:?} at {x}");
                    s.assert_at(walker, [(x + step[0]).min(3.7), 0.0]);
                }
                s.walk(walker, [0.0, 0.2], 1);
                assert!(!s.state(walker).grounded());
                assert_close(s.xy(walker)[1], 0.2);
                s.walk(walker, [0.0; 2], 1);
                assert_close(s.xy(walker)[1], 0.2);
            }
        }
    }

    fn it_snaps_down_no_farther_than_its_snap_distance<D: Space>() {
        for (s, (sort, made)) in walkers_on_grounds::<D>() {
            for (drop, end) in [(0.29, -0.29), (0.31, 0.0)] {
                let mut s = s.clone();
                s.ground(made, -2..4, ledge(1, -drop));
                let walker = s.add(|s| s.character(sort, [0.5, 0.0]));
                s.tick();
                s.walk(walker, [1.0, 0.0], 1);
                s.assert_at(walker, [1.5, end]);
                assert_eq!(s.state(walker).grounded(), end < 0.0);
            }
        }
    }

    fn the_edge_guard_holds_at_a_deep_drop_and_not_at_a_step<D: Space>() {
        for (s, (sort, made)) in walkers_on_grounds::<D>() {
            for (drop, speed) in [(3.0, 0.07), (3.0, 2.0), (0.25, 0.07)] {
                let mut s = s.clone();
                s.ground(made, -2..6, ledge(1, -drop));
                let walker = s.add(|s| s.character(sort, [0.0; 2]).character(s.controller().edge_guard()));
                s.tick();
                s.walk(walker, [speed, GRAVITY], 50);
                let [x, y] = s.xy(walker);
                assert!(s.state(walker).grounded(), "at {x}, {y}");
                assert!(if drop > 1.0 { (0.9..1.301).contains(&x) && y > -0.3 } else { x > 3.0 }, "at {x}, {y}");
            }
        }
    }

    fn it_reports_a_ceiling_and_what_is_left_of_its_move<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [walker, roof] = s.add_all(|s| [s.character(sort, [0.0; 2]), s.wall([-5.0, 2.0], [5.0, 3.0])]);
            s.walk(walker, [0.25, 0.5], 1);
            s.assert_at(walker, [0.25, 0.2]);
            let ceiling = s.state(walker).ceiling.unwrap();
            assert_eq!((ceiling.target.body(), heard(&s, walker)), (Some(roof), vec![(Enter, roof)]));
            assert_near(ceiling.normal, s.direction([0.0, -1.0]));
            s.assert_pace(s.slid_velocity(walker).unwrap(), [0.25, 0.0]);
        }
    }

    fn any_direction_can_be_up<D: Space>() {
        for mut rng in seeds(30) {
            let quarter = D::turn(0, rng.int(1, 3) as f32 * std::f32::consts::FRAC_PI_2);
            let rotation = if rng.chance(0.3) { quarter } else { D::random_rotation(&mut rng) };
            let (mut s, turned) = (Stage::<D>::plain(), |vector| D::rotate(rotation, vector));
            let walker =
                s.character(rng.pick(&WALKERS), [0.0, 0.5]).character(s.controller().up(turned(D::v(0.0, 3.0))));
            let level =
                [s.wall([-2.0, -1.0], [9.0, 0.0]), s.wall([1.0, 0.0], [9.0, 0.4]), s.wall([4.0, 0.0], [5.0, 3.0])];
            let mut insert =
                |body: Body<D>| s.insert(body.clone().at(turned(body.position)).rotated(rotation)).unwrap();
            let walker = insert(walker);
            level.into_iter().for_each(|wall| _ = insert(wall));
            s.set_velocity(walker, turned(D::v(0.1, -0.2))).unwrap();
            s.run(60);
            assert_near(s.position(walker).unwrap(), turned(D::v(3.7, 0.4)));
            assert_near(s.state(walker).ground.unwrap().normal, turned(D::v(0.0, 1.0)));
        }
    }

    fn it_uses_all_its_solid_colliders_and_walks_through_triggers<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let pack = Collider::solid(s.ball(0.25)).at(s.vector([1.0, 1.0]));
            let [walker, zone, ..] = s.add_all(|s| {
                let walker = s.character(sort, [0.0; 2]).with(pack).with(Collider::trigger(s.ball(2.5)).mask(0));
                [
                    walker,
                    s.trigger(s.ball(0.5), [3.5, 1.0]),
                    s.wall([5.0, 0.0], [6.0, 9.0]),
                    s.wall([-9.0, -1.0], [9.0, 0.0]),
                ]
            });
            s.walk(walker, [0.25, GRAVITY], 30);
            s.assert_at(walker, [3.75, 0.0]);
            assert_eq!(heard(&s, zone), [(Stay, walker)]);
        }
    }

    fn it_jostles_other_bodies_by_mass_and_can_stand_on_a_crate<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [walker, load, _] = s.add_all(|s| {
                let load = s.mover(s.rect(2.0, 2.0), [1.3, 1.0]).mass(3.0);
                [s.character(sort, [0.0; 2]), load, s.wall([-9.0, -1.0], [9.0, 0.0])]
            });
            s.walk(walker, [0.1, GRAVITY], 20);
            s.assert_at(walker, [0.5, 0.0]);
            s.assert_at(load, [1.8, 1.0]);
            s.teleport(walker, [1.8, 2.2]);
            s.walk(walker, [0.0, GRAVITY], 30);
            s.assert_at(walker, [1.8, 2.0]);
            assert_eq!(s.state(walker).ground.unwrap().target.body(), Some(load));
        }
    }

    fn the_immediate_move_acts_at_once_and_its_events_follow_at_the_next_step<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [walker, wall] = s.add_all(|s| [s.character(sort, [0.0; 2]), s.wall([2.0, -9.0], [3.0, 9.0])]);
            let delta = s.vector([0.75, 0.25]);
            let last = (0..4).map(|_| s.move_character(walker, delta).unwrap()).last().unwrap();
            s.assert_at(walker, [1.7, 1.0]);
            assert_eq!((Ok(last.pose), last.state), (s.pose(walker), s.state(walker)));
            assert_near(last.slid / s.length(1.0), s.direction([0.0, 0.25]));
            assert_eq!(s.shoot([1.7, 9.0], [0.0, -1.0], Filter::default()).unwrap().target.body(), Some(walker));
            assert_eq!(s.events().count(), 0);
            s.tick();
            assert_eq!(heard(&s, walker), [(Enter, wall)]);
        }
    }

    fn dry_runs_replay_ten_inputs_after_a_correction_and_change_nothing<D: Space>() {
        for (mut host, (sort, made)) in walkers_on_grounds::<D>() {
            host.ground(made, -4..12, |x| [[0.0; 2], [0.4; 2], [0.4, 0.9], [0.9, 0.2]][x.rem_euclid(4) as usize]);
            let walker = host.add(|s| s.character(sort, [0.4, 0.0]));
            let mut client = host.clone();
            client.teleport(walker, [8.0, 5.0]);
            host.walk(walker, [0.0, GRAVITY], 1);
            let (mut pose, mut state) = (host.pose(walker).unwrap(), host.state(walker));
            let (before, mut rng) = (client.state_hash(), Rng::new(5));
            for _ in 0..10 {
                let input = host.vector([rng.float(0.1, 0.6), rng.pick(&[GRAVITY, GRAVITY, -0.5, 0.3])]);
                let replayed = client.dry_run(walker, client.controller(), pose, state, input).unwrap();
                assert_eq!(replayed, host.move_character(walker, input).unwrap());
                (pose, state) = (replayed.pose, replayed.state);
            }
            assert_eq!(client.state_hash(), before);
            client.set_position(walker, pose.position).unwrap();
            client.set_character_state(walker, state).unwrap();
            let input = host.vector([0.4, 0.0]);
            assert_eq!(client.move_character(walker, input), host.move_character(walker, input));
        }
    }

    fn an_upright_box_among_boxes_moves_up_first_and_ends_exactly_on_the_face<D: Space>() {
        let mut s = Stage::<D>::plain();
        let terrain = s.tiles([1, 0], [1, 0], Kind::solid());
        s.fill(terrain, [5, -3], [5, 5], Kind::solid());
        let body = Body::dynamic().character(Character::default()).at(D::v(0.5, 0.5));
        let walker = s.add(|s| body.with(Collider::solid(s.rect(0.5, 1.0))));
        // A straight line would run into the first block.
        assert_eq!(s.move_character(walker, D::v(7.3, 1.25)).unwrap().pose.position, D::v(4.75, 1.75));
        s.teleport(walker, [1.5, 1.77]);
        assert_eq!(s.move_character(walker, D::v(2.0, -3.1)).unwrap().pose.position, D::v(3.5, 1.5));
    }
);

#[test]
fn an_upright_box_among_boxes_moves_along_x_before_z() {
    let mut world = World3::default();
    let terrain = world.insert_terrain([1.0; 3]).unwrap();
    let mut cells = world.terrain_mut(terrain).unwrap();
    let block = cells.add_kind(Kind::solid()).unwrap();
    cells.set([1, 0, 1], block).unwrap();
    let body = Body::dynamic().at([0.5; 3]).character(Character::default());
    let walker = world.insert(body.with(Collider::solid(Shape::cuboid([0.5; 3])))).unwrap();
    assert_eq!(world.move_character(walker, [1.0, 0.0, 1.0]).unwrap().pose.position.to_array(), [1.5, 0.5, 0.75]);
}

#[test]
fn a_capsule_steps_over_a_lip_on_a_slope_up_to_its_step_height() {
    for (lip, speed) in [0.8, 3.0, 12.0].into_iter().flat_map(|lip| [(lip, 5.0), (lip, 0.3)]) {
        let mut world = World2::default();
        let ramps = [[[0.0, 0.0], [128.0, 128.0], [128.0, 0.0]], [[128.0, 128.0 + lip], [512.0, 512.0], [512.0, 0.0]]];
        for ramp in ramps {
            world.insert(Body::fixed().with(Collider::solid(Shape::convex(ramp)))).unwrap();
        }
        let character = Character::default().max_slope(50.0).step_height(4.0);
        let body = Body::dynamic().at([50.0, 108.0]).velocity([speed, -3.0]).character(character);
        let walker = world.insert(body.with(Collider::solid(Shape::capsule(30.0, 90.0)))).unwrap();
        (0..(150.0 / speed) as usize).for_each(|_| _ = world.step(1.0).unwrap());
        let x = world.position(walker).unwrap().x;
        assert!(if lip < 4.0 { x > 190.0 } else { x < 110.0 }, "a lip of {lip} at {speed} a step: at {x}");
    }
}
