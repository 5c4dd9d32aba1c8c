//! FBX, through ufbx.

use jostle::glam::{DMat4, DVec3};
use ufbx::{AllocatorOpts, LoadOpts};

use super::error::Fault;
use super::face;
use super::part::{Parts, Scope};
use crate::mesh::Welder;
use crate::{Mesh, limits};

pub fn read(bytes: &[u8]) -> Result<Parts, Fault> {
    let scene = load(bytes)?;
    let mut parts = Parts::default();
    // Each mesh is cut into triangles once, however many nodes place it.
    let mut meshes: Vec<Option<Option<Mesh>>> = vec![None; scene.meshes.len()];
    let mut stack: Vec<(&ufbx::Node, Scope)> = vec![(&scene.root_node, Scope::default())];
    while let Some((node, outer)) = stack.pop() {
        let name: &str = &node.element.name;
        if let Some(source) = &node.mesh {
            let place = |fault: Fault| fault.at(format_args!("node {name:?}"));
            let mesh = match &mut meshes[source.element.typed_id as usize] {
                Some(mesh) => mesh,
                unread => unread.insert(triangles(source).map_err(place)?),
            };
            if let Some(mesh) = mesh {
                let mesh = mesh.placed(&matrix(&node.geometry_to_world)).map_err(|error| place(error.into()))?;
                parts.push(outer.enter([name, &source.element.name]), mesh).map_err(place)?;
            }
        }
        let (scope, first) = (outer.enter([name]), stack.len());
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

fn triangles(mesh: &ufbx::Mesh) -> Result<Option<Mesh>, Fault> {
    let position = |corner: usize| {
        let vertex = mesh.vertices.get(*mesh.vertex_indices.get(corner)? as usize)?;
        Some(DVec3::new(vertex.x, vertex.y, vertex.z).as_vec3())
    };
    let mut welder = Welder::default();
    for (index, face) in mesh.faces.iter().enumerate() {
        let corners: Option<Vec<_>> =
            (face.index_begin as usize..).take(face.num_indices as usize).map(position).collect();
        corners
            .ok_or_else(|| Fault::new(format!("a vertex index must be below {}", mesh.vertices.len())))
            .and_then(|corners| face::push(&mut welder, &corners))
            .map_err(|fault| fault.at(format_args!("face {index}")))?;
    }
    Ok(welder.finish())
}

fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}
