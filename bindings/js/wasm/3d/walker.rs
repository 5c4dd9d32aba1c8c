//! The walker. Its settings and its state live in JavaScript, and come with each call.

use jostle::{BodyId, World3};
use jostle_voxel::{Result, Walker, WalkerInput, WalkerState};
use wasm_bindgen::prelude::*;

use crate::dim::Vector;
use crate::shared::Engine;
use crate::shared::characters::EncodedState;
use crate::voxels::{call, refuse_voxels};
use crate::wire::{Arguments, Read, Reply, Results, Write, arguments, reply_with};

impl Read for Walker {
    fn read(arguments: &mut Arguments) -> Self {
        let mut walker = Self::default();
        let settings = [
            &mut walker.width,
            &mut walker.height,
            &mut walker.eye_height,
            &mut walker.sneak_eye_height,
            &mut walker.step_height,
            &mut walker.snap,
            &mut walker.walk_speed,
            &mut walker.sprint_speed,
            &mut walker.sneak_speed,
            &mut walker.fly_speed,
            &mut walker.swim_speed,
            &mut walker.easing,
            &mut walker.jump_speed,
            &mut walker.gravity,
            &mut walker.max_fall_speed,
            &mut walker.double_tap,
        ];
        settings.into_iter().for_each(|setting| arguments.update(setting));
        walker
    }
}

impl Read for WalkerInput {
    fn read(arguments: &mut Arguments) -> Self {
        let mut input = Self::new(arguments.read::<(f32, f32)>(), arguments.read::<Vector>());
        (input.jump, input.sprint, input.sneak) = arguments.read();
        input
    }
}

/// A state as it arrived, whose character's bytes may be damaged.
struct GivenState(Result<WalkerState>);

impl Read for GivenState {
    fn read(arguments: &mut Arguments) -> Self {
        let mut state = WalkerState::at(arguments.read::<Vector>());
        (state.velocity, state.up, state.pull, state.tap_window) = arguments.read();
        (state.flying, state.swimming, state.against_bank, state.sneaking, state.jump_held) = arguments.read();
        let character = arguments.read::<EncodedState>().decode();
        Self(character.map(|character| state.character = character).map(|()| state).map_err(Into::into))
    }
}

impl Write for WalkerState {
    fn write(self, results: &mut Results) {
        results.write((self.position, self.velocity, self.up, self.pull, self.tap_window));
        results.write((self.flying, self.swimming, self.against_bank, self.sneaking, self.jump_held));
        results.write(self.character);
    }
}

#[wasm_bindgen]
impl Engine {
    /// Replies with the ids of the body and its collider, and the first state.
    pub fn insert_walker(&mut self) -> Reply {
        let (walker, position): (Walker, Vector) = arguments();
        let state = WalkerState::at(position);
        // A walker's settings are checked when it moves, and its first step is too late to say that they are bad.
        let mut scratch = World3::default();
        let trial = scratch.insert(walker.body(&state)).map_err(Into::into);
        let checked = trial.and_then(|trial| walker.dry_run(&scratch, trial, state, WalkerInput::default(), 0.0));
        checked.and_then(|_| Ok(self.world.insert(walker.body(&state))?)).map_or_else(refuse_voxels, |body| {
            reply_with(|results| {
                self.write_inventory_of(body, results);
                results.write(state);
            })
        })
    }

    /// The state of a walker at rest in a body that is there already.
    pub fn walker_at(&self) -> Reply {
        call(|(body, walker): (BodyId, Walker)| {
            let mut state = WalkerState::at(self.world.position(body)?);
            state.character = self.world.character_state(body)?;
            state.up = self.world.character(body)?.unwrap_or_default().up;
            walker.dry_run(&self.world, body, state, WalkerInput::default(), 0.0).map(|_| state)
        })
    }

    pub fn walk(&mut self) -> Reply {
        call(|(body, walker, state, input, dt): (BodyId, Walker, GivenState, _, _)| {
            let mut state = state.0?;
            walker.step(&mut self.world, body, &mut state, input, dt).map(|()| state)
        })
    }

    pub fn dry_walk(&self) -> Reply {
        call(|(body, walker, state, input, dt): (BodyId, Walker, GivenState, _, _)| {
            walker.dry_run(&self.world, body, state.0?, input, dt)
        })
    }

    pub fn set_walker_state(&mut self) -> Reply {
        call(|(body, walker, state): (BodyId, Walker, GivenState)| {
            let state = state.0?;
            walker.set_state(&mut self.world, body, &state).map(|()| state)
        })
    }

    pub fn stand(&mut self) -> Reply {
        call(|(body, walker, state, up): (BodyId, Walker, GivenState, Vector)| {
            let mut state = state.0?;
            walker.stand(&mut self.world, body, &mut state, up).map(|()| state)
        })
    }

    pub fn eyes(&self) -> Reply {
        call(|(body, walker, state): (BodyId, Walker, GivenState)| {
            let mut state = state.0?;
            state.position = self.world.position(body)?;
            Ok(walker.eyes(&state))
        })
    }
}
