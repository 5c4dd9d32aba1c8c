//! A walker's state as bytes that mean the same in any world.

use jostle::glam::Vec3;
use jostle::{BodyId, CharacterState, World3};
use serde::{Deserialize, Serialize};

use super::{Walker, WalkerState};
use crate::{Error, Result};

const VERSION: u8 = 1;

/// A [`WalkerState`] without the ids of what it touches, which differ from world to world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Saved {
    pub position: Vec3,
    pub velocity: Vec3,
    pub pull: Option<Vec3>,
    pub tap_window: f32,
    pub stance: Stance,
}

/// The part of the state that rounding does not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stance {
    up: Vec3,
    grounded: bool,
    flying: bool,
    swimming: bool,
    against_bank: bool,
    sneaking: bool,
    jump_held: bool,
}

impl Saved {
    pub fn of(state: &WalkerState) -> Self {
        let WalkerState { position, velocity, pull, tap_window, .. } = *state;
        let WalkerState { up, flying, swimming, against_bank, sneaking, jump_held, .. } = *state;
        let stance = Stance { up, grounded: state.grounded(), flying, swimming, against_bank, sneaking, jump_held };
        Self { position, velocity, pull, tap_window, stance }
    }

    /// With the position and the ground that the world's last step left the body with.
    pub fn after_step(world: &World3, body: BodyId, state: &WalkerState) -> Result<Self> {
        Ok(Self::of(&WalkerState {
            position: world.position(body)?,
            character: world.character_state(body)?,
            ..*state
        }))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = |cause: &str| Error::Engine(jostle::Error::invalid("a saved walker", "whole", cause));
        match bytes.split_first() {
            Some((&VERSION, rest)) => match postcard::take_from_bytes(rest) {
                Ok((saved, [])) => Ok(saved),
                Ok(_) => Err(damaged("bytes after its end")),
                Err(cause) => Err(damaged(&cause.to_string())),
            },
            Some((version, _)) => Err(jostle::Error::invalid("a saved walker's version", "1", version).into()),
            None => Err(damaged("no bytes")),
        }
    }

    /// The state, with its ground found anew in this world.
    pub fn to_state(self, walker: &Walker, world: &World3, body: BodyId) -> Result<WalkerState> {
        let Self { position, velocity, pull, tap_window, stance } = self;
        let Stance { up, grounded, flying, swimming, against_bank, sneaking, jump_held } = stance;
        let character = CharacterState::default();
        let mut state = WalkerState {
            position,
            velocity,
            up,
            pull,
            character,
            flying,
            swimming,
            against_bank,
            sneaking,
            jump_held,
            tap_window,
        };
        state.validate()?;
        if grounded {
            let standing = world.dry_run(body, walker.character(&state), state.pose(), character, Vec3::ZERO)?;
            state.character.ground = standing.state.ground;
        }
        Ok(state)
    }
}

impl Walker {
    /// The walker as the world's last step left it, in about 50 bytes, to store or to send. They carry a version and
    /// no id, so any world with the same blocks can [restore](Self::restore) them.
    pub fn save(&self, world: &World3, body: BodyId, state: &WalkerState) -> Result<Vec<u8>> {
        let saved = Saved::after_step(world, body, state)?;
        Ok(postcard::to_extend(&saved, vec![VERSION]).expect("a vector has room for plain numbers"))
    }

    /// Teleports the body to a [saved](Self::save) state, and returns that state.
    pub fn restore(&self, world: &mut World3, body: BodyId, saved: &[u8]) -> Result<WalkerState> {
        let state = Saved::from_bytes(saved)?.to_state(self, world, body)?;
        self.set_state(world, body, &state)?;
        Ok(state)
    }
}
