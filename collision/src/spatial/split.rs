//! Ways to part a list of boxes in two, for building trees.

use wide::{f32x4, i32x4};

use crate::base::{Aabb, Dim, Vector, VectorOps};

/// A box, and its owner's number for it.
pub(super) type Leaves<'a, D> = &'a mut [(Aabb<D>, u32)];

const BINS: usize = 8;
/// Up to this many leaves, sorting them all is quicker than selecting.
const FEW: usize = 16;
/// The most pivots that a selection guesses.
const INTERPOLATED: u32 = 4;

/// The bounds of twice each centre.
fn spread<D: Dim>(leaves: &[(Aabb<D>, u32)]) -> Aabb<D> {
    Aabb::of(leaves.iter().map(|(bounds, _)| bounds.min + bounds.max))
}

/// Parts the `count` lowest leaves from the rest, along the axis on which their centres spread most.
#[inline(never)]
pub(super) fn at_count<D: Dim>(leaves: Leaves<D>, count: usize) -> (Leaves<D>, Leaves<D>) {
    if count < leaves.len() {
        let spread = spread(leaves);
        let axis = spread.size().largest_axis();
        select(leaves, count, |bounds| bounds.min[axis] + bounds.max[axis], [spread.min[axis], spread.max[axis]]);
    }
    leaves.split_at_mut(count.min(leaves.len()))
}

/// Quickselect. Centres are mostly spread evenly, so its first pivots are interpolated between the ends of their range.
/// The standard one, for the rest, would add 2 kB to the WebAssembly modules.
#[inline(always)]
fn select<D: Dim>(mut leaves: Leaves<D>, mut count: usize, center: impl Fn(&Aabb<D>) -> f32, mut range: [f32; 2]) {
    let (mut round, mut is_stuck) = (0u32, false);
    while leaves.len() > FEW && count > 0 {
        // A little toward the middle, so that the wanted place is likely to fall in the smaller part.
        let (place, all) = (count as f32, leaves.len() as f32);
        let aim = place + (0.5 * all - place).clamp(-2.0 - 0.03 * all, 2.0 + 0.03 * all);
        let pivot = match round {
            ..INTERPOLATED => range[0] + (range[1] - range[0]) * (aim / all),
            // The last pivot was the lowest centre, so this one parts off those that equal it.
            _ if is_stuck => range[0].next_up(),
            _ => center(&leaves[(round.wrapping_mul(0x9e37_79b9) >> 4) as usize % leaves.len()].0),
        };
        let (below, above) = partition(leaves, |bounds| center(bounds) < pivot);
        if is_stuck && !(1..count).contains(&below.len()) {
            return;
        }
        (is_stuck, round) = (below.is_empty() && round >= INTERPOLATED, round + 1);
        if count < below.len() {
            (leaves, range[1]) = (below, pivot);
        } else {
            (count, leaves, range[0]) = (count - below.len(), above, pivot);
        }
    }
    if count > 0 {
        rank_sort(leaves, |bounds| center(bounds) - range[0]);
    }
}

/// Lomuto's, with no branches.
#[inline(always)]
fn partition<D: Dim>(leaves: Leaves<D>, is_below: impl Fn(&Aabb<D>) -> bool) -> (Leaves<D>, Leaves<D>) {
    let mut count = 0;
    for index in 0..leaves.len() {
        let is_below = is_below(&leaves[index].0);
        leaves.swap(count, index);
        count += usize::from(is_below);
    }
    leaves.split_at_mut(count)
}

/// Sorts a few leaves, with no branches, by counting the lower ones. A key's last bits give way to its index.
#[inline(always)]
fn rank_sort<D: Dim>(leaves: Leaves<D>, key: impl Fn(&Aabb<D>) -> f32) {
    let (mut keys, mut unsorted, mut ranks) = ([0; FEW], [leaves[0]; FEW], [i32x4::ZERO; FEW / 4]);
    for (index, leaf) in leaves.iter().enumerate() {
        (keys[index], unsorted[index]) = (key(&leaf.0).to_bits() as i32 & -(FEW as i32) | index as i32, *leaf);
    }
    for &lower in &keys[..leaves.len()] {
        for (ranks, &keys) in ranks.iter_mut().zip(keys.as_chunks::<4>().0) {
            *ranks -= i32x4::splat(lower).simd_lt(i32x4::from_array(keys));
        }
    }
    for index in 0..leaves.len() {
        leaves[ranks[index / 4].as_array()[index % 4] as usize] = unsorted[index];
    }
}

