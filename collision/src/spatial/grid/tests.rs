//! The grid against a test of every box.

use std::ops::ControlFlow;

use super::Grid;
use crate::base::{Aabb, Dim, Vector};
use crate::geometry::tests::{Rng, in_both_dimensions};

in_both_dimensions!(a_search_finds_each_overlapping_box_once, heaps_never_overstate_the_pairs);

/// Boxes in a square, a corridor, far clusters that wrap round the table, or heaps.
fn scatter<D: Dim>(rng: &mut Rng, layout: usize) -> Vec<Aabb<D>> {
    let count = 40 + rng.below(400);
    let one = |_| {
        let (near, cluster) = (rng.vector::<D>(1.0, false), rng.vector::<D>(0.6, true));
        let center = match layout {
            0 => near * 12.0,
            1 => near * D::Vector::from_fn(|i| [1.0, 90.0, 1.0][i]),
            2 => near * 4.0 + cluster * 700.0,
            _ => near * 0.01 + cluster * 9.0,
        };
        Aabb::around(center, D::Vector::splat([0.5, 0.5, 0.4, 1.3][rng.below(4)]))
    };
    (0..count).map(one).collect()
}

fn a_search_finds_each_overlapping_box_once<D: Dim>() {
    let (mut rng, mut grid, mut total) = (Rng(3), Grid::<D>::default(), 0);
    for round in 0..60 {
        let boxes = scatter::<D>(&mut rng, round % 4);
        grid.rebuild(&boxes, None);
        for _ in 0..40 {
            let center = boxes[rng.below(boxes.len())].center() + rng.vector::<D>(3.0, false);
            let reach = [1.0, 4.0, 20.0][rng.below(3)];
            let (region, mut found) = (Aabb::around(center, rng.vector::<D>(reach, false).abs()), Vec::new());
            grid.each(&region, usize::MAX, |index| found.push(index as usize));
            found.sort_unstable();
            assert_eq!(found, (0..boxes.len()).filter(|&index| boxes[index].overlaps(&region)).collect::<Vec<_>>());
            total += found.len();
        }
    }
    assert!(total > 10_000, "{total}");
}

fn heaps_never_overstate_the_pairs<D: Dim>() {
    let (mut rng, mut grid, mut noticed) = (Rng(4), Grid::<D>::default(), 0);
    for round in 0..60 {
        let boxes = scatter::<D>(&mut rng, round % 4);
        let overlaps_before =
            |(index, own): (usize, &Aabb<D>)| boxes[..index].iter().filter(|b| b.overlaps(own)).count();
        let (pairs, mut listed) = (boxes.iter().enumerate().map(overlaps_before).sum::<usize>(), 0);
        grid.rebuild(&boxes, None);
        let _ = grid.all_pairs(usize::MAX, &mut |_, _| {
            listed += 1;
            ControlFlow::Continue(())
        });
        assert_eq!(listed, pairs);
        assert!(!grid.surely_has_more_pairs(pairs));
        noticed += usize::from(round % 4 == 3 && grid.surely_has_more_pairs(pairs / 8));
    }
    assert!(noticed > 10, "{noticed}");
}
