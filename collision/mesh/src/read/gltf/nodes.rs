//! Where a glTF file's nodes are, and which of them a scene has.

use jostle::glam::{DMat4, DQuat, DVec3};

use super::schema::{Document, Node, entry};
use crate::limits;
use crate::read::error::{Fault, check_limit, some_of};

pub struct Hierarchy<'a> {
    document: &'a Document,
    parents: Vec<Option<usize>>,
    to_model: Vec<Option<DMat4>>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut parents = vec![None; document.nodes.len()];
        for (index, node) in document.nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| _ = parents.get_mut(child).map(|parent| *parent = Some(index)));
        }
        Self { document, to_model: vec![None; parents.len()], parents }
    }

    /// The matrix of any node, such as a joint, whether or not the scene has reached it.
    pub fn matrix(&mut self, index: usize, depth: usize) -> Result<DMat4, Fault> {
        let node = entry(&self.document.nodes, index, "node")?;
        check_limit("the depth of a node", depth, limits::NESTING)?;
        if let Some(known) = self.to_model[index] {
            return Ok(known);
        }
        let outer = self.parents[index].map_or(Ok(DMat4::IDENTITY), |parent| self.matrix(parent, depth + 1))?;
        Ok(*self.to_model[index].insert(outer * to_parent(node)))
    }

    /// The scene that was asked for, or else the default, or else the first. `None` if the file is a library.
    pub fn scene(&self, wanted: Option<&str>) -> Result<Option<usize>, Fault> {
        let Document { scene, scenes, .. } = self.document;
        let Some(wanted) = wanted else { return Ok((!scenes.is_empty()).then(|| scene.unwrap_or(0))) };
        let named = scenes.iter().position(|scene| scene.name.as_str() == Some(wanted));
        named.or(wanted.parse().ok().filter(|&index| index < scenes.len())).map(Some).ok_or_else(|| {
            Fault::new(format!("there is no scene {wanted:?}; the scenes are {}", self.scene_names(0..scenes.len())))
        })
    }

    /// All of a library is read.
    pub fn roots(&self, scene: Option<usize>) -> Result<Vec<usize>, Fault> {
        match scene {
            Some(scene) => Ok(entry(&self.document.scenes, scene, "scene")?.nodes.clone()),
            None => Ok((0..self.parents.len()).filter(|&node| self.parents[node].is_none()).collect()),
        }
    }

    /// For a scene that has no faces, if others have meshes.
    pub fn blame_scene(&self, empty: usize) -> Option<Fault> {
        let Document { nodes, scenes, .. } = self.document;
        let mut has_mesh = vec![false; nodes.len()];
        for index in (0..nodes.len()).filter(|&index| nodes[index].mesh.is_some()) {
            let mut next = Some(index);
            while let Some(node) = next.filter(|&node| !has_mesh[node]) {
                (has_mesh[node], next) = (true, self.parents[node]);
            }
        }
        let is_filled = |&scene: &usize| {
            scene != empty && scenes[scene].nodes.iter().any(|&root| has_mesh.get(root) == Some(&true))
        };
        (0..scenes.len()).find(is_filled)?;
        let others = self.scene_names((0..scenes.len()).filter(is_filled));
        Some(Fault::new(format!(
            "scene {:?} has no faces: choose one that has, with `scene`: {others}",
            self.scene_name(empty)
        )))
    }

    fn scene_name(&self, index: usize) -> String {
        self.document.scenes[index].name.as_str().map_or_else(|| index.to_string(), String::from)
    }

    fn scene_names(&self, scenes: impl Iterator<Item = usize>) -> String {
        some_of(scenes.map(|scene| self.scene_name(scene)).collect::<Vec<_>>().iter().map(String::as_str))
    }
}

pub fn to_parent(node: &Node) -> DMat4 {
    node.matrix.map_or_else(|| compose(node.translation, node.rotation, node.scale), |it| DMat4::from_cols_array(&it))
}

pub fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    // Files round their quaternions, and a few write all zeros for no rotation.
    let rotation = rotation.map(DQuat::from_array).filter(|q| q.length().is_normal()).map(DQuat::normalize);
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.unwrap_or_default(),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
