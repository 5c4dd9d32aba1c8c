//! One-way obstacles: solid to what lands on their front, for as long as that contact lasts.

use super::sides::MAX_GATHERED;
use super::{Mover, Near, Obstacle, Part, Request, WallContact};
use crate::base::tolerance::{FRONT, PARALLEL};
use crate::base::{Dim, Vector, VectorOps, max};
use crate::geometry::{Convex, Ray, Separation, separation};
use crate::store::CharacterSettings;
use crate::types::CharacterState;

/// With this much, a shape that is found touching is taken to rest there, and not to have come from the side.
const TOP: f32 = 0.7;
/// The most neighbours of an obstacle that are asked whether they held a shape.
const MAX_SUPPORTS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Mode<D: Dim> {
    /// Whether it is a character that has left its ground or is dropping, so that no earlier contact holds it.
    has_let_go: bool,
    is_dropping: bool,
    /// Where it stands, unless it has already moved in this step.
    stands: Option<D::Vector>,
    /// The platform that it is dropping through: a position at which it is flush with that, and the normal there.
    pub drop: Option<(D::Vector, D::Vector)>,
}

impl<D: Dim> Mode<D> {
    #[inline(always)]
    pub fn take_character(&mut self, settings: &CharacterSettings<D>, state: &CharacterState<D>, request: Request<D>) {
        self.has_let_go = !settings.floats() && (!state.grounded() || state.dropping);
        self.is_dropping = state.dropping;
        self.stands = (state.grounded() && request.start == 0.0).then_some(request.from.position);
    }
}

fn is_front<D: Dim>(obstacle: &Obstacle<D>, normal: D::Vector) -> bool {
    obstacle.fixture.one_way.is_some_and(|facing| normal.dot(facing) < -FRONT)
}

pub(super) fn is_top<D: Dim>(obstacle: &Obstacle<D>, normal: D::Vector) -> bool {
    obstacle.fixture.one_way.is_some_and(|facing| normal.dot(facing) < -TOP)
}

/// Whether a point is on an obstacle's surface, or inside it.
fn is_on<D: Dim>(point: D::Vector, obstacle: &Obstacle<D>, within: f32) -> bool {
    separation(&Convex::point(D::Vector::ZERO), point, &obstacle.convex).gap <= within
}

