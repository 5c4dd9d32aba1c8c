//! Walls that move during the step.
//!
//! The step is cut into substeps. In each, a wall has its pose of the substep's end, and gets there in a straight line,
//! by the motion of the point where the shape is. What that leaves out of a turn is a small overlap, and so soft.

use super::Mover;
use super::WallContact;
use super::gather::add_obstacles;
use crate::base::{Aabb, Dim, Pose, Vector, VectorOps, max, min, velocity_for};
use crate::geometry::separation;
use crate::scene::{Fixture, FixtureId, Scene, Travel};
use crate::shape::PlacedShape;
use crate::store::NONE;

const MAX_SUBSTEPS: f32 = 1024.0;
/// A plane outlives its wall's reach until the substep ends, so a fast wall gets up to this many.
const MAX_STRAIGHT_SUBSTEPS: f32 = 16.0;

/// Terrains are numbered from here, after all bodies.
const TERRAINS: u32 = 1 << 31;

/// A body that moved in this step, and is a wall or has turned; a collider that travelled on its body; or a terrain
/// that moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move<D: Dim> {
    pub body: u32,
    pub from: Pose<D>,
    pub to: Pose<D>,
    pub angle: f32,
    pub travel: Option<Travel<D>>,
}

#[derive(Clone, Copy)]
pub(super) struct Substep<D: Dim> {
    /// Fractions of the step. They are equal while the walls stand still.
    pub start: f32,
    pub end: f32,
    /// Where the shape is as it begins.
    anchor: D::Vector,
    /// Whether any of the obstacles is of a wall that moves in this step.
    pub moves: bool,
    /// Whether the walls are on their way, and soft planes push.
    pub pushes: bool,
}

impl<D: Dim> Default for Substep<D> {
    fn default() -> Self {
        Self { start: 1.0, end: 1.0, anchor: D::Vector::ZERO, moves: false, pushes: false }
    }
}

impl<D: Dim> Substep<D> {
    /// Whether every wall is where the scene has it.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.start >= 1.0
    }
}

/// How to cut up a move.
#[derive(Clone, Copy)]
pub(super) struct Substeps {
    pub count: u32,
    /// The deepest overlap that turning can make in one.
    pub overlap: f32,
}

impl<D: Dim> Move<D> {
    pub fn new(body: u32, from: Pose<D>, to: Pose<D>) -> Self {
        let angle = if from.rotation == to.rotation { 0.0 } else { D::angle_between(from.rotation, to.rotation) };
        Self { body, from, to, angle, travel: None }
    }

    /// For the terrain at a place in the list.
    pub fn of_terrain(index: u32, from: D::Vector, to: D::Vector) -> Self {
        Self::new(TERRAINS + index, Pose::at(from), Pose::at(to))
    }

    /// What moves are sorted by.
    pub fn key(&self) -> (u32, u32) {
        (self.body, self.travel.as_ref().map_or(NONE, |travel| travel.collider))
    }

    /// A collider's own move, or else its body's.
    pub fn of_collider(moves: &[Self], body: u32, collider: u32) -> Option<&Self> {
        let later = &moves[moves.partition_point(|each| each.key() < (body, collider))..];
        let first = later.first().filter(|first| first.body == body)?;
        if [collider, NONE].contains(&first.key().1) { Some(first) } else { Self::find(later, (body, NONE)) }
    }

    fn find(moves: &[Self], key: (u32, u32)) -> Option<&Self> {
        moves.binary_search_by_key(&key, Self::key).ok().map(|index| &moves[index])
    }

    /// Whether its points go any way but all together in a straight line.
    pub fn bends(&self) -> bool {
        self.angle > 0.0 || self.travel.is_some()
    }

    /// The most that it turns by, on its body and with it.
    pub fn turn(&self) -> f32 {
        self.angle + self.travel.as_ref().map_or(0.0, |travel| travel.angle)
    }

    /// How far any point goes on the body.
    pub fn sweep(&self) -> f32 {
        self.travel.as_ref().map_or(0.0, |travel| travel.sweep)
    }

