use super::*;

/// What observers heard: the phase, who heard it, and the other collider.
#[derive(Resource, Default)]
struct Heard(Vec<(&'static str, Entity, Entity)>);

fn listening() -> Game {
    let mut game = Game::new();
    game.0
        .init_resource::<Heard>()
        .add_observer(|on: On<CollisionEnter>, mut heard: ResMut<Heard>| {
            heard.0.push(("enter", on.entity, on.collider2))
        })
        .add_observer(|on: On<CollisionStay>, mut heard: ResMut<Heard>| heard.0.push(("stay", on.entity, on.collider2)))
        .add_observer(|on: On<CollisionExit>, mut heard: ResMut<Heard>| {
            heard.0.push(("exit", on.entity, on.collider2))
        });
    game
}

fn heard(game: &mut Game, frames: usize) -> Vec<(&'static str, Entity, Entity)> {
    game.run(frames);
    std::mem::take(&mut game.0.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn each_side_hears_the_phases_that_it_asked_for() {
    let mut game = listening();
    let zone = game.spawn((block(2.0, 2.0), Sensor, CollisionStayEnabled, at(3.0, 0.0)));
    let body = game.spawn((RigidBody::Dynamic, ball(0.25), CollisionEventsEnabled, moving(1.5, 0.0), at(1.0, 0.0)));
    let enters = [("enter", zone, body), ("enter", body, zone)];
    let exits = [("exit", zone, body), ("exit", body, zone)];
    assert_eq!(heard(&mut game, 4), [&enters[..], &[("stay", zone, body)], &exits].concat());
}

#[test]
fn a_message_carries_the_contact() {
    let mut game = Game::new();
    let wall = game.spawn((block(1.0, 9.0), at(2.0, 0.0)));
    let body = game.spawn((RigidBody::Dynamic, ball(1.0), CollisionEventsEnabled, moving(1.0, 0.0)));
    game.run(1);
    let messages: Vec<_> = game.0.world_mut().resource_mut::<Messages<CollisionEnter>>().drain().collect();
    let [enter] = messages[..] else { panic!("{messages:?}") };
    assert_eq!((enter.collider1, enter.body2, enter.solid, enter.cell), (body, wall, true, None));
    assert_near(enter.normal, v(1.0, 0.0));
    assert_near(enter.point, v(1.5, 0.0));
}

#[test]
fn a_partner_that_is_despawned_or_disabled_gives_its_exit() {
    let ends: [fn(EntityWorldMut); 3] =
        [|other| other.despawn(), |mut other| _ = other.insert(Disabled), |mut other| _ = other.remove::<Collider>()];
    for end in ends {
        let mut game = listening();
        let zone = game.spawn((ball(2.0), Sensor, CollisionEventsEnabled));
        let other = game.spawn((RigidBody::Dynamic, ball(1.0)));
        assert_eq!(heard(&mut game, 3), [("enter", zone, other)]);
        end(game.entity(other));
        game.spawn((ball(1.0), at(50.0, 0.0)));
        assert_eq!(heard(&mut game, 3), [("exit", zone, other)]);
    }
}

#[test]
fn a_merging_collider_hears_a_terrain_once_even_as_it_is_despawned() {
    let mut game = listening();
    let terrain = game.terrain();
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), MergeCollisionEvents, moving(0.5, -0.1), at(1.0, 0.5)));
    assert_eq!(heard(&mut game, 10), [("enter", body, terrain)]);
    game.entity(terrain).despawn();
    assert_eq!(heard(&mut game, 3), [("exit", body, terrain)]);
}

#[test]
fn a_body_hears_its_children_and_they_write_one_message() {
    let mut game = listening();
    let body = game.spawn((RigidBody::Kinematic, CollisionEventsEnabled));
    let hand = game.spawn((ball(1.0), CollisionEventsEnabled, ChildOf(body)));
    game.spawn((ball(1.0), ChildOf(body), at(5.0, 0.0)));
    let [near, far] = [0.0, 5.0].map(|x| game.spawn((ball(1.0), Sensor, at(x, 1.0))));
    assert_eq!(heard(&mut game, 1), [("enter", hand, near), ("enter", body, near), ("enter", body, far)]);
    assert_eq!(game.0.world().resource::<Messages<CollisionEnter>>().len(), 2);
}

#[test]
fn a_shot_that_its_observer_despawns_hits_the_nearest_thing_but_for_its_shooter() {
    let settings = jostle::Settings::default().order(jostle::EventOrder::Time);
    let mut game = Game::with(JostlePlugin::default().with_settings(settings));
    let [far, near, shooter] = [8.0, 4.0, 0.0].map(|x| game.spawn((RigidBody::Dynamic, ball(1.0), at(x, 0.0))));
    let shot = (RigidBody::Kinematic, ball(0.1), Sensor, SweptCcd, CollisionEventsEnabled, moving(20.0, 0.0));
    let shot = game.spawn((shot, IgnoredBodies(vec![shooter])));
    game.entity(shot).observe(|on: On<CollisionEnter>, mut commands: Commands| {
        commands.entity(on.entity).despawn();
        commands.entity(on.body2).despawn();
    });
    game.run(2);
    assert_eq!([far, near, shooter].map(|entity| game.0.world().get_entity(entity).is_ok()), [true, false, true]);
}

#[test]
fn contacts_can_be_asked_for_with_no_subscription() {
    let mut game = Game::new();
    let [floor, apart] = [game.floor(), game.spawn((ball(1.0), at(9.0, 9.0)))];
    let body = game.spawn((RigidBody::Dynamic, at(0.0, 1.0), children![ball(1.0)]));
    game.run(2);
    let touches = move |collisions: Collisions| [floor, apart].map(|other| collisions.contains(body, other));
    assert_eq!(game.0.world_mut().run_system_once(touches).unwrap(), [true, false]);
}
