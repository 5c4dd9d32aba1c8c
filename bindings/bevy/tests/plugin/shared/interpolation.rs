use super::*;

/// Four frames to a step.
fn fast_game() -> Game {
    let mut game = Game::new();
    game.0.insert_resource(TimeUpdateStrategy::ManualDuration(STEP / 4));
    game
}

#[test]
fn motion_is_drawn_evenly_at_any_frame_rate() {
    for steps_in_a_frame in [0.25, 0.4, 1.0, 2.5] {
        let mut game = Game::new();
        game.0.insert_resource(TimeUpdateStrategy::ManualDuration(STEP.mul_f32(steps_in_a_frame)));
        let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
        game.run(4);
        for frame in 5..25 {
            game.run(1);
            assert_near(game.drawn(body), v(frame as f32 * steps_in_a_frame - 1.0, 0.0));
        }
    }
}

#[test]
fn fixed_systems_see_the_pose_of_the_last_step() {
    let mut game = fast_game();
    game.0.add_systems(FixedUpdate, |body: Single<&Transform>, mut steps: Local<f32>| {
        assert_eq!(body.translation.x, *steps);
        *steps += 1.0;
    });
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
    game.run(20);
    assert_eq!(game.position(body), v(5.0, 0.0));
}

#[test]
fn a_write_teleports_past_walls_and_does_not_smear_whenever_it_comes() {
    for frames in 8..12 {
        let mut game = fast_game();
        game.spawn((block(1.0, 99.0), at(20.0, 0.0)));
        let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
        game.run(frames);
        game.edit::<Transform>(body).translation.x = 50.0;
        for _ in frames..12 {
            // A spawn makes the plugin look at its entities between steps.
            game.spawn((ball(1.0), at(0.0, 9.0)));
            game.run(1);
            assert_near(game.drawn(body), v(50.0, 0.0));
        }
        assert_near(game.position(body), v(51.0, 0.0));
    }
}

#[test]
fn turning_a_body_and_spawning_others_in_every_frame_cost_it_no_ground() {
    let mut game = fast_game();
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
    for _ in 0..41 {
        game.edit::<Transform>(body).rotate_z(0.01);
        game.entity(body).insert(SweptCcd).remove::<SweptCcd>();
        game.run(1);
    }
    assert_near(game.position(body), v(10.0, 0.0));
    assert_near(game.drawn(body), v(9.25, 0.0));
    assert!(game.get::<Transform>(body).rotation.abs_diff_eq(Quat::from_rotation_z(0.41), 1e-4));
}

#[test]
fn an_animated_body_is_drawn_evenly_from_either_schedule() {
    fn animate(mut body: Single<&mut Transform>, time: Res<bevy_time::Time>) {
        body.translation.x += 64.0 * time.delta_secs();
        body.rotate_z(6.4 * time.delta_secs());
    }

    for (is_fixed, lag) in [(true, 1.0), (false, 0.0)] {
        let mut game = fast_game();
        let body = game.spawn((AnimatedBody, ball(0.5)));
        match is_fixed {
            true => game.0.add_systems(FixedUpdate, animate),
            false => game.0.add_systems(Update, animate),
        };
        game.run(4);
        for frame in 5..25 {
            game.run(1);
            let steps = frame as f32 / 4.0 - lag;
            assert_near(game.drawn(body), v(steps, 0.0));
            assert!(game.get::<Transform>(body).rotation.abs_diff_eq(Quat::from_rotation_z(steps / 10.0), 1e-3));
        }
    }
}

#[test]
fn an_animated_dynamic_body_is_put_back_by_a_wall() {
    let mut game = Game::new();
    game.spawn((block(1.0, 9.0), at(3.0, 0.0)));
    let body = game.spawn((RigidBody::Dynamic, AnimatedBody, ball(0.5)));
    for _ in 0..3 {
        game.run(1);
        game.edit::<Transform>(body).translation.x = 9.0;
        game.run(1);
        assert_near(game.drawn(body), v(2.0, 0.0));
    }
}

#[test]
fn z_is_the_games_own_in_2d_and_a_teleport_in_3d() {
    let mut game = fast_game();
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
    game.run(9);
    game.edit::<Transform>(body).translation.z = 7.0;
    game.run(3);
    assert_eq!(game.get::<Transform>(body).translation.z, 7.0);
    assert_near(game.position(body), Vector::from_fn(|axis| [if Dim::N == 2 { 3.0 } else { 2.25 }, 0.0, 7.0][axis]));
}
