//! The walls and the zones round a body, where they are few, convex and still.

use std::ops::ControlFlow;

use super::FastPath;
use super::general::FirstTest;
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, VectorOps};
use crate::contacts::PairKey;
use crate::geometry::{Convex, Core, Rounded, Separation, separation_within};
use crate::mover::seams::is_well_within_face;
use crate::mover::{Mover, SURELY_AT_REST};
use crate::scene::Fixture;
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

const MOST_WALLS: usize = 32;

/// A convex shape that stands still. One that is a trigger is a zone.
#[derive(Clone, Copy)]
pub(in crate::mover) struct Wall<'w, D: Dim> {
    pub fixture: Fixture<D>,
    /// Its bounds, if it is general.
    pub shape: Rounded<D>,
    pub bounds: Aabb<D>,
    pub general: Option<Convex<'w, D>>,
    pub(super) first_test: Option<FirstTest<D>>,
}

impl<'w, D: Dim> Wall<'w, D> {
    #[inline(always)]
    fn new(fixture: Fixture<D>, shape: Rounded<D>) -> Self {
        Self { fixture, shape, bounds: shape.core.grown(shape.radius), general: None, first_test: None }
    }

    #[inline(always)]
    fn of(fixture: Fixture<D>, convex: Convex<'w, D>) -> Self {
        match convex.as_rounded() {
            Some(shape) => Self::new(fixture, shape),
            None => {
                Self { general: Some(convex), ..Self::new(fixture, Rounded { core: convex.bounds(), radius: 0.0 }) }
            }
        }
    }

    /// Whether it is a segment of a polyline.
    #[inline(always)]
    pub fn is_sheet(&self) -> bool {
        D::N == 2 && matches!(self.general, Some(Convex { core: Core::Simplex(_), radius: 0.0 }))
    }
}

