//! The separating axis test for four pairs of polygons at once. One alone is a long chain of steps that each wait for the last.

use std::array::from_fn;
use std::hint::select_unpredictable;

use glam::Vec2;
use wide::f32x4;

use super::{BestEdge, Edges};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, Wide, inlined, lanes};
use crate::geometry::FourSeparations;
use crate::geometry::eights::Eight;

/// Of each of four pairs, the edge whose line is farthest from the other polygon.
struct BestEdges<'a, D: Dim> {
    gap: f32x4,
    is_second: f32x4,
    outward: Wide<D>,
    ends: [Wide<D>; 2],
    /// The other polygons.
    incident: [&'a Edges; 4],
    /// A bit for each that has a rival, and for each that has one which is not parallel to it.
    rivalled: u32,
    tied: u32,
}

impl Edges {
    /// What [`Self::separation`] gives for each pair, bit for bit, and a bit for each lane where that holds.
    #[inline(always)]
    pub fn four_separations<D: Dim>(
        pairs: &[[&Self; 2]; 4],
        shifts: Wide<D>,
        ranges: f32x4,
    ) -> (FourSeparations<D>, u32) {
        let (zero, half) = (Wide::splat(D::Vector::ZERO), f32x4::splat(0.5));
        let origin = wide::<D, _>(pairs, |[a, _]| a.origin) + shifts;
        let offset = wide(pairs, |[_, b]| b.origin) - origin;
        let [of_a, of_b] = [lanes(pairs, |[a, _]| a.radius), lanes(pairs, |[_, b]| b.radius)];
        let error = lanes(pairs, |[a, b]| a.size + b.size).fast_max(offset.max_abs()) * ROUNDING;
        let BestEdges { gap, is_second, outward, ends: [start, end], incident, rivalled, tied } =
            BestEdges::of(pairs, offset, error);
        let (forward, tangent) = (is_second.select(-f32x4::ONE, f32x4::ONE), outward.perp());

        let (from, length) = ((offset * forward - start).dot(tangent), (end - start).dot(tangent));
        let [low, high] = lowest_stretches(&incident, outward, error).map(|place| from + place);
        let within = |place: f32x4| place.fast_max(length.fast_min(f32x4::ZERO)).fast_min(length.fast_max(f32x4::ZERO));
        let nearest = (within(low) + within(high)) * half;
        let beyond = nearest.fast_max(low).fast_min(high) - nearest;
        let between_corners = outward * gap + tangent * beyond;
        let distance = between_corners.dot(between_corners).sqrt();

        let is_far = (gap - error).simd_gt((ranges + (of_a + of_b)) * (1.0 + ROUNDING));
        let is_corner = !(is_far | beyond.simd_eq(f32x4::ZERO));
        let is_trusted = (gap.simd_gt(f32x4::ZERO) & distance.simd_gt(f32x4::ZERO)).to_bitmask() & !rivalled;
        let known = is_far.to_bitmask() | !tied & (!is_corner.to_bitmask() | is_trusted);
        let gap = is_corner.select(distance, gap - (is_far & error));
        let normal = Wide::select(is_corner, between_corners * (f32x4::ONE / distance), outward);
        let point = Wide::select(is_far, start, start + tangent * nearest) + normal * (gap * half);
        let (normal, point) = (normal * forward, Wide::select(is_second, point + offset, point));
        let point = origin + (point + normal * ((of_a - of_b) * half)) + zero;
        (FourSeparations { gap: gap - (of_a + of_b) + f32x4::ZERO, normal: normal + zero, point }, known & 0b1111)
    }
}

impl<'a, D: Dim> BestEdges<'a, D> {
    #[inline(always)]
    fn of(pairs: &[[&'a Edges; 2]; 4], offsets: Wide<D>, errors: f32x4) -> Self {
        let (mut rivalled, mut tied) = (0, 0);
        let mut of_pair = inlined(
            #[inline(always)]
            |lane: usize| {
                let (both @ [a, b], offset) = (pairs[lane], offsets.get(lane));
                let best = BestEdge::within(both, Vec2::new(offset[0], offset[1]), errors.as_array()[lane]);
                let (reference, incident) = select_unpredictable(best.is_second, (b, a), (a, b));
                let is_alone = best.is_alone(both, reference.normal(best.edge));
                rivalled |= u32::from(is_alone != Some(true)) << lane;
                tied |= u32::from(is_alone.is_none()) << lane;
                (best, reference, incident)
            },
        );
        let four = [of_pair(0), of_pair(1), of_pair(2), of_pair(3)];
        Self {
            gap: lanes(&four, |(best, ..)| best.gap),
            is_second: lanes(&four, |(best, ..)| f32::from_bits(u32::from(best.is_second).wrapping_neg())),
            outward: wide(&four, |(best, reference, _)| reference.normal(best.edge)),
            ends: [
                wide(&four, |(best, reference, _)| reference.corner(best.edge)),
                wide(&four, |(best, reference, _)| reference.corner(best.edge + 1)),
            ],
            incident: from_fn(|lane| four[lane].2),
            rivalled,
            tied,
        }
    }
}

/// Where each polygon's lowest corner, or its lowest side, begins and ends along the tangent of an edge.
#[inline(always)]
fn lowest_stretches<D: Dim>(polygons: &[&Edges; 4], outward: Wide<D>, error: f32x4) -> [f32x4; 2] {
    let by_corner = inlined(
        #[inline(always)]
        |of: fn(&Edges) -> &Eight| {
            let half = |half: usize| f32x4::transpose(from_fn(|lane| of(polygons[lane])[half]));
            let ([a, b, c, d], [e, f, g, h]) = (half(0), half(1));
            [a, b, c, d, e, f, g, h]
        },
    );
    let (x, y) = (by_corner(|polygon| &polygon.x), by_corner(|polygon| &polygon.y));
    let [out_x, out_y] = [outward.axis(0), outward.axis(1)];
    let heights: [f32x4; 8] = from_fn(|corner| x[corner] * out_x + y[corner] * out_y);
    let lowest = heights.into_iter().fold(heights[0], f32x4::fast_min) + error;
    (0..8).fold([f32x4::splat(f32::MAX), f32x4::splat(f32::MIN)], |[low, high], corner| {
        let place = y[corner] * out_x - x[corner] * out_y;
        let out_of_the_way = heights[corner].simd_gt(lowest) & f32x4::splat(f32::MAX);
        [low.fast_min(place + out_of_the_way), high.fast_max(place - out_of_the_way)]
    })
}

#[inline(always)]
fn wide<D: Dim, T>(four: &[T; 4], field: impl Fn(&T) -> Vec2) -> Wide<D> {
    Wide::of(four, |each| D::Vector::from_fn(|axis| field(each)[axis % 2]))
}
