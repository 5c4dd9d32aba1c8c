//! Digging, placing, and working doors.

mod aim;
mod free;
mod link;

use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Edit, RenderType, Voxel};

pub use aim::{Aimed, Ghost, Picked};
pub use free::FreeBlock;
use link::Link;

use crate::error::require;
use crate::{Game, Item, Result, What};

/// The steps between digs while the button is held: 100 ms.
const DIG_STEPS: u32 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Building {
    aimed: Option<Aimed>,
    ghost: Option<Ghost>,
    next_dig: u32,
    free_placing: bool,
    free_blocks: Vec<FreeBlock>,
    link: Link,
}

impl Building {
    pub fn new(latency_ms: u32) -> Result<Self> {
        let link = Link::new(latency_ms)?;
        Ok(Self { aimed: None, ghost: None, next_dig: 0, free_placing: false, free_blocks: Vec::new(), link })
    }
}

impl Game {
    /// Sets a loaded cell with no checks and no host: for staging a scene.
    pub fn set_block(&mut self, cell: impl Into<IVec3>, voxel: Voxel) -> Result<()> {
        let cell = cell.into();
        require(self.land.is_loaded(cell), "a cell", "in a loaded chunk", cell)?;
        self.land.set(&mut self.world, cell, voxel)
    }

    pub(crate) fn build(&mut self) -> Result<()> {
        self.take_aim()?;
        if let Some(aimed) = self.building.aimed {
            let digs = self.primary.pressed || self.primary.held && self.tally.steps >= self.building.next_dig;
            if digs && matches!(self.held(), Item::Block(_)) {
                self.building.next_dig = self.tally.steps + DIG_STEPS;
                self.dig(aimed)?;
                self.take_aim()?;
            } else if self.secondary.pressed {
                self.use_on(aimed)?;
                self.take_aim()?;
            }
        }
        self.hear_from_host()
    }

    fn dig(&mut self, aimed: Aimed) -> Result<()> {
        match aimed.picked {
            Picked::Free(index) => self.dig_free(index),
            Picked::Cell(_) if aimed.voxel == self.land.palette.bedrock => {
                self.refuse(aimed.point, "Bedrock is too hard to dig");
                Ok(())
            }
            Picked::Cell(cell) => self.request(Edit::Dig(cell), What::Dug(aimed.voxel)),
        }
    }

    fn use_on(&mut self, aimed: Aimed) -> Result<()> {
        let door = self.door_in_reach();
        // A click that works a door does not also start a slam.
        self.secondary.pressed = door.is_none();
        match (door, self.building.ghost) {
            (Some(cell), _) if aimed.voxel.is_open() => self.request(Edit::Close(cell), What::Closed),
            (Some(cell), _) => self.request(Edit::Open(cell), What::Opened),
            (None, Some(ghost)) if self.building.free_placing => self.place_free(ghost),
            (None, Some(ghost)) => self.request(ghost.edit(), What::Placed(ghost.voxel)),
            (None, None) => Ok(()),
        }
    }

    /// The door or gate that the right button would work. A sneaking player builds on it instead.
    fn door_in_reach(&self) -> Option<IVec3> {
        let Aimed { picked: Picked::Cell(cell), voxel, .. } = self.building.aimed? else { return None };
        let opens = matches!(self.land.block(voxel).render_type, RenderType::Door | RenderType::Gate);
        (opens && !self.player.state.sneaking).then_some(cell)
    }

    fn refuse(&mut self, position: Vec3, reason: impl ToString) {
        let mut message = reason.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.tally.edits_refused += 1;
        self.say(message);
        self.announce(position, What::Refused);
    }
}

fn middle(cell: IVec3) -> Vec3 {
    cell.as_vec3() + 0.5
}
