//! Water falls, runs until its level is spent, and dries up when its source is gone.

use std::collections::VecDeque;

use jostle::World3;
use jostle::glam::IVec3;
use jostle_voxel::Voxel;
use rustc_hash::FxHashSet;

use super::{Land, SIDES};
use crate::Result;

/// The steps that water takes to run one cell.
const DELAY: u32 = 10;
/// The most cells looked at in a step, so that a flood slows down and the game does not.
const BUDGET: usize = 64;

/// Cells in the order in which they fall due, each at most once.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    now: u32,
    due: VecDeque<(u32, IVec3)>,
    queued: FxHashSet<IVec3>,
}

impl Queue {
    fn push(&mut self, cell: IVec3) {
        if self.queued.insert(cell) {
            self.due.push_back((self.now + DELAY, cell));
        }
    }

    fn pop(&mut self) -> Option<IVec3> {
        let &(_, cell) = self.due.front().filter(|(due, _)| *due <= self.now)?;
        self.due.pop_front();
        self.queued.remove(&cell);
        Some(cell)
    }
}

impl Land {
    /// Has the water look again at all that a changed cell bears on: itself, its neighbours, and the cells fed by
    /// water that lies on it.
    pub(super) fn stir(&mut self, cell: IVec3) {
        let above = cell + self.up(cell);
        for middle in [cell, above] {
            let near = SIDES.map(|side| middle + side);
            if self.is_water(middle) || near.iter().any(|&cell| self.is_water(cell)) {
                near.into_iter().for_each(|cell| self.unsettled.push(cell));
                self.unsettled.push(middle);
            }
        }
    }

    /// Lets one step pass. Water keeps out of a cell for as long as `is_held` says.
    pub(crate) fn flow(&mut self, world: &mut World3, is_held: impl Fn(IVec3) -> bool) -> Result<()> {
        self.unsettled.now += 1;
        for _ in 0..BUDGET {
            let Some(cell) = self.unsettled.pop() else { break };
            let there = self.voxel(cell);
            let can_change = self.is_loaded(cell) && (there.is_air() || self.is_water(cell) && there.spread() > 0);
            if is_held(cell) {
                self.unsettled.push(cell);
            } else if can_change && self.inflow(cell) != there {
                self.set(world, cell, self.inflow(cell))?;
            }
        }
        Ok(())
    }

    fn is_water(&self, cell: IVec3) -> bool {
        self.voxel(cell).same_block(self.palette.water)
    }

    /// What the neighbours put in a cell: running water, or air.
    fn inflow(&self, cell: IVec3) -> Voxel {
        let (water, up) = (self.palette.water, self.up(cell));
        if self.is_water(cell + up) {
            return water.with_spread(1);
        }
        // Running water goes sideways only where it cannot go down.
        let rests = |from: IVec3| !self.voxel(from - up).is_air() && !self.is_water(from - up);
        let beside = SIDES.into_iter().filter(|side| side.dot(up) == 0).map(|side| cell + side);
        let feeding = beside.filter(|&from| self.is_water(from) && (self.voxel(from).spread() == 0 || rests(from)));
        let spread = feeding.map(|from| self.voxel(from).spread() + 1).min();
        spread.filter(|&spread| spread < self.block(water).max_level).map_or(Voxel::AIR, |s| water.with_spread(s))
    }
}
