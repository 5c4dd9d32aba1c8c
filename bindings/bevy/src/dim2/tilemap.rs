//! What Tiled maps and LDtk levels share: reading one, and spawning its terrains and objects.

use std::collections::{BTreeMap, HashMap};

use bevy_asset::{AssetPath, AssetServer};
use bevy_derive::Deref;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use jostle_tilemap::{Collision, Level, Object, Options, Tile, TileInfo};

use super::shared::Frame;
use super::shared::parts::{Loading, Part, despawn_parts, spawn_collider};
use super::{CollidersReady, JostleWorld, RigidBody, TerrainCell, TerrainCollider};
use crate::files::{self, Reading};

/// Gives collision to this entity's `TiledMap` or `TiledWorld`, or to each level of its `LdtkProjectHandle`.
///
/// Each layer that collides becomes one child, a [`TileLayer`], and each object with an area a [`LevelObject`]. The
/// options say what is solid, and by default follow the usual conventions. The map's `Transform` places and scales them,
/// so leave the options' own units alone.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
pub struct TilemapColliders(pub Options);

impl Default for TilemapColliders {
    fn default() -> Self {
        Self(Options::default().conventions())
    }
}

/// A layer of a map, on the entity of its [`TerrainCollider`].
#[derive(Component, Clone, Debug)]
pub struct TileLayer(BTreeMap<u32, TileInfo>);

impl TileLayer {
    /// The class and properties of the tile that a contact or a hit met.
    pub fn tile(&self, cell: TerrainCell) -> Option<&TileInfo> {
        self.0.get(&Tile::from_user_data(cell.user_data)?.id)
    }
}

/// A Tiled object or an LDtk entity, on the static body that was made from it.
#[derive(Component, Clone, Debug, Deref)]
#[non_exhaustive]
pub struct LevelObject {
    /// Its class, name and properties, which can be read directly.
    #[deref]
    pub object: Object,
    /// The entity that the map's own plugin spawned for it.
    pub drawn: Option<Entity>,
}

/// On a map or level while its file is read. `Editor` keeps the two plugins to their own.
#[derive(Component)]
pub(super) struct Source<Editor: Send + Sync + 'static>(Reading<Level>, std::marker::PhantomData<Editor>);

impl<Editor: Send + Sync + 'static> Source<Editor> {
    pub fn read(server: &AssetServer, path: Option<&AssetPath<'static>>, options: Options) -> (Self, Loading) {
        let options = options.y_up();
        let reading = files::read(server, path, move |path, bytes, fetch| {
            let level = Level::read(path, bytes, fetch, &options).map_err(|error| error.to_string())?;
            level.warnings.iter().for_each(|warning| log::warn!("{path}: {warning}"));
            Ok(level)
        });
        (Self(reading, std::marker::PhantomData), Loading)
    }

    /// Spawns the collision of each that has been read. `locate` gives the place of the editor's zero in the entity's
    /// frame, and the entities of objects by their ids.
    pub fn finish(world: &mut World, read: &mut QueryState<(Entity, &Self)>, locate: Locate) {
        let done = read.iter(world).filter(|(_, source)| source.0.get().is_some());
        for (entity, reading) in done.map(|(entity, source)| (entity, source.0.clone())).collect::<Vec<_>>() {
            let Ok(mut map) = world.get_entity_mut(entity) else { continue };
            map.remove::<(Self, Loading)>();
            let Some(level) = reading.get() else { continue };
            let spawned = level.as_ref().map_err(String::clone).and_then(|level| {
                let (zero, drawn) = locate(world, entity, level);
                spawn(world, entity, level, zero, &drawn).map_err(|error| error.to_string())
            });
            match spawned {
                Ok(()) => world.trigger(CollidersReady { entity }),
                Err(error) => world.resource_mut::<JostleWorld>().faults.push(entity, error),
            }
        }
    }

    /// Takes the collision from a map, or from the maps or levels below, when the component goes.
    pub fn clear(
        removed: On<Remove<TilemapColliders>>,
        mut commands: Commands,
        children: Query<&Children>,
        maps: Query<(), With<Editor>>,
    ) where
        Editor: Component,
    {
        let below = children.get(removed.entity).into_iter().flatten().copied();
        for map in below.chain([removed.entity]).filter(|&map| maps.contains(map)) {
            commands.entity(map).try_remove::<Self>().queue_silenced(despawn_parts);
        }
        commands.entity(removed.entity).try_remove::<Loading>();
    }
}

type Locate = fn(&World, Entity, &Level) -> (Vec2, HashMap<String, Entity>);

fn spawn(
    world: &mut World,
    map: Entity,
    level: &Level,
    zero: Vec2,
    drawn: &HashMap<String, Entity>,
) -> jostle::Result<()> {
    let scale = Frame::in_world(world, map).scale;
    let mut terrain = Collision::default();
    terrain.grids = level.collision.grids.clone();
    terrain.grids.iter_mut().for_each(|grid| grid.cell_size *= scale);
    let placed = terrain.insert(&mut world.resource_mut::<JostleWorld>())?;
    despawn_parts(world.entity_mut(map));

    let part = |position: Vec2| (Part, ChildOf(map), Transform::from_translation((zero + position).extend(0.0)));
    let mut commands = world.commands();
    for (index, (grid, tilemap)) in terrain.grids.into_iter().zip(placed.tilemaps).enumerate() {
        let layers = level.layers.iter().chain(&level.tile_layers).filter(|layer| layer.grid == Some(index));
        let tiles = TileLayer(layers.flat_map(|layer| layer.tiles.clone()).collect());
        commands.spawn((
            part(grid.origin),
            Name::new(grid.name),
            tiles,
            TerrainCollider { id: tilemap.terrain(), scale },
        ));
    }
    let objects: HashMap<_, _> = level.objects.iter().filter_map(|object| Some((object.body?, object))).collect();
    for (index, body) in level.collision.bodies.iter().enumerate() {
        let entity = commands.spawn((part(body.position), RigidBody::Static)).id();
        if let Some(&object) = objects.get(&index) {
            let name = Name::new(if object.name.is_empty() { &object.class } else { &object.name }.clone());
            let drawn = drawn.get(&object.id).copied();
            commands.entity(entity).insert((name, LevelObject { object: object.clone(), drawn }));
        }
        body.colliders.iter().for_each(|collider| _ = spawn_collider(&mut commands, entity, collider));
    }
    world.flush();
    Ok(())
}
