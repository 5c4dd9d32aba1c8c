//! Samples are counted into regions whose true shares are known, and held to a chi-squared bound.

use std::f32::consts::PI;

use jostle::glam::{Vec2, Vec3};
use jostle::{Dim, Dim2, Dim3, Shape, Vector};
use jostle_mesh::Spread::{Edges, Surface, Vertices};
use jostle_mesh::{Mesh, Sample, Sampler, Spread};

use crate::random;

const DRAWS: usize = 20_000;

/// `region` may also assert where a sample lies.
#[track_caller]
fn assert_shares<D: Dim>(sampler: &Sampler<D>, weights: &[f32], region: impl Fn(Sample<D>) -> usize) {
    let (mut random, mut counts) = (random(7), vec![0.0; weights.len()]);
    for sample in (0..DRAWS).map(|_| sampler.sample(&mut random)) {
        assert!((sample.normal.length() - 1.0).abs() < 1e-4, "{sample:?}");
        counts[region(sample)] += 1.0;
    }
    let expected = weights.iter().map(|weight| weight / weights.iter().sum::<f32>() * DRAWS as f32);
    let chi_squared: f32 = expected.zip(&counts).map(|(expected, count)| (count - expected).powi(2) / expected).sum();
    // A fair sampler passes this more than 999 times in 1,000.
    let freedom = weights.len() as f32 - 1.0;
    assert!(chi_squared < freedom + 5.0 * (2.0 * freedom).sqrt() + 4.0, "{counts:?} do not follow {weights:?}");
}

fn of<D: Dim>(shape: Shape<D>, spread: Spread) -> Sampler<D> {
    Sampler::shape(&shape, spread).unwrap()
}

#[track_caller]
fn assert_near<V: Vector>(a: V, b: V) {
    assert!((a - b).length() < 1e-4, "{a:?} is not {b:?}");
}

#[test]
fn triangles_are_drawn_by_area_and_degenerate_ones_never() {
    let areas: Vec<f32> = (1..=30).map(|index| (index * index % 17 + 1) as f32).collect();
    let layer = |(z, &area): (usize, &f32)| [[0.0, 0.0], [area, 0.0], [0.0, 2.0]].map(|[x, y]| [x, y, z as f32]);
    let triangles = (0..30).flat_map(|index| [[3 * index, 3 * index + 1, 3 * index + 2], [0, 3 * index, 87]]);
    let mesh = Mesh::new(areas.iter().enumerate().flat_map(layer), triangles).unwrap();
    assert_shares(&Sampler::mesh(&mesh, Surface).unwrap(), &areas, |sample| {
        assert_eq!(sample.normal, Vec3::Z);
        sample.point.z as usize
    });
}

#[test]
fn points_are_uniform_within_a_triangle() {
    let mesh = Mesh::new([[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]], [[0, 1, 2]]).unwrap();
    let cells: Vec<[usize; 2]> = (0..4).flat_map(|x| (0..4 - x).map(move |y| [x, y])).collect();
    let areas: Vec<f32> = cells.iter().map(|[x, y]| if x + y == 3 { 0.5 } else { 1.0 }).collect();
    assert_shares(&Sampler::mesh(&mesh, Surface).unwrap(), &areas, |Sample { point, .. }| {
        cells.iter().position(|&cell| cell == [point.x as usize, point.y as usize]).unwrap()
    });
}

#[test]
fn shared_edges_and_vertices_count_once() {
    // Two triangles that repeat their shared corners, as they would along a texture seam.
    let soup = [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [-0.0, 0.0], [4.0, 3.0], [0.0, 3.0]].map(|[x, y]| [x, y, 0.0]);
    let mesh = Mesh::new(soup, [[0, 1, 2], [3, 4, 5]]).unwrap();
    assert_shares(
        &Sampler::mesh(&mesh, Edges).unwrap(),
        &[4.0, 4.0, 3.0, 3.0, 1.0, 4.0],
        |Sample { point, .. }| {
            [point.y == 0.0, point.y == 3.0, point.x == 0.0, point.x == 4.0, point.x < 0.8, true]
                .iter()
                .position(|&on| on)
                .unwrap()
        },
    );
    assert_shares(&Sampler::mesh(&mesh, Vertices).unwrap(), &[1.0; 4], |sample| {
        assert_eq!(sample.normal, Vec3::Z);
        mesh.vertices().iter().position(|&vertex| vertex == sample.point).unwrap()
    });
}

#[test]
fn a_box_and_its_hull_have_true_faces_edges_and_corners() {
    let half = Vec3::new(0.5, 1.0, 2.0);
    let corners = (0..8).map(|bits| half * Vec3::from_fn(|axis| if bits >> axis & 1 == 0 { -1.0 } else { 1.0 }));
    for shape in [Shape::<Dim3>::cuboid(half * 2.0), Shape::convex(corners.chain([Vec3::ZERO]))] {
        // The signs of the sides that a sample lies on.
        let sides = |sample: Sample<Dim3>, count: f32| {
            let sides = (sample.point / half * 1.000_001).trunc();
            assert!(sides.length_squared() >= count, "{sample:?}");
            if sides.length_squared() == count {
                assert_near(sample.normal, sides.normalize());
            }
            sides
        };
        assert_shares(&of(shape.clone(), Surface), &[8.0, 4.0, 2.0], |sample| sides(sample, 1.0).abs().max_position());
        assert_shares(&of(shape.clone(), Edges), &[1.0, 2.0, 4.0], |sample| sides(sample, 2.0).abs().min_position());
        assert_shares(&of(shape, Vertices), &[1.0; 8], |sample| sides(sample, 3.0).is_negative_bitmask() as usize);
    }
}

