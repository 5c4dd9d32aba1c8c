//! The client's side of a predicted edit.

use std::collections::VecDeque;

use jostle::World3;
use jostle::glam::{IVec3, Vec3};

use crate::error::require;
use crate::grid::require_in_range;
use crate::grid::stored::Table;
use crate::{Change, Edit, Reply, Request, Result, Voxel, Voxels};

#[derive(Clone, Debug, PartialEq)]
struct Pending {
    id: u32,
    /// In the oldest edit that touches a cell, `before` is what the host has there.
    changes: Vec<Change>,
    /// A reply that overtook an earlier one waits here, so that the host's changes land in the host's order.
    reply: Option<Reply>,
}

/// Applies a client's edits at once, and takes back those that the host refuses.
///
/// A cell shows the newest edit that still awaits a reply, or else what the host has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Predictor {
    last_id: u32,
    /// Oldest first.
    pending: VecDeque<Pending>,
}

impl Predictor {
    /// [Applies](Voxels::apply) an edit to the client's world, and returns the request to send. `position` is where
    /// the player's eyes are at the input's `tick`.
    pub fn predict(
        &mut self,
        world: &mut World3,
        voxels: Voxels,
        edit: Edit,
        tick: u32,
        position: impl Into<Vec3>,
    ) -> Result<Request> {
        let position = position.into();
        require(position.is_finite(), "position", "finite", &position.to_array())?;
        let changes = voxels.apply(world, edit)?;
        self.last_id = self.last_id.wrapping_add(1);
        self.pending.push_back(Pending { id: self.last_id, changes, reply: None });
        Ok(Request { id: self.last_id, tick, position, edit })
    }

    /// Takes the host's reply, and returns the cells that it changed on this client: none, if the prediction was
    /// right. Replies may come in any order, and a repeat does nothing.
    pub fn settle(&mut self, world: &mut World3, voxels: Voxels, reply: Reply) -> Result<Vec<Change>> {
        let table = voxels.table(world)?;
        reply.outcome.iter().flatten().try_for_each(|change| require_settable(table, change.cell, change.after))?;
        if let Some(pending) = self.pending.iter_mut().find(|pending| pending.id == reply.id) {
            pending.reply.get_or_insert(reply);
        }
        let mut corrections = Vec::new();
        while let Some(reply) = self.pending.front_mut().and_then(|oldest| oldest.reply.take()) {
            let made = reply.outcome.unwrap_or_default();
            let predicted = self.pending.pop_front().map(|oldest| oldest.changes).unwrap_or_default();
            let unmade = predicted.iter().filter(|change| made.iter().all(|other| other.cell != change.cell));
            let on_host = unmade.map(|change| (change.cell, change.before));
            for (cell, voxel) in on_host.chain(made.iter().map(|change| (change.cell, change.after))) {
                corrections.extend(self.receive(world, voxels, cell, voxel)?);
            }
        }
        Ok(corrections)
    }

    /// Takes word of what the host has in a cell, say after another player's edit. Under an edit that awaits its
    /// reply, it becomes what a refusal goes back to; otherwise the cell is set, and the change returned.
    pub fn receive(
        &mut self,
        world: &mut World3,
        voxels: Voxels,
        cell: impl Into<IVec3>,
        voxel: Voxel,
    ) -> Result<Option<Change>> {
        let cell = cell.into();
        require_settable(voxels.table(world)?, cell, voxel)?;
        let mut predicted = self.pending.iter_mut().flat_map(|pending| &mut pending.changes);
        if let Some(oldest) = predicted.find(|change| change.cell == cell) {
            oldest.before = voxel;
            return Ok(None);
        }
        let before = voxels.get(world, cell)?;
        voxels.set(world, cell, voxel)?;
        let after = voxels.get(world, cell)?;
        Ok((after != before).then_some(Change { cell, before, after }))
    }

    /// Takes back every edit that awaits a reply, say when the connection is lost.
    pub fn roll_back(&mut self, world: &mut World3, voxels: Voxels) -> Result<()> {
        for change in self.pending.iter().rev().flat_map(|pending| &pending.changes) {
            voxels.set(world, change.cell, change.before)?;
        }
        self.pending.clear();
        Ok(())
    }

    /// The changes that await a reply, oldest first, each with its request's id.
    pub fn pending(&self) -> impl Iterator<Item = (u32, Change)> {
        self.pending.iter().flat_map(|pending| pending.changes.iter().map(|change| (pending.id, *change)))
    }
}

fn require_settable(table: Table<'_>, cell: IVec3, voxel: Voxel) -> Result<()> {
    require_in_range(cell)?;
    table.kind_id(voxel).map(drop)
}
