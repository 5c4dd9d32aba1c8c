use std::f32::consts::FRAC_PI_2;

use super::*;

/// Bevy's own propagation is the oracle: a ball is found where it is drawn, at the size that it is drawn.
#[test]
fn colliders_are_where_they_are_drawn_through_any_edits_of_a_hierarchy() {
    for seed in 1..=12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut below = move |count: usize| rng.usize(..count);
        let mut game = Game::new();
        let all: Vec<_> = (0..7).map(|_| game.spawn(Transform::default())).collect();
        for turn in 0..80 {
            for _ in 0..=below(3) {
                let (nth, number) = (below(all.len()), below(9) as f32 - 4.0);
                let mut entity = game.entity(all[nth]);
                let mut transform = *entity.get::<Transform>().unwrap();
                match below(12) {
                    0 if nth > 0 => _ = entity.insert(ChildOf(all[below(nth)])),
                    1 if below(3) == 0 => _ = entity.remove::<ChildOf>(),
                    2 => _ = entity.insert(RigidBody::Kinematic),
                    3 => _ = entity.remove::<RigidBody>(),
                    4 | 5 => _ = entity.insert(ball(0.5)),
                    6 if below(3) == 0 => _ = entity.remove::<Collider>(),
                    7 => transform.translation = Vec3::new(number, 1.0 - number, 0.0),
                    8 => transform.rotation = Quat::from_rotation_z(number * 0.4),
                    9 => transform.scale = Vec3::new(number.signum(), 1.0, 1.0) * (1.0 + number / 10.0),
                    10 => _ = entity.insert(AnimatedBody),
                    _ => {}
                }
                entity.get_mut::<Transform>().unwrap().set_if_neq(transform);
            }
            game.run(1);
            for &entity in &all {
                let filter = SpatialQueryFilter::default();
                let (center, size) = (game.drawn(entity), game.get::<GlobalTransform>(entity).scale().y);
                let is_there = game.entity(entity).contains::<Collider>();
                let inside = [0.49, 0.51].map(|radius| {
                    let (filter, points) = (filter.clone(), [v(1.0, 0.0), v(-0.6, 0.8), v(-0.6, -0.8)]);
                    let points = points.map(|way| center + way * radius * size.abs());
                    game.ask(move |query| {
                        points.map(|point| query.point_intersections(point, &filter).contains(&entity))
                    })
                });
                assert_eq!(inside, [[is_there; 3], [false; 3]], "seed {seed}, turn {turn}, {entity}");
            }
        }
    }
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_moves_along_the_worlds_axes() {
    let mut game = Game::new();
    let parent = game.spawn(at(10.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0)));
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0), NoTransformInterpolation, ChildOf(parent)));
    game.spawn((block(2.0, 9.0), at(16.0, 0.0)));
    game.run(9);
    assert_near(game.drawn(body), v(14.0, 0.0));
    assert!(game.get::<Transform>(body).translation.abs_diff_eq(Vec3::NEG_Y * 2.0, 1e-3));
}

#[test]
fn a_child_collider_stops_its_body_and_mirrors_with_it() {
    for (facing, end) in [(1.0, 5.5), (-1.0, 11.5)] {
        let mut game = Game::new();
        game.spawn((block(2.0, 9.0), at(10.0, 0.0)));
        let transform = Transform::from_scale(Vec3::new(facing, 1.0, 1.0));
        let body = game.spawn((RigidBody::Dynamic, moving(1.0, 0.0), transform, children![(ball(0.5), at(3.0, 0.0))]));
        game.run(20);
        assert_near(game.position(body), v(end, 0.0));
    }
}

#[test]
fn a_stretched_child_is_as_large_as_it_is_drawn_and_one_of_no_size_is_off() {
    let mut game = Game::new();
    let body = game.spawn(RigidBody::Static);
    let child = game.spawn((block(1.0, 1.0), Transform::from_scale(Vec3::new(8.0, 3.0, 1.0)), ChildOf(body)));
    game.run(1);
    assert_eq!([game.below(3.9), game.below(4.1)], [Some((child, 1.5)), None]);
    for entity in [child, body] {
        let scale = std::mem::take(&mut game.edit::<Transform>(entity).scale);
        game.run(1);
        assert_eq!(game.below(0.0), None);
        game.edit::<Transform>(entity).scale = scale;
        game.run(1);
        assert_eq!(game.below(0.0), Some((child, 1.5)));
    }
}

#[test]
fn an_animated_sword_on_a_turning_arm_hits_what_it_sweeps_over() {
    let mut game = Game::new();
    let arm = game.spawn(Transform::default());
    let blade = (block(4.0, 0.1), Sensor, at(2.0, 0.0));
    game.spawn((AnimatedBody, SweptCcd, CollisionEventsEnabled, ChildOf(arm), children![blade]));
    let target = game.spawn((RigidBody::Dynamic, ball(0.3), at(2.0, 2.0)));
    game.run(2);
    game.edit::<Transform>(arm).rotation = Quat::from_rotation_z(FRAC_PI_2);
    game.run(1);
    let mut messages = game.0.world_mut().resource_mut::<Messages<CollisionEnter>>();
    assert_eq!(messages.drain().map(|enter| enter.body2).collect::<Vec<_>>(), [target]);
}
