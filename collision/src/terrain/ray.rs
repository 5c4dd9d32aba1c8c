//! Stepping a ray from cell to cell.

use super::stepper::Stepper;
use super::{Cells, Coords, Span, Terrain, Value};
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min, per_axis};
use crate::geometry::Ray;

/// A cell that a ray may meet.
pub(crate) struct Visit<D: Dim> {
    pub cell: Coords,
    pub value: Value,
    /// If the cell is one full box that the ray stepped into: at what distance, and through which face. That face
    /// is open to the cell before, even where the ray meets an edge.
    pub entry: Option<(f32, D::Vector)>,
}

impl<D: Dim> Terrain<D> {
    /// Visits the cells that a ray may meet, some of them twice. `visit` gives the new reach.
    #[inline]
    pub(crate) fn trace(&self, ray: &Ray<D>, mut reach: f32, visit: &mut impl FnMut(Visit<D>) -> f32) {
        // A ray on a border starts in the cell that it heads into.
        let on_border = |i: usize, cell: i32| i < D::N && self.border(i, cell) == ray.from[i];
        let start: Coords = std::array::from_fn(|i| {
            let cell = if i < D::N { self.locate(i, ray.from[i]) } else { 0 };
            cell - i32::from(on_border(i, cell) && ray.direction[i] < 0.0)
        });
        if self.unloaded_blocks() && !self.cells.bounds.contains(start) {
            reach = visit(Visit { cell: start, value: Value::UNLOADED, entry: None });
        }
        if self.cells.bounds.is_empty() {
            return;
        }
        // One that runs along a border is in the rows on both sides.
        let low = std::array::from_fn(|i| start[i] - i32::from(on_border(i, start[i]) && ray.direction[i] == 0.0));
        Span { low, high: start }.each(|start| reach = self.walk(ray, start, reach, visit));
        if self.kinds.overhang != Span::ZERO {
            self.overhangs(ray, reach, visit);
        }
    }

    /// The loaded cells, and a shell of unloaded ones if those block.
    #[inline]
    fn ray_bounds(&self) -> Span {
        if !self.unloaded_blocks() {
            return self.cells.bounds;
        }
        let depth = i32::from(D::N == 3);
        self.cells.bounds.plus(Span { low: [-2, -2, -2 * depth], high: [2, 2, 2 * depth] })
    }

    #[inline]
    fn walk(&self, ray: &Ray<D>, mut cell: Coords, mut reach: f32, visit: &mut impl FnMut(Visit<D>) -> f32) -> f32 {
        let (bounds, blocks) = (self.ray_bounds(), self.unloaded_blocks());
        let step: Coords = std::array::from_fn(|i| if i < D::N && ray.direction[i] < 0.0 { -1 } else { 1 });
        let inverse = D::Vector::from_fn(|i| 1.0 / ray.direction[i]);
        let leaves = |i: usize, cell: i32| {
            let border = self.border(i, cell + i32::from(step[i] > 0));
            if inverse[i].is_finite() { (border - ray.from[i]) * inverse[i] } else { f32::INFINITY }
        };
        // On a tie it stays behind, so that the steps that follow pass through one of the cells at an edge.
        let cell_at = |i: usize, distance: f32, first: i32, last: i32| {
            let guess = self.estimate(i, ray.from[i] + ray.direction[i] * distance);
            let guess = guess
                + step[i]
                    * (i32::from(leaves(i, guess) < distance) - i32::from(leaves(i, guess - step[i]) >= distance));
            if inverse[i].is_finite() { guess.clamp(first.min(last), first.max(last)) } else { first }
        };
        let mut entered: Option<(f32, usize)> = None;
        if !bounds.contains(cell) {
            let (min, max) = (self.point_in(bounds.low, D::Vector::ZERO), self.point_in(bounds.high, D::Vector::ONE));
            let Some((enter, ..)) = ray.span(&Aabb { min, max }) else { return reach };
            for i in (0..D::N).filter(|&i| inverse[i].is_finite()) {
                cell[i] = cell_at(i, enter, bounds.low[i], bounds.high[i]);
            }
        }
        while bounds.contains(cell) && entered.is_none_or(|(distance, _)| distance <= reach) {
            let place = Cells::<D>::place_of(cell);
            let (chunk, span) = (self.cells.chunk(place), Cells::<D>::span_of(place));
            let last: Coords = std::array::from_fn(|i| if step[i] > 0 { span.high[i] } else { span.low[i] });
            if !chunk.matters(blocks) {
                let exits = D::Vector::from_fn(|i| leaves(i, last[i]));
                let (distance, axis) = (exits.smallest(), (-exits).largest_axis());
                (0..D::N).for_each(|i| {
                    cell[i] = if i == axis { last[i] + step[i] } else { cell_at(i, distance, cell[i], last[i]) }
                });
                entered = Some((distance, axis));
                continue;
            }
            let exits = D::Vector::from_fn(|i| leaves(i, cell[i]));
            let mut stepper = Stepper::new::<D>(cell, last, step, exits, inverse.abs() * self.cell_size);
            loop {
                let value = stepper.seek(chunk, reach, blocks);
                cell = per_axis::<D, _>(|i| span.low[i] + stepper.within::<D>(i));
                let Some(value) = value else { break };
                let axis = stepper.axis().or(entered.map(|(_, axis)| axis));
                let is_full = value.kind().is_none_or(|kind| self.kinds.entries[usize::from(kind.0)].is_full);
                let entry = axis.filter(|_| is_full).map(|axis| {
                    let face = D::Vector::from_fn(|i| if i == axis { -step[i] as f32 } else { 0.0 });
                    (max(leaves(axis, cell[axis] - step[axis]), 0.0), face)
                });
                reach = visit(Visit { cell, value, entry });
                if entry.is_some_and(|(distance, _)| distance >= reach) {
                    return reach;
                }
            }
            let Some(axis) = stepper.exit() else { return reach };
            entered = Some((leaves(axis, last[axis]), axis));
            cell[axis] += step[axis];
        }
        reach
    }

    /// Finds the shapes that stick out into the ray's way, a stretch at a time.
    fn overhangs(&self, ray: &Ray<D>, mut reach: f32, visit: &mut dyn FnMut(Visit<D>) -> f32) {
        let Some((enter, leave, _)) = ray.span(&self.region(self.ray_bounds())) else { return };
        let shortest = 4.0 / (ray.direction.abs() / self.cell_size).largest();
        let (mut distance, mut stretch) = (max(enter, 0.0), shortest);
        while distance <= min(leave, reach) {
            let end = distance + max(stretch, distance * 1e-6);
            let region = Aabb::of([ray.at(distance), ray.at(end)]);
            if stretch > shortest && self.cells.count(self.span(&region), false) > 0 {
                stretch = shortest;
                continue;
            }
            self.cells_near(self.span(&region), |cell, value| {
                if value.kind().is_some_and(|kind| self.kinds.entries[usize::from(kind.0)].overhang != Span::ZERO) {
                    reach = visit(Visit { cell, value, entry: None });
                }
            });
            (distance, stretch) = (end, if self.unloaded_blocks() { shortest } else { stretch * 2.0 });
        }
    }
}
