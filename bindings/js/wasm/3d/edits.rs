//! Digging and placing by the rules, and predicting that on a client.

use jostle::{TerrainId, World3};
use jostle_voxel::{Change, Edit, Error, Refusal, Request, Result, Rules, Voxel, Voxels};
use wasm_bindgen::prelude::*;

use crate::blocks::{GivenVoxel, NamedVoxel};
use crate::dim::{Cell, Vector};
use crate::shared::Engine;
use crate::voxels::call;
use crate::wire::{Arguments, Read, Reply, Results, Write};

const REFUSALS: [Refusal; 9] = [
    Refusal::Overlap,
    Refusal::Occupied,
    Refusal::Missing,
    Refusal::Unplaceable,
    Refusal::Outside,
    Refusal::Reach,
    Refusal::Rate,
    Refusal::Tick,
    Refusal::Position,
];

/// A client's edits that await a reply. The collector frees it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Predictor(jostle_voxel::Predictor);

#[wasm_bindgen]
impl Predictor {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

/// The judge of one player's requests. The collector frees it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Host(jostle_voxel::Host);

#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set_rules(&mut self) -> Reply {
        call(|rules| jostle_voxel::Host::new(rules).map(|host| self.0 = host))
    }

    pub fn observe(&mut self) -> Reply {
        call(|(tick, position): (_, Vector)| {
            self.0.observe(tick, position);
            Ok(())
        })
    }
}

impl Read for Rules {
    fn read(arguments: &mut Arguments) -> Self {
        let mut rules = Self::default();
        arguments.update(&mut rules.reach);
        arguments.update(&mut rules.position_slack);
        arguments.update(&mut rules.max_age);
        arguments.update(&mut rules.ticks_per_edit);
        arguments.update(&mut rules.burst);
        rules
    }
}

/// Which of dig, place, open and close; the cell; and the voxel, which is air unless it is placed.
type GivenEdit = (u8, Cell, GivenVoxel);

fn resolve(world: &World3, voxels: Voxels, (verb, cell, voxel): GivenEdit) -> Edit {
    match verb {
        0 => Edit::Dig(cell),
        // An unknown name is refused as air is, so that a host answers it like any other bad request.
        1 => Edit::Place(cell, voxel.resolve(world, voxels).unwrap_or(Voxel::AIR)),
        2 => Edit::Open(cell),
        _ => Edit::Close(cell),
    }
}

type NamedChange = (Cell, NamedVoxel, NamedVoxel);

fn named(world: &World3, voxels: Voxels, changes: Vec<Change>) -> Result<Vec<NamedChange>> {
    let name = |voxel| NamedVoxel::new(world, voxels, voxel);
    changes.into_iter().map(|change| Ok((change.cell, name(change.before)?, name(change.after)?))).collect()
}

/// What an edit changed, or why it is against the rules. That is an answer, not an error.
struct Outcome(Result<Vec<NamedChange>, Refusal>);

impl Outcome {
    fn of(world: &World3, voxels: Voxels, edited: Result<Vec<Change>>) -> Result<Self> {
        match edited {
            Err(Error::Refused(refusal)) => Ok(Self(Err(refusal))),
            edited => Ok(Self(Ok(named(world, voxels, edited?)?))),
        }
    }
}

impl Write for Outcome {
    fn write(self, results: &mut Results) {
        results.write(self.0.is_ok());
        match self.0 {
            Ok(changes) => results.write(changes),
            Err(refusal) => {
                results.choice(&REFUSALS, refusal);
                results.write(refusal.to_string());
            }
        }
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn check_edit(&self) -> Reply {
        call(|(terrain, edit)| {
            let (voxels, world) = (self.voxels(terrain)?, &self.world);
            Outcome::of(world, voxels, voxels.check(world, resolve(world, voxels, edit)))
        })
    }

    pub fn apply_edit(&mut self) -> Reply {
        call(|(terrain, edit)| {
            let (voxels, world) = (self.voxels(terrain)?, &mut self.world);
            let edited = voxels.apply(world, resolve(world, voxels, edit));
            Outcome::of(world, voxels, edited)
        })
    }

    /// Replies with the request's id, or 0 if the edit is refused here, and the outcome.
    pub fn predict(&mut self, predictor: &mut Predictor) -> Reply {
        call(|(terrain, edit, tick, position): (_, _, u32, Vector)| {
            let (voxels, world) = (self.voxels(terrain)?, &mut self.world);
            let request = predictor.0.predict(world, voxels, resolve(world, voxels, edit), tick, position);
            let id = request.as_ref().map_or(0, |request| request.id);
            let changes = predictor.0.pending().filter(|pending| pending.0 == id).map(|pending| pending.1);
            Ok((id, Outcome::of(world, voxels, request.map(|_| changes.collect()))?))
        })
    }

    pub fn settle(&mut self, predictor: &mut Predictor) -> Reply {
        call(|(terrain, id, made): (_, u32, Vec<(Cell, GivenVoxel, GivenVoxel)>)| {
            let (voxels, world) = (self.voxels(terrain)?, &mut self.world);
            let voxel = |given: &GivenVoxel| given.resolve(world, voxels);
            let made = made.iter().map(|(cell, before, after)| Ok(Change::new(*cell, voxel(before)?, voxel(after)?)));
            // To the predictor, a refusal is a reply with no changes.
            let reply = jostle_voxel::Reply::new(id, Ok(made.collect::<Result<_>>()?));
            let corrections = predictor.0.settle(world, voxels, reply)?;
            named(world, voxels, corrections)
        })
    }

    pub fn receive(&mut self, predictor: &mut Predictor) -> Reply {
        call(|(terrain, cell, voxel): (_, Cell, GivenVoxel)| {
            let (voxels, world) = (self.voxels(terrain)?, &mut self.world);
            let change = predictor.0.receive(world, voxels, cell, voxel.resolve(world, voxels)?)?;
            named(world, voxels, change.into_iter().collect())
        })
    }

    pub fn roll_back(&mut self, predictor: &mut Predictor) -> Reply {
        call(|terrain: TerrainId| {
            let voxels = self.voxels(terrain)?;
            predictor.0.roll_back(&mut self.world, voxels)
        })
    }

    pub fn judge(&mut self, host: &mut Host) -> Reply {
        call(|(terrain, id, edit, tick, position): (_, u32, _, u32, Vector)| {
            let (voxels, world) = (self.voxels(terrain)?, &mut self.world);
            let request = Request::new(id, tick, position, resolve(world, voxels, edit));
            let outcome = host.0.judge(world, voxels, &request)?.outcome;
            Outcome::of(world, voxels, outcome.map_err(Error::from))
        })
    }
}
