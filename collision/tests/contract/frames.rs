//! What a game reads of its bodies between steps.

use crate::support::*;

both_dimensions!(
    fn the_gravity_recipe_keeps_the_speed_of_a_throw<D: Space>() {
        for (mut s, way) in Stage::<D>::each(["inserted", "set", "pooled"]) {
            let throw = s.pace([1.0, 0.0]);
            let grenade = s.add(|s| s.mover(s.ball(0.1), [0.0; 2]).velocity(throw * f32::from(way == "inserted")));
            if way == "pooled" {
                s.tick();
                s.set_enabled(grenade, false).unwrap();
                s.set_enabled(grenade, true).unwrap();
            }
            if way != "inserted" {
                s.world = World::from_snapshot(&s.snapshot()).unwrap();
                s.set_velocity(grenade, throw).unwrap();
            }
            for _ in 0..3 {
                let velocity = s.slid_velocity(grenade).unwrap() + s.pace([0.0, -0.1]);
                s.set_velocity(grenade, velocity).unwrap();
                s.tick();
            }
            s.assert_at(grenade, [3.0, -0.6]);
            s.drive(grenade, [0.0; 2]);
            s.assert_pace(s.slid_velocity(grenade).unwrap(), [1.0, -0.3]);
        }
    }

    fn an_interpolated_pose_follows_real_motion_and_no_teleport<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [runner, door, walker] = s.add_all(|s| {
                [
                    s.mover(s.ball(0.5), [0.0; 2]),
                    s.trigger(s.rect(1.0, 2.0), [0.0, 9.0]),
                    s.character(Sort::Capsule, [0.0, 20.0]),
                ]
            });
            assert!(s.interpolated_pose(runner, 0.5).unwrap_err().to_string().contains("interpolation"));
            s.configure(Settings::default().interpolation());
            assert!([-0.1, 1.1, f32::NAN].iter().all(|&fraction| s.interpolated_pose(runner, fraction).is_err()));
            let drawn =
                |s: &Stage<D>, body, at| assert_near(s.interpolated_pose(body, 0.25).unwrap().position, s.at(at));
            s.walk(runner, [1.0, 0.0], 1);
            s.travel(door, [4.0, 9.0], 1.0);
            let stride = s.vector([2.0, 0.0]);
            (0..2).for_each(|_| _ = s.move_character(walker, stride).unwrap());
            s.tick();
            s.world = World::from_snapshot(&s.snapshot()).unwrap();
            [(runner, [1.25, 0.0]), (door, [1.0, 9.0]), (walker, [1.0, 20.0])]
                .iter()
                .for_each(|&(body, at)| drawn(&s, body, at));
            let ahead = |rotation| D::rotate(rotation, s.direction([1.0, 0.0]));
            assert_near(ahead(s.interpolated_pose(door, 0.25).unwrap().rotation), ahead(s.turn(0.25)));
            assert_eq!(s.interpolated_pose(door, 1.0), s.pose(door));

            s.teleport(runner, [50.0, 0.0]);
            drawn(&s, runner, [50.0, 0.0]);
            s.tick();
            [(runner, [50.25, 0.0]), (door, [4.0, 9.0]), (walker, [4.0, 20.0])]
                .iter()
                .for_each(|&(body, at)| drawn(&s, body, at));
            let (origin, before) = (s.vector([8.0, 0.0]), s.interpolated_pose(runner, 0.25).unwrap().position);
            s.shift_origin(origin).unwrap();
            assert_near(s.interpolated_pose(runner, 0.25).unwrap().position, before - origin);
        }
    }

    fn the_rounding_of_a_transform_hierarchy_changes_nothing_that_matters<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [_, walker] = s.add_all(|s| [s.wall([-9.0, -1.0], [9.0, 0.0]), s.character(Sort::Capsule, [0.0; 2])]);
        for rounding in [1e-5, -1e-5] {
            s.walk(walker, [0.1, -0.1], 1);
            let position = s.position(walker).unwrap() + D::Vector::splat(rounding);
            s.set_position(walker, position).unwrap();
            s.set_scale(walker, D::xyz(1.0, 1.0 + rounding, 1.0)).unwrap();
            assert!(s.state(walker).grounded() && s.position(walker) == Ok(position));
        }
        assert!(s.set_scale(walker, D::xyz(1.0, 1.001, 1.0)).is_err());
        s.teleport(walker, [0.2, 0.001]);
        assert!(!s.state(walker).grounded());
    }

    fn moved_lists_a_character_at_once_and_after_the_next_step<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [walker, idler] = s.add_all(|s| [0.0, 5.0].map(|x| s.character(Sort::Capsule, [x, 0.0])));
        s.move_character(walker, D::v(1.0, 0.0)).unwrap();
        s.move_character(idler, D::Vector::ZERO).unwrap();
        for expected in [&[walker][..], &[walker], &[]] {
            assert_eq!(s.moved().collect::<Vec<_>>(), expected);
            s.world = World::from_snapshot(&s.snapshot()).unwrap();
            s.tick();
        }
    }
);
