//! Characters.

use jostle::{BodyId, Character, CharacterMove, CharacterState, Error, Result};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::dim::{D, Vector};
use crate::wire::{Arguments, Read, Reply, Results, Write, call};

/// The first byte of an encoded state.
const STATE_VERSION: u8 = 1;

/// A state as JavaScript hands it back: the bytes that it was given, or none for a fresh one. They hold ids and user
/// data exactly, whatever became of the things that they name.
pub struct EncodedState(Vec<u8>);

impl EncodedState {
    pub fn decode(self) -> Result<CharacterState<D>> {
        let state = match self.0.split_first() {
            None => Some(CharacterState::default()),
            Some((&STATE_VERSION, bytes)) => postcard::from_bytes(bytes).ok(),
            Some(_) => None,
        };
        state.ok_or_else(|| {
            Error::invalid("a character's state", "one that this release gave out", format_args!("other bytes"))
        })
    }
}

impl Read for EncodedState {
    fn read(arguments: &mut Arguments) -> Self {
        Self(arguments.read())
    }
}

impl Write for CharacterState<D> {
    fn write(self, results: &mut Results) {
        results.write((self.ground, self.wall, self.ceiling, self.crushed, self.dropping));
        results.list([STATE_VERSION].into_iter().chain(postcard::to_allocvec(&self).unwrap_or_default()));
    }
}

impl Write for CharacterMove<D> {
    fn write(self, results: &mut Results) {
        results.write((self.pose.position, self.pose.rotation, self.slid, self.state));
    }
}

/// Those of a character's ground, wall and ceiling.
type Triangles = (Option<u32>, Option<u32>, Option<u32>);

impl Engine {
    fn triangles(&self, body: BodyId, position: Vector, state: &CharacterState<D>) -> Triangles {
        let surfaces = [state.ground, state.wall, state.ceiling];
        surfaces.map(|surface| self.world.surface_triangle(body, position, &surface?).ok()?).into()
    }

    fn with_triangles(&self, body: BodyId, moved: CharacterMove<D>) -> (CharacterMove<D>, Triangles) {
        (moved, self.triangles(body, moved.pose.position, &moved.state))
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn character(&self) -> Reply {
        call(|body| self.world.character(body))
    }

    pub fn set_character(&mut self) -> Reply {
        call(|(body, character)| self.world.set_character(body, character))
    }

    pub fn grounded(&self) -> Reply {
        call(|body| Ok(self.world.character_state(body)?.grounded()))
    }

    pub fn character_state(&self) -> Reply {
        call(|body| {
            let state = self.world.character_state(body)?;
            Ok((state, self.triangles(body, self.world.position(body)?, &state)))
        })
    }

    pub fn set_character_state(&mut self) -> Reply {
        call(|(body, state): (_, EncodedState)| self.world.set_character_state(body, state.decode()?))
    }

    pub fn move_character(&mut self) -> Reply {
        call(|(body, delta): (_, Vector)| {
            self.world.move_character(body, delta).map(|moved| self.with_triangles(body, moved))
        })
    }

    pub fn dry_run(&self) -> Reply {
        call(|(body, character, pose, state, delta): (_, Character<D>, _, EncodedState, Vector)| {
            self.world
                .dry_run(body, character, pose, state.decode()?, delta)
                .map(|moved| self.with_triangles(body, moved))
        })
    }

    pub fn drop_through(&mut self) -> Reply {
        call(|body| self.world.drop_through(body))
    }
}
