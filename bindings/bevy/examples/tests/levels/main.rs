//! Meshes, glTF scenes and maps, loaded by their own plugins in an `App` with no window. These need most of Bevy, which
//! is why they are not with the plugin's other tests.

mod ldtk;
mod models;
mod tiled;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::app::SubApp;
use bevy::ecs::system::RunSystemOnce;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats, ImageLoader};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::time::TimeUpdateStrategy;

/// Marks an entity that has had `CollidersReady` in 2D.
#[derive(Component)]
struct Ready;

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder of this test's own, with the examples' tileset and some more files.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    for file in ["tiles.tsx", "tiles.png", "hills.tmx"] {
        std::fs::copy(here("assets").join(file), folder.join(file)).unwrap();
    }
    files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
    folder
}

/// Each frame takes one step.
fn app<M>(assets: &Path, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: assets.to_string_lossy().into(), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, ImagePlugin::default(), bevy::mesh::MeshPlugin))
        .add_plugins(bevy::world_serialization::WorldSerializationPlugin)
        .init_asset::<Shader>()
        .init_asset::<TextureAtlasLayout>()
        .init_resource::<ClearColor>()
        .insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    // bevy_ecs_tilemap insists on one while it is added.
    app.insert_sub_app(RenderApp, SubApp::new());
    app.add_plugins(plugins).remove_sub_app(RenderApp);
    app.add_observer(|on: On<bevy_jostle::dim2::CollidersReady>, mut commands: Commands| {
        commands.entity(on.entity).insert(Ready);
    });
    app.finish();
    app
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

#[track_caller]
fn run_until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let start = Instant::now();
    while !is_done(app) {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came");
        app.update();
    }
    run(app, 2);
}

fn count<T: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&T>().iter(app.world()).len()
}

/// The top of the first solid below a point.
fn ground_2d(app: &mut App, from: Vec2) -> Option<f32> {
    use bevy_jostle::dim2::SpatialQuery;
    let ray = move |query: SpatialQuery| query.cast_ray(from, Dir2::NEG_Y, 1e4, &default());
    app.world_mut().run_system_once(ray).unwrap().map(|hit| (hit.point.y * 100.0).round() / 100.0)
}

/// The centres of the drawn tiles, and whether each is in a collider or a sensor.
fn drawn_tiles(app: &mut App) -> Vec<(Vec2, bool)> {
    use bevy_ecs_tiled::prelude::*;
    use bevy_jostle::dim2::{SpatialQuery, SpatialQueryFilter};

    type Map<'a> = (&'a TilemapSize, &'a TilemapGridSize, &'a TilemapTileSize, &'a TilemapType, &'a TilemapAnchor);
    let look = |tiles: Query<(&TilePos, &TilemapId)>, maps: Query<(Map, &GlobalTransform)>, query: SpatialQuery| {
        let each = tiles.iter().map(|(tile, map)| {
            let ((size, grid, tile_size, kind, anchor), transform) = maps.get(map.0).unwrap();
            let center = tile.center_in_world(size, grid, tile_size, kind, anchor);
            let center = transform.transform_point(center.extend(0.0)).truncate();
            (center, !query.point_intersections(center, &SpatialQueryFilter::default().with_sensors()).is_empty())
        });
        each.collect::<Vec<_>>()
    };
    app.world_mut().run_system_once(look).unwrap()
}
