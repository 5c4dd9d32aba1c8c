use bevy_ecs_ldtk::prelude::*;
use bevy_jostle::dim2::*;

use super::*;

#[test]
fn collision_lies_on_the_drawn_cells_of_the_levels_that_are_spawned() {
    let in_world = LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: false };
    for level_spawn_behavior in [LevelSpawnBehavior::UseZeroTranslation, in_world] {
        let mut app = app(&here("tests/levels"), (LdtkPlugin, JostlePlugin::default()));
        app.insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
        let project = LdtkProjectHandle::from(app.world().resource::<AssetServer>().load("rooms.ldtk"));
        let project =
            app.world_mut().spawn((project, TilemapColliders::default(), Transform::from_xyz(7.0, 9.0, 0.0))).id();

        for (level, cells) in [(0, 5), (1, 3)] {
            app.insert_resource(LevelSelection::index(level));
            run(&mut app, 2);
            run_until(&mut app, |app| count::<Ready>(app) == 1);
            let tiles = drawn_tiles(&mut app);
            assert!(tiles.len() == cells && tiles.iter().all(|tile| tile.1), "{tiles:?}");
            let (top, _) = tiles.into_iter().max_by(|a, b| a.0.y.total_cmp(&b.0.y)).unwrap();
            for x in [-7.9, 7.9] {
                assert_eq!(ground_2d(&mut app, top + Vec2::new(x, 99.0)), Some(top.y + 8.0));
            }
            assert_eq!(app.world().resource::<JostleWorld>().terrains().count(), 1);
        }

        let door = app.world_mut().query::<&LevelObject>().single(app.world()).unwrap();
        let drawn = door.drawn.unwrap();
        assert_eq!(door.class, "Door");
        let center = app.world().get::<GlobalTransform>(drawn).unwrap().translation().truncate();
        let sensors = SpatialQueryFilter::default().with_sensors();
        let top = move |query: SpatialQuery| query.cast_ray(center + Vec2::Y * 50.0, Dir2::NEG_Y, 99.0, &sensors);
        assert_eq!(app.world_mut().run_system_once(top).unwrap().map(|hit| hit.distance), Some(42.0));

        app.world_mut().entity_mut(project).despawn();
        assert_eq!(app.world().resource::<JostleWorld>().terrains().count(), 0);
    }
}
