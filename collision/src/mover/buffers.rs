//! What a mover keeps from one use to the next: the memory of its lists, and what the step has learned so far.

use std::collections::BinaryHeap;

use super::slide::MAX_PLANES;
use super::{Clearances, Log, Near, Obstacle, Part, WallContact, cast, fast_paths, nearby, search, soft};
use crate::base::Dim;
use crate::geometry::Plane;
use crate::scene::{FixtureId, Scene};

/// The soft contacts that a step has left bodies with, sorted by body and then oldest first.
#[derive(Default)]
pub(crate) struct Squeezed<D: Dim>(Vec<(u32, WallContact<D>)>);

impl<D: Dim> Squeezed<D> {
    pub(super) fn add(&mut self, body: u32, contact: WallContact<D>) {
        self.0.insert(self.0.partition_point(|each| each.0 <= body), (body, contact));
    }

    pub fn append(&mut self, later: &mut Self) {
        later.0.drain(..).for_each(|(body, contact)| self.add(body, contact));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn of(&self, body: u32) -> impl Iterator<Item = &WallContact<D>> {
        let from_first = &self.0[self.0.partition_point(|each| each.0 < body)..];
        from_first.iter().take_while(move |each| each.0 == body).map(|each| &each.1)
    }
}

/// Lists that are kept for their memory.
#[derive(Default)]
pub(super) struct Lists<D: Dim> {
    pub candidates: BinaryHeap<cast::Candidate<D>>,
    pub near: Vec<Near<D>>,
    pub clearances: Clearances<D>,
    /// The colliders being gathered.
    pub colliders: Vec<u32>,
    /// The overlaps whose side is known.
    pub sided: Vec<Near<D>>,
    pub soft: Vec<soft::SoftPlane<D>>,
    pub planes: Vec<Plane<D>>,
    /// The one-way fixtures that the shape started on.
    pub resting_on: Vec<FixtureId>,
    pub squeezed: Squeezed<D>,
    pub search: search::Search<D>,
    pub nearby: nearby::Nearby<D>,
}

/// Empty lists, whose items will borrow from a scene.
#[derive(Default)]
pub(super) struct Spare<D: Dim> {
    pub parts: Vec<Part<'static, D>>,
    pub obstacles: Vec<Obstacle<'static, D>>,
    pub walls: Vec<fast_paths::Wall<'static, D>>,
    pub zones: Vec<fast_paths::Wall<'static, D>>,
}

/// Takes a list's memory for items of another lifetime, which `collect` does in place.
pub(super) fn recycle<From, To>(list: &mut Vec<From>) -> Vec<To> {
    list.clear();
    std::mem::take(list).into_iter().filter_map(|_| None).collect()
}

/// The memory of a [`Mover`](super::Mover), kept from one to the next.
#[derive(Default)]
pub(crate) struct Buffers<D: Dim> {
    pub(super) spare: Spare<D>,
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

    /// The soft contacts that its movers have found.
    pub fn squeezed(&mut self) -> &mut Squeezed<D> {
        &mut self.lists.squeezed
    }

    /// Forgets what a step learned of its bodies, and turns on the cache that pays over many steps.
    pub fn end_step(&mut self, scene: &Scene<D>) {
        self.lists.squeezed.clear();
        self.lists.nearby.make_room(scene);
        // A game can play for minutes before a body first starts a move inside a wall.
        self.lists.soft.clear();
        self.lists.soft.reserve(MAX_PLANES);
    }
}
