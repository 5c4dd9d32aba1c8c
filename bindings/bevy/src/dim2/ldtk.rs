//! Terrain for the levels of `bevy_ecs_ldtk`.

use std::collections::HashMap;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs_ldtk::prelude::{EntityIid, LdtkProject, LdtkProjectHandle, LevelEvent, LevelIid};
use bevy_math::Vec2;
use jostle_tilemap::Level;

use super::JostleSystems;
use super::shared::parts::Loading;
use super::tilemap::{Source, TilemapColliders};

pub(super) fn plugin(app: &mut App) {
    let finish = |world: &mut World, read: &mut QueryState<_>| Source::<LevelIid>::finish(world, read, locate);
    let systems = (start, finish).chain().run_if(resource_exists::<Assets<LdtkProject>>);
    app.register_type::<TilemapColliders>()
        .add_systems(RunFixedMainLoop, systems.in_set(JostleSystems::Load))
        .add_observer(Source::<LevelIid>::clear);
}

fn start(
    mut commands: Commands,
    server: Res<AssetServer>,
    mut events: MessageReader<LevelEvent>,
    projects: Query<(Entity, &LdtkProjectHandle, Ref<TilemapColliders>, Option<&Children>, Has<Loading>)>,
    levels: Query<(Entity, &LevelIid)>,
) {
    let spawned = events.read().filter_map(|event| if let LevelEvent::Spawned(iid) = event { Some(iid) } else { None });
    let spawned: Vec<_> = spawned.collect();
    for (entity, project, options, children, is_loading) in &projects {
        let mut levels = children.into_iter().flatten().filter_map(|&child| levels.get(child).ok()).peekable();
        // The project stands in for its first level until that is spawned.
        let has_failed = server.recursive_dependency_load_state(&project.handle).is_failed();
        match (is_loading, levels.peek().is_none() && !has_failed) {
            (false, true) if options.is_added() => _ = commands.entity(entity).try_insert(Loading),
            (true, false) => _ = commands.entity(entity).try_remove::<Loading>(),
            _ => {}
        }
        for (level, iid) in levels.filter(|(_, iid)| options.is_changed() || spawned.contains(iid)) {
            let options = options.0.clone().level(iid.as_str());
            commands.entity(level).try_insert(Source::<LevelIid>::read(&server, project.handle.path(), options));
        }
    }
}

/// A level's entity is at its bottom left corner.
fn locate(world: &World, entity: Entity, level: &Level) -> (Vec2, HashMap<String, Entity>) {
    let room = level.rooms.iter().find(|room| room.chosen);
    let zero = room.map(|room| Vec2::Y * room.size.y - room.position);
    let children = |&entity: &Entity| world.get::<Children>(entity).into_iter().flatten();
    let in_layers = children(&entity).flat_map(children);
    let drawn = in_layers.filter_map(|&child| Some((world.get::<EntityIid>(child)?.as_str().to_owned(), child)));
    (zero.unwrap_or_default(), drawn.collect())
}
