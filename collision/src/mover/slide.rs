//! The one slide loop: cast, add the plane that was hit, and project the rest of the motion on all the planes.
//!
//! Still walls always hold. Where the planes cannot all hold, moving walls give way to those, and soft planes to both.

use super::{CastHit, Mover, WallContact};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, max, min, tidy, velocity_for};
use crate::geometry::{Plane, project};

/// The most surfaces that one slide keeps to, and the most casts that it makes.
pub(super) const MAX_PLANES: usize = 8;
const MAX_CASTS: usize = 32;
/// Normals that differ by no more are one surface's, but for rounding.
pub(super) const SAME_NORMAL: f32 = 1e-4;

/// Two walls that close on a shape squeeze it out only if that takes at most this many times their own motion: a
/// wedge of about 7 degrees. In a narrower one it has no room, and is not fired out like a pip.
const MAX_LEVERAGE: f32 = 8.0;

/// What a policy makes of a hit.
pub(super) enum Reaction<V> {
    /// Keep to the plane with this normal.
    Slide(V),
    /// Go on up the surface with this outward normal, losing no motion across `up`.
    Climb {
        normal: V,
        up: V,
    },
    /// Go on from somewhere else, having used a fraction of the motion that was left.
    Skip {
        to: V,
        used: f32,
    },
    Stop,
}

/// A policy is given each hit, and the motion that is left.
pub(super) type React<'a, 'w, D> =
    &'a mut dyn FnMut(&mut Mover<'w, D>, &CastHit<D>, <D as Dim>::Vector) -> Reaction<<D as Dim>::Vector>;

impl<'w, D: Dim> Mover<'w, D> {
    /// Moves as far as it can, sliding along what it meets. Gives where it ends.
    pub(super) fn slide(&mut self, at: D::Vector, wish: D::Vector) -> D::Vector {
        self.slide_with(at, wish, &mut |this, hit, rest| {
            this.press(hit, rest, hit.normal);
            Reaction::Slide(hit.normal)
        })
    }

    pub(super) fn slide_with(&mut self, mut at: D::Vector, wish: D::Vector, react: React<'_, 'w, D>) -> D::Vector {
        let (mut planes, mut plane_count) = ([Plane::<D>::default(); MAX_PLANES], 0);
        let (mut surfaces, mut hits) = ([D::Vector::ZERO; MAX_PLANES], 0);
        let (mut left, mut ramp, mut may_retry) = (1.0, None, Some(false));
        for _ in 0..MAX_CASTS {
            let is_pushed = self.substep.pushes && !self.lists.soft.is_empty();
            let mut allowed = match is_pushed {
                true => self.pushed_motion(at, wish * left, left, &planes[..plane_count]),
                false => project(wish * left, &planes[..plane_count]).unwrap_or_default(),
            };
            if !is_pushed && allowed.max_abs() <= ROUNDING * wish.max_abs() {
                allowed = D::Vector::ZERO;
                // A corner that it only grazed is out of its way once the last plane has turned it.
                if plane_count > 1 && may_retry == Some(true) {
                    (planes[0], plane_count, may_retry) = (planes[plane_count - 1], 1, None);
                    continue;
                }
            }
            let motion = ramp.map_or(allowed, |(normal, up)| lifted(allowed, normal, up));
            let lag = if self.substep.pushes { left } else { 0.0 };
            let Some(hit) = self.cast_along(at, motion, lag, &surfaces[..hits.min(MAX_PLANES)]) else {
                return at + motion;
            };
            (at, left) = (hit.position, left * (1.0 - hit.fraction));
            (surfaces[hits % MAX_PLANES], hits) = (hit.normal, hits + 1);
            let (own, met) = (&self.parts[hit.part].convex, &self.obstacles[hit.obstacle].convex);
            may_retry = may_retry.map(|may| may || (own.radius == 0.0 && !met.is_aligned()));
            let (duration, wall_motion) = (self.substep.end - self.substep.start, self.obstacles[hit.obstacle].motion);
            self.log.waypoints.push((self.substep.end - duration * left, at));
            match react(self, &hit, allowed * (1.0 - hit.fraction)) {
                Reaction::Slide(normal) if wall_motion.is_zero() && plane_count < MAX_PLANES => {
                    // Meeting a plane again is rounding. It takes the old one's place, and leaves more room.
                    let known =
                        planes[..plane_count].iter().position(|plane| (plane.normal - normal).within(SAME_NORMAL));
                    let is_repeat = known.is_some_and(|known| planes[known].normal == normal);
                    let limit = if is_repeat { -ROUNDING * left * wish.max_abs() } else { 0.0 };
                    planes[known.unwrap_or(plane_count)] = Plane { normal, limit };
                    plane_count += usize::from(known.is_none());
                    self.block(normal, 0.0);
                }
                Reaction::Slide(normal) if !wall_motion.is_zero() => {
                    self.add_soft_plane(hit.part, hit.obstacle, at, normal);
                    self.block(normal, max(wall_motion.dot(normal), 0.0) / duration);
                }
                Reaction::Climb { normal, up } => ramp = Some((normal, up)),
                Reaction::Skip { to, used } => {
                    (at, left, ramp) = (to, left * (1.0 - used), None);
                    continue;
                }
                Reaction::Slide(_) | Reaction::Stop => {
                    self.log_hit(&hit);
                    break;
                }
            }
            self.log_hit(&hit);
        }
        at
    }

