//! A shape of many convex parts in its place, and the searches that find the parts that matter.
//!
//! Each search is made in the shape's own frame, with room for rounding. The parts are handed out in the world's.

use wide::f32x4;

use super::PartHit;
use super::built::{Pack, Parts};
use super::heightfield::{Heightfield, Measure};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps, min};
use crate::geometry::{Boxes, Convex, Core, Ray, Separation, Shear, Slabs, separation_within};

#[derive(Clone, Copy)]
pub(crate) struct Compound<'a, D: Dim> {
    pub(super) parts: &'a Parts<D>,
    pub(super) field: Option<&'a Heightfield>,
    pub(super) frame: Placement<D>,
}

/// For a pack: a lower bound on the distance to each of its parts, and a bit for each that is met at all.
type Candidates = (f32x4, u32);

impl<'a, D: Dim> Compound<'a, D> {
    pub(super) fn bounds(&self) -> Aabb<D> {
        let (frame, local) = (&self.frame, &self.parts.bounds);
        let bounds = Aabb::<D>::around(frame.point(local.center()), frame.extent(local.size() * 0.5));
        bounds.grown(bounds.size().largest() * ROUNDING)
    }

    /// Whether it is neither turned nor scaled, as most levels are not.
    #[inline(always)]
    fn is_only_moved(&self) -> bool {
        self.frame.axes == D::axes(D::IDENTITY)
    }

    /// A local box that holds a region, with room for the rounding of any part's corners on their way to the world.
    #[inline(always)]
    fn local_region(&self, region: &Aabb<D>) -> Aabb<D> {
        let room = self.parts.bounds.max.max(-self.parts.bounds.min).largest() * ROUNDING;
        if !self.is_only_moved() {
            return self.frame.localize(region).grown(room);
        }
        let (local, center) = (region.moved(-self.frame.center), self.frame.center.abs());
        let (below, above) = ((local.min.abs() + center) * ROUNDING, (local.max.abs() + center) * ROUNDING);
        Aabb { min: local.min - below, max: local.max + above }.grown(room)
    }

    #[inline(always)]
    fn local_vector(&self, vector: D::Vector) -> D::Vector {
        if self.is_only_moved() {
            return vector;
        }
        let rows = self.frame.inverse();
        D::Vector::from_fn(|axis| rows[axis].dot(vector.widen()) as f32)
    }

