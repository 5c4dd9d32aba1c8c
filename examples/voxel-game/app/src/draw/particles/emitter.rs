//! Points on a model, from the engine's mesh sampling.

use jostle::Dim3;
use jostle_mesh::{Mesh, Sample, Sampler, Spread};

/// Particles a second for each of a model's triangles, at the default rate.
const PER_TRIANGLE: f32 = 0.1;

const MOST_PER_SECOND: f32 = 500.0;

/// The nearer a model is, the more of it is worth covering.
pub fn spread_at(distance: f32) -> Spread {
    match distance {
        ..=20.0 => Spread::Surface,
        ..=50.0 => Spread::Edges,
        _ => Spread::Vertices,
    }
}

/// Built once for a model and shared by all its copies.
pub struct Emitter {
    samplers: [(Spread, Sampler<Dim3>); 3],
    triangles: usize,
}

impl Emitter {
    pub fn new(mesh: &Mesh) -> Self {
        let sampler = |spread| (spread, Sampler::mesh(mesh, spread).expect("every model has some area"));
        Self {
            samplers: [Spread::Surface, Spread::Edges, Spread::Vertices].map(sampler),
            triangles: mesh.triangles().len(),
        }
    }

    /// Particles a second, at `boost` times the default rate.
    pub fn rate(&self, boost: f32) -> f32 {
        (self.triangles as f32 * PER_TRIANGLE * boost).min(MOST_PER_SECOND)
    }

    pub fn sample(&self, spread: Spread, random: &mut fastrand::Rng) -> Sample<Dim3> {
        let (_, sampler) = self.samplers.iter().find(|(its, _)| *its == spread).unwrap_or(&self.samplers[0]);
        sampler.sample(|| random.f32())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::models::{Model, part};

    fn block_emitter() -> Emitter {
        Emitter::new(&Model::default().with([part(0, [0.0; 3], [32.0; 3])]).mesh())
    }

    #[test]
    fn near_models_emit_from_faces_then_edges_then_corners() {
        let (emitter, mut random) = (block_emitter(), fastrand::Rng::with_seed(1));
        // How many of a point's coordinates are at the cube's limits: 1 on a face, 2 on an edge, 3 at a corner.
        let mut limits_at = |distance| {
            let point = emitter.sample(spread_at(distance), &mut random).point;
            point.to_array().iter().filter(|along| (along.abs() - 1.0).abs() < 1e-6).count()
        };
        assert!((0..50).all(|_| limits_at(20.0) == 1));
        assert!((0..50).filter(|_| limits_at(50.0) == 2).count() > 15);
        assert!((0..50).all(|_| limits_at(50.1) == 3));
    }

    #[test]
    fn the_rate_follows_the_triangles_up_to_a_limit() {
        assert!((block_emitter().rate(1.0) - 1.2).abs() < 1e-6);
        assert_eq!(block_emitter().rate(1e4), 500.0);
    }
}
