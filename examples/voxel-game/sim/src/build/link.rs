//! Edits on the grid are predicted at once, and checked by a host at the far end of a slow line.

use std::collections::VecDeque;

use jostle::glam::IVec3;
use jostle_voxel::{Edit, Host, Predictor, Refusal, RenderType, Request, Rules};

use super::middle;
use crate::{DT, Game, Result, What};

#[derive(Clone, Debug)]
pub(super) struct Link {
    predictor: Predictor,
    host: Host,
    /// The steps that a request takes to be answered.
    delay: u32,
    in_flight: VecDeque<Request>,
}

impl Link {
    pub fn new(latency_ms: u32) -> Result<Self> {
        let delay = (latency_ms as f32 / 1000.0 / DT).round() as u32;
        let mut rules = Rules::default();
        rules.max_age += delay;
        Ok(Self { predictor: Predictor::default(), host: Host::new(rules)?, delay, in_flight: VecDeque::new() })
    }
}

impl Game {
    /// Makes an edit at once, and sends it to the host.
    pub(super) fn request(&mut self, edit: Edit, what: What) -> Result<()> {
        let (is_within_land, position) = (self.is_within_land(edit), middle(edit.cell()));
        let link = &mut self.building.link;
        let predicted = if is_within_land {
            link.predictor.predict(&mut self.world, self.land.voxels, edit, self.tally.steps, self.player.eyes())
        } else {
            Err(Refusal::Outside.into())
        };
        match predicted {
            Ok(request) => {
                link.in_flight.push_back(request);
                for (_, change) in link.predictor.pending().filter(|(id, _)| *id == request.id) {
                    self.land.follow_engine(&self.world, change.cell)?;
                }
                self.announce(position, what);
            }
            Err(jostle_voxel::Error::Refused(refusal)) => self.refuse(position, refusal),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    pub(super) fn is_within_land(&self, edit: Edit) -> bool {
        let is_tall = matches!(edit, Edit::Place(_, voxel) if self.land.block(voxel).render_type == RenderType::Door);
        self.land.is_loaded(edit.cell()) && (!is_tall || self.land.is_loaded(edit.cell() + IVec3::Y))
    }

    pub(super) fn hear_from_host(&mut self) -> Result<()> {
        self.building.link.host.observe(self.tally.steps, self.player.eyes());
        self.answer_requests(self.tally.steps)
    }

    /// Has the host answer everything now, before the chunks that it is about are replaced.
    pub(crate) fn settle_edits(&mut self) -> Result<()> {
        self.answer_requests(u32::MAX)
    }

    fn answer_requests(&mut self, now: u32) -> Result<()> {
        let voxels = self.land.voxels;
        loop {
            let link = &mut self.building.link;
            let Some(&request) = link.in_flight.front().filter(|sent| sent.tick + link.delay <= now) else {
                return Ok(());
            };
            link.in_flight.pop_front();
            // The host shares this process, so its world is this one less the predictions. A clone shares the chunks.
            let mut on_host = self.world.clone();
            link.predictor.clone().roll_back(&mut on_host, voxels)?;
            let reply = link.host.judge(&mut on_host, voxels, &request)?;
            let refusal = reply.outcome.as_ref().err().copied();
            for change in link.predictor.settle(&mut self.world, voxels, reply)? {
                if self.land.is_loaded(change.cell) {
                    self.land.follow_engine(&self.world, change.cell)?;
                } else {
                    self.land.remember(change.cell, change.after);
                }
            }
            match (refusal, request.edit) {
                (Some(refusal), edit) => self.refuse(middle(edit.cell()), format!("the host refused: {refusal}")),
                (None, Edit::Dig(_)) => self.tally.blocks_dug += 1,
                (None, Edit::Place(..)) => self.tally.blocks_placed += 1,
                (None, _) => {}
            }
        }
    }

    /// Water waits at a predicted cell, where a refusal would wipe it out.
    pub(crate) fn flow_water(&mut self) -> Result<()> {
        let predictor = &self.building.link.predictor;
        self.land.flow(&mut self.world, |cell| predictor.pending().any(|(_, change)| change.cell == cell))
    }
}
