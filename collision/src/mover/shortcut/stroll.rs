//! A character in open air, or a box that walks over level cells with nothing in its way.

use super::{Shortcut, Taken};
use crate::base::{Aabb, Dim, Vector, VectorOps, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Core, Rounded};
use crate::mover::{Findings, WallContact};
use crate::scene::FixtureId;
use crate::shape::PlacedShape;
use crate::store::CharacterSettings;
use crate::types::{CharacterState, Surface, Target};

/// The cells that a stroll has found under it.
#[derive(Default)]
struct Floor {
    /// The first that it starts on, and whether it ends on that one too.
    start: Option<(FixtureId, bool)>,
    /// The first that it ends on.
    end: Option<FixtureId>,
    /// How many cells of any sort are near.
    count: u32,
    /// Whether any needs the whole controller.
    is_uneven: bool,
}

impl<D: Dim> Shortcut<'_, D> {
    #[inline(always)]
    pub fn stroll(
        &self,
        gait: &CharacterSettings<D>,
        state: &CharacterState<D>,
        findings: &mut Findings<D>,
    ) -> Option<Taken<D>> {
        let (scene, from, up, axis) = (self.scene, self.from, gait.up, gait.axis?);
        let may_ride = matches!(state.ground, Some(Surface { target: Target::Collider(_), .. }));
        if gait.edge_guard | state.dropping | may_ride | (gait.snap > self.bounds.size().largest()) {
            return None;
        }
        let tolerance = self.tolerance(from);
        let region = self.bounds.moved(from).swept(self.delta).swept(up * -gait.snap).grown(3.0 * tolerance);
        let meets = |layer, mask| scene.settings.masks.pair(self.filter(), (layer, mask));
        if self.meets_awake_wall(&region) || scene.sleepers.any(&region, &scene.proxies, meets) {
            return None;
        }
        let (rise, rises, level) = (self.delta.dot(up), gait.rises(self.delta), gait.level_part(self.delta));
        let (level, first) = (level.unwrap_or_default(), findings.cells.len());
        let floor = self.find_floor(&region, (up, axis), (level, max(-rise, 0.0)), findings);
        if floor.count == 0 {
            let middle = if rises || rise < 0.0 { from + up * rise } else { from };
            return Some(Taken { bend: Some((0.0, middle)), ..Taken::freely(middle + level) });
        }
        // A fall shorter than the tolerance may end before it has closed a gap of rounding.
        let is_level = !floor.is_uneven & !rises & (self.proxy.radius == 0.0) & !(-tolerance..0.0).contains(&rise);
        let (true, Some((start, stays)), Some(end)) = (is_level, floor.start, floor.end) else {
            findings.cells.truncate(first);
            return None;
        };
        findings.sort_cells_from(first);
        let target = scene.target(if stays && rise < 0.0 { start } else { end });
        Some(Taken {
            position: from + level,
            bend: Some((0.0, from)),
            blocked: (rise < 0.0).then_some(-up),
            ground: Some(Surface { target, normal: crate::base::tidy(up), velocity: D::Vector::ZERO }),
            is_near: true,
            narrow_tests: floor.count,
        })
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
        let (scene, own, margin) =
            (self.scene, Rounded { core: self.bounds, radius: 0.0 }, 2.0 * self.tolerance(self.from));
        let (from, to, mut floor) = (self.from, self.from + level, Floor::default());
        // Taking this off a gap leaves only the level axes.
        let upright = up.abs() * 1e30;
        let sideways_gap =
            |own: Aabb<D>, cell: &Aabb<D>| ((cell.min - own.max).max(own.min - cell.max) - upright).largest();
        let (start, end) = (self.bounds.moved(from), self.bounds.moved(to));
        scene.cells_in(
            region,
            &self.query(),
            #[inline(always)]
            |fixture, placed| {
                floor.count += 1;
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
                floor.is_uneven |= !blocks | (height != 0.0) | (before.abs() <= margin) | (after.abs() <= margin);
                let is_start = floor.start.is_none() & (before < 0.0);
                if is_start {
                    floor.start = Some((fixture.id, after < 0.0));
                }
                if after < 0.0 {
                    floor.end.get_or_insert(fixture.id);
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
