//! Queries.

use jostle::{BodyId, Filter, Result, Target};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::wire::{Read, Reply, Write, call, reply};
use crate::dim::{D, Vector};

#[wasm_bindgen]
extern "C" {
    /// A user's filter. The TypeScript side catches what it throws, so nothing unwinds through the engine.
    pub type Predicate;

    #[wasm_bindgen(method)]
    fn accepts(this: &Predicate, target: Reply) -> bool;
}

/// The mask, the greatest distance, whether to find triggers, whether to skip what it starts in, and the exclusions.
type Options = (Option<u32>, Option<f32>, Option<bool>, Option<bool>, Vec<BodyId>);

fn query<A: Read, R: Write>(predicate: Option<Predicate>, run: impl FnOnce(A, Filter<D>) -> Result<R>) -> Reply {
    call(|(arguments, (mask, max, triggers, skip_inside, excluded)): (A, Options)| {
        let accepts = predicate.map(|predicate| move |target: &Target<D>| predicate.accepts(reply(*target)));
        let mut filter = Filter::default().exclude(&excluded);
        filter = mask.map_or(filter, |mask| filter.mask(mask));
        filter = max.map_or(filter, |max| filter.max_distance(max));
        filter = if triggers == Some(true) { filter.triggers() } else { filter };
        filter = if skip_inside == Some(true) { filter.skip_inside() } else { filter };
        run(arguments, accepts.as_ref().map_or(filter, |accepts| filter.predicate(accepts)))
    })
}

#[wasm_bindgen]
impl Engine {
    pub fn ray(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |(from, direction): (Vector, Vector), filter| self.world.ray(from, direction, filter))
    }

    pub fn ray_all(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |(from, direction): (Vector, Vector), filter| self.world.ray_all(from, direction, filter))
    }

    pub fn cast(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |(shape, from, direction): (_, _, Vector), filter| {
            self.world.cast(&shape, from, direction, filter)
        })
    }

    pub fn overlap(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |(shape, at), filter| self.world.overlap(&shape, at, filter))
    }

    pub fn point(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |point: Vector, filter| self.world.point(point, filter))
    }

    pub fn nearest(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |point: Vector, filter| self.world.nearest(point, filter))
    }
}
