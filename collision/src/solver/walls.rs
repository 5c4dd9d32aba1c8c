//! Wall constraints: planes that a pushed body cannot cross. They are found when the body is first pushed.

use wide::f32x4;

use crate::base::{Bits, Dim, Vector, VectorOps, max, min};
use crate::broad_phase::BroadPhase;
use crate::mover::{Mover, WallContact, WallPlane};
use crate::scene::Scene;
use crate::store::NONE;

#[derive(Clone, Copy)]
struct WallConstraint<D: Dim> {
    body: u32,
    /// The same body's wall constraint before this one.
    previous: u32,
    accumulated: f32,
    tolerance: f32,
    plane: WallPlane<D>,
}

impl<D: Dim> WallConstraint<D> {
    fn touches(&self, shifts: &[D::Vector]) -> bool {
        self.plane.gap - shifts[self.body as usize].dot(self.plane.contact.normal) <= self.tolerance
    }
}

#[derive(Default)]
pub(crate) struct Walls<D: Dim> {
    constraints: Vec<WallConstraint<D>>,
    /// By solver body: its last constraint.
    latest: Vec<u32>,
    /// The solver bodies whose push must end with a slide among the walls.
    pub sliding: Bits,
}

/// Wall planes that a thread has found, and that are no constraints yet.
#[derive(Default)]
pub(crate) struct NewWalls<D: Dim> {
    planes: Vec<WallPlane<D>>,
    /// Beside each: its solver body.
    bodies: Vec<u32>,
    /// The solver bodies that may have something within their margins, be it a wall or not.
    near: Vec<u32>,
}

impl<D: Dim> NewWalls<D> {
    /// Finds a plane for each wall within the margins of some solver bodies, but for those that are `known`.
    pub fn find(&mut self, mover: &mut Mover<D>, broad_phase: &BroadPhase<D>, known: &Walls<D>, bodies: &[u32]) {
        let (planes, listed) = (&mut self.planes, &broad_phase.listed);
        mover.prefetch(bodies.iter().map(|&body| listed.proxies[body as usize].tag.body));
        for &body in bodies {
            let first = planes.len();
            known.of(body).for_each(|wall| planes.push(wall.plane));
            let old = first..planes.len();
            let (own, margin) = (listed.proxies[body as usize].tag.body, listed.margins[body as usize]);
            if mover.wall_planes(own, margin, planes, first) {
                self.near.push(body);
            }
            if !old.is_empty() {
                planes.drain(old);
            }
            self.bodies.resize(planes.len(), body);
        }
    }

    pub fn append(&mut self, later: &mut Self) {
        self.planes.append(&mut later.planes);
        self.bodies.append(&mut later.bodies);
        self.near.append(&mut later.near);
    }
}

impl<D: Dim> Walls<D> {
    pub fn clear(&mut self, bodies: usize) {
        self.constraints.drain(..).for_each(|wall| self.latest[wall.body as usize] = NONE);
        self.latest.resize(bodies, NONE);
        self.sliding.clear();
    }

    pub fn len(&self) -> usize {
        self.constraints.len()
    }

    /// The bodies of the constraints from `first` on.
    pub fn bodies_from(&self, first: usize) -> impl Iterator<Item = u32> {
        self.constraints[first..].iter().map(|wall| wall.body)
    }

    /// A body's constraints, from its last.
    fn of(&self, body: u32) -> impl Iterator<Item = &WallConstraint<D>> {
        let get = |index: u32| self.constraints.get(index as usize);
        std::iter::successors(get(self.latest[body as usize]), move |wall| get(wall.previous))
    }

    /// The walls that held a body back.
    pub fn contacts(&self, body: u32) -> impl Iterator<Item = &WallContact<D>> {
        self.of(body).filter(|wall| wall.accumulated > 0.0).map(|wall| &wall.plane.contact)
    }

    /// Each constraint's body, and how far it has pushed that.
    pub fn pushes(&self) -> impl Iterator<Item = (u32, D::Vector)> {
        self.constraints.iter().map(|wall| (wall.body, wall.plane.contact.normal * -wall.accumulated))
    }

    pub fn take(&mut self, new: &mut NewWalls<D>, scene: &Scene<D>, broad_phase: &BroadPhase<D>) {
        let found = new.planes.iter().zip(&new.bodies).zip(self.constraints.len() as u32..u32::MAX);
        self.constraints.extend(found.map(|((plane, &body), index)| {
            let tolerance = scene.settings.tolerance_in(&broad_phase.listed.boxes[body as usize]);
            let previous = std::mem::replace(&mut self.latest[body as usize], index);
            WallConstraint { body, previous, accumulated: 0.0, tolerance, plane: *plane }
        }));
        new.planes.clear();
        new.bodies.clear();
        new.near.drain(..).for_each(|body| self.sliding.set(body, true));
    }

    /// One round over the constraints from `first` on. Says whether it changed anything.
    pub fn relax(&mut self, first: usize, least_change: f32, shifts: &mut [D::Vector]) -> bool {
        let mut changed = f32x4::ZERO;
        for WallConstraint { body, accumulated, plane: WallPlane { gap, contact }, .. } in
            &mut self.constraints[first..]
        {
            let shift = &mut shifts[*body as usize];
            let overlap = shift.dot(contact.normal) - *gap;
            let change = max(overlap, -*accumulated);
            // Whether it changes anything is a coin toss, so there is no branch.
            let changes = f32x4::splat(change.abs()).simd_gt(f32x4::splat(least_change));
            let [change, overlap, ..] = (f32x4::from_array([change, overlap, 0.0, 0.0]) & changes).to_array();
            *shift -= contact.normal * change;
            (*accumulated, contact.depth) = (*accumulated + change, max(overlap, contact.depth));
            changed |= changes;
        }
        changed.any()
    }

    /// A warm start measures no overlap.
    pub fn forget_depths(&mut self) {
        self.constraints.iter_mut().for_each(|wall| wall.plane.contact.depth = 0.0);
    }

    /// The pushed bodies that touch a wall, once for each such wall.
    pub fn touching_bodies(&self, shifts: &[D::Vector]) -> impl Iterator<Item = u32> {
        self.constraints.iter().filter(|wall| wall.touches(shifts)).map(|wall| wall.body)
    }

    /// Lists the normals of the walls that a body touches, and of the corner that it is pressed into.
    pub fn backing(&self, body: u32, shifts: &[D::Vector], normals: &mut Vec<D::Vector>) {
        let mut sum = D::Vector::ZERO;
        normals.clear();
        for wall in self.of(body).filter(|wall| wall.touches(shifts)) {
            normals.push(wall.plane.contact.normal);
            sum += wall.plane.contact.normal * wall.accumulated;
        }
        // One wall makes no corner.
        if normals.len() > 1 {
            normals.extend(sum.unit());
        }
    }

    /// How far a body can go from its shift before it meets a wall that faces its direction to within a cosine.
    pub fn room(&self, body: u32, shift: D::Vector, direction: D::Vector, cosine: f32) -> f32 {
        self.of(body).fold(f32::INFINITY, |room, WallConstraint { plane: WallPlane { gap, contact }, .. }| {
            let facing = contact.normal.dot(direction);
            if facing > cosine { min(room, max(gap - shift.dot(contact.normal), 0.0) / facing) } else { room }
        })
    }
}
