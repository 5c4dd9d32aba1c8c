//! Colliders that travel on their bodies during a step.
//!
//! As the step begins, each is put where it will end, as bodies are before anything is swept. A [`Travel`] then says
//! where it was on the way.

use super::{Scene, check_fit};
use crate::base::{Dim, Placement, Pose, Result, Vector, VectorOps, check, sort_by_key};
use crate::store::{BodyFlags, ColliderFlags};
use crate::types::Collider;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Travel<D: Dim> {
    pub body: u32,
    pub collider: u32,
    /// In the body's frame, before its scale.
    from: Pose<D>,
    to: Pose<D>,
    scale: D::Vector,
    pub angle: f32,
    /// The length of its centre's way on the body, and of the longest way of any of its points.
    pub shift: f32,
    pub sweep: f32,
}

impl<D: Dim> Travel<D> {
    /// Its place a fraction of the way through the step, on a body with this pose.
    pub fn placement(&self, fraction: f32, body: Pose<D>) -> Placement<D> {
        Placement::from(self.from.blend(self.to, fraction))
            .scaled(self.scale)
            .turned(body.rotation)
            .moved(body.position)
    }

    /// No point of its centre's way is farther than this from the body's position.
    pub fn arm(&self) -> f32 {
        (self.to.position * self.scale).length() + self.shift
    }
}

impl<D: Dim> Scene<D> {
    /// Whether a collider could be at a pose on a body with this scale. Its response is checked where it changes.
    pub fn check_collider_target(collider: Collider<D>, target: Pose<D>, scale: D::Vector) -> Result<()> {
        let (offset, rotation) = (check::point("a collider's offset", target.position)?, target.rotation);
        check_fit(&collider.at(offset).rotated(check::rotation::<D>(rotation)?), scale, 0.0)
    }

    /// The same for where it is about to travel, if anywhere.
    pub fn check_pending_target(&self, slot: u32, collider: &Collider<D>, scale: D::Vector) -> Result<()> {
        let target = self.collider_targets.get(slot);
        target.map_or(Ok(()), |target| Self::check_collider_target(collider.clone(), target, scale))
    }

    /// Those of one body, during a step.
    #[inline]
    pub fn travels_of(&self, body: u32) -> &[Travel<D>] {
        let later = &self.travels[self.travels.partition_point(|travel| travel.body < body)..];
        &later[..later.partition_point(|travel| travel.body == body)]
    }

    #[inline(never)]
    pub fn begin_travels(&mut self) {
        let mut targets = std::mem::take(&mut self.collider_targets);
        for (collider, to) in targets.iter() {
            let (body, rest) = (self.proxies[collider as usize].body, &mut self.colliders[collider as usize]);
            let from = Pose::<D> { position: rest.offset, rotation: rest.rotation };
            (rest.offset, rest.rotation) = (to.position, to.rotation);
            let (scale, radius) =
                (self.bodies[body as usize].scale, rest.shape.place(Pose::at(D::Vector::ZERO).into()).bounds().reach());
            self.wake(body);
            self.refresh_collider(collider);
            if self.proxies[collider as usize].is(ColliderFlags::ACTIVE) && from != to {
                let (angle, shift) =
                    (D::angle_between(from.rotation, to.rotation), ((to.position - from.position) * scale).length());
                let sweep = shift + angle * radius * scale.max_abs();
                self.travels.push(Travel { body, collider, from, to, scale, angle, shift, sweep });
            }
        }
        targets.clear();
        self.collider_targets = targets;
        sort_by_key(&mut self.travels, |travel| (travel.body, travel.collider));
        for index in 0..self.travels.len() {
            let body = self.travels[index].body;
            if index == 0 || self.travels[index - 1].body != body {
                self.refresh_min_extent(body);
                self.refresh_flags(body);
                self.motions[body as usize].flags.insert(BodyFlags::HAS_TARGET);
            }
        }
    }
}
