//! Builds a layer's [`Grid`] from its tiles' rules and its cells.

use std::collections::HashMap;

use jostle::glam::{DAffine2, DVec2, IVec2};
use jostle::{Dim2, Kind, KindId, Part, limits};

use super::budget::Cost;
use super::{Figure, ReadError, Result, Session};
use crate::frame::Frame;
use crate::geometry::corners;
use crate::{Grid, Layout, Tile, kinds};

/// Where the cells that hold a tile go.
#[derive(Clone)]
enum Slot {
    Grid(KindId),
    /// Its shapes reach too far for a terrain, so each cell becomes a body.
    Bodies(Box<Kind<Dim2>>),
}

pub(crate) struct GridBuilder {
    grid: Grid,
    slots: HashMap<Tile, Slot>,
    collides: bool,
}

impl GridBuilder {
    pub fn new(name: String, cell_size: DVec2, origin: DVec2, layout: Layout) -> Self {
        let grid = Grid { name, cell_size: cell_size.as_vec2(), origin: origin.as_vec2(), layout, ..Grid::default() };
        Self { grid, slots: HashMap::new(), collides: false }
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
        let mut flipped = kinds::flipped(plain, tile, self.grid.cell_size);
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
        let slot = if !kind.parts.iter().all(fits) {
            Slot::Bodies(kind.into())
        } else if self.grid.kinds.len() < limits::KINDS {
            self.grid.kinds.push(kind);
            Slot::Grid(KindId(self.grid.kinds.len() as u16 - 1))
        } else {
            let limit = limits::KINDS;
            return Err(ReadError::new(format!(
                "a layer must have at most {limit} distinct tiles and flips, got more"
            )));
        };
        self.slots.insert(tile, slot);
        Ok(())
    }
}
