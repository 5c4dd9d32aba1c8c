//! Colliders from `Mesh` assets.

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use jostle::{Dim3, Shape};
use jostle_mesh::Decomposition;

use super::shared::parts::{Loading, Part, despawn_parts};
use super::{Collider, JostleSystems, JostleWorld};

/// Makes a [`Collider`] from the entity's `Mesh3d` once that has loaded, and again whenever it changes.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub enum ColliderConstructor {
    /// Its triangles. They cannot be solid on a dynamic body.
    #[default]
    TrimeshFromMesh,
    /// Its convex hull.
    ConvexHullFromMesh,
    /// Several hulls, each on a child. It is slow enough to belong in a loading screen.
    ConvexDecompositionFromMesh,
}

pub(super) fn plugin(app: &mut App) {
    let construct = construct.in_set(JostleSystems::Load).run_if(resource_exists::<Assets<Mesh>>);
    app.register_type::<ColliderConstructor>().add_systems(RunFixedMainLoop, construct).add_observer(stop_waiting);
}

fn stop_waiting(
    removed: On<Remove<(ColliderConstructor, Mesh3d)>>,
    waiting: Query<(), (With<ColliderConstructor>, With<Loading>)>,
    mut commands: Commands,
) {
    if waiting.contains(removed.entity) {
        commands.entity(removed.entity).try_remove::<Loading>();
    }
}

fn construct(
    mut commands: Commands,
    mut jostle: ResMut<JostleWorld>,
    (meshes, server): (Res<Assets<Mesh>>, Res<AssetServer>),
    entities: Query<
        (Entity, &ColliderConstructor, &Mesh3d),
        Or<(Changed<ColliderConstructor>, Changed<Mesh3d>, AssetChanged<Mesh3d>, With<Loading>)>,
    >,
) {
    for (entity, &constructor, handle) in &entities {
        let shapes = match meshes.get(handle) {
            Some(mesh) => shapes(mesh, constructor).map_err(|error| error.to_string()),
            None if server.load_state(handle.id()).is_loading() => {
                commands.entity(entity).try_insert(Loading);
                continue;
            }
            None => Err("it is not among the assets".into()),
        };
        let mut whole = commands.entity(entity);
        whole.try_remove::<Loading>();
        match shapes {
            Ok(shapes) => {
                whole.queue_silenced(despawn_parts).queue_silenced(|mut whole: EntityWorldMut| {
                    if let [shape] = &shapes[..] {
                        whole.insert(Collider::from(shape.clone()));
                    } else {
                        whole.remove::<Collider>();
                        shapes.into_iter().for_each(|shape| _ = whole.with_child((Part, Collider::from(shape))));
                    }
                });
            }
            Err(error) => jostle.faults.push(entity, format_args!("its mesh makes no collider: {error}")),
        }
    }
}

fn shapes(mesh: &Mesh, constructor: ColliderConstructor) -> Result<Vec<Shape<Dim3>>, Box<dyn std::error::Error>> {
    let positions =
        mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or("its positions are not Float32x3")?;
    let indices: Vec<u32> = match mesh.try_indices_option()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles: Vec<[u32; 3]> = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => {
            let wind = |(nth, &[a, b, c]): (usize, &[u32; 3])| if nth % 2 == 0 { [a, b, c] } else { [b, a, c] };
            indices.array_windows().enumerate().map(wind).collect()
        }
        other => return Err(format!("it must be made of triangles, got {other:?}").into()),
    };
    let mesh = jostle_mesh::Mesh::new(positions.iter().copied(), triangles)?;
    Ok(match constructor {
        ColliderConstructor::TrimeshFromMesh => vec![mesh.shape()],
        ColliderConstructor::ConvexHullFromMesh => vec![mesh.hull()?],
        ColliderConstructor::ConvexDecompositionFromMesh => mesh.decompose(Decomposition::default())?,
    })
}
