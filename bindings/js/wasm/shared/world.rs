//! The world as a whole.

use jostle::{BodyId, Diagnostics, LineRole, World};
use wasm_bindgen::prelude::*;

use super::wire::{Reply, Results, arguments, call, refuse, reply, reply_with};
use crate::dim::{D, Vector};

const LINE_ROLES: [LineRole; 7] = [
    LineRole::Dynamic,
    LineRole::Fixed,
    LineRole::Trigger,
    LineRole::Terrain,
    LineRole::OneWay,
    LineRole::QueryOnly,
    LineRole::Contact,
];

/// One world. Its methods take their arguments from the wire, and are documented by their TypeScript callers.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    pub(crate) world: World<D>,
    diagnostics: Diagnostics,
    /// By slot, whether a body or one of its colliders has a handler.
    pub(super) watched: Vec<bool>,
    /// The vectors of a bulk read or write.
    pub(super) floats: Vec<f32>,
}

impl Engine {
    /// Writes the id and user data of a body, and those of its colliders.
    pub(crate) fn write_inventory_of(&self, body: BodyId, results: &mut Results) {
        results.write((body, self.world.user_data(body).unwrap_or_default()));
        let user_data = |collider| self.world.collider(collider).map_or(0, |collider| collider.user_data);
        results.list(self.world.colliders(body).into_iter().flatten().map(|id| (id, user_data(id))));
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn copy(&mut self, from: &Engine) {
        self.world = from.world.clone();
        self.diagnostics = from.diagnostics;
    }

    pub fn settings(&self) -> Reply {
        reply(self.world.settings())
    }

    pub fn set_settings(&mut self) -> Reply {
        call(|settings| self.world.set_settings(settings))
    }

    pub fn step(&mut self) -> Reply {
        call(|dt| self.world.step(dt).map(|diagnostics| self.diagnostics = diagnostics))
    }

    pub fn diagnostics(&self) -> Reply {
        reply(self.diagnostics)
    }

    pub fn clear(&mut self) -> Reply {
        self.world.clear();
        reply(())
    }

    pub fn shift_origin(&mut self) -> Reply {
        call(|origin: Vector| self.world.shift_origin(origin))
    }

    /// Every id and its user data, from which JavaScript rebuilds its handles.
    pub fn inventory(&self) -> Reply {
        reply_with(|results| {
            results.list(self.world.terrains());
            results.write(self.world.body_count() as u32);
            self.world.bodies().for_each(|body| self.write_inventory_of(body, results));
        })
    }

    pub fn debug_lines(&self) -> Reply {
        let mut outcome = Ok(());
        let region: Option<(Vector, Vector)> = arguments();
        let lines = reply_with(|results: &mut Results| {
            let write: &mut dyn FnMut(jostle::DebugLine<D>) = &mut |line| {
                results.write((line.from, line.to));
                results.choice(&LINE_ROLES, line.role);
            };
            match region {
                Some((min, max)) => outcome = self.world.debug_lines_in(min, max, write),
                None => self.world.debug_lines(write),
            }
        });
        outcome.map_or_else(refuse, |()| lines)
    }

    pub fn snapshot(&self) -> Vec<u8> {
        self.world.snapshot()
    }

    pub fn restore(&mut self, snapshot: &[u8]) -> Reply {
        call(|()| self.world.restore(snapshot))
    }

    pub fn state_hash(&self) -> Reply {
        let hash = self.world.state_hash();
        reply(((hash >> 32) as u32, hash as u32))
    }
}
