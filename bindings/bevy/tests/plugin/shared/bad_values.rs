use super::*;

const BAD: f32 = f32::NAN;

#[test]
fn a_bad_value_is_logged_once_by_name_and_the_game_goes_on_and_recovers() {
    type Spoil = fn(&mut EntityWorldMut);
    let faults: [(&str, Spoil); 8] = [
        ("radius", |entity| _ = entity.insert(ball(-1.0))),
        ("mass", |entity| _ = entity.insert(Mass(0.0))),
        ("velocity", |entity| _ = entity.insert(moving(BAD, 0.0))),
        ("position", |entity| _ = entity.insert(at(BAD, 0.0))),
        ("rotation", |entity| _ = entity.insert(Transform::from_rotation(Quat::NAN))),
        ("scale", |entity| _ = entity.insert(Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)))),
        ("one-way", |entity| _ = entity.insert(OneWay(Vector::ZERO))),
        ("step", |entity| _ = entity.insert(CharacterController { step_height: -1.0, ..Default::default() })),
    ];
    for ((word, spoil), frames_before) in faults.into_iter().flat_map(|fault| [(fault, 0), (fault, 2)]) {
        let mut game = Game::new();
        let good = (RigidBody::Dynamic, ball(1.0), Mass(1.0), moving(0.0, 0.0), at(0.0, 0.0));
        let entity = game.spawn((good.clone(), Name::new("Imp")));
        let other = game.spawn((RigidBody::Dynamic, ball(1.0), moving(0.0, 1.0), at(9.0, 0.0)));
        game.run(frames_before);
        for _ in 0..5 {
            spoil(&mut game.entity(entity));
            game.run(1);
        }
        let errors = take_errors();
        let start = format!("entity {entity} (\"Imp\"): ");
        assert!(errors.iter().all(|error| error.starts_with(&start)), "{errors:?}");
        assert_eq!(errors.iter().filter(|error| error.contains(word)).count(), 1, "{word}: {errors:?}");
        assert_near(game.position(other), v(9.0, frames_before as f32 + 5.0));

        game.entity(entity).insert(good).remove::<(OneWay, CharacterController)>();
        game.run(1);
        assert_eq!(game.below(0.0), Some((entity, 1.0)), "{word}");
    }
}

#[test]
fn a_position_that_is_refused_is_put_back() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::Dynamic, ball(1.0), moving(1.0, 0.0), NoTransformInterpolation));
    game.run(2);
    game.edit::<Transform>(body).translation.y = BAD;
    game.run(2);
    assert_near(game.drawn(body), v(4.0, 0.0));
    assert_eq!(take_errors().len(), 1);
}

#[test]
fn a_shape_and_a_scale_that_suit_only_each_other_can_change_together() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::Static, ball(1.0)));
    game.run(1);
    game.entity(body).insert((block(2.0, 2.0), Transform::from_scale(Vec3::new(1.0, 3.0, 1.0))));
    game.run(1);
    assert_eq!(game.below(0.0), Some((body, 3.0)));
    game.entity(body).insert((ball(1.0), Transform::IDENTITY));
    game.run(1);
    assert_eq!(game.below(0.0), Some((body, 1.0)));
}

#[test]
fn a_turned_terrain_and_a_bad_query_are_logged() {
    let mut game = Game::new();
    let terrain = game.terrain();
    game.edit::<Transform>(terrain).rotate_z(1.0);
    game.run(1);
    assert_eq!(game.below(BAD), None);
    let errors = take_errors();
    assert!(errors[0].starts_with(&format!("entity {terrain}: a terrain must be unturned")), "{errors:?}");
    assert!(errors[1].contains("mod.rs") && errors.len() == 2, "{errors:?}");
}
