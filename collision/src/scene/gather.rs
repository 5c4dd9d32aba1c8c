//! Finding the colliders and cells in a region.

use arrayvec::ArrayVec;

use super::Scene;
use crate::base::{Aabb, Dim, VectorOps, inlined, limits};
use crate::geometry::{Convex, Core};
use crate::shape::PlacedShape;
use crate::spatial::Tree;
use crate::store::{ColliderFlags, NONE, Proxy};
use crate::terrain::{Coords, Profile, Terrain, Value};
use crate::types::{Filter, Surface, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FixtureId {
    Collider(u32),
    /// The terrain is given by its place in the world's list.
    Cell {
        terrain: u32,
        cell: Coords,
        value: Value,
    },
}

/// A collider, or a part of a cell, without its shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture<D: Dim> {
    pub id: FixtureId,
    /// Its layer and mask.
    pub filter: (u32, u32),
    pub solid: bool,
    /// Whether it has a surface velocity.
    pub conveys: bool,
    pub one_way: Option<D::Vector>,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope<'a, D: Dim> {
    /// Terrain and sleeping colliders. The broad phase finds the rest.
    Scenery,
    /// Those, and the awake solids of fixed bodies.
    Walls,
    /// Those, and the solids of dynamic bodies.
    Solids,
    /// All that a query's filter accepts, as solids on every layer, and two-sided unless it says otherwise.
    Query(Filter<'a, D>),
}

/// Who is looking.
#[derive(Clone, Copy)]
pub(crate) struct QueryFilter<'a, D: Dim> {
    pub scope: Scope<'a, D>,
    /// Its layer and mask.
    pub filter: (u32, u32),
    /// Its own body, and another that is left out.
    pub body: u32,
    pub ignored: u32,
}

impl<'a, D: Dim> QueryFilter<'a, D> {
    pub fn nobody() -> Self {
        Self { scope: Scope::Scenery, filter: (0, 0), body: NONE, ignored: NONE }
    }

    pub fn query(filter: Filter<'a, D>) -> Self {
        Self { scope: Scope::Query(filter), ..Self::nobody() }
    }

    #[inline(always)]
    fn meets(&self, scene: &Scene<D>, filter: (u32, u32)) -> bool {
        match &self.scope {
            Scope::Query(query) => query.mask & filter.0 != 0,
            _ => scene.settings.masks.pair(self.filter, filter),
        }
    }

    #[inline(always)]
    pub fn accept(&self, scene: &Scene<D>, fixture: Fixture<D>) -> Option<Fixture<D>> {
        match &self.scope {
            Scope::Query(query) => query.accepts(scene, &fixture).then_some(Fixture {
                filter: (u32::MAX, u32::MAX),
                solid: true,
                one_way: fixture.one_way.filter(|_| query.one_way),
                ..fixture
            }),
            _ => scene.settings.masks.pair(self.filter, fixture.filter).then_some(fixture),
        }
    }
}

type Waiting = ArrayVec<u32, 128>;

type Visit<'a, 'w, D> = &'a mut dyn FnMut(Fixture<D>, PlacedShape<'w, D>);

impl<D: Dim> Fixture<D> {
    /// That of a collider that is not one-way.
    #[inline(always)]
    pub fn two_sided(collider: u32, proxy: &Proxy<D>) -> Self {
        let (solid, conveys) = (proxy.is(ColliderFlags::SOLID), proxy.is(ColliderFlags::CONVEYS));
        Self { id: FixtureId::Collider(collider), filter: (proxy.layer, proxy.mask), solid, conveys, one_way: None }
    }

    #[inline(always)]
    pub fn of_cell(terrain: usize, cell: Coords, value: Value, profile: &Profile<D>) -> Self {
        let id = FixtureId::Cell { terrain: terrain as u32, cell, value };
        Self {
            id,
            filter: (profile.layer, profile.mask),
            solid: profile.solid,
            conveys: profile.conveys,
            one_way: profile.one_way,
        }
    }
}

impl<D: Dim> Scene<D> {
    #[inline]
    pub(crate) fn fixture(&self, collider: u32) -> Fixture<D> {
        let proxy = &self.proxies[collider as usize];
        let one_way =
            proxy.is(ColliderFlags::ONE_WAY).then(|| self.facing(collider, self.bodies[proxy.body as usize].rotation));
        Fixture { one_way: one_way.flatten(), ..Fixture::two_sided(collider, proxy) }
    }

    /// Whether a fixture is a collider that was made before another.
    #[inline(always)]
    pub fn is_older(&self, id: FixtureId, than: u32) -> bool {
        matches!(id, FixtureId::Collider(collider) if self.creation_index(collider) < self.creation_index(than))
    }

