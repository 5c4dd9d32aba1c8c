//! Mass scaling and contact viscosity, for bodies that carried a heavy load in the last step.
//!
//! A push turns with its normal, so one that is long beside the body throws it sideways, and the crowd boils. Two things
//! keep it calm. A loaded body counts as heavier, so that the same force moves it less. And a loaded pair resists
//! sliding, which damps the buckling of force chains. Neither changes where a crowd comes to rest, and both grow from
//! nothing, so a lightly loaded pair keeps its exact shares and all its tangential motion.

use wide::f32x4;

use super::contacts::Contact;
use super::drift::Packs;
use super::stacks::Stacks;
use super::walls::Walls;
use crate::base::{Bits, Dim, Vector, VectorOps, Wide, lanes, max, min};
use crate::broad_phase::{AwakeProxy, BroadPhase};
use crate::scene::Scene;
use crate::store::Motion;

/// A push counts as load beyond this many thicknesses of the pair's thinner collider.
const LIGHT_PUSH: f32 = 0.25;
/// A body is made heavier until its pushes add up to this many of its thicknesses.
const BEARABLE_LOAD: f32 = 3.0;
/// A crowd that presses itself together boils long before that. So a body gains its own mass again for each so many
/// thicknesses of load that it passes on, but at most so many times for each thickness of its own move. An idle body
/// gains nothing, and stays easy to shove.
const BEARABLE_PASSED_ON: f32 = 0.25;
const MOST_SCALING_BY_PACE: f32 = 1000.0;
/// Under a much heavier body, it is made heavier until its pushes add up to so many thicknesses or the masses are in
/// this ratio.
const LOAD_UNDER_HEAVY: f32 = 1.0;
const BEARABLE_RATIO: f32 = 3.0;
/// The mass ratio that stands for a body which cannot be moved.
const IMMOVABLE: f32 = 1e4;
/// In its pack's means, a body counts for at most about so many times the mass of the heaviest that it presses on. A
/// much heavier one wades through the pack, and must not take it along.
const HEAVIEST_IN_PACK: f32 = 30.0;
/// The most push that a contact starts with after scaling, in thicknesses. Under more, it is squeezed.
const LONGEST_PUSH: f32 = 16.0;
/// A pair slides freely until its push is this many times what its own two moves could cause.
const FREE_DEPTH: f32 = 4.0;
/// A fast crowd boils at less depth, so the limit is also this many times, plus so many thicknesses.
const FAST_DEPTH: f32 = 1.25;
const FAST_PUSH: f32 = 0.25;
/// The part of a pair's sliding that a round removes, for each thickness of push beyond that, and at most.
const VISCOSITY: f32 = 6.0;
const MOST_VISCOSITY: f32 = 0.5;

/// The part of a contact's push that counts as load.
#[inline(always)]
pub(super) fn excess_push<D: Dim>(contact: &Contact<D>) -> f32 {
    max(contact.accumulated - LIGHT_PUSH * contact.thickness, 0.0)
}

#[derive(Clone, Copy)]
struct Load<D: Dim> {
    /// The sum of its shares of pushes, and the longest of them. It passes on the rest.
    total: f32,
    longest: f32,
    /// Its largest share of any, which is near 1 under a much heavier body.
    largest_share: f32,
    /// Its mass over the mass that it counts as.
    mobility: f32,
    /// Its own move in this step, in its pack's frame, and the length of that. Until that is found, it is what moving
    /// walls have added.
    motion: D::Vector,
    travel: f32,
    /// Below zero if it has no load.
    radius: f32,
}

impl<D: Dim> Load<D> {
    const NONE: Self = Self {
        total: 0.0,
        longest: 0.0,
        largest_share: 0.0,
        mobility: 1.0,
        motion: D::Vector::ZERO,
        travel: 0.0,
        radius: -1.0,
    };

    /// The share of its mass that counts in its pack. One that has no load is a pack by itself.
    #[inline(always)]
    fn counted(&self) -> f32 {
        if self.total > 0.0 { min(self.largest_share * HEAVIEST_IN_PACK, 1.0) } else { 1.0 }
    }
}

/// What four contacts need besides in the rounds, if any of their bodies is loaded.
#[derive(Clone, Copy)]
pub(super) struct Loaded<D: Dim> {
    /// How much shorter its pushes are than the true masses would make them.
    pub scale: f32x4,
    /// The part of its sliding that a round removes, while its push is above `viscous_from`.
    pub viscosity: f32x4,
    pub viscous_from: f32x4,
    /// The second body's own move less the first's.
    pub relative_motion: Wide<D>,
}

