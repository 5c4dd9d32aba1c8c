//! The handle that edits a terrain in terms of tiles.

use jostle::glam::{IVec2, Vec2};
use jostle::{CellContact, Dim2, Error, Kind, Part, Result, Target, Terrain, TerrainId, TerrainMut, World2};
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::kinds::{self, Draft, HEADER};
use crate::tile::Key;
use crate::{Flip, Tile};

/// A terrain whose cells hold tiles, and whose tiles have rules.
///
/// A rule is a list of [`Part`]s in cell units; a tile with none meets nothing. The handle is only the terrain's id:
/// the world holds the rest, so the same handle works on a clone or a restored snapshot. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tilemap(TerrainId);

impl Tilemap {
    /// Adds an empty, unbounded tilemap to a world.
    pub fn new(world: &mut World2, tile_size: impl Into<Vec2>) -> Result<Self> {
        let terrain = world.insert_terrain(tile_size)?;
        world.terrain_mut(terrain)?.set_data(HEADER);
        Ok(Self(terrain))
    }

    /// The handle of a terrain that was made as a tilemap.
    pub fn from_terrain(world: &World2, terrain: TerrainId) -> Result<Self> {
        Self(terrain).read(world).map(|_| Self(terrain))
    }

    /// The terrain, for [`World::terrain`](jostle::World::terrain) and its like.
    pub fn terrain(self) -> TerrainId {
        self.0
    }

    /// Gives a tile its rule, in place of any before. No cell is touched, however many hold the tile.
    pub fn set_rule(self, world: &mut World2, id: u32, parts: impl IntoIterator<Item = Part<Dim2>>) -> Result<()> {
        let plain = self.with_rule(world, id, parts.into_iter().collect())?;
        self.redefine(world, [plain].into())
    }

    /// Gives every tile that has this name the rule. It refuses a name that no tile has.
    pub fn set_named_rule(
        self,
        world: &mut World2,
        name: &str,
        parts: impl IntoIterator<Item = Part<Dim2>>,
    ) -> Result<()> {
        let parts: Vec<_> = parts.into_iter().collect();
        let named = self.read(world)?.kinds().filter(|(_, kind)| kind.name == name);
        let tiles = named.filter_map(|(_, kind)| Tile::from_user_data(kind.user_data));
        // Each once, in order. A set would add a kilobyte to the WebAssembly module.
        let mut ids = Vec::new();
        for Tile { id, .. } in tiles {
            if let Err(place) = ids.binary_search(&id) {
                ids.insert(place, id);
            }
        }
        let plain = ids.iter().map(|&id| self.with_rule(world, id, parts.clone())).collect::<Result<Vec<_>>>()?;
        if plain.is_empty() {
            // `Debug` for text would add Unicode tables to the WebAssembly modules.
            let name = format_args!("\"{name}\"");
            return Err(Error::invalid("a rule's name", "one that set_name or the level gave to a tile", name));
        }
        self.redefine(world, plain)
    }

    /// A tile's rule.
    pub fn rule(self, world: &World2, id: u32) -> Result<&[Part<Dim2>]> {
        Ok(self.plain(world, id)?.map_or(&[], |kind| &kind.parts))
    }

    /// Names a tile. Tiles may share a name, and each keeps its rule.
    pub fn set_name(self, world: &mut World2, id: u32, name: &str) -> Result<()> {
        let plain = self.plain_or_new(world, id)?.named(name);
        self.redefine(world, [(id, plain)].into())
    }

    /// Makes a tile a conveyor, whatever its rule. Where the tile is flipped, so is the velocity.
    pub fn set_surface_velocity(self, world: &mut World2, id: u32, velocity: impl Into<Vec2>) -> Result<()> {
        let plain = self.plain_or_new(world, id)?.surface_velocity(velocity.into());
        self.redefine(world, [(id, plain)].into())
    }

    /// A tile's name, which is its id in decimal until it is given another. `None` if the tilemap has never seen it.
    pub fn name(self, world: &World2, id: u32) -> Result<Option<&str>> {
        Ok(self.plain(world, id)?.map(|kind| kind.name.as_str()))
    }

