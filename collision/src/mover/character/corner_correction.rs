//! Corner correction: a character that only just catches a ceiling's corner is shifted past it.

use arrayvec::ArrayVec;

use crate::base::{Dim, Vector, VectorOps, min};
use crate::geometry::Core;
use crate::mover::{CastHit, Mover};
use crate::store::CharacterSettings;

/// The most pieces of ceiling that one shift passes.
const MAX_PIECES: usize = 4;
const MAX_WAYS: usize = 12;

impl<D: Dim> Mover<'_, D> {
    /// The nearest place beside a hit from which the rest of a rise goes on.
    pub(super) fn around_corner(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        rise: D::Vector,
    ) -> Option<D::Vector> {
        let (obstacle, up) = (self.obstacles[hit.obstacle], settings.up);
        // Raised well into the ceiling, it finds the ceiling's sides by its shortest ways out.
        let raised = hit.position + up * min(2.0 * settings.corner_correction, 0.5 * self.size);
        let near = self.near(raised, -self.tolerance.touch, Self::blocks);
        let axes = (0..D::N).flat_map(|axis| [D::Vector::axis(axis), -D::Vector::axis(axis)]);
        let (mut ways, most) = (ArrayVec::<_, MAX_WAYS>::new(), settings.corner_correction);
        let mut offer = |way: D::Vector| {
            let Some(way) = Some(way.across(up)).filter(|level| level.max_abs() > 0.01).and_then(VectorOps::unit)
            else {
                return;
            };
            let first = -self.parts[hit.part].gap_along(hit.position, &obstacle, -way);
            if first <= most + self.tolerance.touch && !ways.contains(&(way, first)) {
                _ = ways.try_push((way, first));
            }
        };
        axes.chain(near.iter().map(|each| -each.found.normal)).for_each(&mut offer);
        // The way out of each triangle alone may lead under the next, past a corner that they share.
        for each in near.iter().filter(|_| D::N == 3) {
            let Core::Simplex([a, b, c]) = self.obstacles[each.obstacle].convex.core else { continue };
            for edge in [b - a, c - b, a - c] {
                let side = D::Vector::narrow(edge.widen().cross(up.widen()).normalize_or_zero());
                [side, -side].into_iter().for_each(&mut offer);
            }
        }
        self.lists.near = near;
        let shifts = ways
            .into_iter()
            .filter_map(|(way, first)| Some((self.clear_shift(hit.position, way, first, rise, most)?, way)));
        shifts.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|(shift, way)| hit.position + way * shift)
    }

    /// How far along a way it must go, from `shift` to at most `most`, to be able to rise.
    fn clear_shift(
        &mut self,
        at: D::Vector,
        way: D::Vector,
        mut shift: f32,
        rise: D::Vector,
        most: f32,
    ) -> Option<f32> {
        let touch = self.tolerance.touch;
        for _ in 0..MAX_PIECES {
            if !(touch..=most + touch).contains(&shift) || self.cast(at, way * (shift - touch)).is_some() {
                return None;
            }
            let rise = rise + rise.unit()? * touch;
            let Some(next) = self.cast(at + way * shift, rise).filter(|next| next.fraction * rise.length() <= touch)
            else {
                return Some(shift);
            };
            shift = -self.parts[next.part].gap_along(at, &self.obstacles[next.obstacle], -way);
        }
        None
    }
}
