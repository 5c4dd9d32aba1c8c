//! The commonest moves among walls, worked out without gathering pieces.
//!
//! Each gives just what a [`Journey`](crate::step::Journey) and its report would, or gives up and leaves no trace.

mod glide;
mod stroll;

use super::{Seeker, skin};
use crate::math::{Aabb, VectorOps};
use crate::store::{BodyFlags, ColliderFlags, Proxy};
use crate::{Dim, Surface, Vector, World, limits};

/// A dynamic body of one solid ball, upright capsule or unrotated box, about to make a short move.
pub(crate) struct Shortcut<'w, D: Dim> {
    world: &'w World<D>,
    collider: u32,
    proxy: &'w Proxy<D>,
    /// From its position.
    bounds: Aabb<D>,
    from: D::Vector,
    delta: D::Vector,
}

/// How a shortcut ended.
pub(crate) struct Taken<D: Dim> {
    pub position: D::Vector,
    /// Where its path bent, and at what fraction of the move.
    pub bend: Option<(f32, D::Vector)>,
    /// The way in which its velocity was blocked.
    pub blocked: Option<D::Vector>,
    pub ground: Option<Surface<D>>,
    /// Whether anything was within its reach.
    pub is_near: bool,
    pub narrow_tests: u32,
}

impl<D: Dim> Taken<D> {
    #[inline(always)]
    fn freely(position: D::Vector) -> Self {
        Self { position, bend: None, blocked: None, ground: None, is_near: false, narrow_tests: 0 }
    }
}

impl<'w, D: Dim> Shortcut<'w, D> {
    #[inline(always)]
    pub fn of(world: &'w World<D>, body: u32, dt: f32) -> Option<Self> {
        let motion = &world.motions[body as usize];
        let proxy = world.proxies.get(motion.first as usize)?;
        let (bounds, from, delta) = (proxy.bounds(), motion.position, motion.velocity * dt);
        let is_simple = !motion.flags.intersects(BodyFlags::SEVERAL_COLLIDERS | BodyFlags::HAS_TARGET)
            & proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID | ColliderFlags::DYNAMIC)
            & !proxy.flags.intersects(ColliderFlags::GENERAL | ColliderFlags::SWEPT);
        let is_short = delta.magnitude() <= bounds.size().largest();
        let stays_in_range = from.magnitude() + 4.0 * delta.magnitude() <= 0.5 * limits::COORDINATE;
        (is_simple & is_short & stays_in_range).then_some(Self {
            world,
            collider: motion.first,
            proxy,
            bounds,
            from,
            delta,
        })
    }

    #[inline(always)]
    pub fn filter(&self) -> (u32, u32) {
        (self.proxy.layer, self.proxy.mask)
    }

    #[inline(always)]
    fn seeker(&self) -> Seeker<'w, D> {
        Seeker { filter: self.filter(), ..Seeker::nobody() }
    }

    #[inline(always)]
    fn tolerance(&self, at: D::Vector) -> f32 {
        self.world.settings.tolerance_at(at.magnitude() + self.bounds.max.max(-self.bounds.min).largest())
    }

    #[inline(always)]
    fn skin(&self, at: D::Vector) -> f32 {
        skin(at, self.tolerance(at), self.bounds.size().smallest() * 0.5)
    }

    /// Whether a fixed solid that is awake, and so perhaps moving, passes through a region in this step.
    #[inline(always)]
    fn meets_awake_wall(&self, region: &Aabb<D>) -> bool {
        self.world.walls.tree().is_none_or(|walls| !walls.is_empty() && walls.any(region, |_| true))
    }
}
