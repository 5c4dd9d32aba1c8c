//! glTF 2 and GLB.
//!
//! Read here and not by the `gltf` crate, which refuses a file for a texture extension that it lacks and misreads
//! quantised positions.

mod accessors;
mod buffers;
mod schema;

use std::collections::HashMap;
use std::sync::Arc;

use jostle::glam::{DMat4, DQuat, DVec3};

use self::accessors::Accessors;
use self::buffers::Buffers;
use self::schema::{Document, Header, Node, Primitive, entry};
use super::error::{Fault, check_limit};
use super::files::{Files, json};
use super::part::{Parts, Scope};
use crate::mesh::Welder;
use crate::{Mesh, limits};

/// A required extension with one of these in its name is either read or has no bearing on where triangles are.
const HARMLESS: [&str; 14] = [
    "mesh_quantization",
    "mesh_gpu_instancing",
    "material",
    "texture",
    "light",
    "technique",
    "animation",
    "audio",
    "physics",
    "implicit_shapes",
    "interactivity",
    "visibility",
    "selectability",
    "hoverability",
];

pub fn read(path: &str, bytes: &[u8], mut files: Files<'_>) -> Result<Parts, Fault> {
    let (text, binary_chunk) = buffers::split(bytes)?;
    check_header(&json(text)?)?;
    let document = &json(text)?;
    let buffers =
        Buffers { path, document, binary_chunk, fetch: &mut |path| files.fetch(path), loaded: HashMap::new() };
    let mut reader =
        Reader { document, accessors: Accessors::new(buffers), meshes: HashMap::new(), parts: Parts::default() };
    reader.scene()?;
    Ok(reader.parts)
}

fn check_header(header: &Header) -> Result<(), Fault> {
    let version = &header.asset.version;
    if version.split('.').next() != Some("2") {
        return Err(Fault::new(format!("the glTF version must be 2, got {version:.40?}")).at("asset"));
    }
    match header.extensions_required.iter().find(|name| !HARMLESS.iter().any(|word| name.contains(word))) {
        Some(name) if name.contains("compression") => Err(compressed(name)),
        Some(name) => Err(Fault::new(format!("it requires the extension {name:.80?}, which is not supported"))),
        None => Ok(()),
    }
}

fn compressed(extension: &str) -> Fault {
    Fault::new(format!("its geometry is compressed with {extension:.80}: export it again with compression off"))
}

struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    /// Each mesh is read once, however many nodes place it. `None` has no triangles.
    meshes: HashMap<usize, Option<(Arc<str>, Mesh)>>,
    parts: Parts,
}

