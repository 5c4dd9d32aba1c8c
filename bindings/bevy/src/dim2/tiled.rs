//! Terrain for the maps of `bevy_ecs_tiled`.

use std::collections::HashMap;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapAsset, TiledMapStorage, TilemapAnchor};
use bevy_math::Vec2;
use jostle_tilemap::Level;

use super::JostleSystems;
use super::shared::parts::Loading;
use super::tilemap::{Source, TilemapColliders};

pub(super) fn plugin(app: &mut App) {
    let finish = |world: &mut World, read: &mut QueryState<_>| Source::<TiledMap>::finish(world, read, locate);
    let systems = (start, finish).chain().run_if(resource_exists::<Assets<TiledMapAsset>>);
    app.register_type::<TilemapColliders>()
        .add_systems(RunFixedMainLoop, systems.in_set(JostleSystems::Load))
        .add_observer(Source::<TiledMap>::clear);
}

/// A map's storage changes whenever it is spawned: on loading, on a change to its file, and with a new anchor.
fn start(
    mut commands: Commands,
    server: Res<AssetServer>,
    maps: Query<(Entity, &TiledMap, Ref<TiledMapStorage>, Option<&ChildOf>)>,
    wanted: Query<Ref<TilemapColliders>>,
) {
    for (entity, map, storage, world) in &maps {
        if let Some(options) = wanted.get(entity).ok().or_else(|| wanted.get(world?.parent()).ok())
            && (storage.is_changed() || options.is_changed())
        {
            if storage.layers().next().is_some() || server.is_loaded_with_dependencies(&map.0) {
                commands.entity(entity).try_insert(Source::<TiledMap>::read(&server, map.path(), options.0.clone()));
            } else {
                commands.entity(entity).try_insert(Loading);
            }
        }
    }
}

fn locate(world: &World, map: Entity, level: &Level) -> (Vec2, HashMap<String, Entity>) {
    let objects = world.get::<TiledMapStorage>(map).into_iter().flat_map(TiledMapStorage::objects);
    let asset = world.get::<TiledMap>(map).and_then(|map| world.resource::<Assets<TiledMapAsset>>().get(&map.0));
    let zero = asset.zip(world.get::<TilemapAnchor>(map)).map(|(asset, anchor)| {
        // The zero of an isometric map's own coordinates is its top corner, and not the corner of its picture.
        let inset = if level.orientation == "isometric" { asset.map.height * asset.map.tile_width } else { 0 };
        asset.world_space_from_tiled_position(anchor, Vec2::ZERO) - Vec2::X * (inset as f32 / 2.0)
    });
    (zero.unwrap_or_default(), objects.map(|(id, entity)| (id.to_string(), entity)).collect())
}
