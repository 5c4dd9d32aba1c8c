//! The drift of a pack: the common motion of the bodies that heavy loads join.
//!
//! The mass that such a body gains must steady it among its neighbours, and not against the ground, or a pack that
//! moves as a whole would be dragged. So that mass follows the mean of the pack's own moves, which keeps its momentum.
//! Against a wall, that would multiply the load. So a pack follows only a share of the mean, its *freedom*, which rises
//! while walls bear little of its drive and falls while they bear much.

use super::contacts::Contact;
use super::union_find::UnionFind;
use crate::base::{Dim, Vector, VectorOps, limits, max};
use crate::broad_phase::AwakeProxy;
use crate::store::Motion;

/// A pack gains freedom while walls bear less than this share of its drive.
const LIGHTLY_HELD: f32 = 0.25;
/// The freedom that a step takes for each whole drive that they bear beyond that.
const RATE: f32 = 0.1;
/// A [`Motion::freedom`] of one.
const FREE: f32 = u16::MAX as f32;

/// Sums over a pack's bodies, until [`Packs::average`] makes means of them.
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
    pub fn begin(&mut self, bodies: usize) {
        self.sets.reset(bodies);
        self.places.resize(bodies, 0);
        self.packs.clear();
    }

    /// Takes a contact that carries a load.
    #[inline(always)]
    pub fn join(&mut self, &Contact { bodies: [a, b], normal, share, accumulated, .. }: &Contact<D>) {
        if share > 0.0 && share < 1.0 {
            self.sets.join(a, b);
        } else {
            self.reactions.push(if share > 0.0 { (a, normal * -accumulated) } else { (b, normal * accumulated) });
        }
    }

    /// Takes the bodies of those contacts, in order, once all are joined.
    #[inline(always)]
    pub fn add(&mut self, body: u32, motion: &Motion<D>, own_move: D::Vector, load: f32) {
        let (root, zero) = (self.sets.root(body), D::Vector::ZERO);
        if root == body {
            self.places[body as usize] = self.packs.len() as u32;
            self.packs.push(Pack { mass: 0.0, drive: zero, reaction: zero, load: f32::MIN_POSITIVE, freedom: 0.0 });
        }
        self.places[body as usize] = self.places[root as usize];
        let pack = &mut self.packs[self.places[body as usize] as usize];
        (pack.mass, pack.drive) = (pack.mass + motion.mass, pack.drive + own_move * motion.mass);
        (pack.load, pack.freedom) = (pack.load + load, pack.freedom + load * f32::from(motion.freedom));
    }

    pub fn average(&mut self) {
        for Pack { mass, drive, load, freedom, .. } in &mut self.packs {
            let mean = *drive / *mass;
            // The sums of the greatest masses overflow.
            (*drive, *freedom) =
                (if mean.within(limits::COORDINATE) { mean } else { D::Vector::ZERO }, *freedom / *load);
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
    pub fn freedom(&self, body: u32) -> u16 {
        self.packs[self.places[body as usize] as usize].freedom as u16
    }
}