    /// The velocity of a conveyor's surface, less its part along a normal.
    #[inline(never)]
    pub fn surface_velocity(&self, id: FixtureId, normal: D::Vector) -> D::Vector {
        match id {
            FixtureId::Collider(collider) => {
                let rotation = self.bodies[self.proxies[collider as usize].body as usize].rotation;
                D::rotate(rotation, self.colliders[collider as usize].surface_velocity())
            }
            FixtureId::Cell { terrain, value, .. } => {
                let kind = value.kind().and_then(|kind| self.terrains[terrain as usize].kind(kind).ok());
                kind.map(|kind| kind.surface_velocity).unwrap_or_default()
            }
        }
        .across(normal)
    }

    pub fn facing(&self, collider: u32, rotation: D::Rotation) -> Option<D::Vector> {
        self.colliders[collider as usize]
            .facing(self.bodies[self.proxies[collider as usize].body as usize].scale, rotation)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn target(&self, id: FixtureId) -> Target<D> {
        match id {
            FixtureId::Collider(collider) => Target::Collider(self.side(collider)),
            FixtureId::Cell { terrain, cell, value } => self.terrains[terrain as usize].target(cell, value),
        }
    }

    /// The dynamic body that a character stands on, and the normal there.
    pub fn body_under(&self, ground: Option<Surface<D>>) -> Option<(u32, D::Vector)> {
        let Some(Surface { target: Target::Collider(side), normal, .. }) = ground else { return None };
        self.motion(side.body).is_ok_and(|motion| motion.is_dynamic()).then_some((side.body.0.slot, normal))
    }

    /// Visits the colliders whose bounds overlap a region. Unless they are very many, the oldest come first.
    #[inline(never)]
    pub(crate) fn colliders_in<'w>(&'w self, region: &Aabb<D>, wanted: &QueryFilter<D>, visit: Visit<'_, 'w, D>) {
        self.slots_by_age(region, wanted, &mut |colliders| {
            for &collider in colliders {
                if let Some(fixture) = wanted.accept(self, self.fixture(collider)) {
                    visit(fixture, self.placed(collider));
                }
            }
        });
    }

    /// The same for their slots, many at a time, which a filter has yet to accept.
    #[inline(never)]
    pub(crate) fn slots_by_age(&self, region: &Aabb<D>, wanted: &QueryFilter<D>, visit: &mut dyn FnMut(&[u32])) {
        let mut waiting = Waiting::new();
        self.slots_in(None, region, wanted, |collider| {
            waiting.push(collider);
            if waiting.is_full() {
                self.visit_by_age(&mut waiting, visit);
            }
        });
        self.visit_by_age(&mut waiting, visit);
    }

    /// Slots are far quicker to sort than the hits that they become, and what those will need is fetched together.
    #[inline(never)]
    fn visit_by_age(&self, waiting: &mut Waiting, visit: &mut dyn FnMut(&[u32])) {
        if waiting.len() > 1 {
            self.prefetch_sides(waiting.iter().copied());
            self.prefetch_shapes(waiting.iter().copied());
            self.sort_by_age(waiting);
        }
        visit(waiting);
        waiting.clear();
    }

    /// The same in no fixed order. `known`, if given, includes every sleeper in the region.
    #[inline(always)]
    pub fn slots_in(
        &self,
        known: Option<&[u32]>,
        region: &Aabb<D>,
        wanted: &QueryFilter<D>,
        mut visit: impl FnMut(u32),
    ) {
        let mut found = inlined(
            #[cfg_attr(not(target_family = "wasm"), inline(always))]
            |collider: u32| {
                let body = self.proxies[collider as usize].body;
                if body != wanted.body && body != wanted.ignored && self.bounds_of(collider).overlaps(region) {
                    visit(collider);
                }
            },
        );
        match known {
            Some(known) => {
                for &slot in known.iter().filter(|&&slot| self.proxies[slot as usize].static_tree != 0) {
                    found(slot);
                }
            }
            None => {
                self.sleepers.each(region, &self.proxies, |layer, mask| wanted.meets(self, (layer, mask)), &mut found)
            }
        }
        let mut found: &mut dyn FnMut(u32) = &mut found;
        match &wanted.scope {
            Scope::Scenery => {}
            Scope::Walls => self.walls.each(region, &|collider| self.bounds_of(collider), &mut found),
            Scope::Solids => {
                self.walls.each(region, &|collider| self.bounds_of(collider), &mut found);
                let bodies = self.movers.search(true, wanted.filter.1, |collider| self.bounds_of(collider));
                bodies.into_iter().for_each(|tree| tree.each(region, &mut found));
            }
            Scope::Query(filter) => self.awake_trees(filter).for_each(|tree| tree.each(region, &mut found)),
        }
    }

