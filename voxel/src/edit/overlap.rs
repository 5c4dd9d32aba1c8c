//! Whether an edit would put a block inside a body.

use jostle::glam::{IVec3, Vec3};
use jostle::{Dim3, Filter, Part, Pose, Response, Shape, ShapeView, Target, World3};

use crate::grid::join::joined;
use crate::grid::stored::Table;
use crate::{Change, Facing, Result};

/// How deep a body may be in a new block, in blocks. A body that stands flush against it is not in the way.
const ALLOWED_DEPTH: f32 = 0.005;

/// Tests the changed cells and the arms that their neighbours would grow.
pub(super) fn meets_a_body(world: &World3, table: Table<'_>, changes: &[Change]) -> Result<bool> {
    let after = |cell: IVec3| match changes.iter().find(|change| change.cell == cell) {
        Some(change) => table.content(change.after).ok().flatten(),
        None => table.at(cell),
    };
    for change in changes.iter().filter(|change| !change.after.is_air()) {
        for cell in Facing::ALL.map(|side| change.cell + side.step()).into_iter().chain([change.cell]) {
            let Some(voxel) = after(cell).map(|content| joined(content, cell, &after)) else { continue };
            if table.at(cell).is_some_and(|before| before.voxel == voxel) {
                continue;
            }
            for part in table.kind(voxel)?.into_iter().flat_map(|kind| &kind.parts) {
                if part_meets_a_body(world, table, cell, part)? {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

fn part_meets_a_body(world: &World3, table: Table<'_>, cell: IVec3, part: &Part<Dim3>) -> Result<bool> {
    let ShapeView::Cuboid { size } = part.shape.view() else { return Ok(false) };
    if part.query_only || part.response != Response::Solid {
        return Ok(false);
    }
    let block = table.terrain.cell_size();
    let (centre, size) = (table.terrain.corner(cell) + part.offset * block, size * block);
    // Touching counts as overlap, and what counts as touching widens with the distance from the origin.
    let touching = world.settings().tolerance + centre.abs().max_element() * 16.0 * f32::EPSILON;
    let inset = block * ALLOWED_DEPTH + Vec3::splat(touching);
    let core = Shape::cuboid((size - 2.0 * inset).max(size * 0.1));
    let is_body = |target: &Target<Dim3>| target.body().is_some();
    Ok(!world.overlap(&core, Pose::at(centre), Filter::default().mask(part.mask).predicate(&is_body))?.is_empty())
}