    #[inline(always)]
    fn hull(&self, index: u32) -> Convex<'a, D> {
        Convex::sharp(Core::Hull { frame: self.frame, hull: &self.parts.hulls[index as usize] })
    }

    #[inline(always)]
    fn simplex(&self, [a, b, c]: [D::Vector; 3], is_only_moved: bool) -> Convex<'a, D> {
        let frame = &self.frame;
        Convex::sharp(Core::Simplex(if is_only_moved {
            [frame.center + a, frame.center + b, frame.center + c]
        } else {
            [frame.point(a), frame.point(b), frame.point(c)]
        }))
    }

    #[inline(never)]
    fn search_field(
        &self,
        field: &Heightfield,
        measure: Measure<D>,
        reach: f32,
        visit: &mut dyn FnMut(u32, Convex<'a, D>) -> f32,
    ) {
        let is_only_moved = self.is_only_moved();
        field.search(field.root(), measure, reach, &mut |index, corners| {
            visit(index, self.simplex(corners, is_only_moved))
        });
    }

    #[inline(never)]
    pub fn each_in(&self, region: &Aabb<D>, visit: &mut dyn FnMut(u32, Convex<'a, D>)) {
        self.each_in_inline(region, visit);
    }

    /// The same for a visitor that would stall on reading each part back from memory.
    #[inline(always)]
    pub fn each_in_inline(&self, region: &Aabb<D>, mut visit: impl FnMut(u32, Convex<'a, D>)) {
        let (region, is_only_moved) = (self.local_region(region), self.is_only_moved());
        if let Some(field) = self.field.filter(|_| D::N == 3) {
            return field.each_in(&region, |index, corners| visit(index, self.simplex(corners, is_only_moved)));
        }
        // A long or slanting triangle fills little of its bounds. Seen along the region, most of those are beside it.
        let (size, longest) = (region.size().largest(), region.size().largest_axis());
        let shear = Shear::new(&region.grown(size * ROUNDING), D::Vector::axis(longest));
        self.parts.tree.each(&region, |leaf| {
            let Some(pack) = self.parts.packs.get(leaf as usize) else { return visit(leaf, self.hull(leaf)) };
            let in_the_way = if D::N == 3 { pack.simplices.in_the_way(&shear) } else { 0b1111 };
            for lane in pack.lanes(pack.simplices.bounds().overlapping(&region) & in_the_way) {
                visit(pack.indices[lane], self.simplex(pack.simplices.get(lane), is_only_moved));
            }
        });
    }

    /// Visits parts roughly nearest first, by the measure that the two tests share. `visit` gives the new reach.
    #[inline(always)]
    fn nearest_first(
        &self,
        of_boxes: impl Fn(&Boxes<D>) -> (f32x4, f32x4),
        of_pack: impl Fn(&Pack<D>) -> Candidates,
        mut reach: f32,
        mut visit: impl FnMut(u32, Convex<'a, D>) -> f32,
    ) {
        if let Some(field) = self.field.filter(|_| D::N == 3) {
            let measure = |boxes: &Boxes<D>| {
                let (distances, met) = of_boxes(boxes);
                (distances, met.to_bitmask())
            };
            return self.search_field(field, &measure, reach, &mut visit);
        }
        let is_only_moved = self.is_only_moved();
        self.parts.tree.nearest_first(of_boxes, reach, |leaf| {
            let Some(pack) = self.parts.packs.get(leaf as usize) else { return visit(leaf, self.hull(leaf)) };
            let (distances, met) = of_pack(pack);
            for lane in pack.lanes(met) {
                if distances.as_array()[lane] <= reach {
                    reach = visit(pack.indices[lane], self.simplex(pack.simplices.get(lane), is_only_moved));
                }
            }
            reach
        });
    }

    pub(super) fn each_along(
        &self,
        start: &Aabb<D>,
        motion: D::Vector,
        visit: &mut dyn FnMut(u32, Convex<'a, D>) -> f32,
    ) {
        let (start, motion) = (self.local_region(start), self.local_vector(motion));
        let (slabs, shear) = (Slabs::new(&start, motion), Shear::new(&start, motion));
        let of_pack = |pack: &Pack<D>| {
            let (times, met) = slabs.entries(&pack.simplices.bounds());
            (times, met.to_bitmask() & pack.simplices.in_the_way(&shear))
        };
        self.nearest_first(|boxes| slabs.entries(boxes), of_pack, 1.0, |index, part| min(visit(index, part), 1.0));
    }

    #[inline(never)]
    pub(super) fn ray(&self, ray: &Ray<D>, reach: f32) -> Option<PartHit<D>> {
        // The local direction is not of unit length, so that distances stay the world's.
        let (start, direction) = (self.local_region(&Aabb::point(ray.from)), self.local_vector(ray.direction));
        let (slabs, shear) = (Slabs::new(&start, direction), Shear::new(&start, direction));
        let mut best = None;
        let of_pack = |pack: &Pack<D>| (f32x4::ZERO, pack.simplices.in_the_way(&shear));
        self.nearest_first(
            |boxes| slabs.entries(boxes),
            of_pack,
            reach,
            |index, part| {
                if let Some(hit) = ray.cast(&part, reach) {
                    best = Some(PartHit::new(hit, index).or_earlier(best));
                }
                best.map_or(reach, |best| best.distance)
            },
        );
        best
    }

    pub(super) fn nearest(&self, point: D::Vector, mut reach: f32) -> Option<(Separation<D>, u32)> {
        let (rows, from) = (self.frame.inverse(), Convex::point(D::Vector::ZERO));
        // No distance grows by more than this on its way into the shape's frame.
        let stretch = rows[..D::N].iter().map(|row| row.length_squared()).sum::<f64>().sqrt() as f32;
        let local = D::Vector::from_fn(|axis| rows[axis].dot(point.widen() - self.frame.center.widen()) as f32);
        let mut best: Option<(Separation<D>, u32)> = None;
        let of_pack = |pack: &Pack<D>| (pack.simplices.bounds().distances(local).0, 0b1111);
        self.nearest_first(
            |boxes| boxes.distances(local),
            of_pack,
            reach * stretch,
            |index, part| {
                let found = separation_within(&from, point, &part, reach);
                let nearest =
                    best.filter(|&(best, part)| (best.gap, part) < (found.gap, index)).unwrap_or((found, index));
                (best, reach) = (Some(nearest), nearest.0.gap.clamp(0.0, reach));
                reach * stretch
            },
        );
        best
    }
}
