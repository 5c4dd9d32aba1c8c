//! The voxel crate's walker, driven by input that is held from one `walk` command to the next.

use jostle::Dim;
use jostle_voxel::{Walker, WalkerInput, WalkerState};

use super::stage::Stage;
use crate::command::voxels::{InsertWalker, Walk};
use crate::describe::value::assign;
use crate::dim::{cast, world3, xyz};
use crate::error::{Refusal, Result, Within};

impl<D: Dim> Stage<'_, D> {
    pub fn insert_walker(&mut self, command: &InsertWalker<D>) -> Result<()> {
        let world = world3(&mut self.world)?;
        let walker = command.settings.as_ref().map_or_else(Walker::default, |settings| settings.0);
        let state = WalkerState::at(xyz(command.position.0));
        // Its settings are checked when it moves, and a step is too late to say that they are bad.
        let mut scratch = jostle::World3::new(world.settings())?;
        let trial = scratch.insert(walker.body(&state))?;
        walker.dry_run(&scratch, trial, state, WalkerInput::default(), 0.0)?;

        let body = cast(walker.body(&state)).ok_or_else(|| Refusal::new("this needs a 3D scene"))?;
        let body = self.insert_named(body, Some(&command.name), &[])?;
        self.voxels.walkers.insert(body, (walker, state, WalkerInput::default()));
        Ok(())
    }

    pub fn walk(&mut self, command: &Walk<D>) -> Result<()> {
        let body = self.names.bodies.id(&command.body)?;
        let Some((walker, state, held)) = self.voxels.walkers.get_mut(&body) else {
            return Err(Refusal::new(format_args!("{:?} was not made by `insert_walker`", command.body)));
        };
        let mut input = WalkerInput::new([0.0, 0.0], held.facing);
        (input.jump, input.sprint, input.sneak) = (command.jump, command.sprint, command.sneak);
        assign(&mut input.movement, command.movement.map(|movement| movement.0));
        assign(&mut input.facing, command.facing.map(|facing| xyz(facing.0)));
        walker.dry_run(world3(&mut self.world)?, body, *state, input, 0.0)?;
        *held = input;
        Ok(())
    }

    /// A walker that the script has removed is forgotten, and one that it has disabled or made fixed waits.
    pub fn step_walkers(&mut self, dt: f32) -> Result<()> {
        self.voxels.walkers.retain(|&body, _| self.world.contains(body));
        for (&body, (walker, state, input)) in &mut self.voxels.walkers {
            if self.world.enabled(body)? && self.world.character(body)?.is_some() {
                walker.step(world3(&mut self.world)?, body, state, *input, dt).within(self.names.bodies.name(body))?;
            }
        }
        Ok(())
    }
}
