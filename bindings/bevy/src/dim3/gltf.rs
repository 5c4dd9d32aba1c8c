//! The collision of whole glTF scenes.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock, Weak};

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_world_serialization::{WorldAsset, WorldAssetRoot, WorldInstanceReady};
use jostle::{Collider, Dim3};
use jostle_mesh::{Model, Options, Role};

use super::shared::parts::{Loading, despawn_parts, spawn_collider};
use super::{CollidersReady, JostleSystems, JostleWorld, RigidBody};
use crate::files::{self, Reading};

/// Gives the glTF scene in this entity's `WorldAssetRoot` the collision that its file marks: by Godot's suffixes,
/// Unreal's prefixes, `extras` or the physics extensions. If it marks none, all that is drawn is solid.
///
/// The solid surfaces become one child, with no seams, and each hull and trigger a child with its node's name. They
/// take their layers and other settings from this entity. Meshes that are only collision are hidden.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
#[require(RigidBody::Static)]
#[doc(alias = "ColliderConstructorHierarchy")]
pub struct GltfColliders;

struct Scene {
    colliders: Vec<(Name, Collider<Dim3>)>,
    undrawn: HashSet<String>,
}

#[derive(Component)]
struct Source(Reading<Scene>);

pub(super) fn plugin(app: &mut App) {
    let systems = (start.run_if(resource_exists::<Assets<WorldAsset>>), finish).chain();
    app.register_type::<GltfColliders>()
        .add_systems(RunFixedMainLoop, systems.in_set(JostleSystems::Load))
        .add_observer(hide::<WorldInstanceReady>)
        .add_observer(hide::<CollidersReady>)
        .add_observer(|removed: On<Remove<GltfColliders>>, mut commands: Commands| {
            commands.entity(removed.entity).try_remove::<(Source, Loading)>().queue_silenced(despawn_parts);
        });
}

fn start(
    mut commands: Commands,
    server: Res<AssetServer>,
    mut events: MessageReader<AssetEvent<WorldAsset>>,
    // The copies of a prop share one reading, and so their shapes.
    mut known: Local<HashMap<AssetId<WorldAsset>, Weak<OnceLock<Result<Scene, String>>>>>,
    scenes: Query<(Entity, Ref<WorldAssetRoot>, Ref<GltfColliders>)>,
) {
    let modified =
        events.read().filter_map(|event| if let AssetEvent::Modified { id } = event { Some(*id) } else { None });
    let modified: HashSet<_> = modified.collect();
    known.retain(|id, reading| reading.strong_count() > 0 && !modified.contains(id));
    for (entity, root, marker) in &scenes {
        if root.is_changed() || marker.is_changed() || modified.contains(&root.id()) {
            let reading = known.get(&root.id()).and_then(Weak::upgrade).unwrap_or_else(|| read(&server, &root));
            known.insert(root.id(), Arc::downgrade(&reading));
            commands.entity(entity).try_insert((Source(reading), Loading));
        }
    }
}

fn read(server: &AssetServer, handle: &Handle<WorldAsset>) -> Reading<Scene> {
    let mut options = Options::default().conventions();
    if let Some(number) = handle.path().and_then(|path| path.label()?.strip_prefix("Scene")) {
        options = options.scene(number);
    }
    files::read(server, handle.path(), move |path, bytes, fetch| {
        let model = Model::read_with(path, bytes, fetch, &options).map_err(|error| error.to_string())?;
        model.warnings().iter().for_each(|warning| log::info!("{path}: {warning}"));
        let colliders = model.colliders().map_err(|error| format!("{path}: {error}"))?;
        let kept = model.choices().iter().filter(|choice| choice.role != Role::Nothing).zip(model.parts());
        let apart = kept.filter(|(choice, part)| choice.role != Role::Surface && part.mesh().area() > 0.0);
        let surface = model.choices().iter().any(|choice| choice.role == Role::Surface).then_some(path);
        let names = surface.into_iter().chain(apart.map(|(_, part)| part.name()));
        Ok(Scene {
            colliders: names.map(|name| Name::new(name.to_owned())).zip(colliders).collect(),
            undrawn: model.choices().iter().filter(|choice| !choice.drawn).map(|choice| choice.name.clone()).collect(),
        })
    })
}

fn finish(mut commands: Commands, mut jostle: ResMut<JostleWorld>, scenes: Query<(Entity, &Source), With<Loading>>) {
    for (entity, source) in &scenes {
        let Some(result) = source.0.get() else { continue };
        commands.entity(entity).try_remove::<Loading>();
        match result {
            Ok(scene) => {
                commands.entity(entity).queue_silenced(despawn_parts);
                for (name, collider) in &scene.colliders {
                    spawn_collider(&mut commands, entity, collider).insert(name.clone());
                }
                commands.trigger(CollidersReady { entity });
            }
            Err(error) => jostle.faults.push(entity, error),
        }
    }
}

/// Either the scene or its collision may arrive last.
fn hide<E: EntityEvent>(
    ready: On<E>,
    sources: Query<&Source>,
    children: Query<&Children>,
    mut nodes: Query<(&Name, &mut Visibility)>,
) {
    let root = ready.event_target();
    let Some(Ok(scene)) = sources.get(root).ok().and_then(|source| source.0.get()) else { return };
    for node in children.iter_descendants(root) {
        if let Ok((name, mut visibility)) = nodes.get_mut(node)
            && scene.undrawn.contains(name.as_str())
        {
            *visibility = Visibility::Hidden;
        }
    }
}
