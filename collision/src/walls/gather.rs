//! Finding the colliders and cells in a region.

use super::{Piece, Surroundings};
use crate::geometry::{Convex, Core};
use crate::math::Aabb;
use crate::shape::Figure;
use crate::store::{ColliderFlags, NONE};
use crate::terrain::{Coords, Profile, Value};
use crate::{Dim, Filter, Target, World, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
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
pub(crate) struct Thing<D: Dim> {
    pub source: Source,
    /// Its layer and mask.
    pub filter: (u32, u32),
    pub solid: bool,
    pub one_way: Option<D::Vector>,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope<'a, D: Dim> {
    /// Terrain and sleeping colliders. The broad phase finds the rest.
    Scenery,
    /// Those, and the awake solids of fixed bodies.
    Walls,
    /// All that a query's filter accepts, as two-sided solids on every layer.
    Query(Filter<'a, D>),
}

/// Who is looking.
#[derive(Clone, Copy)]
pub(crate) struct Seeker<'a, D: Dim> {
    pub scope: Scope<'a, D>,
    /// Its layer and mask.
    pub filter: (u32, u32),
    /// Its own body, and another that is left out.
    pub body: u32,
    pub ignored: u32,
}

impl<'a, D: Dim> Seeker<'a, D> {
    pub fn nobody() -> Self {
        Self { scope: Scope::Scenery, filter: (0, 0), body: NONE, ignored: NONE }
    }

    pub fn query(filter: Filter<'a, D>) -> Self {
        Self { scope: Scope::Query(filter), ..Self::nobody() }
    }

    #[inline(always)]
    fn meets(&self, world: &World<D>, filter: (u32, u32)) -> bool {
        match &self.scope {
            Scope::Query(query) => query.mask & filter.0 != 0,
            _ => world.settings.masks.pair(self.filter, filter),
        }
    }

    #[inline(always)]
    fn accept(&self, world: &World<D>, thing: Thing<D>) -> Option<Thing<D>> {
        match &self.scope {
            Scope::Query(query) => query.accepts(world, &thing).then_some(Thing {
                filter: (u32::MAX, u32::MAX),
                solid: true,
                one_way: None,
                ..thing
            }),
            _ => world.settings.masks.pair(self.filter, thing.filter).then_some(thing),
        }
    }
}

impl<D: Dim> Thing<D> {
    #[inline(always)]
    pub fn of_cell(terrain: usize, cell: Coords, value: Value, profile: &Profile<D>) -> Self {
        let source = Source::Cell { terrain: terrain as u32, cell, value };
        Self { source, filter: (profile.layer, profile.mask), solid: profile.solid, one_way: profile.one_way }
    }
}

impl<D: Dim> World<D> {
    #[inline]
    pub(crate) fn thing(&self, collider: u32) -> Thing<D> {
        let proxy = &self.proxies[collider as usize];
        let one_way =
            proxy.is(ColliderFlags::ONE_WAY).then(|| self.facing(collider, self.bodies[proxy.body as usize].rotation));
        let (source, solid) = (Source::Collider(collider), proxy.is(ColliderFlags::SOLID));
        Thing { source, filter: (proxy.layer, proxy.mask), solid, one_way: one_way.flatten() }
    }

    pub(super) fn facing(&self, collider: u32, rotation: D::Rotation) -> Option<D::Vector> {
        self.colliders[collider as usize]
            .facing(self.bodies[self.proxies[collider as usize].body as usize].scale, rotation)
    }

    #[inline]
    pub(crate) fn target(&self, source: Source) -> Target<D> {
        match source {
            Source::Collider(collider) => Target::Collider(self.side(collider)),
            Source::Cell { terrain, cell, value } => self.terrains[terrain as usize].target(cell, value),
        }
    }

    /// Visits the colliders whose bounds overlap a region, in no fixed order.
    #[inline]
    pub(crate) fn colliders_in<'w>(
        &'w self,
        region: &Aabb<D>,
        seeker: &Seeker<D>,
        visit: &mut dyn FnMut(Thing<D>, Figure<'w, D>),
    ) {
        self.colliders_among(None, region, seeker, visit);
    }

    /// The same, given colliders that are known to include every sleeper in the region.
    #[inline(always)]
    fn colliders_among<'w>(
        &'w self,
        known: Option<&[u32]>,
        region: &Aabb<D>,
        seeker: &Seeker<D>,
        mut visit: impl FnMut(Thing<D>, Figure<'w, D>),
    ) {
        let mut found = |collider: u32| {
            let body = self.proxies[collider as usize].body;
            if body != seeker.body
                && body != seeker.ignored
                && self.bounds_of(collider).overlaps(region)
                && let Some(thing) = seeker.accept(self, self.thing(collider))
            {
                visit(thing, self.figure(collider));
            }
        };
        self.sleepers_among(known, region, seeker, &mut found);
        if !matches!(seeker.scope, Scope::Scenery) {
            self.walls.each(region, &|collider| self.bounds_of(collider), &mut found);
        }
        if matches!(seeker.scope, Scope::Query(_)) {
            self.movers.each(region, &|collider| self.bounds_of(collider), &mut found);
        }
    }

    /// Visits the sleepers in a region that a seeker meets, and perhaps others.
    #[inline(always)]
    pub(super) fn sleepers_among(
        &self,
        known: Option<&[u32]>,
        region: &Aabb<D>,
        seeker: &Seeker<D>,
        mut visit: impl FnMut(u32),
    ) {
        let Some(known) = known else {
            let meets = |layer, mask| seeker.meets(self, (layer, mask));
            return self.sleepers.each(region, &self.proxies, meets, &mut visit);
        };
        for &slot in known.iter().filter(|&&slot| self.proxies[slot as usize].shelf != 0) {
            visit(slot);
        }
    }

    /// Visits the parts of cells whose bounds overlap a region, in a fixed order.
    #[inline(always)]
    pub(crate) fn cells_in<'w>(
        &'w self,
        region: &Aabb<D>,
        seeker: &Seeker<D>,
        mut visit: impl FnMut(Thing<D>, Figure<'w, D>),
    ) {
        let sees_query_parts = matches!(seeker.scope, Scope::Query(_));
        for (index, terrain) in self.terrains.iter().enumerate() {
            if !seeker.meets(self, terrain.filter()) {
                continue;
            }
            // A shape past the limit is refused before it gets here, unless it has just travelled to such a place.
            let (span, most) = (terrain.span(region), 16 * limits::CELLS_UNDER_SHAPE);
            if span.count() > most && terrain.excess(region, most).is_some() {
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
                                && let Some(thing) = seeker.accept(self, Thing::of_cell(index, cell, value, profile))
                            {
                                if profile.is_box {
                                    visit(thing, Figure::Convex(Convex::sharp(Core::Aligned(bounds))));
                                } else {
                                    visit(thing, terrain.figure(cell, value, part, profile));
                                }
                            }
                        },
                    );
                },
            );
        }
    }

    /// The most cells of any terrain that a search of the region must look at, if that is more than `least`.
    pub(crate) fn excess_cells(&self, region: &Aabb<D>, seeker: &Seeker<D>, least: u64) -> Option<u64> {
        let met = self.terrains.iter().filter(|terrain| seeker.meets(self, terrain.filter()));
        met.filter_map(|terrain| terrain.excess(region, least)).max()
    }

    pub(crate) fn check_footprint(&self, region: &Aabb<D>, seeker: &Seeker<D>) -> crate::Result<()> {
        let region = region.grown(self.settings.tolerance);
        let count = self.excess_cells(&region, seeker, limits::CELLS_UNDER_SHAPE).unwrap_or(0);
        crate::check::count("the number of terrain cells under one shape", count, limits::CELLS_UNDER_SHAPE)
    }
}

