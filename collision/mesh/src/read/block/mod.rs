//! Minecraft-style block models: boxes in sixteenths of a block, perhaps turned, perhaps inherited from a parent.

mod element;
mod states;

use std::collections::HashMap;
use std::rc::Rc;

use jostle::glam::DMat4;
use jostle_files::{file_name, join};
use serde::Deserialize;

use self::element::Element;
use self::states::States;
use super::error::Fault;
use super::files::{Files, json};
use super::options::Options;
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
pub fn read<'a>(path: &'a str, bytes: &[u8], options: &'a Options, files: Files<'a>) -> Result<Parts, Fault> {
    let (mut pack, mut parts) = (Pack { path, roots: &options.roots, files, models: HashMap::new() }, Parts::default());
    let mut add = |boxes: Boxes, scope: Scope, turn: DMat4| {
        boxes.iter().try_for_each(|(name, mesh)| parts.push(scope.enter([name.clone()]), mesh.placed(&turn)?).map(drop))
    };
    match json::<States>(bytes)?.choose(options.state.as_deref())? {
        None => add(pack.boxes(path, bytes, 0)?, Scope::default(), DMat4::IDENTITY)?,
        Some(cases) => {
            for (name, placement) in cases {
                let place = |fault: Fault| fault.at(format_args!("state {name:?}"));
                let boxes = pack.model_of_state(&placement.model).map_err(place)?;
                add(boxes, Scope::default().enter([name.as_str()]), placement.turn().map_err(place)?)?;
            }
        }
    }
    Ok(parts)
}

/// The resource pack round a file.
struct Pack<'a> {
    path: &'a str,
    /// Further `assets` folders, which the game would merge with this one.
    roots: &'a [String],
    files: Files<'a>,
    models: HashMap<String, Boxes>,
}

impl Pack<'_> {
    /// Before 1.13, a blockstates file named its models from `models/block`.
    fn model_of_state(&mut self, id: &str) -> Result<Boxes, Fault> {
        let (namespace, name) = split(id);
        let is_old = !self.models.contains_key(id)
            && !name.starts_with("block/")
            && self.find(self.path, namespace, name).is_err();
        match is_old {
            true => {
                let boxes = self.model(self.path, &format!("{namespace}:block/{name}"), 0)?;
                Ok(self.models.entry(id.into()).or_insert(boxes).clone())
            }
            false => self.model(self.path, id, 0),
        }
    }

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
        let (namespace, name) = split(id);
        let boxes = match self.find(from, namespace, name) {
            Ok((path, bytes)) => self.boxes(&path, &bytes, depth + 1).map_err(|fault| fault.in_file(&path))?,
            Err(_) if is_whole_block(namespace, name) => Rc::new(vec![("".into(), Mesh::cuboid([0.0; 3], [1.0; 3])?)]),
            Err(fault) => {
                return Err(fault
                    .advise("if it is in another `assets` folder, add that as a `root`")
                    .at(format_args!("model {id:?}")));
            }
        };
        self.models.insert(id.into(), boxes.clone());
        Ok(boxes)
    }

    /// The path and bytes of a model, from the first place that has it.
    fn find(&mut self, from: &str, namespace: &str, name: &str) -> Result<(String, Vec<u8>), Fault> {
        let within = format!("{namespace}/models/{name}.json");
        let depth = depth_in_pack(self.path);
        // A path that does not show the pack's layout is taken to be in `models/block`.
        let own = join(self.path, &("../".repeat(depth.unwrap_or(3)) + &within));
        let fault = match self.files.fetch(&own) {
            Ok(bytes) => return Ok((own, bytes)),
            Err(fault) => fault,
        };
        let in_root = |root: &String| {
            [format!("assets/{within}"), within.clone()]
                .map(|file| join(&format!("{}/.", root.trim_end_matches(['/', '\\'])), &file))
        };
        // A flat folder has no namespaces, so there a model is not its own parent, and none is the game's cube.
        let beside = Some(join(self.path, &format!("{}.json", file_name(name)))).filter(|beside| {
            depth.is_none() && file_name(beside) != file_name(from) && !is_whole_block(namespace, name)
        });
        let mut others = self.roots.iter().flat_map(in_root).chain(beside);
        others.find_map(|path| self.files.fetch(&path).ok().map(|bytes| (path, bytes))).ok_or(fault)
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

fn split(id: &str) -> (&str, &str) {
    id.split_once(':').unwrap_or(("minecraft", id))
}

/// How many folders lie between a file and its `assets`, if its path shows that it is in a pack.
fn depth_in_pack(path: &str) -> Option<usize> {
    let folders: Vec<_> = path.rsplit(['/', '\\']).skip(1).collect();
    let is_top = |index: usize| match folders[index] {
        "models" => {
            folders.get(index + 2) == Some(&"assets") || index > 0 && matches!(folders[index - 1], "block" | "item")
        }
        folder => folder == "blockstates",
    };
    (0..folders.len()).find(|&index| is_top(index)).map(|index| index + 2)
}

/// The game's own templates for plain cubes, which a mod's pack refers to and does not hold.
fn is_whole_block(namespace: &str, name: &str) -> bool {
    name.strip_prefix("block/").filter(|_| namespace == "minecraft").is_some_and(|name| {
        name == "leaves" || ["cube", "orientable"].contains(&name.split('_').next().unwrap_or(name))
    })
}
