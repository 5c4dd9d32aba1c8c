use super::*;

#[test]
fn every_query_answers_with_entities() {
    let mut game = Game::new();
    let terrain = game.terrain();
    let body = game.spawn((RigidBody::Static, at(2.5, 3.0)));
    let child = game.spawn((ball(1.0), ChildOf(body)));
    game.run(1);
    game.ask(move |query| {
        let (all, above) = (&SpatialQueryFilter::default(), v(2.5, 10.0));
        let hit = query.cast_ray(above, Dir::NEG_Y, 99.0, all).unwrap();
        assert_eq!((hit.entity, hit.body, hit.distance, hit.normal), (child, body, 6.0, Vector::Y));
        assert_eq!(query.cast_ray(above, Dir::NEG_Y, 5.0, all), None);

        let hits = query.ray_hits(above, Dir::NEG_Y, 99.0, all);
        assert_eq!([hits[0].entity, hits[1].entity], [child, terrain]);
        assert_eq!(hits[1].cell.map(|cell| (cell.coords.x, cell.coords.y)), Some((2, -1)));

        let hit = query.cast_shape(&ball(0.5), above, Dim::IDENTITY, Dir::NEG_Y, 99.0, all).unwrap();
        assert_near(hit.point, v(2.5, 4.0));
        assert_eq!(query.shape_intersections(&ball(2.0), v(2.5, 1.0), Dim::IDENTITY, all), [child, terrain]);
        assert_eq!(query.point_intersections(v(2.5, 3.5), all), [child]);
        assert_eq!(query.project_point(v(8.0, 1.0), all).map(|hit| (hit.entity, hit.distance)), Some((terrain, 1.0)));
    });
}

#[test]
fn a_filter_leaves_out_layers_sensors_colliders_and_bodies() {
    let mut game = Game::new();
    let sensor = game.spawn((ball(1.0), Sensor, at(0.0, 6.0)));
    let body = game.spawn((RigidBody::Static, at(0.0, 3.0)));
    let child = game.spawn((ball(1.0), ChildOf(body)));
    let last = game.spawn((ball(1.0), CollisionLayers::new(2, 0)));
    game.run(1);
    for (filter, wanted) in [
        (SpatialQueryFilter::default(), child),
        (SpatialQueryFilter::default().with_sensors(), sensor),
        (SpatialQueryFilter::from_mask(2), last),
        (SpatialQueryFilter::from_excluded_entities([child]), last),
        (SpatialQueryFilter::from_excluded_entities([body]), last),
    ] {
        let hit = game.ask(move |query| query.cast_ray(v(0.0, 10.0), Dir::NEG_Y, 99.0, &filter));
        assert_eq!(hit.map(|hit| hit.entity), Some(wanted));
    }
}

#[test]
fn a_spawn_is_found_in_the_next_frame_though_time_stands_still() {
    let mut game = Game::new();
    game.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    let floor = game.floor();
    game.run(1);
    assert_eq!(game.below(0.0), Some((floor, 0.0)));
}

#[test]
fn what_the_game_made_in_the_engine_with_no_entity_is_skipped() {
    let mut game = Game::new();
    let floor = game.floor();
    game.jostle().insert(jostle::Body::fixed().with(jostle::Collider::solid(Shape::ball(3.0)))).unwrap();
    game.run(1);
    assert_eq!(game.below(0.0), Some((floor, 0.0)));
}