    /// The tile in a cell.
    pub fn get(self, world: &World2, cell: impl Into<IVec2>) -> Result<Option<Tile>> {
        Ok(kinds::at(self.read(world)?, cell.into()).and_then(|(_, kind)| Tile::from_user_data(kind.user_data)))
    }

    /// Puts a tile in a cell. Like every change of tile, it leaves the cell's override.
    pub fn set(self, world: &mut World2, cell: impl Into<IVec2>, tile: impl Into<Tile>) -> Result<()> {
        let cell = cell.into();
        self.fill(world, cell, cell, tile)
    }

    /// Puts a tile in every cell of a box. Corners are inclusive, in either order.
    pub fn fill(
        self,
        world: &mut World2,
        from: impl Into<IVec2>,
        to: impl Into<IVec2>,
        tile: impl Into<Tile>,
    ) -> Result<()> {
        self.paint(world, from.into(), to.into(), Some(tile.into()))
    }

    /// Takes the tile out of every cell of a box.
    pub fn clear(self, world: &mut World2, from: impl Into<IVec2>, to: impl Into<IVec2>) -> Result<()> {
        self.paint(world, from.into(), to.into(), None)
    }

    /// Copies in a box of tiles, asking once for each cell, x fastest.
    pub fn load(
        self,
        world: &mut World2,
        from: impl Into<IVec2>,
        to: impl Into<IVec2>,
        mut tile_at: impl FnMut(IVec2) -> Option<Tile>,
    ) -> Result<()> {
        let (from, to) = (from.into(), to.into());
        let mut draft = Draft::new(self.read(world)?);
        let cells = kinds::region(from, to)?.map(|cell| draft.retiled(cell, tile_at(cell)));
        let mut cells = cells.collect::<Result<Vec<_>>>()?.into_iter();
        let changes = draft.finish();
        let mut terrain = self.write(world)?;
        changes.apply(&mut terrain)?;
        terrain.load(from, to, |_| cells.next().flatten())
    }

    /// Gives one cell, empty or not, its own parts in place of its tile's rule. No parts is an explicit "none".
    /// They are taken as they are: the tile's flips do not turn them.
    pub fn set_override(
        self,
        world: &mut World2,
        cell: impl Into<IVec2>,
        parts: impl IntoIterator<Item = Part<Dim2>>,
    ) -> Result<()> {
        let cell = cell.into();
        let _ = kinds::region(cell, cell)?;
        let mut draft = Draft::new(self.read(world)?);
        let kind = draft.overridden(self.get(world, cell)?, &parts.into_iter().collect::<Vec<_>>())?;
        let changes = draft.finish();
        let mut terrain = self.write(world)?;
        changes.apply(&mut terrain)?;
        terrain.set(cell, kind)?;
        kinds::sweep(&mut terrain)
    }

    /// Makes a cell follow its tile's rule again.
    pub fn reset_override(self, world: &mut World2, cell: impl Into<IVec2>) -> Result<()> {
        let cell = cell.into();
        if self.override_at(world, cell)?.is_none() {
            return Ok(());
        }
        let mut draft = Draft::new(self.read(world)?);
        let kind = self.get(world, cell)?.map(|tile| draft.ruled(tile)).transpose()?;
        let changes = draft.finish();
        let mut terrain = self.write(world)?;
        changes.apply(&mut terrain)?;
        terrain.set(cell, kind)
    }

    /// A cell's override.
    pub fn override_at(self, world: &World2, cell: impl Into<IVec2>) -> Result<Option<&[Part<Dim2>]>> {
        let kind = kinds::at(self.read(world)?, cell.into()).map(|(_, kind)| kind);
        Ok(kind.filter(|kind| kinds::is_override(kind)).map(|kind| kind.parts.as_slice()))
    }

    /// Switches the whole map's collision on or off. It can be edited either way.
    pub fn set_enabled(self, world: &mut World2, enabled: bool) -> Result<()> {
        self.write(world)?.set_enabled(enabled);
        Ok(())
    }

    /// Moves the whole map, so that the low corner of cell zero is at `origin`.
    pub fn set_origin(self, world: &mut World2, origin: impl Into<Vec2>) -> Result<()> {
        self.write(world)?.set_origin(origin)
    }