#[derive(Default)]
pub(super) struct Loads<D: Dim> {
    /// By solver body. It is `NONE` for all but the bodies of loaded contacts.
    loads: Vec<Load<D>>,
    pub bodies: Bits,
    stacks: Stacks<D>,
    packs: Packs<D>,
}

impl<D: Dim> Loads<D> {
    pub fn clear(&mut self) {
        self.bodies.iter().for_each(|body| self.loads[body as usize] = Load::NONE);
        self.bodies.clear();
        self.stacks.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    /// Whether a body carries a load, and not as part of a stack.
    pub fn is_packed(&self, body: u32) -> bool {
        self.loads[body as usize].total > 0.0 && self.stacks.axis(body).is_none()
    }

    /// Weighs the pushes that the `loaded` contacts start with. A body that is made heavier by the crowd must press no
    /// harder for that, so its shift starts by trading some of its move for its pack's drift.
    #[inline(never)]
    pub fn weigh(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        contacts: &[Contact<D>],
        loaded: &[u32],
        shoves: &[(u32, D::Vector)],
        shifts: &mut [D::Vector],
    ) {
        self.loads.resize(shifts.len(), Load::NONE);
        let loaded = || loaded.iter().map(|&index| &contacts[index as usize]);
        let (loads, proxies) = (&mut self.loads[..], &broad_phase.listed.proxies[..]);
        let add_load = |contact: &Contact<D>| {
            // One whose island has been released adds zero.
            let excess = excess_push(contact);
            for (body, share) in contact.bodies.into_iter().zip([contact.share, 1.0 - contact.share]) {
                let (load, share) = (&mut loads[body as usize], share * f32::from(excess > 0.0));
                (load.total, load.largest_share) = (load.total + excess * share, max(load.largest_share, share));
                load.longest = max(load.longest, excess * share);
            }
            contact.bodies
        };
        self.bodies.insert_all(shifts.len(), loaded().flat_map(add_load));
        let pressed = loaded().filter(|contact| contact.accumulated > 0.0);
        if self.bodies.iter().any(|body| proxies[body as usize].radius == 0.0) {
            self.stacks.find(loaded().filter(|contact| excess_push(contact) > 0.0), proxies);
        }
        let load_of = |body: u32| [loads[body as usize].total, loads[body as usize].counted()];
        self.packs.find(scene, broad_phase, pressed, &self.bodies, load_of);
        for &(shoved, shove) in shoves {
            if let Some(body) = broad_phase.listed.solver_body_of(scene, shoved)
                && let Some(way) = shove.unit()
                && let load @ Load { total: f32::MIN_POSITIVE.., .. } = &mut loads[body as usize]
            {
                load.motion = shove - way * (way.dot(scene.motions[shoved as usize].slid) * broad_phase.dt);
                self.packs.add_shove(body, shove, proxies[body as usize].core.center(), load.total);
            }
        }
        for body in self.bodies.iter() {
            let (load, proxy) = (&mut loads[body as usize], &proxies[body as usize]);
            if load.total == 0.0 {
                continue;
            }
            let motion = &scene.motions[proxy.tag.body as usize];
            let [drift, frame] = self.packs.drift_and_frame(body, load.motion);
            (load.motion, load.radius) = (motion.slid * broad_phase.dt - frame, proxy.radius);
            load.travel = load.motion.length();
            let per_thickness = 0.5 / motion.min_extent;
            let (total, passed_on) = (load.total * per_thickness, (load.total - load.longest) * per_thickness);
            let ratio = load.largest_share / max(1.0 - load.largest_share, 1.0 / IMMOVABLE);
            let by_neighbour = max(min(total / LOAD_UNDER_HEAVY, ratio / BEARABLE_RATIO), 1.0);
            let by_drive = min(passed_on / BEARABLE_PASSED_ON, load.travel * per_thickness * MOST_SCALING_BY_PACE);
            let pressing = load.motion - drift;
            let (by_drive, pressing) = match self.stacks.axis(body) {
                Some(axis) => (0.0, axis * axis.dot(pressing)),
                None => (by_drive, pressing),
            };
            let scaling = max(total / BEARABLE_LOAD, by_neighbour) + by_drive;
            load.mobility = 1.0 / scaling;
            shifts[body as usize] -= pressing * (1.0 - by_neighbour / scaling);
            if !shoves.is_empty() {
                let scaled_mass = proxy.mass * load.counted() * scaling;
                self.packs.add_bulk(body, proxy.core.center(), motion.min_extent, load.total, scaled_mass);
            }
        }
    }

    /// Tells the packs how hard the walls have held them.
    #[inline(never)]
    pub fn hold(&mut self, proxies: &[AwakeProxy<D>], walls: &Walls<D>) {
        let pushes = walls.pushes().filter(|&(body, _)| self.bodies.contains(body));
        let scaling = |load: &Load<D>| load.counted() / load.mobility;
        self.packs.hold(proxies, pushes.map(|(body, push)| (body, push * scaling(&self.loads[body as usize]))));
    }

    /// Leaves each loaded body with its pack's freedom, for the next step.
    pub fn store(&self, proxies: &[AwakeProxy<D>], motions: &mut [Motion<D>]) {
        for body in self.bodies.iter() {
            motions[proxies[body as usize].tag.body as usize].freedom = self.packs.freedom(body);
        }
    }

    /// Scales the shares and the pushes of four contacts, unless none of their bodies is in a loaded contact.
    #[inline(always)]
    pub fn scale(&self, contacts: &[&Contact<D>; 4], share: &mut f32x4, accumulated: &mut f32x4) -> Option<Loaded<D>> {
        if !contacts.iter().any(|contact| contact.bodies.iter().any(|&body| self.bodies.contains(body))) {
            return None;
        }
        let load = |lane: usize, side: usize| &self.loads[contacts[lane].bodies[side] as usize];
        let (a, b) =
            ([load(0, 0), load(1, 0), load(2, 0), load(3, 0)], [load(0, 1), load(1, 1), load(2, 1), load(3, 1)]);
        let (of_a, of_b, thickness) = (*share, f32x4::ONE - *share, lanes(contacts, |contact| contact.thickness));
        let (mut mobility_a, mut mobility_b) = (lanes(&a, |load| load.mobility), lanes(&b, |load| load.mobility));
        let mut most_viscosity = f32x4::splat(MOST_VISCOSITY);
        if !self.stacks.is_empty() {
            most_viscosity *=
                f32x4::from(self.stacks.free(contacts, [mobility_a.as_mut_array(), mobility_b.as_mut_array()]));
        }
        let weight = of_a * mobility_a;
        // Exactly 1 if neither body is loaded.
        let scale = weight + of_b * mobility_b;
        let (travel_a, travel_b) = (lanes(&a, |load| load.travel), lanes(&b, |load| load.travel));
        let (radius_a, radius_b) = (lanes(&a, |load| load.radius), lanes(&b, |load| load.radius));
        // A pair with no load may start with a long push, out of a tangle. It must fare as in a batch with none.
        let unloaded = radius_a.fast_max(radius_b).simd_lt(f32x4::ZERO);
        // A round body is squeezed out from under a heavier one, but a flat one must let it slide.
        let are_round = radius_a.fast_min(radius_b).simd_gt(f32x4::ZERO);
        let travel = are_round.select(travel_a + travel_b, travel_a * of_b + travel_b * of_a);
        let yielding = are_round.select(of_a.fast_max(of_b), of_a * of_b);
        // Where one body cannot be moved there is no viscosity.
        let own_push = yielding.simd_gt(f32x4::ZERO).select(travel / yielding, f32x4::splat(f32::INFINITY));
        let free_push = (own_push * FREE_DEPTH).fast_min(own_push * FAST_DEPTH + thickness * FAST_PUSH);
        let viscous_from = (thickness * LIGHT_PUSH).fast_max(free_push) * scale;
        let longest = thickness * LONGEST_PUSH + (unloaded & f32x4::splat(f32::MAX));
        (*share, *accumulated) = (weight / scale, (*accumulated * scale).fast_min(longest));
        let viscosity = (*accumulated - viscous_from) * VISCOSITY / thickness;
        Some(Loaded {
            scale,
            viscosity: viscosity.fast_min(most_viscosity) & viscosity.simd_gt(f32x4::ZERO) & !unloaded,
            viscous_from,
            relative_motion: Wide::of(&b, |load| load.motion) - Wide::of(&a, |load| load.motion),
        })
    }
}
