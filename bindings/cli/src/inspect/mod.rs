//! `jostle inspect`.

mod facts;
mod level;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use jostle::{Dim, Dim2, Dim3};
use jostle_mesh::{Decomposition, Format, Mesh, Model, ModelPart};
use jostle_scene::Player;
use jostle_voxel::{Block, BlockTable, BoxLayout, VoxFile};

pub use self::facts::Facts;
use crate::choices::{Choices, Form};
use crate::console;
use crate::input::{Input, states};

pub fn facts(path: &str, choices: &Choices) -> Result<Facts> {
    Ok(match Input::open(path, choices)? {
        Input::Scene { bytes, dim: 2 } => scene::<Dim2>(path, &bytes)?,
        Input::Scene { bytes, .. } => scene::<Dim3>(path, &bytes)?,
        Input::Level { level, .. } => level::facts(&level),
        Input::Model(format, read) => model(format, &read, choices.form).context(path.to_owned())?,
        Input::Vox(file) => vox(&file),
        Input::Blocks(chosen, table) => blocks(&chosen, table.as_ref()),
    })
}

/// The world before its script is played.
fn scene<D: Dim>(path: &str, bytes: &[u8]) -> Result<Facts> {
    let mut player = Player::<D>::new(path, bytes, jostle_files::fetch)?;
    console::warn(player.take_warnings());
    let world = player.world();
    let terrains = world.terrains().filter_map(|terrain| world.terrain(terrain).ok());
    let bodies = world.bodies().filter_map(|id| Some((id, world.body(id).ok()?))).map(|(id, body)| {
        let facts = Facts::default().with("name", player.name(id)).with("position", body.position);
        facts.with("mass", body.mass).with("colliders", body.colliders.len())
    });
    Ok(Facts::of("scene")
        .with("dim", D::N)
        .with("terrains", world.terrains().count())
        .with("cells", terrains.map(|terrain| terrain.cells().count()).sum::<usize>())
        .with("bodies", world.body_count())
        .table("body_list", bodies))
}

fn model(format: Format, model: &Model, form: Option<Form>) -> Result<Facts> {
    let whole = &model.mesh();
    let measured = |facts: Facts, mesh: &Mesh| {
        let (min, max) = mesh.bounds();
        facts.with("triangles", mesh.triangles().len()).with("area", mesh.area()).with("min", min).with("max", max)
    };
    let format = match format {
        Format::Obj => "obj",
        Format::Gltf => "gltf",
        Format::Fbx => "fbx",
        Format::BlockModel => "block model",
        _ => "model",
    };
    let facts = measured(Facts::of(format), whole).with("vertices", whole.vertices().len());
    let facts = match form {
        Some(Form::Pieces) => facts.with("pieces", whole.decompose(Decomposition::default())?.len()),
        Some(Form::Hull) => facts.with("pieces", whole.hull().map(|_| 1)?),
        None if !model.choices().is_empty() => facts.with("pieces", model.colliders()?.len()),
        _ => facts,
    };
    let part = |part: &ModelPart| {
        let facts = measured(Facts::default().with("name", part.name()), part.mesh());
        let materials: BTreeSet<_> =
            (0..part.mesh().triangles().len()).filter_map(|index| part.material(index)).collect();
        // Outermost first, so that the nearest is the one that stays.
        let properties: BTreeMap<_, _> = part.properties().collect::<Vec<_>>().into_iter().rev().collect();
        facts
            .with("other_names", part.names().filter(|&name| name != part.name()).collect::<Vec<_>>())
            .with("materials", materials)
            .with("properties", properties)
    };
    let choices = model.choices().iter().map(|choice| {
        Facts::default().with("name", &choice.name).with("role", choice.role.to_string()).with("reason", &choice.reason)
    });
    Ok(facts
        .with("warnings", model.warnings())
        .table("choices", choices)
        .table("parts", model.parts().iter().map(part)))
}

fn vox(file: &VoxFile) -> Facts {
    let bounds = file.cells().map(|(cell, _)| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let models = file
        .models()
        .iter()
        .map(|model| Facts::default().with("size", model.size()).with("voxels", model.voxel_count()));
    let instances = file.instances().iter().map(|instance| {
        let facts = Facts::default().with("name", instance.name()).with("layer", instance.layer());
        facts.with("model", instance.model()).with("hidden", instance.is_hidden())
    });
    Facts::of("vox")
        .with("version", file.version())
        .with("models", file.models().len())
        .with("voxels_stored", file.models().iter().map(|model| model.voxel_count()).sum::<usize>())
        .with("voxels_placed", file.cells().count())
        .with("min_cell", bounds.map(|bounds| bounds.0))
        .with("max_cell", bounds.map(|bounds| bounds.1))
        .table("model_list", models)
        .table("instances", instances)
}

fn blocks(chosen: &[Block], table: Option<&BlockTable>) -> Facts {
    let facts = match table {
        Some(table) => Facts::of("block table")
            .with("box_layout", if table.layout() == BoxLayout::MinMax { "min_max" } else { "center_size" })
            .with("shapes", table.shape_count())
            .with("boxes", table.box_count()),
        None => Facts::of("block registry"),
    };
    let facts = facts.with("blocks", chosen.len()).table("block_list", chosen.iter().map(block));
    let [only] = chosen else { return facts };
    facts.table(
        "states",
        states(only).enumerate().map(|(index, boxes)| Facts::default().with("index", index).with("boxes", boxes)),
    )
}

fn block(block: &Block) -> Facts {
    Facts::default()
        .with("name", &block.name)
        .with("id", block.id)
        .with("type", block.shapes.is_empty().then(|| block.render_type.name()))
        .with("states", states(block).len())
        .with("most_boxes", states(block).map(|boxes| boxes.len()).max())
}
