use bevy_ecs_tiled::prelude::*;
use bevy_jostle::dim2::*;

use super::*;

fn tiled_app(assets: &Path) -> App {
    app(assets, (TiledPlugin::default(), JostlePlugin::default()))
}

fn spawn_map(app: &mut App, path: &'static str, more: impl Bundle) -> Entity {
    let map = TiledMap(app.world().resource::<AssetServer>().load(path));
    app.world_mut().spawn((map, TilemapColliders::default(), more)).id()
}

/// Each tile's only shape is a dot at its centre, so being a pixel out is a miss.
#[test]
fn collision_lies_on_the_drawn_tiles_whatever_the_orientation_anchor_and_transform() {
    let hex = |axis, index| {
        format!(r#"orientation="hexagonal" hexsidelength="8" staggeraxis="{axis}" staggerindex="{index}""#)
    };
    let finite = r#"<data encoding="csv">1,0,1,0,1,0,0,0,1,0,0,0,0,1,0,0</data>"#.to_owned();
    let cells = (0..256).map(|nth| if nth % 60 == 3 { "1" } else { "0" }).collect::<Vec<_>>().join(",");
    let chunk = format!(r#"<data encoding="csv"><chunk x="-16" y="16" width="16" height="16">{cells}</chunk></data>"#);
    let square = || r#"orientation="orthogonal""#.to_owned();
    let maps = [
        square(),
        r#"orientation="isometric""#.into(),
        hex("x", "odd"),
        hex("x", "even"),
        hex("y", "odd"),
        hex("y", "even"),
    ];
    let maps = maps.into_iter().map(|head| (head, &finite)).chain([(square() + r#" infinite="1""#, &chunk)]);
    let mut misses = Vec::new();
    for (head, data) in maps {
        let text = format!(
            r#"<map version="1.10" {head} width="4" height="4" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="dots" tilewidth="16" tileheight="16" tilecount="6" columns="6">
            <image source="tiles.png" width="96" height="16"/>
            <tile id="0"><objectgroup><object id="1" x="7.5" y="7.5" width="1" height="1"/></objectgroup></tile></tileset>
            <layer id="1" name="Dots" width="4" height="4" offsetx="5" offsety="-3">{data}</layer></map>"#
        );
        let mut app = tiled_app(&folder("orientations", &[("map.tmx", &text)]));
        let transform = Transform::from_xyz(100.0, -40.0, 0.0).with_scale(Vec3::splat(3.0));
        let map = spawn_map(&mut app, "map.tmx", transform);
        for anchor in [TilemapAnchor::None, TilemapAnchor::Center, TilemapAnchor::TopLeft] {
            app.world_mut().entity_mut(map).remove::<Ready>().insert(anchor);
            run_until(&mut app, |app| count::<Ready>(app) == 1);
            let tiles = drawn_tiles(&mut app);
            assert_eq!((tiles.len(), app.world().resource::<JostleWorld>().terrains().count()), (5, 1));
            misses.extend(tiles.iter().any(|tile| !tile.1).then(|| format!("{head}, {anchor:?}")));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn a_character_waits_for_its_map_and_walks_over_a_hill_and_through_coins_to_the_spikes() {
    #[derive(Resource, Default)]
    struct Met(Vec<String>);

    let mut app = tiled_app(&here("assets"));
    app.init_resource::<Met>().add_observer(
        |on: On<CollisionEnter>, objects: Query<&LevelObject>, layers: Query<&TileLayer>, mut met: ResMut<Met>| {
            let object = objects.get(on.body2).ok().filter(|object| object.drawn.is_some());
            let tile = layers.get(on.body2).ok().and_then(|layer| layer.tile(on.cell?)).filter(|_| !on.solid);
            met.0.extend(object.map(|object| object.class.clone()).or(tile.map(|tile| tile.class.clone())));
        },
    );
    let map = spawn_map(&mut app, "hills.tmx", TilemapAnchor::BottomLeft);
    let controller = CharacterController { snap: 4.0, max_slope: 50.0, ..default() };
    let body = (controller, Collider::rectangle(10.0, 20.0), Gravity(Vec2::NEG_Y * 1e4), CollisionEventsEnabled);
    let player = app.world_mut().spawn((body, Transform::from_xyz(40.0, 42.0, 0.0))).id();
    run_until(&mut app, |app| count::<TileLayer>(app) == 1);
    for _ in 0..200 {
        app.world_mut().get_mut::<LinearVelocity>(player).unwrap().x = 128.0;
        app.update();
        assert!(app.world().get::<CharacterState>(player).unwrap().grounded());
    }
    assert_eq!(app.world().resource::<Met>().0[..3], ["coin", "coin", "spikes"]);
    assert_eq!(count::<Collider>(&mut app), 6, "the player and five coins, and none for a tile");

    app.world_mut().entity_mut(map).remove::<TilemapColliders>();
    run(&mut app, 1);
    assert_eq!((ground_2d(&mut app, Vec2::new(40.0, 99.0)), count::<Collider>(&mut app)), (None, 1));
}

#[test]
fn each_map_of_a_world_collides() {
    let world = r#"{"maps": [{"fileName": "hills.tmx", "x": 0, "y": 0, "width": 640, "height": 240},
        {"fileName": "hills.tmx", "x": 640, "y": -16, "width": 640, "height": 240}], "type": "world"}"#;
    let mut app = tiled_app(&folder("world", &[("two.world", world)]));
    let world = TiledWorld(app.world().resource::<AssetServer>().load("two.world"));
    app.world_mut().spawn((world, TilemapAnchor::BottomLeft, TilemapColliders::default()));
    run_until(&mut app, |app| count::<TileLayer>(app) == 2);
    let tiles = drawn_tiles(&mut app);
    for x in [40.0, 680.0] {
        let top = tiles.iter().filter(|tile| tile.0.x == x).map(|tile| tile.0.y + 8.0).reduce(f32::max);
        assert_eq!(ground_2d(&mut app, Vec2::new(x, 99.0)), Some(top.unwrap()));
    }
}
