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