    /// The motion nearest to a wish that still planes allow, and that as many soft planes allow as can.
    fn pushed_motion(&mut self, at: D::Vector, wish: D::Vector, left: f32, still: &[Plane<D>]) -> D::Vector {
        let (planes, soft, touch) = (&mut self.lists.planes, &self.lists.soft, self.tolerance.touch);
        planes.clear();
        planes.extend_from_slice(still);
        // First go no deeper into still walls, then no deeper into moving ones, and then get out of both.
        let mut least = D::Vector::ZERO;
        for rank in 0..3 {
            for (index, plane) in soft.iter().enumerate().take(MAX_PLANES) {
                let (normal, out) = (plane.normal, plane.gap_at(at));
                let no_deeper = max(out, plane.motion.dot(normal) * left);
                if rank == 0 {
                    planes.push(Plane { normal, limit: max(no_deeper, 0.0) });
                    continue;
                }
                let (slot, limit) = (still.len() + index, if rank == 1 { no_deeper } else { out });
                let (before, needed) = (std::mem::replace(&mut planes[slot].limit, limit), least.dot(normal) - limit);
                if needed > 0.0 {
                    match project(D::Vector::ZERO, planes)
                        .filter(|&to| (to - least).length() <= MAX_LEVERAGE * needed + touch)
                    {
                        Some(to) => least = to,
                        None => planes[slot].limit = min(before, least.dot(normal)),
                    }
                }
            }
        }
        project(wish, planes).unwrap_or(least)
    }

    /// Until the move ends, a contact's fraction is the number of waypoints up to it.
    pub(super) fn log_hit(&mut self, hit: &CastHit<D>) {
        let contact = hit.contact(self.parts[hit.part].collider);
        self.log.contacts.push(WallContact { fraction: self.log.waypoints.len() as f32, ..contact });
    }

    /// Notes that the motion is blocked along a direction, by a plane that recedes so far in a whole step.
    #[inline]
    pub(super) fn block(&mut self, normal: D::Vector, limit: f32) {
        let blocked = &mut self.log.blocked;
        if blocked.len() < MAX_PLANES && blocked.iter().all(|plane| plane.normal != normal) {
            blocked.push(Plane { normal, limit });
        }
    }

    /// A velocity without the parts that were blocked. Between steps, it is a motion.
    #[inline]
    pub fn unblocked(&mut self, velocity: D::Vector) -> D::Vector {
        let per_second = |limit: f32| velocity_for(D::Vector::splat(limit), self.dt)[0];
        let planes = &mut self.lists.planes;
        planes.clear();
        planes.extend(self.log.blocked.iter().map(|plane| match plane.limit {
            0.0 => *plane,
            limit => Plane { limit: per_second(limit), ..*plane },
        }));
        tidy(project(velocity, planes).unwrap_or_default())
    }
}

/// A level motion raised to lie in a ramp. It keeps its level speed, unless that would more than double its length.
fn lifted<V: Vector>(level: V, normal: V, up: V) -> V {
    let motion = level + up * max(-level.dot(normal) / up.dot(normal), 0.0);
    motion * min(2.0 * level.max_abs() / motion.max_abs(), 1.0)
}
