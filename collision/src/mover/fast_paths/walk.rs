//! A character that stays on a level floor of simple walls, with nothing in its way.

use super::slide::{Hit, Hits};
use super::{FastMove, FastPath, Held, Wall, range};
use crate::base::{Dim, Vector, VectorOps, max, tidy};
use crate::geometry::Plane;
use crate::mover::cast::path_bounds;
use crate::mover::character::lateral_gap;
use crate::mover::move_shape::time_by_length;
use crate::mover::{Findings, Mover};
use crate::store::{ColliderFlags, Controller, Proxy};
use crate::types::{CharacterState, Surface, Target};

impl<'w, D: Dim> FastPath<'w, D> {
    /// A character's own move. Also gives the ground that it ends on.
    #[inline(always)]
    pub fn walk(
        &self,
        mover: &mut Mover<'w, D>,
        controller @ Controller { settings, state, .. }: &Controller<D>,
        findings: &mut Findings<D>,
    ) -> Option<(FastMove<D>, Option<Surface<D>>)> {
        if state.ground.is_none_or(|ground| ground.target.body().is_none() && self.is_box()) {
            return self.over_cells(settings, state, mover.log, findings);
        }
        self.over_walls(mover, controller, &Held::new(), findings).map(|(moved, ground)| (moved, Some(ground)))
    }

    /// The same for a push from other bodies.
    #[inline(always)]
    pub fn jostle(
        &self,
        mover: &mut Mover<'w, D>,
        controller: &Controller<D>,
        held: &Held<D>,
        findings: &mut Findings<D>,
    ) -> Option<(FastMove<D>, Surface<D>)> {
        let delta = controller.settings.along_ground(self.delta, &controller.state, self.tolerance.touch);
        Self { delta, ..*self }.over_walls(mover, controller, held, findings)
    }

    /// Whether a character may have only simple, still things round it, going by what it stands on.
    #[inline(always)]
    pub fn may_suit(&self, state: &CharacterState<D>) -> bool {
        let Some(Surface { target: Target::Collider(side), .. }) = state.ground else { return !state.dropping };
        let is_simple = |proxy: &Proxy<D>| proxy.static_tree != 0 && !proxy.is(ColliderFlags::GENERAL);
        !state.dropping && self.scene.proxies.get(side.collider.0.slot as usize).is_some_and(is_simple)
    }

    #[inline(never)]
    fn over_walls(
        &self,
        mover: &mut Mover<'w, D>,
        Controller { settings, state, .. }: &Controller<D>,
        held: &Held<D>,
        findings: &mut Findings<D>,
    ) -> Option<(FastMove<D>, Surface<D>)> {
        let (up, rise, touch) = (settings.up, self.delta.dot(settings.up), self.tolerance.touch);
        let is_plain = settings.axis.is_some() & !(settings.edge_guard | settings.bodies_as_ground);
        let stands =
            state.ground.is_some_and(|ground| ground.normal == up) && self.scene.body_under(state.ground).is_none();
        (is_plain & stands & self.may_suit(state) & !settings.rises(self.delta)).then_some(())?;
        self.find_walls(mover, range(self.delta, self.tolerance))?;
        let walls = &mover.walls[..];
        self.check_start(walls).filter(|()| walls.iter().all(|wall| !wall.fixture.conveys))?;

        let fall = if rise < 0.0 { Some(self.floor_under(walls, self.from, up, -rise)?) } else { None };
        let landed = fall.map_or(self.from, |fall| fall.at);
        let level = settings.level_part(self.delta);
        let floor = match fall.filter(|_| level.is_none()) {
            Some(fall) => fall,
            None => {
                let level = level.unwrap_or_default();
                let path = path_bounds(&self.bounds, landed, level, self.tolerance);
                (!walls.iter().any(|wall| wall.bounds.overlaps(&path))).then_some(())?;
                let unused_fall = if fall.is_some() { (landed - self.from).dot(up) - rise } else { 0.0 };
                self.floor_under(walls, landed + level, up, max(settings.snap, unused_fall) + touch)?
            }
        };
        let id = self.wall_under_middle(walls, &floor, up).fixture.id;
        let ground =
            Surface { target: self.scene.target(id), normal: tidy(up), velocity: mover.velocity_of(id, floor.at) };

        let first_cell = findings.cells.len();
        let mut moved = self.end_at(walls, floor.at, &Hits::from_iter(fall), held, findings)?;
        self.add_zones(&mover.zones, &mut moved, first_cell, findings);
        mover.log.clear_path();
        mover.log.blocked.extend(fall.map(|_| Plane { normal: -up, limit: 0.0 }));
        if !self.scene.swept.is_empty() {
            mover.log.waypoints.push((0.0, landed));
            time_by_length(self.from, &mut mover.log.waypoints, floor.at);
        }
        Some((moved, ground))
    }

    /// Where a cast down ends, if that is at once, on a level face.
    #[inline(always)]
    fn floor_under<'a>(
        &self,
        walls: &'a [Wall<'a, D>],
        from: D::Vector,
        up: D::Vector,
        distance: f32,
    ) -> Option<Hit<'a, D>> {
        let motion = up * -distance;
        (distance <= self.bounds.size().largest()).then_some(())?;
        let (wall, impact) = self.first_impact(walls, from, motion, self.tolerance.margin() / distance)?;
        let hit = self.hit(walls, wall, impact, from, motion)?;
        ((hit.normal == -up) & (hit.at - from).within(self.tolerance.touch)).then_some(hit)
    }

    /// Of the walls that make up the floor, the one that is nearest to being under its middle.
    #[inline(always)]
    fn wall_under_middle<'a>(&self, walls: &'a [Wall<'a, D>], floor: &Hit<'a, D>, up: D::Vector) -> &'a Wall<'a, D> {
        let (&Hit { wall: met, at, normal, .. }, touch) = (floor, self.tolerance.touch);
        let (reach, mut best) = (self.bounds.moved(at).grown(touch), (f32::INFINITY, met));
        for wall in walls.iter().filter(|wall| walls.len() > 1 && wall.bounds.overlaps(&reach)) {
            let gap = lateral_gap(reach.center(), &wall.bounds, up);
            let holds = || self.gap_along(at, wall, normal).abs() <= touch && self.separation(at, wall).gap <= touch;
            if gap < best.0 && (wall.fixture.id == met.fixture.id || holds()) {
                best = (gap, wall);
            }
        }
        best.1
    }
}
