//! More planes for pairs with a concave polygon, which can touch in several places at once.
//!
//! A pair starts with the plane of its deepest parts, and gains one for any others that a round leaves overlapping.
//! Its record keeps their net push, which the next step shares out again between the planes on either side of it.

use arrayvec::ArrayVec;

use super::contacts::{Contact, ContactFlags};
use super::loads::excess_push;
use super::narrow_phase::NarrowPhase;
use super::warm_start::record_of;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::broad_phase::BroadPhase;
use crate::geometry::Separation;
use crate::scene::Scene;

const MOST_PLANES: usize = 4;
/// The cosine between two normals that count as one.
const PARALLEL: f32 = 0.99;
/// The gap that a step may leave between two parts that push each other, in thicknesses.
const LEFT_OPEN: f32 = 0.02;
/// How far a test looks for other parts, in thicknesses.
const RANGE: f32 = 0.1;
/// A plane that would take less than this part of a pair's push starts with none. It may be an inner edge's.
const LEAST_SHARE: f32 = 0.02;

struct Watched<D: Dim> {
    /// The pair's contacts.
    contacts: ArrayVec<u32, MOST_PLANES>,
    /// The second body's shift less the first's at the last test, and how far from that it needs no more planes.
    tested_at: D::Vector,
    clearance: f32,
}

#[derive(Default)]
pub(super) struct ConcavePairs<D: Dim> {
    watched: Vec<Watched<D>>,
    /// How many contacts have been looked at.
    seen: usize,
    /// How the parts of one pair stand.
    near: Vec<Separation<D>>,
}

impl<D: Dim> ConcavePairs<D> {
    pub fn clear(&mut self) {
        self.watched.clear();
        self.seen = 0;
    }

    #[inline(never)]
    fn watch(&mut self, broad_phase: &BroadPhase<D>, contacts: &[Contact<D>]) {
        for (index, contact) in contacts.iter().enumerate().skip(self.seen) {
            if broad_phase.has_concave_side(contact.pair) {
                let contacts = ArrayVec::from_iter([index as u32]);
                self.watched.push(Watched { contacts, tested_at: D::Vector::ZERO, clearance: max(contact.gap, 0.0) });
            }
        }
    }

    /// Shares out the pushes that the pairs start with.
    #[inline(never)]
    pub fn warm_start(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, narrow_phase: &mut NarrowPhase<D>) {
        let NarrowPhase { contacts, recalled, .. } = narrow_phase;
        self.watch(broad_phase, contacts);
        let mut records = &scene.contacts.pairs.live[..];
        for watched in &mut self.watched {
            let first = contacts[watched.contacts[0] as usize];
            let last = record_of(&first, &mut records).filter(|_| first.is(ContactFlags::WARM_STARTED));
            let Some(last) = last else { continue };
            let [a, b] = broad_phase.proxies(first.pair).map(|proxy| scene.motions[proxy.tag.body as usize].slid);
            let opened = (b - a).length() * broad_phase.dt + LEFT_OPEN * first.thickness;
            list_near(scene, broad_phase, &first, D::Vector::ZERO, &mut self.near);
            let [main, second] = share_out(last.normal * first.accumulated, &self.near, opened);
            if let Some((plane, push)) = main {
                contacts[watched.contacts[0] as usize] = first.on_plane(plane, push);
            }
            if let Some((plane, push)) = second {
                let second = first.on_plane(plane, push);
                recalled.loaded.extend((excess_push(&second) > 0.0).then_some(contacts.len() as u32));
                watched.add(contacts, second);
            }
            watched.measure_clearance(contacts, &self.near);
        }
        self.seen = contacts.len();
    }

    /// Gives the number of narrow tests made. A pair that is squeezed gains no planes, which would only fight its own.
    #[inline(never)]
    pub fn add_planes(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        contacts: &mut Vec<Contact<D>>,
        shifts: &[D::Vector],
    ) -> u32 {
        self.watch(broad_phase, contacts);
        let mut tests = 0;
        for watched in self.watched.iter_mut().filter(|watched| !watched.contacts.is_full()) {
            let first = &contacts[watched.contacts[0] as usize];
            let both @ [a, b] = first.shifts_in(shifts);
            if (b - a - watched.tested_at).length() <= watched.clearance + first.tolerance
                || first.is(ContactFlags::SOFT)
            {
                continue;
            }
            list_near(scene, broad_phase, first, a - b, &mut self.near);
            (watched.tested_at, tests) = (b - a, tests + 1);
            // A known plane that is overlapped as deeply will part the two in time.
            let is_new = |near: &&Separation<D>| {
                near.gap < -first.tolerance
                    && !watched.planes(contacts).any(|known| {
                        known.normal.dot(near.normal) > PARALLEL && known.gap_at(both) <= near.gap + first.tolerance
                    })
            };
            if let Some(near) = self.near.iter().filter(is_new).reduce(|a, b| if b.gap < a.gap { b } else { a }) {
                let plane = Separation { gap: near.gap - near.normal.dot(b - a), ..near.moved((b - a) * 0.5) };
                watched.add(contacts, Contact { closest: near.gap, ..first.on_plane(plane, 0.0) });
            }
            watched.measure_clearance(contacts, &self.near);
        }
        self.seen = contacts.len();
        tests
    }

