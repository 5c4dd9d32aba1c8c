//! The host's side of a predicted edit.

use std::collections::VecDeque;

use jostle::World3;
use jostle::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{require, require_non_negative};
use crate::{Change, Edit, Error, Refusal, Result, Voxels};

/// What a client sends to the host.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// Counts up from 1 for each client.
    pub id: u32,
    /// The tick of the input that made the edit.
    pub tick: u32,
    /// Where the player's eyes were.
    pub position: Vec3,
    /// The edit.
    pub edit: Edit,
}

impl Request {
    /// A request, for a transport that does not use serde.
    pub fn new(id: u32, tick: u32, position: impl Into<Vec3>, edit: Edit) -> Self {
        Self { id, tick, position: position.into(), edit }
    }
}

/// What the host sends back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// The request's id.
    pub id: u32,
    /// What changed on the host, which the other clients need too, or why nothing did.
    pub outcome: Result<Vec<Change>, Refusal>,
}

impl Reply {
    /// A reply, say for a host that refuses by a rule of its own.
    pub fn new(id: u32, outcome: Result<Vec<Change>, Refusal>) -> Self {
        Self { id, outcome }
    }
}

/// What a host allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// The farthest from the eyes to the nearest point of the cell, in world units; default 6.
    pub reach: f32,
    /// How far a request's position may be from the host's for that tick, in world units; default 1. It adds to the
    /// reach of a cheat. Too small, and a player who was jostled is refused.
    pub position_slack: f32,
    /// The age of the oldest request that is heard, in ticks; default 120. It must cover the latency.
    pub max_age: u32,
    /// The ticks that one edit takes to earn; default 5, which is 12 edits a second at 60 Hz. 0 is no limit.
    pub ticks_per_edit: u32,
    /// How many edits can be saved up and made at once; default 4.
    pub burst: u32,
    /// Whether a cell that other blocks hide from the eyes is refused; default false. Without it, a cheat can dig and
    /// build through walls.
    pub line_of_sight: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { reach: 6.0, position_slack: 1.0, max_age: 120, ticks_per_edit: 5, burst: 4, line_of_sight: false }
    }
}

/// Judges one player's requests. A host keeps one for each player, and gives it the requests in the order sent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Host {
    rules: Rules,
    /// The player's eyes at each recent tick, oldest first.
    seen: VecDeque<(u32, Vec3)>,
    last_id: u32,
    last_tick: u32,
    /// The tick by which every edit so far has been earned.
    paid_until: u64,
}

impl Host {
    /// A host with these rules.
    pub fn new(rules: Rules) -> Result<Self> {
        require_non_negative("reach", rules.reach)?;
        require_non_negative("position_slack", rules.position_slack)?;
        require(rules.burst > 0, "burst", "at least 1", &rules.burst)?;
        Ok(Self { rules, ..Self::default() })
    }

    /// Notes where the host has the player's eyes at a tick. Call it on every tick; going back forgets the later ones.
    pub fn observe(&mut self, tick: u32, position: impl Into<Vec3>) {
        self.seen.retain(|&(seen, _)| seen < tick && tick - seen <= self.rules.max_age);
        self.seen.push_back((tick, position.into()));
    }

    /// Checks a request by the [`Rules`], then [applies](Voxels::apply) it to the host's world. Whatever the request
    /// holds, the answer is a reply; an error means that `voxels` is not in this world.
    ///
    /// The line of sight is tried to 27 points of the cell, which can miss one that is seen through a crack.
    pub fn judge(&mut self, world: &mut World3, voxels: Voxels, request: &Request) -> Result<Reply> {
        self.judge_along(world, voxels, request, Vec3::ZERO)
    }

    /// As [`judge`](Self::judge), for a host that knows which way the player looked: what that ray picks is in sight,
    /// through however narrow a crack.
    pub fn judge_along(
        &mut self,
        world: &mut World3,
        voxels: Voxels,
        request: &Request,
        look: impl Into<Vec3>,
    ) -> Result<Reply> {
        let allowed = self.allow(world, voxels, request, look.into());
        let outcome = match allowed.and_then(|()| voxels.apply(world, request.edit)) {
            Ok(changes) => Ok(changes),
            Err(Error::Refused(refusal)) => Err(refusal),
            Err(error) => return Err(error),
        };
        Ok(Reply { id: request.id, outcome })
    }

    fn allow(&mut self, world: &World3, voxels: Voxels, request: &Request, look: Vec3) -> Result<()> {
        let (terrain, cell, eyes) = (voxels.table(world)?.terrain, request.edit.cell(), request.position);
        let nearest = eyes.max(terrain.corner(cell)).min(terrain.corner(cell) + terrain.cell_size());
        let seen = self.admit(request, nearest.distance(eyes))?;
        if !self.rules.line_of_sight {
            return Ok(());
        }
        // Queries refuse a cell past the limits, and eyes that are within reach of one.
        let is_in_sight = || {
            // The slack must not put the eyes on the far side of a wall.
            Ok(voxels.is_clear(world, seen, eyes, cell)?
                && (voxels.is_aimed_at(world, eyes, look, request.edit, self.rules.reach)?
                    || voxels.is_in_sight(world, eyes, cell)?))
        };
        match is_in_sight() {
            Ok(true) => Ok(()),
            Ok(false) => Err(Refusal::Hidden.into()),
            Err::<_, Error>(_) => Err(Refusal::Outside.into()),
        }
    }

    /// Returns where the host had the player's eyes.
    fn admit(&mut self, request: &Request, distance: f32) -> Result<Vec3, Refusal> {
        let in_order = request.id > self.last_id && request.tick >= self.last_tick;
        let seen = *self.seen.iter().find(|seen| seen.0 == request.tick).filter(|_| in_order).ok_or(Refusal::Tick)?;
        (self.last_id, self.last_tick) = (request.id, request.tick);
        (seen.1.distance(request.position) <= self.rules.position_slack).then_some(()).ok_or(Refusal::Position)?;
        (distance <= self.rules.reach).then_some(()).ok_or(Refusal::Reach)?;
        // Counted in the player's ticks, so that requests bunched by the network are not held against them.
        let (tick, cost) = (u64::from(request.tick), u64::from(self.rules.ticks_per_edit));
        let paid_until = self.paid_until.max(tick).saturating_add(cost);
        (paid_until - tick <= cost * u64::from(self.rules.burst)).then_some(()).ok_or(Refusal::Rate)?;
        self.paid_until = paid_until;
        Ok(seen.1)
    }
}
