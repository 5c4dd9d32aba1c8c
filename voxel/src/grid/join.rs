//! Fences and panes grow arms toward their neighbours.

use jostle::World3;
use jostle::glam::IVec3;

use super::chunk::cells;
use super::stored::Content;
use crate::{Facing, RenderType, Result, Voxel, Voxels};

pub(crate) fn is_joiner(content: Content) -> bool {
    content.is(RenderType::Fence) || content.is(RenderType::Pane)
}

fn reaches(joiner: Content, side: Facing, neighbour: Content) -> bool {
    let is_wall = neighbour.is(RenderType::Normal) && !neighbour.traits.is_leaves && !neighbour.traits.is_fluid;
    let is_gate_in_line = neighbour.is(RenderType::Gate) && neighbour.voxel.facing().step().dot(side.step()) == 0;
    is_wall
        || neighbour.traits.render_type == joiner.traits.render_type
        || joiner.is(RenderType::Fence) && is_gate_in_line
}

/// The voxel with the arms that its neighbours call for.
pub(crate) fn joined(content: Content, cell: IVec3, at: &dyn Fn(IVec3) -> Option<Content>) -> Voxel {
    if !is_joiner(content) {
        return content.voxel;
    }
    let has_arm = |side: Facing| at(cell + side.step()).is_some_and(|neighbour| reaches(content, side, neighbour));
    content.voxel.with_state(Facing::ALL.iter().map(|&side| u16::from(has_arm(side)) << side as u16).sum())
}

impl Voxels {
    pub(super) fn join_cell(self, world: &mut World3, cell: IVec3) -> Result<()> {
        let table = self.table(world)?;
        let Some(content) = table.at(cell) else { return Ok(()) };
        let voxel = joined(content, cell, &|cell| table.at(cell));
        if voxel != content.voxel {
            let kind = table.kind_id(voxel)?;
            world.terrain_mut(self.terrain)?.set(cell, kind)?;
        }
        Ok(())
    }

    pub(super) fn join_inside(self, world: &mut World3, from: IVec3, to: IVec3) -> Result<()> {
        cells(from.min(to), from.max(to)).try_for_each(|cell| self.join_cell(world, cell))
    }

    /// Joins the four walls of cells that stand round a box.
    pub(super) fn join_around(self, world: &mut World3, from: IVec3, to: IVec3) -> Result<()> {
        if !self.table(world)?.has_joiners {
            return Ok(());
        }
        let (min, max) = (from.min(to), from.max(to));
        for x in [min.x - 1, max.x + 1] {
            self.join_inside(world, min.with_x(x), max.with_x(x))?;
        }
        for z in [min.z - 1, max.z + 1] {
            self.join_inside(world, min.with_z(z), max.with_z(z))?;
        }
        Ok(())
    }
}