    /// Gives each pair's first contact the net push of all its planes, and the point of the one that pushed most.
    #[inline(never)]
    pub fn join(&self, contacts: &mut [Contact<D>], shifts: &[D::Vector]) {
        for watched in self.watched.iter().filter(|watched| watched.contacts.len() > 1) {
            let first = contacts[watched.contacts[0] as usize];
            let both @ [a, b] = first.shifts_in(shifts);
            let (mut net, mut gap, mut most, mut point) = (D::Vector::ZERO, f32::INFINITY, 0.0, first.point);
            for &index in &watched.contacts {
                let plane = &mut contacts[index as usize];
                let push = std::mem::take(&mut plane.accumulated);
                (net, gap) = (net + plane.normal * push, min(gap, plane.gap_at(both)));
                if push > most {
                    (most, point) = (push, plane.point);
                }
            }
            if let Some(normal) = net.unit() {
                let plane = Separation { gap: gap - normal.dot(b - a), normal, point };
                contacts[watched.contacts[0] as usize] =
                    Contact { closest: first.closest, ..first.on_plane(plane, net.length()) };
            }
        }
    }
}

impl<D: Dim> Watched<D> {
    fn planes<'a>(&self, contacts: &'a [Contact<D>]) -> impl Iterator<Item = &'a Contact<D>> {
        self.contacts.iter().map(|&index| &contacts[index as usize])
    }

    #[inline(never)]
    fn add(&mut self, contacts: &mut Vec<Contact<D>>, plane: Contact<D>) {
        self.contacts.push(contacts.len() as u32);
        contacts.push(plane);
    }

    /// Two parts need no test while they are apart, or while a plane that stays is nearer than they are.
    #[inline(never)]
    fn measure_clearance(&mut self, contacts: &[Contact<D>], near: &[Separation<D>]) {
        let clearance_of = |parts: &Separation<D>| {
            let staying = self.planes(contacts).filter(|plane| plane.retest_at == f32::NEG_INFINITY);
            staying.fold(parts.gap, |most, plane| {
                let lead = parts.gap - plane.gap_at([D::Vector::ZERO, self.tested_at]) + plane.tolerance;
                max(most, lead / max((plane.normal - parts.normal).length(), f32::EPSILON))
            })
        };
        let range = RANGE * contacts[self.contacts[0] as usize].thickness;
        self.clearance = near.iter().map(clearance_of).fold(range, min);
    }
}

#[inline(never)]
fn list_near<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    contact: &Contact<D>,
    shift: D::Vector,
    near: &mut Vec<Separation<D>>,
) {
    let range = RANGE * contact.thickness;
    near.clear();
    broad_phase.each_separation(scene, contact.pair, shift, range, &mut |found| {
        near.push(found);
        range
    });
}

/// Of the planes within a gap, those whose normals are nearest to a push on its two sides, each with its part of it.
fn share_out<D: Dim>(push: D::Vector, planes: &[Separation<D>], gap: f32) -> [Option<(Separation<D>, f32)>; 2] {
    let cross = |a: D::Vector, b: D::Vector| a[0] * b[1] - a[1] * b[0];
    let better = |known: Option<Separation<D>>, plane: Separation<D>| {
        let is_kept = |known: &Separation<D>| match known.normal.dot(plane.normal) > PARALLEL {
            true => known.gap <= plane.gap,
            false => known.normal.dot(push) >= plane.normal.dot(push),
        };
        known.filter(is_kept).or(Some(plane))
    };
    let (mut sides, mut nearest) = ([None; 2], None);
    for &plane in planes.iter().filter(|plane| plane.gap <= gap) {
        let side = &mut sides[usize::from(cross(push, plane.normal) > 0.0)];
        (*side, nearest) = (better(*side, plane), better(nearest, plane));
    }
    if let [Some(right), Some(left)] = sides
        && right.normal.dot(left.normal).abs() < PARALLEL
    {
        let area = cross(right.normal, left.normal);
        let (of_right, of_left) = (cross(push, left.normal) / area, cross(right.normal, push) / area);
        if min(of_right, of_left) > LEAST_SHARE * push.length() {
            return [Some((right, of_right)), Some((left, of_left))];
        }
    }
    [nearest.map(|plane| (plane, max(plane.normal.dot(push), 0.0))), None]
}
