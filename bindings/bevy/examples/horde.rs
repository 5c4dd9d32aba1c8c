//! A horde that chases the player round pillars, and shots that thin it. The arrows move.

use bevy::prelude::*;
use bevy_jostle::dim2::*;

const HORDE: usize = 2_000;

const WALLS: u32 = 1;
const PLAYER: u32 = 2;
const ENEMIES: u32 = 4;
const SHOTS: u32 = 8;

#[derive(Component)]
struct Player;

#[derive(Component, Clone)]
struct Enemy;

#[derive(Component)]
struct Shot;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, JostlePlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (steer, chase, shoot))
        .add_observer(hit)
        .run();
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<ColorMaterial>>) {
    let mut disc = |radius: f32, color: Color| {
        (Collider::circle(radius), Mesh2d(meshes.add(Circle::new(radius))), MeshMaterial2d(materials.add(color)))
    };
    commands.spawn(Camera2d);

    let player = disc(12.0, Color::srgb(0.3, 0.7, 1.0));
    commands.spawn((Player, RigidBody::Dynamic, Mass(500.0), CollisionLayers::new(PLAYER, WALLS | ENEMIES), player));

    let pillar = disc(40.0, Color::srgb(0.5, 0.5, 0.55));
    for (x, y) in [(-150.0, -110.0), (-150.0, 110.0), (150.0, -110.0), (150.0, 110.0)] {
        commands.spawn((pillar.clone(), Transform::from_xyz(x, y, 0.0)));
    }

    let enemy = (Enemy, RigidBody::Dynamic, CollisionLayers::new(ENEMIES, !0), disc(5.0, Color::srgb(0.9, 0.3, 0.25)));
    commands.spawn_batch((0..HORDE).map(move |nth| {
        let position = Vec2::from_angle(nth as f32 * 2.4) * (260.0 + nth as f32 * 0.15);
        (enemy.clone(), Transform::from_translation(position.extend(0.0)))
    }));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut velocity: Single<&mut LinearVelocity, With<Player>>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let stick = Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    velocity.0 = stick.normalize_or_zero() * 160.0;
}

fn chase(player: Single<&Transform, With<Player>>, mut enemies: Query<(&Transform, &mut LinearVelocity), With<Enemy>>) {
    for (transform, mut velocity) in &mut enemies {
        velocity.0 = (player.translation - transform.translation).truncate().normalize_or_zero() * 50.0;
    }
}

/// Ten times a second, at the nearest enemy.
fn shoot(
    mut commands: Commands,
    time: Res<Time>,
    mut next: Local<f32>,
    query: SpatialQuery,
    player: Single<&Transform, With<Player>>,
    shots: Query<(Entity, &Transform), With<Shot>>,
) {
    let from = player.translation.truncate();
    for (shot, _) in shots.iter().filter(|(_, shot)| shot.translation.truncate().distance(from) > 1_000.0) {
        commands.entity(shot).despawn();
    }
    if time.elapsed_secs() >= *next
        && let Some(nearest) = query.project_point(from, &SpatialQueryFilter::from_mask(ENEMIES))
    {
        *next = time.elapsed_secs() + 0.1;
        commands.spawn((
            (Shot, RigidBody::Kinematic, LinearVelocity((nearest.point - from).normalize_or(Vec2::X) * 900.0)),
            (Collider::circle(2.0), Projectile, CollisionLayers::new(SHOTS, WALLS | ENEMIES)),
            CollisionEventsEnabled,
            Sprite::from_color(Color::WHITE, Vec2::splat(4.0)),
            Transform::from_translation(from.extend(1.0)),
        ));
    }
}

/// Only shots ask for events, and each stops at the first thing in its way.
fn hit(enter: On<CollisionEnter>, enemies: Query<(), With<Enemy>>, mut commands: Commands) {
    commands.entity(enter.entity).despawn();
    if enemies.contains(enter.body2) {
        commands.entity(enter.body2).despawn();
    }
}
