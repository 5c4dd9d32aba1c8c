use bevy_reflect::{FromReflect, PartialReflect};

use super::*;

#[test]
fn a_wall_stops_a_dynamic_body_and_neither_other_kind() {
    for (kind, end) in [(RigidBody::Dynamic, 4.0), (RigidBody::Kinematic, 10.0), (RigidBody::Static, 0.0)] {
        let mut game = Game::new();
        game.spawn((block(1.0, 10.0), at(5.0, 0.0)));
        let body = game.spawn((kind, ball(0.5), moving(1.0, 0.0)));
        game.run(10);
        assert_near(game.position(body), v(end, 0.0));
        assert_eq!(*game.get::<LinearVelocity>(body), moving(1.0, 0.0));
    }
}

#[test]
fn a_projectile_stops_at_a_body_and_does_not_push_it() {
    let mut game = Game::new();
    let target = game.spawn((RigidBody::Dynamic, ball(1.0), at(5.0, 0.0)));
    let shot = game.spawn((RigidBody::Kinematic, ball(0.5), Projectile, moving(20.0, 0.0)));
    game.run(1);
    assert_near(game.position(shot), v(3.5, 0.0));
    assert_near(game.position(target), v(5.0, 0.0));
}

#[test]
fn mass_decides_who_gives_way() {
    let mut game = Game::new();
    let light = game.spawn((RigidBody::Dynamic, block(2.0, 2.0)));
    let heavy = game.spawn((RigidBody::Dynamic, block(2.0, 2.0), Mass(4.0), at(1.0, 0.0)));
    game.run(2);
    assert_near(game.drawn(light), v(-0.8, 0.0));
    assert_near(game.drawn(heavy), v(1.2, 0.0));
}

#[test]
fn each_way_of_switching_off_a_wall_acts_and_can_be_undone() {
    fn check<T: Component + Clone>(component: T) {
        let mut game = Game::new();
        let wall = game.spawn((RigidBody::Static, block(1.0, 10.0), at(2.0, 0.0)));
        let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
        game.run(3);
        game.entity(wall).insert(component);
        game.run(3);
        assert_near(game.position(body), v(4.0, 0.0));
        game.entity(wall).remove::<T>();
        *game.edit(body) = moving(-1.0, 0.0);
        game.run(3);
        assert_near(game.position(body), v(3.0, 0.0));
    }
    check(Sensor);
    check(ColliderDisabled);
    check(RigidBodyDisabled);
    check(Disabled);
    check(CollisionLayers::new(1, 2));
    check(CollisionLayers::new(0, 1));
}

#[test]
fn values_changed_in_place_reach_the_engine() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::Kinematic, ball(1.0), Mass(1.0), CollisionLayers::default()));
    game.run(1);
    *game.edit(body) = RigidBody::Dynamic;
    game.run(1);
    *game.edit(body) = Mass(3.0);
    game.run(1);
    let id = game.get::<BodyLink>(body).id();
    assert_eq!(game.jostle().mass(id), Ok(Some(3.0)));
    *game.edit(body) = ball(2.0);
    game.run(1);
    assert_eq!(game.below(0.0), Some((body, 2.0)));
    game.edit::<CollisionLayers>(body).memberships = 4;
    game.run(1);
    assert_eq!(game.jostle().body(id).unwrap().colliders[0].layer, 4);
}

#[test]
fn a_change_is_found_anywhere_among_idle_entities() {
    let mut game = Game::new();
    let all: Vec<_> = (0..300).map(|nth| game.spawn((ball(0.5), at(nth as f32 * 2.0, 0.0)))).collect();
    game.run(2);
    for nth in [0, 127, 128, 255, 299] {
        game.edit::<Transform>(all[nth]).translation.y = 3.0;
        game.run(1);
        assert_eq!(game.below(nth as f32 * 2.0), Some((all[nth], 3.5)));
    }
}

#[test]
fn idle_transforms_are_not_marked_as_changed() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
    game.run(2);
    *game.edit(body) = moving(0.0, 0.0);
    game.run(3);
    let changed = game.edit::<Transform>(body).last_changed();
    game.run(3);
    assert_eq!(game.edit::<Transform>(body).last_changed(), changed);
}

#[test]
fn despawning_and_removing_leave_nothing_in_the_engine() {
    let mut game = Game::new();
    let despawned = game.spawn((RigidBody::Dynamic, ball(1.0), children![(ball(1.0), at(2.0, 0.0))]));
    let stripped = game.spawn((RigidBody::Dynamic, ball(1.0), at(9.0, 0.0)));
    let terrain = game.terrain();
    game.run(1);
    game.entity(despawned).despawn();
    game.entity(terrain).despawn();
    assert_eq!(game.below(2.0), None);
    game.entity(stripped).remove::<(RigidBody, Collider)>();
    let brief = game.spawn(ball(1.0));
    game.entity(brief).despawn();
    game.run(1);
    assert_eq!((game.jostle().body_count(), game.jostle().terrains().count()), (0, 0));
}

#[test]
fn a_clone_is_a_body_of_its_own() {
    let mut game = Game::new();
    let first = game.spawn((RigidBody::Static, ball(1.0)));
    game.run(1);
    let second = game.entity(first).clone_and_spawn();
    game.edit::<Transform>(second).translation.x = 5.0;
    game.run(1);
    assert_eq!([game.below(0.0), game.below(5.0)], [Some((first, 1.0)), Some((second, 1.0))]);
}

#[test]
fn components_inserted_by_reflection_work() {
    let mut game = Game::new();
    let entity = game.spawn(());
    let registry = game.0.world().resource::<AppTypeRegistry>().clone();
    let values: [&dyn bevy_reflect::Reflect; 3] = [&ball(2.0), &RigidBody::Kinematic, &moving(0.0, 1.0)];
    for value in values {
        let registry = registry.read();
        let component = registry.get_type_data::<ReflectComponent>(value.as_any().type_id()).unwrap();
        component.insert(&mut game.entity(entity), value.as_partial_reflect(), &registry);
    }
    game.run(1);
    assert_eq!(game.below(0.0), Some((entity, 3.0)));
    assert_eq!(Collider::from_reflect(ball(2.0).as_partial_reflect()), Some(ball(2.0)));
}

#[test]
fn it_steps_in_another_schedule_with_no_interpolation_and_can_be_paused() {
    #[derive(Resource)]
    struct Paused;

    let mut game = Game::with(JostlePlugin::new(PostUpdate));
    game.0.configure_sets(PostUpdate, JostleSystems::Step.run_if(not(resource_exists::<Paused>)));
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), moving(1.0, 0.0)));
    game.run(3);
    assert_near(game.drawn(body), v(3.0, 0.0));
    game.0.insert_resource(Paused);
    game.run(3);
    assert_near(game.drawn(body), v(3.0, 0.0));
}
