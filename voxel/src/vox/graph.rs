//! The scene graph of a `.vox` file, flattened into instances.

use std::collections::HashMap;
use std::sync::Arc;

use jostle::glam::IVec3;
use jostle::limits::CELL_COORDINATE;

use super::{VoxFile, VoxInstance, VoxModel, within};

#[derive(Default)]
pub struct Graph {
    pub nodes: HashMap<i32, Node>,
    pub layers: HashMap<i32, Label>,
}

#[derive(Default)]
pub struct Label {
    pub name: Arc<str>,
    pub hidden: bool,
}

pub struct Node {
    pub label: Label,
    pub child: Child,
}

pub enum Child {
    Transform { node: i32, layer: i32, placement: Placement },
    Group(Vec<i32>),
    Model(Option<usize>),
}

impl Graph {
    pub fn instances(&self, models: &[VoxModel]) -> Result<Vec<VoxInstance>, String> {
        if models.is_empty() {
            return Err("it has no model".into());
        }
        let root =
            VoxInstance { model: 0, name: "".into(), layer: "".into(), hidden: false, placement: Placement::IDENTITY };
        // A file from before scenes existed shows its first model, and any others are frames of an animation.
        if self.nodes.is_empty() {
            return Ok(vec![root]);
        }
        let (mut instances, mut stack, mut visits) = (Vec::new(), vec![(0, root)], 0);
        while let Some((id, mut instance)) = stack.pop() {
            visits += 1;
            within("the number of nodes (is a group inside itself?)", visits + stack.len(), VoxFile::MAX_NODES)?;
            let node = self.nodes.get(&id).ok_or_else(|| format!("the scene needs node {id}, which is missing"))?;
            node.label.apply(&mut instance.name, &mut instance.hidden);
            let too_far = || format!("node {id}: it must be within 2^23 cells of the origin");
            match &node.child {
                Child::Transform { node, layer, placement } => {
                    self.layers.get(layer).inspect(|layer| layer.apply(&mut instance.layer, &mut instance.hidden));
                    instance.placement = instance.placement.after(*placement).ok_or_else(too_far)?;
                    stack.push((*node, instance));
                }
                Child::Group(children) => {
                    within("the number of nodes", children.len(), VoxFile::MAX_NODES)?;
                    stack.extend(children.iter().rev().map(|&child| (child, instance.clone())));
                }
                Child::Model(None) => {}
                &Child::Model(Some(model)) => {
                    let missing = || format!("node {id}: its model must be below {}, got {model}", models.len());
                    // A transform places the model's pivot, which is its middle rounded down.
                    let pivot = models.get(model).ok_or_else(missing)?.size / 2;
                    let from_corner = Placement { translation: -pivot, ..Placement::IDENTITY };
                    let placement = instance.placement.after(from_corner).ok_or_else(too_far)?;
                    instances.push(VoxInstance { model, placement, ..instance });
                }
            }
        }
        Ok(instances)
    }
}

impl Label {
    fn apply(&self, name: &mut Arc<str>, hidden: &mut bool) {
        *hidden |= self.hidden;
        if !self.name.is_empty() {
            *name = self.name.clone();
        }
    }
}

/// Quarter turns and mirrors, then a move by whole cells, in the editor's axes.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// For each axis of the result, the axis that it takes its value from.
    sources: [usize; 3],
    signs: IVec3,
    translation: IVec3,
}

impl Placement {
    const IDENTITY: Self = Self { sources: [0, 1, 2], signs: IVec3::ONE, translation: IVec3::ZERO };

    /// Two bits each give the sources of x and y, and the next three the signs.
    pub fn unpack(rotation: i32, translation: [i32; 3]) -> Option<Self> {
        let [x, y] = [0, 2].map(|shift| (rotation >> shift & 3) as usize);
        let signs = [4, 5, 6].map(|bit| 1 - 2 * (rotation >> bit & 1)).into();
        let is_turn = (0..128).contains(&rotation) && x < 3 && y < 3 && x != y;
        is_turn.then(|| Self { sources: [x, y, 3 - x - y], signs, translation: translation.into() })
    }

    fn turn(self, vector: IVec3) -> IVec3 {
        IVec3::from(self.sources.map(|axis| vector[axis])).saturating_mul(self.signs)
    }

    /// `None` if that goes so far that a model's cells could be out of range.
    fn after(self, inner: Self) -> Option<Self> {
        let translation = self.turn(inner.translation).saturating_add(self.translation);
        let near = translation.to_array().iter().all(|value| value.unsigned_abs() <= CELL_COORDINATE as u32 / 2);
        near.then(|| Self {
            sources: self.sources.map(|axis| inner.sources[axis]),
            signs: self.turn(inner.signs),
            translation,
        })
    }

    /// The terrain's cell for a model's voxel.
    pub fn cell(self, voxel: [u8; 3]) -> IVec3 {
        // A mirror sends cell i to -i - 1, not -i.
        let placed = self.turn(voxel.map(i32::from).into()) + self.signs.min(IVec3::ZERO) + self.translation;
        IVec3::new(placed.x, placed.z, -placed.y - 1)
    }
}
