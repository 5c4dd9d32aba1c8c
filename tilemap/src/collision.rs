//! A level's collision as plain data, and putting it in a world.

use jostle::glam::{IVec2, Vec2};
use jostle::{Body, BodyId, Dim, Dim2, Kind, KindId, Result, World, World2};

use crate::kinds::Y_UP_HEADER;
use crate::{Layout, Tilemap};

/// All of a level that collides. It needs neither a reader nor a world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// One for each layer in which some cell has a shape. LDtk levels whose cells line up share one, with no seam.
    pub grids: Vec<Grid>,
    /// Fixed bodies: those of objects, and those of tiles that no grid can hold.
    pub bodies: Vec<Body<Dim2>>,
}

/// A tilemap before it is put in a world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The layer's name.
    pub name: String,
    /// In world units.
    pub cell_size: Vec2,
    /// The low corner of cell zero.
    pub origin: Vec2,
    /// How the editor's columns and rows lie on the cells.
    pub layout: Layout,
    /// Whether the level was turned so that y is up. Then the cells that `layout` has at y are at -y - 1.
    pub y_up: bool,
    /// One for each tile, and one for each way in which it is flipped. A [`KindId`] is an index here.
    pub kinds: Vec<Kind<Dim2>>,
    /// The cells that hold a tile. A later entry replaces an earlier one.
    pub cells: Vec<(IVec2, KindId)>,
}

/// What [`Collision::insert`] put in a world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// One for each of [`Collision::grids`].
    pub tilemaps: Vec<Tilemap>,
    /// One for each of [`Collision::bodies`].
    pub bodies: Vec<BodyId>,
}

impl Collision {
    /// Adds all of it to a world, or else nothing.
    pub fn insert(&self, world: &mut World2) -> Result<Placed> {
        all_or_nothing(world, |world| {
            let tilemaps = self.grids.iter().map(|grid| grid.insert(world)).collect::<Result<_>>()?;
            let bodies = self.bodies.iter().map(|body| world.insert(body.clone())).collect::<Result<_>>()?;
            Ok(Placed { tilemaps, bodies })
        })
    }
}

impl Grid {
    fn insert(&self, world: &mut World2) -> Result<Tilemap> {
        let tilemap = Tilemap::new(world, self.cell_size)?;
        let mut terrain = world.terrain_mut(tilemap.terrain())?;
        terrain.set_origin(self.origin)?;
        if self.y_up {
            terrain.set_data(Y_UP_HEADER);
        }
        for kind in &self.kinds {
            terrain.add_kind(kind.clone())?;
        }
        for run in self.cells.chunk_by(|a, b| a.1 == b.1 && a.0.wrapping_add(IVec2::X) == b.0) {
            terrain.fill(run[0].0, run[run.len() - 1].0, run[0].1)?;
        }
        Ok(tilemap)
    }
}

impl Placed {
    /// Takes it out of the world again, skipping whatever the game has already removed.
    pub fn remove(self, world: &mut World2) {
        for body in self.bodies {
            world.remove(body).ok();
        }
        for tilemap in self.tilemaps {
            world.remove_terrain(tilemap.terrain()).ok();
        }
    }
}

/// Undoing the calls one by one would not do: it would change the ids that the world gives out next.
pub(crate) fn all_or_nothing<D: Dim, T>(
    world: &mut World<D>,
    edit: impl FnOnce(&mut World<D>) -> Result<T>,
) -> Result<T> {
    let before = world.clone();
    edit(world).inspect_err(|_| *world = before)
}
