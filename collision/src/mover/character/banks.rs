//! A snap that meets a face too steep to be ground follows it down as it would a step, if there is ground at its foot.

use super::ground::Ground;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::mover::{CastHit, Mover};
use crate::store::CharacterSettings;
use crate::types::CharacterState;

impl<D: Dim> Mover<'_, D> {
    /// Where a snap ends, after a horizontal move that was to be `wish`.
    pub(super) fn snap_to_bank(
        &mut self,
        settings: &CharacterSettings<D>,
        at: D::Vector,
        distance: f32,
        [moved, wish]: [D::Vector; 2],
        is_followed: &dyn Fn(&Ground<D>) -> bool,
    ) -> Option<Ground<D>> {
        let (hit, foot) = self.bank_under(settings, at, distance)?;
        let lower = self.toward_foot(&hit, &foot, settings.up, moved, wish);
        lower.into_iter().chain([Ground { hit, ..foot }]).find(is_followed)
    }

    /// The steep face that a snap has left it on.
    pub(super) fn held_by_snap(
        &mut self,
        settings: &CharacterSettings<D>,
        state: &CharacterState<D>,
        at: D::Vector,
    ) -> Option<Ground<D>> {
        let bank = state.grounded().then(|| self.bank_under(settings, at, settings.snap))?;
        let (hit, foot) = bank.filter(|(hit, _)| (hit.position - at).within(self.tolerance.touch))?;
        Some(Ground { hit, ..foot })
    }

    /// A steep face straight below, and the ground that it ends at within a distance.
    fn bank_under(
        &mut self,
        settings: &CharacterSettings<D>,
        at: D::Vector,
        distance: f32,
    ) -> Option<(CastHit<D>, Ground<D>)> {
        let hit = self.cast(at, settings.up * -(distance + self.tolerance.touch))?;
        let foot = self.trial(|this| this.fall(settings, hit.position, 2.0 * distance, &mut None, &|_, _| true)).1?;
        ((at - foot.hit.position).dot(settings.up) <= distance).then_some((hit, foot))
    }

    /// Spends the blocked part of a move on going down a steep face, which keeps up with ground that falls away
    /// beside it. It never ends behind where that move began.
    fn toward_foot(
        &mut self,
        hit: &CastHit<D>,
        foot: &Ground<D>,
        up: D::Vector,
        moved: D::Vector,
        wish: D::Vector,
    ) -> Option<Ground<D>> {
        let rest = foot.hit.position - hit.position;
        let outward = rest.across(up).unit().filter(|_| !(wish - moved).within(self.tolerance.touch))?;
        let taken = max(wish.dot(wish) - moved.dot(moved), 0.0).sqrt() - max(moved.dot(outward), 0.0);
        let distance = if outward.dot(wish) < 0.0 { min(taken, moved.dot(wish) / -outward.dot(wish)) } else { taken };
        if distance >= rest.dot(outward) {
            return Some(*foot);
        }
        let aside = outward * Some(distance).filter(|&distance| distance > self.tolerance.touch)?;
        self.cast(hit.position, aside).is_none().then_some(())?;
        Some(Ground { hit: self.cast(hit.position + aside, up * rest.dot(up))?, ..*foot })
    }
}
