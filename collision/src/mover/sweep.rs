//! Moving until something is in the way, and sliding along it.

use std::ops::ControlFlow;

use super::{Fixture, Mover};
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::{Impact, Plane, impact, project, separation};

/// The most surfaces that one slide turns at.
const TURNS: usize = 8;

/// Where a sweep ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop<D: Dim> {
    pub position: D::Vector,
    pub fraction: f32,
    /// From the mover toward the piece.
    pub normal: D::Vector,
    pub point: D::Vector,
    /// How much of the motion, along the normal, was left.
    pub blocked: f32,
    pub fixture: Fixture<D>,
    pub limb: usize,
    /// Its place among the pieces, until they are next gathered.
    pub piece: usize,
}

/// A stretch of a long motion.
pub(crate) struct Leg<D: Dim> {
    pub from: D::Vector,
    pub motion: D::Vector,
    /// The fractions of the whole motion at which it starts, and that it covers.
    pub start: f32,
    pub share: f32,
}

#[derive(Clone, Copy)]
struct Candidate<D: Dim> {
    impact: Impact<D>,
    limb: usize,
    piece: usize,
}

/// Lands a mover exactly on a box's face along an axis, unless it is already well inside.
#[inline(always)]
pub(super) fn flush_with_face<D: Dim>(
    position: D::Vector,
    normal: D::Vector,
    own: &Aabb<D>,
    face: &Aabb<D>,
    skin: f32,
) -> D::Vector {
    let is_square = normal.sole_axis().is_some();
    D::Vector::from_fn(|i| {
        let exact = if normal[i] > 0.0 { face.min[i] - own.max[i] } else { face.max[i] - own.min[i] };
        if is_square & (normal[i] != 0.0) & ((exact - position[i]).abs() <= 2.0 * skin) { exact } else { position[i] }
    })
}

