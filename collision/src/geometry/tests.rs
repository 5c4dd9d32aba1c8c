//! Every quick path against the general test, and the general test against every axis that could part two shapes.

use glam::{DVec3, Quat, Vec3};

use super::*;
use crate::base::{Aabb, Dim2, Dim3, Placement, Vector, Wide, lanes};

pub(crate) struct Rng(pub u64);

impl Rng {
    fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low + (high - low) * ((self.0 >> 40) as f32 / 16_777_216.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.range(0.0, count as f32) as usize
    }

    /// Round numbers make faces parallel, corners meet and depths tie.
    pub fn vector<D: Dim>(&mut self, reach: f32, is_round: bool) -> D::Vector {
        D::Vector::from_fn(|_| {
            if is_round { (self.range(-reach, reach) * 2.0).round() / 2.0 } else { self.range(-reach, reach) }
        })
    }

    pub fn frame<D: Dim>(&mut self, is_round: bool) -> Placement<D> {
        let axis = if D::N == 2 { Vec3::Z } else { self.vector::<Dim3>(1.0, false).normalize() };
        let turn = if is_round { Quat::IDENTITY } else { Quat::from_axis_angle(axis, self.range(0.0, 6.3)) };
        let frame = Placement { center: self.vector::<D>(1.0, is_round), axes: D::axes(D::IDENTITY) };
        frame.map_axes(|index, _| D::Vector::narrow((turn * Vec3::AXES[index]).as_dvec3()))
    }

    fn hull<D: Dim>(&mut self, is_round: bool) -> Hull<D> {
        loop {
            // Points on a ball are all corners, so some hulls fill more than one block.
            let (count, is_on_ball) = (5 + self.below(20), !is_round && self.below(4) == 0);
            let place = |point: D::Vector| if is_on_ball { point / point.length() } else { point };
            let points: Vec<_> = (0..count).map(|_| place(self.vector::<D>(1.0, is_round))).collect();
            if Aabb::<D>::of(points.iter().copied()).size().smallest() > 0.0
                && let Some(((corners, _), triangles)) = D::hull_and_triangles(&points)
            {
                return Hull::new(corners, &triangles);
            }
        }
    }

    fn shape<'a, D: Dim>(&mut self, hull: &'a Hull<D>, is_round: bool) -> Convex<'a, D> {
        let (frame, half) = (self.frame::<D>(is_round), self.vector::<D>(0.7, is_round).abs() + D::Vector::splat(0.25));
        let [a, b, c] = [(); 3].map(|()| self.vector::<D>(1.5, is_round));
        let (sine, cosine) = self.range(0.0, 6.3).sin_cos();
        let (level, across) = (D::Vector::axis(0), D::Vector::axis(D::N - 1));
        let upright = frame.map_axes(|axis, _| match axis {
            0 => level * cosine + across * sine,
            _ if axis == D::N - 1 => across * cosine - level * sine,
            _ => D::Vector::axis(1),
        });
        let (core, radius) = match self.below(9) {
            0 => (Core::Aligned(Aabb::point(a)), 0.5),
            1 => (Core::Aligned(Aabb::around(a, D::Vector::axis(1) * half)), 0.5),
            2 => (Core::Simplex([a, b, b]), 0.25),
            3 => (Core::Aligned(Aabb::around(frame.center, half)), 0.0),
            4 => (Core::Box { frame, half, square: true }, 0.0),
            5 => (Core::Simplex([a, b, if D::N == 2 { b } else { c }]), 0.0),
            6 => (Core::Hull { frame: frame.scaled(half * D::Vector::from_fn(|i| [-1.0, 1.0, 1.0][i])), hull }, 0.0),
            7 => (Core::Box { frame: upright, half, square: true }, 0.0),
            _ => (Core::Hull { frame, hull }, 0.0),
        };
        Convex { core, radius }
    }
}

/// Gives seeded pairs of every kind of shape, a third of them on round numbers, with a shift for the first.
fn each_pair<D: Dim>(count: u64, mut test: impl FnMut(&Convex<D>, D::Vector, &Convex<D>, &mut Rng)) {
    for seed in 0..count {
        let (mut rng, is_round) = (Rng(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), seed % 3 == 0);
        let hulls = [rng.hull(is_round), rng.hull(is_round)];
        for _ in 0..10 {
            let (a, b) = (rng.shape(&hulls[0], is_round), rng.shape(&hulls[1], is_round));
            test(&a, rng.vector::<D>(1.0, is_round), &b, &mut rng);
        }
    }
}

fn general<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Separation<D> {
    gjk::between(a, shift.widen(), b, f64::INFINITY).rounded(a.radius, b.radius)
}