impl Reader<'_> {
    fn scene(&mut self) -> Result<(), Fault> {
        let Document { nodes, meshes, .. } = self.document;
        if nodes.is_empty() {
            let bare =
                |mesh| self.place(&Node { mesh: Some(mesh), ..Node::default() }, DMat4::IDENTITY, &Scope::default());
            return (0..meshes.len()).try_for_each(bare);
        }
        let mut visited = vec![false; nodes.len()];
        let mut stack: Vec<_> =
            roots(self.document)?.iter().rev().map(|&root| (root, DMat4::IDENTITY, Scope::default(), 1)).collect();
        while let Some((index, parent_to_model, outer, depth)) = stack.pop() {
            let node = entry(nodes, index, "node")?;
            let place = |fault: Fault| fault.at(format_args!("node {index}"));
            if std::mem::replace(&mut visited[index], true) {
                return Err(place(Fault::new("nodes must form a tree, but it is reached twice")));
            }
            check_limit("the depth of a node", depth, limits::NESTING).map_err(place)?;
            let to_parent = match node.matrix {
                Some(matrix) => DMat4::from_cols_array(&matrix),
                None => compose(node.translation, node.rotation, node.scale),
            };
            let to_model = parent_to_model * to_parent;
            // A skinned mesh is placed by its joints alone, and is stored in their bind pose.
            self.place(node, if node.skin.is_some() { DMat4::IDENTITY } else { to_model }, &outer).map_err(place)?;
            let scope = outer.enter(node.name.as_deref());
            stack.extend(node.children.iter().rev().map(|&child| (child, to_model, scope.clone(), depth + 1)));
        }
        Ok(())
    }

    fn place(&mut self, node: &Node, to_model: DMat4, outer: &Scope) -> Result<(), Fault> {
        let Some(index) = node.mesh else { return Ok(()) };
        if !self.meshes.contains_key(&index) {
            let mesh = self.mesh(index)?;
            self.meshes.insert(index, mesh);
        }
        let Some((mesh_name, mesh)) = &self.meshes[&index] else { return Ok(()) };
        let scope = outer.enter(node.name.as_deref().map(Arc::from).into_iter().chain([mesh_name.clone()]));
        for to_node in instances(node, &mut self.accessors)? {
            self.parts.push(scope.clone(), mesh.placed(&(to_model * to_node))?)?;
        }
        Ok(())
    }

    fn mesh(&mut self, index: usize) -> Result<Option<(Arc<str>, Mesh)>, Fault> {
        let (mesh, mut welder) = (entry(&self.document.meshes, index, "mesh")?, Welder::default());
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let read = self.primitive(primitive, &mut welder);
            read.map_err(|fault| fault.at(format_args!("mesh {index}, primitive {number}")))?;
        }
        Ok(welder.finish().map(|triangles| (mesh.name.as_deref().unwrap_or_default().into(), triangles)))
    }

    fn primitive(&mut self, primitive: &Primitive, welder: &mut Welder) -> Result<(), Fault> {
        let Some(position) = primitive.attributes.position else { return Ok(()) };
        let corners_of: fn(usize) -> [usize; 3] = match primitive.mode.unwrap_or(4) {
            0..=3 => return Ok(()),
            4 => |triangle| [0, 1, 2].map(|corner| 3 * triangle + corner),
            5 => |strip| [strip, strip + 1 + strip % 2, strip + 2 - strip % 2],
            6 => |fan| [fan + 1, fan + 2, 0],
            mode => return Err(Fault::new(format!("mode must be from 0 to 6, got {mode}"))),
        };
        let stored = entry(&self.document.accessors, position, "accessor")?.buffer_view.is_some();
        if let Some(extension) = primitive.extensions.keys().find(|name| !stored && name.contains("compression")) {
            return Err(compressed(extension));
        }
        let positions = self.accessors.get(position, 3)?;
        let positions = positions.as_chunks::<3>().0;
        let indices = primitive.indices.map(|indices| self.accessors.get(indices, 1)).transpose()?;
        let count = indices.as_ref().map_or(positions.len(), |indices| indices.len());
        let vertex = |corner: usize| {
            let index = indices.as_ref().map_or(corner as f64, |indices| indices[corner]);
            let found = positions.get(index as usize).filter(|_| index >= 0.0).map(|&p| DVec3::from(p).as_vec3());
            found.ok_or_else(|| Fault::new(format!("an index must be below {}, got {index}", positions.len())))
        };
        for [a, b, c] in (0..).map(corners_of).take_while(|corners| corners.iter().all(|&corner| corner < count)) {
            welder.push([vertex(a)?, vertex(b)?, vertex(c)?])?;
        }
        Ok(())
    }
}

/// The roots of the default scene, or of the first. A file with no scene is a library, and all of it is read.
fn roots(document: &Document) -> Result<Vec<usize>, Fault> {
    if !document.scenes.is_empty() {
        return Ok(entry(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone());
    }
    let children: std::collections::HashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
    Ok((0..document.nodes.len()).filter(|node| !children.contains(node)).collect())
}

/// Where a node puts copies of its mesh, in its own frame.
fn instances(node: &Node, accessors: &mut Accessors<'_>) -> Result<impl Iterator<Item = DMat4> + use<>, Fault> {
    let mut counts = Vec::new();
    let mut list = |name: &str, width: usize| {
        let index = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        let list = index.map(|&index| accessors.get(index, width)).transpose()?;
        counts.extend(list.as_ref().map(|list| list.len() / width));
        Ok::<_, Fault>(list)
    };
    let (translations, rotations, scales) = (list("TRANSLATION", 3)?, list("ROTATION", 4)?, list("SCALE", 3)?);
    if counts.iter().any(|&count| count != counts[0]) {
        return Err(Fault::new(format!("its lists of instances must be of one length, got {counts:?}")));
    }
    Ok((0..counts.first().copied().unwrap_or(1)).map(move |instance| {
        compose(
            translations.as_ref().map(|list| list.as_chunks().0[instance]),
            rotations.as_ref().map(|list| list.as_chunks().0[instance]),
            scales.as_ref().map(|list| list.as_chunks().0[instance]),
        )
    }))
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    // Files round their quaternions, and a few write all zeros for no rotation.
    let rotation = rotation.map(DQuat::from_array).filter(|q| q.length().is_normal()).map(DQuat::normalize);
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.unwrap_or_default(),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
