//! Better planes for deep overlaps, where the shortest way out is a poor guide.

use super::contacts::Contact;
use super::warm_start::record_of;
use crate::base::{Dim, Vector};
use crate::broad_phase::{BroadPhase, proxies_of};
use crate::contacts::RecordFlags;
use crate::scene::Scene;

/// A pair that has been pressed through each other's centres is still parted along its old normal, so a crushed row keeps
/// its order.
pub(super) fn keep_sides<D: Dim>(scene: &Scene<D>, broad_phase: &BroadPhase<D>, contacts: &mut [Contact<D>]) {
    /// The cosine between two normals that are opposite.
    const REVERSED: f32 = -0.99;
    let mut records = &scene.contacts.pairs.live[..];
    for contact in contacts.iter_mut().filter(|contact| contact.is_deep()) {
        if let Some(last) = record_of(contact, &mut records)
            && last.flags.contains(RecordFlags::RESOLVED)
            && last.normal.dot(contact.normal) < REVERSED
            && let Some(gap) = broad_phase.gap_along(scene, contact.pair, last.normal)
        {
            (contact.normal, contact.gap, contact.closest) = (last.normal, gap, gap);
        }
    }
}

/// Ties go to x, which would string out in a line all the bodies that were spawned on one point. Three or more are
/// parted as if each lay a little way off, at its own point of a low-discrepancy sequence.
#[derive(Default)]
pub(super) struct Coincident {
    /// By proxy.
    members: Vec<Member>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    /// How many others share its centre.
    partners: u32,
    /// Its place among them.
    rank: u32,
}

impl Coincident {
    pub fn spread<D: Dim>(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, contacts: &mut [Contact<D>]) {
        /// How far off, in thicknesses.
        const OFFSET: f32 = 0.05;
        let coincides = |contact: &&mut Contact<D>| {
            contact.is_deep() && {
                let [a, b] = broad_phase.proxies(contact.pair);
                a.core.center() == b.core.center()
            }
        };
        self.members.clear();
        for [a, b] in contacts.iter_mut().filter(coincides).map(|contact| proxies_of(contact.pair)) {
            self.members.resize(broad_phase.listed.proxies.len(), Member::default());
            self.members[b].rank = self.members[b].rank.max(self.members[a].rank + 1);
            self.members[a].partners += 1;
            self.members[b].partners += 1;
        }
        if self.members.is_empty() {
            return;
        }
        for contact in contacts.iter_mut().filter(coincides) {
            let both = proxies_of(contact.pair).map(|proxy| self.members[proxy]);
            if both.iter().any(|member| member.partners > 1) {
                let reach = OFFSET * contact.thickness;
                contact.retest(scene, broad_phase, both.map(|member| kronecker::<D::Vector>(member.rank) * reach));
            }
        }
    }
}

/// Points that fill a unit square or cube about the origin evenly, however many are taken.
fn kronecker<V: Vector>(index: u32) -> V {
    // The inverse powers of the real roots of x³ = x + 1 and x⁴ = x + 1, as fractions of 2³².
    let steps = if V::N == 2 { [0xC13F_A9A9, 0x91E1_0DA5, 0] } else { [0xD1B5_4A32, 0xABC9_8388, 0x8CB9_2BA7] };
    V::from_fn(|axis| index.wrapping_mul(steps[axis]) as i32 as f32 / u32::MAX as f32)
}
