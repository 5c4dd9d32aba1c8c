//! What a mover keeps from one use to the next: the memory of its lists, and what the step has learned so far.

use std::collections::BinaryHeap;

use super::{Clearance, Log, Near, Obstacle, Part, WallContact, cast, nearby, search, soft};
use crate::base::Dim;
use crate::geometry::Plane;
use crate::scene::{FixtureId, Scene};

/// A body that this step has left squeezed, and one of its soft contacts.
pub(super) type Squeezed<D> = (u32, WallContact<D>);

/// Lists that are kept for their memory.
#[derive(Default)]
pub(super) struct Lists<D: Dim> {
    pub candidates: BinaryHeap<cast::Candidate<D>>,
    pub near: Vec<Near<D>>,
    /// By obstacle, if the shape has one part and any obstacle is costly to test.
    pub clearances: Vec<Clearance<D>>,
    /// The colliders being gathered, after their creation indices.
    pub colliders: Vec<(u64, u32)>,
    /// The overlaps whose side is known.
    pub sided: Vec<Near<D>>,
    pub soft: Vec<soft::SoftPlane<D>>,
    pub planes: Vec<Plane<D>>,
    /// The one-way fixtures that the shape started on.
    pub resting_on: Vec<FixtureId>,
    /// Sorted by body.
    pub squeezed: Vec<Squeezed<D>>,
    spare_squeezed: Vec<Squeezed<D>>,
    pub search: search::Search<D>,
    pub nearby: nearby::Nearby<D>,
}

impl<D: Dim> Lists<D> {
    pub fn add_squeezed(&mut self, squeezed: Squeezed<D>) {
        self.squeezed.insert(self.squeezed.partition_point(|each| each.0 <= squeezed.0), squeezed);
    }
}

/// The memory of a [`Mover`](super::Mover), kept from one to the next.
#[derive(Default)]
pub(crate) struct Buffers<D: Dim> {
    pub(super) parts: Vec<Part<'static, D>>,
    pub(super) obstacles: Vec<Obstacle<'static, D>>,
    pub(super) log: Log<D>,
    pub(super) lists: Lists<D>,
}

impl<D: Dim> Buffers<D> {
    /// Where the last move turned.
    pub fn waypoints(&self) -> impl Iterator<Item = D::Vector> {
        self.log.waypoints.iter().map(|waypoint| waypoint.1)
    }

    /// How far the last move pressed on dynamic bodies.
    pub fn pressed(&self) -> D::Vector {
        self.log.pressed
    }

    /// Takes out the step's soft contacts so far, for movers to share.
    pub fn take_squeezed(&mut self) -> Vec<Squeezed<D>> {
        let spare = std::mem::take(&mut self.lists.spare_squeezed);
        std::mem::replace(&mut self.lists.squeezed, spare)
    }

    /// Puts them back, ahead of the same bodies' later ones.
    pub fn return_squeezed(&mut self, earlier: Vec<Squeezed<D>>) {
        let mut later = std::mem::replace(&mut self.lists.squeezed, earlier);
        later.drain(..).for_each(|each| self.lists.add_squeezed(each));
        self.lists.spare_squeezed = later;
    }

    /// Takes in what another thread's mover has learned of other bodies.
    pub fn join(&mut self, later: &mut Self) {
        later.lists.squeezed.drain(..).for_each(|each| self.lists.add_squeezed(each));
    }

    /// Forgets what a step learned of its bodies, and turns on the cache that pays over many steps.
    pub fn end_step(&mut self, scene: &Scene<D>) {
        self.lists.squeezed.clear();
        self.lists.nearby.make_room(scene);
    }
}
