//! Warm starting: a pair begins a step with most of the push that it ended the last one with.
//!
//! A few rounds carry a load only a few bodies deep, so a packed crowd stands on what earlier steps found.

use super::contacts::{Contact, ContactFlags};
use super::loads::excess_push;
use crate::base::{Dim, PREFETCH_IS_FREE, Vector, min, prefetch};
use crate::broad_phase::BroadPhase;
use crate::contacts::{Key, PairRecord};
use crate::geometry::ones;

/// The part of a push that is carried over. At 1, errors would never fade.
const CARRIED: f32 = 0.985;
/// The most that is carried over, in thicknesses, so that no snapshot can bring in a number that overflows.
const MOST_CARRIED: f32 = 1e4;

/// How many records before its turn a record is asked for.
const AHEAD: usize = 64;

/// What the contacts' starting pushes call for.
#[derive(Default)]
pub(super) struct Recalled {
    /// The contacts that start with more than a light push.
    pub loaded: Vec<u32>,
    /// Whether any that starts with a push has a body that is not trying to move.
    pub any_idle: bool,
    pub any_squeezed: bool,
}

impl Recalled {
    /// Gives the contacts from `first` on, at most 64, their starting pushes. Both lists are in order. Returns the
    /// records that are left for later contacts.
    #[inline(never)]
    pub fn add<'a, D: Dim>(
        &mut self,
        broad_phase: &BroadPhase<D>,
        contacts: &mut [Contact<D>],
        first: usize,
        mut last: &'a [PairRecord<D>],
    ) -> &'a [PairRecord<D>] {
        let (contacts, mut place, mut loaded, mut all) = (&mut contacts[first..], 0, 0, ContactFlags::all());
        let mut ranks = [u64::MAX; 64 + 4];
        ranks.iter_mut().zip(&*contacts).for_each(|(rank, contact)| *rank = contact.key.rank());
        while let [before, later @ ..] = last {
            let rank = before.key.rank();
            if PREFETCH_IS_FREE && let Some(record) = later.get(AHEAD) {
                prefetch(&record.push);
            }
            // How many contacts had no record is a coin toss, so the first few are counted with no branch.
            place += ranks[place..place + 3].iter().filter(|&&other| other < rank).count();
            while ranks[place] < rank {
                place += 1;
            }
            let Some(contact) = contacts.get_mut(place) else { break };
            if ranks[place] == rank {
                if before.squeeze > 0 {
                    (contact.flags, self.any_squeezed) = (contact.flags | ContactFlags::WAS_SQUEEZED, true);
                }
                if before.push > 0.0 && contact.is(ContactFlags::UNDISTURBED) {
                    contact.accumulated = min(CARRIED * before.push, MOST_CARRIED * contact.thickness);
                    (contact.flags, all) = (contact.flags | ContactFlags::WARM_STARTED, all & contact.flags);
                    let is_loaded = excess_push(contact) > 0.0;
                    loaded |= u64::from(is_loaded) << place;
                    if is_loaded && has_changed_sides(broad_phase, contact, before.normal) {
                        contact.accumulated = 0.0;
                    }
                }
                place += 1;
            }
            last = later;
        }
        self.loaded.extend(ones(loaded).map(|place| (first + place) as u32));
        self.any_idle |= !all.contains(ContactFlags::DRIVEN);
        last
    }
}

/// The last step's record of a contact that goes on from it. It drops those before that, so ask in order.
#[cfg_attr(target_family = "wasm", inline(never))]
pub(super) fn record_of<'a, D: Dim>(
    contact: &Contact<D>,
    records: &mut &'a [PairRecord<D>],
) -> Option<&'a PairRecord<D>> {
    let rank = contact.is(ContactFlags::UNDISTURBED).then(|| contact.key.rank())?;
    *records = &records[records.iter().take_while(|record| record.key.rank() < rank).count()..];
    records.first().filter(|record| record.key.rank() == rank)
}

/// Whether a sharp, convex shape has slipped round another's corner. Its load would be a kick along the new normal.
#[inline(always)]
fn has_changed_sides<D: Dim>(broad_phase: &BroadPhase<D>, contact: &Contact<D>, last_normal: D::Vector) -> bool {
    /// A cosine.
    const SAME_SIDE: f32 = 0.9;
    last_normal.dot(contact.normal) < SAME_SIDE
        && broad_phase.proxies(contact.pair).iter().all(|proxy| proxy.radius == 0.0)
        && !broad_phase.has_concave_side(contact.pair)
}
