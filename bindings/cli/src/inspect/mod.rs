//! `jostle inspect`.

mod facts;
mod level;

use anyhow::{Context, Result};
use jostle::{Dim, Dim2, Dim3};
use jostle_mesh::{Decomposition, Format, Mesh};
use jostle_scene::Player;
use jostle_voxel::Block;

pub use self::facts::Facts;
use crate::choices::{Choices, Form};
use crate::console;
use crate::input::{self, Input};

pub fn facts(path: &str, choices: &Choices) -> Result<Facts> {
    Ok(match Input::open(path, choices)? {
        Input::Scene { bytes, dim: 2 } => scene::<Dim2>(path, &bytes)?,
        Input::Scene { bytes, .. } => scene::<Dim3>(path, &bytes)?,
        Input::Level(level) => level::facts(&level),
        Input::Model { format, parts, whole } => {
            model(format, &parts, &whole, choices.form).context(path.to_owned())?
        }
        Input::Blocks(blocks) => {
            Facts::of("block registry").with("blocks", blocks.len()).table("block_list", blocks.iter().map(block))
        }
    })
}

/// The world before its script is played.
fn scene<D: Dim>(path: &str, bytes: &[u8]) -> Result<Facts> {
    let mut player = Player::<D>::new(path, bytes, input::fetch)?;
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

fn model(format: Format, parts: &[(String, Mesh)], whole: &Mesh, form: Option<Form>) -> Result<Facts> {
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
        _ => facts,
    };
    Ok(facts.table("parts", parts.iter().map(|(name, mesh)| measured(Facts::default().with("name", name), mesh))))
}

fn block(block: &Block) -> Facts {
    let states = block.shapes.len().max(1);
    let boxes = (0..states).map(|state| block.collision(block.voxel().with_state(state as u16)).len());
    Facts::default()
        .with("name", &block.name)
        .with("id", block.id)
        .with("type", block.shapes.is_empty().then(|| block.render_type.name()))
        .with("states", states)
        .with("most_boxes", boxes.max())
}
