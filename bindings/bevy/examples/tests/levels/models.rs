use bevy::gltf::GltfPlugin;
use bevy_jostle::dim3::*;

use super::*;

/// The name and height of the first thing below a point, sensors included.
fn below(app: &mut App, x: f32, z: f32) -> Option<(String, f32)> {
    let ray = move |query: SpatialQuery, names: Query<&Name>| {
        let hit =
            query.cast_ray(Vec3::new(x, 50.0, z), Dir3::NEG_Y, 99.0, &SpatialQueryFilter::default().with_sensors())?;
        Some((names.get(hit.entity).map_or("", Name::as_str).to_owned(), (hit.point.y * 100.0).round() / 100.0))
    };
    app.world_mut().run_system_once(ray).unwrap()
}

fn gltf_app() -> App {
    app(&here("assets"), (GltfPlugin::default(), JostlePlugin::default()))
}

#[test]
fn a_scene_collides_as_it_is_marked_and_what_is_only_collision_is_hidden() {
    let mut app = gltf_app();
    let scene = WorldAssetRoot(app.world().resource::<AssetServer>().load("yard.gltf#Scene0"));
    let transform = Transform::from_xyz(100.0, 1.0, 0.0).with_scale(Vec3::splat(2.0));
    let level = app.world_mut().spawn((scene, GltfColliders, transform)).id();
    run_until(&mut app, |app| count::<Collider>(app) > 0 && count::<Mesh3d>(app) > 0);
    for (x, z, name, height) in [
        (0.0, 5.0, "yard.gltf", 0.0),
        (3.5, 1.0, "yard.gltf", 0.0),
        (0.0, -3.9, "yard.gltf", 0.3),
        (12.5, 0.0, "yard.gltf", 6.0),
        (-5.0, -1.0, "pillar-convcol", 3.0),
        (0.0, -10.0, "goal", 3.5),
    ] {
        assert_eq!(below(&mut app, 100.0 + 2.0 * x, 2.0 * z), Some((name.into(), 1.0 + 2.0 * height)), "{x}, {z}");
    }
    assert_eq!(count::<Sensor>(&mut app), 1);

    let mut nodes = app.world_mut().query::<(&Name, &Visibility)>();
    let hidden = nodes.iter(app.world()).filter(|node| node.1 == Visibility::Hidden);
    let mut hidden: Vec<_> = hidden.map(|node| &node.0[..4]).collect();
    hidden.sort_unstable();
    assert_eq!(hidden, ["fenc", "fenc", "fenc", "fenc", "goal"]);

    app.world_mut().entity_mut(level).insert(ColliderDisabled);
    run(&mut app, 1);
    assert_eq!(below(&mut app, 100.0, 0.0), None);
}

#[test]
fn a_character_climbs_a_scenes_stairs_to_its_trigger() {
    let mut app = gltf_app();
    let scene = WorldAssetRoot(app.world().resource::<AssetServer>().load("yard.gltf#Scene0"));
    app.world_mut().spawn((scene, GltfColliders));
    run_until(&mut app, |app| count::<Collider>(app) > 0);
    let controller = CharacterController { step_height: 0.35, snap: 0.35, ..default() };
    let body = (controller, Collider::capsule(0.4, 1.0), Gravity::default(), Transform::from_xyz(0.0, 0.9, 0.0));
    let player = app.world_mut().spawn(body).id();
    for _ in 0..160 {
        app.world_mut().get_mut::<LinearVelocity>(player).unwrap().z = -5.0;
        app.update();
    }
    let in_goal = move |collisions: Collisions| collisions.collisions_with(player).any(|collision| !collision.solid);
    assert!(app.world_mut().run_system_once(in_goal).unwrap(), "{:?}", app.world().get::<Transform>(player));
}

#[test]
fn a_body_waits_for_a_scene_but_not_for_one_that_is_missing() {
    for (path, lands) in [("yard.gltf#Scene0", true), ("missing.gltf#Scene0", false), ("yard.gltf#Scene9", false)] {
        let mut app = gltf_app();
        let scene = WorldAssetRoot(app.world().resource::<AssetServer>().load(path));
        app.world_mut().spawn((scene, GltfColliders));
        let ball =
            (RigidBody::Dynamic, Collider::sphere(0.5), Gravity(Vec3::NEG_Y * 1e4), Transform::from_xyz(0.0, 1.0, 0.0));
        let ball = app.world_mut().spawn(ball).id();
        let height = |app: &App| app.world().get::<Transform>(ball).unwrap().translation.y;
        run_until(&mut app, |app| height(app) < 1.0);
        assert_eq!((height(&app) - 0.5).abs() < 1e-3, lands, "{path}");
    }
}

#[test]
fn a_collider_follows_its_mesh() {
    use ColliderConstructor::*;
    let heights = [(TrimeshFromMesh, None), (ConvexHullFromMesh, Some(0.5)), (ConvexDecompositionFromMesh, None)];
    for (constructor, between) in heights {
        let mut app = gltf_app();
        let mut pair = Mesh::from(Cuboid::default()).translated_by(Vec3::X * 3.0);
        pair.merge(&Mesh::from(Cuboid::default())).unwrap();
        let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(pair.with_duplicated_vertices());
        app.world_mut().spawn((constructor, Mesh3d(mesh.clone())));
        let heights = |app: &mut App| {
            run(app, 3);
            [0.0, 1.5, 3.0].map(|x| below(app, x, 0.0).map(|hit| hit.1))
        };
        assert_eq!(heights(&mut app), [Some(0.5), between, Some(0.5)], "{constructor:?}");
        *app.world_mut().resource_mut::<Assets<Mesh>>().get_mut(&mesh).unwrap() = Cuboid::new(4.0, 4.0, 4.0).into();
        assert_eq!(heights(&mut app), [Some(2.0), Some(2.0), None], "{constructor:?}");
    }
}