    #[inline]
    pub(super) fn of_fixture<'m>(moves: &'m [Self], scene: &Scene<D>, id: FixtureId) -> Option<&'m Self> {
        match id {
            _ if moves.is_empty() => None,
            FixtureId::Collider(collider) => Self::of_collider(moves, scene.proxies[collider as usize].body, collider),
            FixtureId::Cell { terrain, .. } => Self::find(moves, (TERRAINS + terrain, NONE)),
        }
    }

    pub fn pose_at(&self, fraction: f32) -> Pose<D> {
        self.from.blend(self.to, fraction)
    }

    /// A collider's shape on the way, given its body's pose then.
    pub fn place<'w>(&self, scene: &'w Scene<D>, collider: u32, fraction: f32, body: Pose<D>) -> PlacedShape<'w, D> {
        match &self.travel {
            Some(travel) => scene.colliders[collider as usize].shape.place(travel.placement(fraction, body)),
            None => scene.placed_at(collider, body),
        }
    }

    /// How far a point that is fixed to the body goes between two fractions of the step.
    pub fn carry(&self, start: f32, end: f32, point: D::Vector) -> D::Vector {
        let (from, to) = (self.pose_at(start), self.pose_at(end));
        if let Some(travel) = &self.travel {
            let (before, after) = (travel.placement(start, from), travel.placement(end, to));
            let (rows, arm) = (before.inverse(), (point - before.center).widen());
            let local = D::Vector::from_fn(|axis| rows[axis].dot(arm) as f32);
            return after.center - before.center + (after.vector(local) - before.vector(local));
        }
        let (travel, arm) = (to.position - from.position, point - from.position);
        if from.rotation == to.rotation {
            return travel;
        }
        let (before, after) = (D::axes(from.rotation), D::axes(to.rotation));
        let axes = before.as_ref().iter().zip(after.as_ref());
        axes.fold(travel, |sum, (&before, &after)| sum + (after - before) * arm.dot(before))
    }

    /// All that a collider covers on the way, given its bounds from the body's position.
    pub fn cover(&self, bounds: Aabb<D>) -> Aabb<D> {
        let bounds = bounds.grown(self.sweep());
        let reach = bounds.reach();
        let turned =
            if self.angle < 1.0 { bounds.grown(self.angle * reach) } else { Aabb::point(D::Vector::ZERO).grown(reach) };
        turned.moved(self.to.position).union(turned.moved(self.from.position))
    }
}

impl<'w, D: Dim> Mover<'w, D> {
    /// Visits the colliders of moving walls that pass through a region and that the shape can meet.
    fn each_moving_wall(&mut self, region: &Aabb<D>, visit: &mut dyn FnMut(&mut Self, u32, &Move<D>)) {
        let (scene, moves, wanted) = (self.scene, self.moves, self.wanted);
        scene.walls.each(region, &|collider| scene.bounds_of(collider), &mut |collider: u32| {
            let proxy = &scene.proxies[collider as usize];
            if let Some(wall) = Move::of_collider(moves, proxy.body, collider)
                && scene.settings.masks.pair(wanted.filter, (proxy.layer, proxy.mask))
            {
                visit(self, collider, wall);
            }
        });
    }

    pub(super) fn gather_moving_walls(&mut self, region: &Aabb<D>) {
        let Substep { start, end, anchor, .. } = self.substep;
        self.each_moving_wall(region, &mut |this, collider, wall| {
            let (scene, pose, motion) = (this.scene, wall.pose_at(end), wall.carry(start, end, anchor));
            let fixture = Fixture { one_way: scene.facing(collider, pose.rotation), ..scene.fixture(collider) };
            add_obstacles(
                &mut this.obstacles,
                &region.swept(motion),
                fixture,
                &wall.place(scene, collider, end, pose),
                motion,
            );
            this.substep.moves = true;
        });
    }

    pub(super) fn gather_moving_terrains(&mut self, region: &Aabb<D>) {
        let Substep { start, end, anchor, .. } = self.substep;
        for wall in self.moving_terrains(region) {
            // The terrain is already where the step leaves it, so it is searched that much farther on.
            let (motion, ahead) = (wall.carry(start, end, anchor), wall.to.position - wall.pose_at(end).position);
            let (region, first, obstacles) =
                (region.swept(motion).moved(ahead), self.obstacles.len(), &mut self.obstacles);
            self.scene.parts_in(&region, &self.wanted, &mut |fixture, placed| {
                if matches!(fixture.id, FixtureId::Cell { terrain, .. } if TERRAINS + terrain == wall.body) {
                    add_obstacles(obstacles, &region, fixture, &placed, motion);
                }
            });
            for obstacle in &mut self.obstacles[first..] {
                (obstacle.convex, obstacle.bounds) = (obstacle.convex.moved(-ahead), obstacle.bounds.moved(-ahead));
            }
            self.substep.moves = true;
        }
    }

