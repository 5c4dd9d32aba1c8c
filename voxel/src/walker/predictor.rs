//! Client-side prediction and server reconciliation for a walker.

use std::collections::VecDeque;

use jostle::glam::Vec3;
use jostle::{BodyId, World3};

use super::saved::Saved;
use super::{Walker, WalkerInput, WalkerState};
use crate::Result;

/// Positions, velocities and times that differ by no more than this are the same but for rounding.
const AGREEMENT: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    tick: u32,
    input: WalkerInput,
    dt: f32,
    result: Saved,
}

/// Remembers the steps that a client's walker has taken ahead of its host, and takes them again if the host differs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WalkerPredictor {
    /// Oldest first. The last that the host confirmed stays, since a host may speak of one tick twice.
    steps: VecDeque<Step>,
}

impl WalkerPredictor {
    /// Notes an input and what came of it. Call it after the world's step, with ticks that count up.
    pub fn record(
        &mut self,
        world: &World3,
        body: BodyId,
        state: &WalkerState,
        tick: u32,
        input: WalkerInput,
        dt: f32,
    ) -> Result<()> {
        self.steps.push_back(Step { tick, input, dt, result: Saved::after_step(world, body, state)? });
        Ok(())
    }

    /// Takes what the host [saved](Walker::save) after the input of `tick`. If the client had something else then, the
    /// later inputs are replayed from there. Returns how far that moved the body, for the camera to ease over.
    pub fn reconcile(
        &mut self,
        walker: &Walker,
        world: &mut World3,
        body: BodyId,
        state: &mut WalkerState,
        tick: u32,
        saved: &[u8],
    ) -> Result<Vec3> {
        let on_host = Saved::from_bytes(saved)?;
        let confirmed = self.steps.partition_point(|step| step.tick < tick);
        // Replaying a right prediction could only spoil it: the blocks may have been edited since.
        if self.steps.get(confirmed).is_some_and(|step| step.tick == tick && agree(&step.result, &on_host)) {
            self.steps.drain(..confirmed);
            return Ok(Vec3::ZERO);
        }
        let mut steps: VecDeque<_> = self.steps.range(confirmed..).copied().collect();
        let mut replayed = on_host.to_state(walker, world, body)?;
        for step in &mut steps {
            if step.tick > tick {
                replayed.pull = step.result.pull;
                replayed = walker.dry_run(world, body, replayed, step.input, step.dt)?;
            }
            step.result = Saved::of(&replayed);
        }
        let before = world.position(body)?;
        walker.set_state(world, body, &replayed)?;
        (self.steps, *state) = (steps, replayed);
        Ok(replayed.position - before)
    }
}

fn agree(client: &Saved, host: &Saved) -> bool {
    client.stance == host.stance
        && client.position.abs_diff_eq(host.position, AGREEMENT)
        && client.velocity.abs_diff_eq(host.velocity, AGREEMENT)
        && (client.tap_window - host.tap_window).abs() <= AGREEMENT
}