impl<'w, D: Dim> FastPath<'w, D> {
    /// Lists the walls and zones within a range in the mover's order, or gives up if there is anything else. Says
    /// whether a push could reach a sleeper.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn find_walls(&self, mover: &mut Mover<'w, D>, range: f32) -> Option<bool> {
        let (scene, region) = (self.scene, self.bounds.moved(self.from).grown(range));
        if mover.meets_moving_wall(&region) {
            return None;
        }
        let reach = region.grown(self.max_margin);
        let (Mover { walls, zones, lists, .. }, margin) = (mover, 0.5 * self.bounds.size().largest());
        let mut is_near = false;
        walls.clear();
        zones.clear();
        for &collider in lists.nearby.all_sleepers(scene, self.proxy, &reach, margin) {
            let proxy = &scene.proxies[collider as usize];
            if proxy.static_tree == 0 || !scene.settings.masks.pair(self.filter(), (proxy.layer, proxy.mask)) {
                continue;
            }
            let position = scene.motions[proxy.body as usize].position;
            let bounds = proxy.bounds().moved(position);
            if bounds.overlaps(&region) {
                let unusual = ColliderFlags::GENERAL | ColliderFlags::SWEPT | ColliderFlags::ONE_WAY;
                if proxy.flags.intersects(unusual) || scene.ignores(self.collider, collider) {
                    self.add_unusual(walls, zones, collider, &region, range)?;
                    is_near |= !scene.colliders[collider as usize].shape.has_parts();
                    continue;
                }
                let shape = Rounded { core: proxy.core.moved(position), radius: proxy.radius };
                self.add_wall(walls, zones, Wall::new(Fixture::two_sided(collider, proxy), shape), range)?;
                is_near = true;
            } else {
                is_near |= bounds.overlaps(&reach);
            }
        }
        if !scene.terrains.is_empty() {
            self.find_cells(&region, range, walls, zones)?;
        }
        Some(is_near)
    }

    /// Leaves out a collider that is beyond a range though its bounds are not, like a turned pillar or the border of a
    /// level. It takes the rest, but for meshes, unless they are swept, one-way or ignored, or the body walks.
    #[inline(never)]
    fn add_unusual(
        &self,
        walls: &mut Vec<Wall<'w, D>>,
        zones: &mut Vec<Wall<'w, D>>,
        collider: u32,
        region: &Aabb<D>,
        range: f32,
    ) -> Option<()> {
        let (scene, key) = (self.scene, PairKey([collider.min(self.collider), collider.max(self.collider)]));
        let proxy = &scene.proxies[collider as usize];
        let may_take = !(proxy.flags.intersects(ColliderFlags::SWEPT | ColliderFlags::ONE_WAY)
            || scene.ignores(self.collider, collider)
            || scene.walker(self.proxy.body).is_some());
        let is_beside = match scene.placed(collider) {
            placed if may_take && (D::N == 2 || matches!(placed, PlacedShape::Convex(_))) => {
                return self.add_parts(walls, zones, Fixture::two_sided(collider, proxy), &placed, region, range);
            }
            PlacedShape::Convex(other) => {
                let own = Convex { core: Core::Aligned(self.proxy.core), radius: self.proxy.radius };
                separation_within(&own, self.from, &other, range).gap > range
            }
            // One that it touched in the last step is not worth the search.
            _ if scene.contacts.pairs.find_live(key).is_some() => false,
            placed => placed.try_few_parts_in(region, &mut |_| ControlFlow::Break(())).is_continue(),
        };
        is_beside.then_some(())
    }

    #[inline(never)]
    fn find_cells(
        &self,
        region: &Aabb<D>,
        range: f32,
        walls: &mut Vec<Wall<'w, D>>,
        zones: &mut Vec<Wall<'w, D>>,
    ) -> Option<()> {
        let (mut found, walks) = (Some(()), self.scene.walker(self.proxy.body).is_some());
        self.scene.parts_in(region, &self.wanted(), &mut |fixture, placed| {
            found = found.and_then(|()| match placed.as_rounded() {
                Some(shape) => self.add_wall(walls, zones, Wall::new(fixture, shape), range),
                None if walks || (D::N == 3 && !matches!(placed, PlacedShape::Convex(_))) => None,
                None => self.add_parts(walls, zones, fixture, &placed, region, range),
            });
        });
        found
    }

    #[inline(never)]
    fn add_parts(
        &self,
        walls: &mut Vec<Wall<'w, D>>,
        zones: &mut Vec<Wall<'w, D>>,
        fixture: Fixture<D>,
        placed: &PlacedShape<'w, D>,
        region: &Aabb<D>,
        range: f32,
    ) -> Option<()> {
        let mut found = Some(());
        placed.parts_in(region, |_, part| {
            if found.is_some()
                && let wall = Wall::of(fixture, part)
                && wall.bounds.overlaps(region)
            {
                found = self.add_wall(walls, zones, wall, range);
            }
        });
        found
    }

    #[inline(always)]
    fn add_wall(
        &self,
        walls: &mut Vec<Wall<'w, D>>,
        zones: &mut Vec<Wall<'w, D>>,
        wall: Wall<'w, D>,
        range: f32,
    ) -> Option<()> {
        let (Fixture { filter, solid, one_way, .. }, is_general) = (wall.fixture, self.is_general(&wall));
        let blocks = self.scene.settings.masks.moves(self.filter(), filter) & one_way.is_none();
        let list = if solid { blocks.then_some(walls)? } else { zones };
        (list.len() < MOST_WALLS).then(|| list.push(wall))?;
        if is_general & solid { self.test_last(list, range) } else { Some(()) }
    }

    /// A general test is costly, so one is made at once: it may leave the wall out, or find the body inside it.
    #[inline(never)]
    fn test_last(&self, walls: &mut Vec<Wall<'w, D>>, range: f32) -> Option<()> {
        let gap = self.test_first(walls.last_mut()?, range);
        walls.truncate(walls.len() - usize::from(gap > range));
        (gap > -SURELY_AT_REST * self.tolerance.rest()).then_some(())
    }

    /// Gives up if the mover would ask whether a neighbour buries this side of a wall.
    #[inline(always)]
    pub(super) fn check_seam(&self, walls: &[Wall<D>], wall: &Wall<D>, at: D::Vector, normal: D::Vector) -> Option<()> {
        let is_face = || match self.proxy.radius > 0.0 {
            true => normal.max_abs() >= 1.0 - ROUNDING,
            false => {
                wall.shape.radius == 0.0
                    && is_well_within_face(&self.proxy.core.moved(at), &wall.shape.core, normal, self.tolerance)
            }
        };
        let is_open = || if self.is_general(wall) { self.is_open_side(walls, wall, at, normal) } else { is_face() };
        (walls.len() == 1 || is_open()).then_some(())
    }

    #[inline(always)]
    pub(super) fn shape(&self) -> Rounded<D> {
        Rounded { core: self.proxy.core, radius: self.proxy.radius }
    }

    /// Where the two do not touch, the gap may be short.
    #[inline(always)]
    pub(super) fn separation(&self, at: D::Vector, wall: &Wall<D>) -> Separation<D> {
        self.separation_within(at, wall, self.tolerance.touch)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn separation_within(&self, at: D::Vector, wall: &Wall<D>, range: f32) -> Separation<D> {
        if self.is_general(wall) {
            return self.general_separation(at, wall, range + self.tolerance.margin());
        }
        self.shape().separation_or(at, &wall.shape, || self.scene.is_older(wall.fixture.id, self.collider))
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn gap_along(&self, at: D::Vector, wall: &Wall<D>, normal: D::Vector) -> f32 {
        if self.is_general(wall) {
            return self.general_gap_along(at, wall, normal);
        }
        self.shape().gap_along(at, &wall.shape, normal)
    }
}
