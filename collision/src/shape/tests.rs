//! Shortcuts against the long way: a mesh's searches against trying every part, and placing a plain shape.

use glam::Vec2;

use super::built::Form;
use super::{PlacedShape, Shape};
use crate::base::{Aabb, Dim, Dim2, Placement, Pose, Vector, VectorOps};
use crate::geometry::tests::{Rng, in_both_dimensions};
use crate::geometry::{Convex, Core, Edges, PolygonPart, Ray, Separation, first_touch, separation};

const PARTS: u32 = 150;

/// A strip that wanders by steps of very different sizes, so that its tree is lopsided and its parts cross.
fn strip<D: Dim>(rng: &mut Rng, is_round: bool) -> Shape<D> {
    let mut at = D::Vector::ZERO;
    let step = |_| {
        let reach = [0.5, 0.5, 1.0, 8.0][rng.below(4)];
        at = at * 0.5 + rng.vector::<D>(reach, is_round);
        at
    };
    let points = (0..PARTS + D::N as u32 - 1).map(step).collect();
    match D::N {
        2 => Shape::built(Form::Polyline, points, Vec::new()),
        _ => Shape::built(Form::Mesh, points, (0..PARTS).map(|first| [first, first + 1, first + 2]).collect()),
    }
}

in_both_dimensions!(searches_miss_no_part, coincident_parts_are_all_kept, a_plain_shape_is_placed_alike_both_ways);

fn a_plain_shape_is_placed_alike_both_ways<D: Dim>() {
    let mut rng = Rng(5);
    for round in 0..400 {
        let (reach, is_round) = ([1e-3, 1.0, 1e4][rng.below(3)], rng.below(2) == 0);
        let (center, size) = (rng.vector::<D>(50.0, is_round), rng.vector::<D>(reach, false).abs());
        let shape = if round % 2 == 0 { Shape::<D>::ball(size[0]) } else { Shape::cuboid(size) };
        let long_way = shape.place(Pose::<D>::at(center).into()).as_rounded().unwrap();
        let short_way = shape.as_rounded_at(center).unwrap();
        assert_eq!((short_way.core, short_way.radius), (long_way.core, long_way.radius));
    }
}

fn searches_miss_no_part<D: Dim>() {
    let mut hits = 0;
    for seed in 0..24 {
        let (mut rng, is_round) = (Rng(seed), seed % 2 == 0);
        let (shape, far) = (strip::<D>(&mut rng, is_round), D::Vector::splat([0.0, 0.0, 5000.0][seed as usize % 3]));
        let scale = if seed % 4 == 3 { rng.vector::<D>(1.0, false) + D::Vector::splat(-1.5) } else { D::Vector::ONE };
        let placed = shape.place(rng.frame::<D>(is_round).scaled(scale).moved(far));
        let mut parts = Vec::new();
        placed.parts_in(&Aabb::everywhere(), |index, part| parts.push((index, part)));
        assert!(if is_round { parts.len() > 100 } else { parts.len() == PARTS as usize }, "seed {seed}");
        for _ in 0..40 {
            let (from, line) = (far + rng.vector::<D>(6.0, is_round), rng.vector::<D>(6.0, is_round));
            let ray = Ray::<D> { from, direction: line.unit().unwrap_or(D::Vector::axis(0)) };
            let expected = parts.iter().filter_map(|(_, part)| Some(ray.cast(part, 9.0)?.distance)).reduce(f32::min);
            assert_eq!(placed.ray(&ray, 9.0).map(|hit| hit.distance), expected, "seed {seed}: {ray:?}");
            hits += usize::from(expected.is_some());

            let ball = Convex { radius: 0.3, ..Convex::point(D::Vector::ZERO) };
            let times = parts.iter().filter_map(|(_, part)| Some(first_touch(&ball, from, line, part, 0.01)?.0));
            let found = PlacedShape::Convex(ball).first_touch(from, line, &placed, 0.01).map(|touch| touch.0);
            assert_eq!(found, times.reduce(f32::min), "seed {seed}: {from:?} by {line:?}");

            let gaps = parts.iter().map(|(_, part)| separation(&Convex::point(D::Vector::ZERO), from, part).gap);
            let (found, expected) = (placed.nearest(from, 99.0).unwrap().0.gap, gaps.fold(f32::MAX, f32::min));
            assert!((found - expected).abs() <= 2e-7 * far.max_abs(), "seed {seed}: {found} is not {expected}");

            let (region, mut listed) = (Aabb::around(from, line.abs() * 0.3), Vec::new());
            placed.parts_in(&region, |index, _| listed.push(index));
            assert!(parts.iter().all(|(index, part)| {
                listed.contains(index)
                    || separation(&Convex::sharp(Core::Aligned(region)), D::Vector::ZERO, part).gap > 0.0
            }));
        }
    }
    assert!(hits > 100, "{hits}");
}