impl<D: Dim> Mover<'_, D> {
    /// A shape that is no deeper than this in a one-way obstacle is still on it.
    #[inline]
    pub(super) fn band(&self) -> f32 {
        2.0 * self.tolerance.touch
    }

    /// Whether an obstacle stops a part that has come from one position to meet it at another, along a normal.
    #[inline(always)]
    pub(super) fn is_solid_from(
        &self,
        part: &Part<D>,
        from: D::Vector,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        normal: D::Vector,
    ) -> bool {
        obstacle
            .fixture
            .one_way
            .is_none_or(|facing| is_front(obstacle, normal) && self.lands(part, [from, at], obstacle, facing, normal))
    }

    fn lands(
        &self,
        part: &Part<D>,
        [from, at]: [D::Vector; 2],
        obstacle: &Obstacle<D>,
        facing: D::Vector,
        normal: D::Vector,
    ) -> bool {
        let start = separation(&part.convex, from, &obstacle.convex).gap;
        if start < -self.band() || self.is_dropping_at(at) {
            return false;
        }
        let point = separation(&part.convex, at, &obstacle.convex).point;
        if obstacle.convex.is_flat_toward(normal) {
            return true;
        }
        // A round foot that comes from the side may not catch on a corner or an edge.
        !self.is_join(part, at, point, self.band())
            && (part.gap_along(from, obstacle, -facing) >= -self.band()
                || (start <= self.tolerance.touch && is_top(obstacle, normal))
                || self.is_face(obstacle, point, normal)
                || self.lists.resting_on.contains(&obstacle.fixture.id)
                || (!self.one_way.has_let_go && self.last_contact(part, obstacle).is_some()))
    }

    /// A sharp foot that reaches a one-way obstacle at the very edge of its top may find the side below that. This is
    /// the top's normal then, as it is seen from a little farther on and higher up.
    #[inline(never)]
    pub(super) fn top_beyond(
        &self,
        part: &Part<D>,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        normal: D::Vector,
    ) -> Option<D::Vector> {
        let facing = obstacle.fixture.one_way.filter(|_| part.convex.radius == 0.0 && !is_front(obstacle, normal))?;
        let top =
            separation(&part.convex, at + (normal + facing * 3.0) * self.tolerance.margin(), &obstacle.convex).normal;
        (is_top(obstacle, top) && self.is_behind(part, at, obstacle, top)).then_some(top)
    }

    /// Whether a part is on its way through a one-way obstacle, and deeper in it than `depth`.
    pub(super) fn is_passing(&self, part: &Part<D>, at: D::Vector, obstacle: &Obstacle<D>, depth: f32) -> bool {
        obstacle.fixture.one_way.is_some()
            && obstacle.bounds.overlaps(&part.bounds.moved(at))
            && separation(&part.convex, at, &obstacle.convex).gap < -depth
    }

    /// Whether a point is also on an obstacle that a part is passing through. That is no place to land.
    fn is_join(&self, part: &Part<D>, at: D::Vector, point: D::Vector, depth: f32) -> bool {
        let mut passed = self.obstacles.iter().filter(|other| self.is_passing(part, at, other, depth));
        passed.any(|other| is_on(point, other, self.tolerance.margin()))
    }

    /// Whether an obstacle's own surface has this normal, just inward of a point on it.
    fn is_face(&self, obstacle: &Obstacle<D>, point: D::Vector, normal: D::Vector) -> bool {
        let nudge = self.tolerance.margin();
        let inward = (obstacle.bounds.center() - point).across(normal).unit().unwrap_or_default();
        let ray = Ray { from: point + (inward - normal * 2.0) * nudge, direction: normal };
        ray.cast(&obstacle.convex, 4.0 * nudge)
            .and_then(|hit| hit.normal)
            .is_some_and(|face| -face.dot(normal) >= PARALLEL)
    }

    /// Whether no earlier contact with a one-way obstacle holds a part. Between two steps, a character can drop through
    /// one and land on the next.
    pub(super) fn has_left(&self, part: &Part<D>, obstacle: &Obstacle<D>) -> bool {
        let walked = |at: D::Vector| at - self.scene.pose_after_step(self.wanted.body).position;
        self.one_way.has_let_go
            || self.last_contact(part, obstacle).is_some_and(|last| {
                self.one_way.stands.is_some_and(|at| walked(at).dot(last.normal) > self.band())
                    || self.is_higher_deck(obstacle, &last)
            })
    }

    /// Whether a segment or a triangle lies level over the plane of a contact with another of the same collider. The far
    /// side of a valley is not level with it, and must still hold.
    fn is_higher_deck(&self, obstacle: &Obstacle<D>, contact: &WallContact<D>) -> bool {
        let moved = self.move_of(obstacle.fixture.id).map_or(0.0, |wall| {
            wall.carry(0.0, 1.0, contact.point).length() + wall.turn() * (obstacle.bounds.size().length() + self.size)
        });
        let height = Convex::point(D::Vector::ZERO).gap_along(contact.point, &obstacle.convex, -contact.normal);
        obstacle.convex.sheet_normal().is_some_and(|face| face.dot(contact.normal).abs() >= PARALLEL)
            && height > self.tolerance.margin() + contact.depth.min(self.min_extent) + moved
    }

    /// Whether a one-way obstacle pushes out a part that is inside it and has no side to keep to: after rounding, or
    /// a turn of either.
    pub(super) fn holds_up(
        &self,
        part: &Part<D>,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        found: &Separation<D>,
        turned: f32,
        has_left: bool,
    ) -> bool {
        let on_front = is_front(obstacle, found.normal);
        let was_here = || {
            let last = self.last_contact(part, obstacle);
            last.is_some_and(|last| {
                is_on(last.point, obstacle, self.tolerance.margin() + last.depth.min(self.min_extent))
            })
        };
        let is_within = |depth: f32| {
            found.gap >= -depth
                && (obstacle.convex.is_flat_toward(found.normal)
                    || ((is_top(obstacle, found.normal) || self.is_face(obstacle, found.point, found.normal))
                        && !self.is_join(part, at + obstacle.motion, found.point, depth)))
        };
        match has_left {
            true => on_front && is_within(self.band() + if self.one_way.is_dropping { 0.0 } else { turned }),
            false => on_front && (is_within(self.band() + turned) || was_here()),
        }
    }

    /// How a part stands to a one-way obstacle that is level with one that held it in the last step. It gets into such
    /// a neighbour by growing or turning.
    pub(super) fn beside_support(&self, at: D::Vector, near: &Near<D>) -> Option<Separation<D>> {
        let (part, obstacle) = (&self.parts[near.part], &self.obstacles[near.obstacle]);
        let gap = |obstacle: &Obstacle<D>, normal| part.gap_along(at + obstacle.motion, obstacle, normal);
        let is_near = |other: &&Obstacle<D>| {
            other.fixture.one_way.is_some() && other.bounds.overlaps(&obstacle.bounds.grown(self.tolerance.margin()))
        };
        self.obstacles.iter().filter(is_near).take(MAX_SUPPORTS).find_map(|support| {
            let normal = self.last_contact(part, support).filter(|_| !self.has_left(part, support))?.normal;
            let found = Separation { gap: gap(obstacle, normal), normal, ..near.found };
            let is_level = (found.gap - gap(support, normal)).abs() <= self.tolerance.margin();
            let is_underfoot = found.gap > gap(obstacle, -normal) && obstacle.convex.is_flat_toward(normal);
            (is_front(obstacle, normal) && is_level && is_underfoot).then_some(found)
        })
    }

    /// The same for one that goes on from such a support along a slope or a curve: the planes of the two then meet
    /// between the old contact and the place where the part would land.
    pub(super) fn along_support(&self, at: D::Vector, near: &Near<D>) -> Option<Separation<D>> {
        let (part, obstacle) = (&self.parts[near.part], &self.obstacles[near.obstacle]);
        let (touch, margin) = (self.tolerance.touch, self.tolerance.margin());
        let one_way = self.obstacles.iter().filter(|other| other.fixture.one_way.is_some()).take(MAX_GATHERED);
        let contacts = one_way.filter_map(|support| Some((support, self.last_contact(part, support)?)));
        // One that still stands just as it did has not been put there by a change.
        let (support, last) = contacts.take(MAX_SUPPORTS).find(|(support, last)| {
            part.convex.gap_along(at, &Convex::point(last.point), last.normal).abs() > touch
                && !self.has_left(part, support)
        })?;
        let at = at + obstacle.motion;
        let (landing, normal) = self.entry(part, at, obstacle, -obstacle.fixture.one_way?)?;
        let point = separation(&part.convex, landing, &obstacle.convex).point;
        let between = point - obstacle.motion - last.point;
        let is_step = between.dot(last.normal) < -margin && between.dot(normal) < -margin;
        // The tip of a ledge nearby is no part of the slope.
        let is_joined = is_top(obstacle, normal) && support.bounds.overlaps(&obstacle.bounds.grown(margin));
        (is_front(obstacle, normal) && !is_step && (is_joined || self.is_face(obstacle, point, normal)))
            .then(|| Separation { gap: part.gap_along(at, obstacle, normal), normal, point })
    }

    /// Notes the one-way obstacles that the shape starts on.
    pub(super) fn find_resting(&mut self, at: D::Vector) {
        if self.obstacles.iter().any(|obstacle| obstacle.fixture.one_way.is_some()) {
            let near = self.near(at, self.tolerance.touch, |_, _, obstacle| obstacle.fixture.one_way.is_some());
            for each in &near {
                let obstacle = &self.obstacles[each.obstacle];
                if each.found.gap >= -self.band()
                    && is_top(obstacle, self.face_or(&self.parts[each.part], at, obstacle, each.found.normal))
                {
                    self.lists.resting_on.push(obstacle.fixture.id);
                }
            }
            self.lists.near = near;
        }
    }

    /// Whether the shape has not yet sunk below the platform that it is dropping through.
    pub(super) fn is_dropping_at(&self, at: D::Vector) -> bool {
        self.one_way.drop.is_some_and(|(flush, normal)| (at - flush).dot(normal) <= self.band())
    }

    /// The one-way platform that the shape is on, has just begun to sink into, or is at most `reach` above.
    ///
    /// A drop lasts only while this is the platform that it began on, so no state needs to name that.
    pub(super) fn platform_under(
        &mut self,
        at: D::Vector,
        down: D::Vector,
        reach: f32,
    ) -> Option<(D::Vector, D::Vector)> {
        let mut near = self.near(at, self.tolerance.touch, |this, part, obstacle| {
            obstacle.fixture.one_way.is_some() && this.blocks(part, obstacle)
        });
        // Beside a join, a sharp foot may find its shortest way out by the edge.
        for Near { part, obstacle, found } in near.iter_mut().filter(|each| self.parts[each.part].convex.radius == 0.0)
        {
            let (part, obstacle) = (&self.parts[*part], &self.obstacles[*obstacle]);
            let top = obstacle.convex.face_normals().reduce(|a, b| if b.dot(down) > a.dot(down) { b } else { a });
            if let Some(normal) = top.filter(|&top| obstacle.convex.is_flat_toward(top))
                && (found.gap < -self.band() || self.is_behind(part, at, obstacle, normal))
            {
                *found = Separation { gap: part.gap_along(at, obstacle, normal), normal, ..*found };
            }
        }
        let under = || {
            near.iter().filter(|Near { obstacle, found, .. }| {
                is_front(&self.obstacles[*obstacle], found.normal)
                    && found.normal.dot(down) > 0.0
                    && found.gap > -max(self.min_extent, self.band())
            })
        };
        // The edge of the next piece of the same platform is not another platform.
        let is_hidden = |each: &Near<D>| {
            under().any(|Near { part, found, .. }| {
                let gap = self.parts[*part].gap_along(at, &self.obstacles[each.obstacle], found.normal);
                found.gap < each.found.gap - self.tolerance.touch && (gap - found.gap).abs() <= self.tolerance.touch
            })
        };
        let shown = under().filter(|each| !is_hidden(each)).map(|each| each.found);
        let shallowest = shown.reduce(|a, b| if b.gap > a.gap { b } else { a });
        self.lists.near = near;
        shallowest.map(|found| (at + found.normal * found.gap, found.normal)).or_else(|| {
            let hit = self.cast(at, down * reach).filter(|hit| hit.fixture.one_way.is_some())?;
            Some((hit.position, hit.normal))
        })
    }
}