    /// The trees of the awake colliders that a filter may accept, each brought up to date as it is reached.
    #[inline]
    pub fn awake_trees(&self, filter: &Filter<D>) -> impl Iterator<Item = &Tree<D>> {
        let (mask, sets) = (filter.mask, if filter.triggers { 3 } else { 2 });
        (0..sets).filter_map(move |set| {
            let index = if set == 0 { &self.walls } else { &self.movers };
            index.search(set < 2, mask, |collider| self.bounds_of(collider))
        })
    }

    /// Visits the parts of cells whose bounds overlap a region, in a fixed order.
    #[inline(never)]
    pub(crate) fn parts_in<'w>(&'w self, region: &Aabb<D>, wanted: &QueryFilter<D>, visit: Visit<'_, 'w, D>) {
        self.cells_in(region, wanted, visit);
    }

    /// The same, for a visit so short that a call for each part would tell. Each use is a large copy of the search.
    #[inline(always)]
    pub(crate) fn cells_in<'w>(
        &'w self,
        region: &Aabb<D>,
        wanted: &QueryFilter<D>,
        mut visit: impl FnMut(Fixture<D>, PlacedShape<'w, D>),
    ) {
        let sees_query_parts = matches!(wanted.scope, Scope::Query(_));
        for index in self.terrains.near(region) {
            let terrain = &self.terrains[index];
            if !wanted.meets(self, terrain.filter()) {
                continue;
            }
            // A shape past the limit is refused before it gets here, unless it has just travelled to such a place.
            let (span, most) = (terrain.span(region), 16 * limits::CELLS_UNDER_SHAPE);
            if span.may_exceed(most) && terrain.excess(region, most).is_some() {
                continue;
            }
            terrain.cells_near(
                span,
                #[inline(always)]
                |cell, value| {
                    terrain.profiles(
                        value,
                        #[inline(always)]
                        |part, profile| {
                            let bounds = terrain.bounds_of(cell, profile);
                            if (sees_query_parts || !profile.query_only)
                                && bounds.overlaps(region)
                                && let Some(fixture) =
                                    wanted.accept(self, Fixture::of_cell(index, cell, value, profile))
                            {
                                if profile.is_box {
                                    visit(fixture, PlacedShape::Convex(Convex::sharp(Core::Aligned(bounds))));
                                } else {
                                    visit(fixture, terrain.placed(cell, value, part, profile));
                                }
                            }
                        },
                    );
                },
            );
        }
    }

    /// The most cells of any terrain that a search of the region must look at, if that is more than `least`.
    pub(crate) fn excess_cells(&self, region: &Aabb<D>, wanted: &QueryFilter<D>, least: u64) -> Option<u64> {
        self.terrains_met(region, wanted).filter_map(|terrain| terrain.excess(region, least)).max()
    }

    fn terrains_met(&self, region: &Aabb<D>, wanted: &QueryFilter<D>) -> impl Iterator<Item = &Terrain<D>> {
        let near = self.terrains.near(region).map(|index| &self.terrains[index]);
        near.filter(|terrain| wanted.meets(self, terrain.filter()))
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn check_footprint(&self, region: &Aabb<D>, wanted: &QueryFilter<D>) -> crate::base::Result<()> {
        if self.terrains.any_is_blurred() {
            let (region, most) = (region.grown(self.settings.tolerance_in(region)), limits::BLURRED_CELLS);
            let blurred = self.terrains_met(&region, wanted).filter(|terrain| terrain.is_blurred());
            let count = blurred.filter_map(|terrain| terrain.excess(&region, most)).max().unwrap_or(0);
            let what =
                "the number of cells under one shape, on a terrain whose origin is too far out for its cell size,";
            crate::base::check::count(what, count, most)?;
        }
        let region = region.grown(self.settings.tolerance);
        let count = self.excess_cells(&region, wanted, limits::CELLS_UNDER_SHAPE).unwrap_or(0);
        crate::base::check::count("the number of terrain cells under one shape", count, limits::CELLS_UNDER_SHAPE)
    }
}

impl<D: Dim> Filter<'_, D> {
    #[inline(always)]
    pub(crate) fn accepts(&self, scene: &Scene<D>, fixture: &Fixture<D>) -> bool {
        let is_excluded = |collider: u32| self.excluded.contains(&scene.body_id(scene.proxies[collider as usize].body));
        self.mask & fixture.filter.0 != 0
            && (fixture.solid || self.triggers)
            && (self.excluded.is_empty()
                || !matches!(fixture.id, FixtureId::Collider(collider) if is_excluded(collider)))
            && self.predicate.is_none_or(|accept| accept(&scene.target(fixture.id)))
    }
}
