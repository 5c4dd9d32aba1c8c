//! Exact tests of a pair of proxies, by the quickest way that their shapes allow.

use super::{AwakeProxy, BroadPhase, Pair, proxies_of};
use crate::base::{Dim, FITS_IN_CACHE, Vector, VectorOps, Wide, lanes, prefetch};
use crate::geometry::{
    Convex, Core, Edges, FourRounded, FourSeparations, Hull, PolygonPart, Separation, aligned, ones, separation,
};
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::{Cached, ColliderFlags};

/// The proxies of four pairs, one pair in each lane.
pub(crate) struct FourPairs<'a, D: Dim>(pub [[&'a AwakeProxy<D>; 2]; 4]);

/// Up to four pairs, repeated to make four.
#[inline(always)]
pub(crate) fn padded(pairs: &[Pair]) -> [Pair; 4] {
    pairs.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| pairs[lane % pairs.len()]))
}

impl<D: Dim> FourPairs<'_, D> {
    /// One side of each. A general shape counts as its bounds.
    #[inline(always)]
    pub fn rounded(&self, side: usize) -> FourRounded<D> {
        FourRounded {
            min: Wide::of(&self.0, |both| both[side].core.min),
            max: Wide::of(&self.0, |both| both[side].core.max),
            radius: lanes(&self.0, |both| both[side].radius),
        }
    }

    /// A bit for each pair whose flags pass a test.
    #[inline(always)]
    pub fn bits(&self, test: impl Fn(ColliderFlags, ColliderFlags) -> bool) -> u32 {
        self.0.iter().rev().fold(0, |bits, [a, b]| bits << 1 | u32::from(test(a.tag.flags, b.tag.flags)))
    }
}

impl<D: Dim> BroadPhase<D> {
    #[inline(always)]
    pub fn proxies(&self, pair: Pair) -> [&AwakeProxy<D>; 2] {
        let [a, b] = proxies_of(pair);
        [&self.listed.proxies[a], &self.listed.proxies[b]]
    }