impl<D: Dim> Mover<'_, D> {
    /// All that the mover may touch on its way.
    #[inline(always)]
    pub fn region(&self, from: D::Vector, motion: D::Vector) -> Aabb<D> {
        self.bounds.moved(from).swept(motion).grown(self.tolerance(from))
    }

    /// Whether a motion is short enough to gather for in one go, whatever is there.
    #[inline(always)]
    pub fn is_short(&self, motion: D::Vector) -> bool {
        motion.max_abs() <= self.size
    }

    /// Whether bounds alone show that nothing blocks a motion.
    #[inline]
    pub fn is_open(&self, from: D::Vector, motion: D::Vector) -> bool {
        let (path, skin) = (self.bounds.moved(from).swept(motion), self.skin(from));
        // Along an axis that it does not move on, it may slide over whatever it only touches.
        let margin = D::Vector::from_fn(|i| if motion[i] == 0.0 { -0.5 * skin } else { skin });
        let path = Aabb { min: path.min - margin, max: path.max + margin };
        self.covered.contains(&path)
            && !self.pieces.iter().any(|piece| piece.fixture.solid && piece.bounds.overlaps(&path))
    }

    /// Whether a box that has only slid since it stopped on a face of another is still well on that face.
    #[inline]
    pub fn is_squarely_on(&self, at: D::Vector, stop: &Stop<D>) -> bool {
        let piece = self.pieces.get(stop.piece).filter(|piece| piece.fixture.id == stop.fixture.id);
        let (Some(own), Some(other)) =
            (self.limbs[stop.limb].convex.as_box(), piece.and_then(|piece| piece.convex.as_box()))
        else {
            return false;
        };
        let (own, margin) = (own.moved(at), self.tolerance(at));
        let gaps = (other.min - own.max).max(own.min - other.max);
        D::Vector::all(|i| if stop.normal[i] == 0.0 { gaps[i] < -margin } else { at[i] == stop.position[i] })
    }

    /// Moves until the first piece that blocks the way.
    #[inline]
    pub fn sweep(&mut self, from: D::Vector, motion: D::Vector) -> Option<Stop<D>> {
        if motion.is_zero() {
            return None;
        }
        if self.is_short(motion) || self.pinned {
            self.cover(&self.region(from, motion));
            return self.sweep_gathered(from, motion);
        }
        let mut found = None;
        self.legs(from, motion, &mut |this, leg| {
            found = this.sweep_gathered(leg.from, leg.motion).map(|stop| Stop {
                fraction: leg.start + leg.share * stop.fraction,
                blocked: max(motion.dot(stop.normal) - (stop.position - from).dot(stop.normal), 0.0),
                ..stop
            });
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    /// Gathers along a motion a leg at a time. Legs double in length through empty space and shrink where there is
    /// much to gather, so the cost follows what is near the path.
    pub fn legs(
        &mut self,
        mut from: D::Vector,
        motion: D::Vector,
        visit: &mut dyn FnMut(&mut Self, Leg<D>) -> ControlFlow<()>,
    ) {
        let (length, size) = (f64::from(motion.max_abs()), self.size);
        let (mut done, mut reach) = (0.0, 16.0 * f64::from(size));
        for _ in 0..1 << 22 {
            let shortest = f64::from(max(max(size, self.tolerance(from)), from.max_abs() * 1e-5 + 1e-18));
            reach = reach.max(shortest).min(length - done);
            let share = if length > 0.0 { (reach / length) as f32 } else { 1.0 };
            let leg = Leg { from, motion: motion * share, start: (done / length.max(1e-300)) as f32, share };
            let region = self.region(from, leg.motion);
            if reach <= shortest {
                self.cover(&region);
            } else if !self.gather_if_light(&region, reach as f32) {
                reach /= 4.0;
                continue;
            }
            from += leg.motion;
            let is_last = reach >= length - done;
            if visit(self, leg).is_break() || is_last {
                return;
            }
            (done, reach) = (done + reach, reach * 2.0);
        }
    }

    fn gather_if_light(&mut self, region: &Aabb<D>, length: f32) -> bool {
        if self.scene.excess_cells(region, &self.query, 1024).is_some() {
            return false;
        }
        self.gather(region);
        // A leg much longer than its distance from the origin would round more coarsely than the tolerance there.
        self.pieces.is_empty()
            || (self.pieces.len() <= 256 && length <= max(64.0, region.min.max(-region.max).largest()))
    }

    /// Sweeps among the pieces that are there now.
    pub fn sweep_gathered(&mut self, from: D::Vector, motion: D::Vector) -> Option<Stop<D>> {
        let skin = self.skin(from);
        let mut best: Option<Candidate<D>> = None;
        for (limb_index, limb) in self.limbs.iter().enumerate() {
            let path = limb.bounds.moved(from).swept(motion).grown(skin);
            for (piece_index, piece) in self.pieces.iter().enumerate() {
                if !(piece.bounds.overlaps(&path) && self.blocks(limb, piece)) {
                    continue;
                }
                self.narrow_tests = self.narrow_tests.wrapping_add(1);
                if let Some(impact) = impact(&limb.convex, from, motion, &piece.convex, skin)
                    && self.faces(limb, from, piece, impact.normal)
                {
                    let new = Candidate { impact, limb: limb_index, piece: piece_index };
                    best = Some(best.map_or(new, |best| self.first_of(best, new, from, motion)));
                }
            }
        }
        let Candidate { impact: Impact { flush, normal, .. }, limb, piece: index } = best?;
        let (mover, piece) = (&self.limbs[limb].convex, &self.pieces[index]);
        let mut position = from + motion * flush;
        if piece.convex.as_box().is_some() && mover.is_aligned() {
            position = flush_with_face(position, normal, &self.limbs[limb].bounds, &piece.bounds, skin);
        }
        let point = separation(mover, position, &piece.convex).point;
        let blocked = max(motion.dot(normal) - (position - from).dot(normal), 0.0);
        Some(Stop { position, fraction: flush, normal, point, blocked, fixture: piece.fixture, limb, piece: index })
    }

    /// The one that the mover sinks into first. At a join, both the true surface and the hidden side of the next piece
    /// are reached at once: the true one is the one that has the other piece behind it.
    #[inline]
    fn first_of(&self, a: Candidate<D>, b: Candidate<D>, from: D::Vector, motion: D::Vector) -> Candidate<D> {
        let (first, second) = if b.impact.deep < a.impact.deep { (b, a) } else { (a, b) };
        let closing = min(a.impact.normal.dot(motion), b.impact.normal.dot(motion));
        if a.impact.normal == b.impact.normal
            || (second.impact.deep - first.impact.deep) * closing > 0.5 * self.skin(from)
        {
            return first;
        }
        let clearance = |plane: &Candidate<D>, other: &Candidate<D>| {
            let at = from + motion * plane.impact.flush;
            self.limbs[other.limb].convex.gap_along(at, &self.pieces[other.piece].convex, plane.impact.normal)
        };
        if clearance(&second, &first) <= clearance(&first, &second) {
            return first;
        }
        let flush = if second.impact.flush > first.impact.deep { first.impact.flush } else { second.impact.flush };
        Candidate { impact: Impact { flush, deep: first.impact.deep, ..second.impact }, ..second }
    }

    /// Moves as far as it can, sliding along what it meets. Gives where it ends.
    pub fn slide(&mut self, mut at: D::Vector, wish: D::Vector) -> D::Vector {
        let (mut planes, mut left) = ([Plane::<D>::default(); TURNS], 1.0);
        for turn in 0..TURNS {
            let motion = project(wish * left, &planes[..turn]).unwrap_or_default();
            let Some(stop) = self.sweep(at, motion) else { return at + motion };
            (at, left) = (stop.position, left * (1.0 - stop.fraction));
            planes[turn].normal = stop.normal;
            self.meet(&stop, 1.0 - left);
            self.block(stop.normal);
            self.notes.trail.push((1.0 - left, at));
        }
        at
    }

    /// Notes that the mover's velocity is blocked along a direction.
    #[inline]
    pub fn block(&mut self, normal: D::Vector) {
        if self.notes.blocked.len() < TURNS && self.notes.blocked.iter().all(|plane| plane.normal != normal) {
            self.notes.blocked.push(Plane { normal, limit: 0.0 });
        }
    }

    /// A velocity without the parts that were blocked.
    #[inline]
    pub fn unblocked(&self, velocity: D::Vector) -> D::Vector {
        crate::base::tidy(project(velocity, &self.notes.blocked).unwrap_or_default())
    }
}
