//! The children that hold the colliders made from a mesh or a level.

use bevy_ecs::prelude::*;

/// The colliders of this entity's map, level or glTF scene have been spawned. It comes again if they are made anew.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct CollidersReady {
    /// The map, the level of an LDtk project, or the scene.
    pub entity: Entity,
}

/// A child that the plugin spawned. It takes the settings that it lacks from its parent.
#[derive(Component)]
pub struct Part;

/// A level whose collision is on its way.
#[derive(Component)]
pub struct Loading;

pub fn whole_of(world: &World, entity: Entity) -> Option<Entity> {
    world.get::<Part>(entity).and(world.get::<ChildOf>(entity)).map(ChildOf::parent)
}

pub fn setting<T: Component>(world: &World, entity: Entity) -> Option<&T> {
    std::iter::successors(Some(entity), |&entity| whole_of(world, entity)).find_map(|entity| world.get(entity))
}

#[cfg(any(feature = "mesh", feature = "tiled", feature = "ldtk"))]
#[allow(dead_code, reason = "a dimension may have no feature that spawns parts")]
pub fn despawn_parts(mut whole: EntityWorldMut) {
    let children = whole.get::<Children>().map(|children| children.to_vec()).unwrap_or_default();
    whole.world_scope(|world| {
        for child in children {
            if world.get::<Part>(child).is_some() {
                world.despawn(child);
            }
        }
    });
}

/// Spawns a part from a description that one of the readers gave.
#[cfg(any(feature = "gltf", feature = "tiled", feature = "ldtk"))]
#[allow(dead_code, reason = "a dimension may have no feature that reads levels")]
pub fn spawn_collider<'a>(
    commands: &'a mut Commands,
    whole: Entity,
    collider: &jostle::Collider<super::space::Dim>,
) -> EntityCommands<'a> {
    use bevy_transform::prelude::*;

    use super::api::*;
    use super::space;

    let transform = Transform::from_translation(space::to_vec3(collider.offset, 0.0));
    let rotation = space::to_quat(collider.rotation);
    let shape = Collider::from(collider.shape.clone());
    let mut part = commands.spawn((Part, ChildOf(whole), transform.with_rotation(rotation), shape));
    let layers = CollisionLayers::new(collider.layer, collider.mask);
    part.insert_if(layers, || layers != CollisionLayers::default())
        .insert_if(Sensor, || collider.response == jostle::Response::Trigger);
    if let Some(facing) = collider.one_way {
        part.insert(OneWay(space::from_vec3(rotation.inverse() * space::to_vec3(facing, 0.0))));
    }
    part
}
