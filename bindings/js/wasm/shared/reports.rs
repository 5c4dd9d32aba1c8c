//! What the engine tells the game, on the wire, in the order that `src/reports.ts` reads it.

use jostle::{CellContact, Contact, Diagnostics, Event, Hit, Phase, Response, ShapeHit, Side, Surface, Target};

use crate::dim::D;
use crate::wire::{Results, Write, halves};

pub const PHASES: [Phase; 3] = [Phase::Enter, Phase::Stay, Phase::Exit];

impl Write for Diagnostics {
    fn write(self, results: &mut Results) {
        results.write((self.rounds, self.corrections, self.candidates, self.narrow_tests));
        results.write((self.unresolved, self.buried, self.overcrowded));
    }
}

impl Write for Side {
    #[inline(never)]
    fn write(self, results: &mut Results) {
        let ([body, body_generation], [collider, generation]) = (halves(self.body), halves(self.collider));
        results.push_all([body, body_generation, self.body_data as f64, collider, generation, self.user_data as f64]);
    }
}

impl Write for Target<D> {
    fn write(self, results: &mut Results) {
        match self {
            Self::Collider(side) => results.write((false, side)),
            Self::Cell { terrain, cell, kind, user_data, .. } => results.write((true, terrain, cell, kind, user_data)),
            Self::Unloaded { terrain, cell, .. } => results.write((true, terrain, cell, -1, 0)),
        }
    }
}

impl Write for Hit<D> {
    fn write(self, results: &mut Results) {
        results.write(self.target);
        results.write((self.distance, self.point, self.normal, self.face, self.inside));
        results.write(self.triangle);
    }
}

impl Write for ShapeHit<D> {
    fn write(self, results: &mut Results) {
        results.write((self.distance, self.point, self.normal, self.inside));
        results.write((self.depth, self.triangle));
    }
}

impl Write for Surface<D> {
    fn write(self, results: &mut Results) {
        results.write((self.target, self.normal, self.velocity));
    }
}

fn outcome(depth: f32, response: Response, resolved: bool, fraction: Option<f32>) -> [f64; 4] {
    [depth.into(), (response == Response::Solid).into(), resolved.into(), fraction.unwrap_or(-1.0).into()]
}

impl Write for Contact<D> {
    fn write(self, results: &mut Results) {
        results.choice(&PHASES, self.phase);
        results.write((self.this, false, self.other));
        results.write((self.normal, self.point));
        results.push_all(outcome(self.depth, self.response, self.resolved, self.fraction));
    }
}

impl Write for CellContact<D> {
    fn write(self, results: &mut Results) {
        results.choice(&PHASES, self.phase);
        results.write((self.this, true, self.terrain, self.cell));
        results.write((self.kind.map_or(-1, |kind| kind.0.into()), self.user_data, self.layer, self.mask));
        results.write((self.normal, self.point));
        results.push_all(outcome(self.depth, self.response, self.resolved, self.fraction));
    }
}

impl Write for Event<D> {
    fn write(self, results: &mut Results) {
        match self {
            Self::Collider(contact) => results.write(contact),
            Self::Cell(contact) => results.write(contact),
        }
    }
}
