//! A character in a glTF level, with crates to push and a camera that stays out of walls.
//!
//! WASD walks, Space jumps, the arrows turn the camera, and G shows the colliders.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::render::view::Tonemapping;
use bevy_jostle::dim3::*;

/// In metres and seconds.
const WALK: f32 = 5.0;
const JUMP: f32 = 7.0;
const GRAVITY: Gravity = Gravity(Vec3::new(0.0, -20.0, 0.0));
const BOOM: f32 = 8.0;

#[derive(Component)]
struct Player;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, JostlePlugin::default(), JostleDebugPlugin))
        .add_systems(Startup, (setup, toggle_gizmos))
        .add_systems(FixedUpdate, walk)
        .add_systems(Update, (follow, toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG))))
        .run();
}

fn setup(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::AcesFitted,
        Transform::from_rotation(Quat::from_rotation_x(-0.4)),
    ));
    let sun = DirectionalLight { illuminance: 5_000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));

    // Its nodes are marked as for Godot: `ground-col`, `ramp-convcol`, `fence-colonly`. The bush has no mark.
    commands.spawn((WorldAssetRoot(assets.load("yard.gltf#Scene0")), GltfColliders));

    let look = (Mesh3d(meshes.add(Cuboid::default())), MeshMaterial3d(materials.add(Color::srgb(0.8, 0.6, 0.3))));
    for position in [Vec3::new(-2.5, 0.5, 0.0), Vec3::new(-2.3, 2.0, 0.2), Vec3::new(1.8, 0.5, -1.0)] {
        let shape = ColliderConstructor::ConvexHullFromMesh;
        commands.spawn((RigidBody::Dynamic, GRAVITY, shape, look.clone(), Transform::from_translation(position)));
    }

    let capsule = Capsule3d::new(0.4, 1.0);
    commands
        .spawn((
            (Player, CharacterController { step_height: 0.35, snap: 0.35, ..default() }, GRAVITY, Mass(3.0)),
            (Collider::from(capsule), CollisionEventsEnabled),
            (Mesh3d(meshes.add(capsule)), MeshMaterial3d(materials.add(Color::srgb(0.9, 0.25, 0.2)))),
            Transform::from_xyz(0.0, 1.0, 3.0),
        ))
        .observe(|enter: On<CollisionEnter>, names: Query<&Name>| {
            if names.get(enter.collider2).is_ok_and(|name| name.as_str() == "goal") {
                info!("the goal");
            }
        });
}

fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&Transform, With<Camera>>,
    player: Single<(&mut LinearVelocity, &CharacterState), With<Player>>,
) {
    let (mut velocity, state) = player.into_inner();
    let stick = Vec3::new(axis(&keys, KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(&keys, KeyCode::KeyW, KeyCode::KeyS));
    let rise = if state.grounded() && keys.pressed(KeyCode::Space) { JUMP } else { velocity.y };
    velocity.0 = ((camera.rotation * stick).with_y(0.0).normalize_or_zero() * WALK).with_y(rise);
}

/// In `Update` the player's `Transform` is interpolated, so the camera is smooth too.
fn follow(
    (time, keys): (Res<Time>, Res<ButtonInput<KeyCode>>),
    query: SpatialQuery,
    player: Single<(Entity, &Transform), With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
) {
    camera.rotate_y(2.0 * time.delta_secs() * axis(&keys, KeyCode::ArrowRight, KeyCode::ArrowLeft));
    let (head, back) = (player.1.translation + Vec3::Y * 0.5, camera.back());
    let filter = SpatialQueryFilter::from_excluded_entities([player.0]);
    let hit = query.cast_shape(&Collider::sphere(0.25), head, Quat::IDENTITY, back, BOOM, &filter);
    camera.translation = head + back * hit.map_or(BOOM, |hit| hit.distance);
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<JostleGizmos>().0.enabled ^= true;
}
