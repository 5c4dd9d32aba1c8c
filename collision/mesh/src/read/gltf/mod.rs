//! glTF 2 and GLB.
//!
//! Read here and not by the `gltf` crate, which refuses a file for a texture extension that it lacks and misreads
//! quantised positions.

mod accessors;
mod buffers;
mod meshes;
mod nodes;
mod physics;
mod schema;

use std::collections::HashMap;
use std::sync::Arc;

use jostle::glam::DMat4;

use self::accessors::Accessors;
use self::buffers::{Buffers, compressed};
use self::meshes::Meshes;
use self::nodes::{compose, to_parent};
use self::physics::{Geometry, Stated};
use self::schema::{Document, Header, Node, entry, properties};
use super::error::{Fault, check_limit};
use super::files::{Files, json};
use super::options::Options;
use super::part::{Form, Parts, Scope};
use crate::mesh::{Welder, hides};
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

pub fn read(path: &str, bytes: &[u8], options: &Options, mut files: Files<'_>) -> Result<Parts, Fault> {
    let (text, binary_chunk) = buffers::split(bytes)?;
    check_header(&json(text)?)?;
    let document = &json(text)?;
    let buffers =
        Buffers { path, document, binary_chunk, fetch: &mut |path| files.fetch(path), loaded: HashMap::new() };
    let mut reader =
        Reader { document, options, meshes: Meshes::new(document, Accessors::new(buffers)), parts: Parts::default() };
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

struct Reader<'a> {
    document: &'a Document,
    options: &'a Options,
    meshes: Meshes<'a>,
    parts: Parts,
}

impl Reader<'_> {
    fn scene(&mut self) -> Result<(), Fault> {
        let Document { nodes, meshes, .. } = self.document;
        let scene = self.meshes.hierarchy.scene(self.options.scene.as_deref())?;
        if nodes.is_empty() {
            return (0..meshes.len()).try_for_each(|mesh| self.place(&bare(mesh), DMat4::IDENTITY, &Scope::default()));
        }
        let mut visited = vec![false; nodes.len()];
        let roots = self.meshes.hierarchy.roots(scene)?;
        let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, DMat4::IDENTITY, Scope::default(), 1)).collect();
        while let Some((index, parent_to_model, outer, depth)) = stack.pop() {
            let node = entry(nodes, index, "node")?;
            let place = |fault: Fault| fault.at(format_args!("node {index}"));
            if std::mem::replace(&mut visited[index], true) {
                return Err(place(Fault::new("nodes must form a tree, but it is reached twice")));
            }
            check_limit("the depth of a node", depth, limits::NESTING).map_err(place)?;
            let to_model = parent_to_model * to_parent(node);
            // A skinned mesh is placed by its joints alone.
            self.place(node, if node.skin.is_some() { DMat4::IDENTITY } else { to_model }, &outer).map_err(place)?;
            for stated in physics::stated(node).filter(|_| !hides(&to_model)) {
                self.place_collider(&stated, node, to_model, &outer).map_err(place)?;
            }
            let scope = outer.below(node.name.as_deref().unwrap_or_default(), properties(&node.extras));
            stack.extend(node.children.iter().rev().map(|&child| (child, to_model, scope.clone(), depth + 1)));
        }
        scene
            .filter(|_| self.parts.list.is_empty())
            .and_then(|scene| self.meshes.hierarchy.blame_scene(scene))
            .map_or(Ok(()), Err)
    }

    fn place(&mut self, node: &Node, to_model: DMat4, outer: &Scope) -> Result<(), Fault> {
        let Some(named) = self.meshes.of(node)? else { return Ok(()) };
        let names = node.name.as_deref().map(Arc::from).into_iter().chain([named.name.clone()]);
        let scope = outer.enter_with(names, vec![properties(&node.extras), named.properties.clone()]);
        for to_node in instances(node, &mut self.meshes.accessors)? {
            match to_model * to_node {
                matrix if hides(&matrix) => self.meshes.accessors.spend(1)?,
                matrix => {
                    self.parts.push(scope.clone(), named.mesh.placed(&matrix)?)?.materials = named.materials.clone()
                }
            }
        }
        Ok(())
    }

    fn place_collider(&mut self, stated: &Stated, node: &Node, to_model: DMat4, outer: &Scope) -> Result<(), Fault> {
        if !self.options.conventions {
            self.parts.unread_extension = Some(stated.extension);
            return Ok(());
        }
        let of_mesh = |is_convex| if is_convex { Form::Hull } else { Form::Surface };
        let (mesh, form) = match stated.geometry(self.document).map_err(|fault| fault.at(stated.extension))? {
            Geometry::Convex(mesh, shape) => (Some(mesh), physics::form(shape, &to_model)),
            Geometry::Mesh { index, is_convex } => {
                (self.meshes.of(&bare(index))?.map(|named| named.mesh.clone()), of_mesh(is_convex))
            }
            Geometry::Node { index, is_convex } => (self.subtree(index)?, of_mesh(is_convex)),
            Geometry::Nothing => return Ok(()),
        };
        let Some(mesh) = mesh else { return Ok(()) };
        let scope = outer.enter_with(node.name.as_deref(), vec![properties(&node.extras)]);
        let part = self.parts.push(scope, mesh.placed(&to_model)?)?;
        (part.form, part.response, part.stated_by) = (form, stated.response, Some(stated.extension));
        Ok(())
    }

    /// The meshes of a node and of all below it, in that node's frame.
    fn subtree(&mut self, root: usize) -> Result<Option<Mesh>, Fault> {
        let (mut welder, mut stack) = (Welder::default(), vec![(root, DMat4::IDENTITY, 1)]);
        while let Some((index, to_root, depth)) = stack.pop() {
            let node = entry(&self.document.nodes, index, "node")?;
            check_limit("the depth of a node", depth, limits::NESTING)?;
            self.meshes.accessors.spend(1 + node.children.len())?;
            if let Some(named) = self.meshes.of(node)?.filter(|_| !hides(&to_root)) {
                named.mesh.placed(&to_root)?.corners().try_for_each(|corners| welder.push(corners))?;
            }
            for &child in &node.children {
                stack.push((child, to_root * to_parent(entry(&self.document.nodes, child, "node")?), depth + 1));
            }
        }
        Ok(welder.finish())
    }
}

/// A node that has only a mesh.
fn bare(mesh: usize) -> Node {
    Node { mesh: Some(mesh), ..Node::default() }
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
