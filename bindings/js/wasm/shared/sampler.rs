//! Random points on a shape.

use jostle::Shape;
use jostle_mesh::Spread;
use wasm_bindgen::prelude::*;

use crate::dim::D;
use crate::wire::{Reply, arguments, call, reply_with};

const SPREADS: [Spread; 3] = [Spread::Surface, Spread::Edges, Spread::Vertices];

/// Empty until it is built, because a constructor has no way to reply.
#[wasm_bindgen]
#[derive(Default)]
pub struct Sampler(Option<jostle_mesh::Sampler<D>>);

#[wasm_bindgen]
impl Sampler {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn build(&mut self) -> Reply {
        call(|(shape, spread): (Shape<D>, u32)| {
            self.0 = Some(jostle_mesh::Sampler::shape(&shape, SPREADS[spread as usize])?);
            Ok(())
        })
    }

    /// Replies with a point and a normal for every five random numbers.
    pub fn sample(&self) -> Reply {
        let mut random = arguments::<Vec<f32>>().into_iter();
        reply_with(|results| {
            while let Some(sampler) = self.0.as_ref().filter(|_| random.len() > 0) {
                let sample = sampler.sample(|| random.next().unwrap_or_default());
                results.write((sample.point, sample.normal));
            }
        })
    }
}