    /// The tile of a contact with this map, as it was at the time.
    pub fn tile_touched(self, contact: &CellContact<Dim2>) -> Option<Tile> {
        Tile::from_user_data(contact.user_data).filter(|_| contact.terrain == self.0)
    }

    /// The tile that a query found, if it is one of this map's.
    pub fn tile_hit(self, target: &Target<Dim2>) -> Option<Tile> {
        match *target {
            Target::Cell { terrain, user_data, .. } if terrain == self.0 => Tile::from_user_data(user_data),
            _ => None,
        }
    }

    pub(crate) fn read(self, world: &World2) -> Result<&Terrain<Dim2>> {
        let terrain = world.terrain(self.0)?;
        kinds::check_header(terrain).map(|()| terrain)
    }

    fn write(self, world: &mut World2) -> Result<TerrainMut<'_, Dim2>> {
        self.read(world)?;
        world.terrain_mut(self.0)
    }

    fn plain(self, world: &World2, id: u32) -> Result<Option<&Kind<Dim2>>> {
        Ok(kinds::find(self.read(world)?, Key::ruled(id)).map(|(_, kind)| kind))
    }

    fn plain_or_new(self, world: &World2, id: u32) -> Result<Kind<Dim2>> {
        Ok(self.plain(world, id)?.cloned().unwrap_or_else(|| kinds::plain(id, None, Vec::new(), Frame::Cell)))
    }

    fn with_rule(self, world: &World2, id: u32, parts: Vec<Part<Dim2>>) -> Result<(u32, Kind<Dim2>)> {
        let old = self.plain(world, id)?;
        let plain = kinds::plain(id, old.map(|old| old.name.as_str()), parts, Frame::Cell);
        Ok((id, plain.surface_velocity(old.map_or(Vec2::ZERO, |old| old.surface_velocity))))
    }

    fn paint(self, world: &mut World2, from: IVec2, to: IVec2, tile: Option<Tile>) -> Result<()> {
        let terrain = self.read(world)?;
        let has_override = |cell| kinds::at(terrain, cell).is_some_and(|(_, kind)| kinds::is_override(kind));
        let mut cells = kinds::region(from, to)?;
        let may_have_overrides = from == to || terrain.kinds().any(|(_, kind)| kinds::is_override(kind));
        if may_have_overrides && cells.any(has_override) {
            return self.load(world, from, to, |_| tile);
        }
        let mut draft = Draft::new(terrain);
        let kind = tile.map(|tile| draft.ruled(tile)).transpose()?;
        let changes = draft.finish();
        let mut terrain = self.write(world)?;
        changes.apply(&mut terrain)?;
        terrain.fill(from, to, kind)
    }

    /// Replaces the unflipped kinds of some tiles, given in the order of their ids, and every kind that follows from them.
    fn redefine(self, world: &mut World2, plain: Vec<(u32, Kind<Dim2>)>) -> Result<()> {
        let terrain = self.read(world)?;
        let mut draft = Draft::new(terrain);
        let mut unseen = vec![true; plain.len()];
        // First, so that a bad part is reported as it was given and not as it is flipped.
        plain.iter().try_for_each(|(_, kind)| terrain.validate_kind(kind))?;
        for (id, old) in terrain.kinds() {
            let Some(Key { tile: Some(tile), overridden }) = kinds::key_of(old) else { continue };
            let Ok(place) = plain.binary_search_by_key(&tile.id, |&(id, _)| id) else { continue };
            let plain = &plain[place].1;
            let new = if overridden {
                old.clone().named(&plain.name)
            } else if tile.flip == Flip::NONE {
                unseen[place] = false;
                plain.clone()
            } else {
                kinds::flipped(plain, tile, terrain.cell_size(), kinds::y_axis(terrain))
            };
            if new != *old {
                draft.replace(id, new)?;
            }
        }
        for ((_, kind), _) in plain.into_iter().zip(unseen).filter(|&(_, unseen)| unseen) {
            draft.add(kind)?;
        }
        draft.finish().apply(&mut self.write(world)?)
    }
}
