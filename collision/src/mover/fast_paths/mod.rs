//! Fast paths: the commonest moves among walls, of a body with one convex solid and only a few still things near it.
//!
//! Each gives just what [`move_shape`](super::Mover::move_shape) and its report would, or gives up and reports nothing.
//! A test holds them to that, bit for bit.

mod cells;
mod face;
mod general;
mod planes;
mod slide;
mod walk;
mod walls;

pub(crate) use slide::Held;
pub(super) use walls::Wall;

use super::tolerance_for;
use crate::base::tolerance::Tolerance;
use crate::base::{Aabb, Dim, Vector, VectorOps, limits};
use crate::scene::{QueryFilter, Scene};
use crate::store::{BodyFlags, ColliderFlags, Proxy};

/// A dynamic body with one convex solid, about to make a short move.
pub(crate) struct FastPath<'w, D: Dim> {
    scene: &'w Scene<D>,
    collider: u32,
    proxy: &'w Proxy<D>,
    /// From its position.
    bounds: Aabb<D>,
    from: D::Vector,
    delta: D::Vector,
    tolerance: Tolerance,
    max_margin: f32,
    /// Whether it has other colliders, which are left to the caller to report.
    pub has_triggers: bool,
}

/// How a fast path ended. Its waypoints and the planes that blocked it are in the mover's log.
pub(crate) struct FastMove<D: Dim> {
    pub position: D::Vector,
    /// Whether anything was within its reach.
    pub is_near: bool,
    pub narrow_tests: u32,
}

impl<'w, D: Dim> FastPath<'w, D> {
    #[inline(always)]
    pub fn of(scene: &'w Scene<D>, body: u32, delta: D::Vector) -> Option<Self> {
        let motion = &scene.motions[body as usize];
        let has_triggers = motion.flags.contains(BodyFlags::SEVERAL_COLLIDERS);
        let collider = if has_triggers { only_solid(scene, body)? } else { motion.first };
        let proxy = scene.proxies.get(collider as usize)?;
        let (bounds, from) = (proxy.bounds(), motion.position);
        let is_simple = proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID | ColliderFlags::DYNAMIC)
            & !proxy.is(ColliderFlags::SWEPT)
            && !(proxy.is(ColliderFlags::GENERAL) && scene.colliders[collider as usize].shape.has_parts());
        let is_short = delta.max_abs() <= bounds.size().largest();
        let stays_in_range = from.max_abs() + 4.0 * delta.max_abs() <= 0.5 * limits::COORDINATE;
        (is_simple & is_short & stays_in_range).then_some(Self {
            scene,
            collider,
            proxy,
            bounds,
            from,
            delta,
            max_margin: motion.max_margin(),
            has_triggers,
            tolerance: tolerance_for(scene, &bounds, from, bounds.size().smallest() * 0.5),
        })
    }

    #[inline(always)]
    pub fn filter(&self) -> (u32, u32) {
        (self.proxy.layer, self.proxy.mask)
    }

    /// Whether it is a sharp box along the axes.
    #[inline(always)]
    fn is_box(&self) -> bool {
        (self.proxy.radius == 0.0) & !self.proxy.is(ColliderFlags::GENERAL)
    }

    /// It looks for no wall beyond this.
    #[inline(always)]
    pub fn reach(&self) -> Aabb<D> {
        self.bounds.moved(self.from).grown(range(self.delta, self.tolerance))
    }

    #[inline(always)]
    fn wanted(&self) -> QueryFilter<'w, D> {
        QueryFilter { filter: self.filter(), ..QueryFilter::nobody() }
    }
}

/// How far from the body a move looks for walls. A slide may turn any way, but never lengthens the move.
#[inline(always)]
pub(super) fn range<V: Vector>(delta: V, tolerance: Tolerance) -> f32 {
    delta.length() + tolerance.margin()
}

#[inline(never)]
fn only_solid<D: Dim>(scene: &Scene<D>, body: u32) -> Option<u32> {
    scene.motions[body as usize].flags.contains(BodyFlags::ONE_SOLID).then_some(())?;
    scene.active_colliders(body).find(|&collider| scene.proxies[collider as usize].is(ColliderFlags::SOLID))
}
