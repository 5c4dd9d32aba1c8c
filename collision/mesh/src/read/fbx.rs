//! FBX, through ufbx.

use std::sync::Arc;

use jostle::glam::{DMat4, DVec3};
use ufbx::{AllocatorOpts, LoadOpts};

use super::error::Fault;
use super::face;
use super::part::{Parts, Properties, Scope};
use crate::mesh::{Welder, hides};
use crate::{Mesh, limits};

/// The first triangle of each run that has one material, and its place among the materials of a node.
type Runs = Vec<(usize, usize)>;

pub fn read(bytes: &[u8]) -> Result<Parts, Fault> {
    let scene = load(bytes)?;
    let mut parts = Parts::default();
    // Each mesh is cut into triangles once, however many nodes place it.
    let mut meshes: Vec<Option<Option<(Mesh, Runs)>>> = vec![None; scene.meshes.len()];
    let mut stack: Vec<(&ufbx::Node, Scope)> = vec![(&scene.root_node, Scope::default())];
    while let Some((node, outer)) = stack.pop() {
        let name: &str = &node.element.name;
        let (to_model, properties) = (matrix(&node.geometry_to_world), user_properties(node));
        if let Some(source) = node.mesh.as_ref().filter(|_| !hides(&to_model)) {
            let place = |fault: Fault| fault.at(format_args!("node {name:?}"));
            let mesh = match &mut meshes[source.element.typed_id as usize] {
                Some(mesh) => mesh,
                unread => unread.insert(triangles(source).map_err(place)?),
            };
            if let Some((mesh, runs)) = mesh {
                let mesh = mesh.placed(&to_model).map_err(|error| place(error.into()))?;
                let names: Vec<Arc<str>> = node.materials.iter().map(|it| (*it.element.name).into()).collect();
                let scope = outer.enter_with([name, &source.element.name], vec![properties.clone()]);
                parts.push(scope, mesh).map_err(place)?.materials =
                    runs.iter().map(|&(first, index)| (first, names.get(index).cloned())).collect();
            }
        }
        let (scope, first) = (outer.below(name, properties), stack.len());
        stack.extend(node.children.iter().map(|child| (&**child, scope.clone())));
        stack[first..].reverse();
    }
    Ok(parts)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, Fault> {
    let allocator = || AllocatorOpts { memory_limit: limits::FBX_MEMORY, ..Default::default() };
    let options = LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        ignore_embedded: true,
        skip_skin_vertices: true,
        skip_mesh_parts: true,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        node_depth_limit: limits::NESTING as u32,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    ufbx::load_memory(bytes, options)
        .map_err(|error| Fault::new(format!("it is damaged, too large or not FBX ({})", &*error.description)))
}

fn triangles(mesh: &ufbx::Mesh) -> Result<Option<(Mesh, Runs)>, Fault> {
    let position = |corner: usize| {
        let vertex = mesh.vertices.get(*mesh.vertex_indices.get(corner)? as usize)?;
        Some(DVec3::new(vertex.x, vertex.y, vertex.z).as_vec3())
    };
    let (mut welder, mut runs) = (Welder::default(), Runs::new());
    for (index, face) in mesh.faces.iter().enumerate() {
        let material = mesh.face_material.get(index).map_or(0, |&material| material as usize);
        if face.num_indices >= 3 && runs.last().is_none_or(|&(_, latest)| latest != material) {
            runs.push((welder.triangle_count(), material));
        }
        let corners: Option<Vec<_>> =
            (face.index_begin as usize..).take(face.num_indices as usize).map(position).collect();
        corners
            .ok_or_else(|| Fault::new(format!("a vertex index must be below {}", mesh.vertices.len())))
            .and_then(|corners| face::push(&mut welder, &corners))
            .map_err(|fault| fault.at(format_args!("face {index}")))?;
    }
    Ok(welder.finish().map(|mesh| (mesh, runs)))
}

fn user_properties(node: &ufbx::Node) -> Properties {
    let own = node.element.props.props.iter().filter(|prop| prop.flags.has_any(ufbx::PropFlags::USER_DEFINED));
    let value = |prop: &ufbx::Prop| match prop.type_ {
        ufbx::PropType::String => (*prop.value_str).into(),
        ufbx::PropType::Boolean => (prop.value_int != 0).to_string(),
        _ => prop.value_vec4.x.to_string(),
    };
    own.map(|prop| ((*prop.name).into(), value(prop))).collect()
}

fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}
