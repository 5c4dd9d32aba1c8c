//! Commands on terrains.

use std::iter::repeat_n;

use jostle::{Dim, TerrainId, Vector};

use super::stage::Stage;
use crate::command::{AddKind, FillTerrain, Load, SetKind, Unload};
use crate::describe::value::Object;
use crate::describe::{Fill, KindDesc, KindRef, TerrainDesc};
use crate::error::{Refusal, Result, Within};

impl<D: Dim> Stage<'_, D> {
    pub fn insert_terrain(&mut self, given: &TerrainDesc<D>) -> Result<()> {
        self.names.terrains.check_free(given.name.as_deref())?;
        let terrains = self.make_terrains(given)?;
        terrains.iter().try_for_each(|&terrain| given.switches().apply(&mut self.world, terrain))?;
        let first = || terrains.first().copied().ok_or_else(|| Refusal::new("the file has no layer that collides"));
        for (name, Object(kind)) in given.kinds.iter().flat_map(|kinds| &kinds.0) {
            self.add_named_kind(first()?, name, kind).within(format_args!("kinds.{name}"))?;
        }
        for (index, Object(fill)) in given.fill.iter().enumerate() {
            self.fill(first()?, fill).within(format_args!("fill[{index}]"))?;
        }
        Ok(())
    }

    /// Inserts and names what a description starts from. A level file gives a terrain for each layer that collides.
    fn make_terrains(&mut self, given: &TerrainDesc<D>) -> Result<Vec<TerrainId>> {
        let file = given.file.as_deref().map(|file| self.files.read(file)).transpose().within("file")?;
        let is_vox =
            |(path, bytes): &(String, Vec<u8>)| bytes.starts_with(b"VOX ") || jostle_files::extension(path) == "vox";
        let misplaced = |key, cause| Err(Refusal::new(cause).within(key));
        if given.slice.is_some() && !(D::N == 2 && file.as_ref().is_some_and(is_vox)) {
            return misplaced("slice", "goes with a .vox file in a 2D scene");
        }
        if given.blocks.is_some() && (D::N == 2 || file.is_some()) {
            return misplaced("blocks", "goes with a terrain of a 3D scene that has no `file`");
        }
        // A .vox file marks no collision, so one setting can serve for every file of a game.
        let level_key = given.level_key().filter(|&key| key != "conventions" || file.is_none());
        let terrain = match (file, level_key) {
            (Some(file), _) if !is_vox(&file) => return self.insert_level(given, &file.0, &file.1),
            (_, Some(key)) => return misplaced(key, "goes with a Tiled or LDtk file"),
            (Some((path, bytes)), _) => self.insert_vox(given, &path, &bytes)?,
            _ if given.blocks.is_some() => self.insert_blocks(given)?,
            _ => self.world.insert_terrain(given.cell.map_or(D::Vector::ONE, |cell| cell.0)).within("cell")?,
        };
        self.move_by_origin(terrain, given)?;
        self.names.terrains.add(terrain, given.name.clone());
        Ok(vec![terrain])
    }

    pub fn move_by_origin(&mut self, terrain: TerrainId, given: &TerrainDesc<D>) -> Result<()> {
        let Some(origin) = given.origin else { return Ok(()) };
        let mut terrain = self.world.terrain_mut(terrain)?;
        terrain.set_origin(terrain.origin() + origin.0).within("origin")
    }

    fn add_named_kind(&mut self, terrain: TerrainId, name: &str, given: &KindDesc<D>) -> Result<()> {
        if given.name().is_some() {
            return Err(Refusal::new("takes no `name`: its key is its name"));
        }
        self.world.terrain_mut(terrain)?.add_kind(given.build(&mut self.files)?.named(name))?;
        Ok(())
    }

    pub fn remove_terrain(&mut self, name: &str) -> Result<()> {
        let terrain = self.names.terrains.id(name)?;
        let kinds = self.world.terrain(terrain)?.kinds().map(|(_, kind)| kind.name.clone());
        self.names.removed_kinds.insert(terrain, kinds.collect());
        self.names.terrains.free(terrain);
        Ok(self.world.remove_terrain(terrain)?)
    }

    pub fn add_kind(&mut self, command: &AddKind<D>) -> Result<()> {
        let mut terrain = self.world.terrain_mut(self.names.terrains.id(&command.terrain)?)?;
        terrain.add_kind(command.kind.0.build(&mut self.files)?)?;
        Ok(())
    }

    pub fn set_kind(&mut self, command: &SetKind<D>) -> Result<()> {
        let mut terrain = self.world.terrain_mut(self.names.terrains.id(&command.terrain)?)?;
        let (id, given) = (command.kind.find(&terrain)?, &command.to.0);
        let kind = given.build(&mut self.files)?.named(given.name().unwrap_or(&terrain.kind(id)?.name));
        Ok(terrain.set_kind(id, kind)?)
    }

    pub fn fill_named(&mut self, command: FillTerrain<D>) -> Result<()> {
        let FillTerrain { terrain, kind, from, to, state } = command;
        self.fill(self.names.terrains.id(&terrain)?, &Fill { kind, from, to, state })
    }

    fn fill(&mut self, terrain: TerrainId, fill: &Fill<D>) -> Result<()> {
        #[cfg(feature = "voxels")]
        if self.voxels.terrains.contains(&terrain) {
            return self.fill_blocks(terrain, fill);
        }
        if fill.state.is_some() {
            return Err(Refusal::new("goes with a terrain of `blocks`").within("state"));
        }
        let mut terrain = self.world.terrain_mut(terrain)?;
        let kind = KindRef::find_or_clear(fill.kind.as_ref(), &terrain)?;
        Ok(terrain.fill(fill.from.0, fill.to.unwrap_or(fill.from).0, kind)?)
    }

    pub fn load(&mut self, command: &Load<D>) -> Result<()> {
        let mut terrain = self.world.terrain_mut(self.names.terrains.id(&command.terrain)?)?;
        let (from, to) = (command.from.0, command.to.0);
        let cells: u128 = (0..D::N).map(|axis| u128::from(from[axis].abs_diff(to[axis])) + 1).product();
        let listed: u128 = command.runs.iter().map(|&(_, length)| u128::from(length)).sum();
        if listed != cells {
            return Err(Refusal::new(format_args!("must add up to the box's {cells} cells, got {listed}")))
                .within("runs");
        }
        let mut runs = Vec::new();
        for (kind, length) in &command.runs {
            runs.push(repeat_n(KindRef::find_or_clear(kind.as_ref(), &terrain)?, *length as usize));
        }
        let mut kinds = runs.into_iter().flatten();
        Ok(terrain.load(from, to, |_| kinds.next().flatten())?)
    }

    pub fn unload(&mut self, command: &Unload<D>) -> Result<()> {
        let mut terrain = self.world.terrain_mut(self.names.terrains.id(&command.terrain)?)?;
        Ok(terrain.unload(command.from.0, command.to.unwrap_or(command.from).0)?)
    }
}

#[cfg(not(feature = "levels"))]
impl<D: Dim> Stage<'_, D> {
    fn insert_level(&mut self, _: &TerrainDesc<D>, _: &str, _: &[u8]) -> Result<Vec<TerrainId>> {
        crate::error::needs_feature("levels")
    }
}

#[cfg(not(feature = "voxels"))]
impl<D: Dim> Stage<'_, D> {
    fn insert_vox(&mut self, _: &TerrainDesc<D>, _: &str, _: &[u8]) -> Result<TerrainId> {
        crate::error::needs_feature("voxels")
    }

    fn insert_blocks(&mut self, _: &TerrainDesc<D>) -> Result<TerrainId> {
        crate::error::needs_feature("voxels")
    }
}