    /// Whether the proxies are too many to stay in the cache.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.listed.proxies.len() > FITS_IN_CACHE
    }

    /// Asks for a pair's proxies. The first sides come in order, and their margins need no help.
    #[inline(always)]
    pub fn prefetch_proxies(&self, pair: Pair) {
        self.proxies(pair).into_iter().for_each(prefetch);
        prefetch(&self.listed.margins[proxies_of(pair)[1]]);
    }

    /// Asks for the general shapes of some pairs. In 2D the first sides come in order, and need no help.
    #[inline(always)]
    pub fn prefetch_shapes(&self, scene: &Scene<D>, pairs: &[Pair]) {
        if self.shapes.are_many() && D::N == 2 {
            pairs.iter().filter_map(|&pair| self.shapes.edges(proxies_of(pair)[1])).for_each(Edges::prefetch);
        } else if self.shapes.are_many() {
            let hull = |proxy: &AwakeProxy<D>| scene.colliders[proxy.collider as usize].shape.as_hull();
            pairs.iter().flat_map(|&pair| self.proxies(pair)).filter_map(hull).for_each(Hull::prefetch);
        }
    }

    pub fn has_concave_side(&self, pair: Pair) -> bool {
        proxies_of(pair).iter().any(|&proxy| self.shapes.concave.contains(proxy as u32))
    }

    /// The gap between a pair along a unit direction, if both are convex.
    pub fn gap_along(&self, scene: &Scene<D>, pair: Pair, direction: D::Vector) -> Option<f32> {
        match self.proxies(pair).map(|proxy| scene.placed(proxy.collider)) {
            [PlacedShape::Convex(a), PlacedShape::Convex(b)] => Some(a.gap_along(D::Vector::ZERO, &b, direction)),
            _ => None,
        }
    }

    /// How a pair stands, with the first proxy moved by `shift`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn separation(&self, scene: &Scene<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = self.proxies(pair);
        let a_is_older = || scene.creation_index(a.collider) < scene.creation_index(b.collider);
        if !(a.tag.flags | b.tag.flags).contains(ColliderFlags::GENERAL) {
            return aligned(
                &a.core.moved(shift),
                a.radius,
                &b.core,
                b.radius,
                || if a_is_older() { 1.0 } else { -1.0 },
            );
        }
        self.general_separation(scene, pair, shift)
    }

    /// The same for four pairs.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn separations(&self, scene: &Scene<D>, pairs: [Pair; 4], shifts: Wide<D>) -> FourSeparations<D> {
        let four = self.four(pairs);
        let (first, second) = (four.rounded(0), four.rounded(1));
        let (mut found, known) =
            FourRounded { min: first.min + shifts, max: first.max + shifts, ..first }.separations(&second);
        for lane in ones((!known & 15 | self.general_lanes(&four)).into()).map(|lane| lane % 4) {
            found.set(lane, self.separation(scene, pairs[lane], shifts.get(lane)));
        }
        found
    }

    #[inline(always)]
    pub fn four(&self, [a, b, c, d]: [Pair; 4]) -> FourPairs<'_, D> {
        FourPairs([self.proxies(a), self.proxies(b), self.proxies(c), self.proxies(d)])
    }

    /// A bit for each pair with a general shape.
    #[inline(always)]
    pub fn general_lanes(&self, four: &FourPairs<D>) -> u32 {
        if self.listed.general == 0 { 0 } else { four.bits(|a, b| (a | b).contains(ColliderFlags::GENERAL)) }
    }

    #[inline(never)]
    fn general_separation(&self, scene: &Scene<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = self.proxies(pair);
        let a_is_older = || scene.creation_index(a.collider) < scene.creation_index(b.collider);
        let range = || {
            self.listed.margins[a.solver_body as usize]
                + self.listed.margins[b.solver_body as usize]
                + 2.0 * scene.settings.tolerance_in(&a.core.union(b.core))
        };
        let [first, second] = proxies_of(pair);
        if D::N == 2
            && let Some((of_a, of_b)) = self.shapes.edges(first).zip(self.shapes.edges(second))
            && let Some(found) = of_a.separation(shift, of_b, range())
        {
            return found;
        }
        // If no two parts are in range, there is no plane to give.
        let beyond = || Separation { gap: range(), normal: D::Vector::ZERO, point: D::Vector::ZERO };
        if D::N == 2
            && self.has_concave_side(pair)
            && let Some(found) = self.separation_of_polygons(pair, shift, beyond())
        {
            return found;
        }
        let shapes = [self.shapes.get(first), self.shapes.get(second)];
        // Age only settles ties, which need the two to be level on some axis.
        if let [Some(Cached::Convex(of_a)), Some(Cached::Convex(of_b))] = shapes
            && D::Vector::all(|i| a.core.center()[i] + shift[i] != b.core.center()[i])
        {
            return separation(of_a, shift, of_b);
        }
        let placed = |shape: Option<&Cached<D>>, proxy: &AwakeProxy<D>| match shape {
            Some(shape) => shape.placed(&scene.colliders[proxy.collider as usize].shape),
            None => PlacedShape::Convex(Convex { core: Core::Aligned(proxy.core), radius: proxy.radius }),
        };
        let (of_a, of_b, range) = (placed(shapes[0], a), placed(shapes[1], b), range());
        let found = if a_is_older() {
            of_a.separation(shift, &of_b, range)
        } else {
            of_b.separation(-shift, &of_a, range)
                .map(|found| Separation { point: found.point + shift, ..found.flipped() })
        };
        found.unwrap_or_else(beyond)
    }

    /// `None` unless both are polygons of few parts, and there is no tie.
    #[inline(never)]
    fn separation_of_polygons(&self, pair: Pair, shift: D::Vector, beyond: Separation<D>) -> Option<Separation<D>> {
        let proxies = proxies_of(pair);
        let convex = proxies.map(|proxy| self.shapes.edges(proxy).copied().map(PolygonPart::new));
        let [a, b] = [0, 1].map(|side| match &convex[side] {
            Some(whole) => std::slice::from_ref(whole),
            None => self.shapes.parts(proxies[side]),
        });
        if a.is_empty() || b.is_empty() { None } else { PolygonPart::separation(a, shift, b, beyond) }
    }
}
