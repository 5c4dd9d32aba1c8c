//! Soft contacts, for loaded bodies that the last step could not part.
//!
//! There may be no room, as in an overfull pen. Rounds that try to undo all such overlap at once pile up pushes that
//! throw the bodies about. So a squeezed pair stops all new approach, but undoes only a little of what it began with.

use super::contacts::{Contact, ContactFlags};
use super::loads::Loads;
use super::warm_start::record_of;
use crate::base::{Dim, min};
use crate::contacts::PairRecord;

/// A pair is squeezed beyond this overlap, in thicknesses.
const SLOP: f32 = 0.05;
/// The part of the overlap beyond that which a step undoes.
const RECOVERY: f32 = 0.1;
/// The unit of a record's `squeeze`, in thicknesses.
const UNIT: f32 = 1.0 / 32_768.0;

/// The `squeeze` of a contact that ends with a gap. A chain has none, since shock propagation parts it or shares
/// out its overlap.
#[inline(always)]
pub(super) fn squeeze_of<D: Dim>(contact: &Contact<D>, gap: f32) -> u16 {
    let beyond = -gap - SLOP * contact.thickness;
    if beyond > 0.0 && !contact.is(ContactFlags::CHAINED) { in_units(beyond, contact.thickness) } else { 0 }
}

/// Apart, or every record would pay for the division.
#[cold]
#[inline(never)]
fn in_units(overlap: f32, thickness: f32) -> u16 {
    (overlap / (UNIT * thickness)) as u16
}

#[derive(Default)]
pub(super) struct Squeezed {
    /// Each is a contact, and the bits of its true gap.
    softened: Vec<[u32; 2]>,
}

impl Squeezed {
    /// Widens the gaps of the squeezed contacts by the overlap that is left to later steps.
    pub fn soften<D: Dim>(&mut self, contacts: &mut [Contact<D>], mut records: &[PairRecord<D>], loads: &Loads<D>) {
        let is_wanted = |contact: &Contact<D>| {
            contact.is(ContactFlags::WAS_SQUEEZED)
                && contact.gap < 0.0
                && contact.bodies.iter().all(|&body| loads.is_packed(body))
        };
        for (contact, index) in contacts.iter_mut().zip(0..).filter(|each| is_wanted(each.0)) {
            let Some(last) = record_of(contact, &mut records) else { continue };
            let left = f32::from(last.squeeze) * (UNIT * (1.0 - RECOVERY)) * contact.thickness;
            self.softened.push([index, contact.gap.to_bits()]);
            contact.gap = min(contact.gap + left, 0.0);
            contact.flags.insert(ContactFlags::SOFT);
        }
    }

    pub fn restore<D: Dim>(&mut self, contacts: &mut [Contact<D>]) {
        self.softened.drain(..).for_each(|[index, gap]| contacts[index as usize].gap = f32::from_bits(gap));
    }
}