fn corners<D: Dim>(shape: &Convex<D>) -> Vec<DVec3> {
    let signs = (0..1 << D::N).map(|bits: u32| D::Vector::from_fn(|i| (bits >> i & 1) as f32 * 2.0 - 1.0));
    let corners: Vec<D::Vector> = match shape.core {
        Core::Aligned(bounds) => signs.map(|sign| bounds.center() + bounds.size() * sign * 0.5).collect(),
        Core::Box { frame, half, .. } => signs.map(|sign| frame.point(half * sign)).collect(),
        Core::Simplex(points) => points.into(),
        Core::Hull { frame, hull } => hull.corners.iter().map(|&corner| frame.point(corner)).collect(),
        Core::Cylinder { .. } => unreachable!("none is made"),
    };
    corners.into_iter().map(VectorOps::widen).collect()
}

/// Two sharp boxes that are apart are allowed a short gap.
fn are_boxes<D: Dim>(a: &Convex<D>, b: &Convex<D>) -> bool {
    boxes::between(a, DVec3::ZERO, b).is_some()
}

macro_rules! in_both_dimensions {
    ($($test:ident),*) => {
        mod flat { $(#[test] fn $test() { super::$test::<crate::base::Dim2>() })* }
        mod solid { $(#[test] fn $test() { super::$test::<crate::base::Dim3>() })* }
    };
}
pub(crate) use in_both_dimensions;

in_both_dimensions!(
    the_general_test_finds_the_best_axis,
    a_tip_that_all_but_touches_a_corner_has_a_normal_that_parts_them,
    closed_forms_agree_with_the_general_test,
    a_corner_over_a_face_gives_a_fresh_test_s_bits_wherever_it_holds,
    four_rounded_boxes_stand_as_each_would_alone,
    four_turned_boxes_stand_as_the_general_test_says,
    an_estimated_plane_never_overstates_a_gap_and_is_mostly_close,
    a_range_changes_nothing_within_it,
    a_floor_of_any_size_and_kind_is_level_everywhere,
    scale_changes_only_the_lengths,
    an_impact_is_where_the_general_test_first_finds_an_overlap,
    a_ray_stops_where_the_general_test_finds_the_surface
);

/// Along its normal the gap is what it says, and the points are that far apart, so a distance is proved. A depth is
/// held to the normal of every plane through the differences of the corners.
fn the_general_test_finds_the_best_axis<D: Dim>() {
    let mut depths = 0;
    each_pair::<D>(400, |a, shift, b, _| {
        let (found, of_a, of_b) = (gjk::between(a, shift.widen(), b, f64::INFINITY), corners(a), corners(b));
        let reach =
            |corners: &[DVec3], axis: DVec3| corners.iter().map(|corner| corner.dot(axis)).fold(f64::MIN, f64::max);
        let gap_along = |axis: DVec3| -reach(&of_b, -axis) - reach(&of_a, axis) - shift.widen().dot(axis);
        assert!((gap_along(found.normal) - found.gap).abs() < 1e-5, "{found:?}: {a:?} {shift:?} {b:?}");
        for (shape, point) in [(a, found.on_a - shift.widen()), (b, found.flipped().on_a)] {
            let off = gjk::between(&Convex::point(D::Vector::ZERO), point, shape, f64::INFINITY).gap;
            assert!(off < 1e-5, "{off} off; {found:?}: {a:?} {shift:?} {b:?}");
        }
        if found.gap < 0.0 && of_a.len() + of_b.len() <= 16 {
            let lines = |corners: &[DVec3]| {
                (0..corners.len()).flat_map(|i| (0..i).map(move |j| corners[i] - corners[j])).collect::<Vec<_>>()
            };
            let lines = [lines(&of_a), lines(&of_b)].concat();
            let others = if D::N == 2 { &[DVec3::Z][..] } else { &lines };
            let axes =
                lines.iter().flat_map(|line| others.iter().filter_map(|&other| line.cross(other).try_normalize()));
            let best = axes.map(|axis| gap_along(axis).max(gap_along(-axis))).fold(f64::MIN, f64::max);
            assert!(best < found.gap + 1e-5, "{best} would do; {found:?}: {a:?} {shift:?} {b:?}");
            depths += 1;
        }
    });
    assert!(depths > 200, "{depths}");
}

fn assert_gap_is_along_normal<D: Dim>(found: Separation<D>, a: &Convex<D>, shift: D::Vector, b: &Convex<D>) {
    assert!((a.gap_along(shift, b, found.normal) - found.gap).abs() < 1e-5, "{found:?}: {a:?} {shift:?} {b:?}");
}

/// Its gap is that along its normal, and its point lies midway.
fn assert_describes<D: Dim>(found: Separation<D>, a: &Convex<D>, shift: D::Vector, b: &Convex<D>) {
    assert_gap_is_along_normal(found, a, shift, b);
    for (shape, point) in [(a, found.point - shift), (b, found.point)] {
        let off = general(&Convex::point(D::Vector::ZERO), point, shape).gap;
        assert!(off < 0.5 * found.gap.abs() + 1e-4, "{off} off; {found:?}: {a:?} {shift:?} {b:?}");
    }
}

/// The general test only comes near a cylinder's curve, so the closed form is held to its own proof as well.
#[test]
fn a_cylinder_along_an_axis_agrees_with_the_general_test() {
    let mut closed = 0;
    each_pair::<Dim3>(600, |other, shift, _, rng| {
        let is_round = rng.below(3) == 0;
        let [cylinder, its_like] = [(); 2].map(|()| {
            let (center, size) = (rng.vector::<Dim3>(1.0, is_round), rng.vector::<Dim3>(1.0, is_round).abs() + 0.25);
            let axis = glam::Vec3::AXES[[0, 1, 1, 1, 1, 2][rng.below(6)]] * size.y * [1.0, -1.0][rng.below(2)];
            Convex::<Dim3>::sharp(Core::Cylinder { center, axis, radius: size.x })
        });
        let frame =
            Placement::<Dim3> { center: shift, axes: Dim3::axes(glam::Quat::from_rotation_y(rng.range(0.0, 7.0))) };
        let yawed = Convex::sharp(Core::Box { frame, half: rng.vector::<Dim3>(1.0, false).abs() + 0.1, square: true });
        for (a, b) in [(other, &cylinder), (&cylinder, other), (&its_like, &cylinder), (&cylinder, &yawed)] {
            let Some(found) = cylinders::between(a, shift.widen(), b) else { continue };
            let (found, expected) = (found.rounded::<Dim3>(a.radius, b.radius), general(a, shift, b));
            assert!((-1e-5..2e-3).contains(&(found.gap - expected.gap)), "{found:?}, not {expected:?}: {a:?} {b:?}");
            assert_describes(found, a, shift, b);
            closed += 1;
        }
    });
    assert!(closed > 8_000, "{closed}");
}

/// The general test is only near a cylinder's curve, so no direction near the answer's may do better either.
#[test]
fn a_box_or_a_cylinder_stands_to_a_triangle_as_the_general_test_says() {
    let (mut rng, mut closed, mut by_edge) = (Rng(3), [0; 2], 0);
    for round in 0..24_000 {
        let (is_round, kind) = (round % 3 == 0, round % 2);
        let is_upright = is_round || rng.below(2) == 0;
        let (frame, half) = (rng.frame::<Dim3>(is_upright), rng.vector::<Dim3>(1.0, is_round).abs() + 0.25);
        let cylinder = Core::Cylinder { center: frame.center, axis: frame.axis(1) * half.y, radius: half.x };
        let prism = Convex::sharp([Core::Box { frame, half, square: true }, cylinder][kind]);
        let scale = [1.0, 1.0, 0.125, 16.0][rng.below(4)]
            * Vec3::new(1.0, [1.0, 1.0, 0.0, 1e-4][rng.below(4)], f32::from(rng.below(16) > 0));
        let triangle = Convex::sharp(Core::Simplex([(); 3].map(|()| rng.vector::<Dim3>(1.5, is_round) * scale)));
        // Most pairs that a mover asks about are about to touch, or only just do.
        let start = general(&prism, Vec3::ZERO, &triangle);
        let shift = start.normal * (start.gap - [start.gap, 0.0, 5e-5, -5e-5, -0.03, 0.03][rng.below(6)]);
        let Some(found) = triangles::between(&prism, shift.widen(), &triangle, f64::INFINITY) else { continue };
        let (found, expected) = (found.rounded::<Dim3>(0.0, 0.0), general(&prism, shift, &triangle));
        let context = || format!("{found:?}, not {expected:?}: {prism:?} {shift:?} {triangle:?}");
        assert!((found.gap - expected.gap).abs() < [1e-5, 2e-3][kind], "{}", context());
        assert_describes(found, &prism, shift, &triangle);
        for reach in [1.0, 0.1, 0.01, 0.001].repeat(4) {
            let other = (found.normal + rng.vector::<Dim3>(reach, false)).normalize();
            assert!(prism.gap_along(shift, &triangle, other) < found.gap + 1e-5, "{other}; {}", context());
        }
        closed[kind] += 1;
        by_edge += u32::from(triangle.sheet_normal().is_some_and(|face| face.dot(found.normal).abs() < 0.99));
    }
    assert!(closed[0] > 9000 && closed[1] > 10_000 && by_edge > 5000, "{closed:?} {by_edge}");
}

fn a_tip_that_all_but_touches_a_corner_has_a_normal_that_parts_them<D: Dim>() {
    let tips: Vec<_> = (0..2 * D::N).map(|i| D::Vector::axis(i / 2) * [0.25, -0.25][i % 2]).collect();
    let ((corners, _), triangles) = D::hull_and_triangles(&tips).unwrap();
    let (hull, frame) =
        (Hull::<D>::new(corners, &triangles), Placement { center: D::Vector::ZERO, axes: D::axes(D::IDENTITY) });
    let diamond = Convex::sharp(Core::Hull { frame, hull: &hull });
    for (miss, side) in [1e-30, 5e-17, 1e-13, 1e-9].into_iter().flat_map(|miss| [(miss, 1.0), (miss, -1.0)]) {
        let far = D::Vector::from_fn(|i| [3.0, side, 1.0][i]);
        let cell = Convex::sharp(Core::Aligned(Aabb::of([D::Vector::ZERO, far])));
        let shift = D::Vector::from_fn(|i| [-0.25, miss, 0.0][i]);
        assert_describes(separation(&diamond, shift, &cell), &diamond, shift, &cell);
    }
}

fn closed_forms_agree_with_the_general_test<D: Dim>() {
    let mut closed = 0;
    each_pair::<D>(4000, |a, shift, b, _| {
        let (found, expected) = (separation(a, shift, b), general(a, shift, b));
        let by_corner = corner::between(a, shift, b).is_some();
        closed += usize::from(by_corner || closed_form(a, shift.widen(), b, f64::INFINITY).is_some());
        // Boxes that are apart may give a gap that is short.
        let shortfall = if are_boxes(a, b) && found.gap > 0.0 { f32::INFINITY } else { 1e-5 };
        assert!((-shortfall..1e-5).contains(&(found.gap - expected.gap)), "{found:?}, not {expected:?}: {a:?} {b:?}");
        if are_boxes(a, b) {
            assert_gap_is_along_normal(found, a, shift, b)
        } else {
            assert_describes(found, a, shift, b)
        }
    });
    assert!(closed > 15_000, "{closed}");
}

/// The two print alike only if their zeros have the same signs too.
fn assert_same_bits<D: Dim>(found: Separation<D>, expected: Separation<D>) {
    assert_eq!(format!("{found:?}"), format!("{expected:?}"));
}

fn a_corner_over_a_face_gives_a_fresh_test_s_bits_wherever_it_holds<D: Dim>() {
    let (mut held, mut declined) = (0, 0);
    each_pair::<D>(2000, |shape, start, _, rng| {
        let is_round = rng.below(3) == 0;
        let half = rng.vector::<D>(3.0, is_round).abs() + D::Vector::splat(0.5);
        let bounds = Aabb::around(rng.vector::<D>(4.0, is_round), half);
        let wall = Convex::sharp(Core::Aligned(bounds));
        let Some((corner, first)) = Corner::of(shape, start, &bounds).filter(|_| !shape.is_aligned()) else { return };
        assert_same_bits(first, separation(shape, start, &wall));
        for reach in [0.0, 0.05, 0.5, 3.0] {
            let at = start + rng.vector::<D>(reach, is_round);
            let Some(found) = corner.separation(at, &bounds) else {
                declined += 1;
                continue;
            };
            assert_same_bits(found, separation(shape, at, &wall));
            assert_same_bits(found, separation(&wall, -at, shape).flipped().moved(at));
            assert!((found.gap - general(shape, at, &wall).gap).abs() < 1e-5, "{found:?}: {shape:?} {at:?} {wall:?}");
            assert_describes(found, shape, at, &wall);
            held += 1;
        }
    });
    assert!(held > 2000 && declined > 2000, "{held} {declined}");
}

#[test]
fn four_pairs_of_polygons_stand_as_each_would_alone() {
    let (mut waiting, mut counts) = (Vec::new(), [0; 2]);
    each_pair::<Dim2>(4000, |a, shift, b, rng| {
        // A shape and its like have edges that tie.
        let (Some(a), Some(b)) = (Edges::of(a), Edges::of(if rng.below(4) == 0 { a } else { b })) else { return };
        waiting.push(([a, b], shift, [0.0, 0.2, 9.0][rng.below(3)]));
        let Some(four) = waiting.first_chunk::<4>() else { return };
        let (shifts, ranges) = (Wide::<Dim2>::of(four, |each| each.1), lanes(four, |each| each.2));
        let (found, known) = Edges::four_separations(&four.each_ref().map(|each| each.0.each_ref()), shifts, ranges);
        for (lane, ([a, b], shift, range)) in waiting.drain(..).enumerate() {
            let alone = a.separation::<Dim2>(shift, &b, range);
            assert_eq!(known >> lane & 1 != 0, alone.is_some());
            alone.into_iter().for_each(|alone| assert_same_bits(found.get(lane), alone));
            counts[usize::from(alone.is_some())] += 1;
        }
    });
    assert!(counts[0] > 500 && counts[1] > 20_000, "{counts:?}");
}

#[test]
fn the_edges_of_a_polygon_agree_with_the_general_test() {
    let mut settled = [0; 3];
    each_pair::<Dim2>(4000, |a, shift, b, _| {
        let Some(of_a) = Edges::of(a) else { return };
        let (kind, found) = match b.as_rounded() {
            Some(Rounded { core, radius }) if core.size().is_zero() => {
                (0, of_a.circle_separation::<Dim2>(core.min - shift, radius).map(|found| found.moved(shift)))
            }
            Some(Rounded { core, radius }) => {
                (1, of_a.separation(shift, &Edges::of_box(core.size(), radius).moved(core.min), f32::INFINITY))
            }
            None => (2, Edges::of(b).and_then(|of_b| of_a.separation(shift, &of_b, f32::INFINITY))),
        };
        let Some(found) = found else { return };
        let expected = general(a, shift, b);
        assert!((found.gap - expected.gap).abs() < 1e-5, "{found:?}, not {expected:?}: {a:?} {b:?}");
        assert_describes(found, a, shift, b);
        settled[kind] += 1;
    });
    assert!(settled[0] > 2000 && settled[1] > 4000 && settled[2] > 10_000, "{settled:?}");
}

#[test]
fn a_thin_plank_on_a_ramp_meets_it_in_the_middle() {
    let mut rng = Rng(5);
    for _ in 0..500 {
        let frame = rng.frame::<Dim2>(false);
        let slab = |frame, half: [f32; 2]| Convex::sharp(Core::Box { frame, half: half.into(), square: true });
        let tilted = frame.map_axes(|_, axis| axis + axis.perp() * 1e-7).moved(frame.axis(1) * 0.525);
        let found = separation(&slab(tilted, [2.0, 0.025]), Vector::ZERO, &slab(frame, [9.0, 0.5]));
        assert!((found.point - frame.center).dot(frame.axis(0)).abs() < 1e-3, "{found:?}: {frame:?}");
    }
}

#[test]
fn a_point_stands_to_a_scaled_or_mirrored_polygon_as_the_general_test_says() {
    let mut closed = 0;
    for seed in 0..6000u64 {
        let (mut rng, is_round) = (Rng(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), seed % 3 == 0);
        let (hull, size) = (rng.hull::<Dim2>(is_round), [0.25, 1.0, 1.7][rng.below(3)]);
        let frame = rng.frame::<Dim2>(is_round).scaled(glam::Vec2::new([size, -size][rng.below(2)], size));
        let (polygon, point) = (Convex::sharp(Core::Hull { frame, hull: &hull }), rng.vector::<Dim2>(2.0, is_round));
        let Some(found) = hull.to_point(&frame, point.widen()) else { continue };
        let found = found.rounded::<Dim2>(0.0, 0.0);
        let expected = general(&polygon, Vector::ZERO, &Convex::point(point));
        assert!((found.gap - expected.gap).abs() < 1e-5, "seed {seed}: {found:?}, not {expected:?}");
        assert_describes(found, &polygon, Vector::ZERO, &Convex::point(point));
        closed += 1;
    }
    assert!(closed > 5000, "{closed}");
}

/// A ball, an upright capsule or a box.
fn rounded<D: Dim>(rng: &mut Rng, is_round: bool) -> Rounded<D> {
    let (center, half) = (rng.vector::<D>(1.5, is_round), rng.vector::<D>(0.7, is_round).abs());
    let (axes, radius) = [(D::Vector::ZERO, 0.5), (D::Vector::axis(1), 0.25), (D::Vector::ONE, 0.0)][rng.below(3)];
    Rounded { core: Aabb::around(center, half * axes), radius }
}

fn four_rounded_boxes_stand_as_each_would_alone<D: Dim>() {
    let (mut rng, mut apart) = (Rng(1), 0);
    for round in 0..2000 {
        let [a, b] = [(); 2].map(|()| [(); 4].map(|()| rounded::<D>(&mut rng, round % 2 == 0)));
        let four = |of: &[Rounded<D>; 4]| FourRounded::<D> {
            min: Wide::of(of, |each| each.core.min),
            max: Wide::of(of, |each| each.core.max),
            radius: lanes(of, |each| each.radius),
        };
        let (found, known) = four(&a).separations(&four(&b));
        for (lane, (a, b)) in a.iter().zip(&b).enumerate() {
            assert_eq!(known >> lane & 1 == 0, a.core.overlaps(&b.core));
            if known >> lane & 1 != 0 {
                assert_eq!(found.get(lane), aligned(&a.core, a.radius, &b.core, b.radius, || 1.0));
                apart += 1;
            }
        }
    }
    assert!((6000..8000).contains(&apart), "{apart}");
}

/// Many are parallel, or all but parallel, and many only just touch.
fn four_turned_boxes_stand_as_the_general_test_says<D: Dim>() {
    let (mut rng, mut settled) = (Rng(4), 0);
    for round in 0..40_000 {
        let (is_round, turn) = (round % 4 == 0, rng.range(0.0, 7.0));
        let [a, b] = [(); 2].map(|()| {
            let angle = [turn, turn + 1e-7, turn + 1e-5, turn + 1e-3, 0.0, rng.range(0.0, 7.0)][rng.below(6)];
            let turn = Quat::from_axis_angle(if D::N == 2 { Vec3::Z } else { Vec3::Y }, angle);
            let frame =
                rng.frame::<D>(true).map_axes(|axis, _| D::Vector::narrow((turn * Vec3::AXES[axis]).as_dvec3()));
            let (frame, half) = (
                frame.moved(rng.vector::<D>(0.5, is_round)),
                rng.vector::<D>(1.0, is_round).abs() + D::Vector::splat(0.25),
            );
            let ends = [-1.0, 1.0, 1.0].map(|end| frame.center + frame.axis(0) * (end * half[0]));
            let Rounded { core, radius } = rounded::<D>(&mut rng, is_round);
            let turned = Convex::sharp(Core::Box { frame, half, square: true });
            let capsule = Convex { core: Core::Simplex(ends), radius: 0.25 };
            [turned, turned, capsule, Convex { core: Core::Aligned(core), radius }][rng.below(4)]
        });
        let start = general(&a, D::Vector::ZERO, &b);
        let shift = start.normal * (start.gap - [start.gap, start.gap, 0.0, 1e-4, -0.02][rng.below(5)]);
        let four = |shape: &Convex<D>, shift: D::Vector| {
            let Rounded { core, radius } = shape.as_rounded().unwrap_or(Rounded { core: shape.bounds(), radius: 0.0 });
            let turned = if shape.is_aligned() { TurnedBox::aligned() } else { TurnedBox::of(shape).unwrap() };
            let [min, max] = [core.min, core.max].map(|corner| Wide::splat(corner + shift));
            FourTurned::new(&[&turned; 4], &FourRounded { min, max, radius: radius.into() })
        };
        let (found, known) = four(&a, shift).separations(&four(&b, D::Vector::ZERO));
        if known != 0 {
            let (found, expected) = (found.get(round % 4), general(&a, shift, &b));
            assert!((found.gap - expected.gap).abs() < 1e-5, "{found:?}, not {expected:?}: {a:?} {shift:?} {b:?}");
            assert_describes(found, &a, shift, &b);
            settled += 1;
        }
    }
    assert!(settled > [37_000, 28_000][D::N - 2], "{settled}");
}

fn an_estimated_plane_never_overstates_a_gap_and_is_mostly_close<D: Dim>() {
    let (mut rng, mut apart, mut close) = (Rng(2), 0, 0);
    for round in 0..3000 {
        let (is_round, size, far) =
            (round % 3 == 0, [1.5, 1.5, 0.01, 300.0][rng.below(4)], [0.0, 5000.0][rng.below(2)]);
        let (own, at) = (rounded::<D>(&mut rng, is_round), D::Vector::splat(far));
        let triangles = [(); 4].map(|()| {
            let [a, b, c] = [(); 3].map(|()| at + rng.vector::<D>(size, is_round));
            [a, b, if D::N == 2 || rng.below(8) == 0 { b } else { c }]
        });
        let (normals, gaps) = estimate_planes(&own, at, [0, 1, 2].map(|i| Wide::of(&triangles, |corners| corners[i])));
        let shape = Convex { core: Core::Aligned(own.core), radius: own.radius };
        for (lane, triangle) in triangles.map(|corners| Convex::sharp(Core::Simplex(corners))).iter().enumerate() {
            let (normal, gap, exact) = (normals.get(lane), gaps.as_array()[lane], general(&shape, at, triangle).gap);
            let holds = (normal.length() - 1.0).abs() < 1e-6 && gap <= shape.gap_along(at, triangle, normal);
            assert!(
                holds || (normal.is_zero() && gap == f32::NEG_INFINITY),
                "{gap} {normal:?}: {shape:?} {triangle:?}"
            );
            (apart, close) = (apart + u32::from(exact > 0.0), close + u32::from(exact > 0.0 && gap > 0.8 * exact));
        }
    }
    assert!(apart > 5000 && close > apart * 9 / 10, "{close} of {apart}");
}

fn a_range_changes_nothing_within_it<D: Dim>() {
    each_pair::<D>(2000, |a, shift, b, rng| {
        let range = [0.0, 1e-4, 0.5][rng.below(3)];
        let (found, exact) = (separation_within(a, shift, b, range), separation(a, shift, b));
        let is_a_bound =
            range < found.gap && found.gap < a.gap_along(shift, b, found.normal) + 1e-5 && range < exact.gap;
        assert!(found == exact || is_a_bound, "{found:?} against {exact:?}: {a:?} {shift:?} {b:?}");
    });
}

fn an_impact_is_where_the_general_test_first_finds_an_overlap<D: Dim>() {
    const SKIN: f32 = 5e-5;
    let mut hits = 0;
    each_pair::<D>(600, |a, shift, b, rng| {
        let (from, motion) = (shift * 3.0, rng.vector::<D>(1.0, false) - shift * 3.0);
        let gap_at = |time: f32| general(a, from + motion * time, b).gap;
        // Two flat shapes pass through each other without ever being a skin deep.
        let is_flat = |shape: &Convex<D>| shape.radius == 0.0 && matches!(shape.core, Core::Simplex(_));
        if gap_at(0.0) < 0.0 || (is_flat(a) && is_flat(b)) {
            return;
        }
        let (found, touch) = (impact(a, from, motion, b, SKIN), first_touch(a, from, motion, b, 2.0 * SKIN));
        let context = || format!("{found:?}, {touch:?}: {a:?} {from:?} {motion:?} {b:?}");
        let least_until = |end: f32| (0..=16).map(|step| gap_at(end * step as f32 / 16.0)).fold(f32::MAX, f32::min);
        assert!(least_until(found.map_or(1.0, |found| found.flush)) > -1.5 * SKIN, "{}", context());
        assert!(least_until(touch.map_or(1.0, |touch| touch.0)) > -0.2 * SKIN, "{}", context());
        assert!(touch.is_none_or(|touch| gap_at(touch.0) < 20.0 * SKIN), "{}", context());
        if let Some(found) = found {
            assert!(gap_at(found.deep) < -0.5 * SKIN, "{}", context());
            assert!(
                found.flush == 0.0 || a.gap_along(from + motion * found.flush, b, found.normal).abs() < 1e-5,
                "{}",
                context()
            );
            hits += 1;
        }
    });
    assert!(hits > 1000, "{hits}");
}

#[test]
fn a_ball_meets_a_triangle_of_any_size_where_the_general_test_says() {
    const SKIN: f32 = 5e-5;
    let (mut rng, mut hits, mut misses) = (Rng(9), 0, 0);
    for round in 0..30_000 {
        let (is_round, radius) = (round % 3 == 0, [0.01, 0.5, 2.0][rng.below(3)]);
        let [a, b, c] = [(); 3].map(|()| rng.vector::<Dim3>(1.5, is_round));
        // Long ones, and slivers.
        let b = a + (b - a) * [1.0, 1.0, 1000.0][rng.below(3)];
        let c = if rng.below(5) == 0 { a + (b - a) * 0.25 + c * 1e-3 } else { c };
        let (ball, triangle) =
            (Convex { radius, ..Convex::point(Vec3::ZERO) }, Convex::<Dim3>::sharp(Core::Simplex([a, b, c])));
        let from = rng.vector::<Dim3>(3.0, is_round);
        let motion =
            if rng.below(8) == 0 { (a - c).clamp_length_max(4.0) } else { rng.vector::<Dim3>(1.0, is_round) - from };
        let Ok(found) = ball_cast::impact::<Dim3>(from.as_dvec3(), radius, motion, &[a, b, c], SKIN, 1e30) else {
            continue;
        };
        let at = |time: f32| general(&ball, from + motion * time, &triangle);
        let context = || format!("{found:?}: {radius} {from} {motion} {triangle:?}");
        // The gap is convex in time, so cutting off thirds finds its least.
        let (mut start, mut end) = (0.0, found.map_or(1.0, |found| found.flush));
        for _ in 0..30 {
            let [early, late] = [start + (end - start) / 3.0, end - (end - start) / 3.0];
            (start, end) = if at(early).gap < at(late).gap { (start, late) } else { (early, end) };
        }
        assert!(at(start).gap > -1.1 * SKIN, "{}", context());
        if let Some(Impact { flush, deep, normal }) = found {
            assert!((at(deep).gap + SKIN).abs() < 0.1 * SKIN && at(deep).normal.dot(normal) > 0.9999, "{}", context());
            assert!(flush == 0.0 || at(flush).gap.abs() < 0.1 * SKIN, "{}", context());
        }
        *(if found.is_some() { &mut hits } else { &mut misses }) += 1;
    }
    assert!(hits > 8000 && misses > 8000, "{hits} {misses}");
}

fn a_ray_stops_where_the_general_test_finds_the_surface<D: Dim>() {
    let mut hits = 0;
    each_pair::<D>(1000, |shape, _, _, rng| {
        let from = rng.vector::<D>(3.0, false);
        let ray = Ray::<D> { from, direction: (rng.vector::<D>(1.0, false) - from).unit().unwrap() };
        let (hit, origin) = (ray.cast(shape, 9.0), Convex::point(D::Vector::ZERO));
        let context = || format!("{hit:?}: {ray:?} {shape:?}");
        assert_eq!(
            hit.is_some_and(|hit| hit.normal.is_none()),
            general(&origin, from, shape).gap < 0.0,
            "{}",
            context()
        );
        let end = ray.at(hit.map_or(9.0, |hit| hit.distance));
        match hit.map(|hit| hit.normal) {
            None => assert!(
                general(&Convex::sharp(Core::Simplex([from, end, end])), D::Vector::ZERO, shape).gap > 0.0,
                "{}",
                context()
            ),
            Some(Some(normal)) => {
                let gaps = [general(&origin, end, shape).gap, origin.gap_along(end, shape, -normal)];
                assert!(
                    gaps.iter().all(|gap| gap.abs() < 2e-5) && normal.dot(ray.direction) < 0.0,
                    "{gaps:?}; {}",
                    context()
                );
                hits += 1;
            }
            Some(None) => {}
        }
    });
    assert!(hits > 2000, "{hits}");
}

/// A character must not feel how big the floor is, what it is made of, or how far it is from the origin.
fn a_floor_of_any_size_and_kind_is_level_everywhere<D: Dim>() {
    let (up, mut rng) = (D::Vector::axis(1), Rng(7));
    for (size, far) in [(16.0, 0.0), (1000.0, 0.0), (64.0, 5000.0)] {
        let center = (D::Vector::ONE - up) * far;
        let on_floor = |x: f32, y: f32, z: f32| center + D::Vector::from_fn(|i| [x * size, y, z * size][i]);
        let corners =
            (0..8).map(|bits| on_floor([-1.0, 1.0][bits & 1], [-2.0, 0.0][bits >> 1 & 1], [-1.0, 1.0][bits >> 2]));
        let ((corners, _), triangles) = D::hull_and_triangles(&corners.collect::<Vec<_>>()).unwrap();
        let (slab, frame) =
            (Hull::new(corners, &triangles), Placement { center: D::Vector::ZERO, axes: D::axes(D::IDENTITY) });
        let [a, b, c] = [on_floor(-2.0, 0.0, -1.0), on_floor(2.0, 0.0, -1.0), on_floor(0.0, 0.0, 3.0)];
        let floors = [
            Core::Simplex([a, b, if D::N == 2 { b } else { c }]),
            Core::Hull { frame, hull: &slab },
            Core::Box { frame: frame.moved(center - up), half: on_floor(1.0, 1.0, 1.0) - center, square: true },
        ];
        for floor in floors.map(Convex::sharp).iter().cycle().take(900) {
            let hull = rng.hull::<D>(false);
            let (shape, lift) = (rng.shape(&hull, false), [-0.01, 0.0, 0.01][rng.below(3)]);
            let at = on_floor(rng.range(-0.5, 0.5), lift - shape.bounds().min[1], rng.range(-0.5, 0.5));
            let (found, context) = (separation(&shape, at, floor), format!("{shape:?} at {at:?} on {floor:?}"));
            // A flat shape that lies almost level can leave a flat floor by a shorter way.
            if shape.bounds().size()[1] > 0.1 {
                assert!((found.gap - lift).abs() < 2e-6 && (found.normal + up).length() < 1e-6, "{found:?}: {context}");
            }
            let slide = rng.vector::<D>(1.0, false).across(up);
            assert!(lift < 0.0 || impact(&shape, at, slide, floor, 5e-5).is_none(), "{context}");
        }
    }
}

/// Powers of two round nothing, so any difference comes from a threshold that is not relative.
fn scale_changes_only_the_lengths<D: Dim>() {
    fn scaled<'a, D: Dim>(shape: &Convex<'a, D>, by: f32) -> Convex<'a, D> {
        let core = match shape.core {
            Core::Aligned(Aabb { min, max }) => Core::Aligned(Aabb { min: min * by, max: max * by }),
            Core::Box { frame, half, square } => {
                Core::Box { frame: Placement { center: frame.center * by, ..frame }, half: half * by, square }
            }
            Core::Simplex(points) => Core::Simplex(points.map(|point| point * by)),
            Core::Hull { frame, hull } => Core::Hull { frame: frame.scaled(D::Vector::splat(by)), hull },
            Core::Cylinder { .. } => unreachable!("none is made"),
        };
        Convex { core, radius: shape.radius * by }
    }
    each_pair::<D>(500, |a, shift, b, _| {
        let expected = separation(a, shift, b);
        for by in [1.0 / 65_536.0, 16_777_216.0] {
            let found = separation(&scaled(a, by), shift * by, &scaled(b, by));
            assert!(
                (found.gap / by - expected.gap).abs() < 1e-6,
                "{found:?} against {expected:?}: {a:?} {shift:?} {b:?}"
            );
        }
    });
}
