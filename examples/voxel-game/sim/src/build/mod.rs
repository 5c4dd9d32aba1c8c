//! Digging, placing, and working doors.

mod aim;
mod free;
mod judge;
mod link;

use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Edit, RenderType, Voxel};

pub(crate) use judge::Judge;

use crate::error::require;
use crate::state::{Aimed, FreeEdit, Happening, Item, ME, Picked, What};
use crate::{Game, Result};

/// The steps between digs while the button is held: 100 ms.
const DIG_STEPS: u32 = 6;
/// The steps before the first repeat, which outlast a slow click: 300 ms.
const FIRST_DIG_STEPS: u32 = 18;

impl Game {
    /// Sets a loaded cell with no checks and no host: for staging a scene.
    pub fn set_block(&mut self, cell: impl Into<IVec3>, voxel: Voxel) -> Result<()> {
        let cell = cell.into();
        require(self.land.is_loaded(cell), "a cell", "in a loaded chunk", cell)?;
        self.land.set(&mut self.world, cell, voxel)
    }

    /// Whether the player dug, placed or worked a block in the last step.
    pub fn has_edited(&self) -> bool {
        self.building.has_edited
    }

    pub(crate) fn build(&mut self) -> Result<()> {
        let (primary, secondary) = (self.player().primary, self.player().secondary);
        self.building.has_edited = false;
        if primary.pressed {
            self.building.next_dig = self.steps + FIRST_DIG_STEPS;
        }
        self.take_aim()?;
        if let Some(aimed) = self.building.aimed {
            let digs = primary.pressed || primary.held && self.steps >= self.building.next_dig;
            // The aim that the host checks is the one from before the edit.
            let aim = self.player().aim;
            if digs && matches!(self.held(), Item::Block(_)) {
                self.building.next_dig = self.building.next_dig.max(self.steps + DIG_STEPS);
                self.dig(aimed)?;
                self.take_aim()?;
            } else if secondary.pressed {
                self.use_on(aimed)?;
                self.take_aim()?;
            }
            self.players[ME].aim = aim;
        }
        self.hear_from_host()
    }

    fn dig(&mut self, aimed: Aimed) -> Result<()> {
        match aimed.picked {
            Picked::Free(index) => self.request_free(FreeEdit::Dig(self.free_blocks()[index].id)),
            Picked::Cell(_) if aimed.voxel == self.land.palette.bedrock => {
                self.refuse(aimed.point, "Bedrock is too hard to dig");
                Ok(())
            }
            Picked::Cell(cell) => self.request(Edit::Dig(cell)),
        }
    }

    fn use_on(&mut self, aimed: Aimed) -> Result<()> {
        if !self.aims_at_door() {
            return match self.building.ghost {
                Some(ghost) if self.places_off_grid(ghost.voxel) => self.place_free(ghost),
                Some(ghost) => self.request(ghost.edit()),
                None => Ok(()),
            };
        }
        // A click that works a door does not also start a slam.
        self.players[ME].secondary.pressed = false;
        match (aimed.picked, aimed.voxel.is_open()) {
            (Picked::Cell(cell), true) => self.request(Edit::Close(cell)),
            (Picked::Cell(cell), false) => self.request(Edit::Open(cell)),
            (Picked::Free(index), true) => self.request_free(FreeEdit::Close(self.free_blocks()[index].id)),
            (Picked::Free(index), false) => self.request_free(FreeEdit::Open(self.free_blocks()[index].id)),
        }
    }

    /// Whether the right button would work a door or a gate. A sneaking player builds on it instead.
    fn aims_at_door(&self) -> bool {
        self.building.aimed.is_some_and(|aimed| self.opens(aimed.voxel)) && !self.player().state.sneaking
    }

    fn opens(&self, voxel: Voxel) -> bool {
        matches!(self.land.block(voxel).render_type, RenderType::Door | RenderType::Gate)
    }

    fn is_tall(&self, voxel: Voxel) -> bool {
        self.land.block(voxel).render_type == RenderType::Door
    }

    fn refuse(&mut self, position: Vec3, reason: impl ToString) {
        let mut message = reason.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.players[ME].tally.edits_refused += 1;
        self.tell(ME, message);
        self.happenings.push(Happening { position, what: What::Refused });
    }
}

fn middle(cell: IVec3) -> Vec3 {
    cell.as_vec3() + 0.5
}
