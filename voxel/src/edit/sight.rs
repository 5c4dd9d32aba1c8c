//! Whether a player can see the cell that they edit.

use jostle::World3;
use jostle::glam::{IVec3, Vec3};

use crate::grid::chunk::cells;
use crate::{Edit, Result, Voxels};

/// From a cell's middle to the points of it that are looked at, in blocks: just inside its faces.
const SPREAD: f32 = 0.49;

impl Voxels {
    /// Whether the aim passes from one point to another, or ends at `target` on the way.
    pub(super) fn is_clear(self, world: &World3, from: Vec3, to: Vec3, target: IVec3) -> Result<bool> {
        let Some(direction) = (to - from).try_normalize() else { return Ok(true) };
        Ok(self.aim(world, from, direction, from.distance(to))?.is_none_or(|aim| aim.cell == target))
    }

    /// Whether a look picks the edit's cell or, for placing, the face in front of it.
    pub(super) fn is_aimed_at(self, world: &World3, eyes: Vec3, look: Vec3, edit: Edit, reach: f32) -> Result<bool> {
        let Some(look) = look.try_normalize() else { return Ok(false) };
        let aim = self.aim(world, eyes, look, reach)?;
        Ok(aim
            .is_some_and(|aim| aim.cell == edit.cell() || matches!(edit, Edit::Place(cell, _) if cell == aim.front())))
    }

    /// Whether the middle of a cell, or of one of its faces or edges, or a corner, can be seen.
    pub(super) fn is_in_sight(self, world: &World3, eyes: Vec3, cell: IVec3) -> Result<bool> {
        let terrain = self.table(world)?.terrain;
        for side in cells(IVec3::NEG_ONE, IVec3::ONE) {
            let point = terrain.corner(cell) + (side.as_vec3() * SPREAD + 0.5) * terrain.cell_size();
            if self.is_clear(world, eyes, point, cell)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
