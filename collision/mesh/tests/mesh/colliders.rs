use jostle::glam::{Mat4, Vec3};
use jostle::{Body, Collider, Dim3, Filter, Shape, ShapeView, World3};
use jostle_mesh::{Decomposition, Mesh, Sampler, Spread};

use crate::{assert_bounds, corners, random, read, volume};

/// A U, 3 wide, 3 high and 1 deep, whose slot spans x 1 to 2 and y 1 to 3.
fn horseshoe() -> Mesh {
    let outline = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let mut text: String = [1, 0].iter().flat_map(|z| outline.map(|[x, y]| format!("v {x} {y} {z}\n"))).collect();
    text.extend((1..=8).map(|a| format!("f {a} {} {} {}\n", a + 8, a % 8 + 9, a % 8 + 1)));
    text += "f 1 2 3 4 5 6 7 8\nf 16 15 14 13 12 11 10 9";
    read(&[("u.obj", text.as_bytes())]).unwrap().mesh()
}

fn world_of(shapes: Vec<Shape<Dim3>>) -> World3 {
    let mut world = World3::default();
    world.insert(shapes.into_iter().map(Collider::solid).fold(Body::fixed(), Body::with)).unwrap();
    world
}

/// How far a ray falls from a point before it hits one of the shapes.
fn drop_onto(shapes: Vec<Shape<Dim3>>, from: impl Into<Vec3>) -> f32 {
    world_of(shapes).ray(from.into(), -Vec3::Y, Filter::default()).unwrap().unwrap().distance
}

#[test]
fn a_hull_fills_a_slot_that_the_mesh_and_its_decomposition_leave_open() {
    for offset in [Vec3::ZERO, Vec3::new(5000.0, 0.0, -5000.0)] {
        let mesh = horseshoe().transformed(Mat4::from_translation(offset)).unwrap();
        let pieces = mesh.decompose(Decomposition::default().resolution(16)).unwrap();
        for (shapes, into_slot) in [(vec![mesh.shape()], 4.0), (vec![mesh.hull().unwrap()], 2.0), (pieces, 4.0)] {
            for (x, expected) in [(0.5, 2.0), (1.5, into_slot), (2.5, 2.0)] {
                let distance = drop_onto(shapes.clone(), Vec3::new(x, 5.0, 0.5) + offset);
                assert!((distance - expected).abs() < 0.25, "{distance} at x = {x}, on {} shapes", shapes.len());
            }
        }
    }
}

#[test]
fn a_decomposition_covers_the_mesh_and_strays_only_a_few_voxels() {
    // An open basin, tilted so that no cut follows its sides.
    let open = corners(&Mesh::cuboid([0.0; 3], [4.0, 2.0, 4.0]).unwrap())
        .filter(|it| it.iter().any(|p| p.y == 0.0))
        .flatten()
        .collect::<Vec<_>>();
    let tilt = Mat4::from_rotation_z(0.3) * Mat4::from_rotation_y(0.5);
    let basin = Mesh::new(open, (0..10).map(|it| [3 * it, 3 * it + 1, 3 * it + 2])).unwrap().transformed(tilt).unwrap();
    let pieces = basin.decompose(Decomposition::default().resolution(20)).unwrap();
    let (mut random, voxel) = (random(2), (basin.bounds().1 - basin.bounds().0).max_element() / 19.0);
    let distance = |world: &World3, point: Vec3| world.nearest(point, Filter::default()).unwrap().unwrap().distance;

    let (exact, approximate) = (world_of(vec![basin.shape()]), world_of(pieces.clone()));
    let surface = Sampler::mesh(&basin, Spread::Surface).unwrap();
    assert!((0..100).all(|_| distance(&approximate, surface.sample(&mut random).point) < 1e-2));
    for surface in pieces.iter().map(|piece| Sampler::shape(piece, Spread::Surface).unwrap()) {
        assert!((0..30).all(|_| distance(&exact, surface.sample(&mut random).point) < 3.5 * voxel));
    }
}

