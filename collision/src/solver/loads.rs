//! Mass scaling and contact viscosity, for bodies that carried a heavy load in the last step.
//!
//! A push turns with its normal, so one that is long beside the body throws it sideways, and the crowd boils. Two things
//! keep it calm. A loaded body counts as heavier, so that the same force moves it less. And a loaded pair resists
//! sliding, which damps the buckling of force chains. Neither changes where a crowd comes to rest, and both grow from
//! nothing, so a lightly loaded pair keeps its exact shares and all its tangential motion.

use super::contacts::Contact;
use crate::base::{Dim, Vector, max, min};
use crate::broad_phase::BroadPhase;
use crate::scene::Scene;

/// A push counts as load beyond this many thicknesses of the pair's thinner collider.
pub(super) const LIGHT_PUSH: f32 = 0.25;
/// A body is made heavier until its pushes add up to this many of its thicknesses, but by no more than `MOST_SCALING`.
const BEARABLE_LOAD: f32 = 3.0;
const MOST_SCALING: f32 = 64.0;
/// Under a much heavier body, it is made heavier until they add up to so many thicknesses or the masses are in this
/// ratio.
const LOAD_UNDER_HEAVY: f32 = 1.0 / 16.0;
const BEARABLE_RATIO: f32 = 3.0;
/// The mass ratio that stands for a body which cannot be moved.
const IMMOVABLE: f32 = 1e4;
/// The most push that a contact starts with after scaling, in thicknesses. Under more, it is squeezed.
const LONGEST_PUSH: f32 = 8.0;
/// A pair slides freely until its push is this many times what its own two moves could cause.
const FREE_DEPTH: f32 = 4.0;
/// A fast crowd boils at less depth, so the limit is also this many times, plus so many thicknesses.
const FAST_DEPTH: f32 = 1.25;
const FAST_PUSH: f32 = 0.5;
/// The part of a pair's sliding that a round removes, for each thickness of push beyond that, and at most.
const VISCOSITY: f32 = 0.5;
const MOST_VISCOSITY: f32 = 0.5;

#[derive(Clone, Copy, Default)]
struct Load<D: Dim> {
    /// The sum of its shares of pushes.
    total: f32,
    /// The largest of those shares, which is near 1 under a much heavier body.
    largest_share: f32,
    /// Its mass over the mass that it counts as.
    mobility: f32,
    /// Its own move in this step, and the length of that.
    motion: D::Vector,
    travel: f32,
    is_round: bool,
}

/// A contact as the rounds solve it.
#[derive(Clone, Copy)]
pub(super) struct Scaled<D: Dim> {
    pub share: f32,
    pub accumulated: f32,
    /// How much shorter its pushes are than the true masses would make them.
    pub scale: f32,
    /// The part of its sliding that a round removes, while its push is above `viscous_from`.
    pub viscosity: f32,
    pub viscous_from: f32,
    /// The second body's own move less the first's.
    pub relative_motion: D::Vector,
}

#[derive(Default)]
pub(super) struct Loads<D: Dim> {
    /// By solver body. Empty if nothing is loaded.
    loads: Vec<Load<D>>,
}

impl<D: Dim> Loads<D> {
    pub fn clear(&mut self) {
        self.loads.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.loads.is_empty()
    }

    /// Weighs the pushes that the contacts start with. A body that is made heavier by the crowd must press no harder for
    /// that, so its shift starts by taking back some of its move.
    #[inline(never)]
    pub fn weigh(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        contacts: &[Contact<D>],
        shifts: &mut [D::Vector],
    ) {
        self.loads.resize(shifts.len(), Load { mobility: 1.0, ..Load::default() });
        for contact in contacts {
            let excess = contact.accumulated - LIGHT_PUSH * contact.thickness;
            if excess > 0.0 {
                for (body, share) in contact.bodies.into_iter().zip([contact.share, 1.0 - contact.share]) {
                    let load = &mut self.loads[body as usize];
                    (load.total, load.largest_share) = (load.total + excess * share, max(load.largest_share, share));
                }
            }
        }
        for ((load, proxy), shift) in self.loads.iter_mut().zip(&broad_phase.listed.proxies).zip(shifts) {
            if load.total > 0.0 {
                let motion = &scene.motions[proxy.tag.body as usize];
                let thicknesses = load.total / (2.0 * motion.min_extent);
                let ratio = load.largest_share / max(1.0 - load.largest_share, 1.0 / IMMOVABLE);
                let by_neighbour = max(min(thicknesses / LOAD_UNDER_HEAVY, ratio / BEARABLE_RATIO), 1.0);
                let scaling = max(min(thicknesses / BEARABLE_LOAD, MOST_SCALING), by_neighbour);
                (load.motion, load.is_round) = (motion.slid * broad_phase.dt, proxy.radius > 0.0);
                (load.travel, load.mobility) = (load.motion.length(), 1.0 / scaling);
                *shift -= load.motion * (1.0 - by_neighbour / scaling);
            }
        }
    }

    #[inline(always)]
    pub fn scale(&self, contact: &Contact<D>) -> Scaled<D> {
        let (a, b) = (&self.loads[contact.bodies[0] as usize], &self.loads[contact.bodies[1] as usize]);
        let (of_a, of_b) = (contact.share, 1.0 - contact.share);
        // Exactly 1 if neither body is loaded.
        let scale = of_a * a.mobility + of_b * b.mobility;
        // A round body is squeezed out from under a heavier one, but a flat one must let it slide.
        let own_push = if a.is_round & b.is_round {
            (a.travel + b.travel) / max(of_a, of_b)
        } else {
            (a.travel * of_b + b.travel * of_a) / (of_a * of_b)
        };
        let free_push = min(FREE_DEPTH * own_push, FAST_DEPTH * own_push + FAST_PUSH * contact.thickness);
        // Where one body cannot be moved that is infinite or not a number, which `max` passes on: there is no viscosity.
        let viscous_from = max(LIGHT_PUSH * contact.thickness, free_push) * scale;
        let accumulated = min(contact.accumulated * scale, LONGEST_PUSH * contact.thickness);
        Scaled {
            share: of_a * a.mobility / scale,
            accumulated,
            scale,
            viscosity: min(max(VISCOSITY * (accumulated - viscous_from) / contact.thickness, 0.0), MOST_VISCOSITY),
            viscous_from,
            relative_motion: b.motion - a.motion,
        }
    }
}
