use super::*;

fn walker(x: f32, y: f32) -> impl Bundle {
    let controller = CharacterController { step_height: 0.5, snap: 0.3, ..Default::default() };
    (controller, Collider::capsule(0.5, 1.0), Gravity::default(), at(x, y))
}

#[test]
fn a_character_falls_lands_climbs_a_step_and_names_what_it_meets() {
    for kind in [RigidBody::Dynamic, RigidBody::Kinematic] {
        let mut game = Game::new();
        let floor = game.floor();
        let step = game.spawn((block(4.0, 0.4), at(4.0, 0.2)));
        let wall = game.spawn((block(1.0, 9.0), at(6.5, 0.0)));
        let player = game.spawn((walker(0.0, 3.0), kind));
        game.run(60);
        assert_eq!(game.get::<CharacterState>(player).ground.map(|ground| ground.entity), Some(floor));
        assert_near(game.get::<LinearVelocity>(player).0, v(0.0, 0.0));
        for _ in 0..100 {
            game.edit::<LinearVelocity>(player).x = 5.0;
            game.run(1);
        }
        assert_near(game.position(player), v(5.5, 1.4));
        let state = game.get::<CharacterState>(player);
        assert_eq!([state.ground, state.wall].map(|surface| surface.unwrap().entity), [step, wall]);
    }
}

#[test]
fn a_character_neither_creeps_nor_gains_speed_on_a_ramp() {
    let mut game = Game::new();
    game.spawn((block(20.0, 1.0), Transform::from_rotation(Quat::from_rotation_z(0.5))));
    let player = game.spawn(walker(0.0, 2.0));
    game.run(60);
    let landed = game.position(player);
    game.run(60);
    assert_near(game.position(player), landed);
    assert_near(game.get::<LinearVelocity>(player).0, v(0.0, 0.0));
}

#[test]
fn a_character_that_walks_up_and_down_a_ramp_stays_on_it() {
    let mut game = Game::new();
    game.spawn((block(40.0, 1.0), Transform::from_rotation(Quat::from_rotation_z(0.5))));
    let player = game.spawn(walker(0.0, 2.0));
    game.run(60);
    let start = game.position(player);
    for speed in [6.0, 0.0, -6.0, 0.0] {
        for _ in 0..30 {
            game.edit::<LinearVelocity>(player).x = speed;
            game.run(1);
            assert!(game.get::<CharacterState>(player).grounded(), "at {speed}");
        }
        assert!(speed <= 0.0 || game.position(player).y > start.y + 1.0);
    }
}

#[test]
fn a_character_rides_a_platform_that_is_animated_and_not_one_that_is_teleported() {
    for (is_animated, end) in [(true, 2.0), (false, 0.0)] {
        let mut game = Game::new();
        let platform = game.spawn((RigidBody::Kinematic, block(10.0, 2.0), at(0.0, -1.0)));
        if is_animated {
            game.entity(platform).insert(AnimatedBody);
        }
        let player = game.spawn(walker(0.0, 1.0));
        game.run(3);
        for _ in 0..20 {
            game.edit::<Transform>(platform).translation.x += 0.1;
            game.run(1);
        }
        assert_near(game.position(platform), v(2.0, -1.0));
        assert_near(game.position(player), v(end, 1.0));
    }
}

#[test]
fn a_character_jumps_up_through_a_one_way_platform_and_drops_back() {
    let mut game = Game::new();
    game.floor();
    game.spawn((block(4.0, 0.2), OneWay::default(), at(0.0, 2.9)));
    let player = game.spawn((walker(0.0, 1.0), LinearVelocity(v(0.0, 9.0))));
    game.run(130);
    assert_near(game.position(player), v(0.0, 4.0));
    game.edit::<CharacterState>(player).drop_through();
    game.run(70);
    assert_near(game.position(player), v(0.0, 1.0));
}

#[test]
fn a_character_stands_on_a_terrain_that_follows_its_entity() {
    let mut game = Game::new();
    let terrain = game.terrain();
    game.edit::<Transform>(terrain).translation.y = -2.0;
    let player = game.spawn(walker(3.5, 0.0));
    game.run(40);
    assert_near(game.position(player), v(3.5, -1.0));
    let ground = game.get::<CharacterState>(player).ground.unwrap();
    assert_eq!((ground.entity, ground.cell.map(|cell| (cell.coords.x, cell.user_data))), (terrain, Some((3, 7))));
    game.entity(terrain).insert(ColliderDisabled);
    game.run(2);
    assert!(!game.get::<CharacterState>(player).grounded());
}

#[test]
fn a_character_is_carried_by_an_animated_terrain_and_by_a_conveyor() {
    let mut game = Game::new();
    let raft = game.terrain();
    game.entity(raft).insert((AnimatedBody, at(0.0, 9.0)));
    game.spawn((block(20.0, 2.0), SurfaceVelocity(v(6.4, 0.0)), at(0.0, -1.0)));
    let riders = [10.0, 1.0].map(|y| game.spawn(walker(3.0, y)));
    game.run(3);
    let starts = riders.map(|rider| game.position(rider));
    for _ in 0..10 {
        game.edit::<Transform>(raft).translation.x += 0.1;
        game.run(1);
    }
    for (rider, start) in riders.into_iter().zip(starts) {
        assert_near(game.position(rider), start + v(1.0, 0.0));
    }
}

#[test]
fn a_disabled_body_gains_no_speed() {
    let mut game = Game::new();
    let body = game.spawn((walker(0.0, 0.0), RigidBodyDisabled));
    game.run(10);
    assert_eq!((game.position(body), game.get::<LinearVelocity>(body).0), (Vector::ZERO, Vector::ZERO));
}