#[test]
fn convex_islands_are_kept_exactly() {
    let boxes = [Mesh::cuboid([0.0; 3], [1.0; 3]).unwrap(), Mesh::cuboid([0.5; 3], [90.0, 0.6, 0.6]).unwrap()];
    let mut soup: Vec<Vec3> = boxes.iter().flat_map(corners).flatten().collect();
    // The second is inside out.
    soup[36..].reverse();
    let mesh = Mesh::new(soup, (0..24).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner))).unwrap();
    let pieces = mesh.decompose(Decomposition::default()).unwrap();
    assert_eq!(pieces.len(), 2);
    for (piece, original) in pieces.iter().zip(&boxes) {
        let ShapeView::Convex { points } = piece.view() else { panic!("{piece:?}") };
        assert!(points.len() == 8 && points.iter().all(|point| original.vertices().contains(point)), "{points:?}");
    }
}

#[test]
fn a_flat_mesh_becomes_a_thin_sheet() {
    let floor = Mesh::cuboid([0.0, 1.0, 0.0], [4.0, 1.0, 4.0]).unwrap();
    for shapes in [vec![floor.hull().unwrap()], floor.decompose(Decomposition::default().resolution(8)).unwrap()] {
        assert!((drop_onto(shapes, [1.3, 3.0, 2.2]) - 2.0).abs() < 0.01);
    }
}

#[test]
fn a_thin_plate_keeps_all_its_corners() {
    for thickness in [1.0, 0.3, 0.05] {
        let plate = Mesh::cuboid([0.0; 3], [1000.0, thickness, 1000.0]).unwrap();
        let hull = plate.transformed(Mat4::from_rotation_x(0.4)).unwrap().hull().unwrap();
        assert!(matches!(hull.view(), ShapeView::Convex { points } if points.len() == 8), "{thickness}");
    }
}

#[test]
fn a_mirrored_mesh_still_faces_outward() {
    let mirrored = horseshoe().transformed(Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0))).unwrap();
    assert_bounds(&mirrored, [-6.0, 0.0, 0.0], [0.0, 3.0, 1.0]);
    assert!((volume(&mirrored) - 14.0).abs() < 1e-4);
}

#[test]
fn bad_input_is_refused_with_the_value_and_the_rule() {
    let line = Mesh::new([[0.0; 3], [1.0; 3], [2.0; 3]], [[0, 1, 2]]).unwrap();
    let slivers = Mesh::new([[0.0; 3], [1.0; 3], [1.0, 1.0, 0.9]], [[0, 1, 2]; 600]).unwrap();
    for (error, expected) in [
        (Mesh::new([[0.0; 3]], [[0, 0, 1]]).unwrap_err(), "below the number of vertices, got 1"),
        (Mesh::new([[0.0; 3]], []).unwrap_err(), "at least 1"),
        (Mesh::cuboid([0.0; 3], [f32::NAN, 1.0, 1.0]).unwrap_err(), "finite"),
        (line.hull().unwrap_err(), "area must be positive"),
        (line.decompose(Decomposition::default()).unwrap_err(), "area must be positive"),
        (line.decompose(Decomposition::default().resolution(9999)).unwrap_err(), "from 4 to 256, got 9999"),
        (line.decompose(Decomposition::default().concavity(f32::NAN)).unwrap_err(), "got NaN"),
        (slivers.decompose(Decomposition::default()).unwrap_err(), "lower the resolution"),
    ] {
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_mesh_may_have_more_vertices_than_a_convex_shape_takes() {
    let mut random = crate::random(5);
    let corners = (0..9).map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2 & 1].map(|bit| bit as f32));
    let inside = (0..69_999).map(|_| [(); 3].map(|()| 0.1 + 0.8 * random()));
    let triangles = (0..70_008 / 3).map(|first| [0, 1, 2].map(|corner| 3 * first + corner));
    let hull = Mesh::new(corners.chain(inside), triangles).unwrap().hull().unwrap();
    assert_eq!(hull.convex_parts().map(<[_]>::len).collect::<Vec<_>>(), [8]);
}