/// Boxes with one centre give the heuristic nothing to part them by.
fn coincident_parts_are_all_kept<D: Dim>() {
    let corner = |index: usize| D::Vector::axis(index % D::N);
    let shape = match D::N {
        2 => Shape::<D>::built(Form::Polyline, (0..=1000).map(corner).collect(), Vec::new()),
        _ => Shape::built(Form::Mesh, (0..3).map(corner).collect(), vec![[0, 1, 2]; 1000]),
    };
    let mut listed = Vec::new();
    let frame = Placement { center: D::Vector::ZERO, axes: D::axes(D::IDENTITY) };
    shape.place(frame).parts_in(&Aabb::everywhere(), |index, _| listed.push(index));
    listed.sort_unstable();
    assert!(listed.into_iter().eq(0..1000));
}

/// Its corners go either way round, and the first is a dent.
fn dented_ring(rng: &mut Rng, corners: usize, roughness: f32) -> Shape<Dim2> {
    let angle = [1.0, -1.0][rng.below(2)] * std::f32::consts::TAU / corners as f32;
    let mut radius = |corner: usize| if corner == 0 { 0.1 } else { 1.0 + rng.vector::<Dim2>(roughness, false).x };
    Shape::polygon((0..corners).map(|corner| Vec2::from_angle(corner as f32 * angle) * radius(corner)))
}

#[test]
fn the_listed_parts_of_two_concave_polygons_stand_as_a_search_finds() {
    let (mut rng, mut near) = (Rng(3), 0);
    for round in 0..4000 {
        let shapes =
            [7 + round % 13, 7 + round % 7].map(|corners| dented_ring(&mut rng, corners, [0.0, 0.4][round % 2]));
        let scale = Vec2::new([1.0, -1.0, 0.6][round % 3], 1.0);
        let [a, b] = shapes.each_ref().map(|shape| shape.place(rng.frame::<Dim2>(false).scaled(scale)));
        let parts = |placed: PlacedShape<Dim2>| {
            placed.hulls().map(|hull| Edges::of(&hull).map(PolygonPart::new)).collect::<Option<Vec<_>>>()
        };
        let Some((of_a, of_b)) = parts(a).zip(parts(b)) else { continue };
        let (shift, beyond) =
            (rng.vector::<Dim2>(2.0, false), Separation { gap: 0.3, normal: Vec2::ZERO, point: Vec2::ZERO });
        let mut found = beyond;
        let keep = &mut |nearer: Separation<Dim2>| {
            found = nearer;
            found.gap
        };
        let Some(()) = PolygonPart::each_separation(&of_a, shift, &of_b, beyond.gap, keep) else { continue };
        let expected = a.separation(shift, &b, beyond.gap).filter(|found| found.gap < beyond.gap).unwrap_or(beyond);
        assert!((found.gap - expected.gap).abs() < 1e-5, "round {round}: {found:?}, not {expected:?}");
        near += usize::from(found != beyond && (found.normal - expected.normal).length() < 1e-3);
    }
    assert!(near > 1500, "{near}");
}