impl<'w, D: Dim> Surroundings<'w, D> {
    /// Makes sure that the pieces hold everything in a region.
    #[inline(always)]
    pub fn cover(&mut self, region: &Aabb<D>) {
        if !self.covered.contains(region) {
            self.gather(region);
        }
    }

    pub(super) fn gather(&mut self, region: &Aabb<D>) {
        self.forget_pieces();
        let (world, pieces) = (self.world, &mut self.pieces);
        let known = self.notes.nearby.sleepers(world, self.seeker.body, region, 0.5 * self.size);
        world.colliders_among(
            known,
            region,
            &self.seeker,
            #[inline(always)]
            |thing, figure| add_pieces(pieces, region, thing, &figure),
        );
        if pieces.len() > 1 {
            pieces.sort_unstable_by_key(|piece| match piece.thing.source {
                Source::Collider(collider) => (world.birth(collider), piece.part),
                Source::Cell { .. } => (u64::MAX, piece.part),
            });
        }
        world.cells_in(
            region,
            &self.seeker,
            #[inline(always)]
            |thing, figure| add_pieces(pieces, region, thing, &figure),
        );
        self.covered = *region;
    }

    #[inline]
    pub fn forget_pieces(&mut self) {
        self.pieces.clear();
        self.covered = Aabb::empty();
    }
}

#[inline(always)]
pub(super) fn add_pieces<'w, D: Dim>(
    pieces: &mut Vec<Piece<'w, D>>,
    region: &Aabb<D>,
    thing: Thing<D>,
    figure: &Figure<'w, D>,
) {
    match *figure {
        Figure::Convex(convex) => pieces.push(Piece { convex, bounds: convex.bounds(), thing, part: 0 }),
        Figure::Compound(_) => add_parts(pieces, region, thing, figure),
    }
}

fn add_parts<'w, D: Dim>(pieces: &mut Vec<Piece<'w, D>>, region: &Aabb<D>, thing: Thing<D>, figure: &Figure<'w, D>) {
    figure.parts_in(region, |part, convex| {
        let bounds = convex.bounds();
        if bounds.overlaps(region) {
            pieces.push(Piece { convex, bounds, thing, part });
        }
    });
}
