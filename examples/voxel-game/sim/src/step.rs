//! One step: the order in which the rules run.

use jostle_voxel::WalkerInput;

use crate::error::require;
use crate::state::{DT, ME};
use crate::{Game, Input, Result};

impl Game {
    /// Advances by [`DT`].
    pub fn step(&mut self, input: &Input) -> Result<()> {
        self.happenings.clear();
        self.begin_step(input)?;
        self.finish_step()
    }

    /// The first half of a step, in which the player at this screen acts. Returns what their walker was given.
    pub(crate) fn begin_step(&mut self, input: &Input) -> Result<WalkerInput> {
        require(input.movement.is_finite(), "movement", "finite", input.movement)?;
        self.steps += 1;
        self.stream_land(1)?;
        if !self.player().is_present {
            return Ok(WalkerInput::default());
        }
        self.turn(input.look);
        input.commands.iter().try_for_each(|&command| self.obey(ME, command))?;
        let idle = Input::default();
        let input = if self.player().is_caught { &idle } else { input };
        let keys = self.players[ME].press(input);
        self.walk(ME, keys)?;
        self.build()?;
        self.wield(ME)?;
        Ok(keys)
    }

    /// The second half, once every player has acted.
    pub(crate) fn finish_step(&mut self) -> Result<()> {
        // Everything else says where it is going,
        self.flow_water()?;
        self.advance_blasts()?;
        self.steer_mobs()?;
        self.steer_moon()?;
        // the engine moves it,
        self.diagnostics = self.world.step(DT)?;
        // and the game hears what met.
        self.follow_players()?;
        self.offer_to_stand();
        self.follow_mobs()?;
        self.follow_moon()?;
        self.land_blows()?;
        self.keep_herd()?;
        self.pass_night()?;
        self.pass_time();
        self.follow_with_camera();
        Ok(())
    }
}
