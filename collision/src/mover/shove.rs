//! What moving walls do to a mover: carry it, shove it, crush it.

use super::Mover;
use super::gather::add_pieces;
use crate::base::{Aabb, Dim, Pose, Vector, VectorOps, max, min};
use crate::scene::{Fixture, FixtureId, Scene};
use crate::store::NONE;

/// A body that moved in this step, and is a wall or has turned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move<D: Dim> {
    pub body: u32,
    pub from: Pose<D>,
    pub to: Pose<D>,
    pub angle: f32,
}

impl<D: Dim> Move<D> {
    pub fn new(body: u32, from: Pose<D>, to: Pose<D>) -> Self {
        let angle = if from.rotation == to.rotation { 0.0 } else { D::angle_between(from.rotation, to.rotation) };
        Self { body, from, to, angle }
    }

    /// The moves must be sorted by body.
    pub fn of(moves: &[Self], body: u32) -> Option<&Self> {
        moves.binary_search_by_key(&body, |each| each.body).ok().map(|index| &moves[index])
    }

    pub fn pose_at(&self, fraction: f32) -> Pose<D> {
        if fraction >= 1.0 {
            return self.to;
        }
        let position = self.from.position + (self.to.position - self.from.position) * fraction;
        let turns = self.angle > 0.0 && fraction > 0.0;
        Pose {
            position,
            rotation: if turns { D::blend(self.from.rotation, self.to.rotation, fraction) } else { self.from.rotation },
        }
    }

    /// How far a point that is fixed to the body goes.
    pub fn carry(&self, point: D::Vector) -> D::Vector {
        carry(self.from, self.to, point)
    }

    /// Into how many parts to split it, so that no point within `reach` turns by more than `step` in one.
    pub fn parts(&self, reach: f32, step: f32) -> u32 {
        if self.angle > 0.0 { min(self.angle * reach / step, 63.0) as u32 + 1 } else { 1 }
    }

    /// All that a collider covers on the way, given its bounds from the body's position.
    pub fn cover(&self, bounds: Aabb<D>) -> Aabb<D> {
        let reach = bounds.reach();
        let turned =
            if self.angle < 1.0 { bounds.grown(self.angle * reach) } else { Aabb::point(D::Vector::ZERO).grown(reach) };
        turned.moved(self.to.position).union(turned.moved(self.from.position))
    }
}

fn carry<D: Dim>(from: Pose<D>, to: Pose<D>, point: D::Vector) -> D::Vector {
    let (travel, arm) = (to.position - from.position, point - from.position);
    if from.rotation == to.rotation {
        return travel;
    }
    let (before, after) = (D::axes(from.rotation), D::axes(to.rotation));
    let axes = before.as_ref().iter().zip(after.as_ref());
    axes.fold(travel, |sum, (&before, &after)| sum + (after - before) * arm.dot(before))
}

impl<'w, D: Dim> Mover<'w, D> {
    /// Visits the moves of the walls that may reach the mover, in the order of their bodies.
    pub fn each_moving_wall(&mut self, moves: &[Move<D>], at: D::Vector, visit: &mut dyn FnMut(&mut Self, &Move<D>)) {
        let (scene, mut walls) = (self.scene, std::mem::take(&mut self.notes.walls));
        let mut found = |collider: u32| walls.push(scene.proxies[collider as usize].body);
        scene.walls.each(&self.region(at, D::Vector::ZERO), &|collider| scene.bounds_of(collider), &mut found);
        walls.sort_unstable();
        walls.dedup();
        walls.drain(..).filter_map(|body| Move::of(moves, body)).for_each(|wall| visit(self, wall));
        self.notes.walls = walls;
    }

    /// Runs something as if one body, at a pose, were all there is.
    pub fn with_only<T>(&mut self, body: u32, pose: Pose<D>, region: &Aabb<D>, run: impl FnOnce(&mut Self) -> T) -> T {
        self.forget_pieces();
        let scene: &'w Scene<D> = self.scene;
        for collider in scene.active_colliders(body) {
            let fixture = Fixture { one_way: scene.facing(collider, pose.rotation), ..scene.fixture(collider) };
            add_pieces(&mut self.pieces, region, fixture, &scene.placed_at(collider, pose));
        }
        (self.covered, self.pinned) = (Aabb::everywhere(), true);
        let result = run(self);
        self.pinned = false;
        self.forget_pieces();
        result
    }

    /// Slides as if one body were not there.
    pub fn slide_past(&mut self, body: u32, at: D::Vector, motion: D::Vector) -> D::Vector {
        self.query.ignored = body;
        self.forget_pieces();
        let end = self.slide(at, motion);
        self.query.ignored = NONE;
        self.forget_pieces();
        end
    }

    /// Pushes the mover out of a wall's way. Gives where it ends, and how much of the push found no room.
    ///
    /// Seen from the wall, the mover travels backward and slides. Only what the wall blocks of that is a push, so a
    /// wall that passes by drags nothing.
    pub fn shove(&mut self, wall: &Move<D>, mut at: D::Vector) -> (D::Vector, f32) {
        let parts = wall.parts((at - wall.from.position).length() + self.bounds.reach(), 0.5 * self.min_extent);
        let (mut shortfall, mut before) = (0.0, wall.from);
        for part in 1..=parts {
            let after = wall.pose_at(part as f32 / parts as f32);
            let travel = carry(before, after, at + self.bounds.center());
            let region = self.region(at, travel).grown(travel.length());
            let first_met = self.notes.mets.len();
            let push = self.with_only(wall.body, after, &region, |this| this.slide(at + travel, -travel)) - at;
            if self.notes.mets.len() > first_met {
                let end = self.slide_past(wall.body, at, push);
                shortfall += push.unit().map_or(0.0, |way| max((at + push - end).dot(way), 0.0));
                at = end;
            }
            before = after;
        }
        self.notes.trail.clear();
        (at, shortfall)
    }

    /// The velocity of what the mover met, at a point.
    pub fn velocity_of(&self, id: FixtureId, point: D::Vector, moves: &[Move<D>], dt: f32) -> D::Vector {
        let FixtureId::Collider(collider) = id else { return D::Vector::ZERO };
        let body = self.scene.proxies[collider as usize].body;
        match Move::of(moves, body).filter(|wall| wall.angle > 0.0) {
            Some(wall) => crate::base::velocity_for(-carry(wall.to, wall.from, point), dt),
            None => self.scene.motions[body as usize].slid,
        }
    }
}
