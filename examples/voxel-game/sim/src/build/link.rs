//! The player's edits are predicted at once, and checked by a host at the far end of a slow line.

use jostle::glam::IVec3;
use jostle_voxel::{Edit, Refusal, Reply, Voxel};

use super::middle;
use crate::player::require_in_world;
use crate::state::{FreeEdit, Link, ME, What};
use crate::{Game, Result};

impl Game {
    /// Makes an edit at once, and sends it to the host.
    pub(super) fn request(&mut self, edit: Edit) -> Result<()> {
        let (is_within_land, what, eyes) = (self.is_within_land(edit), self.outcome_of(edit), self.player().eyes());
        let link = &mut self.building.link;
        let predicted = if is_within_land {
            link.predictor.predict(&mut self.world, self.land.voxels, edit, self.steps, eyes)
        } else {
            Err(Refusal::Outside.into())
        };
        match predicted {
            Ok(request) => {
                link.unanswered.push_back(request);
                link.unsent.0 = Some(request);
                for (_, change) in link.predictor.pending().filter(|(id, _)| *id == request.id) {
                    self.land.follow_engine(&self.world, change.cell)?;
                }
                self.building.has_edited = true;
                self.announce_deed(ME, middle(edit.cell()), what);
            }
            Err(jostle_voxel::Error::Refused(refusal)) => self.refuse(middle(edit.cell()), refusal),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    pub(super) fn request_free(&mut self, edit: FreeEdit) -> Result<()> {
        (self.building.link.unsent.1, self.building.has_edited) = (Some(edit), true);
        self.edit_free(ME, edit)
    }

    /// What is seen and heard of an edit that is about to be made.
    pub(super) fn outcome_of(&self, edit: Edit) -> What {
        match edit {
            Edit::Dig(cell) => What::Dug(self.land.voxel(cell)),
            Edit::Place(_, voxel) => What::Placed(voxel),
            Edit::Open(_) => What::Opened,
            _ => What::Closed,
        }
    }

    pub(super) fn is_within_land(&self, edit: Edit) -> bool {
        let is_tall = matches!(edit, Edit::Place(_, voxel) if self.is_tall(voxel));
        let is_loaded = self.land.is_loaded(edit.cell()) && (!is_tall || self.land.is_loaded(edit.cell() + IVec3::Y));
        // Its neighbours may change too, and a save must be able to hold them.
        is_loaded && require_in_world(edit.cell().as_vec3().abs() + 1.0).is_ok()
    }

    pub(super) fn hear_from_host(&mut self) -> Result<()> {
        let eyes = self.player().eyes();
        if let Some((host, _)) = &mut self.building.link.host {
            host.observe(self.steps, eyes);
        }
        self.answer_requests(self.steps)
    }

    /// Has a host in this process answer everything now, before the chunks that it is about are replaced.
    pub(crate) fn settle_edits(&mut self) -> Result<()> {
        self.answer_requests(u32::MAX)
    }

    fn answer_requests(&mut self, now: u32) -> Result<()> {
        while let Link { predictor, unanswered, host: Some((host, delay)), .. } = &mut self.building.link
            && let Some(request) = unanswered.front().filter(|sent| sent.tick + *delay <= now)
        {
            // The host shares this process, so its world is this one less the predictions. A clone shares the chunks.
            let mut on_host = self.world.clone();
            predictor.clone().roll_back(&mut on_host, self.land.voxels)?;
            let reply = host.judge(&mut on_host, self.land.voxels, request)?;
            self.take_reply(reply)?;
        }
        Ok(())
    }

    /// Takes the host's answer to the oldest request.
    pub(crate) fn take_reply(&mut self, reply: Reply) -> Result<()> {
        let link = &mut self.building.link;
        let Some(request) = link.unanswered.pop_front() else { return Ok(()) };
        let refusal = reply.outcome.as_ref().err().copied();
        for change in link.predictor.settle(&mut self.world, self.land.voxels, reply)? {
            if self.land.is_loaded(change.cell) {
                self.land.follow_engine(&self.world, change.cell)?;
            } else if link.host.is_some() {
                self.land.remember(change.cell, change.after);
            }
        }
        match refusal {
            Some(refusal) => self.refuse(middle(request.edit.cell()), format!("the host refused: {refusal}")),
            None => self.count_edit(ME, request.edit),
        }
        Ok(())
    }

    pub(super) fn count_edit(&mut self, who: usize, edit: Edit) {
        let tally = &mut self.players[who].tally;
        tally.blocks_dug += u32::from(matches!(edit, Edit::Dig(_)));
        tally.blocks_placed += u32::from(matches!(edit, Edit::Place(..)));
    }

    /// Takes a host's word of what is in a cell.
    pub(crate) fn take_cell(&mut self, cell: IVec3, voxel: Voxel) -> Result<()> {
        require_in_world(cell.as_vec3())?;
        self.registry().block(voxel)?;
        self.land.remember(cell, voxel);
        let link = &mut self.building.link;
        if self.land.is_loaded(cell) || link.is_predicting(cell) {
            link.predictor.receive(&mut self.world, self.land.voxels, cell, voxel)?;
            self.land.follow_engine(&self.world, cell)?;
        }
        Ok(())
    }

    /// Water waits at a predicted cell, where a refusal would wipe it out.
    pub(crate) fn flow_water(&mut self) -> Result<()> {
        self.land.flow(&mut self.world, |cell| self.building.link.is_predicting(cell))
    }
}
