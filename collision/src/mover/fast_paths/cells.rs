//! A character in open air, or a box that walks over level cells with nothing in its way.

use super::{FastMove, FastPath};
use crate::base::{Aabb, Dim, Vector, VectorOps, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Core, Plane, Rounded};
use crate::mover::character::lateral_gap;
use crate::mover::move_shape::time_by_length;
use crate::mover::{Findings, Log, WallContact};
use crate::scene::FixtureId;
use crate::shape::PlacedShape;
use crate::store::CharacterSettings;
use crate::types::{CharacterState, Surface};

/// The cells that are under a character.
#[derive(Default)]
struct Floor {
    starts_on_one: bool,
    /// Of those that it ends on, the nearest to its middle, and how near.
    end: Option<(FixtureId, f32)>,
    /// How many cells of any sort are near.
    count: u32,
    /// Whether any needs the whole controller.
    is_uneven: bool,
}

impl<D: Dim> FastPath<'_, D> {
    /// Also gives the ground that it ends on.
    #[inline(always)]
    pub(super) fn over_cells(
        &self,
        settings: &CharacterSettings<D>,
        state: &CharacterState<D>,
        log: &mut Log<D>,
        findings: &mut Findings<D>,
    ) -> Option<(FastMove<D>, Option<Surface<D>>)> {
        let (scene, from, up, axis) = (self.scene, self.from, settings.up, settings.axis?);
        if settings.edge_guard | state.dropping {
            return None;
        }
        let tolerance = self.tolerance.touch;
        let (rise, rises, level) = (self.delta.dot(up), settings.rises(self.delta), settings.level_part(self.delta));
        // It ends on the floor or has left the ground, so nothing that a snap would reach matters.
        let region = self.bounds.moved(from).swept(self.delta).grown(3.0 * tolerance);
        let meets = |layer, mask| scene.settings.masks.pair(self.filter(), (layer, mask));
        if scene.meets_moving_wall(&region) || scene.sleepers.any(&region, &scene.proxies, meets) {
            return None;
        }
        let (level, first) = (level.unwrap_or_default(), findings.cells.len());
        let floor = self.find_floor(&region, (up, axis), (level, max(-rise, 0.0)), findings);
        log.clear_path();
        if floor.count == 0 && (rises || !state.grounded()) {
            let middle = if rises || rise < 0.0 { from + up * rise } else { from };
            if !scene.swept.is_empty() {
                log.waypoints.push((0.0, middle));
                time_by_length(from, &mut log.waypoints, middle + level);
            }
            return Some((FastMove { position: middle + level, is_near: false, narrow_tests: 0 }, None));
        }
        // A fall shorter than the tolerance may end before it has closed a gap of rounding.
        let is_level = !floor.is_uneven & !rises & self.is_box() & !(-tolerance..0.0).contains(&rise);
        let Some((ground, _)) = floor.end.filter(|_| is_level & floor.starts_on_one) else {
            findings.cells.truncate(first);
            return None;
        };
        findings.sort_cells_from(first);
        log.waypoints.push((0.0, from));
        if rise < 0.0 {
            log.blocked.push(Plane { normal: -up, limit: 0.0 });
        }
        let ground = Surface { target: scene.target(ground), normal: crate::base::tidy(up), velocity: D::Vector::ZERO };
        Some((FastMove { position: from + level, is_near: true, narrow_tests: floor.count }, Some(ground)))
    }

    /// Reports the cells that it ends on, and the first that stopped its fall, as if the floor were level.
    #[inline(always)]
    fn find_floor(
        &self,
        region: &Aabb<D>,
        (up, axis): (D::Vector, usize),
        (level, fall): (D::Vector, f32),
        findings: &mut Findings<D>,
    ) -> Floor {
        let (scene, own, margin) = (self.scene, Rounded { core: self.bounds, radius: 0.0 }, 2.0 * self.tolerance.touch);
        let (from, to, mut floor) = (self.from, self.from + level, Floor::default());
        // Taking this off a gap leaves only the level axes.
        let upright = up.abs() * 1e30;
        let sideways_gap =
            |own: Aabb<D>, cell: &Aabb<D>| ((cell.min - own.max).max(own.min - cell.max) - upright).largest();
        let (start, end) = (self.bounds.moved(from), self.bounds.moved(to));
        let middle = end.grown(self.tolerance.touch).center();
        scene.cells_in(
            region,
            &self.wanted(),
            #[inline(always)]
            |fixture, placed| {
                floor.count += 1;
                if floor.is_uneven {
                    return;
                }
                let PlacedShape::Convex(Convex { core: Core::Aligned(core), radius: 0.0 }) = placed else {
                    return floor.is_uneven = true;
                };
                let flush = if up[axis] > 0.0 { core.max - self.bounds.min } else { core.min - self.bounds.max };
                let height = (from - flush).dot(up);
                if height > 2.0 * margin {
                    return;
                }
                let (before, after) = (sideways_gap(start, &core), sideways_gap(end, &core));
                let blocks = fixture.solid
                    & fixture.one_way.is_none()
                    & scene.settings.masks.moves(self.filter(), fixture.filter);
                floor.is_uneven |=
                    !blocks | fixture.conveys | (height != 0.0) | (before.abs() <= margin) | (after.abs() <= margin);
                if floor.is_uneven | ((before > 0.0) & (after > 0.0)) {
                    return;
                }
                let is_start = !floor.starts_on_one & (before < 0.0);
                floor.starts_on_one |= is_start;
                if after < 0.0
                    && let gap = lateral_gap(middle, &core, up)
                    && floor.end.is_none_or(|(_, nearest)| gap < nearest)
                {
                    floor.end = Some((fixture.id, gap));
                }
                if (after < 0.0) | (is_start & (fall > 0.0)) {
                    let found = own.separation(if after < 0.0 { to } else { from }, &Rounded { core, radius: 0.0 });
                    let mut contact = WallContact::touching(self.collider, fixture, found);
                    if fall > 0.0 {
                        (contact.normal, contact.depth) = (-up, fall);
                    }
                    findings.add(scene, &contact, RecordFlags::RESOLVED.when(fall > 0.0));
                }
            },
        );
        floor
    }
}
