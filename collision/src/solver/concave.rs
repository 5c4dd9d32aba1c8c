//! More planes for pairs with a concave shape, which can touch in several places at once.
//!
//! A pair starts with the plane of its deepest parts. After each round it is tested again, and a plane is added for any
//! other parts that overlap.

use smallvec::SmallVec;

use super::contacts::Contact;
use crate::base::{Dim, Vector, max};
use crate::broad_phase::BroadPhase;
use crate::scene::Scene;

const MOST_PLANES: usize = 4;
/// The cosine between two normals that count as one.
const PARALLEL: f32 = 0.99;

struct Watched<D: Dim> {
    /// The pair's contacts.
    contacts: SmallVec<[u32; MOST_PLANES]>,
    /// The second body's shift less the first's at the last test, and how far from that they are sure not to overlap.
    tested_at: D::Vector,
    clearance: f32,
}

#[derive(Default)]
pub(super) struct ConcavePairs<D: Dim> {
    watched: Vec<Watched<D>>,
    /// How many contacts have been looked at.
    seen: usize,
}

impl<D: Dim> ConcavePairs<D> {
    pub fn clear(&mut self) {
        self.watched.clear();
        self.seen = 0;
    }

    /// Gives the number of narrow tests made.
    pub fn add_planes(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        contacts: &mut Vec<Contact<D>>,
        shifts: &[D::Vector],
    ) -> u32 {
        if broad_phase.shapes.concave.is_empty() {
            return 0;
        }
        for (index, contact) in contacts.iter().enumerate().skip(self.seen) {
            if broad_phase.has_concave_side(contact.pair) {
                let contacts = SmallVec::from_elem(index as u32, 1);
                self.watched.push(Watched { contacts, tested_at: D::Vector::ZERO, clearance: max(contact.gap, 0.0) });
            }
        }
        let mut tests = 0;
        for watched in self.watched.iter_mut().filter(|watched| watched.contacts.len() < MOST_PLANES) {
            let mut next = contacts[watched.contacts[0] as usize];
            let [a, b] = next.shifts_in(shifts);
            if (b - a - watched.tested_at).length() <= watched.clearance + next.tolerance {
                continue;
            }
            let gap = next.retest(scene, broad_phase, [a, b]);
            (watched.tested_at, watched.clearance, tests) = (b - a, max(gap, 0.0), tests + 1);
            // A known plane that is overlapped as deeply will part the two in time.
            let is_known = |&known: &u32| {
                let known = &contacts[known as usize];
                known.normal.dot(next.normal) > PARALLEL && known.gap_at([a, b]) <= gap + next.tolerance
            };
            if gap < -next.tolerance && !watched.contacts.iter().any(is_known) {
                watched.contacts.push(contacts.len() as u32);
                contacts.push(Contact { accumulated: 0.0, closest: gap, ..next });
            }
        }
        self.seen = contacts.len();
        tests
    }
}
