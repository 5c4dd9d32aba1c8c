//! A platformer on a Tiled map: slopes, one-way planks, spikes, coins and a lift.
//!
//! The arrows run, Space jumps, Down drops through a plank, and G shows the colliders.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_jostle::dim2::*;

/// In pixels and seconds.
const RUN: f32 = 120.0;
const JUMP: f32 = 360.0;
const START: Vec3 = Vec3::new(-270.0, -60.0, 1.0);

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Lift;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TiledPlugin::default()))
        .add_plugins((JostlePlugin::default(), JostleDebugPlugin))
        .add_systems(Startup, (setup, toggle_gizmos))
        .add_systems(FixedUpdate, (run_and_jump, move_lift))
        .add_systems(Update, toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG)))
        .add_observer(draw_coin)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(Vec3::new(0.5, 0.5, 1.0))));
    // The tileset's classes say that planks are one-way and that spikes are sensors.
    commands.spawn((TiledMap(assets.load("hills.tmx")), TilemapAnchor::Center, TilemapColliders::default()));

    let size = Vec2::new(40.0, 6.0);
    commands.spawn((
        Lift,
        AnimatedBody,
        Collider::rectangle(size.x, size.y),
        OneWay::default(),
        Sprite::from_color(Color::srgb(0.4, 0.6, 0.9), size),
        Transform::from_xyz(-220.0, -20.0, 0.5),
    ));

    let size = Vec2::new(10.0, 20.0);
    commands
        .spawn((
            Player,
            CharacterController { step_height: 4.0, snap: 4.0, max_slope: 50.0, ..default() },
            Collider::rectangle(size.x, size.y),
            Gravity(Vec2::NEG_Y * 900.0),
            CollisionEventsEnabled,
            Sprite::from_color(Color::srgb(0.95, 0.35, 0.3), size),
            Transform::from_translation(START),
        ))
        .observe(take_coin)
        .observe(die_on_spikes);
}

fn run_and_jump(keys: Res<ButtonInput<KeyCode>>, player: Single<(&mut LinearVelocity, &mut CharacterState)>) {
    let (mut velocity, mut state) = player.into_inner();
    velocity.x = RUN * (f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft)));
    if state.grounded() && keys.pressed(KeyCode::Space) {
        velocity.y = JUMP;
    } else if keys.pressed(KeyCode::ArrowDown) {
        state.drop_through();
    }
}

/// With `AnimatedBody` this is real motion, so the lift carries the player.
fn move_lift(time: Res<Time>, mut lift: Single<&mut Transform, With<Lift>>) {
    lift.translation.y = -20.0 + 50.0 * ops::sin(time.elapsed_secs());
}

fn draw_coin(added: On<Add<LevelObject>>, objects: Query<&LevelObject>, mut commands: Commands) {
    if let Ok(object) = objects.get(added.entity)
        && object.class == "coin"
    {
        let sprite = Sprite::from_color(Color::srgb(1.0, 0.8, 0.1), object.size);
        commands.entity(added.entity).insert((sprite, bevy::sprite::Anchor::TOP_LEFT));
    }
}

fn take_coin(enter: On<CollisionEnter>, objects: Query<&LevelObject>, mut commands: Commands) {
    if objects.get(enter.body2).is_ok_and(|object| object.class == "coin") {
        info!("a coin");
        commands.entity(enter.body2).despawn();
    }
}

fn die_on_spikes(
    enter: On<CollisionEnter>,
    layers: Query<&TileLayer>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let tile = layers.get(enter.collider2).ok().zip(enter.cell).and_then(|(layer, cell)| layer.tile(cell));
    if tile.is_some_and(|tile| tile.class == "spikes") {
        info!("spikes");
        player.translation = START;
    }
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<JostleGizmos>().0.enabled ^= true;
}
