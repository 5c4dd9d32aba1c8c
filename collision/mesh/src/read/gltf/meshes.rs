//! A glTF mesh's triangles at rest: with its default morph weights, and then its skin.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use jostle::glam::{DMat4, DVec3};

use super::accessors::Accessors;
use super::buffers::compressed;
use super::nodes::Hierarchy;
use super::schema::{Document, Node, Primitive, entry, properties};
use crate::Mesh;
use crate::mesh::Welder;
use crate::read::error::Fault;
use crate::read::part::{Materials, Properties};

pub struct Named {
    pub name: Arc<str>,
    pub properties: Properties,
    pub materials: Materials,
    pub mesh: Mesh,
}

/// A mesh, its skin and the bits of a node's own morph weights.
type Posed = (usize, Option<usize>, Vec<u64>);

pub struct Meshes<'a> {
    pub document: &'a Document,
    pub accessors: Accessors<'a>,
    pub hierarchy: Hierarchy<'a>,
    /// Each is read once, however many nodes place it.
    read: HashMap<Posed, Option<Rc<Named>>>,
    /// For each skin, what takes a vertex from its bind pose to where each joint has it.
    skins: HashMap<usize, Rc<Vec<DMat4>>>,
    materials: Vec<Arc<str>>,
}

impl<'a> Meshes<'a> {
    pub fn new(document: &'a Document, accessors: Accessors<'a>) -> Self {
        let materials = document.materials.as_array().into_iter().flatten().enumerate();
        let materials =
            materials.map(|(index, it)| it["name"].as_str().map_or_else(|| index.to_string().into(), Arc::from));
        let (read, skins) = Default::default();
        Self { document, accessors, hierarchy: Hierarchy::new(document), read, skins, materials: materials.collect() }
    }

    /// A node's mesh, in the node's frame or, if it has a skin, the model's. `None` if it has no triangles.
    pub fn of(&mut self, node: &Node) -> Result<Option<Rc<Named>>, Fault> {
        let Some(index) = node.mesh else { return Ok(None) };
        let key = (index, node.skin, node.weights.iter().flatten().map(|weight| weight.to_bits()).collect());
        if !self.read.contains_key(&key) {
            let mesh = self.mesh(index, node)?;
            self.read.insert(key.clone(), mesh.map(Rc::new));
        }
        Ok(self.read[&key].clone())
    }

