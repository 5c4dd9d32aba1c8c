//! Terrains of blocks: from a registry, a block table or a .vox file.

use jostle::glam::{IVec2, IVec3};
use jostle::{Dim, Dim2, TerrainId, Vector, World3};
use jostle_voxel::{BlockTable, Edit, Facing, Plane, Registry, Slice, VoxFile, Voxel, Voxels};

use super::stage::Stage;
use crate::command::voxels::{Action, EditBlock};
use crate::describe::kind::Label;
use crate::describe::terrain::{self, FacingWord};
use crate::describe::value::{Object, TextOr};
use crate::describe::{BlockState, Fill, KindRef, TerrainDesc};
use crate::dim::{world_in, world3, xyz};
use crate::error::{Refusal, Result, Within};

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
        if BlockTable::detect(&bytes) {
            return Ok(BlockTable::read(&path, &bytes)?.registry()?);
        }
        Ok(Registry::read(&path, &bytes)?)
    }

    pub fn insert_vox(&mut self, given: &TerrainDesc<D>, path: &str, bytes: &[u8]) -> Result<TerrainId> {
        let file = VoxFile::read(path, bytes).within("file")?;
        let insert = |world: &mut World3, size: [f32; 3]| -> Result<Voxels> {
            let voxels = Voxels::with_block_size(world, &file.registry()?, size).within("cell")?;
            file.stamp(world, voxels, [0; 3], |index| Voxel::new(index.into()))?;
            Ok(voxels)
        };
        let cell = given.cell.map_or(D::Vector::ONE, |cell| cell.0);
        let Some(flat) = world_in::<Dim2>(&mut self.world) else {
            return Ok(insert(world3(&mut self.world)?, xyz(cell))?.terrain());
        };
        let (plane, size, axes) = match given.slice.as_ref().map(|slice| slice.0) {
            Some(terrain::Plane::X(x)) => (Plane::X(x), [1.0, cell[1], cell[0]], [2, 1]),
            Some(terrain::Plane::Y(y)) => (Plane::Y(y), [cell[0], 1.0, cell[1]], [0, 2]),
            Some(terrain::Plane::Z(z)) => (Plane::Z(z), [cell[0], cell[1], 1.0], [0, 1]),
            None => return Err(Refusal::new(r#"a .vox file in a 2D scene needs a `slice`, such as {"z": 0}"#)),
        };
        let mut source = World3::default();
        let voxels = insert(&mut source, size)?;
        let slice = Slice::new(&source, voxels, plane, flat)?;
        let in_plane = |(cell, _): (IVec3, u8)| {
            Some(IVec2::from(axes.map(|axis| cell[axis]))).filter(|&flat| plane.cell(flat) == cell)
        };
        match file.cells().filter_map(in_plane).map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            Some((low, high)) => slice.refresh(&source, flat, low, high)?,
            None => self.files.warnings.push(format!("{path}: the slice has no voxels")),
        }
        Ok(slice.terrain())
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
