//! What the blocks round a walker do to it.

use jostle::glam::Vec3;
use jostle::{Dim3, Filter, Surface, Target, World3};

use crate::Result;
use crate::grid::stored::{Table, Traits};

fn traits_of(world: &World3, target: &Target<Dim3>) -> Option<Traits> {
    let Target::Cell { terrain, kind, .. } = *target else { return None };
    Traits::of(Table::of(world.terrain(terrain).ok()?)?.terrain.kind(kind).ok()?)
}

/// The friction of the block underfoot; 1 in the air and on anything else.
pub(super) fn friction(world: &World3, ground: Option<Surface<Dim3>>) -> f32 {
    ground.and_then(|ground| traits_of(world, &ground.target)).map_or(1.0, |traits| traits.friction)
}

pub(super) fn is_in_fluid(world: &World3, point: Vec3) -> Result<bool> {
    // The cell is looked at first because most walkers are dry, and that spares them the query.
    let mut tables = world.terrains().filter_map(|terrain| Table::of(world.terrain(terrain).ok()?));
    if !tables.any(|table| table.at(table.terrain.cell_at(point)).is_some_and(|content| content.traits.is_fluid)) {
        return Ok(false);
    }
    let is_fluid = |target: &Target<Dim3>| traits_of(world, target).is_some_and(|traits| traits.is_fluid);
    Ok(!world.point(point, Filter::default().triggers().predicate(&is_fluid))?.is_empty())
}
