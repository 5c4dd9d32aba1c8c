//! Characters and fixed bodies that move.

use crate::support::ground::*;
use crate::support::*;

/// A character standing on a platform 8 wide whose top is at 0 and whose position is (0, -0.5).
fn riding<D: Space>(s: &mut Stage<D>, sort: Sort, x: f32) -> [BodyId; 2] {
    let ids = s.add_all(|s| [s.character(sort, [x, 0.0]), s.wall([-4.0, -1.0], [4.0, 0.0])]);
    s.tick();
    ids
}

both_dimensions!(
    fn an_idle_rider_follows_its_platform_always_grounded<D: Space>() {
        for (mut s, (sort, tweened, snap)) in Stage::<D>::each((0..8).map(|i| (WALKERS[i & 1], i & 2 == 0, i & 4 == 0)))
        {
            let [rider, platform] = riding(&mut s, sort, 1.0);
            if !snap {
                s.set_character(rider, Some(Character::default())).unwrap();
            }
            for step in [[0.05, 0.1]; 100].into_iter().chain([[0.0, -0.3]; 20]).chain([[-3.0, 2.5]; 3]) {
                let [x, y] = s.xy(platform);
                if tweened {
                    s.travel(platform, [x + step[0], y + step[1]], 0.0)
                } else {
                    s.drive(platform, step)
                }
                s.tick();
                s.assert_at(rider, [x + step[0] + 1.0, y + step[1] + 0.5]);
                let ground = s.state(rider).ground.expect("it lost the ground");
                assert_eq!((ground.target.body(), phases(&s, rider)), (Some(platform), vec![Stay]));
                s.assert_pace(ground.velocity, step);
            }
        }
    }

    fn a_rider_walks_relative_to_its_platform<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [rider, platform] = riding(&mut s, sort, -2.0);
            s.drive(platform, [-0.25, -0.125]);
            s.walk(rider, [0.125, -0.05], 32);
            s.assert_at(rider, [-6.0, -4.0]);
        }
    }

    fn a_teleported_platform_carries_nobody<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [rider, platform] = riding(&mut s, sort, 0.0);
            s.teleport(platform, [2.0, -0.5]);
            s.tick();
            s.assert_at(rider, [0.0; 2]);
            s.remove(platform).unwrap();
            s.tick();
            assert!(!s.state(rider).grounded());
        }
    }

    fn a_rider_that_is_teleported_away_is_not_carried<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [rider, platform] = riding(&mut s, sort, 0.0);
            s.teleport(rider, [0.0, 20.0]);
            s.walk(platform, [0.5, 0.0], 1);
            s.assert_at(rider, [0.0, 20.0]);
        }
    }

    fn a_rider_is_not_carried_through_a_wall<D: Space>() {
        for (mut s, (sort, speed)) in
            Stage::<D>::each(WALKERS.into_iter().flat_map(|sort| [(sort, 0.125), (sort, 3.0)]))
        {
            s.add(|s| s.wall([1.0, 0.1], [1.1, 5.0]));
            let [rider, platform] = riding(&mut s, sort, 0.0);
            s.walk(platform, [speed, 0.0], (3.0 / speed) as usize);
            s.assert_at(rider, [0.7, 0.0]);
        }
    }

    fn a_wall_moving_into_an_idle_body_shoves_it_at_any_speed<D: Space>() {
        for (mut s, (sort, character, speed)) in
            Stage::<D>::each((0..8).map(|i| (WALKERS[i & 1], i & 2 == 0, [0.125, 4.0][i >> 2])))
        {
            let [idle, wall, _] = s.add_all(|s| {
                [s.character(sort, [0.0; 2]), s.wall([-1.1, 0.1], [-1.0, 3.0]), s.wall([-9.0, -1.0], [9.0, 0.0])]
            });
            if !character {
                s.set_character(idle, None).unwrap();
            }
            s.walk(wall, [speed, 0.0], (4.0 / speed) as usize);
            s.assert_at(idle, [3.3, 0.0]);
            assert!(!character || s.state(idle).grounded() && !s.state(idle).crushed);
        }
    }

    fn a_wall_sliding_past_does_not_drag<D: Space>() {
        for (mut s, (sort, slide)) in Stage::<D>::each(WALKERS.into_iter().flat_map(|sort| [(sort, 0.1), (sort, -0.1)]))
        {
            let [idle, _] = riding(&mut s, sort, 0.0);
            let wall = s.add(|s| s.wall([0.3, -9.0], [1.0, 9.0]));
            s.walk(wall, [0.0, slide], 30);
            s.assert_at(idle, [0.0; 2]);
        }
    }

    fn a_rising_platform_picks_up_a_falling_character<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [faller, platform] = s.add_all(|s| [s.character(sort, [0.0, 3.0]), s.wall([-4.0, -0.1], [4.0, 0.0])]);
            s.drive(platform, [0.0, 2.0]);
            s.walk(faller, [0.0, -3.0], 2);
            s.assert_at(faller, [0.0, 4.0]);
            assert!(s.state(faller).grounded());
        }
    }

    fn a_character_with_no_room_says_that_it_is_crushed<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let [victim, _] = riding(&mut s, sort, 0.0);
            let press = s.add(|s| s.wall([-4.0, 2.0], [4.0, 3.0]));
            s.walk(press, [0.0, -0.1], 2);
            assert!(!s.state(victim).crushed);
            s.run(3);
            assert!(s.state(victim).crushed);
            s.walk(press, [0.0, 0.1], 6);
            assert!(!s.state(victim).crushed);
            s.assert_at(victim, [0.0; 2]);
        }
    }
);

#[test]
fn a_turntable_carries_its_rider_round() {
    for sort in WALKERS {
        let mut s = Stage::<Dim3>::plain();
        let [rider, table] = riding(&mut s, sort, 2.0);
        for step in 1..=30 {
            s.move_to(table, [0.0, -0.5, 0.0], glam::Quat::from_rotation_y((step as f32 * 3.0).to_radians())).unwrap();
            s.tick();
        }
        assert_near(s.position(rider).unwrap(), glam::vec3(0.0, 0.0, -2.0));
    }
}