/// Half the perimeter or surface, which the chance that a line meets the box follows.
pub(super) fn area<D: Dim>(bounds: &Aabb<D>) -> f32 {
    let size = bounds.size();
    if D::N == 2 { size[0] + size[1] } else { size[0] * size[1] + (size[0] + size[1]) * size[D::N - 1] }
}

/// Some leaves: the corners of the box round them, and their number.
#[derive(Clone, Copy)]
struct Bin {
    min: f32x4,
    max: f32x4,
    count: u32,
}

impl Bin {
    const EMPTY: Self = Self { min: f32x4::splat(f32::MAX), max: f32x4::splat(f32::MIN), count: 0 };

    #[inline(always)]
    fn of<D: Dim>(bounds: &Aabb<D>) -> Self {
        let lanes =
            |corner: D::Vector| f32x4::from_array(std::array::from_fn(|i| if i < D::N { corner[i] } else { 0.0 }));
        Self { min: lanes(bounds.min), max: lanes(bounds.max), count: 1 }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max), count: self.count + other.count }
    }

    /// Leaves are tested four at a time, and are counted so.
    #[inline(always)]
    fn cost<D: Dim>(self) -> f32 {
        let size = (self.max - self.min).to_array();
        area(&Aabb::<D> { min: D::Vector::ZERO, max: D::Vector::from_fn(|i| size[i]) }) * self.count.div_ceil(4) as f32
    }
}

/// Parts the leaves where the surface area heuristic is least, trying a few places on each axis (Wald, "On fast
/// Construction of SAH-based Bounding Volume Hierarchies").
pub(super) fn by_area<D: Dim>(leaves: Leaves<D>) -> (Leaves<D>, Leaves<D>) {
    let centers = Bin::of(&spread(leaves));
    let scale = f32x4::splat((BINS - 1) as f32) / (centers.max - centers.min).fast_max(f32x4::splat(1e-30));
    // Adding 2^23 leaves the nearest whole number in the low bits. The lowest centre is in bin 0.
    let bins_of = |leaf: Bin| {
        ((leaf.min + leaf.max - centers.min) * scale + 8_388_608.0).to_array().map(|bin| bin.to_bits() as usize % BINS)
    };
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for leaf in leaves.iter().map(|(bounds, _)| Bin::of(bounds)) {
        let places = bins_of(leaf);
        (0..D::N).for_each(|axis| bins[axis][places[axis]] = bins[axis][places[axis]].join(leaf));
    }
    let (mut least, mut cut) = (f32::INFINITY, None);
    for (axis, bins) in bins[..D::N].iter().enumerate() {
        let (mut costs_above, mut above, mut below) = ([0.0; BINS], Bin::EMPTY, bins[0]);
        for index in (1..BINS).rev().filter(|&index| bins[index].count > 0) {
            above = above.join(bins[index]);
            costs_above[index] = above.cost::<D>();
        }
        for index in (1..BINS).filter(|&index| bins[index].count > 0) {
            let cost = below.cost::<D>() + costs_above[index];
            if cost < least {
                (least, cut) = (cost, Some((axis, index)));
            }
            below = below.join(bins[index]);
        }
    }
    let Some((axis, first_above)) = cut else { return leaves.split_at_mut(leaves.len() / 2) };
    partition(leaves, |bounds| bins_of(Bin::of(bounds))[axis] < first_above)
}

#[cfg(feature = "dim2")]
#[test]
fn the_lowest_leaves_are_parted_from_the_rest_however_they_are_spread() {
    let spreads: [fn(u32) -> f32; 4] =
        [|n| n as f32, |n| (n % 3) as f32, |n| (n * n * n) as f32, |n| (n % 50 + n / 50 * 900) as f32];
    for (spread, length) in spreads.into_iter().flat_map(|spread| [2, 16, 17, 100, 700].map(|length| (spread, length)))
    {
        for count in (0..=length as usize).step_by(1 + length as usize / 30) {
            let at = |leaf: u32| glam::Vec2::X * spread(leaf.wrapping_mul(0x9e37_79b9) % 101);
            let mut leaves: Vec<_> =
                (0..length).map(|leaf| (Aabb::<crate::base::Dim2>::point(at(leaf)), leaf)).collect();
            let (low, high) = at_count(&mut leaves, count);
            assert_eq!(low.len(), count);
            assert!(low.iter().all(|low| high.iter().all(|high| low.0.min.x <= high.0.min.x)), "{count} of {length}");
            leaves.sort_unstable_by_key(|leaf| leaf.1);
            assert!(leaves.iter().map(|leaf| leaf.1).eq(0..length));
        }
    }
}