    fn mesh(&mut self, index: usize, node: &Node) -> Result<Option<Named>, Fault> {
        let mesh = entry(&self.document.meshes, index, "mesh")?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let (mut welder, mut materials) = (Welder::default(), Vec::new());
        self.accessors.spend(mesh.primitives.len() + weights.len())?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let material = primitive.material.as_u64().and_then(|index| self.materials.get(index as usize));
            materials.push((welder.triangle_count(), material.cloned()));
            let read = self.primitive(primitive, weights, node.skin, &mut welder);
            read.map_err(|fault| fault.at(format_args!("mesh {index}, primitive {number}")))?;
        }
        let (name, properties) = (mesh.name.as_deref().unwrap_or_default().into(), properties(&mesh.extras));
        Ok(welder.finish().map(|mesh| Named { name, properties, materials: materials.into(), mesh }))
    }

    fn primitive(
        &mut self,
        primitive: &Primitive,
        weights: &[f64],
        skin: Option<usize>,
        welder: &mut Welder,
    ) -> Result<(), Fault> {
        let Some(position) = primitive.attributes.get("POSITION") else { return Ok(()) };
        let corners_of: fn(usize) -> [usize; 3] = match primitive.mode.unwrap_or(4) {
            0..=3 => return Ok(()),
            4 => |triangle| [0, 1, 2].map(|corner| 3 * triangle + corner),
            5 => |strip| [strip, strip + 1 + strip % 2, strip + 2 - strip % 2],
            6 => |fan| [fan + 1, fan + 2, 0],
            mode => return Err(Fault::new(format!("mode must be from 0 to 6, got {mode}"))),
        };
        let stored = entry(&self.document.accessors, *position, "accessor")?.buffer_view.is_some();
        if let Some(extension) = primitive.extensions.keys().find(|name| !stored && name.contains("compression")) {
            return Err(compressed(extension));
        }
        let mut positions = self.accessors.get(*position, 3)?;
        self.morph(primitive, weights, &mut positions)?;
        let joints =
            skin.filter(|_| primitive.attributes.contains_key("JOINTS_0")).map(|skin| self.joints(skin)).transpose()?;
        if let Some(joints) = &joints {
            self.skin(primitive, joints, &mut positions)?;
        }
        let is_mirrored =
            joints.as_ref().and_then(|joints| joints.first()).is_some_and(|root| root.determinant() < 0.0);

        let positions = positions.as_chunks::<3>().0;
        let indices = primitive.indices.map(|indices| self.accessors.get(indices, 1)).transpose()?;
        let count = indices.as_ref().map_or(positions.len(), |indices| indices.len());
        self.accessors.spend(if joints.is_some() { count } else { 0 })?;
        let vertex = |corner: usize| {
            let index = indices.as_ref().map_or(corner as f64, |indices| indices[corner]);
            let found = positions.get(index as usize).filter(|_| index >= 0.0).map(|&p| DVec3::from(p).as_vec3());
            found.ok_or_else(|| Fault::new(format!("an index must be below {}, got {index}", positions.len())))
        };
        for corners in (0..).map(corners_of).take_while(|corners| corners.iter().all(|&corner| corner < count)) {
            let [a, b, c] = [vertex(corners[0])?, vertex(corners[1])?, vertex(corners[2])?];
            // A joint with a scale of zero hides its triangles.
            if joints.is_none() || a != b || b != c {
                welder.push(if is_mirrored { [a, c, b] } else { [a, b, c] })?;
            }
        }
        Ok(())
    }

    fn morph(&mut self, primitive: &Primitive, weights: &[f64], positions: &mut Rc<Vec<f64>>) -> Result<(), Fault> {
        for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let Some(&moves) = target.get("POSITION") else { continue };
            let moves = self.per_vertex(moves, 3, positions)?;
            Rc::make_mut(positions).iter_mut().zip(moves.iter()).for_each(|(position, by)| *position += weight * by);
        }
        Ok(())
    }

    fn skin(&mut self, primitive: &Primitive, joints: &[DMat4], positions: &mut Rc<Vec<f64>>) -> Result<(), Fault> {
        let mut sums = vec![(DVec3::ZERO, 0.0); positions.len() / 3];
        let set = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}")).copied();
        for (indices, weights) in (0..).map_while(|number| set("JOINTS", number).zip(set("WEIGHTS", number))) {
            let (indices, weights) = (self.per_vertex(indices, 4, positions)?, self.per_vertex(weights, 4, positions)?);
            for (place, (&joint, &weight)) in
                indices.iter().zip(weights.iter()).enumerate().filter(|(_, it)| *it.1 > 0.0)
            {
                let (moved, total) = &mut sums[place / 4];
                let position = DVec3::from_slice(&positions[place / 4 * 3..]).extend(1.0);
                *moved += weight * (*entry(joints, joint as usize, "joint")? * position).truncate();
                *total += weight;
            }
        }
        // Quantised weights need not add up to exactly 1.
        for (position, (moved, total)) in Rc::make_mut(positions).chunks_exact_mut(3).zip(sums) {
            if total > 0.0 {
                (moved / total).write_to_slice(position);
            }
        }
        Ok(())
    }

    fn joints(&mut self, index: usize) -> Result<Rc<Vec<DMat4>>, Fault> {
        if !self.skins.contains_key(&index) {
            let skin = entry(&self.document.skins, index, "skin")?;
            let inverses = skin.inverse_bind_matrices.map(|list| self.accessors.get(list, 16)).transpose()?;
            let mut joints = Vec::new();
            for (place, &node) in skin.joints.iter().enumerate() {
                let inverse = inverses
                    .as_ref()
                    .map(|list| entry(list.as_chunks().0, place, "inverse bind matrix"))
                    .transpose()?;
                joints.push(self.hierarchy.matrix(node, 1)? * inverse.map_or(DMat4::IDENTITY, DMat4::from_cols_array));
            }
            self.skins.insert(index, joints.into());
        }
        Ok(self.skins[&index].clone())
    }

    /// An accessor with an element for each of some positions.
    fn per_vertex(&mut self, index: usize, width: usize, positions: &[f64]) -> Result<Rc<Vec<f64>>, Fault> {
        let (list, count) = (self.accessors.get(index, width)?, positions.len() / 3);
        self.accessors.spend(count)?;
        if list.len() != count * width {
            return Err(Fault::new(format!("accessor {index} must have {count} elements, got {}", list.len() / width)));
        }
        Ok(list)
    }
}
