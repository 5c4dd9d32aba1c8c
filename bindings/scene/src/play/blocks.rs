//! Terrains of blocks: from a registry, a block table or a .vox file.

use jostle::{Dim, TerrainId, World3};
use jostle_voxel::{Edit, Facing, Registry, Voxel, Voxels};
use serde::Deserialize;

use super::stage::Stage;
use crate::describe::kind::Label;
use crate::describe::terrain::FacingWord;
use crate::describe::value::{Ijk, Object, TextOr};
use crate::describe::{BlockState, Fill, KindRef, TerrainDesc};
use crate::dim::{world3, xyz};
use crate::error::{Refusal, Result, Within};

#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct EditBlock<D: Dim> {
    terrain: String,
    cell: Ijk<D>,
    #[serde(rename = "do")]
    action: Action,
    kind: Option<KindRef>,
    state: Option<Object<BlockState>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
enum Action {
    Dig,
    Place,
    Open,
    Close,
}

impl<D: Dim> Stage<'_, D> {
    pub fn insert_blocks(&mut self, given: &TerrainDesc<D>) -> Result<TerrainId> {
        if given.kinds.is_some() {
            return Err(Refusal::new("a terrain of `blocks` has those as its kinds").within("kinds"));
        }
        let registry = match &given.blocks {
            Some(TextOr::Text(path)) => &self.read_registry(path).within("blocks")?,
            Some(TextOr::Object(registry)) => registry,
            None => &Registry::default(),
        };
        let size = given.cell.map_or([1.0; 3], |cell| xyz(cell.0));
        let terrain = Voxels::with_block_size(world3(&mut self.world)?, registry, size)?.terrain();
        self.voxels.terrains.insert(terrain);
        Ok(terrain)
    }

    fn read_registry(&mut self, path: &str) -> Result<Registry> {
        let (path, bytes) = self.files.read(path)?;
        Registry::from_json(&String::from_utf8_lossy(&bytes))
            .map_err(|cause| Refusal::new(format_args!("{path}: {cause}")))
    }

    pub fn insert_vox(&mut self, _: &TerrainDesc<D>, path: &str, _: &[u8]) -> Result<TerrainId> {
        Err(Refusal::new(format_args!("{path}: .vox files are not read yet")))
    }

    pub fn fill_blocks(&mut self, terrain: TerrainId, fill: &Fill<D>) -> Result<()> {
        let world = world3(&mut self.world)?;
        let voxels = Voxels::from_terrain(world, terrain)?;
        let voxel = fill.kind.as_ref().map_or(Ok(Voxel::AIR), |kind| voxel(world, voxels, kind, &fill.state))?;
        Ok(voxels.fill(world, xyz(fill.from.0), xyz(fill.to.unwrap_or(fill.from).0), voxel)?)
    }

    pub fn edit_block(&mut self, command: &EditBlock<D>) -> Result<()> {
        let world = world3(&mut self.world)?;
        let voxels = Voxels::from_terrain(world, self.names.terrains.id(&command.terrain)?)?;
        let cell = xyz(command.cell.0).into();
        let edit = match (command.action, &command.kind, &command.state) {
            (Action::Place, Some(kind), state) => Edit::Place(cell, voxel(world, voxels, kind, state)?),
            (Action::Dig, None, None) => Edit::Dig(cell),
            (Action::Open, None, None) => Edit::Open(cell),
            (Action::Close, None, None) => Edit::Close(cell),
            _ => return Err(Refusal::new("\"place\" needs a `kind`, and only it takes a `kind` or a `state`")),
        };
        voxels.apply(world, edit)?;
        Ok(())
    }
}

fn voxel(world: &World3, voxels: Voxels, kind: &KindRef, state: &Option<Object<BlockState>>) -> Result<Voxel> {
    let Label::Name(name) = &kind.0 else { return Err(Refusal::new("a block goes by its name").within("kind")) };
    let state = state.as_ref().map_or_else(BlockState::default, |state| state.0);
    let voxel = voxels.voxel(world, name)?.with_state(state.index);
    let voxel = match state.facing {
        Some(FacingWord::North) => voxel.turned(Facing::North),
        Some(FacingWord::East) => voxel.turned(Facing::East),
        Some(FacingWord::South) => voxel.turned(Facing::South),
        Some(FacingWord::West) => voxel.turned(Facing::West),
        None => voxel,
    };
    let voxel = if state.upper { voxel.upper() } else { voxel };
    Ok(if state.open { voxel.opened() } else { voxel })
}
