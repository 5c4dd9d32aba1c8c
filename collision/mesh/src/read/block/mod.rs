//! Minecraft-style block models: boxes in sixteenths of a block, perhaps turned, perhaps inherited from a parent.

mod element;
mod states;

use std::collections::HashMap;
use std::rc::Rc;

use jostle::glam::DMat4;
use serde::Deserialize;

use self::element::Element;
use self::states::States;
use super::error::Fault;
use super::files::{Files, json, resolve};
use super::part::{Parts, Scope};
use crate::{Mesh, limits};

#[derive(Deserialize)]
struct ModelFile {
    parent: Option<String>,
    elements: Option<Vec<Element>>,
}

/// A model's elements that have an area, with their names.
type Boxes = Rc<Vec<(std::sync::Arc<str>, Mesh)>>;

/// Reads a model or a blockstates file. With no `state`, the latter gives every model that it lists.
pub fn read(path: &str, bytes: &[u8], state: Option<&str>, files: Files<'_>) -> Result<Parts, Fault> {
    let (mut pack, mut parts) = (Pack { files, models: HashMap::new() }, Parts::default());
    let mut add = |boxes: Boxes, scope: Scope, turn: DMat4| {
        boxes.iter().try_for_each(|(name, mesh)| parts.push(scope.enter([name.clone()]), mesh.placed(&turn)?))
    };
    match json::<States>(bytes)?.choose(state)? {
        None => add(pack.boxes(path, bytes, 0)?, Scope::default(), DMat4::IDENTITY)?,
        Some(cases) => {
            for (name, placement) in cases {
                let place = |fault: Fault| fault.at(format_args!("state {name:?}"));
                let boxes = pack.model(path, &placement.model, 0).map_err(place)?;
                add(boxes, Scope::default().enter([name.as_str()]), placement.turn().map_err(place)?)?;
            }
        }
    }
    Ok(parts)
}

/// The resource pack round a file.
struct Pack<'a> {
    files: Files<'a>,
    models: HashMap<String, Boxes>,
}

impl Pack<'_> {
    /// The model with an id such as `mod:block/chair`, named in the file `from`.
    fn model(&mut self, from: &str, id: &str, depth: usize) -> Result<Boxes, Fault> {
        if depth >= limits::NESTING {
            return Err(Fault::new(format!(
                "its parents must end within {} steps: do they form a loop?",
                limits::NESTING
            )));
        }
        if let Some(boxes) = self.models.get(id) {
            return Ok(boxes.clone());
        }
        let (namespace, name) = id.split_once(':').unwrap_or(("minecraft", id));
        let [in_pack, beside] = candidates(from, namespace, name);
        let fetched = match self.files.fetch(&in_pack) {
            Ok(bytes) => Ok((in_pack, bytes)),
            // A model is often named after its parent in another namespace, and is then not its own parent.
            Err(fault) if beside == resolve(from, from.rsplit(['/', '\\']).next().unwrap_or(from)) => Err(fault),
            Err(fault) => self.files.fetch(&beside).map(|bytes| (beside, bytes)).map_err(|_| fault),
        };
        let boxes = match fetched {
            Ok((path, bytes)) => self.boxes(&path, &bytes, depth + 1).map_err(|fault| fault.in_file(&path))?,
            Err(_) if namespace == "minecraft" && is_whole_block(name) => {
                Rc::new(vec![("".into(), Mesh::cuboid([0.0; 3], [1.0; 3])?)])
            }
            Err(fault) => return Err(fault.at(format_args!("model {id:?}"))),
        };
        self.models.insert(id.into(), boxes.clone());
        Ok(boxes)
    }

    /// A model's own list of elements, even an empty one, replaces its parent's.
    fn boxes(&mut self, path: &str, bytes: &[u8], depth: usize) -> Result<Boxes, Fault> {
        let mut boxes = Vec::new();
        match json(bytes)? {
            ModelFile { elements: None, parent: Some(parent) } => return self.model(path, &parent, depth),
            ModelFile { elements, .. } => {
                for (index, element) in elements.iter().flatten().enumerate() {
                    let mesh = element.mesh().map_err(|fault| fault.at(format_args!("element {index}")))?;
                    boxes.extend(mesh.map(|mesh| (element.name.as_deref().unwrap_or_default().into(), mesh)));
                }
            }
        }
        Ok(Rc::new(boxes))
    }
}

/// Where a model would be in a pack laid out as `assets/NAMESPACE/models/NAME.json`, and in a flat folder.
fn candidates(from: &str, namespace: &str, name: &str) -> [String; 2] {
    let mut folders = from.rsplit(['/', '\\']).skip(1);
    // A path too short to show the pack's layout is taken to be in `models/block`.
    let below_root = folders.position(|folder| folder == "models" || folder == "blockstates").unwrap_or(1);
    let file = name.rsplit('/').next().unwrap_or(name);
    [format!("{}{namespace}/models/{name}.json", "../".repeat(below_root + 2)), format!("{file}.json")]
        .map(|reference| resolve(from, &reference))
}

/// The game's own templates for plain cubes, which a mod's pack refers to and does not hold.
fn is_whole_block(name: &str) -> bool {
    name.strip_prefix("block/").is_some_and(|name| {
        name == "leaves" || ["cube", "orientable"].contains(&name.split('_').next().unwrap_or(name))
    })
}