    /// The moves of the terrains that may pass through a region.
    fn moving_terrains(&self, region: &Aabb<D>) -> impl Iterator<Item = &'w Move<D>> + use<'w, D> {
        let (moves, region) = (&self.moves[self.moves.partition_point(|each| each.body < TERRAINS)..], *region);
        moves
            .iter()
            .zip(&self.scene.terrain_paths)
            .filter(move |(_, path)| path.overlaps(&region))
            .map(|(each, _)| each)
    }

    /// Sets the walls to go from one fraction of the step to another, with the shape starting at a position.
    #[inline]
    pub(super) fn begin_substep(&mut self, start: f32, end: f32, at: D::Vector) {
        if self.substep.moves {
            self.forget_obstacles();
        }
        self.substep = Substep { start, end, anchor: at + self.bounds.center(), ..Substep::default() };
    }

    /// Leaves the walls standing where the substep took them.
    #[inline]
    pub(super) fn end_substep(&mut self) {
        if self.substep.moves {
            self.obstacles.iter_mut().for_each(|obstacle| obstacle.motion = D::Vector::ZERO);
        }
        self.substep.start = self.substep.end;
    }

    /// Enough substeps that no turn, of the shape by `angle` or of a wall, and no travel of a part by `own_sweep`, sinks
    /// in by more than half the shape's smallest extent. The shortest way out is then the way back.
    pub(super) fn substeps(&mut self, at: D::Vector, delta: D::Vector, angle: f32, own_sweep: f32) -> Substeps {
        let (reach, half) = (self.bounds.reach() + own_sweep, 0.5 * self.bounds.size().length());
        let (mut sweep, mut curve, mut travel) = (angle * reach + own_sweep, 0.0, 0.0);
        if !self.substep.is_over() && !self.moves.is_empty() {
            self.each_moving_wall(&self.region(at, delta), &mut |this, _, wall| {
                let (shift, offset) = wall.travel.map_or((0.0, 0.0), |own| (own.shift, own.arm()));
                let (turn, straight) = (wall.turn(), (wall.to.position - wall.from.position).length() + shift);
                let arm = (at - wall.from.position).length() + offset + reach + delta.length() + straight;
                // The shape turns against the wall, and its own motion is seen from a frame that turns.
                sweep = max(sweep, angle * reach + own_sweep + turn * half);
                curve = max(curve, turn * (turn * arm + 2.0 * (delta.length() + straight)));
                travel = max(travel, (straight + turn * arm) / this.size);
            });
            for wall in self.moving_terrains(&self.region(at, delta)) {
                travel = max(travel, (wall.to.position - wall.from.position).length() / self.size);
            }
        }
        let mut count = min(travel, MAX_STRAIGHT_SUBSTEPS);
        if sweep > 0.0 {
            // A shape overlaps itself by its smallest width, however it is turned.
            let widths = self.parts.iter().map(|part| -separation(&part.convex, D::Vector::ZERO, &part.convex).gap);
            let depth = max(0.25 * widths.fold(2.0 * self.min_extent, min), self.tolerance.touch);
            count = max(count, max(sweep / depth, (curve / depth).sqrt()));
        }
        let count = min(count, MAX_SUBSTEPS - 1.0) as u32 + 1;
        Substeps { count, overlap: (sweep + curve / count as f32) / count as f32 }
    }

    /// The move of the wall that a fixture is part of, if it has moved in this step.
    pub(super) fn move_of(&self, id: FixtureId) -> Option<&'w Move<D>> {
        Move::of_fixture(self.moves, self.scene, id)
    }

    /// The part of a move that is away from the first moving wall to have met the body.
    pub(super) fn away_from_moving_wall(&self, motion: D::Vector) -> D::Vector {
        let has_shoved = |met: &&WallContact<D>| met.normal.dot(motion) < 0.0 && self.move_of(met.fixture.id).is_some();
        self.log.contacts.iter().find(has_shoved).map_or(D::Vector::ZERO, |met| met.normal * met.normal.dot(motion))
    }

    /// The velocity of a fixture at a point, as the step ends.
    pub(super) fn velocity_of(&self, id: FixtureId, point: D::Vector) -> D::Vector {
        match (id, self.move_of(id)) {
            (_, Some(wall)) if wall.bends() => velocity_for(-wall.carry(1.0, 0.0, point), self.dt),
            (FixtureId::Collider(collider), _) => {
                self.scene.motions[self.scene.proxies[collider as usize].body as usize].slid
            }
            (FixtureId::Cell { terrain, .. }, _) => self.scene.terrain_velocity(terrain),
        }
    }
}
