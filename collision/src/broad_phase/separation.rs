//! Exact tests of a pair of proxies, by the quickest way that their shapes allow.

use wide::f32x4;

use super::{AwakeProxy, BroadPhase, Pair, proxies_of};
use crate::base::tolerance::touches;
use crate::base::{Dim, Vector, VectorOps, Wide, inlined, lanes, prefetch};
use crate::geometry::{
    Convex, Core, Edges, FourRounded, FourSeparations, FourTurned, Hull, Separation, TurnedBox, aligned, ones,
    separation,
};
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::{Cached, ColliderFlags};

/// The proxies of four pairs, one pair in each lane.
#[derive(Clone, Copy)]
pub(crate) struct FourPairs<'a, D: Dim>(pub &'a [[&'a AwakeProxy<D>; 2]; 4]);

/// Up to four pairs, repeated to make four.
#[inline(always)]
pub(crate) fn padded(pairs: &[Pair]) -> [Pair; 4] {
    pairs.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| pairs[lane % pairs.len()]))
}

#[inline(always)]
fn are_several(lanes: u32) -> bool {
    lanes & lanes.wrapping_sub(1) != 0
}

impl<D: Dim> FourPairs<'_, D> {
    /// One side of each. A general shape counts as its bounds.
    #[inline(always)]
    pub fn rounded(&self, side: usize) -> FourRounded<D> {
        FourRounded {
            min: Wide::of(self.0, |both| both[side].core.min),
            max: Wide::of(self.0, |both| both[side].core.max),
            radius: lanes(self.0, |both| both[side].radius),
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
            let edges = |&pair: &Pair| self.shapes.cache.edges(self.proxies(pair)[1]);
            pairs.iter().filter_map(edges).for_each(Edges::prefetch);
        } else if self.shapes.are_many() {
            let hull = |proxy: &AwakeProxy<D>| scene.colliders[proxy.collider as usize].shape.as_hull();
            pairs.iter().flat_map(|&pair| self.proxies(pair)).filter_map(hull).for_each(Hull::prefetch);
        }
    }

    /// Whether any pair has a concave polygon.
    #[inline(always)]
    pub fn has_concave(&self) -> bool {
        D::N == 2 && !self.shapes.concave.is_empty()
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
        let four = FourPairs(&self.four(pairs));
        let (mut found, mut known) = four.rounded(0).moved(shifts).separations(&four.rounded(1));
        if self.listed.general > 0 {
            known = self.add_general(scene, four, shifts, &mut found, known);
        }
        for lane in ones(u64::from(!known & 0b1111)).map(|lane| lane % 4) {
            found.set(lane, self.separation(scene, pairs[lane], shifts.get(lane)));
        }
        found
    }

    /// Only their gaps.
    #[inline(always)]
    pub fn gaps(&self, scene: &Scene<D>, pairs: [Pair; 4], shifts: Wide<D>) -> f32x4 {
        // Leaving out the normals and points only saves time, which in WebAssembly is not worth the bytes.
        if self.listed.general > 0 || cfg!(target_family = "wasm") {
            return self.separations(scene, pairs, shifts).gap;
        }
        let four = FourPairs(&self.four(pairs));
        let (FourSeparations { mut gap, .. }, known) = four.rounded(0).moved(shifts).separations(&four.rounded(1));
        for lane in ones(u64::from(!known & 0b1111)).map(|lane| lane % 4) {
            gap.as_mut_array()[lane] = self.separation(scene, pairs[lane], shifts.get(lane)).gap;
        }
        gap
    }

    #[inline(always)]
    pub fn four(&self, [a, b, c, d]: [Pair; 4]) -> [[&AwakeProxy<D>; 2]; 4] {
        [self.proxies(a), self.proxies(b), self.proxies(c), self.proxies(d)]
    }

    /// Puts right the lanes with a general shape, where that can be done for four at once. Given a bit for each lane
    /// that is `known` as a pair of rounded boxes, it gives one for each that is settled.
    #[inline(always)]
    pub fn add_general(
        &self,
        scene: &Scene<D>,
        four: FourPairs<D>,
        shifts: Wide<D>,
        found: &mut FourSeparations<D>,
        known: u32,
    ) -> u32 {
        let general = four.bits(|a, b| (a | b).contains(ColliderFlags::GENERAL));
        let mut known = known & !general;
        if self.shapes.cache.has_boxes && general != 0 {
            known |= self.add_turned_boxes(four, general, found, shifts);
        }
        // It only saves time, which in WebAssembly is not worth the bytes.
        if D::N == 2 && !cfg!(target_family = "wasm") && are_several(general & !known) {
            known |= self.add_polygons(scene, four, general & !known, found, shifts);
        }
        known
    }

    /// Replaces some lanes. Gives those that it has settled.
    #[inline(never)]
    fn add_turned_boxes(&self, four: FourPairs<D>, lanes: u32, found: &mut FourSeparations<D>, shifts: Wide<D>) -> u32 {
        let others = [TurnedBox::aligned(), TurnedBox::none()];
        let of = inlined(
            #[inline(always)]
            |proxy: &AwakeProxy<D>| {
                let other = &others[usize::from(proxy.tag.flags.contains(ColliderFlags::GENERAL))];
                self.shapes.cache.turned_box(proxy).unwrap_or(other)
            },
        );
        let boxes = |side: usize| [of(four.0[0][side]), of(four.0[1][side]), of(four.0[2][side]), of(four.0[3][side])];
        let first = FourTurned::new(&boxes(0), &four.rounded(0).moved(shifts));
        let (turned, known) = first.separations(&FourTurned::new(&boxes(1), &four.rounded(1)));
        found.take(lanes, &turned);
        known & lanes
    }

    /// The same for the lanes where the cache holds both sides' edges, if there are several.
    #[inline(never)]
    fn add_polygons(
        &self,
        scene: &Scene<D>,
        four: FourPairs<D>,
        mut wanted: u32,
        found: &mut FourSeparations<D>,
        shifts: Wide<D>,
    ) -> u32 {
        let Some(any) = self.shapes.cache.any_edges() else { return 0 };
        let mut edges = inlined(
            #[inline(always)]
            |lane: usize| {
                let (a, b) = (self.shapes.cache.edges(four.0[lane][0]), self.shapes.cache.edges(four.0[lane][1]));
                wanted &= !(u32::from(a.is_none() | b.is_none()) << lane);
                [a.unwrap_or(any), b.unwrap_or(any)]
            },
        );
        let pairs = [edges(0), edges(1), edges(2), edges(3)];
        if !are_several(wanted) {
            return 0;
        }
        let (first, second) = (four.rounded(0), four.rounded(1));
        let reach = |side: &FourRounded<D>| side.min.max_abs().fast_max(side.max.max_abs());
        let margin = |side: usize| lanes(four.0, |both| self.listed.margins[both[side].solver_body as usize]);
        let ranges =
            margin(0) + margin(1) + touches(scene.settings.tolerance, reach(&first).fast_max(reach(&second))) * 2.0;
        let (mut polygons, known) = Edges::four_separations(&pairs, first.min - second.min + shifts, ranges);
        polygons.point = polygons.point + second.min;
        found.take(wanted, &polygons);
        known & wanted
    }

    /// How far apart a pair can be and still matter.
    #[inline(always)]
    fn range(&self, scene: &Scene<D>, [a, b]: [&AwakeProxy<D>; 2]) -> f32 {
        self.listed.margins[a.solver_body as usize]
            + self.listed.margins[b.solver_body as usize]
            + 2.0 * scene.settings.tolerance_in(&a.core.union(b.core))
    }

    /// `None` for a tie, and unless the cache holds each side that is general.
    #[inline(always)]
    fn by_edges(
        &self,
        scene: &Scene<D>,
        both @ [a, b]: [&AwakeProxy<D>; 2],
        shift: D::Vector,
    ) -> Option<Separation<D>> {
        let (range, shift) = (self.range(scene, both), a.core.min - b.core.min + shift);
        // From the lowest corner of a proxy that is not general.
        let to_aligned = |edges: &Edges, shift: D::Vector, other: &AwakeProxy<D>| match other.core.size() {
            _ if other.tag.flags.contains(ColliderFlags::GENERAL) => None,
            size if size.is_zero() => edges.circle_separation(-shift, other.radius).map(|found| found.moved(shift)),
            size => edges.separation(shift, &Edges::of_box(size, other.radius), range),
        };
        match both.map(|proxy| self.shapes.cache.edges(proxy)) {
            [Some(of_a), Some(of_b)] => Some(of_a.separation(shift, of_b, range)?.moved(b.core.min)),
            [Some(of_a), None] => Some(to_aligned(of_a, shift, b)?.moved(b.core.min)),
            [None, of_b] => Some(to_aligned(of_b?, -shift, a)?.flipped().moved(b.core.min + shift)),
        }
    }

    #[inline(never)]
    fn general_separation(&self, scene: &Scene<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let found = if D::N == 2 { self.by_edges(scene, self.proxies(pair), shift) } else { None };
        found.unwrap_or_else(|| self.by_shapes(scene, pair, shift))
    }

    #[inline(never)]
    fn by_shapes(&self, scene: &Scene<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = self.proxies(pair);
        let a_is_older = || scene.creation_index(a.collider) < scene.creation_index(b.collider);
        let (range, [first, second]) = (|| self.range(scene, [a, b]), proxies_of(pair));
        // If no two parts are in range, there is no plane to give.
        let beyond = || Separation { gap: range(), normal: D::Vector::ZERO, point: D::Vector::ZERO };
        if D::N == 2 && self.has_concave_side(pair) {
            let mut best = beyond();
            self.each_separation(scene, pair, shift, best.gap, &mut |found| {
                best = if found.gap < best.gap { found } else { best };
                best.gap
            });
            return best;
        }
        let shapes = [self.shapes.get(first), self.shapes.get(second)];
        // Age only settles ties, which need the two to be level on some axis.
        if let [Some(Cached::Convex(of_a)), Some(Cached::Convex(of_b))] = shapes
            && D::Vector::all(|i| a.core.center()[i] + shift[i] != b.core.center()[i])
        {
            return separation(of_a, shift, of_b);
        }
        let ([of_a, of_b], range) = (self.placed(scene, pair), range());
        let found = if a_is_older() {
            of_a.separation(shift, &of_b, range)
        } else {
            of_b.separation(-shift, &of_a, range).map(|found| found.flipped().moved(shift))
        };
        found.unwrap_or_else(beyond)
    }

    #[inline(always)]
    pub(super) fn placed<'a>(&self, scene: &'a Scene<D>, pair: Pair) -> [PlacedShape<'a, D>; 2] {
        proxies_of(pair).map(|index| match (self.shapes.get(index), &self.listed.proxies[index]) {
            (Some(shape), proxy) => shape.placed(&scene.colliders[proxy.collider as usize].shape),
            (None, proxy) if proxy.tag.flags.contains(ColliderFlags::GENERAL) => scene.placed(proxy.collider),
            (None, proxy) => PlacedShape::Convex(Convex { core: Core::Aligned(proxy.core), radius: proxy.radius }),
        })
    }
}
