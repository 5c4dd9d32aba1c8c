//! One-way platforms, as colliders and as cells, for characters and for plain bodies.

use crate::support::ground::*;
use crate::support::*;

/// A floor at 0, a platform from x = 0 to 4 and y = 1.8 to 2, and a body 1.8 high with its feet at `feet`.
fn scenes<D: Space>(feet: Xy) -> impl Iterator<Item = (Stage<D>, BodyId)> {
    let variants = (0..12).map(|i| (MADE[i % 3], WALKERS[i / 3 % 2], if i < 6 { "character" } else { "body" }));
    Stage::<D>::each(variants).map(move |(mut s, (made, sort, role))| {
        let up = s.direction([0.0, 1.0]);
        if made == Made::Cells {
            let plank = Kind::default().with(s.slab([0.0, 0.8], [1.0, 1.0]).one_way(up));
            s.tiles([0, 1], [3, 1], plank);
        } else {
            let mut platform = match made {
                Made::Sheet => s.sheet(&[[0.0, 2.0], [2.0, 2.0], [4.0, 2.0]]),
                _ => s.wall([0.0, 1.8], [4.0, 2.0]),
            };
            platform.colliders[0].one_way = Some(up);
            s.insert(platform).unwrap();
        }
        let [body, _] = s.add_all(|s| [s.character(sort, feet), s.wall([-9.0, -1.0], [9.0, 0.0])]);
        if role == "body" {
            s.set_character(body, None).unwrap();
        }
        (s, body)
    })
}

