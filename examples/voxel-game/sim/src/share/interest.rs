//! Which mobs a guest is told of: a priority accumulator, as in Tribes, that favours the near and the long unsent.

use jostle::glam::Vec3;
use rustc_hash::FxHashMap;

use crate::mobs::MobView;
use crate::state::Mob;

/// A mob this many metres away is sent half as often as one alongside.
const HALF_RATE_DISTANCE: f32 = 8.0;

#[derive(Debug, Default)]
struct Known {
    sent: Option<MobView>,
    priority: f32,
    /// The last round in which the mob was alive.
    round: u32,
}

/// What one guest knows of the mobs.
#[derive(Debug, Default)]
pub struct Interest {
    known: FxHashMap<u32, Known>,
    round: u32,
}

impl Interest {
    /// Up to `most` of the mobs that differ from what the guest has, and the ids of those that are gone.
    pub fn choose(&mut self, mobs: &[Mob], views: &[MobView], guest: Vec3, most: usize) -> (Vec<MobView>, Vec<u32>) {
        self.round += 1;
        let mut changed = Vec::new();
        for (mob, &view) in mobs.iter().zip(views) {
            let known = self.known.entry(mob.id).or_default();
            known.round = self.round;
            if known.sent != Some(view) {
                known.priority += 1.0 / (HALF_RATE_DISTANCE + mob.position.distance(guest));
                changed.push((known.priority, view));
            }
        }
        if changed.len() > most {
            changed.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0));
            changed.truncate(most);
        }
        for &(_, view) in &changed {
            self.known.insert(view.id, Known { sent: Some(view), priority: 0.0, round: self.round });
        }
        let mut gone: Vec<_> = self.known.extract_if(|_, known| known.round != self.round).map(|(id, _)| id).collect();
        gone.sort_unstable();
        (changed.into_iter().map(|(_, view)| view).collect(), gone)
    }
}
