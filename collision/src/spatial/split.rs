//! Ways to part a list of boxes in two, for building trees.

use crate::base::{Aabb, Dim, Vector, VectorOps, max};

/// A box, and its owner's number for it.
pub(super) type Leaves<'a, D> = &'a mut [(Aabb<D>, u32)];

const BINS: usize = 12;

/// The bounds of twice each centre.
fn spread<D: Dim>(leaves: &[(Aabb<D>, u32)]) -> Aabb<D> {
    Aabb::of(leaves.iter().map(|(bounds, _)| bounds.min + bounds.max))
}

/// Parts the `count` lowest leaves from the rest, along the axis on which their centres spread most.
pub(super) fn at_count<D: Dim>(leaves: Leaves<D>, count: usize) -> (Leaves<D>, Leaves<D>) {
    if count < leaves.len() {
        let axis = spread(leaves).size().largest_axis();
        let center = |bounds: &Aabb<D>| bounds.min[axis] + bounds.max[axis];
        leaves.select_nth_unstable_by(count, |a, b| center(&a.0).total_cmp(&center(&b.0)));
    }
    leaves.split_at_mut(count.min(leaves.len()))
}

/// Half the perimeter or surface, which the chance that a line meets the box follows.
pub(super) fn area<D: Dim>(bounds: &Aabb<D>) -> f32 {
    let size = bounds.size();
    if D::N == 2 { size[0] + size[1] } else { size[0] * size[1] + (size[0] + size[1]) * size[D::N - 1] }
}

/// Parts the leaves where the surface area heuristic is least, trying a few places on each axis (Wald, "On fast
/// Construction of SAH-based Bounding Volume Hierarchies"). Leaves are tested four at a time, and are counted so.
pub(super) fn by_area<D: Dim>(leaves: Leaves<D>) -> (Leaves<D>, Leaves<D>) {
    let centers = spread(leaves);
    let scale = D::Vector::from_fn(|axis| BINS as f32 / max(centers.size()[axis], 1e-30));
    let bin = |bounds: &Aabb<D>, axis: usize| {
        usize::from(((bounds.min[axis] + bounds.max[axis] - centers.min[axis]) * scale[axis]) as u8).min(BINS - 1)
    };
    let join = |all: (Aabb<D>, usize), more: (Aabb<D>, usize)| (all.0.union(more.0), all.1 + more.1);
    let cost = |(bounds, count): (Aabb<D>, usize)| {
        if count == 0 { f32::INFINITY } else { area(&bounds) * count.div_ceil(4) as f32 }
    };
    let (mut least, mut cut) = (f32::INFINITY, None);
    for axis in 0..D::N {
        let mut bins = [(Aabb::empty(), 0); BINS];
        leaves.iter().for_each(|(bounds, _)| bins[bin(bounds, axis)] = join(bins[bin(bounds, axis)], (*bounds, 1)));
        let (mut above, mut below) = (bins, bins[0]);
        (1..BINS).rev().for_each(|index| above[index - 1] = join(above[index - 1], above[index]));
        for index in (1..BINS).filter(|&index| bins[index].1 > 0) {
            if cost(below) + cost(above[index]) < least {
                (least, cut) = (cost(below) + cost(above[index]), Some((axis, index)));
            }
            below = join(below, bins[index]);
        }
    }
    let Some((axis, first_above)) = cut else { return leaves.split_at_mut(leaves.len() / 2) };
    let mut count = 0;
    for index in 0..leaves.len() {
        if bin(&leaves[index].0, axis) < first_above {
            leaves.swap(count, index);
            count += 1;
        }
    }
    leaves.split_at_mut(count)
}
