//! The drift of a pack: the common motion of the bodies that heavy loads join.
//!
//! The mass that such a body gains must steady it among its neighbours, and not against the ground, or a pack that
//! moves as a whole would be dragged. So that mass follows the mean of the pack's own moves, which keeps its momentum.
//! Against a wall, that would multiply the load. So a pack follows only a share of the mean, its *freedom*, which rises
//! while walls bear little of its drive and falls while they bear much.
//!
//! The freedom goes below zero while moving walls drive the pack before them. It is then the share of their move that
//! the pack follows, which [`Shove`] finds.

use super::contacts::Contact;
use super::shove::Shove;
use super::union_find::UnionFind;
use crate::base::{Bits, Dim, Vector, VectorOps, limits, max};
use crate::broad_phase::{AwakeProxy, BroadPhase};
use crate::scene::Scene;
use crate::store::Motion;

/// Walls hold a pack when they bear this share of its drive, as seen from them.
const HOLDING: f32 = 0.25;
/// The freedom that a step takes for each whole drive that they bear beyond that.
const RATE: f32 = 0.1;
/// A [`Motion::freedom`] of one.
const FREE: f32 = i8::MAX as f32;

/// Totals over a pack's bodies, and means that are weighted by those.
#[derive(Clone, Copy, Default)]
struct Pack<D: Dim> {
    mass: f32,
    /// Their own moves, by mass.
    drive: D::Vector,
    /// The pushes of what they cannot move, by mass.
    reaction: D::Vector,
    load: f32,
    /// By load, so that a body which has just joined at the rim counts for little.
    freedom: f32,
    shove: Shove<D>,
}

impl<D: Dim> Pack<D> {
    fn next_freedom(&self) -> f32 {
        let &Self { drive, reaction, freedom, ref shove, .. } = self;
        let rise = (HOLDING - reaction.length() / max(drive.length(), f32::MIN_POSITIVE)) * (RATE * FREE);
        if freedom > 0.0 || (freedom == 0.0 && rise > 0.0) || shove.travel.is_zero() {
            return max(freedom + rise, 0.0);
        }
        shove.next_share(freedom * (-1.0 / FREE), drive, HOLDING) * -FREE
    }
}

#[derive(Default)]
pub(super) struct Packs<D: Dim> {
    sets: UnionFind,
    /// By solver body: its pack's place in the list.
    places: Vec<u32>,
    packs: Vec<Pack<D>>,
    /// Each is a body, and a push from something that it cannot move.
    reactions: Vec<(u32, D::Vector)>,
    /// The bodies that moving walls have shoved.
    shoved: Bits,
}

impl<D: Dim> Packs<D> {
    /// Finds the packs, given the contacts that carry a load, all their bodies, and each one's load and
    /// the share of its mass that counts.
    #[inline(never)]
    pub fn find<'a>(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        loaded: impl Iterator<Item = &'a Contact<D>>,
        bodies: &Bits,
        load_of: impl Fn(u32) -> [f32; 2],
    ) {
        let Self { sets, places, packs, reactions, shoved } = self;
        let proxies = &broad_phase.listed.proxies[..];
        let mut sets = sets.reset(proxies.len());
        for &Contact { bodies: [a, b], normal, share, accumulated, .. } in loaded {
            if share > 0.0 && share < 1.0 {
                sets.join(a, b);
            } else {
                reactions.push(if share > 0.0 { (a, normal * -accumulated) } else { (b, normal * accumulated) });
            }
        }
        packs.clear();
        shoved.clear();
        places.resize(proxies.len(), 0);
        let (places, motions) = (&mut places[..], &scene.motions[..]);
        for body in bodies.iter() {
            // Its parent is lower, and so has a place already.
            let place = match sets.parent(body) {
                Some(parent) => places[parent as usize],
                None => {
                    packs.push(Pack { load: f32::MIN_POSITIVE, ..Pack::default() });
                    packs.len() as u32 - 1
                }
            };
            places[body as usize] = place;
            let (pack, [load, counted]) = (&mut packs[place as usize], load_of(body));
            let Motion { mass, slid, freedom, .. } = motions[proxies[body as usize].tag.body as usize];
            let mass = mass * counted;
            (pack.mass, pack.drive) = (pack.mass + mass, pack.drive + slid * mass);
            (pack.load, pack.freedom) = (pack.load + load, pack.freedom + load * f32::from(freedom));
        }
        for Pack { mass, drive, load, freedom, .. } in packs {
            let mean = *drive / *mass * broad_phase.dt;
            // The sums of the greatest masses overflow.
            *drive = if mean.within(limits::COORDINATE) { mean } else { D::Vector::ZERO };
            *freedom /= *load;
        }
    }

    #[inline(always)]
    fn of(&mut self, body: u32) -> &mut Pack<D> {
        &mut self.packs[self.places[body as usize] as usize]
    }

    /// Notes how far moving walls have shoved a body that has a load.
    pub fn add_shove(&mut self, body: u32, travel: D::Vector, center: D::Vector, load: f32) {
        self.shoved.set(body, true);
        self.of(body).shove.add(travel, center, load);
    }

    /// Notes where a body that has a load is, and the mass that it counts as. It is needed only after shoves.
    #[inline(never)]
    pub fn add_bulk(&mut self, body: u32, center: D::Vector, extent: f32, load: f32, scaled_mass: f32) {
        let is_shoved = self.shoved.contains(body);
        let pack = self.of(body);
        pack.shove.scaling += scaled_mass / pack.mass;
        pack.shove.add_width(center, extent, [load, pack.load], is_shoved);
    }

    /// The move that a body's gained mass follows, and that of the frame which its own move is measured in, given what
    /// walls have `added` to that move.
    #[inline(always)]
    pub fn drift_and_frame(&mut self, body: u32, added: D::Vector) -> [D::Vector; 2] {
        let pack = self.of(body);
        let freedom = pack.freedom * (1.0 / FREE);
        if freedom < 0.0 {
            [D::Vector::ZERO, (added - pack.shove.travel) * freedom]
        } else {
            [pack.drive * freedom, D::Vector::ZERO]
        }
    }

    /// Renews each pack's freedom, given how far walls would have pushed the counted masses of its bodies.
    pub fn hold(&mut self, proxies: &[AwakeProxy<D>], pushes: impl Iterator<Item = (u32, D::Vector)>) {
        self.reactions.extend(pushes);
        for (body, push) in self.reactions.drain(..) {
            let pack = &mut self.packs[self.places[body as usize] as usize];
            let push = push * (proxies[body as usize].mass / pack.mass);
            pack.reaction += push;
            pack.shove.add_push(push, self.shoved.contains(body));
        }
        self.packs.iter_mut().for_each(|pack| pack.freedom = pack.next_freedom());
    }

    #[inline(always)]
    pub fn freedom(&self, body: u32) -> i8 {
        self.packs[self.places[body as usize] as usize].freedom as i8
    }
}
