//! The drift of a pack: the common motion of the bodies that heavy loads join.
//!
//! The mass that such a body gains must steady it among its neighbours, and not against the ground, or a pack that
//! moves as a whole would be dragged. So that mass follows the mean of the pack's own moves, which keeps its momentum.
//! Against a wall, that would multiply the load. So a pack follows only a share of the mean, its *freedom*, which rises
//! while walls bear little of its drive and falls while they bear much.

use super::contacts::Contact;
use super::union_find::UnionFind;
use crate::base::{Bits, Dim, Vector, VectorOps, limits, max};
use crate::broad_phase::{AwakeProxy, BroadPhase};
use crate::scene::Scene;
use crate::store::Motion;

/// A pack gains freedom while walls bear less than this share of its drive.
const LIGHTLY_HELD: f32 = 0.25;
/// The freedom that a step takes for each whole drive that they bear beyond that.
const RATE: f32 = 0.1;
/// A [`Motion::freedom`] of one.
const FREE: f32 = u8::MAX as f32;

/// Two totals over a pack's bodies, and means that are weighted by one of those.
#[derive(Clone, Copy)]
struct Pack<D: Dim> {
    mass: f32,
    /// Their own moves, by mass.
    drive: D::Vector,
    /// The pushes of what they cannot move, by mass.
    reaction: D::Vector,
    load: f32,
    /// By load, so that a body which has just joined at the rim counts for little.
    freedom: f32,
}

#[derive(Default)]
pub(super) struct Packs<D: Dim> {
    sets: UnionFind,
    /// By solver body: its pack's place in the list.
    places: Vec<u32>,
    packs: Vec<Pack<D>>,
    /// Each is a body, and a push from something that it cannot move.
    reactions: Vec<(u32, D::Vector)>,
}

impl<D: Dim> Packs<D> {
    /// Finds the packs, given the contacts that carry a load, all their bodies, and each one's load.
    #[inline(never)]
    pub fn find<'a>(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        loaded: impl Iterator<Item = &'a Contact<D>>,
        bodies: &Bits,
        load_of: impl Fn(u32) -> f32,
    ) {
        let Self { sets, places, packs, reactions } = self;
        let (proxies, zero) = (&broad_phase.listed.proxies[..], D::Vector::ZERO);
        let mut sets = sets.reset(proxies.len());
        for &Contact { bodies: [a, b], normal, share, accumulated, .. } in loaded {
            if share > 0.0 && share < 1.0 {
                sets.join(a, b);
            } else {
                reactions.push(if share > 0.0 { (a, normal * -accumulated) } else { (b, normal * accumulated) });
            }
        }
        packs.clear();
        places.resize(proxies.len(), 0);
        let (places, motions) = (&mut places[..], &scene.motions[..]);
        for body in bodies.iter() {
            // Its parent is lower, and so has a place already.
            let place = match sets.parent(body) {
                Some(parent) => places[parent as usize],
                None => {
                    packs.push(Pack { mass: 0.0, drive: zero, reaction: zero, load: f32::MIN_POSITIVE, freedom: 0.0 });
                    packs.len() as u32 - 1
                }
            };
            places[body as usize] = place;
            let (pack, load) = (&mut packs[place as usize], load_of(body));
            let Motion { mass, slid, freedom, .. } = motions[proxies[body as usize].tag.body as usize];
            (pack.mass, pack.drive) = (pack.mass + mass, pack.drive + slid * mass);
            (pack.load, pack.freedom) = (pack.load + load, pack.freedom + load * f32::from(freedom));
        }
        for Pack { mass, drive, load, freedom, .. } in packs {
            let mean = *drive / *mass * broad_phase.dt;
            // The sums of the greatest masses overflow.
            (*drive, *freedom) = (if mean.within(limits::COORDINATE) { mean } else { zero }, *freedom / *load);
        }
    }

    /// The move that a body's gained mass follows.
    #[inline(always)]
    pub fn drift(&self, body: u32) -> D::Vector {
        let pack = &self.packs[self.places[body as usize] as usize];
        pack.drive * (pack.freedom * (1.0 / FREE))
    }

    /// Renews each pack's freedom, given how far walls would have pushed the true masses of its bodies.
    pub fn hold(&mut self, proxies: &[AwakeProxy<D>], pushes: impl Iterator<Item = (u32, D::Vector)>) {
        self.reactions.extend(pushes);
        for (body, push) in self.reactions.drain(..) {
            let pack = &mut self.packs[self.places[body as usize] as usize];
            pack.reaction += push * (proxies[body as usize].mass / pack.mass);
        }
        for Pack { drive, reaction, freedom, .. } in &mut self.packs {
            *freedom += (LIGHTLY_HELD - reaction.length() / max(drive.length(), f32::MIN_POSITIVE)) * (RATE * FREE);
        }
    }

    #[inline(always)]
    pub fn freedom(&self, body: u32) -> u8 {
        self.packs[self.places[body as usize] as usize].freedom as u8
    }
}
