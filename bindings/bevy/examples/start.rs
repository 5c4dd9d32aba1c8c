use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_jostle::dim2::*;

fn main() {
    let plugins = (DefaultPlugins, TiledPlugin::default(), JostlePlugin::default());
    App::new().add_plugins(plugins).add_systems(Startup, setup).add_systems(FixedUpdate, walk).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((TiledMap(assets.load("hills.tmx")), TilemapAnchor::Center, TilemapColliders::default()));
    commands.spawn((
        CharacterController { snap: 4.0, max_slope: 50.0, ..default() },
        Collider::rectangle(10.0, 20.0),
        Gravity(Vec2::NEG_Y * 900.0),
        Sprite::from_color(Color::WHITE, Vec2::new(10.0, 20.0)),
    ));
}

fn walk(keys: Res<ButtonInput<KeyCode>>, player: Single<(&mut LinearVelocity, &CharacterState)>) {
    let (mut velocity, state) = player.into_inner();
    velocity.x = 120.0 * (f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft)));
    if state.grounded() && keys.pressed(KeyCode::Space) {
        velocity.y = 360.0;
    }
}