#[test]
fn round_3d_shapes_are_sampled_exactly() {
    for spread in [Surface, Edges, Vertices] {
        for axis in 0..3 {
            assert_shares(&of(Shape::<Dim3>::ball(2.0), spread), &[1.0; 8], |Sample { point, normal, .. }| {
                assert_near(point, normal * 2.0);
                ((point[axis] + 2.0) * 1.999_99) as usize
            });
        }
    }
    // Slices of a capsule that are equally thick have equal areas.
    assert_shares(&of(Shape::<Dim3>::capsule(1.0, 5.0), Surface), &[1.0; 10], |Sample { point, normal, .. }| {
        assert_near(point - normal, Vec3::Y * point.y.clamp(-1.5, 1.5));
        ((point.y + 2.5) * 1.999_99) as usize
    });
    assert_shares(&of(Shape::cylinder(2.0, 3.0), Surface), &[12.0, 2.0, 6.0], |Sample { point, normal, .. }| {
        let across = point.with_y(0.0);
        assert_near(normal, if normal.y == 0.0 { across / 2.0 } else { Vec3::Y * point.y / 1.5 });
        if normal.y == 0.0 { 0 } else { 1 + usize::from(across.length() > 1.0) }
    });
    assert_shares(&of(Shape::cylinder(2.0, 3.0), Edges), &[1.0; 8], |Sample { point, .. }| {
        assert_near(Vec2::new(point.with_y(0.0).length(), point.y.abs()), Vec2::new(2.0, 1.5));
        point.is_negative_bitmask() as usize
    });
}

#[test]
fn a_concave_polygon_is_filled_and_outlined_whichever_way_it_is_wound() {
    let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    let inside = |point: Vec2| point.min_element() > 0.0 && point.max_element() < 2.0 && point.min_element() < 1.0;
    for shape in [Shape::polygon(ell), Shape::polygon(ell.into_iter().rev())] {
        assert_shares(&of(shape.clone(), Surface), &[1.0; 3], |it| it.point.x as usize + 2 * it.point.y as usize);
        assert_shares(&of(shape.clone(), Edges), &[1.0; 4], |Sample { point, normal, .. }| {
            assert!(!inside(point + normal * 0.01));
            [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].iter().position(|&axis| axis == normal).unwrap()
        });
        assert_shares(&of(shape, Vertices), &[1.0; 6], |Sample { point, normal, .. }| {
            assert!(inside(point - normal * 0.01));
            ell.iter().position(|&corner| corner == point.to_array()).unwrap()
        });
    }
}

#[test]
fn the_other_2d_shapes_are_sampled_exactly() {
    assert_shares(&of(Shape::<Dim2>::ball(2.0), Surface), &[1.0, 3.0], |sample| sample.point.length() as usize);
    assert_shares(&of(Shape::<Dim2>::capsule(1.0, 5.0), Surface), &[6.0, PI], |it| usize::from(it.point.y.abs() > 1.5));
    assert_shares(&of(Shape::<Dim2>::capsule(1.0, 5.0), Edges), &[3.0, PI], |Sample { point, normal, .. }| {
        assert_near(point - normal, Vec2::Y * point.y.clamp(-1.5, 1.5));
        usize::from(point.y.abs() > 1.5)
    });
    let hull = Shape::<Dim2>::convex([[2.0, 1.0], [-2.0, -1.0], [0.0, 0.0], [-2.0, 1.0], [2.0, -1.0]]);
    for shape in [Shape::rect(4.0, 2.0), hull] {
        assert_shares(&of(shape.clone(), Surface), &[1.0; 4], |sample| sample.point.is_negative_bitmask() as usize);
        assert_shares(&of(shape, Edges), &[2.0, 1.0], |sample| usize::from(sample.normal.x * sample.point.x == 2.0));
    }
    let line = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, 3.0]]);
    assert_shares(&of(line, Surface), &[1.0, 3.0], |sample| usize::from(sample.normal == Vec2::X));
}

#[test]
fn degenerate_meshes_and_bad_random_numbers_give_finite_samples() {
    for points in [[[1.0; 3]; 3], [[0.0; 3], [1.0; 3], [2.0; 3]], [[0.0; 3], [1e-30, 0.0, 0.0], [0.0, 1e-30, 0.0]]] {
        let mesh = Mesh::new(points, [[0, 1, 2], [2, 1, 0]]).unwrap();
        for spread in [Vertices, Edges, Surface] {
            for number in [0.0, 0.5, 1.0, -3.0, 7.0, f32::NAN, f32::INFINITY] {
                let Sample { point, normal, .. } = Sampler::mesh(&mesh, spread).unwrap().sample(|| number);
                assert!(point.clamp(mesh.bounds().0, mesh.bounds().1) == point && normal.is_normalized());
            }
        }
    }
    assert!(Sampler::<Dim3>::shape(&Shape::ball(-1.0), Surface).is_err());
}

#[test]
fn a_seed_gives_the_same_samples_from_every_build_of_a_sampler() {
    let draw = || {
        let (sampler, mut random) = (of(Shape::<Dim3>::cuboid([1.0, 2.0, 3.0]), Edges), random(5));
        (0..50).map(|_| sampler.sample(&mut random)).collect::<Vec<_>>()
    };
    assert_eq!(draw(), draw());
}
