//! The world as a whole.

use jostle::{BodyId, Diagnostics, World};
use wasm_bindgen::prelude::*;

use crate::dim::{D, Vector};
use crate::wire::{Reply, Results, call, reply, reply_with};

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
    /// Writes the id and user data of a body, and the id, user data and layer of each of its colliders.
    pub(crate) fn write_inventory_of(&self, body: BodyId, results: &mut Results) {
        results.write((body, self.world.user_data(body).unwrap_or_default()));
        let facts = |id| self.world.collider(id).map_or((0, 0), |collider| (collider.user_data, collider.layer));
        results.list(self.world.colliders(body).into_iter().flatten().map(|id| (id, facts(id))));
    }
}

/// Frees the world of an engine that `free` refused. A call that runs out of memory never returns, so wasm-bindgen
/// takes the engine to be borrowed by it for good.
///
/// # Safety
///
/// `engine` is what [`Engine::address`] gave, no call on it is under way, and it is never used again.
#[wasm_bindgen]
#[allow(unsafe_code, reason = "no safe reference to the engine can be had any more")]
pub unsafe fn abandon_engine(engine: *mut Engine) {
    // SAFETY: the borrow that was never returned keeps the engine in place, and keeps anything else from dropping it.
    unsafe { engine.drop_in_place() }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn address(&mut self) -> *mut Engine {
        self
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

    pub fn snapshot(&self) -> Vec<u8> {
        self.world.snapshot()
    }

    pub fn keep_level(&mut self) -> Reply {
        self.world.keep_level();
        reply(())
    }

    pub fn rollback_snapshot(&self) -> Vec<u8> {
        self.world.rollback_snapshot()
    }

    pub fn restore(&mut self, snapshot: &[u8]) -> Reply {
        call(|()| self.world.restore(snapshot))
    }

    pub fn state_hash(&self) -> Reply {
        let hash = self.world.state_hash();
        reply(((hash >> 32) as u32, hash as u32))
    }
}
