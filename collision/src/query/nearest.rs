//! The thing nearest to a point.

use super::Found;
use crate::base::{Aabb, Dim, Result, Vector, VectorOps, check, max, min};
use crate::scene::{Fixture, Scene};
use crate::shape::PlacedShape;
use crate::spatial::Tree;
use crate::terrain::{Cells, Span};
use crate::types::{Filter, Hit};

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn nearest_to(&self, point: D::Vector, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        let (point, mut best) = (check::point("a point", point)?, None);
        let tolerance = self.settings.tolerance_at(point.max_abs());
        let is_skipped =
            |gap: f32| (filter.skip_inside && gap < 0.0) || (filter.skip_touching && gap.abs() <= tolerance);
        let mut offer = |fixture: Fixture<D>, placed: PlacedShape<D>, reach: f32| match placed.nearest(point, reach) {
            Some((near, part)) if near.gap <= reach && !is_skipped(near.gap) && filter.accepts(self, &fixture) => {
                let distance = max(near.gap, 0.0);
                let (point, normal, inside) = (point + near.normal * distance, -near.normal, near.gap < 0.0);
                self.keep_nearest(&mut best, Found { id: fixture.id, part, distance, point, normal, inside })
            }
            _ => reach,
        };
        let around = |tree: &Tree<D>, reach, visit: &mut dyn FnMut(u32) -> f32| tree.around(point, reach, visit);
        let reach = self.search_colliders(&filter, filter.reach()?, around, |collider, reach| {
            offer(self.fixture(collider), self.placed(collider), reach)
        });
        self.search_terrains(&filter, reach, around, |index, terrain, mut reach| {
            let distance_to = |span: Span| {
                let region = terrain.region(span);
                (region.min - point).max(point - region.max).max(D::Vector::ZERO).length() * (1.0 - 1e-6)
            };
            // The cube that is searched doubles, until it holds the nearest thing found or the whole terrain.
            let (mut half, mut searched) = (terrain.cell_size.smallest(), Span::EMPTY);
            while !terrain.cells.bounds.is_empty() {
                let span =
                    terrain.span(&Aabb::point(point).grown(min(half, reach))).plus(terrain.kinds.overhang.reversed());
                terrain.cells.chunks_in(span, false, |chunk, part| {
                    if distance_to(part) > reach {
                        return;
                    }
                    part.each(|cell| {
                        let value = chunk.get(Cells::<D>::index_of(cell));
                        if value.kind().is_some()
                            && !searched.contains(cell)
                            && distance_to(Span { low: cell, high: cell }) <= reach
                        {
                            terrain.profiles(value, |part, profile| {
                                reach = offer(
                                    Fixture::of_cell(index, cell, value, profile),
                                    terrain.placed(cell, value, part, profile),
                                    reach,
                                );
                            });
                        }
                    });
                });
                if half >= reach || span.within(terrain.cells.bounds) == terrain.cells.bounds {
                    break;
                }
                (half, searched) = (half * 2.0, span);
            }
            reach
        });
        Ok(best.map(|found| self.hit(found)))
    }
}