both_dimensions!(
    fn a_jump_lands_only_if_the_feet_clear_the_top<D: Space>() {
        for (peak, end, steps) in [(1.9, 0.0, 19), (2.1, 2.0, 21), (1.99, 0.0, 2), (2.01, 2.0, 1)] {
            for (mut s, body) in scenes::<D>([2.0, 0.0]) {
                let stride = peak / steps as f32;
                s.walk(body, [0.0, stride], steps);
                s.assert_at(body, [2.0, peak]);
                for step in 1..steps + 3 {
                    s.walk(body, [0.0, -stride], 1);
                    s.assert_at(body, [2.0, (peak - stride * step as f32).max(end)]);
                }
            }
        }
    }

    fn walking_in_from_the_side_or_turning_round_inside_is_not_hindered<D: Space>() {
        for height in [0.5, 1.7, 1.95] {
            for (mut s, body) in scenes::<D>([-1.0, height]) {
                for (speed, end) in [(0.125, 1.5), (-0.0625, 0.25), (0.25, 5.25)] {
                    s.walk(body, [speed, 0.0], 20);
                    s.assert_at(body, [end, height]);
                }
            }
        }
    }

    fn a_body_lands_on_top_at_any_speed_and_walks_along<D: Space>() {
        for fall in [0.3, 50.0] {
            for (mut s, body) in scenes::<D>([0.5, 4.0]) {
                s.walk(body, [0.0, -fall], 10);
                s.walk(body, [0.1, -fall], 30);
                s.assert_at(body, [3.5, 2.0]);
                s.walk(body, [0.0; 2], 3);
                assert!(phases(&s, body).contains(&Stay));
            }
        }
    }

    fn a_character_drops_through_on_request_and_can_land_there_again<D: Space>() {
        for (mut s, body) in scenes::<D>([2.0, 2.0]).filter(|(s, body)| s.character_state(*body).is_ok()) {
            s.walk(body, [0.0, -0.01], 2);
            s.drop_through(body).unwrap();
            s.walk(body, [0.0, -0.01], 5);
            s.assert_at(body, [2.0, 1.95]);
            s.walk(body, [0.0, -0.25], 10);
            s.assert_at(body, [2.0, 0.0]);
            s.drop_through(body).unwrap();
            s.run(2);
            s.assert_at(body, [2.0, 0.0]);
            s.walk(body, [0.0, 0.5], 5);
            s.walk(body, [0.0, -0.5], 5);
            s.assert_at(body, [2.0, 2.0]);
        }
    }

    fn dropping_through_stops_at_the_next_platform<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            let plank = Kind::default().with(s.slab([0.0, 0.8], [1.0, 1.0]).one_way(s.direction([0.0, 1.0])));
            s.tiles([-2, 0], [2, 1], plank);
            let walker = s.add(|s| s.character(sort, [0.0, 2.0]));
            s.walk(walker, [0.0, -0.1], 1);
            s.drop_through(walker).unwrap();
            s.run(30);
            s.assert_at(walker, [0.0, 1.0]);
        }
    }

    fn a_drop_between_two_steps_from_one_deck_of_a_collider_to_the_next_is_kept<D: Space>() {
        for (mut s, (sort, spacing)) in Stage::<D>::each((0..6).map(|i| (WALKERS[i % 2], [0.1, 0.25, 1.0][i / 2]))) {
            let mut decks = s.sheet(&[[-4.0, 2.0], [4.0, 2.0], [4.0, 2.0 - spacing], [-4.0, 2.0 - spacing]]);
            decks.colliders[0].one_way = Some(s.direction([0.0, 1.0]));
            let [walker, _] = s.add_all(|s| [s.character(sort, [0.0, 2.0]), decks]);
            s.walk(walker, [0.0, -0.01], 2);
            s.drop_through(walker).unwrap();
            let fall = s.direction([0.0, -1.0]) * s.length(1.5);
            s.move_character(walker, fall).unwrap();
            s.assert_at(walker, [0.0, 2.0 - spacing]);
            s.walk(walker, [0.0, -0.01], 3);
            s.assert_at(walker, [0.0, 2.0 - spacing]);
        }
    }

    fn a_body_on_one_deck_of_a_collider_is_not_lifted_to_the_next<D: Space>() {
        // A round foot takes a low deck of the collider that it stands on for a bump, and climbs it.
        let bodies = [(Sort::Cuboid, 0.1), (Sort::Cuboid, 0.25), (Sort::Cuboid, 0.8), (Sort::Capsule, 0.8)];
        let variants = (0..16).map(|i| (bodies[i % 4], i & 4 == 0, [0.0, 0.02][i >> 3]));
        for (mut s, ((sort, spacing), is_character, rise)) in Stage::<D>::each(variants) {
            let mut decks = s.sheet(&[[-8.0, 0.0], [8.0, 0.0], [8.0, spacing], [0.0, spacing]]);
            decks.colliders[0].one_way = Some(s.direction([0.0, 1.0]));
            let [walker, decks] = s.add_all(|s| [s.character(sort, [-2.0, 0.0]), decks]);
            if !is_character {
                s.set_character(walker, None).unwrap();
            }
            s.walk(decks, [0.0, rise], 0);
            s.walk(walker, [0.125, -0.01], 40);
            s.assert_at(walker, [3.0, 40.0 * rise]);
        }
    }

    fn a_body_that_grows_in_a_valley_is_held_by_both_sides<D: Space>() {
        let valleys: [&[Xy]; 2] =
            [&[[-4.0, 1.0], [0.0, 0.0], [4.0, 1.0]], &[[-4.0, 2.0], [-0.1, 0.0], [0.1, 0.0], [4.0, 2.0]]];
        for (mut s, (valley, is_round)) in Stage::<D>::each((0..4).map(|i| (valleys[i % 2], i < 2))) {
            let mut ground = s.sheet(valley);
            ground.colliders[0].one_way = Some(s.direction([0.0, 1.0]));
            let shape = if is_round { s.ball(0.5) } else { s.rect(1.0, 1.0) };
            let [body, _] = s.add_all(|s| [s.mover(shape, [0.0, 1.0]), ground]);
            s.walk(body, [0.0, -0.1], 10);
            let rest = s.position(body).unwrap();
            s.set_scale(body, D::Vector::splat(1.1)).unwrap();
            s.run(40);
            let moved = (s.position(body).unwrap() - rest) / s.length(1.0);
            assert!(moved.dot(s.direction([0.0, 1.0])) > 0.04 && moved.length() < 0.1, "{moved:?}");
        }
    }

    fn a_rider_stays_on_a_rising_platform<D: Space>() {
        for (mut s, (sort, character, rise)) in
            Stage::<D>::each((0..8).map(|i| (WALKERS[i & 1], i & 2 == 0, [0.05, 0.5][i >> 2])))
        {
            let [rider, platform] = s.add_all(|s| [s.character(sort, [2.0, 2.0]), s.wall([0.0, 1.8], [4.0, 2.0])]);
            edit(&mut s, platform, |collider| collider.one_way = Some(D::v(0.0, 1.0)));
            if !character {
                s.set_character(rider, None).unwrap();
            }
            s.walk(rider, [0.0, -0.02], 1);
            s.walk(platform, [0.0, rise], 40);
            s.assert_at(rider, [2.0, 2.0 + 40.0 * rise]);
        }
    }

    fn the_solid_side_can_face_any_way_and_turns_with_the_body<D: Space>() {
        for (mut s, speed) in Stage::<D>::each([0.125, 4.0]) {
            let gate = Collider::solid(s.rect(6.0, 0.2)).one_way(s.direction([0.0, 1.0]));
            let gate = Body::fixed().at(s.at([2.0, 0.0])).rotated(s.turn(-std::f32::consts::FRAC_PI_2)).with(gate);
            let [ball, _] = s.add_all(|s| [s.mover(s.ball(0.4), [0.0; 2]), gate]);
            s.walk(ball, [speed, 0.0], (4.0 / speed) as usize);
            s.assert_at(ball, [4.0, 0.0]);
            s.walk(ball, [-speed, 0.0], 32);
            s.assert_at(ball, [2.5, 0.0]);
        }
    }
);
