//! Bodies of several parts that have been put into each other, and whose parts push opposite ways.
//!
//! No round can part a ball from the seam between two boxes of one body, or two cups that are hooked together. Such a
//! pair is parted by the mover's search for room, as it would be if one of them were a wall.

use super::contacts::{Contact, ContactFlags};
use crate::base::{Bits, Dim, Vector, VectorOps, sort_by_key};
use crate::broad_phase::{BroadPhase, pair_of};
use crate::mover::{Buffers, Mover};
use crate::scene::Scene;
use crate::store::{ColliderFlags, NONE};

/// A pair is passed over once both its bodies have been in so many tests, so a heap takes a few tests a body.
const MOST_TESTS: u8 = 8;
/// The second body's way out is taken if it is this part of the first's or less.
const SHORTER: f32 = 0.9;

struct Tangle<D: Dim> {
    /// The solver body that yields more, and the other.
    bodies: [u32; 2],
    /// The one of their contacts that starts with the whole push.
    contact: usize,
    way_out: D::Vector,
}

/// The same for two bodies in either order.
fn key([a, b]: [u32; 2]) -> u64 {
    pair_of(a, b)
}

#[inline(never)]
fn tangle_of<D: Dim>(sorted: &[Tangle<D>], bodies: [u32; 2]) -> Option<&Tangle<D>> {
    sorted.get(sorted.binary_search_by_key(&key(bodies), |tangle| key(tangle.bodies)).ok()?)
}

#[derive(Default)]
pub(super) struct Tangles<D: Dim> {
    /// Sorted by key.
    tangles: Vec<Tangle<D>>,
    /// By solver body.
    tests: Vec<u8>,
    /// The pairs that a load squeezes together, and the solver bodies in those that are not tangled.
    loaded: Vec<[u32; 2]>,
    pressed: Bits,
    buffers: Option<Box<Buffers<D>>>,
}

impl<D: Dim> Tangles<D> {
    pub fn clear(&mut self) {
        self.tangles.clear();
    }

    /// Looks among the pairs that start deep, or that the last step left squeezed. One that is pressed may have no
    /// room to part in, and trying would only stir its crowd.
    #[inline(never)]
    pub fn find(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, contacts: &[Contact<D>]) {
        let Self { tangles, tests, loaded, pressed, buffers } = self;
        let mut mover = Mover::new(scene, &[], 0.0, buffers.get_or_insert_default());
        let body = |solver_body: u32| broad_phase.listed.proxies[solver_body as usize].tag.body;
        let is_solid = |&collider: &u32| scene.proxies[collider as usize].is(ColliderFlags::SOLID);
        let has_several = |&own: &u32| scene.active_colliders(body(own)).filter(is_solid).nth(1).is_some();
        tests.clear();
        tests.resize(broad_phase.listed.proxies.len(), 0);
        for (index, contact) in contacts.iter().enumerate() {
            if !(contact.is_deep() || contact.is(ContactFlags::WAS_SQUEEZED) && contact.gap < 0.0) {
                continue;
            }
            let ([a, b], push) = (contact.bodies, contact.normal * contact.gap);
            let (bodies, push) = if contact.share < 0.5 { ([b, a], -push) } else { ([a, b], push) };
            let is_concave = broad_phase.has_concave_side(contact.pair);
            let is_composite = is_concave || bodies.iter().any(has_several);
            // The search knows no sides, so two that have run into each other are left to the rounds.
            let [of_a, of_b] = bodies.map(|own| scene.motions[body(own) as usize].velocity);
            let has_side = -contact.gap < 2.0 * (of_b - of_a).length() * broad_phase.dt;
            let is_tested = is_composite && !has_side && bodies.iter().any(|&body| tests[body as usize] < MOST_TESTS);
            if is_tested {
                bodies.iter().for_each(|&body| tests[body as usize] = tests[body as usize].saturating_add(1));
            }
            if is_tested && mover.is_tangled(bodies.map(body), push, if is_concave { [NONE; 2] } else { contact.key.0 })
            {
                tangles.push(Tangle { bodies, contact: index, way_out: D::Vector::ZERO });
            } else if (is_tested || !is_composite || has_side) && contact.is(ContactFlags::WARM_STARTED) {
                loaded.push(bodies);
            }
        }
        sort_by_key(tangles, |tangle| (key(tangle.bodies), tangle.contact));
        pressed.clear();
        let plain = loaded.drain(..).filter(|&bodies| tangle_of(tangles, bodies).is_none());
        plain.flatten().for_each(|body| pressed.set(body, true));
        let mut last = 0;
        tangles.retain_mut(|Tangle { bodies, way_out, .. }| {
            let is_first = std::mem::replace(&mut last, key(*bodies)) != last;
            let is_wanted = is_first && !bodies.iter().any(|&body| pressed.contains(body));
            if !is_wanted {
                return false;
            }
            // A wall may bar the short way to one of the two and not to the other.
            let [a, b] = bodies.map(body);
            let of_first = mover.way_out([a, b], f32::INFINITY);
            let reach = of_first.map_or(f32::INFINITY, |way| SHORTER * way.length());
            let of_second = mover.way_out([b, a], reach).filter(|way| *way != D::Vector::ZERO);
            of_second.map(|way| -way).or(of_first).map(|found| *way_out = found).is_some()
        });
    }

    /// Gives the tangled pairs' contacts, from `first` on, the planes that they have at the end of their ways out.
    #[inline(never)]
    pub fn undo(&self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, contacts: &mut [Contact<D>], first: usize) {
        if self.tangles.is_empty() {
            return;
        }
        for (index, contact) in contacts.iter_mut().enumerate().skip(first) {
            let Some(tangle) = tangle_of(&self.tangles, contact.bodies) else { continue };
            let [a, b] = contact.bodies.map(|body| tangle.way_out * f32::from(body == tangle.bodies[0]));
            contact.accumulated = 0.0;
            contact.flags.remove(ContactFlags::WARM_STARTED | ContactFlags::WAS_SQUEEZED);
            match (b - a).unit().filter(|_| index == tangle.contact) {
                Some(normal) => {
                    (contact.normal, contact.accumulated) = (normal, (b - a).length());
                    contact.gap = -contact.accumulated;
                }
                None => _ = contact.retest(scene, broad_phase, [a, b]),
            }
            // A test on the way there would find the tangle again.
            if contact.gap <= contact.tolerance {
                contact.retest_at = f32::NEG_INFINITY;
            }
        }
    }
}
