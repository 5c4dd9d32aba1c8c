//! Queries.

use jostle::{BodyId, Filter, Hit, Pose, Result, Shape, Target};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::dim::{D, Vector};
use crate::wire::{Read, Reply, Write, call, reply};

#[wasm_bindgen]
extern "C" {
    /// A user's filter. The TypeScript side catches what it throws, so nothing unwinds through the engine.
    pub type Predicate;

    #[wasm_bindgen(method)]
    fn accepts(this: &Predicate, target: Reply) -> bool;
}

/// The mask, the greatest distance, the switches, and the exclusions.
type Options = (Option<u32>, Option<f32>, Switches, Vec<BodyId>);
/// `triggers`, `skip_inside`, `skip_touching` and `one_way`.
type Switches = (bool, bool, bool, bool);

fn query<A: Read, R: Write>(predicate: Option<Predicate>, run: impl FnOnce(A, Filter<D>) -> Result<R>) -> Reply {
    call(|(arguments, options): (A, Options)| {
        let accepts = predicate.map(|predicate| move |target: &Target<D>| predicate.accepts(reply(*target)));
        let filter = filter_of(&options);
        run(arguments, accepts.as_ref().map_or(filter, |accepts| filter.predicate(accepts)))
    })
}

fn with_depths(hits: Vec<Hit<D>>) -> Vec<(f32, Hit<D>)> {
    hits.into_iter().map(|hit| (hit.depth, hit)).collect()
}

#[inline(never)]
fn filter_of((mask, max, switches, excluded): &Options) -> Filter<'_, D> {
    let (triggers, skip_inside, skip_touching, one_way) = *switches;
    let mut filter = Filter::default().exclude(excluded);
    filter = mask.map_or(filter, |mask| filter.mask(mask));
    filter = max.map_or(filter, |max| filter.max_distance(max));
    filter = if triggers { filter.triggers() } else { filter };
    filter = if skip_inside { filter.skip_inside() } else { filter };
    filter = if skip_touching { filter.skip_touching() } else { filter };
    if one_way { filter.one_way() } else { filter }
}

#[wasm_bindgen]
impl Engine {
    pub fn ray(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |(from, direction): (Vector, Vector), filter| self.world.ray(from, direction, filter))
    }

    pub fn ray_to(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |(from, to): (Vector, Vector), filter| self.world.ray_to(from, to, filter))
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
        query(predicate, |(shape, at), filter| {
            let mut hits = Vec::new();
            self.world.overlap_into(&shape, at, filter, &mut hits).map(|()| with_depths(hits))
        })
    }

    pub fn point(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |point: Vector, filter| {
            let mut hits = Vec::new();
            self.world.point_into(point, filter, &mut hits).map(|()| with_depths(hits))
        })
    }

    pub fn nearest(&self, predicate: Option<Predicate>) -> Reply {
        query(predicate, |point: Vector, filter| self.world.nearest(point, filter))
    }

    pub fn fits(&self) -> Reply {
        call(|(body, position): (_, Vector)| self.world.fits(body, position))
    }
}

/// A shape at a pose, in no world.
type Placed = (Shape<D>, Pose<D>);

#[wasm_bindgen]
pub fn ray_against() -> Reply {
    call(|((shape, pose), from, direction, max): (Placed, Vector, Vector, _)| shape.ray(pose, from, direction, max))
}

#[wasm_bindgen]
pub fn cast_against() -> Reply {
    call(|((shape, pose), (moving, from), direction, max): (Placed, Placed, Vector, _)| {
        shape.cast(pose, &moving, from, direction, max)
    })
}

#[wasm_bindgen]
pub fn overlap_against() -> Reply {
    call(|((shape, pose), (other, at)): (Placed, Placed)| shape.overlap(pose, &other, at))
}
