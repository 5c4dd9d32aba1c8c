//! Builds a layer's [`Grid`] from its tiles' rules and its cells.

use std::collections::HashMap;

use jostle::glam::{DAffine2, DVec2, IVec2};
use jostle::{Dim2, Kind, KindId, Part, limits};

use super::budget::Cost;
use super::error::{ReadError, Result};
use super::session::{Figure, Session};
use crate::frame::{Axis, Frame};
use crate::geometry::corners;
#[cfg(feature = "ldtk")]
use crate::tile::Key;
use crate::{Grid, Layout, Tile, kinds};

/// Where the cells that hold a tile go.
#[derive(Clone)]
enum Slot {
    Grid(KindId),
    /// Its shapes reach too far for a terrain, so each cell becomes a body.
    Bodies(Box<Kind<Dim2>>),
}

#[derive(Default)]
pub(crate) struct GridBuilder {
    grid: Grid,
    slots: HashMap<Tile, Slot>,
    /// The kind of a cell in which the second kind lies on the first.
    #[cfg(feature = "ldtk")]
    stacked: HashMap<(KindId, KindId), KindId>,
    collides: bool,
}

impl GridBuilder {
    pub fn new(name: String, cell_size: DVec2, origin: DVec2, layout: Layout) -> Self {
        let grid = Grid { name, cell_size: cell_size.as_vec2(), origin: origin.as_vec2(), layout, ..Grid::default() };
        Self { grid, ..Self::default() }
    }

    pub fn is_defined(&self, id: u32) -> bool {
        self.slots.contains_key(&id.into())
    }

    pub fn has_parts(&self, id: u32) -> bool {
        self.slots.get(&id.into()).is_some_and(|slot| !self.kind(slot).parts.is_empty())
    }

    /// Gives a tile its rule, in cell units. An empty name stands for its number.
    pub fn define(
        &mut self,
        session: &mut Session,
        id: u32,
        name: &str,
        (parts, frame): (Vec<Part<Dim2>>, Frame),
    ) -> Result<()> {
        session.budget.spend(Cost::InheritedBytes, name.len() + size_of::<Kind<Dim2>>())?;
        self.add(id.into(), kinds::plain(id, Some(name).filter(|name| !name.is_empty()), parts, frame))
    }

    /// Puts a tile that has been defined at a column and row.
    pub fn put(&mut self, session: &mut Session, column_and_row: IVec2, tile: Tile) -> Result<()> {
        let cell = self.grid.layout.cell(column_and_row);
        if kinds::region(cell, cell).is_err() {
            let limit = limits::CELL_COORDINATE;
            return Err(ReadError::new(format!("a cell must be within {limit} of zero, got {cell}")));
        }
        match self.slot(session, tile)? {
            Slot::Grid(id) => {
                self.collides |= !self.grid.kinds[usize::from(id.0)].parts.is_empty();
                self.grid.cells.push((cell, id));
                Ok(())
            }
            Slot::Bodies(_) => self.put_body(session, cell.as_dvec2() * self.grid.cell_size.as_dvec2(), tile),
        }
    }

    /// Puts a tile over those that `stacks` has in its cell. If they differ, the cell overrides it with the parts of all.
    #[cfg(feature = "ldtk")]
    pub fn stack(
        &mut self,
        session: &mut Session,
        stacks: &mut HashMap<IVec2, usize>,
        cell: IVec2,
        tile: Tile,
    ) -> Result<()> {
        let place = self.grid.cells.len();
        self.put(session, cell, tile)?;
        let Some(&(_, top)) = self.grid.cells.get(place) else { return Ok(()) };
        let first = *stacks.entry(cell).or_insert(place);
        if first == place {
            return Ok(());
        }
        self.grid.cells.pop();
        let below = self.grid.cells[first].1;
        if !self.stacked.contains_key(&(below, top)) {
            let [under, over] = [below, top].map(|kind| &self.grid.kinds[usize::from(kind.0)]);
            session.budget.spend(Cost::Corners, (under.parts.len() + 1) * over.parts.len())?;
            let mut both = over.clone().user_data(Key { tile: Some(tile), overridden: true }.user_data());
            both.parts.extend(under.parts.iter().filter(|part| !over.parts.contains(part)).cloned());
            let kind = if both.parts.len() == over.parts.len() { top } else { self.add_kind(both)? };
            self.stacked.insert((below, top), kind);
        }
        self.grid.cells[first].1 = self.stacked[&(below, top)];
        Ok(())
    }

    /// Makes a body of a tile that has been defined, with the low corner of its cell so far from the origin.
    pub fn put_body(&mut self, session: &mut Session, corner: DVec2, tile: Tile) -> Result<()> {
        let slot = self.slot(session, tile)?;
        let kind = self.kind(&slot);
        let to_pixels = DAffine2::from_scale(self.grid.cell_size.as_dvec2());
        let mut colliders = Vec::new();
        for part in &kind.parts {
            let figure = Figure { shape: part.shape.clone(), map: DAffine2::from_translation(part.offset.as_dvec2()) };
            let made = session.colliders(&figure, to_pixels, vec![part.clone()], &format!("tile {}", tile.id))?;
            colliders.extend(made.into_iter().map(|collider| collider.user_data(kind.user_data)));
        }
        session.add_body(self.grid.origin.as_dvec2() + corner, colliders);
        Ok(())
    }

    /// Adds the grid to the level, unless no cell has a shape, and gives its index.
    pub fn finish(self, session: &mut Session) -> Option<usize> {
        self.collides.then(|| {
            session.collision.grids.push(self.grid);
            session.collision.grids.len() - 1
        })
    }

    fn kind<'a>(&'a self, slot: &'a Slot) -> &'a Kind<Dim2> {
        match slot {
            Slot::Grid(id) => &self.grid.kinds[usize::from(id.0)],
            Slot::Bodies(kind) => kind,
        }
    }

    fn slot(&mut self, session: &mut Session, tile: Tile) -> Result<Slot> {
        if let Some(slot) = self.slots.get(&tile) {
            return Ok(slot.clone());
        }
        let plain = self.kind(&self.slots[&tile.id.into()]);
        session.budget.spend(Cost::InheritedBytes, plain.name.len())?;
        plain.parts.iter().try_for_each(|part| session.budget.shape(&part.shape))?;
        let mut flipped = kinds::flipped(plain, tile, self.grid.cell_size, Axis::Down);
        // Rounding can flatten a sliver that only just passed unflipped.
        flipped.parts.retain(|part| part.shape.validate().is_ok());
        self.add(tile, flipped)?;
        Ok(self.slots[&tile].clone())
    }

    fn add(&mut self, tile: Tile, kind: Kind<Dim2>) -> Result<()> {
        let reach = f64::from(limits::CELL_OVERHANG);
        let fits = |part: &Part<Dim2>| {
            corners(&part.shape)
                .iter()
                .all(|corner| (corner + part.offset.as_dvec2() - 0.5).abs().max_element() < reach)
        };
        let slot =
            if kind.parts.iter().all(fits) { Slot::Grid(self.add_kind(kind)?) } else { Slot::Bodies(kind.into()) };
        self.slots.insert(tile, slot);
        Ok(())
    }

    fn add_kind(&mut self, kind: Kind<Dim2>) -> Result<KindId> {
        let limit = limits::KINDS;
        if self.grid.kinds.len() == limit {
            return Err(ReadError::new(format!(
                "a layer must have at most {limit} distinct tiles and flips, got more"
            )));
        }
        self.grid.kinds.push(kind);
        Ok(KindId(self.grid.kinds.len() as u16 - 1))
    }
}
