//! Finding the ground under a character, and stepping up onto it.

use super::{Stop, Walk};
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Plane, Ray, project};

/// Where a character came to stand, and the ground's outward normal there.
#[derive(Clone, Copy)]
pub(super) struct Footing<D: Dim> {
    pub stop: Stop<D>,
    pub normal: D::Vector,
}

/// What happens to a descent's stops.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Descent {
    /// They are contacts, and block the velocity.
    Fall,
    /// They are forgotten.
    Probe,
}

impl<D: Dim> Walk<'_, '_, D> {
    /// Goes down, sliding off steep faces, until there is ground.
    pub(super) fn descend(
        &mut self,
        mut at: D::Vector,
        distance: f32,
        descent: Descent,
    ) -> (D::Vector, Option<Footing<D>>) {
        let (mut planes, mut left) = ([Plane::<D>::default(); 4], distance);
        for turn in 0..planes.len() {
            let motion = project(self.gait.up * -left, &planes[..turn]).unwrap_or_default();
            let Some(stop) = self.around.sweep(at, motion) else { return (at + motion, None) };
            (at, left) = (stop.position, left * (1.0 - stop.fraction));
            let footing = self.footing(stop);
            if descent == Descent::Fall {
                self.around.meet(&stop, 0.0);
                self.around.block(if footing.is_some() { -self.gait.up } else { stop.normal });
                if footing.is_none() {
                    self.state.wall = Some(self.surface(&stop, -stop.normal));
                }
            }
            if footing.is_some() {
                return (at, footing);
            }
            planes[turn].normal = stop.normal;
        }
        (at, None)
    }

    /// The ground within a distance below, or within touch.
    pub(super) fn probe(&mut self, at: D::Vector, distance: f32) -> Option<Footing<D>> {
        self.descend(at, distance + self.around.tolerance(at), Descent::Probe).1
    }

    #[inline]
    fn footing(&mut self, stop: Stop<D>) -> Option<Footing<D>> {
        let normal = if self.gait.is_ground(-stop.normal) { Some(-stop.normal) } else { self.ledge_top(&stop) };
        normal.map(|normal| Footing { stop, normal })
    }

    /// A round foot on the edge of a ledge meets it at a steep angle. What counts is the ledge's top, provided that
    /// the character could step onto it.
    fn ledge_top(&mut self, stop: &Stop<D>) -> Option<D::Vector> {
        let (limb, up, tolerance) = (self.around.limbs[stop.limb], self.gait.up, self.around.tolerance(stop.position));
        if limb.convex.radius == 0.0 || stop.normal.dot(up) > -1e-3 {
            return None;
        }
        let edge = stop.point;
        if self.height_over_feet(stop.position, edge) > self.gait.step_height + tolerance {
            return None;
        }
        let nudge = max(8.0 * tolerance, 0.01 * limb.convex.radius);
        let ray = Ray { from: edge + stop.normal.across(up).unit()? * nudge + up * (3.0 * nudge), direction: -up };
        self.around
            .cover(&self.around.region(stop.position, D::Vector::ZERO).union(Aabb::point(edge).grown(4.0 * nudge)));
        let pieces = self.around.pieces.iter().filter(|piece| self.around.blocks(&limb, piece));
        let hits = pieces.filter_map(|piece| ray.cast(&piece.convex, 6.0 * nudge));
        let nearest = hits.reduce(|a, b| if b.distance < a.distance { b } else { a })?;
        nearest.normal.filter(|&normal| self.gait.is_ground(normal))
    }

    /// A round foot touches a slope well above its lowest point, so on one the height is also taken from the slope.
    fn height_over_feet(&self, at: D::Vector, point: D::Vector) -> f32 {
        let up = self.gait.up;
        let over = |ground: D::Vector| {
            let below = self.around.limbs.iter().map(|limb| limb.convex.gap_along(at, &Convex::point(point), -ground));
            -below.fold(f32::INFINITY, min) / ground.dot(up)
        };
        let slope = self.state.ground.map(|ground| ground.normal);
        slope.filter(|&normal| normal != up && self.gait.is_ground(normal)).map(over).into_iter().fold(over(up), min)
    }

    /// How far the character must rise from `at` to be above what stopped its latest sweep.
    fn clearance(&self, at: D::Vector, stop: &Stop<D>) -> f32 {
        -self.around.limbs[stop.limb].convex.gap_along(at, &self.around.pieces[stop.piece].convex, -self.gait.up)
    }

    /// Goes up, on and down, over what stopped a level motion. Gives where it lands, and the fraction of the motion
    /// used. It rises no higher than it must, so that it fits under a low lintel.
    pub(super) fn step_up(&mut self, blocked: &Stop<D>, motion: D::Vector) -> Option<(D::Vector, f32)> {
        let (at, up) = (blocked.position, self.gait.up);
        let (tolerance, highest) = (self.around.tolerance(at), self.gait.step_height);
        let mut height = self.clearance(at, blocked);
        if highest == 0.0
            || (height > highest + tolerance
                && self.around.pieces[blocked.piece].convex.as_box().is_some()
                && self.gait.axis.is_some())
        {
            return None;
        }
        // However slowly it walks, it must get far enough onto the ledge to stand there.
        let length = max(motion.length(), 4.0 * tolerance);
        let forward = motion.unit()? * length;
        let mut best = None;
        for _ in 0..8 {
            let rise = up * min(height, highest);
            let ceiling = self.around.sweep(at, rise);
            let raised = ceiling.map_or(at + rise, |stop| stop.position);
            let Some(stop) = self.around.sweep(raised, forward) else {
                best = Some((raised, raised + forward, 1.0));
                break;
            };
            if stop.fraction * length > 2.0 * tolerance {
                best = Some((raised, stop.position, stop.fraction));
            }
            let more = self.clearance(raised, &stop);
            if ceiling.is_some()
                || height >= highest
                || more <= tolerance
                || (best.is_some() && height + more > highest + tolerance)
            {
                break;
            }
            height += more;
        }
        let (raised, ahead, fraction) = best?;
        let drop = up * -((raised - at).dot(up) + tolerance);
        let landed = match self.around.sweep(ahead, drop) {
            None => ahead + (at - raised),
            Some(stop) => {
                // A round foot can mount an edge by degrees, but not if a ceiling keeps it from the top.
                let fits = self.gait.is_ground(-stop.normal) || self.height_over_feet(raised, stop.point) <= tolerance;
                self.footing(stop).filter(|_| fits && self.height_over_feet(at, stop.point) <= highest + tolerance)?;
                stop.position
            }
        };
        self.around.notes.trail.extend([at, raised, ahead].map(|point| (0.0, point)));
        Some((landed, fraction))
    }
}
